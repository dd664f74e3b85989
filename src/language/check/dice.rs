//! Rolls. Each becomes a statement of its own, before the one that it is written in, that runs just when it is reached.

use super::functions::Call;
use super::{Checker, Part, Value};
use crate::language::Span;
use crate::language::diagnostics::Checked;
use crate::language::tree::{Action, Expr, Operator, Script, Statement, Term, Type, find};
use crate::limits;
use std::collections::BTreeMap;

fn rolls(script: &[Statement]) -> bool {
    find(script, &|action| matches!(action, Action::Roll(..))).is_some()
}

impl Checker<'_> {
    pub(super) fn roll(&mut self, call: &Call) -> Checked<Value> {
        self.only_in(&[Part::Start], "roll", call.span)?;
        let faces = self.fixed_numbers(&call[0])?;
        let times = call.get("times").map_or(Ok(1), |times| self.fixed_whole(times, 1, 32))?;
        let mut totals = BTreeMap::from([(0, 1.0)]);
        for _ in 0..times {
            let mut next = BTreeMap::new();
            for (total, chance) in totals {
                faces.iter().for_each(|face| *next.entry(total + face).or_insert(0.0) += chance / faces.len() as f64);
            }
            if next.is_empty() || next.len() > limits::CHANCES || self.gathering {
                let message = format!(
                    "a turn's dice have from 1 to {} outcomes, and are rolled outside `union`, `sum` and `largest`",
                    limits::CHANCES
                );
                return Err(self.log.error(call.span, message));
            }
            totals = next;
        }
        let (die, (local, _)) = (Vec::from_iter(totals), self.new_local(Type::Number));
        let range = (die[0].0, die[die.len() - 1].0);
        self.hoisted.push(Statement { action: Action::Roll(local, self.dice.len()), span: call.span });
        self.dice.push(die);
        Ok(Value::Whole(Expr::known_within(Term::Local(local), Type::Number, range)))
    }

    /// Checks a phrase that is reached only if a condition holds, where the condition is free of errors.
    pub(super) fn reached_if<T>(&mut self, condition: Option<Expr>, inner: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.hoisted.len();
        let result = inner(self);
        if let Some(condition) = condition.filter(|_| rolls(&self.hoisted[before..])) {
            let (span, mut guarded) = (self.hoisted[before].span, Script::new());
            // The rolls' names must outlast the branch, so each has a value before it.
            for statement in self.hoisted.split_off(before) {
                match statement.action {
                    Action::Let(..) => self.hoisted.push(statement),
                    Action::Roll(local, die) => {
                        self.hoisted
                            .push(Statement { action: Action::Let(local, Expr::number(self.dice[die][0].0)), span });
                        guarded.push(statement);
                    }
                    _ => guarded.push(statement),
                }
            }
            self.hoisted.push(Statement { action: Action::If(condition, guarded, Script::new()), span });
        }
        result
    }

    /// A `repeat`. The statements hoisted from `before` on are its condition's rolls, which each round makes again.
    pub(super) fn repeat(
        &mut self,
        most: usize,
        condition: Expr,
        mut body: Script,
        before: usize,
        span: Span,
    ) -> Action {
        if !rolls(&self.hoisted[before..]) {
            return Action::Repeat { most, condition, body };
        }
        let statement = |action| Statement { action, span };
        let ((goes_on, going), (rounds, left)) = (self.new_local(Type::Truth), self.new_local(Type::Number));
        self.hoisted.push(statement(Action::Let(goes_on, condition)));
        body.push(statement(Action::Let(rounds, left.binary(Operator::Subtract, &Expr::number(1)))));
        let has_more = Expr::number(0).binary(Operator::Less, &left);
        body.push(statement(Action::If(has_more, self.hoisted[before..].to_vec(), Script::new())));
        self.hoisted.push(statement(Action::Let(rounds, Expr::number(most as i64))));
        Action::Repeat { most, condition: going, body }
    }
}
