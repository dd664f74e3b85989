//! How many choices the players have.

use super::trace::{Trace, choosers};
use crate::Result;
use crate::engine::Game;
use crate::lab::Estimate;
use crate::lab::statistics::Pairs;
use crate::players::Round;
use serde::{Deserialize, Serialize};
use std::f64::consts::LOG10_E;

/// Choices, and what follows from them and the length.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Branching {
    /// The mean number of legal moves, over all moves.
    pub per_move: Option<Estimate>,
    /// The mean number of one player's choices at the start of a turn, the paper's B.
    pub per_turn: Option<Estimate>,
    /// The share of moves that were chosen from two or more.
    pub real_choice: Option<Estimate>,
    /// The logarithm to base 10 of `per_move` to the power of the mean number of moves.
    pub tree_complexity: Option<Estimate>,
    /// The logarithm to base 10 of `per_turn` to the power of the mean number of turns, the paper's B^D.
    pub turn_complexity: Option<Estimate>,
    /// The square root of `per_move` over the mean number of moves.
    pub refinement: Option<Estimate>,
}

/// Each pair is a game's total, and the number of moves or turns that it was summed over.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::lab) struct Sums {
    by_move: Pairs,
    by_turn: Pairs,
    real: Pairs,
}

impl Sums {
    pub fn add(&mut self, game: &Game, trace: &Trace) -> Result<()> {
        let (mut by_move, mut by_turn, mut real) = (0.0, 0.0, 0.0);
        let (mut round, mut is_opening) = (Round::default(), false);
        for position in &trace.positions {
            is_opening |= round.opens(position);
            let seats = choosers(position.node()).count();
            let opens = seats > 0 && std::mem::take(&mut is_opening);
            for seat in choosers(position.node()) {
                let legal = game.count_moves(position, seat)?;
                let mut announcements = 1.0;
                for left in (1..=legal).rev().take(game.moves_per_turn()) {
                    by_move += left as f64;
                    real += f64::from(left > 1);
                    announcements *= left as f64;
                }
                if opens {
                    by_turn += announcements / seats as f64;
                }
            }
        }
        self.by_move.add(by_move, trace.moves().into());
        self.real.add(real, trace.moves().into());
        self.by_turn.add(by_turn, trace.turns.len() as f64);
        Ok(())
    }

    pub fn merge(&mut self, other: Sums) {
        self.by_move += other.by_move;
        self.by_turn += other.by_turn;
        self.real += other.real;
    }

    pub fn figures(&self) -> Branching {
        let complexity = |choices: f64, length: f64| {
            let digits = libm::log10(choices / length);
            (length * digits, [LOG10_E * length / choices, digits - LOG10_E])
        };
        let refinement = |choices: f64, length: f64| {
            let value = (choices / length).sqrt() / length;
            (value, [0.5 * value / choices, -1.5 * value / length])
        };
        let at_least = |least: f64| move |estimate: Estimate| estimate.within(least, f64::MAX);
        Branching {
            per_move: self.by_move.ratio().map(at_least(1.0)),
            per_turn: self.by_turn.ratio().map(at_least(1.0)),
            real_choice: self.real.ratio().map(|share| share.within(0.0, 1.0)),
            tree_complexity: self.by_move.estimate(complexity).map(at_least(0.0)),
            turn_complexity: self.by_turn.estimate(complexity).map(at_least(0.0)),
            refinement: self.by_move.estimate(refinement).map(at_least(0.0)),
        }
    }
}
