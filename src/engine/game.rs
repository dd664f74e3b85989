//! A game that is ready to play, and what can be asked about its positions.

use super::compiled::Compiled;
use super::compiler::Plan;
use super::facts::fillable;
use super::fill::SMALL_BOARD;
use super::history::History;
use super::layout::{Layout, read_set};
use super::plain::Plain;
use super::position::{Phase, Words};
use super::rules::{Excess, Reading, Rules};
use super::{Move, Position, Seat};
use crate::board::{Board, Cell, CellSet, Colour};
use crate::language::tree::{Expr, Term, UNIT};
use crate::language::{Contents, Description, Diagnostics, Parameter, Source, describe};
use crate::{Error, Progress, Result, limits};
use std::fmt;
use std::sync::Arc;

/// One outcome of a chance node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chance {
    /// How it is written after `?`, such as `both` or `3`.
    pub name: String,
    /// Above 0.
    pub probability: f64,
}

/// A game's rules, compiled. It is cheap to clone and can be shared between threads.
///
/// A [`Position`], [`Move`] or [`Cell`] belongs to the game that made it. Given one of another game, or of this game
/// with other parameters, any function of the library may panic or give a meaningless answer.
///
/// ```
/// use gamelab::{Game, Seat};
///
/// let game = Game::load("tictactoe")?;
/// let position = game.after(&game.start(), "b2 a1")?;
/// assert_eq!(game.legal_moves(&position, Seat::First)?.len(), 7);
/// # Ok::<(), gamelab::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    pub(super) fixed: Arc<Fixed>,
    pub(super) rules: Arc<dyn Rules>,
    pub(super) cap: u32,
    pub(super) watcher: Option<Progress>,
}

/// What does not depend on how the rules are run.
pub(super) struct Fixed {
    pub description: Arc<Description>,
    pub layout: Layout,
    pub plain: Arc<Plain>,
    pub setup: Words,
    pub keeps_history: bool,
    pub counts_moves: bool,
    pub has_start: bool,
    /// The cells to fill, if random games are best played by filling the board.
    pub fillable: Option<CellSet>,
    /// The outcomes of a turn's dice, and the value of each roll in each.
    pub throws: Vec<Chance>,
    pub rolls: Vec<Vec<i64>>,
    pub conflicts: Vec<Chance>,
    estimate: std::sync::OnceLock<Option<Gauge>>,
}

/// A number for each colour, compiled from an expression.
pub(crate) struct Gauge([Reading; 2]);

impl Gauge {
    pub fn read(&self, position: &Position, colour: Colour) -> i64 {
        self.0[colour.index()](position)
    }
}

/// Every combination of the dice's values.
fn throws(dice: &[Vec<(i64, f64)>]) -> (Vec<Chance>, Vec<Vec<i64>>) {
    let mut throws = vec![(Vec::new(), 1.0)];
    for die in dice {
        let extend = |(rolls, chance): &(Vec<i64>, f64)| {
            die.iter()
                .map(|(value, of_value)| ([rolls.as_slice(), &[*value]].concat(), chance * of_value))
                .collect::<Vec<_>>()
        };
        throws = throws.iter().flat_map(extend).collect();
    }
    let name = |rolls: &[i64]| rolls.iter().map(i64::to_string).collect::<Vec<_>>().join("+");
    throws.into_iter().map(|(rolls, probability)| (Chance { name: name(&rolls), probability }, rolls)).unzip()
}

impl Game {
    /// Compiles the game at a path, or the bundled game of a name.
    pub fn load(game: &str) -> Result<Game> {
        Game::compile(&Source::open(game)?)
    }

    /// Checks and compiles a source.
    pub fn compile(source: &Source) -> Result<Game> {
        let description = Arc::new(describe(source)?);
        let layout = Layout::new(&description);
        let plain = Arc::new(Plain { description: description.clone(), layout: layout.clone() });
        let (throws, rolls) = throws(&description.dice);
        let conflicts = description.simultaneous.iter().flat_map(|turn| &turn.conflict);
        let rules = Arc::new(Compiled::new(Plan::new(description.clone(), layout.clone())));
        let fixed = Fixed {
            setup: plain.set_up()?,
            keeps_history: description.mentions(&|term| matches!(term, Term::Repeats { .. })),
            counts_moves: description.mentions(&|term| *term == Term::MovesMade),
            has_start: description.has_start(),
            fillable: fillable(&description).ok().filter(|cells| cells.len() > SMALL_BOARD),
            conflicts: conflicts
                .map(|(_, name, probability)| Chance { name: name.clone(), probability: *probability })
                .collect(),
            estimate: Default::default(),
            description,
            layout,
            plain,
            throws,
            rolls,
        };
        Ok(Game { fixed: Arc::new(fixed), rules, cap: limits::MOVE_CAP, watcher: None })
    }

