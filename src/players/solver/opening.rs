//! Solves the first steps of a game one by one, where they hold a toss or the swap and what follows holds neither.
//! Each position beyond them then gets every short cut.

use super::Stop;
use super::findings::{Findings, Known};
use super::graph::{Rules, successors, width};
use super::meter::Meter;
use super::questions::Inquiry;
use super::search::Search;
use super::survey::Survey;
use super::sweep::{choose, expect};
use crate::Result;
use crate::engine::{Game, Node, Position, Seat};
use rustc_hash::FxHashMap;

/// The most steps, and the most positions, that an opening has.
const STEPS: u32 = 6;
const POSITIONS: usize = 2000;

pub(super) struct Opening<'a> {
    rules: Rules<'a>,
    search: &'a mut Search,
    survey: &'a mut Option<Survey>,
    known: FxHashMap<u64, Known>,
    stop: Option<Stop>,
}

/// The positions after declining the swap and after taking it, if both are races. The better of them is as good as
/// the position itself.
fn either_side(game: &Game, position: &Position) -> Option<[Position; 2]> {
    game.without_swap(position).filter(|sides| game.race(&sides[0]).is_some())
}

/// As when the loser of a toss must pass.
fn is_forced_into_a_race(game: &Game, position: &Position, seat: Seat) -> bool {
    let moves = if position.moves_made() < STEPS { game.legal_moves(position, seat).ok() } else { None };
    let Some(&[forced]) = moves.as_deref() else { return false };
    let mut next = position.clone();
    game.play_unchecked(&mut next, forced);
    matches!(next.node(), Node::Choice(_)) && game.race(position).is_none() && game.race(&next).is_some()
}

/// Whether nothing is gained by taking this position step by step.
fn is_past(game: &Game, position: &Position) -> bool {
    match position.node() {
        Node::Over(_) => true,
        Node::Choice(seat) => {
            !game.has_chance_ahead(position)
                && !game.is_race_but_for_the_swap(position)
                && !is_forced_into_a_race(game, position, seat)
        }
        Node::Chance | Node::Joint => false,
    }
}

/// Whether a position is in an opening, all of whose lines soon leave it.
pub(super) fn is_in_opening(game: &Game, root: &Position) -> Result<bool> {
    let (mut open, mut room) = (vec![(root.clone(), 0)], POSITIONS);
    while let Some((position, steps)) = open.pop() {
        if is_past(game, &position) {
            if steps == 0 {
                return Ok(false);
            }
        } else if either_side(game, &position).is_none() {
            let Some(left) = room.checked_sub(width(game, &position)?).filter(|_| steps < STEPS) else {
                return Ok(false);
            };
            room = left;
            successors(game, &position, |next| {
                open.push((next, steps + 1));
                Ok(())
            })?;
        }
    }
    Ok(true)
}

impl<'a> Opening<'a> {
    pub fn new(rules: Rules<'a>, search: &'a mut Search, survey: &'a mut Option<Survey>) -> Opening<'a> {
        Opening { rules, search, survey, known: FxHashMap::default(), stop: None }
    }

    /// Settles every way on from the root, as far as the budget goes.
    pub fn solve(mut self, root: &Position, meter: &mut Meter) -> Result<(Findings, Option<Stop>)> {
        let after = self.after(root, meter)?;
        Ok((Findings::new(self.rules.game, root, self.joined(root, &after), &after, meter)?, self.stop))
    }

    fn after(&mut self, position: &Position, meter: &mut Meter) -> Result<Vec<Known>> {
        let mut after = Vec::new();
        successors(self.rules.game, position, |next| self.value(&next, meter).map(|known| after.push(known)))?;
        Ok(after)
    }

    fn joined(&self, position: &Position, after: &[Known]) -> Known {
        let chances = || self.rules.game.chances(position).iter().map(|chance| chance.probability);
        Known::each(|part| match position.node() {
            Node::Choice(seat) => choose(after.iter().map(part), seat).expect("a choice has a move"),
            _ => expect(after.iter().map(part), chances()),
        })
    }

    fn value(&mut self, position: &Position, meter: &mut Meter) -> Result<Known> {
        let Rules { game, keys, scale, .. } = self.rules;
        let key = keys.whole(position);
        if let Some(known) = self.known.get(&key) {
            return Ok(*known);
        }
        if let Some(stop) = meter.stop() {
            self.stop = Some(stop);
            return Ok(Known::of(scale, self.search.recall(position)?));
        }
        let known = match (position.node(), either_side(game, position)) {
            (Node::Over(outcome), _) => Known::of(scale, scale.at_end(game, position, outcome)?),
            (_, Some([declined, taken])) => {
                let after = [self.value(&declined, meter)?, self.value(&taken, meter)?];
                self.joined(position, &after)
            }
            (Node::Choice(seat), None) if is_past(game, position) => {
                let mut inquiry = Inquiry::new(self.rules, position, seat, None, self.search, self.survey)?;
                self.stop = inquiry.run(meter)?.or(self.stop);
                let after = inquiry.after();
                self.joined(position, &after)
            }
            _ => {
                let after = self.after(position, meter)?;
                self.joined(position, &after)
            }
        };
        self.known.insert(key, known);
        Ok(known)
    }
}
