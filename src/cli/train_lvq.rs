//! `gamelab train lvq`.

use super::common::{GameOptions, about};
use super::console::Console;
use crate::engine::Rng;
use crate::lab::Estimate;
use crate::players::lvq::{LVQ_FILE, Lesson, Test, train};
use crate::report::Table;
use crate::{Result, limits, players};
use clap::value_parser;
use serde::Serialize;
use std::path::PathBuf;

/// Train the network of the player `lvq`, which tells when to sow the odù in a sowing game
#[derive(clap::Args)]
#[command(after_help = "Example:
  gamelab train lvq ayo --output ayo-lvq.json
  gamelab match ayo --players lvq:model=ayo-lvq.json,random")]
pub(super) struct Options {
    /// Where to save the model
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Who plays the simulated games. The first one's positions are learnt, and seats alternate
    #[arg(long, value_name = "A,B", default_value = "alphabeta:depth=4,random")]
    players: String,
    /// Positions with an odù to train on. As many again, from other games, are tested on
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u64).range(1..=limits::LVQ_POSITIONS))]
    positions: u64,
    /// Neurons in the competitive layer
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u64).range(2..=limits::LVQ_PROTOTYPES as u64))]
    prototypes: u64,
    /// How far a prototype moves toward or away from a position
    #[arg(long, value_name = "R", default_value_t = 0.01, value_parser = rate)]
    rate: f64,
    /// Passes over the positions
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u64).range(..=limits::LVQ_EPOCHS))]
    epochs: u64,
    /// The fewest seeds that make a pit an odù [default: the number of pits on the board]
    #[arg(long, value_name = "SEEDS", value_parser = value_parser!(u8).range(1..))]
    odu: Option<u8>,
    #[command(flatten)]
    game: GameOptions,
}

fn rate(text: &str) -> Result<f64, String> {
    Some(super::usage::decimal(text)?)
        .filter(|&rate| rate > 0.0 && rate < 1.0)
        .ok_or("expected a number between 0 and 1".into())
}

#[derive(Serialize)]
struct Report {
    seed: u64,
    odu: u8,
    games: usize,
    positions: usize,
    capturing: usize,
    accuracy: Option<Estimate>,
    commoner_label: Option<Estimate>,
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    let (game, start) = options.game.load(console)?;
    let players = players::pair(&game, &options.players)?;
    console.reads(players::files_read(&options.players))?;
    let output = console.output("--output", &options.output, &LVQ_FILE)?;
    let Options { rate, epochs, odu, .. } = options;
    let lesson =
        Lesson { positions: options.positions as usize, prototypes: options.prototypes as usize, rate, epochs, odu };
    let (players, rng) = ([&*players[0], &*players[1]], Rng::new(console.seed));
    let trained =
        console.with_progress("training", |progress| train(&game, &start, players, &lesson, &rng, progress))?;
    output.write(trained.model.to_json())?;
    if trained.capturing % lesson.positions == 0 {
        console.warn("every training position has the same label, so the network always gives it; try another --odu");
    }

    // The positions of one game are alike, so the interval takes each game as one sample.
    let column = |count: fn(&Test) -> usize| trained.tests.iter().map(|test| count(test) as f64).collect::<Vec<_>>();
    let share = |count| {
        let share = Estimate::ratio(&column(count), &column(|test| test.positions))?;
        Some(Estimate { low: share.low.max(0.0), high: share.high.min(1.0), ..share })
    };
    let report = Report {
        seed: console.seed,
        odu: trained.odu,
        games: trained.games,
        positions: lesson.positions,
        capturing: trained.capturing,
        accuracy: share(|test| test.right),
        commoner_label: share(|test| test.commoner),
    };
    let mut table = Table::new(["figure", "value", "low", "high"]);
    let counts = [
        ("least seeds in an odù", report.odu.into()),
        ("games", report.games),
        ("positions", report.positions),
        ("positions that capture", report.capturing),
    ];
    for (name, count) in counts {
        table.row([name.to_owned(), count.to_string(), String::new(), String::new()]);
    }
    for (name, share) in
        [("right on unseen positions", report.accuracy), ("commoner label alone", report.commoner_label)]
    {
        let figures = share.map(|share| [share.mean, share.low, share.high].map(|figure| format!("{figure:.3}")));
        table.row([name.to_owned()].into_iter().chain(figures.unwrap_or_default()));
    }
    console.note(&format!("saved the model as {}", options.output.display()));
    let keys = "name params seed odu games positions capturing accuracy± commoner_label±";
    console.emit_row(&about(&game, report), keys, &table)
}
