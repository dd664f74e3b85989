//! Does tasks, wherever it runs.

use super::task::Reply;
use super::{Answer, CustomPlayers, Experiment, RELEASE, Task};
use crate::lab::Plan;
use crate::{Error, Progress, Result};
use std::sync::Arc;

/// Does one task after another. The parts of an experiment share its compiled game, its players and its trial games.
#[derive(Default)]
pub struct Worker {
    last: Option<(Experiment, Plan)>,
}

impl Worker {
    /// Does a task on all threads. A fault of the game is an answer: this fails only if it is stopped, or if the task
    /// was made for another version of gamelab or for other models.
    pub fn run(&mut self, task: &Task, players: Option<CustomPlayers>, progress: &Progress) -> Result<Answer> {
        let Task { gamelab, experiment, part, parts, prepared } = task;
        if gamelab != RELEASE {
            let message = format!("this worker has gamelab {RELEASE}, but the task is for {gamelab}");
            return Err(Error::new(message).help("install the same version on every machine"));
        }
        progress
            .check()
            .or_else(|error| if prepared.is_some() && progress.is_interrupted() { Ok(()) } else { Err(error) })?;
        // A task does not tell which custom players it has.
        let is_shared = *parts > 1 && players.is_none();
        let plan = match self.last.take().filter(|(last, _)| is_shared && last == experiment) {
            Some((_, plan)) => Ok(plan),
            None => {
                let plan = experiment.plan(players, prepared.clone(), progress);
                // The players have read their files by now.
                experiment.models.check()?;
                plan
            }
        };
        Answer::of(plan.and_then(|plan| {
            let reply = match parts {
                0 => Reply::Prepared(plan.preparation.clone()),
                1 => Reply::Evaluation(Arc::new(plan.run(progress)?)),
                _ => Reply::Part(plan.run_part(*part, *parts, progress)?.into()),
            };
            self.last = is_shared.then(|| (experiment.clone(), plan));
            Ok(reply)
        }))
    }
}
