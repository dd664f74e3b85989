//! Moves spelled from one fixed alphabet, for learners that need numbered actions.

use crate::board::Colour;
use crate::engine::game::Game;
use crate::engine::state::{Move, Pick};
use crate::language::tree::{Action, Statement};

/// Turns a game's moves into indices of [`Game::actions`], without allocating.
#[derive(Clone, Debug)]
pub struct Alphabet {
    /// The action of each slot of the board.
    cells: Vec<usize>,
    first_option: usize,
    first_rule: usize,
    rules: usize,
}

impl Alphabet {
    /// The alphabet of a game.
    pub fn new(game: &Game) -> Alphabet {
        let (board, description) = (game.board(), game.description());
        let (mut cells, first_option) = (vec![0; board.slots()], board.cells().len());
        board.cells().iter().enumerate().for_each(|(action, cell)| cells[cell.index()] = action);
        let first_rule = first_option + description.options.len();
        Alphabet { cells, first_option, first_rule, rules: description.rules.len() }
    }

    /// The action of one of a move's picks, counted from 0. Past its last pick, the action of its rule.
    #[inline]
    pub fn action(&self, chosen: Move, pick: usize) -> usize {
        let code = usize::from(chosen.code(pick));
        match self.cells.get(code.wrapping_sub(1)) {
            Some(&action) => action,
            None if code == 0 => self.first_rule + chosen.rule().unwrap_or(self.rules),
            None => self.first_option + code - usize::from(Pick::Option(0).code()),
        }
    }

    /// The actions of a move's picks, in order.
    pub fn picks(&self, chosen: Move) -> impl Iterator<Item = usize> {
        (0..chosen.len()).map(move |pick| self.action(chosen, pick))
    }

    /// For a move of at most one pick, a small number that no other move has: an index for a flat table.
    #[inline]
    pub fn number(&self, chosen: Move) -> Option<usize> {
        let rule = chosen.rule().unwrap_or(self.rules);
        (chosen.code(1) == 0).then(|| rule * (self.first_rule + 1) + self.action(chosen, 0).min(self.first_rule))
    }
}

/// The most picks that one run of a script can make, where 2 stands for any number above 1.
fn most_picks(script: &[Statement]) -> usize {
    let picks = |statement: &Statement| match &statement.action {
        Action::If(_, yes, no) => most_picks(yes).max(most_picks(no)),
        other if other.is_pick() => 1,
        // Whatever else holds a script may run it again.
        other => other.scripts().into_iter().map(|body| 2 * most_picks(body)).sum(),
    };
    script.iter().map(picks).sum::<usize>().min(2)
}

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
        let alphabet = Alphabet::new(self);
        (0..=chosen.len()).map(|pick| alphabet.action(chosen, pick)).collect()
    }

    /// The only move, legal or not, that can begin with each of [`Game::actions`]. `None` unless one rule alone has
    /// picks, and never more than one.
    pub fn moves_by_action(&self) -> Option<Vec<Move>> {
        let description = self.description();
        let picks =
            |rule: usize| Colour::BOTH.map(|it| most_picks(&description.side(it).moves[rule])).into_iter().max();
        let (rules, mut picking) = (0..description.rules.len(), None);
        for rule in rules.clone().filter(|&rule| picks(rule) != Some(0)) {
            if picks(rule) != Some(1) || picking.replace(rule).is_some() {
                return None;
            }
        }
        let picks = self.board().cells().iter().map(Pick::Cell).chain((0..description.options.len()).map(Pick::Option));
        let picked = picks.map(|pick| Move::new(picking.unwrap_or(0), [pick]));
        Some(picked.chain(rules.map(Move::of)).chain(description.swap.then_some(Move::SWAP)).collect())
    }
}
