//! Moves, and the other edges of a game tree.

use crate::board::Cell;
use crate::limits;
use std::fmt;

/// Set in the code of a pick that is not a cell.
pub(super) const OPTION: u16 = 0x8000;
const SWAP: u8 = u8::MAX;

/// One value chosen in a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pick {
    Cell(Cell),
    /// An index into the description's `options`.
    Option(usize),
}

impl Pick {
    pub(super) fn code(self) -> u16 {
        match self {
            Pick::Cell(cell) => cell.0,
            Pick::Option(option) => OPTION | option as u16,
        }
    }
}

/// One whole action of one player: a rule and the values picked in it.
///
/// [`Game::move_name`](super::Game::move_name) and [`Game::parse_move`](super::Game::parse_move) turn it to and from text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    pub(super) rule: u8,
    /// Unused codes are 0.
    codes: [u16; limits::PICKS],
    length: u8,
}

impl Move {
    pub(super) const SWAP: Move = Move::of(SWAP as usize);

    /// A move with no picks yet.
    #[inline]
    pub(super) const fn of(rule: usize) -> Move {
        Move { rule: rule as u8, codes: [0; limits::PICKS], length: 0 }
    }

    /// Picks past the limit are left out.
    pub(crate) fn new(rule: usize, picks: impl IntoIterator<Item = Pick>) -> Move {
        picks.into_iter().take(limits::PICKS).fold(Move::of(rule), |made, pick| made.with(pick.code()))
    }

    /// A number that no other move has, if it has at most three picks.
    #[inline]
    pub(crate) fn packed(&self) -> Option<u64> {
        let picks = self.codes[..3].iter().fold(0, |packed, &code| packed << 16 | u64::from(code));
        (self.length <= 3).then_some(picks << 16 | u64::from(self.length) << 8 | u64::from(self.rule))
    }

    /// This move with one more pick, for which there must be room.
    #[inline]
    pub(super) fn with(mut self, code: u16) -> Move {
        self.push(code);
        self
    }

    #[inline]
    pub(super) fn push(&mut self, code: u16) {
        self.set(usize::from(self.length), code);
        self.length += 1;
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, code: u16) {
        self.codes[index] = code;
    }

    #[inline]
    pub(super) fn codes(&self) -> &[u16] {
        &self.codes[..usize::from(self.length)]
    }

    /// Its index among the description's rules; the swap has none.
    pub(crate) fn rule(self) -> Option<usize> {
        (!self.is_swap()).then_some(usize::from(self.rule))
    }

    pub(crate) fn picks(self) -> impl DoubleEndedIterator<Item = Pick> {
        let pick = |code: u16| {
            if code & OPTION == 0 { Pick::Cell(Cell(code)) } else { Pick::Option(usize::from(code & !OPTION)) }
        };
        self.codes.into_iter().take(usize::from(self.length)).map(pick)
    }

    /// Whether this is the swap rule's exchange of seats.
    pub fn is_swap(self) -> bool {
        self.rule == SWAP
    }

    /// The cells picked, in order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        self.picks().filter_map(|pick| if let Pick::Cell(cell) = pick { Some(cell) } else { None })
    }

    /// The last cell picked. A pass has none.
    pub fn lands(self) -> Option<Cell> {
        self.codes().iter().rfind(|&&code| code & OPTION == 0).map(|&code| Cell(code))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Move({}, {:?})", self.rule, self.codes())
    }
}

/// What leads from a position to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// One player's move.
    Move(Move),
    /// What each seat announces in a simultaneous turn, in order.
    Joint([Vec<Move>; 2]),
    /// An index into [`Game::chances`](super::Game::chances).
    Chance(usize),
}
