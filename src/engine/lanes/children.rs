//! The positions one move on from one position, side by side, for a search that only needs to value them.

use super::listing::Counts;
use super::past::Shared;
use super::{Compiled, Formula};
use crate::board::Colour;
use crate::engine::compiler::{Care, Pass, Queue, Register};
use crate::engine::machine::{Host, LANES, Memory, QUEUES, block_for};
use crate::engine::state::{Move, Passing, Position, mover_code};

/// Registers for children, kept from one use to the next.
#[derive(Default)]
pub(crate) struct Nursery(Memory);

/// Each method gives `None` on a fault, which making the children one at a time will then tell of.
pub(crate) struct Children<'a> {
    compiled: &'a Compiled,
    memory: &'a mut Memory,
    width: usize,
    past: Shared<'a, LANES>,
    /// How many of the moves were made.
    pub count: usize,
    /// A bit for each child in which a player is to choose. Only these are measured.
    pub open: u64,
    /// Those of them in which that is the second colour.
    pub second: u64,
}

impl Nursery {
    /// Makes the first of some legal moves, as many as suit a block. None of them is the swap.
    pub(in crate::engine) fn raise<'a>(
        &'a mut self,
        compiled: &'a Compiled,
        position: &'a Position,
        moves: &[Move],
        cap: u32,
    ) -> Option<Children<'a>> {
        let (plan, colour, width) = (&*compiled.plan, position.mover?, block_for(moves.len()));
        let (program, count) = (plan.program(Pass::Make(colour, Care::Exact)), moves.len().min(width));
        let registers = self.0.registers(width, program.registers);
        position.words.iter().enumerate().for_each(|(register, &word)| registers.fill(register, word));
        registers.fill(plan.register(Register::Mover), mover_code(position.mover));
        registers.fill(plan.register(Register::Moves), position.moves.into());
        registers.fill(plan.register(Register::Cap), cap.into());
        registers.fill(plan.register(Register::BeforeStart), 0);
        for word in 0..2 {
            let column = registers.column(plan.chosen(colour, 0) + word);
            column.iter().zip(moves).for_each(|(register, chosen)| register.set(chosen.0[word]));
        }
        let (mut past, mut queues) = (Shared { history: &position.history, added: None }, [0; QUEUES]);
        let mut host = Host::new(u64::MAX >> (64 - count), &mut past, &mut queues);
        compiled.processor.run(program, registers, &mut host);
        host.fault.is_none().then_some(())?;
        let [first, second] = Colour::BOTH.map(|mover| queues[Queue::Choose(mover).index()]);
        Some(Children { compiled, memory: &mut self.0, width, past, count, open: first | second, second })
    }
}

impl Children<'_> {
    /// Copies a child's fields, as [`Position::packed`] has them.
    #[inline]
    pub fn pack(&mut self, child: usize, words: &mut [u64]) {
        let registers = self.memory.registers(self.width, words.len());
        words.iter_mut().enumerate().for_each(|(register, word)| *word = registers.get(register, child));
    }

    /// Tells `each` a child's index and a formula's two numbers for it.
    #[inline]
    pub(in crate::engine) fn read(&mut self, formula: &Formula, mut each: impl FnMut(usize, [i64; 2])) -> Option<()> {
        let (registers, mut queues) = (self.memory.registers(self.width, formula.0.registers), [0; QUEUES]);
        let mut host = Host::new(self.open, &mut self.past, &mut queues);
        self.compiled.processor.run(&formula.0, registers, &mut host);
        host.fault.is_none().then_some(())?;
        let [first, second] = [0, 1].map(|output| &registers.column(formula.0.outputs[output])[..self.count]);
        for (child, (first, second)) in first.iter().zip(second).enumerate() {
            each(child, [first.get().cast_signed(), second.get().cast_signed()]);
        }
        Some(())
    }

    /// How many moves a colour has in each child, or would have if it were to move.
    pub fn count_moves(&mut self, colour: Colour) -> Option<[usize; LANES]> {
        let registers = self.memory.registers(self.width, self.compiled.plan.program(Pass::Offers(colour)).registers);
        let (mut counts, _passing) = (Counts([0; LANES]), Passing::begin());
        self.compiled.list_lanes(registers, self.open, colour, &mut self.past, &mut counts).ok()?;
        Some(counts.0)
    }
}
