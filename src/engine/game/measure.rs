//! Numbers that are read off a position: the file's `score` and `estimate`, and those that players compile.

use super::Game;
use crate::Result;
use crate::board::Colour;
use crate::engine::lanes::{Children, Formula, Nursery};
use crate::engine::state::{Move, Position, Seat};
use crate::language::description::Side;
use crate::language::tree::{Expr, UNIT};

/// A number for each colour, compiled from an expression.
pub(crate) struct Measure(Formula);

impl Measure {
    /// By colour. Fails on an overflow.
    #[inline]
    pub fn read(&self, game: &Game, position: &Position) -> Result<[i64; 2]> {
        game.compiled.read(&self.0, position).map_err(|fault| game.error(position, fault))
    }

    /// Its instructions and its routines, as a `Weight` counts them.
    pub fn size(&self) -> (usize, usize) {
        (self.0.0.instructions().len(), self.0.0.calls.len())
    }

    /// Tells `each` every child's index and numbers.
    #[inline]
    pub fn read_each(&self, children: &mut Children<'_>, each: impl FnMut(usize, [i64; 2])) -> Option<()> {
        children.read(&self.0, each)
    }
}

impl Game {
    /// Compiles a number expression for each colour.
    pub(crate) fn measure(&self, exprs: [Expr; 2]) -> Measure {
        Measure(self.compiled.formula(&exprs))
    }

    /// The positions after the first of some legal moves, as many as suit a block. `None` if they must be made one at
    /// a time.
    #[inline]
    pub(crate) fn children<'a>(
        &'a self,
        position: &'a Position,
        moves: &[Move],
        nursery: &'a mut Nursery,
    ) -> Option<Children<'a>> {
        (!position.may_swap).then(|| nursery.raise(&self.compiled, position, moves, self.cap))?
    }

    /// How many moves a colour has, or would have if it were to move; the swap is left out. Play may never reach the
    /// position with that colour to move, so the rules need not cover it, and a fault counts as no move.
    pub(crate) fn mobility(&self, position: &Position, colour: Colour) -> usize {
        self.rules.count(position, colour).unwrap_or(0)
    }

    /// A seat's `score`, if the game has one and it does not overflow. In a finished game `finally` has run.
    pub fn score(&self, position: &Position, seat: Seat) -> Option<f64> {
        self.read_own(0, |side| side.score.clone(), position, seat)
    }

    /// The file's `estimate` for a seat, if it has one and it does not overflow.
    pub fn estimate(&self, position: &Position, seat: Seat) -> Option<f64> {
        self.read_own(1, |side| side.estimate.clone(), position, seat)
    }

    #[inline]
    fn read_own(&self, index: usize, of: fn(&Side) -> Option<Expr>, position: &Position, seat: Seat) -> Option<f64> {
        let [first, second] = &self.description().sides;
        let measure = self.fixed.measures[index].get_or_init(|| Some(self.measure([of(first)?, of(second)?])));
        let millionths = self.compiled.read(&measure.as_ref()?.0, position).ok()?;
        Some(millionths[position.colour(seat).index()] as f64 / UNIT as f64)
    }
}
