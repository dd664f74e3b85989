//! Runs a file's `infer` on a given position.

use super::{Datum, Plain};
use crate::engine::state::{Fault, Position, Words};
use crate::language::tree::Script;

impl Plain {
    /// The words and the moves made, once scripts have run that hold the moves made as one more variable.
    pub fn infer(&self, position: &Position, scripts: &[Script]) -> Result<(Words, i64), Fault> {
        let mut run = self.unpack(&position.words);
        run.variables.push(Datum::Number(position.moves.into()));
        self.ask(position, |context| scripts.iter().all(|script| context.straight(script, &mut run)))?;
        let Some(Datum::Number(moves)) = run.variables.pop() else { unreachable!("the rules are type-checked") };
        Ok((self.pack(&run), moves))
    }
}
