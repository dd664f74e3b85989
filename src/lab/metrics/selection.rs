//! Which groups of figures to measure, and with how many rollouts.

use super::Group;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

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
                    return Err(Error::unknown("group of figures", word, names.collect()));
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
