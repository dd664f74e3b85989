//! What the search algorithms share: counting visits, valuing leaves and stopping at the budget.

use super::Evaluation;
use crate::engine::{Game, Move, Node, Position, Seat};
use crate::players::budget::Budget;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    /// Positions visited, each as often as it was reached.
    pub nodes: u64,
    /// Those of them that were valued without looking further.
    pub leaves: u64,
    /// How often a value rested on the evaluation of an unfinished game.
    pub guesses: u64,
}

/// Why a pass was broken off.
pub(super) enum Stop {
    Spent,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error)
    }
}

pub(super) type Searched<T> = std::result::Result<T, Stop>;

/// What every algorithm works with.
pub(super) struct Context<'a> {
    pub game: &'a Game,
    pub evaluation: &'a Evaluation,
    pub budget: Budget,
    pub effort: Effort,
}

impl Context<'_> {
    /// Counts a visit. Gives the position's value for the first seat if the search goes no deeper.
    pub fn visit(&mut self, position: &Position, depth: u32) -> Searched<Option<f64>> {
        self.count_node()?;
        let value = match position.node() {
            Node::Over(outcome) => self.evaluation.of_end(self.game, position, outcome, depth),
            _ if depth == 0 => {
                self.effort.guesses += 1;
                self.evaluation.of(self.game, position)?
            }
            _ => return Ok(None),
        };
        self.effort.leaves += 1;
        Ok(Some(value))
    }

    fn count_node(&mut self) -> Searched<()> {
        if self.budget.is_spent(self.effort.nodes) {
            return Err(Stop::Spent);
        }
        self.effort.nodes += 1;
        Ok(())
    }

    /// Counts a visit to an unfinished game at the horizon, whose value is already worked out.
    #[inline]
    pub fn count_leaf(&mut self) -> Searched<()> {
        self.count_node()?;
        (self.effort.guesses, self.effort.leaves) = (self.effort.guesses + 1, self.effort.leaves + 1);
        Ok(())
    }

    pub fn after(&self, position: &Position, chosen: Move) -> Position {
        let mut next = position.clone();
        self.game.play_unchecked(&mut next, chosen);
        next
    }

    pub fn after_chance(&self, position: &Position, index: usize) -> Position {
        let mut next = position.clone();
        self.game.play_chance(&mut next, index);
        next
    }
}

/// What an algorithm gives the root.
pub(super) trait Valuer<'a> {
    fn context(&mut self) -> &mut Context<'a>;

    /// The value for `seat`, if that is above `floor`. Otherwise any number from the value up to `floor`.
    fn value_above(&mut self, position: &Position, depth: u32, seat: Seat, floor: f64) -> Searched<f64>;
}

/// Turns a value for the first seat into one for `seat`, or back.
pub(super) fn for_seat(seat: Seat, value: f64) -> f64 {
    if seat == Seat::First { value } else { -value }
}

/// Nothing if the budget ran out.
pub(super) fn finished<T>(searched: Searched<T>) -> Result<Option<T>> {
    match searched {
        Ok(found) => Ok(Some(found)),
        Err(Stop::Spent) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}
