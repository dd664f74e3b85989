//! `gamelab train expert`.

use super::common::{Setup, about, setting};
use super::console::Console;
use crate::files::Output;
use crate::lab::{Estimate, Match};
use crate::players::expert::{EFFORTS, EXPERT_FILE, Heat, Model, Training};
use crate::report::{self, Document, Table};
use crate::{Game, Progress, Result};
use serde::Serialize;
use std::path::PathBuf;

/// The points of the curve, the games behind each, and the moves at which those are cut off.
const POINTS: u32 = 5;
const POINT_GAMES: u64 = 20;
const POINT_MOVES: u32 = 400;
/// The model is saved at each point, and at least this often for each unit of effort.
const SAVES: f64 = 5.0;

/// Train the player `expert` by self-play. The model is saved as it goes, so Ctrl-C loses only the last few seconds
#[derive(clap::Args)]
#[command(after_help = "Example:
  gamelab train expert reversi --output reversi.json
  gamelab train expert reversi --resume reversi.json --output reversi.json --effort 4
  gamelab match reversi --players expert:model=reversi.json,mcts")]
pub(super) struct Options {
    /// A game file, or the name of a bundled game
    game: String,
    /// Where to save the model
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Scales the work of solving, learning and racing
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = effort)]
    effort: f64,
    /// Go on from this model, which may be the output too
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Set a parameter of the game; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
}

fn effort(text: &str) -> Result<f64, String> {
    let effort = Some(super::usage::decimal(text)?).filter(|effort| EFFORTS.contains(effort));
    effort.ok_or(format!("give a number from {} to {}", EFFORTS.start(), EFFORTS.end()))
}

#[derive(Serialize)]
struct Point {
    /// Of self-play, so far.
    games: u64,
    score: Option<Estimate>,
}

#[derive(Serialize)]
struct Report {
    seed: u64,
    effort: f64,
    games: u64,
    solved: bool,
    champion: String,
    yardstick: String,
    curve: Vec<Point>,
    race: Vec<Heat>,
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    let game = Game::compile(&Setup { set: options.set.clone(), ..Setup::default() }.source(&options.game)?)?;
    console.uses(&game)?;
    let earlier = options.resume.as_ref().map(|path| Model::load(&game, path)).transpose()?;
    let output = console.output("--output", &options.output, &EXPERT_FILE)?;
    let report = console.with_progress("training", |progress| {
        let training = Training::new(&game, &game.start(), earlier.as_ref(), options.effort, console.seed, progress)?;
        train(&game, training, options.effort, &output, console)
    })?;
    console.note(&format!("saved the model as {}", options.output.display()));
    let data = about(&game, &report);
    let row = report::keyed("name params seed effort games solved champion", [&data]);
    console.emit_document(&data, &row, &report.document())
}

fn train(game: &Game, mut training: Training, effort: f64, output: &Output, console: &Console) -> Result<Report> {
    let (short, mut curve, mut yardstick) = (game.with_move_cap(POINT_MOVES), Vec::new(), String::new());
    let stages = (effort * SAVES / f64::from(POINTS)).ceil() as u32;
    for stage in 1..=POINTS * stages {
        training.learn(f64::from(stage) / f64::from(POINTS * stages))?;
        // A device or a pipe cannot be written over, so it gets only the finished model.
        if !crate::files::is_stream(output.path()) {
            output.write(training.model().to_json())?;
        }
        if stage.is_multiple_of(stages) {
            let players = training.yardstick()?;
            let played =
                Match::new(&short, &players).games(POINT_GAMES).seed(console.seed).play(&Progress::default())?;
            let (wins, losses) = (played.wins[0], played.wins[1]);
            let point =
                Point { games: training.games(), score: Estimate::score(wins, losses, POINT_GAMES - wins - losses) };
            yardstick = players[1].name();
            if !std::io::IsTerminal::is_terminal(&std::io::stderr()) {
                console.note(&format!("learnt from {} games: {} against {yardstick}", point.games, point.text()));
            }
            curve.push(point);
        }
    }
    let games = training.games();
    let (model, race) = training.finish()?;
    output.write(model.to_json())?;
    let (solved, champion) = (model.is_solved(), model.champion());
    Ok(Report { seed: console.seed, effort, games, solved, champion, yardstick, curve, race })
}

impl Point {
    fn text(&self) -> String {
        let percent =
            |it: Estimate| format!("{:.0}% ({:.0} to {:.0})", 100.0 * it.mean, 100.0 * it.low, 100.0 * it.high);
        self.score.map(percent).unwrap_or_default()
    }
}

impl Report {
    fn document(&self) -> Document {
        let mut summary = Table::new(["champion", self.champion.as_str()]);
        summary.row(
            ["the solver plays", if self.solved { "from the start" } else { "near the end, where it can" }]
                .map(String::from),
        );
        let mut curve =
            Table::new(["games of self-play".into(), format!("score with no search against {}", self.yardstick)]);
        for point in &self.curve {
            curve.row([point.games.to_string(), point.text()]);
        }
        let mut race = Table::new(["challenger", "against", "wins", "losses", "draws", "takes over"]);
        for heat in &self.race {
            let counts = [heat.wins, heat.losses, heat.draws].map(|count| count.to_string());
            let takes_over = if heat.takes_over { "yes" } else { "no" }.into();
            race.row([heat.challenger.clone(), heat.holder.clone()].into_iter().chain(counts).chain([takes_over]));
        }
        Document::of_tables([summary, curve, race])
    }
}
