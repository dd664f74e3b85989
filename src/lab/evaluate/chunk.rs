//! The chunks of a plan, and how each is played. A chunk is what one thread takes at a time.
//!
//! Each game draws from a stream keyed by its series and its number, and a chunk is summed in order. So a result
//! depends neither on the threads nor on which machine played a chunk.

use super::Plan;
use crate::engine::{Rng, Step};
use crate::lab::metrics::outcomes::Results;
use crate::lab::metrics::skill::{Contest, player_name};
use crate::lab::metrics::trace::Trace;
use crate::lab::metrics::{GameSums, Outlook, Rollouts, Sample, borrow, mirror, openings};
use crate::players::player;
use crate::{Error, Progress, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Something that a plan repeats.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) enum Series {
    /// The main games, with their rollouts.
    Games,
    Contest(Contest),
    /// The copier against MCTS with so many iterations.
    Mirror(u64),
    /// Asking the players for a first move.
    FirstChoices,
    /// A rollout after each first move.
    FirstMoves,
}

/// Some of a series' repetitions.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Chunk {
    pub series: Series,
    pub numbers: Range<u64>,
    /// The progress that each repetition makes.
    #[serde(skip)]
    pub weight: u64,
}

/// Cuts a series into a bounded number of chunks, so that memory does not grow with the games.
pub(super) fn cut(series: Series, count: u64, cost: f64) -> impl Iterator<Item = Chunk> {
    let most = match series {
        Series::Games => 500,
        Series::Contest(_) | Series::Mirror(_) => 50,
        Series::FirstChoices | Series::FirstMoves => 16,
    };
    let (chunks, weight) = (count.min(most), (cost / 1e3).clamp(1.0, 1e9) as u64);
    (0..chunks).map(move |chunk| Chunk {
        series,
        numbers: count * chunk / chunks..count * (chunk + 1) / chunks,
        weight,
    })
}

/// What a chunk adds up.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ChunkSums {
    Games(Box<GameSums>),
    Contest(Contest, Results),
    Mirror(mirror::Sums),
    Openings(openings::Sums),
}

impl Plan {
    pub(super) fn play_chunk(&self, chunk: &Chunk, progress: &Progress) -> Result<ChunkSums> {
        let (game, start, seeded) = (&self.game, &self.start, Rng::new(self.method.seed));
        let repeat = |rng: Rng, each: &mut dyn FnMut(u64, Rng) -> Result<()>| {
            chunk.numbers.clone().try_for_each(|number| {
                progress.check()?;
                each(number, rng.stream(number)).map(|()| progress.advance(chunk.weight))
            })
        };
        Ok(match chunk.series {
            Series::Games => {
                let mut sums = GameSums::default();
                repeat(seeded.stream(0), &mut |number, rng| self.measure_game(number, &rng, &mut sums, progress))?;
                ChunkSums::Games(Box::new(sums))
            }
            Series::Contest([ours, theirs]) => {
                let (a, b) = (player(game, &player_name(ours))?, player(game, &player_name(theirs))?);
                let mut results = Results::default();
                repeat(seeded.stream(1).stream(ours).stream(theirs), &mut |number, rng| {
                    let exchanged = ours != theirs && number % 2 == 1;
                    let seats = if exchanged { [&*b, &*a] } else { [&*a, &*b] };
                    let by_seat = Results::from(Trace::play(game, start, seats, &rng, progress)?.outcome);
                    results += if exchanged { by_seat.reversed() } else { by_seat };
                    Ok(())
                })?;
                ChunkSums::Contest([ours, theirs], results)
            }
            Series::Mirror(iterations) => {
                let (opponent, mut sums) = (player(game, &player_name(iterations))?, mirror::Sums::default());
                if let Some(copier) = &self.copier {
                    repeat(seeded.stream(2), &mut |_, rng| {
                        copier.play((game, start), &*opponent, rng, &mut sums, progress)
                    })?;
                }
                ChunkSums::Mirror(sums)
            }
            Series::FirstChoices => {
                let mut sums = openings::Sums::default();
                repeat(seeded.stream(3), &mut |_, rng| sums.ask(game, start, &self.players, rng))?;
                ChunkSums::Openings(sums)
            }
            Series::FirstMoves => {
                let mut sums = openings::Sums::default();
                sums.try_each((game, start), &self.forecaster, chunk.numbers.clone(), &seeded.stream(4), progress)?;
                progress.advance(chunk.total());
                ChunkSums::Openings(sums)
            }
        })
    }

    /// Plays the games that a run measures, and hands over each one's steps and its players' names, in order.
    pub(crate) fn each_game(
        &self,
        progress: &Progress,
        mut each: impl FnMut(&[Step], [String; 2]) -> Result<()>,
    ) -> Result<()> {
        let chunks = self.chunks.iter().filter(|chunk| matches!(chunk.series, Series::Games));
        let numbers: Vec<u64> = chunks.flat_map(|chunk| chunk.numbers.clone()).collect();
        if numbers.is_empty() {
            return Err(Error::new("these settings play no games, so there are none to save"));
        }
        let seeded = Rng::new(self.method.seed).stream(0);
        for block in numbers.chunks(1024) {
            let games = block.par_iter().map(|&number| Ok(self.play(&seeded.stream(number), progress)?.steps));
            for steps in games.collect::<Result<Vec<_>>>()? {
                each(&steps, borrow(&self.players).map(|player| player.name()))?;
            }
        }
        Ok(())
    }

    fn play(&self, rng: &Rng, progress: &Progress) -> Result<Trace> {
        Trace::play(&self.game, &self.start, borrow(&self.players), &rng.stream(0), progress)
    }

    fn measure_game(&self, number: u64, rng: &Rng, sums: &mut GameSums, progress: &Progress) -> Result<()> {
        let (game, trace) = (&self.game, self.play(rng, progress)?);
        let forecasts = match self.method.rollouts {
            Rollouts::Count(0) => Vec::new(),
            _ => self.forecaster.follow(&trace, &rng.stream(1), progress)?,
        };
        sums.add(game, &self.method, &trace, &forecasts)?;
        if number == 0 {
            let steps = trace.positions.iter().zip(&trace.steps).map(|(position, step)| game.step_name(position, step));
            let places = trace.turns.iter().copied().chain([trace.steps.len()]);
            let chances = places.zip(forecasts).map(|(step, forecast)| Outlook { step, shares: forecast.shares });
            sums.sample = Some(Sample { steps: steps.collect(), chances: chances.collect() });
        }
        Ok(())
    }
}

impl Chunk {
    /// The progress that the whole chunk makes.
    pub fn total(&self) -> u64 {
        self.weight * (self.numbers.end - self.numbers.start)
    }
}
