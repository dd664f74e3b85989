//! Turns built nodes into a program: drops what is never used, and shares registers so that they stay in the cache.

use super::builder::{Builder, Node, ONES, Repeats, Word, Words, operation};
use crate::engine::machine::{Call, Code, Instruction, Program};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

/// A guard with fewer instructions than this costs more than it saves.
const WORTH_SKIPPING: usize = 6;

pub(super) fn reads(node: &Node, nodes: &[Node]) -> Words {
    match node {
        Node::Input(_) | Node::Lanes => Words::new(),
        Node::Compute(_, from) | Node::Call(_, from) | Node::Send(_, _, from) => from.clone(),
        Node::Variable(word) | Node::Open { mask: word, .. } | Node::Result(word) => Words::from_slice(&[*word]),
        Node::Assign { target, mask: ONES, value } if matches!(nodes[target.0 as usize], Node::Input(_)) => {
            Words::from_slice(&[*value])
        }
        Node::Assign { target, mask: ONES, value } => Words::from_slice(&[*target, *value]),
        Node::Assign { target, mask, value } => Words::from_slice(&[*target, *mask, *value]),
        Node::Close(open) => match nodes[open.0 as usize] {
            Node::Open { mask, repeats } if repeats != Repeats::Never => Words::from_slice(&[mask]),
            _ => Words::new(),
        },
    }
}

fn is_loop(node: &Node) -> bool {
    matches!(node, Node::Open { repeats, .. } if *repeats != Repeats::Never)
}

/// Constants and inputs belong to no guard: a constant is made afresh wherever it is not at hand.
fn constant(node: &Node) -> Option<u64> {
    match node {
        Node::Compute(operation, _) if operation.code == Code::Constant => Some(operation.constant),
        _ => None,
    }
}

/// Which nodes bear on the outputs, the fixed registers, or an effect.
pub(super) fn needed(nodes: &[Node], outputs: &[Word]) -> Vec<bool> {
    let mut live = vec![false; nodes.len()];
    outputs.iter().for_each(|output| live[output.0 as usize] = true);
    loop {
        let (before, mut weights) = (live.clone(), vec![0]);
        let mut closes = Vec::new();
        for (index, node) in nodes.iter().enumerate().rev() {
            match node {
                Node::Call(routine, _) => live[index] |= routine.has_effect(),
                Node::Send(..) => live[index] = true,
                Node::Assign { target, .. } => {
                    live[index] |= live[target.0 as usize] || matches!(nodes[target.0 as usize], Node::Input(_))
                }
                Node::Close(_) => {
                    closes.push(index);
                    weights.push(0);
                }
                Node::Open { repeats, .. } => {
                    let (inside, close) = (weights.pop().unwrap_or(0), closes.pop().unwrap_or(index));
                    live[index] = inside >= if *repeats == Repeats::Never { WORTH_SKIPPING } else { 1 };
                    live[close] = live[index];
                    weights.last_mut().into_iter().for_each(|outer| *outer += inside);
                }
                _ => {}
            }
            if live[index] {
                reads(node, nodes).iter().for_each(|word| live[word.0 as usize] = true);
                let weight = match node {
                    Node::Call(..) => WORTH_SKIPPING,
                    Node::Input(_) | Node::Result(_) | Node::Close(_) => 0,
                    _ => usize::from(constant(node).is_none()),
                };
                weights.last_mut().into_iter().for_each(|total| *total += weight);
            }
        }
        if live == before {
            return live;
        }
    }
}

