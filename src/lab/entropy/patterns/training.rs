//! Learning a model from records, by stochastic gradient ascent on the log-evidence.

use super::features::{FEATURES, describe};
use super::layout::{Layout, Shape};
use super::network::{Activations, Network, WIDE};
use super::scene::{NONE, Scene, Sketch, Snapshot};
use super::symmetry::{self, Symmetry};
use super::{Patterns, file};
use crate::engine::Rng;
use crate::lab::entropy::per_game::PerGame;
use crate::lab::entropy::walk::each_move;
use crate::lab::entropy::{Figures, Study};
use crate::records::{Archive, Found, Problem, Replay, Rulebook, Subject, Survey};
use crate::{Error, Progress, Result, limits};
use serde::Serialize;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// The size of the first step. It falls evenly to nothing.
const RATE: f32 = 0.01;
/// How hard each weight is pulled towards zero, on one pass over all the moves.
const DECAY: f32 = 10.0;
/// Weights decay, and progress is reported, once for this many moves.
const STRIDE: usize = 512;
/// A smaller error is rounded at random to this or to nothing, which saves most of the work and has no bias.
const LEAST_ERROR: f32 = 0.02;
/// With no more candidates than this, none is left out.
const FEW_CANDIDATES: usize = 40;

/// How to train.
#[derive(Clone, Debug)]
pub(crate) struct Training {
    /// How many passes are made over the moves.
    pub epochs: u32,
    /// The share of the games, from 0 to below 1, that is kept back to measure the model on. They are evenly spaced.
    pub holdout: f64,
    /// The seed of the first weights and of the order of the moves.
    pub seed: u64,
}

impl Default for Training {
    fn default() -> Training {
        Training { epochs: 8, holdout: 0.2, seed: 0 }
    }
}

/// What a model was trained on, and how it does on the rest.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct TrainingReport {
    #[serde(flatten)]
    subject: Subject,
    seed: u64,
    /// How many games it learnt from.
    pub games: u64,
    /// How many moves.
    pub moves: u64,
    /// How many turns and reflections of the board it used, the identity included.
    pub symmetries: usize,
    /// Its figures on the games that were kept back, if any were.
    pub held_out: Option<Figures>,
    /// What was wrong in the records.
    pub problems: Vec<Problem>,
    /// What makes the figures mean less than they seem to.
    pub warnings: Vec<String>,
}

struct Example {
    layout: Arc<Layout>,
    snapshot: Snapshot,
    answer: usize,
}

impl Training {
    /// Learns from the archive's games. The same records and seed give the same model.
    pub fn run(
        &self,
        rulebook: &Rulebook,
        archive: &Archive,
        progress: &Progress,
    ) -> Result<(Arc<Patterns>, TrainingReport)> {
        if !(0.0..1.0).contains(&self.holdout) || self.epochs == 0 {
            return Err(Error::new("training needs an epoch or more, and a holdout from 0 to below 1"));
        }
        let game = rulebook.game();
        let symmetries = symmetry::of_game(game)?;
        let shape = Shape::of(game, symmetries.len() < Symmetry::all(game.board().tiling()).len());
        let layouts = PerGame::default();
        let gather = |found: &Found, replay: &Replay| {
            let layout = layouts.get(replay.game(), || Ok(Layout::new(replay.game(), &shape)))?;
            Ok((replay.clone(), examples(replay, found.sides, &layout)?))
        };
        let (mut examples, mut kept_back, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        let (mut games, mut candidates) = (0, 0);
        let survey = archive.each(rulebook, progress, gather, |found, (replay, more): (Replay, Vec<Example>)| {
            let so_far = games + kept_back.len() + 1;
            if (kept_back.len() + 1) as f64 <= so_far as f64 * self.holdout + 1e-9 {
                kept_back.push((found.index, found.sides, replay));
                return Ok(());
            }
            games += 1;
            seen.insert(replay.fingerprint());
            candidates +=
                more.iter().map(|example| example.snapshot.candidates.len().max(FEW_CANDIDATES)).sum::<usize>();
            examples.extend(more);
            if candidates > limits::TRAINING_CANDIDATES {
                let message =
                    format!("the records hold more than the limit of {} candidate moves", limits::TRAINING_CANDIDATES);
                return Err(Error::new(message).help(format!("add --limit {}", so_far - 1)));
            }
            Ok(())
        })?;
        if examples.is_empty() {
            return Err(Error::new("the records hold no move to learn from"));
        }
        let moves = examples.len() as u64;
        let network = self.fit(examples, &symmetries, progress)?;
        let model =
            Arc::new(Patterns { name: "patterns".into(), game: game.name().into(), shape, network, seen, layouts });
        let measured = (!kept_back.is_empty())
            .then(|| Study::new(vec![model.clone()]).run_on(&kept_back, progress))
            .transpose()?;
        let Survey { subject, problems, mut warnings } = survey;
        warnings.extend(measured.iter().flat_map(|report| report.warnings.clone()));
        let held_out = measured.map(|report| report.overall);
        Ok((
            model,
            TrainingReport {
                subject,
                seed: self.seed,
                games: games as u64,
                moves,
                symmetries: symmetries.len(),
                held_out,
                problems,
                warnings,
            },
        ))
    }

    fn fit(&self, mut examples: Vec<Example>, symmetries: &[usize], progress: &Progress) -> Result<Network> {
        let mut rng = Rng::new(self.seed);
        let mut learner = Learner {
            network: Network::random(&mut rng),
            met: vec![false; FEATURES],
            features: Vec::new(),
            drawn: Vec::new(),
        };
        let (moves, strides) = (examples.len(), examples.len().div_ceil(STRIDE) as u64 * u64::from(self.epochs));
        progress.add_work(strides);
        let mut strides_left = strides;
        for _ in 0..self.epochs {
            rng.shuffle(&mut examples);
            for stride in examples.chunks(STRIDE) {
                progress.check()?;
                let rate = RATE * strides_left as f32 / strides as f32;
                stride.iter().for_each(|example| learner.learn(example, *rng.choose(symmetries), rate, &mut rng));
                let kept = 1.0 - rate * DECAY * stride.len() as f32 / moves as f32;
                learner
                    .network
                    .weights()
                    .for_each(|weight| *weight = if weight.abs() < 1e-9 { 0.0 } else { *weight * kept });
                strides_left -= 1;
                progress.advance(1);
            }
        }
        let Learner { mut network, met, .. } = learner;
        network.first.iter_mut().zip(met).filter(|(_, met)| !met).for_each(|(row, _)| *row = [0.0; WIDE]);
        file::round(&mut network);
        Ok(network)
    }
}

fn examples(replay: &Replay, sides: [bool; 2], layout: &Arc<Layout>) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    each_move(replay, |asked| {
        let question = &asked.question;
        let answer = asked.answer.filter(|_| sides[question.position.colour(question.seat).index()]);
        examples.extend(answer.map(|answer| Example {
            layout: layout.clone(),
            snapshot: Snapshot::new(question, layout),
            answer,
        }));
        Ok(())
    })?;
    Ok(examples)
}

