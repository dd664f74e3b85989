//! Exact values and optimal moves. Whatever is reported has been proved; the rest is given as bounds.

mod advice;
mod findings;
mod graph;
mod keys;
mod matrix;
mod meter;
mod must_play;
mod opening;
mod order;
mod payoff;
mod perfect;
mod placing;
mod questions;
mod search;
mod solution;
mod survey;
mod sweep;
mod table;

pub(super) use advice::Advice;
pub(super) use perfect::perfect;
pub use solution::{Bounds, Mixtures, MoveValue, Share, Solution};

use crate::engine::{Game, Node, Position};
use crate::language::description::Side;
use crate::{Progress, Result, limits};
use findings::{Findings, Known};
use graph::Rules;
use keys::Keys;
use meter::Meter;
use opening::{Opening, is_in_opening};
use payoff::{Aim, Scale};
use questions::Inquiry;
use search::Search;
use serde::Serialize;
use survey::Survey;

/// How much a [`Solver`] may spend on one position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Budget {
    /// Positions visited. Other work counts as the positions that take as long.
    pub nodes: u64,
    /// Memory for tables, in megabytes.
    pub megabytes: usize,
    /// Time by the clock. With it, how much an unfinished run proves differs from run to run.
    pub seconds: Option<f64>,
}

impl Budget {
    /// The default budget, which has fewer nodes for a game whose rules take longer to run.
    pub fn for_game(game: &Game) -> Budget {
        Budget { nodes: limits::SOLVER_WORK / node_cost(game), megabytes: limits::SOLVER_MEGABYTES, seconds: None }
    }

    /// The budget that a user asks for, checked. Seconds without nodes are the only limit on the work.
    pub fn asked(game: &Game, nodes: Option<u64>, seconds: Option<f64>, megabytes: Option<usize>) -> Result<Budget> {
        let usual = Budget::for_game(game);
        let nodes = nodes.or(seconds.map(|_| limits::SOLVER_NODES)).unwrap_or(usual.nodes);
        let megabytes = megabytes.unwrap_or(usual.megabytes);
        let counts =
            [("nodes", nodes, limits::SOLVER_NODES), ("memory", megabytes as u64, limits::SOLVER_MOST_MEGABYTES)];
        if let Some((name, count, most)) = counts.iter().find(|(_, count, most)| !(1..=*most).contains(count)) {
            return Err(crate::Error::new(format!("{name} must be from 1 to {most}, not {count}")));
        }
        if let Some(seconds) = seconds.filter(|seconds| !(*seconds > 0.0 && seconds.is_finite())) {
            return Err(crate::Error::new(format!("seconds must be above 0, not {seconds}")));
        }
        Ok(Budget { nodes, megabytes, seconds })
    }
}

/// A rough cost of one node, from the size of the board and of the rules.
fn node_cost(game: &Game) -> u64 {
    (1 + game.description().terms() as u64 / 400).min(16) * game.board().slots().div_ceil(64) as u64
}

/// Which moves to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scope {
    /// Only whether each move is optimal.
    Best,
    /// The value and the margin of every move.
    Every,
}

/// Why a position was left partly unsolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stop {
    /// The budget's nodes are spent.
    Nodes,
    /// The budget's time is spent.
    Time,
    /// The positions do not fit the budget's memory.
    Memory,
    /// Play can go on for ever, and the rules do not say how that counts.
    Endless,
    /// Lines of play run past the move cap, or past the depth that the solver follows.
    Length,
}

impl std::fmt::Display for Stop {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Stop::Nodes => "the budget of nodes is spent",
            Stop::Time => "the time is up",
            Stop::Memory => "the positions do not fit in the memory allowed",
            Stop::Endless => "play can go on for ever, and the rules do not say how that counts",
            Stop::Length => "lines of play run past the move cap or the solver's depth",
        })
    }
}

