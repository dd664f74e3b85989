//! A position's variables: those that the file declares, and those that hold its stacks.

use super::dice::Contested;
use super::names::{by_player, constant};
use crate::board::{CellSet, Colour, Tiling};
use crate::language::check::{Checker, Value};
use crate::language::compound::{Compound, Items, Sort, Stacks, digits};
use crate::language::description::{Role, Variable};
use crate::language::diagnostics::Checked;
use crate::language::diagram::Diagram;
use crate::language::document::{Entry, Kind, Table, section};
use crate::language::keys::check_keys;
use crate::language::suggest;
use crate::language::syntax::is_name;
use crate::language::tree::{Expr, Term, Type};
use crate::limits;
use std::collections::BTreeMap;

fn whole(entry: &Entry, least: i64, most: i64, checker: &mut Checker<'_>) -> Checked<i64> {
    constant(entry, checker).and_then(|typed| checker.fixed_whole(&typed, least, most))
}

/// The variables of `stacks`, which are the first, and empty.
pub(super) fn stacks(top: &Table, checker: &mut Checker<'_>) -> Checked<Vec<Variable>> {
    let Some(entry) = top.get("stacks") else { return Ok(Vec::new()) };
    if checker.board.tiling() == Tiling::Pits {
        return Err(checker.log.error(entry.key.span, "pits hold seeds, not stacks of pieces"));
    }
    let (mut height, mut flattens) = (entry, false);
    if let Kind::Table(table) = &entry.kind {
        check_keys(table, &["height", "flatten"], "in `stacks`", checker.log);
        height = table.get("height").ok_or_else(|| checker.log.error(entry.span, "`stacks` needs a `height`"))?;
        flattens = table
            .get("flatten")
            .map_or(Ok(false), |it| constant(it, checker).and_then(|it| checker.fixed_truth(&it)))?;
    }
    let (most, mut variables) = (whole(height, 2, limits::STACK as i64, checker)? as usize, Vec::new());
    let mut add = |count: usize, owner: Option<Colour>, name: &str, role: &dyn Fn(usize) -> Role| {
        let part = |at| Variable { owner, ..Variable::hidden(format!("{name}.{at}"), Type::Set, role(at)) };
        variables.extend((1..=count).map(part));
        variables.len() - count..variables.len()
    };
    let covered = add(digits(most as i64 - 1), None, "covered.digit", &|_| Role::Digit);
    let mut columns =
        Colour::BOTH.map(|it| (Term::Pieces(it), add(most - 1, Some(it), "covered", &Role::Layer))).to_vec();
    for (index, kind) in checker.names.kinds.iter().enumerate().filter(|(_, kind)| kind.is_neutral || !flattens) {
        columns.push((Term::Kind(index), add(most - 1, None, &format!("covered.{}.layer", kind.name), &Role::Layer)));
    }
    checker.names.stacks = Some(Stacks { most, covered, columns });
    Ok(variables)
}

/// The table of a number on each cell, if that is what an entry declares.
fn on_cells<'a>(entry: &'a Entry, players: &[String; 2]) -> Option<&'a Table> {
    let Kind::Table(table) = &entry.kind else { return None };
    (table.contains_key("cells") && players.iter().all(|name| name != "cells")).then_some(table)
}

fn is_on_cells(entry: &Entry, players: &[String; 2]) -> bool {
    on_cells(entry, players).is_some()
        || matches!(&entry.kind, Kind::Table(table) if table.values().any(|it| on_cells(it, players).is_some()))
}

/// What one colour's entry, or a shared one, declares: its sort if it is a compound, and its variables.
type Declared = (Option<Sort>, Vec<Variable>);

fn bag_of(name: &str, of: Items, counts: &BTreeMap<i64, Expr>, checker: &Checker<'_>) -> Declared {
    let part = |(item, count): (&i64, &Expr)| {
        let name = format!("{name}.{}", checker.names.item_name(of, *item));
        Variable { initial: count.clone(), ..Variable::hidden(name, Type::Number, Role::InBag) }
    };
    (Some(Sort::Bag { of, items: counts.keys().copied().collect() }), counts.iter().map(part).collect())
}

/// Lets each player's bag hold what the other's lists too.
fn share_items(name: &str, each: &mut [Declared], checker: &Checker<'_>) {
    let mut listed = BTreeMap::new();
    for (sort, _) in &*each {
        let Some(Sort::Bag { items, .. }) = sort else { return };
        listed.extend(items.iter().map(|&item| (item, Expr::number(0))));
    }
    let of = |sort: &Option<Sort>| if let Some(Sort::Bag { of, .. }) = sort { Some(*of) } else { None };
    if listed.len() > limits::BAG_ITEMS || each.windows(2).any(|pair| of(&pair[0].0) != of(&pair[1].0)) {
        return;
    }
    for own in each {
        let (Some(Sort::Bag { of, items }), parts) = &*own else { continue };
        let mut counts = listed.clone();
        counts.extend(items.iter().copied().zip(parts.iter().map(|part| part.initial.clone())));
        *own = bag_of(name, *of, &counts, checker);
    }
}

