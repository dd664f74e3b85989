//! Running a plan in shards, and putting their parts together.

use super::metrics::mirror::Copier;
use super::metrics::outcomes::Results;
use super::metrics::skill::Contest;
use super::metrics::{GameSums, mirror, openings, skill};
use super::study::fingerprint;
use super::work::{Piece, Task};
use super::{Evaluation, Group, Method, Mirror, Plan, Rollouts, Weights, findings, policies};
use crate::{Error, Game, Progress, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

/// What joining must know of a plan. Each part carries it, so that joining needs no plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Frame {
    /// A hash of the game, the start and the tasks.
    fingerprint: String,
    tasks: usize,
    method: Method,
    weights: Weights,
    same_as_games: Option<Contest>,
    /// The copier's symmetry and seat, without figures.
    mirror: Mirror,
    not_measured: BTreeMap<Group, String>,
}

/// The sums of one shard of a [`Plan`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    frame: Frame,
    shard: usize,
    shards: usize,
    pieces: Vec<Piece>,
    /// Figures that need no games, which the first shard works out.
    exact: Option<super::exact::Curve>,
}

impl Plan {
    fn frame(&self) -> Frame {
        let start = (self.start.key(), self.start.history_key(), self.start.moves_made());
        Frame {
            fingerprint: fingerprint(&(self.game.source().fingerprint(), start, &self.tasks)),
            tasks: self.tasks.len(),
            method: self.method.clone(),
            weights: self.weights.clone(),
            same_as_games: self.same_as_games,
            mirror: self.copier.as_ref().map(Copier::described).unwrap_or_default(),
            not_measured: self.not_measured.clone(),
        }
    }

    /// Does one of `shards` nearly equal shares of the work, counted from 0, on all threads.
    pub(crate) fn run_shard(&self, shard: usize, shards: usize, progress: &Progress) -> Result<Part> {
        if shard >= shards {
            return Err(Error::new(format!("there is no shard {} of {shards}", shard.saturating_add(1))));
        }
        let tasks: Vec<&Task> = self.tasks.iter().skip(shard).step_by(shards).collect();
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
        Ok(Part { frame: self.frame(), shard, shards, pieces, exact })
    }
}

impl Part {
    /// Sorts the parts, and refuses a set that is not exactly one plan's. Messages count shards from 1.
    fn check(parts: &mut [Part]) -> Result<()> {
        parts.sort_by_key(|part| part.shard);
        let shards = parts.first().map_or(1, |part| part.shards);
        let refuse = |shard: usize, of: usize, fault: &str| {
            Err(Error::new(format!("shard {}/{of} {fault}", shard.saturating_add(1))))
        };
        for (index, part) in parts.iter().enumerate() {
            let fault = if part.frame != parts[0].frame {
                "comes from another game, other options or another version of gamelab"
            } else if part.shards != shards {
                "comes from a run with another number of shards"
            } else if part.shard >= shards || part.pieces.len() != (part.shard..part.frame.tasks).step_by(shards).len()
            {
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
    pub(crate) fn join(game: &Game, mut parts: Vec<Part>) -> Result<Evaluation> {
        Part::check(&mut parts)?;
        let (frame, exact, shards) = (parts[0].frame.clone(), parts[0].exact.take(), parts.len());
        let mut parts: Vec<_> = parts.into_iter().map(|part| part.pieces.into_iter()).collect();
        let (mut games, mut contests) = (GameSums::default(), BTreeMap::<_, Results>::new());
        let (mut copies, mut openings) = (mirror::Sums::default(), openings::Sums::default());
        for piece in (0..frame.tasks).filter_map(|task| parts[task % shards].next()) {
            match piece {
                Piece::Games(sums) => games.merge(*sums),
                Piece::Contest(contest, results) => *contests.entry(contest).or_default() += results,
                Piece::Mirror(sums) => copies.merge(sums),
                Piece::Openings(sums) => openings.merge(sums),
            }
        }
        contests.extend(frame.same_as_games.map(|contest| (contest, games.results)));

        let (top, results, distinct) = (frame.method.iterations, games.results, games.distinct.len());
        let mut evaluation = Evaluation {
            balance: top.and_then(|top| skill::balance(top, &contests)),
            skill: top.map(|top| skill::skill(top, &contests)).unwrap_or_default(),
            openings: openings.figures(),
            mirror: copies.figures(frame.mirror),
            not_measured: frame.not_measured,
            ..games.evaluation(game, &frame.method, exact.as_ref())
        };
        if frame.method.metrics.has(Group::Interest) {
            evaluation.weigh(&frame.weights);
        }
        if frame.method.metrics.has(Group::Openings) && evaluation.openings.entropy.is_none() {
            let reason = "the entropy needs a larger sample of these players' first moves; raise --effort";
            evaluation.not_measured.entry(Group::Openings).or_insert(reason.into());
        }
        evaluation.findings = findings::of(game, &evaluation, results, distinct);
        Ok(evaluation)
    }
}
