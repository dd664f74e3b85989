//! `gamelab match`

use super::Console;
use super::common::GameOptions;
use super::records::{EngineOptions, Recorder, SaveOptions};
use crate::lab::{Match, MatchGame};
use crate::report;
use crate::{Result, limits, players};

/// Play players against each other, and report their wins and Elo ratings
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gamelab match connect4 --players mcts:iterations=500,alphabeta:depth=4
  gamelab match hex --set size=5 --players random,attack,attack_defend,mcts")]
pub(super) struct Options {
    /// Two players, or more for a round robin; one name plays itself
    #[arg(long, value_name = "A,B", default_value = "mcts,random")]
    players: String,
    /// Games for each pair of players, whose seats alternate
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=limits::MATCH_GAMES))]
    games: u64,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    engines: EngineOptions,
    #[command(flatten)]
    save: SaveOptions,
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    let (game, start) = options.game.load(console)?;
    console.reads(players::files_read(&options.players))?;
    let mut recorder = options.save.open(&game, &options.game.setup, console)?;
    let players = options.engines.players(&game, &options.players)?;
    let planned = Match::new(&game, &players).start(start).games(options.games).seed(console.seed);
    let save = |one: MatchGame| match &mut recorder {
        Some(recorder) => recorder.add(&one.played.steps, one.seats.map(|player| players[player].name())),
        None => Ok(()),
    };
    let found = console.with_progress("games", |progress| planned.play_with(progress, save))?;
    recorder.map_or(Ok(()), Recorder::finish)?;
    console.emit_document(&found, &report::match_rows(&found), &report::match_document(&found))?;
    found.warnings.iter().for_each(|warning| console.warn(warning));
    Ok(())
}
