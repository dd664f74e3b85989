//! `gamelab.Game`.

use crate::convert::{OrRaise, from_json, loads, to_json};
use crate::names::Names;
use crate::position::Position;
use gamelab::lab::study::Start;
use gamelab::{Colour, Planes, Source};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

/// A game's rules, from a bundled name or a path, with parameters as keywords: `Game("hex", size=5)`.
#[pyclass(module = "gamelab", frozen, eq, hash, from_py_object)]
#[derive(Clone)]
pub struct Game {
    pub rules: gamelab::Game,
    caches: Arc<Caches>,
}

struct Caches {
    names: Mutex<Names>,
    planes: OnceLock<Planes>,
}

impl Game {
    /// `None` while they are in use. Nobody may wait for them: making a list can run the collector, and so any code.
    #[inline]
    pub fn names(&self) -> Option<MutexGuard<'_, Names>> {
        self.caches.names.try_lock().ok()
    }

    pub fn planes(&self) -> &Planes {
        self.caches.planes.get_or_init(|| Planes::new(&self.rules))
    }
}

impl From<gamelab::Game> for Game {
    fn from(rules: gamelab::Game) -> Game {
        let caches = Arc::new(Caches { names: Mutex::new(Names::new(&rules)), planes: OnceLock::new() });
        Game { rules, caches }
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        self.rules.source() == other.rules.source() && self.rules.move_cap() == other.rules.move_cap()
    }
}

impl std::hash::Hash for Game {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        (self.rules.source().name(), self.rules.source().settings()).hash(hasher);
    }
}

/// A source with keywords set as `--set` would, in the order of their names.
pub fn with_settings(source: Source, params: Option<&Bound<PyDict>>) -> PyResult<Source> {
    let text = |(name, value): (Bound<PyAny>, Bound<PyAny>)| {
        let text = value.str()?.to_string();
        Ok((name.extract::<String>()?, if value.is_instance_of::<PyBool>() { text.to_lowercase() } else { text }))
    };
    let mut settings = params.into_iter().flatten().map(text).collect::<PyResult<Vec<_>>>()?;
    settings.sort();
    Ok(settings.iter().fold(source, |source, (name, value)| source.set(name, value)))
}

fn compile(source: &Source, max_moves: Option<u32>) -> PyResult<Game> {
    let mut start = Start::default();
    start.max_moves = max_moves;
    Ok(start.open(source).or_raise()?.0.into())
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (game, /, **params))]
    fn new(game: PathBuf, params: Option<&Bound<PyDict>>) -> PyResult<Game> {
        compile(&with_settings(crate::convert::open(&game)?.or_raise()?, params)?, None)
    }

    /// The game of a file's text, which may extend a bundled game. Errors and tables call it `name`.
    #[staticmethod]
    #[pyo3(signature = (text, name = "game.toml", /, **params))]
    fn from_text(text: &str, name: &str, params: Option<&Bound<PyDict>>) -> PyResult<Game> {
        compile(&with_settings(Source::from_text(name, text).or_raise()?, params)?, None)
    }

    /// The same game with some parameters changed.
    #[pyo3(signature = (**params))]
    fn with_params(&self, params: Option<&Bound<PyDict>>) -> PyResult<Game> {
        compile(&with_settings(self.rules.source().clone(), params)?, Some(self.rules.move_cap()))
    }

    /// The same game, cut off as unfinished after so many moves.
    fn with_max_moves(&self, max_moves: u32) -> PyResult<Game> {
        compile(self.rules.source(), Some(max_moves))
    }

    /// The position in which the game begins.
    fn start(&self) -> Position {
        Position::new(self.clone(), self.rules.start(), None)
    }

    /// The position of a text such as `Position.text` gives.
    pub fn position(&self, text: &str) -> PyResult<Position> {
        Ok(Position::new(self.clone(), self.rules.parse_position(text).or_raise()?, Some(text.into())))
    }

    /// The name in the game's file.
    #[getter]
    fn name(&self) -> &str {
        self.rules.name()
    }

    /// What the file says of the game.
    #[getter]
    fn about(&self) -> &str {
        self.rules.about()
    }

    /// The value of each parameter.
    #[getter]
    fn params<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let params = self.rules.parameters().iter().map(|parameter| (&parameter.name, &parameter.value));
        loads(py, &params.collect::<std::collections::BTreeMap<_, _>>())
    }

    /// The names of the two colours.
    #[getter]
    fn colours(&self) -> (&str, &str) {
        Colour::BOTH.map(|colour| self.rules.colour_name(colour)).into()
    }

    /// The row and column in `Position.board()` of each cell, by its name.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (board, cells) = (self.rules.board(), PyDict::new(py));
        for cell in board.cells().iter().chain(Colour::BOTH.into_iter().filter_map(|colour| board.store(colour))) {
            let (column, row) = board.column_and_row(cell);
            cells.set_item(board.name(cell), (row, column))?;
        }
        Ok(cells)
    }

    /// The names of the kinds of piece.
    #[getter]
    fn kinds(&self) -> Vec<&str> {
        self.rules.kinds().collect()
    }

    /// The strategies in the game's file, each of which can be named as a player.
    #[getter]
    fn strategies(&self) -> Vec<String> {
        self.rules.strategies().to_vec()
    }

    /// Whether the board is one of pits and seeds.
    #[getter]
    pub fn has_pits(&self) -> bool {
        self.rules.board().tiling() == gamelab::Tiling::Pits
    }

    /// Whether both players choose at once.
    #[getter]
    fn is_simultaneous(&self) -> bool {
        self.rules.is_simultaneous()
    }

    /// How many moves a player announces at once.
    #[getter]
    fn moves_per_turn(&self) -> usize {
        self.rules.moves_per_turn()
    }

    /// The number of moves at which a game is cut off.
    #[getter]
    fn max_moves(&self) -> u32 {
        self.rules.move_cap()
    }

    fn _actions(&self) -> Vec<String> {
        self.rules.actions()
    }

    /// The names of an observation's planes, and its shape.
    fn _planes(&self) -> (Vec<String>, (usize, usize, usize)) {
        (self.planes().names().to_vec(), self.planes().shape().into())
    }

    #[staticmethod]
    fn _restore(source: &str, max_moves: u32) -> PyResult<Game> {
        compile(&from_json(source)?, Some(max_moves))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let data = ("Game", to_json(self.rules.source())?, self.rules.move_cap());
        py.import("gamelab._pickling")?.call_method1("reduce", data)
    }

    pub fn __repr__(&self) -> String {
        let settings = self.rules.parameters().iter().map(|it| format!(" {}={}", it.name, it.value));
        format!("<Game {}{}>", self.rules.name(), settings.collect::<String>())
    }

    fn _repr_svg_(&self) -> String {
        gamelab::report::board_svg(&self.rules, &self.rules.start(), &[])
    }
}

/// The names of the bundled games.
#[pyfunction]
pub fn games() -> Vec<&'static str> {
    gamelab::bundled().map(|(name, _)| name).collect()
}
