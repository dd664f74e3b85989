//! How long games last.

use super::trace::Trace;
use crate::lab::Estimate;
use crate::lab::statistics::{Moments, student};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The length of a game. An unfinished game counts as far as it went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Length {
    /// The mean number of moves, by both players together.
    pub moves: Option<Estimate>,
    /// The mean number of turns, the paper's D.
    pub turns: Option<Estimate>,
    /// The standard deviation of the number of moves.
    pub deviation: Option<Estimate>,
    /// Each number of moves that occurred, in rising order, with its count of games.
    pub histogram: Option<Vec<(u32, u64)>>,
}

/// Counts of games by their length.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::lab) struct Sums {
    moves: BTreeMap<u32, u64>,
    turns: BTreeMap<u32, u64>,
}

impl Sums {
    pub fn add(&mut self, trace: &Trace) {
        *self.moves.entry(trace.moves()).or_default() += 1;
        *self.turns.entry(trace.turns.len() as u32).or_default() += 1;
    }

    pub fn merge(&mut self, other: Sums) {
        for (mine, theirs) in [(&mut self.moves, other.moves), (&mut self.turns, other.turns)] {
            theirs.into_iter().for_each(|(length, games)| *mine.entry(length).or_default() += games);
        }
    }

    pub fn turns(&self) -> Option<Estimate> {
        mean(&self.turns)
    }

    pub fn figures(&self) -> Length {
        let moves = mean(&self.moves);
        Length {
            moves,
            turns: self.turns(),
            deviation: moves.map(|moves| deviation(&self.moves, moves.mean)),
            histogram: Some(self.moves.clone().into_iter().collect()),
        }
    }
}

fn mean(counts: &BTreeMap<u32, u64>) -> Option<Estimate> {
    let mut moments = Moments::default();
    for (&length, &count) in counts {
        let sum = f64::from(length) * count as f64;
        moments += Moments { count, sum, squares: sum * f64::from(length) };
    }
    let (shortest, longest) = (counts.keys().next()?, counts.keys().next_back()?);
    Some(moments.mean()?.within(f64::from(*shortest), f64::from(*longest)))
}

/// The interval comes from the fourth moment, so it does not assume a bell shape.
fn deviation(counts: &BTreeMap<u32, u64>, mean: f64) -> Estimate {
    let games: u64 = counts.values().sum();
    let (count, mut second, mut fourth) = (games as f64, 0.0, 0.0);
    for (&length, &times) in counts {
        let square = (f64::from(length) - mean) * (f64::from(length) - mean);
        second += square * times as f64;
        fourth += square * square * times as f64;
    }
    let variance = second / (count - 1.0);
    let error = ((fourth / count - variance * variance * (count - 3.0) / (count - 1.0)).max(0.0) / count).sqrt();
    Estimate::around(variance, student(games) * error).map(|variance| variance.max(0.0).sqrt())
}
