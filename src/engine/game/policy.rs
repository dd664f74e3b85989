//! Players that the rules themselves define: uniformly random, or a file's strategy.

use super::Game;
use crate::engine::rules::draw_preferred;
use crate::engine::state::{Move, Policy, Position, Rng, Seat};
use crate::{Error, Result, limits};
use std::collections::BTreeMap;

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

    pub(in crate::engine) fn check_policies(&self, policies: [Policy; 2]) -> Result<()> {
        let is_foreign =
            |policy: &Policy| matches!(policy, Policy::Strategy(index) if *index >= self.strategies().len());
        if policies.iter().any(is_foreign) {
            return Err(Error::new(format!("{} has no such strategy", self.name())));
        }
        Ok(())
    }

    /// A seat's move at a choice node, or its announcement at a joint one.
    pub(crate) fn announce(&self, position: &Position, seat: Seat, policy: Policy, rng: &mut Rng) -> Result<Vec<Move>> {
        let preferences = match policy {
            Policy::Random => Vec::new(),
            Policy::Strategy(strategy) => self
                .rules
                .preferences(position, position.colour(seat), strategy, rng)
                .map_err(|fault| self.error(position, fault))?,
        };
        Ok(draw_preferred(&mut self.legal_moves(position, seat)?, &preferences, self.moves_per_turn(), &mut |bound| {
            rng.below(bound)
        }))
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
                Policy::Strategy(strategy) => self
                    .fixed
                    .plain
                    .preferences_by(position, position.colour(seat), strategy, &mut below)
                    .map_err(|fault| self.error(position, fault))?,
            };
            let announced = draw_preferred(&mut moves.clone(), &preferences, self.moves_per_turn(), &mut below);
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
