//! What `gamelab search` prints.

use super::numbers::count;
use super::search_tree::search_value;
use super::{Document, Table};
use crate::engine::{Game, Outcome};
use crate::players::search::WIN;
use serde::{Serialize, Serializer};

/// The moves of each seat that a table shows. JSON has them all.
const SHOWN: usize = 10;

#[derive(Default, Serialize)]
pub(crate) struct SearchReport {
    #[serde(skip)]
    pub name: String,
    pub seed: u64,
    pub algorithm: &'static str,
    pub evaluation: Option<String>,
    pub depth: Option<u32>,
    /// For the first seat.
    pub value: f64,
    #[serde(serialize_with = "outcome_key")]
    pub proved: Option<Outcome>,
    /// The move chosen, where one seat is to move.
    pub best: Vec<String>,
    pub variation: Vec<String>,
    pub nodes: u64,
    pub iterations: Option<u64>,
    pub passes: Vec<Deepening>,
    pub moves: Vec<Considered>,
    #[serde(skip)]
    pub has_chance: bool,
}

/// One pass of a depth-limited search.
#[derive(Serialize)]
pub(crate) struct Deepening {
    pub depth: u32,
    pub value: f64,
    pub best: Vec<String>,
    pub nodes: u64,
    pub leaves: u64,
}

/// One of the root's moves in MCTS.
#[derive(Serialize)]
pub(crate) struct Considered {
    pub seat: &'static str,
    #[serde(rename = "move")]
    pub name: String,
    pub iterations: u32,
    /// For the seat that makes it.
    pub value: Option<f64>,
    /// Whether the value is exact, and not a mean of samples.
    pub exact: bool,
    pub probability: Option<f64>,
}

fn outcome_key<S: Serializer>(outcome: &Option<Outcome>, serializer: S) -> Result<S::Ok, S::Error> {
    outcome.map(|outcome| ["first", "second", "draw", "unfinished"][outcome.index()]).serialize(serializer)
}

impl SearchReport {
    pub fn new(game: &Game, algorithm: &'static str) -> SearchReport {
        SearchReport { name: game.name().into(), algorithm, has_chance: game.has_chance(), ..SearchReport::default() }
    }

    /// The summary, and then the passes or the moves.
    pub fn document(&self) -> Document {
        let details = if self.iterations.is_some() { self.moves_table() } else { self.passes_table() };
        let has_details = !self.moves.is_empty() || !self.passes.is_empty();
        Document::of_tables([self.summary()].into_iter().chain(has_details.then_some(details)))
    }

    fn summary(&self) -> Table {
        let results = ["the first seat wins", "the second seat wins", "a draw", "the game reaches the move cap"];
        let caveat = match (self.proved, &self.evaluation) {
            (Some(_), _) => String::new(),
            (None, Some(evaluation)) => {
                format!(" (not proved: points of `{evaluation}`, where a win is {})", count(WIN as u64))
            }
            (None, None) => " (not proved: an expected result, where a win is 1)".into(),
        };
        let rows = [
            ("value for the first seat", Some(search_value(self.value, self.has_chance) + &caveat)),
            ("proved", self.proved.map(|outcome| results[outcome.index()].into())),
            ("best move", self.best.first().cloned()),
            ("main variation", (!self.variation.is_empty()).then(|| self.variation.join(" "))),
            ("depth", self.depth.map(|depth| depth.to_string())),
            ("evaluation", self.evaluation.clone()),
            ("iterations", self.iterations.map(|count| count.to_string())),
            (
                if self.iterations.is_some() { "nodes in the tree" } else { "nodes visited" },
                Some(self.nodes.to_string()),
            ),
        ];
        let mut table = Table::new([self.name.as_str(), self.algorithm]);
        for (label, text) in rows {
            if let Some(text) = text {
                table.row([label.to_string(), text]);
            }
        }
        table
    }

    fn passes_table(&self) -> Table {
        let mut table = Table::new(["depth", "value", "best", "nodes", "leaves"]);
        for pass in &self.passes {
            let (value, best) = (search_value(pass.value, self.has_chance), pass.best.join(" "));
            table.row([pass.depth.to_string(), value, best, pass.nodes.to_string(), pass.leaves.to_string()]);
        }
        table
    }

    fn moves_table(&self) -> Table {
        let mixed = self.moves.iter().any(|considered| considered.probability.is_some());
        let headings = ["seat", "move", "iterations", "value for that seat"];
        let mut table = Table::new(headings.into_iter().chain(mixed.then_some("played")));
        for considered in self.moves.chunk_by(|a, b| a.seat == b.seat).flat_map(|moves| moves.iter().take(SHOWN)) {
            let value = considered.value.map(|value| search_value(value, false)).unwrap_or_default();
            let value = if considered.exact { format!("{value}, exact") } else { value };
            let cells = [considered.seat.into(), considered.name.clone(), considered.iterations.to_string(), value];
            table.row(cells.into_iter().chain(considered.probability.map(|share| format!("{:.1}%", 100.0 * share))));
        }
        table
    }
}
