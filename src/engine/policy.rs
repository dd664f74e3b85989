//! Players that the rules themselves define: uniformly random, or a file's strategy.

use super::{Game, Move, Position, Rng, Seat};
use crate::board::CellSet;
use crate::{Error, Result, limits};
use std::collections::BTreeMap;

/// A way to choose moves that the engine can run over many games at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Policy {
    /// Each legal move is equally likely.
    Random,
    /// One of [`Game::strategies`], as [`Game::policy`] gives it.
    #[non_exhaustive]
    Strategy(usize),
}

/// Takes `count` moves out of `moves`, each from the first preferred set that still holds one.
fn draw(
    mut moves: Vec<Move>,
    preferences: &[CellSet],
    count: usize,
    below: &mut dyn FnMut(usize) -> usize,
) -> Vec<Move> {
    let mut next = |_| {
        let landing_in = |cells: &CellSet| -> Vec<usize> {
            (0..moves.len()).filter(|&at| moves[at].lands().is_some_and(|cell| cells.contains(cell))).collect()
        };
        let at = match preferences.iter().map(landing_in).find(|offered| !offered.is_empty()) {
            Some(offered) => offered[below(offered.len())],
            None if moves.is_empty() => return None,
            None => below(moves.len()),
        };
        Some(moves.swap_remove(at))
    };
    (0..count).map_while(&mut next).collect()
}

impl Game {
    /// The names of the file's strategies.
    pub fn strategies(&self) -> &[String] {
        &self.description().strategies
    }

    /// `random`, or the strategy of that name.
    pub fn policy(&self, name: &str) -> Option<Policy> {
        if name == "random" {
            Some(Policy::Random)
        } else {
            self.strategies().iter().position(|known| known == name).map(Policy::Strategy)
        }
    }

    /// A seat's move at a choice node, or its announcement at a joint one.
    pub(crate) fn announce(&self, position: &Position, seat: Seat, policy: Policy, rng: &mut Rng) -> Result<Vec<Move>> {
        let preferences = match policy {
            Policy::Random => Vec::new(),
            Policy::Strategy(strategy) => self.rules.preferences(position, position.colour(seat), strategy, rng),
        };
        Ok(draw(self.legal_moves(position, seat)?, &preferences, self.moves_per_turn(), &mut |bound| rng.below(bound)))
    }

    /// Everything that `announce` can return, with its exact chance.
    pub(crate) fn policy_distribution(
        &self,
        position: &Position,
        seat: Seat,
        policy: Policy,
    ) -> Result<Vec<(Vec<Move>, f64)>> {
        let moves = self.legal_moves(position, seat)?;
        let mut chances = BTreeMap::new();
        // An odometer over every sequence of draws: each digit is a draw and its bound.
        let mut digits: Vec<(usize, usize)> = Vec::new();
        for _ in 0..limits::MOVES_IN_POSITION {
            let mut at = 0;
            let mut below = |bound: usize| {
                if at == digits.len() {
                    digits.push((0, bound));
                }
                at += 1;
                digits[at - 1].0
            };
            let preferences = match policy {
                Policy::Random => Vec::new(),
                Policy::Strategy(strategy) => {
                    self.fixed.plain.preferences_by(position, position.colour(seat), strategy, &mut below)
                }
            };
            let announced = draw(moves.clone(), &preferences, self.moves_per_turn(), &mut below);
            *chances.entry(announced).or_insert(0.0) +=
                digits.iter().map(|(_, bound)| 1.0 / *bound as f64).product::<f64>();
            while digits.pop_if(|(drawn, bound)| *drawn + 1 == *bound).is_some() {}
            match digits.last_mut() {
                Some((drawn, _)) => *drawn += 1,
                None => return Ok(chances.into_iter().collect()),
            }
        }
        Err(Error::new(format!(
            "this player has more than the limit of {} ways to choose in one position",
            limits::MOVES_IN_POSITION
        )))
    }
}
