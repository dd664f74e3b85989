//! Steps on a bitboard, and filling along them.

use super::vector::Vector;
use super::{Column, starts};
use crate::board::Way;
use std::collections::BTreeMap;

/// The most words in a set: a triangle of 1,024 cells lies in 31.
pub(super) const WIDEST: usize = 32;

/// Some cells' steps as one shift: from word `from`, by so many bits upward, onto `mask` in word `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Hop {
    pub to: usize,
    pub from: usize,
    pub by: i32,
    pub mask: u64,
}

/// Any steps on any board, as few shifts.
pub(in crate::engine) fn hops(ways: &[Way]) -> Vec<Hop> {
    let mut masks: BTreeMap<(usize, usize, i32), u64> = BTreeMap::new();
    for (from, to) in ways.iter().flat_map(Way::steps).map(|(from, to)| (from.index(), to.index())) {
        *masks.entry((to / 64, from / 64, (to % 64) as i32 - (from % 64) as i32)).or_default() |= 1 << (to % 64);
    }
    masks.into_iter().map(|((to, from, by), mask)| Hop { to, from, by, mask }).collect()
}

/// A source word, a distance and a mask.
type Shift = (usize, u32, u64);

/// For each word, the shifts to the left and to the right that lead into it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Flow(Vec<[Vec<Shift>; 2]>);

impl Flow {
    pub fn new(ways: &[Way], width: usize) -> Flow {
        let mut words = vec![[Vec::new(), Vec::new()]; width];
        for Hop { to, from, by, mask } in hops(ways) {
            words[to][usize::from(by < 0)].push((from, by.unsigned_abs(), mask));
        }
        Flow(words)
    }

    /// Takes the start and the cells to stay within, and gives the cells reached and all those beside them.
    #[inline(always)]
    pub(super) fn fill<const N: usize, V: Vector>(&self, registers: &[Column<N>], from: &[usize], to: &[usize]) {
        match &self.0[..] {
            [[lefts, rights]] => fill_word::<N, V>(lefts, rights, registers, from, to),
            [_, _] => self.fill_words::<N, V, 2>(registers, from, to),
            words if words.len() <= 8 => self.fill_words::<N, V, 8>(registers, from, to),
            _ => self.fill_words::<N, V, WIDEST>(registers, from, to),
        }
    }

    #[inline(always)]
    fn fill_words<const N: usize, V: Vector, const W: usize>(
        &self,
        registers: &[Column<N>],
        from: &[usize],
        to: &[usize],
    ) {
        let (width, nothing) = (if W == 2 { W } else { self.0.len() }, V::splat(0));
        let (mut reached, mut within, mut border) = ([nothing; W], [nothing; W], [nothing; W]);
        for at in starts::<N, V>() {
            let mut fresh = nothing;
            for word in 0..width {
                within[word] = registers[from[width + word]].get(at);
                (reached[word], border[word]) = (within[word] & registers[from[word]].get(at), nothing);
                fresh = fresh | reached[word];
            }
            while fresh.any() {
                fresh = nothing;
                for (word, [lefts, rights]) in self.0[..width].iter().enumerate() {
                    let mut beside = nothing;
                    for &(from, by, mask) in lefts {
                        beside = beside | reached[from % W] << by & V::splat(mask);
                    }
                    for &(from, by, mask) in rights {
                        beside = beside | reached[from % W] >> by & V::splat(mask);
                    }
                    let new = beside & within[word % W] & !reached[word % W];
                    (reached[word % W], border[word % W], fresh) = (reached[word % W] | new, beside, fresh | new);
                }
            }
            for word in 0..width {
                registers[to[word]].set(at, reached[word]);
                registers[to[width + word]].set(at, border[word]);
            }
        }
    }
}

/// A set of one word stays in the processor's registers. The six steps of hexagons are unrolled.
#[inline(always)]
fn fill_word<const N: usize, V: Vector>(
    lefts: &[Shift],
    rights: &[Shift],
    registers: &[Column<N>],
    from: &[usize],
    to: &[usize],
) {
    let (start, bounds, all_reached, borders) =
        (&registers[from[0]], &registers[from[1]], &registers[to[0]], &registers[to[1]]);
    for at in starts::<N, V>() {
        let within = bounds.get::<V>(at);
        let (mut reached, mut beside) = (within & start.get(at), V::splat(0));
        let mut fresh = reached;
        while fresh.any() {
            beside = if let (&[a, b, c], &[d, e, f]) = (lefts, rights) {
                let left =
                    reached << a.1 & V::splat(a.2) | reached << b.1 & V::splat(b.2) | reached << c.1 & V::splat(c.2);
                left | reached >> d.1 & V::splat(d.2) | reached >> e.1 & V::splat(e.2) | reached >> f.1 & V::splat(f.2)
            } else {
                let mut beside = V::splat(0);
                for &(_, by, mask) in lefts {
                    beside = beside | reached << by & V::splat(mask);
                }
                for &(_, by, mask) in rights {
                    beside = beside | reached >> by & V::splat(mask);
                }
                beside
            };
            fresh = beside & within & !reached;
            reached = reached | fresh;
        }
        all_reached.set(at, reached);
        borders.set(at, beside);
    }
}
