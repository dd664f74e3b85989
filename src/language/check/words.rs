//! Words in quotes as values in play: the names of cards, sides of a coin, phases.

use super::{Checker, Typed, Value};
use crate::language::diagnostics::Checked;
use crate::language::syntax::{is_keyword, is_name};
use crate::language::tree::Expr;
use crate::language::{Span, did_you_mean, suggest};
use crate::limits;

impl Checker<'_> {
    /// A word's number. One that is only ever compared is a mistake, which `check_words` reports.
    pub(super) fn word_number(&mut self, typed: &Typed, is_compared: bool) -> Checked<Expr> {
        let text = match &typed.value {
            Value::Word(number) => return Ok(number.clone()),
            Value::Text(text) => text,
            _ => return Err(self.mismatch(typed, "a word in quotes")),
        };
        let words = &mut self.names.words;
        let at = words.iter().position(|known| known.eq_ignore_ascii_case(text)).unwrap_or(words.len());
        let objection = match words.get(at) {
            _ if !is_name(text) && !is_keyword(text) => {
                Some("a word is of letters, digits and `_`, and begins with a letter".to_owned())
            }
            Some(known) if known != text => Some(format!("this differs from the word `{known}` only by case")),
            None if at == limits::BAG_ITEMS => Some(format!("a game has up to {} words", limits::BAG_ITEMS)),
            _ => None,
        };
        if let Some(message) = objection {
            return Err(self.log.error(typed.span, message));
        } else if at == words.len() {
            words.push(text.clone());
            if self.needs_all_words {
                self.hindsight.words.clone_from(words);
            }
        }
        if is_compared {
            self.compared_words.entry(at).or_insert(typed.span);
        } else {
            self.given_words.insert(at);
        }
        Ok(Expr::number(at as i64))
    }

    /// What a word stands for where something else is wanted: each definition of such a name, and whether it is that one.
    pub(super) fn meanings(&mut self, word: &Expr, span: Span, wanted: &str) -> Checked<Vec<(Typed, Expr)>> {
        let (least, most) = word.range();
        let words = self.names.words.iter().cloned().zip(0..).filter(|(_, number)| (least..=most).contains(number));
        let (defined, others): (Vec<_>, Vec<_>) =
            words.partition(|(name, _)| self.names.definitions.contains_key(name));
        self.meaningless_words.extend(others.into_iter().map(|(name, _)| name));
        self.needs_all_words |= most >= self.names.words.len() as i64;
        if defined.is_empty() {
            return Err(self.mismatch(&Typed { value: Value::Word(word.clone()), span }, wanted));
        }
        let meaning = |(name, number)| {
            Ok((self.chosen(Typed { value: Value::Choice(name, Vec::new()), span })?, word.is(number)))
        };
        defined.into_iter().map(meaning).collect()
    }

    /// Call it before the unused definitions are checked, which counts as using them.
    pub fn warn_of_misspelt_meanings(&mut self) {
        for (name, definition) in self.names.definitions.iter().filter(|(name, _)| !self.used.contains(*name)) {
            if let Some(word) = suggest(name, &self.meaningless_words) {
                let message = format!("no rule uses `{name}`, and the word '{word}' stands for nothing");
                self.log.warn(definition.span, message, format!("did you mean `{word}`?"));
            }
        }
    }

    pub fn check_words(&mut self) {
        let words = &self.names.words;
        let given = || self.given_words.iter().map(|&at| &words[at]);
        for (&at, &span) in self.compared_words.iter().filter(|(at, _)| !self.given_words.contains(at)) {
            self.log.advise(span, format!("nothing is ever `{}`", words[at]), did_you_mean(&words[at], given()));
        }
    }
}
