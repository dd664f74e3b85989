//! What is proved of a game's value.

use crate::engine::{Game, Position};
use crate::players::solver::Solution;
use serde::{Deserialize, Serialize};

/// Bounds on the first seat's expected result under best play, from -1 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Proof {
    /// The value is at least this.
    pub low: f64,
    /// The value is at most this.
    pub high: f64,
    /// `solve` or `strategy stealing`.
    pub by: String,
    /// The first seat's lead in score, if that is proved too.
    pub margin: Option<f64>,
    /// The first moves that are proved to keep the value.
    pub best: Option<Vec<String>>,
}

impl Proof {
    /// The tighter of the two proofs, if it shows at least that one seat cannot be ahead.
    pub(in crate::lab) fn of(game: &Game, start: &Position, solution: Option<&Solution>) -> Option<Proof> {
        let solved = solution.map(|it| Proof {
            low: it.value_bounds.low.unwrap_or(-1.0),
            high: it.value_bounds.high.unwrap_or(1.0),
            by: "solve".into(),
            margin: it.margin,
            best: it.best.clone().filter(|best| !best.is_empty()),
        });
        let by = "strategy stealing".into();
        let stolen = game.stolen_value(start).map(|low| Proof { low, high: 1.0, by, margin: None, best: None });
        let telling = solved.into_iter().chain(stolen).filter(|proof| proof.low >= 0.0 || proof.high <= 0.0);
        telling.min_by(|a, b| (a.high - a.low).total_cmp(&(b.high - b.low)))
    }
}
