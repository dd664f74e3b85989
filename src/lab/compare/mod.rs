//! Sets variants side by side, and tells real differences from noise.

mod comparison;
mod lineup;
mod variants;

pub use comparison::{Comparison, Difference, Failure};
pub use lineup::Lineup;
pub use variants::Sweep;
