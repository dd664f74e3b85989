//! The network as a player.

use super::network::Network;
use super::search::{Search, Thought};
use crate::Result;
use crate::engine::{Game, Move, Node, Position, Rng, Seat};
use crate::players::{Decision, Forecast, Player};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The most that it gives up for variety, and the same in a game's first few moves.
const WHIM: f32 = 0.02;
const OPENING_WHIM: f32 = 0.1;
const OPENING: u32 = 8;
/// Only a proof is surer.
const SUREST: f32 = 0.999;

pub(crate) struct Learned {
    network: Arc<Network>,
    thought: Thought,
    valuations: AtomicU64,
}

impl Learned {
    /// A player that values about so many positions for each move.
    pub fn new(network: &Arc<Network>, valuations: u64) -> Learned {
        Learned { network: network.clone(), thought: Thought::of(valuations), valuations: AtomicU64::new(0) }
    }

    /// The valued moves, best first, and what the search foresees.
    fn best(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Decision> {
        if game.count_moves(position, seat)? < 2 {
            return Ok((game.legal_moves(position, seat)?, None));
        }
        let (search, forecast) = self.search(game, position, rng)?;
        self.valuations.fetch_add(search.valuations, Relaxed);
        Ok((search.best(seat, rng), Some(forecast)))
    }

    fn search<'a>(&'a self, game: &'a Game, position: &Position, rng: &mut Rng) -> Result<(Search<'a>, Forecast)> {
        let mut search = Search::new(game, &self.network);
        let whim = if position.moves_made() < OPENING { OPENING_WHIM } else { WHIM };
        let value = search.run(position, Thought { whim, ..self.thought }, rng)?;
        let forecast = match search.is_exact() && !game.has_chance() {
            true => Forecast::new(if value == 0.0 { 0.0 } else { value.signum().into() }, 1.0),
            false => {
                let value = (value / self.network.wiring.layout.usual_worth()).clamp(-SUREST, SUREST);
                Forecast::new(value.into(), search.draw(position).min(SUREST).into())
            }
        };
        Ok((search, forecast))
    }
}

impl Player for Learned {
    fn name(&self) -> String {
        "learned".into()
    }

    fn choose(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        Ok(self.decide(game, position, seat, rng)?.0)
    }

    fn decide(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Decision> {
        let (mut moves, forecast) = self.best(game, position, seat, rng)?;
        moves.truncate(game.moves_per_turn());
        Ok((moves, forecast))
    }

    fn rank(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        let (mut ranked, mut rest) = (self.best(game, position, seat, rng)?.0, game.legal_moves(position, seat)?);
        let valued: rustc_hash::FxHashSet<Move> = ranked.iter().copied().collect();
        rest.retain(|one| !valued.contains(one));
        rng.shuffle(&mut rest);
        ranked.append(&mut rest);
        Ok(ranked)
    }

    fn nodes_searched(&self) -> Option<u64> {
        Some(self.valuations.load(Relaxed))
    }

    fn forecast(&self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Option<Forecast>> {
        if let Node::Over(outcome) = position.node() {
            return Ok(Some(Forecast::new(outcome.value(Seat::First), 1.0)));
        }
        Ok(Some(self.search(game, position, rng)?.1))
    }
}
