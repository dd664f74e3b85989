//! Rays on a board of several words, which is shifted as one long number.

use super::vector::Vector;
use super::{Column, starts};
use crate::board::{CellSet, Way};

/// On wider boards a ray is a flood.
const WIDEST: usize = 8;

/// A direction whose every step is the same number of slots.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Beam {
    stride: u32,
    upward: bool,
    doublings: u32,
    /// The cells that a step can reach.
    targets: Vec<u64>,
}

impl Beam {
    /// `doublings` must take a ray to the last cell but one of the longest walk.
    pub fn new(way: &Way, width: usize, doublings: u32) -> Option<Beam> {
        let mut strides = way.steps().map(|(from, to)| to.index() as i32 - from.index() as i32);
        let stride = strides.next().filter(|first| width <= WIDEST && strides.all(|other| other == *first))?;
        let targets: CellSet = way.steps().map(|(_, to)| to).collect();
        let targets = (0..width).map(|word| targets.word(word)).collect();
        Some(Beam { stride: stride.unsigned_abs(), upward: stride > 0, doublings, targets })
    }

    /// Takes the start and the cells to look through, and gives the cells seen.
    #[inline(always)]
    pub(super) fn cast<const N: usize, V: Vector>(&self, registers: &[Column<N>], from: &[usize], to: &[usize]) {
        match (to.len(), self.upward) {
            (2, true) if self.stride < 64 => self.fill_two::<N, V, true>(registers, from, to),
            (2, false) if self.stride < 64 => self.fill_two::<N, V, false>(registers, from, to),
            (_, true) => self.fill::<N, V, true>(registers, from, to),
            (_, false) => self.fill::<N, V, false>(registers, from, to),
        }
    }

    /// As `fill`, in the processor's registers.
    #[inline(always)]
    fn fill_two<const N: usize, V: Vector, const UP: bool>(
        &self,
        registers: &[Column<N>],
        from: &[usize],
        to: &[usize],
    ) {
        let (early, late) = if UP { (0, 1) } else { (1, 0) };
        let [start, next] = [&registers[from[early]], &registers[from[late]]];
        let through = [&registers[from[2 + early]], &registers[from[2 + late]]];
        let (seen, targets) = (
            [&registers[to[early]], &registers[to[late]]],
            [V::splat(self.targets[early]), V::splat(self.targets[late])],
        );
        for at in starts::<N, V>() {
            let mut reached = [start.get::<V>(at), next.get(at)];
            let mut open = [through[0].get::<V>(at) & targets[0], through[1].get::<V>(at) & targets[1]];
            let (mut stride, mut left) = (self.stride, self.doublings);
            while left > 0 && stride < 64 {
                reached[1] = reached[1] | open[1] & carried::<V, UP>(reached[1], reached[0], stride);
                reached[0] = reached[0] | open[0] & on::<V, UP>(reached[0], stride);
                open = [open[0] & on::<V, UP>(open[0], stride), open[1] & carried::<V, UP>(open[1], open[0], stride)];
                (stride, left) = (stride << 1, left.wrapping_sub(1));
            }
            if left > 0 {
                reached[1] = reached[1] | open[1] & on::<V, UP>(reached[0], stride % 64);
            }
            seen[0].set(at, on::<V, UP>(reached[0], self.stride) & targets[0]);
            seen[1].set(at, carried::<V, UP>(reached[1], reached[0], self.stride) & targets[1]);
        }
    }

    /// Kogge and Stone's fill, and then one more step. Words are held in the order that the ray passes them.
    #[inline(always)]
    fn fill<const N: usize, V: Vector, const UP: bool>(&self, registers: &[Column<N>], from: &[usize], to: &[usize]) {
        let (width, mut reached, mut open) = (to.len().min(WIDEST), [V::splat(0); WIDEST], [V::splat(0); WIDEST]);
        for at in starts::<N, V>() {
            for index in 0..width {
                let word = if UP { index } else { width - 1 - index };
                reached[index] = registers[from[word]].get(at);
                open[index] = registers[from[width + word]].get::<V>(at) & V::splat(self.targets[word]);
            }
            for doubling in 0..self.doublings {
                let stride = self.stride << doubling;
                for index in (0..width).rev() {
                    reached[index] = reached[index] | open[index] & shifted::<V, UP>(&reached, index, stride);
                    open[index] = open[index] & shifted::<V, UP>(&open, index, stride);
                }
            }
            for index in 0..width {
                let word = if UP { index } else { width - 1 - index };
                registers[to[word]]
                    .set(at, shifted::<V, UP>(&reached, index, self.stride) & V::splat(self.targets[word]));
            }
        }
    }
}

#[inline(always)]
fn on<V: Vector, const UP: bool>(word: V, bits: u32) -> V {
    if UP { word << bits } else { word >> bits }
}

/// A word that is moved on by 1 to 63 bits, with those that come over from the word before it.
#[inline(always)]
fn carried<V: Vector, const UP: bool>(word: V, before: V, bits: u32) -> V {
    if UP { word << bits | before >> (64 - bits) } else { word >> bits | before << (64 - bits) }
}

/// One word of a long number that is moved on by some bits.
#[inline(always)]
fn shifted<V: Vector, const UP: bool>(words: &[V; WIDEST], index: usize, stride: u32) -> V {
    match (index.checked_sub(stride as usize / 64), stride % 64) {
        (None, _) => V::splat(0),
        (Some(word @ 0), bits) | (Some(word), bits @ 0) => on::<V, UP>(words[word % WIDEST], bits),
        (Some(word), bits) => carried::<V, UP>(words[word % WIDEST], words[(word - 1) % WIDEST], bits),
    }
}
