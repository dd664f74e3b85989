//! The measurements that a variant goes through, each dearer than the last, and how each is judged.

use super::Search;
use crate::lab::distribute::Experiment;
use crate::lab::{Estimate, Evaluation, Figure, Group, Metrics, Options, Rollouts};
use crate::{Result, Rng, Source, limits};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// The search of the early stages' players, unless the options set it. All variants get the same, so that they compare.
const ITERATIONS: u64 = 256;
const SCREENING_GAMES: u64 = 64;
/// Rollouts a turn where MCTS plays before the final.
const ROLLOUTS: u64 = 16;
/// The multiple of the effort at which a winner is measured again.
const RECHECK: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stage {
    /// Random games, which show whether the variant is broken.
    Screen,
    /// A few games between weak players.
    Rough,
    /// A glance by an expert, with its challengers. It tells more than MCTS does in the same time.
    Close,
    /// The same at five times the effort.
    Heat,
    /// And at three times that.
    Semifinal,
    /// The evaluation that the options ask for, on a seed that no other stage uses.
    Final,
    /// What the search needs of that, at four times the effort and on another seed.
    Recheck,
}

/// How a stage between the screen and the final measures.
struct Size {
    /// MCTS gets the iterations over this. With `None` an expert plays, unless the options put MCTS in its place.
    divisor: Option<u64>,
    /// Those of MCTS, and the most that an expert plays.
    games: f64,
    effort: f64,
    /// What it counts for beside the other stages.
    evidence: f64,
}

impl Stage {
    /// Those that give a promise, in order.
    pub const RANKING: [Stage; 4] = [Stage::Rough, Stage::Close, Stage::Heat, Stage::Semifinal];

    fn size(self) -> Option<Size> {
        let (divisor, games, effort, evidence) = match self {
            Stage::Screen | Stage::Final | Stage::Recheck => return None,
            Stage::Rough => (Some(16), 16.0, 0.002, 1.0),
            Stage::Close => (None, 18.0, 0.02, 54.0),
            Stage::Heat => (None, 54.0, 0.1, 216.0),
            Stage::Semifinal => (None, 144.0, 0.3, 540.0),
        };
        Some(Size { divisor, games, effort, evidence })
    }
}

impl Search {
    /// About the sum of the efforts of an invention's evaluations, at effort 1.
    pub(in crate::lab) fn inventing_effort(&self) -> f64 {
        0.018 * self.screen as f64 + ((1 + RECHECK) * self.keep as u64) as f64
    }

    /// The same for a refinement.
    pub(in crate::lab) fn refining_effort(&self) -> f64 {
        0.02 * self.screen as f64 + 2.3 + self.keep as f64
    }

    pub(super) fn experiment(&self, source: Source, whole: &Experiment, stage: Stage) -> Result<Experiment> {
        let constrained = self.require.iter().map(|constraint| constraint.figure.clone());
        let mut needs: Vec<String> = constrained.chain([Figure::ranking(&self.by)?.0.key.into()]).collect();
        let groups = needs.iter().map(|name| Ok(Figure::named(name)?.group)).collect::<Result<Vec<Group>>>()?;
        let plain = [Group::Outcomes, Group::Length, Group::Branching];
        let needed = Metrics(groups.into_iter().chain(plain).collect());

        let asked = &whole.options;
        let iterations = asked.iterations.unwrap_or(ITERATIONS);
        // Each variant has its own luck. Else one lucky sample would be repeated by all that play the same game.
        let seed = Rng::new(asked.seed).stream(stage as u64).stream(source.fingerprint()).next_u64();
        let lesser = |Size { divisor, games, effort, .. }| {
            let games = ((games * asked.effort.sqrt()) as u64).max(8).min(asked.games.unwrap_or(u64::MAX));
            let (metrics, effort) = (Some(needed.clone()), asked.effort * effort);
            let Some(divisor) = Option::or(divisor, asked.iterations.map(|_| 1)) else {
                return Options { seed, games: asked.games.map(|_| games), metrics, effort, ..asked.clone() };
            };
            let rollouts = asked.rollouts.and_then(Rollouts::count).map_or(ROLLOUTS, |it| it.min(ROLLOUTS));
            // What more search gains at a low budget says nothing of what it gains at a high one.
            let weights = if divisor > 1 { asked.weights.without("depth") } else { asked.weights.clone() };
            Options {
                seed,
                iterations: Some((iterations / divisor).max(16)),
                games: Some(games),
                rollouts: Some(Rollouts::Count(rollouts)),
                metrics,
                effort,
                weights: weights.without("resilience"),
                ..asked.clone()
            }
        };
        let options = match stage.size() {
            Some(size) => lesser(size),
            None if stage == Stage::Screen => {
                needs.clear();
                let (players, games) = (Some("random".into()), Some(SCREENING_GAMES));
                let (rollouts, metrics) = (Some(Rollouts::Count(0)), Some(Metrics(plain.into())));
                // The effort sizes nothing here, and only tells the progress how little this is.
                Options { seed, players, games, rollouts, metrics, effort: 1e-4, ..Options::default() }
            }
            None if stage == Stage::Recheck => {
                let is_challenged = asked.metrics.as_ref().is_none_or(|metrics| metrics.has(Group::Challengers));
                let groups = needed.0.iter().copied().chain(is_challenged.then_some(Group::Challengers));
                let iterations = asked.iterations.map(|count| (RECHECK * count).min(limits::EVAL_ITERATIONS));
                let effort = (RECHECK as f64 * asked.effort).min(limits::EVAL_EFFORT);
                Options { seed, iterations, effort, metrics: Some(Metrics(groups.collect())), ..asked.clone() }
            }
            None => {
                let mut metrics = asked.metrics.clone().unwrap_or_else(Metrics::all);
                metrics.0.extend(&needed.0);
                Options { metrics: Some(metrics), ..asked.clone() }
            }
        };
        Ok(Experiment {
            source,
            start: whole.start.clone(),
            options,
            needs,
            only_needs: stage.size().is_some() || stage == Stage::Recheck,
            round: whole.round,
            models: whole.models.clone(),
        })
    }

