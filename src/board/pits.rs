//! Boards for sowing.

use super::{Board, Cell, Site, Tiling, Way};

impl Board {
    /// Two rows of pits. Slots run anticlockwise: the first colour's pits and store, then the second's.
    pub(crate) fn pits(pits: usize) -> Board {
        let slots = 2 * (pits + 1);
        let site = |slot: usize| {
            let (side, place) = (slot / (pits + 1), slot % (pits + 1));
            let name = if place == pits { format!("store{}", side + 1) } else { (side * pits + place + 1).to_string() };
            let (column, row) = if side == 0 { (place + 1, 1) } else { (pits - place, 0) };
            Site { name, column, row, centre: (column as f64, if place == pits { 0.5 } else { row as f64 }) }
        };
        let mut board = Board::new(Tiling::Pits, (0..slots).map(Cell::at).collect(), (0..slots).map(site).collect());
        let ring: Vec<Cell> = (0..slots).filter(|slot| slot % (pits + 1) != pits).map(Cell::at).collect();
        let onward = Way::new(slots, (0..ring.len()).map(|at| (ring[at], ring[(at + 1) % ring.len()])));
        let across = Way::new(slots, ring.iter().map(|&pit| (pit, Cell::at(2 * pits - pit.index()))));
        board.regions.insert("ring", ring.into_iter().collect());
        board.directions.extend([
            ("around", vec![onward.clone(), onward.reversed()]),
            ("clockwise", vec![onward.reversed()]),
            ("anticlockwise", vec![onward]),
            ("across", vec![across]),
        ]);
        board
    }
}
