//! What must be done in one place before an evaluation's games can be shared out.

use super::brief::Brief;
use super::budget::Budget;
use super::chunk::ChunkSums;
use super::cost::Pace;
use super::top::Top;
use crate::engine::{Game, Position, Rng};
use crate::lab::challengers::{Challenger, Trial};
use crate::lab::metrics::{Group, Proof};
use crate::players::expert::{EFFORTS, Expert, Model, Training, short_solve};
use crate::players::solver::Solution;
use crate::{Error, Progress, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex};

/// The ticks of mining and of choosing the copier, at effort 1.
const MINING: f64 = 3e9;
const COPYING: f64 = 0.5e9;
/// The expert's trial games stop after so many moves.
const TRIAL_MOVES: u32 = 1000;

/// It depends on neither the seed nor the number of games.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::lab) struct Preparation {
    pub(super) proof: Option<Proof>,
    /// The expert, and how its games go.
    expert: Option<(Arc<Model>, Pace)>,
    pub(super) challengers: Vec<Challenger>,
    /// Whether an interruption left it unfinished.
    pub(super) is_cut_short: bool,
    /// The chunks that a first round of a comparison has played on this machine, for the second.
    #[serde(skip)]
    pub(super) played: Mutex<BTreeMap<String, ChunkSums>>,
}

impl fmt::Debug for Preparation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Preparation").finish_non_exhaustive()
    }
}

impl Preparation {
    pub(super) fn make(
        game: &Game,
        start: &Position,
        brief: &Brief,
        budget: Option<&Budget>,
        progress: &Progress,
    ) -> Result<Preparation> {
        let mut made = Preparation::default();
        progress.add_work(100);
        let done =
            progress.portion(if brief.expert.is_some() { 85 } else { 50 }, |it| made.train(game, start, brief, it));
        match done.and_then(|()| made.gather(game, start, brief, budget, progress)) {
            Err(Error::Cancelled) if progress.is_interrupted() => made.is_cut_short = true,
            other => other?,
        }
        Ok(made)
    }

    fn train(&mut self, game: &Game, start: &Position, brief: &Brief, progress: &Progress) -> Result<()> {
        let prove =
            |solution: Option<&Solution>| Proof::of(game, start, solution).filter(|_| brief.metrics.has(Group::Proof));
        let Some(effort) = brief.expert.map(|effort| effort.clamp(*EFFORTS.start(), *EFFORTS.end())) else {
            if brief.metrics.has(Group::Proof) {
                progress.begin("looking for a proof");
                self.proof = prove(short_solve(game, start, brief.side_effort(), progress)?.as_ref());
            }
            return Ok(());
        };
        progress.begin("looking for a proof");
        self.proof = prove(None);
        let training = Training::new(game, start, None, effort, Training::SEED, progress)?;
        self.proof = prove(training.solution.as_ref());
        progress.begin("training the expert");
        let model = Arc::new(training.finish()?.0);
        let hasty = Expert::open(game, model.clone())?.intuition(1.0 / 64.0);
        let pace = Pace::measure(game, start, &[hasty.clone(), hasty], TRIAL_MOVES, &Rng::new(0), progress)?;
        self.expert = Some((model, pace));
        Ok(())
    }

    fn gather(
        &mut self,
        game: &Game,
        start: &Position,
        brief: &Brief,
        budget: Option<&Budget>,
        progress: &Progress,
    ) -> Result<()> {
        let Some(top) = self.top(game, brief, budget)?.filter(|_| brief.metrics.has(Group::Mirror)) else {
            return Ok(());
        };
        progress.begin("looking for cheap strategies");
        let (length, ticks) = (top.pace.moves.min(400.0), top.least.max(top.ticks / 64.0));
        let cap = game.move_cap().min(start.moves_made().saturating_add(3 * length as u32 + 50));
        let trial = Trial {
            game: game.with_move_cap(cap),
            start,
            partner: top.hasty(ticks)?,
            length,
            ticks: length * (ticks + top.least) / 2.0,
            progress,
        };
        if !game.is_simultaneous() {
            self.challengers.extend(Challenger::copier(&trial, COPYING * brief.side_effort())?);
        }
        if brief.metrics.has(Group::Challengers) {
            self.challengers.extend(Challenger::gather(&trial, top.rivals(), MINING * brief.side_effort())?);
        }
        Ok(())
    }

    /// The expert, or MCTS where iterations are given.
    pub(super) fn top(&self, game: &Game, brief: &Brief, budget: Option<&Budget>) -> Result<Option<Top>> {
        if let Some(((model, pace), effort)) = self.expert.as_ref().zip(brief.expert) {
            return Top::expert(game, Expert::open(game, model.clone())?, *pace, effort).map(Some);
        }
        let mcts = brief.options.iterations.zip(budget);
        mcts.map(|(iterations, budget)| Top::mcts(game, iterations, budget.pace, budget.games)).transpose()
    }
}
