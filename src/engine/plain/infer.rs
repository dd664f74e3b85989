//! Runs a file's `infer` on a given position.

use super::{Datum, Plain};
use crate::engine::Position;
use crate::engine::position::Words;
use crate::language::tree::Script;

impl Plain {
    /// The words and the moves made, once scripts have run that hold the moves made as one more variable.
    pub fn infer(&self, position: &Position, scripts: &[Script]) -> (Words, i64) {
        let (context, mut run) = (self.context(position), self.unpack(&position.words));
        run.variables.push(Datum::Number(position.moves.into()));
        for script in scripts {
            context.straight(script, &mut run);
        }
        let Some(Datum::Number(moves)) = run.variables.pop() else { unreachable!("the rules are type-checked") };
        (self.pack(&run), moves)
    }
}
