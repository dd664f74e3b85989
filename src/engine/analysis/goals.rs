//! Goals that more of one's own pieces can never undo, spelt out as the sets of cells that reach them.

use crate::board::{Cell, CellSet, Colour, Way, bits_of};
use crate::language::Description;
use crate::language::description::Verdict;
use crate::language::tree::{Expr, Operator, Term};
use crate::limits;

/// Something holds once all the cells of any one of these masks are owned.
type Sets = Vec<u64>;

/// The ways to make some `win` line hold by adding pieces on `cells` to `owned`, each as a mask with bit `i` for
/// `cells[i]`. `None` unless the lines depend on the colour's own pieces alone, and the ways are few enough.
pub(in crate::engine) fn winning_sets(
    description: &Description,
    colour: Colour,
    owned: &CellSet,
    cells: &[Cell],
) -> Option<Vec<u64>> {
    let mut pieces = vec![Sets::new(); description.board.slots()];
    owned.iter().for_each(|cell| pieces[cell.index()] = vec![0]);
    cells.iter().enumerate().for_each(|(bit, cell)| pieces[cell.index()] = vec![1 << bit]);
    let mut goals = Goals { colour, pieces, work: limits::WINNING_SET_WORK };
    let ends = description.ends.iter().zip(&description.side(colour).ends);
    let each: Option<Vec<Sets>> =
        ends.filter(|(end, _)| end.verdict == Verdict::Win).map(|(_, goal)| goals.truth(goal)).collect();
    goals.tidy(each?.concat())
}

struct Goals {
    colour: Colour,
    /// What it takes to own each slot.
    pieces: Vec<Sets>,
    /// The steps left before giving up.
    work: usize,
}

