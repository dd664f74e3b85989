//! What the Python package and the tests need beyond the library's interface.
//!
//! **Nothing here is stable.** Any release may change or remove it.

use crate::{Game, Move, Position, Result, Seat};

/// The same game on the plain evaluator.
pub fn plain(game: &Game) -> Game {
    game.plain()
}

/// The names of the actions that moves are spelled from.
pub fn actions(game: &Game) -> Vec<String> {
    game.actions()
}

/// As [`Game::legal_moves`], into a list that is cleared first.
pub fn list_moves(game: &Game, position: &Position, seat: Seat, out: &mut Vec<Move>) -> Result<()> {
    game.list_moves(position, seat, out)
}

/// Makes a move that is known to be legal, at a node where one player chooses.
pub fn play(game: &Game, position: &mut Position, chosen: Move) {
    game.play(position, chosen);
}

/// A move's name where none of its rivals is legal, and those rivals.
pub fn name_and_rivals(game: &Game, chosen: Move) -> (String, Vec<Move>) {
    game.name_and_rivals(chosen)
}

/// A number that no other move has, if the move is short.
#[inline]
pub fn packed(chosen: &Move) -> Option<u64> {
    chosen.packed()
}

/// A move as indices into [`actions`].
pub fn spell(game: &Game, chosen: Move) -> Vec<usize> {
    game.spell(chosen)
}
