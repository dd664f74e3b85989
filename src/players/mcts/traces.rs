//! Playouts that tell which moves were made in them.

use crate::Result;
use crate::board::Colour;
use crate::engine::{Batch, Game, Move, Node, Policy, Position, Rng, Seat};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

const LANES: u64 = 64;
/// Moves that are more than one cell share so many keys, by their hashes.
const HASHED: usize = 2048;

/// One playout.
pub(super) struct Trace {
    /// For the first seat.
    pub value: f32,
    /// Who had each colour at the end.
    pub seats: [Seat; 2],
    /// The keys of its moves, each once.
    pub keys: Vec<u32>,
}

pub(super) struct Playouts {
    batch: Batch,
    policy: Policy,
    /// Whether every move adds one stone for good, so that the last board shows them all.
    fills: bool,
    slots: usize,
    /// For each key, the lanes that have had it, by either colour.
    seen: Vec<u64>,
    /// Whether every lane's game is over.
    is_idle: bool,
}

impl Playouts {
    /// A small budget gets fewer lanes, so that it still learns between its batches.
    pub fn new(game: &Game, policy: Policy, budget: u64, rng: &Rng) -> Playouts {
        let (fills, slots) = (game.weight().fills, game.board().slots());
        let batch = Batch::new(game, (budget / 4).clamp(1, LANES) as usize, rng);
        Playouts { batch, policy, fills, slots, seen: vec![0; slots + if fills { 1 } else { HASHED }], is_idle: false }
    }

    pub fn lanes(&self) -> usize {
        self.batch.len()
    }

    /// The first half of the keys are the first colour's.
    pub fn keys(&self) -> usize {
        2 * self.seen.len()
    }

    pub fn key(&self, colour: Colour, one: Move) -> u32 {
        (colour.index() * self.seen.len() + self.place(one)) as u32
    }

    #[inline]
    fn place(&self, one: Move) -> usize {
        match (one.len() == 1).then(|| one.lands()).flatten() {
            Some(cell) => cell.index(),
            None if self.fills => self.slots,
            None => self.slots + FxBuildHasher.hash_one(one) as usize % HASHED,
        }
    }

    /// Plays a game from each start.
    pub fn play(&mut self, starts: &[&Position], traces: &mut Vec<Trace>) -> Result<()> {
        traces.resize_with(starts.len(), || Trace { value: 0.0, seats: Seat::BOTH, keys: Vec::new() });
        traces.iter_mut().for_each(|trace| trace.keys.clear());
        self.seen.fill(0);
        // A step costs a pass for each colour that is to move somewhere. So the second colour's lanes start a step early.
        let is_early =
            |start: &Position| matches!(start.node(), Node::Choice(seat) if start.colour(seat) == Colour::Second);
        let mut going = Vec::new();
        for early in [true, false] {
            for (lane, start) in
                starts.iter().enumerate().filter(|(_, start)| (self.is_idle && is_early(start)) == early)
            {
                self.batch.load(lane, start);
                going.push(lane);
            }
            if early && self.is_idle {
                self.step(&going, traces)?;
            }
        }
        while !going.is_empty() {
            self.step(&going, traces)?;
            // One unfinished game is reason enough to go on, so the others need not be looked at.
            while going.pop_if(|lane| matches!(self.batch.node(*lane), Node::Over(_))).is_some() {}
        }
        self.is_idle = starts.len() == self.lanes();
        for (lane, (start, trace)) in starts.iter().zip(traces).enumerate() {
            if let Node::Over(outcome) = self.batch.node(lane) {
                trace.value = outcome.value(Seat::First) as f32;
            }
            trace.seats = Seat::BOTH.map(|seat| Seat::BOTH[self.batch.colour(lane, seat).index()]);
            if self.fills {
                let (game, end) = (self.batch.game(), self.batch.position(lane));
                for colour in Colour::BOTH {
                    let added = &game.pieces(&end, colour) - &game.pieces(start, colour);
                    trace
                        .keys
                        .extend(added.iter().map(|cell| (colour.index() * self.seen.len() + cell.index()) as u32));
                }
            }
        }
        Ok(())
    }

    fn step(&mut self, going: &[usize], traces: &mut [Trace]) -> Result<()> {
        if self.batch.game().has_chance() {
            self.batch.roll()?;
        }
        self.batch.draw([self.policy; 2])?;
        for &lane in going.iter().filter(|_| !self.fills) {
            let Node::Choice(seat) = self.batch.node(lane) else { continue };
            let Some(one) = self.batch.chosen(lane, seat).next() else { continue };
            let place = self.place(one);
            if self.seen[place] >> lane & 1 == 0 {
                self.seen[place] |= 1 << lane;
                traces[lane].keys.push((self.batch.colour(lane, seat).index() * self.seen.len() + place) as u32);
            }
        }
        self.batch.apply()
    }
}
