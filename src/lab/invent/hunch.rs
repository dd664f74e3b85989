//! Guesses how a variant would do under an expert, from those that are like it and from its rough measurement.
//!
//! It is kernel ridge regression on ranks, so it serves any figure and any constraints.

use super::family::Family;
use super::space::Member;

/// What counts for the guess: each parameter by itself, all of them together, and the rough rank.
const ALONE: f64 = 1.0;
const TOGETHER: f64 = 0.4;
const ROUGH: f64 = 0.1;
/// How much of the rough rank is expected to carry over, before anything is known.
const CARRIES_OVER: f64 = 0.3;
/// The part of a rank's variance that is luck.
const NOISE: f64 = 0.3;
/// Each parameter in which two variants differ leaves so much of their likeness.
const DECAY: f64 = 0.65;
const SWEEPS: usize = 200;

/// A variant, and its rank in the rough stage.
pub(super) type Entrant<'a> = (&'a Member, f64);

/// The place of one among so many, the best first, as a number with a mean of 0 and a variance of about 1.
pub(super) fn rank(place: usize, count: usize) -> f64 {
    12_f64.sqrt() * (0.5 - (place as f64 + 0.5) / count as f64)
}

fn likeness(family: &Family, (one, our_rank): Entrant, (other, their_rank): Entrant) -> f64 {
    let distance = family.distance(one, other);
    ALONE * (1.0 - distance / one.len() as f64) + TOGETHER * libm::pow(DECAY, distance) + ROUGH * our_rank * their_rank
}

pub(super) struct Hunch<'a> {
    family: &'a Family<'a>,
    weights: Vec<(Entrant<'a>, f64)>,
}

impl<'a> Hunch<'a> {
    /// From the variants that were measured closely, the best first.
    pub fn of(family: &'a Family<'a>, measured: &[Entrant<'a>]) -> Hunch<'a> {
        let row = |&one: &Entrant| measured.iter().map(|&other| likeness(family, one, other)).collect();
        let (rows, mut weights): (Vec<Vec<f64>>, _) = (measured.iter().map(row).collect(), vec![0.0; measured.len()]);
        // Gauss and Seidel's method.
        for at in (0..SWEEPS).flat_map(|_| 0..measured.len()) {
            let guess: f64 = rows[at].iter().zip(&weights).map(|(likeness, weight)| likeness * weight).sum();
            let surprise = rank(at, measured.len()) - CARRIES_OVER * measured[at].1 - guess - NOISE * weights[at];
            weights[at] += surprise / (rows[at][at] + NOISE);
        }
        Hunch { family, weights: measured.iter().copied().zip(weights).collect() }
    }

    pub fn guess(&self, entrant: Entrant) -> f64 {
        let pull = |&(known, weight): &(Entrant, f64)| weight * likeness(self.family, entrant, known);
        CARRIES_OVER * entrant.1 + self.weights.iter().map(pull).sum::<f64>()
    }
}

#[cfg(feature = "unit-tests")]
mod tests {
    use super::*;
    use crate::{Rng, Source};

    #[test]
    fn what_the_expert_has_found_outweighs_a_misleading_rough_rank() {
        let text = "extends = 'tictactoe'\nparams = { a = true, b = true, c = { default = 0, range = [0, 9] } }";
        let source = Source::from_text("f.toml", text).unwrap();
        let (family, mut rng) = (Family::of(&source).unwrap(), Rng::new(1));
        let mut members: Vec<Member> = (0..24).map(|_| family.draw(&mut rng)).collect();
        members.sort_by_key(|member| std::cmp::Reverse(5 * member[0] + member[2]));
        let measured: Vec<Entrant> = members.iter().map(|member| (member, rank(rng.below(24), 24))).collect();
        let (good, bad) = ((&vec![1, 0, 8], -1.0), (&vec![0, 0, 2], 1.0));
        let [blind, taught] = [&[], &measured[..]].map(|measured| Hunch::of(&family, measured));
        assert!(blind.guess(good) < blind.guess(bad) && taught.guess(good) > taught.guess(bad) + 1.0);
    }
}
