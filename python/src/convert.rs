//! Errors, seats and JSON between Rust and Python.

use gamelab::{Diagnostics, Error, Seat, Source};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::Path;

pyo3::import_exception!(gamelab._errors, GamelabError);
pyo3::import_exception!(gamelab._errors, DescriptionError);

pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Description(diagnostics) => {
            let problem = |it: &gamelab::Problem| {
                let place = it.place.as_ref().map(|place| (place.file.clone(), place.line, place.column));
                (it.message.clone(), it.help.clone(), it.warning, place)
            };
            let problems: Vec<_> = diagnostics.problems().iter().map(problem).collect();
            DescriptionError::new_err((diagnostics.to_string(), problems))
        }
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        other => GamelabError::new_err(other.to_string()),
    }
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception(error.into()))
    }
}

/// A game's source by its name or path. Warns if a bare name passes over a file.
pub fn open(game: &Path) -> PyResult<Result<Source, Diagnostics>> {
    let source = Source::open(&game.to_string_lossy());
    if let Some(warnings) = source.as_ref().ok().map(Source::warnings).filter(|it| !it.problems().is_empty()) {
        Python::attach(|py| py.import("warnings")?.call_method1("warn", (warnings.to_string(),)).map(drop))?;
    }
    Ok(source)
}

pub fn seat(index: usize) -> PyResult<Seat> {
    Seat::BOTH.get(index).copied().ok_or_else(|| PyValueError::new_err(format!("a seat is 0 or 1, not {index}")))
}

pub fn to_json(data: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(data).map_err(|cause| GamelabError::new_err(cause.to_string()))
}

/// An error names the option at fault, and not its place in a text that the user never saw.
pub fn from_json<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
        let (path, cause) = (error.path().to_string(), error.inner().to_string());
        let (name, cause) =
            (path.rsplit('.').next().unwrap_or_default(), cause.split(" at line ").next().unwrap_or(""));
        GamelabError::new_err(format!("{name}: {cause}"))
    })
}

pub fn loads<'py>(py: Python<'py>, data: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (to_json(data)?,))
}
