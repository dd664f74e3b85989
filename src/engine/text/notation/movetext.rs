//! The text of games as PGN, PDN and PTN have it: tags, numbered moves, comments and variations.

use crate::engine::game::Game;
use crate::language::{Parameter, listed};
use crate::{Error, Result};
use std::borrow::Cow;

const RESULTS: [&str; 14] =
    ["1-0", "0-1", "1/2-1/2", "½-½", "1/2", "0.5-0.5", "*", "2-0", "0-2", "1-1", "R-0", "0-R", "F-0", "0-F"];

/// Whether a word ends a game.
pub(crate) fn is_result(word: &str) -> bool {
    RESULTS.contains(&word)
}

/// A part of a game's main line.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Tag(String, String),
    /// A move's number, with whether more than one dot follows it.
    Number(usize, bool),
    Word(String),
    /// A comment, a variation or an annotation.
    Note,
    /// Text that is broken, with what is wrong with it.
    Mistake(&'static str),
}

/// Cuts lines into tokens. It holds only what is open at the end of a line.
#[derive(Default)]
pub(crate) struct Movetext {
    /// Whether `;` parts moves, as on a command line, and begins no comment.
    is_typed: bool,
    in_comment: bool,
    variations: usize,
    after_blank: bool,
}

/// The tag that a text begins with, and the rest. A quote inside the value need not be escaped.
fn tag(text: &str) -> Option<(Token, &str)> {
    let inner = text.strip_prefix('[')?.trim_start();
    let (name, rest) = inner.split_at(inner.find(|letter: char| !letter.is_alphanumeric() && letter != '_')?);
    name.starts_with(char::is_alphabetic).then_some(())?;
    let Some(quoted) = rest.trim_start().strip_prefix(['"', '“', '„']) else {
        let (value, rest) = rest.split_at(rest.find(['[', ']'])?);
        return Some((Token::Tag(name.into(), value.trim().into()), rest.strip_prefix(']')?));
    };
    let (mut value, mut letters) = (String::new(), quoted.chars());
    loop {
        let letter = letters.next()?;
        let rest = letters.as_str();
        match letter {
            // A value that ends in a backslash, as a folder's name may, escapes nothing.
            '\\' if rest.starts_with(['"', '\\'])
                && !(rest.starts_with("\"]") && rest[2..].trim_start().is_empty()) =>
            {
                value.extend(letters.next())
            }
            '"' | '”' | '“' if rest.trim_start().starts_with(']') => {
                return Some((Token::Tag(name.into(), value), &rest.trim_start()[1..]));
            }
            _ => value.push(letter),
        }
    }
}

/// Whether two words are one move that a space has parted, as in `1- 7` or `11 - 15`.
fn belong_together(first: &str, second: &str) -> bool {
    let is_join = |letter: char| matches!(letter, '-' | 'x');
    let is_numeric = |word: &str| word.chars().all(|letter| letter.is_ascii_digit() || is_join(letter));
    first.starts_with(|letter: char| letter.is_ascii_digit())
        && second.starts_with(|letter: char| letter.is_ascii_digit() || is_join(letter))
        && first.ends_with(is_join) != second.starts_with(is_join)
        && first.len() < 64
        && is_numeric(first)
        && is_numeric(second.trim_end_matches(['!', '?', '*']))
        && second != "--"
}

impl Movetext {
    /// Whether a line begins with a tag whose value is in quotes.
    pub fn opens_with_tag(line: &str) -> bool {
        let line = line.trim_start();
        tag(line).is_some_and(|(_, rest)| line[..line.len() - rest.len()].contains(['"', '“']))
    }

    /// What is still open where a game ends.
    pub fn close(&mut self) -> Option<Token> {
        match (std::mem::take(&mut self.in_comment), std::mem::take(&mut self.variations)) {
            (true, _) => Some(Token::Mistake("a comment's `{` is never closed")),
            (_, 1..) => Some(Token::Mistake("a variation's `(` is never closed")),
            _ => None,
        }
    }

    pub fn line(&mut self, line: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        let after_blank = std::mem::replace(&mut self.after_blank, line.trim().is_empty());
        // What is left open must not swallow the games after it.
        let may_be_next =
            if self.in_comment { after_blank || line.starts_with("[Event ") } else { self.variations > 0 };
        if may_be_next && Movetext::opens_with_tag(line) {
            tokens.extend(self.close());
        }
        if line.starts_with('%') && !self.in_comment {
            return vec![Token::Note];
        }
        let mut rest = line.trim_start();
        while !rest.is_empty() {
            rest = self.token(rest, &mut tokens).trim_start();
        }
        tokens
    }

