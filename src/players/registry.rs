//! From a player's name to the player.

use super::options::{Options, split};
use super::{Player, expert, lvq, mcts, policy, search, solver};
use crate::engine::Game;
use crate::language::suggest;
use crate::{Error, Result};
use std::sync::Arc;

/// A built-in player. To add one, add an entry to [`KINDS`].
pub(super) struct Kind {
    pub name: &'static str,
    /// The options that it takes, the commonest first.
    options: &'static [&'static str],
    /// Makes the player, or says why it cannot play this game and names one that can.
    build: fn(&Game, &Options) -> Result<Arc<dyn Player>>,
    /// Whether it plays this kind of game.
    fits: fn(&Game) -> bool,
    /// Why a game file, a record or a request may not name it, if they may not.
    pub risk: Option<&'static str>,
}

pub(super) const KINDS: &[Kind] = &[
    Kind { name: "random", options: &[], build: policy::build, fits: |_| true, risk: None },
    Kind {
        name: "mcts",
        options: &["iterations", "seconds", "exploration", "rollout", "batch", "grave"],
        build: mcts::build,
        fits: |_| true,
        risk: None,
    },
    Kind {
        name: "expert",
        options: &["effort", "model", "thought", "seed"],
        build: expert::build,
        fits: |_| true,
        risk: Some("it may read a file, or train for hours"),
    },
    Kind {
        name: "alphabeta",
        options: &["depth", "nodes", "seconds", "evaluation", "table"],
        build: search::alphabeta,
        fits: |game| !game.is_simultaneous(),
        risk: None,
    },
    Kind {
        name: "minimax",
        options: &["depth", "nodes", "seconds", "evaluation"],
        build: search::minimax,
        fits: |game| !game.is_simultaneous(),
        risk: None,
    },
    Kind {
        name: "perfect",
        options: &["nodes", "memory"],
        build: solver::perfect,
        fits: |_| true,
        risk: Some("it may take gigabytes of memory"),
    },
    Kind {
        name: "lvq",
        options: &["model", "search"],
        build: lvq::lvq,
        fits: lvq::fits,
        risk: Some("it reads a file"),
    },
    Kind {
        name: "odu",
        options: &["play", "seeds", "search"],
        build: lvq::odu,
        fits: lvq::fits,
        risk: Some("its `search` may read a file"),
    },
];

/// The player that a text such as `random` or `mcts:iterations=1000` names.
///
/// A strategy in the game's file hides a built-in player of the same name.
pub fn player(game: &Game, spec: &str) -> Result<Arc<dyn Player>> {
    let options = Options::parse(spec)?;
    if game.strategies().iter().any(|strategy| strategy == options.name()) {
        options.allow(&[])?;
        return policy::build(game, &options);
    }
    let kind = KINDS.iter().find(|kind| kind.name == options.name()).ok_or_else(|| unknown(game, options.name()))?;
    options.allow(kind.options)?;
    (kind.build)(game, &options)
}

/// The players of `A,B`, by seat. One name is both.
pub fn pair(game: &Game, specs: &str) -> Result<[Arc<dyn Player>; 2]> {
    list(game, specs)?.try_into().map_err(|players: Vec<_>| {
        Error::new(format!("`{specs}` names {} players, but a game has two seats", players.len()))
            .help("name one player for both seats, or two as `A,B`")
    })
}

/// The players of `A,B,C`, at least two: one name is taken twice.
pub fn list(game: &Game, specs: &str) -> Result<Vec<Arc<dyn Player>>> {
    let mut specs = split(specs, ',')?;
    if specs.len() == 1 {
        specs.push(specs[0]);
    }
    seat_all(game, specs.into_iter().map(|spec| (spec, None)))
}

/// The player of each text, unless one comes with it. An expert takes long to make, so one text makes only one.
pub(crate) fn seat_all<'a>(
    game: &Game,
    entries: impl IntoIterator<Item = (&'a str, Option<Arc<dyn Player>>)>,
) -> Result<Vec<Arc<dyn Player>>> {
    let mut players: Vec<Arc<dyn Player>> = Vec::new();
    for (spec, given) in entries {
        let is_expert = Options::parse(spec)?.name() == "expert";
        let made = given.or_else(|| players.iter().find(|made| is_expert && made.name() == spec).cloned());
        players.push(made.map_or_else(|| player(game, spec), Ok)?);
    }
    Ok(players)
}

/// The same list, with each `expert` that has no options made at this effort.
pub(crate) fn at_effort(specs: &str, effort: f64) -> Result<String> {
    let effort = effort.clamp(*expert::EFFORTS.start(), *expert::EFFORTS.end());
    let scaled =
        |spec: &str| if spec == "expert" && effort != 1.0 { format!("expert:effort={effort}") } else { spec.into() };
    Ok(split(specs, ',')?.into_iter().map(scaled).collect::<Vec<_>>().join(","))
}

/// For each player of a list, whether it is `expert` with no options.
pub(crate) fn names_expert(game: &Game, specs: &str) -> Result<Vec<bool>> {
    let is_hidden = game.strategies().iter().any(|strategy| strategy == "expert");
    Ok(split(specs, ',')?.into_iter().map(|spec| spec == "expert" && !is_hidden).collect())
}

fn unknown(game: &Game, name: &str) -> Error {
    let strategies = game.strategies().iter().map(String::as_str);
    let known: Vec<&str> =
        KINDS.iter().filter(|kind| (kind.fits)(game)).map(|kind| kind.name).chain(strategies).collect();
    let everyone = format!("the players of {} are {}", game.name(), known.join(", "));
    if name.is_empty() {
        return Error::new("a player's name is missing").help(everyone);
    }
    let elsewhere = match name {
        "gtp" => Some("`match` and `entropy`"),
        _ if name == "human" || super::LEVELS.contains(&name) => Some("`play`"),
        _ => None,
    };
    if let Some(commands) = elsewhere {
        return Error::new(format!("the player `{name}` works only in {commands}")).help(everyone);
    }
    let help = match suggest(name, &known) {
        _ if name.contains(['=', ' ']) => {
            "options follow a player's name after `:`, as in `mcts:iterations=500`".into()
        }
        Some(near) => format!("did you mean `{near}`?"),
        None => everyone,
    };
    Error::new(format!("there is no player `{name}`")).help(help)
}