struct Learner {
    network: Network,
    /// Whether each feature's weights have ever been moved.
    met: Vec<bool>,
    features: Vec<u16>,
    drawn: Vec<Drawn>,
}

/// A candidate that takes part in one step.
struct Drawn {
    features: Range<usize>,
    activations: Activations,
    score: f32,
    /// Its chance of being drawn, were it not the move played.
    chance: f32,
    is_answer: bool,
}

impl Learner {
    /// One step on the softmax over the move played and a sample of the others.
    /// Dividing each weight by its chance of being drawn makes the sample stand for all the candidates.
    fn learn(&mut self, example: &Example, symmetry: usize, rate: f32, rng: &mut Rng) {
        let scene = Scene::new(&example.snapshot, &example.layout);
        let candidates = &example.snapshot.candidates;
        self.features.clear();
        self.drawn.clear();
        for (index, sketch) in candidates.iter().enumerate() {
            let (chance, is_answer) = (chance(&scene, sketch, candidates.len()), index == example.answer);
            if is_answer || (rng.unit() as f32) < chance {
                let (start, mut activations) = (self.features.len(), Activations::default());
                describe(&scene, sketch, symmetry, &mut self.features);
                let score = self.network.score(&self.features[start..], &mut activations);
                self.drawn.push(Drawn { features: start..self.features.len(), activations, score, chance, is_answer });
            }
        }
        let best = self.drawn.iter().map(|drawn| drawn.score).fold(f32::MIN, f32::max);
        let weights: Vec<f32> = self.drawn.iter().map(|drawn| libm::expf(drawn.score - best) / drawn.chance).collect();
        let total: f32 = weights.iter().sum();
        for (drawn, weight) in self.drawn.iter().zip(weights) {
            let error = f32::from(u8::from(drawn.is_answer)) - weight / total;
            if error.abs() > LEAST_ERROR * rng.unit() as f32 {
                let features = &self.features[drawn.features.clone()];
                self.network.nudge(features, &drawn.activations, rate * error.abs().max(LEAST_ERROR).copysign(error));
                features.iter().for_each(|&feature| self.met[usize::from(feature)] = true);
            }
        }
    }
}

/// Likely moves are drawn more often: those near the last move, and those in a fight for liberties.
fn chance(scene: &Scene, sketch: &Sketch, candidates: usize) -> f32 {
    if candidates <= FEW_CANDIDATES {
        return 1.0;
    }
    let last = scene.recent[0];
    let distance = if last == NONE || sketch.to == NONE { usize::MAX } else { scene.layout.distance(sketch.to, last) };
    let usual = FEW_CANDIDATES as f32 / candidates as f32;
    match distance {
        0..=5 => 1.0,
        _ if distance <= 8 || sketch.ladder > 0 => usual.max(0.5),
        _ => usual,
    }
}
