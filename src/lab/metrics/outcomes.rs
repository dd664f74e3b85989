//! Who wins.

use crate::lab::Estimate;
use serde::{Deserialize, Serialize};
use std::ops::AddAssign;

/// Shares of the games, by seat.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Outcomes {
    /// Won by the first seat.
    pub first: Option<Estimate>,
    /// Won by the second seat.
    pub second: Option<Estimate>,
    /// Drawn.
    pub draw: Option<Estimate>,
    /// Stopped by the move cap.
    pub unfinished: Option<Estimate>,
    /// Won by either seat.
    pub decided: Option<Estimate>,
    /// The first seat's share less the second's.
    pub advantage: Option<Estimate>,
}

/// The results of one player against itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Strength {
    /// Who sat in both seats.
    pub player: String,
    /// How many games were played.
    pub games: u64,
    /// How they ended.
    pub outcomes: Outcomes,
    /// The first seat's lead at the end, in a game with a score.
    pub margin: Option<Estimate>,
}

/// Counts of one side's wins, the other's, draws and unfinished games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Results(pub [u64; 4]);

impl Results {
    pub fn games(self) -> u64 {
        self.0.iter().sum()
    }

    pub fn share(self, index: usize) -> Option<Estimate> {
        Estimate::share(self.0[index], self.games())
    }

    pub fn score(self) -> Option<Estimate> {
        Estimate::score(self.0[0], self.0[1], self.0[2] + self.0[3])
    }

    /// The same games as the other side sees them.
    pub fn reversed(mut self) -> Results {
        self.0.swap(0, 1);
        self
    }

    pub fn outcomes(self) -> Outcomes {
        Outcomes {
            first: self.share(0),
            second: self.share(1),
            draw: self.share(2),
            unfinished: self.share(3),
            decided: Estimate::share(self.0[0] + self.0[1], self.games()),
            advantage: self.score().map(|score| score.map(|points| 2.0 * points - 1.0)),
        }
    }
}

impl From<crate::engine::Outcome> for Results {
    fn from(outcome: crate::engine::Outcome) -> Results {
        Results(std::array::from_fn(|index| u64::from(index == outcome.index())))
    }
}

impl AddAssign for Results {
    fn add_assign(&mut self, other: Results) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }
}
