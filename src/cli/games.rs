//! `gamelab games`.

use super::Console;
use super::common::{about, joined, parameters_text};
use crate::report::{Format, Table, keyed};
use crate::{Game, Result, Source, bundled};
use serde_json::json;

/// List the bundled games, or print one's file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamelab games\n  gamelab games hex")]
pub(super) struct Options {
    /// A game whose file to print
    game: Option<String>,
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    if let Some(game) = options.game {
        console.only_format(Format::Table, "`games GAME`")?;
        let source = Source::open(&game)?;
        console.diagnose(&source.warnings());
        console.print(source.text().trim_end());
        return Ok(());
    }
    let (mut table, mut games) = (Table::new(["game", "about", "parameters"]), Vec::new());
    for (name, _) in bundled() {
        let game = Game::load(name)?;
        let parameters = if game.parameters().len() > 5 {
            format!("{} parameters", game.parameters().len())
        } else {
            parameters_text(&game)
        };
        table.row([name, game.about(), &parameters]);
        games.push(joined(json!({ "game": name }), about(&game, json!({ "about": game.about() }))));
    }
    if console.format == Format::Csv {
        table = keyed("game name params about", &games);
    }
    console.emit(&json!({ "results": games }), &table)
}
