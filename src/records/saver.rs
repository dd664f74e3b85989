//! Writing games to a file.

use super::archive::ends_in;
use super::{Replay, sgf};
use crate::engine::Game;
use crate::{Result, files};
use std::path::{Path, PathBuf};

/// Collects games for one file: SGF if its name ends in `.sgf`, and otherwise a move list.
#[derive(Debug)]
pub(crate) struct Saver {
    path: PathBuf,
    text: String,
}

impl Saver {
    /// Fails now, rather than after the games are played, if the file cannot be written or cannot hold this game.
    pub fn new(path: &Path, game: &Game) -> Result<Saver> {
        if ends_in(path, "sgf") {
            sgf::game_number(game)?;
        }
        files::check_writable(path)?;
        Ok(Saver { path: path.into(), text: String::new() })
    }

    /// Adds a game after those so far.
    pub fn add(&mut self, replay: &Replay) -> Result<()> {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text += &if ends_in(&self.path, "sgf") { replay.to_sgf()? } else { replay.to_move_list() };
        Ok(())
    }

    /// Writes the file, in one step. Until then an older file of that name is untouched.
    pub fn finish(self) -> Result<()> {
        files::write_atomic(&self.path, self.text)
    }
}
