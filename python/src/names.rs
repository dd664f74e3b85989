//! Moves as Python strings, each made once, so that listing and playing moves needs no formatting or parsing.

use gamelab::{Alphabet, Game, Move, Position};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use rustc_hash::FxHashMap;

/// The names are forgotten once there are so many.
const MOST: usize = 500_000;
const UNKNOWN: u32 = u32::MAX;

/// The number of one listing of a position's moves. 0 is none.
pub type Listing = u64;

struct Known {
    chosen: Move,
    name: Py<PyString>,
    /// The latest listing that it was in.
    listing: Listing,
    /// Whether its name could be read as another move.
    has_rivals: bool,
    /// Those of its rivals that are known. No other has ever been listed.
    rivals: Vec<u32>,
}

/// A move's index is its place in `known`.
pub struct Names {
    alphabet: Alphabet,
    known: Vec<Known>,
    /// By [`Alphabet::number`], and for the moves that have none.
    by_number: Vec<u32>,
    by_move: FxHashMap<Move, u32>,
    by_name: FxHashMap<String, Vec<u32>>,
    /// For a move that is not known, the known moves whose rival it is.
    awaited: FxHashMap<Move, Vec<u32>>,
    listing: Listing,
    /// Those of the latest listing's moves that have rivals: each one's place in it, and its index.
    rivalled: Vec<(usize, u32)>,
    /// Room for a position's moves, kept so as not to allocate.
    pub spare: Vec<Move>,
}

impl Names {
    pub fn new(game: &Game) -> Names {
        Names {
            alphabet: Alphabet::new(game),
            known: Vec::new(),
            by_number: Vec::new(),
            by_move: FxHashMap::default(),
            by_name: FxHashMap::default(),
            awaited: FxHashMap::default(),
            listing: 0,
            rivalled: Vec::new(),
            spare: Vec::new(),
        }
    }

    #[inline(always)]
    fn index(&self, chosen: Move) -> Option<u32> {
        match self.alphabet.number(chosen) {
            Some(number) => self.by_number.get(number).copied().filter(|&index| index != UNKNOWN),
            None => self.by_move.get(&chosen).copied(),
        }
    }

    #[cold]
    fn learn(&mut self, py: Python, game: &Game, chosen: Move) -> u32 {
        let (index, (name, all)) = (self.known.len() as u32, game.name_and_rivals(chosen));
        let mut rivals = Vec::new();
        for &rival in &all {
            match self.index(rival) {
                Some(known) => rivals.push(known),
                None => self.awaited.entry(rival).or_default().push(index),
            }
        }
        for waiting in self.awaited.remove(&chosen).unwrap_or_default() {
            self.known[waiting as usize].rivals.push(index);
        }
        if let Some(number) = self.alphabet.number(chosen) {
            self.by_number.resize(self.by_number.len().max(number + 1), UNKNOWN);
            self.by_number[number] = index;
        } else {
            self.by_move.insert(chosen, index);
        }
        let has_rivals = !all.is_empty();
        self.known.push(Known { chosen, name: PyString::new(py, &name).unbind(), listing: 0, has_rivals, rivals });
        self.by_name.entry(name).or_default().push(index);
        index
    }

    /// The names of some legal moves. If they are all that anyone has here, they make a listing, in which
    /// [`Names::find`] can find them.
    pub fn list<'py>(
        &mut self,
        py: Python<'py>,
        game: &Game,
        at: &Position,
        moves: &[Move],
        are_all: bool,
    ) -> PyResult<(Bound<'py, PyList>, Listing)> {
        if self.known.len() + self.awaited.len() >= MOST {
            *self = Names { listing: self.listing, ..Names::new(game) };
        }
        self.listing += 1;
        self.rivalled.clear();
        let name = |(place, &chosen): (usize, &Move)| {
            let index = self.index(chosen).unwrap_or_else(|| self.learn(py, game, chosen));
            let known = &mut self.known[index as usize];
            known.listing = self.listing;
            if known.has_rivals {
                self.rivalled.push((place, index));
            }
            known.name.clone_ref(py)
        };
        let names = PyList::new(py, moves.iter().enumerate().map(name))?;
        let mut listing = if are_all { self.listing } else { 0 };
        let is_listed = |&rival: &u32| self.known[rival as usize].listing == self.listing;
        for &(place, index) in &self.rivalled {
            if !are_all || self.known[index as usize].rivals.iter().any(is_listed) {
                names.set_item(place, game.move_name(at, moves[place]))?;
                listing = 0;
            }
        }
        Ok((names, listing))
    }

    /// The move that a name is known to mean, and whether it is known to be legal. It is if it was in the listing,
    /// and in no later one.
    pub fn find(&self, name: &str, listing: Listing) -> Option<(Move, bool)> {
        let mut named = self.by_name.get(name)?.iter().map(|&index| &self.known[index as usize]);
        let known = named.find(|known| known.listing == listing || !known.has_rivals)?;
        Some((known.chosen, known.listing == listing))
    }
}
