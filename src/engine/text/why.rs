//! Why a move is illegal, and what a legal one does, in the words of the game file.

use crate::board::{Cell, CellSet, Colour, Tiling};
use crate::engine::game::Game;
use crate::engine::plain::Objection;
use crate::engine::state::{Move, Node, Pick, Position};
use crate::language::tree::{Action, find};
use crate::language::{Contents, Span};
use crate::limits;

impl Game {
    /// A piece of the rules with its file and line.
    pub(crate) fn cite(&self, span: Span) -> String {
        let place = self.source().place(span);
        format!("`{}` ({}:{})", self.source().quote(span), place.file, place.line)
    }

    /// What stops each of some illegal readings of a move. Only those that came furthest are told.
    pub(super) fn objections(&self, position: &Position, colour: Colour, readings: &[Move]) -> Vec<String> {
        let rules = &self.description().rules;
        let mut found: Vec<(usize, String)> = Vec::new();
        let lays = |pick: Pick| matches!(pick, Pick::Option(it) if self.description().placements.contains_key(&it));
        // Cells that make a shape are not also taken for so many picks.
        let is_shape = |other: &Move| other.picks().any(lays);
        let is_meant =
            |it: &&Move| is_shape(it) || !readings.iter().any(|other| other.rule() == it.rule() && is_shape(other));
        for reading in readings.iter().filter(is_meant) {
            let Some(rule) = reading.rule().map(|rule| &rules[rule]) else {
                let reason = if self.description().swap {
                    "only the second player may swap, in place of their first move"
                } else {
                    "the swap rule is off"
                };
                found.push((0, reason.to_owned()));
                continue;
            };
            let Some((picks, objection)) = self.fixed.plain.objection(position, colour, *reading) else {
                found.extend(self.better_move(position, colour, *reading).map(|reason| (2 * limits::PICKS, reason)));
                continue;
            };
            let pick = |at: usize| match reading.picks().skip(at.saturating_sub(1)).take(at.min(1) + 1).any(lays) {
                true => self.short_name(*reading),
                false => self.short_name(Move::new(reading.rule().unwrap_or(0), reading.picks().nth(at))),
            };
            let (progress, reason) = match objection {
                Objection::NotOffered(span) => {
                    (2 * picks, format!("{} is not offered by {}", pick(picks), self.cite(span)))
                }
                Objection::Fails(span) => (2 * picks + 1, format!("it fails {}", self.cite(span))),
                Objection::Unfinished(span) => {
                    (2 * picks + 1, format!("it is unfinished: it must go on with {}", self.cite(span)))
                }
                Objection::TooLong => (2 * picks, format!("it is complete before {}", pick(picks))),
            };
            // A rule that takes no picks, such as a pass, has no bearing on a move that has some.
            if objection != Objection::TooLong && (picks > 0 || reading.len() == 0 || self.takes_picks(colour, reading))
                || picks > 0
            {
                found.push((progress, if rules.len() > 1 { format!("as `{}`, {reason}", rule.name) } else { reason }));
            }
        }
        let furthest = found.iter().map(|(progress, _)| progress / 2).max();
        let mut reasons: Vec<String> = found
            .into_iter()
            .filter(|(progress, _)| Some(progress / 2) == furthest)
            .map(|(_, reason)| reason)
            .collect();
        reasons.dedup();
        reasons
    }

    /// What outranks a move that is possible in every other way.
    fn better_move(&self, position: &Position, colour: Colour, chosen: Move) -> Option<String> {
        let rule = chosen.rule().filter(|_| self.is_outranked(position, colour, chosen))?;
        let moves = self.legal_moves(position, position.seat(colour)).ok()?;
        let better = moves.into_iter().filter(|legal| legal.rule() == Some(rule)).min()?;
        let span = self.fixed.plain.outranked_by(position, colour, [chosen, better])?;
        Some(format!("{} does better by {}", self.move_name(position, better), self.cite(span)))
    }

    /// Whether a reading begins with a cell where its rule begins with an option, or the like.
    pub(super) fn is_misshapen(&self, reading: Move) -> bool {
        let (Some(rule), Some(pick)) = (reading.rule(), reading.picks().next()) else { return false };
        self.description().sides.iter().all(|side| {
            // A pick inside a branch may not be the first that is made.
            let first = side.moves[rule].iter().find(|&it| find(std::slice::from_ref(it), &Action::is_pick).is_some());
            matches!(
                (first.map(|statement| &statement.action), pick),
                (Some(Action::PickCell(..)), Pick::Option(_))
                    | (Some(Action::PickOption(..)), Pick::Cell(_))
                    | (None, _)
            )
        })
    }

    pub(super) fn takes_picks(&self, colour: Colour, reading: &Move) -> bool {
        let script = &self.description().side(colour).moves[reading.rule().unwrap_or(0)];
        find(script, &Action::is_pick).is_some()
    }

    fn contents_text(&self, contents: Contents) -> String {
        let owner = match contents.colours {
            _ if self.board().tiling() == Tiling::Pits => return contents.seeds.to_string(),
            [false, false] if contents.kind.is_none() => return "empty".to_owned(),
            [false, false] => "neutral",
            [true, true] => "shared",
            [first, _] => self.colour_name(if first { Colour::First } else { Colour::Second }),
        };
        contents.kind.map_or(owner.to_owned(), |kind| format!("{owner} {}", self.description().kinds[kind].name))
    }

    /// What a legal move changes, a line for each thing. In a simultaneous game the move is taken alone.
    pub(crate) fn effects(&self, position: &Position, colour: Colour, chosen: Move) -> Vec<String> {
        let mut after = position.clone();
        if position.mover.is_some() {
            self.play_unchecked(&mut after, chosen);
        } else if let Ok(Some(words)) = self.rules.attempt(position, colour, chosen) {
            after.words = words;
        }
        let held = |position: &Position, cell: Cell| {
            let pieces = self.covered(position, cell).into_iter().map(|piece| self.contents_text(piece));
            let pieces: Vec<String> =
                [self.contents_text(self.contents(position, cell))].into_iter().chain(pieces).collect();
            let numbers = self.numbers(position, cell).into_iter().map(|(name, number)| format!(", {name} {number}"));
            pieces.join(" on ") + &numbers.collect::<String>()
        };
        let mut groups: Vec<([String; 2], CellSet)> = Vec::new();
        for cell in self.board().cells().iter() {
            let change = [held(position, cell), held(&after, cell)];
            match groups.iter_mut().find(|(known, _)| *known == change) {
                Some((_, cells)) => cells.insert(cell),
                None => groups.extend((change[0] != change[1]).then(|| (change, cell.into()))),
            }
        }
        let line = |([from, to], cells): ([String; 2], CellSet)| format!("{}: {from} -> {to}", self.cells_text(&cells));
        let mut lines: Vec<String> = groups.into_iter().map(line).collect();
        let variables =
            self.off_board(position).into_iter().zip(self.off_board(&after)).filter(|(before, after)| before != after);
        lines.extend(variables.map(|((name, from), (_, to))| format!("{name}: {from} -> {to}")));
        if chosen.is_swap() {
            lines.push("the players exchange colours".to_owned());
        } else if position.mover.is_some() && after.mover == position.mover && !matches!(after.node(), Node::Over(_)) {
            lines.push(format!("{} moves again", self.colour_name(colour)));
        }
        lines.extend(
            after.end_reached().map(|end| format!("the game ends by {}", self.cite(self.description().ends[end].span))),
        );
        lines
    }
}
