//! Gets evaluations done: on this machine's threads, by an executor elsewhere, or from a checkpoint.
//!
//! An experiment is one evaluation of one game. A [`Task`] is an experiment or a part of one, and the [`Runner`] has
//! each answered once.

mod checkpoint;
mod experiment;
mod models;
mod runner;
mod task;
mod worker;

pub use checkpoint::Checkpoint;
pub use experiment::CustomPlayers;
pub(super) use experiment::{Experiment, Round};
pub(super) use models::Models;
pub use runner::{Executor, Runner};
pub(super) use task::in_a_line;
pub use task::{Answer, Task};
pub use worker::Worker;

/// Results of two releases are never mixed.
pub(super) const RELEASE: &str = env!("CARGO_PKG_VERSION");
