//! The tasks that a study is cut into. Each carries all that it needs, the game's text included.

use super::{Experiment, RELEASE, Round};
use crate::checksum::fingerprint;
use crate::lab::Evaluation;
use crate::lab::evaluate::{PartSums, Preparation};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// An evaluation, or a part of one, that can be sent to another machine through serde.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    pub(super) gamelab: String,
    pub(super) experiment: Experiment,
    pub(super) part: usize,
    /// With 0, the task is only to prepare the experiment.
    pub(super) parts: usize,
    /// Its expert and challengers, if another task has made them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) prepared: Option<Arc<Preparation>>,
}

/// What came of a [`Task`]. It too can be sent through serde.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Answer(pub(super) Reply);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Reply {
    Evaluation(Arc<Evaluation>),
    Part(Box<PartSums>),
    Prepared(Arc<Preparation>),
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
pub(in crate::lab) fn in_a_line(error: &Error) -> String {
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

impl Task {
    /// An experiment in so many parts.
    pub(in crate::lab) fn cut(experiment: &Experiment, parts: usize) -> impl Iterator<Item = Task> {
        (0..parts).map(move |part| Task::part(experiment, part, parts))
    }

    pub(in crate::lab) fn part(experiment: &Experiment, part: usize, parts: usize) -> Task {
        Task { gamelab: RELEASE.into(), experiment: experiment.clone(), part, parts, prepared: None }
    }

    /// The task of making what all parts and rounds of this one's experiment share.
    pub(super) fn preparing(&self) -> Task {
        Task::part(&Experiment { round: Round::Only, ..self.experiment.clone() }, 0, 0)
    }

    /// A hash of all that the answer depends on.
    pub(in crate::lab) fn key(&self) -> String {
        fingerprint(&Task { prepared: None, ..self.clone() })
    }
}
