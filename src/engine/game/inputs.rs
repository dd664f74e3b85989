//! What a learner reads off a position, and how the board's symmetries move it.

use super::Game;
use crate::board::{Cell, Colour};
use crate::engine::analysis::{likeness, partners};
use crate::engine::state::{Fields, Holds, Position};
use crate::language::Placing;

impl Game {
    /// How [`Position::packed`] is laid out.
    pub(crate) fn packing(&self) -> &Fields {
        &self.fixed.fields
    }

    /// For each proved symmetry, where each slot goes.
    pub(crate) fn mirrored_cells(&self) -> Vec<Vec<Cell>> {
        self.symmetries().into_iter().map(|symmetry| symmetry.0).collect()
    }

    /// Where each slot goes when the second colour turns the board round to see it as the first does, if it can.
    /// Of several ways, it is the one that fits the set-up best.
    pub(crate) fn turned_round(&self) -> Option<Vec<Cell>> {
        let [first, second] = Colour::BOTH.map(|colour| self.pieces(&self.start(), colour));
        let misses = |turn: &Vec<Cell>| second.iter().filter(|cell| !first.contains(turn[cell.index()])).count();
        likeness(self.description()).into_iter().map(|symmetry| symmetry.0).min_by_key(misses)
    }

    /// Whether moves do nothing but add the mover's pieces.
    pub(crate) fn only_places(&self) -> bool {
        let all = self.board().cells();
        self.description().sides[0].moves.iter().all(|script| Placing::of(script, Colour::First, all).is_some())
    }

    /// For each field, the one that is to the other colour what this is to its own.
    pub(crate) fn exchanged_fields(&self) -> Vec<usize> {
        let (fields, partners) = (&self.packing().all, partners(self.description()));
        let exchanged = fields.iter().map(|field| match field.holds {
            Holds::Pieces(colour) => Holds::Pieces(colour.other()),
            Holds::Variable(index) => Holds::Variable(partners[index]),
            shared => shared,
        });
        exchanged.filter_map(|holds| fields.iter().position(|field| field.holds == holds)).collect()
    }
}

impl Position {
    /// The words of its fields.
    #[inline]
    pub(crate) fn packed(&self) -> &[u64] {
        &self.words
    }

    /// Whether the swap is among the moves here, or will be once the dice are rolled.
    #[inline]
    pub(crate) fn offers_swap(&self) -> bool {
        self.may_swap && self.mover == Some(Colour::Second)
    }
}
