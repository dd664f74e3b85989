//! What each method's unit of work costs in a game, in ticks, judged from its programs and a few random games.

use crate::engine::Game;
use crate::language::tree::Term;
use crate::players::learned::Sample;
use crate::players::search::Evaluation;
use serde::{Deserialize, Serialize};
use std::cell::Cell;

/// What the solver spends on a position, besides making it.
pub(super) const SOLVER_NODE: u64 = 200;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Costs {
    /// Making one move in one position.
    pub position: u64,
    /// A node of alpha-beta.
    pub node: u64,
    /// An iteration of plain MCTS, and of GRAVE.
    pub iteration: u64,
    pub grave: u64,
    /// The moves of a random game.
    pub length: u64,
    /// The legal moves of a position in one.
    pub width: u64,
    /// The most outcomes of a chance node, or 1.
    pub outcomes: u64,
}

impl Costs {
    pub fn of_a_move(game: &Game) -> u64 {
        let weight = game.weight();
        // Much of a long program is branches that are seldom taken.
        let instructions = weight.instructions.min(200.0 + weight.instructions / 4.0);
        (30.0 + 1.2 * instructions + 20.0 * weight.routines.min(16.0)) as u64
    }

    pub fn of(game: &Game, sample: &Sample) -> Costs {
        let (weight, position) = (game.weight(), Costs::of_a_move(game) as f64);
        let routines = weight.routines.min(16.0);
        let in_block = (0.1 * weight.instructions + 5.0 * routines) * weight.draws
            + if weight.lists { 8.0 * sample.width } else { 0.0 };
        let left = 0.75 * sample.length;
        let playout = if weight.fills { 25.0 * in_block + 4.0 * left } else { left * in_block };
        let traced = left * (in_block + if weight.fills { 8.0 } else { 40.0 });
        // Alpha-beta judges a connection of more than two sides by a walk from each.
        let sides = Cell::new(0);
        game.description().sides[0].ends.iter().for_each(|end| {
            end.mentions(&|term| {
                if let Term::Connects { sides: joined, .. } = term {
                    sides.set(sides.get() + if joined.len() > 2 { 40 * joined.len() } else { 3 });
                }
                false
            });
        });
        let counts_moves = Evaluation::new(game, None).is_ok_and(|it| it.counts_moves());
        let counting = if counts_moves { position * sample.width / 32.0 } else { 0.0 };
        Costs {
            position: position as u64,
            node: (2.0 * position + counting) as u64 + (sides.get() * game.board().cells().len()) as u64,
            iteration: (200.0 + position + playout) as u64,
            grave: (300.0 + 4.0 * sample.width + traced) as u64,
            width: sample.width.ceil() as u64,
            outcomes: sample.outcomes as u64,
            length: sample.length as u64,
        }
    }
}
