//! Faults as errors that point into the game's file.

use super::Game;
use crate::engine::state::{Cause, Fault, Position};
use crate::language::Description;
use crate::{Error, limits};

/// `who` says who has no move, as in "black has no", and `place` when it happened, as in "in the set-up".
pub(super) fn error(description: &Description, Fault { cause, span }: Fault, who: &str, place: &str) -> Error {
    let (message, help) = match cause {
        Cause::Overflow => (
            "a number grows past the limit of 64 bits".to_owned(),
            "whole numbers go up to about 9.2e18, and scores and stored fractions to 9.2e12",
        ),
        Cause::Refused(reason) => return description.source.error(span, format!("{reason}, {place}"), None).into(),
        Cause::Blocked => (
            format!("{who} legal move, and no end rule applies,"),
            "add an end such as `draw if stuck` or `lose if stuck`, or a move such as pass = \"require not can(...)\"",
        ),
        Cause::TooManyMoves => (
            format!("there are more than the limit of {} moves", limits::MOVES_IN_POSITION),
            "split a move into several with `again`",
        ),
        Cause::TooManyPicks => (
            format!("a move goes on past the limit of {} picks", limits::PICKS),
            "each link of a `chain` should use something up",
        ),
        Cause::TooManyThrows => (
            format!("the dice go past the limit of {} outcomes or {} rolls", limits::CHANCES, limits::ROLLS),
            "`roll(1..6, times: 3)` adds dice up, with one outcome for each total",
        ),
    };
    description.source.error(span, format!("{message} {place}"), Some(help.to_owned())).into()
}

impl Game {
    pub(in crate::engine) fn error_before_play(&self, fault: Fault, place: &str) -> Error {
        error(self.description(), fault, "", place)
    }

    #[cold]
    pub(in crate::engine) fn error(&self, position: &Position, fault: Fault) -> Error {
        let text = self.position_text(position);
        let place = match fault.cause {
            Cause::Overflow | Cause::Refused(_) => format!("at the position \"{text}\""),
            _ => format!("in the position \"{text}\""),
        };
        let who =
            position.mover.map_or("neither player has a".to_owned(), |it| format!("{} has no", self.colour_name(it)));
        error(self.description(), fault, &who, &place)
    }
}
