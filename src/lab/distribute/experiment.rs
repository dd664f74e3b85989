//! One evaluation of one game, as plain data.

use super::Models;
use crate::lab::evaluate::{Options, Plan, Start};
use crate::lab::metrics::Figure;
use crate::players::Player;
use crate::{Error, Game, Progress, Result, Source};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Makes players of your own for a game: those of the games, and those of the rollouts, each by seat.
/// Where it gives `None`, the options decide.
pub type CustomPlayers<'a> = &'a (dyn Fn(&Game) -> Result<[Option<[Arc<dyn Player>; 2]>; 2]> + Sync);

/// All that an evaluation depends on, the game's text included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::lab) struct Experiment {
    pub source: Source,
    pub start: Start,
    pub options: Options,
    /// The figures that it is pointless without.
    pub needs: Vec<String>,
    /// Whether to skip the matches that those figures do not need.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_needs: bool,
    #[serde(default, skip_serializing_if = "Models::is_empty")]
    pub models: Models,
}

impl Experiment {
    pub fn plan(&self, custom_players: Option<CustomPlayers>, progress: &Progress) -> Result<Plan> {
        let (game, start) = self.start.open(&self.source)?;
        let [players, rollout_players] =
            custom_players.map_or(Ok([None, None]), |custom_players| custom_players(&game))?;
        let mut plan = Plan::with_players(&game, &start, &self.options, players, rollout_players, progress)?;
        if self.only_needs {
            plan.skip_unneeded_skill(&self.needs);
        }
        for name in &self.needs {
            let Figure { key, group, .. } = Figure::ranking(name)?.0;
            if !plan.method().metrics.has(*group) {
                let error = Error::new(format!("cannot rank by {key}, since these options do not measure it"));
                return Err(error.help(format!("it needs the group `{group}` in --metrics, and --rollouts above 0")));
            }
        }
        Ok(plan)
    }
}
