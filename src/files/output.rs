//! Keeping outputs off the user's own files.
//!
//! A file is replaced only if it is empty or is gamelab's own output of the same [`Kind`], which its contents tell, and
//! never if the same run reads it or writes something else to it.

use super::{check_writable, destination, is_stream, write_atomic};
use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// The endings that files of other kinds have, and whether records may have them.
const ENDINGS: [(&str, &str, bool); 5] = [
    ("toml", "a game file", false),
    ("sgf", "a file of records", true),
    ("hsgf", "a file of records", true),
    ("moves", "a file of records", true),
    ("csv", "a table", true),
];

/// A kind of file that gamelab writes.
#[derive(Debug)]
pub(crate) struct Kind {
    /// What such a file holds, as in "a report that gamelab wrote".
    pub holds: &'static str,
    pub is_records: bool,
    /// Whether a file is wholly of this kind, and written by gamelab.
    pub is_own: fn(&Path) -> bool,
}

/// A place that a file of one kind may be written to.
#[derive(Debug)]
pub(crate) struct Output {
    path: PathBuf,
    kind: &'static Kind,
}

impl Output {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Checks the place again, since a file may have appeared there during a long run.
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.check_replaceable()?;
        write_atomic(&self.path, bytes)
    }

    fn check_replaceable(&self) -> Result<()> {
        let Output { path, kind } = self;
        if path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) && !(kind.is_own)(path) {
            let message = format!("{} exists already, and holds something other than {}", path.display(), kind.holds);
            return Err(Error::new(message).help("name another file, or delete it first"));
        }
        Ok(())
    }
}

/// The files that one run reads and writes. They may be declared in any order.
#[derive(Debug, Default)]
pub(crate) struct Claims {
    inputs: Vec<PathBuf>,
    /// Each with the option that names it.
    outputs: Vec<(&'static str, PathBuf)>,
}

fn is_same(one: &Path, other: &Path) -> bool {
    !is_stream(one)
        && !is_stream(other)
        && same_file::is_same_file(one, other).unwrap_or_else(|_| destination(one) == destination(other))
}

fn written_over(option: &str, input: &Path) -> Error {
    Error::new(format!("{} is read by this command, and would be written over", input.display()))
        .help(format!("give {option} another file"))
}

impl Claims {
    pub fn read(&mut self, input: &Path) -> Result<()> {
        if let Some((option, _)) = self.outputs.iter().find(|(_, output)| is_same(output, input)) {
            return Err(written_over(option, input));
        }
        self.inputs.push(input.into());
        Ok(())
    }

    /// Sets a path aside for an option. That is enough for a file that is only added to, and that checks itself.
    pub fn reserve(&mut self, option: &'static str, path: &Path) -> Result<()> {
        if let Some(input) = self.inputs.iter().find(|input| is_same(input, path)) {
            return Err(written_over(option, input));
        }
        if let Some((other, _)) = self.outputs.iter().find(|(other, output)| *other != option && is_same(output, path))
        {
            let message = format!("{other} and {option} would both write {}", path.display());
            return Err(Error::new(message).help("give each its own file"));
        }
        self.outputs.push((option, path.into()));
        Ok(())
    }

    /// Fails now, rather than after the run, if the file cannot or may not be written.
    pub fn output(&mut self, option: &'static str, path: &Path, kind: &'static Kind) -> Result<Output> {
        self.reserve(option, path)?;
        // An option whose file name was forgotten takes the next argument.
        let actual = path.extension().unwrap_or_default();
        let mut foreign = ENDINGS.iter().filter(|(.., suits_records)| !(kind.is_records && *suits_records));
        if let Some((ending, what, _)) = foreign.find(|(ending, ..)| actual.eq_ignore_ascii_case(ending)) {
            let message =
                format!("{option} will not write to {}, since .{ending} is the ending of {what}", path.display());
            return Err(Error::new(message).help("give the output a name with another ending"));
        }
        check_writable(path)?;
        let output = Output { path: path.into(), kind };
        output.check_replaceable().map(|()| output)
    }
}