    /// The same game on the plain evaluator: far slower, and the standard that the engine is tested against.
    #[must_use]
    pub(crate) fn plain(&self) -> Game {
        Game { rules: self.fixed.plain.clone(), ..self.clone() }
    }

    /// The same game, cut off as unfinished once so many moves are made (from 1 to 1,000,000).
    #[must_use]
    pub fn with_move_cap(&self, moves: u32) -> Game {
        Game { cap: moves.clamp(1, limits::HIGHEST_MOVE_CAP), ..self.clone() }
    }

    /// The same game, whose moves and playouts fail once `progress` is cancelled. That stops any search of it.
    pub(crate) fn cancelled_by(&self, progress: &Progress) -> Game {
        Game { watcher: Some(progress.clone()), ..self.clone() }
    }

    /// Every loop that plays moves must come by here.
    #[inline]
    pub(super) fn check_cancelled(&self) -> Result<()> {
        self.watcher.as_ref().map_or(Ok(()), Progress::check)
    }

    /// The number of moves at which a game is cut off; 10,000 unless it is changed.
    pub fn move_cap(&self) -> u32 {
        self.cap
    }

    pub(crate) fn description(&self) -> &Description {
        &self.fixed.description
    }

    /// The file's `name`.
    pub fn name(&self) -> &str {
        &self.description().name
    }

    /// The file's `about`.
    pub fn about(&self) -> &str {
        &self.description().about
    }

    /// What it was compiled from.
    pub fn source(&self) -> &Source {
        &self.description().source
    }

    /// What the compiler found doubtful.
    pub fn warnings(&self) -> &Diagnostics {
        &self.description().warnings
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.description().board
    }

    /// The parameters, in the order of their names.
    pub fn parameters(&self) -> &[Parameter] {
        &self.description().parameters
    }

    /// What the file calls a colour.
    pub fn colour_name(&self, colour: Colour) -> &str {
        &self.description().players[colour.index()]
    }

    /// Whether both players choose at once.
    pub fn is_simultaneous(&self) -> bool {
        self.description().simultaneous.is_some()
    }

    /// Whether there can be chance nodes, for dice or for conflicts.
    pub fn has_chance(&self) -> bool {
        self.is_simultaneous() || !self.description().dice.is_empty()
    }

    /// How many moves a player announces at once.
    pub fn moves_per_turn(&self) -> usize {
        self.description().simultaneous.as_ref().map_or(1, |turn| turn.moves)
    }

    pub(crate) fn keeps_history(&self) -> bool {
        self.fixed.keeps_history
    }

    /// A position with these words and no history, before its end is tested.
    pub(super) fn bare(&self, words: Words, mover: Colour) -> Position {
        Position {
            words,
            mover: Some(mover).filter(|_| !self.is_simultaneous()),
            phase: Phase::Choose,
            end: None,
            moves: 0,
            announced: 0,
            swapped: false,
            may_swap: false,
            counts_moves: self.fixed.counts_moves,
            history: History::default(),
            pending: None,
        }
    }

    /// The position in which a game begins.
    pub fn start(&self) -> Position {
        let mut position =
            Position { may_swap: self.description().swap, ..self.bare(self.fixed.setup.clone(), Colour::First) };
        self.open_turn(&mut position, super::rules::Since::Anything);
        position
    }

    /// A position with some cells changed and, optionally, another mover. Its history starts afresh.
    pub(crate) fn edit(&self, position: &Position, changes: &[(Cell, Contents)], mover: Option<Colour>) -> Position {
        let bare = self.bare(position.words.clone(), mover.or(position.mover).unwrap_or(Colour::First));
        let mut edited =
            Position { moves: position.moves, swapped: position.swapped, may_swap: position.may_swap, ..bare };
        changes.iter().for_each(|&(cell, contents)| self.fixed.layout.put(&mut edited.words, cell, contents));
        self.open_turn(&mut edited, super::rules::Since::Anything);
        edited
    }

