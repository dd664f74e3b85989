//! The two players of a game.

use crate::engine::Policy;
use crate::players::Player;
use std::sync::Arc;

/// A player for each seat.
pub(in crate::lab) type Pair = [Arc<dyn Player>; 2];

pub(in crate::lab) fn borrow(pair: &Pair) -> [&dyn Player; 2] {
    [&*pair[0], &*pair[1]]
}

/// Both players as the engine's own policies, if neither searches.
pub(in crate::lab) fn policies(pair: &Pair) -> Option<[Policy; 2]> {
    Some([pair[0].policy()?, pair[1].policy()?])
}
