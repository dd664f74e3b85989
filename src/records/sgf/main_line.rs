//! From SGF's tokens to the properties and the main line of one game.

use super::syntax::{Token, Value, View};
use super::{ROOT_NAMES, dialect, long_name};
use crate::board::Colour;
use crate::records::text::{encoding_of, one_line, quote};
use crate::records::{Entry, Fault, Notation, Record};
use encoding_rs::{Encoding, UTF_8};
use std::collections::BTreeSet;
use std::ops::Range;

/// The properties that bear on play. None holds free text, so none has a `]` in its value.
const EXACT: [&str; 10] = ["B", "W", "AB", "AW", "AE", "PL", "GM", "SZ", "KM", "HA"];

/// The game that the bytes begin with, and where it ends: after its last bracket, or before the next game's first.
/// There is no end if the bytes run out.
pub(super) fn read(bytes: &[u8]) -> (Record, Option<usize>) {
    let view = View::of(bytes);
    let mut line = MainLine { record: Record { notation: Notation::Sgf, ..Record::default() }, ..MainLine::default() };
    for (token, place) in view.tokens() {
        line.take(token, place, &view);
        if line.end.is_some() {
            break;
        }
    }
    if line.end.is_none() {
        line.cut_off();
    }
    line.record.properties = line.properties_in(bytes);
    line.record.game = line.record.property("GAME").map(str::to_owned);
    line.record.settings = settings(line.record.property("SET").unwrap_or(""));
    dialect::translate(&mut line.record);
    (line.record, line.end)
}

/// The settings in `size=3 swap=true`. A value may have spaces.
fn settings(text: &str) -> Vec<(String, String)> {
    let mut settings: Vec<(String, String)> = Vec::new();
    for word in text.split_whitespace() {
        match (word.split_once('='), settings.last_mut()) {
            (Some((name, value)), _) => settings.push((name.into(), value.into())),
            (None, Some((_, value))) => value.extend([" ", word]),
            (None, None) => settings.push((word.into(), String::new())),
        }
    }
    settings
}

#[derive(Default)]
struct MainLine {
    record: Record,
    end: Option<usize>,
    properties: Vec<(String, Range<usize>)>,
    names: BTreeSet<String>,
    /// Every value of the game that is not ASCII.
    texts: Vec<Range<usize>>,
    moves: usize,
    depth: usize,
    /// Whether the main line is over, so that only side variations are left.
    in_variations: bool,
    /// Where the last `(` stands, while its first node is being read.
    opening: Option<usize>,
    after_open: bool,
    after_close: bool,
    /// The entry before which this node's set-up stones go.
    stones_end: usize,
}

impl MainLine {
    fn take(&mut self, token: Token, place: Range<usize>, view: &View) {
        match &token {
            Token::Open => {
                (self.depth, self.opening) = (self.depth + 1, Some(place.start));
                self.record.has_notes |= self.depth > 1;
            }
            Token::Close => {
                (self.depth, self.in_variations, self.opening) = (self.depth.saturating_sub(1), true, None);
                self.end = (self.depth == 0).then_some(place.end);
            }
            Token::Node if self.after_close => {
                self.fault("moves follow a variation without a bracket of their own, and are not read".into());
            }
            Token::Node => {
                self.opening = self.opening.filter(|_| self.after_open);
                self.stones_end = self.record.entries.len();
            }
            Token::Property { name, values } => self.property(name, values, view),
            Token::Junk if !self.in_variations => self.stray(view.text(place)),
            Token::Junk | Token::CutOff => {}
        }
        (self.after_open, self.after_close) = (matches!(token, Token::Open), matches!(token, Token::Close));
    }

    fn property(&mut self, name: &str, values: &[Value], view: &View) {
        if matches!(name, "GM" | "FF" | "SZ") && self.moves > 0 && self.depth > 1 && self.opening.is_some() {
            return self.yield_to_next_game(self.opening);
        }
        self.record.has_notes |= long_name(name) == name && !EXACT.contains(&name) && !ROOT_NAMES.contains(&name);
        for value in values {
            let (text, tail) = (view.text(value.text.clone()), view.text(value.text.end..value.whole.end));
            if let Some(next_game) = text.find("(;").filter(|_| matches!(name, "B" | "W")) {
                return self.yield_to_next_game(Some(value.text.start + next_game));
            }
            if view.text(value.whole.clone()).bytes().any(|byte| byte > b'~') {
                self.texts.push(value.whole.clone());
            }
            if self.in_variations {
                continue;
            }
            let is_exact = EXACT.contains(&name);
            self.value(name, text, if is_exact { &value.text } else { &value.whole });
            if is_exact && !tail.trim_matches([']', ' ']).is_empty() {
                self.stray(&tail[1..]);
            }
        }
    }

