//! The result of an evaluation, as plain data. Its JSON is that of `gamelab eval`.
//!
//! Stored results must keep opening, so a new field is an `Option` or has `#[serde(default)]`.

use super::{
    Branching, Drama, Group, Length, Metrics, Mirror, Openings, Outcomes, Rollouts, Skill, Strength, Uncertainty,
};
use crate::lab::Estimate;
use crate::language::Setting;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What was measured of one game. A figure that is undefined or was not measured is `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The name in the game's file.
    pub name: String,
    /// The value of each parameter.
    pub params: BTreeMap<String, Setting>,
    /// Who played, and how much.
    pub method: Method,
    /// Results by seat.
    pub outcomes: Outcomes,
    /// Results by seat for players of rising strength.
    pub balance: Option<Vec<Strength>>,
    /// How long games last.
    pub length: Length,
    /// How many choices there are.
    pub branching: Branching,
    /// The share of the cells whose contents change in a game.
    pub coverage: Option<Estimate>,
    /// How open the result stays.
    pub uncertainty: Uncertainty,
    /// How the lead moves.
    pub drama: Drama,
    /// What more search gains.
    pub skill: Skill,
    /// The first moves.
    pub openings: Openings,
    /// Whether copying the opponent works.
    pub mirror: Mirror,
    /// A summary from 0 to 1: the weighted harmonic mean of the ingredients.
    pub interest: Option<Estimate>,
    /// What `interest` is made of.
    pub ingredients: Option<Vec<Ingredient>>,
    /// What the figures support, in plain words.
    pub findings: Vec<Finding>,
    /// Why a group that was asked for has figures missing.
    pub not_measured: BTreeMap<Group, String>,
    /// The first game played.
    pub sample: Sample,
}

/// How an evaluation was made, with every default filled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Method {
    /// The version of gamelab.
    pub version: String,
    /// The seed.
    pub seed: u64,
    /// Who played the games, by seat.
    pub players: [String; 2],
    /// Who played the rollouts, by seat.
    pub rollout_players: [String; 2],
    /// How many games were played.
    pub games: u64,
    /// How each position's chances were found.
    pub rollouts: Rollouts,
    /// The MCTS iterations a move at the top of the ladder, if there was a ladder.
    pub iterations: Option<u64>,
    /// The groups that were asked for, with those that they need.
    pub metrics: Metrics,
    /// The number of moves at which a game is stopped as unfinished.
    pub move_cap: u32,
    /// The position that the games began from, unless it is the game's own start.
    pub start: Option<String>,
}

/// One game, to step through.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// Each move, joint turn and chance outcome, as `--moves` takes them.
    pub steps: Vec<String>,
    /// The chances at the start of each turn and at the end. Empty without rollouts.
    pub chances: Vec<Outlook>,
}

/// The chances in a position of the sample game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outlook {
    /// How many steps lead to the position.
    pub step: usize,
    /// The shares of first-seat wins, second-seat wins, draws and unfinished games from there.
    pub shares: [f64; 4],
}

/// Something that a designer should know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// A fixed name for scripts, such as `first_player_advantage`.
    pub kind: String,
    /// Whether it is a fault of the game or of the experiment.
    pub problem: bool,
    /// The finding, with its remedy if there is one. The wording may change.
    pub text: String,
}

/// One of the things that `interest` is made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ingredient {
    /// Its name among the weights.
    pub name: String,
    /// How much it counts.
    pub weight: f64,
    /// From 0 to 1, where more is better.
    pub value: Estimate,
}
