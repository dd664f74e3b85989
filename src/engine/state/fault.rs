//! Why play cannot go on.

use crate::language::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    /// A number left the range of 64 bits.
    Overflow,
    /// The rules say nothing about what happened, for this reason.
    Refused(&'static str),
    /// Nobody who must choose has a move, and no end applies.
    Blocked,
    TooManyMoves,
    TooManyPicks,
    TooManyThrows,
}

/// A mistake in a game's rules that shows only in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fault {
    pub cause: Cause,
    pub span: Span,
}
