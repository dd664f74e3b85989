//! The native part of `gamelab.VectorEnv`. It fills arrays that Python makes, and releases the GIL meanwhile.

mod choosing;
mod games;
mod spelled;
mod whole;

use crate::convert::OrRaise;
use crate::game::Game;
use crate::position::Position;
use games::Games;
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray2, PyReadwriteArray4};
use pyo3::prelude::*;
use std::sync::{Mutex, PoisonError};

#[pyclass(module = "gamelab._native")]
pub struct Vector {
    game: Game,
    /// Never locked: it only makes the class `Sync`.
    games: Mutex<Games>,
}

impl Vector {
    fn games(&mut self) -> &mut Games {
        self.games.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn detached<T: Send>(
        &mut self,
        py: Python,
        work: impl FnOnce(&mut Games) -> gamelab::Result<T> + Send,
    ) -> PyResult<T> {
        let games = self.games();
        py.detach(|| work(games)).or_raise()
    }
}

#[pymethods]
impl Vector {
    #[new]
    fn new(py: Python, game: Game, games: usize, seed: u64, auto_reset: bool) -> PyResult<Vector> {
        let games = py.detach(|| Games::new(&game.rules, games, seed, auto_reset)).or_raise()?;
        Ok(Vector { game, games: Mutex::new(games) })
    }

    fn reset(&mut self, py: Python, seed: Option<u64>) -> PyResult<()> {
        self.detached(py, |games| games.reset(seed))
    }

    fn step(&mut self, py: Python, actions: PyReadonlyArray1<i64>) -> PyResult<()> {
        // A copy, since another thread could change the array between its test and its use.
        let actions = actions.as_slice()?.to_vec();
        self.detached(py, |games| games.step(&actions))
    }

    fn random_actions<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(PyArray1::from_vec(py, self.detached(py, Games::random_actions)?))
    }

    fn fill_mask(&mut self, py: Python, mut out: PyReadwriteArray2<bool>) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        self.detached(py, |games| games.fill_mask(out))
    }

    fn fill_observation(&mut self, py: Python, seat: Option<usize>, mut out: PyReadwriteArray4<f32>) -> PyResult<()> {
        let (seat, out) = (seat.map(crate::convert::seat).transpose()?, out.as_slice_mut()?);
        self.detached(py, |games| games.fill_observation(seat, out))
    }

    fn current_player<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i32>> {
        PyArray1::from_iter(py, self.games().seats().map(|seat| seat.index() as i32))
    }

    /// For each game, the `Outcome::index` of the end that a step has reported, plus 1; 0 if there is none.
    /// With `fresh`, only the last step's.
    fn outcomes<'py>(&mut self, py: Python<'py>, fresh: bool) -> Bound<'py, PyArray1<u8>> {
        PyArray1::from_iter(py, self.games().outcomes(fresh).map(|it| it.map_or(0, |it| it.index() as u8 + 1)))
    }

    fn position(&mut self, index: usize) -> PyResult<Position> {
        let state = self.games().position(index).or_raise()?;
        Ok(Position::met(&self.game, &state))
    }
}
