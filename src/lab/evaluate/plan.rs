//! Turns a brief into a definite experiment.

use super::brief::{Brief, Named};
use super::budget::Budget;
use super::chunk::Chunk;
use super::top::Top;
use super::{Options, PartSums, Preparation};
use crate::engine::{Game, Node, Position, Rng};
use crate::lab::Weights;
use crate::lab::challengers::Contender;
use crate::lab::faults::with_moves;
use crate::lab::metrics::forecast::Forecaster;
use crate::lab::metrics::{Evaluation, Group, Method, Pair, Rollouts, policies};
use crate::players::{Player, pair};
use crate::{Error, Progress, Result};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The default rollouts from a position, when the rollout players search.
const SEARCHED_ROLLOUTS: u64 = 32;
/// The progress of running a plan, and of making one that has an expert.
pub(super) const UNITS: u64 = 1000;

/// An evaluation that is ready to run.
///
/// The same game, start and options give the same plan on every machine.
///
/// ```
/// use gamelab::{Game, Progress, lab};
///
/// let (game, progress) = (Game::load("synchex_lv1")?, Progress::default());
/// let mut options = lab::Options::default();
/// options.rollouts = Some(lab::Rollouts::Count(0));
/// let plan = lab::Plan::new(&game, &game.start(), &options, &progress)?;
/// assert_eq!(plan.run(&progress)?.method, *plan.method());
/// # Ok::<(), gamelab::Error>(())
/// ```
pub struct Plan {
    pub(super) game: Game,
    pub(super) start: Position,
    pub(super) method: Method,
    pub(super) weights: Weights,
    pub(in crate::lab) preparation: Arc<Preparation>,
    pub(super) top: Option<Top>,
    pub(super) players: Pair,
    pub(super) forecaster: Forecaster,
    /// Who plays on after each first move, where the rollout players do not.
    pub(super) opener: Option<Forecaster>,
    pub(super) contenders: Vec<Contender>,
    /// Whether the main games are the strongest player's.
    pub(super) top_plays: bool,
    /// Whether a second round may ask for its chunks again.
    pub(in crate::lab) remembers: bool,
    pub(super) chunks: Vec<Chunk>,
    pub(super) not_measured: BTreeMap<Group, String>,
}

impl Plan {
    /// Checks the options and fills in what they leave open. Where an expert is needed, this makes it.
    pub fn new(game: &Game, start: &Position, options: &Options, progress: &Progress) -> Result<Plan> {
        Plan::with_players(game, start, options, None, None, progress)
    }

    /// As [`Plan::new`], with players by seat that take the place of those that the options name.
    pub fn with_players(
        game: &Game,
        start: &Position,
        options: &Options,
        players: Option<[Arc<dyn Player>; 2]>,
        rollout_players: Option<[Arc<dyn Player>; 2]>,
        progress: &Progress,
    ) -> Result<Plan> {
        Plan::of(game, start, &Brief::of(game, options, [players, rollout_players])?, None, 1, progress)
    }

