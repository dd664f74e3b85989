//! Whether skill pays: matches between MCTS players of different budgets.

use super::outcomes::{Results, Strength};
use crate::lab::Estimate;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Points a game for the player with the larger budget: a win is 1 and a draw a half. Seats alternate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Skill {
    /// The full budget against random play.
    pub over_random: Option<Estimate>,
    /// The full budget against an eighth of it.
    pub over_weak: Option<Estimate>,
    /// A budget against half of it, over all rungs.
    pub per_doubling: Option<Estimate>,
    /// Each doubling, from the smallest budget up.
    pub ladder: Option<Vec<Rung>>,
}

/// A budget against half of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rung {
    /// The larger budget, in iterations a move.
    pub iterations: u64,
    /// How many games were played.
    pub games: u64,
    /// The larger budget's points a game.
    pub score: Estimate,
}

/// Two budgets, where 0 is random play. Seats alternate unless they are the same.
pub(in crate::lab) type Contest = [u64; 2];

/// The `--players` name of a budget.
pub(in crate::lab) fn player_name(iterations: u64) -> String {
    if iterations == 0 { "random".into() } else { format!("mcts:iterations={iterations}") }
}

fn rungs(top: u64) -> [Contest; 3] {
    [top / 4, top / 2, top].map(|iterations| [iterations, iterations / 2])
}

/// The matches that [`skill`] reads, with their games. The one against weak search is the least sure part of
/// `interest`, and gets twice as many.
pub(in crate::lab) fn skill_contests(top: u64, games: u64) -> impl Iterator<Item = (Contest, u64)> {
    [([top, 0], games), ([top, top / 8], 2 * games)].into_iter().chain(rungs(top).map(|rung| (rung, games)))
}

/// The key of the figure that a match of [`skill_contests`] is played for.
pub(in crate::lab) fn figure_of([ours, theirs]: Contest) -> &'static str {
    match theirs {
        0 => "skill.over_random",
        _ if theirs == ours / 2 => "skill.per_doubling",
        _ => "skill.over_weak",
    }
}

/// The self-play that [`balance`] reads.
pub(in crate::lab) fn balance_contests(top: u64) -> impl Iterator<Item = Contest> {
    [0, top / 16, top / 4, top].into_iter().map(|iterations| [iterations; 2])
}

pub(in crate::lab) fn skill(top: u64, results: &BTreeMap<Contest, Results>) -> Skill {
    let of = |contest: Contest| results.get(&contest).copied().unwrap_or_default();
    let mut all = Results::default();
    rungs(top).into_iter().for_each(|contest| all += of(contest));
    let rung = |contest: Contest| {
        Some(Rung { iterations: contest[0], games: of(contest).games(), score: of(contest).score()? })
    };
    Skill {
        over_random: of([top, 0]).score(),
        over_weak: of([top, top / 8]).score(),
        per_doubling: all.score(),
        ladder: rungs(top).into_iter().map(rung).collect(),
    }
}

pub(in crate::lab) fn balance(top: u64, results: &BTreeMap<Contest, Results>) -> Option<Vec<Strength>> {
    let strength = |contest: Contest| {
        let results = results.get(&contest)?;
        Some(Strength { player: player_name(contest[0]), games: results.games(), outcomes: results.outcomes() })
    };
    balance_contests(top).map(strength).collect()
}
