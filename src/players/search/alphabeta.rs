//! Alpha-beta with a transposition table, move ordering and null-window tests of all moves but the first.

use super::context::{Context, Searched, Valuer, for_seat};
use super::ordering::Ordering;
use super::table::{Entry, Table};
use crate::board::Colour;
use crate::engine::{Move, Node, Nursery, Position, Seat};

pub(super) struct AlphaBeta<'a> {
    context: Context<'a>,
    table: Table,
    ordering: Ordering,
    /// Lists of moves, kept to be filled again.
    spare: Vec<Vec<Move>>,
    /// `None` if the evaluation takes positions one at a time.
    nursery: Option<Nursery>,
}

/// One position's search so far, for its mover.
struct Window {
    seat: Seat,
    beta: f64,
    value: f64,
    best: Option<Move>,
}

impl Window {
    #[inline]
    fn note(&mut self, tried: Move, value: f64) {
        if value > self.value {
            (self.value, self.best) = (value, Some(tried));
        }
    }
}

impl<'a> AlphaBeta<'a> {
    pub fn new(context: Context<'a>, table: usize) -> AlphaBeta<'a> {
        let nursery = context.evaluation.is_parallel().then(Nursery::default);
        AlphaBeta { context, table: Table::new(table), ordering: Ordering::new(), spare: Vec::new(), nursery }
    }

    /// The value for `seat` if it is between `alpha` and `beta`; otherwise a bound on it that is not.
    fn value(&mut self, position: &Position, depth: u32, seat: Seat, alpha: f64, beta: f64) -> Searched<f64> {
        if let Some(value) = self.context.visit(position, depth)? {
            return Ok(for_seat(seat, value));
        }
        // The sign changes with the seat and not with each move, since a seat may move twice.
        match position.node() {
            Node::Choice(mover) if mover == seat => self.best(position, depth, seat, alpha, beta),
            Node::Choice(mover) => Ok(-self.best(position, depth, mover, -beta, -alpha)?),
            _ => {
                let mut expected = 0.0;
                for (index, chance) in self.context.game.chances(position).iter().enumerate() {
                    let next = self.context.after_chance(position, index);
                    expected +=
                        chance.probability * self.value(&next, depth, seat, f64::NEG_INFINITY, f64::INFINITY)?;
                }
                Ok(expected)
            }
        }
    }

    /// The same, where `seat` is to move.
    fn best(&mut self, position: &Position, depth: u32, seat: Seat, alpha: f64, beta: f64) -> Searched<f64> {
        let (key, past) = (position.key(), self.past(position, depth));
        let known = self.table.get(key);
        if let Some(entry) = known.filter(|entry| entry.depth == depth && entry.past == past)
            && let Some(value) = entry.settles(alpha, beta)
        {
            self.context.effort.guesses += u64::from(entry.guessed);
            return Ok(value);
        }
        let (ply, guesses) = (position.moves_made(), self.context.effort.guesses);
        let mut node = Window { seat, beta, value: f64::NEG_INFINITY, best: None };
        // The killer mostly ends the search here, and then the moves are never listed.
        if let Some(killer) = self.ordering.killer(ply).filter(|_| known.is_none()) {
            self.context.game.check(position)?;
            let mut next = position.clone();
            if self.context.game.play_if_legal(&mut next, killer) {
                node.note(killer, self.try_move(&next, depth - 1, seat, alpha, beta, true)?);
            }
        }
        if node.value < beta {
            let mut moves = self.spare.pop().unwrap_or_default();
            self.context.game.list_moves(position, seat, &mut moves)?;
            moves.retain(|&other| Some(other) != node.best);
            self.ordering.sort(&mut moves, seat, ply, known.map(|entry| entry.best));
            let mut rest = &moves[..];
            while let Some(&chosen) = rest.first().filter(|_| node.value < beta) {
                let is_worth_a_block = depth == 1 && node.best.is_some() && rest.len() > 1;
                let mut tried = if is_worth_a_block { self.try_leaves(position, rest, &mut node)? } else { 0 };
                if tried == 0 {
                    let (next, floor) = (self.context.after(position, chosen), alpha.max(node.value));
                    node.note(chosen, self.try_move(&next, depth - 1, seat, floor, beta, node.best.is_none())?);
                    tried = 1;
                }
                rest = &rest[tried..];
            }
            self.spare.push(moves);
        }
        let value = node.value;
        node.best
            .into_iter()
            .filter(|_| value >= beta)
            .for_each(|cutter| self.ordering.reward(cutter, seat, ply, depth));
        self.table.put(Entry {
            key,
            past,
            depth,
            value,
            at_most: value <= alpha,
            at_least: value >= beta,
            guessed: self.context.effort.guesses > guesses,
            best: node.best.map_or(0, |best| Ordering::slot(best, seat)),
        });
        Ok(value)
    }

    /// Values the first of some moves at the horizon in one block, and takes them in order up to a cut-off. Gives how
    /// many that deals with.
    fn try_leaves(&mut self, position: &Position, moves: &[Move], node: &mut Window) -> Searched<usize> {
        let (game, evaluation, mut values) = (self.context.game, self.context.evaluation, [0.0; 64]);
        let children = self.nursery.as_mut().and_then(|nursery| game.children(position, moves, nursery));
        let valued = children.and_then(|mut children| {
            let (count, open) = (children.count, children.open);
            evaluation.of_each(&mut children, &mut values[..count]).map(|()| (count, open))
        });
        let (count, open) = valued.unwrap_or((0, 0));
        for (child, &chosen) in moves[..count].iter().enumerate() {
            let value = if open >> child & 1 == 1 {
                self.context.count_leaf()?;
                if position.colour(node.seat) == Colour::First { values[child] } else { -values[child] }
            } else {
                let next = self.context.after(position, chosen);
                self.value(&next, 0, node.seat, f64::NEG_INFINITY, f64::INFINITY)?
            };
            node.note(chosen, value);
            if node.value >= node.beta {
                break;
            }
        }
        Ok(count)
    }

    /// Later moves are expected to be no better than `alpha`, which is quicker to show than their value.
    fn try_move(
        &mut self,
        next: &Position,
        depth: u32,
        seat: Seat,
        alpha: f64,
        beta: f64,
        first: bool,
    ) -> Searched<f64> {
        if first || depth < 2 || self.context.game.has_chance() {
            return self.value(next, depth, seat, alpha, beta);
        }
        let bound = self.value(next, depth, seat, alpha, alpha.next_up())?;
        if bound > alpha && bound < beta { self.value(next, depth, seat, bound.next_down(), beta) } else { Ok(bound) }
    }

    /// What a value depends on besides the position's key: its history, and the move cap if that is in sight.
    fn past(&self, position: &Position, depth: u32) -> u64 {
        let left = self.context.game.move_cap().saturating_sub(position.moves_made());
        position.history_key().wrapping_add(if left <= depth { u64::from(left) } else { 0 })
    }
}

impl<'a> Valuer<'a> for AlphaBeta<'a> {
    fn context(&mut self) -> &mut Context<'a> {
        &mut self.context
    }

    fn value_above(&mut self, position: &Position, depth: u32, seat: Seat, floor: f64) -> Searched<f64> {
        self.try_move(position, depth, seat, floor, f64::INFINITY, floor == f64::NEG_INFINITY)
    }
}
