//! Learning in rounds. While one round's games are played by a fixed network, the weights learn from the games before.
//! Each job has its own random stream and its own share of the work, so threads change nothing but the time.

use super::layout::{Layout, Wiring};
use super::network::Network;
use super::sample::Sample;
use super::self_play::{Harvest, SelfPlay};
use super::weights::{Example, StoredWeights, Weights};
use crate::Result;
use crate::engine::{Game, Position, Rng, in_vectors};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

/// Runs of games in a round, and the ticks of each.
const RUNS: u64 = 8;
const RUN_TICKS: u64 = 2_000_000;
/// The most examples that are kept to learn from, and the most rows that they may name.
const KEPT_EXAMPLES: usize = 20_000;
const KEPT_ROWS: usize = 16 << 20;
/// The size of a first step of learning.
const RATE: f32 = 0.03;
/// Examples are drawn so many at a time.
const DRAWN: usize = 8;
/// No layout comes near so many rows, so a file that claims more is damaged.
const MOST_ROWS: u32 = 1 << 21;

/// How much has been learnt.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Experience {
    pub games: u64,
    pub ticks: u64,
    /// The positions valued in self-play, and the ticks that self-play took.
    valuations: u64,
    playing_ticks: u64,
}

impl Experience {
    /// What it has cost a search to value one position.
    pub fn valuation_ticks(&self) -> u64 {
        (self.playing_ticks / self.valuations.max(1)).max(1)
    }
}

/// All that a school needs to go on, as plain data.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Learnt {
    pub experience: Experience,
    layout: Layout,
    weights: StoredWeights,
}

pub(crate) struct School {
    wiring: Arc<Wiring>,
    weights: Weights,
    runs: Vec<SelfPlay>,
    examples: VecDeque<Example>,
    kept_rows: usize,
    /// How many examples the last round added.
    fresh: usize,
    rng: Rng,
    pub experience: Experience,
}

impl School {
    /// A school that knows nothing yet.
    pub fn new(game: &Game, sample: &Sample, rng: &Rng) -> School {
        let wiring = Wiring::new(game, Layout::of(game, sample)).expect("a layout fits the game that it was made for");
        let weights = Weights::new(wiring.layout.rows, &mut rng.clone());
        School::with(wiring, weights, Experience::default(), rng)
    }

    /// `None` if what was learnt does not fit the game.
    pub fn resume(game: &Game, learnt: &Learnt, rng: &Rng) -> Option<School> {
        let rows = Some(learnt.layout.rows).filter(|rows| *rows <= MOST_ROWS)?;
        let (wiring, weights) = (Wiring::new(game, learnt.layout.clone())?, Weights::restore(&learnt.weights, rows)?);
        Some(School::with(wiring, weights, learnt.experience, rng))
    }

    fn with(wiring: Wiring, weights: Weights, experience: Experience, rng: &Rng) -> School {
        let (rng, wiring, examples) = (rng.stream(experience.ticks), Arc::new(wiring), VecDeque::new());
        let runs = (0..RUNS).map(|run| SelfPlay::new(rng.stream(run))).collect();
        School { wiring, weights, runs, examples, kept_rows: 0, fresh: 0, rng, experience }
    }

    pub fn learnt(&self) -> Learnt {
        Learnt { experience: self.experience, layout: self.wiring.layout.clone(), weights: self.weights.store() }
    }

    pub fn network(&self) -> Network {
        self.weights.network(&self.wiring)
    }

    /// Plays and learns for one round. `move_ticks` is the cost of making one move.
    pub fn round(&mut self, start: &Position, move_ticks: u64) -> Result<()> {
        let (network, position_ticks) = (self.network(), move_ticks + self.wiring.terms.ticks(move_ticks));
        let learn = || {
            let mut rows = 0;
            for _ in 0..self.fresh.div_ceil(DRAWN) {
                let drawn = [(); DRAWN].map(|()| &self.examples[self.rng.below(self.examples.len())]);
                // Reading a little of each at once lets their waits for memory overlap.
                std::hint::black_box(drawn.iter().flat_map(|it| it.rows.iter().step_by(16)).fold(0, |a, b| a ^ b));
                for example in drawn {
                    in_vectors(
                        #[inline(always)]
                        || self.weights.learn(example, RATE, &mut self.rng),
                    );
                    rows += example.rows.len() as u64 + 25;
                }
            }
            7 * rows
        };
        let play = || {
            let runs = self.runs.par_iter_mut().with_max_len(1);
            runs.map(|run| run.play(&network, start, RUN_TICKS, position_ticks)).collect::<Vec<Result<Harvest>>>()
        };
        let (learning_ticks, harvests) = rayon::join(learn, play);
        self.experience.ticks += learning_ticks + 10 * u64::from(self.wiring.layout.rows);
        self.fresh = 0;
        for harvest in harvests {
            self.keep(harvest?);
        }
        Ok(())
    }

    fn keep(&mut self, harvest: Harvest) {
        let sums = &mut self.experience;
        sums.games += harvest.games;
        sums.ticks += harvest.ticks;
        sums.valuations += harvest.valuations;
        sums.playing_ticks += harvest.ticks;
        self.fresh += harvest.examples.len();
        self.kept_rows += harvest.examples.iter().map(|example| example.rows.len()).sum::<usize>();
        self.examples.extend(harvest.examples);
        while self.examples.len() > KEPT_EXAMPLES || self.kept_rows > KEPT_ROWS {
            self.kept_rows -= self.examples.pop_front().map_or(0, |example| example.rows.len());
        }
    }
}
