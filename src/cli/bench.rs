//! `gamelab bench`.

use super::Console;
use super::common::{GameOptions, about, joined};
use crate::lab::{bench, bench_perft};
use crate::report::Table;
use crate::{Result, Rng, players};
use serde_json::json;
use std::time::Duration;

/// Measure how fast whole games are played, on one thread unless --threads says otherwise
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamelab bench connect4\n  gamelab bench synchex_lv2 --players attack --seconds 5")]
pub(super) struct Options {
    /// How long to play
    #[arg(long, value_name = "S", default_value = "2", value_parser = seconds)]
    seconds: Duration,
    /// The first and second seat; one name is both
    #[arg(long, value_name = "A,B", default_value = "random")]
    players: String,
    /// Also measure, for as long again, the nodes that perft counts in a second
    #[arg(long)]
    perft: bool,
    #[command(flatten)]
    game: GameOptions,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = Some(super::usage::decimal(text)?).filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "write a number of seconds from 0.001 to 86400, such as 0.5".to_owned())
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    let (game, start) = options.game.load(console)?;
    let players = players::pair(&game, &options.players)?;
    let speed = bench(
        &game,
        &start,
        [&*players[0], &*players[1]],
        options.seconds,
        console.threads.unwrap_or(1),
        &Rng::new(console.seed),
    )?;
    let nodes = options.perft.then(|| bench_perft(&game, &start, options.seconds)).transpose()?;
    let mut table = Table::new(["figure", "value"]);
    table.row(["playouts a second", &format!("{:.0}", speed.playouts_per_second)]);
    table.row(["moves a second", &format!("{:.0}", speed.moves_per_second)]);
    table.row(["mean moves", &format!("{:.2}", speed.mean_moves)]);
    table.row(["first wins", &format!("{:.4}", speed.first_wins)]);
    table.row(["playouts", &speed.playouts.to_string()]);
    table.row(["threads", &speed.threads.to_string()]);
    if let Some(nodes) = nodes {
        table.row(["perft nodes a second", &format!("{nodes:.0}")]);
    }
    let head = about(&game, json!({ "seed": console.seed, "players": players.map(|player| player.name()) }));
    let data = joined(joined(head, speed), json!({ "perft_nodes_per_second": nodes }));
    let keys = "name params seed playouts_per_second moves_per_second mean_moves first_wins playouts seconds threads \
        perft_nodes_per_second";
    console.emit_row(&data, keys, &table)
}
