//! Gives rule text its meaning, as one colour sees it: resolves names, checks types and expands definitions.

mod arithmetic;
mod assignment;
mod bags;
mod between;
mod dice;
mod expression;
mod functions;
mod gathering;
mod geometry;
mod names;
mod numbers;
mod patterns;
mod picks;
mod pieces;
mod ratio;
mod shapes;
mod sowing;
mod stacks;
mod statement;
mod trail;
mod value;
mod words;

pub(super) use functions::usage;
pub(super) use shapes::pictured;
pub(super) use value::{Typed, Value};

use super::compound::{Compound, Items, Stacks};
use super::description::{Contents, Die, Kind, Role, Variable};
use super::diagnostics::{Checked, Log, Logged};
use super::syntax::{self, Phrase, Sentence};
use super::text::Text;
use super::tree::{Expr, Local, Script, Type};
use super::{Parameter, Span};
use crate::board::{Board, Colour, Offsets, Way};
use crate::limits;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Which part of a file is being checked. It decides which words may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    /// Anything that is worked out before the game starts.
    Constant,
    Setup,
    Infer,
    Start,
    Move,
    After,
    Resolve,
    Outcome,
    Finally,
    Strategy,
    /// A definition that no rule uses, so that any word may stand in it.
    Anywhere,
}

/// An entry of `[define]`.
pub(super) struct Definition {
    pub arguments: Vec<String>,
    pub span: Span,
    /// For each colour; they differ if the entry is a table by player.
    pub bodies: [Body; 2],
}

#[derive(Clone)]
pub(super) enum Body {
    Value(Phrase),
    Script(Vec<Sentence>),
    /// Its error is in the log.
    Broken,
}

/// What a file declares, which rule text can name.
#[derive(Default)]
pub(super) struct Names {
    pub players: [String; 2],
    pub parameters: Vec<Parameter>,
    pub definitions: BTreeMap<String, Rc<Definition>>,
    pub kinds: Vec<Kind>,
    pub shapes: Vec<(String, Offsets)>,
    /// The words in quotes that are values in play.
    pub words: Vec<String>,
    pub variables: Vec<Variable>,
    pub compounds: Vec<Compound>,
    pub stacks: Option<Stacks>,
    pub rules: Vec<String>,
    pub score: Option<Phrase>,
}

impl Names {
    pub fn item_name(&self, of: Items, item: i64) -> String {
        let shapes: Vec<String> = self.shapes.iter().map(|(name, _)| name.clone()).collect();
        of.name(item, &self.kinds, &shapes, &self.words)
    }

    /// The entries of `[variables]` and `[counters]`.
    fn declared(&self) -> impl Iterator<Item = &String> {
        let plain = self.variables.iter().filter(|variable| variable.role == Role::Declared);
        plain.map(|variable| &variable.name).chain(self.compounds.iter().map(|compound| &compound.name))
    }
}

/// What is found out too late in one reading of a file, and is known from the start of the next.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Hindsight {
    /// The names that start as a single cell and are later given a set, each with the statement that binds it.
    growing: BTreeSet<(Span, String)>,
    /// The words in quotes, if some were first met after a variable had to stand for each.
    words: Vec<String>,
}

/// A name bound by `pick` or `let`, or an argument of a definition.
struct Binding {
    name: String,
    value: Checked<Value>,
    /// Set if it can be given a new value.
    local: Option<Local>,
}

pub(super) struct Checker<'a> {
    pub log: &'a mut Log,
    pub names: Names,
    pub board: Rc<Board>,
    /// What each slot holds before `setup` runs.
    pub diagram: Vec<Contents>,
    pub me: Colour,
    locals: usize,
    pub options: Vec<String>,
    pub placements: BTreeMap<usize, Vec<Way>>,
    pub dice: Vec<Die>,
    /// If this changes, the file must be checked again.
    hindsight: &'a mut Hindsight,
    bound_at: BTreeMap<Local, (Span, String)>,
    /// Each word that is compared, with the first place.
    compared_words: BTreeMap<usize, Span>,
    /// The words that something is given.
    given_words: BTreeSet<usize>,
    /// The words that stand for nothing somewhere, for want of a definition.
    meaningless_words: BTreeSet<String>,
    /// Whether some value that may be any word has stood for their definitions.
    needs_all_words: bool,
    /// The calls such as `row(cell)`, which are easily taken for numbers.
    bands_of_cells: BTreeSet<Span>,
    /// The directions that `clockwise(...)` has made.
    turns: Vec<Way>,
    /// The uses of `maximise` in this script.
    ranks: usize,
    /// The definitions that some rule has used.
    pub used: BTreeSet<String>,
    part: Part,
    scope: Vec<Binding>,
    /// The definitions being expanded, outermost first.
    expanding: Vec<String>,
    /// Statements that must run before the one being checked.
    hoisted: Script,
    /// The product of the bounds of the `repeat`s around this point, if there are any.
    rounds: Option<usize>,
    /// Whether this point is inside `union`, `sum` or `largest`.
    gathering: bool,
    depth: usize,
    terms: usize,
    steps: usize,
    passes: usize,
}

