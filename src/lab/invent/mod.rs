//! Searches for the best games that a file's parameters span, or that edits make of it. Run either as a
//! [`Study`](super::study::Study).

mod confirm;
mod constraint;
mod explore;
mod family;
mod hunch;
mod refine;
mod space;
mod stage;
mod survey;

pub use constraint::Constraint;
pub(crate) use family::stem;
pub(super) use survey::Survey;

use super::compare::{Comparison, Failure};
use super::distribute::{Experiment, Runner};
use super::{Evaluation, Figure};
use crate::{Error, Result, Source, limits};
use confirm::Test;
use family::Family;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// For each winner that is wanted, so many finalists may be measured.
const TRIES: usize = 3;

/// What tables call the game that was refined.
pub(crate) const ORIGINAL: &str = "original";

/// What to look for, and how widely.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Search {
    /// How many variants to try.
    pub screen: usize,
    /// How many winners to measure in full.
    pub keep: usize,
    /// The figure to make large, or small if it ends in `:low`.
    pub by: String,
    /// What a winner must meet.
    pub require: Vec<Constraint>,
}

impl Default for Search {
    fn default() -> Search {
        Search { screen: 250, keep: 3, by: "interest".into(), require: Vec::new() }
    }
}

/// What a search found. Its JSON is that of `gamelab invent` and `gamelab refine`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Invention {
    /// The family, or the game that was refined, as it was given.
    pub family: String,
    /// How many variants the family has, or how many edits the game has.
    pub size: u64,
    /// The parameters that were varied.
    pub varied: Vec<String>,
    /// What a winner had to meet.
    pub require: Vec<Constraint>,
    /// How many different variants were tried.
    pub screened: usize,
    /// How many of them were dropped for each flaw.
    pub dropped: BTreeMap<String, usize>,
    /// How many each stage after the screen measured and found sound. Each stage is dearer than the last.
    pub survivors: Vec<usize>,
    /// The finalists whose fresh figures did not stand.
    pub unconfirmed: Vec<Failure>,
    /// Each invented winner at four times the effort, by its label.
    #[serde(default)]
    pub rechecks: BTreeMap<String, Evaluation>,
    /// The game that was refined, measured as the winners were.
    pub original: Option<Evaluation>,
    /// The TOML by which each refined winner differs from that, by its label.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub entries: BTreeMap<String, String>,
    /// The winners on a fresh seed, best first, and the variants that failed.
    #[serde(flatten)]
    pub winners: Comparison,
}

impl Invention {
    /// The winner with a label, as the family with its parameters set or its edits made.
    pub fn source(&self, family: &Source, label: &str) -> Option<Source> {
        if self.original.is_some() && label == ORIGINAL {
            return Some(family.clone());
        }
        let winner = &self.winners.variants[self.winners.labels.iter().position(|known| known == label)?];
        if let Some(entries) = self.entries.get(label) {
            return Some(family.edited(&format!("{label}.toml"), entries));
        }
        let settings = winner.params.iter().filter(|(name, _)| self.varied.contains(name));
        Some(settings.fold(family.clone(), |source, (name, value)| source.set(name, &value.to_string())))
    }
}

impl Search {
    /// The move caps of an invention and of a refinement, unless the study sets one. They keep endless variants cheap.
    pub(super) const MOVE_CAPS: (u32, u32) = (400, 1000);

    /// The defaults for refining a game, where each variant costs more.
    pub fn refining() -> Search {
        Search { screen: 72, keep: 2, ..Search::default() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        for (name, count, most) in [("screen", self.screen, limits::SCREENED), ("keep", self.keep, limits::WINNERS)] {
            if !(1..=most).contains(&count) {
                return Err(Error::new(format!("{name} must be from 1 to {most}, not {count}")));
            }
        }
        Figure::ranking(&self.by).map(drop)
    }

    /// Measures the best of a family's survey afresh.
    pub(super) fn conclude(&self, survey: Survey, asked: &Experiment, runner: &Runner) -> Result<Invention> {
        self.check()?;
        let family = Family::of(&asked.source)?;
        if !survey.members().all(|member| family.has(member)) {
            return Err(Error::new(format!("the shards hold variants that {} does not have", asked.source.name())));
        }
        let finalists: Vec<_> = survey.finalists().into_iter().take(TRIES * self.keep).collect();
        let found = self.confirm((&family, survey), (&finalists, Test::Last), asked, runner)?;
        Ok(Invention { size: family.size(), varied: family.varied(), ..found })
    }
}
