//! Stacks. The top piece is an ordinary one, and those under it lie in layers of sets.

use super::functions::Call;
use super::numbers::{Numbers, either, sets, spelled};
use super::{Checker, Value};
use crate::language::Span;
use crate::language::compound::Stacks;
use crate::language::diagnostics::Checked;
use crate::language::tree::{Action, Expr, Operator, SHIFTED, Term, Type};

const TOO_HIGH: &str = "a stack grows past the height that `stacks` allows";

impl Stacks {
    fn covered_numbers(&self) -> Numbers {
        Numbers::of(sets(self.covered.clone()), self.most as i64 - 1)
    }

    /// Every variable that they take.
    pub(super) fn variables(&self) -> impl Iterator<Item = usize> {
        self.covered.clone().chain(self.columns.iter().flat_map(|(_, layers)| layers.clone()))
    }
}

/// A column's sets from the top down.
fn column(top: &Term, layers: &std::ops::Range<usize>) -> Vec<Expr> {
    [vec![Expr::new(top.clone(), Type::Set)], sets(layers.clone())].concat()
}

impl Checker<'_> {
    pub(super) fn stacks(&mut self, word: &str, span: Span) -> Checked<Stacks> {
        self.names.stacks.clone().ok_or_else(|| {
            let help = "write `stacks = 12` at the top of the file, with the greatest height";
            self.log.advise(span, format!("`{word}` needs a game with stacks"), help.to_owned())
        })
    }

    pub(super) fn height(&self, stacks: &Stacks) -> Numbers {
        stacks.covered_numbers().plus(&Numbers::of(vec![self.all().without(&self.empty())], 1))
    }

    /// A value as it would be if each stack began at the piece so far down.
    pub(super) fn layer(&mut self, call: &Call) -> Checked<Value> {
        let stacks = self.stacks("layer", call.span)?;
        fn sunk(expr: &Expr, stacks: &Stacks, layer: usize, shorter: &Expr) -> Expr {
            match (expr.term(), stacks.columns.iter().find(|(top, _)| top == expr.term())) {
                (_, Some((_, layers))) => Expr::new(Term::Variable(layers.start + layer), Type::Set),
                (Term::Kind(_), _) => Expr::none(),
                (Term::Empty, _) => shorter.clone(),
                _ => expr.map(&mut |part| sunk(part, stacks, layer, shorter)),
            }
        }
        let mut value = if matches!(call[1].value, Value::Kind(_) | Value::List(_)) {
            Value::Set(self.set(&call[1])?)
        } else {
            call[1].value.clone()
        };
        let all = self.all();
        let at = |expr: &Expr, depth: i64| match depth {
            1 => expr.clone(),
            _ => {
                sunk(expr, &stacks, depth as usize - 2, &stacks.covered_numbers().below(&Expr::number(depth - 1), &all))
            }
        };
        if let (Value::Set(cells), Value::Range(_) | Value::List(_)) = (&value, &call[0].value) {
            let depths = self.fixed_numbers(&call[0])?.into_iter().filter(|it| (1..=stacks.most as i64).contains(it));
            return Ok(Value::Set(Expr::union_of(depths.map(|depth| at(cells, depth)))));
        }
        let depth = self.whole(&call[0])?.settled();
        if let (Value::Set(cells), false) = (&value, depth.is_constant()) {
            let layers = (1..=stacks.most as i64).map(|each| at(cells, each).only_if(&depth.is(each)));
            return Ok(Value::Set(Expr::union_of(layers)));
        }
        let depth = self.fixed_whole(&call[0], 1, stacks.most as i64)?;
        value.replace(&mut |expr| at(expr, depth));
        Ok(value)
    }

    /// Takes pieces from the bottom of the stacks on some cells, until they have at most so many.
    pub(super) fn trim(&mut self, stacks: &Stacks, cells: &Expr, kept: &Expr, span: Span) -> Checked<()> {
        let (cells, kept) =
            (self.named(cells, span)?, self.named(&kept.binary(Operator::Max, &Expr::number(0)), span)?);
        let higher = self.named(&cells.without(&stacks.covered_numbers().below(&kept, &self.all())), span)?;
        let under = kept.minus(&Expr::number(1)).binary(Operator::Max, &Expr::number(0));
        for (at, (variable, digit)) in stacks.covered.clone().zip(sets(stacks.covered.clone())).enumerate() {
            self.emit(Action::Assign(variable, digit.without(&higher).or(&higher.only_if(&under.has_bit(at)))), span)?;
        }
        for (_, layers) in &stacks.columns {
            for ((variable, layer), depth) in layers.clone().zip(sets(layers.clone())).zip(2..) {
                self.emit(
                    Action::Assign(variable, layer.without(&higher.only_if(&kept.less(&Expr::number(depth))))),
                    span,
                )?;
            }
        }
        self.emit(Action::Remove(higher.only_if(&kept.is(0))), span)
    }

    /// Sinks the pieces on some cells by one, so that another can be put on top.
    pub(super) fn cover(&mut self, stacks: &Stacks, cells: &Expr, span: Span) -> Checked<()> {
        let (piled, covered) = (self.named(&cells.without(&self.empty()), span)?, stacks.covered_numbers());
        self.refuse(&piled.and(&covered.equal(&Expr::number(covered.most), &self.all())).any(), TOO_HIGH, span)?;
        for (top, layers) in &stacks.columns {
            for (variable, pair) in layers.clone().zip(column(top, layers).windows(2)).rev() {
                self.emit(Action::Assign(variable, pair[1].without(&piled).or(&pair[0].and(&piled))), span)?;
            }
        }
        for (at, variable) in stacks.covered.clone().enumerate().rev() {
            let carry = covered.digits[..at].iter().fold(piled.clone(), |carry, digit| carry.and(digit));
            self.emit(Action::Assign(variable, either(&covered.digits[at], &carry)), span)?;
        }
        Ok(())
    }

    /// Raises the covered pieces on some cells by one, once their tops are gone.
    pub(super) fn uncover(&mut self, stacks: &Stacks, cells: &Expr, span: Span) -> Checked<()> {
        let digits = stacks.covered_numbers().digits;
        let piled = self.named(&cells.and(&Expr::union_of(digits.clone())), span)?;
        let tops = stacks.columns.iter().map(|(top, layers)| (top.clone(), column(top, layers)[1].and(&piled)));
        self.restore(&tops.collect::<Vec<_>>(), span)?;
        for (_, layers) in &stacks.columns {
            let sets = [sets(layers.clone()), vec![Expr::none()]].concat();
            for (variable, pair) in layers.clone().zip(sets.windows(2)) {
                self.emit(Action::Assign(variable, pair[0].without(&piled).or(&pair[1].and(&piled))), span)?;
            }
        }
        for (at, variable) in stacks.covered.clone().enumerate().rev() {
            let borrow = piled.without(&Expr::union_of(digits[..at].to_vec()));
            self.emit(Action::Assign(variable, either(&digits[at], &borrow)), span)?;
        }
        Ok(())
    }

    /// Puts the top pieces of one cell on those of another, in their order. With no count, all of them.
    pub(super) fn lift(&mut self, stacks: &Stacks, ends: [&Expr; 2], count: Option<Expr>, span: Span) -> Checked<()> {
        let (from, to, zero) = (self.named(ends[0], span)?, self.named(ends[1], span)?, Expr::number(0));
        let source = from.without(&to).without(&self.empty());
        let moves = source.any().and(&count.as_ref().map_or(Expr::truth(true), |count| zero.less(count)));
        let moves = self.named(&moves, span)?;
        let (from, to) = (self.named(&from.only_if(&moves), span)?, self.named(&to.only_if(&moves), span)?);
        if count.as_ref().and_then(Expr::as_number) == Some(1) {
            self.cover(stacks, &to, span)?;
            self.emit(Action::Move(from.clone(), to), span)?;
            return self.uncover(stacks, &from, span);
        }
        let height = self.height(stacks);
        let (before, below) = (self.named(&height.on(&from, true), span)?, self.named(&height.on(&to, true), span)?);
        let lifted =
            count.as_ref().map_or(before.clone(), |it| it.binary(Operator::Max, &zero).binary(Operator::Min, &before));
        let lifted = self.named(&lifted, span)?;
        self.refuse(&Expr::number(height.most).less(&below.plus(&lifted)), TOO_HIGH, span)?;
        let (both, one, mut tops) = (self.named(&from.or(&to), span)?, Expr::number(1), Vec::new());
        // `lowest` is the digit of the two numbers that the first of the variables holds.
        let write =
            |checker: &mut Self, variables: &std::ops::Range<usize>, lowest: usize, [left, piled]: [&Expr; 2]| {
                variables.clone().zip(sets(variables.clone())).zip(lowest..).try_for_each(|((variable, old), bit)| {
                    let new = from.only_if(&left.has_bit(bit)).or(&to.only_if(&piled.has_bit(bit)));
                    checker.emit(Action::Assign(variable, old.without(&both).or(&new)), span)
                })
            };
        for (top, layers) in &stacks.columns {
            let (digits, up) = (column(top, layers), |bits: &Expr| bits.binary(Operator::Shift, &lifted));
            let source = self.named(&spelled(&digits, &from), span)?;
            let left =
                if count.is_some() { source.binary(Operator::Shift, &zero.minus(&lifted)) } else { zero.clone() };
            let left = self.named(&left, span)?;
            let taken = if count.is_some() { source.minus(&up(&left)).within((0, SHIFTED)) } else { source };
            let piled = self.named(&up(&spelled(&digits, &to)).plus(&taken), span)?;
            write(self, layers, 1, [&left, &piled])?;
            tops.push((top.clone(), from.only_if(&left.has_bit(0))));
        }
        let left = self.named(&before.minus(&lifted).minus(&one).binary(Operator::Max, &zero), span)?;
        let piled = self.named(&below.plus(&lifted).minus(&one), span)?;
        write(self, &stacks.covered, 0, [&left, &piled])?;
        self.emit(Action::Move(from.clone(), to.clone()), span)?;
        self.restore(&tops, span)
    }
}
