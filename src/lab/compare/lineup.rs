//! The variants of a comparison, of which some may fail without stopping the rest.

use super::variants::{Variant, variants};
use super::{Comparison, Failure, Sweep};
use crate::lab::Figure;
use crate::lab::distribute::{Experiment, Runner, in_a_line};
use crate::{Diagnostics, Error, Result, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What is to be compared.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lineup {
    /// The figure to sort by, as [`Comparison::new`] takes it.
    pub by: Option<String>,
    pub(in crate::lab) variants: Vec<Variant>,
    /// The files that were too faulty to tell their parameters.
    unread: Vec<Failure>,
}

/// Gives each variant a label of its own: with the settings that its source came with, and else with a number.
fn tell_apart(mut variants: Vec<Variant>, sweeps: &[Sweep]) -> Vec<Variant> {
    let mut uses = BTreeMap::<String, usize>::new();
    for variant in &mut variants {
        let own = variant.source.settings().iter().filter(|(name, _)| sweeps.iter().all(|sweep| sweep.name != *name));
        variant.swept.splice(..0, own.map(|(name, value)| format!("{name}={value}")));
        let count = uses.entry(variant.label()).and_modify(|count| *count += 1).or_insert(1);
        variant.swept.extend((*count > 1).then(|| format!("({count})")));
    }
    variants
}

impl Lineup {
    /// Each game with each combination of the sweeps whose parameters it has.
    ///
    /// A fault inside one game's file becomes a [`Failure`] of the comparison. A game that is not there is an error.
    pub fn new(games: Vec<Result<Source, Diagnostics>>, sweeps: &[Sweep]) -> Result<Lineup> {
        let (mut sources, mut unread, mut first_fault) = (Vec::new(), Vec::new(), None);
        for game in games {
            match game.and_then(|source| source.parameters().map(|_| source)) {
                Ok(source) => sources.push(source),
                Err(fault) => {
                    let file = fault.problems().iter().find_map(|problem| Some(problem.place.as_ref()?.file.clone()));
                    let fault = Error::from(fault);
                    let Some(file) = file else { return Err(fault) };
                    let label = file.strip_suffix(".toml").unwrap_or(&file).into();
                    unread.push(Failure { label, error: in_a_line(&fault) });
                    first_fault.get_or_insert(fault);
                }
            }
        }
        match (variants(&sources, sweeps), first_fault) {
            (Ok(variants), _) if !variants.is_empty() => {
                Ok(Lineup { by: None, variants: tell_apart(variants, sweeps), unread })
            }
            // A sweep that fits no game may be meant for the faulty one.
            (_, Some(error)) | (Err(error), None) => Err(error),
            (Ok(_), None) => Err(Error::new("there are no games to compare")),
        }
    }

    pub(in crate::lab) fn check(&self) -> Result<()> {
        self.by.iter().try_for_each(|by| Figure::ranking(by).map(drop))
    }

    pub(in crate::lab) fn source(&self, label: &str) -> Option<&Source> {
        self.variants.iter().find(|variant| variant.label() == label).map(|variant| &variant.source)
    }

    /// `experiments` has one for each variant. Fails only if they all do.
    pub(in crate::lab) fn compare(
        &self,
        experiments: &[Experiment],
        parts: usize,
        runner: &Runner,
    ) -> Result<Comparison> {
        let (mut labelled, mut failures) = (Vec::new(), Vec::new());
        for (variant, measured) in self.variants.iter().zip(runner.measure_in(experiments, parts)?) {
            match measured {
                Ok(evaluation) => labelled.push((variant.label(), Arc::unwrap_or_clone(evaluation))),
                Err(error) => failures.push(Failure { label: variant.label(), error }),
            }
        }
        if let Some(first) = failures.first().filter(|_| labelled.is_empty()) {
            return Err(runner.error(&experiments[0], &first.error).at(&first.label));
        }
        let mut comparison = Comparison::new(labelled, self.by.as_deref())?;
        comparison.failures = [self.unread.clone(), failures].concat();
        Ok(comparison)
    }
}
