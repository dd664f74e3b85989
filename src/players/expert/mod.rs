//! The strongest player that can be made for a game within a budget: whichever method wins a short race, with the
//! solver wherever it finishes.
//!
//! `training` makes a `model`, and `player` plays by one. `costs` turns time into work, so that no clock is read.

mod costs;
mod entrant;
mod model;
mod player;
mod proofs;
mod race;
mod training;

pub(crate) use costs::Costs;
pub(crate) use model::{EXPERT_FILE, Model};
pub(crate) use player::Expert;
pub(super) use player::build;
pub(crate) use proofs::Proofs;
pub(crate) use race::Heat;
pub(crate) use training::{EFFORTS, Training, short_solve};
