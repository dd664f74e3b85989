//! The player `expert`, and its weaker selves.

use super::costs::SOLVER_NODE;
use super::entrant::Method;
use super::model::Model;
use super::proofs::Proofs;
use super::training::{EFFORTS, Training};
use crate::Result;
use crate::engine::{Game, Move, Node, Position, Rng, Seat};
use crate::players::learned::{Learned, Network};
use crate::players::{Decision, Forecast, Options, Player};
use std::sync::Arc;

/// A forecast that does not come with a move gets this share of a move's work.
const FORECASTING: f64 = 0.25;

/// A model, opened for its game. A `thought` is a share of the work that it usually spends on a move.
pub(crate) struct Expert {
    game: Game,
    pub model: Arc<Model>,
    network: Arc<Network>,
}

impl Expert {
    pub fn open(game: &Game, model: Arc<Model>) -> Result<Expert> {
        Ok(Expert { game: game.clone(), network: Arc::new(model.school(game, &Rng::new(0))?.network()), model })
    }

    /// At its best for that thought: perfect, if the game is solved.
    pub fn player(&self, name: &str, thought: f64) -> Result<Arc<dyn Player>> {
        self.seated(name, thought, self.model.solved_in)
    }

    /// With only such proofs as that thought finds.
    pub fn weakened(&self, name: &str, thought: f64) -> Result<Arc<dyn Player>> {
        self.seated(name, thought, None)
    }

    /// The network alone. On very little thought it is far better than the other methods.
    pub fn intuition(&self, thought: f64) -> Arc<dyn Player> {
        Arc::new(Learned::new(&self.network, self.model.entrant(&Method::Learned, thought).work))
    }

    /// The searches that are unlike the champion, at the same cost, as a user would name them.
    pub fn rivals(&self, thought: f64) -> Vec<String> {
        let methods = match (&self.model.champion, self.game.is_simultaneous()) {
            (Method::Mcts, true) => vec![],
            (_, true) => vec![Method::Mcts],
            (Method::Grave | Method::Mcts, _) => vec![Method::Alphabeta],
            (Method::Alphabeta, _) => vec![Method::Grave],
            _ => vec![Method::Grave, Method::Alphabeta],
        };
        methods.iter().map(|method| self.model.entrant(method, thought).name()).collect()
    }

    /// The champion's valuations, iterations or nodes for a move.
    pub fn work(&self, thought: f64) -> u64 {
        self.model.entrant(&self.model.champion, thought).work
    }

    /// Who plays where the solver does not.
    pub fn champion(&self, thought: f64) -> String {
        self.model.entrant(&self.model.champion, thought).name()
    }

    /// The ticks of a move on its usual thought, and the fewest that looking at each legal move takes.
    pub fn ticks(&self) -> (f64, f64) {
        let valuation = self.model.learnt.experience.valuation_ticks();
        (self.model.ticks as f64, (Method::Learned.least_ticks(&self.model.costs, valuation) + 5000) as f64)
    }

    fn seated(&self, name: &str, thought: f64, solved_in: Option<u64>) -> Result<Arc<dyn Player>> {
        let (game, model) = (&self.game, &self.model);
        let nodes = (model.ticks as f64 * thought / (SOLVER_NODE + model.costs.position) as f64) as u64;
        let champion = model.entrant(&model.champion, thought).player(game, &self.network)?;
        Ok(Arc::new(Seated {
            name: name.into(),
            champion,
            is_learned: model.champion == Method::Learned,
            forecaster: self.intuition(FORECASTING * thought),
            proofs: Proofs::new(game, nodes.min(1 << 40), solved_in)?,
        }))
    }
}

struct Seated {
    name: String,
    champion: Arc<dyn Player>,
    is_learned: bool,
    forecaster: Arc<dyn Player>,
    proofs: Proofs,
}

pub(in crate::players) fn build(game: &Game, options: &Options) -> Result<Arc<dyn Player>> {
    let (effort, seed) = (options.decimal("effort", EFFORTS)?, options.whole("seed", 0..=u64::MAX)?);
    let thought = options.decimal("thought", 0.001..=1000.0)?.unwrap_or(1.0);
    let model = match options.model() {
        Some(_) if effort.is_some() || seed.is_some() => {
            let help = "`thought` changes how long it thinks, and `gamelab train expert --resume` trains it further";
            return Err(options
                .error("`effort` and `seed` make a new expert, so they do not go with `model`")
                .help(help));
        }
        Some(path) => Model::load(game, path)?,
        None => {
            let (effort, seed) = (effort.unwrap_or(1.0), seed.unwrap_or(Training::SEED));
            Training::new(game, &game.start(), None, effort, seed, &game.watcher())?.finish()?.0
        }
    };
    Expert::open(game, Arc::new(model))?.player(options.spec(), thought)
}

impl Player for Seated {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn choose(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        Ok(self.decide(game, position, seat, rng)?.0)
    }

    fn decide(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Decision> {
        if game.count_moves(position, seat)? < 2 {
            return Ok((game.legal_moves(position, seat)?, None));
        }
        if let Some(chosen) = self.proofs.choice(game, position, seat, rng)? {
            return Ok((chosen, None));
        }
        let (mut chosen, forecast) = self.champion.decide(game, position, seat, rng)?;
        if self.is_learned && forecast.is_some_and(|forecast| forecast.is_certain()) {
            return Ok((chosen, forecast));
        }
        let Some(advice) = self.proofs.advice(game, position)? else { return Ok((chosen, forecast)) };
        if !advice.keeping.is_empty() && !advice.keeping.contains(&chosen[0]) {
            let ranked = self.forecaster.rank(game, position, seat, rng)?;
            chosen = ranked.into_iter().filter(|one| advice.keeping.contains(one)).take(1).collect();
        }
        Ok((chosen, (!game.has_chance_ahead(position)).then(|| Forecast::new(advice.value, 1.0))))
    }

    /// The champion's order, with what the solver proves put first.
    fn rank(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        let mut ranked = self.champion.rank(game, position, seat, rng)?;
        if ranked.len() < 2 {
            return Ok(ranked);
        }
        if let Some(chosen) = self.proofs.choice(game, position, seat, rng)? {
            ranked.sort_by_key(|one| chosen.iter().position(|it| it == one).unwrap_or(usize::MAX));
        } else if let Some(advice) = self.proofs.advice(game, position)? {
            ranked.sort_by_key(|one| !advice.keeping.contains(one));
        }
        Ok(ranked)
    }

    fn nodes_searched(&self) -> Option<u64> {
        self.champion.nodes_searched()
    }

    fn forecast(&self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Option<Forecast>> {
        let advice =
            if matches!(position.node(), Node::Over(_)) { None } else { self.proofs.advice(game, position)? };
        if let Some(advice) = advice.as_ref().filter(|_| position.node() != Node::Chance)
            && !game.has_chance_ahead(position)
        {
            return Ok(Some(Forecast::new(advice.value, 1.0)));
        }
        let guess = self.forecaster.forecast(game, position, rng)?;
        Ok(guess.map(|guess| advice.map_or(guess, |advice| Forecast::new(advice.value, guess.draw))))
    }
}
