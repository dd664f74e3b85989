//! What can be proved about the rules. Each fast path rests on a fact from here or from `head`.

use crate::board::{CellSet, Colour};
use crate::language::tree::{Action, Expr, Gather, Operator, Statement, Term, find};
use crate::language::{Description, Span};

/// Which way a value can go as the position changes: sets grow, numbers rise, and false turns true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trend {
    Steady,
    Rising,
    Falling,
    Unknown,
}

impl Trend {
    fn reversed(self) -> Trend {
        match self {
            Trend::Rising => Trend::Falling,
            Trend::Falling => Trend::Rising,
            other => other,
        }
    }

    fn with(self, other: Trend) -> Trend {
        match (self, other) {
            (Trend::Steady, either) | (either, Trend::Steady) => either,
            _ if self == other => self,
            _ => Trend::Unknown,
        }
    }
}

/// The trend of an expression, given that of each term that reads the position.
pub(crate) fn trend(expr: &Expr, of: &impl Fn(&Term) -> Trend) -> Trend {
    use Operator::*;
    let together = || expr.term().parts().into_iter().fold(Trend::Steady, |all, part| all.with(trend(part, of)));
    match expr.term() {
        Term::Cells(_) | Term::Number(_) | Term::Truth(_) => Trend::Steady,
        Term::Not(inner) => trend(inner, of).reversed(),
        Term::Binary(Difference | Subtract, a, b) => trend(a, of).with(trend(b, of).reversed()),
        Term::Binary(Less, a, b) => trend(a, of).reversed().with(trend(b, of)),
        Term::Binary(Multiply, _, factor)
            if factor.as_number().is_some_and(|factor| (0..1 << 32).contains(&factor)) =>
        {
            together()
        }
        Term::Binary(Union | Intersection | And | Or | Add | Min | Max, ..) => together(),
        Term::Any(_)
        | Term::Count(_)
        | Term::Shift(..)
        | Term::Flood { .. }
        | Term::Ray { .. }
        | Term::Connects { .. } => together(),
        Term::If(condition, yes, no) if trend(condition, of) == Trend::Steady => trend(yes, of).with(trend(no, of)),
        // Groups only merge, so the largest of them can only grow.
        Term::Each { gather: Gather::Largest, local, of: cells, body, .. } if matches!(body.term(), Term::Count(group) if *group.term() == Term::Local(*local)) => {
            trend(cells, of)
        }
        Term::Binary(..)
        | Term::Scaled(..)
        | Term::If(..)
        | Term::First(_)
        | Term::Between(..)
        | Term::Distance { .. }
        | Term::Each { .. } => {
            if together() == Trend::Steady {
                Trend::Steady
            } else {
                Trend::Unknown
            }
        }
        other => of(other),
    }
}

/// Whether a condition that was false before a colour's move is sure to be false after it.
pub(super) fn stays_false(description: &Description, condition: &Expr, mover: Colour) -> bool {
    let side = description.side(mover);
    let may = |test: &dyn Fn(&Action) -> bool| {
        side.moves.iter().chain([&side.after]).any(|script| find(script, &test).is_some())
    };
    let of = |term: &Term| match term {
        Term::Pieces(colour)
            if !may(&|action| {
                matches!(action, Action::Move(..)) || matches!(action, Action::Place(_, owner, _) if owner == colour)
            }) =>
        {
            Trend::Falling
        }
        Term::Variable(variable)
            if !may(&|action| matches!(action, Action::Assign(target, _) if target == variable)) =>
        {
            Trend::Steady
        }
        _ => Trend::Unknown,
    };
    matches!(trend(condition, &of), Trend::Steady | Trend::Falling)
}

/// Why a game cannot be played by filling its board.
pub(crate) struct Obstacle {
    pub reason: &'static str,
    pub span: Option<Span>,
}

/// The cells open to play, if players take turns to put a plain stone on any of them that is empty, and a
/// finished game would stay finished however play went on.
pub(crate) fn fillable(description: &Description) -> Result<CellSet, Obstacle> {
    let obstacle = |reason, span| Err(Obstacle { reason, span });
    if description.simultaneous.is_some() {
        return obstacle("the players move at once", None);
    }
    let mut open = Vec::new();
    for colour in Colour::BOTH {
        let side = description.side(colour);
        if let Some(statement) = side.start.first().or(side.after.first()) {
            return obstacle("a turn does more than place a stone", Some(statement.span));
        }
        let [script] = side.moves.as_slice() else { return obstacle("there is more than one kind of move", None) };
        let cells = match script.as_slice() {
            [
                Statement { action: Action::PickCell(picked, offered), .. },
                Statement { action: Action::Place(placed, owner, kind), .. },
            ] if *placed.term() == Term::Local(*picked) && *owner == colour && kind.as_number() == Some(0) => {
                empty_among(offered, description.board.cells())
            }
            _ => None,
        };
        match cells {
            Some(cells) if open.iter().all(|other| *other == cells) => open.push(cells),
            _ => return obstacle("a move is not just a stone on any empty cell", Some(description.rules[0].span)),
        }
        let of = |term: &Term| match term {
            Term::Pieces(_) | Term::Stuck(_) => Trend::Rising,
            Term::Empty => Trend::Falling,
            Term::Kind(_) | Term::Variable(_) => Trend::Steady,
            _ => Trend::Unknown,
        };
        if let Some(end) =
            side.ends.iter().position(|condition| !matches!(trend(condition, &of), Trend::Steady | Trend::Rising))
        {
            return obstacle("another stone might undo an end", Some(description.ends[end].span));
        }
    }
    Ok(open.swap_remove(0))
}

/// The fixed cells, if a set is the empty ones among them.
fn empty_among(set: &Expr, all: &CellSet) -> Option<CellSet> {
    match set.term() {
        Term::Empty => Some(all.clone()),
        Term::Binary(Operator::Intersection, a, b) => {
            [(a, b), (b, a)].into_iter().find_map(|(inner, fixed)| Some(&empty_among(inner, all)? & fixed.as_cells()?))
        }
        Term::Binary(Operator::Difference, inner, fixed) => Some(&empty_among(inner, all)? - fixed.as_cells()?),
        _ => None,
    }
}
