//! Whether some cells lead to a fixed goal, found one game and one cell at a time.
//!
//! A flood shifts every word of the board for each step. Edges and links make a board wide and its paths long and thin, so
//! there it is quicker to head for the goal, and to stop on reaching it.

use super::Column;
use super::flood::WIDEST;
use crate::board::{CellSet, Way, bits_of};

const SLOTS: usize = 64 * WIDEST;

/// The steps of a board, ordered toward a goal.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Pathfinder {
    goal: Vec<u64>,
    /// Each cell's neighbours, the nearest to the goal last.
    next: Vec<u16>,
    /// Where each cell's neighbours start in `next`, and where the last end.
    starts: Vec<u32>,
}

impl Pathfinder {
    pub fn new(ways: &[Way], goal: Vec<u64>) -> Pathfinder {
        let mut beside = vec![Vec::new(); 64 * goal.len()];
        for (from, to) in ways.iter().flat_map(Way::steps) {
            beside[from.index()].push(to.index() as u16);
        }
        let mut distances = vec![u16::MAX; beside.len()];
        let mut met: Vec<usize> = CellSet::from_words(goal.iter().copied()).iter().map(|cell| cell.index()).collect();
        met.iter().for_each(|&cell| distances[cell] = 0);
        let mut done = 0;
        while let Some(&cell) = met.get(done) {
            done += 1;
            for other in beside[cell].iter().map(|&other| usize::from(other)) {
                if distances[other] == u16::MAX {
                    distances[other] = distances[cell] + 1;
                    met.push(other);
                }
            }
        }
        let (mut next, mut starts) = (Vec::new(), vec![0]);
        for mut cells in beside {
            cells.sort_unstable_by_key(|&cell| (u16::MAX - distances[usize::from(cell)], cell));
            cells.dedup();
            next.extend(cells);
            starts.push(next.len() as u32);
        }
        Pathfinder { goal, next, starts }
    }

    /// See `Routine::Pathfinder`.
    #[inline(never)]
    pub(super) fn follow<const N: usize>(&self, lanes: u64, registers: &[Column<N>], from: &[usize], to: usize) {
        let (start, bounds) = from[1..].split_at(self.goal.len());
        // A cell leaves `unseen` as it enters `ahead`, so that holds each at most once.
        let (mut unseen, mut ahead) = ([0; WIDEST], [0_u16; SLOTS + 1]);
        for lane in bits_of(lanes).map(|lane| lane % N) {
            let mut waiting = 0;
            for (word, (&start, &bounds)) in start.iter().zip(bounds).enumerate() {
                let (start, within) = (registers[start].0[lane].get(), registers[bounds].0[lane].get());
                unseen[word] = within & !start;
                for bit in bits_of(within & start) {
                    ahead[waiting] = (64 * word + bit) as u16;
                    waiting += 1;
                }
            }
            let mut arrives = false;
            while waiting > 0 && !arrives {
                waiting -= 1;
                let cell = usize::from(ahead[waiting]);
                arrives = self.goal[cell / 64] >> (cell % 64) & 1 == 1;
                for &other in &self.next[self.starts[cell] as usize..self.starts[cell + 1] as usize] {
                    let word = &mut unseen[usize::from(other) / 64 % WIDEST];
                    ahead[waiting] = other;
                    waiting += (*word >> (other % 64) & 1) as usize;
                    *word &= !(1 << (other % 64));
                }
            }
            registers[to].0[lane].set(u64::from(arrives).wrapping_neg());
        }
    }
}
