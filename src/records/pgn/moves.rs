//! What the tags and moves of a PGN game mean under the rules.

use super::POSITION;
use crate::Result;
use crate::board::Colour;
use crate::engine::{Game, Node, Position};
use crate::records::rulebook::cause_of;
use crate::records::{Entry, Fault, Record, Replay, move_list};

/// Refuses a record whose tags tell of another game.
pub(in crate::records) fn check_tags(record: &Record, game: &Game) -> Result<()> {
    record.properties.iter().try_for_each(|(name, value)| game.check_tag(name, value))
}

/// The size that a record's set-up tells.
pub(in crate::records) fn size_implied(record: &Record, game: &Game) -> Option<(String, String)> {
    game.size_implied(record.property(set_up_tag(game))?)
}

/// The tag that holds a set-up position.
pub(super) fn set_up_tag(game: &Game) -> &str {
    game.notation().position.as_ref().map_or("FEN", |layout| &layout.name)
}

/// How many moves of the record's numbering lie before a position. An odd number leaves the second player to move.
pub(super) fn moves_before(position: &Position) -> usize {
    let is_second = matches!(position.node(), Node::Choice(seat) if position.colour(seat) == Colour::Second);
    position.moves_made() as usize / 2 * 2 + usize::from(is_second)
}

/// The number that stands before a move, after so many others.
pub(super) fn number(moves: usize) -> String {
    format!("{}{}", moves / 2 + 1, if moves.is_multiple_of(2) { "." } else { "..." })
}

/// Adds a game's steps to `replay`, up to the first fault.
pub(in crate::records) fn play(record: &Record, replay: &mut Replay) -> std::result::Result<(), Fault> {
    let tags = [POSITION, set_up_tag(&replay.game), "FEN"].map(str::to_owned);
    replay
        .properties
        .retain(|(name, _)| !tags.iter().map(String::as_str).chain(["SetUp"]).any(|it| it.eq_ignore_ascii_case(name)));
    if let Some(text) = tags.iter().find_map(|tag| record.property(tag)) {
        let (start, game) = (replay.game.parse_position(text), &replay.game);
        let start = start.map_err(|error| Fault::general(cause_of(&error)))?;
        if game.position_text(&start) != game.position_text(&replay.start) {
            replay.restart(start);
        }
    }
    let before = moves_before(&replay.start);
    let Err(fault) = move_list::play(record, replay) else { return Ok(()) };
    // A score such as `35-29` ends a game only where its tag says that it is the result.
    let is_last = fault.move_number == Some(record.entries.len());
    if is_last && matches!(record.entries.last(), Some(Entry::Step(word)) if record.property("result") == Some(word)) {
        return Ok(());
    }
    let number = number(before + fault.move_number.unwrap_or(1) - 1);
    Err(Fault { cause: format!("at `{number}`, {}", fault.cause), ..fault })
}
