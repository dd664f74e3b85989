//! `match`, `solve` and `entropy`. Each gives the JSON of its command.

use crate::callables::Entrant;
use crate::convert::{from_json, to_json};
use crate::running::Call;
use gamelab::lab::Match;
use gamelab::lab::entropy::Study;
use gamelab::lab::study::Start;
use gamelab::players::solver::{Budget, Scope, Solver};
use gamelab::records::{Archive, Rulebook};
use gamelab::{Result, Source, players};
use pyo3::prelude::*;
use std::path::PathBuf;

/// Players as `--players` takes them, or one by one.
#[derive(FromPyObject)]
pub enum Players {
    Text(String),
    Listed(Vec<Entrant>),
}

#[pyfunction]
pub fn play_match(
    py: Python,
    setting: &str,
    entrants: Players,
    games: u64,
    seed: u64,
    threads: Option<usize>,
) -> PyResult<String> {
    let (source, start): (Source, Start) = from_json(setting)?;
    to_json(&Call::run(py, threads, move |call| {
        let (game, start) = start.open(&source)?;
        let players = match entrants {
            Players::Text(names) => players::list(&game, &names)?,
            Players::Listed(all) => all.iter().map(|entrant| entrant.player(&game, call)).collect::<Result<_>>()?,
        };
        Match::new(&game, &players).start(start).games(games).seed(seed).play(&call.progress)
    })?)
}

#[pyfunction]
pub fn solve(
    py: Python,
    setting: &str,
    every: bool,
    nodes: Option<u64>,
    seconds: Option<f64>,
    megabytes: Option<usize>,
) -> PyResult<String> {
    let (source, start): (Source, Start) = from_json(setting)?;
    to_json(&Call::run(py, None, move |call| {
        let (game, position) = start.open(&source)?;
        let budget = Budget::asked(&game, nodes, seconds, megabytes)?;
        Solver::new(&game, budget).solve(&position, if every { Scope::Every } else { Scope::Best }, &call.progress)
    })?)
}

/// Files and folders, the conditions that a record must pass, and the most games to use.
type Records = (Vec<PathBuf>, Vec<String>, Option<usize>);

#[pyfunction]
pub fn entropy(
    py: Python,
    source: &str,
    records: Records,
    predictors: Vec<Entrant>,
    group_by: Option<String>,
    seed: u64,
    threads: Option<usize>,
) -> PyResult<String> {
    let (source, (paths, conditions, limit)) = (from_json(source)?, records);
    to_json(&Call::run(py, threads, move |call| {
        let (rulebook, mut archive) = (Rulebook::new(source)?, Archive::new(paths).limit(limit.unwrap_or(usize::MAX)));
        for condition in conditions {
            archive = archive.only(condition.parse()?);
        }
        let predictors = predictors.iter().map(|entrant| entrant.predictor(rulebook.game(), call));
        let mut study = Study::new(predictors.collect::<Result<_>>()?);
        (study.group_by, study.seed) = (group_by, seed);
        study.run(&rulebook, &archive, &call.progress)
    })?)
}
