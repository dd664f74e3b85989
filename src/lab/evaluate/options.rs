//! What a user asks of an evaluation.

use crate::lab::{Metrics, Rollouts, Weights};
use crate::{Error, Result, limits};
use serde::{Deserialize, Serialize};

/// The settings of an evaluation. What is `None` comes from the file's `[eval]` table, or else from the game's size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The same seed gives the same figures.
    pub seed: u64,
    /// Who plays the games, as `A,B` or `A`. By default the expert does.
    pub players: Option<String>,
    /// Who plays the rollouts. By default the players do, unless they search; then the chances are calibrated.
    pub rollout_players: Option<String>,
    /// How many games to play.
    pub games: Option<u64>,
    /// How each position's chances are found.
    pub rollouts: Option<Rollouts>,
    /// Puts MCTS with so many iterations a move in the expert's place.
    pub iterations: Option<u64>,
    /// The groups of figures to measure.
    pub metrics: Option<Metrics>,
    /// Multiplies the work, by scaling each size that is not given here.
    pub effort: f64,
    /// What counts toward `interest`.
    pub weights: Weights,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            seed: 1,
            players: None,
            rollout_players: None,
            games: None,
            rollouts: None,
            iterations: None,
            metrics: None,
            effort: 1.0,
            weights: Weights::default(),
        }
    }
}

impl Options {
    /// Refuses values that are out of range.
    pub(crate) fn check(&self) -> Result<()> {
        let rollouts = self.rollouts.and_then(Rollouts::count);
        let counts = [
            ("games", self.games, 1, limits::EVAL_GAMES),
            ("rollouts", rollouts, 0, limits::EVAL_ROLLOUTS),
            ("iterations", self.iterations, 16, limits::EVAL_ITERATIONS),
        ];
        for (name, count, least, most) in counts {
            if let Some(count) = count.filter(|count| !(least..=most).contains(count)) {
                return Err(Error::new(format!("{name} must be from {least} to {most}, not {count}")));
            }
        }
        if !(self.effort > 0.0 && self.effort <= limits::EVAL_EFFORT) {
            let most = limits::EVAL_EFFORT;
            return Err(Error::new(format!("effort must be above 0 and at most {most}, not {}", self.effort)));
        }
        self.weights.check()
    }
}
