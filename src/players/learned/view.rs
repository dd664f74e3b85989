//! A network's inputs at one position, from which those of the positions near it cost only their differences.

use super::layout::{Feed, Sight};
use super::network::{Floats, Head, Network, ONE, Row, each_unit};
use super::numbers::Seen;
use super::terms::TermValues;
use crate::board::{Colour, bits_of};
use crate::engine::{Position, Seat, in_vectors};

/// The inputs by one sight.
#[derive(Clone)]
struct Inputs {
    words: Vec<u64>,
    levels: Vec<u32>,
    /// Each pattern's row.
    rows: Vec<u32>,
    sum: Row,
    /// Whether the view has moved on since.
    is_stale: bool,
}

/// Amounts by index, of which few are not 0 at a time.
struct Tally {
    amounts: Vec<u32>,
    /// The first `count` are the indices that have one, and some that had.
    listed: Vec<u32>,
    count: usize,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, index: u32, amount: u32) {
        let old = self.amounts[index as usize];
        self.listed[self.count] = index;
        self.count += usize::from(old == 0);
        self.amounts[index as usize] = old.wrapping_add(amount);
    }

    /// Adds a multiple of each amount. Its locals stay in registers.
    #[inline(always)]
    fn add_all(&mut self, each: &[(u32, u32)], times: u32) {
        let (amounts, listed, mut count) = (&mut self.amounts[..], &mut self.listed[..], self.count);
        for &(index, amount) in each {
            let old = amounts[index as usize];
            listed[count] = index;
            count += usize::from(old == 0);
            amounts[index as usize] = old.wrapping_add(amount.wrapping_mul(times));
        }
        self.count = count;
    }
}

/// The changes between two positions.
struct Changes {
    channels: Tally,
    patterns: Tally,
    /// The rows exchanged so far.
    touched: u64,
}

pub(super) struct View<'a> {
    network: &'a Network,
    inputs: Vec<Inputs>,
    /// The position that it is at. Its terms are only those last read, which are as good a place to start from.
    words: Vec<u64>,
    terms: TermValues,
    moves: u32,
    changes: Changes,
}

