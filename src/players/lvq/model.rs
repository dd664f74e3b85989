//! The file that holds a trained network.

use super::network::Network;
use crate::engine::Game;
use crate::language::{Setting, decode};
use crate::{Error, Result, files, limits};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const FORMAT: &str = "gamelab lvq";
const VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Model {
    format: String,
    version: u64,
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
        Model { format: FORMAT.into(), version: VERSION, game: game.name().into(), params, pits, odu, prototypes }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self).map_err(|cause| Error::new(cause.to_string()))?;
        files::write_atomic(path, text + "\n")
    }

    /// Reads a model, and checks that it is sound and was trained on this game.
    pub(super) fn load(game: &Game, path: &Path) -> Result<Model> {
        let retrain = format!("`gamelab train lvq {} --output FILE` makes a model", game.source().name());
        let refuse = |why: String| Error::new(format!("the model {} {why}", path.display())).help(&retrain);
        let damaged = |cause: &dyn std::fmt::Display| refuse(format!("is damaged: {cause}"));
        let bytes = files::read_limited(path, limits::LVQ_MODEL_BYTES).map_err(|error| error.help(&retrain))?;
        let text = decode(&bytes).map_err(|cause| damaged(&cause))?;
        let loose: serde_json::Value = serde_json::from_str(&text).map_err(|cause| damaged(&cause))?;
        if loose["format"] != FORMAT {
            return Err(refuse(format!("is not an LVQ model: its `format` is not \"{FORMAT}\"")));
        }
        if let Some(version) = loose["version"].as_u64().filter(|&version| version != VERSION) {
            return Err(refuse(format!("has version {version}, and this gamelab reads version {VERSION}")));
        }
        let model: Model = serde_json::from_str(&text).map_err(|cause| damaged(&cause))?;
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
