//! The file that holds a trained network.

use super::network::Network;
use crate::engine::Game;
use crate::files::{Kind, Stored};
use crate::language::Setting;
use crate::{Error, Result, files, limits};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const STORED: Stored = Stored { format: "gamelab lvq", version: 1, noun: "model for `lvq`" };

pub(crate) const LVQ_FILE: Kind =
    Kind { holds: "a model for `lvq`", is_records: false, is_own: |path| STORED.is_model(path) };

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Model {
    game: String,
    params: BTreeMap<String, Setting>,
    /// Pits on one side.
    pits: usize,
    /// The fewest seeds that make an odù.
    pub(super) odu: u8,
    pub(super) prototypes: Network,
}

impl Model {
    pub(super) fn new(game: &Game, odu: u8, prototypes: Network) -> Model {
        let params =
            game.parameters().iter().map(|parameter| (parameter.name.clone(), parameter.value.clone())).collect();
        let pits = (game.board().slots() / 2).saturating_sub(1);
        Model { game: game.name().into(), params, pits, odu, prototypes }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&STORED.with_header(self)).expect("every key is text") + "\n"
    }

    /// Reads a model, and checks that it is sound and was trained on this game.
    pub(super) fn load(game: &Game, path: &Path) -> Result<Model> {
        let retrain = format!("`gamelab train lvq {} --output FILE` makes a model", game.source().name());
        let refuse = |why: String| Error::new(format!("the model {} {why}", path.display())).help(&retrain);
        let damaged = |cause: &dyn std::fmt::Display| refuse(format!("is damaged: {cause}"));
        let bytes = files::read_limited(path, limits::LVQ_MODEL_BYTES).map_err(|error| error.help(&retrain))?;
        let model: Model = STORED.read(&bytes).map_err(|error| error.at(path.display()).help(&retrain))?;
        if !(1..=limits::LVQ_PROTOTYPES).contains(&model.prototypes.0.len()) {
            return Err(damaged(&format!("it must have from 1 to {} prototypes", limits::LVQ_PROTOTYPES)));
        }
        if model.odu == 0 || !model.prototypes.is_bounded() {
            return Err(damaged(&"its `odu` is 0, or a prototype is far outside any board"));
        }
        let mut own = Model::new(game, model.odu, model.prototypes.clone());
        // A game may gain a parameter after a model is trained. Left unset, it changes nothing.
        let is_set = |name: &String| game.source().settings().iter().any(|(set, _)| set == name);
        own.params.retain(|name, _| model.params.contains_key(name) || is_set(name));
        // As text, since a tool that rewrites JSON may turn 7.0 into 7.
        if model.title() != own.title() || model.pits != own.pits {
            return Err(refuse(format!("was trained on {}, and this game is {}", model.title(), own.title())));
        }
        Ok(model)
    }

    fn title(&self) -> String {
        let mut details: Vec<String> = self.params.iter().map(|(name, value)| format!("{name}={value}")).collect();
        if self.params.get("pits") != Some(&Setting::Whole(self.pits as i64)) {
            details.push(format!("{} pits a side", self.pits));
        }
        format!("{} ({})", self.game, details.join(", "))
    }
}
