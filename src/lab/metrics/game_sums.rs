//! Gathers the sums of the groups that are read from the main games.

use super::exact::Curve;
use super::forecast::Forecast;
use super::outcomes::Results;
use super::trace::Trace;
use super::{
    Evaluation, Group, Method, Mirror, Openings, Rollouts, Sample, Skill, branching, coverage, drama, length,
    uncertainty,
};
use crate::lab::statistics::Moments;
use crate::{Game, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Different games are counted up to this many.
pub(in crate::lab) const DISTINCT: usize = 16;

/// The sums over some of the main games.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::lab) struct GameSums {
    pub results: Results,
    length: length::Sums,
    branching: branching::Sums,
    coverage: Moments,
    uncertainty: uncertainty::Sums,
    drama: drama::Sums,
    /// The smallest hashes of whole games, which tell whether the games differ.
    pub distinct: BTreeSet<u32>,
    pub sample: Option<Sample>,
}

impl GameSums {
    /// Adds a game. It has forecasts only if the method has rollouts.
    pub fn add(&mut self, game: &Game, method: &Method, trace: &Trace, forecasts: &[Forecast]) -> Result<()> {
        self.results += trace.outcome.into();
        self.length.add(trace);
        if method.metrics.has(Group::Branching) {
            self.branching.add(game, trace)?;
        }
        if method.metrics.has(Group::Coverage) {
            self.coverage.add(coverage::of(game, trace));
        }
        if method.rollouts != Rollouts::Count(0) {
            self.uncertainty.add(forecasts);
            self.drama.add(forecasts, trace.outcome);
        }
        let hash =
            trace.positions.iter().fold(0_u64, |hash, at| (hash.rotate_left(23) ^ at.key()).wrapping_mul(0x9E37_79B9));
        self.note((hash >> 32) as u32);
        Ok(())
    }

    /// Adds the games that come next.
    pub fn merge(&mut self, other: GameSums) {
        // Taken apart, so that a new sum cannot be forgotten here.
        let GameSums { results, length, branching, coverage, uncertainty, drama, distinct, sample } = other;
        self.results += results;
        self.length.merge(length);
        self.branching.merge(branching);
        self.coverage += coverage;
        self.uncertainty.merge(uncertainty);
        self.drama.merge(drama);
        distinct.into_iter().for_each(|hash| self.note(hash));
        self.sample = self.sample.take().or(sample);
    }

    fn note(&mut self, hash: u32) {
        self.distinct.insert(hash);
        if self.distinct.len() > DISTINCT {
            self.distinct.pop_last();
        }
    }

    /// An evaluation with the figures of the main games alone.
    pub fn evaluation(self, game: &Game, method: &Method, exact: Option<&Curve>) -> Evaluation {
        let mut uncertainty = self.uncertainty.figures(self.length.turns());
        exact.inspect(|curve| uncertainty.make_exact(curve));
        Evaluation {
            name: game.name().into(),
            params: game.parameters().iter().map(|it| (it.name.clone(), it.value.clone())).collect(),
            method: method.clone(),
            outcomes: if_asked(method, Group::Outcomes, self.results.outcomes()),
            length: if_asked(method, Group::Length, self.length.figures()),
            branching: self.branching.figures(),
            coverage: self.coverage.mean().map(|share| share.within(0.0, 1.0)),
            uncertainty: if_asked(method, Group::Uncertainty, uncertainty),
            drama: if_asked(method, Group::Drama, self.drama.figures()),
            sample: self.sample.unwrap_or_default(),
            balance: None,
            skill: Skill::default(),
            openings: Openings::default(),
            mirror: Mirror::default(),
            interest: None,
            ingredients: None,
            findings: Vec::new(),
            not_measured: Default::default(),
        }
    }
}

fn if_asked<T: Default>(method: &Method, group: Group, figures: T) -> T {
    if method.metrics.has(group) { figures } else { T::default() }
}
