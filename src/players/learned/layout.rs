//! Which inputs a network has, and which rows they choose.

use super::numbers::{LEVELS, Number, Origin, common_divisor, numbers};
use super::patterns::{Pattern, patterns};
use super::sample::Sample;
use super::terms::Terms;
use crate::engine::{Game, Node, Outcome, Position, Seat, Shape};
use crate::language::description::Verdict;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The share of a win's worth that depends on its margin.
const GREED: f32 = 0.4;
/// Real results are noisier than the network's own values, so they count for more where games are cheap and many:
/// where one lists fewer moves than this.
const CHEAP_GAME: f64 = 200.0;

/// It is stored with the weights, so that a later choice of inputs leaves old models as they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout {
    pub numbers: Vec<Number>,
    pub patterns: Vec<Pattern>,
    pub rows: u32,
    /// Where each slot goes when the second colour is to move, so that both colours share what they learn.
    turn: Option<Vec<u16>>,
    /// The usual lead in score of a winner, which is negative where the lowest wins, and 0 without a score.
    margin: f32,
    greed: f32,
    /// How much of a position's target is what came later.
    pub lambda: f32,
}

fn lead(game: &Game, position: &Position, seat: Seat) -> f32 {
    let score = |seat| game.score(position, seat).unwrap_or(0.0);
    (score(seat) - score(seat.other())) as f32
}

impl Layout {
    pub fn of(game: &Game, sample: &Sample) -> Layout {
        let turn = game.turned_round().map(|cells| cells.iter().map(|cell| cell.index() as u16).collect::<Vec<_>>());
        let mut rows = 1;
        let numbers = numbers(game, sample, turn.as_deref(), &mut rows);
        let patterns = patterns(game, (sample, turn.as_deref()), &numbers, &mut rows);
        let ends = sample.positions.iter().filter(|position| matches!(position.node(), Node::Over(_)));
        let leads: Vec<f32> = ends.map(|end| lead(game, end, Seat::First).abs()).collect();
        let is_lowest = game.description().ends.iter().any(|end| end.verdict == Verdict::LowestScore);
        let margin = leads.iter().sum::<f32>() / leads.len().max(1) as f32 * if is_lowest { -1.0 } else { 1.0 };
        let lambda = if sample.length * sample.width < CHEAP_GAME { 0.85 } else { 0.75 };
        Layout { numbers, patterns, rows, turn, margin, greed: GREED, lambda }
    }

    /// What a finished game is worth to the first seat. A wide win is worth more, which teaches far sooner.
    pub fn worth(&self, game: &Game, end: &Position, outcome: Outcome) -> f32 {
        let result = outcome.value(Seat::First) as f32;
        match outcome {
            Outcome::Win(seat) if self.margin != 0.0 => {
                result * (1.0 - self.greed / (1.0 + (lead(game, end, seat) / self.margin).max(0.0)))
            }
            _ => result,
        }
    }

    /// That of a win by the usual margin.
    pub fn usual_worth(&self) -> f32 {
        if self.margin == 0.0 { 1.0 } else { 1.0 - self.greed / 2.0 }
    }
}

/// A channel, and what one unit of an input adds to it.
pub(super) type Feed = (u32, u32);

/// How one colour reads a position.
pub(super) struct Sight {
    /// Each word that holds a bit for each cell, and what each bit feeds.
    pub planes: Vec<(usize, [Feed; 64])>,
    /// For each of the layout's numbers.
    pub origins: Vec<(Origin, Feed)>,
}

/// A layout, turned round so that a change of one input finds its patterns.
pub(super) struct Wiring {
    pub game: Game,
    pub layout: Layout,
    pub terms: Terms,
    /// What listing 8 moves costs, in moves made.
    pub listing: u64,
    /// One for both colours, or one for each.
    pub sights: Vec<Sight>,
    /// Patterns, with a weight in each. Inputs that count in the same ones share a channel, as a cell's colours do.
    pub channels: Vec<Vec<(u32, u32)>>,
}

impl Wiring {
    /// `None` if the layout reads something that the game lacks, or rows that it lacks itself.
    pub fn new(game: &Game, layout: Layout) -> Option<Wiring> {
        let (fields, slots, mut terms) = (&game.packing().all, game.board().slots(), Terms::of(game));
        let (first_number, origins) = (fields.len() * slots, Origin::all(game, &terms));
        let is_sound = |number: &Number| {
            origins.contains(&number.origin)
                && number.step > 0
                && number.usual < number.levels
                && number.levels <= LEVELS
                && number.ramp.checked_add(number.levels).is_some_and(|end| end <= layout.rows)
        };
        let fits = |turn: &Vec<u16>| turn.len() == slots && turn.iter().all(|&to| usize::from(to) < slots);
        (layout.rows > 0 && layout.numbers.iter().all(is_sound) && layout.turn.iter().all(fits)).then_some(())?;
        terms.used = layout.numbers.iter().filter_map(|it| it.origin.term()).fold(0, |used, term| used | 1 << term);

        let mut uses = vec![Vec::new(); first_number + layout.numbers.len()];
        for (index, pattern) in (0..).zip(&layout.patterns) {
            for &(input, weight) in &pattern.inputs {
                uses.get_mut(input as usize)?.push((index, weight));
            }
        }
        let (mut channels, mut known) = (Vec::new(), FxHashMap::default());
        let feed = |mut uses: Vec<(u32, u32)>| {
            let unit = uses.iter().fold(0, |unit, &(_, weight)| common_divisor(unit, weight.into())).max(1) as u32;
            uses.iter_mut().for_each(|(_, weight)| *weight /= unit);
            let channel = known.entry(uses).or_insert_with_key(|uses| {
                channels.push(uses.clone());
                channels.len() as u32 - 1
            });
            (*channel, unit)
        };
        let (feeds, partners): (Vec<Feed>, _) = (uses.into_iter().map(feed).collect(), game.exchanged_fields());
        let sight = |turn: Option<&Vec<u16>>| {
            let input = |field: usize, slot: usize| match turn {
                _ if slot >= slots => (0, 0),
                Some(turn) => feeds[partners[field] * slots + usize::from(turn[slot])],
                None => feeds[field * slots + slot],
            };
            let sets = fields.iter().enumerate().filter(|(_, field)| field.shape == Shape::Cells);
            let words = sets.flat_map(|(index, field)| field.words.clone().enumerate().map(move |it| (index, it)));
            let plane = |(field, (nth, word)): (usize, (usize, usize))| {
                (word, std::array::from_fn(|bit| input(field, 64 * nth + bit)))
            };
            let origins = layout.numbers.iter().map(|it| turn.map_or(it.origin, |to| it.origin.exchanged(game, to)));
            let origins = origins.zip(feeds[first_number..].iter().copied()).collect();
            Sight { planes: words.map(plane).collect(), origins }
        };
        let sights = [None].into_iter().chain(layout.turn.iter().map(Some)).map(sight).collect();
        let listing = if game.weight().draws > 1.0 || game.weight().lists { 1 } else { 0 };
        Some(Wiring { game: game.clone(), layout, terms, listing, sights, channels })
    }
}
