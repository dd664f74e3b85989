//! Plays one game and keeps what the metrics read from it.

use crate::engine::{Game, Node, Outcome, Position, Rng, Seat, Step};
use crate::players::{Player, Round, next_step};
use crate::{Progress, Result};

/// A whole game.
pub(super) struct Trace {
    pub steps: Vec<Step>,
    /// The position before each step, and then the last one.
    pub positions: Vec<Position>,
    /// For each turn, the index of the position that the turn before it left: conflicts are settled, dice not yet rolled.
    pub turns: Vec<usize>,
    pub outcome: Outcome,
}

impl Trace {
    pub fn play(
        game: &Game,
        start: &Position,
        players: [&dyn Player; 2],
        rng: &Rng,
        progress: &Progress,
    ) -> Result<Trace> {
        let (mut rng, mut position) = (rng.clone(), start.clone());
        let (mut steps, mut positions, mut turns) = (Vec::new(), Vec::new(), Vec::new());
        let (mut round, mut settled) = (Round::default(), 0);
        loop {
            positions.push(position.clone());
            let node = position.node();
            if let Node::Over(outcome) = node {
                return Ok(Trace { steps, positions, turns, outcome });
            }
            if round.opens(node) {
                turns.push(settled);
            }
            if node != Node::Chance || position.is_mid_turn() {
                settled = positions.len();
            }
            progress.check()?;
            let step = next_step(game, &position, players, &mut rng)?;
            // The engine's own policies choose only legal moves; anyone else's are checked.
            if players.iter().all(|player| player.policy().is_some()) {
                game.play_step(&mut position, &step);
            } else {
                game.apply(&mut position, &step)?;
            }
            steps.push(step);
        }
    }

    pub fn moves(&self) -> u32 {
        self.positions[self.steps.len()].moves_made() - self.positions[0].moves_made()
    }
}

/// The seats that choose at a node.
pub(super) fn choosers(node: Node) -> impl Iterator<Item = Seat> {
    Seat::BOTH.into_iter().filter(move |&seat| node == Node::Joint || node == Node::Choice(seat))
}
