//! What a user asks of an evaluation.

use super::{Group, Weights};
use crate::language::suggest;
use crate::{Error, Result, limits};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

/// The settings of an evaluation. What is `None` comes from the file's `[eval]` table, or else from the game's size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The same seed gives the same figures.
    pub seed: u64,
    /// Who plays the games, as `A,B` or `A`.
    pub players: Option<String>,
    /// Who plays the rollouts. By default the players do, unless they search; then rollouts are random.
    pub rollout_players: Option<String>,
    /// How many games to play.
    pub games: Option<u64>,
    /// How each position's chances are found.
    pub rollouts: Option<Rollouts>,
    /// The budget of the default players, and of the top of the ladder, in MCTS iterations a move.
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

/// How the chances of a position are found. In JSON it is a number or `"exact"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rollouts {
    /// By following every way that the game can go on.
    Exact,
    /// By playing so many games from it. With 0, an evaluation only reports the games' plain statistics.
    #[serde(untagged)]
    Count(u64),
}

impl Rollouts {
    pub(crate) fn count(self) -> Option<u64> {
        match self {
            Rollouts::Exact => None,
            Rollouts::Count(count) => Some(count),
        }
    }
}

impl FromStr for Rollouts {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rollouts> {
        match text.trim() {
            "exact" => Ok(Rollouts::Exact),
            count => count
                .parse()
                .map(Rollouts::Count)
                .map_err(|_| Error::new(format!("rollouts must be a whole number or `exact`, not `{text}`"))),
        }
    }
}

impl fmt::Display for Rollouts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.count().map_or("exact".into(), |count| count.to_string()).fmt(out)
    }
}

/// A set of groups, written as their names with commas between, or as `paper` or `all`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Metrics(pub(crate) BTreeSet<Group>);

impl Metrics {
    /// Every group.
    pub fn all() -> Metrics {
        Metrics(Group::ALL.iter().copied().collect())
    }

    /// Whether a group is in the set.
    pub fn has(&self, group: Group) -> bool {
        self.0.contains(&group)
    }
}

impl FromStr for Metrics {
    type Err = Error;

    fn from_str(text: &str) -> Result<Metrics> {
        let mut groups = BTreeSet::new();
        for word in text.split(',').map(str::trim) {
            match (word, Group::ALL.iter().find(|group| group.to_string() == word)) {
                (_, Some(group)) => groups.extend([group]),
                ("paper", _) => groups.extend([Group::Outcomes, Group::Length, Group::Branching, Group::Uncertainty]),
                ("all", _) => groups.extend(Group::ALL),
                _ => {
                    let names = Group::ALL.iter().map(Group::to_string).chain(["paper".into(), "all".into()]);
                    return Err(unknown("group of figures", word, names.collect()));
                }
            }
        }
        Ok(Metrics(groups))
    }
}

impl fmt::Display for Metrics {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().map(Group::to_string).collect::<Vec<_>>().join(",").fmt(out)
    }
}

impl TryFrom<String> for Metrics {
    type Error = Error;

    fn try_from(text: String) -> Result<Metrics> {
        text.parse()
    }
}

impl From<Metrics> for String {
    fn from(metrics: Metrics) -> String {
        metrics.to_string()
    }
}

/// The error for a word that is not one of the known names.
pub(super) fn unknown(kind: &str, word: &str, known: Vec<String>) -> Error {
    let help = match suggest(word, &known) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "there is none to choose from".into(),
        None => format!("choose from {}", known.join(", ")),
    };
    Error::new(format!("there is no {kind} called `{word}`")).help(help)
}
