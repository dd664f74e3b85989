//! What a turn's dice must fit: the limit on their outcomes, and two players who roll at once.

use crate::language::description::{Description, Side};
use crate::language::diagnostics::{Checked, Log};
use crate::language::tree::{Action, Expr, Statement, Term};
use crate::limits;
use std::collections::BTreeSet;

/// Checks the dice that every turn rolls. Those that only some turns reach are checked in play.
pub(super) fn check(description: &Description, side: &Side, log: &mut Log) -> Checked<()> {
    let (mut outcomes, mut rolls) = (1, 0);
    for Statement { action, span } in &side.start {
        if let Action::Roll(_, die) = action {
            (outcomes, rolls) = (outcomes * description.dice.get(*die).map_or(1, Vec::len), rolls + 1);
            if outcomes > limits::CHANCES || rolls > limits::ROLLS {
                let message = format!(
                    "a turn's dice have from 1 to {} outcomes, in at most {} rolls",
                    limits::CHANCES,
                    limits::ROLLS
                );
                return Err(log.error(*span, message));
            }
        }
    }
    Ok(())
}

/// The shared variables that `start` overwrites by chance. In a simultaneous turn the second player's roll would
/// replace the first's, so each player gets their own.
pub(super) fn overwritten(description: &Description) -> BTreeSet<String> {
    let mut luck = Luck::default();
    if description.simultaneous.is_some() {
        // A second time for what a loop carries round.
        (0..2).for_each(|_| description.sides.iter().for_each(|side| luck.follow(&side.start, false)));
    }
    let is_lost =
        |index: &usize| description.variables[*index].owner.is_none() && luck.lucky.contains(&Term::Variable(*index));
    luck.overwritten.iter().copied().filter(is_lost).map(|index| description.variables[index].name.clone()).collect()
}

#[derive(Default)]
struct Luck {
    /// The locals and variables that depend on a roll.
    lucky: Vec<Term>,
    /// The variables that get a value that does not build on their own.
    overwritten: BTreeSet<usize>,
}

impl Luck {
    /// `by_chance` says that it depends on a roll whether the script runs.
    fn follow(&mut self, script: &[Statement], by_chance: bool) {
        for Statement { action, .. } in script {
            let is_lucky = |expr: &Expr| expr.mentions(&|term| self.lucky.contains(term));
            let by_chance =
                by_chance || matches!(action, Action::Roll(..)) || action.expressions().into_iter().any(is_lucky);
            let target = match action {
                Action::Let(local, _) | Action::Roll(local, _) => Some(Term::Local(*local)),
                Action::Assign(variable, value) => {
                    self.overwritten
                        .extend((!value.mentions(&|term| *term == Term::Variable(*variable))).then_some(*variable));
                    Some(Term::Variable(*variable))
                }
                _ => None,
            };
            let target = target.filter(|target| by_chance && !self.lucky.contains(target));
            self.lucky.extend(target);
            action.scripts().into_iter().for_each(|inner| self.follow(inner, by_chance));
        }
    }
}
