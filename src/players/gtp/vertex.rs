//! Cells and moves as GTP writes them. On squares there is no column I, whatever the game's own labels.

use crate::board::{Board, Cell, Grid, Labels, Tiling};
use crate::engine::{Game, Move, Position, Seat};

/// GTP's letters for a column of squares.
pub(crate) fn column_letters(grid: &Grid, column: usize) -> String {
    Grid { labels: Labels::Go, ..*grid }.column_label(column).to_uppercase()
}

pub(crate) fn vertex(board: &Board, cell: Cell) -> String {
    let (column, row) = board.column_and_row(cell);
    match board.grid().filter(|grid| grid.tiling() == Tiling::Squares) {
        Some(grid) => format!("{}{}", column_letters(grid, column), grid.row_label(row)),
        None => board.name(cell).into(),
    }
}

pub(crate) fn cell_of(board: &Board, word: &str) -> Option<Cell> {
    let Some(grid) = board.grid().filter(|grid| grid.tiling() == Tiling::Squares) else { return board.cell(word) };
    let (letters, digits) = word.split_at(word.find(|letter: char| letter.is_ascii_digit())?);
    let column = (0..grid.columns).find(|&column| column_letters(grid, column).eq_ignore_ascii_case(letters))?;
    board.cell_at(column, (0..grid.rows).find(|&row| digits.parse() == Ok(grid.row_label(row)))?)
}

pub(crate) fn is_swap(word: &str) -> bool {
    ["swap", "swap-sides", "swap-pieces"].iter().any(|swap| swap.eq_ignore_ascii_case(word))
}

/// A move that is no plain stone keeps the game's name for it.
pub(crate) fn move_word(game: &Game, position: &Position, chosen: Move) -> String {
    let name = game.move_name(position, chosen);
    match chosen.lands().filter(|&cell| game.board().name(cell) == name) {
        Some(cell) => vertex(game.board(), cell),
        None if chosen.is_swap() => "swap-sides".into(),
        None => name,
    }
}

/// The legal move of a word.
pub(crate) fn move_of(game: &Game, position: &Position, seat: Seat, word: &str) -> Option<Move> {
    let board = game.board();
    let parse = |name: &str| game.parse_move(position, seat, name).ok();
    match cell_of(board, word) {
        Some(cell) => parse(board.name(cell)).filter(|chosen| chosen.lands() == Some(cell)).or_else(|| {
            // An entry of the game may be named like a cell.
            parse(word).filter(|chosen| chosen.lands().is_none())
        }),
        None if is_swap(word) && word.contains('-') => {
            game.legal_moves(position, seat).ok()?.into_iter().find(|chosen| chosen.is_swap())
        }
        None => parse(word).filter(|&chosen| board.cell(word).is_none() || chosen.lands().is_none()),
    }
}
