//! The numbers that the network reads: those in a position's fields, and those that the rules work out.

use super::sample::Sample;
use super::terms::{TermValues, Terms};
use crate::board::{Cell, Colour};
use crate::engine::{Game, Shape};
use crate::language::tree::Term;
use serde::{Deserialize, Serialize};

/// The most values of one number that are told apart, alone and in a pair.
pub(super) const LEVELS: u32 = 128;
const COARSE_LEVELS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Origin {
    /// A field, at a slot.
    Field(usize, usize),
    /// One field less another.
    Lead(usize, usize),
    /// One of the rules' terms, for a colour.
    Term(usize, usize),
    /// The same, less that for the other colour.
    TermLead(usize, usize),
    MovesMade,
}

/// A number, cut into levels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Number {
    pub origin: Origin,
    pub low: i64,
    pub step: i64,
    pub levels: u32,
    /// The median level. Each step away from it adds a row, so that near levels share what they learn.
    pub usual: u32,
    /// The first of those rows.
    pub ramp: u32,
    /// Whether it counts things on a cell, where small values matter most.
    pub is_on_cell: bool,
}

impl Number {
    #[inline(always)]
    pub fn level(&self, value: i64) -> u32 {
        let above = value.saturating_sub(self.low).max(0);
        (if self.step == 1 { above } else { above / self.step }).min(i64::from(self.levels) - 1) as u32
    }

    pub fn coarse_levels(&self) -> u32 {
        self.levels.min(COARSE_LEVELS)
    }

    /// A level as patterns see it.
    #[inline(always)]
    pub fn coarse(&self, level: u32) -> u32 {
        match self.is_on_cell || self.levels <= COARSE_LEVELS {
            true => level.min(COARSE_LEVELS - 1),
            false => level * COARSE_LEVELS / self.levels,
        }
    }

    /// The rows that a level adds.
    pub fn rows(&self, level: u32) -> std::ops::Range<u32> {
        self.ramp + level.min(self.usual)..self.ramp + level.max(self.usual)
    }
}

/// A position as the inputs see it.
#[derive(Clone, Copy)]
pub(super) struct Seen<'a> {
    pub words: &'a [u64],
    pub terms: &'a TermValues,
    pub moves: u32,
}

impl Origin {
    #[inline(always)]
    pub fn read(self, game: &Game, seen: Seen<'_>) -> i64 {
        let field = |index: usize, slot| game.packing().all[index].read(seen.words, Cell::at(slot));
        match self {
            Origin::Field(index, slot) => field(index, slot),
            Origin::Lead(first, second) => field(first, 0).saturating_sub(field(second, 0)),
            Origin::Term(term, colour) => seen.terms[term][colour],
            Origin::TermLead(term, colour) => seen.terms[term][colour].saturating_sub(seen.terms[term][1 - colour]),
            Origin::MovesMade => seen.moves.into(),
        }
    }

    /// What stands in its place for the second colour, whose board is turned so.
    pub fn exchanged(self, game: &Game, turn: &[u16]) -> Origin {
        let fields = game.exchanged_fields();
        match self {
            Origin::Field(index, slot) => {
                Origin::Field(fields[index], turn.iter().position(|&to| usize::from(to) == slot).unwrap_or(slot))
            }
            Origin::Lead(first, second) => Origin::Lead(second, first),
            Origin::Term(term, colour) => Origin::Term(term, 1 - colour),
            Origin::TermLead(term, colour) => Origin::TermLead(term, 1 - colour),
            Origin::MovesMade => self,
        }
    }

    pub fn term(self) -> Option<usize> {
        if let Origin::Term(term, _) | Origin::TermLead(term, _) = self { Some(term) } else { None }
    }

    /// Every number that a game has.
    pub fn all(game: &Game, terms: &Terms) -> Vec<Origin> {
        let (fields, partners, mut all) = (&game.packing().all, game.exchanged_fields(), Vec::new());
        for (index, field) in fields.iter().enumerate() {
            match field.shape {
                Shape::Cells => {}
                Shape::Counts => all.extend(game.board().cells().iter().map(|cell| Origin::Field(index, cell.index()))),
                Shape::Number | Shape::Truth => all.push(Origin::Field(index, 0)),
            }
            if field.shape == Shape::Number && field.owner == Some(Colour::First) {
                all.push(Origin::Lead(index, partners[index]));
            }
        }
        all.extend((0..terms.len()).flat_map(|term| [Origin::Term(term, 0), Origin::Term(term, 1)]));
        all.extend((0..terms.len()).map(|term| Origin::TermLead(term, 0)));
        all.extend(game.description().mentions(&|term| *term == Term::MovesMade).then_some(Origin::MovesMade));
        all
    }
}

/// Cuts each number into levels that cover what the sample shows, and a little more. Their rows start at `*rows`.
pub(super) fn numbers(game: &Game, sample: &Sample, turn: Option<&[u16]>, rows: &mut u32) -> Vec<Number> {
    let terms = Terms::of(game);
    let read: Vec<TermValues> = sample.positions.iter().map(|position| terms.read(game, position)).collect();
    let number = |origin: Origin| {
        let origins = [origin, turn.map_or(origin, |turn| origin.exchanged(game, turn))];
        let each = sample.positions.iter().zip(&read);
        let each = each.map(|(position, terms)| Seen { words: position.packed(), terms, moves: position.moves_made() });
        // The clamp keeps every difference within 64 bits.
        let mut values: Vec<i64> =
            each.flat_map(|seen| origins.map(|origin| origin.read(game, seen).clamp(-1 << 60, 1 << 60))).collect();
        values.sort_unstable();
        let (least, most) = (values[0], values[values.len() - 1]);
        let unit = values.iter().fold(0, |unit, value| common_divisor(unit, value - least)).max(1);
        let spare = ((most - least) / unit / 4 + 2).min(i64::from(LEVELS)).saturating_mul(unit).min(1 << 60);
        let (low, high) = (if least == 0 { 0 } else { least - spare }, most + spare);
        let step = unit * ((high - low) / unit / i64::from(LEVELS) + 1);
        let is_on_cell = matches!(origin, Origin::Field(index, _) if game.packing().all[index].shape == Shape::Counts);
        let levels = ((high - low) / step + 1) as u32;
        let number = Number { origin, low, step, levels, usual: 0, ramp: *rows, is_on_cell };
        *rows += levels;
        Number { usual: number.level(values[values.len() / 2]), ..number }
    };
    let is_used = |origin: &Origin| origin.term().is_none_or(|term| terms.used >> term & 1 == 1);
    Origin::all(game, &terms).into_iter().filter(is_used).map(number).collect()
}

pub(super) fn common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
