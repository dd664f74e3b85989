//! Running predictors over records.

use super::figures::log10_positions;
use super::sample::{Counts, Sample, count};
use super::walk::{each_move, predict};
use super::{Figures, Predictor, ranks};
use crate::board::Colour;
use crate::engine::Rng;
use crate::records::{Archive, Found, Problem, Replay, Rulebook, Subject, Survey, compare_values, property};
use crate::{Error, Progress, Result, limits};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The group of the games that lack the property.
const NO_VALUE: &str = "(none)";
/// A bias of H, in nats, that is worth a warning.
const NOTABLE_BIAS: f64 = 0.05;

/// What to measure.
#[derive(Clone)]
#[non_exhaustive]
pub struct Study {
    /// One or more.
    pub predictors: Vec<Arc<dyn Predictor>>,
    /// A property of the records, each value of which gets rows of its own.
    pub group_by: Option<String>,
    /// The seed of predictors that draw lots.
    pub seed: u64,
    /// Whether to keep the first predictor's ranks, in [`Report::ranks`].
    pub(crate) keep_ranks: bool,
}

/// What was measured.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    #[serde(flatten)]
    subject: Subject,
    seed: u64,
    /// The first predictor on all the games.
    #[serde(flatten)]
    pub overall: Figures,
    /// For each predictor, each group and then all the games.
    pub rows: Vec<Figures>,
    /// What was wrong in the records.
    pub problems: Vec<Problem>,
    /// What makes the figures mean less than they seem to.
    pub warnings: Vec<String>,
    /// The ranks, as [`decode`](super::decode) reads them.
    #[serde(skip)]
    pub(crate) ranks: Option<String>,
}

/// One game, scored.
struct Scored {
    /// By predictor, and then by colour.
    counts: Vec<[Counts; 2]>,
    length: u64,
    log10_positions: f64,
    seen: Vec<bool>,
    ranks: Option<String>,
}

/// The games of one group.
struct Group {
    /// By predictor.
    samples: Vec<Sample>,
    log10_positions: f64,
}

impl Group {
    fn new(predictors: usize) -> Group {
        Group { samples: vec![Sample::default(); predictors], log10_positions: 0.0 }
    }

    fn add(&mut self, scored: &Scored, sides: [bool; 2]) {
        self.log10_positions = self.log10_positions.max(scored.log10_positions);
        for (sample, by_colour) in self.samples.iter_mut().zip(&scored.counts) {
            let mut game = Counts { games: 1, length: scored.length, ..Counts::default() };
            by_colour.iter().zip(sides).filter(|(_, counted)| *counted).for_each(|(side, _)| game.add(side));
            sample.add(&game);
        }
    }
}

/// The games so far.
struct Totals {
    all: Group,
    groups: BTreeMap<String, Group>,
    /// How many of them each predictor was trained on.
    seen: Vec<u64>,
    ranks: Vec<String>,
}

impl Totals {
    fn new(study: &Study) -> Totals {
        let predictors = study.predictors.len();
        Totals { all: Group::new(predictors), groups: BTreeMap::new(), seen: vec![0; predictors], ranks: Vec::new() }
    }

    fn add(&mut self, scored: Scored, sides: [bool; 2]) {
        self.all.add(&scored, sides);
        self.seen.iter_mut().zip(scored.seen).for_each(|(games, seen)| *games += u64::from(seen));
        self.ranks.extend(scored.ranks);
    }

    /// Each side's moves go to that side's group.
    fn add_to_groups(&mut self, name: &str, found: &Found, scored: &Scored) -> Result<()> {
        let value =
            |side: Colour| found.sides[side.index()].then(|| property(found, name, side).unwrap_or(NO_VALUE.into()));
        let values = Colour::BOTH.map(value);
        for value in values.iter().take(if values[0] == values[1] { 1 } else { 2 }).flatten() {
            let group = self.groups.entry(value.clone()).or_insert_with(|| Group::new(scored.counts.len()));
            group.add(scored, values.each_ref().map(|side| side.as_ref() == Some(value)));
        }
        if self.groups.len() > limits::RECORD_GROUPS {
            return Err(Error::new(format!("`{name}` has more than the limit of {} values", limits::RECORD_GROUPS)));
        }
        Ok(())
    }

