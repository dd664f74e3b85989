//! Runs the compiled programs: on one position, or on a block of them that stay in their lanes.

mod block;
mod children;
mod fill;
mod listing;
mod past;
mod playouts;
mod single;
mod transfer;

pub(super) use block::{Block, Stop};
pub(crate) use children::{Children, Nursery};
pub(crate) use playouts::Playout;
pub(super) use playouts::{Done, Run, Starts};

use super::compiler::Plan;
use super::machine::{Processor, Program};
use super::state::Dice;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Two numbers, compiled.
pub(super) struct Formula(pub Program);

/// A game's rules as the machine runs them.
pub(super) struct Compiled {
    pub plan: Arc<Plan>,
    pub processor: Processor,
    dice: Arc<Dice>,
    /// Whether most draws have failed, so that playouts are faster if they draw in a loop of its own.
    draws_apart: AtomicBool,
}

impl Compiled {
    pub fn new(plan: Plan, dice: Arc<Dice>) -> Compiled {
        Compiled { plan: Arc::new(plan), processor: Processor::best(), dice, draws_apart: AtomicBool::new(false) }
    }
}
