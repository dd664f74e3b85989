//! Moves spelled from one fixed alphabet, for learners that need numbered actions.

use crate::engine::game::Game;
use crate::engine::state::{Move, Pick};

impl Game {
    /// The names of the actions that moves are spelled from: each cell, each option of a pick that is not a cell,
    /// each rule, and the swap if the game has one.
    pub fn actions(&self) -> Vec<String> {
        let (board, description) = (self.board(), self.description());
        let cells = board.cells().iter().map(|cell| board.name(cell).to_owned());
        let rules = description.rules.iter().map(|rule| rule.name.clone());
        cells.chain(description.options.clone()).chain(rules).chain(description.swap.then(|| "swap".into())).collect()
    }

    /// A move as indices into [`Game::actions`]: its picks in order, and then its rule.
    pub fn spell(&self, chosen: Move) -> Vec<usize> {
        let (cells, description) = (self.board().cells(), self.description());
        let picks = chosen.picks().map(|pick| match pick {
            Pick::Cell(cell) => cells.iter().take_while(|&other| other != cell).count(),
            Pick::Option(option) => cells.len() + option,
        });
        picks
            .chain([cells.len() + description.options.len() + chosen.rule().unwrap_or(description.rules.len())])
            .collect()
    }
}
