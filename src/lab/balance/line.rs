//! The settings that differ in one parameter alone, what is known of them, and which to measure next.

use super::crossing::{Crossing, Reading};
use crate::Setting;
use crate::lab::Estimate;
use std::collections::BTreeSet;

/// A line of at most so many values is measured at each. A longer one begins with `FIRST` of them, evenly spread.
const SHORT: usize = 7;
const FIRST: usize = 5;
/// The fairest value is looked for within so many of the crossing.
const NEAR: usize = 20;

pub(super) struct Line {
    /// The settings of the other varied parameters.
    pub others: Vec<(String, Setting)>,
    values: usize,
    is_ordered: bool,
    /// Whether the first seat gains along it, where the rules tell.
    rises: Option<bool>,
    readings: Vec<Reading>,
    crossing: Option<Crossing>,
    /// The places that failed, or that broke a constraint when they were last measured.
    pub barred: BTreeSet<usize>,
}

impl Line {
    pub fn new(others: Vec<(String, Setting)>, values: usize, is_ordered: bool, rises: Option<bool>) -> Line {
        Line { others, values, is_ordered, rises, readings: Vec::new(), crossing: None, barred: BTreeSet::new() }
    }

    pub fn first_places(&self) -> Vec<usize> {
        match self.is_ordered && self.values > SHORT {
            true => (0..FIRST).map(|index| index * (self.values - 1) / (FIRST - 1)).collect(),
            false => (0..self.values).collect(),
        }
    }

    pub fn add(&mut self, reading: Reading) {
        self.readings.push(reading);
    }

    /// Takes in the readings that were added.
    pub fn refit(&mut self) {
        let may_cross = self.is_ordered && self.values > 1 && (self.values > SHORT || self.rises.is_some());
        self.crossing = may_cross.then(|| Crossing::fit(self.values, &self.readings, self.rises)).flatten();
    }

    /// How far from a half a place's score seems to be.
    pub fn unevenness(&self, place: usize) -> f64 {
        if let Some(crossing) = &self.crossing {
            return crossing.unevenness(place);
        }
        let here = self.readings.iter().filter(|reading| reading.place == place);
        let (points, games) = here.fold((0.0, 0.0), |sum, it| (sum.0 + it.score * it.games, sum.1 + it.games));
        if games > 0.0 { (points / games - 0.5).abs() } else { 1.0 }
    }

    fn nearest(&self, place: f64) -> usize {
        (place.round().max(0.0) as usize).min(self.values - 1)
    }

    /// The places that may be the answer, the fairest first.
    pub fn ranked(&self) -> Vec<usize> {
        let middle = self.crossing.as_ref().map(|crossing| self.nearest(crossing.quantile(0.5)));
        let near = middle.into_iter().flat_map(|it| it.saturating_sub(NEAR)..self.values.min(it + NEAR + 1));
        let places: BTreeSet<usize> = self.readings.iter().map(|reading| reading.place).chain(near).collect();
        let mut places: Vec<_> =
            places.difference(&self.barred).map(|&place| (self.unevenness(place), place)).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        places.into_iter().map(|(_, place)| place).collect()
    }

    /// About so many places that would tell most.
    pub fn next_places(&self, count: usize) -> BTreeSet<usize> {
        let mut places: BTreeSet<usize> = match &self.crossing {
            Some(crossing) => {
                (0..count).map(|index| self.nearest(crossing.quantile((index as f64 + 0.5) / count as f64))).collect()
            }
            None => {
                let (ranked, measured) = (self.ranked(), || self.readings.iter().map(|reading| reading.place));
                // Halfway from the best to each of its measured neighbours.
                let gaps = ranked.first().into_iter().flat_map(|&best| {
                    let sides = [measured().filter(|&it| it < best).max(), measured().filter(|&it| it > best).min()];
                    sides.into_iter().flatten().filter(move |it| it.abs_diff(best) > 1).map(move |it| (it + best) / 2)
                });
                ranked.iter().copied().take(count).chain(gaps).collect()
            }
        };
        places.retain(|place| !self.barred.contains(place));
        places.extend(self.ranked().first().filter(|_| places.is_empty()));
        places
    }

    /// The place at which the seats are even, if that is within the line.
    pub fn even_at(&self) -> Option<Estimate> {
        let (crossing, last) = (self.crossing.as_ref()?, (self.values - 1) as f64);
        let [low, mean, high] = [0.025, 0.5, 0.975].map(|chance| crossing.quantile(chance));
        // Where in a gap between two values it lies is only the curves' guess.
        let (low, high) = if low.ceil() > high { (low.floor(), high.ceil()) } else { (low, high) };
        let has = |test: fn(f64) -> bool| self.readings.iter().any(|reading| test(reading.score));
        let is_seen = has(|score| score >= 0.5) && has(|score| score <= 0.5);
        (is_seen && (0.0..=last).contains(&mean)).then_some(Estimate { mean, low, high })
    }
}