    /// Ends a game that was cut off in the middle of a collection.
    fn yield_to_next_game(&mut self, start: Option<usize>) {
        self.cut_off();
        self.end = start;
    }

    fn value(&mut self, name: &str, text: &str, place: &Range<usize>) {
        let point = || text.split_whitespace().collect::<String>();
        match name {
            "B" | "W" => {
                self.moves += 1;
                let colour = if name == "B" { Colour::First } else { Colour::Second };
                self.record.entries.push(Entry::Move(colour, point()));
            }
            "AB" => self.set_up(Entry::Stones(Some(Colour::First), point())),
            "AW" => self.set_up(Entry::Stones(Some(Colour::Second), point())),
            "AE" => self.set_up(Entry::Stones(None, point())),
            "PL" => match point().to_lowercase().as_str() {
                "b" | "black" | "1" => self.record.entries.push(Entry::Mover(Colour::First)),
                "w" | "white" | "2" => self.record.entries.push(Entry::Mover(Colour::Second)),
                "" => {}
                _ => self.fault(format!("`PL` names no colour: {}", quote(text))),
            },
            "POSITION" => self.record.entries.push(Entry::Position(unescape(text))),
            _ if self.moves > 0 && long_name(name) == name => {}
            // Fox names two programs.
            _ if self.names.insert(name.into()) || name == "AP" => self.properties.push((name.into(), place.clone())),
            _ => {}
        }
    }

    /// The properties as text. Those that are not UTF-8 are in the encoding that `CA` names, which may stand after them.
    fn properties_in(&self, bytes: &[u8]) -> Vec<(String, String)> {
        let raw = |place: &Range<usize>| &bytes[place.clone()];
        let named =
            |key: &'static str| self.properties.iter().filter(move |(name, _)| name == key).map(|it| raw(&it.1));
        let legacy: Vec<&[u8]> = self.texts.iter().map(raw).filter(|text| str::from_utf8(text).is_err()).collect();
        // `CA` often outlives a change of encoding, so it says nothing of a game that is all UTF-8.
        let declared = named("CA").find_map(Encoding::for_label).filter(|_| !legacy.is_empty());
        let declared = declared.filter(|&encoding| encoding.is_ascii_compatible() && encoding != UTF_8);
        let country = named("AP").any(|program| program == dialect::FOX.as_bytes()).then_some(&b"cn"[..]);
        let encoding = declared.unwrap_or_else(|| encoding_of(&legacy.join(&b' '), country));
        let text = |value: &[u8]| match str::from_utf8(value) {
            Ok(text) if declared.is_none() => unescape(text),
            _ => unescape(&encoding.decode_without_bom_handling(value).0),
        };
        self.properties.iter().map(|(name, place)| (long_name(name).into(), one_line(&text(raw(place))))).collect()
    }

    /// A node's stones are set up before its move, wherever in the node they are written.
    fn set_up(&mut self, stones: Entry) {
        self.stones_end = self.stones_end.max(self.record.entries.len().saturating_sub(2));
        self.record.entries.insert(self.stones_end, stones);
        self.stones_end += 1;
    }

    fn cut_off(&mut self) {
        self.record.faults.push(if self.in_variations {
            Fault::general("the record is cut off after its main line")
        } else {
            Fault::at(self.moves + 1, "the record is cut off")
        });
    }

    fn stray(&mut self, text: &str) {
        self.fault(format!("stray text at {} is skipped", quote(text)));
    }

    /// Notes the first flaw of syntax; any others tend to follow from it.
    fn fault(&mut self, cause: String) {
        if self.record.faults.is_empty() {
            self.record.faults.push(Fault::at(self.moves + 1, cause));
        }
    }
}

/// A backslash takes away a line break, and makes any other letter stand for itself.
fn unescape(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let mut letters = text.chars();
    let mut plain = String::with_capacity(text.len());
    while let Some(letter) = letters.next() {
        plain.extend(if letter == '\\' { letters.next().filter(|&next| next != '\n') } else { Some(letter) });
    }
    plain
}
