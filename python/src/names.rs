//! Moves as Python strings, each made once, so that listing and playing moves needs no formatting or parsing.

use gamelab::{Game, Move, Node, Position, Seat};
use pyo3::prelude::*;
use pyo3::types::PyString;
use rustc_hash::FxHashMap;

/// The names are forgotten once there are so many.
const MOST: usize = 500_000;

/// The number of one listing of a position's moves. 0 is none.
pub type Listing = u64;

struct Known {
    chosen: Move,
    /// `None` for a move that has been met only as a rival.
    name: Option<Py<PyString>>,
    /// The moves that its name could also be read as.
    rivals: Vec<usize>,
    /// The latest listing that it was in.
    listing: Listing,
}

/// It makes no lists: that could run the collector, and so other threads, while its lock is held.
#[derive(Default)]
pub struct Names {
    known: Vec<Known>,
    /// Indices into `known`.
    by_move: FxHashMap<Move, usize>,
    by_name: FxHashMap<String, Vec<usize>>,
    listing: Listing,
    /// The latest listing's moves, and those of them that have rivals, kept so as not to allocate.
    moves: Vec<Move>,
    rivalled: Vec<usize>,
}

impl Names {
    #[inline(always)]
    fn index(&mut self, chosen: &Move) -> usize {
        let found = self.by_move.get(chosen);
        found.copied().unwrap_or_else(|| self.add(*chosen))
    }

    #[cold]
    fn add(&mut self, chosen: Move) -> usize {
        let index = self.known.len();
        self.by_move.insert(chosen, index);
        self.known.push(Known { chosen, name: None, rivals: Vec::new(), listing: 0 });
        index
    }

    #[cold]
    fn learn(&mut self, py: Python, game: &Game, index: usize) {
        let (name, rivals) = game.name_and_rivals(self.known[index].chosen);
        self.known[index].rivals = rivals.iter().map(|rival| self.index(rival)).collect();
        self.known[index].name = Some(PyString::new(py, &name).unbind());
        self.by_name.entry(name).or_default().push(index);
    }

    /// The names of a seat's legal moves, and the listing that [`Names::listed`] can find them in.
    pub fn legal<'py>(
        &mut self,
        py: Python<'py>,
        game: &Game,
        at: &Position,
        seat: Seat,
    ) -> gamelab::Result<(Vec<Bound<'py, PyString>>, Listing)> {
        let mut moves = std::mem::take(&mut self.moves);
        game.list_moves(at, seat, &mut moves)?;
        let named = self.name(py, game, at, &moves, at.node() == Node::Choice(seat));
        self.moves = moves;
        Ok(named)
    }

    /// The names of some legal moves. If they are all that anyone has here, they make a listing.
    pub fn name<'py>(
        &mut self,
        py: Python<'py>,
        game: &Game,
        at: &Position,
        moves: &[Move],
        are_all: bool,
    ) -> (Vec<Bound<'py, PyString>>, Listing) {
        if self.known.len() >= MOST {
            *self = Names { listing: self.listing, ..Names::default() };
        }
        self.listing += 1;
        self.rivalled.clear();
        let mut names = Vec::with_capacity(moves.len());
        for chosen in moves {
            let index = self.index(chosen);
            if self.known[index].name.is_none() {
                self.learn(py, game, index);
            }
            let known = &mut self.known[index];
            known.listing = self.listing;
            if let Some(name) = &known.name {
                names.push(name.bind(py).clone());
            }
            if !known.rivals.is_empty() {
                self.rivalled.push(index);
            }
        }
        let may_be_legal = |&rival: &usize| !are_all || self.known[rival].listing == self.listing;
        if self.rivalled.iter().any(|&index| self.known[index].rivals.iter().any(may_be_legal)) {
            return (moves.iter().map(|&chosen| PyString::new(py, &game.move_name(at, chosen))).collect(), 0);
        }
        (names, if are_all { self.listing } else { 0 })
    }

    /// The move of that name in a listing, unless a later listing has had the move.
    pub fn listed(&self, name: &str, listing: Listing) -> Option<Move> {
        let mut named = self.by_name.get(name)?.iter().map(|&index| &self.known[index]);
        named.find(|known| known.listing == listing).map(|known| known.chosen)
    }

    /// The only move that a name can mean in any position, if the name is known.
    pub fn only(&self, name: &str) -> Option<Move> {
        let known = &self.known[*self.by_name.get(name)?.first()?];
        known.rivals.is_empty().then_some(known.chosen)
    }
}
