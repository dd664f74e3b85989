//! Whether a record that names its game is one of the game in hand.

use super::Record;
use super::text::quote;
use crate::engine::Game;
use crate::language::{Source, bundled};
use crate::{Error, Result, files};
use std::path::Path;

pub(super) fn is_bundled(game: &str) -> bool {
    bundled().any(|(name, _)| name.eq_ignore_ascii_case(game))
}

/// A game's name as the record at `path` gives it: a file is named from the record's folder.
pub(super) fn game_from(path: &Path, game: &str) -> String {
    let way = (!is_bundled(game) && !files::is_stream(path)).then(|| files::path_from(path, Path::new(game)).ok());
    way.flatten().map_or(game.into(), |way| if is_bundled(&way) { format!("./{way}") } else { way })
}

/// The game that the record at `path` names: the file beside it if there is one, and otherwise the name as it is.
pub(crate) fn game_beside(path: &Path, game: &str) -> String {
    let beside = path.with_file_name(game);
    if !is_bundled(game) && beside.is_file() { beside.display().to_string() } else { game.into() }
}

/// The game that a record names, as it is found from the current folder.
pub(super) fn named_by(record: &Record) -> Option<String> {
    let name = record.game()?;
    Some(record.file.as_ref().map_or(name.into(), |file| game_beside(file, name)))
}

/// The game of a name, if it can still be found. It is an error unless `ours` is that game, a variant of it, or a copy
/// with the same `name`.
pub(super) fn recognise(name: &str, ours: &Game) -> Result<Option<Source>> {
    let source = ours.source();
    if name == source.name() {
        return Ok(Some(source.without_settings()));
    }
    let theirs = (is_bundled(name) || Path::new(name).is_file()).then(|| Source::open(name).ok()).flatten();
    let extends = |child: &Source, parent: &Source| child.lineage().any(|(_, text)| text == parent.text());
    let stem = |name: &str| Path::new(name).file_stem().unwrap_or_default().to_ascii_lowercase();
    let is_ours = match &theirs {
        Some(theirs) if is_bundled(name) && is_bundled(source.name()) => theirs.name() == source.name(),
        Some(theirs) if extends(source, theirs) => true,
        Some(theirs) => !extends(theirs, source) && Game::compile(theirs).is_ok_and(|it| it.name() == ours.name()),
        // The file may have been renamed since.
        None if name.ends_with(".toml") && !is_bundled(source.name()) => true,
        None => name.eq_ignore_ascii_case(ours.name()) || source.lineage().any(|(known, _)| stem(known) == stem(name)),
    };
    let shown = if is_bundled(name) { name.into() } else { quote(name) };
    if is_ours { Ok(theirs) } else { Err(Error::new(format!("this is a record of {shown}, not of {}", source.name()))) }
}
