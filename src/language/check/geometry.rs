//! The built-in functions that make boards, and their regions and directions.

use super::functions::Call;
use super::{Checker, Value};
use crate::board::{Board, Cell, Colour, Grid, Labels, Outline, Tiling, Way};
use crate::language::diagnostics::Checked;
use crate::language::tree::Expr;
use crate::limits;
use std::rc::Rc;

impl Checker<'_> {
    pub(super) fn grid(&mut self, outline: Outline, call: &Call) -> Checked<Value> {
        let most = limits::CELLS as i64;
        let side = self.fixed_whole(&call[0], 1, most)? as usize;
        let other = call
            .positional
            .get(1)
            .map(|rows| self.fixed_whole(rows, 1, most))
            .transpose()?
            .map_or(side, |rows| rows as usize);
        let (columns, rows, cells) = match outline {
            Outline::Hexagon => (2 * side - 1, 2 * side - 1, 3 * side * (side - 1) + 1),
            Outline::Triangle => (side, side, side * (side + 1) / 2),
            _ => (side, other, side * other),
        };
        if cells > limits::CELLS {
            return Err(self
                .log
                .error(call.span, format!("this board has {cells} cells, more than the limit of {most}")));
        }
        self.steps = self.steps.saturating_add(cells);
        let mut grid = Grid { outline, columns, rows, labels: Labels::BottomUp };
        if grid.tiling() == Tiling::Hexagons {
            grid.labels = Labels::TopDown;
        }
        Ok(Value::Board(Rc::new(grid.board())))
    }

    pub(super) fn pits(&mut self, call: &Call) -> Checked<Value> {
        Ok(Value::Board(Rc::new(Board::pits(self.fixed_whole(&call[0], 1, limits::PITS as i64)? as usize))))
    }

    fn needs_grid(&mut self, call: &Call) -> Checked<Grid> {
        self.board.grid().copied().ok_or_else(|| self.log.error(call.span, "this needs a board of squares or hexagons"))
    }

    /// The cells whose number, as `number` counts from a column and row, is among those given.
    pub(super) fn band(&mut self, call: &Call, number: fn(&Grid, Colour, usize, usize) -> usize) -> Checked<Value> {
        let (grid, wanted) = (self.needs_grid(call)?, self.fixed_numbers(&call[0])?);
        let mut marked = vec![false; limits::CELLS + 1];
        wanted
            .iter()
            .filter(|number| (0..=limits::CELLS as i64).contains(number))
            .for_each(|&number| marked[number as usize] = true);
        let cells = grid.region(|column, row| marked[number(&grid, self.me, column as usize, row as usize)]);
        Ok(Value::Set(Expr::cells(&cells & self.board.cells())))
    }

    pub(super) fn leap(&mut self, call: &Call) -> Checked<Value> {
        let grid = self.needs_grid(call)?;
        let (mut a, mut b) = (
            self.fixed_whole(&call[0], 0, limits::CELLS as i64)?,
            self.fixed_whole(&call[1], 0, limits::CELLS as i64)?,
        );
        let mut ways = Vec::new();
        for _ in 0..6 {
            ways.extend(
                [(a, b), (b, a)]
                    .into_iter()
                    .filter_map(|(right, down)| Some((self.board.step(right, down)?, Expr::truth(true)))),
            );
            (a, b) = if grid.tiling() == Tiling::Squares { (-b, a) } else { (-b, a + b) };
        }
        Ok(Value::Ways(self.merged(ways, call.span)?))
    }

    pub(super) fn track(&mut self, call: &Call) -> Checked<Value> {
        let mut cells: Vec<Cell> = Vec::new();
        for (index, typed) in call.positional.iter().enumerate() {
            self.cell(typed)?;
            let closes = |cell: &Cell| index > 1 && index + 1 == call.positional.len() && *cell == cells[0];
            let cell = self.fixed_cells(typed)?.iter().next().filter(|cell| !cells.contains(cell) || closes(cell));
            cells.push(cell.ok_or_else(|| {
                self.log.error(typed.span, "a track visits each cell once, though it may end where it began")
            })?);
        }
        Ok(Value::ways([Way::new(self.board.slots(), cells.windows(2).map(|pair| (pair[0], pair[1])))]))
    }
}
