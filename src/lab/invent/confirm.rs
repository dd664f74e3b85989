//! Finalists become winners only if their figures stand on fresh seeds, under the full evaluation.

use super::space::{Member, Space};
use super::stage::{Stage, flaws};
use super::survey::{Exit, Survey};
use super::{Invention, Search};
use crate::lab::compare::{Comparison, Failure};
use crate::lab::distribute::{Experiment, Runner, in_a_line};
use crate::lab::{Estimate, Evaluation, Evidence, Figure, inspect};
use crate::{Result, Rng};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A seat's lead in wins that is surely larger than this is a fault.
const UNEVEN: f64 = 0.2;

/// What a finalist must do besides being sound.
#[derive(Clone, Copy)]
pub(super) enum Test<'a> {
    /// Keep its balance at four times the effort.
    Last,
    /// Be really better than this.
    Beat(&'a Evaluation),
}

/// Why an evaluation shows a variant to be no good.
fn fault(evaluation: &Evaluation) -> Option<String> {
    let trick = evaluation.findings.iter().find(|finding| finding.evidence == Evidence::Broken);
    let trick = trick.map(|finding| format!("a challenger breaks it: {}", finding.text.trim_end_matches('.')));
    let doubt = evaluation.challengers.iter().flatten().find(|it| it.holds && !it.is_search());
    let trick = trick.or(doubt.map(|it| format!("`{}` holds its expert", it.player)));
    flaws(evaluation, Stage::Final).next().map(|flaw| format!("it is {flaw}")).or(trick)
}

/// How the balance has moved from one evaluation to a stronger one, if it has really got worse.
fn drift(before: &Evaluation, after: &Evaluation) -> Option<String> {
    let [before, after] = [before, after].map(|it| it.skilled_view().outcomes.advantage);
    let (before, after) = (before?, after?);
    let has_drifted =
        after.size().low > UNEVEN || after.mean.abs() > before.mean.abs() && !after.minus(before).contains(0.0);
    let points = |advantage: Estimate| 50.0 + 50.0 * advantage.mean;
    let (before, after) = (points(before), points(after));
    has_drifted.then(|| format!("its balance does not hold: the first player scores {before:.0}% and then {after:.0}%"))
}

/// The first error that `check` finds in a variant.
fn inspection(experiment: &Experiment) -> Option<String> {
    let (game, start) = experiment.start.open(&experiment.source).ok()?;
    let found = inspect(&game, &start, &Rng::new(1)).diagnostics;
    found.has_errors().then(|| format!("it fails `check`: {}", in_a_line(&found.into())))
}

impl Search {
    /// Why a finalist's fresh figures do not make it a winner.
    fn objection(&self, evaluation: &Evaluation, test: Test) -> Option<String> {
        let shortfall = || {
            let (Test::Beat(original), Ok((figure, lowest))) = (test, Figure::ranking(&self.by)) else { return None };
            let Some((ours, theirs)) = (figure.read)(evaluation).zip((figure.read)(original)) else {
                return Some(format!("{} is not measured", figure.key));
            };
            let gain = if lowest { theirs.minus(ours) } else { ours.minus(theirs) };
            let (key, ours, theirs) = (figure.key, ours.mean, theirs.mean);
            (gain.low <= 0.0).then(|| format!("{key} is {ours:.3}, not really better than the original's {theirs:.3}"))
        };
        let breach = self.require.iter().find_map(|constraint| constraint.breach(evaluation));
        breach.or_else(|| fault(evaluation)).or_else(shortfall)
    }

    /// Measures finalists in their order until enough have won. What it gives lacks the facts of the space.
    pub(super) fn confirm(
        &self,
        (space, mut survey): (&dyn Space, Survey),
        (finalists, test): (&[Member], Test),
        asked: &Experiment,
        runner: &Runner,
    ) -> Result<Invention> {
        let (mut winners, mut unconfirmed, mut rechecks) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut finalists = finalists.iter();
        loop {
            let mut next: Vec<&Member> = finalists.by_ref().take(self.keep - winners.len()).collect();
            if next.is_empty() {
                break;
            }
            let mut firsts: BTreeMap<&Member, Arc<Evaluation>> = BTreeMap::new();
            for stage in [Stage::Final, Stage::Recheck] {
                let experiments = next.iter().map(|member| self.experiment(space.source(member), asked, stage));
                let experiments = experiments.collect::<Result<Vec<_>>>()?;
                let results = runner.measure(&experiments)?.into_iter().zip(&experiments);
                for (member, (result, experiment)) in std::mem::take(&mut next).into_iter().zip(results) {
                    let evaluation = match result {
                        Ok(evaluation) => evaluation,
                        Err(error) => {
                            survey.drop_out(member.clone(), Stage::Final, Exit::Failure(error));
                            continue;
                        }
                    };
                    let objection = match firsts.get(member) {
                        Some(first) => (drift(first, &evaluation).or_else(|| fault(&evaluation)))
                            .map(|objection| format!("at four times the effort, {objection}")),
                        None => self.objection(&evaluation, test).or_else(|| inspection(experiment)),
                    };
                    if let Some(error) = objection {
                        unconfirmed.push(Failure { label: space.describe(member), error });
                    } else if let Some(first) = firsts.remove(member) {
                        rechecks.insert(space.label(member), Arc::unwrap_or_clone(evaluation));
                        winners.push((space.label(member), Arc::unwrap_or_clone(first)));
                    } else if matches!(test, Test::Last) && evaluation.method.top().is_some() {
                        firsts.insert(member, evaluation);
                        next.push(member);
                    } else {
                        winners.push((space.label(member), Arc::unwrap_or_clone(evaluation)));
                    }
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
            && matches!(test, Test::Last)
            && !survey.has_measured(stage)
        {
            let experiment = self.experiment(space.source(member), asked, stage)?;
            return Err(runner.error(&experiment, error).at(space.describe(member)));
        }

        let mut winners = Comparison::new(winners, Some(&self.by))?;
        let failure =
            |(member, _, error): (_, _, &String)| Failure { label: space.describe(member), error: error.clone() };
        winners.failures = failed.into_iter().map(failure).collect();
        Ok(Invention {
            family: asked.source.name().into(),
            size: 0,
            varied: Vec::new(),
            require: self.require.clone(),
            screened: survey.members().len(),
            dropped,
            survivors: Stage::RANKING.map(|stage| survey.survivors(stage)).into(),
            unconfirmed,
            rechecks,
            original: None,
            entries: BTreeMap::new(),
            winners,
        })
    }
}
