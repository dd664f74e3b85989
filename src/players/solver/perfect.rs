//! The player `perfect`.

use super::findings::{Choice, Findings};
use super::payoff::Scale;
use super::{Budget, Scope, Solver};
use crate::engine::{Game, Move, Node, Position, Rng, Seat};
use crate::players::{Options, Player};
use crate::{Error, Progress, Result, limits};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// The nodes spent on looking for the quickest of the optimal moves.
const HASTE_NODES: usize = 2_000;

/// The most moves, over all positions, whose values are kept.
const KEPT_CHOICES: usize = 1 << 18;

struct Perfect {
    name: String,
    /// Shared by all games. What is proved is exact, so it does not matter which game proved it.
    memory: Mutex<Memory>,
}

struct Memory {
    solver: Solver,
    answers: FxHashMap<(u64, u64, Scope), Arc<Findings>>,
    choices: usize,
    /// Once the game has proved too large, the other games of a match need not find that out again.
    refusal: Option<(u64, Error)>,
}

pub(in crate::players) fn perfect(game: &Game, options: &Options) -> Result<Arc<dyn Player>> {
    let mut budget = Budget::for_game(game);
    budget.nodes = options.whole("nodes", 1..=limits::SOLVER_NODES)?.unwrap_or(budget.nodes);
    budget.megabytes =
        options.whole("memory", 1..=limits::SOLVER_MOST_MEGABYTES)?.map_or(budget.megabytes, |most| most as usize);
    let solver = Solver::new(&game.with_move_cap(limits::HIGHEST_MOVE_CAP), budget);
    let memory = Memory { solver, answers: FxHashMap::default(), choices: 0, refusal: None };
    Ok(Arc::new(Perfect { name: options.spec().into(), memory: Mutex::new(memory) }))
}

impl Perfect {
    /// The seat's choices, at least one of which is proved to keep the value and the margin.
    fn choices(&self, position: &Position, seat: Seat, scope: Scope) -> Result<Vec<Choice>> {
        let memory = &mut *self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (position.key(), position.history_key(), scope);
        if let Some(findings) = memory.answers.get(&key) {
            return Ok(findings.choices[seat.index()].clone());
        }
        if let Some((_, refusal)) = memory.refusal.as_ref().filter(|(refused, _)| *refused == key.0) {
            return Err(refusal.clone());
        }
        let findings = memory.solver.find(position, scope, &Progress::default())?;
        let choices = findings.choices[seat.index()].clone();
        if let Some(stop) = findings.stop.filter(|_| !findings.known.is_settled() || optimal(&choices).is_empty()) {
            let refusal =
                Error::new(format!("player `{}` cannot solve {}: {stop}", self.name, memory.solver.game.name())).help(
                    "`mcts` plays games of any size; or try a smaller board, or raise `perfect:nodes=N:memory=MB`",
                );
            memory.refusal = Some((key.0, refusal.clone()));
            return Err(refusal);
        }
        if memory.choices > KEPT_CHOICES {
            (memory.answers, memory.choices) = Default::default();
        }
        memory.choices += findings.choices.iter().map(Vec::len).sum::<usize>();
        memory.answers.insert(key, Arc::new(findings));
        Ok(choices)
    }
}

/// The choices that keep the value and, where some of those do, the margin too.
fn optimal(choices: &[Choice]) -> Vec<&Choice> {
    let keeping = |parts: usize| {
        choices.iter().filter(move |choice| choice.keeps[..parts].iter().all(|&keeps| keeps == Some(true)))
    };
    if keeping(2).next().is_some() { keeping(2).collect() } else { keeping(1).collect() }
}

fn pick(game: &Game, position: &Position, seat: Seat, choices: &[Choice], rng: &mut Rng) -> Result<Vec<Move>> {
    if choices.is_empty() {
        return Err(Error::new("the player `perfect` was asked for a move when it is not its turn"));
    }
    if position.node() == Node::Joint {
        let shares: Vec<f64> = choices.iter().map(|choice| choice.share).collect();
        return Ok(choices[rng.weighted(&shares)].moves.clone());
    }
    let mut best = optimal(choices);
    rng.shuffle(&mut best);
    let (scale, need) = (Scale::of(game), best[0].known.payoff.seen_by(seat).low as i64);
    // Without haste a won game with loops could wander for long, though every move keeps the win.
    if best.len() > 1 && !game.has_chance() && need >= scale.win() {
        let mut haste = Haste { game, scale, seat, need, nodes: HASTE_NODES };
        for depth in 0..limits::SOLVER_DEPTH {
            for choice in &best {
                if haste.forces(position, choice.moves[0], depth)? {
                    return Ok(choice.moves.clone());
                }
            }
            if haste.nodes == 0 {
                break;
            }
        }
    }
    Ok(best[0].moves.clone())
}

/// A plain search for a short way to a payoff.
struct Haste<'a> {
    game: &'a Game,
    scale: Scale,
    seat: Seat,
    need: i64,
    nodes: usize,
}

impl Haste<'_> {
    fn forces(&mut self, position: &Position, one: Move, depth: u16) -> Result<bool> {
        if self.nodes == 0 {
            return Ok(false);
        }
        self.nodes -= 1;
        let mut next = position.clone();
        self.game.play_unchecked(&mut next, one);
        match next.node() {
            Node::Over(outcome) => {
                Ok(self.scale.at_end(self.game, &next, outcome)?.seen_by(self.seat).low >= self.need)
            }
            Node::Choice(mover) if depth > 0 => {
                let is_mine = mover == self.seat;
                for reply in self.game.legal_moves(&next, mover)? {
                    if self.forces(&next, reply, depth - 1)? == is_mine {
                        return Ok(is_mine);
                    }
                }
                Ok(!is_mine)
            }
            _ => Ok(false),
        }
    }
}

impl Player for Perfect {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn choose(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        pick(game, position, seat, &self.choices(position, seat, Scope::Best)?, rng)
    }

    /// Its own choice, and then the moves by their values and margins.
    fn rank(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        let mut choices = self.choices(position, seat, Scope::Every)?;
        let mut ranked = pick(game, position, seat, &choices, rng)?;
        rng.shuffle(&mut choices);
        choices.sort_by_key(|choice| {
            let ranges = [choice.known.value, choice.known.payoff].map(|range| range.seen_by(seat));
            std::cmp::Reverse(ranges.map(|range| [range.low, range.high].map(|payoff| payoff.round() as i64)))
        });
        for one in choices.into_iter().flat_map(|choice| choice.moves) {
            if !ranked.contains(&one) {
                ranked.push(one);
            }
        }
        Ok(ranked)
    }
}
