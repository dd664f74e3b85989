//! What a few fixed random games show of a game.

use crate::Result;
use crate::engine::{Game, Node, Policy, Position, Rng, Seat};
use crate::players::play::draw_chance;

/// Sampling ends with the game that passes so many steps, or so many listed moves.
const STEPS: usize = 4000;
const LISTED: usize = 1_000_000;
/// A game is left after so many steps.
const LONGEST: usize = 1000;

pub(crate) struct Sample {
    pub(super) positions: Vec<Position>,
    /// The mean number of moves in a game.
    pub length: f64,
    /// The mean number of legal moves.
    pub width: f64,
    /// The most outcomes of a chance node, or 1.
    pub outcomes: usize,
}

impl Sample {
    pub fn of(game: &Game, start: &Position) -> Result<Sample> {
        let (rng, mut positions) = (&mut Rng::new(0), Vec::new());
        let (mut games, mut moves, mut choices, mut listed) = (0, 0, 0, 0);
        while positions.len() < STEPS && listed < LISTED {
            let mut position = start.clone();
            for _ in 0..LONGEST {
                positions.push(position.clone());
                let seat = if let Node::Choice(seat) = position.node() { seat } else { Seat::First };
                let count = game.count_moves(&position, seat)?;
                (choices, listed) = (choices + usize::from(count > 0), listed + count);
                if listed >= 2 * LISTED || !step_at_random(game, &mut position, rng)? {
                    break;
                }
            }
            (games, moves) = (games + 1, moves + position.moves_made() - start.moves_made());
        }
        let (length, width) = (f64::from(moves) / f64::from(games), listed as f64 / choices.max(1) as f64);
        let outcomes = positions.iter().map(|position| game.chances(position).len()).fold(1, usize::max);
        Ok(Sample { positions, outcomes, length: length.max(1.0), width: width.max(1.0) })
    }
}

/// Takes one random step, unless the game is over.
pub(crate) fn step_at_random(game: &Game, position: &mut Position, rng: &mut Rng) -> Result<bool> {
    match position.node() {
        Node::Choice(seat) => {
            let chosen = game.announce(position, seat, Policy::Random, rng)?;
            game.play_unchecked(position, chosen[0]);
        }
        Node::Joint => {
            let [first, second] = Seat::BOTH.map(|seat| game.announce(position, seat, Policy::Random, rng));
            game.play_joint(position, [&first?, &second?]);
        }
        Node::Chance => {
            let outcome = draw_chance(game, position, rng);
            game.play_chance(position, outcome);
        }
        Node::Over(_) => return Ok(false),
    }
    game.check(position).map(|()| true)
}
