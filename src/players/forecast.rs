//! A player's own estimate of how a game will end.

use serde::Serialize;

/// A player's moves, and perhaps how it then expects the game to end.
pub type Decision = (Vec<crate::Move>, Option<Forecast>);

/// Chances that add up to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// That the first seat wins.
    pub first: f64,
    /// That nobody does.
    pub draw: f64,
    /// That the second seat wins.
    pub second: f64,
}

impl Forecast {
    /// From the first seat's expected result, from -1 to 1, and the chance of a draw, which is cut to what that leaves.
    pub fn new(value: f64, draw: f64) -> Forecast {
        let value = value.clamp(-1.0, 1.0);
        let decisive = (1.0 - draw.clamp(0.0, 1.0)).max(value.abs());
        Forecast { first: (decisive + value) / 2.0, draw: 1.0 - decisive, second: (decisive - value) / 2.0 }
    }

    /// Whether it leaves no doubt, as a proof does.
    pub fn is_certain(&self) -> bool {
        [self.first, self.draw, self.second].contains(&1.0)
    }

    /// The first seat's expected result, from -1 to 1.
    pub fn value(&self) -> f64 {
        self.first - self.second
    }
}
