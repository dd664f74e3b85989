//! One evaluation of one game, as plain data.

use super::Models;
use crate::lab::evaluate::{Brief, Options, Plan, Preparation, Start};
use crate::lab::metrics::Figure;
use crate::players::Player;
use crate::{Error, Game, Position, Progress, Result, Source};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Makes players of your own for a game: those of the games, and those of the rollouts, each by seat.
/// Where it gives `None`, the options decide.
pub type CustomPlayers<'a> = &'a (dyn Fn(&Game) -> Result<[Option<[Arc<dyn Player>; 2]>; 2]> + Sync);

/// A comparison measures some variants again, with more of the same expert's games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::lab) enum Round {
    #[default]
    Only,
    First,
    Second,
}

/// The second round has so many times the games of the first, which are among them.
const MORE_GAMES: u64 = 3;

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
    #[serde(default)]
    pub round: Round,
    #[serde(default, skip_serializing_if = "Models::is_empty")]
    pub models: Models,
}

impl Experiment {
    /// Finds every mistake that takes no play to find.
    pub fn open(&self, custom_players: Option<CustomPlayers>) -> Result<(Game, Position, Brief)> {
        let (game, start) = self.start.open(&self.source)?;
        let given = custom_players.map_or(Ok([None, None]), |custom_players| custom_players(&game))?;
        let brief = Brief::of(&game, &self.options, given)?;
        for name in &self.needs {
            let Figure { key, group, .. } = Figure::ranking(name)?.0;
            if !brief.metrics.has(*group) {
                let error = Error::new(format!("cannot rank by {key}, since these options do not measure it"));
                return Err(error.help(format!("it needs the group `{group}` in --metrics, and --rollouts above 0")));
            }
        }
        Ok((game, start, brief))
    }

    pub fn plan(
        &self,
        custom_players: Option<CustomPlayers>,
        prepared: Option<Arc<Preparation>>,
        progress: &Progress,
    ) -> Result<Plan> {
        let (game, start, brief) = self.open(custom_players)?;
        let times = if self.round == Round::Second { MORE_GAMES } else { 1 };
        let mut plan = Plan::of(&game, &start, &brief, prepared, times, progress)?;
        plan.remembers = self.round != Round::Only;
        if self.only_needs {
            plan.skip_unneeded_skill(&self.needs);
        }
        Ok(plan)
    }
}
