//! Steps and straight lines across a board.

use super::{Board, CellSet, Way};

/// Offsets stay within this, far off any board, so that their sums cannot overflow.
const FARTHEST: i64 = 1 << 60;

/// The greatest common divisor, which is never negative.
pub(crate) fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

impl Board {
    /// The way that goes so many columns to the right and rows down, on a grid.
    pub(crate) fn step(&self, columns: i64, rows: i64) -> Option<Way> {
        let mut way = self.grid?.way(columns, rows).within(&self.cells);
        if let length @ 2.. = gcd(columns.into(), rows.into()) as i64 {
            way.runs = vec![(self.step(columns / length, rows / length)?, length as usize)];
        }
        Some(way)
    }

    /// One step and then another, as one, unless they lead back. On a grid it does not matter what lies between.
    pub(crate) fn sum(&self, first: &Way, second: &Way) -> Option<Way> {
        let Some(((a, b), grid)) = first.offset.zip(second.offset).zip(self.grid) else {
            return Some(first.then(second)).filter(|way| way.steps().all(|(from, to)| from != to));
        };
        let [right, down] = [a.0 + b.0, a.1 + b.1].map(|offset| offset.clamp(-FARTHEST, FARTHEST));
        self.step(right, down).filter(|_| grid.wrapped(right, down) != (0, 0))
    }

    /// A way that goes on over holes to the next cell of its line.
    pub(crate) fn over_holes(&self, way: &Way) -> Way {
        let Some(((right, down), grid)) = way.offset.zip(self.grid) else { return way.clone() };
        let line = grid.way(right, down);
        let step = |from| Some((from, line.walk(from).find(|&to| self.cells.contains(to))?));
        Way::new(self.slots(), self.cells.iter().filter_map(step))
    }

    /// Whether some cell of `from` reaches some cell of `to` by two walks that pass different cells. Each way comes
    /// with the most steps that it takes.
    pub(crate) fn has_two_walks(&self, ways: &[(Way, usize)], from: &CellSet, to: &CellSet) -> bool {
        from.iter().any(|from| {
            let mut first: Vec<Option<(&Way, usize)>> = vec![None; self.slots()];
            ways.iter().any(|(way, most)| {
                way.walk(from).take(*most).enumerate().filter(|(_, end)| to.contains(*end)).any(|(passed, end)| {
                    let (known, count) = *first[end.index()].get_or_insert((way, passed));
                    count != passed || known != way && !known.walk(from).take(count).eq(way.walk(from).take(count))
                })
            })
        })
    }
}
