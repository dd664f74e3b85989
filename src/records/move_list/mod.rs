//! The plain move list, which holds games of any kind. docs/records.md describes it.

mod amend;
mod line;
mod moves;
mod read;
mod write;

pub(super) use amend::amend;
pub(super) use moves::{check_headings, play};
pub(super) use read::Games;
pub(super) use write::write;

const VERSION: &str = "1";
const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];
/// The results that may also be the names of moves.
const DECISIVE: [&str; 2] = ["1-0", "0-1"];

pub(super) fn is_versioned(head: &[u8]) -> bool {
    [b"gamelab moves ", b"gamelab ranks "].iter().any(|opening| head.trim_ascii_start().starts_with(*opening))
}
