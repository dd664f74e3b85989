//! Games of alternating turns in which an action is always a whole move. Moves are listed only when they must be.

use super::choosing::{Choosing, Lanes};
use gamelab::{Alphabet, Move, Node, Policy, Result, Rng, Seat};

pub struct Whole {
    alphabet: Alphabet,
    /// By action.
    moves: Vec<Move>,
    /// The legal actions of every lane. Empty until they are needed.
    mask: Vec<bool>,
    /// The actions of the moves that the batch has drawn, and holds as chosen. Empty until then.
    drawn: Vec<i64>,
}

impl Whole {
    pub fn new(alphabet: Alphabet, moves: Vec<Move>) -> Whole {
        Whole { alphabet, moves, mask: Vec::new(), drawn: Vec::new() }
    }

    fn list(&mut self, lanes: &mut Lanes) -> Result<()> {
        if !self.mask.is_empty() {
            return Ok(());
        }
        self.mask.resize(lanes.nodes.len() * lanes.actions, false);
        for seat in Seat::BOTH {
            for (row, moves) in self.mask.chunks_exact_mut(lanes.actions).zip(lanes.batch.legal_moves(seat)?) {
                moves.iter().for_each(|&legal| row[self.alphabet.action(legal, 0)] = true);
            }
        }
        Ok(())
    }
}

impl Choosing for Whole {
    fn clear(&mut self) {
        self.mask.clear();
        self.drawn.clear();
    }

    fn open(&mut self, lanes: &mut Lanes) -> Result<()> {
        self.clear();
        for (seat, node) in lanes.seats.iter_mut().zip(&lanes.nodes) {
            if let Node::Choice(mover) = node {
                *seat = *mover;
            }
        }
        Ok(())
    }

    fn fill_mask(&mut self, lanes: &mut Lanes, out: &mut [bool]) -> Result<()> {
        self.list(lanes).map(|()| out.copy_from_slice(&self.mask))
    }

    fn draw(&mut self, lanes: &mut Lanes, _: &Rng) -> Result<Vec<i64>> {
        if self.drawn.is_empty() {
            lanes.batch.draw([Policy::Random; 2])?;
            self.drawn.extend(lanes.seats.iter().enumerate().map(|(lane, &seat)| {
                lanes.batch.chosen(lane, seat).next().map_or(0, |drawn| self.alphabet.action(drawn, 0) as i64)
            }));
        }
        Ok(self.drawn.clone())
    }

    fn act(&mut self, lanes: &mut Lanes, actions: &[i64]) -> Result<Option<usize>> {
        if actions == self.drawn {
            return Ok(None);
        }
        self.list(lanes)?;
        let is_legal = |lane: usize| {
            let row = &self.mask[lane * lanes.actions..][..lanes.actions];
            usize::try_from(actions[lane]).is_ok_and(|action| row.get(action) == Some(&true))
        };
        if let Some(lane) = lanes.live().find(|&lane| !is_legal(lane)) {
            return Ok(Some(lane));
        }
        for (lane, node) in lanes.nodes.iter().enumerate() {
            if let Node::Choice(seat) = node {
                lanes.batch.choose_unchecked(lane, *seat, &[self.moves[actions[lane] as usize]]);
            }
        }
        Ok(None)
    }
}
