//! What the figures mean: findings in plain words, and the score `interest`.

pub(super) mod findings;
mod interest;

pub use interest::Weights;
