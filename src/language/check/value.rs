//! The values of rule text while it is checked, and the errors for using one in another's place.

use super::Checker;
use super::bags::Bag;
use super::numbers::Numbers;
use super::ratio::Ratio;
use super::shapes::Placements;
use crate::board::{Board, CellSet, Way};
use crate::language::Span;
use crate::language::diagnostics::{Checked, Logged};
use crate::language::tree::{Expr, Term, Type};
use crate::limits;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub(in crate::language) enum Value {
    Set(Expr),
    /// A set that is known to hold at most one cell.
    Cell(Expr),
    Whole(Expr),
    /// A number that may have a fraction.
    Fraction(Ratio),
    Truth(Expr),
    /// Directions, each with the condition on which it is among them.
    Ways(Vec<(Way, Expr)>),
    Kind(Expr),
    /// An index into the shapes.
    Shape(Expr),
    /// An index into the words. One that is written out is a `Text` until it is needed as this.
    Word(Expr),
    /// A shape that is laid: its cells, and which it is.
    Tile(Expr, Expr),
    Placements(Box<Placements>),
    Bag(Bag),
    /// A number on each cell.
    Numbers(Numbers),
    /// True or false on each cell: the cells where it is true.
    Test(Expr),
    Range(Box<[Typed; 2]>),
    List(Vec<Typed>),
    Text(String),
    /// A parameter's word, and the words that it can be.
    Choice(String, Vec<String>),
    Board(Rc<Board>),
}

/// A value and where it was written.
#[derive(Clone, Debug)]
pub(in crate::language) struct Typed {
    pub value: Value,
    pub span: Span,
}

impl Value {
    pub fn ways(ways: impl IntoIterator<Item = Way>) -> Value {
        Value::Ways(ways.into_iter().map(|way| (way, Expr::truth(true))).collect())
    }

    /// A set, which is a single cell if `single` says so or it plainly is one.
    pub fn set(expr: Expr, single: bool) -> Value {
        if single || expr.as_cells().is_some_and(|cells| cells.len() <= 1) {
            Value::Cell(expr)
        } else {
            Value::Set(expr)
        }
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Value::Set(_) | Value::Cell(_) | Value::Tile(..))
    }

    pub fn is_cell(&self) -> bool {
        matches!(self, Value::Cell(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Value::Whole(_) | Value::Fraction(_))
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Value::Set(expr) | Value::Cell(expr) | Value::Whole(expr) | Value::Truth(expr) | Value::Kind(expr) => {
                vec![expr]
            }
            Value::Shape(expr) | Value::Word(expr) | Value::Test(expr) => vec![expr],
            Value::Tile(cells, shape) => vec![cells, shape],
            Value::Placements(it) => it.shapes.iter().map(|(_, on)| on).chain([&it.within, &it.touching]).collect(),
            Value::Bag(bag) => bag.counts.values().chain([&bag.stray]).collect(),
            Value::Numbers(numbers) => numbers.digits.iter().chain([&numbers.offset]).collect(),
            Value::Fraction(ratio) => ratio.expressions(),
            Value::Ways(ways) => ways.iter().map(|(_, condition)| condition).collect(),
            Value::Range(parts) => parts.iter().flat_map(|part| part.value.expressions()).collect(),
            Value::List(parts) => parts.iter().flat_map(|part| part.value.expressions()).collect(),
            _ => Vec::new(),
        }
    }

    /// Replaces the expressions that it is made of, as `let` does with names for them.
    pub fn replace(&mut self, change: &mut dyn FnMut(&Expr) -> Expr) {
        match self {
            Value::Set(expr) | Value::Cell(expr) | Value::Whole(expr) | Value::Truth(expr) | Value::Kind(expr) => {
                *expr = change(expr)
            }
            Value::Shape(expr) | Value::Word(expr) | Value::Test(expr) => *expr = change(expr),
            Value::Tile(cells, shape) => (*cells, *shape) = (change(cells), change(shape)),
            Value::Placements(it) => {
                let parts = it.shapes.iter_mut().map(|(_, on)| on).chain([&mut it.within, &mut it.touching]);
                parts.for_each(|part| *part = change(part));
            }
            Value::Bag(bag) => bag.counts.values_mut().chain([&mut bag.stray]).for_each(|part| *part = change(part)),
            Value::Numbers(it) => it.digits.iter_mut().chain([&mut it.offset]).for_each(|part| *part = change(part)),
            Value::Fraction(ratio) => *ratio = ratio.map(change),
            Value::Ways(ways) => ways.iter_mut().for_each(|(_, condition)| *condition = change(condition)),
            Value::Range(parts) => parts.iter_mut().for_each(|part| part.value.replace(change)),
            Value::List(parts) => parts.iter_mut().for_each(|part| part.value.replace(change)),
            _ => {}
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Value::Set(_) | Value::Tile(..) => "a set of cells",
            Value::Shape(_) => "a shape",
            Value::Placements(_) => "a choice of placements",
            Value::Bag(_) => "a bag",
            Value::Numbers(_) => "a number on each cell",
            Value::Test(_) => "a test of each cell",
            Value::Cell(_) => "a cell",
            Value::Whole(_) => "a number",
            Value::Fraction(_) => "a number that may have a fraction",
            Value::Truth(_) => "true or false",
            Value::Ways(_) => "a direction",
            Value::Kind(_) => "a kind of piece",
            Value::Range(_) => "a range",
            Value::List(_) => "a list",
            Value::Word(_) | Value::Text(_) | Value::Choice(..) => "a word",
            Value::Board(_) => "a board",
        }
    }
}