    /// A seat's legal moves; none if it is not to choose.
    ///
    /// Fails if the game cannot go on and no end rule says so, or if the moves are past a limit.
    pub fn legal_moves(&self, position: &Position, seat: Seat) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        self.list_moves(position, seat, &mut moves).map(|()| moves)
    }

    /// As `legal_moves`, into a list that is cleared first.
    pub(crate) fn list_moves(&self, position: &Position, seat: Seat, out: &mut Vec<Move>) -> Result<()> {
        self.check_cancelled()?;
        out.clear();
        let colour = position.colour(seat);
        if position.chooses(colour) {
            self.rules.list(position, colour, out).map_err(|excess| self.excess(position, excess))?;
            self.check_not_blocked(position, colour, out.len())?;
            if position.may_swap && colour == Colour::Second {
                out.push(Move::SWAP);
            }
        }
        Ok(())
    }

    pub(crate) fn count_moves(&self, position: &Position, seat: Seat) -> Result<usize> {
        self.check_cancelled()?;
        let colour = position.colour(seat);
        if !position.chooses(colour) {
            return Ok(0);
        }
        let count = self.rules.count(position, colour).map_err(|excess| self.excess(position, excess))?;
        self.check_not_blocked(position, colour, count)?;
        Ok(count + usize::from(position.may_swap && colour == Colour::Second))
    }

    #[inline]
    fn check_not_blocked(&self, position: &Position, colour: Colour, moves: usize) -> Result<()> {
        if moves > 0 || position.mover.is_none() && self.rules.count(position, colour.other()) != Ok(0) {
            return Ok(());
        }
        let who = position
            .mover
            .map_or("neither player has a".to_owned(), |colour| format!("{} has no", self.colour_name(colour)));
        let message =
            format!("{who} legal move, and no end rule applies, in the position \"{}\"", self.position_text(position));
        let help =
            "add an end such as `draw if stuck` or `lose if stuck`, or a move such as pass = \"require not can(...)\"";
        let description = self.description();
        let span = description.ends.last().map_or(description.rules[0].span, |end| end.span);
        Err(self.source().error(span, message, Some(help.to_owned())).into())
    }

    #[cold]
    fn excess(&self, position: &Position, excess: Excess) -> Error {
        let (rule, message, help) = match excess {
            Excess::Moves => (
                0,
                format!("there are more than the limit of {} moves", limits::MOVES_IN_POSITION),
                "split a move into several with `again`",
            ),
            Excess::Picks(rule) => (
                rule,
                format!("a move goes on past the limit of {} picks", limits::PICKS),
                "each link of a `chain` should use something up",
            ),
        };
        let message = format!("{message} in the position \"{}\"", self.position_text(position));
        self.source().error(self.description().rules[rule].span, message, Some(help.to_owned())).into()
    }

    /// The outcomes of a chance node; none elsewhere.
    pub fn chances(&self, position: &Position) -> &[Chance] {
        match position.phase {
            Phase::Roll(_) => &self.fixed.throws,
            Phase::Conflict => &self.fixed.conflicts,
            _ => &[],
        }
    }

    /// A seat's `score`, if the game has one. In a finished game `finally` has run.
    pub fn score(&self, position: &Position, seat: Seat) -> Option<f64> {
        self.description().sides[0].score.as_ref()?;
        Some(self.rules.scores(position)[position.colour(seat).index()] as f64 / UNIT as f64)
    }

    /// The file's `estimate` for a seat, if it has one.
    pub fn estimate(&self, position: &Position, seat: Seat) -> Option<f64> {
        let [first, second] = &self.description().sides;
        let gauge =
            self.fixed.estimate.get_or_init(|| Some(self.gauge([first.estimate.clone()?, second.estimate.clone()?])));
        Some(gauge.as_ref()?.read(position, position.colour(seat)) as f64 / UNIT as f64)
    }

    /// Compiles a number expression for each colour.
    pub(crate) fn gauge(&self, exprs: [Expr; 2]) -> Gauge {
        Gauge(exprs.map(|expr| self.rules.reading(&expr)))
    }

    pub(crate) fn contents(&self, position: &Position, cell: Cell) -> Contents {
        self.fixed.layout.contents(&position.words, cell)
    }

    /// The cells that hold a colour's pieces.
    pub fn pieces(&self, position: &Position, colour: Colour) -> CellSet {
        read_set(&position.words, self.fixed.layout.pieces(colour))
    }

    /// The name of the kind of piece on a cell, if it has one.
    pub fn kind(&self, position: &Position, cell: Cell) -> Option<&str> {
        self.contents(position, cell).kind.map(|kind| self.description().kinds[kind].name.as_str())
    }

    /// The seeds in a pit or a store.
    pub fn seeds(&self, position: &Position, cell: Cell) -> u8 {
        self.contents(position, cell).seeds
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Game({})", self.name())
    }
}
