//! How heavy a game's playouts are, read from its programs, so that budgets need no clock.

use super::{Game, Policy};
use crate::board::Colour;
use crate::language::tree::{Action, find};

/// What one move of a random playout runs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Weight {
    /// Instructions that work on a whole block at once.
    pub instructions: f64,
    /// Routines, which loop or take the games one at a time.
    pub routines: f64,
    /// Whether a drawn move may turn out illegal, so that another is drawn.
    pub redraws: bool,
    /// Whether moves must usually be listed to draw one. In turn-taking play a chain seldom is.
    pub lists: bool,
    /// Whether playouts fill the board, and so run their programs only a few times a game.
    pub fills: bool,
}

impl Game {
    pub(crate) fn weight(&self) -> Weight {
        let Some(compiled) = self.rules.compiled() else { return Weight::default() };
        let (passes, moves) = (compiled.passes([Policy::Random; 2]), 2.0 * self.moves_per_turn() as f64);
        let heads = || compiled.plan.heads[0].iter().zip(&self.description().side(Colour::First).moves);
        let is_chain = |action: &Action| matches!(action, Action::Chain { .. });
        let redraws = heads().any(|(head, _)| head.doubt.is_some() && head.cells > 0);
        Weight {
            instructions: passes.iter().map(|pass| pass.instructions.len()).sum::<usize>() as f64 / moves,
            routines: passes.iter().map(|pass| pass.calls.len()).sum::<usize>() as f64 / moves,
            redraws,
            lists: heads().any(|(head, script)| head.tail.is_some() && find(script, &is_chain).is_none())
                || (self.is_simultaneous() && heads().any(|(head, _)| head.cells > 0 && !head.is_sure())),
            fills: self.fixed.fillable.is_some(),
        }
    }
}
