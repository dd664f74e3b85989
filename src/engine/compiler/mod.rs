//! Compiles checked rules to programs for the machine. One program serves for one game or for a block.

mod algebra;
mod assemble;
mod builder;
mod candidates;
mod expression;
mod passes;
mod queries;
mod script;
mod search;
mod sets;

pub(super) use candidates::Offer;
pub(super) use passes::{JOINT, OVER, ROLL, UNDRAWN, policy_code};
pub(super) use queries::Trust;

use super::head::Head;
use super::layout::Layout;
use super::machine::{Flow, Hop, Program};
use crate::board::{Colour, Way};
use crate::language::Description;
use crate::language::tree::Local;
use builder::{Builder, Node, ONES, Word, Words};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The fixed registers that follow a position's words.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// 0, 1, or 2 for both.
    Mover,
    Moves,
    /// Set while `start` is still to run.
    BeforeStart,
    /// Two registers.
    Stream,
    /// Set to make an optional chain ask for another link.
    Greedy = 5,
    /// Which pass a lane of a playout waits for.
    Status,
    /// The draws that have failed since the last move.
    Tries,
    Cap,
    /// Two registers: the policy of each colour.
    Policies,
    /// One register for each die.
    Rolls = 11,
}

/// A description with what has been proved about it.
pub(super) struct Plan {
    pub description: Arc<Description>,
    pub layout: Layout,
    /// For each colour and rule.
    pub heads: [Vec<Head>; 2],
    /// The options of each `pick` that is not of a cell, by its local.
    pub options: BTreeMap<Local, Vec<usize>>,
}

impl Plan {
    pub fn new(description: Arc<Description>, layout: Layout) -> Plan {
        let heads = description.sides.each_ref().map(|side| {
            side.moves.iter().map(|script| Head::of(&[script, &side.after[..]].concat(), &description)).collect()
        });
        let mut options = BTreeMap::new();
        description
            .sides
            .iter()
            .flat_map(|side| &side.moves)
            .for_each(|script| script::list_options(script, &mut options));
        Plan { description, layout, heads, options }
    }

    pub fn slot(&self, slot: Slot) -> usize {
        self.layout.words + slot as usize
    }

    fn compiler(&self) -> (Compiler<'_>, Frame) {
        let mut code = Builder::new();
        let words = (0..self.layout.words).map(|register| code.input(register)).collect();
        let [mover, moves, before_start] =
            [Slot::Mover, Slot::Moves, Slot::BeforeStart].map(|slot| code.input(self.slot(slot)));
        let frame = Frame { words, mover, moves, before_start, ..Frame::blank() };
        (
            Compiler { plan: self, code, hops: FxHashMap::default(), flows: FxHashMap::default(), rolls: Vec::new() },
            frame,
        )
    }
}

/// The state at a point in a script, in every lane.
#[derive(Clone)]
struct Frame {
    /// The position's words.
    words: Vec<Word>,
    locals: BTreeMap<Local, Words>,
    /// Whether every pick and `require` so far has been met.
    alive: Word,
    again: Word,
    /// The number of picks made.
    picks: Word,
    /// Why a move that is not alive may yet be legal; see `script::Picks`.
    pending: Words,
    preferred: Vec<Words>,

    /// The lanes that are at this point. A script changes none of what follows.
    here: Word,
    mover: Word,
    moves: Word,
    before_start: Word,
    /// The colour whose move is being made.
    moving: Option<Colour>,
}

impl Frame {
    fn blank() -> Frame {
        let zero = builder::ZERO;
        Frame {
            words: Vec::new(),
            locals: BTreeMap::new(),
            alive: ONES,
            again: zero,
            picks: zero,
            pending: Words::new(),
            preferred: Vec::new(),
            here: ONES,
            mover: zero,
            moves: zero,
            before_start: zero,
            moving: None,
        }
    }

    /// Every word that a script can change.
    fn changing(&mut self) -> impl Iterator<Item = &mut Word> {
        let flags = [&mut self.alive, &mut self.again, &mut self.picks];
        self.words.iter_mut().chain(flags).chain(&mut self.pending).chain(self.locals.values_mut().flatten())
    }

    /// Forgets the names that a block has bound.
    fn leave(&mut self, outer: &Frame) {
        self.locals.retain(|local, _| outer.locals.contains_key(local));
        self.here = outer.here;
    }
}

struct Compiler<'a> {
    plan: &'a Plan,
    code: Builder,
    hops: FxHashMap<Vec<Way>, Arc<[Hop]>>,
    flows: FxHashMap<Vec<Way>, Arc<Flow>>,
    /// The value of each die.
    rolls: Vec<Word>,
}

impl Compiler<'_> {
    fn finish(self, outputs: &[Word]) -> Program {
        self.code.assemble(
            outputs,
            self.plan.slot(Slot::Rolls) + self.plan.description.dice.len(),
            self.plan.slot(Slot::Stream),
        )
    }

    fn slot(&mut self, slot: Slot) -> Word {
        self.code.input(self.plan.slot(slot))
    }

    fn store_words(&mut self, mask: Word, frame: &Frame) {
        frame.words.iter().enumerate().for_each(|(register, &word)| self.code.store(register, mask, word));
    }

    /// Builds something that only the lanes of a condition need, and that is skipped if there are none.
    fn only_if<T>(&mut self, condition: Word, frame: &Frame, body: impl FnOnce(&mut Self, Frame) -> T) -> T {
        let here = self.code.and(frame.here, condition);
        let open = (condition != ONES).then(|| self.code.open(here, false));
        let result = body(self, Frame { here, ..frame.clone() });
        open.into_iter().for_each(|open| self.code.close(open));
        result
    }

    /// One frame where a condition holds, and the other elsewhere.
    fn merge(&mut self, condition: Word, mut yes: Frame, no: &mut Frame) {
        yes.leave(no);
        for (no, yes) in no.changing().zip(yes.changing()) {
            *no = self.code.select(condition, *yes, *no);
        }
    }

    /// Repeats a body in each lane for as long as `going`, and then the mask that the body gives, is set.
    /// The body gets the lanes that are still going, and changes the carried words.
    fn repeat(&mut self, going: Word, carried: &mut [Word], body: impl FnOnce(&mut Self, Word, &mut [Word]) -> Word) {
        let first = carried.to_vec();
        carried.iter_mut().for_each(|word| *word = self.code.push(Node::Variable(*word)));
        let going = self.code.push(Node::Variable(going));
        let open = self.code.open(going, true);
        let mut next = carried.to_vec();
        let more = body(self, going, &mut next);
        let still = self.code.and(going, more);
        self.code.assign(
            carried.iter().zip(&next).map(|(&word, &next)| (word, going, next)).chain([(going, ONES, still)]).collect(),
        );
        self.code.close(open);
        // What the body left alone is still known by its first value, which may be a constant.
        for ((word, next), first) in carried.iter_mut().zip(next).zip(first) {
            if *word == next {
                *word = first;
            }
        }
    }
}
