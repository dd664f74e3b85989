//! Numbers that are read off a position: the file's `score` and `estimate`, and those that players compile.

use super::Game;
use crate::Result;
use crate::engine::rules::{Reading, Rules};
use crate::engine::state::{Position, Seat};
use crate::language::description::Side;
use crate::language::tree::{Expr, UNIT};

/// A number for each colour, compiled from an expression.
pub(crate) struct Measure(Reading);

impl Measure {
    /// By colour. Fails on an overflow.
    #[inline]
    pub fn read(&self, game: &Game, position: &Position) -> Result<[i64; 2]> {
        self.0(position).map_err(|fault| game.error(position, fault))
    }
}

impl Game {
    /// Compiles a number expression for each colour.
    pub(crate) fn measure(&self, exprs: [Expr; 2]) -> Measure {
        Measure(self.rules.reading(&exprs))
    }

    /// A seat's `score`, if the game has one and it does not overflow. In a finished game `finally` has run.
    pub fn score(&self, position: &Position, seat: Seat) -> Option<f64> {
        Some(self.scores(position).ok()??[seat.index()])
    }

    /// The file's `estimate` for a seat, if it has one and it does not overflow.
    pub fn estimate(&self, position: &Position, seat: Seat) -> Option<f64> {
        Some(self.estimates(position).ok()??[seat.index()])
    }

    /// Each seat's `score`, if the game has one.
    pub(crate) fn scores(&self, position: &Position) -> Result<Option<[f64; 2]>> {
        self.read_own(0, |side| side.score.clone(), position)
    }

    pub(crate) fn estimates(&self, position: &Position) -> Result<Option<[f64; 2]>> {
        self.read_own(1, |side| side.estimate.clone(), position)
    }

    #[inline]
    fn read_own(&self, index: usize, of: fn(&Side) -> Option<Expr>, position: &Position) -> Result<Option<[f64; 2]>> {
        let [first, second] = &self.description().sides;
        let compile = || Some(Measure(self.compiled.reading(&[of(first)?, of(second)?])));
        let Some(measure) = self.fixed.measures[index].get_or_init(compile) else { return Ok(None) };
        let millionths = measure.read(self, position)?;
        Ok(Some(Seat::BOTH.map(|seat| millionths[position.colour(seat).index()] as f64 / UNIT as f64)))
    }
}
