//! Words the parser's failures for a designer.

use super::diagnostics::{Checked, Log, Logged};
use super::suggest;
use super::syntax::{Grammar, Rule, is_keyword};
use super::text::{Text, ends_word};
use crate::limits;
use pest::Parser as _;
use pest::error::{Error, ErrorVariant, InputLocation};

/// The words that begin a statement.
pub(super) const STATEMENTS: &[&str] =
    &["pick", "let", "require", "place", "remove", "move", "collect", "if", "repeat", "chain", "again", "prefer"];

/// Finds brackets that do not match, and refuses text that would take the parser too deep.
pub(super) fn check_nesting(text: &Text, log: &mut Log) -> Checked<()> {
    let mut open: Vec<(usize, char)> = Vec::new();
    let mut skipping_to = None;
    for (at, letter) in text.value.char_indices() {
        let span = text.locate(at, at + 1);
        match (skipping_to, letter) {
            (Some(end), _) => skipping_to = skipping_to.filter(|_| letter != end && letter != '\n'),
            (_, '#') => skipping_to = Some('\n'),
            (_, '"' | '\'') => skipping_to = Some(letter),
            (_, '(' | '[' | '{') if open.len() >= limits::BRACKETS => {
                return Err(log.error(span, format!("brackets nest deeper than the limit of {}", limits::BRACKETS)));
            }
            (_, '(' | '[' | '{') => open.push((at, letter)),
            (_, ')' | ']' | '}') => match open.last() {
                Some(&(_, opener)) if closer(opener) == letter => drop(open.pop()),
                Some(_) if open.iter().any(|&(_, opener)| closer(opener) == letter) => break,
                _ => return Err(log.error(span, format!("this `{letter}` closes nothing"))),
            },
            _ => {}
        }
    }
    if let Some(&(at, opener)) = open.last() {
        return Err(log.advise(
            text.locate(at, at + 1),
            format!("this `{opener}` is never closed"),
            format!("add a `{}`", closer(opener)),
        ));
    }
    if text.value.split(ends_word).filter(|word| *word == "if").count() > limits::NESTING {
        return Err(log.error(text.span, format!("this text holds more than the limit of {} `if`s", limits::NESTING)));
    }
    Ok(())
}

