//! A player that blunders.

use super::Player;
use crate::Result;
use crate::engine::{Game, Move, Policy, Position, Rng, Seat};
use std::sync::Arc;

/// Plays as another does, except that a share of its choices are random.
pub(crate) struct Erratic(pub Arc<dyn Player>, pub f64);

impl Player for Erratic {
    fn name(&self) -> String {
        format!("{}, with {:.0}% random moves", self.0.name(), 100.0 * self.1)
    }

    fn choose(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        match rng.unit() < self.1 {
            true => game.announce(position, seat, Policy::Random, rng),
            false => self.0.choose(game, position, seat, rng),
        }
    }
}
