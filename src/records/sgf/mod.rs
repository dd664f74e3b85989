//! The Smart Game Format, for Go and Hex.

mod amend;
mod dialect;
mod games;
mod kind;
mod main_line;
mod moves;
mod syntax;
mod write;

pub(super) use amend::amend;
pub(super) use games::Games;
pub(super) use kind::Kind;
pub(super) use moves::{play, settings};
pub(super) use syntax::holds_game;
pub(super) use write::write;

/// The properties that tell how to read a record, and nothing about its game's players or course.
pub(super) const ROOT_NAMES: [&str; 7] = ["FF", "GM", "CA", "AP", "GAME", "SET", "POSITION"];

/// The properties that have a name in words, by which move lists and filters know them.
const NAMES: [(&str, &str); 19] = [
    ("PB", "black"),
    ("PW", "white"),
    ("BR", "black_rank"),
    ("WR", "white_rank"),
    ("BT", "black_team"),
    ("WT", "white_team"),
    ("DT", "date"),
    ("EV", "event"),
    ("RO", "round"),
    ("PC", "place"),
    ("GN", "title"),
    ("SO", "source"),
    ("RU", "rules"),
    ("TM", "time"),
    ("RE", "result"),
    ("SZ", "size"),
    ("KM", "komi"),
    ("HA", "handicap"),
    ("PLAYED", "played_by"),
];

/// The name in words of an SGF property, or the name as it is.
pub(super) fn long_name(name: &str) -> &str {
    NAMES.iter().find(|(short, _)| short.eq_ignore_ascii_case(name)).map_or(name, |(_, long)| long)
}

/// Whether a heading is one of SGF's properties.
pub(super) fn has_name(heading: &str) -> bool {
    NAMES.iter().any(|(_, long)| *long == heading)
}

/// The letters of SGF's coordinates, in order.
const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
