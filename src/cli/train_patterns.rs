//! `gamelab train patterns`.

use super::Console;
use super::entropy::tables::{FIGURES, columns, table};
use super::records::{RecordOptions, warn};
use crate::Result;
use crate::lab::entropy::{PATTERNS_FILE, Training};
use std::path::PathBuf;

/// Train the predictor `patterns` on game records
#[derive(clap::Args)]
#[command(after_help = "Example:
  gamelab train patterns go games/ --output go-patterns.json
  gamelab entropy go other-games/ --predictor patterns:model=go-patterns.json")]
pub(super) struct Options {
    #[command(flatten)]
    records: RecordOptions,
    /// Where to save the model
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The share of the games that is kept back, to measure the model on
    #[arg(long, value_name = "SHARE", default_value_t = Training::default().holdout, value_parser = share)]
    holdout: f64,
    /// Passes over the moves
    #[arg(long, value_name = "N", default_value_t = Training::default().epochs, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
}

fn share(text: &str) -> Result<f64, String> {
    Some(super::usage::decimal(text)?)
        .filter(|share| (0.0..1.0).contains(share))
        .ok_or("expected a number from 0 to below 1".into())
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    let rulebook = options.records.rulebook(console)?;
    let output = console.output("--output", &options.output, &PATTERNS_FILE)?;
    let training = Training { epochs: options.epochs, holdout: options.holdout, seed: console.seed };
    let (model, report) =
        console.with_progress("training", |progress| training.run(&rulebook, &options.records.archive(), progress))?;
    output.write(model.to_bytes())?;
    warn(console, &report.problems, &report.warnings);
    console.note(&format!("saved the model as {}", options.output.display()));
    let mut labels = vec![report.games.to_string(), report.moves.to_string()];
    labels.push(report.held_out.as_ref().map_or(0, |figures| figures.games).to_string());
    let measured = report.held_out.iter().flat_map(|figures| columns(figures).into_iter().next()).flatten().collect();
    let held_out: String = FIGURES.split_whitespace().map(|key| format!(" held_out.{key}")).collect();
    console.emit_row(
        &report,
        &format!("name params seed games moves symmetries{held_out}"),
        &table(&["games learnt", "moves learnt", "games held out"], vec![(labels, measured)]),
    )
}
