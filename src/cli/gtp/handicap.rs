//! Where GTP's fixed handicap stones go.

use crate::board::{Board, Cell, Tiling};

/// The most stones that a board has fixed places for.
pub(super) fn most(board: &Board) -> usize {
    match board.size() {
        (columns, rows) if columns != rows || columns < 7 || board.tiling() != Tiling::Squares => 0,
        (size, _) if size == 7 || size % 2 == 0 => 4,
        _ => 9,
    }
}

/// The places of so many stones, row by row from the top, if the board has them.
pub(super) fn fixed(board: &Board, stones: usize) -> Option<Vec<Cell>> {
    if !(2..=most(board)).contains(&stones) {
        return None;
    }
    let size = board.size().0;
    let near = if size < 13 { 2 } else { 3 };
    let (middle, far) = (size / 2, size - 1 - near);
    // As rows and columns: two corners, the other two, the left and right sides, and the top and bottom.
    let ring = [
        (far, near),
        (near, far),
        (near, near),
        (far, far),
        (middle, near),
        (middle, far),
        (near, middle),
        (far, middle),
    ];
    let has_centre = stones > 4 && stones % 2 == 1;
    let mut places = ring[..stones - usize::from(has_centre)].to_vec();
    places.extend(has_centre.then_some((middle, middle)));
    places.sort_unstable();
    places.into_iter().map(|(row, column)| board.cell_at(column, row)).collect()
}
