//! What playing a game costs, judged from its compiled rules and from trial games. The clock is never read.
//!
//! Costs are in nominal nanoseconds of one core. They only size the work, so a poor guess costs time, not truth.

use crate::engine::{Game, Outcome, Policy, Position, Rng};
use crate::lab::metrics::trace::{Trace, choosers};
use crate::lab::metrics::{Pair, borrow};
use crate::{Progress, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const TRIAL_GAMES: u64 = 8;
/// Positions of each trial game at which choices are counted and playouts are measured.
const PROBES: usize = 8;
const PLAYOUTS: u64 = 4;

/// Means over a few trial games.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pace {
    pub moves: f64,
    pub turns: f64,
    /// Legal moves in a position.
    pub branching: f64,
    /// Legal moves at the first choice.
    pub first_moves: f64,
    /// The moves of a random playout from a position of the game.
    pub tail: f64,
}

impl Pace {
    /// Trial games stop after `most` moves, and then count as lasting until the game's own cap.
    pub fn measure(
        game: &Game,
        start: &Position,
        players: &Pair,
        most: u32,
        rng: &Rng,
        progress: &Progress,
    ) -> Result<Pace> {
        let capped = game.with_move_cap(game.move_cap().min(start.moves_made().saturating_add(most)));
        let trial = |index| -> Result<Pace> {
            let rng = rng.stream(index);
            let trace = Trace::play(&capped, start, borrow(players), &rng, progress)?;
            let open: Vec<_> =
                trace.positions.iter().filter_map(|at| Some((at, choosers(at.node()).next()?))).collect();
            let (moves, turns) = (f64::from(trace.moves()), trace.turns.len() as f64);
            let mut pace = Pace { moves, turns, ..Pace::default() };
            let Some(&(first, seat)) = open.first() else { return Ok(pace) };
            if trace.outcome == Outcome::Unfinished {
                pace.moves = f64::from(game.move_cap() - start.moves_made());
                pace.turns *= pace.moves / moves;
            }
            pace.first_moves = game.count_moves(first, seat)? as f64;
            for probe in 0..PROBES {
                let (position, seat) = open[open.len() * (2 * probe + 1) / (2 * PROBES)];
                let tally = game.playouts(position, [Policy::Random; 2], PLAYOUTS, &rng.stream(probe as u64))?;
                pace.branching += game.count_moves(position, seat)? as f64 / PROBES as f64;
                pace.tail += tally.moves as f64 / (PLAYOUTS as f64 * PROBES as f64);
            }
            Ok(pace)
        };
        let trials: Vec<Result<Pace>> = (0..TRIAL_GAMES).into_par_iter().map(trial).collect();
        let trials = trials.into_iter().collect::<Result<Vec<Pace>>>()?;
        let mean = |of: fn(&Pace) -> f64| (trials.iter().map(of).sum::<f64>() / TRIAL_GAMES as f64).max(1.0);
        Ok(Pace {
            moves: mean(|pace| pace.moves),
            turns: mean(|pace| pace.turns),
            branching: mean(|pace| pace.branching),
            first_moves: mean(|pace| pace.first_moves),
            tail: mean(|pace| pace.tail),
        })
    }
}

/// The price of each kind of work on one game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cost {
    /// A whole game, for each MCTS iteration a move.
    pub search: f64,
    /// A whole game, for each rollout a turn.
    pub rollouts: f64,
    /// One rollout from the start.
    pub playout: f64,
}

impl Cost {
    /// The constants are fitted to the bundled games, nearly all of which they price to within a factor of two.
    pub fn of(game: &Game, pace: &Pace) -> Cost {
        let (weight, words) = (game.weight(), game.board().slots().div_ceil(64) as f64);
        // Any game needs two routines to draw its move. Further ones mostly loop over the board.
        let pass = 11.0 + 0.36 * weight.instructions + 6.0 * (weight.routines - 2.0).max(0.0) * words;
        let passes = if weight.fills { (0.2 + 14.0 / pace.tail).min(1.0) } else { 1.0 };
        let in_batch = pass * passes * weight.draws;
        let listing = if weight.lists { 1100.0 + 0.03 * weight.instructions * pace.branching } else { 0.0 };
        // Search plays out fewer games at a time than the engine would like.
        let in_search = in_batch * if weight.fills { 1.0 } else { 2.0 } + listing;
        let descent = 8.0 * pace.branching + if game.is_simultaneous() { 4000.0 } else { 150.0 };
        Cost {
            search: pace.moves * (descent + in_search * pace.tail),
            rollouts: pace.turns * pace.tail * (in_batch + listing),
            playout: 2.0 * pace.tail * (in_batch + listing),
        }
    }
}
