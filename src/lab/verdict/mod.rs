//! What the figures mean: findings in plain words, the verdict that opens a report, and the score `interest`.
//!
//! A finding is made only if its whole interval supports it, and praise only on the word of players who passed their tests.

mod depth;
mod fairness;
mod findings;
mod interest;
mod openness;
mod summary;
mod tricks;

pub(super) use findings::Circumstances;
pub use interest::Weights;
pub(super) use summary::conclude;