    /// How good a stage's evaluation looks. `None` if it lacks the figure.
    pub(super) fn promise(&self, evaluation: &Evaluation, stage: Stage) -> Option<Promise> {
        let evidence = stage.size()?.evidence;
        let (figure, lowest) = Figure::ranking(&self.by).ok()?;
        let value = match &evaluation.ingredients {
            // One unlucky match of four games would sink a harmonic mean, so each ingredient is drawn toward the
            // middle of its interval, which leans toward a half.
            Some(ingredients) if figure.group == Group::Interest => {
                let middle = |value: Estimate| ((value.low + 2.0 * value.mean + value.high) / 4.0).max(0.01);
                let total: f64 = ingredients.iter().map(|it| it.weight).sum();
                -ingredients.iter().map(|it| it.weight / total / middle(it.value)).sum::<f64>()
            }
            _ => (figure.read)(evaluation)?.mean,
        };
        let miss = self.require.iter().map(|constraint| constraint.miss(evaluation)).sum();
        Some(Promise { miss, value: if lowest { -value } else { value }, evidence })
    }
}

/// Keeping the constraints comes before the figure.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Promise {
    miss: f64,
    value: f64,
    /// The games behind it, where those of weaker players count for less.
    evidence: f64,
}

impl Promise {
    /// Two stages' findings as one.
    pub fn pooled(self, other: &Promise) -> Promise {
        let evidence = self.evidence + other.evidence;
        let mean = |ours: f64, theirs: f64| (ours * self.evidence + theirs * other.evidence) / evidence;
        Promise { miss: mean(self.miss, other.miss), value: mean(self.value, other.value), evidence }
    }

    /// The better comes first.
    pub fn order(&self, other: &Promise) -> Ordering {
        self.miss.total_cmp(&other.miss).then(other.value.total_cmp(&self.value))
    }
}

/// Why a variant is not worth more work, where a whole interval says so.
pub(super) fn flaws(evaluation: &Evaluation, stage: Stage) -> impl Iterator<Item = &'static str> + use<> {
    let Evaluation { outcomes, length, branching, .. } = evaluation;
    let above = |figure: Option<Estimate>, limit: f64| figure.is_some_and(|it| it.low > limit);
    let below = |figure: Option<Estimate>, limit: f64| figure.is_some_and(|it| it.high < limit);
    // Random players draw many games that better ones would win.
    let drawn = if stage == Stage::Screen { 0.9 } else { 0.7 };
    [
        (above(outcomes.unfinished, 0.1), "endless"),
        (below(length.moves, 6.0), "too short"),
        (below(branching.real_choice, 0.4), "without choices"),
        (above(outcomes.draw, drawn), "drawn"),
        (above(outcomes.first, 0.7) || above(outcomes.second, 0.7), "one-sided"),
    ]
    .into_iter()
    .filter_map(|(holds, flaw)| holds.then_some(flaw))
}
