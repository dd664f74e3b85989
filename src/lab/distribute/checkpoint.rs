//! A file that finished results are added to, so that a study can be resumed.
//!
//! It is JSON Lines: a header, and then a line for each result. A kill can tear only the last line.

use super::{Answer, RELEASE};
use crate::checksum::fingerprint;
use crate::files::{Stored, json_text};
use crate::{Error, Result, files, limits};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

const STORED: Stored = Stored { format: "gamelab checkpoint", version: 1, noun: "checkpoint" };

/// A result. Its answer stays plain JSON until the line is known to be sound and of this release, so that a release
/// may change what an answer holds.
#[derive(Serialize, Deserialize)]
struct Line {
    gamelab: String,
    key: String,
    answer: Value,
    checksum: String,
}

/// Finished results in a file, which stays locked while this lives. Give it to [`Runner::keep_in`](super::Runner).
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    file: Mutex<File>,
    pub(super) answers: BTreeMap<String, Answer>,
    damaged: usize,
    of_other_versions: usize,
}

/// Opens a file for adding to, unless another run has it.
fn lock(path: &Path) -> Result<File> {
    let failed = |cause| Error::new(format!("cannot keep results in {}: {cause}", path.display()));
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(failed("it is not a plain file".into()));
    }
    let file = File::options().read(true).append(true).create(true).open(path);
    let file = file.map_err(|cause| failed(cause.to_string()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(failed("another run is using it".into()).help("give each run its own")),
        // Some network file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

impl Checkpoint {
    /// Opens a checkpoint, or begins one. Any other file is refused and left as it is.
    pub fn open(path: &Path) -> Result<Checkpoint> {
        let refuse = |cause: String| Error::new(format!("cannot resume from {}: {cause}", path.display()));
        let (mut file, mut bytes) = (lock(path)?, Vec::new());
        let read = file.rewind().and_then(|()| (&file).take(limits::RESULTS_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|cause| refuse(cause.to_string()))? as u64 > limits::RESULTS_BYTES {
            return Err(refuse(format!("it is larger than the limit of {} bytes", limits::RESULTS_BYTES)));
        }
        let text = json_text(&bytes);
        let mut lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        let header = lines.next();
        header.iter().try_for_each(|header| STORED.check(header).map_err(|error| refuse(error.to_string())))?;
        // Lines are added in UTF-8, so a file that an editor gave a byte-order mark is turned back.
        if encoding_rs::Encoding::for_bom(&bytes).is_some() {
            files::write_atomic(path, &*text)?;
            file = lock(path)?;
        }
        let mut checkpoint = Checkpoint {
            path: path.into(),
            file: file.into(),
            answers: BTreeMap::new(),
            damaged: 0,
            of_other_versions: 0,
        };
        for line in lines {
            match serde_json::from_str::<Line>(line) {
                Ok(line) if line.gamelab != RELEASE => checkpoint.of_other_versions += 1,
                Ok(Line { key, answer, checksum, .. }) if checksum == fingerprint(&(&key, &answer)) => {
                    match Answer::deserialize(&answer) {
                        Ok(answer) => _ = checkpoint.answers.insert(key, answer),
                        Err(_) => checkpoint.damaged += 1,
                    }
                }
                _ => checkpoint.damaged += 1,
            }
        }
        if header.is_none() {
            checkpoint.write(json!(STORED.with_header(json!({}))).to_string())?;
        } else if !text.ends_with('\n') {
            checkpoint.write(String::new())?;
        }
        Ok(checkpoint)
    }

    /// How many results of this version of gamelab it holds. Only those of the same games and options are used.
    pub fn results(&self) -> usize {
        self.answers.len()
    }

    /// How many lines were cut short or changed. Their work is done again.
    pub fn damaged(&self) -> usize {
        self.damaged
    }

    /// How many results other versions of gamelab made. They stay in the file, but their work is done again.
    pub fn of_other_versions(&self) -> usize {
        self.of_other_versions
    }

    pub(super) fn add(&self, key: &str, answer: &Answer) -> Result<()> {
        let answer = json!(answer);
        let checksum = fingerprint(&(key, &answer));
        self.write(json!(Line { gamelab: RELEASE.into(), key: key.into(), answer, checksum }).to_string())
    }

    fn write(&self, line: String) -> Result<()> {
        let written = self.file.lock().unwrap_or_else(PoisonError::into_inner).write_all((line + "\n").as_bytes());
        written.map_err(|cause| Error::new(format!("cannot write {}: {cause}", self.path.display())))
    }
}
