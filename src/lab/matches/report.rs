//! What a match found, as plain data.

use crate::lab::Estimate;
use crate::language::Setting;
use serde::Serialize;
use std::collections::BTreeMap;

/// What a match found. Lists with an entry for each player are in the order that the players were given.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchReport {
    /// The game's name.
    pub name: String,
    /// The value of each of its parameters.
    pub params: BTreeMap<String, Setting>,
    /// The seed.
    pub seed: u64,
    /// The players' names.
    pub players: Vec<String>,
    /// All games, of all pairs.
    pub games: u64,
    /// Each player's wins.
    pub wins: Vec<u64>,
    /// Drawn games.
    pub draws: u64,
    /// Games that the move cap stopped. They count in no share or rating.
    pub unfinished: u64,
    /// The mean length of a game.
    pub length: MatchLength,
    /// Of two players, the first-named's share of the games that were won.
    pub win_share: Option<Estimate>,
    /// Of two players, the first-named's lead in Elo points. An unbounded end is infinite, and `null` in JSON.
    pub elo: Option<Estimate>,
    /// Each player's results against all others.
    pub standings: Vec<Standing>,
    /// The results of each pair.
    pub pairings: Vec<Pairing>,
    /// Reasons to doubt the figures, each with its remedy.
    pub warnings: Vec<String>,
}

/// The mean length of games, from the match's start.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchLength {
    /// In moves.
    pub moves: Option<Estimate>,
    /// In turns.
    pub turns: Option<Estimate>,
}

/// One player's results.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The player's name.
    pub player: String,
    /// Games won.
    pub wins: u64,
    /// Games lost.
    pub losses: u64,
    /// Games drawn.
    pub draws: u64,
    /// Its share of those of its games that were won by either side.
    pub win_share: Option<Estimate>,
    /// Its Elo rating, where the players' mean is 0. Only a round robin has ratings.
    pub rating: Option<Estimate>,
    /// The nodes or simulations that it searched in a game, on average.
    pub nodes_per_game: Option<f64>,
}

/// The results of one pair, from the side of the first-named.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// Their names.
    pub players: [String; 2],
    /// Their places among the match's players, from 0.
    pub indices: [usize; 2],
    /// Each one's wins.
    pub wins: [u64; 2],
    /// Those of them that were won from the first seat.
    pub wins_as_first: [u64; 2],
    /// Drawn games.
    pub draws: u64,
    /// Games that the move cap stopped.
    pub unfinished: u64,
    /// How many different games were played.
    pub distinct_games: u64,
    /// The mean length of a game.
    pub length: MatchLength,
    /// The share of the games that were won.
    pub win_share: Option<Estimate>,
    /// The lead in Elo points.
    pub elo: Option<Estimate>,
}
