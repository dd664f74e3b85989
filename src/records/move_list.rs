//! The plain move list, which holds games of any kind. docs/records.md describes it.

use super::record::unreadable;
use super::text::{decode, one_line, quote};
use super::{Entry, Fault, Notation, Record, sgf};
use crate::limits::RECORD_BYTES;
use crate::{Error, Game, Result};
use std::collections::VecDeque;
use std::io::{BufRead, Read};

const VERSION: &str = "1";
const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];
const LINE_WIDTH: usize = 100;

pub(super) fn is_versioned(head: &[u8]) -> bool {
    [b"gamelab moves ", b"gamelab ranks "].iter().any(|opening| head.trim_ascii_start().starts_with(*opening))
}

/// A record as a move list that can stand alone or be joined to others. `result` is one of `RESULTS`.
pub(super) fn write(record: &Record, result: &str) -> String {
    let kind = if record.notation == Notation::Ranks { "ranks" } else { "moves" };
    let mut lines = vec![format!("gamelab {kind} {VERSION}")];
    lines.extend(record.game.iter().map(|game| format!("game: {}", game.replace(char::is_control, " "))));
    lines.extend(record.settings.iter().map(|(name, value)| format!("set: {name}={}", one_line(value))));
    let is_free = |name: &str| is_key(name) && !["game", "set", "position"].contains(&name.to_lowercase().as_str());
    let properties = record.properties.iter().filter(|(name, _)| is_free(name));
    lines.extend(properties.map(|(name, value)| format!("{name}: {}", one_line(value))));
    let mut line_is_moves = false;
    for entry in record.entries.iter().chain([&Entry::Step(result.into())]) {
        match (entry, lines.last_mut()) {
            (Entry::Step(word), Some(line)) if line_is_moves && line.len() + word.len() < LINE_WIDTH => {
                line.extend([" ", word]);
            }
            (Entry::Step(word), _) => lines.push(word.clone()),
            (Entry::Position(position), _) => lines.push(format!("position: {}", one_line(position))),
            _ => {}
        }
        line_is_moves = matches!(entry, Entry::Step(_));
    }
    lines.join("\n") + "\n"
}

fn is_key(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && word.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter))
}

/// The key and value of a `key: value` line. No move has a colon at its end.
fn heading(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    (is_key(key) && !value.starts_with(|letter: char| !letter.is_whitespace())).then(|| (key.trim(), value.trim()))
}

/// The games of a move list.
pub(super) struct Games<R> {
    /// `None` once the input has ended or cannot be followed further.
    input: Option<R>,
    ready: VecDeque<Result<Record>>,
    /// What the headings so far say of the games below them.
    header: Record,
    /// Whether a game has begun since the last heading.
    header_is_used: bool,
    /// Under a version line only a result ends a game.
    versioned: bool,
    current: Option<Record>,
    current_bytes: usize,
    /// Whether each line of the current game holds one move.
    in_column: bool,
}

impl<R: BufRead> Games<R> {
    pub fn new(input: R) -> Games<R> {
        Games {
            input: Some(input),
            ready: VecDeque::new(),
            header: Record::default(),
            header_is_used: true,
            versioned: false,
            current: None,
            current_bytes: 0,
            in_column: false,
        }
    }

    fn read_line(&mut self) -> Result<()> {
        let Some(input) = &mut self.input else { return Ok(()) };
        let mut bytes = Vec::new();
        input.take(RECORD_BYTES as u64 + 1).read_until(b'\n', &mut bytes).map_err(|error| unreadable(&error))?;
        self.current_bytes += bytes.len();
        if self.current_bytes > RECORD_BYTES {
            return Err(Error::new(format!("a game is longer than the limit of {RECORD_BYTES} bytes")));
        }
        if bytes.contains(&0) {
            return Err(Error::new("this is not text, so it is neither SGF nor a move list"));
        }
        if bytes.is_empty() {
            self.input = None;
            self.break_off();
        }
        let text = decode(&bytes);
        text.trim_end_matches(['\r', '\n'])
            .split('\r')
            .try_for_each(|line| self.line(line.trim_start_matches('\u{feff}').trim()))
    }

