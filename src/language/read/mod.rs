//! Reads the tables of a merged file into a description.

mod board;
mod dealing;
mod dice;
mod extras;
mod labels;
mod names;
mod notation;
mod soundness;
mod turn;
mod unread;
mod words;

pub(super) use words::known_words;
mod variables;

use super::check::{Body, Checker, Hindsight, Part};
use super::description::{Description, End, Rule, Side, Verdict};
use super::diagnostics::{Checked, Log, Logged};
use super::document::{Entry, Kind, Table, section};
use super::keys::{check_keys, misplaced};
use super::merge::merge;
use super::text::Text;
use super::tree::{Expr, Script};
use super::{Diagnostics, Source, Span, did_you_mean, parameters, syntax};
use crate::board::Colour;
use dice::Contested;
use std::path::Path;

/// A file is read again whenever a reading adds to its `Hindsight`, which may bring more to light.
const MOST_READINGS: usize = 8;

/// Merges, parses and checks a source. Independent errors come together.
pub(crate) fn describe(source: &Source) -> Result<Description, Diagnostics> {
    let (mut log, mut hindsight) = (Log::default(), Hindsight::default());
    let mut result = Err(Logged);
    for _ in 0..MOST_READINGS {
        let known = hindsight.clone();
        log = Log::default();
        result = read(source, &Contested::default(), &mut hindsight, &mut log);
        if hindsight == known {
            break;
        }
    }
    if let Some(contested) = result.as_ref().ok().and_then(Contested::of) {
        log = Log::default();
        result = read(source, &contested, &mut hindsight, &mut log);
    }
    let diagnostics = log.finish(source);
    match result {
        Ok(description) if !diagnostics.has_errors() => Ok(Description { warnings: diagnostics, ..description }),
        _ => Err(diagnostics),
    }
}

fn read(source: &Source, contested: &Contested, hindsight: &mut Hindsight, log: &mut Log) -> Checked<Description> {
    if source.files.is_empty() {
        return Err(log.error(None, "this source holds no file"));
    }
    source.warn(log);
    let top = merge(source, log)?;
    let parameters = parameters::read(&top, source, log)?;
    let names = names::read(&top, parameters, log)?;
    let mut checker = Checker::new(names, log, hindsight);
    board::read(&top, &mut checker)?;
    let layers = variables::stacks(&top, &mut checker)?;
    let diagram = board::diagram(&top, &mut checker).unwrap_or_default();
    checker.diagram.clone_from(&diagram.tops);
    variables::read(&top, (layers, &diagram), contested, &mut checker)?;
    let setups = Colour::BOTH.map(|colour| {
        checker.me = colour;
        let text = top.get("setup").and_then(|entry| entry.text(checker.log).ok());
        text.map(|text| checker.script(text, Part::Setup)).unwrap_or_default()
    });
    let (dealing, dealt) = (dealing::staged(&setups, &mut checker)?, checker.dice.len());
    let outcome = section(&top, "outcome");
    let ends = outcome.get("end").map_or(Ok(Vec::new()), |entry| ends(entry, checker.log)).unwrap_or_default();
    let mut dice = Vec::new();
    let mut sides = Colour::BOTH.map(|colour| {
        checker.me = colour;
        dice.push(checker.dice.split_off(dealt));
        Side { setup: setups[colour.index()].clone(), ..side(&top, &ends, &mut checker) }
    });
    // Colours that roll the same dice share their numbers. Otherwise the second's follow the first's.
    if let Some(start) = section(&top, "turn").get("start").filter(|_| dice[1] != checker.dice[dealt..]) {
        checker.dice.splice(dealt.., dice.remove(1));
        sides[1].start = start.text(checker.log).map(|text| checker.script(text, Part::Start)).unwrap_or_default();
    }
    checker.me = Colour::First;
    let text = |key: &str, log: &mut Log| {
        top.get(key).and_then(|entry| entry.text(log).ok()).map(|text| text.value.trim().to_owned())
    };
    let stem = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut description = Description {
        source: source.clone(),
        name: text("name", checker.log).unwrap_or(stem),
        about: text("about", checker.log).unwrap_or_default(),
        players: checker.names.players.clone(),
        board: (*checker.board).clone(),
        parameters: checker.names.parameters.clone(),
        kinds: checker.names.kinds.clone(),
        shapes: checker.names.shapes.iter().map(|(name, _)| name.clone()).collect(),
        words: checker.names.words.clone(),
        variables: checker.names.variables.clone(),
        compounds: checker.names.compounds.clone(),
        stacks: checker.names.stacks.clone(),
        diagram: checker.diagram.clone(),
        rules: rules(&top, checker.log),
        options: checker.options.clone(),
        placements: checker.placements.clone(),
        ends: ends.iter().map(|&(verdict, _, span)| End { verdict, span }).collect(),
        strategies: section(&top, "strategies").keys().cloned().collect(),
        dice: checker.dice.clone(),
        dealing,
        swap: false,
        simultaneous: None,
        sides,
        work: 0.0,
        eval: extras::eval(&top, checker.log),
        look: extras::look(&top, &mut checker),
        notation: notation::read(&top, &mut checker),
        examples: extras::examples(&top, checker.log),
        warnings: Diagnostics::default(),
    };
    let turn = turn::read(&top, &mut description, &mut checker);
    let _ = description.sides.iter().try_for_each(|side| dice::check(&description, side, checker.log));
    contested.watch(&mut description);
    checker.warn_of_misspelt_meanings();
    check_unused(&mut checker);
    checker.check_words();
    check_complete(&top, &description, checker.log);
    description.work =
        turn.and(if checker.log.has_errors() { Err(Logged) } else { soundness::check(&description, checker.log) })?;
    unread::check(&top, source, checker.log);
    Ok(description)
}

