//! How many more pieces a colour needs to connect its sides.

use super::evaluation::conditions;
use crate::board::{Cell, CellSet, Colour, Way};
use crate::engine::{Game, Measure, Position};
use crate::language::tree::{Expr, Term, Type};
use std::collections::VecDeque;

/// A `connects` in the ends, as each colour has it.
pub(super) enum Connection {
    /// Two sides: the shortest path between them.
    Path(Measure),
    /// More sides: the shortest paths to enough of them from the best meeting point.
    Star([Star; 2]),
}

pub(super) struct Star {
    sides: Vec<CellSet>,
    least: usize,
    ways: Vec<Way>,
}

impl Connection {
    /// The game's connections, with 1 if they win and -1 if they lose. Where it has both kinds, those that win.
    pub fn all(game: &Game) -> Option<(Vec<Connection>, f64)> {
        [1.0, -1.0].into_iter().find_map(|wanted| {
            let [first, second] = Colour::BOTH.map(|colour| {
                let own = move |term: &Term| match term {
                    Term::Connects { within, .. } => within.mentions(&|term| *term == Term::Pieces(colour)),
                    _ => false,
                };
                conditions(game, colour).into_iter().filter(move |&(term, sign)| sign == wanted && own(term))
            });
            let goals: Vec<_> = first.zip(second).filter_map(|(a, b)| Connection::new(game, a.0, b.0)).collect();
            (!goals.is_empty()).then_some((goals, wanted))
        })
    }

    fn new(game: &Game, first: &Term, second: &Term) -> Option<Connection> {
        match (path(first), path(second)) {
            (Some(first), Some(second)) => Some(Connection::Path(game.measure([first, second]))),
            _ => Some(Connection::Star([Star::new(first)?, Star::new(second)?])),
        }
    }

    /// By colour. One more than the board has cells, if the sides can no longer be joined.
    pub fn distances(&self, game: &Game, position: &Position) -> crate::Result<[i64; 2]> {
        match self {
            Connection::Path(measure) => measure.read(game, position),
            Connection::Star(stars) => {
                Ok(Colour::BOTH.map(|colour| stars[colour.index()].distance(game, position, colour)))
            }
        }
    }
}

/// The cells that each colour still needs, for each of the game's connections between two sides.
pub(in crate::players) fn shortest_paths(game: &Game) -> impl Iterator<Item = Measure> {
    let goals = Connection::all(game).into_iter().flat_map(|(goals, _)| goals);
    goals.filter_map(|goal| if let Connection::Path(measure) = goal { Some(measure) } else { None })
}

fn path(goal: &Term) -> Option<Expr> {
    let Term::Connects { within, sides, least: 2, ways } = goal else { return None };
    let [from, to] = <[Expr; 2]>::try_from(sides.clone()).ok()?;
    let over = Expr::new(Term::Empty, Type::Set);
    Some(Expr::new(Term::Distance { from, to, free: within.clone(), over, ways: ways.clone() }, Type::Number))
}

impl Star {
    fn new(goal: &Term) -> Option<Star> {
        let Term::Connects { sides, least, ways, .. } = goal else { return None };
        let fixed = |side: &Expr| if let Term::Cells(cells) = side.term() { Some(cells.clone()) } else { None };
        Some(Star { sides: sides.iter().map(fixed).collect::<Option<_>>()?, least: *least, ways: ways.clone() })
    }

    fn distance(&self, game: &Game, position: &Position, colour: Colour) -> i64 {
        let board = game.board();
        let never = board.cells().len() as i64 + 1;
        let mut costs = vec![1; board.slots()];
        game.pieces(position, colour.other()).iter().for_each(|cell| costs[cell.index()] = never);
        game.pieces(position, colour).iter().for_each(|cell| costs[cell.index()] = 0);
        let reach: Vec<Vec<i64>> = self.sides.iter().map(|side| self.reach(side, &costs, never)).collect();
        let mut arms = Vec::new();
        let through = board.cells().iter().filter(|cell| costs[cell.index()] < never).map(|cell| {
            arms.clear();
            arms.extend(reach.iter().map(|reach| reach[cell.index()]));
            arms.sort_unstable();
            // Each arm has paid for the meeting point.
            arms.iter().take(self.least).sum::<i64>() - (self.least as i64 - 1) * costs[cell.index()]
        });
        through.min().unwrap_or(never).min(never)
    }

    /// The cost of the cheapest path from a side to each cell, both ends included.
    fn reach(&self, side: &CellSet, costs: &[i64], never: i64) -> Vec<i64> {
        let mut reach = vec![never; costs.len()];
        let mut queue: VecDeque<(Cell, i64)> = side.iter().map(|cell| (cell, 0)).collect();
        while let Some((cell, before)) = queue.pop_front() {
            let cost = costs[cell.index()];
            if before + cost < reach[cell.index()] {
                reach[cell.index()] = before + cost;
                for next in self.ways.iter().filter_map(|way| way.next(cell)) {
                    match cost {
                        _ if reach[next.index()] < never => {}
                        0 => queue.push_front((next, before)),
                        _ => queue.push_back((next, before + cost)),
                    }
                }
            }
        }
        reach
    }
}
