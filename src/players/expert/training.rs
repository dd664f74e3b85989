//! Making an expert: a try at solving the game, then learning, then the race.

use super::costs::{Costs, SOLVER_NODE};
use super::entrant::{Entrant, Method};
use super::model::Model;
use super::proofs::{solve, solves_any_opening};
use super::race::{Heat, race};
use crate::engine::{Game, Position, Rng};
use crate::players::Player;
use crate::players::learned::{Learned, Sample, School};
use crate::players::solver::Solution;
use crate::{Error, Progress, Result};
use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) const EFFORTS: RangeInclusive<f64> = 0.0001..=1000.0;

/// What the solver proves of a position with the work that an expert of this effort gives it.
pub(crate) fn short_solve(game: &Game, start: &Position, effort: f64, progress: &Progress) -> Result<Option<Solution>> {
    solve(game, start, solving_nodes(game, effort), progress)
}

fn solving_nodes(game: &Game, effort: f64) -> u64 {
    // Only the solver mixes so well that no reply gains by it.
    let ticks = SOLVING * effort.min(SOLVING_EFFORT) * if game.is_simultaneous() { 2.0 } else { 1.0 };
    ticks as u64 / (SOLVER_NODE + Costs::of_a_move(game)) + 1
}

/// The ticks of each part at effort 1. Those of a move grow with the root of the effort.
const SOLVING: f64 = 1.2e9;
const LEARNING: f64 = 16e9;
const RACING: f64 = 3e9;
const MOVE: f64 = 5e6;
/// A solved game learns only so much as its forecasts and its tries for a mistake need.
const SOLVED_SHARE: f64 = 0.1;
/// The solver's try stops growing at this effort, since a move of a solved game may cost as much again.
const SOLVING_EFFORT: f64 = 4.0;
/// Moves in the race are cheapened until it holds so many pairs of games, each of at most so many moves.
const RACE_PAIRS: u64 = 20;
const RACE_MOVES: u32 = 400;
/// What the fixed opponent of the curve of strength spends on a move.
const YARDSTICK: u64 = 300_000;

pub(crate) struct Training {
    game: Game,
    start: Position,
    costs: Costs,
    school: School,
    rng: Rng,
    /// The effort of earlier runs, and of this one.
    efforts: (f64, f64),
    /// The school's ticks at the start of this run, and those that it is to add.
    ticks: (u64, u64),
    /// What the solver proved of the start.
    pub solution: Option<Solution>,
    /// Whether the solver can play the whole game.
    is_solved: bool,
    /// The last race's winner, until there is a new one.
    method: Method,
    progress: Progress,
}

/// Runs work on threads of its own, as many as the caller's pool has. A caller that holds a lock could deadlock if
/// it waited in its own pool, where it would take up other jobs.
fn apart<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads().min(8)).stack_size(16 << 20);
    let pool = pool.build().map_err(|cause| Error::new(format!("cannot start threads: {cause}")))?;
    std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

impl Training {
    /// The seed of an expert that is made on the spot.
    pub const SEED: u64 = 1;

    /// Starts afresh, or from an earlier model.
    pub fn new(
        game: &Game,
        start: &Position,
        earlier: Option<&Model>,
        effort: f64,
        seed: u64,
        progress: &Progress,
    ) -> Result<Training> {
        let (game, rng) = (game.cancelled_by(progress), Rng::new(seed));
        let sample = Sample::of(&game, start)?;
        let school =
            earlier.map_or_else(|| Ok(School::new(&game, &sample, &rng)), |model| model.school(&game, &rng))?;
        let mut training = Training {
            costs: Costs::of(&game, &sample),
            efforts: (earlier.map_or(0.0, |model| model.effort), effort),
            ticks: (school.experience.ticks, 0),
            solution: None,
            is_solved: false,
            start: start.clone(),
            method: earlier.map_or(Method::Learned, |model| model.champion.clone()),
            progress: progress.clone(),
            game,
            school,
            rng,
        };
        let (game, nodes) = (&training.game, training.solving_nodes());
        training.solution = apart(|| solve(game, start, nodes, progress))?;
        training.is_solved = training.solution.as_ref().is_some_and(|solution| solution.stopped.is_none())
            && apart(|| solves_any_opening(game, start, nodes, progress))?;
        training.ticks.1 = (LEARNING * effort * if training.is_solved { SOLVED_SHARE } else { 1.0 }) as u64;
        progress.add_work(training.ticks.1 + training.racing_ticks());
        Ok(training)
    }

