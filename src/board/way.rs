//! Directions.

use super::{Cell, CellSet};
use std::cmp::Ordering;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// One direction: the next cell from each cell, if any. No two cells have the same next cell.
///
/// Ways are equal if they take the same steps. [`Way::is`] also tells apart those that holes have left with none.
#[derive(Clone, Debug)]
pub(crate) struct Way {
    /// Makes hashing, and telling two ways apart, cheap.
    digest: u64,
    next: Arc<[Option<Cell>]>,
    /// On a grid, the columns to the right and the rows down.
    pub(super) offset: Option<(i64, i64)>,
    /// See [`Way::runs`]; empty if a step passes nothing.
    pub(super) runs: Vec<(Way, usize)>,
}

impl PartialEq for Way {
    fn eq(&self, other: &Way) -> bool {
        self.digest == other.digest && self.next == other.next
    }
}

impl Eq for Way {}

impl Ord for Way {
    fn cmp(&self, other: &Way) -> Ordering {
        (self.digest, &self.next).cmp(&(other.digest, &other.next))
    }
}

impl PartialOrd for Way {
    fn partial_cmp(&self, other: &Way) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Way {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

impl Way {
    /// The way that takes these steps, on a board of `slots` slots.
    pub fn new(slots: usize, steps: impl IntoIterator<Item = (Cell, Cell)>) -> Way {
        let mut next = vec![None; slots];
        for (from, to) in steps {
            next[from.index()] = Some(to);
        }
        let mut hasher = DefaultHasher::new();
        let plain: Vec<u16> = next.iter().map(|cell| cell.map_or(u16::MAX, |cell| cell.0)).collect();
        plain.hash(&mut hasher);
        Way { digest: hasher.finish(), next: next.into(), offset: None, runs: Vec::new() }
    }

    /// Whether two ways are one direction to the author of a game.
    pub fn is(&self, other: &Way) -> bool {
        self == other && (self.offset.zip(other.offset).is_none_or(|(a, b)| a == b) || self.steps().next().is_some())
    }

    /// The straight runs that one step stands for, each so many steps of a shortest way. There are several where
    /// two directions meet round a wrapped board.
    pub fn runs(&self) -> Vec<(Way, usize)> {
        if self.runs.is_empty() { vec![(self.clone(), 1)] } else { self.runs.clone() }
    }

    /// Makes it stand for the runs of another way that [`is`](Way::is) the same, too.
    pub fn absorb(&mut self, other: &Way) {
        let known = |run: &&(Way, usize)| self.runs.iter().any(|(way, length)| way.is(&run.0) && *length == run.1);
        if !self.runs.is_empty() {
            self.runs.extend(other.runs.iter().filter(|run| !known(run)).cloned().collect::<Vec<_>>());
        }
    }

    pub fn next(&self, cell: Cell) -> Option<Cell> {
        self.next[cell.index()]
    }

    /// Every pair of a cell and its next cell.
    pub fn steps(&self) -> impl Iterator<Item = (Cell, Cell)> + '_ {
        self.next.iter().enumerate().filter_map(|(from, to)| Some((Cell::at(from), (*to)?)))
    }

    /// The cells after `from`, up to the edge or back round to `from`, which is left out.
    pub fn walk(&self, from: Cell) -> impl Iterator<Item = Cell> + '_ {
        std::iter::successors(self.next(from), |&cell| self.next(cell)).take_while(move |&cell| cell != from)
    }

    pub fn reversed(&self) -> Way {
        Way {
            offset: self.offset.map(|(right, down)| (-right, -down)),
            runs: self.runs.iter().map(|(way, length)| (way.reversed(), *length)).collect(),
            ..Way::new(self.next.len(), self.steps().map(|(from, to)| (to, from)))
        }
    }

    /// One step this way, onto a cell, and then one step the other.
    pub fn then(&self, other: &Way) -> Way {
        let (later, steps) = (other.runs(), self.steps().filter_map(|(from, via)| Some((from, other.next(via)?))));
        let longer = |(way, length): (Way, usize)| {
            let (_, more) = later.iter().find(|(next, _)| next.is(&way))?;
            Some((way, length.saturating_add(*more)))
        };
        Way { runs: self.runs().into_iter().filter_map(longer).collect(), ..Way::new(self.next.len(), steps) }
    }

    /// This way, with only the steps inside `cells`.
    pub(super) fn within(&self, cells: &CellSet) -> Way {
        let steps = self.steps().filter(|&(from, to)| cells.contains(from) && cells.contains(to));
        Way { offset: self.offset, ..Way::new(self.next.len(), steps) }
    }

    pub fn shift(&self, cells: &CellSet) -> CellSet {
        cells.iter().filter_map(|cell| self.next(cell)).collect()
    }
}