impl Checker<'_> {
    pub fn mismatch(&mut self, found: &Typed, wanted: &str) -> Logged {
        if let (Value::Set(cells), "a single cell") = (&found.value, wanted)
            && let Term::Local(local) = cells.term()
            && let Some((_, name)) = self.bound_at.get(local).filter(|bound| self.hindsight.growing.contains(bound))
        {
            let help = format!(
                "`{name}` is given a set that may hold several cells; if it holds one, write `{name} = first(...)`"
            );
            return self.log.advise(found.span, "expected a single cell, but this is a set of cells", help);
        }
        let help = match &found.value {
            _ if wanted.contains("number") && self.bands_of_cells.contains(&found.span) => {
                Some("`row_of(cell)` and `column_of(cell)` give the numbers of a cell's row and column")
            }
            Value::Set(_) if wanted == "a kind of piece" => {
                Some("`opponent { place ... }` puts down a piece of theirs")
            }
            Value::Word(_) => Some("compare it, as in `card == 'ace'`, or give the words a meaning under [define]"),
            Value::Cell(_) if wanted.contains("number") => {
                Some("`row_of(...)` and `column_of(...)` say where a cell is, and `count(...)` whether there is one")
            }
            Value::Numbers(_) => Some("read it on a cell, as in `height(cell)`, or test it, as in `where(height > 0)`"),
            Value::Test(_) => {
                Some("`where(...)` gives the cells that pass it; to test one, write as in `height(cell) > 0`")
            }
            Value::Placements(_) => Some("`pick` one of them"),
            Value::Bag(_) => Some("`pick` or `roll` one of its items, or take `count(...)`"),
            Value::Set(_) if wanted.contains("number") => Some("`count(...)` gives the number of cells in a set"),
            Value::Set(_) | Value::Cell(_) if wanted == "true or false" => {
                Some("`any(...)` says whether a set holds a cell")
            }
            Value::Set(_) if wanted == "a single cell" => Some("`pick` one of them, or take `first(...)`"),
            Value::Set(_) if wanted == "a direction" => Some(
                "`left`, `top` and the like are sides of the board; directions are `west`, `forward`, `leftward` and so on",
            ),
            Value::Whole(_) if wanted == "true or false" => Some("compare it, as in `... > 0`"),
            Value::Fraction(_) if wanted == "a whole number" => Some("`floor(...)` rounds down"),
            Value::Ways(_) if wanted.contains("number") => {
                Some("`shift(cells, direction, times: 2)` takes two steps, and `reverse(direction)` is the other way")
            }
            Value::Ways(_) if wanted.contains("cell") => Some("`shift(cells, direction)` takes a step"),
            _ => None,
        };
        self.log.advise(
            found.span,
            format!("expected {wanted}, but this is {}", found.value.noun()),
            help.map(str::to_owned),
        )
    }

    pub fn set(&mut self, typed: &Typed) -> Checked<Expr> {
        match &typed.value {
            Value::Set(expr) | Value::Cell(expr) | Value::Tile(expr, _) => Ok(expr.clone()),
            Value::Kind(kind) => Ok(self.cells_of_kind(kind)),
            Value::Word(word) => {
                let meanings = self.meanings(word, typed.span, "a set of cells")?;
                Ok(Expr::union_of(
                    meanings.iter().map(|(it, on)| Ok(self.set(it)?.only_if(on))).collect::<Checked<Vec<_>>>()?,
                ))
            }
            Value::List(parts) => {
                Ok(Expr::union_of(parts.iter().map(|part| self.set(part)).collect::<Checked<Vec<_>>>()?))
            }
            _ => Err(self.mismatch(typed, "a set of cells")),
        }
    }

    pub fn cell(&mut self, typed: &Typed) -> Checked<Expr> {
        if let Value::Cell(expr) = &typed.value { Ok(expr.clone()) } else { Err(self.mismatch(typed, "a single cell")) }
    }

    pub fn truth(&mut self, typed: &Typed) -> Checked<Expr> {
        if let Value::Truth(expr) = &typed.value {
            Ok(expr.clone())
        } else {
            Err(self.mismatch(typed, "true or false"))
        }
    }

    pub fn whole(&mut self, typed: &Typed) -> Checked<Expr> {
        match &typed.value {
            Value::Whole(expr) => Ok(expr.clone()),
            Value::Fraction(ratio) if matches!(ratio.as_constant(), Some((_, 1))) => Ok(ratio.floor()),
            Value::Word(word) => {
                let meanings = self.meanings(word, typed.span, "a number")?;
                Ok(Expr::sum_of(
                    meanings.iter().map(|(it, on)| Ok(self.whole(it)?.only_if(on))).collect::<Checked<Vec<_>>>()?,
                ))
            }
            other => Err(self.mismatch(typed, if other.is_number() { "a whole number" } else { "a number" })),
        }
    }

    pub fn ways(&mut self, typed: &Typed) -> Checked<Vec<(Way, Expr)>> {
        match &typed.value {
            Value::Ways(ways) => Ok(ways.clone()),
            Value::List(parts) => {
                let ways = parts.iter().map(|part| self.ways(part)).collect::<Checked<Vec<_>>>()?;
                self.merged(ways.concat(), typed.span)
            }
            Value::Word(word) => {
                let mut ways = Vec::new();
                for (meaning, is_it) in self.meanings(word, typed.span, "a direction")? {
                    ways.extend(self.ways(&meaning)?.into_iter().map(|(way, on)| (way, on.and(&is_it))));
                }
                self.merged(ways, typed.span)
            }
            _ => Err(self.mismatch(typed, "a direction")),
        }
    }

    /// Makes each way appear once.
    pub fn merged(&mut self, ways: Vec<(Way, Expr)>, span: Span) -> Checked<Vec<(Way, Expr)>> {
        let mut merged: Vec<(Way, Expr)> = Vec::new();
        for (way, condition) in ways.into_iter().filter(|(_, condition)| condition.as_truth() != Some(false)) {
            match merged.iter_mut().find(|(known, _)| known.is(&way)) {
                Some((known, on)) => {
                    known.absorb(&way);
                    *on = on.or(&condition);
                }
                None => merged.push((way, condition)),
            }
        }
        if merged.len() > crate::limits::OPTIONS {
            return Err(self
                .log
                .error(span, format!("this is more than the limit of {} directions", crate::limits::OPTIONS)));
        }
        Ok(merged)
    }

    pub fn not_fixed(&mut self, span: Span) -> Logged {
        let help = "it may use numbers, parameters and the board's regions, but nothing that changes in play";
        self.log.advise(span, "this must be known before the game starts", help.to_owned())
    }

    pub fn fixed_ways(&mut self, typed: &Typed) -> Checked<Vec<Way>> {
        let ways = self.ways(typed)?.into_iter().map(|(way, condition)| condition.is_constant().then_some(way));
        ways.collect::<Option<_>>().ok_or_else(|| self.not_fixed(typed.span))
    }

    pub fn fixed_cells(&mut self, typed: &Typed) -> Checked<CellSet> {
        self.set(typed)?.settled().as_cells().cloned().ok_or_else(|| self.not_fixed(typed.span))
    }

    pub fn fixed_number(&mut self, typed: &Typed) -> Checked<f64> {
        let (top, bottom) = self.ratio(typed)?.as_constant().ok_or_else(|| self.not_fixed(typed.span))?;
        Ok(top as f64 / bottom as f64)
    }

    pub fn fixed_truth(&mut self, typed: &Typed) -> Checked<bool> {
        self.truth(typed)?.as_truth().ok_or_else(|| self.not_fixed(typed.span))
    }

    pub fn fixed_whole(&mut self, typed: &Typed, least: i64, most: i64) -> Checked<i64> {
        let number = self.whole(typed)?.settled().as_number().ok_or_else(|| self.not_fixed(typed.span))?;
        if !(least..=most).contains(&number) {
            return Err(self.log.error(typed.span, format!("this is {number}, but must be from {least} to {most}")));
        }
        Ok(number)
    }

    /// A number, a range or a list of them, as the numbers that it holds.
    pub fn fixed_numbers(&mut self, typed: &Typed) -> Checked<Vec<i64>> {
        let mut number = |typed: &Typed| self.fixed_whole(typed, -limits::LISTED, limits::LISTED);
        let numbers: Vec<i64> = match &typed.value {
            Value::Range(ends) => (number(&ends[0])?..=number(&ends[1])?).collect(),
            Value::List(parts) if parts.len() > limits::LISTED as usize => {
                let message = format!("this list has more than the limit of {} numbers", limits::LISTED);
                return Err(self.log.error(typed.span, message));
            }
            Value::List(parts) => parts.iter().map(number).collect::<Checked<_>>()?,
            _ => vec![number(typed)?],
        };
        self.steps = self.steps.saturating_add(numbers.len() / 256).min(self.steps.max(limits::TERMS));
        Ok(numbers)
    }

    /// A value as it is stored in something that was first given `model`.
    pub fn like(&mut self, model: &Value, typed: &Typed) -> Checked<Expr> {
        match (model, &typed.value) {
            (Value::Set(_), _) => self.set(typed),
            (Value::Cell(_), _) => self.cell(typed),
            (Value::Whole(_), _) => self.whole(typed),
            (Value::Fraction(_), _) => self.millionths(typed),
            (Value::Truth(_), _) => self.truth(typed),
            (Value::Word(_), _) => self.word_number(typed, false),
            (Value::Kind(_), Value::Kind(item)) | (Value::Shape(_), Value::Shape(item)) => Ok(item.clone()),
            (Value::Kind(_) | Value::Shape(_), _) => Err(self.mismatch(typed, model.noun())),
            _ => Err(self.log.error(typed.span, format!("{} cannot be stored, or change in play", model.noun()))),
        }
    }
}

/// The value of a stored expression.
pub(super) fn stored(expr: Expr, fraction: bool) -> Value {
    match expr.type_of() {
        Type::Set => Value::Set(expr),
        Type::Number if fraction => Value::Fraction(Ratio::stored(expr)),
        Type::Number => Value::Whole(expr),
        Type::Truth => Value::Truth(expr),
    }
}
