//! The instructions that take many registers, or that take the games one at a time.
//!
//! A lane that is idle may hold anything, so none of these trusts its input. One that takes a mask as its
//! first register leaves the other lanes' results unspecified, and their random streams untouched.

use super::draw::{draw, random};
use super::vector::Vector;
use super::{Column, Flow, Surroundings, starts};
use crate::board::{Cell, Way, bits_of};
use std::sync::Arc;

/// What `Picked` gives past a move's last pick.
pub(in crate::engine) const NO_PICK: u64 = u16::MAX as u64;

/// How to get from the cell that a move goes to back to the cell that it comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Back {
    pub way: Way,
    /// For a slide, where the words of the pieces that can make it start among the registers.
    pub sliders: Option<usize>,
}

impl Back {
    #[inline(always)]
    pub fn origin(&self, to: Cell, word: impl Fn(usize) -> u64) -> Option<Cell> {
        let mut cell = self.way.next(to)?;
        while self.sliders.is_some_and(|first| word(first + cell.index() / 64) >> (cell.index() % 64) & 1 == 0)
            && cell != to
        {
            cell = self.way.next(cell)?;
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
    backs: Vec<Option<Back>>,
}

const SLIDES: u16 = u16::MAX;

impl Origins {
    /// Each word is given by the cell of its lowest bit, and its way back.
    pub fn new(words: Vec<(usize, Option<Back>)>, slots: usize) -> Origins {
        let ends = |to: Cell, back: &Option<Back>| match back {
            Some(Back { sliders: Some(_), .. }) => [to.0, SLIDES],
            Some(back) => [to.0, back.way.next(to).unwrap_or(to).0],
            None => [to.0; 2],
        };
        let cells = words
            .iter()
            .flat_map(|(first, back)| (0..64).map(move |bit| ends(Cell::at((first + bit).min(slots - 1)), back)));
        Origins { cells: cells.collect(), backs: words.into_iter().map(|(_, back)| back).collect() }
    }
}

/// For each pair of cells, the way of the shortest straight walk from one to the other.
#[derive(Debug, PartialEq, Eq)]
pub(in crate::engine) struct Walks {
    ways: Vec<Way>,
    slots: usize,
    table: Vec<u8>,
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
        Walks { ways: ways.to_vec(), slots, table }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) enum Routine {
    /// Start and bounds; gives the cells reached, and those beside them.
    Flood(Arc<Flow>),
    /// Mask and words; gives how many bits they hold, and the word and the bit of one drawn uniformly.
    /// With no bits, nothing is drawn and the bit is 0. A fourth result is scratch.
    Draw,
    /// Mask; gives 63 random bits.
    Random,
    /// Mask, word, bit and sliders; gives the cell of the bit, and the cell that the move comes from.
    Locate(Arc<Origins>),
    /// Mask and two single cells; gives the cells between them.
    Between(Arc<Walks>),
    /// A pit, the cells to sow along and the seeds; gives the cells of the last lap, the last cell, and the
    /// number of whole laps in every byte.
    Sow { clockwise: bool },
    /// Three numbers; gives the first times the second over the third.
    Scaled,
    /// Gives the rule of the lane's move.
    Rule,
    /// An index; gives that pick of the lane's move.
    Picked,
    /// Mask, key and how far to look back; gives the number of repeats.
    Repeats { whole: bool, skip: usize },
    /// Mask and keys; adds them to the lane's history.
    Remember,
    /// Mask; tells the caller of these lanes.
    Flag,
}

impl Routine {
    /// Whether it must run just as often as it is written.
    pub fn has_effect(&self) -> bool {
        matches!(self, Routine::Draw | Routine::Random | Routine::Remember | Routine::Flag)
    }
}

/// A routine with its registers. None of its results shares a register with its input.
#[derive(Debug)]
pub(in crate::engine) struct Call {
    pub routine: Routine,
    pub from: Vec<usize>,
    pub to: Vec<usize>,
}

impl Call {
    #[inline(always)]
    fn sow<const N: usize, V: Vector>(&self, registers: &[Column<N>], clockwise: bool) {
        let [pits, routes, seeds] =
            [&registers[self.from[0]].0, &registers[self.from[1]].0, &registers[self.from[2]].0];
        let [dealt, lasts, laps] = [&registers[self.to[0]].0, &registers[self.to[1]].0, &registers[self.to[2]].0];
        for lane in 0..N {
            let (along, seeds) = (routes[lane].get(), seeds[lane].get() as u32 & 0xff);
            let stops = along.count_ones().max(1);
            let (whole, index) =
                if seeds <= stops { (0, seeds.wrapping_sub(1)) } else { ((seeds - 1) / stops, (seeds - 1) % stops) };
            // Turned so that the route begins at the lowest bit, or for a clockwise one at the highest.
            let turn = pits[lane].get().trailing_zeros() + u32::from(!clockwise);
            let route = if seeds == 0 { 0 } else { along.rotate_right(turn) };
            let last = V::nth_bit(route, u64::from(if clockwise { (stops - 1).wrapping_sub(index) } else { index }));
            let lap = route & if clockwise { last.wrapping_neg() } else { last | last.wrapping_sub(1) };
            dealt[lane].set(lap.rotate_left(turn));
            lasts[lane].set(last.rotate_left(turn));
            laps[lane].set(u64::from(whole) * 0x0101_0101_0101_0101);
        }
    }

    fn between<const N: usize>(&self, registers: &[Column<N>], lanes: u64, walks: &Walks) {
        let width = self.to.len();
        self.to.iter().for_each(|&to| registers[to].fill(0));
        for lane in bits_of(lanes) {
            let cell = |words: &[usize]| {
                words
                    .iter()
                    .enumerate()
                    .find_map(|(word, &at)| Some(64 * word + bits_of(registers[at].0[lane].get()).next()?))
            };
            let ends = cell(&self.from[1..=width])
                .zip(cell(&self.from[1 + width..]))
                .filter(|&(from, to)| from.max(to) < walks.slots);
            let Some((from, to)) = ends else { continue };
            let way = walks.ways.get(usize::from(walks.table[from * walks.slots + to]));
            for cell in
                way.into_iter().flat_map(|way| way.walk(Cell::at(from))).map(Cell::index).take_while(|&cell| cell != to)
            {
                registers[self.to[cell / 64]].0[lane].update(|word| word | 1 << (cell % 64));
            }
        }
    }

    #[inline(always)]
    pub(super) fn run<const N: usize, V: Vector>(
        &self,
        registers: &[Column<N>],
        stream: usize,
        surroundings: &mut Surroundings<'_>,
    ) {
        let (from, to) = (|at: usize| &registers[self.from[at]], |at: usize| &registers[self.to[at]]);
        match &self.routine {
            Routine::Flood(flow) => flow.fill::<N, V>(registers, &self.from, &self.to),
            Routine::Draw => draw::<N, V>(registers, &registers[stream..stream + 2], &self.from, &self.to),
            Routine::Random => {
                for at in starts::<N, V>() {
                    to(0).set(at, random::<N, V>(&registers[stream..stream + 2], at, from(0).get(at)) >> 1);
                }
            }
            Routine::Locate(origins) => {
                let (which, bits, targets, sources) = (&from(1).0, &from(2).0, &to(0).0, &to(1).0);
                for lane in bits_of(from(0).flags::<V>()) {
                    let word = which[lane].get() as usize;
                    let at = word.wrapping_mul(64) | bits[lane].get().trailing_zeros() as usize & 63;
                    let [target, mut source] = origins.cells.get(at).copied().unwrap_or_default();
                    if let (SLIDES, Some(Some(back))) = (source, origins.backs.get(word)) {
                        source =
                            back.origin(Cell(target), |at| from(3 + at).0[lane].get()).map_or(target, |cell| cell.0);
                    }
                    targets[lane].set(u64::from(target));
                    sources[lane].set(u64::from(source));
                }
            }
            Routine::Between(walks) => self.between(registers, from(0).flags::<V>(), walks),
            Routine::Sow { clockwise: true } => self.sow::<N, V>(registers, true),
            Routine::Sow { clockwise: false } => self.sow::<N, V>(registers, false),
            Routine::Scaled => {
                for lane in 0..N {
                    let [a, b, c] = [0, 1, 2].map(|at| from(at).0[lane].get() as i64);
                    to(0).0[lane].set(crate::language::tree::scaled(a, b, c).unwrap_or(0) as u64);
                }
            }
            Routine::Rule => {
                to(0).fill(NO_PICK);
                to(0).0.iter().zip(surroundings.moves).for_each(|(rule, given)| rule.set(u64::from(given.rule)));
            }
            Routine::Picked => {
                for ((pick, index), given) in to(0).0.iter().zip(&from(0).0).zip(surroundings.moves) {
                    pick.set(given.codes().get(index.get() as usize).map_or(NO_PICK, |&code| u64::from(code)));
                }
            }
            Routine::Repeats { whole, skip } => {
                let (keys, within, counts) = (&from(1).0, &from(2).0, &to(0).0);
                for lane in bits_of(from(0).flags::<V>()) {
                    let within = usize::try_from(within[lane].get().cast_signed().max(0)).unwrap_or(usize::MAX);
                    counts[lane].set(surroundings.past.count(lane, *whole, keys[lane].get(), *skip, within));
                }
            }
            Routine::Remember => {
                let (boards, positions) = (&from(1).0, &from(2).0);
                bits_of(from(0).flags::<V>())
                    .for_each(|lane| surroundings.past.push(lane, [boards[lane].get(), positions[lane].get()]));
            }
            Routine::Flag => surroundings.flagged |= from(0).flags::<V>(),
        }
    }
}