fn declared(name: &str, entry: &Entry, model: &mut Option<Value>, checker: &mut Checker<'_>) -> Checked<Declared> {
    if let Some(table) = on_cells(entry, &checker.names.players) {
        check_keys(table, &["cells", "range"], "in a number on each cell", checker.log);
        let (mut low, mut high) = (0, 255);
        if let Some(range) = table.get("range") {
            let [first, last] = range.pair(checker.log)?;
            low = whole(first, -limits::CELL_RANGE, limits::CELL_RANGE, checker)?;
            high = whole(last, low + 1, low + limits::CELL_RANGE, checker)?;
        }
        let first = whole(&table["cells"], low, high, checker)? - low;
        let digit = |at: usize| Variable {
            initial: Expr::cells(if first >> at & 1 == 1 { checker.board.cells().clone() } else { CellSet::default() }),
            ..Variable::hidden(format!("{name}.{at}"), Type::Set, Role::Digit)
        };
        return Ok((Some(Sort::Numbers { low, high }), (0..digits(high - low)).map(digit).collect()));
    }
    if let Kind::Text(text) = &entry.kind
        && let word = text.value.trim()
        && word.chars().all(char::is_alphabetic)
        && is_name(word)
        && checker.board.cell(word).is_none()
        && suggest(word, checker.known_words()).is_none()
    {
        let help = format!("a word has quotes of its own, as in {name} = \"'{word}'\"");
        return Err(checker.log.advise(entry.span, format!("unknown word `{word}`"), help));
    }
    let typed = constant(entry, checker)?;
    if let Value::Bag(bag) = &typed.value {
        let is_sound = |count: &Expr| count.as_number().is_some_and(|count| (0..=limits::BAG_COUNT).contains(&count));
        if !bag.counts.values().all(is_sound) || bag.stray.as_truth() != Some(false) {
            return Err(checker
                .log
                .error(typed.span, "this adds or takes something that its bag does not list or hold"));
        }
        return Ok(bag_of(name, bag.of, &bag.counts, checker));
    }
    let model = model.get_or_insert(match &typed.value {
        Value::Cell(expr) => Value::Set(expr.clone()),
        Value::List(_) => Value::Set(checker.set(&typed)?),
        Value::Text(_) => Value::Word(Expr::number(0)),
        other => other.clone(),
    });
    let initial =
        Some(checker.like(model, &typed)?).filter(Expr::is_constant).ok_or_else(|| checker.not_fixed(typed.span))?;
    let (of, name) = (initial.type_of(), name.to_owned());
    let (fraction, items) = match model {
        Value::Word(_) => (false, Some(Items::Words)),
        Value::Kind(_) => (false, Some(Items::Kinds)),
        Value::Shape(_) => (false, Some(Items::Shapes)),
        _ => (matches!(model, Value::Fraction(_)), None),
    };
    Ok((None, vec![Variable { fraction, items, initial, ..Variable::hidden(name, of, Role::Declared) }]))
}

/// These come late, since their first values may name cells. `variables` are those of the stacks.
pub(super) fn read(
    top: &Table,
    (mut variables, diagram): (Vec<Variable>, &Diagram),
    contested: &Contested,
    checker: &mut Checker<'_>,
) -> Checked<()> {
    for (cell, covered) in &diagram.covered {
        for index in checker.names.stacks.iter().flat_map(|stacks| stacks.holding(covered)) {
            variables[index].initial = variables[index].initial.or(&Expr::cells((*cell).into()));
        }
    }
    let (players, mut compounds) = (checker.names.players.clone(), Vec::new());
    let mut declare = |(name, entry, counter): (&String, &Entry, bool)| -> Checked<()> {
        let is_shared = on_cells(entry, &players).is_some();
        let entries = if is_shared { [entry; 2] } else { by_player(entry, &players, checker.log)? };
        let is_each = matches!(entry.kind, Kind::Table(_)) && !is_shared || contested.own.contains(name);
        let owners = if is_each { Colour::BOTH.map(Some).to_vec() } else { vec![None] };
        let (mut model, mut each) = (None, Vec::new());
        for (owner, entry) in owners.iter().zip(entries) {
            checker.me = owner.unwrap_or(Colour::First);
            each.push(declared(name, entry, &mut model, checker)?);
        }
        share_items(name, &mut each, checker);
        if each.windows(2).any(|pair| pair[0].0 != pair[1].0) {
            let most = limits::BAG_ITEMS;
            let message =
                format!("both players must have the same range, or bags of one sort with {most} things at most");
            return Err(checker.log.error(entries[1].span, message));
        }
        for (owner, (sort, parts)) in owners.into_iter().zip(each) {
            let range = variables.len()..variables.len() + parts.len();
            compounds.extend(sort.map(|sort| Compound { name: name.clone(), owner, sort, parts: range }));
            variables.extend(parts.into_iter().map(|part| Variable { owner, counter, ..part }));
        }
        Ok(())
    };
    let of = |table| section(top, table).iter().map(move |(name, entry)| (name, entry, table == "counters"));
    let mut entries: Vec<_> = of("variables").chain(of("counters")).collect();
    entries.sort_by_key(|(_, entry, counter)| (*counter, !is_on_cells(entry, &players)));
    let declared: Vec<_> = entries.into_iter().map(&mut declare).collect();
    variables.extend(
        contested.watched.iter().map(|name| Variable::hidden(Variable::mark_of(name), Type::Truth, Role::Mark)),
    );
    (checker.me, checker.names.variables, checker.names.compounds) = (Colour::First, variables, compounds);
    declared.into_iter().collect()
}
