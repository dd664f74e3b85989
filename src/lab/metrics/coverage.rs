//! How much of the board a game uses.

use super::trace::Trace;
use crate::board::{CellSet, Colour, Tiling};
use crate::engine::Game;

/// The share of the cells that at some time hold other colours, or another number of seeds, than at the start.
pub(in crate::lab) fn of(game: &Game, trace: &Trace) -> f64 {
    let (cells, start) = (game.board().cells(), &trace.positions[0]);
    let mut changed = CellSet::default();
    for colour in Colour::BOTH {
        let before = game.pieces(start, colour);
        for position in &trace.positions {
            let now = game.pieces(position, colour);
            changed = &changed | &(&(&now | &before) - &(&now & &before));
        }
    }
    if game.board().tiling() == Tiling::Pits {
        let sown =
            |&cell: &_| trace.positions.iter().any(|position| game.seeds(position, cell) != game.seeds(start, cell));
        changed = &changed | &cells.iter().filter(sown).collect();
    }
    changed.len() as f64 / cells.len() as f64
}
