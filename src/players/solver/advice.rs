//! What a short solve can tell a player.

use super::findings::{Findings, Known};
use super::graph::Rules;
use super::meter::Meter;
use super::opening::{Opening, is_in_opening};
use super::questions::Inquiry;
use super::search::Search;
use super::{Budget, Scope, Solver};
use crate::engine::{Move, Node, Position, Seat};
use crate::language::tree::UNIT;
use crate::{Progress, Result};

/// A position whose value is proved.
pub(crate) struct Advice {
    /// The first seat's.
    pub value: f64,
    /// The moves that are proved to keep it.
    pub keeping: Vec<Move>,
}

impl Solver {
    /// Tries a choice with no chance ahead. It starts afresh, so the answer depends on nothing that was asked before.
    pub(crate) fn advise(&self, position: &Position, nodes: u64) -> Result<Option<Advice>> {
        let (game, progress) = (&self.game, Progress::default());
        let (Some(_), Node::Choice(seat)) = (&self.search, position.node()) else { return Ok(None) };
        if game.has_chance_ahead(position) {
            return Ok(None);
        }
        let rules = Rules { game, keys: &self.keys, scale: self.scale, bytes: self.bytes };
        let (search, survey) = (&mut Search::new(game, self.scale, self.keys.clone(), self.bytes), &mut None);
        let meter = &mut Meter::new(&Budget { nodes, ..self.budget }, &progress);
        let findings = if is_in_opening(game, position)? {
            Opening::new(rules, search, survey).solve(position, meter)?.0
        } else {
            let known = Known::of(self.scale, search.recall(position)?);
            let mut inquiry = Inquiry::new(rules, position, seat, Some(Scope::Best), search, survey)?;
            inquiry.run(meter)?;
            Findings::new(game, position, known, &inquiry.after(), meter)?
        };
        Ok(Advice::of(&findings, seat))
    }

    /// Solves any position of a game that is known to be solvable, and keeps what it proves.
    pub(crate) fn settle(&mut self, position: &Position) -> Result<Option<Advice>> {
        let findings = self.find(position, Scope::Best, &Progress::default())?;
        let seat = if let Node::Choice(seat) = position.node() { seat } else { Seat::First };
        Ok(Advice::of(&findings, seat))
    }
}

impl Advice {
    fn of(findings: &Findings, seat: Seat) -> Option<Advice> {
        let keeping = findings.choices[seat.index()].iter().filter(|choice| choice.keeps[0] == Some(true));
        let (value, keeping) = (findings.known.value, keeping.map(|choice| choice.moves[0]).collect());
        value.is_settled().then(|| Advice { value: value.low / UNIT as f64, keeping })
    }
}