fn closer(opener: char) -> char {
    match opener {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

/// The word or sign at the start of some text.
fn token(text: &str) -> &str {
    let word = text.find(ends_word).unwrap_or(text.len());
    &text[..word.max(text.chars().next().map_or(0, char::len_utf8))]
}

fn wanted(expected: &[Rule], whole: Rule) -> &'static str {
    let choices = [
        (Rule::arrow, "`->` and where to"),
        (Rule::THEN, "`then`"),
        (Rule::open_block, "`{`"),
        (Rule::close, "`,` or `)`"),
        (Rule::close_list, "`,` or `]`"),
        (Rule::equals, "`=`"),
    ];
    let has = |rule: Rule| expected.contains(&rule);
    match choices.iter().find(|(rule, _)| has(*rule)) {
        _ if has(Rule::end) || has(Rule::verdict) => "`win if`, `lose if`, `draw if` or `highest score if`",
        _ if has(Rule::semicolon) || has(Rule::script) => "a statement, such as `pick`, `place` or `require`",
        _ if has(Rule::expression) || has(Rule::number) || has(Rule::argument) => "a value",
        Some((_, wanted)) => wanted,
        None if has(Rule::ELSE) => "`else`",
        None if has(Rule::name) => "a name",
        None if expected == [Rule::IN] => "`in`",
        None if expected == [Rule::IF] => "`if` and a condition",
        None if whole == Rule::whole_signature => "a name, or a name with arguments such as `reach(from)`",
        None => "an operator, such as `&`, `|` or `and`",
    }
}

/// No more mistakes than this are looked for in one text.
const MOST_MISTAKES: usize = 10;

/// Reports a mistake, and then those of the later statements.
pub(super) fn report_all(first: &Error<Rule>, whole: Rule, text: &Text, log: &mut Log) -> Logged {
    let (mut error, mut text) = (first.clone(), text.clone());
    for _ in 0..MOST_MISTAKES {
        report(&error, whole, &text, log);
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let Some(rest) = from_next_statement(&text.value, text.value[..at].trim_end().len(), whole) else { break };
        text.value = rest;
        let Err(next) = Grammar::parse(whole, &text.value) else { break };
        error = next;
    }
    Logged
}

/// A text with spaces in place of all before the first statement that starts after an offset, and of the ends of
/// the blocks that were open there.
fn from_next_statement(text: &str, after: usize, whole: Rule) -> Option<String> {
    let begins = |at: &usize| {
        let rest = text[*at..].trim_start();
        let (word, is_assignment) =
            (token(rest), |rest: &str| rest.trim_start_matches(['+', '-']).starts_with('=') && !rest.starts_with("=="));
        let in_comment = text[..*at].rsplit('\n').next().is_some_and(|line| line.contains('#'));
        !in_comment
            && match whole {
                Rule::whole_ends => ["win", "lose", "draw", "highest", "lowest"].contains(&word),
                Rule::whole_script if word == "if" => rest.lines().next().is_some_and(|line| line.contains('{')),
                Rule::whole_script => {
                    STATEMENTS.contains(&word) || word == "for" || is_assignment(rest[word.len()..].trim_start())
                }
                _ => false,
            }
    };
    let start = text[after..].match_indices(['\n', ';']).map(|(at, _)| after + at + 1).find(begins)?;
    let (mut left, mut depth, mut skips_else, mut in_comment) = (" ".repeat(start), 0, false, false);
    for (at, letter) in text[start..].char_indices() {
        in_comment = letter == '#' || in_comment && letter != '\n';
        let is_stray = !in_comment && letter == '}' && depth == 0;
        if in_comment || is_stray || skips_else {
            left.extend(std::iter::repeat_n(' ', letter.len_utf8()));
            let has_else = is_stray && token(text[start + at + 1..].trim_start()) == "else";
            skips_else = has_else || skips_else && letter != '{';
        } else {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            left.push(letter);
        }
    }
    Some(left)
}

fn report(error: &Error<Rule>, whole: Rule, text: &Text, log: &mut Log) -> Logged {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let expected =
        if let ErrorVariant::ParsingError { positives, .. } = &error.variant { positives.as_slice() } else { &[] };
    let (before, rest) = text.value.split_at(at);
    let (before, found) = (before.trim_end(), token(rest));
    let wanted = wanted(expected, whole);
    // A mistyped keyword parses as a name, and the parser stumbles only later in its statement.
    let statement = before.rsplit(['\n', ';', '{']).next().unwrap_or_default().trim_start();
    let first = token(statement);
    if let Some(near) =
        suggest(first, STATEMENTS).filter(|_| whole == Rule::whole_script && !is_keyword(first) && first.len() > 2)
    {
        let start = before.len() - statement.len();
        return log.advise(
            text.locate(start, start + first.len()),
            format!("unknown statement `{first}`"),
            format!("did you mean `{near}`?"),
        );
    }
    let elsewhere = match first {
        _ if whole != Rule::whole_script => None,
        "win" | "lose" | "draw" => Some("a game ends by the lines of `end` under [outcome]"),
        "swap" if found == "," => Some("to exchange two pieces, name them with `let` and `kind_of`, and `place` each"),
        "for" | "while" => {
            Some("work on whole sets, as in `remove union(way in around: ...)`, or use `repeat 10 while ... { }`")
        }
        _ => None,
    };
    if let Some(help) = elsewhere {
        let start = before.len() - statement.len();
        return log.advise(
            text.locate(start, start + first.len()),
            format!("`{first}` is not a statement"),
            help.to_owned(),
        );
    }
    if found.is_empty() {
        let last = before.char_indices().next_back().map_or(0, |(at, _)| at);
        return log.error(text.locate(last, before.len()), format!("the text ends where {wanted} should follow"));
    }
    let help = match found {
        "“" | "”" | "‘" | "’" => Some("curly quotes cannot enclose text; use straight ones".to_owned()),
        "–" | "—" | "−" => Some("this is a dash; type a plain `-`".to_owned()),
        "≥" | "≤" | "≠" => Some("write `>=`, `<=` or `!=`".to_owned()),
        "/" if before.ends_with('/') || rest.starts_with("//") => Some("a comment starts with `#`".to_owned()),
        "=" => Some("`==` compares; `=` gives a variable a value".to_owned()),
        "!" | "~" => Some("write `not` for a truth value, and `all - cells` for a set".to_owned()),
        "&" | "|" if before.ends_with(found) => Some("write `and` or `or` between truth values".to_owned()),
        "," if before.ends_with(|last: char| last.is_ascii_digit())
            && rest[1..].starts_with(|next: char| next.is_ascii_digit()) =>
        {
            Some("a decimal number takes a point, as in 0.5".to_owned())
        }
        "while" => Some("a loop has a bound, as in `repeat 10 while ... { }`".to_owned()),
        "," if first == "remove" => {
            Some("`remove` takes `count:` from the top of a stack, or all but `keep:` from its bottom".to_owned())
        }
        "," => Some("`|` joins two sets".to_owned()),
        "+" | "-" if rest[1..].starts_with('=') => Some(format!("write `{first} = {first} {found} ...`")),
        _ if found.split_once('x').is_some_and(|(columns, _)| columns.parse::<u32>().is_ok()) => {
            Some(format!("a board is written like `square({})`", found.replace('x', ", ")))
        }
        "(" => Some("a function's `(` follows its name with no space".to_owned()),
        "then" if wanted == "`{`" => Some("a statement is written `if condition { ... }`".to_owned()),
        _ if wanted.starts_with("`win") => {
            suggest(found, ["win", "lose", "draw", "highest", "lowest"]).map(|near| format!("did you mean `{near}`?"))
        }
        _ if wanted == "a name" && is_keyword(found) => Some(format!("`{found}` is a keyword; choose another name")),
        _ => None,
    };
    log.advise(text.locate(at, at + found.len()), format!("expected {wanted}, but found `{found}`"), help)
}
