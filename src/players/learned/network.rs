//! The network as a search reads it. Its rows are whole numbers, so a sum is the same in whatever order it was made.

use super::HIDDEN;
use super::layout::Wiring;
use crate::engine::{Node, Position};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A weight of 1, once it is rounded.
pub(super) const ONE: f32 = 512.0;
/// The slope of a hidden unit below 0.
pub(super) const LEAK: f32 = 0.05;
/// One for each colour that may be to move, and for both; before the dice and after them.
pub(super) const HEADS: usize = 6;

pub(super) type Floats = [f32; HIDDEN];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Row(pub [i16; HIDDEN]);

impl Row {
    #[inline(always)]
    pub fn exchange(&mut self, old: &Row, new: &Row) {
        for unit in 0..HIDDEN {
            self.0[unit] = self.0[unit].wrapping_add(new.0[unit]).wrapping_sub(old.0[unit]);
        }
    }
}

/// From the sum of the rows to the outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Head {
    pub bias: Floats,
    pub value: Floats,
    pub draw: Floats,
    pub draw_bias: f32,
}

/// Unlike `array::from_fn`, it is sure to be inlined, and so to run in vectors.
#[inline(always)]
pub(super) fn each_unit(of: impl Fn(usize) -> f32) -> Floats {
    let mut all = [0.0; HIDDEN];
    for (unit, one) in all.iter_mut().enumerate() {
        *one = of(unit);
    }
    all
}

/// Added up by halves, which any processor does alike and in vectors.
#[inline(always)]
pub(super) fn dot(a: &Floats, b: &Floats) -> f32 {
    let mut parts = each_unit(|unit| a[unit] * b[unit]);
    for width in [16, 8, 4, 2, 1] {
        for at in 0..width {
            parts[at] += parts[at + width];
        }
    }
    parts[0]
}

#[inline(always)]
fn squash(raw: f32) -> f32 {
    raw / (1.0 + raw * raw).sqrt()
}

impl Head {
    pub fn index(position: &Position) -> usize {
        let mover = match position.chooser_after_dice().unwrap_or(position.node()) {
            Node::Choice(seat) => position.colour(seat).index(),
            _ => 2,
        };
        2 * mover + usize::from(position.node() == Node::Chance)
    }

    #[inline(always)]
    pub fn hidden(&self, sum: &Floats) -> Floats {
        each_unit(|unit| {
            let input = sum[unit] + self.bias[unit];
            if input > LEAK * input { input } else { LEAK * input }
        })
    }

    /// The expected result of the colour whose sight it is.
    #[inline(always)]
    pub fn value(&self, hidden: &Floats) -> f32 {
        squash(dot(hidden, &self.value))
    }

    /// The chance of a draw.
    #[inline(always)]
    pub fn draw(&self, hidden: &Floats) -> f32 {
        0.5 + 0.5 * squash(dot(hidden, &self.draw) + self.draw_bias)
    }
}

#[derive(Clone)]
pub(crate) struct Network {
    pub(super) wiring: Arc<Wiring>,
    pub(super) rows: Vec<Row>,
    pub(super) heads: [Head; HEADS],
}
