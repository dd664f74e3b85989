//! A position, and the kinds of node that it can be at.

use super::Move;
use super::history::{History, absorb};
use crate::board::Colour;
use smallvec::SmallVec;
use std::sync::Arc;

/// A place at the table. The first seat starts with the first colour; a swap exchanges their colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Seat {
    /// The player who moved first.
    First,
    /// The other player.
    Second,
}

impl Seat {
    /// Both seats, in order.
    pub const BOTH: [Seat; 2] = [Seat::First, Seat::Second];

    /// The opponent's seat.
    pub fn other(self) -> Seat {
        Seat::BOTH[1 - self.index()]
    }

    /// 0 or 1.
    pub fn index(self) -> usize {
        self as usize
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This seat won.
    Win(Seat),
    /// The rules made it a draw.
    Draw,
    /// It was cut off at the move cap.
    Unfinished,
}

impl Outcome {
    /// 1 if the seat won, -1 if it lost, and otherwise 0.
    pub fn value(self, seat: Seat) -> f64 {
        match self {
            Outcome::Win(winner) if winner == seat => 1.0,
            Outcome::Win(_) => -1.0,
            Outcome::Draw | Outcome::Unfinished => 0.0,
        }
    }

    /// 0 to 3: the first seat won, the second won, drawn, unfinished.
    pub fn index(self) -> usize {
        match self {
            Outcome::Win(seat) => seat.index(),
            Outcome::Draw => 2,
            Outcome::Unfinished => 3,
        }
    }
}

/// Who decides what happens next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// One player chooses.
    Choice(Seat),
    /// Both choose at once.
    Joint,
    /// Chance chooses.
    Chance,
    /// Nobody: the game is over.
    Over(Outcome),
}

/// The board and the variables, as `Layout` packs them.
pub(super) type Words = SmallVec<[u64; 12]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// This colour's dice are still to be rolled.
    Roll(Colour),
    Choose,
    /// Chance must settle the first of the pending moves.
    Conflict,
    Over(Outcome),
}

/// The state of a game. It belongs to the [`Game`](super::Game) that made it, and is cheap to clone.
#[derive(Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) words: Words,
    /// Nobody in particular, in a simultaneous game.
    pub(super) mover: Option<Colour>,
    pub(super) phase: Phase,
    /// The index of the end rule that finished the game.
    pub(super) end: Option<u8>,
    /// The moves of the turns that are complete, which is what the rules see.
    pub(super) moves: u32,
    /// The moves of a simultaneous turn that is under way.
    pub(super) announced: u8,
    pub(super) swapped: bool,
    /// Whether the second colour may yet swap.
    pub(super) may_swap: bool,
    /// Whether the rules read `moves`, which then tells positions apart.
    pub(super) counts_moves: bool,
    pub(super) history: History,
    /// Each colour's announced moves that are still to be carried out.
    pub(super) pending: Option<Arc<[Vec<Move>; 2]>>,
}

impl Clone for Position {
    #[inline]
    fn clone(&self) -> Position {
        // `from_slice` copies in one go, where the derived clone would take word by word.
        Position {
            words: Words::from_slice(&self.words),
            history: self.history.clone(),
            pending: self.pending.clone(),
            ..*self
        }
    }
}

/// The mover as a word: 0, 1, or 2 for both.
pub(super) fn mover_code(mover: Option<Colour>) -> u64 {
    mover.map_or(2, |colour| colour.index() as u64)
}

impl Position {
    /// Who decides what happens next.
    #[inline]
    pub fn node(&self) -> Node {
        match (self.phase, self.mover) {
            (Phase::Over(outcome), _) => Node::Over(outcome),
            (Phase::Roll(_) | Phase::Conflict, _) => Node::Chance,
            (Phase::Choose, Some(colour)) => Node::Choice(self.seat(colour)),
            (Phase::Choose, None) => Node::Joint,
        }
    }

    /// The moves made so far. Announced moves count even if they were dropped.
    pub fn moves_made(&self) -> u32 {
        self.moves + u32::from(self.announced)
    }

    /// The colour that a seat plays.
    #[inline]
    pub fn colour(&self, seat: Seat) -> Colour {
        Colour::BOTH[seat.index() ^ usize::from(self.swapped)]
    }

    /// The seat that plays a colour.
    #[inline]
    pub fn seat(&self, colour: Colour) -> Seat {
        Seat::BOTH[colour.index() ^ usize::from(self.swapped)]
    }

    /// Roughly the memory that it holds besides its own size.
    pub(crate) fn heap_bytes(&self) -> usize {
        let words = if self.words.spilled() { size_of_val(&self.words[..]) } else { 0 };
        words + if self.history.len() > 0 { 96 } else { 0 }
    }

    /// A hash of all that bears on the rest of the game, except earlier positions and the move cap.
    ///
    /// It may differ between releases, so store [`Game::position_text`](super::Game::position_text) instead.
    pub fn key(&self) -> u64 {
        let phase = match self.phase {
            Phase::Roll(colour) => colour.index(),
            Phase::Choose => 2,
            Phase::Conflict => 3,
            Phase::Over(outcome) => 4 + outcome.index(),
        };
        let moves = if self.counts_moves { u64::from(self.moves) << 8 | u64::from(self.announced) } else { 0 };
        let flags = mover_code(self.mover)
            | u64::from(self.swapped) << 2
            | u64::from(self.may_swap) << 3
            | (phase as u64) << 4
            | moves << 8;
        let mut key = self.words.iter().fold(absorb(0, flags), |key, &word| absorb(key, word));
        for announced in self.pending.iter().flat_map(|pending| pending.iter()) {
            key = absorb(key, announced.len() as u64);
            for pending in announced {
                key = pending
                    .codes()
                    .iter()
                    .fold(absorb(key, u64::from(pending.rule) << 32), |key, &code| absorb(key, u64::from(code)));
            }
        }
        key
    }

    /// A hash of the earlier positions; 0 if the rules never look back.
    pub(crate) fn history_key(&self) -> u64 {
        self.history.digest()
    }

    /// Whether a conflict of a simultaneous turn waits for chance.
    pub(crate) fn is_mid_turn(&self) -> bool {
        self.phase == Phase::Conflict
    }

    /// The two moves, by colour, whose conflict waits for chance.
    pub(crate) fn contested(&self) -> Option<[Move; 2]> {
        self.pending.as_ref().map(|pending| pending.each_ref().map(|moves| moves[0]))
    }

    /// The index of the end rule that finished the game, if one has.
    pub(crate) fn end_reached(&self) -> Option<usize> {
        self.end.map(usize::from)
    }

    /// Whether a colour is one that chooses here.
    #[inline]
    pub(super) fn chooses(&self, colour: Colour) -> bool {
        self.phase == Phase::Choose && self.mover != Some(colour.other())
    }
}
