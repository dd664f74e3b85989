//! The entropy of game records: how hard a predictor finds it to guess each move (Seuranen, Entropy in Go, 2009).
//!
//! ```no_run
//! use gamelab::Progress;
//! use gamelab::lab::entropy::{Study, predictor};
//! use gamelab::Source;
//! use gamelab::records::{Archive, Rulebook};
//!
//! let rulebook = Rulebook::new(Source::open("go")?)?;
//! let study = Study::new(vec![predictor(rulebook.game(), "nearby")?]);
//! let report = study.run(&rulebook, &Archive::new(["games/"]), &Progress::default())?;
//! println!("{:?}", report.overall.entropy);
//! # Ok::<(), gamelab::Error>(())
//! ```

mod answers;
mod figures;
mod guesses;
mod nearby;
mod patterns;
mod per_game;
mod predictor;
mod ranks;
mod sample;
mod study;
mod walk;

pub use figures::{Figures, Intervals};
pub use predictor::{Prediction, Predictor, Question, predictor};
pub use study::{Report, Study};

pub(crate) use answers::Answers;
pub(crate) use guesses::{GuessFigures, GuessReport, Questionnaire};
pub(crate) use patterns::PATTERNS_FILE;
pub(crate) use patterns::{Patterns, Training};
pub(crate) use predictor::EnginePredictor;
pub(crate) use ranks::{RANKS_FILE, decode};
