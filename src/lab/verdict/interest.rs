//! One score that sums up an evaluation.

use crate::lab::{Estimate, Evaluation, Figure, Group, Ingredient};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::convert::identity;
use std::f64::consts::LN_2;
use std::str::FromStr;

/// No ingredient counts as less than this, so that broken games can still be told apart.
const FLOOR: f64 = 0.01;

/// How an ingredient is read from the figures, as a value from 0 to 1.
struct Recipe {
    name: &'static str,
    weight: f64,
    /// The key of the figure that it is made from.
    figure: &'static str,
    make: fn(Estimate) -> Estimate,
}

const RECIPES: [Recipe; 6] = [
    Recipe { name: "fairness", weight: 2.0, figure: "outcomes.advantage", make: fairness },
    Recipe { name: "decisiveness", weight: 2.0, figure: "outcomes.decided", make: identity },
    Recipe { name: "choice", weight: 1.0, figure: "branching.real_choice", make: identity },
    Recipe { name: "skill", weight: 2.0, figure: "skill.over_random", make: edge },
    Recipe { name: "depth", weight: 1.0, figure: "skill.over_weak", make: edge },
    Recipe { name: "openness", weight: 2.0, figure: "uncertainty.late", make: openness },
];

impl Recipe {
    fn figure(&self) -> &'static Figure {
        Figure::named(self.figure).expect("every recipe names a figure")
    }
}

fn openness(late: Estimate) -> Estimate {
    late.map(|nats| nats / (LN_2 / 2.0))
}

fn fairness(advantage: Estimate) -> Estimate {
    let fairness = advantage.map(|advantage| 1.0 - advantage.abs());
    if advantage.contains(0.0) { Estimate { high: 1.0, ..fairness } } else { fairness }
}

fn edge(score: Estimate) -> Estimate {
    score.map(|points| 2.0 * points - 1.0)
}

/// The weights of `interest` that differ from the defaults, written as `skill=3,fairness=0`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weights(BTreeMap<String, f64>);

impl Weights {
    /// The ingredients that count, with their weights.
    fn recipes(&self) -> impl Iterator<Item = (&'static Recipe, f64)> {
        let all = RECIPES.iter().map(|recipe| (recipe, self.0.get(recipe.name).copied().unwrap_or(recipe.weight)));
        all.filter(|&(_, weight)| weight > 0.0)
    }

    /// The figures that the score needs.
    pub(in crate::lab) fn figures(&self) -> impl Iterator<Item = &'static Figure> {
        self.recipes().map(|(recipe, _)| recipe.figure())
    }

    /// With an ingredient left out, unless it is the only one.
    pub(in crate::lab) fn without(&self, name: &str) -> Weights {
        let mut fewer = self.clone();
        fewer.0.insert(name.into(), 0.0);
        if fewer.recipes().next().is_some() { fewer } else { self.clone() }
    }

    pub(in crate::lab) fn check(&self) -> Result<()> {
        for (name, weight) in &self.0 {
            if RECIPES.iter().all(|recipe| recipe.name != name) {
                return Err(Error::unknown("weight", name, RECIPES.iter().map(|recipe| recipe.name.into()).collect()));
            }
            if !(0.0..=1000.0).contains(weight) {
                return Err(Error::new(format!("the weight of {name} must be from 0 to 1000, not {weight}")));
            }
        }
        self.recipes().next().map(drop).ok_or_else(|| Error::new("at least one weight must be above 0"))
    }
}

impl FromStr for Weights {
    type Err = Error;

    fn from_str(text: &str) -> Result<Weights> {
        let entry = |entry: &str| {
            let parsed = entry
                .split_once('=')
                .and_then(|(name, weight)| Some((name.trim().into(), weight.trim().parse().ok()?)));
            parsed.ok_or_else(|| {
                Error::new(format!("`{entry}` is not a weight")).help("write weights as skill=3,fairness=0.5")
            })
        };
        let weights = Weights(text.split(',').map(entry).collect::<Result<_>>()?);
        weights.check().map(|()| weights)
    }
}

impl Evaluation {
    /// Works out `interest` and its ingredients from the other figures.
    pub(in crate::lab) fn weigh(&mut self, weights: &Weights) {
        let ingredient = |(recipe, weight): (&Recipe, f64)| {
            let value = (recipe.figure().read)(self).map(recipe.make).ok_or(recipe.name)?.within(0.0, 1.0);
            Ok(Ingredient { name: recipe.name.into(), weight, value })
        };
        match weights.recipes().map(ingredient).collect::<Result<Vec<_>, &str>>() {
            Ok(ingredients) => (self.interest, self.ingredients) = (Some(score(&ingredients)), Some(ingredients)),
            Err(name) => {
                _ = self.not_measured.insert(Group::Interest, format!("its ingredient `{name}` is not measured"))
            }
        }
    }
}

/// The weighted harmonic mean, which one poor ingredient pulls down however good the others are.
///
/// The ingredients' margins are joined in the sum of reciprocals, where each counts apart from the others.
fn score(ingredients: &[Ingredient]) -> Estimate {
    let total: f64 = ingredients.iter().map(|ingredient| ingredient.weight).sum();
    let term = |it: &Ingredient| it.value.map(|value| -it.weight / total / value.max(FLOOR));
    let sum = ingredients.iter().map(term).fold(Estimate::exact(0.0), Estimate::minus);
    sum.map(|sum| 1.0 / sum.max(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_is_a_weighted_harmonic_mean() {
        let ingredient = |weight, value| Ingredient { name: String::new(), weight, value };
        let sure = score(&[ingredient(3.0, Estimate::exact(1.0)), ingredient(1.0, Estimate::exact(0.2))]);
        assert_eq!(sure, Estimate::exact(0.5));
        let alone = score(&[ingredient(2.0, Estimate { mean: 0.5, low: 0.25, high: 1.0 })]);
        assert_eq!(alone, Estimate { mean: 0.5, low: 0.25, high: 1.0 });
    }

    #[test]
    fn fairness_reaches_1_when_the_advantage_may_be_0() {
        let fair = fairness(Estimate { mean: 0.125, low: -0.25, high: 0.5 });
        assert_eq!(fair, Estimate { mean: 0.875, low: 0.5, high: 1.0 });
    }
}