    fn line(&mut self, line: &str) -> Result<()> {
        let words: Vec<&str> = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        match (words.as_slice(), heading(line)) {
            (["gamelab", kind @ ("moves" | "ranks"), version], _) => self.begin_version(kind, version)?,
            (_, Some((key, value))) => self.heading(key, value)?,
            ([], _) if line.is_empty() && !self.versioned => self.finish(),
            ([], _) => {}
            (words, _) => self.moves(words),
        }
        Ok(())
    }

    fn begin_version(&mut self, kind: &str, version: &str) -> Result<()> {
        self.break_off();
        if version != VERSION {
            let message =
                format!("this move list has version {}, and only version {VERSION} can be read", quote(version));
            return Err(Error::new(message).help("use a newer gamelab"));
        }
        let notation = if kind == "ranks" { Notation::Ranks } else { Notation::Moves };
        self.header = Record { notation, ..Record::default() };
        (self.versioned, self.header_is_used) = (true, false);
        Ok(())
    }

    fn heading(&mut self, key: &str, value: &str) -> Result<()> {
        let key = sgf::long_name(key).to_lowercase().replace([' ', '-'], "_");
        if let (true, "position", Some(record)) = (self.versioned, key.as_str(), &mut self.current) {
            record.entries.push(Entry::Position(value.into()));
            return Ok(());
        }
        if std::mem::replace(&mut self.header_is_used, false) {
            self.end_current();
            self.header.properties.clear();
            self.header.entries.clear();
            if key == "game" {
                self.header.settings.clear();
            }
        }
        match key.as_str() {
            "game" => self.header.game = Some(value.into()),
            "position" => self.header.entries = vec![Entry::Position(value.into())],
            "set" => {
                let wrong = || Error::new(format!("`set:` needs NAME=VALUE, not {}", quote(value)));
                let (name, value) = value.split_once('=').ok_or_else(wrong)?;
                self.header.settings.retain(|(known, _)| known != name.trim());
                self.header.settings.push((name.trim().into(), value.trim().into()));
            }
            _ => self.header.properties.push((key, one_line(value))),
        }
        Ok(())
    }

    fn moves(&mut self, words: &[&str]) {
        let goes_on =
            Game::split_number(words[0]).0.is_some_and(|number| number > 1) || (self.in_column && words.len() == 1);
        if !self.versioned && !goes_on {
            self.finish();
        }
        self.in_column = words.len() == 1 && (self.in_column || self.current.is_none());
        for word in
            words.iter().map(|word| Game::split_number(word).1.trim_matches([',', ';'])).filter(|word| !word.is_empty())
        {
            self.header_is_used = true;
            let record = self.current.get_or_insert_with(|| self.header.clone());
            if RESULTS.contains(&word) {
                if word != "*" && record.property("result").is_none() {
                    record.properties.push(("result".into(), word.into()));
                }
                self.finish();
            } else {
                record.entries.push(Entry::Step(word.into()));
            }
        }
    }

    fn finish(&mut self) {
        self.ready.extend(self.current.take().map(Ok));
        (self.current_bytes, self.in_column) = (0, false);
    }

    /// Ends the current game where no result does.
    fn end_current(&mut self) {
        if let (true, Some(record)) = (self.versioned, &mut self.current) {
            let is_move = |entry: &&Entry| matches!(entry, Entry::Step(word) if !word.starts_with('?'));
            let cause = "the record is cut off: it does not end in 1-0, 0-1, 1/2-1/2 or *";
            record.faults.push(Fault::at(record.entries.iter().filter(is_move).count() + 1, cause));
        }
        self.finish();
    }

    /// Ends the current game, or the one that headings have announced.
    fn break_off(&mut self) {
        if !std::mem::replace(&mut self.header_is_used, true) {
            self.current = Some(self.header.clone());
        }
        self.end_current();
    }
}

impl<R: BufRead> Iterator for Games<R> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        while self.ready.is_empty() && self.input.is_some() {
            if let Err(error) = self.read_line() {
                self.input = None;
                self.end_current();
                self.ready.push_back(Err(error));
            }
        }
        self.ready.pop_front()
    }
}
