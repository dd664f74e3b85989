//! What a predictor is, and the predictors by name.

use super::Patterns;
use super::nearby::Nearby;
use super::per_game::PerGame;
use crate::engine::{Game, Move, Position, Rng, Seat};
use crate::language::suggest;
use crate::players::gtp::Engine;
use crate::players::{self, Player};
use crate::{Error, Result, files, limits};
use std::path::Path;
use std::sync::Arc;

/// A position whose next move is to be guessed.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Question<'a> {
    /// The rules.
    pub game: &'a Game,
    /// The position.
    pub position: &'a Position,
    /// Whose move is asked for.
    pub seat: Seat,
    /// The legal moves, but for a pass, a swap and those already announced in this turn. Sorted, and never empty.
    pub candidates: &'a [Move],
    /// The last position that was set up rather than played.
    pub start: &'a Position,
    /// Every move since `start`, the latest last.
    pub history: &'a [Move],
}

/// A predictor's guesses, each an index into [`Question::candidates`].
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    order: Vec<usize>,
    /// By candidate.
    probabilities: Option<Vec<f64>>,
    /// Whether the order is a uniform shuffle, whose ranks are counted at their exact expectation.
    pub(super) is_shuffle: bool,
}

impl Prediction {
    /// Guesses, best first. A candidate that is left out is a miss.
    pub fn ranked(order: Vec<usize>) -> Prediction {
        Prediction { order, probabilities: None, is_shuffle: false }
    }

    /// A weight for each candidate, in proportion to its probability. Equal weights keep the candidates' order.
    pub fn weighted(mut weights: Vec<f64>) -> Result<Prediction> {
        let total: f64 = weights.iter().sum();
        if weights.iter().any(|&weight| weight < 0.0) || !total.is_finite() || total <= 0.0 {
            return Err(Error::new("a predictor's weights must be finite, not negative, and not all zero"));
        }
        let mut order: Vec<usize> = (0..weights.len()).collect();
        order.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        weights.iter_mut().for_each(|weight| *weight /= total);
        Ok(Prediction { order, probabilities: Some(weights), is_shuffle: false })
    }

    /// Moves, best first. Those that are not candidates, and repeats, are dropped.
    pub fn of_moves(question: &Question, moves: impl IntoIterator<Item = Move>) -> Prediction {
        let mut listed = vec![false; question.candidates.len()];
        let indices = moves.into_iter().filter_map(|guess| question.candidates.binary_search(&guess).ok());
        Prediction::ranked(indices.filter(|&index| !std::mem::replace(&mut listed[index], true)).collect())
    }

    /// The guesses, best first.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// A candidate's probability, if the predictor gives one.
    pub fn probability(&self, candidate: usize) -> Option<f64> {
        self.probabilities.as_ref()?.get(candidate).copied()
    }

    /// The guess at which a candidate is found, from 1.
    pub fn rank(&self, candidate: usize) -> Option<usize> {
        self.order.iter().position(|&guess| guess == candidate).map(|index| index + 1)
    }

    /// Whether each guess is a different one of so many candidates.
    pub(super) fn fits(&self, candidates: usize) -> bool {
        let mut listed = vec![false; candidates];
        self.probabilities.as_ref().is_none_or(|all| all.len() == candidates)
            && self.order.iter().all(|&guess| listed.get_mut(guess).is_some_and(|seen| !std::mem::replace(seen, true)))
    }
}

/// Anything that guesses moves.
pub trait Predictor: Send + Sync {
    /// Its name in reports.
    fn name(&self) -> String;

    /// Orders the candidates. For ranks to decode, the same question and `rng` must always give the same order.
    fn predict(&self, question: &Question, rng: &mut Rng) -> Result<Prediction>;

    /// Whether it has learnt from the game with this [fingerprint](crate::records::Replay::fingerprint).
    fn has_seen(&self, _fingerprint: u64) -> bool {
        false
    }
}

/// The predictor of a name: `random`, `nearby`, `patterns:model=FILE`, or any player, such as `mcts:iterations=1000`.
pub fn predictor(game: &Game, spec: &str) -> Result<Arc<dyn Predictor>> {
    let (name, options) = spec.split_once(':').unwrap_or((spec, ""));
    Ok(match (name, options) {
        ("random", "") => Arc::new(Random),
        ("nearby", "") => Arc::new(Nearby::default()),
        ("random" | "nearby", _) => return Err(Error::new(format!("the predictor `{name}` has no options"))),
        ("patterns", _) => {
            let needed = || {
                Error::new("write the predictor as `patterns:model=FILE`")
                    .help("`gamelab train patterns` makes the file")
            };
            let path = options
                .strip_prefix("model=")
                .or(options.strip_prefix("file="))
                .map(players::unquoted)
                .ok_or_else(needed)?;
            let bytes = files::read_limited(Path::new(path), limits::MODEL_BYTES)?;
            Arc::new(Patterns::from_bytes(&bytes).map_err(|error| error.at(path))?.named(spec))
        }
        _ => {
            let known = ["random", "nearby", "patterns", "guesses", "gtp"];
            players::player(game, spec).map_err(|error| match suggest(name, known).filter(|near| near != name) {
                Some(near) => {
                    Error::new(format!("there is no predictor `{name}`")).help(format!("did you mean `{near}`?"))
                }
                None => error,
            })?;
            Arc::new(PlayerPredictor { spec: spec.into(), players: PerGame::default() })
        }
    })
}

struct Random;

impl Predictor for Random {
    fn name(&self) -> String {
        "random".into()
    }

    fn predict(&self, question: &Question, rng: &mut Rng) -> Result<Prediction> {
        let count = question.candidates.len();
        let mut order: Vec<usize> = (0..count).collect();
        rng.shuffle(&mut order);
        Ok(Prediction { order, probabilities: Some(vec![1.0 / count as f64; count]), is_shuffle: true })
    }
}

/// One of our players, by its ranking of the moves.
struct PlayerPredictor {
    spec: String,
    players: PerGame<Arc<dyn Player>>,
}

impl Predictor for PlayerPredictor {
    fn name(&self) -> String {
        self.spec.clone()
    }

    fn predict(&self, question: &Question, rng: &mut Rng) -> Result<Prediction> {
        let player = self.players.get(question.game, || players::player(question.game, &self.spec))?;
        Ok(Prediction::of_moves(question, player.rank(question.game, question.position, question.seat, rng)?))
    }
}

/// An outside engine, by the moves that it lists.
pub(crate) struct EnginePredictor(pub Engine);

impl Predictor for EnginePredictor {
    fn name(&self) -> String {
        self.0.name()
    }

    fn predict(&self, question: &Question, rng: &mut Rng) -> Result<Prediction> {
        Ok(Prediction::of_moves(question, self.0.top_moves(question.game, question.start, question.history, rng)?))
    }
}