    /// Reads what a text begins with, and gives the rest.
    fn token<'a>(&mut self, text: &'a str, tokens: &mut Vec<Token>) -> &'a str {
        if self.in_comment {
            self.in_comment = !text.contains('}');
            return text.split_once('}').map_or("", |(_, rest)| rest);
        }
        let token = match text.as_bytes()[0] {
            b'{' => {
                self.in_comment = true;
                Token::Note
            }
            b'(' => {
                self.variations += 1;
                Token::Note
            }
            b')' if self.variations > 0 => {
                self.variations -= 1;
                Token::Note
            }
            b')' => Token::Mistake("a `)` closes no variation"),
            b'}' => Token::Mistake("a `}` closes no comment"),
            b';' if !self.is_typed => {
                tokens.push(Token::Note);
                return "";
            }
            b'[' if self.variations == 0 => {
                let broken = (Token::Mistake("a tag is not written like [Name \"value\"]"), "");
                let (token, rest) = tag(text).unwrap_or(broken);
                tokens.push(token);
                return rest;
            }
            _ => return self.word(text, tokens),
        };
        tokens.push(token);
        &text[1..]
    }

    fn word<'a>(&self, text: &'a str, tokens: &mut Vec<Token>) -> &'a str {
        let ends = |it: char| it.is_whitespace() || "{}()[$".contains(it) || it == ';' && !self.is_typed;
        let end = text.char_indices().skip(1).find(|(_, letter)| ends(*letter)).map_or(text.len(), |(at, _)| at);
        let (word, rest) = text.split_at(end);
        if self.variations > 0 || word.starts_with('$') {
            tokens.extend((tokens.last() != Some(&Token::Note)).then_some(Token::Note));
            return rest;
        }
        let word = word.replace(['‐', '‑', '–', '—', '−'], "-").replace('…', "...");
        let (number, bare) = if is_result(&word) { (None, word.as_str()) } else { Game::split_number(&word) };
        tokens.extend(number.map(|number| Token::Number(number, word[..word.len() - bare.len()].ends_with(".."))));
        match (bare.trim_start_matches('.'), tokens.last_mut()) {
            ("", _) => {}
            (bare, Some(Token::Word(last))) if belong_together(last, bare) => last.push_str(bare),
            (bare, _) => tokens.push(Token::Word(bare.into())),
        }
        rest
    }
}

/// The tokens of a text that was typed or pasted.
fn pasted(text: &str) -> Vec<Token> {
    let mut movetext = Movetext { is_typed: true, ..Movetext::default() };
    let mut tokens: Vec<Token> = text.split(['\n', '\r']).flat_map(|line| movetext.line(line)).collect();
    tokens.extend(movetext.close());
    tokens
}

impl Game {
    /// The parameter that a record's tag sets.
    fn parameter_tagged(&self, tag: &str) -> Option<&Parameter> {
        self.parameters().iter().find(|it| ["size", "komi"].contains(&&*it.name) && it.name.eq_ignore_ascii_case(tag))
    }

    /// The parameters that the tags of a pasted record set.
    pub(super) fn settings_tagged(&self, text: &str) -> Vec<(String, String)> {
        let setting = |token| match token {
            Token::Tag(name, value) => Some((self.parameter_tagged(&name)?.name.clone(), value)),
            _ => None,
        };
        pasted(text).into_iter().filter(|_| self.notation().is_declared).filter_map(setting).collect()
    }

    /// Refuses a tag that tells of another game. What follows a comma in it is detail.
    pub(crate) fn check_tag(&self, name: &str, theirs: &str) -> Result<()> {
        let (game, said) = (self.name(), theirs.split(',').next().unwrap_or("").trim());
        let quoted: String = theirs.chars().take(40).collect();
        match self.notation().tags.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name)) {
            Some((tag, ours)) if !ours.iter().any(|it| said.eq_ignore_ascii_case(it)) => {
                let ours = listed(ours.iter().take(1));
                Err(Error::new(format!("its tag {tag} is `{quoted}`, and that of {game} is {ours}")))
            }
            None if name.eq_ignore_ascii_case("komi")
                && self.parameter_tagged(name).is_none()
                && theirs.trim().parse() != Ok(0.0) =>
            {
                Err(Error::new(format!("its tag Komi is `{quoted}`, and {game} has no parameter `komi`")))
            }
            _ => Ok(()),
        }
    }

    /// As `check_tag`, and a size or a komi must be the game's too, unless the komi was set on purpose.
    fn check_pasted_tag(&self, name: &str, theirs: &str) -> Result<()> {
        let is_set = self.source().settings().iter().any(|(name, _)| name == "komi");
        let parameter = self.parameter_tagged(name).filter(|it| it.name != "komi" || !is_set);
        match parameter.filter(|it| theirs.trim().parse().ok() != it.value.number()) {
            Some(Parameter { name, value, .. }) => {
                Err(Error::new(format!("the {name} of these moves is {theirs}, and the game's is {value}")))
            }
            None => self.check_tag(name, theirs),
        }
    }

    /// The moves of a text that was pasted from a record: without its tags, numbers, comments, variations and result.
    pub(in crate::engine::text) fn main_line<'a>(&self, text: &'a str) -> Result<Cow<'a, str>> {
        if !self.notation().is_declared {
            return Ok(text.into());
        }
        let (layout, mut words) = (self.notation().position.as_ref(), Vec::new());
        for token in pasted(text) {
            match token {
                Token::Word(word) => words.push(self.without_link(&word)?.into_owned()),
                Token::Mistake(cause) => return Err(Error::new(cause)),
                Token::Tag(name, _) if layout.is_some_and(|layout| layout.name.eq_ignore_ascii_case(&name)) => {
                    return Err(Error::new(format!("these moves start from the position in their tag `{name}`"))
                        .help("give that as the position, and the moves without it"));
                }
                Token::Tag(name, value) if value.contains(char::is_alphanumeric) => {
                    self.check_pasted_tag(&name, &value)?
                }
                Token::Tag(..) | Token::Number(..) | Token::Note => {}
            }
        }
        words.pop_if(|last| is_result(last) && !self.is_one_move(last));
        Ok(words.join(" ").into())
    }
}
