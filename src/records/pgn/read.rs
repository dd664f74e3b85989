//! The games of a PGN file, one at a time.

use super::{GAME, NAMES, SETTING};
use crate::engine::{Movetext, Token, is_result};
use crate::limits::RECORD_BYTES;
use crate::records::record::{not_text, unreadable};
use crate::records::text::{decode, one_line, quote};
use crate::records::{Entry, Fault, Notation, Record};
use crate::{Error, Result};
use std::collections::VecDeque;
use std::io::{self, BufRead};

/// No game has more tags.
const MOST_TAGS: usize = 256;

/// Whether a tag comes before anything that could begin an SGF game.
pub(in crate::records) fn holds_game(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let opens_sgf = |line: &&str| line.split('(').skip(1).any(|rest| rest.trim_start().starts_with(';'));
    let first = head.split(['\n', '\r']).find(|line| Movetext::opens_with_tag(line) || opens_sgf(line));
    first.is_some_and(Movetext::opens_with_tag)
}

/// A game that is being read.
#[derive(Default)]
struct Draft {
    record: Record,
    /// The names of its tags, in small letters.
    tags: Vec<String>,
    /// Where it begins: the line, and that line's offset.
    start: (usize, usize),
    is_numbered: bool,
    /// Whether a mistake has been met, after which no move can be trusted.
    is_broken: bool,
}

pub(in crate::records) struct Games<R> {
    /// `None` once the input has ended or cannot be followed further.
    input: Option<R>,
    movetext: Movetext,
    /// The number and the offset of the line in hand.
    line: (usize, usize),
    bytes_read: usize,
    after_return: bool,
    after_blank: bool,
    current: Option<Draft>,
    ready: VecDeque<Result<Record>>,
    /// The games so far, and how many of them ended in a result.
    games: (usize, usize),
    /// Whether a comment has come before the first game.
    has_preface: bool,
    /// The offset of the line on which the second game begins.
    second_start: Option<usize>,
}

impl<R: BufRead> Games<R> {
    pub fn new(input: R) -> Games<R> {
        Games {
            input: Some(input),
            movetext: Movetext::default(),
            line: (0, 0),
            bytes_read: 0,
            after_return: false,
            after_blank: false,
            current: None,
            ready: VecDeque::new(),
            games: (0, 0),
            has_preface: false,
            second_start: None,
        }
    }

    /// The first game, and the offset of the second if there is one.
    pub(super) fn split_first(mut self) -> Option<(Record, Option<usize>)> {
        let first = self.next()?.ok()?;
        Some((first, self.second_start))
    }

