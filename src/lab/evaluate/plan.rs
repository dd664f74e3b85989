//! Turns options into a definite experiment.

use super::budget::Budget;
use super::chunk::{Chunk, Series, cut};
use super::{Options, PartSums};
use crate::engine::{Game, Node, Position, Rng};
use crate::lab::Weights;
use crate::lab::metrics::forecast::Forecaster;
use crate::lab::metrics::mirror::Copier;
use crate::lab::metrics::skill::{Contest, balance_contests, figure_of, player_name, skill_contests};
use crate::lab::metrics::{Evaluation, Group, Method, Metrics, Pair, Rollouts, policies};
use crate::language::Span;
use crate::players::{Player, check_self_contained, pair};
use crate::{Error, Progress, Result};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The default rollouts from a position, when the rollout players search.
const SEARCHED_ROLLOUTS: u64 = 32;
const TOO_COSTLY: &str =
    "playing this game out costs more than the budget allows; raise --effort, or give --iterations and --rollouts";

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
    pub(super) players: Pair,
    pub(super) forecaster: Forecaster,
    pub(super) copier: Option<Copier>,
    /// The contest whose results are those of the main games, so that it is not played again.
    pub(super) same_as_games: Option<Contest>,
    pub(super) chunks: Vec<Chunk>,
    pub(super) not_measured: BTreeMap<Group, String>,
}

/// Reads an entry of the file's `[eval]` table, and points at it if it is wrong.
fn from_file<T>(game: &Game, entry: &Option<(String, Span)>, read: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    let Some((text, span)) = entry else { return Ok(None) };
    read(text).map(Some).map_err(|error| match error {
        Error::Input { message, help } => game.source().error(*span, message, help).into(),
        other => other,
    })
}

/// The players that an option names, or else those that the file names.
fn named(game: &Game, option: &Option<String>, entry: &Option<(String, Span)>) -> Result<Option<Pair>> {
    match option {
        Some(names) => pair(game, names).map(Some),
        None => from_file(game, entry, |names| check_self_contained(game, names).and_then(|()| pair(game, names))),
    }
}

/// The options, with the sizes and groups that they leave to the file filled in.
fn with_defaults(game: &Game, options: &Options) -> Result<Options> {
    options.check()?;
    let (file, mut options) = (&game.description().eval, options.clone());
    let scale = options.effort.sqrt();
    let scaled = |size: u64| ((size as f64 * scale).round() as u64).max(size.min(10));
    options.games = options.games.or(file.games.map(scaled));
    options.rollouts = options.rollouts.or(file.rollouts.map(scaled).map(Rollouts::Count));
    if options.metrics.is_none() {
        options.metrics = from_file(game, &file.metrics, str::parse)?;
    }
    options.check().map(|()| options)
}

impl Plan {
    /// Checks the options and fills in what they leave open. That may take a few trial games.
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
        if matches!(start.node(), Node::Over(_)) {
            return Err(Error::new("the game is already over in this position, so there is nothing to measure"));
        }
        let (file, options) = (&game.description().eval, with_defaults(game, options)?);
        let or_named = |given: Option<Pair>, option, entry| {
            given.map_or_else(|| named(game, option, entry), |pair| Ok(Some(pair)))
        };
        let players = or_named(players, &options.players, &file.players)?;
        let rollout_players = or_named(rollout_players, &options.rollout_players, &file.rollout_players)?;

        let mut metrics = options.metrics.clone().unwrap_or_else(Metrics::all);
        let plain = options.rollouts == Some(Rollouts::Count(0));
        if metrics.has(Group::Interest) {
            metrics.0.extend(options.weights.figures().map(|figure| figure.group));
        }
        metrics.0.retain(|group| group.is_plain() || !plain);
        let searches = [Group::Balance, Group::Skill, Group::Mirror].into_iter().any(|group| metrics.has(group));
        let forecasts = metrics.has(Group::Uncertainty) || metrics.has(Group::Drama);

        let open = players.is_none() || options.games.is_none() || (forecasts && options.rollouts.is_none());
        let budget = (open || searches || metrics.has(Group::Openings))
            .then(|| Budget::derive(game, start, options.effort, progress))
            .transpose()?;
        let iterations = options.iterations.or(budget.and_then(|budget| budget.iterations));
        let usual_players = budget.map(|budget| budget.players(iterations)).unwrap_or_default();
        let players = players.map_or_else(|| pair(game, &usual_players), Ok)?;
        let quick = policies(&players).is_some();
        let rollout_players =
            rollout_players.or(quick.then(|| players.clone())).map_or_else(|| pair(game, "random"), Ok)?;
        let usual_games = budget.map_or(0, |budget| if quick { budget.quick_games } else { budget.games });
        let rollouts = options.rollouts.unwrap_or(Rollouts::Count(match policies(&rollout_players) {
            Some(_) => budget.and_then(|budget| budget.rollouts(usual_games)).unwrap_or(0),
            None => SEARCHED_ROLLOUTS,
        }));

