//! Gets work done: from what is already known, on this machine's threads, or by an executor.

use super::work::{Reply, Trial};
use super::{Answer, Checkpoint, Guests, Work};
use crate::lab::Evaluation;
use crate::lab::part::Part;
use crate::{Error, Progress, Result};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The progress that a piece of work makes.
const UNITS: u64 = 1000;

/// Something that runs work elsewhere, such as a cluster.
pub trait Executor: Sync {
    /// How many pieces keep it busy. Fewer evaluations than this are each cut into parts.
    fn width(&self) -> usize;

    /// Has [`Work::run`] called on every piece, and hands each answer to `done` with its index, in any order.
    fn run(&self, work: &[Work], done: &dyn Fn(usize, Answer) -> Result<()>) -> Result<()>;
}

/// An evaluation, or why there is none.
pub(in crate::lab) type Measured = Result<Arc<Evaluation>, String>;

/// How a [`Study`](super::Study) is carried out. It takes the work that it has already done as known.
#[derive(Default)]
pub struct Runner<'a> {
    /// Counts the work, and stops it.
    pub(crate) progress: Progress,
    /// Players that take the place of those that the options name.
    pub(crate) guests: Option<Guests<'a>>,
    /// Runs the work, in place of this machine's threads.
    pub(crate) executor: Option<&'a dyn Executor>,
    checkpoint: Option<Checkpoint>,
    /// By the key of the work.
    known: Mutex<BTreeMap<String, Answer>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Runner<'a> {
    /// Runs everything on this machine's threads.
    pub fn new(progress: &Progress) -> Runner<'a> {
        Runner { progress: progress.clone(), ..Runner::default() }
    }

    /// Takes what a checkpoint holds as done, and adds each new result to it.
    pub fn keep_in(&mut self, mut checkpoint: Checkpoint) {
        self.learn(std::mem::take(&mut checkpoint.answers));
        self.checkpoint = Some(checkpoint);
    }

    pub(super) fn learn(&self, answers: impl IntoIterator<Item = (String, Answer)>) {
        lock(&self.known).extend(answers);
    }

    pub(super) fn width(&self) -> usize {
        self.executor.map_or(1, |executor| executor.width().max(1))
    }

    fn record(&self, key: &str, answer: Answer) -> Result<()> {
        // A failure may pass, as when a player's file is missing, so it is tried again on resuming.
        if let Some(checkpoint) = self.checkpoint.as_ref().filter(|_| !matches!(answer.0, Reply::Failure(_))) {
            checkpoint.add(key, &answer)?;
        }
        lock(&self.known).insert(key.into(), answer);
        Ok(())
    }

    /// The answer to each piece of work. None is done twice.
    pub(super) fn answer(&self, work: Vec<Work>) -> Result<Vec<Answer>> {
        if self.guests.is_some() && self.checkpoint.is_some() {
            let error = Error::new("a checkpoint cannot tell whether a player of your own has changed");
            return Err(error.help("leave out the checkpoint, or give the players by name"));
        }
        let keys: Vec<String> = work.iter().map(Work::key).collect();
        let mut seen = BTreeSet::new();
        let is_new = |(key, _): &(&String, Work)| !lock(&self.known).contains_key(*key) && seen.insert(key.to_string());
        let (new_keys, new): (Vec<&String>, Vec<Work>) = keys.iter().zip(work).filter(is_new).unzip();
        self.progress.add_work(UNITS * new.len() as u64);
        match self.executor {
            Some(executor) => executor.run(&new, &|index, answer| {
                self.progress.advance(UNITS);
                new_keys.get(index).map_or(Ok(()), |key| self.record(key, answer))
            })?,
            None => new.par_iter().zip(&new_keys).with_max_len(1).try_for_each(|(work, key)| {
                self.record(key, self.progress.portion(UNITS, |progress| work.run(self.guests, progress))?)
            })?,
        }
        let known = lock(&self.known);
        let lost = || Error::new("the executor did not answer every piece of work");
        keys.iter().map(|key| known.get(key).cloned().ok_or_else(lost)).collect()
    }

    /// Evaluates each trial.
    pub(in crate::lab) fn measure(&self, trials: &[Trial]) -> Result<Vec<Measured>> {
        self.measure_in(trials, self.width().div_ceil(trials.len().max(1)))
    }

    /// Evaluates each trial, in so many parts.
    pub(super) fn measure_in(&self, trials: &[Trial], parts: usize) -> Result<Vec<Measured>> {
        let whole = || trials.iter().flat_map(|trial| Work::cut(trial, 1));
        if parts > 1 {
            let open: Vec<Work> = whole().filter(|work| !lock(&self.known).contains_key(&work.key())).collect();
            let answers = self.answer(open.iter().flat_map(|work| Work::cut(&work.trial, parts)).collect())?;
            open.par_iter().zip(answers.par_chunks(parts)).try_for_each(|(work, parts)| self.join(work, parts))?;
        }
        let measured = |answer: Answer| match answer.0 {
            Reply::Evaluation(evaluation) => Ok(Ok(evaluation)),
            Reply::Failure(error) => Ok(Err(error)),
            Reply::Part(_) => Err(Error::new("the executor answered a piece of work with another's answer")),
        };
        self.answer(whole().collect())?.into_iter().map(measured).collect()
    }

    /// Records the whole that parts make up. If one failed, the whole is left to be run, since which error comes
    /// first must not depend on the cut.
    fn join(&self, whole: &Work, parts: &[Answer]) -> Result<()> {
        let part = |answer: &Answer| if let Reply::Part(part) = &answer.0 { Some(Part::clone(part)) } else { None };
        let Some(parts) = parts.iter().map(part).collect() else { return Ok(()) };
        let evaluation = Part::join(&whole.trial.start.open(&whole.trial.source)?.0, parts)?;
        self.record(&whole.key(), Answer(Reply::Evaluation(Arc::new(evaluation))))
    }

    /// The error of a trial that is known to fail, in full.
    pub(in crate::lab) fn error(&self, trial: &Trial, in_brief: &str) -> Error {
        let again = trial.plan(self.guests, &self.progress).and_then(|plan| plan.run(&self.progress));
        again.err().unwrap_or_else(|| Error::new(in_brief))
    }
}
