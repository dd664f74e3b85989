//! Joins an instruction to its only user. The interpreter is bound by loads and stores, so two for one is nearly
//! twice as fast.

use super::assemble::{needed, reads};
use super::builder::{Node, Word, Words, operation};
use crate::engine::machine::{Code, Operation};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The instructions that work bit by bit, each with its number of registers. The cheapest come first.
const BITWISE: &[(Code, usize)] = {
    use Code::*;
    &[
        (AndConstant, 1),
        (OrConstant, 1),
        (XorConstant, 1),
        (NotAndConstant, 1),
        (And, 2),
        (Or, 2),
        (AndNot, 2),
        (Xor, 2),
        (SelectConstant, 2),
        (OrXorConstant, 2),
        (AndAndConstant, 2),
        (OrAndConstant, 2),
        (AndNotAndConstant, 2),
        (ConstantAndOr, 2),
        (Select, 3),
        (AndAnd, 3),
        (AndOr, 3),
        (OrAnd, 3),
        (OrOr, 3),
        (AndAndNot, 3),
        (AndNotOr, 3),
        (OrAndNot, 3),
        (AndNeither, 3),
    ]
};

/// An instruction, one that takes its result and another register in either order, and the two as one.
const PAIRS: &[(Code, Code, Code)] = {
    use Code::*;
    &[
        (LeftAnd, Or, LeftAndOr),
        (RightAnd, Or, RightAndOr),
        (RayLeft, Or, RayLeftOr),
        (RayRight, Or, RayRightOr),
        (RayLeft, And, RayLeftAnd),
        (RayRight, And, RayRightAnd),
        (Count, Add, CountAdd),
        (And, Add, AndAdd),
        (AndConstant, Add, ConstantAndAdd),
        (Spread, And, SpreadAnd),
        (Within, Or, WithinOr),
        (Meets, And, IfMeets),
        (Any, And, AnyAnd),
        (EqualConstant, And, EqualConstantAnd),
    ]
};

/// Between them these hold every combination of a bit of three registers and of a constant.
const REGISTERS: [u64; 3] = [0xaaaa_aaaa_aaaa_aaaa, 0xcccc_cccc_cccc_cccc, 0xf0f0_f0f0_f0f0_f0f0];
const CONSTANT: u64 = 0xff00_ff00_ff00_ff00;

/// By truth table: a bitwise instruction whose constant is `CONSTANT`, its inverse or all ones, and the registers
/// that it reads.
static FORMS: LazyLock<FxHashMap<u64, (Operation, Vec<usize>)>> = LazyLock::new(|| {
    let mut forms = FxHashMap::default();
    for &(code, count) in BITWISE {
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            for form in [CONSTANT, !CONSTANT, u64::MAX].map(|constant| operation(code, constant)) {
                forms.entry(form.apply(order.map(|at| REGISTERS[at]))).or_insert((form, order[..count].to_vec()));
            }
        }
    }
    forms
});

type Computed<'a> = (Operation, &'a [Word]);

/// One instruction for `outer`, where `word` is what `inner` computes.
fn joined(outer: Computed<'_>, word: Word, inner: Computed<'_>) -> Option<Node> {
    let others = || outer.1.iter().copied().filter(|&other| other != word);
    if let Some(&(.., code)) = PAIRS.iter().find(|pair| (pair.0, pair.1) == (inner.0.code, outer.0.code)) {
        return Some(Node::Compute(Operation { code, ..inner.0 }, inner.1.iter().copied().chain(others()).collect()));
    }
    [outer.0, inner.0].iter().all(|it| BITWISE.iter().any(|(code, _)| *code == it.code)).then_some(())?;
    let mut inputs: Words = inner.1.iter().copied().chain(others()).collect();
    inputs.sort();
    inputs.dedup();
    let constant = [outer.0.constant, inner.0.constant].into_iter().find(|it| ![0, u64::MAX].contains(it)).unwrap_or(0);
    let table = |(operation, from): Computed<'_>, of_word: u64| {
        let constant = match operation.constant {
            plain @ (0 | u64::MAX) => plain,
            same if same == constant => CONSTANT,
            other => (other == !constant).then_some(!CONSTANT)?,
        };
        let mut words = [0; 3];
        for (bits, from) in words.iter_mut().zip(from) {
            *bits =
                inputs.iter().position(|input| input == from).map_or(Some(of_word), |at| REGISTERS.get(at).copied())?;
        }
        Some(Operation { constant, ..operation }.apply(words))
    };
    let (form, order) = FORMS.get(&table(outer, table(inner, 0)?)?)?;
    let constant = match form.constant {
        CONSTANT => constant,
        u64::MAX => u64::MAX,
        _ => !constant,
    };
    Some(Node::Compute(
        Operation { constant, ..*form },
        order.iter().map(|&at| inputs.get(at).copied()).collect::<Option<_>>()?,
    ))
}

pub(super) fn fuse(nodes: &mut [Node], outputs: &[Word]) {
    let (live, mut uses) = (needed(nodes, outputs), vec![0_u32; nodes.len()]);
    let read = (0..nodes.len()).filter(|&index| live[index]).flat_map(|index| reads(&nodes[index], nodes));
    read.chain(outputs.iter().copied()).for_each(|word| uses[word.0 as usize] += 1);
    // Nothing moves into or out of a guard or a loop.
    let (mut regions, mut open) = (vec![0; nodes.len()], vec![0]);
    for index in (0..nodes.len()).filter(|&index| live[index]) {
        match nodes[index] {
            Node::Open { .. } => open.push(index),
            Node::Close(_) => drop(open.pop()),
            _ => {}
        }
        regions[index] = open[open.len() - 1];
        let Node::Compute(outer, from) = &nodes[index] else { continue };
        let fused = from.iter().find_map(|&word| match &nodes[word.0 as usize] {
            Node::Compute(inner, parts) if uses[word.0 as usize] == 1 && regions[word.0 as usize] == regions[index] => {
                joined((*outer, from), word, (*inner, parts))
            }
            _ => None,
        });
        if let Some(fused) = fused {
            nodes[index] = fused;
        }
    }
}
