//! Statements: picks, effects and control.

use super::expression::is_ways;
use super::value::stored;
use super::{Binding, Body, Checker, Part, Typed, Value};
use crate::board::Way;
use crate::language::diagnostics::{Checked, Logged};
use crate::language::syntax::{Argument, Form, Name, Phrase, Rule, Sentence};
use crate::language::syntax_error::STATEMENTS;
use crate::language::tree::{Action, Expr, Operator, Script, Statement, Term, Type, find};
use crate::language::{Span, suggest};
use crate::limits;

/// The parts of a file that may change the position.
const EFFECTS: &[Part] = &[Part::Move, Part::After, Part::Setup, Part::Start, Part::Finally];

/// The parts that may change variables.
const COMPUTING: &[Part] = &[Part::Move, Part::After, Part::Setup, Part::Infer, Part::Start, Part::Finally];

/// Whether any of the sentences gives the name a new value.
fn assigns(sentences: &[Sentence], name: &str) -> bool {
    sentences.iter().any(|sentence| {
        let here =
            sentence.rule == Rule::assignment && sentence.name.as_ref().is_some_and(|target| target.text == name);
        here || sentence.blocks.iter().any(|block| assigns(block, name))
    })
}

impl Checker<'_> {
    /// Checks every sentence, so that independent errors come in one run. Names bound inside end with the block.
    pub(super) fn block(&mut self, sentences: &[Sentence]) -> Script {
        if let Some(extra) = sentences.get(limits::STATEMENTS) {
            self.log.error(
                extra.span,
                format!("this is more than the limit of {} statements in a row", limits::STATEMENTS),
            );
            return Script::new();
        }
        let (outer, earlier) = (self.scope.len(), std::mem::take(&mut self.hoisted));
        let mut script = Script::new();
        for (at, sentence) in sentences.iter().enumerate() {
            let done = self.nested(sentence.span, |checker| checker.sentence(sentence, &sentences[at + 1..]));
            script.append(&mut self.hoisted);
            match (done, &sentence.name) {
                (Ok(()), _) => {}
                (Err(logged), Some(name)) if sentence.rule != Rule::assignment => {
                    self.scope.push(Binding { name: name.text.clone(), value: Err(logged), local: None });
                }
                // What follows a mistyped keyword on its line would only be misread.
                (Err(_), _) if sentence.rule == Rule::action => break,
                (Err(_), _) => {}
            }
        }
        self.scope.truncate(outer);
        self.hoisted = earlier;
        script
    }

    fn emit(&mut self, action: Action, span: Span) -> Checked<()> {
        action.expressions().into_iter().try_for_each(|expr| self.keep(expr, span))?;
        self.hoisted.push(Statement { action, span });
        Ok(())
    }

    fn set_of(&mut self, phrase: &Phrase) -> Checked<Expr> {
        let typed = self.phrase(phrase)?;
        self.set(&typed)
    }

    fn cell_of(&mut self, phrase: &Phrase) -> Checked<Expr> {
        let typed = self.phrase(phrase)?;
        self.cell(&typed)
    }

    fn sentence(&mut self, sentence: &Sentence, later: &[Sentence]) -> Checked<()> {
        let Sentence { rule, span, phrases, blocks, .. } = sentence;
        let (word, parts): (&str, &[Part]) = match rule {
            Rule::pick => ("pick", &[Part::Move]),
            Rule::chain => ("chain", &[Part::Move]),
            Rule::require => ("require", &[Part::Move, Part::After]),
            Rule::again => ("again", &[Part::Move, Part::After]),
            Rule::prefer => ("prefer", &[Part::Strategy]),
            Rule::place => ("place", EFFECTS),
            Rule::remove => ("remove", EFFECTS),
            Rule::movement => ("move", EFFECTS),
            Rule::collect => ("collect", EFFECTS),
            Rule::repeat => ("repeat", COMPUTING),
            _ => ("", &[]),
        };
        if !word.is_empty() {
            self.only_in(parts, word, *span)?;
        }
        if self.rounds.is_some() && matches!(rule, Rule::pick | Rule::chain) {
            return Err(self.log.advise(
                *span,
                format!("`{word}` cannot stand inside `repeat`"),
                "`chain` repeats a choice".to_owned(),
            ));
        }
        let action = match (rule, &sentence.name) {
            (Rule::pick, Some(name)) => return self.pick(name, &phrases[0], *span),
            (Rule::binding, Some(name)) => {
                let value = self.result(&phrases[0], *span)?.value;
                return self.bind(&name.text, value, assigns(later, &name.text), *span);
            }
            (Rule::assignment, Some(name)) => self.assignment(name, &phrases[0], *span)?,
            (Rule::require, _) => match self.condition(&phrases[0])? {
                condition if condition.as_truth() == Some(true) => return Ok(()),
                condition => Action::Require(condition),
            },
            (Rule::place, _) => {
                self.needs_pits(false, word, *span)?;
                let kind = phrases
                    .get(1)
                    .map(|kind| self.phrase(kind).and_then(|kind| self.like(&Value::Kind(Expr::number(0)), &kind)));
                Action::Place(self.set_of(&phrases[0])?, self.me, kind.transpose()?.unwrap_or(Expr::number(0)))
            }
            (Rule::remove, _) => Action::Remove(self.set_of(&phrases[0])?),
            (Rule::movement, _) => {
                self.needs_pits(false, word, *span)?;
                let (from, to) = (self.cell_of(&phrases[0]), self.set_of(&phrases[1]));
                Action::Move(from?, to?)
            }
            (Rule::collect, _) => {
                self.needs_pits(true, word, *span)?;
                Action::Collect(
                    self.set_of(&phrases[0])?,
                    phrases.get(1).map_or(Ok(self.store(self.me)), |to| self.cell_of(to))?,
                )
            }
            (Rule::branch, _) => {
                let condition = self.condition(&phrases[0]);
                let mut branch = |at: usize| blocks.get(at).map(|block| self.block(block)).unwrap_or_default();
                if let Ok(Some(truth)) = condition.as_ref().map(Expr::as_truth) {
                    let taken = branch(usize::from(!truth));
                    self.hoisted.extend(taken);
                    return Ok(());
                }
                let (yes, no) = (branch(0), branch(1));
                Action::If(condition?, yes, no)
            }
            (Rule::repeat, _) => {
                let most = self.most_rounds(&phrases[0])?;
                if most == 0 {
                    return Ok(());
                }
                let before = self.hoisted.len();
                let condition = phrases.get(1).map_or(Ok(Expr::truth(true)), |condition| self.condition(condition));
                let outer = self.rounds;
                self.rounds = Some(outer.unwrap_or(1) * most);
                let body = self.block(&blocks[0]);
                self.rounds = outer;
                self.repeat(most, condition?, body, before, *span)
            }
            (Rule::chain, _) => {
                let body = self.block(&blocks[0]);
                if let Some(inner) = find(&body, &|action| matches!(action, Action::Chain { .. })) {
                    return Err(self.log.error(inner.span, "a `chain` cannot stand inside another"));
                }
                if !body.iter().any(|statement| statement.action.is_pick()) && !self.log.has_errors() {
                    return Err(self.log.advise(
                        *span,
                        "a `chain` needs a `pick` in each link",
                        "`repeat` repeats effects without a choice".to_owned(),
                    ));
                }
                Action::Chain { optional: sentence.optional, body }
            }
            (Rule::again, _) => Action::Again,
            (Rule::prefer, _) => Action::Prefer(self.set_of(&phrases[0])?),
            (Rule::as_opponent, _) => {
                let body = self.as_opponent(|checker| checker.block(&blocks[0]));
                if let Some(choice) = find(&body, &|action| action.is_pick() || *action == Action::Again) {
                    return Err(self
                        .log
                        .error(choice.span, "the opponent cannot choose or move again inside this player's move"));
                }
                self.hoisted.extend(body);
                return Ok(());
            }
            _ => return self.action(&phrases[0]),
        };
        self.emit(action, *span)
    }

    /// The bound of a `repeat`.
    fn most_rounds(&mut self, phrase: &Phrase) -> Checked<usize> {
        let typed = self.phrase(phrase)?;
        let most = self.whole(&typed)?.as_number().ok_or_else(|| self.not_fixed(typed.span))?;
        let room = limits::ROUNDS / self.rounds.unwrap_or(1);
        usize::try_from(most).ok().filter(|most| *most <= room).ok_or_else(|| {
            let help = format!("the limit is {} rounds, with nested ones multiplied", limits::ROUNDS);
            self.log.advise(typed.span, format!("this is {most}, but must be from 0 to {room}"), help)
        })
    }

    /// Gives a value a name. Unless it is constant, it is evaluated here, once.
    fn bind(&mut self, name: &str, mut value: Value, changes: bool, span: Span) -> Checked<()> {
        let (mut local, mut lets) = (None, Vec::new());
        if changes {
            let expr = self.like(&value, &Typed { value: value.clone(), span })?;
            let (new, read) = self.new_local(expr.type_of());
            // A name that starts as no cell at all is a set.
            if expr.as_cells().is_some_and(|cells| cells.is_empty()) || matches!(value, Value::Fraction(_)) {
                value = stored(read, true);
            } else {
                value.replace(&mut |_| read.clone());
            }
            local = Some(new);
            lets.push(Action::Let(new, expr));
        } else {
            value.replace(&mut |expr| {
                if expr.is_constant() {
                    return expr.clone();
                }
                let (new, _) = self.new_local(expr.type_of());
                lets.push(Action::Let(new, expr.clone()));
                Expr::known_within(Term::Local(new), expr.type_of(), expr.range())
            });
        }
        lets.into_iter().try_for_each(|action| self.emit(action, span))?;
        self.scope.push(Binding { name: name.to_owned(), value: Ok(value), local });
        Ok(())
    }

    fn pick(&mut self, name: &Name, source: &Phrase, span: Span) -> Checked<()> {
        let source = self.phrase(source)?;
        let kinds = matches!(&source.value, Value::List(parts) if matches!(parts[0].value, Value::Kind(_)));
        let numbers = matches!(&source.value, Value::Range(_))
            || matches!(&source.value, Value::List(parts) if parts[0].value.is_number());
        let cells = !kinds && !numbers && !is_ways(&source);
        let (local, picked) = self.new_local(if cells { Type::Set } else { Type::Number });
        let is = |number: i64| picked.binary(Operator::Equal, &Expr::number(number));
        let mut options: Vec<(i64, String, Expr)> = Vec::new();
        let value = match &source.value {
            _ if cells => {
                let cells = self.set(&source)?;
                self.emit(Action::PickCell(local, cells), span)?;
                Value::Cell(picked)
            }
            Value::List(parts) if kinds => {
                for part in parts {
                    let kind =
                        self.like(&parts[0].value, part)?.as_number().ok_or_else(|| self.not_fixed(part.span))?;
                    options.push((
                        kind,
                        self.names.kinds[kind as usize - 1].letter.to_ascii_lowercase().to_string(),
                        Expr::truth(true),
                    ));
                }
                Value::Kind(picked)
            }
            _ if numbers => {
                options.extend(
                    self.fixed_numbers(&source)?
                        .into_iter()
                        .map(|number| (number, number.to_string(), Expr::truth(true))),
                );
                Value::Whole(picked)
            }
            _ => {
                let ways = self.named_ways(&source)?;
                options.extend((0..).zip(&ways).map(|(number, (_, text, on))| (number, text.clone(), on.clone())));
                Value::Ways((0..).zip(ways).map(|(number, (way, ..))| (way, is(number))).collect())
            }
        };
        if !cells {
            options.sort_by_key(|option| option.0);
            options.dedup_by_key(|option| option.0);
            if options.len() > limits::OPTIONS {
                return Err(self
                    .log
                    .error(source.span, format!("this is more than the limit of {} options", limits::OPTIONS)));
            }
            let options = options.into_iter().map(|(number, text, on)| (number, self.option(text), on)).collect();
            if self.options.len() > limits::PICKED_OPTIONS {
                let message =
                    format!("the picks offer more than the limit of {} different options", limits::PICKED_OPTIONS);
                return Err(self.log.error(source.span, message));
            }
            self.emit(Action::PickOption(local, options), span)?;
        }
        self.scope.push(Binding { name: name.text.clone(), value: Ok(value), local: Some(local) });
        Ok(())
    }

    /// Each direction once, with how a move that picks it is written, and its condition.
    fn named_ways(&mut self, source: &Typed) -> Checked<Vec<(Way, String, Expr)>> {
        let ways = self.ways(source)?;
        let mut named: Vec<(Way, String, Expr)> = Vec::new();
        // Ways that take no step look alike, and all but the first of them are numbered last.
        let is_repeat = |at: &usize| ways[..*at].iter().any(|(earlier, _)| *earlier == ways[*at].0);
        let (repeats, firsts): (Vec<usize>, Vec<usize>) = (0..ways.len()).partition(is_repeat);
        for (number, (way, on)) in firsts.into_iter().chain(repeats).map(|at| &ways[at]).enumerate() {
            let mut directions = self.board.directions().iter();
            let compass =
                directions.find(|(name, ways)| !name.ends_with("ward") && matches!(&ways[..], [only] if only.is(way)));
            let text = compass.map_or(format!("way{}", number + 1), |(name, _)| (*name).to_owned());
            match named.iter_mut().find(|(_, known, _)| *known == text) {
                Some((.., known)) => *known = known.or(on),
                None => named.push((way.clone(), text, on.clone())),
            }
        }
        Ok(named)
    }

    fn option(&mut self, text: String) -> usize {
        self.options.iter().position(|known| *known == text).unwrap_or_else(|| {
            self.options.push(text);
            self.options.len() - 1
        })
    }

    fn assignment(&mut self, name: &Name, phrase: &Phrase, span: Span) -> Checked<Action> {
        let typed = self.result(phrase, span);
        let bound = self.scope.iter().rfind(|binding| binding.name == name.text).map(|binding| binding.local);
        match (bound, self.variable(&name.text)) {
            (Some(Some(local)), _) => {
                let model = self.word(name)?;
                Ok(Action::Let(local, self.like(&model, &typed?)?))
            }
            (None, Some(variable)) => {
                self.only_in(COMPUTING, "=", span)?;
                let model = self.word(name)?;
                Ok(Action::Assign(variable, self.like(&model, &typed?)?))
            }
            (None, None) if self.moves_variable(&name.text).is_some() => {
                Ok(Action::Assign(self.names.variables.len(), self.whole(&typed?)?))
            }
            _ => {
                let variables = self.names.variables.iter().map(|variable| &variable.name);
                let help = match suggest(&name.text, variables.chain(self.scope.iter().map(|binding| &binding.name))) {
                    Some(near) if near != name.text => format!("did you mean `{near}`?"),
                    Some(_) => return Err(self.word(name).err().unwrap_or(Logged)),
                    None => format!("declare it under [variables], or write `let {} = ...`", name.text),
                };
                Err(self.log.advise(name.span, format!("`{}` is not a variable", name.text), help))
            }
        }
    }

    /// The right side of `=`, which may be a sowing.
    fn result(&mut self, phrase: &Phrase, span: Span) -> Checked<Typed> {
        match &phrase.form {
            Form::Call(name, arguments) if name.text == "sow" && self.called(name, true).is_none() => {
                self.sow(name, arguments, span)
            }
            _ => self.phrase(phrase),
        }
    }

    fn sow(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Checked<Typed> {
        self.only_in(EFFECTS, "sow", span)?;
        self.needs_pits(true, "sow", name.span)?;
        let call = self.arguments(name, arguments, span)?;
        let (pit, along) = (self.cell(&call[0])?, self.set(&call["along"])?);
        let directions = self.board.directions();
        let (onward, back) = (directions["anticlockwise"].clone(), directions["clockwise"].clone());
        let ways =
            call.get("toward").map_or(Ok(vec![(onward[0].clone(), Expr::truth(true))]), |typed| self.ways(typed))?;
        let (last, read) = self.new_local(Type::Set);
        let sowing = |clockwise: bool| {
            vec![Statement { action: Action::Sow { last, pit: pit.clone(), along: along.clone(), clockwise }, span }]
        };
        self.emit(Action::Let(last, Expr::none()), span)?;
        match ways.as_slice() {
            [(way, _)] if *way == onward[0] || *way == back[0] => self.hoisted.extend(sowing(*way != onward[0])),
            [(way, on), (other, _)]
                if !on.is_constant() && onward.contains(way) == back.contains(other) && *other == way.reversed() =>
            {
                let clockwise = back.contains(way);
                self.emit(Action::If(on.clone(), sowing(clockwise), sowing(!clockwise)), span)?;
            }
            _ => return Err(self.log.error(call["toward"].span, "seeds are sown `clockwise` or `anticlockwise`")),
        }
        self.keep(&pit.or(&along), span)?;
        Ok(Typed { value: Value::Cell(read), span })
    }

    /// A call or a word that stands alone.
    fn action(&mut self, phrase: &Phrase) -> Checked<()> {
        let (name, arguments) = match &phrase.form {
            Form::Call(name, arguments) => (name, arguments.as_slice()),
            Form::Word(name) => (name, &[][..]),
            _ => return Err(self.log.error(phrase.span, "expected a statement")),
        };
        if let Some((name, definition)) = self.called(name, !arguments.is_empty()) {
            let given = self.given(&name, &definition, arguments)?;
            return self.expand(&name, Vec::new(), |checker| {
                let (body, changed) = (
                    &definition.bodies[checker.me.index()],
                    |body: &Body, name: &str| matches!(body, Body::Script(script) if assigns(script, name)),
                );
                for Binding { name, value, .. } in given {
                    checker.bind(&name, value?, changed(body, &name), phrase.span)?;
                }
                match body {
                    Body::Script(sentences) => {
                        let script = checker.block(sentences);
                        checker.hoisted.extend(script);
                        Ok(())
                    }
                    Body::Value(inner) if matches!(inner.form, Form::Call(..) | Form::Word(_)) => {
                        checker.nested(inner.span, |checker| checker.action(inner))
                    }
                    Body::Value(_) => {
                        Err(checker.log.error(name.span, format!("`{}` is a value, not something to do", name.text)))
                    }
                    Body::Broken => Err(Logged),
                }
            });
        }
        match name.text.as_str() {
            "sow" => self.sow(name, arguments, phrase.span).map(drop),
            "stock" => {
                self.only_in(&[Part::Setup], "stock", phrase.span)?;
                self.needs_pits(true, "stock", name.span)?;
                let call = self.arguments(name, arguments, phrase.span)?;
                let seeds = Expr::number(self.fixed_whole(&call[1], 0, limits::SEEDS as i64)?);
                let pits = self.set(&call[0])?;
                self.emit(Action::Add(pits, seeds), phrase.span)
            }
            word if self.known_words().iter().any(|known| known == word) => {
                let help = "an operator, or a word such as `place` or `require`, may be missing before it";
                Err(self.log.advise(phrase.span, format!("`{word}` is a value, not something to do"), help.to_owned()))
            }
            word => {
                let known = STATEMENTS
                    .iter()
                    .copied()
                    .chain(["sow", "stock"])
                    .chain(self.names.definitions.keys().map(String::as_str));
                let help = suggest(word, known).map(|near| format!("did you mean `{near}`?"));
                Err(self.log.advise(name.span, format!("unknown statement `{word}`"), help))
            }
        }
    }
}
