//! What a file declares: players, definitions, kinds of piece and variables.

use super::dice::Contested;
use crate::board::Colour;
use crate::language::check::{Body, Checker, Definition, Names, Part, Typed, Value};
use crate::language::description::{self, Variable};
use crate::language::diagnostics::{Checked, Log};
use crate::language::document::{Entry, Kind, Table, section};
use crate::language::keys::check_keys;
use crate::language::syntax::{self, Form, Phrase};
use crate::language::syntax_error::STATEMENTS;
use crate::language::text::{Text, ends_word};
use crate::language::tree::{Expr, Type};
use crate::language::{Parameter, Span};
use crate::limits;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The names of the built-in players, which a strategy would hide.
const PLAYERS: &[&str] = &["random"];

fn check_name(text: &str, span: Span, log: &mut Log) -> Checked<()> {
    if syntax::is_keyword(text) {
        Err(log.advise(
            span,
            format!("`{text}` is a keyword, so it cannot be a name"),
            "choose another name".to_owned(),
        ))
    } else if !syntax::is_name(text) {
        Err(log.advise(
            span,
            format!("`{text}` cannot be a name"),
            "a name is letters, digits and `_`, and starts with a letter".to_owned(),
        ))
    } else {
        Ok(())
    }
}

fn players(top: &Table, log: &mut Log) -> Checked<[(String, Span); 2]> {
    let Some(entry) = top.get("players") else {
        return Ok(["black", "white"].map(|name| (name.to_owned(), Span::default())));
    };
    let [first, second] = entry.pair(log)?.map(|player| {
        player
            .text(log)
            .and_then(|text| check_name(&text.value, text.span, log).map(|()| (text.value.clone(), text.span)))
    });
    let (first, second) = (first?, second?);
    if first.0.to_lowercase() == second.0.to_lowercase() {
        return Err(log.error(second.1, "the two players need different names"));
    }
    let reserved = |name: &str| ["both", "neither", "draw", "each", "none"].contains(&name.to_lowercase().as_str());
    if let Some((name, span)) = [&first, &second].into_iter().find(|(name, _)| reserved(name)) {
        return Err(log.error(*span, format!("a player cannot be called `{name}`")));
    }
    Ok([first, second])
}

/// Rule text in quotes, or a bare TOML number or switch.
pub(super) fn phrase(entry: &Entry, log: &mut Log) -> Checked<Phrase> {
    let form = match &entry.kind {
        Kind::Text(text) => return syntax::expression(text, log),
        Kind::Whole(number) => Form::Whole(*number),
        Kind::Decimal(number) => Form::Decimal(*number),
        Kind::Switch(switch) => Form::Truth(*switch),
        _ => return Err(entry.mismatch("rule text in quotes", log)),
    };
    Ok(Phrase::new(form, entry.span))
}

/// A value that is fixed before the game starts.
pub(super) fn constant(entry: &Entry, checker: &mut Checker<'_>) -> Checked<Typed> {
    let phrase = phrase(entry, checker.log)?;
    checker.value_of(&phrase, Part::Constant)
}

fn body(entry: &Entry, log: &mut Log) -> Body {
    let is_script = |text: &Text| {
        let words: Vec<&str> = text.value.split(ends_word).collect();
        let acts =
            words.iter().any(|word| *word != "if" && STATEMENTS.contains(word)) || text.value.contains(['{', ';']);
        syntax::expression(text, &mut Log::default()).is_err()
            && (acts || syntax::script(text, &mut Log::default()).is_ok())
    };
    match &entry.kind {
        Kind::Text(text) if is_script(text) => syntax::script(text, log).map(Body::Script),
        _ => phrase(entry, log).map(Body::Value),
    }
    .unwrap_or(Body::Broken)
}

/// The entry for each colour: those of a table by player, or one for both.
fn by_player<'a>(entry: &'a Entry, players: &[String; 2], log: &mut Log) -> Checked<[&'a Entry; 2]> {
    let Kind::Table(table) = &entry.kind else { return Ok([entry, entry]) };
    if let (Some(each), 1) = (table.get("each"), table.len()) {
        return Ok([each, each]);
    }
    check_keys(table, &[&players[0], &players[1], "each"], "in a table by player", log);
    let [first, second] = players.each_ref().map(|player| {
        table
            .get(player)
            .or(table.get("each"))
            .ok_or_else(|| log.error(entry.span, format!("this has no entry for `{player}`")))
    });
    Ok([first?, second?])
}

