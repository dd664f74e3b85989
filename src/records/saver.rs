//! Writing games to a file, and telling which files may be replaced.

use super::archive::ends_in;
use super::record::read_as;
use super::{Notation, Record, Replay, sgf};
use crate::engine::Game;
use crate::files::{Kind, Output};
use crate::language::bundled;
use crate::{Error, Result, files};
use std::fs::File;
use std::path::Path;

/// The name in a record of a person who played through `gamelab play`.
pub(crate) const HUMAN: &str = "human";
/// The heading by which a move list tells that it was saved. In SGF, `AP` does.
const MARK: (&str, &str) = ("written_by", "gamelab");

/// A file in which gamelab saved every game.
pub(crate) const GAMES_FILE: Kind = Kind {
    holds: "games that gamelab saved",
    is_records: true,
    is_own: |path| saved_games(path).map(|game| game.is_some()).reduce(|all, next| all && next) == Some(true),
};

/// Collects games for one file: SGF if its name ends in `.sgf`, and otherwise a move list.
#[derive(Debug)]
pub(crate) struct Saver {
    output: Output,
    text: String,
}

impl Saver {
    /// Fails now, rather than after the games are played, if the file cannot hold this game,
    /// or holds what could not be made again.
    pub fn new(output: Output, game: &Game) -> Result<Saver> {
        if ends_in(output.path(), "sgf") {
            sgf::game_number(game)?;
        }
        check_replaceable(output.path())?;
        Ok(Saver { output, text: String::new() })
    }

    /// Adds a game after those so far.
    pub fn add(&mut self, replay: &Replay) -> Result<()> {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text += &saved_text(replay, self.output.path())?;
        Ok(())
    }

    /// Writes the file, in one step. Until then an older file of that name is untouched.
    pub fn finish(self) -> Result<()> {
        self.output.write(self.text)
    }
}

/// A game as the file at `path` holds it.
pub(crate) fn saved_text(replay: &Replay, path: &Path) -> Result<String> {
    if ends_in(path, "sgf") {
        return replay.to_sgf();
    }
    let mut marked = replay.clone().with(MARK.0, MARK.1);
    marked.properties.rotate_right(1);
    Ok(marked.to_move_list_of(&game_from(path, replay.game().source().name())))
}

fn is_bundled(game: &str) -> bool {
    bundled().any(|(name, _)| name.eq_ignore_ascii_case(game))
}

/// A game's name as the record at `path` gives it: a file is named from the record's folder.
fn game_from(path: &Path, game: &str) -> String {
    let way = (!is_bundled(game) && !files::is_stream(path)).then(|| files::path_from(path, Path::new(game)).ok());
    way.flatten().map_or(game.into(), |way| if is_bundled(&way) { format!("./{way}") } else { way })
}

/// The game that the record at `path` names: the file beside it if there is one, and otherwise the name as it is.
pub(crate) fn game_beside(path: &Path, game: &str) -> String {
    let beside = path.with_file_name(game);
    if !is_bundled(game) && beside.is_file() { beside.display().to_string() } else { game.into() }
}

fn is_saved(record: &Record) -> bool {
    record.faults.is_empty()
        && match record.notation {
            Notation::Sgf => record.property("AP").is_some_and(|program| program.starts_with("gamelab:")),
            Notation::Moves => record.property(MARK.0) == Some(MARK.1),
            Notation::Ranks => false,
        }
}

/// Each game of a file; `None` for whatever gamelab did not save.
fn saved_games(path: &Path) -> impl Iterator<Item = Option<Record>> {
    let records = File::open(path).map(|file| read_as(file, ends_in(path, "sgf")));
    records.into_iter().flatten().map(|record| record.ok().filter(is_saved))
}

/// Whether a file holds a game that gamelab saved, and nothing else.
pub(crate) fn holds_one_saved_game(path: &Path) -> bool {
    path.is_file() && matches!(saved_games(path).take(2).collect::<Vec<_>>()[..], [Some(_)])
}

/// A game that a person played cannot be made again.
fn check_replaceable(path: &Path) -> Result<()> {
    let seats = ["first", "second", "black", "white"];
    let has_person = |game: Record| seats.iter().any(|seat| game.property(seat) == Some(HUMAN));
    if path.is_file() && saved_games(path).flatten().any(has_person) {
        let error = Error::new(format!("{} exists already, and holds a game that a person played", path.display()));
        return Err(error.help("name another file; `gamelab play --resume` goes on with that game"));
    }
    Ok(())
}
