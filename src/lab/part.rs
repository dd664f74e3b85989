//! Running a plan in shards, and putting their parts together.

use super::metrics::outcomes::Results;
use super::metrics::{GameSums, mirror, openings, skill};
use super::study::fingerprint;
use super::work::{Piece, Task};
use super::{Evaluation, Group, Plan, Rollouts, findings, policies};
use crate::{Error, Progress, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The sums of one shard of a [`Plan`]. Only the release that made it can join it, since the plan's
/// fingerprint covers the version.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    plan: String,
    shard: usize,
    shards: usize,
    pieces: Vec<Piece>,
    /// Figures that need no games, which the first shard works out.
    exact: Option<super::exact::Curve>,
}

impl Plan {
    /// A hash of everything that the result depends on. Players of your own count by their names.
    fn fingerprint(&self) -> String {
        let start = (self.start.key(), self.start.history_key(), self.start.moves_made());
        fingerprint(&(self.game.source().fingerprint(), start, &self.method, &self.weights, &self.tasks))
    }

    fn tasks_of(&self, shard: usize, shards: usize) -> impl Iterator<Item = &Task> {
        self.tasks.iter().skip(shard).step_by(shards)
    }

    /// Does one of `shards` nearly equal shares of the work, counted from 0, on all threads.
    pub(crate) fn run_shard(&self, shard: usize, shards: usize, progress: &Progress) -> Result<Part> {
        if shard >= shards {
            return Err(Error::new(format!("there is no shard {} of {shards}", shard.saturating_add(1))));
        }
        let tasks: Vec<&Task> = self.tasks_of(shard, shards).collect();
        progress.add_work(tasks.iter().map(|task| task.total()).sum());
        let mut exact = None;
        if let Some(chances) = self.forecaster.exact.as_ref().filter(|_| self.method.rollouts == Rollouts::Exact) {
            // A game that is too large is refused here, before any search is spent on it.
            chances.shares(&self.start, progress)?;
            let players = policies(&self.players).filter(|_| shard == 0);
            exact = players.map(|players| chances.curve(&self.start, players, progress)).transpose()?;
        }
        // Tasks after a failed one are skipped and those before it are not, so the error is always the first one.
        let failed = AtomicUsize::new(usize::MAX);
        let attempt = |(index, task): (usize, &&Task)| {
            let piece =
                if index > failed.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { self.work(task, progress) };
            piece.inspect_err(|_| _ = failed.fetch_min(index, Ordering::Relaxed))
        };
        let pieces: Vec<Result<Piece>> = tasks.par_iter().enumerate().with_max_len(1).map(attempt).collect();
        let pieces = pieces.into_iter().collect::<Result<_>>()?;
        Ok(Part { plan: self.fingerprint(), shard, shards, pieces, exact })
    }

    /// Sorts the parts, and refuses a set that is not exactly this plan's. Messages count shards from 1.
    fn check(&self, parts: &mut [Part]) -> Result<()> {
        parts.sort_by_key(|part| part.shard);
        let (shards, fingerprint) = (parts.first().map_or(1, |part| part.shards), self.fingerprint());
        let refuse = |shard: usize, of: usize, fault: &str| {
            Err(Error::new(format!("shard {}/{of} {fault}", shard.saturating_add(1))))
        };
        for (index, part) in parts.iter().enumerate() {
            let fault = if part.plan != fingerprint {
                "comes from another game, other options or another version of gamelab"
            } else if part.shards != shards {
                "comes from a run with another number of shards"
            } else if part.shard >= shards || part.pieces.len() != self.tasks_of(part.shard, shards).count() {
                "is damaged"
            } else if index > 0 && part.shard == parts[index - 1].shard {
                "is given twice"
            } else {
                continue;
            };
            return refuse(part.shard, part.shards, fault);
        }
        let missing = (0..shards).find(|&shard| parts.get(shard).is_none_or(|part| part.shard != shard));
        missing.map_or(Ok(()), |shard| refuse(shard, shards, "is missing"))
    }

    /// Joins the parts of all shards, in any order. The result is the same for any number of shards.
    pub(crate) fn finish(&self, mut parts: Vec<Part>) -> Result<Evaluation> {
        self.check(&mut parts)?;
        let (exact, shards) = (parts[0].exact.take(), parts.len());
        let mut parts: Vec<_> = parts.into_iter().map(|part| part.pieces.into_iter()).collect();
        let (mut games, mut contests) = (GameSums::default(), BTreeMap::<_, Results>::new());
        let (mut copies, mut openings) = (mirror::Sums::default(), openings::Sums::default());
        for piece in (0..self.tasks.len()).filter_map(|task| parts[task % shards].next()) {
            match piece {
                Piece::Games(sums) => games.merge(*sums),
                Piece::Contest(contest, results) => *contests.entry(contest).or_default() += results,
                Piece::Mirror(sums) => copies.merge(sums),
                Piece::Openings(sums) => openings.merge(sums),
            }
        }
        contests.extend(self.same_as_games.map(|contest| (contest, games.results)));

        let (top, results, distinct) = (self.method.iterations, games.results, games.distinct.len());
        let mut evaluation = Evaluation {
            balance: top.and_then(|top| skill::balance(top, &contests)),
            skill: top.map(|top| skill::skill(top, &contests)).unwrap_or_default(),
            openings: openings.figures(),
            mirror: self.copier.as_ref().map(|copier| copier.figures(&copies)).unwrap_or_default(),
            not_measured: self.not_measured.clone(),
            ..games.evaluation(&self.game, &self.method, exact.as_ref())
        };
        if self.method.metrics.has(Group::Interest) {
            evaluation.weigh(&self.weights);
        }
        if self.method.metrics.has(Group::Openings) && evaluation.openings.entropy.is_none() {
            let reason = "the entropy needs a larger sample of these players' first moves; raise --effort";
            evaluation.not_measured.entry(Group::Openings).or_insert(reason.into());
        }
        evaluation.findings = findings::of(&self.game, &evaluation, results, distinct);
        Ok(evaluation)
    }
}
