//! The plain evaluator: it walks the checked rules cell by cell, with no cleverness.
//!
//! It is the meaning of the language. Every fast path is tested against it.

mod expression;
mod infer;
mod script;

pub(super) use script::Objection;

use super::history::History;
use super::layout::{Layout, read_set, write_set};
use super::position::{Phase, Words};
use super::rules::{Excess, Reached, Reading, Rules, Since};
use super::{Move, Position, Rng};
use crate::board::{CellSet, Colour};
use crate::language::tree::{Expr, Local, Statement, Type};
use crate::language::{Contents, Description};
use crate::{Result, limits};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Plain {
    pub description: Arc<Description>,
    pub layout: Layout,
}

/// A value. Truth is the number 0 or 1.
#[derive(Clone, Debug, PartialEq)]
enum Datum {
    Set(CellSet),
    Number(i64),
}

/// The state part of the way through a script.
#[derive(Clone)]
struct Run {
    cells: Vec<Contents>,
    variables: Vec<Datum>,
    locals: BTreeMap<Local, Datum>,
    made: Move,
    again: bool,
    preferred: Vec<CellSet>,
    /// The seeds that `stock` has added.
    stocked: usize,
}

/// What a script sees but cannot change.
#[derive(Clone, Copy)]
struct Context<'a> {
    plain: &'a Plain,
    history: &'a History,
    mover: Option<Colour>,
    moves: u32,
    /// Whether `start` is still to run, so that nobody is stuck yet.
    before_start: bool,
    /// The colour whose move is being made. Outside a move, the position is already in the history.
    moving: Option<Colour>,
    rolls: &'a [i64],
    below: Option<&'a dyn Fn(usize) -> usize>,
    /// The only picks to make, if the move is given.
    given: Option<&'a [u16]>,
    /// Told the picks made so far whenever a way through the script fails.
    watch: Option<&'a dyn Fn(usize, Objection)>,
}

impl Plain {
    fn context<'a>(&'a self, position: &'a Position) -> Context<'a> {
        let before_start = matches!(position.phase, Phase::Roll(_));
        Context { mover: position.mover, moves: position.moves, before_start, ..self.outside_play(&position.history) }
    }

    fn outside_play<'a>(&'a self, history: &'a History) -> Context<'a> {
        Context {
            plain: self,
            history,
            mover: None,
            moves: 0,
            before_start: true,
            moving: None,
            rolls: &[],
            below: None,
            given: None,
            watch: None,
        }
    }

    fn unpack(&self, words: &[u64]) -> Run {
        let variables =
            self.description.variables.iter().zip(&self.layout.variables).map(|(variable, at)| match variable.of {
                Type::Set => Datum::Set(read_set(words, at.clone())),
                Type::Number => Datum::Number(words[at.start] as i64),
                Type::Truth => Datum::Number(i64::from(words[at.start] != 0)),
            });
        let (cells, variables) = (self.layout.unpack(words), variables.collect());
        Run {
            cells,
            variables,
            locals: BTreeMap::new(),
            made: Move::of(0),
            again: false,
            preferred: Vec::new(),
            stocked: 0,
        }
    }

    fn pack(&self, run: &Run) -> Words {
        let mut words = self.layout.pack(&run.cells);
        for ((variable, at), value) in self.description.variables.iter().zip(&self.layout.variables).zip(&run.variables)
        {
            match value {
                Datum::Set(cells) => write_set(&mut words, at.clone(), cells),
                Datum::Number(truth) if variable.of == Type::Truth => words[at.start] = truth.wrapping_neg() as u64,
                Datum::Number(number) => words[at.start] = *number as u64,
            }
        }
        words
    }

    /// The words at the start: the diagram, the variables' first values, and then each colour's `setup`.
    pub fn set_up(&self) -> Result<Words> {
        let history = History::default();
        let (context, mut run) =
            (self.outside_play(&history), self.unpack(&self.layout.pack(&self.description.diagram)));
        run.variables =
            self.description.variables.iter().map(|variable| context.value(&variable.initial, &run)).collect();
        run.stocked = run.cells.iter().map(|cell| usize::from(cell.seeds)).sum();
        for side in &self.description.sides {
            context.straight(&side.setup, &mut run);
            if let Some(last) = side.setup.last().filter(|_| run.stocked > limits::SEEDS) {
                let message = format!("the set-up has more than the limit of {} seeds", limits::SEEDS);
                return Err(self.description.source.error(last.span, message, None).into());
            }
        }
        Ok(self.pack(&run))
    }

