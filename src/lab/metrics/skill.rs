//! Whether skill pays: matches between levels of the strongest player.

use super::Method;
use super::outcomes::{Results, Strength};
use crate::lab::Estimate;
use crate::lab::statistics::Moments;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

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
    /// The expert's Elo, where random play has 0.
    pub elo_range: Option<Estimate>,
    /// The steps that this is the sum of, from random play up.
    pub climb: Option<Vec<Rating>>,
}

/// A level of play, rated by its games against the level below.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rating {
    /// Who plays at this level.
    pub player: String,
    /// Its Elo, where random play has 0.
    pub elo: Estimate,
}

/// A budget against half of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rung {
    /// The larger budget, in positions, iterations or nodes a move.
    pub iterations: u64,
    /// How many games were played.
    pub games: u64,
    /// The larger budget's points a game.
    pub score: Estimate,
}

/// The budget of the expert at its best. That of MCTS is its iterations.
pub(in crate::lab) const EXPERT: u64 = 1024;
/// The levels of the expert that Elo is counted over: each a budget, and a share of random moves.
pub(in crate::lab) const CLIMB: [(u64, f64); 7] = [
    (0, 0.0),
    (EXPERT / 64, 0.7),
    (EXPERT / 64, 0.4),
    (EXPERT / 64, 0.15),
    (EXPERT / 64, 0.0),
    (EXPERT / 8, 0.0),
    (EXPERT, 0.0),
];

impl Method {
    /// The budget at the top of the ladder.
    pub(in crate::lab) fn top(&self) -> Option<u64> {
        self.expert.as_ref().map(|_| EXPERT).or(self.iterations)
    }

    /// Who plays with a budget.
    pub(in crate::lab) fn level_name(&self, budget: u64) -> String {
        if self.expert.is_some() { expert_name(budget) } else { player_name(budget) }
    }
}

pub(in crate::lab) fn expert_name(budget: u64) -> String {
    match budget {
        0 => "random".into(),
        EXPERT => "expert".into(),
        _ => format!("expert, 1/{} of its thought", EXPERT / budget),
    }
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

/// The matches that [`skill`] reads, with their games. The one against an eighth is the least sure part of
/// `interest`, and gets twice as many.
pub(in crate::lab) fn skill_contests(top: u64, games: u64, rung_games: u64) -> impl Iterator<Item = (Contest, u64)> {
    [([top, 0], games), ([top, top / 8], 2 * games)].into_iter().chain(rungs(top).map(|rung| (rung, rung_games)))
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

/// The results of all matches, and the margins of self-play.
#[derive(Default)]
pub(in crate::lab) struct Sums {
    pub contests: BTreeMap<Contest, Results>,
    pub margins: BTreeMap<u64, Moments>,
    /// By the index in `CLIMB` of the higher level. The last step is a contest.
    pub steps: [Results; CLIMB.len()],
}

impl Sums {
    pub fn skill(&self, method: &Method) -> Skill {
        let Some(top) = method.top() else { return Skill::default() };
        let of = |contest: Contest| self.contests.get(&contest).copied().unwrap_or_default();
        let mut all = Results::default();
        rungs(top).into_iter().for_each(|contest| all += of(contest));
        let rung = |contest: Contest| {
            let iterations = method.expert.as_ref().map_or(contest[0], |it| (it.work * contest[0] / top).max(2));
            Some(Rung { iterations, games: of(contest).games(), score: of(contest).score()? })
        };
        let (mut steps, mut elo) = (self.steps, Estimate::exact(0.0));
        steps[CLIMB.len() - 1] = of([top, top / 8]);
        let rating = |(&(budget, blunders), results): (&(u64, f64), Results)| {
            elo = elo.plus(gain(results)?);
            let player = match blunders > 0.0 {
                true => format!("expert, 1/{}, {:.0}% at random", EXPERT / budget, 100.0 * blunders),
                false => expert_name(budget),
            };
            Some(Rating { player, elo })
        };
        let climb: Option<Vec<Rating>> = CLIMB.iter().zip(steps).skip(1).map(rating).collect();
        Skill {
            over_random: of([top, 0]).score(),
            over_weak: of([top, top / 8]).score(),
            per_doubling: all.score(),
            ladder: rungs(top).into_iter().map(rung).collect(),
            elo_range: climb.as_ref().and_then(|climb| Some(climb.last()?.elo)),
            climb,
        }
    }

    /// The levels that have played, if any below the top has.
    pub fn balance(&self, method: &Method) -> Option<Vec<Strength>> {
        let strength = |contest: Contest| {
            let results = self.contests.get(&contest).filter(|results| results.games() > 0)?;
            let margin = self.margins.get(&contest[0]).and_then(Moments::mean);
            let player = method.level_name(contest[0]);
            Some(Strength { player, games: results.games(), outcomes: results.outcomes(), margin })
        };
        self.contests.get(&[0; 2])?;
        let budgets: BTreeSet<Contest> = balance_contests(method.top().unwrap_or(0)).collect();
        Some(budgets.into_iter().filter_map(strength).collect())
    }
}

/// The Elo of a score. Half a point more for each side keeps a clean sweep finite.
fn gain(results: Results) -> Option<Estimate> {
    let games = results.games() as f64;
    let elo = |score: f64| 400.0 * libm::log10((score * games + 0.5) / ((1.0 - score) * games + 0.5));
    Some(results.score()?.map(elo))
}
