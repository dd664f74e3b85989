//! One line of a move list.

use crate::Game;
use crate::records::sgf;

pub(super) enum Line<'a> {
    Blank,
    /// As in `gamelab moves 1`.
    Version {
        kind: &'a str,
        version: &'a str,
    },
    /// The key is in small letters, with `_` between its words.
    Heading {
        key: String,
        value: &'a str,
    },
    /// The words before any comment; there may be none.
    Words(Vec<&'a str>),
}

impl Line<'_> {
    pub fn parse(line: &str) -> Line<'_> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let words: Vec<&str> = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        // A move such as `drop:a1` has no space after its colon.
        let is_heading =
            |&(key, value): &(&str, &str)| is_key(key) && value.chars().next().is_none_or(char::is_whitespace);
        match (words.as_slice(), line.split_once(':').filter(is_heading)) {
            (["gamelab", kind @ ("moves" | "ranks"), version], _) => Line::Version { kind, version },
            (_, Some((key, value))) => {
                let key = sgf::long_name(key.trim()).to_lowercase().replace([' ', '-'], "_");
                Line::Heading { value: without_comment(&key, value).trim(), key }
            }
            _ if line.is_empty() => Line::Blank,
            _ => Line::Words(words),
        }
    }
}

/// A `#` is part of a name or other free text, but begins a comment in the headings that bear on play.
fn without_comment<'a>(key: &str, value: &'a str) -> &'a str {
    let Some(at) = comment_start(value.as_bytes()) else { return value };
    let is_exact = ["set", "size", "komi", "position", "written_by"].contains(&key);
    if is_exact || key == "game" && !value.ends_with(".toml") { &value[..at] } else { value }
}

/// Where the first word that begins with `#` does.
pub(super) fn comment_start(line: &[u8]) -> Option<usize> {
    (0..line.len()).find(|&at| line[at] == b'#' && (at == 0 || line[at - 1].is_ascii_whitespace()))
}

pub(super) fn is_key(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && word.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter))
}

/// A word without its move number and its punctuation, if anything is left.
pub(super) fn bare(word: &str) -> Option<&str> {
    Some(Game::split_number(word).1.trim_matches([',', ';'])).filter(|word| !word.is_empty())
}

pub(super) fn number(word: &str) -> Option<usize> {
    Game::split_number(word).0
}
