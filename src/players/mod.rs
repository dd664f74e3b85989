//! Players that work from a game's description alone. This layer knows no game by name.
//!
//! ```
//! use gamelab::{Game, Rng, Seat};
//!
//! let game = Game::load("tictactoe")?;
//! let position = game.after(&game.start(), "a1 b1 a2 b2")?;
//! let player = gamelab::players::player(&game, "alphabeta:depth=2")?;
//! let chosen = player.choose(&game, &position, Seat::First, &mut Rng::new(1))?;
//! assert_eq!(game.move_name(&position, chosen[0]), "a3");
//! # Ok::<(), gamelab::Error>(())
//! ```

mod budget;
mod casual;
mod contained;
mod erratic;
pub(crate) mod expert;
mod forecast;
pub mod gtp;
pub(crate) mod learned;
pub(crate) mod lvq;
pub(crate) mod mcts;
mod options;
mod play;
mod policy;
mod registry;
pub(crate) mod search;
pub mod solver;

pub(crate) use casual::{Coach, LEVELS};
pub(crate) use contained::{check_self_contained, split_players};
pub(crate) use erratic::Erratic;
pub use forecast::{Decision, Forecast};
pub(crate) use options::{Options, files_read, unquoted};
pub use play::Played;
pub(crate) use play::{Round, next_decision, next_step, play_game, play_with};
pub(crate) use registry::{at_effort, names_expert, seat_all};
pub use registry::{list, pair, player};

use crate::Result;
use crate::engine::{Game, Move, Policy, Position, Rng, Seat};

/// Something that chooses moves in the game that it was made for.
///
/// One player may be in many games at once, on several threads, so a choice depends only on its arguments.
/// `examples/own_player.rs` has one.
pub trait Player: Send + Sync {
    /// The name in reports, such as `mcts:iterations=1000`.
    fn name(&self) -> String;

    /// One legal move where `seat` alone chooses; in a simultaneous turn, its whole announcement in order.
    fn choose(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>>;

    /// What [`Player::choose`] gives, with a forecast if one comes of the same thought.
    fn decide(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Decision> {
        Ok((self.choose(game, position, seat, rng)?, None))
    }

    /// Every legal move, best first. By default the chosen moves lead and the rest follow in random order.
    fn rank(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        let mut ranked = self.choose(game, position, seat, rng)?;
        let mut rest = game.legal_moves(position, seat)?;
        rest.retain(|other| !ranked.contains(other));
        rng.shuffle(&mut rest);
        ranked.append(&mut rest);
        Ok(ranked)
    }

    /// The engine's policy that plays just as this player does. With one, playouts take the fast path, and
    /// what `choose` returns is trusted to be legal.
    fn policy(&self) -> Option<Policy> {
        None
    }

    /// Whether the same seed always gives the same choice. It does not under a time budget.
    fn is_repeatable(&self) -> bool {
        true
    }

    /// The nodes, or MCTS simulations, that this player has searched since it was made, if it searches.
    fn nodes_searched(&self) -> Option<u64> {
        None
    }

    /// How it expects the game to end from any position, if it has an estimate. `expert` has.
    fn forecast(&self, _game: &Game, _position: &Position, _rng: &mut Rng) -> Result<Option<Forecast>> {
        Ok(None)
    }
}
