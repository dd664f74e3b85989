//! How much of the past the rules can see.

use crate::engine::state::Recall;
use crate::language::Description;
use crate::language::tree::Term;

pub(super) fn recall(description: &Description) -> Recall {
    let recall = std::cell::Cell::new(Recall::Nothing);
    let is_unbounded = description.mentions(&|term| {
        let Term::Repeats { whole, within } = term else { return false };
        let Some(within) = within.as_ref().and_then(|within| usize::try_from(within.as_number()?).ok()) else {
            return true;
        };
        // The ends are tested again after `start`, when the present position is already in the history.
        let (mut positions, mut whole) = (within + usize::from(description.has_start()), *whole);
        if let Recall::Recent { positions: others, whole: other } = recall.get() {
            (positions, whole) = (positions.max(others), whole || other);
        }
        recall.set(Recall::Recent { positions, whole });
        false
    });
    if is_unbounded { Recall::Everything } else { recall.get() }
}
