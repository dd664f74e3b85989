//! The outcomes of a turn's dice. Which dice are rolled may depend on the position, and on the earlier rolls.

use super::{Cause, Fault, Phase, Position};
use crate::board::Colour;
use crate::language::tree::{Action, Statement, find};
use crate::language::{Description, Span};
use crate::limits;
use rustc_hash::FxHashMap;
use std::sync::{Mutex, PoisonError};

/// One outcome of a chance node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chance {
    /// How it is written after `?`, such as `both` or `3`.
    pub name: String,
    /// Above 0.
    pub probability: f64,
}

/// Every way for the dice of one chance node to fall.
#[derive(Default)]
pub(in crate::engine) struct Throws {
    pub chances: Vec<Chance>,
    /// For each outcome, the values in the order that they are rolled.
    pub values: Vec<Vec<i64>>,
    /// For each outcome, the die of each value.
    pub dice: Vec<Vec<usize>>,
}

/// The chance nodes that a game has met. A position holds an index into them.
pub(in crate::engine) struct Dice {
    faces: Vec<Vec<(i64, f64)>>,
    /// Whether every die is rolled once in every turn, so that all chance nodes have the first table.
    pub are_fixed: bool,
    span: Span,
    /// Tables by their tree of rolls: in preorder, each die or `None` where the script ends.
    known: Mutex<FxHashMap<Vec<Option<usize>>, u32>>,
    tables: boxcar::Vec<Throws>,
}

impl Dice {
    pub fn new(description: &Description) -> Dice {
        let rolls = |action: &Action| matches!(action, Action::Roll(..));
        let is_nested = |it: &Statement| it.action.scripts().iter().any(|inner| find(inner, &rolls).is_some());
        let dice = Dice {
            faces: description.dice.clone(),
            are_fixed: !description.sides.iter().flat_map(|side| &side.start).any(is_nested),
            span: find(&description.sides[0].start, &rolls).map(|roll| roll.span).unwrap_or_default(),
            known: Mutex::default(),
            tables: boxcar::Vec::new(),
        };
        if dice.are_fixed {
            dice.find(&mut |values| Some(values.len()).filter(|next| *next < dice.faces.len()));
        }
        dice
    }

    pub fn throws(&self, table: u32) -> &Throws {
        &self.tables[table as usize]
    }

    /// Makes a position wait for a colour's dice. `next_die` says which its `start` rolls after some values.
    #[inline]
    pub fn await_roll(
        &self,
        position: &mut Position,
        colour: Colour,
        next_die: &mut dyn FnMut(&Position, &[i64]) -> Option<usize>,
    ) {
        position.phase = Phase::Roll(colour);
        match if self.are_fixed { Some(0) } else { self.find(&mut |values| next_die(position, values)) } {
            Some(table) => position.throws = table,
            None => position.fail(Fault { cause: Cause::TooManyThrows, span: self.span }),
        }
    }

    /// `None` if the table would be too large.
    fn find(&self, next_die: &mut dyn FnMut(&[i64]) -> Option<usize>) -> Option<u32> {
        let mut tree = Vec::new();
        self.walk(
            &mut |values| {
                tree.push(next_die(values));
                tree[tree.len() - 1]
            },
            |_, _| {},
        )?;
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let table = known.entry(tree).or_insert_with_key(|tree| {
            let (mut throws, mut tree) = (Throws::default(), tree.iter());
            self.walk(&mut |_| *tree.next()?, |path, values| {
                throws.chances.push(Chance {
                    name: values.iter().map(i64::to_string).collect::<Vec<_>>().join("+"),
                    probability: path.iter().map(|&(die, face)| self.faces[die][face].1).product(),
                });
                throws.values.push(values.to_vec());
                throws.dice.push(path.iter().map(|(die, _)| *die).collect());
            });
            self.tables.push(throws) as u32
        });
        Some(*table)
    }

    /// Tells `leaf` of each outcome, as dice with the index of their face, and as values.
    fn walk(
        &self,
        next_die: &mut dyn FnMut(&[i64]) -> Option<usize>,
        mut leaf: impl FnMut(&[(usize, usize)], &[i64]),
    ) -> Option<()> {
        let (mut path, mut values) = (Vec::new(), Vec::new());
        for _ in 0..limits::CHANCES {
            while let Some(die) = next_die(&values) {
                (path.len() < limits::ROLLS).then_some(())?;
                path.push((die, 0));
                values.push(self.faces[die][0].0);
            }
            leaf(&path, &values);
            while path.pop_if(|(die, face)| *face + 1 == self.faces[*die].len()).is_some() {}
            values.truncate(path.len());
            let (Some((die, face)), Some(value)) = (path.last_mut(), values.last_mut()) else { return Some(()) };
            *face += 1;
            *value = self.faces[*die][*face].0;
        }
        None
    }
}
