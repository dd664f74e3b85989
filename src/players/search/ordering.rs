//! Which moves to try first: the table's, then those that caused cut-offs at this ply, then anywhere.

use crate::engine::{Move, Seat};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// Moves are known by a hash. Two that share one are merely tried in a worse order.
const SLOTS: usize = 2048;
const PLIES: usize = 64;

pub(super) struct Ordering {
    /// The last two moves that caused a cut-off, by ply.
    killers: [[Option<Move>; 2]; PLIES],
    history: Vec<u32>,
    ranks: Vec<u64>,
    unsorted: Vec<Move>,
}

impl Ordering {
    pub fn new() -> Ordering {
        Ordering { killers: [[None; 2]; PLIES], history: vec![0; SLOTS], ranks: Vec::new(), unsorted: Vec::new() }
    }

    pub fn slot(candidate: Move, seat: Seat) -> u32 {
        FxBuildHasher.hash_one((candidate, seat.index())) as u32
    }

    /// The move that last caused a cut-off at a ply. It may be illegal in another position.
    pub fn killer(&self, ply: u32) -> Option<Move> {
        self.killers[ply as usize % PLIES][0]
    }

    /// Puts the most promising moves first. `best` is the slot of the table's.
    pub fn sort(&mut self, moves: &mut Vec<Move>, seat: Seat, ply: u32, best: Option<u32>) {
        let killers = self.killers[ply as usize % PLIES];
        self.ranks.clear();
        self.ranks.extend(moves.iter().zip(0_u32..).map(|(&candidate, index)| {
            let lateness = match Ordering::slot(candidate, seat) {
                slot if best == Some(slot) => 0,
                _ if killers[0] == Some(candidate) => 1,
                _ if killers[1] == Some(candidate) => 2,
                slot => (u32::MAX - self.history[slot as usize % SLOTS]).max(3),
            };
            u64::from(lateness) << 32 | u64::from(index)
        }));
        self.ranks.sort_unstable();
        std::mem::swap(moves, &mut self.unsorted);
        moves.clear();
        moves.extend(self.ranks.iter().map(|&rank| self.unsorted[rank as u32 as usize]));
    }

    /// Notes that a move caused a cut-off.
    pub fn reward(&mut self, cutter: Move, seat: Seat, ply: u32, depth: u32) {
        let history = &mut self.history[Ordering::slot(cutter, seat) as usize % SLOTS];
        *history = history.saturating_add(depth * depth);
        let killers = &mut self.killers[ply as usize % PLIES];
        if killers[0] != Some(cutter) {
            *killers = [Some(cutter), killers[0]];
        }
    }
}
