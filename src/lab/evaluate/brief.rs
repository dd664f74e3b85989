//! What the options and the file ask of an evaluation, before anything is played.

use super::Options;
use crate::engine::Game;
use crate::lab::metrics::{Group, Metrics, Pair, Rollouts};
use crate::language::Span;
use crate::players::{Player, at_effort, check_self_contained, names_expert, pair, seat_all, split_players};
use crate::{Error, Result};
use std::sync::Arc;

/// Where other players are measured, the expert beside them gets this share of the effort.
const BESIDE: f64 = 0.3;

/// Players as they were named or given, or none.
#[derive(Clone, Default)]
pub(super) enum Named {
    #[default]
    Nobody,
    /// A list with `expert` in it, which cannot be seated before the expert is made.
    WithExpert(String),
    Seated(Pair),
}

pub(in crate::lab) struct Brief {
    pub(super) options: Options,
    pub metrics: Metrics,
    pub(super) players: Named,
    pub(super) rollout_players: Named,
    /// The effort of the expert, if one is to be made.
    pub expert: Option<f64>,
}

/// Reads an entry of the file's `[eval]` table, and points at it if it is wrong.
fn from_file<T>(game: &Game, entry: &Option<(String, Span)>, read: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    let Some((text, span)) = entry else { return Ok(None) };
    read(text).map(Some).map_err(|error| match error {
        Error::Input { message, help } => game.source().error(*span, message, help).into(),
        other => other,
    })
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

impl Named {
    /// The players that are given, or else those that an option names, or else those that the file names.
    fn of(
        game: &Game,
        given: Option<Pair>,
        option: &Option<String>,
        entry: &Option<(String, Span)>,
        options: &Options,
    ) -> Result<Named> {
        let named = match (given, option) {
            (Some(given), _) => Some(given),
            (None, Some(names)) if options.iterations.is_none() && names_expert(game, names)?.contains(&true) => {
                // The others are tried now, so that a mistake does not wait for the training.
                let [random, _] = pair(game, "random")?;
                return seated(game, names, &random).map(|_| Named::WithExpert(names.clone()));
            }
            (None, Some(names)) => Some(pair(game, &at_effort(names, options.effort)?)?),
            (None, None) => from_file(game, entry, |it| check_self_contained(game, it).and_then(|()| pair(game, it)))?,
        };
        Ok(named.map_or(Named::Nobody, Named::Seated))
    }

    /// `top` takes the place of `expert`.
    pub fn pair(&self, game: &Game, top: Option<&Arc<dyn Player>>) -> Result<Option<Pair>> {
        match self {
            Named::Nobody => Ok(None),
            Named::WithExpert(names) => top.map(|expert| seated(game, names, expert)).transpose(),
            Named::Seated(pair) => Ok(Some(pair.clone())),
        }
    }
}

fn seated(game: &Game, names: &str, expert: &Arc<dyn Player>) -> Result<Pair> {
    let given = names_expert(game, names)?.into_iter().map(|is_expert| is_expert.then(|| expert.clone()));
    match &seat_all(game, split_players(names)?.into_iter().zip(given))?[..] {
        [both] => Ok([both.clone(), both.clone()]),
        [first, second] => Ok([first.clone(), second.clone()]),
        more => Err(Error::new(format!("`{names}` names {} players, but a game has two seats", more.len()))),
    }
}

impl Brief {
    /// `given` are players for the games and for the rollouts, in place of those that are named.
    pub fn of(game: &Game, options: &Options, [players, rollout_players]: [Option<Pair>; 2]) -> Result<Brief> {
        let (file, options) = (&game.description().eval, with_defaults(game, options)?);
        let players = Named::of(game, players, &options.players, &file.players, &options)?;
        let rollout_players =
            Named::of(game, rollout_players, &options.rollout_players, &file.rollout_players, &options)?;
        let mut metrics = options.metrics.clone().unwrap_or_else(Metrics::all);
        if metrics.has(Group::Interest) {
            metrics.0.extend(options.weights.groups());
        }
        if metrics.has(Group::Challengers) {
            metrics.0.extend([Group::Proof, Group::Mirror]);
        }
        metrics.0.retain(|group| group.is_plain() || options.rollouts != Some(Rollouts::Count(0)));
        let mut brief = Brief { options, metrics, players, rollout_players, expert: None };
        let is_named = [&brief.players, &brief.rollout_players].iter().any(|it| matches!(it, Named::WithExpert(_)));
        let plays = brief.plays_games() && (is_named || matches!(brief.players, Named::Nobody));
        let share = if plays { Some(1.0) } else { brief.tests_players().then_some(BESIDE) };
        brief.expert = share.filter(|_| brief.options.iterations.is_none()).map(|share| share * brief.options.effort);
        Ok(brief)
    }

    /// Whether anything is asked for that needs the players' games.
    pub(super) fn plays_games(&self) -> bool {
        self.metrics.0.iter().any(|group| ![Group::Appeal, Group::Proof].contains(group))
    }

    /// Whether anything is asked for that needs the strongest player, whoever is measured.
    pub(super) fn tests_players(&self) -> bool {
        [Group::Balance, Group::Skill, Group::Mirror, Group::Challengers].into_iter().any(|it| self.metrics.has(it))
    }

    pub(super) fn forecasts(&self) -> bool {
        self.metrics.has(Group::Uncertainty) || self.metrics.has(Group::Drama)
    }

    /// The effort of solving and mining. Beside a weak MCTS, they take as little as it does.
    pub(super) fn side_effort(&self) -> f64 {
        let share = self.options.iterations.map_or(1.0, |iterations| (iterations as f64 / 4096.0).min(1.0));
        self.expert.unwrap_or(share * self.options.effort)
    }
}
