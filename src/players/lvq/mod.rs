//! Players of sowing games that decide for themselves when to sow the odù, and leave other moves to a search.
//!
//! `lvq` asks a trained network. `odu` follows a fixed rule, and is the control for it.

mod model;
mod network;
mod odu;
mod training;

pub(crate) use model::LVQ_FILE;
pub(crate) use training::{Lesson, Test, train};

use super::{Options, Player};
use crate::engine::{Game, Move, Position, Rng, Seat};
use crate::{Result, limits};
use model::Model;
use network::Network;
use odu::Heaps;
use std::sync::Arc;

const DEFAULT_SEARCH: &str = "alphabeta:depth=4";

/// When the odù is sown without a search.
enum Rule {
    Network(Network),
    Captures,
    Always,
    /// And the search may not choose it either, unless it is the only move.
    Never,
}

struct OduPlayer {
    name: String,
    heaps: Heaps,
    rule: Rule,
    search: Arc<dyn Player>,
}

pub(super) fn lvq(game: &Game, options: &Options) -> Result<Arc<dyn Player>> {
    let mut heaps = heaps(game, options, None)?;
    let path = options.model().ok_or_else(|| {
        let train = format!("gamelab train lvq {} --output lvq.json", game.source().name());
        options.error("it needs a trained model").help(format!("run `{train}`, and write `lvq:model=lvq.json`"))
    })?;
    let model = Model::load(game, path)?;
    heaps.least = model.odu;
    build(game, options, heaps, Rule::Network(model.prototypes))
}

pub(super) fn odu(game: &Game, options: &Options) -> Result<Arc<dyn Player>> {
    let least = options.whole("seeds", 1..=limits::SEEDS as u64)?.map(|seeds| seeds as u8);
    let rule = match options.text("play").unwrap_or("captures") {
        "captures" => Rule::Captures,
        "always" => Rule::Always,
        "never" => Rule::Never,
        other => return Err(options.error(format!("`play` is captures, always or never, not `{other}`"))),
    };
    build(game, options, heaps(game, options, least)?, rule)
}

pub(super) fn fits(game: &Game) -> bool {
    Heaps::new(game, None).is_ok()
}

fn heaps(game: &Game, options: &Options, least: Option<u8>) -> Result<Heaps> {
    Heaps::new(game, least).map_err(|error| options.error(error.to_string()).help("`mcts` plays any game"))
}

fn build(game: &Game, options: &Options, heaps: Heaps, rule: Rule) -> Result<Arc<dyn Player>> {
    let search = options.text("search").unwrap_or(DEFAULT_SEARCH);
    if search.matches("search").count() > limits::BRACKETS {
        return Err(options.error(format!("more than {} players stand in front of one another", limits::BRACKETS)));
    }
    Ok(Arc::new(OduPlayer { name: options.spec().into(), heaps, rule, search: super::player(game, search)? }))
}

enum Advice {
    Sow(Move),
    Shun(Move),
    Search,
}

impl OduPlayer {
    fn advice(&self, game: &Game, position: &Position, seat: Seat) -> Result<Advice> {
        let Some(odu) = self.heaps.find(game, position, seat)? else { return Ok(Advice::Search) };
        let sow = match &self.rule {
            Rule::Network(network) => network.says_captures(odu.input),
            Rule::Captures => self.heaps.captures(game, position, seat, &odu),
            Rule::Always => true,
            Rule::Never => return Ok(Advice::Shun(odu.sowing)),
        };
        Ok(if sow { Advice::Sow(odu.sowing) } else { Advice::Search })
    }
}

impl Player for OduPlayer {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn choose(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        match self.advice(game, position, seat)? {
            Advice::Sow(odu) => Ok(vec![odu]),
            Advice::Shun(_) => Ok(self.rank(game, position, seat, rng)?.into_iter().take(1).collect()),
            Advice::Search => self.search.choose(game, position, seat, rng),
        }
    }

    fn rank(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        let mut ranked = self.search.rank(game, position, seat, rng)?;
        match self.advice(game, position, seat)? {
            Advice::Sow(odu) => ranked.sort_by_key(|&one| one != odu),
            Advice::Shun(odu) => ranked.sort_by_key(|&one| one == odu),
            Advice::Search => {}
        }
        Ok(ranked)
    }

    fn is_repeatable(&self) -> bool {
        self.search.is_repeatable()
    }

    fn nodes_searched(&self) -> Option<u64> {
        self.search.nodes_searched()
    }
}
