//! The odù: a heap of seeds large enough to go round the board.

use crate::board::{Cell, Colour};
use crate::engine::{Game, Move, Position, Seat};
use crate::{Error, Result};

/// Finds the odù in the positions of one sowing game.
pub(super) struct Heaps {
    /// The fewest seeds that make an odù.
    pub least: u8,
    /// By colour: its pits in sowing order, its store, and the cells that it sows along.
    sides: [(Vec<Cell>, Cell, Vec<Cell>); 2],
}

pub(super) struct Odu {
    pub sowing: Move,
    /// The network's input: the pit's index, with the mover's pits numbered after the opponent's, and the mean of
    /// the mover's pits, rounded down.
    pub input: [f64; 2],
    pit: Cell,
}

impl Heaps {
    /// By default an odù has as many seeds as there are pits, which is 12 in Ayò.
    pub fn new(game: &Game, least: Option<u8>) -> Result<Heaps> {
        let refuse = |why: &str| {
            Error::new(format!("the odù belongs to sowing games played in turns, and {} {why}", game.name()))
        };
        if game.is_simultaneous() {
            return Err(refuse("has simultaneous turns"));
        }
        let side = |colour: Colour| {
            let (store, along) = (game.board().store(colour)?, game.sown_cells(colour));
            let pits: Vec<Cell> =
                game.board().rows()[colour.index()].iter().copied().filter(|&pit| pit != store).collect();
            (!along.is_empty() && !pits.is_empty()).then(|| (pits, store, along.iter().collect()))
        };
        let (first, second) =
            side(Colour::First).zip(side(Colour::Second)).ok_or_else(|| refuse("sows no seeds in pits"))?;
        Ok(Heaps { least: least.unwrap_or(2 * first.0.len() as u8), sides: [first, second] })
    }

    /// The mover's fullest pit, or the first of them, if it holds enough and may be sown.
    pub fn find(&self, game: &Game, position: &Position, seat: Seat) -> Result<Option<Odu>> {
        let pits = &self.sides[position.colour(seat).index()].0;
        let seeds = |place: usize| game.seeds(position, pits[place]);
        let fullest = (1..pits.len()).fold(0, |best, place| if seeds(place) > seeds(best) { place } else { best });
        if seeds(fullest) < self.least {
            return Ok(None);
        }
        let mean = (0..pits.len()).map(|place| usize::from(seeds(place))).sum::<usize>() / pits.len();
        let (pit, input) = (pits[fullest], [(pits.len() + fullest + 1) as f64, mean as f64]);
        let sowing = game.legal_moves(position, seat)?.into_iter().find(|one| one.cells().next() == Some(pit));
        Ok(sowing.map(|sowing| Odu { sowing, input, pit }))
    }

    /// Whether sowing it adds more to the mover's store than the seeds dropped there in passing.
    pub fn captures(&self, game: &Game, position: &Position, seat: Seat, odu: &Odu) -> bool {
        let (_, store, along) = &self.sides[position.colour(seat).index()];
        let start = along.iter().position(|&cell| cell > odu.pit).unwrap_or(0);
        let dropped =
            along.iter().cycle().skip(start).take(game.seeds(position, odu.pit).into()).filter(|&cell| cell == store);
        let mut after = position.clone();
        game.play_unchecked(&mut after, odu.sowing);
        usize::from(game.seeds(&after, *store)) > usize::from(game.seeds(position, *store)) + dropped.count()
    }
}
