//! Running a plan in parts, each with every nth chunk, and joining their sums.

use super::Plan;
use super::chunk::{Chunk, ChunkSums};
use crate::checksum::fingerprint;
use crate::lab::metrics::exact::Curve;
use crate::lab::metrics::mirror::Copier;
use crate::lab::metrics::outcomes::Results;
use crate::lab::metrics::skill::Contest;
use crate::lab::metrics::{Evaluation, GameSums, Group, Method, Mirror, Rollouts, mirror, openings, policies, skill};
use crate::lab::verdict::{Weights, findings};
use crate::{Error, Game, Progress, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

/// What joining must know of a plan. Each part carries it, so that joining needs no plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Outline {
    /// A hash of the game, the start and the chunks.
    fingerprint: String,
    #[serde(rename = "tasks")]
    chunks: usize,
    method: Method,
    weights: Weights,
    same_as_games: Option<Contest>,
    /// The copier's symmetry and seat, without figures.
    mirror: Mirror,
    not_measured: BTreeMap<Group, String>,
}

/// The sums of one part of a [`Plan`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::lab) struct PartSums {
    #[serde(rename = "frame")]
    outline: Outline,
    #[serde(rename = "shard")]
    part: usize,
    #[serde(rename = "shards")]
    parts: usize,
    #[serde(rename = "pieces")]
    sums: Vec<ChunkSums>,
    /// Figures that need no games, which the first part works out.
    exact: Option<Curve>,
}

impl Plan {
    fn outline(&self) -> Outline {
        let start = (self.start.key(), self.start.history_key(), self.start.moves_made());
        Outline {
            fingerprint: fingerprint(&(self.game.source().fingerprint(), start, &self.chunks)),
            chunks: self.chunks.len(),
            method: self.method.clone(),
            weights: self.weights.clone(),
            same_as_games: self.same_as_games,
            mirror: self.copier.as_ref().map(Copier::described).unwrap_or_default(),
            not_measured: self.not_measured.clone(),
        }
    }

    /// Does one of `parts` nearly equal shares of the work, counted from 0, on all threads.
    pub(in crate::lab) fn run_part(&self, part: usize, parts: usize, progress: &Progress) -> Result<PartSums> {
        if part >= parts {
            return Err(Error::new(format!("there is no part {} of {parts}", part.saturating_add(1))));
        }
        let chunks: Vec<&Chunk> = self.chunks.iter().skip(part).step_by(parts).collect();
        progress.add_work(chunks.iter().map(|chunk| chunk.total()).sum());
        let mut exact = None;
        if let Some(chances) = self.forecaster.exact.as_ref().filter(|_| self.method.rollouts == Rollouts::Exact) {
            // A game that is too large is refused here, before any search is spent on it.
            chances.shares(&self.start, progress)?;
            let players = policies(&self.players).filter(|_| part == 0);
            exact = players.map(|players| chances.curve(&self.start, players, progress)).transpose()?;
        }
        // Chunks after a failed one are skipped and those before it are not, so the error is always the first one.
        let failed = AtomicUsize::new(usize::MAX);
        let attempt = |(index, chunk): (usize, &&Chunk)| {
            let sums = if index > failed.load(Ordering::Relaxed) {
                Err(Error::Cancelled)
            } else {
                self.play_chunk(chunk, progress)
            };
            sums.inspect_err(|_| _ = failed.fetch_min(index, Ordering::Relaxed))
        };
        let sums: Vec<Result<ChunkSums>> = chunks.par_iter().enumerate().with_max_len(1).map(attempt).collect();
        let sums = sums.into_iter().collect::<Result<_>>()?;
        Ok(PartSums { outline: self.outline(), part, parts, sums, exact })
    }
}

impl PartSums {
    /// Sorts the parts, and refuses a set that is not exactly one plan's. Messages count parts from 1.
    fn check(all: &mut [PartSums]) -> Result<()> {
        all.sort_by_key(|sums| sums.part);
        let parts = all.first().map_or(1, |sums| sums.parts);
        let refuse = |part: usize, of: usize, fault: &str| {
            Err(Error::new(format!("part {}/{of} {fault}", part.saturating_add(1))))
        };
        for (index, one) in all.iter().enumerate() {
            let fault = if one.outline != all[0].outline {
                "comes from another game, other options or another version of gamelab"
            } else if one.parts != parts {
                "comes from a run with another number of parts"
            } else if one.part >= parts || one.sums.len() != (one.part..one.outline.chunks).step_by(parts).len() {
                "is damaged"
            } else if index > 0 && one.part == all[index - 1].part {
                "is given twice"
            } else {
                continue;
            };
            return refuse(one.part, one.parts, fault);
        }
        let missing = (0..parts).find(|&part| all.get(part).is_none_or(|sums| sums.part != part));
        missing.map_or(Ok(()), |part| refuse(part, parts, "is missing"))
    }

