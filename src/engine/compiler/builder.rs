//! Builds a program over single words, in which each value is computed once.
//!
//! There are no branches, only masks. A guard skips its body when no lane needs it, so a value from inside a
//! guard means something only in the lanes of the guard's mask.

use crate::engine::machine::{Code, Operation, Routine};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A word in each lane: an index into the nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Word(pub u32);

pub(super) const ZERO: Word = Word(0);
/// Every bit; as a mask, true.
pub(super) const ONES: Word = Word(1);

pub(super) type Words = SmallVec<[Word; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Repeats {
    Never,
    WhileAny,
    /// Lanes that are left over go on in a later run.
    WhileCrowded,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// The mask of the lanes that the program is run for.
    Lanes,
    /// `Code::Send` or `Code::SendRest`, to a queue.
    Send(usize, Operation, Words),
    /// What a fixed register held when the program began.
    Input(usize),
    Compute(Operation, Words),
    /// Its results are the `Result` nodes that follow it.
    Call(Routine, Words),
    Result(Word),
    /// A value that a loop changes, and its first value.
    Variable(Word),
    /// Gives a variable or an input a new value in the lanes of a mask.
    Assign {
        target: Word,
        mask: Word,
        value: Word,
    },
    /// Opens a guard or a loop, which runs if any lane of the mask is set.
    Open {
        mask: Word,
        repeats: Repeats,
    },
    Close(Word),
}

pub(super) struct Builder {
    pub nodes: Vec<Node>,
    /// For a profiler, the place in the rules that each node serves, and that new nodes will.
    pub places: Vec<usize>,
    pub place: usize,
    known: FxHashMap<Node, Word>,
    /// The fixed registers' new values, which are stored when all else is done.
    pub stores: Vec<(Word, Word, Word)>,
}

pub(super) fn operation(code: Code, constant: u64) -> Operation {
    Operation { code, by: 0, small: [0; 2], constant }
}

impl Builder {
    pub fn new() -> Builder {
        let mut builder = Builder {
            nodes: Vec::new(),
            places: Vec::new(),
            place: 0,
            known: FxHashMap::default(),
            stores: Vec::new(),
        };
        builder.constant(0);
        builder.constant(u64::MAX);
        builder
    }

    pub fn push(&mut self, node: Node) -> Word {
        self.nodes.push(node);
        self.places.push(self.place);
        Word(self.nodes.len() as u32 - 1)
    }

    fn once(&mut self, node: Node) -> Word {
        if let Some(&word) = self.known.get(&node) {
            return word;
        }
        let word = self.push(node.clone());
        self.known.insert(node, word);
        word
    }

    pub fn constant(&mut self, constant: u64) -> Word {
        self.once(Node::Compute(operation(Code::Constant, constant), Words::new()))
    }

    pub fn input(&mut self, register: usize) -> Word {
        self.once(Node::Input(register))
    }

    pub fn store(&mut self, register: usize, mask: Word, value: Word) {
        let target = self.input(register);
        if value != target && mask != ZERO {
            self.stores.push((target, mask, value));
        }
    }

    /// Sends to a queue those lanes of a mask that are not yet sent.
    pub fn send(&mut self, queue: usize, mask: Word) {
        let (mask, unless) = self.inverse_of(mask).map_or((mask, 0), |inner| (inner, u64::MAX));
        let (from, unless) = match self.made_by(mask).map(|(made, from)| (made.code, made.constant, from)) {
            _ if mask == ZERO => return,
            _ if mask == ONES => {
                self.push(Node::Send(queue, operation(Code::SendRest, 0), Words::new()));
                return;
            }
            Some((Code::Meets | Code::And, _, &[a, b])) => ([a, b], unless),
            Some((Code::Any, _, &[a])) => ([a; 2], unless),
            Some((Code::EqualConstant, 0, &[a])) => ([a; 2], !unless),
            _ => ([mask; 2], unless),
        };
        self.push(Node::Send(queue, operation(Code::Send, unless), Words::from_slice(&from)));
    }

    /// How a word is computed, if by one instruction.
    pub fn made_by(&self, word: Word) -> Option<(Operation, &[Word])> {
        if let Node::Compute(operation, from) = &self.nodes[word.0 as usize] { Some((*operation, from)) } else { None }
    }

    pub fn value(&self, word: Word) -> Option<u64> {
        self.made_by(word)
            .filter(|(operation, _)| operation.code == Code::Constant)
            .map(|(operation, _)| operation.constant)
    }

    /// One instruction, or its result if every input is constant.
    pub fn compute(&mut self, operation: Operation, from: &[Word]) -> Word {
        let mut words = [0; 3];
        if from.iter().zip(&mut words).all(|(&from, word)| self.value(from).map(|value| *word = value).is_some()) {
            return self.constant(operation.apply(words));
        }
        self.once(Node::Compute(operation, from.into()))
    }

    pub fn call(&mut self, routine: Routine, from: &[Word], results: usize) -> Words {
        let (effect, node) = (routine.has_effect(), Node::Call(routine, from.into()));
        let (before, call) = (self.nodes.len(), if effect { self.push(node) } else { self.once(node) });
        if self.nodes.len() > before {
            (0..results).for_each(|_| _ = self.push(Node::Result(call)));
        }
        (1..=results as u32).map(|result| Word(call.0 + result)).collect()
    }

    /// Opens a guard or a loop, to be ended by `close`.
    pub fn open(&mut self, mask: Word, repeats: Repeats) -> Word {
        self.push(Node::Open { mask, repeats })
    }

    /// What was computed inside may have been skipped, so it is forgotten.
    pub fn close(&mut self, open: Word) {
        for (index, node) in self.nodes.iter().enumerate().skip(open.0 as usize) {
            let fixed = matches!(node, Node::Input(_) | Node::Compute(Operation { code: Code::Constant, .. }, _));
            if !fixed && self.known.get(node) == Some(&Word(index as u32)) {
                self.known.remove(node);
            }
        }
        self.push(Node::Close(open));
    }

    /// Gives variables new values all at once, each in the lanes of its mask.
    pub fn assign(&mut self, mut changes: Vec<(Word, Word, Word)>) {
        changes.retain(|(target, _, value)| target != value);
        for at in 0..changes.len() {
            let overwritten =
                |word: Word, changes: &[(Word, Word, Word)]| changes[..at].iter().any(|(target, ..)| *target == word);
            if overwritten(changes[at].1, &changes) {
                changes[at].1 = self.push(Node::Variable(changes[at].1));
            }
            if overwritten(changes[at].2, &changes) {
                changes[at].2 = self.push(Node::Variable(changes[at].2));
            }
        }
        changes.into_iter().for_each(|(target, mask, value)| _ = self.push(Node::Assign { target, mask, value }));
    }
}