    /// The next line, whatever ends it.
    fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let (Some(input), mut line) = (&mut self.input, Vec::new()) else { return Ok(None) };
        if self.after_return && input.fill_buf()?.starts_with(b"\n") {
            input.consume(1);
            self.bytes_read += 1;
        }
        self.line = (self.line.0 + 1, self.bytes_read);
        while line.len() <= RECORD_BYTES && !matches!(line.last(), Some(b'\n' | b'\r')) {
            let bytes = input.fill_buf()?;
            let length = bytes.iter().position(|byte| b"\n\r".contains(byte)).map_or(bytes.len(), |at| at + 1);
            if length == 0 {
                break;
            }
            line.extend_from_slice(&bytes[..length]);
            input.consume(length);
        }
        (self.bytes_read, self.after_return) = (self.bytes_read + line.len(), line.ends_with(b"\r"));
        Ok(Some(line).filter(|line| !line.is_empty()))
    }

    fn read_line(&mut self) -> Result<()> {
        let Some(bytes) = self.next_line().map_err(|error| unreadable(&error))? else {
            self.input = None;
            self.movetext.close().into_iter().for_each(|token| self.token(token));
            // Some collections never write a result after the moves.
            if self.games.0 > 0 && self.games.0 == self.games.1 && self.current.as_ref().is_some_and(Draft::is_open) {
                self.mistake("the record is cut off: it does not end in a result, as those before it do");
            }
            self.finish(true);
            return Ok(());
        };
        if self.bytes_read - self.current.as_ref().map_or(self.line.1, |draft| draft.start.1) > RECORD_BYTES {
            let message = format!("a game is longer than the limit of {RECORD_BYTES} bytes");
            return Err(Error::new(message + "; the rest of the file is not read"));
        }
        if bytes.contains(&0) {
            return Err(not_text());
        }
        // Files that were joined keep their byte-order marks, and those of DOS their last character.
        let line = decode(&bytes).replace(['\u{feff}', '\u{1a}'], "");
        for (index, token) in self.movetext.line(&line).into_iter().enumerate() {
            let is_under_way = self.current.as_ref().is_some_and(|draft| draft.record.entries.len() > 1);
            if index == 0 && token == Token::Number(1, false) && is_under_way {
                self.finish(false);
            }
            self.token(token);
            self.after_blank = false;
        }
        self.after_blank |= line.trim().is_empty();
        Ok(())
    }

    fn draft(&mut self) -> &mut Draft {
        if self.current.is_none() && self.games.0 == 1 {
            self.second_start.get_or_insert(self.line.1);
        }
        let record =
            Record { notation: Notation::Pgn, has_notes: self.has_preface && self.games.0 == 0, ..Record::default() };
        self.current.get_or_insert(Draft { record, start: self.line, ..Draft::default() })
    }

    fn mistake(&mut self, cause: &str) {
        let (line, draft) = (self.line.0, self.draft());
        if !draft.is_broken && draft.record.faults.len() < MOST_TAGS {
            let (moves, cause) = (draft.record.entries.len(), format!("{cause} (line {line})"));
            draft.is_broken = draft.has_moves();
            draft.record.faults.push(if draft.is_broken { Fault::at(moves + 1, cause) } else { Fault::general(cause) });
        }
    }

    fn token(&mut self, token: Token) {
        let begins_game = self.current.as_ref().is_some_and(|draft| match &token {
            Token::Tag(name, _) => draft.has_moves() || self.after_blank && draft.tags.contains(&name.to_lowercase()),
            // A result may be repeated.
            Token::Word(word) if is_result(word) && !self.after_blank => false,
            Token::Number(..) | Token::Word(_) => draft.record.ending.is_some(),
            Token::Note | Token::Mistake(_) => false,
        });
        if begins_game {
            self.finish(false);
        }
        match token {
            Token::Tag(..) if self.draft().tags.len() >= MOST_TAGS => {
                self.mistake(&format!("a game has more than the limit of {MOST_TAGS} tags"))
            }
            Token::Tag(name, value) => self.draft().tag(&name, one_line(&value)),
            Token::Number(..) => self.draft().is_numbered = true,
            Token::Word(word) if is_result(&word) => _ = self.draft().record.ending.get_or_insert(word),
            // It stands for the move that the first player does not have.
            Token::Word(word) if word == "--" && self.draft().record.entries.is_empty() => {}
            Token::Word(word) => {
                let draft = self.draft();
                draft.record.entries.extend((!draft.is_broken).then_some(Entry::Step(word)));
            }
            Token::Note => *self.current.as_mut().map_or(&mut self.has_preface, |it| &mut it.record.has_notes) = true,
            Token::Mistake(cause) => self.mistake(cause),
        }
    }

    fn finish(&mut self, is_last: bool) {
        let Some(Draft { mut record, tags, start, is_numbered, .. }) = self.current.take() else { return };
        if tags.is_empty() && !is_numbered && record.ending.is_none() && !(is_last && self.games.0 == 0) {
            let words =
                record.entries.iter().filter_map(|it| if let Entry::Step(word) = it { Some(&**word) } else { None });
            let text = quote(&words.take(20).collect::<Vec<_>>().join(" "));
            // A title above the games is no mistake.
            self.has_preface = true;
            let stray = || Err(Error::new(format!("line {} belongs to no game: {text}", start.0)));
            return self.ready.extend((self.games.0 > 0).then(stray));
        }
        if let Some(result) = record.ending.clone().filter(|it| it != "*" && record.property("result").is_none()) {
            record.set_property("result", result);
        }
        self.games = (self.games.0 + 1, self.games.1 + usize::from(record.ending.take().is_some()));
        self.ready.push_back(Ok(record));
    }
}

impl Draft {
    fn has_moves(&self) -> bool {
        self.is_numbered || !self.record.entries.is_empty() || self.record.ending.is_some()
    }

    /// Whether it is a game that has had no result yet.
    fn is_open(&self) -> bool {
        self.record.ending.is_none() && (self.is_numbered || !self.tags.is_empty())
    }

    fn tag(&mut self, name: &str, value: String) {
        self.tags.push(name.to_lowercase());
        let is_unknown = value.chars().all(|letter| "?.".contains(letter)) || value == "*";
        match name {
            GAME => self.record.game = Some(value),
            _ if name.strip_prefix(SETTING).is_some_and(|number| number.bytes().all(|it| it.is_ascii_digit())) => {
                let (name, value) = value.split_once('=').unwrap_or((&value, ""));
                self.record.settings.push((name.trim().into(), value.trim().into()));
            }
            _ if is_unknown => {}
            _ => self.record.set_property(NAMES.iter().find(|(tag, _)| *tag == name).map_or(name, |it| it.1), value),
        }
    }
}

impl<R: BufRead> Iterator for Games<R> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        while self.ready.is_empty() && self.input.is_some() {
            if let Err(error) = self.read_line() {
                self.input = None;
                self.finish(false);
                self.ready.push_back(Err(error));
            }
        }
        self.ready.pop_front()
    }
}
