//! What a game needs from its rules. The compiled programs and the plain evaluator each provide all of it, the order
//! of play included, so that one can be tested against the other.

use super::state::{Fault, Move, Position, Rng, Words};
use crate::board::{CellSet, Colour};

/// Each step is legal, and is followed up to the next node. A fault in it is left in the position. `cap` is the
/// number of moves at which the game is cut off.
pub(super) trait Rules: Send + Sync {
    /// Adds a colour's legal moves to `out`, in an order that depends only on the position. The swap is left out.
    fn list(&self, position: &Position, colour: Colour, out: &mut Vec<Move>) -> Result<(), Fault>;

    fn count(&self, position: &Position, colour: Colour) -> Result<usize, Fault> {
        let mut moves = Vec::new();
        self.list(position, colour, &mut moves).map(|()| moves.len())
    }

    /// The words after a move alone, if it is legal.
    fn attempt(&self, position: &Position, colour: Colour, chosen: Move) -> Result<Option<Words>, Fault>;

    fn play(&self, position: &mut Position, colour: Colour, chosen: Move, cap: u32);

    /// As `play` for a move that is not the swap, and that may be illegal. Says whether it was made.
    fn play_if_legal(&self, position: &mut Position, colour: Colour, chosen: Move, cap: u32) -> bool {
        let is_legal = self.attempt(position, colour, chosen) != Ok(None);
        is_legal.then(|| self.play(position, colour, chosen, cap)).is_some()
    }

    fn play_joint(&self, position: &mut Position, announced: [&[Move]; 2], cap: u32);

    fn play_chance(&self, position: &mut Position, index: usize, cap: u32);

    /// Begins a turn in a position that is between turns.
    fn open(&self, position: &mut Position, cap: u32);

    /// Tests the ends in a position where `start` has run.
    fn judge(&self, position: &mut Position, cap: u32);

    /// Makes a position wait for a colour's dice.
    fn await_roll(&self, position: &mut Position, colour: Colour);

    /// The sets that a strategy prefers, in order.
    fn preferences(
        &self,
        position: &Position,
        colour: Colour,
        strategy: usize,
        rng: &mut Rng,
    ) -> Result<Vec<CellSet>, Fault>;
}

/// Takes `count` moves out of `moves`, each from the first preferred set that still holds one.
pub(super) fn draw_preferred(
    moves: &mut Vec<Move>,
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
