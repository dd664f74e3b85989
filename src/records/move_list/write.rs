//! A record as a move list.

use super::line::is_key;
use super::{RESULTS, VERSION};
use crate::records::text::one_line;
use crate::records::{Entry, Notation, Record};

const LINE_WIDTH: usize = 100;

/// A move list that can stand alone or be joined to others.
pub(in crate::records) fn write(record: &Record) -> String {
    let mut lines = vec![version_line(record)];
    lines.extend(headings(record).into_iter().map(|(key, value)| format!("{key}: {value}")));
    append(record, 0, false, &mut lines);
    lines.join("\n") + "\n"
}

pub(super) fn version_line(record: &Record) -> String {
    format!("gamelab {} {VERSION}", if record.notation == Notation::Ranks { "ranks" } else { "moves" })
}

pub(super) fn headings(record: &Record) -> Vec<(&str, String)> {
    let game = record.game.iter().map(|game| ("game", game.replace(char::is_control, " ")));
    let settings = record.settings.iter().map(|(name, value)| ("set", format!("{name}={}", one_line(value))));
    let is_free = |name: &str| is_key(name) && !["game", "set", "position"].contains(&name.to_lowercase().as_str());
    let properties = record.properties.iter().filter(|(name, _)| is_free(name));
    game.chain(settings).chain(properties.map(|(name, value)| (name.as_str(), one_line(value)))).collect()
}

/// Adds the entries after the first so many, and the result. `line_is_open` says that the last line takes more moves.
pub(super) fn append(record: &Record, skipped: usize, mut line_is_open: bool, lines: &mut Vec<String>) {
    let mut number = 0;
    let entries = record.entries.iter().filter_map(|entry| match entry {
        Entry::Step(word) => {
            number += usize::from(!word.starts_with('?'));
            // After its number, a move cannot be taken for a result, a heading or a version line.
            let misleads = RESULTS.contains(&word.as_str()) || word.ends_with(':') || word == "gamelab";
            Some((true, if misleads { format!("{number}.{word}") } else { word.clone() }))
        }
        Entry::Position(position) => Some((false, format!("position: {}", one_line(position)))),
        _ => None,
    });
    for (is_word, text) in entries.skip(skipped).chain([(true, record.ending.clone().unwrap_or("*".into()))]) {
        match lines.last_mut().filter(|line| is_word && line_is_open && line.len() + text.len() < LINE_WIDTH) {
            Some(line) => line.extend([" ", &text]),
            None => lines.push(text),
        }
        line_is_open = is_word;
    }
}
