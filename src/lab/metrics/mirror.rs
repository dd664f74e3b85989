//! Whether copying the opponent's moves works, as it does in many a broken game.

use super::outcomes::Results;
use crate::lab::Estimate;
use crate::lab::statistics::Pairs;
use serde::{Deserialize, Serialize};

/// How the most promising way of copying does against the players.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Mirror {
    /// The symmetry by which moves are copied.
    pub symmetry: Option<String>,
    /// Where the copier sits: `first` or `second`.
    pub seat: Option<String>,
    /// The copier's points a game: a win is 1 and a draw a half.
    pub score: Option<Estimate>,
    /// The share of the copier's moves that were copies. The others are random.
    pub copied: Option<Estimate>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::lab) struct Sums {
    pub results: Results,
    /// In each game, the copies and all the moves.
    pub copies: Pairs,
}

impl Sums {
    pub fn figures(&self, copier: Mirror) -> Mirror {
        Mirror {
            score: self.results.score(),
            copied: self.copies.ratio().map(|share| share.within(0.0, 1.0)),
            ..copier
        }
    }

    pub fn merge(&mut self, other: Sums) {
        self.results += other.results;
        self.copies += other.copies;
    }
}
