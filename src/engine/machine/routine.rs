//! The instructions that take many registers, or that take the games one at a time.
//!
//! A lane that is idle may hold anything, so none of these trusts its input. One that takes a mask as its
//! first register leaves the other lanes' results unspecified, and their random streams untouched.

use super::draw::{below, draw, random};
use super::sow::sow;
use super::vector::Vector;
use super::{Backlog, Beam, Column, Flow, Host, Origins, Pathfinder, Walks, starts};
use crate::board::bits_of;
use crate::engine::state::{Fault, Move, pick_shift};
use crate::language::tree::scaled;
use std::sync::Arc;

/// What `Lookup` gives past the end of its table. No word has a bit of this index.
pub(in crate::engine) const MISSING: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) enum Routine {
    /// Start and bounds; gives the cells reached, and those beside them.
    Flood(Arc<Flow>),
    /// Mask, start and bounds; gives whether the goal is reached.
    Pathfinder(Arc<Pathfinder>),
    /// Start and the cells to look through; gives the cells seen.
    Ray(Arc<Beam>),
    /// Mask and words; gives how many bits they hold, and the index of one drawn uniformly. With no bits, nothing is
    /// drawn and the index is past them all. A third result is scratch.
    Draw,
    /// A bound below 2^32; gives a number below it. A bound of 0 draws nothing and gives 0.
    Below,
    /// Mask; gives 63 random bits.
    Random,
    /// Mask, the index of a candidate and the words that `Back::starts` speaks of; gives the cell of the candidate,
    /// and the cell that its move comes from.
    Locate(Arc<Origins>),
    /// Mask and two single cells; gives the cells between them.
    Between(Arc<Walks>),
    /// An index; gives that entry.
    Lookup(Arc<[u64]>),
    /// A pit, the cells to sow along and the seeds; gives the cells of the last lap, the last cell, and the
    /// number of whole laps in every byte.
    Sow { clockwise: bool },
    /// Three numbers; gives `Term::Scaled` of them, and whether that overflows.
    Scale,
    /// Mask, a move and an index; gives the code of that pick.
    Picked,
    /// Mask, a move, an index below `INLINE_PICKS` and a code; gives the move with that pick.
    Append,
    /// An index; gives that one of the host's rolls, and whether there is none.
    Rolled,
    /// Mask, key and how far to look back; gives the number of repeats.
    Repeats { whole: bool, skip: usize },
    /// Mask and keys; adds them to the lane's history.
    Remember,
    /// Works on the backlog of the search of this number.
    Backlog(usize, Backlog),
    /// Mask; tells the host of a fault there.
    Fail(Fault),
}

impl Routine {
    /// Whether it must run just as often as it is written.
    pub fn has_effect(&self) -> bool {
        use Routine::*;
        matches!(self, Draw | Below | Random | Remember | Backlog(..) | Fail(_))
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
    /// The routines that are seldom in a hot loop, compiled once for all processors.
    #[inline(never)]
    fn run_rarely<const N: usize>(&self, registers: &[Column<N>], host: &Host<'_>) {
        for lane in 0..N {
            let from = |at: usize| registers[self.from[at]].0[lane].get().cast_signed();
            let value = match self.routine {
                Routine::Scale => scaled(from(0), from(1), from(2)),
                _ => host.rolls.get(from(0) as usize).copied(),
            };
            registers[self.to[0]].0[lane].set(value.unwrap_or(0).cast_unsigned());
            registers[self.to[1]].0[lane].set(u64::from(value.is_none()).wrapping_neg());
        }
    }

    #[inline(always)]
    pub(super) fn run<const N: usize, V: Vector>(&self, registers: &[Column<N>], stream: usize, host: &mut Host<'_>) {
        let (from, to) = (|at: usize| &registers[self.from[at]], |at: usize| &registers[self.to[at]]);
        match &self.routine {
            Routine::Flood(flow) => flow.fill::<N, V>(registers, &self.from, &self.to),
            Routine::Pathfinder(finder) => finder.follow(from(0).flags::<V>(), registers, &self.from, self.to[0]),
            Routine::Ray(beam) => beam.cast::<N, V>(registers, &self.from, &self.to),
            Routine::Draw => draw::<N, V>(registers, &registers[stream..stream + 2], &self.from, &self.to),
            Routine::Below => {
                let (streams, bounds, drawn) = (&registers[stream..stream + 2], from(0), to(0));
                for at in starts::<N, V>() {
                    below::<N, V>(streams, at, bounds.get(at), drawn);
                }
            }
            Routine::Random => {
                let (streams, mask, drawn) = (&registers[stream..stream + 2], from(0), to(0));
                for at in starts::<N, V>() {
                    drawn.set(at, random::<N, V>(streams, at, mask.get(at)) >> 1);
                }
            }
            Routine::Locate(origins) => origins.locate(from(0).flags::<V>(), registers, &self.from, &self.to),
            Routine::Between(walks) => walks.between(from(0).flags::<V>(), registers, &self.from, &self.to),
            Routine::Lookup(table) => {
                for (entry, index) in to(0).0.iter().zip(&from(0).0) {
                    entry.set(table.get(index.get() as usize).copied().unwrap_or(MISSING));
                }
            }
            Routine::Sow { clockwise } => sow::<N, V>(registers, &self.from, &self.to, *clockwise),
            Routine::Scale | Routine::Rolled => self.run_rarely(registers, host),
            Routine::Picked => {
                let (words, indices, codes) = ([&from(1).0, &from(2).0], &from(3).0, &to(0).0);
                for lane in bits_of(from(0).flags::<V>()).map(|lane| lane % N) {
                    let given = Move([words[0][lane].get(), words[1][lane].get()]);
                    codes[lane].set(given.code(indices[lane].get() as usize).into());
                }
            }
            Routine::Append => {
                let (before, after) = ([from(1), from(2)], [to(0), to(1)]);
                for at in starts::<N, V>() {
                    after[0].set::<V>(at, before[0].get(at));
                    after[1].set::<V>(at, before[1].get(at));
                }
                let (indices, codes) = (&from(3).0, &from(4).0);
                for lane in bits_of(from(0).flags::<V>()).map(|lane| lane % N) {
                    let index = indices[lane].get() as usize;
                    after[index / 4 % 2].0[lane].update(|word| word | codes[lane].get() << pick_shift(index));
                }
            }
            Routine::Repeats { whole, skip } => {
                host.past.count_each(from(0).flags::<V>(), *whole, *skip, [&from(1).0, &from(2).0, &to(0).0]);
            }
            Routine::Remember => host.past.push_each(from(0).flags::<V>(), [&from(1).0, &from(2).0]),
            Routine::Backlog(search, step) => {
                step.run(*search, from(0).flags::<V>(), registers, [&self.from, &self.to])
            }
            Routine::Fail(fault) => {
                if let Some(lane) = bits_of(from(0).flags::<V>()).next() {
                    host.fault.get_or_insert((lane, *fault));
                }
            }
        }
    }
}
