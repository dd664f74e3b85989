//! `gamelab entropy`.

pub(super) mod tables;

use super::Console;
use super::records::{EngineOptions, RecordOptions, warn};
use crate::engine::Game;
use crate::lab::entropy::{Answers, EnginePredictor, Predictor, Questionnaire, RANKS_FILE, Study, decode, predictor};
use crate::records::{GAMES_FILE, Replay, Rulebook, Saver, Subject};
use crate::{Error, Result, files, limits, players};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Measure how hard the moves of recorded games are to guess
#[derive(clap::Args)]
#[command(after_help = "Predictors:
  random                  any legal move
  nearby                  rings around the last move
  patterns:model=FILE     what `gamelab train patterns` has learnt
  mcts, alphabeta, ...    any player's ranking, with its options; `perfect` is the solver's
  gtp                     the outside engine that --engine starts
  guesses:file=CSV        people's answers to a questionnaire

Examples:
  gamelab entropy go games/ --predictor random,nearby --group-by rank
  gamelab entropy go games/ -p gtp --engine 'gnugo --mode gtp --level 1'")]
pub(super) struct Options {
    #[command(flatten)]
    records: RecordOptions,
    /// Who guesses the moves; give several with commas, or repeat it [default: nearby]
    #[arg(long, short, visible_alias = "predictors", value_name = "P")]
    predictor: Vec<String>,
    /// Add a row for each value of a property, such as rank, year or player
    #[arg(long, value_name = "PROPERTY")]
    group_by: Option<String>,
    /// Write each game as the ranks at which the predictor guesses its moves
    #[arg(long, value_name = "FILE")]
    ranks: Option<PathBuf>,
    /// Read RECORDS as files of ranks, and write their games to OUTPUT: SGF if it ends in .sgf, else a move list
    #[arg(long, value_name = "OUTPUT", conflicts_with_all = ["ranks", "group_by", "conditions", "limit", "bands", "min_guesses"])]
    decode: Option<PathBuf>,
    /// For `guesses`: group people by strength, given the weakest rank of each group but the last
    #[arg(long, value_name = "3d,1k,4k", value_delimiter = ',')]
    bands: Vec<String>,
    /// For `guesses`: leave out those who gave fewer guesses in all
    #[arg(long, value_name = "N")]
    min_guesses: Option<usize>,
    #[command(flatten)]
    engines: EngineOptions,
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    let rulebook = options.records.rulebook(console)?;
    let mut specs: Vec<String> = options.predictor.iter().flat_map(|list| split(list)).collect();
    console.reads(specs.iter().flat_map(|spec| players::files_read(spec)))?;
    if let Some(output) = &options.decode {
        return decode_ranks(&options, &specs, &rulebook, output, console);
    }
    if specs.iter().any(|spec| spec.split(':').next() == Some("guesses")) {
        return guesses(&options, &specs, &rulebook, console);
    }
    if !options.bands.is_empty() || options.min_guesses.is_some() {
        return Err(console.misuse(Error::new("--bands and --min-guesses are for the predictor `guesses`")));
    }
    if specs.is_empty() {
        specs.push("nearby".into());
    }
    if options.ranks.is_some() && specs.len() > 1 {
        return Err(console.misuse(Error::new("--ranks writes the ranks of one predictor, and several are given")));
    }
    let output = options.ranks.as_ref().map(|path| console.output("--ranks", path, &RANKS_FILE)).transpose()?;
    let mut study = Study::new(predictors(rulebook.game(), &specs, &options.engines)?);
    (study.group_by, study.seed, study.keep_ranks) = (options.group_by.clone(), console.seed, options.ranks.is_some());
    let report =
        console.with_progress("guessing", |progress| study.run(&rulebook, &options.records.archive(), progress))?;
    if let Some((output, ranks)) = output.zip(report.ranks.as_ref()) {
        output.write(ranks)?;
    }
    warn(console, &report.problems, &report.warnings);
    tables::show_figures(&report, options.group_by.as_deref(), console)
}

/// Splits at commas, but for one in brackets or in the name of a file that is there.
fn split(list: &str) -> Vec<String> {
    let names_a_file = |spec: &str| spec.split_once('=').is_some_and(|(_, path)| Path::new(path).is_file());
    let is_closed = |&at: &usize| list[..at].matches('(').count() <= list[..at].matches(')').count();
    match list.match_indices(',').map(|(at, _)| at).find(is_closed) {
        Some(at) if !names_a_file(list) => [vec![list[..at].trim().into()], split(&list[at + 1..])].concat(),
        _ => vec![list.trim().into()],
    }
}

fn predictors(game: &Game, specs: &[String], engines: &EngineOptions) -> Result<Vec<Arc<dyn Predictor>>> {
    let make = |(spec, engine): (&String, Option<_>)| match engine {
        Some(engine) => Ok(Arc::new(EnginePredictor(engine)) as Arc<dyn Predictor>),
        None => predictor(game, spec),
    };
    specs.iter().zip(engines.start(game, specs)?).map(make).collect()
}

fn decode_ranks(
    options: &Options,
    specs: &[String],
    rulebook: &Rulebook,
    output: &Path,
    console: &Console,
) -> Result<()> {
    if specs.len() > 1 {
        return Err(console.misuse(Error::new("--decode takes the one predictor that made the ranks")));
    }
    console.no_seed("ranks")?;
    let mut saver = Saver::new(console.output("--decode", output, &GAMES_FILE)?, rulebook.game())?;
    // A command is never taken from the file: `gtp:...` there stands for --engine.
    let named = |written: &str| {
        let spec = specs.first().map_or(if written.starts_with("gtp:") { "gtp" } else { written }, String::as_str);
        Ok(predictors(rulebook.game(), &[spec.into()], &options.engines)?.remove(0))
    };
    let (mut games, mut subject) = (0, Subject::default());
    for path in &options.records.records {
        let ranks = File::open(path).map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())))?;
        let take = |replay: Replay| {
            games += 1;
            subject.add(replay.game());
            saver.add(&replay)
        };
        console
            .with_progress("decoding", |progress| decode(ranks, rulebook, progress, named, take))
            .map_err(|error| error.at(path.display()))?;
    }
    saver.finish()?;
    tables::show_decoded(&subject, games, console)
}

fn guesses(options: &Options, specs: &[String], rulebook: &Rulebook, console: &Console) -> Result<()> {
    if specs.len() > 1 || options.ranks.is_some() || options.group_by.is_some() {
        let message = "`guesses` has a table of its own, so it takes no other predictor, --ranks or --group-by";
        return Err(console.misuse(Error::new(message).help("people are grouped by strength, and by --bands")));
    }
    let path = specs[0]
        .strip_prefix("guesses:file=")
        .map(players::unquoted)
        .ok_or_else(|| Error::new("write the predictor as `guesses:file=CSV`"))?;
    let answers = Answers::from_bytes(&files::read_limited(Path::new(path), limits::ANSWERS_BYTES)?)
        .map_err(|error| error.at(path))?;
    let mut questionnaire = Questionnaire::new(path, answers);
    (questionnaire.bands, questionnaire.min_guesses) = (options.bands.clone(), options.min_guesses.unwrap_or(0));
    let report = console
        .with_progress("marking", |progress| questionnaire.run(rulebook, &options.records.archive(), progress))?;
    warn(console, &report.problems, &report.warnings);
    if !report.left_out.is_empty() {
        console.note(&format!(
            "left out, with fewer than {} guesses: {}",
            questionnaire.min_guesses,
            report.left_out.join(", ")
        ));
    }
    tables::show_guesses(&report, console)
}
