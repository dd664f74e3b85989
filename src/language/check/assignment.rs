//! Statements that give names their values.

use super::statement::COMPUTING;
use super::value::stored;
use super::{Binding, Checker, Typed, Value};
use crate::language::compound::{Compound, Sort};
use crate::language::diagnostics::{Checked, Logged};
use crate::language::syntax::{Form, Name, Phrase};
use crate::language::tree::{Action, Expr, Local, Term};
use crate::language::{Span, suggest};

impl Checker<'_> {
    /// An expression that keeps the value that this one has here.
    pub(super) fn named(&mut self, expr: &Expr, span: Span) -> Checked<Expr> {
        if expr.is_constant() {
            return Ok(expr.clone());
        }
        let (local, _) = self.new_local(expr.type_of());
        self.emit(Action::Let(local, expr.clone()), span)?;
        Ok(Expr::known_within(Term::Local(local), expr.type_of(), expr.range()))
    }

    /// Notes where a name of a single cell was bound, and says whether it is known to grow into a set.
    pub(super) fn may_grow(&mut self, local: Local, name: &str, span: Span) -> bool {
        self.bound_at.insert(local, (span, name.to_owned()));
        self.hindsight.growing.contains(&self.bound_at[&local])
    }

    /// Gives a value a name. Unless it is constant, it is evaluated here, once.
    pub(super) fn bind(&mut self, name: &str, mut value: Value, changes: bool, span: Span) -> Checked<()> {
        let (mut local, mut result) = (None, Ok(()));
        if changes {
            if let Value::Text(_) = value {
                value = Value::Word(self.word_number(&Typed { value, span }, false)?);
            }
            let expr = self.like(&value, &Typed { value: value.clone(), span })?;
            let (new, read) = self.new_local(expr.type_of());
            // A name that starts as no cell at all is a set.
            let is_set = expr.as_cells().is_some_and(|cells| cells.is_empty()) || self.may_grow(new, name, span);
            if is_set || matches!(value, Value::Fraction(_)) {
                value = stored(read, true);
            } else {
                value.replace(&mut |_| read.clone());
            }
            (local, result) = (Some(new), self.emit(Action::Let(new, expr), span));
        } else if let Value::Ways(ways) = &mut value
            && let Some(number) = ways.first().and_then(|(_, on)| on.term().parts().first().copied().cloned())
            && ways.len() > 1
            && super::patterns::is_one(ways)
        {
            // It is the number that chooses among them that gets the name, so that they are still known to be one.
            let named = self.named(&number, span)?;
            ways.iter_mut()
                .for_each(|(_, on)| *on = on.map(&mut |part| if *part == number { &named } else { part }.clone()));
        } else {
            value.replace(&mut |expr| {
                self.named(expr, span).unwrap_or_else(|logged| {
                    result = Err(logged);
                    expr.clone()
                })
            });
        }
        result.map(|()| self.scope.push(Binding { name: name.to_owned(), value: Ok(value), local }))
    }

    /// The right side of `=`, which may be a sowing.
    pub(super) fn result(&mut self, phrase: &Phrase, span: Span) -> Checked<Typed> {
        match &phrase.form {
            Form::Call(name, arguments) if name.text == "sow" && self.called(name, true).is_none() => {
                self.sow(name, arguments, span)
            }
            _ => self.phrase(phrase),
        }
    }

    pub(super) fn assignment(&mut self, name: &Name, phrase: &Phrase, span: Span) -> Checked<()> {
        let typed = self.result(phrase, span);
        let bound = self.scope.iter().rfind(|binding| binding.name == name.text).map(|binding| binding.local);
        if let Some(compound) = self.compound(&name.text).cloned().filter(|_| bound.is_none()) {
            self.only_in(COMPUTING, "=", span)?;
            return match compound.sort {
                Sort::Bag { .. } => self.write_bag(&compound, &typed?, span),
                Sort::Numbers { .. } => {
                    self.numbers(&typed?).and_then(|it| self.write_numbers(&compound, &self.all(), &it, span))
                }
            };
        }
        let action = match (bound, self.variable(&name.text)) {
            (Some(Some(local)), _) => {
                let (model, typed) = (self.word(name)?, typed?);
                if model.is_cell() && matches!(typed.value, Value::Set(_) | Value::List(_) | Value::Tile(..)) {
                    self.hindsight.growing.extend(self.bound_at.get(&local).cloned());
                }
                Action::Let(local, self.like(&model, &typed)?)
            }
            (None, Some(variable)) => {
                self.only_in(COMPUTING, "=", span)?;
                let model = self.word(name)?;
                Action::Assign(variable, self.like(&model, &typed?)?)
            }
            (None, None) if self.moves_variable(&name.text).is_some() => {
                Action::Assign(self.names.variables.len(), self.whole(&typed?)?)
            }
            _ => return Err(self.no_variable(name)),
        };
        self.emit(action, span)
    }

    fn no_variable(&mut self, name: &Name) -> Logged {
        let known: Vec<&String> = self.names.declared().chain(self.scope.iter().map(|binding| &binding.name)).collect();
        let help = match suggest(&name.text, known) {
            Some(near) if near != name.text => format!("did you mean `{near}`?"),
            Some(_) => match self.word(name) {
                Err(logged) => return logged,
                Ok(_) => "only a name of [variables], `let` or `pick` can be given a value".to_owned(),
            },
            None if name.text == "height" && self.names.stacks.is_some() => {
                "a stack's height changes by `stack`, `move` and `remove`".to_owned()
            }
            None => format!("declare it under [variables], or write `let {} = ...`", name.text),
        };
        self.log.advise(name.span, format!("`{}` is not a variable", name.text), help)
    }

    /// `height(cells) = ...` or `hand(kind) = ...`.
    pub(super) fn entry(&mut self, [target, value]: [&Phrase; 2], span: Span) -> Checked<()> {
        self.only_in(COMPUTING, "=", span)?;
        let Form::Call(name, arguments) = &target.form else { unreachable!("the grammar has a call here") };
        let compound: Compound = match self.compound(&name.text) {
            Some(compound) => compound.clone(),
            None if self.variable(&name.text).is_some() => {
                let help = format!("declare it as `{} = {{ cells = 0 }}`, or as a `bag(...)`", name.text);
                return Err(self.log.advise(name.span, format!("`{}` holds only one value", name.text), help));
            }
            None if name.text == "opponent" => {
                let help = "write `opponent { name = ... }`".to_owned();
                return Err(self.log.advise(name.span, "`opponent(...)` only reads a value", help));
            }
            None => return Err(self.no_variable(name)),
        };
        let (index, value) = (self.index_of(name, arguments), self.phrase(value));
        let (index, value) = (index?, value?);
        match self.compound_value(&compound) {
            Value::Bag(bag) => {
                let (item, count) = (self.item(bag.of, &index)?, self.whole(&value)?);
                let (item, count) = (self.named(&item, span)?, self.named(&count, span)?);
                self.write_bag(
                    &compound,
                    &Typed { value: Value::Bag(bag.changed(&item, |_| count.clone())), span },
                    span,
                )
            }
            _ => {
                let (cells, numbers) = (self.set(&index)?, self.numbers(&value)?);
                self.write_numbers(&compound, &cells, &numbers, span)
            }
        }
    }
}
