//! `gamelab invent`.

use super::Console;
use super::common::{Setup, uses_source};
use super::experiment::{ExperimentOptions, Outputs};
use super::study::{Keeping, Sharding, show};
use crate::lab::invent::Search;
use crate::lab::study::{Aim, Conclusion, Study};
use crate::{Result, files, report};
use std::path::{Path, PathBuf};

/// Search the games that a file's parameters span, and write the best as variant files
#[derive(clap::Args)]
#[command(
    after_help = "Examples:
  gamelab invent placing
  gamelab invent sowing --set pits=6 --require first=45..55% \\
    --require 'moves<=80' --checkpoint sowing.jsonl",
    mut_arg("set", |set| set.help("Fix a parameter, so that it is not varied; may be repeated")),
    mut_arg("max_moves", |cap| cap.help("Cut a game off as unfinished after so many moves [default: 400]")),
    mut_arg("iterations", |it| it.help("MCTS iterations a move when the winners are measured [default: 256]")),
    mut_arg("shard", |shard| shard.conflicts_with("output"))
)]
pub(super) struct Options {
    /// A game file whose parameters have ranges or choices, or the name of a bundled one
    family: String,
    /// How many variants to try
    #[arg(long, value_name = "N", default_value_t = Search::default().screen)]
    screen: usize,
    /// How many winners to measure in full and write
    #[arg(long, value_name = "N", default_value_t = Search::default().keep)]
    keep: usize,
    /// The figure to make large; add :low to make it small
    #[arg(long, value_name = "FIGURE", default_value_t = Search::default().by)]
    by: String,
    /// What a winner must meet, such as first=45..55% or 'moves<=60'; may be repeated
    #[arg(long, value_name = "CONSTRAINT")]
    require: Vec<String>,
    #[command(flatten)]
    folder: Folder,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    sharding: Sharding,
    #[command(flatten)]
    experiment: ExperimentOptions,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    setup: Setup,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Files to write")]
pub(super) struct Folder {
    /// Where an invention's variant files and ranked report go [default: invented]
    #[arg(long, short, alias = "out", value_name = "FOLDER")]
    pub output: Option<PathBuf>,
}

impl Folder {
    fn path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("invented"))
    }

    /// Fails before the run if the files could not be written after it. A folder that it makes is removed again.
    pub fn check(&self) -> Result<()> {
        let is_new = !self.path().exists();
        files::make_folder(self.path())?;
        let result = files::check_writable(&self.path().join("report.md"));
        if is_new {
            drop(std::fs::remove_dir(self.path()));
        }
        result
    }

    /// Shows a conclusion, and writes its winners if it is an invention.
    pub fn deliver(&self, study: &Study, conclusion: &Conclusion, outputs: &Outputs, console: &Console) -> Result<()> {
        // A fault in the files hides no result.
        let saved = match (&study.aim, conclusion) {
            (Aim::Invent(family, _), Conclusion::Invention(invention)) => {
                report::save_invention(invention, family, self.path())
            }
            _ => Ok(Vec::new()),
        };
        let shown = show(study, conclusion, outputs, console);
        saved?.iter().for_each(|path| console.note(&format!("wrote {}", path.display())));
        shown
    }
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    let require = options.require.iter().map(|constraint| constraint.parse()).collect::<Result<_>>();
    let require = require.map_err(|error| console.misuse(error))?;
    let search = Search { screen: options.screen, keep: options.keep, by: options.by, require };
    search.check().map_err(|error| console.misuse(error))?;
    let family = options.setup.source(&options.family)?;
    uses_source(&family, console)?;
    let aim = Aim::Invent(family, search);
    let study = options.experiment.study(aim, &options.setup, console)?;
    options.outputs.check(&study, console)?;
    if options.sharding.shard.is_none() {
        options.folder.check()?;
    }
    let conclusion = options.sharding.run(&study, options.keeping.checkpoint.as_deref(), console)?;
    conclusion.map_or(Ok(()), |conclusion| options.folder.deliver(&study, &conclusion, &options.outputs, console))
}
