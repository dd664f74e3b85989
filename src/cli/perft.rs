//! `gamelab perft`.

use super::Console;
use super::common::{GameOptions, about};
use crate::Result;
use crate::lab::perft;
use crate::report::Table;

/// Count the move sequences of each length
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gamelab perft chess --depth 4")]
pub(super) struct Options {
    /// The longest sequences to count; a simultaneous turn is one move, and chance is none
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    depth: u32,
    #[command(flatten)]
    game: GameOptions,
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    let (game, start) = options.game.load(console)?;
    let counts =
        console.with_progress("counting", |progress| perft(&game, &start, options.depth as usize, progress))?;
    let mut table = Table::new(["depth", "counts"]);
    for (depth, count) in (1..).zip(&counts) {
        table.row([depth, *count]);
    }
    console.emit(&about(&game, serde_json::json!({ "counts": counts })), &table)
}
