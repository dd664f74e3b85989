//! Keeping outputs off the user's own files. An option whose file name was forgotten takes the next argument.

use crate::{Error, Result};
use std::path::Path;

const GAME: (&str, &str) = ("toml", "a game file");
const RECORD: &str = "a file of records";

fn spare(option: &str, output: &Path, endings: &[(&str, &str)]) -> Result<()> {
    let actual = output.extension().unwrap_or_default();
    let Some((ending, kind)) = endings.iter().find(|(ending, _)| actual.eq_ignore_ascii_case(ending)) else {
        return Ok(());
    };
    let error =
        Error::new(format!("{option} will not write to {}, since .{ending} is the ending of {kind}", output.display()));
    Err(error.help("give the output a name with another ending"))
}

/// For an output of records.
pub(super) fn spare_games(option: &str, output: &Path) -> Result<()> {
    spare(option, output, &[GAME])
}

/// For any other output.
pub(super) fn spare_inputs(option: &str, output: &Path) -> Result<()> {
    spare(option, output, &[GAME, ("sgf", RECORD), ("hsgf", RECORD), ("moves", RECORD), ("csv", "a table")])
}
