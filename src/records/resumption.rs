//! Play that goes on where the rules would not let it, as records and controllers may ask.

use crate::Result;
use crate::board::Colour;
use crate::engine::{Game, Position};

/// The position after two passes, with the variables afresh and `mover` to go on. Go's players resume a game when they
/// disagree on which stones are dead.
pub(crate) fn resumed(game: &Game, position: &Position, mover: Colour) -> Result<Position> {
    rewritten(game, position, mover, |word| !word.contains('=') || word.starts_with("moves="))
}

/// The position with `mover` to move, whoever was. The time to swap is past.
pub(crate) fn out_of_turn(game: &Game, position: &Position, mover: Colour) -> Result<Position> {
    rewritten(game, position, mover, |_| true)
}

fn rewritten(game: &Game, position: &Position, mover: Colour, keeps: impl Fn(&str) -> bool) -> Result<Position> {
    let text = game.position_text(position);
    let words: Vec<&str> =
        text.split(' ').filter(|word| !["may_swap", "rolled"].contains(word) && keeps(word)).collect();
    game.parse_position(&format!("{} {}", words.join(" "), game.colour_name(mover)))
}
