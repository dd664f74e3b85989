//! The default sizes for players other than the expert, derived from what the game costs.

use super::cost::{Cost, Pace};
use crate::engine::{Game, Position, Rng};
use crate::lab::metrics::skill::player_name;
use crate::players::pair;
use crate::{Progress, Result};

/// The nominal work at effort 1, which is about 10 seconds of two cores.
const WORK: f64 = 20e9;
/// A costly game may take this many times the work, to reach useful sizes.
const STRETCH: f64 = 7.0;
/// The shares of the work that go to search, to rollouts and to each experiment on first moves.
const SEARCH: f64 = 0.77;
const ROLLOUTS: f64 = 0.15;
const OPENINGS: f64 = 0.04;
/// Enough for a share to be good to 10 points.
const GAMES: f64 = 100.0;
/// All the search of an evaluation, as a multiple of that in its main games.
const WITH_SIDE_GAMES: f64 = 2.4;

/// Sizes that fit the work. One is `None` if even its least useful value does not fit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    /// The MCTS iterations a move that searching players are taken to cost.
    pub iterations: Option<u64>,
    /// Games between players that search.
    pub games: u64,
    /// Games between players that do not.
    pub quick_games: u64,
    /// Rollouts after each first move.
    pub rounds: Option<u64>,
    /// How often the players are asked for a first move.
    pub first_choices: u64,
    pub cost: Cost,
    pub pace: Pace,
    effort: f64,
}

/// The size that fits the work, up to `most`. Below `wanted` the work is stretched, and below `least` it is given up.
fn fit(affordable: f64, [least, wanted, most]: [f64; 3], scale: f64) -> Option<u64> {
    let size = affordable.max((affordable * STRETCH).min(wanted * scale)).min(most * scale).max(least);
    (affordable * STRETCH >= least).then_some(size as u64)
}

impl Budget {
    /// Plays trial games: first at random, and then with a shallow search, whose games may be far longer or shorter.
    pub fn derive(game: &Game, start: &Position, effort: f64, progress: &Progress) -> Result<Budget> {
        // Not the user's seed, so that another seed repeats the same experiment.
        let rng = Rng::new(0);
        let random = Pace::measure(game, start, &pair(game, "random")?, u32::MAX, &rng, progress)?;
        let rough = Budget::of(game, random, effort);
        let with = |player: &str| -> Result<Budget> {
            let most = (10.0 * random.moves) as u32 + 200;
            Ok(Budget::of(game, Pace::measure(game, start, &pair(game, player)?, most, &rng, progress)?, effort))
        };
        let searched = rough.iterations.map(|count| with(&player_name((count / 8).clamp(8, 64)))).transpose()?;
        Ok(searched.unwrap_or(rough))
    }

    fn of(game: &Game, pace: Pace, effort: f64) -> Budget {
        // Half of the effort goes to more games, and half to more work in each.
        let (work, scale, cost) = (WORK * effort, effort.sqrt(), Cost::of(game, &pace));
        let fewest = (GAMES * scale).max(10.0);
        let affordable = SEARCH * work / (WITH_SIDE_GAMES * cost.search);
        // Search tells little until it can try each move a few times.
        let sizes = [16.0, (4.0 * pace.branching).clamp(32.0, 128.0), 1024.0];
        let iterations = fit(affordable / fewest, sizes, scale).map(|count| 1 << count.ilog2());
        // A small game reaches the most iterations early, and should then answer sooner rather than use up the work.
        let spare = affordable / iterations.map_or(f64::MAX, |count| count as f64);
        let games = if spare < 2.0 * fewest { spare } else { spare / 6.0 }.clamp(fewest, 4.0 * fewest);
        let quick_games = (ROLLOUTS * work / (128.0 * cost.rollouts)).clamp(fewest, 10.0 * fewest);
        let first_choices = OPENINGS * work * pace.moves / (2.0 * cost.search * iterations.unwrap_or(1) as f64);
        Budget {
            iterations,
            games: (games / 10.0) as u64 * 10,
            quick_games: (quick_games / 10.0) as u64 * 10,
            rounds: fit(OPENINGS * work / (pace.first_moves * cost.playout), [32.0, 256.0, 2000.0], scale),
            first_choices: first_choices.clamp(fewest, 5.0 * fewest) as u64,
            cost,
            pace,
            effort,
        }
    }

    /// The rollouts a turn that fit so many games. The engine plays 64 at a time.
    pub fn rollouts(&self, games: u64) -> Option<u64> {
        // A game that is too costly to search leaves them half of the search's share.
        let share = ROLLOUTS + if self.iterations.is_none() { SEARCH / 2.0 } else { 0.0 };
        let affordable = share * WORK * self.effort / (games as f64 * self.cost.rollouts);
        fit(affordable, [32.0, 128.0, 1024.0], self.effort.sqrt()).map(|count| (count / 64 * 64).max(32))
    }
}
