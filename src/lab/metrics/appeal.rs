//! How much fun beginners expect, predicted from games between novices.
//!
//! The weights are fitted to the ratings of 78 line games by Collins et al. (MIT licence); `benches/appeal.py` repeats it.

use super::outcomes::Results;
use crate::board::CellSet;
use crate::engine::{Game, Move, Node, Outcome, Policy, Position, Rng, Seat};
use crate::lab::Estimate;
use crate::lab::statistics::Moments;
use crate::players::Player;
use crate::{Colour, Result};
use serde::{Deserialize, Serialize};

/// The rating of a long, decisive and even game; the moves over which a short one's lack fades; and the shares that
/// draws and a seat's advantage take away at most.
const WEIGHTS: [f64; 4] = [62.9, 4.61, 0.479, 0.233];
/// The most moves that a novice looks at in one position.
const LOOKED_AT: usize = 128;

/// Takes a win, does not lose or allow a win at once, and otherwise plays at random beside the pieces.
pub(in crate::lab) struct Novice;

fn after(game: &Game, position: &Position, chosen: Move) -> Position {
    let mut next = position.clone();
    game.play_unchecked(&mut next, chosen);
    next
}

fn wins(game: &Game, position: &Position, seat: Seat, moves: &[Move]) -> Option<Move> {
    moves.iter().copied().take(LOOKED_AT).find(|&it| after(game, position, it).node() == Node::Over(Outcome::Win(seat)))
}

impl Player for Novice {
    fn name(&self) -> String {
        "novice".into()
    }

    fn choose(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        if game.is_simultaneous() {
            return game.announce(position, seat, Policy::Random, rng);
        }
        let pieces = &game.pieces(position, Colour::First) | &game.pieces(position, Colour::Second);
        let ways = game.board().directions().get("around").into_iter().flatten();
        let near = ways.fold(CellSet::default(), |near, way| &near | &way.shift(&pieces));
        let mut moves = game.legal_moves(position, seat)?;
        rng.shuffle(&mut moves);
        moves.sort_by_key(|one| !one.lands().is_some_and(|cell| near.contains(cell)));
        if let Some(winning) = wins(game, position, seat, &moves) {
            return Ok(vec![winning]);
        }
        let (mut slow_loss, mut threat) = (None, None);
        for &chosen in moves.iter().take(LOOKED_AT) {
            let (next, other) = (after(game, position, chosen), seat.other());
            if next.node() == Node::Over(Outcome::Win(other)) {
                continue;
            }
            // The reply that refuted the last move mostly refutes this one too.
            let mut replies = game.legal_moves(&next, other)?;
            replies.iter().position(|&reply| Some(reply) == threat).into_iter().for_each(|at| replies.swap(0, at));
            threat = wins(game, &next, other, &replies);
            if threat.is_none() {
                return Ok(vec![chosen]);
            }
            slow_loss.get_or_insert(chosen);
        }
        Ok(slow_loss.into_iter().chain(moves).take(1).collect())
    }
}

/// The figures that `appeal` is made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Novices {
    /// How many games they played.
    pub games: u64,
    /// The moves of a game.
    pub moves: Estimate,
    /// The share that nobody won.
    pub undecided: Estimate,
    /// The first seat's share of wins less the second's.
    pub advantage: Estimate,
}

impl Novices {
    pub(in crate::lab) fn of(results: Results, moves: Moments) -> Option<Novices> {
        let outcomes = results.outcomes();
        let undecided = outcomes.decided?.map(|share| 1.0 - share);
        Some(Novices { games: results.games(), moves: moves.mean()?, undecided, advantage: outcomes.advantage? })
    }

    /// Its interval is that of the sample, and leaves out how far the model is from people.
    pub(in crate::lab) fn appeal(&self) -> Estimate {
        let [most, fading, drawn, uneven] = WEIGHTS;
        let factors = [
            self.moves.map(|moves| 1.0 - libm::exp(-(moves - 2.0).max(0.01) / fading)),
            self.undecided.map(|share| 1.0 - drawn * share * share.sqrt()),
            self.advantage.size().map(|size| 1.0 - uneven * size),
        ];
        let logs = factors.map(|factor| factor.map(|it| -libm::log(it)));
        logs.into_iter().fold(Estimate::exact(0.0), Estimate::minus).map(|log| most * libm::exp(log))
    }
}
