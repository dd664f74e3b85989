//! Opponents for a person, who will not wait long for a move.

use crate::engine::Game;

/// A player, with words for a menu.
#[derive(serde::Serialize)]
pub(crate) struct Opponent {
    pub label: String,
    pub spec: String,
}

/// Each level's name, work and seconds.
const LEVELS: [(&str, u64, u64); 3] = [("medium", 5_000, 2), ("easy", 100, 1), ("hard", 200_000, 5)];

/// The opponent of a level's name.
pub(crate) fn level(game: &Game, name: &str) -> Option<Opponent> {
    opponents(game).into_iter().nth(LEVELS.iter().position(|level| level.0 == name)?)
}

/// The usual opponent, then a weaker and a stronger one. The time limits bind only on slow games.
pub(crate) fn opponents(game: &Game) -> [Opponent; 3] {
    // A file that says how to judge a position is better played by alpha-beta than by random playouts.
    let judged = !game.is_simultaneous() && game.description().sides[0].estimate.is_some();
    LEVELS.map(|(level, work, seconds)| Opponent {
        label: format!("Computer, {level}"),
        spec: match judged {
            true => format!("alphabeta:nodes={}:seconds={seconds}", 4 * work),
            false => format!("mcts:iterations={work}:seconds={seconds}"),
        },
    })
}
