//! A register is a column of words, one for each game in a block.

use super::vector::Vector;
use std::cell::Cell;

/// The games in a full block.
pub(in crate::engine) const LANES: usize = 64;
/// The games in a small block, which takes little longer than one game.
pub(in crate::engine) const FEW_LANES: usize = 8;

/// The size of block that runs so many games fastest.
#[inline]
pub(in crate::engine) fn block_for(games: usize) -> usize {
    match games {
        ..=1 => 1,
        2..=16 => FEW_LANES,
        _ => LANES,
    }
}

/// The first lane of each vector in a register.
#[inline(always)]
pub(super) fn starts<const N: usize, V: Vector>() -> impl Iterator<Item = usize> {
    (0..N / V::LANES).map(|vector| vector.wrapping_mul(V::LANES))
}

/// One register. Cells let an instruction write the register that it reads.
#[repr(transparent)]
pub(super) struct Column<const N: usize>(pub [Cell<u64>; N]);

impl<const N: usize> Column<N> {
    #[inline(always)]
    pub fn get<V: Vector>(&self, at: usize) -> V {
        V::load(&self.0[at..])
    }

    #[inline(always)]
    pub fn set<V: Vector>(&self, at: usize, words: V) {
        words.store(&self.0[at..]);
    }

    #[inline(always)]
    pub fn any<V: Vector>(&self) -> bool {
        let mut all = V::splat(0);
        for at in starts::<N, V>() {
            all = all | self.get(at);
        }
        all.any()
    }

    /// A bit for each lane whose mask is set.
    #[inline(always)]
    pub fn flags<V: Vector>(&self) -> u64 {
        V::meeting(&self.0, &self.0)
    }

    #[inline(always)]
    pub fn fill(&self, word: u64) {
        self.0.iter().for_each(|cell| cell.set(word));
    }
}

/// The registers of a block of 1, `FEW_LANES` or `LANES` games.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Registers<'a> {
    cells: &'a [Cell<u64>],
    pub lanes: usize,
}

impl<'a> Registers<'a> {
    #[inline(always)]
    pub fn get(self, register: usize, lane: usize) -> u64 {
        self.cells[register * self.lanes + lane].get()
    }

    #[inline(always)]
    pub fn set(self, register: usize, lane: usize, word: u64) {
        self.cells[register * self.lanes + lane].set(word);
    }

    #[inline(always)]
    pub fn column(self, register: usize) -> &'a [Cell<u64>] {
        &self.cells[register * self.lanes..][..self.lanes]
    }

    #[inline]
    pub fn fill(self, register: usize, word: u64) {
        self.column(register).iter().for_each(|cell| cell.set(word));
    }

    #[inline(always)]
    pub(super) fn columns<const N: usize>(self) -> &'a [Column<N>] {
        let (columns, _) = self.cells.as_chunks::<N>();
        // SAFETY: `Column<N>` is a transparent wrapper of `[Cell<u64>; N]`.
        unsafe { &*(std::ptr::from_ref(columns) as *const [Column<N>]) }
    }
}

/// Storage for registers, which lines them up with the processor's cache.
#[derive(Default)]
pub(in crate::engine) struct Memory {
    cells: Vec<Cell<u64>>,
    skip: usize,
}

impl Memory {
    pub const fn new() -> Memory {
        Memory { cells: Vec::new(), skip: 0 }
    }

    /// At least `count` registers. They keep what they held in a block of the same size.
    #[inline(always)]
    pub fn registers(&mut self, lanes: usize, count: usize) -> Registers<'_> {
        if self.cells.len() < count * lanes + 8 {
            self.grow(count * lanes + 8);
        }
        self.view(lanes)
    }

    #[inline(always)]
    pub fn view(&self, lanes: usize) -> Registers<'_> {
        Registers { cells: &self.cells[self.skip..], lanes }
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        let cells = vec![Cell::new(0); words];
        let skip = cells.as_ptr().addr().wrapping_neg() % 64 / 8;
        cells[skip..].iter().zip(&self.cells[self.skip..]).for_each(|(new, old)| new.set(old.get()));
        *self = Memory { cells, skip };
    }
}