    /// `times` multiplies the expert's games.
    pub(in crate::lab) fn of(
        game: &Game,
        start: &Position,
        brief: &Brief,
        prepared: Option<Arc<Preparation>>,
        times: u64,
        progress: &Progress,
    ) -> Result<Plan> {
        if matches!(start.node(), Node::Over(_)) {
            return Err(Error::new("the game is already over in this position, so there is nothing to measure"));
        }
        let options = &brief.options;
        let rollouts_search = match &brief.rollout_players {
            Named::Nobody => false,
            Named::WithExpert(_) => true,
            Named::Seated(players) => policies(players).is_none(),
        };
        // Said now, since an expert can take minutes to make.
        if rollouts_search && options.rollouts == Some(Rollouts::Exact) {
            return Err(Forecaster::inexact());
        }
        let explained = |error| with_moves(error, game, start, &[]);
        let budget = needs_budget(brief).then(|| Budget::derive(game, start, options.effort, progress));
        let budget = budget.transpose().map_err(explained)?;
        let units = if brief.expert.is_some() && prepared.is_none() { UNITS } else { 0 };
        progress.expect(units + UNITS);
        let make = |progress: &Progress| Preparation::make(game, start, brief, budget.as_ref(), progress).map(Arc::new);
        let preparation = prepared.map_or_else(|| progress.portion(units, make), Ok).map_err(explained)?;
        let top = preparation.top(game, brief, budget.as_ref())?;

        let (strongest, random) = (top.as_ref().map(|top| &top.player), pair(game, "random")?);
        let players = brief.players.pair(game, strongest)?.or(strongest.map(|it| [it.clone(), it.clone()]));
        let top_plays = players.as_ref().zip(strongest).is_some_and(|(players, top)| {
            players.iter().all(|it| Arc::ptr_eq(it, top) || options.iterations.is_some() && it.name() == top.name())
        });
        let (has_players, players) = (players.is_some(), players.unwrap_or_else(|| random.clone()));
        let is_quick = policies(&players).is_some();
        let games = match (&top, &budget) {
            (Some(Top { expert: Some(_), games, .. }), _) if top_plays || budget.is_none() => games * times,
            (_, budget) => budget.map_or(0, |budget| if is_quick { budget.quick_games } else { budget.games }),
        };
        let named = brief.rollout_players.pair(game, strongest)?;
        let is_calibrated = named.is_none() && !is_quick && options.rollouts != Some(Rollouts::Exact);
        let seer = is_calibrated.then(|| seer(game, start, &players)).transpose()?.flatten();
        let rollout_players = named.unwrap_or(if is_quick { players.clone() } else { random });
        let rollouts = options.rollouts.unwrap_or(Rollouts::Count(match policies(&rollout_players) {
            Some(_) if seer.is_some() => 0,
            Some(_) => budget.and_then(|budget| budget.rollouts(games)).unwrap_or(0),
            None => SEARCHED_ROLLOUTS,
        }));
        let has_signs = seer.is_some() || rollouts != Rollouts::Count(0);

        let names = |pair: &Pair| pair.each_ref().map(|player| player.name());
        let method = Method {
            version: env!("CARGO_PKG_VERSION").into(),
            seed: options.seed,
            players: if brief.plays_games() && !has_players {
                ["expert".into(), "expert".into()]
            } else {
                names(&players)
            },
            rollout_players: names(if seer.is_some() && rollouts == Rollouts::Count(0) {
                &players
            } else {
                &rollout_players
            }),
            games: if brief.plays_games() && has_players { options.games.unwrap_or(games) } else { 0 },
            rollouts: if brief.forecasts() { rollouts } else { Rollouts::Count(0) },
            calibrated: is_calibrated && has_signs && brief.forecasts(),
            iterations: options.iterations.filter(|_| brief.tests_players()),
            expert: top.as_ref().and_then(Top::method),
            metrics: brief.metrics.clone(),
            move_cap: game.move_cap(),
            start: (*start != game.start()).then(|| game.position_text(start)),
        };
        let mut forecaster = Forecaster::new(game, rollout_players, rollouts)?;
        (forecaster.is_calibrated, forecaster.seer) = (method.calibrated, seer);
        let mut plan = Plan {
            game: game.clone(),
            start: start.clone(),
            method,
            weights: options.weights.clone(),
            contenders: preparation.challengers.iter().map(|it| it.open(game, start)).collect::<Result<_>>()?,
            preparation,
            top,
            players,
            forecaster,
            opener: None,
            top_plays,
            remembers: false,
            chunks: Vec::new(),
            not_measured: BTreeMap::new(),
        };
        plan.schedule(brief, budget.as_ref(), rollouts, times)?;
        Ok(plan)
    }

    /// Who will play, and how much.
    pub fn method(&self) -> &Method {
        &self.method
    }

    /// Runs the whole plan as one part.
    pub fn run(&self, progress: &Progress) -> Result<Evaluation> {
        PartSums::join(&self.game, vec![self.run_part(0, 1, progress)?])
    }
}

/// Whether a size is left open that the expert's own budget does not settle.
fn needs_budget(brief: &Brief) -> bool {
    let Brief { options, players, rollout_players, .. } = brief;
    let is_open = options.games.is_none()
        || brief.forecasts() && options.rollouts.is_none()
        || brief.metrics.has(Group::Openings);
    let are_others = !matches!((players, rollout_players), (Named::Nobody, Named::Nobody));
    brief.plays_games() && (options.iterations.is_some() || are_others && is_open)
}

/// The player of both seats, if it has forecasts of its own.
fn seer(game: &Game, start: &Position, [first, second]: &Pair) -> Result<Option<Arc<dyn Player>>> {
    let foresees = Arc::ptr_eq(first, second) && first.forecast(game, start, &mut Rng::new(0))?.is_some();
    Ok(foresees.then(|| first.clone()))
}