/// The rule text of an entry. A key that belongs elsewhere is named as such.
fn rule_text<'a>(entry: &'a Entry, log: &mut Log) -> Checked<&'a Text> {
    if let Some(help) = misplaced(&entry.key.value) {
        let parses = |text: &Text| {
            syntax::script(text, &mut Log::default())
                .is_ok_and(|script| script.iter().any(|sentence| sentence.rule != syntax::Rule::action))
        };
        if !matches!(&entry.kind, Kind::Text(text) if parses(text)) {
            return Err(log.advise(entry.key.span, format!("`{}` is under the wrong table", entry.key.value), help));
        }
    }
    entry.text(log)
}

fn ends(entry: &Entry, log: &mut Log) -> Checked<Vec<(Verdict, syntax::Phrase, Span)>> {
    let lines = if let Kind::List(lines) = &entry.kind { lines.as_slice() } else { std::slice::from_ref(entry) };
    let lines: Vec<_> = lines.iter().map(|line| syntax::ends(line.text(log)?, log)).collect();
    let ends = lines.into_iter().collect::<Checked<Vec<_>>>()?.concat();
    if ends.len() > crate::limits::ENTRIES {
        return Err(log.error(entry.span, format!("there are more than the limit of {} ends", crate::limits::ENTRIES)));
    }
    Ok(ends)
}

fn side(top: &Table, ends: &[(Verdict, syntax::Phrase, Span)], checker: &mut Checker<'_>) -> Side {
    let (turn, outcome) = (section(top, "turn"), section(top, "outcome"));
    let is_first = checker.me == Colour::First;
    let mut script = |entry: Option<&Entry>, part: Part| -> Script {
        let is_named = matches!(part, Part::Move | Part::Strategy);
        let text =
            entry.and_then(|entry| if is_named { rule_text(entry, checker.log) } else { entry.text(checker.log) }.ok());
        text.map(|text| checker.script(text, part)).unwrap_or_default()
    };
    let mut side = Side {
        infer: script(top.get("infer"), Part::Infer),
        start: script(turn.get("start"), Part::Start),
        moves: section(top, "moves").values().map(|entry| script(Some(entry), Part::Move)).collect(),
        after: script(turn.get("after"), Part::After),
        resolve: script(turn.get("resolve").filter(|_| is_first), Part::Resolve),
        finally: script(outcome.get("finally"), Part::Finally),
        strategies: section(top, "strategies").values().map(|entry| script(Some(entry), Part::Strategy)).collect(),
        ..Side::default()
    };
    for (_, phrase, span) in ends {
        let condition = checker.value_of(phrase, Part::Outcome).and_then(|typed| checker.truth(&typed));
        side.ends.push(condition.and_then(|condition| checker.finish(&condition, *span)).unwrap_or(Expr::truth(false)));
    }
    let mut number = |key: &str| -> Option<Expr> {
        let text = outcome.get(key)?.text(checker.log).ok()?;
        let number = checker.value(text, Part::Outcome).and_then(|typed| checker.millionths(&typed)).ok()?;
        checker.finish(&number, text.span).ok()
    };
    (side.score, side.estimate) = (number("score"), number("estimate"));
    side
}