    fn run_on(&self, position: &mut Position, script: &[Statement], rolls: &[i64]) {
        let mut run = self.unpack(&position.words);
        Context { rolls, ..self.context(position) }.straight(script, &mut run);
        position.words = self.pack(&run);
    }

    fn replay(&self, context: Context<'_>, words: &[u64], colour: Colour, chosen: &Move) -> Option<Run> {
        let mut found = None;
        let context = Context { given: Some(chosen.codes()), ..context };
        let _ = context.each_move(colour, usize::from(chosen.rule), &self.unpack(words), &mut |run| {
            if run.made != *chosen {
                context.object(&run, Objection::TooLong);
                return ControlFlow::Continue(());
            }
            found = Some(run);
            ControlFlow::Break(None)
        });
        found
    }

    /// How many of an illegal move's picks were accepted, and what then stopped it.
    pub fn objection(&self, position: &Position, colour: Colour, chosen: &Move) -> Option<(usize, Objection)> {
        let last = RefCell::new(None);
        let watch = |picks: usize, objection: Objection| *last.borrow_mut() = Some((picks, objection));
        let legal =
            self.replay(Context { watch: Some(&watch), ..self.context(position) }, &position.words, colour, chosen);
        last.take().filter(|_| legal.is_none())
    }

    /// A strategy's preferences, with each random choice made by `below`.
    pub fn preferences_by(
        &self,
        position: &Position,
        colour: Colour,
        strategy: usize,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Vec<CellSet> {
        let (below, mut run) = (RefCell::new(below), self.unpack(&position.words));
        let below = |bound: usize| below.borrow_mut()(bound);
        Context { below: Some(&below), ..self.context(position) }
            .straight(&self.description.side(colour).strategies[strategy], &mut run);
        run.preferred
    }
}

impl Rules for Plain {
    fn list(&self, position: &Position, colour: Colour, out: &mut Vec<Move>) -> Result<(), Excess> {
        let (context, run) = (self.context(position), self.unpack(&position.words));
        for rule in 0..self.description.rules.len() {
            let mut add = |run: Run| {
                out.push(run.made);
                if out.len() > limits::MOVES_IN_POSITION {
                    ControlFlow::Break(Some(Excess::Moves))
                } else {
                    ControlFlow::Continue(())
                }
            };
            if let ControlFlow::Break(Some(excess)) = context.each_move(colour, rule, &run, &mut add) {
                return Err(excess);
            }
        }
        Ok(())
    }

    fn attempt(&self, position: &Position, colour: Colour, chosen: &Move) -> Option<Words> {
        self.replay(self.context(position), &position.words, colour, chosen).map(|run| self.pack(&run))
    }

    fn carry_out(&self, position: &mut Position, colour: Colour, chosen: &Move) -> bool {
        self.replay(self.context(position), &position.words, colour, chosen).is_some_and(|run| {
            position.words = self.pack(&run);
            run.again
        })
    }

    fn start(&self, position: &mut Position, colour: Colour, rolls: &[i64]) {
        self.run_on(position, &self.description.side(colour).start, rolls);
    }

    fn reached(&self, position: &Position, _: Since) -> Option<Reached> {
        let (context, run) = (self.context(position), self.unpack(&position.words));
        let test = |end: usize| Reached {
            end,
            holds: self.description.sides.each_ref().map(|side| context.truth(&side.ends[end], &run)),
        };
        (0..self.description.ends.len()).map(test).find(|reached| reached.holds.contains(&true))
    }

    fn finish(&self, position: &mut Position) {
        self.description.sides.iter().for_each(|side| self.run_on(position, &side.finally, &[]));
    }

    fn scores(&self, position: &Position) -> [i64; 2] {
        let (context, run) = (self.context(position), self.unpack(&position.words));
        self.description.sides.each_ref().map(|side| side.score.as_ref().map_or(0, |score| context.number(score, &run)))
    }

    fn reading(&self, expr: &Expr) -> Reading {
        let (plain, expr) = (self.clone(), expr.clone());
        Box::new(move |position| plain.context(position).number(&expr, &plain.unpack(&position.words)))
    }

    fn preferences(&self, position: &Position, colour: Colour, strategy: usize, rng: &mut Rng) -> Vec<CellSet> {
        self.preferences_by(position, colour, strategy, &mut |bound| rng.below(bound))
    }
}