        let names = |pair: &Pair| pair.each_ref().map(|player| player.name());
        let mut plan = Plan {
            method: Method {
                version: env!("CARGO_PKG_VERSION").into(),
                seed: options.seed,
                players: names(&players),
                rollout_players: names(&rollout_players),
                games: options.games.unwrap_or(usual_games),
                rollouts: if forecasts { rollouts } else { Rollouts::Count(0) },
                iterations: iterations.filter(|_| searches),
                metrics,
                move_cap: game.move_cap(),
                start: (*start != game.start()).then(|| game.position_text(start)),
            },
            game: game.clone(),
            start: start.clone(),
            weights: options.weights.clone(),
            players,
            forecaster: Forecaster::new(game, rollout_players, rollouts)?,
            copier: None,
            same_as_games: None,
            chunks: Vec::new(),
            not_measured: BTreeMap::new(),
        };
        plan.schedule_games(budget.as_ref(), iterations);
        if let Some(budget) = &budget {
            plan.schedule_search(budget, progress)?;
            plan.schedule_openings(budget, rollouts);
        }
        Ok(plan)
    }

    /// Says why those of the groups that were asked for will not be measured.
    fn give_up(&mut self, groups: &[Group], reason: &str) {
        let asked = groups.iter().filter(|&&group| self.method.metrics.has(group));
        self.not_measured.extend(asked.map(|&group| (group, reason.into())));
    }

    fn schedule_games(&mut self, budget: Option<&Budget>, iterations: Option<u64>) {
        let iterations = if policies(&self.players).is_some() { 1 } else { iterations.unwrap_or(1) };
        let rollouts = self.method.rollouts.count().unwrap_or(0) as f64;
        let cost =
            budget.map_or(0.0, |budget| budget.cost.search * iterations as f64 + budget.cost.rollouts * rollouts);
        self.chunks.extend(cut(Series::Games, self.method.games, cost));
        if self.method.rollouts == Rollouts::Count(0) {
            self.give_up(&[Group::Uncertainty, Group::Drama], TOO_COSTLY);
        }
    }

    fn schedule_search(&mut self, budget: &Budget, progress: &Progress) -> Result<()> {
        let Some(top) = self.method.iterations else {
            self.give_up(&[Group::Balance, Group::Skill, Group::Mirror], TOO_COSTLY);
            return Ok(());
        };
        // Players that do not search get more games than the budget has for those that do.
        let most = if policies(&self.players).is_some() { budget.games } else { u64::MAX };
        let games = self.method.games.min(most);
        let duels = (games / 6).max(2) * 2;
        let cost = |[a, b]: Contest| budget.cost.search * (a + b + 2) as f64 / 2.0;
        if self.method.metrics.has(Group::Skill) {
            let matches = skill_contests(top, duels);
            self.chunks
                .extend(matches.flat_map(|(contest, games)| cut(Series::Contest(contest), games, cost(contest))));
        }
        if self.method.metrics.has(Group::Balance) {
            let strongest = pair(&self.game, &player_name(top))?.map(|player| player.name());
            self.same_as_games = (strongest == self.method.players).then_some([top; 2]);
            for contest in balance_contests(top).filter(|&contest| Some(contest) != self.same_as_games) {
                let games = if contest == [0; 2] { 4 * games } else { games };
                self.chunks.extend(cut(Series::Contest(contest), games, cost(contest)));
            }
        }
        if self.game.is_simultaneous() {
            self.give_up(&[Group::Mirror], "in a simultaneous turn there is no move to copy");
        } else if self.method.metrics.has(Group::Mirror) {
            let [random, _] = pair(&self.game, "random")?;
            self.copier = Copier::best(&self.game, &self.start, &*random, &Rng::new(0), progress)?;
            self.chunks.extend(cut(Series::Mirror(top), (games / 5).max(4), cost([top, 0])));
        }
        Ok(())
    }

    fn schedule_openings(&mut self, budget: &Budget, rollouts: Rollouts) {
        if !self.method.metrics.has(Group::Openings) {
            return;
        }
        let iterations = if policies(&self.players).is_some() { 1 } else { self.method.iterations.unwrap_or(1) };
        let first_choices = budget.first_choices.min(5 * self.method.games);
        self.chunks.extend(cut(
            Series::FirstChoices,
            first_choices,
            2.0 * budget.cost.search * iterations as f64 / budget.pace.moves,
        ));
        let asked = rollouts.count().unwrap_or(u64::MAX);
        let most = if policies(self.forecaster.players()).is_some() { 20 * self.method.games } else { asked };
        match budget.rounds {
            Some(rounds) => {
                self.chunks.extend(cut(
                    Series::FirstMoves,
                    rounds.min(most),
                    budget.cost.playout * budget.pace.first_moves,
                ));
            }
            None => self.give_up(&[Group::Openings], "trying each first move does not fit the budget; raise --effort"),
        }
    }

    /// Leaves out the matches for those figures of skill that are not named, and that `interest` does not need.
    pub(in crate::lab) fn skip_unneeded_skill(&mut self, needed: &[String]) {
        let weighed = self.weights.figures().filter(|_| self.method.metrics.has(Group::Interest));
        let keys: Vec<&str> = weighed.map(|figure| figure.key).chain(needed.iter().map(String::as_str)).collect();
        self.chunks.retain(|chunk| match chunk.series {
            Series::Contest(contest) if contest[0] != contest[1] => keys.contains(&figure_of(contest)),
            _ => true,
        });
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
