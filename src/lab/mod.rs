//! Experiments, metrics and statistics. This layer returns plain data and does not know how it is shown.
//!
//! [`evaluate`] measures one game, and a [`study`] compares or invents variants. Their results can be read back through
//! serde by every later release.

mod bench;
mod budget;
mod comparison;
mod cost;
mod elo;
pub mod entropy;
mod evaluation;
mod exact;
mod figures;
mod findings;
mod forecast;
mod inspect;
mod interest;
pub mod invent;
mod match_report;
mod matches;
mod metrics;
mod options;
pub(crate) mod part;
mod perft;
mod plan;
pub(crate) mod statistics;
pub mod study;
mod trace;
mod variants;
mod work;

pub(crate) use bench::{bench, bench_perft};
pub use comparison::{Comparison, Difference};
pub use evaluation::{Evaluation, Method, Outlook, Sample};
pub use figures::Group;
pub(crate) use figures::{FIGURES, Figure, Question, Unit};
pub use findings::Finding;
pub(crate) use inspect::inspect;
pub use interest::{Ingredient, Weights};
pub use match_report::{MatchLength, MatchReport, Pairing, Standing};
pub use matches::{Match, MatchGame};
pub use metrics::*;
pub use options::{Metrics, Options, Rollouts};
pub use perft::perft;
pub use plan::Plan;
pub use statistics::Estimate;
pub use variants::Sweep;
pub(crate) use variants::{Variant, variants};

use crate::engine::{Game, Policy};
use crate::players::Player;
use crate::{Progress, Result};
use std::sync::Arc;

/// Measures a game from its start, on all threads. [`Plan`] offers another start, progress and own players.
///
/// ```
/// use gamelab::{Game, lab};
///
/// let mut options = lab::Options::default();
/// options.games = Some(50);
/// options.metrics = Some("paper".parse()?);
/// let evaluation = lab::evaluate(&Game::load("synchex_lv2")?, &options)?;
/// assert!(evaluation.uncertainty.start.unwrap().mean > 0.68);
/// # Ok::<(), gamelab::Error>(())
/// ```
pub fn evaluate(game: &Game, options: &Options) -> Result<Evaluation> {
    let progress = Progress::default();
    Plan::new(game, &game.start(), options, &progress)?.run(&progress)
}

/// A player for each seat.
type Pair = [Arc<dyn Player>; 2];

fn borrow(pair: &Pair) -> [&dyn Player; 2] {
    [&*pair[0], &*pair[1]]
}

/// Both players as the engine's own policies, if neither searches.
fn policies(pair: &Pair) -> Option<[Policy; 2]> {
    Some([pair[0].policy()?, pair[1].policy()?])
}
