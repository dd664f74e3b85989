//! What the binary, the Python package and the tests need beyond the library's interface.
//!
//! **Nothing here is stable.** Any release may change or remove it.

pub use crate::cli::main;
pub use crate::lab::part::Part;
pub use crate::lab::study::runner::Executor;
pub use crate::lab::study::work::{Answer, Guests, Work};

use crate::lab::entropy::Answers;
use crate::lab::study::Runner;
use crate::lab::{Evaluation, Plan};
use crate::players::solver::Budget;
use crate::{Game, Move, Position, Progress, Result, Seat};

/// The number of moves at which a game is cut off, unless it is changed.
pub const MOVE_CAP: u32 = crate::limits::MOVE_CAP;

/// The same game on the plain evaluator.
pub fn plain(game: &Game) -> Game {
    game.plain()
}

/// The names of the actions that moves are spelled from.
pub fn actions(game: &Game) -> Vec<String> {
    game.actions()
}

/// As [`Game::legal_moves`], into a list that is cleared first.
pub fn list_moves(game: &Game, position: &Position, seat: Seat, out: &mut Vec<Move>) -> Result<()> {
    game.list_moves(position, seat, out)
}

/// Makes a move that is known to be legal, at a node where one player chooses.
pub fn play(game: &Game, position: &mut Position, chosen: Move) {
    game.play(position, chosen);
}

/// A move's name where none of its rivals is legal, and those rivals.
pub fn name_and_rivals(game: &Game, chosen: Move) -> (String, Vec<Move>) {
    game.name_and_rivals(chosen)
}

/// A number that no other move has, if the move is short.
#[inline]
pub fn packed(chosen: &Move) -> Option<u64> {
    chosen.packed()
}

/// A move as indices into [`actions`].
pub fn spell(game: &Game, chosen: Move) -> Vec<usize> {
    game.spell(chosen)
}

/// The solver's budget for the options of `gamelab solve`.
pub fn budget(game: &Game, nodes: Option<u64>, seconds: Option<f64>, megabytes: Option<usize>) -> Result<Budget> {
    Budget::asked(game, nodes, seconds, megabytes)
}

/// A runner with players that replace those of the options, and with another place for the work to run.
pub fn runner<'a>(progress: &Progress, guests: Option<Guests<'a>>, executor: Option<&'a dyn Executor>) -> Runner<'a> {
    let mut runner = Runner::new(progress);
    (runner.guests, runner.executor) = (guests, executor);
    runner
}

/// Does one share of a plan, counted from 0.
pub fn run_part(plan: &Plan, part: usize, parts: usize, progress: &Progress) -> Result<Part> {
    plan.run_shard(part, parts, progress)
}

/// Joins all the parts of a plan.
pub fn join_parts(game: &Game, parts: Vec<Part>) -> Result<Evaluation> {
    Part::join(game, parts)
}

/// Reads a questionnaire's answers, for its errors.
pub fn check_answers(bytes: &[u8]) -> Result<()> {
    Answers::from_bytes(bytes).map(drop)
}
