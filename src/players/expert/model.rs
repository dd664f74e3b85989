//! The file that holds an expert.

use super::costs::Costs;
use super::entrant::{Entrant, Method};
use crate::checksum::checksum;
use crate::engine::{Game, Rng};
use crate::files::{Kind, Stored};
use crate::players::learned::{Learnt, School};
use crate::{Error, Result, files, limits};
use serde::{Deserialize, Serialize};
use std::path::Path;

const STORED: Stored = Stored { format: "gamelab expert", version: 1, noun: "model for `expert`" };

pub(crate) const EXPERT_FILE: Kind =
    Kind { holds: "a model for `expert`", is_records: false, is_own: |path| STORED.is_model(path) };

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Model {
    /// The game's name and parameters, for messages.
    game: String,
    rules: String,
    /// Of all its runs of training.
    pub effort: f64,
    pub(super) champion: Method,
    /// What a move may cost, and what each method's work does.
    pub(super) ticks: u64,
    pub(super) costs: Costs,
    /// The nodes within which the solver settled the game from its start, if it did.
    pub(super) solved_in: Option<u64>,
    pub(super) learnt: Learnt,
}

#[derive(Serialize, Deserialize)]
struct Sealed<M> {
    checksum: String,
    model: M,
}

fn title(game: &Game) -> String {
    let settings: Vec<String> = game.parameters().iter().map(|it| format!("{}={}", it.name, it.value)).collect();
    if settings.is_empty() { game.name().into() } else { format!("{} ({})", game.name(), settings.join(" ")) }
}

impl Model {
    pub(super) fn new(
        game: &Game,
        effort: f64,
        champion: Method,
        (ticks, costs): (u64, Costs),
        solved_in: Option<u64>,
        learnt: Learnt,
    ) -> Model {
        let rules = game.description().rules_fingerprint();
        Model { game: title(game), rules, effort, champion, ticks, costs, solved_in, learnt }
    }

    /// Who plays where the solver does not.
    pub fn champion(&self) -> String {
        self.entrant(&self.champion, 1.0).name()
    }

    pub fn is_solved(&self) -> bool {
        self.solved_in.is_some()
    }

    /// A method, with a share of the work of a move.
    pub(super) fn entrant(&self, method: &Method, thought: f64) -> Entrant {
        method.within((self.ticks as f64 * thought) as u64, &self.costs, self.learnt.experience.valuation_ticks())
    }

    fn checksum(&self) -> String {
        format!("{:016x}", checksum(serde_json::to_vec(self).expect("every key is text")))
    }

    pub fn to_json(&self) -> String {
        let sealed = Sealed { checksum: self.checksum(), model: self };
        serde_json::to_string(&STORED.with_header(sealed)).expect("every key is text") + "\n"
    }

    /// Reads a model, and checks that it is whole and was made for these rules.
    pub fn load(game: &Game, path: &Path) -> Result<Model> {
        let retrain = format!("`gamelab train expert {} --output FILE` makes a model", game.source().name());
        let refuse = |why: &str| Error::new(format!("the model {} {why}", path.display())).help(&retrain);
        let bytes = files::read_limited(path, limits::MODEL_BYTES).map_err(|error| error.help(&retrain))?;
        let Sealed::<Model> { checksum, model } =
            STORED.read(&bytes).map_err(|error| error.at(path.display()).help(&retrain))?;
        if checksum != model.checksum() {
            return Err(refuse("is damaged: its checksum does not match"));
        }
        if model.rules != game.description().rules_fingerprint() {
            return Err(refuse(&match title(game) {
                ours if ours == model.game => format!("was made for {ours} when its rules were different"),
                ours => format!("was made for {}, not for {ours}", model.game),
            }));
        }
        Ok(model)
    }

    /// Its network, ready to play or to learn more.
    pub(super) fn school(&self, game: &Game, rng: &Rng) -> Result<School> {
        School::resume(game, &self.learnt, rng)
            .ok_or_else(|| Error::new("the model is damaged: its network does not fit the game"))
    }
}
