//! `gamelab new`.

use super::Console;
use super::common::setting;
use crate::language::variant_text;
use crate::report::Format;
use crate::{Error, Game, Result, Source, bundled, files};
use std::path::{Path, PathBuf};

/// Start a variant file from a game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gamelab new small_hex.toml --from hex --set size=7")]
pub(super) struct Options {
    /// The file to write; it must not exist yet. A name with no ending gets .toml
    file: PathBuf,
    /// The game to start from: a file, or the name of a bundled game
    #[arg(long, value_name = "GAME", default_value = "tictactoe")]
    from: String,
    /// Give a parameter a new default; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    console.only_format(Format::Table, "`new`")?;
    let file = if options.file.extension().is_some() { options.file } else { options.file.with_extension("toml") };
    if file.symlink_metadata().is_ok() {
        return Err(Error::new(format!("{} already exists", file.display())).help("choose another name"));
    }
    files::check_writable(&file)?;
    let source = options.set.iter().fold(Source::open(&options.from)?, |source, (name, value)| source.set(name, value));
    let game = Game::compile(&source)?;
    console.uses(&game)?;
    let parent = match bundled().any(|(name, _)| name == source.name()) {
        true => source.name().to_owned(),
        false => files::path_from(&file, Path::new(source.name()))
            .map_err(|cause| Error::new(format!("cannot find {}: {cause}", source.name())))?,
    };
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    files::write_new(&file, &variant_text(game.description(), &parent, &name))?;
    console.note(&format!("Wrote {0}. Edit it, then try `gamelab check {0}` and `gamelab eval {0}`.", file.display()));
    Ok(())
}
