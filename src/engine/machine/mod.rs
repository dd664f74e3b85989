//! The interpreter. A register is a column of 64-bit words, one for each game in a block, so that an
//! instruction is decoded once for the whole block and its loop vectorises.
//!
//! It knows words only: the compiler splits wide sets, and turns conditions into masks of all ones or all zeros.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backlog;
mod draw;
mod flood;
mod instruction;
mod pathfinder;
mod processor;
mod ray;
mod registers;
mod routine;
mod sow;
mod vector;
mod walks;

pub(super) use backlog::Backlog;
pub(super) use flood::{Flow, Hop, hops};
pub(super) use instruction::{Code, Instruction, Operation};
pub(super) use pathfinder::Pathfinder;
pub(super) use processor::Processor;
pub(crate) use processor::in_vectors;
pub(super) use ray::Beam;
pub(super) use registers::{FEW_LANES, LANES, Memory, Registers, block_for};
pub(super) use routine::{Call, MISSING, Routine};
pub(super) use vector::EVERY_BYTE;
pub(super) use walks::{Back, Origins, Walks};

use super::state::{Fault, Keys};
use crate::board::bits_of;
use registers::{Column, starts};
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use vector::Vector;

/// The number of queues that a program can send lanes to.
pub(super) const QUEUES: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Program {
    instructions: Vec<Instruction>,
    /// More than any register that they name.
    reach: usize,
    pub calls: Vec<Call>,
    /// How many registers it uses.
    pub registers: usize,
    /// The fixed registers that it reads.
    pub inputs: Vec<usize>,
    /// Where its results are once it has run.
    pub outputs: Vec<usize>,
    /// The first of the two registers that hold each game's random stream.
    pub stream: usize,
    /// Where `Code::Mark` writes, for a profiler to read.
    pub mark: Option<Arc<AtomicUsize>>,
}

impl Program {
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    pub fn with_instructions(self, instructions: Vec<Instruction>) -> Program {
        let reach = instructions.iter().flat_map(Instruction::registers).max().map_or(0, |last| last as usize + 1);
        Program { instructions, reach, ..self }
    }
}

/// The earlier positions of each game in a block.
pub(super) trait Past {
    /// How often a key is among `within` entries, after the latest `skip`.
    fn count(&self, lane: usize, whole: bool, key: u64, skip: usize, within: usize) -> u64;
    fn push(&mut self, lane: usize, keys: Keys);

    /// `count` for some lanes, given the keys and how far to look back. One call spares a look-up for each lane.
    fn count_each(&self, lanes: u64, whole: bool, skip: usize, [keys, within, counts]: [&[Cell<u64>]; 3]) {
        for lane in bits_of(lanes) {
            let within = usize::try_from(within[lane].get().cast_signed().max(0)).unwrap_or(usize::MAX);
            counts[lane].set(self.count(lane, whole, keys[lane].get(), skip, within));
        }
    }

    fn push_each(&mut self, lanes: u64, [boards, positions]: [&[Cell<u64>]; 2]) {
        bits_of(lanes).for_each(|lane| self.push(lane, [boards[lane].get(), positions[lane].get()]));
    }
}

/// What a program can reach beyond its registers. Sets of lanes have a bit for each.
pub(super) struct Host<'a> {
    /// The lanes to work on.
    pub lanes: u64,
    /// Those of them that are not yet sent to a queue.
    unsent: u64,
    pub past: &'a mut dyn Past,
    /// The values of the dice, where they are given.
    pub rolls: &'a [i64],
    /// The lanes in each queue, to which the program adds.
    pub queues: &'a mut [u64; QUEUES],
    /// A bit for each queue that it has added to.
    pub sent: u32,
    /// The first fault that it met, and the lane.
    pub fault: Option<(usize, Fault)>,
}

impl<'a> Host<'a> {
    #[inline(always)]
    fn send(&mut self, queue: usize, lanes: u64) {
        let lanes = lanes & self.unsent;
        self.queues[queue % QUEUES] |= lanes;
        self.sent |= u32::from(lanes != 0) << (queue % QUEUES);
        self.unsent ^= lanes;
    }

    #[inline(always)]
    pub fn new(lanes: u64, past: &'a mut dyn Past, queues: &'a mut [u64; QUEUES]) -> Host<'a> {
        Host { lanes, unsent: lanes, past, rolls: &[], queues, sent: 0, fault: None }
    }
}

/// Runs a program. All that it calls is inlined, so as to be compiled for the caller's processor.
#[inline(always)]
fn interpret<const N: usize, V: Vector>(program: &Program, registers: &[Column<N>], host: &mut Host<'_>) {
    let (instructions, mut next) = (program.instructions(), 0);
    assert!(program.reach <= registers.len());
    while let Some(instruction) = instructions.get(next) {
        next += 1;
        // SAFETY: every register that it names is below `reach`.
        unsafe { instruction::execute::<N, V>(instruction, &mut next, program, registers, host) };
    }
}
