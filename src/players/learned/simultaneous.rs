//! Which announcements a search weighs in a simultaneous turn.

use super::matrix::solve;
use super::search::Search;
use crate::Result;
use crate::engine::{Move, Position, Rng, Seat};

/// By seat.
pub(super) type Candidates = [Vec<Vec<Move>>; 2];

/// The most candidates of a seat, where not all fit.
const MOST: usize = 12;
/// The most announcements of the other seat that a reply is tried against.
const RIVALS: usize = 4;

impl Search<'_> {
    /// Every announcement if there are at most `room` pairs, and then `true`. Otherwise a few, found in about as many
    /// valuations: each is a best reply to the other seat's mixture of those before it.
    pub(super) fn candidates(&mut self, position: &Position, room: usize, rng: &mut Rng) -> Result<(Candidates, bool)> {
        let game = self.game;
        let mut moves = [game.legal_moves(position, Seat::First)?, game.legal_moves(position, Seat::Second)?];
        let lengths = moves.each_ref().map(|moves| moves.len().min(game.moves_per_turn()));
        let orders = |seat: usize| (0..lengths[seat]).map(|made| (moves[seat].len() - made) as f64).product::<f64>();
        if orders(0) * orders(1) <= room as f64 {
            return Ok((
                [game.announcements(position, Seat::First)?, game.announcements(position, Seat::Second)?],
                true,
            ));
        }
        let sweeps = room / (moves[0].len() * lengths[0] + moves[1].len() * lengths[1]);
        let rounds = sweeps.clamp(2, MOST);
        let mut found: Candidates = [0, 1].map(|seat| {
            rng.shuffle(&mut moves[seat]);
            vec![moves[seat][..lengths[seat]].to_vec()]
        });
        let mut known: Vec<Vec<f32>> = Vec::new();
        for _ in 0..rounds {
            known.resize(found[0].len(), Vec::new());
            for (row, first) in known.iter_mut().zip(&found[0]) {
                for second in &found[1][row.len()..] {
                    row.push(self.value_of_pair(position, [first, second])?.0);
                }
            }
            let mixtures = solve(&known.concat(), found[1].len(), 32).mixtures;
            for seat in 0..2 {
                let draws = 0..(sweeps / rounds).clamp(1, RIVALS);
                let rivals: Vec<&[Move]> =
                    draws.map(|_| &found[1 - seat][rng.weighted(&mixtures[1 - seat])][..]).collect();
                rng.shuffle(&mut moves[seat]);
                let tried = &moves[seat][..moves[seat].len().min(room.max(lengths[seat]))];
                let reply = self.reply(position, seat, tried, lengths[seat], &rivals)?;
                if !found[seat].contains(&reply) {
                    found[seat].push(reply);
                }
            }
        }
        Ok((found, false))
    }

    /// Starts from the first moves, and improves the announcement one place at a time.
    fn reply(
        &mut self,
        position: &Position,
        seat: usize,
        moves: &[Move],
        length: usize,
        rivals: &[&[Move]],
    ) -> Result<Vec<Move>> {
        let mut reply = moves[..length].to_vec();
        for place in 0..length {
            let mut best = (f32::NEG_INFINITY, reply[place]);
            for &one in moves {
                if reply.iter().enumerate().any(|(other, &taken)| other != place && taken == one) {
                    continue;
                }
                reply[place] = one;
                let mut gain = 0.0;
                for &rival in rivals {
                    gain += match seat {
                        0 => self.value_of_pair(position, [&reply, rival])?.0,
                        _ => -self.value_of_pair(position, [rival, &reply])?.0,
                    };
                }
                best = if gain > best.0 { (gain, one) } else { best };
            }
            reply[place] = best.1;
        }
        Ok(reply)
    }

    pub(super) fn value_of_pair(&mut self, position: &Position, announced: [&[Move]; 2]) -> Result<(f32, bool)> {
        let mut next = position.clone();
        self.game.play_joint(&mut next, announced);
        self.value_of(&next)
    }
}
