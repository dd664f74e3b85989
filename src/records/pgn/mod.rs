//! Portable Game Notation, and PDN and PTN, which differ from it only in their moves and in some tags.

mod moves;
mod read;
mod write;

pub(super) use moves::{check_tags, play, size_implied};
pub(super) use read::{Games, holds_game};
pub(super) use write::{amend, check_fit, write};

/// The tags that hold what only gamelab needs to know.
const GAME: &str = "GamelabGame";
const SETTING: &str = "GamelabSet";
const POSITION: &str = "GamelabPosition";

/// The tags whose properties have other names, by which move lists know them too.
const NAMES: [(&str, &str); 2] = [("WrittenBy", "written_by"), ("PlayedBy", "played_by")];
