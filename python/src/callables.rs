//! Python callables as players and predictors.

use crate::game::Game;
use crate::position::{Announcement, Position};
use crate::running::{Call, lock};
use gamelab::lab::entropy::{Prediction, Predictor, Question, predictor};
use gamelab::players::{Player, player};
use gamelab::{Move, Result, Rng, Seat};
use pyo3::prelude::*;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// A built-in player or predictor by its name, or a callable with a name of its own, as `gamelab._callables` wraps it.
#[derive(FromPyObject)]
pub enum Entrant {
    Named(String),
    Callable(String, Py<PyAny>),
}

/// The players of the games and of the rollouts, where a callable is among them.
pub type Seating = [Option<[Entrant; 2]>; 2];

struct Callable {
    name: String,
    callable: Py<PyAny>,
    call: Call,
    /// The game of the last question, whose moves' names are known.
    game: Mutex<Game>,
}

impl Entrant {
    fn wrap(name: &str, callable: &Py<PyAny>, game: &gamelab::Game, call: &Call) -> Result<Arc<Callable>> {
        let callable = call.python(|py| Ok(callable.clone_ref(py)))?;
        Ok(Arc::new(Callable {
            name: name.into(),
            callable,
            call: call.clone(),
            game: Mutex::new(game.clone().into()),
        }))
    }

    pub fn player(&self, game: &gamelab::Game, call: &Call) -> Result<Arc<dyn Player>> {
        match self {
            Entrant::Named(name) => player(game, name),
            Entrant::Callable(name, callable) => Ok(Entrant::wrap(name, callable, game, call)?),
        }
    }

    pub fn predictor(&self, game: &gamelab::Game, call: &Call) -> Result<Arc<dyn Predictor>> {
        match self {
            Entrant::Named(name) => predictor(game, name),
            Entrant::Callable(name, callable) => Ok(Entrant::wrap(name, callable, game, call)?),
        }
    }
}

/// Hands some work the players of a seating, if it has any.
pub fn with_callables<T>(
    seating: &Seating,
    call: &Call,
    work: impl FnOnce(Option<gamelab::lab::study::CustomPlayers>) -> T,
) -> T {
    let seat = |game: &gamelab::Game| {
        let pair = |[first, second]: &[Entrant; 2]| {
            Ok::<_, gamelab::Error>([first.player(game, call)?, second.player(game, call)?])
        };
        let [players, rollout_players] = seating.each_ref().map(|seats| seats.as_ref().map(pair).transpose());
        Ok([players?, rollout_players?])
    };
    work(if seating.iter().any(Option::is_some) { Some(&seat) } else { None })
}

impl Callable {
    fn position(&self, rules: &gamelab::Game, state: &gamelab::Position) -> Position {
        let mut game = lock(&self.game);
        if game.rules.source() != rules.source() {
            *game = rules.clone().into();
        }
        Position::met(&game, state)
    }
}

impl Player for Callable {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn choose(&self, game: &gamelab::Game, state: &gamelab::Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        let question = (self.position(game, state), seat.index(), rng.next_u64());
        let chosen: Announcement = self.call.python(|py| self.callable.bind(py).call1(question)?.extract())?;
        chosen.names().iter().map(|name| game.parse_move(state, seat, name)).collect()
    }
}

/// Indices of candidates, best first, or a weight for each candidate.
#[derive(FromPyObject)]
enum Guesses {
    Ranked(Vec<usize>),
    Weighted(HashMap<usize, f64>),
}

impl Predictor for Callable {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn predict(&self, question: &Question, rng: &mut Rng) -> Result<Prediction> {
        let position = self.position(question.game, question.position);
        let landed = question.history.last().and_then(|made| made.lands()).map(|cell| question.game.board().name(cell));
        let guesses = self.call.python(|py| {
            let candidates = position.names(py, question.candidates)?;
            self.callable.bind(py).call1((position, candidates, landed, rng.next_u64()))?.extract()
        })?;
        match guesses {
            Guesses::Ranked(order) => Ok(Prediction::ranked(order)),
            Guesses::Weighted(weights) => Prediction::weighted(
                (0..question.candidates.len()).map(|at| weights.get(&at).copied().unwrap_or(0.0)).collect(),
            ),
        }
    }
}
