//! Searches the games that a file's parameters span for the best of them. Run it as a [`Study`](super::study::Study).

mod constraint;
mod explore;
mod family;
mod stage;
mod survey;

pub use constraint::Constraint;
pub(super) use survey::Survey;

use super::compare::{Comparison, Failure};
use super::distribute::{Experiment, Runner};
use super::evaluate::Start;
use super::{Evaluation, Figure};
use crate::language::standalone_variant;
use crate::{Error, Result, Source, limits};
use family::{Family, Member, stem};
use serde::{Deserialize, Serialize};
use stage::{Stage, flaw};
use std::collections::BTreeMap;
use std::sync::Arc;
use survey::Exit;

/// The move cap, unless the study sets one. It keeps endless variants cheap.
const MOVE_CAP: u32 = 400;
/// For each winner that is wanted, so many finalists may be measured.
const TRIES: usize = 3;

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

/// What a search found. Its JSON is that of `gamelab invent`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Invention {
    /// The family, as it was given.
    pub family: String,
    /// How many variants it has.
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
    /// The finalists whose fresh figures showed a flaw or broke a constraint.
    pub unconfirmed: Vec<Failure>,
    /// The winners on a fresh seed, best first, and the variants that failed.
    #[serde(flatten)]
    pub winners: Comparison,
}

impl Invention {
    /// The winner with a label, as the family with its parameters set.
    pub fn source(&self, family: &Source, label: &str) -> Option<Source> {
        let winner = &self.winners.variants[self.winners.labels.iter().position(|known| known == label)?];
        let settings = winner.params.iter().filter(|(name, _)| self.varied.contains(name));
        Some(settings.fold(family.clone(), |source, (name, value)| source.set(name, &value.to_string())))
    }

    /// The name and text of a variant file for each winner, and of the copies of the family that they extend.
    /// `suffix` ends every name.
    pub(crate) fn files(&self, family: &Source, suffix: &str) -> Result<BTreeMap<String, String>> {
        let mut files = BTreeMap::new();
        for (label, source) in self.winners.labels.iter().filter_map(|it| Some((it, self.source(family, it)?))) {
            files.extend(standalone_variant(&source, label, &stem(family), suffix)?);
        }
        Ok(files)
    }
}

impl Search {
    /// Where the study's games begin, with the search's own move cap.
    pub(super) fn start(asked: &Start) -> Start {
        Start { max_moves: asked.max_moves.or(Some(MOVE_CAP)), ..asked.clone() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        for (name, count, most) in [("screen", self.screen, limits::SCREENED), ("keep", self.keep, limits::WINNERS)] {
            if !(1..=most).contains(&count) {
                return Err(Error::new(format!("{name} must be from 1 to {most}, not {count}")));
            }
        }
        Figure::ranking(&self.by).map(drop)
    }

    /// Why a finalist's fresh figures do not make it a winner.
    fn objection(&self, evaluation: &Evaluation) -> Option<String> {
        let breach = self.require.iter().find_map(|constraint| constraint.breach(evaluation));
        breach.or_else(|| flaw(evaluation, Stage::Final).map(|flaw| format!("it is {flaw}")))
    }

    /// Measures the best of a survey afresh.
    pub(super) fn conclude(
        &self,
        source: &Source,
        mut survey: Survey,
        asked: &Experiment,
        runner: &Runner,
    ) -> Result<Invention> {
        self.check()?;
        let family = Family::of(source)?;
        if !survey.members().all(|member| family.has(member)) {
            return Err(Error::new(format!("the shards hold variants that {} does not have", source.name())));
        }
        let finalists = survey.finalists();
        let mut finalists = finalists.iter().take(TRIES * self.keep);
        let (mut winners, mut unconfirmed) = (Vec::new(), Vec::new());
        loop {
            let next: Vec<&Member> = finalists.by_ref().take(self.keep - winners.len()).collect();
            if next.is_empty() {
                break;
            }
            let experiments = next.iter().map(|member| self.experiment(family.source(member), asked, Stage::Final));
            for (member, result) in next.iter().zip(runner.measure(&experiments.collect::<Result<Vec<_>>>()?)?) {
                match result.map(|evaluation| (self.objection(&evaluation), evaluation)) {
                    Ok((None, evaluation)) => winners.push((family.label(member), Arc::unwrap_or_clone(evaluation))),
                    Ok((Some(error), _)) => unconfirmed.push(Failure { label: family.describe(member), error }),
                    Err(error) => survey.drop_out(member.to_vec(), Stage::Final, Exit::Failure(error)),
                }
            }
        }
        let (mut dropped, mut failed) = (BTreeMap::new(), Vec::new());
        for (member, stage, exit) in survey.exits() {
            match exit {
                Exit::Flaw(flaw) => *dropped.entry(flaw.clone()).or_default() += 1,
                Exit::Failure(error) => failed.push((member, stage, error)),
            }
        }
        // When nothing gets through a stage without an error, the options or the file are at fault, not a variant.
        let latest = failed.iter().rev().max_by_key(|(_, stage, _)| *stage);
        if let Some(&(member, stage, error)) = latest.filter(|_| winners.is_empty() && unconfirmed.is_empty())
            && !survey.has_measured(stage)
        {
            let experiment = self.experiment(family.source(member), asked, stage)?;
            return Err(runner.error(&experiment, error).at(family.describe(member)));
        }

        let mut winners = Comparison::new(winners, Some(&self.by))?;
        let failure =
            |(member, _, error): (_, _, &String)| Failure { label: family.describe(member), error: error.clone() };
        winners.failures = failed.into_iter().map(failure).collect();
        Ok(Invention {
            family: source.name().into(),
            size: family.size(),
            varied: family.varied(),
            require: self.require.clone(),
            screened: survey.members().len(),
            dropped,
            survivors: Stage::RANKING.map(|stage| survey.survivors(stage)).into(),
            unconfirmed,
            winners,
        })
    }
}
