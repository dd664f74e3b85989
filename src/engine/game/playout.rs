//! Playing games to their end.

use super::Game;
use crate::Result;
use crate::engine::lanes::{Playout, Run};
use crate::engine::state::{Policy, Position, Rng};
use std::ops::AddAssign;

/// The sum of some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// How many games had each [`Outcome::index`](crate::Outcome::index).
    pub outcomes: [u64; 4],
    /// The moves made after the start.
    pub moves: u64,
}

impl Tally {
    /// The number of games.
    pub fn games(&self) -> u64 {
        self.outcomes.iter().sum()
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, more: Tally) {
        self.outcomes.iter_mut().zip(more.outcomes).for_each(|(count, more)| *count += more);
        self.moves += more.moves;
    }
}

impl Game {
    /// Plays `count` games from a position on this thread, with a policy for each seat. Game i uses `rng.stream(i)`.
    ///
    /// ```
    /// use gamelab::{Game, Policy, Rng};
    ///
    /// let game = Game::load("hex")?;
    /// let tally = game.playouts(&game.start(), [Policy::Random; 2], 100, &Rng::new(1))?;
    /// assert_eq!(tally.outcomes[0] + tally.outcomes[1], 100);
    /// # Ok::<(), gamelab::Error>(())
    /// ```
    pub fn playouts(&self, start: &Position, policies: [Policy; 2], count: u64, rng: &Rng) -> Result<Tally> {
        let mut tally = Tally::default();
        self.play_out((0..count).map(|game| (start, rng.stream(game))), policies, |_, playout| {
            tally.outcomes[playout.outcome.index()] += 1;
            tally.moves += u64::from(playout.moves - start.moves_made());
        })?;
        Ok(tally)
    }

    /// Plays a game from each start, and tells `done` its index and end, in any order.
    ///
    /// A game depends only on its start and its stream, never on the games beside it.
    pub(crate) fn play_out<'a>(
        &self,
        mut starts: impl Iterator<Item = (&'a Position, Rng)>,
        policies: [Policy; 2],
        mut done: impl FnMut(usize, Playout),
    ) -> Result<()> {
        self.check_policies(policies)?;
        let explain = &|position: &Position, fault| self.error(position, fault);
        Run { compiled: &self.compiled, policies, cap: self.cap, watcher: self.watcher.as_ref(), explain }
            .play_out(&mut starts, &mut done)
    }
}
