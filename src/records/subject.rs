//! The game that a result of several records is about.

use crate::engine::Game;
use crate::language::Setting;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Subject {
    name: String,
    /// `None` for a parameter in which the records differ.
    params: BTreeMap<String, Option<Setting>>,
}

impl Subject {
    pub fn of(game: &Game) -> Subject {
        let mut subject = Subject::default();
        subject.add(game);
        subject
    }

    /// Takes in the rules of one more record.
    pub fn add(&mut self, game: &Game) {
        game.name().clone_into(&mut self.name);
        for parameter in game.parameters() {
            let shared = self.params.entry(parameter.name.clone()).or_insert_with(|| Some(parameter.value.clone()));
            shared.take_if(|shared| *shared != parameter.value);
        }
    }
}