/// Solves positions of one game, and remembers what it has proved from one position to the next.
///
/// ```
/// use gamelab::players::solver::{Budget, Scope, Solver};
///
/// let game = gamelab::Game::load("tictactoe")?;
/// let position = game.after(&game.start(), "a1")?;
/// let solution = Solver::new(&game, Budget::for_game(&game)).solve(&position, Scope::Best, &Default::default())?;
/// assert_eq!((solution.value, solution.best), (Some(0.0), Some(vec!["b2".to_owned()])));
/// # Ok::<(), gamelab::Error>(())
/// ```
pub struct Solver {
    game: Game,
    budget: Budget,
    scale: Scale,
    keys: Keys,
    /// Only for games that may come to a position with no chance or simultaneous turn ahead.
    search: Option<Search>,
    survey: Option<Survey>,
    /// Memory for the survey or for must-play proofs.
    bytes: usize,
}

impl Solver {
    /// A solver that has proved nothing yet.
    pub fn new(game: &Game, budget: Budget) -> Solver {
        let scale = Scale::of(game);
        let keys = Keys::new(game, scale);
        let all = budget.megabytes.saturating_mul(1 << 20);
        // Under chance the lead is solved for apart from the result, which a search of both at once does not do.
        let may_settle = !game.is_simultaneous()
            && !game.description().sides.iter().any(Side::always_rolls)
            && scale.aim != Aim::ResultThenLead;
        let is_plain = !game.has_chance() || may_settle;
        let search = is_plain.then(|| Search::new(game, scale, keys.clone(), all / 2));
        Solver {
            game: game.clone(),
            budget,
            scale,
            keys,
            search,
            survey: None,
            bytes: if is_plain { all / 2 } else { all },
        }
    }

    /// Solves a position as far as the budget goes. Running out of budget is no error: see [`Solution::stopped`].
    pub fn solve(&mut self, position: &Position, scope: Scope, progress: &Progress) -> Result<Solution> {
        let findings = self.find(position, scope, progress)?;
        let scales = survey::scales(Rules { game: &self.game, keys: &self.keys, scale: self.scale, bytes: self.bytes });
        Ok(Solution::new(&self.game, position, scales[scales.len() - 1], &findings))
    }

    fn find(&mut self, root: &Position, scope: Scope, progress: &Progress) -> Result<Findings> {
        let rules = Rules { game: &self.game, keys: &self.keys, scale: self.scale, bytes: self.bytes };
        let meter = &mut Meter::new(&self.budget, progress);
        let is_opening = self.search.is_some() && is_in_opening(&self.game, root)?;
        let (findings, stop) = match (&mut self.search, root.node()) {
            (Some(search), _) if is_opening => Opening::new(rules, search, &mut self.survey).solve(root, meter)?,
            (Some(search), Node::Choice(seat)) if !self.game.has_chance_ahead(root) => {
                let known = Known::of(self.scale, search.recall(root)?);
                let mut inquiry = Inquiry::new(rules, root, seat, Some(scope), search, &mut self.survey)?;
                let stop = inquiry.run(meter)?;
                (Findings::new(&self.game, root, known, &inquiry.after(), meter)?, stop)
            }
            _ => by_survey(rules, root, scope, &mut self.survey, meter)?,
        };
        Ok(Findings { nodes: meter.nodes(), stop: stop.filter(|_| !findings.answers(scope)), ..findings })
    }
}

/// Grows a survey by stages, since a quick end may settle a position of a game that is too large to list.
fn by_survey(
    rules: Rules,
    root: &Position,
    scope: Scope,
    kept: &mut Option<Survey>,
    meter: &mut Meter,
) -> Result<(Findings, Option<Stop>)> {
    let mut allowance = 1_u64 << 12;
    loop {
        let survey = match &mut *kept {
            Some(survey) => survey,
            none => none.insert(Survey::new(rules, root)?),
        };
        let serves = survey.serves(rules, root);
        let stop = match root.node() {
            Node::Over(_) => Some(Stop::Length),
            _ => survey.stop().filter(|_| serves).or(meter.stop()),
        };
        let known = survey.known(rules, root)?;
        if known.is_settled() || stop.is_some() {
            let findings = Findings::new(rules.game, root, known, &survey.after(rules, root)?, meter)?;
            if findings.answers(scope) || stop.is_some() {
                return Ok((findings, stop));
            }
        }
        if serves {
            survey.advance(rules, allowance, meter)?;
            allowance = allowance.saturating_mul(4);
        } else {
            *kept = None;
        }
    }
}
