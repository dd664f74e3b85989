//! Operators, and `if ... then ... else`.

use super::numbers::is_cellwise;
use super::ratio::Ratio;
use super::{Checker, Typed, Value};
use crate::board::Way;
use crate::language::diagnostics::Checked;
use crate::language::syntax::{Form, Phrase, Rule};
use crate::language::tree::{Expr, Operator};
use crate::language::{Span, did_you_mean};
use crate::limits;

impl Checker<'_> {
    /// The value of a phrase. A parameter that chooses among names stands for what the chosen name does.
    pub(super) fn phrase(&mut self, phrase: &Phrase) -> Checked<Typed> {
        let typed = self.literally(phrase)?;
        self.chosen(typed)
    }

    /// As `phrase`, but a parameter's choice stays a word.
    fn literally(&mut self, phrase: &Phrase) -> Checked<Typed> {
        let span = phrase.span;
        let value = self.nested(span, |checker| checker.form(phrase))?;
        for expr in value.expressions() {
            expr.written_at(span);
            if expr.size() > limits::TERMS {
                return Err(self.too_large(span));
            } else if expr.depth() > 2 * limits::NESTING {
                return Err(self.too_deep(span));
            }
        }
        Ok(Typed { value, span })
    }

    fn form(&mut self, phrase: &Phrase) -> Checked<Value> {
        Ok(match &phrase.form {
            Form::Whole(number) => Value::Whole(Expr::number(*number)),
            Form::Decimal(number) => self.decimal(*number, phrase.span)?,
            Form::Truth(truth) => Value::Truth(Expr::truth(*truth)),
            Form::Text(text) => Value::Text(text.clone()),
            Form::Word(name) => self.word(name)?,
            Form::Call(name, arguments) => self.call(name, arguments, phrase.span)?,
            Form::List(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.phrase(part)).collect();
                let parts: Vec<Typed> = parts.into_iter().collect::<Checked<_>>()?;
                if let Some(inner) = parts.iter().find(|part| matches!(part.value, Value::List(_))) {
                    return Err(self.log.error(inner.span, "a list cannot hold a list"));
                }
                Value::List(parts)
            }
            Form::Prefix(Rule::NOT, part) => match self.phrase(part)? {
                Typed { value: Value::Test(cells), .. } => Value::Test(self.all().without(&cells)),
                Typed { value: Value::Set(_) | Value::Cell(_), span } => {
                    let help = "`all - cells` is the other cells, and `not any(cells)` says that there are none";
                    let message = "expected true or false, but this is a set of cells";
                    return Err(self.log.advise(span, message, help.to_owned()));
                }
                other => Value::Truth(self.truth(&other)?.not()),
            },
            Form::Prefix(_, part) => {
                let part = self.phrase(part)?;
                self.arithmetic(
                    Operator::Subtract,
                    &Typed { value: Value::Whole(Expr::number(0)), span: part.span },
                    &part,
                )?
            }
            Form::Infix(rule, parts) => self.infix(*rule, parts, phrase.span)?,
            Form::Choice(parts) => self.choice(parts)?,
        })
    }

    pub(super) fn condition(&mut self, phrase: &Phrase) -> Checked<Expr> {
        let typed = self.phrase(phrase)?;
        self.truth(&typed)
    }

    fn choice(&mut self, [condition, yes, no]: &[Phrase; 3]) -> Checked<Value> {
        let condition = self.condition(condition);
        // A branch that the parameters rule out may speak of cells that this board lacks.
        if let Ok(Some(truth)) = condition.as_ref().map(Expr::as_truth) {
            return Ok(self.phrase(if truth { yes } else { no })?.value);
        }
        let holds = condition.as_ref().ok();
        let yes = self.reached_if(holds.cloned(), |checker| checker.phrase(yes));
        let no = self.reached_if(holds.map(Expr::not), |checker| checker.phrase(no));
        let (condition, yes, no) = (condition?, yes?, no?);
        Ok(match (&yes.value, &no.value) {
            (Value::Kind(a), Value::Kind(b)) => Value::Kind(condition.choose(a, b)),
            (Value::Shape(a), Value::Shape(b)) => Value::Shape(condition.choose(a, b)),
            (Value::Word(_) | Value::Text(_), Value::Word(_) | Value::Text(_)) => {
                Value::Word(condition.choose(&self.word_number(&yes, false)?, &self.word_number(&no, false)?))
            }
            (Value::Whole(a), Value::Whole(b)) => Value::Whole(condition.choose(a, b)),
            (Value::Truth(a), _) => Value::Truth(condition.choose(a, &self.truth(&no)?)),
            (a, _) if a.is_number() => {
                Value::Fraction(Ratio::choose(&condition, &self.ratio(&yes)?, &self.ratio(&no)?))
            }
            _ if is_ways(&yes) => {
                let given =
                    |ways: Vec<_>, only: Expr| ways.into_iter().map(move |(way, on): (_, Expr)| (way, only.and(&on)));
                let (a, b) = (self.ways(&yes)?, self.ways(&no)?);
                // A way on both sides is there whichever is taken.
                let is_in_b = |(way, on): &&(Way, Expr)| {
                    b.iter().any(|(other, also)| other.is(way) && other.runs() == way.runs() && also == on)
                };
                let common: Vec<_> = a.iter().filter(is_in_b).cloned().collect();
                let ways = given(a, condition.clone()).chain(given(b, condition.not()));
                let ways = ways.filter(|(way, _)| common.iter().all(|(known, _)| !known.is(way))).chain(common.clone());
                Value::Ways(self.merged(ways.collect(), yes.span)?)
            }
            (a, b) => Value::set(condition.choose(&self.set(&yes)?, &self.set(&no)?), a.is_cell() && b.is_cell()),
        })
    }

    fn infix(&mut self, rule: Rule, [left, right]: &[Phrase; 2], span: Span) -> Checked<Value> {
        if matches!(rule, Rule::equal | Rule::unequal) {
            let (left, right) = (self.literally(left), self.literally(right));
            let (left, right) = (left?, right?);
            if is_cellwise(&left) || is_cellwise(&right) {
                return self.cellwise(rule, &left, &right, span);
            }
            let equal = self.equal(left, right)?;
            return Ok(Value::Truth(if rule == Rule::equal { equal } else { equal.not() }));
        }
        let left = self.phrase(left);
        let is_open = match (rule, left.as_ref().map(|left| &left.value)) {
            (Rule::AND, Ok(Value::Truth(holds))) => Some(holds.clone()),
            (Rule::OR, Ok(Value::Truth(holds))) => Some(holds.not()),
            _ => None,
        };
        let right = self.reached_if(is_open, |checker| checker.phrase(right));
        let (left, right) = (left?, right?);
        match (rule, &left.value) {
            _ if is_cellwise(&left) || is_cellwise(&right) => return self.cellwise(rule, &left, &right, span),
            (Rule::plus, Value::Bag(bag)) => return self.refill(bag.clone(), Operator::Add, &right),
            (Rule::minus, Value::Bag(bag)) => return self.refill(bag.clone(), Operator::Subtract, &right),
            _ => {}
        }
        let numbers = left.value.is_number() || rule == Rule::plus && !is_ways(&left) && !left.value.is_set();
        Ok(match rule {
            Rule::AND | Rule::OR => {
                if left.value.is_set() && right.value.is_set() {
                    return Err(self.log.advise(
                        span,
                        "`and` and `or` join truth values, but these are sets",
                        "write `&` or `|`".to_owned(),
                    ));
                }
                let (a, b) = (self.truth(&left), self.truth(&right));
                Value::Truth(if rule == Rule::AND { a?.and(&b?) } else { a?.or(&b?) })
            }
            Rule::IN => Value::Truth(self.within(&left, &right)?),
            Rule::less => Value::Truth(self.compare(Operator::Less, &left, &right)?),
            Rule::greater => Value::Truth(self.compare(Operator::Less, &right, &left)?),
            Rule::at_most => Value::Truth(self.compare(Operator::Less, &right, &left)?.not()),
            Rule::at_least => Value::Truth(self.compare(Operator::Less, &left, &right)?.not()),
            Rule::range => {
                self.whole(&left).and(self.whole(&right))?;
                Value::Range(Box::new([left, right]))
            }
            Rule::times => self.arithmetic(Operator::Multiply, &left, &right)?,
            Rule::divide => self.arithmetic(Operator::Divide, &left, &right)?,
            Rule::remainder => self.arithmetic(Operator::Remainder, &left, &right)?,
            Rule::plus if numbers || right.value.is_number() => self.arithmetic(Operator::Add, &left, &right)?,
            Rule::minus if numbers => self.arithmetic(Operator::Subtract, &left, &right)?,
            _ if is_ways(&left) => self.join_ways(rule, &left, &right, span)?,
            Rule::plus => {
                let help = match is_ways(&right) {
                    true => "`shift(cells, direction)` takes a step",
                    false => "`|` joins two sets; `+` joins directions, such as `forward` and `leftward`",
                };
                return Err(self.log.advise(span, "`+` does not apply to sets", help.to_owned()));
            }
            _ if matches!(left.value, Value::Truth(_)) => {
                return Err(self.log.advise(
                    span,
                    "`&`, `|` and `-` join sets, but this is true or false",
                    "write `and` or `or`".to_owned(),
                ));
            }
            _ => {
                let (a, b) = (self.set(&left), self.set(&right));
                match rule {
                    Rule::union => Value::set(a?.or(&b?), false),
                    Rule::intersection => Value::set(a?.and(&b?), left.value.is_cell() || right.value.is_cell()),
                    _ => Value::set(a?.without(&b?), left.value.is_cell()),
                }
            }
        })
    }

    fn join_ways(&mut self, rule: Rule, left: &Typed, right: &Typed, span: Span) -> Checked<Value> {
        let (a, b) = (self.ways(left)?, self.ways(right)?);
        self.charge(a.len() * b.len());
        let in_b =
            |way: &Way| b.iter().find(|(other, _)| other.is(way)).map_or(Expr::truth(false), |(_, on)| on.clone());
        let ways = match rule {
            Rule::union => [a, b].concat(),
            Rule::intersection => a.iter().map(|(way, on)| (way.clone(), on.and(&in_b(way)))).collect(),
            Rule::minus => a.iter().map(|(way, on)| (way.clone(), on.and(&in_b(way).not()))).collect(),
            _ => {
                let pairs = a.iter().flat_map(|first| b.iter().map(move |second| (first, second)));
                pairs.filter_map(|((first, x), (second, y))| Some((self.board.sum(first, second)?, x.and(y)))).collect()
            }
        };
        Ok(Value::Ways(self.merged(ways, span)?))
    }

    fn equal(&mut self, left: Typed, right: Typed) -> Checked<Expr> {
        match (&left.value, &right.value) {
            (Value::Choice(chosen, choices), Value::Text(word)) => {
                if !choices.contains(word) {
                    return Err(self.log.advise(
                        right.span,
                        format!("this parameter is never `{word}`"),
                        did_you_mean(word, choices),
                    ));
                }
                return Ok(Expr::truth(chosen == word));
            }
            (Value::Text(_), Value::Choice(..)) => return self.equal(right, left),
            (Value::Text(a), Value::Text(b)) | (Value::Choice(a, _), Value::Choice(b, _)) => {
                return Ok(Expr::truth(a == b));
            }
            _ => {}
        }
        let (left, right) = (self.chosen(left)?, self.chosen(right)?);
        Ok(match (&left.value, &right.value) {
            (Value::Kind(a), Value::Kind(b)) | (Value::Shape(a) | Value::Tile(_, a), Value::Shape(b)) => {
                a.binary(Operator::Equal, b)
            }
            (Value::Word(_) | Value::Text(_), Value::Word(_) | Value::Text(_)) => {
                self.word_number(&left, true)?.binary(Operator::Equal, &self.word_number(&right, true)?)
            }
            (Value::Truth(a), _) => {
                let b = self.truth(&right)?;
                a.choose(&b, &b.not())
            }
            (Value::Ways(_), _) => self.within(&left, &right)?.and(&self.within(&right, &left)?),
            (a, b) if a.is_number() || b.is_number() => self.compare(Operator::Equal, &left, &right)?,
            _ => self.set(&left)?.binary(Operator::Same, &self.set(&right)?),
        })
    }

    pub(super) fn within(&mut self, part: &Typed, whole: &Typed) -> Checked<Expr> {
        Ok(match (&part.value, &whole.value) {
            (_, Value::Bag(bag)) => Expr::number(0).less(&bag.count(&self.item(bag.of, part)?)),
            (_, Value::Range(ends)) => {
                self.compare(Operator::Less, part, &ends[0])?.or(&self.compare(Operator::Less, &ends[1], part)?).not()
            }
            (
                Value::Whole(_) | Value::Fraction(_) | Value::Kind(_) | Value::Shape(_) | Value::Word(_),
                Value::List(options),
            ) => {
                let tests = options
                    .iter()
                    .map(|option| self.equal(part.clone(), option.clone()))
                    .collect::<Checked<Vec<_>>>()?;
                Expr::join_all(&tests, Operator::Or, Expr::truth(false))
            }
            (Value::Ways(_), _) => {
                let rest = Typed { value: self.join_ways(Rule::minus, part, whole, part.span)?, span: part.span };
                let outside: Vec<Expr> = self.ways(&rest)?.into_iter().map(|(_, on)| on).collect();
                Expr::join_all(&outside, Operator::Or, Expr::truth(false)).not()
            }
            (Value::Cell(cell), _) => cell.and(&self.set(whole)?).any(),
            _ => {
                let (part, whole) = (self.set(part)?, self.set(whole)?);
                part.any().and(&part.without(&whole).any().not())
            }
        })
    }
}

pub(super) fn is_ways(typed: &Typed) -> bool {
    match &typed.value {
        Value::List(parts) => parts.first().is_some_and(is_ways),
        value => matches!(value, Value::Ways(_)),
    }
}
