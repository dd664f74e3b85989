//! The chances of each outcome from a position, by rollouts or exactly; or signs of them, to be calibrated.

use super::calibration::{Sign, Signs};
use super::exact::Exact;
use super::trace::Trace;
use super::{Pair, Rollouts, borrow, policies};
use crate::engine::{Game, Outcome, Position, Rng};
use crate::lab::statistics::entropy;
use crate::players::Player;
use crate::players::expert::Proofs;
use crate::{Error, Progress, Result};
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

/// Rollouts run in blocks of this many, so that a few positions still fill the threads and can be cancelled.
const BLOCK: u64 = 4096;
/// Near the end, a search sees what random rollouts do not. A solve of so many nodes stands in for it.
const ENDGAME_NODES: u64 = 2000;

/// The share of each outcome, by [`Outcome::index`].
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::lab) struct Forecast {
    pub shares: [f64; 4],
    /// How far the entropy of sampled shares is expected to fall short (Miller and Madow's term).
    pub bias: f64,
}

impl Forecast {
    pub fn certain(outcome: Outcome) -> Forecast {
        let mut forecast = Forecast::default();
        forecast.shares[outcome.index()] = 1.0;
        forecast
    }

    fn of(counts: [u64; 4]) -> Forecast {
        let total = counts.iter().sum::<u64>() as f64;
        let seen = counts.iter().filter(|&&count| count > 0).count() as f64;
        Forecast { shares: counts.map(|count| count as f64 / total), bias: (seen - 1.0) / (2.0 * total) }
    }

    pub fn entropy(&self) -> f64 {
        entropy(self.shares)
    }

    /// The first seat's chance of winning less the second's.
    pub fn lead(&self) -> f64 {
        self.shares[0] - self.shares[1]
    }
}

/// What is found out about a game's turns.
pub(in crate::lab) enum Chances {
    Unknown,
    /// At the start of each, and at the end.
    Known(Vec<Forecast>),
    Signs(Signs),
}

pub(in crate::lab) struct Forecaster {
    game: Game,
    players: Pair,
    count: u64,
    pub exact: Option<Exact>,
    /// Whether rollouts are only signs, since others play them than those who play the games.
    pub is_calibrated: bool,
    /// The player of the games, if it has forecasts of its own.
    pub seer: Option<Arc<dyn Player>>,
    /// Made when it is first asked.
    proofs: OnceLock<Option<Proofs>>,
}

impl Forecaster {
    /// Why players that search cannot play exact rollouts.
    pub fn inexact() -> Error {
        Error::new("exact rollouts need to know the chance of each move, and a search does not tell it")
            .help("give --rollout-players `random` or a strategy from the game's file")
    }

    pub fn new(game: &Game, players: Pair, rollouts: Rollouts) -> Result<Forecaster> {
        let exact = match (rollouts, policies(&players)) {
            (Rollouts::Count(_), _) => None,
            (Rollouts::Exact, Some(policies)) => Some(Exact::new(game, policies)),
            (Rollouts::Exact, None) => return Err(Forecaster::inexact()),
        };
        Ok(Forecaster {
            game: game.clone(),
            players,
            count: rollouts.count().unwrap_or(0),
            exact,
            is_calibrated: false,
            seer: None,
            proofs: OnceLock::new(),
        })
    }

    pub fn follow(&self, trace: &Trace, rng: &Rng, progress: &Progress) -> Result<Chances> {
        let turns = (0..).zip(&trace.turns).map(|(turn, &index)| (index, rng.stream(turn)));
        if self.is_calibrated {
            let signs = turns.map(|(index, rng)| self.sign(trace, index, rng, progress));
            return Ok(Chances::Signs(Signs(signs.collect::<Result<_>>()?, trace.outcome.index())));
        }
        let open = turns.map(|(index, rng)| self.forecast(&trace.positions[index], &rng, progress));
        open.chain([Ok(Forecast::certain(trace.outcome))]).collect::<Result<_>>().map(Chances::Known)
    }

    fn sign(&self, trace: &Trace, index: usize, mut rng: Rng, progress: &Progress) -> Result<Sign> {
        let position = &trace.positions[index];
        let own = match (&self.seer, trace.foreseen[index]) {
            (Some(seer), None) => seer.forecast(&self.game, position, &mut rng)?,
            (Some(_), foreseen) => foreseen,
            (None, _) => None,
        };
        if let Some(own) = own.filter(|own| own.is_certain()) {
            let proved = if own.draw == 1.0 { trace.outcome.index().max(2) } else { usize::from(own.second == 1.0) };
            return Ok(Sign::Proved(proved));
        }
        let own = if self.seer.is_some() { own } else { self.endgame(position)? };
        let rolled = (self.count > 0).then(|| self.forecast(position, &rng, progress)).transpose()?;
        let draw = own.map(|own| own.draw).or(rolled.map(|it| it.shares[2] + it.shares[3])).unwrap_or(0.0);
        Ok(Sign::guessed([own.map_or(0.0, |own| own.value()), draw, rolled.map_or(0.0, |it| it.lead())]))
    }

    /// The result of best play, where that is quickly proved. It is only a sign, since the players may yet err.
    fn endgame(&self, position: &Position) -> Result<Option<crate::players::Forecast>> {
        let Some(proofs) = self.proofs.get_or_init(|| Proofs::new(&self.game, ENDGAME_NODES, None).ok()) else {
            return Ok(None);
        };
        Ok(proofs.advice(&self.game, position)?.map(|advice| crate::players::Forecast::new(advice.value, 1.0)))
    }

    fn forecast(&self, position: &Position, rng: &Rng, progress: &Progress) -> Result<Forecast> {
        if let Some(exact) = &self.exact {
            return Ok(Forecast { shares: exact.shares(position, progress)?, bias: 0.0 });
        }
        let blocks = (0..self.count.div_ceil(BLOCK)).into_par_iter().map(|block| {
            progress.check()?;
            self.tally(position, BLOCK.min(self.count - block * BLOCK), &rng.stream(block), progress)
        });
        let counts = blocks.try_reduce(|| [0; 4], |a, b| Ok(std::array::from_fn(|index| a[index] + b[index])))?;
        Ok(Forecast::of(counts))
    }

    fn tally(&self, position: &Position, count: u64, rng: &Rng, progress: &Progress) -> Result<[u64; 4]> {
        if let Some(policies) = policies(&self.players) {
            return Ok(self.game.playouts(position, policies, count, rng)?.outcomes);
        }
        let mut counts = [0; 4];
        let starts = (0..count).map(|index| (position, rng.stream(index)));
        self.play_out(starts, progress, |_, outcome| counts[outcome.index()] += 1)?;
        Ok(counts)
    }

    /// Plays one rollout from each start, and reports its index and outcome in any order.
    pub fn play_out<'a>(
        &self,
        starts: impl Iterator<Item = (&'a Position, Rng)>,
        progress: &Progress,
        mut done: impl FnMut(usize, Outcome),
    ) -> Result<()> {
        progress.check()?;
        if let Some(policies) = policies(&self.players) {
            return self.game.play_out(starts, policies, |index, playout| done(index, playout.outcome));
        }
        for (index, (start, rng)) in starts.enumerate() {
            done(index, Trace::play(&self.game, start, borrow(&self.players), &rng, progress)?.outcome);
        }
        Ok(())
    }

    pub fn players(&self) -> &Pair {
        &self.players
    }
}