fn rules(top: &Table, log: &mut Log) -> Vec<Rule> {
    let (moves, notation) = (section(top, "moves"), section(top, "notation"));
    let notation: Table = notation.clone().into_iter().filter(|(name, it)| !notation::is_setting(name, it)).collect();
    // A variant that deletes a move leaves its parent's notation behind.
    for (name, entry) in notation.iter().filter(|(name, entry)| !moves.contains_key(*name) && entry.key.span.file == 0)
    {
        let (message, help) = match entry.kind {
            Kind::Table(_) if name == "position" => ("a position needs `fields`".to_owned(), None),
            Kind::Table(_) => (format!("there is no move `{name}`"), Some(did_you_mean(name, moves.keys()))),
            _ => (format!("unknown key `{name}` under [notation]"), Some(did_you_mean(name, notation::SETTINGS))),
        };
        log.advise(entry.key.span, message, help);
    }
    let rule = |(name, entry): (&String, &Entry)| {
        let mut rule = Rule { name: name.clone(), span: entry.key.span, join: "-".to_owned(), by_column: false };
        let Some(table) = notation.get(name).and_then(|entry| entry.table(log).ok()) else { return rule };
        check_keys(table, &notation::FORM_KEYS, "in a move's notation", log);
        if let Some(join) = table.get("join").and_then(|join| join.one_of(&["-", "x", ""], log).ok()) {
            rule.join = join.to_owned();
        }
        rule.by_column = table
            .get("cells")
            .is_some_and(|cells| cells.one_of(&["name", "column"], log).is_ok_and(|cells| cells == "column"));
        rule
    };
    moves.iter().map(rule).collect()
}

/// Checks the file's own definitions that no rule uses, which would otherwise hide their errors.
fn check_unused(checker: &mut Checker<'_>) {
    let chosen = |name: &String| checker.names.parameters.iter().any(|parameter| parameter.offers(name));
    let unused = checker
        .names
        .definitions
        .iter()
        .filter(|(name, definition)| !checker.used.contains(*name) && definition.span.file == 0 && !chosen(name));
    let unused: Vec<_> = unused.map(|(name, definition)| (name.clone(), definition.clone())).collect();
    for (name, definition) in unused {
        if let Some(help) = misplaced(&name) {
            checker.log.advise(definition.span, format!("`{name}` is under the wrong table"), help);
        } else if definition.arguments.is_empty() && matches!(definition.bodies[0], Body::Value(_)) {
            let word = syntax::Form::Word(syntax::Name { text: name, span: definition.span });
            drop(checker.value_of(&syntax::Phrase::new(word, definition.span), Part::Anywhere));
        }
    }
}

fn check_complete(top: &Table, description: &Description, log: &mut Log) {
    if description.rules.is_empty() {
        log.advise(
            None,
            format!("{} has no moves", description.source.name()),
            "add [moves] with, say, stone = \"pick cell in empty; place cell\"".to_owned(),
        );
    }
    let scored = |end: &&End| matches!(end.verdict, Verdict::HighestScore | Verdict::LowestScore);
    if let Some(end) = description.ends.iter().find(scored).filter(|_| !section(top, "outcome").contains_key("score")) {
        log.advise(
            end.span,
            "this end compares scores, but the game has none",
            "add score = \"count(mine)\" or the like under [outcome]".to_owned(),
        );
    }
}
