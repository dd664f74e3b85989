//! Solves races in which the cells that may be claimed depend on which are taken, as when stones fall.
//!
//! A move can then harm its maker, so there are no must-play regions. But the rules need only be run once for each
//! set of taken cells, and threats can be read off the winning sets.

use super::meter::{Halt, Meter};
use super::payoff::Range;
use super::table::{Entry, Table};
use crate::board::{Cell, CellSet, Colour, bits_of};
use crate::engine::{Game, Position, Race, absorb};
use crate::language::tree::UNIT;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Memory for one set of taken cells, with the map's slack and its growth.
const OPENING_BYTES: usize = 64;

/// One player's part of a position.
#[derive(Clone, Copy)]
struct Army {
    colour: Colour,
    /// The cells claimed since the root.
    claimed: u64,
    /// The cells that would complete a set, taken or not.
    threats: u64,
    /// The number of its sets that the other has not blocked.
    live: usize,
}

pub(super) struct Placing {
    game: Game,
    root: Position,
    /// The root's empty cells. Bit `i` of every mask stands for `cells[i]`.
    cells: Vec<Cell>,
    taken: CellSet,
    /// By colour and bit, the winning sets through that cell.
    through: [Vec<Vec<u64>>; 2],
    /// The mover and the other at the root.
    armies: [Army; 2],
    /// The cells that may be claimed next, by those claimed so far.
    openings: FxHashMap<u64, u64>,
    most_openings: usize,
    /// Results for the mover, from -1 to 1.
    table: Table,
}

impl Placing {
    pub fn new(game: &Game, root: &Position, mover: Colour, race: Race, bytes: usize) -> Placing {
        let Race { cells, sets, .. } = race;
        let through = sets.each_ref().map(|sets| {
            (0..cells.len()).map(|bit| sets.iter().copied().filter(|set| set >> bit & 1 == 1).collect()).collect()
        });
        let armies = [mover, mover.other()].map(|colour| {
            let sets = &sets[colour.index()];
            let threats = sets.iter().filter(|set| set.is_power_of_two()).fold(0, |all, set| all | set);
            Army { colour, claimed: 0, threats, live: sets.len() }
        });
        let taken = &game.pieces(root, mover) | &game.pieces(root, mover.other());
        let (openings, most_openings, table) =
            (FxHashMap::default(), bytes / 8 / OPENING_BYTES, Table::new(bytes / 8 * 7));
        Placing {
            game: game.clone(),
            root: root.clone(),
            cells,
            taken,
            through,
            armies,
            openings,
            most_openings,
            table,
        }
    }

    /// Settles whether the root's mover wins, or with `must_win` false at least draws, by claiming a cell that does
    /// not end the game. The range is the mover's.
    pub fn ask(&mut self, cell: Cell, must_win: bool, meter: &mut Meter) -> Result<Range<i64>, Halt> {
        let bit = self.cells.iter().position(|&empty| empty == cell).ok_or(Halt::Unfit)?;
        let (moved, next, _) = self.claim(self.armies[0], self.armies[1], bit);
        let need = i64::from(!must_win);
        let replies = self.openings(next, moved, meter)?;
        let theirs =
            if replies & next.threats != 0 { Range::exactly(1) } else { self.search(next, moved, need, meter)? };
        Ok(Range { low: -theirs.high * UNIT, high: -theirs.low * UNIT })
    }

    /// The cells that the mover may claim.
    #[inline]
    fn openings(&mut self, mover: Army, other: Army, meter: &mut Meter) -> Result<u64, Halt> {
        let claimed = mover.claimed | other.claimed;
        if let Some(&open) = self.openings.get(&claimed) {
            return Ok(open);
        }
        let taken = &self.taken | &bits_of(claimed).map(|bit| self.cells[bit]).collect();
        let cells = self.game.claimable(&self.root, mover.colour, &taken).ok_or(Halt::Unfit)?;
        meter.count(cells.len())?;
        let open =
            (0..self.cells.len()).filter(|&bit| cells.contains(self.cells[bit])).fold(0, |all, bit| all | 1 << bit);
        if self.openings.len() >= self.most_openings {
            self.openings.clear();
        }
        self.openings.insert(claimed, open);
        Ok(open)
    }

    /// Both armies after a claim, and a guess at how good it is.
    #[inline]
    fn claim(&self, mut mover: Army, mut other: Army, bit: usize) -> (Army, Army, i64) {
        let mut merit = 0;
        for set in self.through[other.colour.index()][bit].iter().filter(|&set| set & mover.claimed == 0) {
            other.live -= 1;
            merit += worth(set & !other.claimed);
        }
        mover.claimed |= 1 << bit;
        for set in self.through[mover.colour.index()][bit].iter().filter(|&set| set & other.claimed == 0) {
            let missing = set & !mover.claimed;
            mover.threats |= if missing.is_power_of_two() { missing } else { 0 };
            merit += worth(missing);
        }
        other.threats &= !(1 << bit);
        (mover, other, merit)
    }

    /// Settles whether a mover who cannot win at once gets `need`, which is 0 or 1.
    fn search(&mut self, mover: Army, other: Army, need: i64, meter: &mut Meter) -> Result<Range<i64>, Halt> {
        let mut range = Range { low: -i64::from(other.live > 0), high: i64::from(mover.live > 0) };
        if !range.straddles(need) {
            return Ok(range);
        }
        let old = self.table.get(key(mover, other)).copied();
        range = old.map_or(range, |old| old.range.and(range));
        if !range.straddles(need) {
            return Ok(range);
        }
        let before = meter.nodes();
        let mut open = self.openings(mover, other, meter)?;
        meter.spend(2)?;
        match (open & other.threats).count_ones() {
            0 => {}
            1 => open &= other.threats,
            _ => return Ok(Range::exactly(-1)),
        }
        let mut queue: SmallVec<[(i64, u8); 16]> = SmallVec::new();
        for bit in bits_of(open) {
            let (moved, next, merit) = self.claim(mover, other, bit);
            if next.threats == 0 || self.openings(next, moved, meter)? & next.threats == 0 {
                queue.push((
                    if old.is_some_and(|old| usize::from(old.hint) == bit) { i64::MAX } else { merit },
                    bit as u8,
                ));
            }
        }
        if queue.len() > 1 {
            for (merit, bit) in &mut queue {
                let moved = Army { claimed: mover.claimed | 1 << *bit, ..mover };
                if self.table.get(key(other, moved)).is_some_and(|entry| -entry.range.high >= need) {
                    *merit = i64::MAX;
                }
            }
        }
        queue.sort_unstable_by(|a, b| b.cmp(a));
        let (mut best, mut hint, mut halt) = (Range::exactly(-1), u16::MAX, None);
        for (_, bit) in queue {
            let (moved, next, _) = self.claim(mover, other, bit.into());
            hint = bit.into();
            match self.search(next, moved, 1 - need, meter) {
                Ok(theirs) => best = best.or(Range { low: -theirs.high, high: -theirs.low }),
                Err(broken) => halt = Some(broken),
            }
            if best.low >= need || halt.is_some() {
                best.high = 1;
                break;
            }
        }
        let (range, work) = (range.and(best), (meter.nodes() - before).ilog2() as u8);
        self.table.put(Entry { key: key(mover, other), range, hint, question: 0, depth: 0, work });
        halt.map_or(Ok(range), Err)
    }
}

/// A set is worth half as much for each cell that it lacks.
fn worth(missing: u64) -> i64 {
    (1 << 16) >> missing.count_ones().min(16)
}

fn key(mover: Army, other: Army) -> u64 {
    absorb(absorb(0, mover.claimed), other.claimed)
}
