//! Tables for what is looked up cell by cell: where a move comes from, and what lies between two cells.

use super::Column;
use crate::board::{Cell, Way, bits_of};

/// One leg of the way from the cell that a move goes to back to the cell that it comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Back {
    pub way: Way,
    /// For a slide, the first of the words that hold the cells where it may have begun.
    pub starts: Option<usize>,
}

impl Back {
    #[inline(always)]
    pub fn origin(legs: &[Back], target: Cell, word: impl Fn(usize) -> u64) -> Option<Cell> {
        let mut cell = target;
        for Back { way, starts } in legs {
            let end = cell;
            cell = way.next(end)?;
            while starts.is_some_and(|first| word(first + cell.index() / 64) >> (cell.index() % 64) & 1 == 0)
                && cell != end
            {
                cell = way.next(cell)?;
            }
        }
        Some(cell)
    }
}

/// What each bit of some words of candidates means.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Origins {
    /// For each bit, its cell and the cell that its move comes from, or `SLIDES`.
    cells: Vec<[u16; 2]>,
    /// For each word.
    backs: Vec<Vec<Back>>,
}

const SLIDES: u16 = u16::MAX;

impl Origins {
    /// Each word is given by the cell of its lowest bit, and its way back.
    pub fn new(words: Vec<(usize, Vec<Back>)>, slots: usize) -> Origins {
        let ends = |to: Cell, legs: &[Back]| match legs.iter().any(|leg| leg.starts.is_some()) {
            true => [to.0, SLIDES],
            false if to.index() < slots => [to.0, Back::origin(legs, to, |_| 0).unwrap_or(to).0],
            false => [to.0; 2],
        };
        let cells = words.iter().flat_map(|(first, legs)| (0..64).map(move |bit| ends(Cell::at(first + bit), legs)));
        Origins { cells: cells.collect(), backs: words.into_iter().map(|(_, legs)| legs).collect() }
    }

    /// See `Routine::Locate`.
    #[inline(always)]
    pub(super) fn locate<const N: usize>(&self, lanes: u64, registers: &[Column<N>], from: &[usize], to: &[usize]) {
        let (indices, targets, sources) = (&registers[from[1]].0, &registers[to[0]].0, &registers[to[1]].0);
        for lane in bits_of(lanes).map(|lane| lane % N) {
            let index = indices[lane].get() as usize;
            let [target, mut source] = self.cells.get(index).copied().unwrap_or_default();
            if source == SLIDES {
                let starts = |word: usize| registers[from[2 + word]].0[lane].get();
                source = Back::origin(&self.backs[index / 64], Cell(target), starts).map_or(target, |cell| cell.0);
            }
            targets[lane].set(target.into());
            sources[lane].set(source.into());
        }
    }
}

/// For each pair of cells, the shortest straight walk from one to the other.
#[derive(Debug, PartialEq, Eq)]
pub(in crate::engine) struct Walks {
    ways: Vec<Way>,
    slots: usize,
    /// The index of each walk's way.
    table: Vec<u8>,
    /// On a board of one word, the cells inside each walk.
    inside: Vec<u64>,
}

impl std::hash::Hash for Walks {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.ways.hash(state);
    }
}

impl Walks {
    pub fn new(ways: &[Way], slots: usize) -> Walks {
        let mut table = vec![u8::MAX; slots * slots];
        for (from, row) in table.chunks_mut(slots).enumerate() {
            let mut shortest = vec![usize::MAX; slots];
            for (index, way) in ways.iter().enumerate() {
                for (length, to) in way.walk(Cell::at(from)).map(Cell::index).enumerate() {
                    if length < shortest[to] {
                        (shortest[to], row[to]) = (length, index as u8);
                    }
                }
            }
        }
        let mut walks = Walks { ways: ways.to_vec(), slots, table, inside: Vec::new() };
        if slots <= 64 {
            let inside = |pair: usize| walks.cells(pair / 65, pair % 65).fold(0, |word, cell| word | 1 << cell);
            walks.inside = (0..65 * 65).map(inside).collect();
        }
        walks
    }

    #[inline(always)]
    fn cells(&self, from: usize, to: usize) -> impl Iterator<Item = usize> {
        let way = (from.max(to) < self.slots).then(|| self.ways.get(usize::from(self.table[from * self.slots + to])));
        let walk = way.flatten().into_iter().flat_map(move |way| way.walk(Cell::at(from)));
        walk.map(Cell::index).take_while(move |&cell| cell != to)
    }

    /// See `Routine::Between`.
    #[inline(always)]
    pub(super) fn between<const N: usize>(&self, lanes: u64, registers: &[Column<N>], from: &[usize], to: &[usize]) {
        let &[result] = to else { return self.walk_between(lanes, registers, from, to) };
        let (starts, ends, result) = (&registers[from[1]].0, &registers[from[2]].0, &registers[result].0);
        for lane in bits_of(lanes).map(|lane| lane % N) {
            let pair = 65 * starts[lane].get().trailing_zeros() + ends[lane].get().trailing_zeros();
            result[lane].set(self.inside[pair as usize]);
        }
    }

    fn walk_between<const N: usize>(&self, lanes: u64, registers: &[Column<N>], from: &[usize], to: &[usize]) {
        to.iter().for_each(|&to| registers[to].fill(0));
        for lane in bits_of(lanes) {
            let cell = |words: &[usize]| {
                let mut words = words.iter().enumerate();
                words.find_map(|(word, &at)| Some(64 * word + bits_of(registers[at].0[lane].get()).next()?))
            };
            let Some((start, end)) = cell(&from[1..=to.len()]).zip(cell(&from[1 + to.len()..])) else { continue };
            for cell in self.cells(start, end) {
                registers[to[cell / 64]].0[lane].update(|word| word | 1 << (cell % 64));
            }
        }
    }
}
