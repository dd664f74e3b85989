//! Which of SGF's games a record holds, and which a description is.

use crate::board::{Colour, Labels, Outline, Tiling};
use crate::engine::{Game, Move, Node, Position, Seat, Step};
use crate::records::identity::is_bundled;
use crate::records::text::quote;
use crate::records::{Entry, Record};
use crate::{Error, Result};

/// The games whose moves are stones on points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::records) enum Kind {
    Go = 1,
    Othello = 2,
    Gomoku = 4,
    Hex = 11,
}

/// Each kind, with the bundled game that has its rules.
const KINDS: [(Kind, &str); 4] =
    [(Kind::Go, "go"), (Kind::Othello, "reversi"), (Kind::Gomoku, "gomoku"), (Kind::Hex, "hex")];

fn has_pass(game: &Game) -> bool {
    game.description().rules.iter().any(|rule| rule.name == "pass")
}

impl Kind {
    /// What a game is saved as. It must be played as Go or Hex is: by placing one stone at a time on such a board.
    pub fn written_for(game: &Game) -> Result<Kind> {
        let (start, rules) = (game.start(), game.description().rules.len());
        let is_plain = !game.is_simultaneous() && !game.has_chance() && rules == 1 + usize::from(has_pass(game));
        let is_plain =
            is_plain && game.legal_moves(&start, Seat::First)?.iter().all(|&chosen| can_hold(game, &start, chosen));
        match game.board().grid().filter(|grid| is_plain && grid.columns.max(grid.rows) <= super::LETTERS.len()) {
            Some(grid) if grid.outline == Outline::Square && grid.labels == Labels::Go && has_pass(game) => {
                Ok(Kind::Go)
            }
            Some(grid) if grid.outline == Outline::Rhombus => Ok(Kind::Hex),
            _ => Err(unfit(game)),
        }
    }

    /// The kind whose records a game takes: that of the bundled game which it is or extends, or else that which it is
    /// played like.
    pub fn of(game: &Game) -> Option<Kind> {
        let Some((bundled, _)) = game.source().lineage().find(|(name, _)| is_bundled(name)) else {
            return match game.board().tiling() {
                Tiling::Hexagons => (game.board().grid()?.outline == Outline::Rhombus).then_some(Kind::Hex),
                Tiling::Squares if !game.pieces(&game.start(), Colour::Second).is_empty() => Some(Kind::Othello),
                Tiling::Squares => Some(if has_pass(game) { Kind::Go } else { Kind::Gomoku }),
                _ => None,
            };
        };
        KINDS.iter().find(|(_, name)| *name == bundled).map(|(kind, _)| *kind)
    }

    /// The kind of a record. It is an error unless `game` is of that kind.
    pub fn shared(record: &Record, game: &Game) -> Result<Kind> {
        let refuse = |theirs: String| Error::new(format!("this is a record of {theirs}, not of {}", game.name()));
        let takes = |kind| Kind::of(game) == Some(kind) || Kind::written_for(game).ok() == Some(kind);
        let kind = match record.property("GM") {
            // Without `GM` a record is of Go, but Little Golem leaves it out for Hex too.
            None if !shows_go(record) && takes(Kind::Hex) => Kind::Hex,
            None => Kind::Go,
            Some(number) => (KINDS.iter().map(|(kind, _)| *kind).find(|&kind| number.parse() == Ok(kind as u8)))
                .ok_or_else(|| refuse(format!("SGF's game {}", quote(number))))?,
        };
        if takes(kind) { Ok(kind) } else { Err(refuse(format!("{kind:?} (GM[{}])", kind as u8))) }
    }

    pub fn bundled_game(self) -> &'static str {
        KINDS.iter().find(|(kind, _)| *kind == self).map_or("", |(_, name)| name)
    }
}

/// Whether a record has what only those of Go have.
fn shows_go(record: &Record) -> bool {
    let moves = || record.entries.iter().filter_map(|it| if let Entry::Move(_, text) = it { Some(text) } else { None });
    let has_margin = record.property("result").is_some_and(|it| it.contains('+') && it.contains(char::is_numeric));
    let has = |name| record.property(name).is_some();
    let is_go_like = has_margin
        || !has("size")
        || ["komi", "handicap", "rules", "black_rank"].into_iter().any(has)
        || moves().any(String::is_empty);
    is_go_like && !moves().any(|text| text.contains(char::is_numeric) || super::moves::is_swap(text))
}

/// Whether a move is told from all others by its point, or by being the pass or the swap.
pub(super) fn can_hold(game: &Game, position: &Position, chosen: Move) -> bool {
    let word = match chosen.lands() {
        Some(cell) => game.board().name(cell),
        None if chosen.is_swap() => "swap",
        None => "pass",
    };
    matches!(position.node(), Node::Choice(_)) && game.parse_step(position, word).ok() == Some(Step::Move(chosen))
}

pub(super) fn unfit(game: &Game) -> Error {
    Error::new(format!("SGF holds games of Go and Hex, and cannot hold {}", game.name()))
        .help("give a name that does not end in .sgf, to write a move list")
}
