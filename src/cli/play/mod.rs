//! `gamelab play`.

mod prompt;
mod sitting;

use super::Console;
use super::common::Setup;
use crate::players::{check_self_contained, opponents, player, split_players};
use crate::records::Replay;
use crate::report::Format;
use crate::{Error, Game, Result, files, limits};
use sitting::{HUMAN, Seated, Sitting};
use std::path::{Path, PathBuf};

/// Play a game in the terminal, or watch one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamelab play hex --set size=7\n  gamelab play ayo --players random,human --save ayo.moves\n  \
    gamelab play --resume ayo.moves"
)]
pub(super) struct Options {
    /// A game file, or the name of a bundled game
    #[arg(required_unless_present = "resume")]
    game: Option<String>,
    /// Who has the first and the second seat: `human` or any player [default: a human, then the computer]
    #[arg(long, value_name = "A,B")]
    players: Option<String>,
    /// Keep the game in this file after every move
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves"])]
    resume: Option<PathBuf>,
    /// Seconds to pause after a computer's move, when nobody human plays [default: 0.5 on a terminal]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    delay: Option<f64>,
    #[command(flatten)]
    setup: Setup,
}

fn seconds(text: &str) -> Result<f64, String> {
    Some(crate::cli::usage::decimal(text)?)
        .filter(|seconds| (0.0..=3600.0).contains(seconds))
        .ok_or("write seconds from 0 to 3600, such as 0.5".into())
}

impl Options {
    /// A new game. `--moves` are kept as steps, so that they are saved and can be taken back.
    fn begin(&self, name: &str) -> Result<Replay> {
        let source = self.setup.source(name)?;
        self.setup.open(&source)?;
        let (game, start) = Setup { moves: None, ..self.setup.clone() }.open(&source)?;
        let mut position = start.clone();
        let steps = self.setup.moves.iter().flat_map(|moves| moves.split_whitespace()).map(|text| {
            let step = game.parse_step(&position, text)?;
            game.apply(&mut position, &step).map(|()| step)
        });
        Replay::new(&game, &start, steps.collect::<Result<_>>()?)
    }

    fn resume(&self, path: &Path) -> Result<Replay> {
        let bytes = files::read_limited(path, limits::RECORD_BYTES as u64)?;
        let named =
            crate::records::read(bytes.as_slice()).next().and_then(|record| Some(record.ok()?.game()?.to_owned()));
        let source = self.game.clone().or(named).map(|game| self.setup.source(&game)).transpose()?;
        Replay::from_bytes(&bytes, source.as_ref()).map_err(|error| error.at(path.display()))
    }

    fn seats(&self, replay: &Replay) -> Result<[Seated; 2]> {
        let game = replay.game();
        let saved = |key: &str| replay.properties.iter().find(|(name, _)| name == key).map(|(_, spec)| spec.as_str());
        // A file may hold people's names here, and must not be able to start a program.
        let usable = |spec: &&str| *spec == HUMAN || check_self_contained(game, spec).is_ok();
        let [usual, ..] = opponents(game);
        let specs = match self.players.as_deref().map(split_players).transpose()?.as_deref() {
            None => {
                [("first", HUMAN), ("second", &usual.spec)].map(|(key, spec)| saved(key).filter(usable).unwrap_or(spec))
            }
            Some(&[both]) => [both, both],
            Some(&[first, second]) => [first, second],
            Some(more) => {
                return Err(Error::new(format!("--players names {} players, but a game has two seats", more.len())));
            }
        };
        Ok([seat(game, specs[0])?, seat(game, specs[1])?])
    }
}

fn seat(game: &Game, spec: &str) -> Result<Seated> {
    if spec.eq_ignore_ascii_case(HUMAN) { Ok(None) } else { player(game, spec).map(Some) }
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    console.only_format(Format::Table, "`play`")?;
    let replay = match &options.resume {
        Some(path) => options.resume(path)?,
        None => options.begin(options.game.as_deref().unwrap_or_default())?,
    };
    let mut sitting = Sitting::new(&replay, options.seats(&replay)?, options.setup.max_moves, console)?;
    if let Some(path) = &options.save {
        let resumed =
            options.resume.as_ref().is_some_and(|resumed| resumed.canonicalize().ok() == path.canonicalize().ok());
        if path.is_file() && !resumed {
            let error = Error::new(format!("{} exists already", path.display()));
            return Err(error.help("name another file, or go on with that game by adding --resume and the same name"));
        }
        sitting.save(path)?;
    }
    sitting.play(options.save.as_deref(), options.delay)
}
