//! The methods that may play for the expert.

use super::costs::Costs;
use crate::Result;
use crate::engine::Game;
use crate::players::learned::{Learned, Network};
use crate::players::{Options, Player, mcts, policy, search};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The least and the most work for one move.
const WORK: (u64, u64) = (8, 10_000_000);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Method {
    Learned,
    Grave,
    Alphabeta,
    Mcts,
    Strategy(String),
}

/// A method, and its valuations, iterations or nodes for one move.
#[derive(Clone, Debug)]
pub(super) struct Entrant {
    pub method: Method,
    pub work: u64,
}

impl Method {
    /// All but the learned player, the likeliest to win first.
    pub fn challengers(game: &Game) -> Vec<Method> {
        let in_turns = [Method::Grave, Method::Alphabeta].into_iter().filter(|_| !game.is_simultaneous());
        in_turns.chain([Method::Mcts]).chain(game.strategies().iter().cloned().map(Method::Strategy)).collect()
    }

    /// What a move costs however little work is asked for: each looks at every legal move.
    pub fn least_ticks(&self, costs: &Costs, valuation: u64) -> u64 {
        match self {
            Method::Learned => costs.width * valuation,
            Method::Grave => costs.width * costs.position + WORK.0 * costs.grave,
            Method::Alphabeta => costs.width * costs.outcomes * costs.node,
            Method::Mcts => costs.width * costs.position + WORK.0 * costs.iteration,
            Method::Strategy(_) => 0,
        }
    }

    /// With as much work as fits so many ticks. `valuation` is the learned player's cost.
    pub fn within(&self, ticks: u64, costs: &Costs, valuation: u64) -> Entrant {
        let unit = match self {
            Method::Learned => valuation,
            Method::Grave => costs.grave,
            Method::Alphabeta => costs.node,
            Method::Mcts | Method::Strategy(_) => costs.iteration,
        };
        Entrant { method: self.clone(), work: (ticks / unit.max(1)).clamp(WORK.0, WORK.1) }
    }
}

impl Entrant {
    /// As a user would write it, where one can.
    pub fn name(&self) -> String {
        match &self.method {
            Method::Learned => format!("learned:positions={}", self.work),
            Method::Grave => format!("mcts:iterations={}:grave=50", self.work),
            Method::Alphabeta => format!("alphabeta:nodes={}", self.work),
            Method::Mcts => format!("mcts:iterations={}", self.work),
            Method::Strategy(name) => name.clone(),
        }
    }

    pub fn player(&self, game: &Game, network: &Arc<Network>) -> Result<Arc<dyn Player>> {
        let build = match self.method {
            Method::Learned => return Ok(Arc::new(Learned::new(network, self.work))),
            Method::Grave | Method::Mcts => mcts::build,
            Method::Alphabeta => search::alphabeta,
            Method::Strategy(_) => policy::build,
        };
        build(game, &Options::parse(&self.name())?)
    }
}