    /// Joins the sums of all parts, in any order. The result is the same for any number of parts.
    pub(in crate::lab) fn join(game: &Game, mut parts: Vec<PartSums>) -> Result<Evaluation> {
        PartSums::check(&mut parts)?;
        let (outline, exact, count) = (parts[0].outline.clone(), parts[0].exact.take(), parts.len());
        let mut parts: Vec<_> = parts.into_iter().map(|part| part.sums.into_iter()).collect();
        let (mut games, mut contests) = (GameSums::default(), BTreeMap::<_, Results>::new());
        let (mut copies, mut openings) = (mirror::Sums::default(), openings::Sums::default());
        for sums in (0..outline.chunks).filter_map(|chunk| parts[chunk % count].next()) {
            match sums {
                ChunkSums::Games(sums) => games.merge(*sums),
                ChunkSums::Contest(contest, results) => *contests.entry(contest).or_default() += results,
                ChunkSums::Mirror(sums) => copies.merge(sums),
                ChunkSums::Openings(sums) => openings.merge(sums),
            }
        }
        contests.extend(outline.same_as_games.map(|contest| (contest, games.results)));

        let (top, results, distinct) = (outline.method.iterations, games.results, games.distinct.len());
        let mut evaluation = Evaluation {
            balance: top.and_then(|top| skill::balance(top, &contests)),
            skill: top.map(|top| skill::skill(top, &contests)).unwrap_or_default(),
            openings: openings.figures(),
            mirror: copies.figures(outline.mirror),
            not_measured: outline.not_measured,
            ..games.evaluation(game, &outline.method, exact.as_ref())
        };
        if outline.method.metrics.has(Group::Interest) {
            evaluation.weigh(&outline.weights);
        }
        if outline.method.metrics.has(Group::Openings) && evaluation.openings.entropy.is_none() {
            let reason = "the entropy needs a larger sample of these players' first moves; raise --effort";
            evaluation.not_measured.entry(Group::Openings).or_insert(reason.into());
        }
        evaluation.findings = findings::of(game, &evaluation, results, distinct);
        Ok(evaluation)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;
    use serde_json::{Value, from_str, from_value, json, to_string};

    fn plan(game: &Game, options: Value) -> Plan {
        Plan::new(game, &game.start(), &from_value(options).unwrap(), &Progress::default()).unwrap()
    }

    #[test]
    fn any_number_of_stored_parts_gives_the_whole() {
        let game = Game::compile(&Source::open("connect4").unwrap().set("columns", "4").set("rows", "4")).unwrap();
        let (plan, progress) =
            (plan(&game, json!({"games": 21, "rollouts": 20, "iterations": 16})), Progress::default());
        let whole = plan.run(&progress).unwrap();
        assert!(progress.done() == progress.total() && progress.done() > 0);
        for parts in [3, 200] {
            let stored = |part| from_str(&to_string(&plan.run_part(part, parts, &progress).unwrap()).unwrap()).unwrap();
            assert_eq!(PartSums::join(&game, (0..parts).rev().map(stored).collect()).unwrap(), whole);
        }
        assert_eq!(from_str::<Evaluation>(&to_string(&whole).unwrap()).unwrap(), whole);
    }

    #[test]
    fn wrong_sets_of_parts_are_refused_by_name() {
        let game = Game::load("tictactoe").unwrap();
        let part = |seed: u64, part: usize, parts: usize| {
            let plan = plan(&game, json!({"players": "random", "games": 9, "rollouts": 0, "seed": seed}));
            plan.run_part(part, parts, &Progress::default()).unwrap()
        };
        let refusal = |parts: Vec<PartSums>| PartSums::join(&game, parts).unwrap_err().to_string();
        assert_eq!(refusal(vec![]), "part 1/1 is missing");
        assert_eq!(refusal(vec![part(1, 0, 3), part(1, 2, 3)]), "part 2/3 is missing");
        assert_eq!(refusal(vec![part(1, 0, 2), part(1, 1, 2), part(1, 1, 2)]), "part 2/2 is given twice");
        assert!(refusal(vec![part(1, 0, 2), part(2, 1, 2)]).starts_with("part 2/2 comes from another game, other"));
        assert!(
            refusal(vec![part(1, 0, 2), part(1, 1, 3)]).starts_with("part 2/3 comes from a run with another number")
        );
    }
}
