//! Ties results to the contents of the files that their players read.

use crate::checksum::checksum;
use crate::lab::Options;
use crate::{Error, Result, files, limits, players};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// The checksum of each file that a player reads, by its path; none for a file that could not be read.
///
/// Only options can name such a player, and not a game's `[eval]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::lab) struct Models(BTreeMap<String, Option<String>>);

fn checksum_of(path: &str) -> Option<String> {
    let bytes = files::read_at_most(Some(Path::new(path)).filter(|path| path.is_file())?, limits::MODEL_BYTES).ok()?;
    Some(format!("{:016x}", checksum(bytes)))
}

impl Models {
    /// As the files are now.
    pub fn of(options: &Options) -> Models {
        let paths = options.players.iter().chain(&options.rollout_players).flat_map(|specs| players::files_read(specs));
        Models(paths.map(|path| (path.to_owned(), checksum_of(path))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A file that both have, with other contents.
    pub fn differing(&self, other: &Models) -> Option<&String> {
        self.0.keys().find(|path| other.0.get(*path).is_some_and(|theirs| *theirs != self.0[*path]))
    }

    /// Fails if a file has changed since, or is another one on this machine.
    pub fn check(&self) -> Result<()> {
        let Some((path, _)) = self.0.iter().find(|(path, known)| checksum_of(path) != **known) else { return Ok(()) };
        Err(Error::new(format!("{path} is not the file that it was when and where this study began"))
            .help("keep a model unchanged until the study is done, and give every machine the same copy"))
    }
}
