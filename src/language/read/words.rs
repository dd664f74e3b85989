//! The words that rule text could use, for an editor.

use super::{Checker, Hindsight, Log, Source, board, merge, names, parameters};

/// None if the board cannot be read. No rule needs to be right.
pub(in crate::language) fn known_words(source: &Source) -> Option<Vec<String>> {
    let log = &mut Log::default();
    let top = merge(source, log).ok()?;
    let parameters = parameters::read(&top, source, log).ok()?;
    let hindsight = &mut Hindsight::default();
    let mut checker = Checker::new(names::read(&top, parameters, log).ok()?, log, hindsight);
    board::read(&top, &mut checker).ok()?;
    Some(checker.known_words())
}
