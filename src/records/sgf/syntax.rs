//! SGF's brackets, nodes and properties, as places in its bytes. Values are turned into text later and one by one, so
//! that a damaged one spoils no other.

use pest::Parser;
use pest::iterators::Pair;
use std::ops::Range;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/sgf.pest"]
struct Grammar;

/// Stands for a byte of text that is not UTF-8.
const LEGACY: u8 = 0x7f;

/// Bytes as the grammar reads them, each in its place.
pub(super) struct View(String);

pub(super) enum Token {
    Open,
    Close,
    Node,
    Property {
        name: String,
        values: Vec<Value>,
    },
    /// Text that is no part of SGF.
    Junk,
    /// A property in which the bytes end.
    CutOff,
}

/// The place of what stands between a property's brackets.
pub(super) struct Value {
    /// Up to the first `]`.
    pub text: Range<usize>,
    /// Up to the last, where some are not escaped.
    pub whole: Range<usize>,
}

/// What stands before the first game.
pub(super) struct Preamble {
    pub length: usize,
    pub lost_moves: usize,
    pub has_move_list: bool,
}

/// What a rule that matches any text matches at the start of this one.
fn matched(rule: Rule, text: &str) -> Pair<'_, Rule> {
    Grammar::parse(rule, text).ok().and_then(|mut pairs| pairs.next()).expect("the rule matches any text")
}

impl View {
    pub fn of(bytes: &[u8]) -> View {
        let mut view = String::with_capacity(bytes.len());
        for piece in bytes.split_inclusive(|&byte| byte == b']') {
            match str::from_utf8(piece) {
                Ok(text) => view += text,
                Err(_) => view.extend(piece.iter().map(|&byte| char::from(byte.min(LEGACY)))),
            }
        }
        View(view)
    }

    pub fn text(&self, place: Range<usize>) -> &str {
        &self.0[place]
    }

    pub fn preamble(&self) -> Preamble {
        let pair = matched(Rule::preamble, &self.0);
        let count = |rule| pair.clone().into_inner().filter(|lost| lost.as_rule() == rule).count();
        Preamble {
            length: pair.as_span().end(),
            lost_moves: count(Rule::lost_move),
            has_move_list: count(Rule::lost_list) > 0,
        }
    }

    pub fn tokens(&self) -> impl Iterator<Item = (Token, Range<usize>)> {
        let mut offset = 0;
        let runs = std::iter::from_fn(move || {
            let (run, start) = (matched(Rule::run, self.0.get(offset..).filter(|rest| !rest.is_empty())?), offset);
            offset += run.as_span().end();
            Some(run.into_inner().map(move |item| token(item, start)))
        });
        runs.flatten()
    }
}

fn token(item: Pair<Rule>, offset: usize) -> (Token, Range<usize>) {
    let place = |pair: &Pair<Rule>| offset + pair.as_span().start()..offset + pair.as_span().end();
    let value = |part: Pair<Rule>| {
        let outer = place(&part);
        match part.into_inner().next() {
            Some(text) => Value { text: place(&text), whole: outer.start + 1..outer.end - 1 },
            None => Value { text: outer.clone(), whole: outer },
        }
    };
    let whole = place(&item);
    let token = match item.as_rule() {
        Rule::open => Token::Open,
        Rule::close => Token::Close,
        Rule::node => Token::Node,
        Rule::cut_off => Token::CutOff,
        Rule::property => {
            let mut parts = item.into_inner();
            let written = parts.next().map_or("", |name| name.as_str());
            // FF[1] to FF[3] pad names with small letters, as in `SiZe`.
            let capitals: String = written.chars().filter(|letter| !letter.is_ascii_lowercase()).collect();
            let name = if capitals.is_empty() { written.to_uppercase() } else { capitals };
            Token::Property { name, values: parts.map(value).collect() }
        }
        _ => Token::Junk,
    };
    (token, whole)
}

/// Whether a game begins somewhere, other than in what a move list would take for a comment.
pub(in crate::records) fn holds_game(bytes: &[u8]) -> bool {
    let start = View::of(bytes).preamble().length;
    let line = bytes[..start].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    start < bytes.len() && !line.contains(&b'#')
}
