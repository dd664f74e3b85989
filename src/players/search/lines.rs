//! How many lines a colour can still complete.

use super::evaluation::conditions;
use crate::board::Colour;
use crate::engine::{Game, Measure};
use crate::language::tree::{Expr, Operator, Term, Type};

/// Counts the lines that hold none of the opponent's pieces, with 1 if a line wins and -1 if it loses.
/// Where the game has both kinds, those that win.
pub(super) fn open_lines(game: &Game) -> Option<(Measure, f64)> {
    [1.0, -1.0].into_iter().find_map(|wanted| {
        let [first, second] = Colour::BOTH.map(|colour| {
            let goals = conditions(game, colour).into_iter().filter(|&(_, sign)| sign == wanted);
            let counts =
                goals.filter_map(|(term, _)| if let Term::Any(ends) = term { count(ends, colour) } else { None });
            counts.reduce(|sum, count| sum.binary(Operator::Add, &count))
        });
        Some((game.measure([first?, second?]), wanted))
    })
}

/// A line is a union, over directions, of shifted copies of the colour's pieces that meet at its last cell.
fn count(ends: &Expr, colour: Colour) -> Option<Expr> {
    match ends.term() {
        Term::Binary(Operator::Union, a, b) => Some(count(a, colour)?.binary(Operator::Add, &count(b, colour)?)),
        _ if ends.mentions(&|term| matches!(term, Term::Shift(..))) => Some(hopeful(ends, colour)?.count()),
        _ => None,
    }
}

/// The same set if the colour had every empty cell too.
fn hopeful(cells: &Expr, colour: Colour) -> Option<Expr> {
    match cells.term() {
        Term::Cells(_) => Some(cells.clone()),
        Term::Pieces(owner) if *owner == colour => {
            Some(cells.binary(Operator::Union, &Expr::new(Term::Empty, Type::Set)))
        }
        Term::Shift(from, ways) => Some(hopeful(from, colour)?.shift(ways)),
        Term::Binary(Operator::Intersection, a, b) => {
            Some(hopeful(a, colour)?.binary(Operator::Intersection, &hopeful(b, colour)?))
        }
        Term::Binary(Operator::Difference, a, b) if b.as_cells().is_some() => {
            Some(hopeful(a, colour)?.binary(Operator::Difference, b))
        }
        _ => None,
    }
}
