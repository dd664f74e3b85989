//! Cheap games that choose which challengers are worth the strongest player's time.

use crate::engine::{Game, Position, Rng, Seat};
use crate::players::{Played, Player, play_game};
use crate::{Progress, Result};
use std::sync::Arc;

pub(in crate::lab) struct Trial<'a> {
    /// Cut off soon after the usual length.
    pub game: Game,
    pub start: &'a Position,
    /// A weak self of the strongest player.
    pub partner: Arc<dyn Player>,
    /// The moves of a game, and the ticks of one against the partner.
    pub length: f64,
    pub ticks: f64,
    pub progress: &'a Progress,
}

impl Trial<'_> {
    /// A player's points in so many games from a seat.
    pub(super) fn points(&self, player: &dyn Player, seat: Seat, games: u64, rng: &Rng) -> Result<f64> {
        let players = Seat::BOTH.map(|it| if it == seat { player } else { &*self.partner });
        let play = |number| {
            self.progress.check()?;
            Ok(self.worth(&play_game(&self.game, self.start, players, &rng.stream(number))?, seat))
        };
        (0..games).map(play).sum()
    }

    /// Of two losses, the longer has come nearer to holding.
    pub(super) fn worth(&self, played: &Played, seat: Seat) -> f64 {
        (1.0 + played.outcome.value(seat)) / 2.0 + 0.02 * (played.steps.len() as f64 / self.length).min(2.0)
    }
}
