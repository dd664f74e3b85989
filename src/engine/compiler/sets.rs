//! Sets of cells as words: steps, rays, floods and paths.

use super::builder::{Builder, ONES, Word, Words, ZERO};
use super::{Compiler, Frame};
use crate::board::{CellSet, Class, Way};
use crate::engine::machine::{Beam, Code, Flow, Hop, Operation, Pathfinder, Routine, hops};
use std::sync::Arc;

impl Compiler<'_> {
    pub(super) fn width(&self) -> usize {
        self.plan.fields.width
    }

    pub(super) fn cells(&mut self, cells: &CellSet) -> Words {
        (0..self.width()).map(|word| self.code.constant(cells.word(word))).collect()
    }

    pub(super) fn no_cells(&self) -> Words {
        Words::from_elem(ZERO, self.width())
    }

    /// The set of the cell with this index.
    pub(super) fn cell(&mut self, index: Word) -> Words {
        (0..self.width() as u64).map(|word| self.code.bit(index, 64 * word)).collect()
    }

    /// The index of a set's only cell.
    pub(super) fn index(&mut self, cell: &[Word]) -> Word {
        (0..).zip(cell).fold(ZERO, |index, (at, &word)| {
            let within = self.code.with_constant(Code::Index, word, 64 * at);
            self.code.or(index, within)
        })
    }

    pub(super) fn count(&mut self, set: &[Word]) -> Word {
        set.iter().fold(ZERO, |total, &word| {
            let count = self.code.plain(Code::Count, &[word]);
            self.code.add(total, count)
        })
    }

    pub(super) fn meets(&mut self, a: &[Word], b: &[Word]) -> Word {
        let both = self.code.each(a, b, Builder::and);
        self.code.any(&both)
    }

    pub(super) fn first(&mut self, set: &[Word]) -> Words {
        let lowest = |(at, &word): (usize, &Word)| {
            let (lowest, earlier) = (self.code.plain(Code::Lowest, &[word]), self.code.any(&set[..at]));
            self.code.without(lowest, earlier)
        };
        set.iter().enumerate().map(lowest).collect()
    }

    fn hops(&mut self, ways: &[Way]) -> Arc<[Hop]> {
        self.hops.entry(ways.to_vec()).or_insert_with(|| hops(ways).into()).clone()
    }

    pub(super) fn shift(&mut self, set: &[Word], ways: &[Way]) -> Words {
        let mut shifted = self.no_cells();
        for hop in self.hops(ways).iter() {
            let part = self.code.shift(set[hop.from], hop.by, hop.mask);
            shifted[hop.to] = self.code.or(shifted[hop.to], part);
        }
        shifted
    }

    /// The cells reached, and every cell beside one of them.
    pub(super) fn flood(&mut self, from: &[Word], within: &[Word], ways: &[Way]) -> (Words, Words) {
        let width = self.width();
        let flow = self.flows.entry(ways.to_vec()).or_insert_with(|| Arc::new(Flow::new(ways, width))).clone();
        let results = self.code.call(Routine::Flood(flow), &[from, within].concat(), 2 * width);
        (results[..width].into(), results[width..].into())
    }

    pub(super) fn ray(&mut self, from: &[Word], through: &[Word], way: &Way) -> Words {
        let (ways, board) = (std::slice::from_ref(way), &self.plan.description.board);
        if from.iter().all(|&word| word == ZERO) {
            return self.no_cells();
        }
        let doublings = *self.doublings.entry(way.clone()).or_insert_with(|| {
            board.cells().iter().map(|cell| way.walk(cell).count()).max().unwrap_or(0).next_power_of_two().ilog2()
        });
        if let (&[from], &[through], &[hop]) = (from, through, &*self.hops(ways)) {
            let code = if hop.by < 0 { Code::RayRight } else { Code::RayLeft };
            let ray =
                Operation { code, by: hop.by.unsigned_abs() as u8, small: [doublings as u8, 0], constant: hop.mask };
            return Words::from_elem(self.code.compute(ray, &[from, through]), 1);
        } else if let Some(beam) = Beam::new(way, from.len(), doublings) {
            return self.code.call(Routine::Ray(beam.into()), &[from, through].concat(), from.len());
        }
        let within = self.code.each(from, through, Builder::or);
        self.flood(from, &within, ways).1
    }

    pub(super) fn between(&mut self, from: &[Word], to: &[Word], ways: &[Way], frame: &Frame) -> Words {
        self.code.call(Routine::Between(self.plan.walks(ways)), &[&[frame.here], from, to].concat(), self.width())
    }

    pub(super) fn connects(
        &mut self,
        within: &[Word],
        sides: &[Words],
        least: usize,
        ways: &[Way],
        frame: &Frame,
    ) -> Word {
        // `touched[n]` says that the cells touch more than n sides; at first as a whole, then group by group.
        let mut touched = vec![ZERO; least];
        for side in sides {
            let touches = self.meets(within, side);
            for count in (0..least).rev() {
                let one_more = self.code.and(if count == 0 { ONES } else { touched[count - 1] }, touches);
                touched[count] = self.code.or(touched[count], one_more);
            }
        }
        // A flood costs nothing in lanes that are left out.
        let possible = self.code.and(frame.here, touched[least - 1]);
        let joined = self.only_if(possible, frame, |compiler, _| {
            // An end mostly finds no path, and a flood shows that sooner. A move mostly asks that one be left open.
            if let ([one, other], 2, Some(_)) = (sides, least, frame.moving)
                && let Some((start, finder)) = compiler.pathfinder(one, other, ways)
            {
                return compiler.code.call(Routine::Pathfinder(finder), &[&[possible], start, within].concat(), 1)[0];
            }
            let within = compiler.code.only(possible, within);
            if least == sides.len() {
                let (last, others) = (&sides[least - 1], &sides[..least - 1]);
                let groups = others.iter().fold(within, |groups, side| compiler.flood(side, &groups, ways).0);
                return compiler.meets(&groups, last);
            }
            let mut touched = vec![compiler.no_cells(); least];
            for side in sides {
                let (groups, _) = compiler.flood(side, &within, ways);
                for count in (0..least).rev() {
                    let one_more = if count == 0 {
                        groups.clone()
                    } else {
                        compiler.code.each(&touched[count - 1], &groups, Builder::and)
                    };
                    touched[count] = compiler.code.each(&touched[count], &one_more, Builder::or);
                }
            }
            compiler.code.any(&touched[least - 1])
        });
        self.code.and(possible, joined)
    }

    /// The side to start from and the way to the other, if one side is fixed and the board is wide with edges or links.
    fn pathfinder<'s>(
        &self,
        one: &'s [Word],
        other: &'s [Word],
        ways: &[Way],
    ) -> Option<(&'s [Word], Arc<Pathfinder>)> {
        let board = &self.plan.description.board;
        if self.width() <= 2 || board.cells().iter().all(|cell| board.class(cell) == Class::Tile) {
            return None;
        }
        [(one, other), (other, one)].into_iter().find_map(|(start, goal)| {
            let goal = goal.iter().map(|&word| self.code.value(word)).collect::<Option<_>>()?;
            Some((start, Arc::new(Pathfinder::new(ways, goal))))
        })
    }

    /// Searches outward from `from` until it reaches `to`. Gives whether it did, the cost, and the cells of
    /// `over` at that cost, one less and two less. Costs are kept modulo 3, since those of neighbours differ by 1 at most.
    pub(super) fn layers(
        &mut self,
        [from, to, free, over]: &[Words; 4],
        ways: &[Way],
        frame: &Frame,
    ) -> (Word, Word, [Words; 3]) {
        let width = self.width();
        let (reached, border) = self.flood(from, free, ways);
        let (arrived, open) = (self.meets(&reached, to), self.code.each(over, free, Builder::without));
        let border = self.code.each(&border, from, Builder::or);
        let going = self.code.without(frame.here, arrived);
        let mut carried = [&[arrived, ZERO][..], &open, &border, &vec![ZERO; 3 * width]].concat();
        self.repeat(going, &mut carried, |compiler, going, carried| {
            let (counts, sets) = carried.split_at_mut(2);
            let (open, rest) = sets.split_at_mut(width);
            let (border, layers) = rest.split_at_mut(width);
            let layer = compiler.code.each(border, open, Builder::and);
            let layer = compiler.code.only(going, &layer);
            let within = compiler.code.each(&layer, free, Builder::or);
            let (reached, beyond) = compiler.flood(&layer, &within, ways);
            border.copy_from_slice(&beyond);
            open.copy_from_slice(&compiler.code.each(open, &layer, Builder::without));
            layers.rotate_right(width);
            let oldest = compiler.code.each(&layers[..width], &layer, Builder::or);
            layers[..width].copy_from_slice(&oldest);
            counts[0] = compiler.meets(&reached, to);
            counts[1] = compiler.code.with_constant(Code::AddConstant, counts[1], 1);
            let grew = compiler.code.any(&layer);
            compiler.code.without(grew, counts[0])
        });
        (carried[0], carried[1], [2, 3, 4].map(|set| carried[2 + set * width..][..width].into()))
    }

    /// A shortest path, drawn from the far side back.
    pub(super) fn path(&mut self, sets: &[Words; 4], ways: &[Way], frame: &Frame) -> Words {
        let (width, [_, to, free, _]) = (self.width(), sets);
        let (arrived, cost, layers) = self.layers(sets, ways, frame);
        let (_, border) = self.flood(to, free, ways);
        let near = self.code.each(&border, to, Builder::or);
        let (found, costly) = (self.code.and(frame.here, arrived), self.code.any(&[cost]));
        let going = self.code.and(found, costly);
        let mut carried = [&[cost][..], &self.no_cells(), &near, &layers.concat()].concat();
        self.repeat(going, &mut carried, |compiler, going, carried| {
            let (cost, sets) = carried.split_at_mut(1);
            let (path, rest) = sets.split_at_mut(width);
            let (near, layers) = rest.split_at_mut(width);
            let offered = compiler.code.each(near, &layers[..width], Builder::and);
            let (_, index) = compiler.draw(going, &offered);
            let cell = compiler.cell(index);
            let cell = compiler.code.only(going, &cell);
            path.copy_from_slice(&compiler.code.each(path, &cell, Builder::or));
            let within = compiler.code.each(&cell, free, Builder::or);
            near.copy_from_slice(&compiler.flood(&cell, &within, ways).1);
            layers.rotate_left(width);
            cost[0] = compiler.code.add(cost[0], ONES);
            compiler.code.any(cost)
        });
        carried[1..=width].into()
    }

    /// How many bits some words hold, and the index of one that is drawn in the lanes of a mask.
    pub(super) fn draw(&mut self, mask: Word, words: &[Word]) -> (Word, Word) {
        let results =
            self.code.call(Routine::Draw, &[&[mask], words, &[ZERO][..usize::from(words.is_empty())]].concat(), 3);
        let is_fixed = words.iter().all(|&word| self.code.value(word).is_some());
        (if is_fixed { self.count(words) } else { results[0] }, results[1])
    }
}