/// The last node that needs each word. What a loop reads from outside lasts until the loop ends.
fn last_uses(nodes: &[Node], live: &[bool], outputs: &[Word]) -> Vec<usize> {
    let mut last: Vec<usize> = (0..nodes.len()).collect();
    let mut loops: Vec<(usize, usize)> = Vec::new();
    for (index, node) in nodes.iter().enumerate().rev().filter(|(index, _)| live[*index]) {
        match node {
            Node::Close(open) if is_loop(&nodes[open.0 as usize]) => loops.push((open.0 as usize, index)),
            open if is_loop(open) => drop(loops.pop()),
            _ => {}
        }
        for word in reads(node, nodes).iter().map(|word| word.0 as usize) {
            let until = loops.iter().find(|(start, _)| *start > word).map_or(index, |(_, end)| *end);
            last[word] = last[word].max(until);
        }
    }
    outputs.iter().for_each(|output| last[output.0 as usize] = usize::MAX);
    last
}

#[derive(Default)]
struct Assembler {
    program: Program,
    instructions: Vec<Instruction>,
    free: Vec<usize>,
    /// The register of each word.
    homes: Vec<usize>,
    /// The registers that hold constants for the instruction in hand.
    borrowed: Vec<usize>,
}

impl Assembler {
    fn take(&mut self) -> usize {
        self.free.pop().unwrap_or_else(|| {
            self.program.registers += 1;
            self.program.registers - 1
        })
    }

    fn emit(&mut self, operation: crate::engine::machine::Operation, to: usize, from: &[usize]) {
        let from = std::array::from_fn(|at| from.get(at).map_or(0, |&register| register as u32));
        self.instructions.push(Instruction { operation, to: to as u32, from });
    }

    fn registers(&mut self, nodes: &[Node], words: &[Word]) -> Vec<usize> {
        let mut register = |word: &Word| match constant(&nodes[word.0 as usize]) {
            Some(value) => {
                let register = self.take();
                self.emit(operation(Code::Constant, value), register, &[]);
                self.borrowed.push(register);
                register
            }
            None => self.homes[word.0 as usize],
        };
        words.iter().map(&mut register).collect()
    }
}

