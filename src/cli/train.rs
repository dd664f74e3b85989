//! `gamelab train`.

use super::Console;

/// Train a model, and save it
#[derive(clap::Args)]
#[command(after_help = "Example:
  gamelab train expert reversi --output reversi.json
  gamelab train lvq ayo --output ayo-lvq.json
  gamelab train patterns go games/ --output go-patterns.json")]
pub(super) struct Options {
    #[command(subcommand)]
    learner: Learner,
}

#[derive(clap::Subcommand)]
enum Learner {
    Expert(super::train_expert::Options),
    Lvq(super::train_lvq::Options),
    Patterns(super::train_patterns::Options),
}

pub(super) fn run(options: Options, console: &Console) -> crate::Result<()> {
    match options.learner {
        Learner::Expert(options) => super::train_expert::run(options, console),
        Learner::Lvq(options) => super::train_lvq::run(options, console),
        Learner::Patterns(options) => super::train_patterns::run(options, console),
    }
}
