//! Geometry: cells, their names, neighbours and regions. This layer knows no rules.

mod cell;
mod graph;
mod grid;
mod lines;
mod pits;
mod way;

pub use cell::{Cell, CellSet};
pub(crate) use cell::{bits_of, cells_of};
pub(crate) use grid::{Grid, Labels, Outline};
pub(crate) use lines::gcd;
pub(crate) use way::Way;

use std::collections::BTreeMap;

/// One of the two sides of a game, in the order of the file's `players`.
///
/// The first colour moves first and sits at the bottom of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Colour {
    /// The colour that moves first.
    First,
    /// The other colour.
    Second,
}

impl Colour {
    /// Both colours, in order.
    pub const BOTH: [Colour; 2] = [Colour::First, Colour::Second];

    /// The opponent's colour.
    pub fn other(self) -> Colour {
        Colour::BOTH[1 - self.index()]
    }

    /// 0 or 1.
    pub fn index(self) -> usize {
        self as usize
    }
}

/// What a board's cells look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tiling {
    /// Squares, or the points of a square grid.
    Squares,
    /// Hexagons with a corner at the top.
    Hexagons,
    /// Two rows of pits, and a store for each player.
    Pits,
    /// Points joined by drawn lines.
    Graph,
}

/// Where one slot of a board is, and what it is called.
#[derive(Clone, Debug, Default)]
struct Site {
    name: String,
    column: usize,
    row: usize,
    centre: (f64, f64),
}

/// The cells of a game and how they lie. Its methods may panic on a [`Cell`] of another board.
#[derive(Clone, Debug)]
pub struct Board {
    tiling: Tiling,
    cells: CellSet,
    sites: Vec<Site>,
    by_name: BTreeMap<String, Cell>,
    longest_name: usize,
    grid: Option<Grid>,
    regions: BTreeMap<&'static str, CellSet>,
    directions: BTreeMap<&'static str, Vec<Way>>,
}

impl Board {
    fn new(tiling: Tiling, cells: CellSet, sites: Vec<Site>) -> Board {
        let by_name: BTreeMap<_, _> =
            cells.iter().map(|cell| (sites[cell.index()].name.to_lowercase(), cell)).collect();
        let regions = BTreeMap::from([("all", cells.clone()), ("none", CellSet::default())]);
        let longest_name = by_name.keys().map(|name| name.chars().count()).max().unwrap_or(0);
        Board { tiling, cells, sites, by_name, longest_name, grid: None, regions, directions: BTreeMap::new() }
    }

    /// What the cells look like.
    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// Every cell.
    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    /// A bound on [`Cell::index`]. Boards that are not rectangles leave some slots unused.
    pub fn slots(&self) -> usize {
        self.sites.len()
    }

    /// A cell's name, such as `c3`.
    pub fn name(&self, cell: Cell) -> &str {
        &self.sites[cell.index()].name
    }

    /// The cell of that name, in upper or lower case.
    pub fn cell(&self, name: &str) -> Option<Cell> {
        self.by_name.get(&name.to_lowercase()).copied()
    }

    /// The columns and rows of the smallest grid that holds the board.
    pub fn size(&self) -> (usize, usize) {
        let extent = |of: fn(&Site) -> usize| self.sites.iter().map(|site| of(site) + 1).max().unwrap_or(0);
        (extent(|site| site.column), extent(|site| site.row))
    }

    /// A cell's column and row in that grid, counted from 0 at the top left.
    pub fn column_and_row(&self, cell: Cell) -> (usize, usize) {
        let site = &self.sites[cell.index()];
        (site.column, site.row)
    }

    /// The cell in a column and row, counted from 0 at the top left.
    pub fn cell_at(&self, column: usize, row: usize) -> Option<Cell> {
        match &self.grid {
            Some(grid) => grid.slot(column as i64, row as i64).filter(|&cell| self.cells.contains(cell)),
            None => self.cells.iter().find(|&cell| self.column_and_row(cell) == (column, row)),
        }
    }

    /// Where to draw a cell: x grows to the right, y downward, and neighbours in a row are 1 apart.
    pub fn centre(&self, cell: Cell) -> (f64, f64) {
        self.sites[cell.index()].centre
    }

    /// The cells that touch a cell. Squares touch along their sides only.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + '_ {
        self.adjacent().iter().filter_map(move |way| way.next(cell))
    }

    /// A colour's store, on a board of pits.
    pub fn store(&self, colour: Colour) -> Option<Cell> {
        (self.tiling == Tiling::Pits).then(|| Cell::at((colour.index() + 1) * self.slots() / 2 - 1))
    }

    /// The cells as a diagram lists them: row by row from the top, or each colour's pits and store.
    pub(crate) fn rows(&self) -> Vec<Vec<Cell>> {
        let mut cells: Vec<Cell> = self.cells.iter().collect();
        if self.tiling == Tiling::Pits {
            return cells.chunks(self.slots() / 2).map(<[Cell]>::to_vec).collect();
        }
        cells.sort_by_key(|&cell| (self.sites[cell.index()].row, self.sites[cell.index()].column));
        let same_row = |a: &Cell, b: &Cell| self.column_and_row(*a).1 == self.column_and_row(*b).1;
        cells.chunk_by(same_row).map(<[Cell]>::to_vec).collect()
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    pub(crate) fn adjacent(&self) -> &[Way] {
        self.directions.get("orthogonal").unwrap_or_else(|| &self.directions["around"])
    }

    pub(crate) fn regions(&self) -> &BTreeMap<&'static str, CellSet> {
        &self.regions
    }

    /// The named directions, as the first colour sees them.
    pub(crate) fn directions(&self) -> &BTreeMap<&'static str, Vec<Way>> {
        &self.directions
    }

    /// No cell's name has more letters than this, in upper or lower case.
    pub(crate) fn longest_name(&self) -> usize {
        self.longest_name
    }

    /// Takes cells out of the board.
    pub(crate) fn punch(&mut self, holes: &CellSet) {
        self.cells = &self.cells - holes;
        self.by_name.retain(|_, cell| !holes.contains(*cell));
        self.regions.values_mut().for_each(|region| *region = &*region - holes);
        self.directions.values_mut().flatten().for_each(|way| *way = way.within(&self.cells));
    }
}
