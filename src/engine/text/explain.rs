//! Which fast paths a game gets, and what blocks the others, for `check --explain`.

use crate::board::Colour;
use crate::engine::analysis::{Head, Obstacle, Opening, stays_false};
use crate::engine::game::Game;
use crate::engine::machine::LANES;

impl Game {
    /// A line for each fast path.
    pub(crate) fn optimisations(&self) -> Vec<String> {
        let (description, fields, facts) = (self.description(), &self.fixed.fields, &self.fixed.facts);
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        let mut lines = vec![
            format!("a set of cells is {} word{}, and a position {}", fields.width, plural(fields.width), fields.words),
            format!("playouts run {LANES} games at a time, with {} instructions", self.compiled.processor.name()),
        ];
        for (index, rule) in description.rules.iter().enumerate() {
            for head in facts.heads.iter().flatten().filter(|head| head.rule == index) {
                let line = format!("`{}`: {}", rule.name, self.explain_head(head));
                lines.extend((!lines.contains(&line)).then_some(line));
            }
        }
        lines.push(match &facts.fillable {
            Ok(_) => "random games fill the board and bisect for the end".to_owned(),
            Err(Obstacle { reason, span: Some(span) }) => format!("no fill and bisect: {reason}: {}", self.cite(*span)),
            Err(Obstacle { reason, span: None }) => format!("no fill and bisect: {reason}"),
        });
        for (at, end) in description.ends.iter().enumerate().filter(|_| !self.is_simultaneous()) {
            let is_spared = |mover: Colour| stays_false(description, &description.side(mover.other()).ends[at], mover);
            if Colour::BOTH.into_iter().all(is_spared) {
                lines.push(format!("tested only for the player who has moved: {}", self.cite(end.span)));
            }
        }
        lines.push(
            if self.keeps_history() { "a history is kept, because of `repeats`" } else { "no history is kept" }
                .to_owned(),
        );
        lines
    }

    fn explain_head(&self, head: &Head) -> String {
        let source = match (&head.opening, head.channels.len()) {
            (Opening::Nothing, _) => "offered without a list".to_owned(),
            (Opening::Options(_), _) => "drawn straight from a set of options".to_owned(),
            (Opening::Cells, ..=1) => "drawn straight from a set of cells".to_owned(),
            (Opening::Cells, sets) => format!("drawn for all pieces at once, from {sets} sets of cells"),
        };
        match (head.tail, head.doubt) {
            (Some(span), _) if head.weight.is_none() => {
                format!("{source}; listed whenever there is a choice, because of {}", self.cite(span))
            }
            (Some(span), _) => format!("{source}; then drawn pick by pick from {} on", self.cite(span)),
            (_, Some(span)) => format!("{source}; only the drawn move is tested by {}", self.cite(span)),
            (None, None) => source,
        }
    }
}
