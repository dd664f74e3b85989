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
            (2, true) => self.fill::<N, V, 2, true>(registers, from, to),
            (2, false) => self.fill::<N, V, 2, false>(registers, from, to),
            (_, true) => self.fill::<N, V, WIDEST, true>(registers, from, to),
            (_, false) => self.fill::<N, V, WIDEST, false>(registers, from, to),
        }
    }

    /// Kogge and Stone's fill, and then one more step. Words are held in the order that the ray passes them.
    #[inline(always)]
    fn fill<const N: usize, V: Vector, const W: usize, const UP: bool>(
        &self,
        registers: &[Column<N>],
        from: &[usize],
        to: &[usize],
    ) {
        let (width, nothing) = (if W == 2 { W } else { to.len().min(W) }, V::splat(0));
        let word = |index: usize| if UP { index } else { width - 1 - index }.min(width - 1);
        let column = |at: &[usize], index: usize| &registers[at[word(index.min(width - 1))]];
        let sources: [_; W] = std::array::from_fn(|index| column(from, index));
        let through: [_; W] = std::array::from_fn(|index| column(&from[width..], index));
        let results: [_; W] = std::array::from_fn(|index| column(to, index));
        let targets: [u64; W] = std::array::from_fn(|index| self.targets[word(index.min(width - 1))]);
        let (mut reached, mut open) = ([nothing; W], [nothing; W]);
        for at in starts::<N, V>() {
            for index in 0..width {
                (reached[index], open[index]) =
                    (sources[index].get(at), through[index].get::<V>(at) & V::splat(targets[index]));
            }
            for doubling in 0..self.doublings {
                let stride = self.stride << doubling;
                for index in (0..width).rev() {
                    reached[index] = reached[index] | open[index] & shifted::<V, W, UP>(&reached, index, stride);
                    open[index] = open[index] & shifted::<V, W, UP>(&open, index, stride);
                }
            }
            for index in 0..width {
                results[index].set(at, shifted::<V, W, UP>(&reached, index, self.stride) & V::splat(targets[index]));
            }
        }
    }
}

/// One word of a long number that is moved on by some bits.
#[inline(always)]
fn shifted<V: Vector, const W: usize, const UP: bool>(words: &[V; W], index: usize, stride: u32) -> V {
    let (whole, bits, nothing) = (stride as usize / 64, stride % 64, V::splat(0));
    // Two words are told apart by branches, so that they stay in the processor's registers.
    let (near, far) = match (W, index, whole) {
        (2, 0, 0) | (2, 1, 1) => (words[0], nothing),
        (2, 1, 0) => (words[1], words[0]),
        (2, ..) => (nothing, nothing),
        _ if index > whole => (words[(index - whole) % W], words[(index - whole - 1) % W]),
        _ if index == whole => (words[0], nothing),
        _ => (nothing, nothing),
    };
    if UP { near << bits | far >> 1 >> (63 - bits) } else { near >> bits | far << 1 << (63 - bits) }
}