fn kinds(top: &Table, log: &mut Log) -> Checked<Vec<description::Kind>> {
    let mut kinds: Vec<description::Kind> = Vec::new();
    for (name, entry) in section(top, "pieces") {
        let letter = match entry.text(log)?.value.to_ascii_uppercase().as_bytes() {
            &[letter] if letter.is_ascii_alphabetic() && !b"XO".contains(&letter) => char::from(letter),
            _ => {
                return Err(log.error(
                    entry.span,
                    "a kind of piece is written with one letter; X and O are taken by plain pieces",
                ));
            }
        };
        if let Some(other) = kinds.iter().find(|kind| kind.letter == letter) {
            return Err(log.error(entry.span, format!("`{}` already has the letter {letter}", other.name)));
        }
        kinds.push(description::Kind { name: name.clone(), letter });
    }
    Ok(kinds)
}

pub(super) fn read(top: &Table, parameters: Vec<Parameter>, log: &mut Log) -> Checked<Names> {
    let declared = players(top, log)?;
    let players = declared.clone().map(|(name, _)| name);
    let mut taken: BTreeMap<&str, &str> =
        declared.iter().filter(|_| top.contains_key("players")).map(|(name, _)| (name.as_str(), "players")).collect();
    let mut result = Ok(());
    for table in ["params", "pieces", "variables", "counters", "define", "moves", "strategies"] {
        let most = if table == "define" { limits::DEFINITIONS } else { limits::ENTRIES };
        for (count, (name, entry)) in section(top, table).iter().enumerate() {
            let span = entry.key.span;
            result = result.and(check_name(name, span, log));
            if count == most {
                return Err(log.error(span, format!("[{table}] has more than the limit of {most} entries")));
            } else if table == "strategies" && PLAYERS.contains(&name.as_str())
                || table == "moves" && name == "swap" && section(top, "turn").contains_key("swap")
            {
                result = Err(log.advise(span, format!("`{name}` is built in"), "choose another name".to_owned()));
            } else if !["moves", "strategies"].contains(&table)
                && let Some(other) = taken.insert(name, table)
            {
                result = Err(log.error(span, format!("`{name}` is declared in both `{other}` and `{table}`")));
            }
        }
    }
    let mut definitions = BTreeMap::new();
    for (name, entry) in section(top, "define") {
        let arguments = syntax::signature(&entry.key, log).map(|mut names| names.split_off(1));
        let bodies = arguments
            .as_ref()
            .ok()
            .and_then(|_| by_player(entry, &players, log).ok())
            .map(|entries| entries.map(|entry| body(entry, log)));
        let definition = Definition {
            arguments: arguments.unwrap_or_default(),
            span: entry.key.span,
            bodies: bodies.unwrap_or([Body::Broken, Body::Broken]),
        };
        definitions.insert(name.clone(), Rc::new(definition));
    }
    let score = section(top, "outcome").get("score").and_then(|score| phrase(score, log).ok());
    let names = Names {
        players,
        parameters,
        definitions,
        kinds: kinds(top, log)?,
        rules: section(top, "moves").keys().cloned().collect(),
        score,
        ..Names::default()
    };
    result.map(|()| names)
}

/// Variables come last, since their first values may name cells.
pub(super) fn read_variables(top: &Table, contested: &Contested, checker: &mut Checker<'_>) -> Checked<()> {
    let mut variables = Vec::new();
    let mut declare = |name: &String, entry: &Entry, counter: bool| -> Checked<()> {
        let entries = by_player(entry, &checker.names.players.clone(), checker.log)?;
        let is_each = matches!(entry.kind, Kind::Table(_)) || contested.own.contains(name);
        let owners = if is_each { Colour::BOTH.map(Some).to_vec() } else { vec![None] };
        let mut model = None;
        for (owner, entry) in owners.into_iter().zip(entries) {
            checker.me = owner.unwrap_or(Colour::First);
            let typed = constant(entry, checker)?;
            let model = model.get_or_insert(match &typed.value {
                Value::Cell(expr) => Value::Set(expr.clone()),
                Value::List(_) | Value::Kind(_) => Value::Set(checker.set(&typed)?),
                other => other.clone(),
            });
            let initial = Some(checker.like(model, &typed)?)
                .filter(|initial| initial.is_constant())
                .ok_or_else(|| checker.not_fixed(typed.span))?;
            let fraction = initial.type_of() == Type::Number && !matches!(model, Value::Whole(_));
            variables.push(Variable { name: name.clone(), owner, of: initial.type_of(), fraction, counter, initial });
        }
        Ok(())
    };
    let entries = ["variables", "counters"]
        .into_iter()
        .flat_map(|table| section(top, table).iter().map(move |(name, entry)| (name, entry, table == "counters")));
    let declared: Vec<_> = entries.map(|(name, entry, counter)| declare(name, entry, counter)).collect();
    variables.extend(contested.watched.iter().map(|name| Variable {
        name: Variable::mark_of(name),
        owner: None,
        of: Type::Truth,
        fraction: false,
        counter: true,
        initial: Expr::truth(false),
    }));
    (checker.me, checker.names.variables) = (Colour::First, variables);
    declared.into_iter().collect()
}
