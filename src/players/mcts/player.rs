//! The player `mcts`.

use super::grave::Grave;
use super::{Mcts, Tree};
use crate::engine::{Game, Move, Position, Rng, Seat};
use crate::players::budget::Budget;
use crate::players::{Decision, Forecast, Options, Player, policy};
use crate::{Result, limits};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

struct MctsPlayer {
    name: String,
    mcts: Mcts,
    /// With GRAVE, the visits after which a node goes by its own figures.
    grave: Option<u32>,
    simulations: AtomicU64,
}

pub(in crate::players) fn build(game: &Game, options: &Options) -> Result<Arc<dyn Player>> {
    let mut mcts = Mcts::new(options.whole("iterations", 1..=limits::MCTS_ITERATIONS)?, options.time()?);
    mcts.exploration = options.decimal("exploration", 0.01..=100.0)?.map(|weight| weight as f32);
    mcts.batch = options.whole("batch", 1..=1024)?.unwrap_or(mcts.batch);
    if let Some(name) = options.text("rollout") {
        mcts.rollout = policy::named(game, name, options)?;
    }
    let grave = options.whole("grave", 1..=limits::MCTS_ITERATIONS)?.map(|visits| visits as u32);
    if grave.is_some() && game.is_simultaneous() {
        return Err(options
            .error("`grave` needs players who take turns")
            .help("plain `mcts` plays simultaneous games"));
    }
    if let Some(other) = ["exploration", "batch"].into_iter().find(|key| grave.and(options.text(key)).is_some()) {
        return Err(options.error(format!("`{other}` is for plain UCT, and does not go with `grave`")));
    }
    Ok(Arc::new(MctsPlayer { name: options.spec().into(), mcts, grave, simulations: AtomicU64::new(0) }))
}

impl MctsPlayer {
    /// Reads moves off a new tree, unless there is nothing to choose. GRAVE's tree gives its `most` best.
    fn consult(
        &self,
        game: &Game,
        position: &Position,
        seat: Seat,
        rng: &mut Rng,
        most: usize,
        read: impl FnOnce(&Tree, &mut Rng) -> Vec<Move>,
    ) -> Result<Decision> {
        if game.count_moves(position, seat)? < 2 {
            return Ok((game.legal_moves(position, seat)?, None));
        }
        if let Some(reference) = self.grave {
            let budget = Budget::start(Some(self.mcts.iterations), self.mcts.time);
            let tree = Grave::search(game, position, (reference, self.mcts.rollout), budget, rng)?;
            self.simulations.fetch_add(tree.simulations, Relaxed);
            return Ok((tree.ranked().into_iter().take(most).collect(), Some(Forecast::new(tree.value(), 0.0))));
        }
        let tree = self.mcts.search(game, position, rng)?;
        self.simulations.fetch_add(tree.simulations, Relaxed);
        Ok((read(&tree, rng), None))
    }
}

impl Player for MctsPlayer {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn choose(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        Ok(self.decide(game, position, seat, rng)?.0)
    }

    fn decide(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Decision> {
        self.consult(game, position, seat, rng, 1, |tree, rng| tree.choice(seat, rng))
    }

    fn rank(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        self.consult(game, position, seat, rng, usize::MAX, |tree, rng| {
            tree.candidates(seat, rng).iter().map(|candidate| candidate.chosen).collect()
        })
        .map(|(ranked, _)| ranked)
    }

    fn is_repeatable(&self) -> bool {
        self.mcts.time.is_none()
    }

    fn nodes_searched(&self) -> Option<u64> {
        Some(self.simulations.load(Relaxed))
    }
}
