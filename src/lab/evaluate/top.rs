//! The strongest player of an evaluation, its weaker selves, and how many of their games fit the effort.

use super::cost::{Cost, Pace};
use crate::Result;
use crate::engine::Game;
use crate::lab::metrics::ExpertMethod;
use crate::lab::metrics::skill::{EXPERT, expert_name, player_name};
use crate::players::expert::Expert;
use crate::players::{Player, player};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// The ticks of all the expert's games at effort 1, and the multiple of them that a costly game may take.
const PLAY: f64 = 22e9;
const STRETCH: f64 = 5.0;
/// Enough for a share to be good to 10 points.
const GAMES: f64 = 100.0;
/// All its games, as a multiple of the main ones.
const WITH_SIDE_GAMES: f64 = 2.6;
/// A move that is worth having costs at least so many ticks, and so many looks at every legal move.
const USEFUL_TICKS: f64 = 0.8e6;
const USEFUL_LOOKS: f64 = 30.0;

pub(super) struct Top {
    game: Game,
    /// With none, it is MCTS.
    pub expert: Option<Expert>,
    thought: f64,
    /// Its budget, by which its weaker selves are named.
    pub budget: u64,
    pub player: Arc<dyn Player>,
    weaker: Mutex<BTreeMap<u64, Arc<dyn Player>>>,
    /// The games that fit the effort.
    pub games: u64,
    pub pace: Pace,
    /// The ticks of its move, and of the cheapest.
    pub ticks: f64,
    pub least: f64,
}

impl Top {
    /// Its thought is cut until the games fit.
    pub fn expert(game: &Game, expert: Expert, pace: Pace, effort: f64) -> Result<Top> {
        let ((usual, least), scale) = (expert.ticks(), effort.sqrt());
        let (wanted, each) = ((GAMES * scale).max(10.0), PLAY * effort / (WITH_SIDE_GAMES * pace.moves));
        let useful = (scale * USEFUL_TICKS.max(USEFUL_LOOKS * least)).min(STRETCH * each / wanted);
        let ticks = (each / wanted).max(useful).min(usual).max(least);
        let games =
            if each / ticks > wanted { (each / ticks).min(2.0 * wanted) } else { wanted.min(STRETCH * each / ticks) };
        // Two digits, so that the report can name it.
        let thought = format!("{:.1e}", (ticks / usual).min(1.0)).parse().unwrap_or(1.0);
        let (player, games) = (expert.player("expert", thought)?, (games as u64 / 2).max(4) * 2);
        Ok(Top {
            game: game.clone(),
            expert: Some(expert),
            thought,
            budget: EXPERT,
            player,
            weaker: Mutex::default(),
            games,
            pace,
            ticks,
            least,
        })
    }

    pub fn mcts(game: &Game, iterations: u64, pace: Pace, games: u64) -> Result<Top> {
        let (least, player) = (Cost::of(game, &pace).search / pace.moves, player(game, &player_name(iterations))?);
        let ticks = least * iterations as f64;
        Ok(Top {
            game: game.clone(),
            expert: None,
            thought: 1.0,
            budget: iterations,
            player,
            weaker: Mutex::default(),
            games,
            pace,
            ticks,
            least,
        })
    }

    /// With a part of its budget. With none, it plays at random.
    pub fn at(&self, budget: u64) -> Result<Arc<dyn Player>> {
        let mut made = self.weaker.lock().unwrap_or_else(PoisonError::into_inner);
        let player = made.get(&budget).cloned().map_or_else(|| self.make(budget), Ok)?;
        Ok(made.entry(budget).or_insert(player).clone())
    }

    fn make(&self, budget: u64) -> Result<Arc<dyn Player>> {
        match &self.expert {
            _ if budget == self.budget => Ok(self.player.clone()),
            Some(expert) if budget > 0 => {
                expert.weakened(&expert_name(budget), self.thought * budget as f64 / EXPERT as f64)
            }
            _ => player(&self.game, &player_name(budget)),
        }
    }

    /// The best that can be had for so many ticks a move, where that is far below its own.
    pub fn hasty(&self, ticks: f64) -> Result<Arc<dyn Player>> {
        match &self.expert {
            Some(expert) => Ok(expert.intuition(self.thought * ticks / self.ticks)),
            None => self.at(((ticks / self.least) as u64).max(8)),
        }
    }

    /// The ticks of a game between two budgets.
    pub fn cost(&self, budgets: [u64; 2]) -> f64 {
        let ticks = budgets.map(|budget| (self.ticks * budget as f64 / self.budget as f64).max(self.least));
        self.pace.moves * (ticks[0] + ticks[1]) / 2.0
    }

    /// Searches of another kind, at about its cost.
    pub fn rivals(&self) -> Vec<String> {
        match &self.expert {
            Some(expert) => expert.rivals(self.thought),
            None if self.game.is_simultaneous() => Vec::new(),
            None => vec![format!("alphabeta:nodes={}", 4 * self.budget)],
        }
    }

    pub fn method(&self) -> Option<ExpertMethod> {
        self.expert.as_ref().map(|expert| ExpertMethod {
            effort: expert.model.effort,
            thought: self.thought,
            champion: expert.champion(self.thought),
            work: expert.work(self.thought),
            solved: expert.model.is_solved(),
        })
    }
}
