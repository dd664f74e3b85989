//! The measurements that a variant goes through, each dearer than the last, and how each is judged.

use super::Search;
use crate::lab::distribute::Experiment;
use crate::lab::{Estimate, Evaluation, Figure, Group, Metrics, Options, Rollouts};
use crate::{Result, Rng, Source};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// The search of the winners' players, unless the options set it. All variants get the same, so that they compare.
const ITERATIONS: u64 = 256;
const SCREENING_GAMES: u64 = 64;
/// Rollouts a turn before the final.
const ROLLOUTS: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stage {
    /// Random games, which show whether the variant is broken.
    Screen,
    /// A few games between weak players.
    Rough,
    /// A few between the winners' own players, since weaker ones do not show which of two sound variants is better.
    Close,
    /// Three times as many.
    Heat,
    /// Nearly three times as many again.
    Semifinal,
    /// The evaluation that the options ask for, on a seed that no other stage uses.
    Final,
}

/// How a stage between the screen and the final measures.
struct Size {
    /// Its players get the winners' iterations over this.
    divisor: u64,
    games: f64,
    /// For the sizes that the budget decides.
    effort: f64,
}

impl Stage {
    /// Those that give a promise, in order.
    pub const RANKING: [Stage; 4] = [Stage::Rough, Stage::Close, Stage::Heat, Stage::Semifinal];

    fn size(self) -> Option<Size> {
        let (divisor, games, effort) = match self {
            Stage::Screen | Stage::Final => return None,
            Stage::Rough => (16, 16.0, 0.002),
            Stage::Close => (1, 18.0, 0.02),
            Stage::Heat => (1, 54.0, 0.05),
            Stage::Semifinal => (1, 144.0, 0.1),
        };
        Some(Size { divisor, games, effort })
    }
}

impl Search {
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
        let lesser = |Size { divisor, games, effort }| Options {
            seed,
            iterations: Some((iterations / divisor).max(16)),
            games: Some(((games * asked.effort.sqrt()) as u64).max(8).min(asked.games.unwrap_or(u64::MAX))),
            rollouts: Some(Rollouts::Count(
                asked.rollouts.and_then(Rollouts::count).map_or(ROLLOUTS, |it| it.min(ROLLOUTS)),
            )),
            metrics: Some(needed.clone()),
            effort: asked.effort * effort,
            // What more search gains at a low budget says nothing of what it gains at a high one.
            // Only the finalists meet challengers.
            weights: if divisor > 1 { asked.weights.without("depth") } else { asked.weights.clone() }
                .without("resilience"),
            ..asked.clone()
        };
        let options = match stage.size() {
            Some(size) => lesser(size),
            None if stage == Stage::Screen => {
                needs.clear();
                let (players, games) = (Some("random".into()), Some(SCREENING_GAMES));
                let (rollouts, metrics) = (Some(Rollouts::Count(0)), Some(Metrics(plain.into())));
                Options { seed, players, games, rollouts, metrics, ..Options::default() }
            }
            None => {
                let mut metrics = asked.metrics.clone().unwrap_or_else(Metrics::all);
                metrics.0.extend(&needed.0);
                Options { iterations: Some(iterations), metrics: Some(metrics), ..asked.clone() }
            }
        };
        Ok(Experiment {
            source,
            start: Search::start(&whole.start),
            options,
            needs,
            only_needs: stage.size().is_some(),
            round: whole.round,
            models: whole.models.clone(),
        })
    }

    /// How good a stage's evaluation looks. `None` if it lacks the figure.
    pub(super) fn promise(&self, evaluation: &Evaluation, stage: Stage) -> Option<Promise> {
        let Size { divisor, games, .. } = stage.size()?;
        let (figure, lowest) = Figure::ranking(&self.by).ok()?;
        let value = match &evaluation.ingredients {
            // One unlucky match of four games would sink a harmonic mean, so each ingredient is drawn toward the
            // middle of its interval, which leans toward a half.
            Some(ingredients) if figure.group == Group::Interest => {
                let middle = |value: Estimate| ((value.low + 2.0 * value.mean + value.high) / 4.0).max(0.01);
                -ingredients.iter().map(|it| it.weight / middle(it.value)).sum::<f64>()
            }
            _ => (figure.read)(evaluation)?.mean,
        };
        let miss = self.require.iter().map(|constraint| constraint.miss(evaluation)).sum();
        Some(Promise { miss, value: if lowest { -value } else { value }, evidence: games / divisor as f64 })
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

/// Why a variant is not worth more work, if its whole interval says so.
pub(super) fn flaw(evaluation: &Evaluation, stage: Stage) -> Option<&'static str> {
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
    .find_map(|(holds, flaw)| holds.then_some(flaw))
}