impl Builder {
    /// The first `fixed` registers are the caller's; those from `stream` on hold the random stream.
    pub fn assemble(
        mut self,
        outputs: &[Word],
        fixed: usize,
        stream: usize,
        mark: Option<Arc<AtomicUsize>>,
    ) -> Program {
        // An output that is an input must not see the stores.
        let outputs: Vec<Word> = outputs
            .iter()
            .map(|&output| {
                if self.stores.iter().any(|store| store.0 == output) {
                    self.push(Node::Variable(output))
                } else {
                    output
                }
            })
            .collect();
        let stores = std::mem::take(&mut self.stores);
        self.assign(stores);
        super::fusion::fuse(&mut self.nodes, &outputs);
        let nodes = &self.nodes;
        let live = needed(nodes, &outputs);
        let last = last_uses(nodes, &live, &outputs);
        let mut expiring: Vec<Vec<usize>> = vec![Vec::new(); nodes.len()];
        let mut program = Program::default();
        (program.registers, program.stream, program.mark) = (fixed, stream, mark);
        // A new value of a fixed register is computed straight into it, if the old one is by then not needed.
        let mut straight = vec![None; nodes.len()];
        for node in nodes {
            if let Node::Assign { target, mask: ONES, value } = node
                && let Node::Input(register) = nodes[target.0 as usize]
                && (!live[target.0 as usize] || last[target.0 as usize] <= value.0 as usize)
            {
                straight[value.0 as usize] = Some(register);
            }
        }
        let mut out = Assembler { program, homes: vec![0; nodes.len()], ..Assembler::default() };
        let (mut opened, mut marked) = (Vec::new(), None);
        for (index, node) in nodes.iter().enumerate().filter(|(index, node)| live[*index] && constant(node).is_none()) {
            let own = |out: &mut Assembler, expiring: &mut Vec<Vec<usize>>, word: usize| {
                out.homes[word] = out.take();
                let until = if live[word] { last[word] } else { index };
                expiring.get_mut(until).into_iter().for_each(|list| list.push(out.homes[word]));
                out.homes[word]
            };
            if out.program.mark.is_some() && marked.replace(self.places[index]) != Some(self.places[index]) {
                out.emit(operation(Code::Mark, 0), self.places[index], &[]);
            }
            if matches!(node, Node::Open { .. } | Node::Close(_)) {
                marked = None;
            }
            match node {
                Node::Input(register) => {
                    out.homes[index] = *register;
                    out.program.inputs.push(*register);
                }
                Node::Lanes => {
                    let to = own(&mut out, &mut expiring, index);
                    out.emit(operation(Code::Lanes, 0), to, &[]);
                }
                Node::Send(queue, send, from) => {
                    let from = out.registers(nodes, from);
                    out.emit(*send, *queue, &from);
                }
                Node::Result(_) => {}
                Node::Variable(first) if constant(&nodes[first.0 as usize]).is_some() => {
                    let to = own(&mut out, &mut expiring, index);
                    out.emit(operation(Code::Constant, constant(&nodes[first.0 as usize]).unwrap_or(0)), to, &[]);
                }
                Node::Compute(..) | Node::Variable(_) => {
                    let from = out.registers(nodes, &reads(node, nodes));
                    // Word by word, an instruction may write a register that it reads for the last time.
                    out.free.append(&mut out.borrowed);
                    out.free.append(&mut expiring[index]);
                    let straight = straight[index].filter(|_| opened.is_empty() && matches!(node, Node::Compute(..)));
                    let to = straight.unwrap_or_else(|| own(&mut out, &mut expiring, index));
                    out.homes[index] = to;
                    out.emit(
                        if let Node::Compute(operation, _) = node { *operation } else { operation(Code::Copy, 0) },
                        to,
                        &from,
                    );
                }
                Node::Call(routine, from) => {
                    let from = out.registers(nodes, from);
                    let results = (index + 1..nodes.len())
                        .take_while(|&result| nodes[result] == Node::Result(Word(index as u32)));
                    let to = results.map(|result| own(&mut out, &mut expiring, result)).collect();
                    out.emit(operation(Code::Call, 0), out.program.calls.len(), &[]);
                    out.program.calls.push(Call { routine: routine.clone(), from, to });
                }
                Node::Assign { target, mask, value } => {
                    let to = if let Node::Input(register) = nodes[target.0 as usize] {
                        register
                    } else {
                        out.homes[target.0 as usize]
                    };
                    let (code, fixed, from) = match (*mask, constant(&nodes[value.0 as usize])) {
                        (ONES, Some(fixed)) => (Code::Constant, fixed, Vec::new()),
                        (ONES, None) => (Code::Copy, 0, out.registers(nodes, &[*value])),
                        (_, Some(fixed)) => (Code::SelectConstant, fixed, out.registers(nodes, &[*mask, *target])),
                        (_, None) => (Code::Select, 0, out.registers(nodes, &[*mask, *value, *target])),
                    };
                    if code != Code::Copy || from[0] != to {
                        out.emit(operation(code, fixed), to, &from);
                    }
                }
                Node::Open { mask, .. } => {
                    let mask = out.registers(nodes, &[*mask]);
                    opened.push(out.instructions.len());
                    out.emit(operation(Code::Skip, 0), 0, &mask);
                }
                Node::Close(open) => {
                    let crowded = matches!(nodes[open.0 as usize], Node::Open { repeats: Repeats::WhileCrowded, .. });
                    let (skip, mask) = (opened.pop().unwrap_or(0), out.registers(nodes, &reads(node, nodes)));
                    if !mask.is_empty() {
                        out.emit(
                            operation(if crowded { Code::LoopWhileCrowded } else { Code::Loop }, 0),
                            skip + 1,
                            &mask,
                        );
                    }
                    out.instructions[skip].to = out.instructions.len() as u32;
                }
            }
            out.free.append(&mut out.borrowed);
            out.free.append(&mut expiring[index]);
        }
        out.program.outputs = out.registers(nodes, &outputs);
        if out.program.mark.is_some() {
            out.emit(operation(Code::Mark, 0), 0, &[]);
        }
        out.program.with_instructions(out.instructions)
    }
}