impl<'a> View<'a> {
    pub fn new(network: &'a Network) -> View<'a> {
        let (wiring, layout) = (&*network.wiring, &network.wiring.layout);
        let mut sum = Row::default();
        let ramps = layout.numbers.iter().flat_map(|number| number.rows(0));
        ramps.for_each(|row| sum.exchange(&Row::default(), &network.rows[row as usize]));
        let blank = Inputs {
            words: vec![0; wiring.sights[0].planes.len()],
            levels: vec![0; layout.numbers.len()],
            rows: layout.patterns.iter().map(|pattern| pattern.first).collect(),
            sum,
            is_stale: false,
        };
        let tally = |size: usize, most: usize| Tally { amounts: vec![0; size], listed: vec![0; most + 1], count: 0 };
        let changes = Changes {
            channels: tally(wiring.channels.len(), 64 * blank.words.len() + blank.levels.len()),
            patterns: tally(layout.patterns.len(), wiring.channels.iter().map(Vec::len).sum()),
            touched: 0,
        };
        let (inputs, words) = (vec![blank; wiring.sights.len()], vec![0; wiring.game.packing().words]);
        View { network, inputs, words, terms: TermValues::default(), moves: 0, changes }
    }

    pub fn touched(&self) -> u64 {
        self.changes.touched
    }

    #[inline]
    pub fn move_to(&mut self, position: &Position) {
        self.words.copy_from_slice(position.packed());
        self.moves = position.moves_made();
        self.inputs.iter_mut().for_each(|inputs| inputs.is_stale = true);
    }

    #[inline(always)]
    fn sight(&self, head: usize) -> usize {
        usize::from(head / 2 == 1 && self.inputs.len() > 1)
    }

    /// Turns a head's value into the first seat's, and back. `near` is any position with the same seats.
    #[inline(always)]
    pub fn sign(&self, head: usize, near: &Position) -> f32 {
        if (near.colour(Seat::First) == Colour::First) == (self.sight(head) == 0) { 1.0 } else { -1.0 }
    }

    /// The rows that make up a position's sum. That of a blank pattern is always 0, and is left out.
    pub fn active(&mut self, position: &Position) -> Vec<u32> {
        let (wiring, sight) = (&*self.network.wiring, self.sight(Head::index(position)));
        self.move_to(position);
        self.terms = wiring.terms.read(&wiring.game, position);
        self.catch_up(sight);
        let (layout, inputs) = (&wiring.layout, &self.inputs[sight]);
        let ramps = || layout.numbers.iter().zip(&inputs.levels).map(|(number, &level)| number.rows(level));
        let (mut rows, mut count) = (vec![0; inputs.rows.len() + ramps().map(|ramp| ramp.len()).sum::<usize>()], 0);
        for (&row, pattern) in inputs.rows.iter().zip(&layout.patterns) {
            rows[count] = row.min(layout.rows - 1);
            count += usize::from(row != pattern.first);
        }
        rows.truncate(count);
        ramps().for_each(|ramp| rows.extend(ramp));
        rows
    }

    /// The first seat's expected result in a game that is not over.
    #[inline]
    pub fn value(&mut self, position: &Position) -> f32 {
        let (wiring, head) = (&*self.network.wiring, Head::index(position));
        let terms = &wiring.terms.read(&wiring.game, position);
        let value = self.output(Seen { words: position.packed(), terms, moves: position.moves_made() }, head);
        // Whoever may swap takes the better colour.
        if position.offers_swap() { -value.abs() } else { self.sign(head, position) * value }
    }

    /// A head's value, before its `sign`.
    pub fn output(&mut self, seen: Seen<'_>, head: usize) -> f32 {
        let (sight, head) = (self.sight(head), &self.network.heads[head]);
        self.terms = *seen.terms;
        self.catch_up(sight);
        in_vectors(
            #[inline(always)]
            || head.value(&head.hidden(&self.sum_at(sight, seen))),
        )
    }

    pub fn draw(&mut self, position: &Position) -> f32 {
        let (wiring, head) = (&*self.network.wiring, Head::index(position));
        let terms = &wiring.terms.read(&wiring.game, position);
        let sum = self.sum_at(self.sight(head), Seen { words: position.packed(), terms, moves: position.moves_made() });
        self.network.heads[head].draw(&self.network.heads[head].hidden(&sum))
    }

    #[inline(always)]
    fn sum_at(&mut self, sight: usize, seen: Seen<'_>) -> Floats {
        let reading = (self.network, &self.network.wiring.sights[sight]);
        let sum = self.inputs[sight].sum_at::<false>(reading, seen, &mut self.changes);
        each_unit(|unit| f32::from(sum.0[unit]) * (1.0 / ONE))
    }

    #[inline]
    fn catch_up(&mut self, sight: usize) {
        let (inputs, reading) = (&mut self.inputs[sight], (self.network, &self.network.wiring.sights[sight]));
        if std::mem::take(&mut inputs.is_stale) {
            let seen = Seen { words: &self.words, terms: &self.terms, moves: self.moves };
            inputs.sum = in_vectors(
                #[inline(always)]
                || inputs.sum_at::<true>(reading, seen, &mut self.changes),
            );
        }
    }
}

impl Inputs {
    /// The sum at another position. With `MOVES`, the inputs become that position's.
    #[inline(always)]
    fn sum_at<const MOVES: bool>(
        &mut self,
        (network, sight): (&Network, &Sight),
        seen: Seen<'_>,
        Changes { channels, patterns, touched }: &mut Changes,
    ) -> Row {
        let (wiring, table, mut sum) = (&*network.wiring, &network.rows[..], self.sum);
        // A given position may fill a cell in a way that play never does, and so point past a table.
        let last = table.len().checked_sub(1).expect("a layout has a row");
        let row = |index: u32| &table[(index as usize).min(last)];
        let mut feed = |(channel, unit): Feed, change: u32| channels.add(channel, change.wrapping_mul(unit));
        for (old, (word, feeds)) in self.words.iter_mut().zip(&sight.planes) {
            let new = seen.words[*word];
            for bit in bits_of(*old ^ new) {
                feed(feeds[bit % 64], if new >> bit & 1 == 1 { 1 } else { u32::MAX });
            }
            if MOVES {
                *old = new;
            }
        }
        for ((old, number), &(origin, fed)) in self.levels.iter_mut().zip(&wiring.layout.numbers).zip(&sight.origins) {
            let new = number.level(origin.read(&wiring.game, seen));
            if new == *old {
                continue;
            }
            for step in new.min(*old)..new.max(*old) {
                match (step >= number.usual) == (new > *old) {
                    true => sum.exchange(&Row::default(), row(number.ramp + step)),
                    false => sum.exchange(row(number.ramp + step), &Row::default()),
                }
            }
            *touched += 4 + u64::from(new.abs_diff(*old));
            feed(fed, number.coarse(new).wrapping_sub(number.coarse(*old)));
            if MOVES {
                *old = new;
            }
        }
        let is_single = channels.count == 1;
        for &channel in &channels.listed[..std::mem::take(&mut channels.count)] {
            let change = std::mem::take(&mut channels.amounts[channel as usize]);
            let uses = if change == 0 { &[] } else { &wiring.channels[channel as usize][..] };
            *touched += uses.len() as u64 * if is_single { 1 } else { 2 };
            if is_single && !MOVES {
                for &(pattern, weight) in uses {
                    let old = self.rows[pattern as usize];
                    sum.exchange(row(old), row(old.wrapping_add(change.wrapping_mul(weight))));
                }
            } else {
                patterns.add_all(uses, change);
            }
        }
        let (rows, shifts) = (&mut self.rows[..], &mut patterns.amounts[..]);
        for &pattern in &patterns.listed[..std::mem::take(&mut patterns.count)] {
            let (old, shift) = (rows[pattern as usize], std::mem::take(&mut shifts[pattern as usize]));
            sum.exchange(row(old), row(old.wrapping_add(shift)));
            if MOVES {
                rows[pattern as usize] = old.wrapping_add(shift);
            }
        }
        sum
    }
}