    fn report(self, study: &Study, survey: Survey) -> Report {
        let Survey { subject, problems, mut warnings } = survey;
        for (predictor, games) in study.predictors.iter().zip(self.seen).filter(|(_, games)| *games > 0) {
            warnings.push(format!("`{}` was trained on {games} of these games, which flatters it", predictor.name()));
        }
        if let Some(name) = study.group_by.as_ref().filter(|_| self.groups.keys().all(|value| value == NO_VALUE)) {
            warnings.push(format!("no record has the property `{name}`"));
        }
        let mut groups: Vec<(Option<&String>, &Group)> =
            self.groups.iter().map(|(value, group)| (Some(value), group)).collect();
        groups.sort_by(|(a, _), (b, _)| compare_values(a.map_or("", String::as_str), b.map_or("", String::as_str)));
        groups.push((None, &self.all));
        let mut rows = Vec::new();
        for (index, predictor) in study.predictors.iter().enumerate() {
            for (value, group) in &groups {
                rows.push(Figures::new(predictor.name(), value.cloned(), &group.samples[index], group.log10_positions));
            }
        }
        for row in rows.iter().filter(|row| row.group.is_none() && row.misses > 0) {
            let Figures { predictor, misses, moves, .. } = row;
            warnings.push(format!(
                "`{predictor}` did not list {misses} of the {moves} moves played, so its H, mean rank and n × H are undefined"
            ));
        }
        // Miller and Madow's first term, with s for the number of ranks that can occur.
        let bias =
            |row: &Figures| row.entropy.and(row.branching_factor).map_or(0.0, |s| (s - 1.0) / (2.0 * row.moves as f64));
        let is_counted = |row: &&Figures| row.predictor != "random";
        if let Some(row) =
            rows.iter().filter(is_counted).filter(|row| bias(row) > NOTABLE_BIAS).min_by_key(|row| row.moves)
        {
            let few = row.moves;
            warnings.push(format!(
                "H from as few as {few} moves comes out too low, which its interval does not show; use more games"
            ));
        }
        let ranks = study.keep_ranks.then(|| self.ranks.join("\n"));
        Report { subject, seed: study.seed, overall: rows[groups.len() - 1].clone(), rows, problems, warnings, ranks }
    }
}

impl Study {
    /// A study of all the games together, with seed 1.
    pub fn new(predictors: Vec<Arc<dyn Predictor>>) -> Study {
        Study { predictors, group_by: None, seed: 1, keep_ranks: false }
    }

    /// Scores every chosen game. A fault in a record is reported; a predictor's failure ends the run.
    pub fn run(&self, rulebook: &Rulebook, archive: &Archive, progress: &Progress) -> Result<Report> {
        if self.predictors.is_empty() {
            return Err(Error::new("a study needs a predictor"));
        }
        let mut totals = Totals::new(self);
        let score = |found: &Found, replay: &Replay| self.score(found.index, found.sides, replay, progress);
        let survey = archive.each(rulebook, progress, score, |found, scored| {
            if let Some(name) = &self.group_by {
                totals.add_to_groups(name, found, &scored)?;
            }
            totals.add(scored, found.sides);
            Ok(())
        })?;
        Ok(totals.report(self, survey))
    }

    /// Scores games that are at hand, each with its index and the sides that count.
    pub(super) fn run_on(&self, games: &[(usize, [bool; 2], Replay)], progress: &Progress) -> Result<Report> {
        let scored =
            games.par_iter().map(|(index, sides, replay)| Ok((self.score(*index, *sides, replay, progress)?, *sides)));
        let mut totals = Totals::new(self);
        scored.collect::<Result<Vec<_>>>()?.into_iter().for_each(|(scored, sides)| totals.add(scored, sides));
        Ok(totals.report(self, Survey::default()))
    }

    fn score(&self, index: usize, sides: [bool; 2], replay: &Replay, progress: &Progress) -> Result<Scored> {
        let rng = Rng::new(self.seed).stream(index as u64);
        let mut counts = vec![<[Counts; 2]>::default(); self.predictors.len()];
        let mut words = vec![Vec::new(); if self.keep_ranks { replay.steps().len() } else { 0 }];
        let mut length = 0;
        each_move(replay, |asked| {
            progress.check()?;
            let question = &asked.question;
            let side = question.position.colour(question.seat).index();
            let mut first_rank = None;
            length += u64::from(asked.answer.is_some());
            if let Some(answer) = asked.answer.filter(|_| sides[side]) {
                for (index, predictor) in self.predictors.iter().enumerate() {
                    let prediction = predict(predictor.as_ref(), question, asked.number, &rng)?;
                    let (counts, rank) = (&mut counts[index][side], prediction.rank(answer));
                    count(&mut counts.choices, question.candidates.len());
                    match rank {
                        _ if prediction.is_shuffle => count(&mut counts.shuffles, question.candidates.len()),
                        Some(rank) => count(&mut counts.ranks, rank),
                        None => counts.misses += 1,
                    }
                    if let Some(probability) = prediction.probability(answer) {
                        counts.weighed += 1;
                        counts.log_evidence += libm::log(probability);
                    }
                    first_rank = if index == 0 { rank } else { first_rank };
                }
            }
            if let Some(words) = words.get_mut(asked.step) {
                words.push(ranks::word(&asked, first_rank));
            }
            Ok(())
        })?;
        let fingerprint = replay.fingerprint();
        Ok(Scored {
            counts,
            length,
            log10_positions: log10_positions(replay.game()),
            seen: self.predictors.iter().map(|predictor| predictor.has_seen(fingerprint)).collect(),
            ranks: self.keep_ranks.then(|| ranks::write(replay, words, &self.predictors[0].name(), self.seed, index)),
        })
    }
}
