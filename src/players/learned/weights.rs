//! The network as it learns: in floating point, by gradient descent with a step that shrinks for each row (AdaGrad).

use super::HIDDEN;
use super::layout::Wiring;
use super::network::{Floats, HEADS, Head, LEAK, Network, ONE, Row, dot, each_unit};
use crate::engine::Rng;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A position, and what it turned out to be worth.
pub(super) struct Example {
    pub rows: Vec<u32>,
    pub head: usize,
    /// For the colour whose sight it is.
    pub value: f32,
    /// Whether nobody won its game.
    pub is_drawn: bool,
}

/// It fills two cache lines, and no third.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Exact(Floats);

pub(super) struct Weights {
    rows: Vec<Exact>,
    /// For each row, the sum of its squared gradients; 0 until it is first met.
    wear: Vec<f32>,
    heads: [Head; HEADS],
    /// The same for each head's value and its draw.
    head_wear: [[f32; 2]; HEADS],
}

/// The weights as a file holds them.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StoredWeights {
    /// Each row that has been met: its index, its wear and its rounded weights.
    rows: Vec<(u32, f32, [i16; HIDDEN])>,
    heads: [Head; HEADS],
    head_wear: [[f32; 2]; HEADS],
}

fn scattered(width: f32, rng: &mut Rng) -> Floats {
    std::array::from_fn(|_| (rng.unit() as f32 - 0.5) * width)
}

/// Adding 1.5 × 2²³ leaves the nearest whole number in the low bits. Unlike a cast, that runs in vectors.
fn rounded(Exact(row): &Exact) -> Row {
    Row(std::array::from_fn(|unit| (row[unit] * ONE + 12_582_912.0).to_bits() as i16))
}

impl Weights {
    pub fn new(rows: u32, rng: &mut Rng) -> Weights {
        let head = Head { bias: scattered(0.2, rng), value: scattered(0.5, rng), draw: [0.0; HIDDEN], draw_bias: 0.0 };
        let (heads, rows) = (std::array::from_fn(|_| head.clone()), rows as usize);
        Weights { rows: vec![Exact([0.0; HIDDEN]); rows], wear: vec![0.0; rows], heads, head_wear: [[0.0; 2]; HEADS] }
    }

    /// `None` unless they fit so many rows.
    pub fn restore(stored: &StoredWeights, rows: u32) -> Option<Weights> {
        let blank = Weights::new(rows, &mut Rng::new(0));
        let mut weights = Weights { heads: stored.heads.clone(), head_wear: stored.head_wear, ..blank };
        for &(index, wear, row) in &stored.rows {
            *weights.rows.get_mut(index as usize)? = Exact(row.map(|weight| f32::from(weight) / ONE));
            weights.wear[index as usize] = wear;
        }
        Some(weights)
    }

    pub fn store(&self) -> StoredWeights {
        let met = (0..).zip(self.rows.iter().zip(&self.wear)).filter(|(_, (_, wear))| **wear > 0.0);
        let rows = met.map(|(index, (row, wear))| (index, *wear, rounded(row).0)).collect();
        StoredWeights { rows, heads: self.heads.clone(), head_wear: self.head_wear }
    }

    pub fn network(&self, wiring: &Arc<Wiring>) -> Network {
        Network { wiring: wiring.clone(), rows: self.rows.iter().map(rounded).collect(), heads: self.heads.clone() }
    }

    /// One step toward an example. The draw is read off the hidden layer, and does not shape it.
    #[inline(always)]
    pub fn learn(&mut self, example: &Example, rate: f32, rng: &mut Rng) {
        let mut sum = [0.0; HIDDEN];
        for &index in &example.rows {
            let row = &self.rows[index as usize].0;
            sum = each_unit(|unit| sum[unit] + row[unit]);
        }
        let (head, [value_wear, draw_wear]) = (&mut self.heads[example.head], &mut self.head_wear[example.head]);
        let hidden = head.hidden(&sum);
        let error = head.value(&hidden) - example.value;
        let slope: Floats = each_unit(|unit| error * head.value[unit] * if hidden[unit] > 0.0 { 1.0 } else { LEAK });
        let size = dot(&slope, &slope) / HIDDEN as f32 + 1e-12;
        for &index in &example.rows {
            let (row, wear) = (&mut self.rows[index as usize].0, &mut self.wear[index as usize]);
            if *wear == 0.0 {
                *row = scattered(0.02, rng);
            }
            *wear += size;
            let step = rate / (*wear + 0.01).sqrt();
            *row = each_unit(|unit| row[unit] - step * slope[unit]);
        }
        let miss = head.draw(&hidden) - f32::from(example.is_drawn);
        *draw_wear += 0.01 * miss * miss;
        let step = miss * rate / (*draw_wear + 1.0).sqrt();
        let scaled = step / (1.0 + dot(&hidden, &hidden) / 8.0);
        head.draw = each_unit(|unit| head.draw[unit] - scaled * hidden[unit]);
        head.draw_bias -= step;
        *value_wear += 0.1 * error * error;
        let step = rate / (*value_wear + 1.0).sqrt();
        // Large hidden values would carry a plain step past its target, and further each time.
        let damped = step.min(1.0 / dot(&hidden, &hidden));
        for unit in 0..HIDDEN {
            head.value[unit] -= damped * error * hidden[unit];
            head.bias[unit] -= step * slope[unit];
        }
    }
}
