//! Chances and uncertainty without sampling, for small games.

use super::forecast::Forecast;
use crate::engine::{Game, Node, Policy, Position, Seat, Step};
use crate::lab::statistics::entropy;
use crate::players::Round;
use crate::{Error, Progress, Result, limits};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// The count of moves is part of a position, since the move cap reads it. So no position follows from itself.
type Key = (u32, u64, u64);

fn key(position: &Position) -> Key {
    (position.moves_made(), position.key(), position.history_key())
}

fn too_large() -> Error {
    Error::new(format!("the game is too large for exact rollouts: it has over {} positions", limits::EXACT_POSITIONS))
        .help("give --rollouts a number, such as 1000, or use a smaller board")
}

/// Each step that can be taken from an unfinished position, with its chance.
fn branches(game: &Game, position: &Position, policies: [Policy; 2]) -> Result<Vec<(Step, f64)>> {
    let choices = |seat: Seat| game.policy_distribution(position, seat, policies[seat.index()]);
    Ok(match position.node() {
        Node::Choice(seat) => {
            choices(seat)?.into_iter().map(|(moves, chance)| (Step::Move(moves[0]), chance)).collect()
        }
        Node::Joint => {
            let (firsts, seconds) = (choices(Seat::First)?, choices(Seat::Second)?);
            if firsts.len().saturating_mul(seconds.len()) > limits::EXACT_POSITIONS {
                return Err(too_large());
            }
            let pairs = firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second)));
            pairs.map(|((a, p), (b, q))| (Step::Joint([a.clone(), b.clone()]), p * q)).collect()
        }
        Node::Chance => game
            .chances(position)
            .iter()
            .enumerate()
            .map(|(index, way)| (Step::Chance(index), way.probability))
            .collect(),
        Node::Over(_) => Vec::new(),
    })
}

/// A position whose branches are being summed.
struct Visit {
    position: Position,
    branches: Vec<(Step, f64)>,
    shares: [f64; 4],
}

/// The true curve of uncertainty by turn, and the true mean number of turns.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(in crate::lab) struct Curve {
    pub values: Vec<f64>,
    pub turns: f64,
}

/// The chances of every position met so far, under two policies.
pub(in crate::lab) struct Exact {
    game: Game,
    policies: [Policy; 2],
    known: Mutex<FxHashMap<Key, [f64; 4]>>,
}

impl Exact {
    pub fn new(game: &Game, policies: [Policy; 2]) -> Exact {
        Exact { game: game.clone(), policies, known: Mutex::default() }
    }

    /// The chance of each outcome. The walk keeps its own stack, since a game may be as deep as the move cap.
    pub fn shares(&self, start: &Position, progress: &Progress) -> Result<[f64; 4]> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut path, mut next) = (Vec::<Visit>::new(), start.clone());
        let (mut steps, mut waiting) = (0, 0);
        loop {
            let mut found = match next.node() {
                Node::Over(outcome) => Some(Forecast::certain(outcome).shares),
                _ => known.get(&key(&next)).copied(),
            };
            if found.is_none() {
                progress.check()?;
                if known.len() + waiting > limits::EXACT_POSITIONS || steps > limits::EXACT_STEPS {
                    return Err(too_large());
                }
                let branches = branches(&self.game, &next, self.policies)?;
                (steps, waiting) = (steps + branches.len(), waiting + branches.len());
                path.push(Visit { position: next, branches, shares: [0.0; 4] });
            }
            next = loop {
                let Some(visit) = path.last_mut() else { return Ok(found.unwrap_or_default()) };
                if let Some((shares, (_, chance))) = found.and_then(|shares| Some((shares, visit.branches.pop()?))) {
                    visit.shares.iter_mut().zip(shares).for_each(|(sum, share)| *sum += chance * share);
                    waiting -= 1;
                }
                if let Some((step, _)) = visit.branches.last() {
                    let mut child = visit.position.clone();
                    self.game.play_step(&mut child, step);
                    break child;
                }
                // Scaling makes a certain outcome exactly 1, whatever the rounding of the chances.
                let total: f64 = visit.shares.iter().sum();
                let shares = visit.shares.map(|share| share / total);
                known.insert(key(&visit.position), shares);
                found = Some(shares);
                path.pop();
            };
        }
    }

    /// Carries the chance of each position forward through games between two policies.
    pub fn curve(&self, start: &Position, players: [Policy; 2], progress: &Progress) -> Result<Curve> {
        let mut curve = Curve { values: Vec::new(), turns: 0.0 };
        // With each position go its chance, and that chance times the uncertainty where the last move had settled.
        let opening = entropy(self.shares(start, progress)?);
        let mut layer = BTreeMap::from([((key(start), 0, Round::default()), (start.clone(), 1.0, opening))]);
        while !layer.is_empty() {
            for ((_, mut turn, mut round), (position, mass, weighted)) in std::mem::take(&mut layer) {
                let node = position.node();
                if round.opens(&position) {
                    turn += 1;
                    curve.values.resize(curve.values.len().max(turn + 1), 0.0);
                    curve.values[turn - 1] += weighted;
                    curve.turns += mass;
                }
                for (step, chance) in branches(&self.game, &position, players)? {
                    let mut child = position.clone();
                    self.game.play_step(&mut child, &step);
                    let settles = node != Node::Chance || position.is_mid_turn();
                    let weighted = if settles { mass * entropy(self.shares(&child, progress)?) } else { weighted };
                    let entry = layer.entry((key(&child), turn, round)).or_insert((child, 0.0, 0.0));
                    entry.1 += mass * chance;
                    entry.2 += weighted * chance;
                }
                progress.check()?;
                if layer.len() > limits::EXACT_POSITIONS {
                    return Err(too_large());
                }
            }
        }
        Ok(curve)
    }
}
