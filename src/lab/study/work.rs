//! The pieces that a study is cut into. Each carries all that it needs, the game's text included.

use super::{Models, fingerprint};
use crate::lab::part::Part;
use crate::lab::{Comparison, Evaluation, Options, Plan};
use crate::players::Player;
use crate::{Error, Game, Position, Progress, Result, Source, limits};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Where games begin, and when they are cut off. By default they begin at the game's own start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Start {
    /// A position, as [`Game::position_text`] writes it.
    pub position: Option<String>,
    /// Steps to take from there, as [`Game::after`] reads them.
    pub moves: Option<String>,
    /// The move cap.
    pub max_moves: Option<u32>,
}

impl Start {
    /// The game of a source, and the position to start from.
    pub fn open(&self, source: &Source) -> Result<(Game, Position)> {
        let (cap, most) = (self.max_moves.unwrap_or(limits::MOVE_CAP), limits::HIGHEST_MOVE_CAP);
        if !(1..=most).contains(&cap) {
            return Err(Error::new(format!("the move cap must be from 1 to {most}, not {cap}")));
        }
        let game = Game::compile(source)?.with_move_cap(cap);
        let start = self.position.as_ref().map_or_else(|| Ok(game.start()), |text| game.parse_position(text))?;
        let start =
            game.after(&start, self.moves.as_deref().unwrap_or_default()).map_err(|error| error.at("in --moves"))?;
        Ok((game, start))
    }
}

/// Makes players of your own for a game: those of the games, and those of the rollouts, each by seat.
/// Where it gives `None`, the options decide.
pub type Guests<'a> = &'a (dyn Fn(&Game) -> Result<[Option<[Arc<dyn Player>; 2]>; 2]> + Sync);

/// One evaluation of one game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::lab) struct Trial {
    pub source: Source,
    pub start: Start,
    pub options: Options,
    /// The figures that it is pointless without.
    pub needs: Vec<String>,
    /// Whether to skip the matches that those figures do not need.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_sparing: bool,
    #[serde(default, skip_serializing_if = "Models::is_empty")]
    pub models: Models,
}

impl Trial {
    pub fn plan(&self, guests: Option<Guests>, progress: &Progress) -> Result<Plan> {
        let (game, start) = self.start.open(&self.source)?;
        let [players, rollout_players] = guests.map_or(Ok([None, None]), |guests| guests(&game))?;
        let mut plan = Plan::with_players(&game, &start, &self.options, players, rollout_players, progress)?;
        if self.is_sparing {
            plan.spare_skill(&self.needs);
        }
        self.needs.iter().try_for_each(|figure| Comparison::check_ranking(figure, plan.method()))?;
        Ok(plan)
    }
}

/// An evaluation, or a share of one, that can be sent to another machine through serde.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Work {
    gamelab: String,
    pub(super) trial: Trial,
    part: usize,
    parts: usize,
}

/// What came of a piece of [`Work`]. It too can be sent through serde.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Answer(pub(super) Reply);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Reply {
    Evaluation(Arc<Evaluation>),
    Part(Box<Part>),
    Failure(String),
}

impl Answer {
    /// A fault of the game is an answer like any other. Being stopped is not.
    pub(super) fn of(result: Result<Reply>) -> Result<Answer> {
        match result {
            Err(Error::Cancelled) => Err(Error::Cancelled),
            result => Ok(Answer(result.unwrap_or_else(|error| Reply::Failure(in_a_line(&error))))),
        }
    }
}

/// An error's first problem, with its place and its remedy.
pub(super) fn in_a_line(error: &Error) -> String {
    let line = |place: String, message: &str, help: &Option<String>| {
        format!("{place}{message}{}", help.as_ref().map(|help| format!("; {help}")).unwrap_or_default())
    };
    let text = match error {
        Error::Description(diagnostics) => diagnostics.problems().iter().find(|it| !it.warning).map(|problem| {
            let place = problem.place.as_ref().map(|at| format!("{}:{}:{}: ", at.file, at.line, at.column));
            line(place.unwrap_or_default(), &problem.message, &problem.help)
        }),
        Error::Input { message, help } => Some(line(String::new(), message, help)),
        Error::Cancelled => None,
    };
    text.unwrap_or_else(|| error.to_string()).split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Work {
    /// A trial in so many parts.
    pub(super) fn cut(trial: &Trial, parts: usize) -> impl Iterator<Item = Work> {
        (0..parts).map(move |part| Work::part(trial, part, parts))
    }

    pub(super) fn part(trial: &Trial, part: usize, parts: usize) -> Work {
        Work { gamelab: super::GAMELAB.into(), trial: trial.clone(), part, parts }
    }

    /// A hash of all that the answer depends on.
    pub(super) fn key(&self) -> String {
        fingerprint(self)
    }

    /// Does the work on all threads. Fails only if it is stopped, or was made for another version of gamelab or other models.
    pub fn run(&self, guests: Option<Guests>, progress: &Progress) -> Result<Answer> {
        if self.gamelab != super::GAMELAB {
            let message = format!("this worker has gamelab {}, but the work is for {}", super::GAMELAB, self.gamelab);
            return Err(Error::new(message).help("install the same version on every machine"));
        }
        progress.check()?;
        let plan = self.trial.plan(guests, progress);
        // The players have read their files by now.
        self.trial.models.check()?;
        Answer::of(plan.and_then(|plan| match self.parts {
            1 => plan.run(progress).map(|evaluation| Reply::Evaluation(Arc::new(evaluation))),
            parts => plan.run_shard(self.part, parts, progress).map(|part| Reply::Part(part.into())),
        }))
    }
}