    fn solving_nodes(&self) -> u64 {
        solving_nodes(&self.game, self.efforts.0 + self.efforts.1)
    }

    fn racing_ticks(&self) -> u64 {
        (RACING * self.efforts.1 * if self.is_solved { SOLVED_SHARE } else { 1.0 }) as u64
    }

    fn entrant(&self, method: &Method, ticks: u64) -> Entrant {
        method.within(ticks, &self.costs, self.school.experience.valuation_ticks())
    }

    /// The games of self-play so far, earlier runs included.
    pub fn games(&self) -> u64 {
        self.school.experience.games
    }

    /// Learns until this share of the run's learning is done. Where it pauses changes nothing that is learnt.
    pub fn learn(&mut self, share: f64) -> Result<()> {
        let until = self.ticks.0 + (self.ticks.1 as f64 * share).ceil() as u64;
        apart(|| {
            while self.school.experience.ticks < until {
                let before = self.school.experience.ticks;
                self.progress.check()?;
                self.school.round(&self.start, self.costs.position)?;
                self.progress.advance(self.school.experience.ticks.min(self.ticks.0 + self.ticks.1) - before);
            }
            Ok(())
        })
    }

    /// The network as it is, looking one step ahead, and a plain MCTS that stays the same throughout.
    pub fn yardstick(&self) -> Result<[Arc<dyn Player>; 2]> {
        let network = Arc::new(self.school.network());
        Ok([Arc::new(Learned::new(&network, 0)), self.entrant(&Method::Mcts, YARDSTICK).player(&self.game, &network)?])
    }

    /// The expert as it is now.
    pub fn model(&self) -> Model {
        let share = (self.school.experience.ticks - self.ticks.0) as f64 / self.ticks.1.max(1) as f64;
        let effort = self.efforts.0 + self.efforts.1 * share.min(1.0);
        let ticks = (MOVE * effort.sqrt()) as u64;
        let solved_in = self.is_solved.then(|| self.solving_nodes());
        Model::new(&self.game, effort, self.method.clone(), (ticks, self.costs), solved_in, self.school.learnt())
    }

    /// Learns what is left, and holds the race.
    pub fn finish(mut self) -> Result<(Model, Vec<Heat>)> {
        self.learn(1.0)?;
        let game = self.game.with_move_cap(self.game.move_cap().min(self.start.moves_made() + RACE_MOVES));
        let moves = 2 * self.costs.length.clamp(1, u64::from(RACE_MOVES) / 2);
        let full = (MOVE * (self.efforts.0 + self.efforts.1).sqrt()) as u64;
        let least = |method: &Method| method.least_ticks(&self.costs, self.school.experience.valuation_ticks());
        let ticks = (self.racing_ticks() / (RACE_PAIRS * moves)).min(full).max(least(&Method::Learned));
        // One whose cheapest move is too dear, or whose shortest heat is, cannot race at equal cost.
        let fits = |method: &Method| {
            least(method) <= full.max(ticks) && moves * (ticks + least(method)) <= self.racing_ticks()
        };
        let methods: Vec<Method> =
            [Method::Learned].into_iter().chain(Method::challengers(&game).into_iter().filter(fits)).collect();
        let entrants: Vec<Entrant> = methods.iter().map(|method| self.entrant(method, ticks)).collect();
        let (network, pairs) =
            (Arc::new(self.school.network()), (self.racing_ticks() / (ticks * moves)).min(8 * RACE_PAIRS));
        let (winner, heats) =
            apart(|| race((&game, &self.start), &network, &entrants, pairs, &self.rng.stream(u64::MAX)))?;
        self.progress.advance(self.racing_ticks());
        self.method = methods[winner].clone();
        Ok((self.model(), heats))
    }
}