impl Goals {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.work = self.work.checked_sub(work)?;
        Some(())
    }

    /// Drops repeats and, while that is cheap, sets that hold another. They are harmless but slow.
    fn tidy(&mut self, mut sets: Sets) -> Option<Sets> {
        self.spend(sets.len())?;
        sets.sort_unstable_by_key(|&set| (set.count_ones(), set));
        sets.dedup();
        let (mut kept, tried) = (Sets::new(), (4_000_000 / sets.len().max(1)).min(1024));
        for set in sets {
            if !kept.iter().take(tried).any(|smaller| smaller & !set == 0) {
                kept.push(set);
            }
        }
        Some(kept)
    }

    fn both(&mut self, a: &Sets, b: &Sets) -> Option<Sets> {
        self.spend(a.len().saturating_mul(b.len()))?;
        self.tidy(a.iter().flat_map(|a| b.iter().map(move |b| a | b)).collect())
    }

    fn truth(&mut self, expr: &Expr) -> Option<Sets> {
        match expr.term() {
            Term::Truth(truth) => Some(vec![0; usize::from(*truth)]),
            Term::Any(set) => Some(self.set(set)?.concat()),
            Term::Binary(Operator::Or, a, b) => Some([self.truth(a)?, self.truth(b)?].concat()),
            Term::Binary(Operator::And, a, b) => {
                let (a, b) = (self.truth(a)?, self.truth(b)?);
                self.both(&a, &b)
            }
            Term::Connects { within, sides, least, ways } => {
                let within = self.set(within)?;
                let sides: Vec<&CellSet> = sides.iter().map(Expr::as_cells).collect::<Option<_>>()?;
                self.connections(&within, &sides, *least, ways)
            }
            _ => None,
        }
    }

    /// What it takes for each slot to be in the set.
    fn set(&mut self, expr: &Expr) -> Option<Vec<Sets>> {
        self.spend(self.pieces.len())?;
        let mut slots = vec![Sets::new(); self.pieces.len()];
        match expr.term() {
            Term::Pieces(colour) if *colour == self.colour => slots.clone_from(&self.pieces),
            Term::Cells(cells) => cells.iter().for_each(|cell| slots[cell.index()].push(0)),
            Term::Binary(Operator::Difference, set, without) => {
                slots = self.set(set)?;
                without.as_cells()?.iter().for_each(|cell| slots[cell.index()].clear());
            }
            Term::Binary(operator, a, b) => {
                for (slot, (a, b)) in slots.iter_mut().zip(self.set(a)?.into_iter().zip(self.set(b)?)) {
                    *slot = if *operator == Operator::Union { self.tidy([a, b].concat())? } else { self.both(&a, &b)? };
                }
            }
            Term::Shift(set, ways) => {
                let set = self.set(set)?;
                for (from, to) in ways.iter().flat_map(Way::steps) {
                    self.spend(set[from.index()].len())?;
                    slots[to.index()].extend(&set[from.index()]);
                }
            }
            _ => return None,
        }
        Some(slots)
    }

    fn connections(&mut self, within: &[Sets], sides: &[&CellSet], least: usize, ways: &[Way]) -> Option<Sets> {
        let is_plain = |(slot, own): (&Sets, &Sets)| slot.is_empty() || slot == own;
        let is_two_way = ways.iter().all(|way| ways.contains(&way.reversed()));
        if !within.iter().zip(&self.pieces).all(is_plain)
            || !is_two_way
            || !(2..=sides.len()).contains(&least)
            || sides.len() > 8
        {
            return None;
        }
        let mask = |cells: &CellSet| cells.iter().flat_map(|cell| &within[cell.index()]).fold(0, |all, bit| all | bit);
        let beside = |cells: &CellSet| ways.iter().fold(CellSet::default(), |all, way| &all | &way.shift(cells));
        let owned: CellSet = (0..within.len()).filter(|&slot| within[slot] == [0]).map(Cell::at).collect();
        let mut links = Links { beside: [0; 64], found: Sets::new(), work: self.work };
        let mut touching = vec![0; sides.len()];
        for cell in (0..within.len()).filter(|&slot| !within[slot].is_empty()).map(Cell::at) {
            // A cell brings along the owned groups that it touches.
            let mut group = CellSet::from(cell);
            while let Some(more) = Some(&(&beside(&group) & &owned) - &group).filter(|more| !more.is_empty()) {
                group = &group | &more;
            }
            let touched: Vec<usize> = (0..sides.len()).filter(|&side| !(sides[side] & &group).is_empty()).collect();
            match within[cell.index()][0] {
                0 if touched.len() >= least => return Some(vec![0]),
                0 => {}
                bit => {
                    links.beside[bit.trailing_zeros() as usize] = mask(&beside(&group));
                    touched.into_iter().for_each(|side| touching[side] |= bit);
                }
            }
        }
        for chosen in (0..1_u64 << sides.len()).filter(|chosen| chosen.count_ones() as usize == least) {
            let sides: Vec<u64> = bits_of(chosen).map(|side| touching[side]).collect();
            links.walk(0, sides[0], sides[0], &sides[1..])?;
        }
        self.work = links.work;
        Some(links.found)
    }
}

/// Lists the chains that join sides, without detours.
struct Links {
    beside: [u64; 64],
    found: Sets,
    work: usize,
}

impl Links {
    /// Lengthens `chain` by one of `steps` toward `sides[0]`. A cell of `near` could have been reached sooner.
    fn walk(&mut self, chain: u64, near: u64, steps: u64, sides: &[u64]) -> Option<()> {
        for bit in bits_of(steps & !chain) {
            self.work = self.work.checked_sub(1)?;
            let longer = chain | 1 << bit;
            match sides.iter().position(|side| side & longer == 0) {
                None => self.found.push(longer),
                Some(0) => self.walk(longer, near | self.beside[bit], self.beside[bit] & !near, sides)?,
                Some(next) => {
                    let near = bits_of(longer).fold(0, |near, bit| near | self.beside[bit]);
                    self.walk(longer, near, near, &sides[next..])?;
                }
            }
        }
        Some(())
    }
}