impl<'a> Checker<'a> {
    pub fn new(names: Names, log: &'a mut Log, hindsight: &'a mut Hindsight) -> Checker<'a> {
        Checker {
            log,
            names: Names { words: hindsight.words.clone(), ..names },
            board: Rc::new(Board::graph(Vec::new(), &[])),
            diagram: Vec::new(),
            me: Colour::First,
            locals: 0,
            options: Vec::new(),
            placements: BTreeMap::new(),
            dice: Vec::new(),
            hindsight,
            bound_at: BTreeMap::new(),
            compared_words: BTreeMap::new(),
            given_words: BTreeSet::new(),
            meaningless_words: BTreeSet::new(),
            needs_all_words: false,
            bands_of_cells: BTreeSet::new(),
            turns: Vec::new(),
            ranks: 0,
            used: BTreeSet::new(),
            part: Part::Constant,
            scope: Vec::new(),
            expanding: Vec::new(),
            hoisted: Vec::new(),
            rounds: None,
            gathering: false,
            depth: 0,
            terms: 0,
            steps: 0,
            passes: 0,
        }
    }

    /// The meaning of a whole string that holds one expression.
    pub fn value(&mut self, text: &Text, part: Part) -> Checked<Typed> {
        let phrase = syntax::expression(text, self.log)?;
        self.value_of(&phrase, part)
    }

    pub fn value_of(&mut self, phrase: &Phrase, part: Part) -> Checked<Typed> {
        self.part = part;
        let mut typed = self.phrase(phrase)?;
        if part == Part::Constant {
            typed.value.replace(&mut Expr::settled);
        }
        Ok(typed)
    }

    /// Finishes an expression that stands outside any script.
    pub fn finish(&mut self, expr: &Expr, span: Span) -> Checked<Expr> {
        self.keep(expr, span)?;
        let followed = self.follow_pieces_in(expr, span)?;
        self.terms -= expr.size();
        self.keep(&followed, span).map(|()| followed)
    }

    /// The meaning of a whole string of statements. Errors go to the log.
    pub fn script(&mut self, text: &Text, part: Part) -> Script {
        syntax::script(text, self.log).map(|sentences| self.script_of(&sentences, part)).unwrap_or_default()
    }

    pub fn script_of(&mut self, sentences: &[Sentence], part: Part) -> Script {
        (self.part, self.ranks) = (part, 0);
        let script = self.block(sentences);
        self.follow_pieces(script)
    }

    /// Counts a finished expression against the limit on a game's size.
    fn keep(&mut self, expr: &Expr, span: Span) -> Checked<()> {
        self.terms = self.terms.saturating_add(expr.size());
        if self.terms > limits::TERMS { Err(self.too_large(span)) } else { Ok(()) }
    }

    fn too_large(&mut self, span: Span) -> Logged {
        // Once is enough: everything after it would be too large as well.
        if std::mem::replace(&mut self.steps, usize::MAX) == usize::MAX {
            return Logged;
        }
        if self.passes > limits::BOARD_PASSES {
            let help =
                "use a smaller board, or fewer sums of directions; `placements` lays a shape in every orientation";
            return self.log.advise(
                span,
                "on a board of this size, the rules make more directions than the limit allows",
                help.to_owned(),
            );
        }
        let message = format!("with definitions expanded, the rules grow past the limit of {} terms", limits::TERMS);
        let help = "a definition is copied at each mention, so name its value once with `let`; and one move with a \
            `pick` of a direction, a number, a kind or a shape can stand for many that are alike";
        self.log.advise(span, message, help.to_owned())
    }

    /// Runs one level deeper, within the limits on nesting and on expansion.
    fn nested<T>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.log.check_patience()?;
        if self.steps >= limits::TERMS || self.passes > limits::BOARD_PASSES {
            return Err(self.too_large(span));
        }
        if self.depth >= limits::NESTING {
            return Err(self.too_deep(span));
        }
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// Counts the making of so many directions against the limit, since each takes a pass over the board.
    fn charge(&mut self, ways: usize) {
        self.passes = self.passes.saturating_add(ways * self.board.slots() / 256);
    }

    fn too_deep(&mut self, span: Span) -> Logged {
        self.log
            .error(span, format!("with definitions expanded, this nests deeper than the limit of {}", limits::NESTING))
    }

    fn as_opponent<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.me = self.me.other();
        let result = inner(self);
        self.me = self.me.other();
        result
    }

    pub fn new_local(&mut self, of: Type) -> (Local, Expr) {
        let local = Local(self.locals);
        self.locals += 1;
        (local, Expr::local(local, of))
    }

    /// Fails unless the part being checked is one of `parts`.
    fn only_in(&mut self, parts: &[Part], word: &str, span: Span) -> Checked<()> {
        if parts.contains(&self.part) || self.part == Part::Anywhere {
            return Ok(());
        }
        let place = |part: &Part| match part {
            Part::Constant => "a value that is fixed before the game starts",
            Part::Setup => "`setup`",
            Part::Infer => "`infer`",
            Part::Start => "`start` under [turn]",
            Part::Move => "[moves]",
            Part::After => "`after` under [turn]",
            Part::Resolve => "`resolve` under [turn]",
            Part::Outcome => "the conditions and scores of [outcome]",
            Part::Finally => "`finally` under [outcome]",
            Part::Strategy => "[strategies]",
            Part::Anywhere => "[define]",
        };
        let help = format!("it belongs in {}", parts.iter().map(place).collect::<Vec<_>>().join(", or "));
        Err(self.log.advise(span, format!("`{word}` cannot be used in {}", place(&self.part)), help))
    }
}
