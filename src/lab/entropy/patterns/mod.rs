//! A predictor that learns from records, in the role of the paper's CrazyPatterns.
//!
//! Each candidate is described by what lies around it, by captures and liberties, and by its distance from the last
//! moves. A small network scores the description, and the scores' softmax gives the probabilities.

mod features;
mod file;
mod ladder;
mod layout;
mod network;
mod scene;
mod symmetry;
mod training;

pub(crate) use file::PATTERNS_FILE;

pub(crate) use training::Training;

use super::per_game::PerGame;
use super::{Prediction, Predictor, Question};
use crate::engine::Rng;
use crate::{Error, Result};
use layout::{Layout, Shape};
use network::{Activations, Network};
use scene::{Scene, Snapshot};
use std::collections::BTreeSet;

/// A trained model.
pub(crate) struct Patterns {
    name: String,
    /// The name of the game that it was trained on.
    game: String,
    shape: Shape,
    network: Network,
    /// The fingerprints of the games that it has learnt from.
    seen: BTreeSet<u64>,
    layouts: PerGame<Layout>,
}

impl Patterns {
    /// The same model under another name in reports.
    pub fn named(self, name: &str) -> Patterns {
        Patterns { name: name.into(), ..self }
    }
}

impl Predictor for Patterns {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn predict(&self, question: &Question, _: &mut Rng) -> Result<Prediction> {
        let layout =
            self.layouts.get(question.game, || match Shape::of(question.game, self.shape.oriented) == self.shape {
                true => Ok(Layout::new(question.game, &self.shape)),
                false => Err(Error::new(format!(
                    "`{}` was trained on {}, whose board, pieces or moves are not those of {}",
                    self.name,
                    self.game,
                    question.game.name()
                ))),
            })?;
        let snapshot = Snapshot::new(question, &layout);
        let scene = Scene::new(&snapshot, &layout);
        let (mut active, mut activations) = (Vec::new(), Activations::default());
        let score = |sketch| {
            active.clear();
            features::describe(&scene, sketch, 0, &mut active);
            f64::from(self.network.score(&active, &mut activations))
        };
        let scores: Vec<f64> = snapshot.candidates.iter().map(score).collect();
        let best = scores.iter().copied().fold(f64::MIN, f64::max);
        Prediction::weighted(scores.into_iter().map(|score| libm::exp(score - best)).collect())
    }

    fn has_seen(&self, fingerprint: u64) -> bool {
        self.seen.contains(&fingerprint)
    }
}
