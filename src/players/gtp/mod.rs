//! Outside engines that speak the Go Text Protocol, as Go and Hex programs do.
//!
//! An engine is a program to run, so it is not among the players that a game file or a web page can name.

mod process;
mod reply;
mod session;
mod vertex;

pub(crate) use reply::Reply;
pub(crate) use vertex::{cell_of, column_letters, is_swap, move_of, move_word, vertex};

use super::Player;
use crate::engine::{Game, Move, Policy, Position, Rng, Seat};
use crate::{Error, Result};
use process::Process;
use session::Session;
use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// An outside engine. Each thread and seat that uses it gets a process of its own, and dropping it ends them all.
pub struct Engine {
    command: String,
    words: Vec<String>,
    timeout: Duration,
    name: String,
    /// The processes that are not in use, by whoever used each last.
    idle: Mutex<HashMap<Option<(ThreadId, usize)>, Session>>,
    /// After one failure every call fails at once, so that a run does not wait out a timeout for each game.
    failure: OnceLock<Error>,
}

impl Engine {
    /// Starts the engine and checks that it speaks GTP.
    ///
    /// `command` is split into words as a shell would, but no shell runs it. `timeout` is for each reply.
    pub fn start(game: &Game, command: &str, timeout: Duration) -> Result<Engine> {
        check_fit(game)?;
        let words = shlex::split(&if cfg!(windows) { command.replace('\\', "\\\\") } else { command.into() });
        let words = words.filter(|words| !words.is_empty());
        let words = words
            .ok_or_else(|| Error::new(format!("the engine's command `{command}` is empty or has an open quote")))?;
        let (name, idle, failure) = (format!("gtp:{command}"), Mutex::default(), OnceLock::new());
        let engine = Engine { command: command.into(), words, timeout, name, idle, failure };
        let session = engine.open().map_err(|error| engine.blame(error))?;
        engine.idle.lock().unwrap_or_else(PoisonError::into_inner).insert(None, session);
        Ok(engine)
    }

    fn open(&self) -> Result<Session> {
        let missing = |error| Error::new(format!("cannot be started: {error}")).help("give the program's full path");
        Session::open(Process::start(&self.words, self.timeout).map_err(missing)?)
    }

    fn blame(&self, error: Error) -> Error {
        match error {
            Error::Input { message, help } => {
                Error::Input { message: format!("the engine `{}` {message}", self.command), help }
            }
            other => other,
        }
    }

    fn with_session<T>(&self, seat: usize, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        if let Some(failure) = self.failure.get() {
            return Err(failure.clone());
        }
        let user = Some((thread::current().id(), seat));
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let own = idle().remove(&user);
        let session = own.or_else(|| idle().remove(&None));
        let outcome = session.map_or_else(|| self.open(), Ok).and_then(|mut session| {
            let result = work(&mut session)?;
            idle().insert(user, session);
            Ok(result)
        });
        outcome.map_err(|error| self.failure.get_or_init(|| self.blame(error)).clone())
    }

    /// The moves that it lists after `moves` from `start`, best first.
    pub(crate) fn top_moves(&self, game: &Game, start: &Position, moves: &[Move], rng: &mut Rng) -> Result<Vec<Move>> {
        self.with_session(0, |session| {
            session.show(game, start, moves, rng)?;
            session.top_moves(game)
        })
    }
}

impl Player for Engine {
    fn name(&self) -> String {
        self.name.clone()
    }

    /// An engine that resigns passes, or where it cannot, moves at random.
    fn choose(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        let chosen = self.with_session(seat.index(), |session| {
            session.reach(game, position, rng)?;
            session.choose(game, position, rng)
        })?;
        match chosen.or_else(|| game.parse_move(position, seat, "pass").ok()) {
            Some(chosen) => Ok(vec![chosen]),
            None => game.announce(position, seat, Policy::Random, rng),
        }
    }
}

/// Fails unless the players take turns at putting one stone on a grid, which is all that GTP can say.
pub(crate) fn check_fit(game: &Game) -> Result<()> {
    let start = game.start();
    let is_plain = !game.is_simultaneous() && !game.has_chance() && game.board().grid().is_some();
    let places =
        |stone: &Move| stone.lands().is_none_or(|cell| game.board().name(cell) == game.move_name(&start, *stone));
    if is_plain && game.description().kinds.is_empty() && game.legal_moves(&start, Seat::First)?.iter().all(places) {
        return Ok(());
    }
    Err(Error::new(format!(
        "GTP is for games in which the players take turns to place a stone, and {} is not one",
        game.name()
    )))
}
