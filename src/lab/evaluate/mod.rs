//! Measures one game: options become a `brief`, then a `preparation` makes the expert and finds its challengers, and
//! then the games of a [`Plan`] are played in chunks and summed in order.

mod brief;
mod budget;
mod chunk;
mod cost;
mod options;
mod plan;
mod preparation;
mod schedule;
mod start;
mod sums;
mod top;

pub(super) use brief::Brief;
pub use options::Options;
pub use plan::Plan;
pub(super) use preparation::Preparation;
pub use start::Start;
pub(super) use sums::PartSums;

use super::Evaluation;
use crate::{Game, Progress, Result};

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
