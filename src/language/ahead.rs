//! What is left of the rules once a game is under way: a toss or a first move, once past, never comes again.

use super::description::Side;
use super::tree::{Action, Expr, Operator, Script, Statement, Term, find};

/// The scripts that can still run, after a choice's `start` has.
pub(crate) struct Ahead {
    /// By colour: `start`, `after` and `finally`.
    pub around: [[Script; 3]; 2],
    /// By colour, the moves that may yet be legal.
    pub moves: [Vec<Script>; 2],
}

impl Ahead {
    /// `values` are the variables' present ones, as constants.
    pub fn of(sides: &[Side; 2], moves_made: i64, values: Vec<Expr>) -> Ahead {
        // Each variable is taken to keep its value until a script that can still run is found to assign it.
        let mut fixed: Vec<Option<Expr>> = values.into_iter().map(Some).collect();
        loop {
            let (now, later) =
                (Known { moves_made, fixed: &fixed }, Known { moves_made: moves_made + 1, fixed: &fixed });
            let is_barred =
                |it: &Statement| matches!(&it.action, Action::Require(met) if met.as_truth() == Some(false));
            let around = |side: &Side| [later.script(&side.start), now.script(&side.after), now.script(&side.finally)];
            let moves = |side: &Side| {
                side.moves.iter().map(|it| now.script(it)).filter(|it| !it.iter().any(is_barred)).collect()
            };
            let ahead = Ahead { around: sides.each_ref().map(around), moves: sides.each_ref().map(moves) };
            let is_assigned =
                |index: &usize| ahead.has(&|action| matches!(action, Action::Assign(to, _) if to == index));
            let freed: Vec<usize> =
                (0..fixed.len()).filter(|&index| fixed[index].is_some()).filter(is_assigned).collect();
            if freed.is_empty() {
                return ahead;
            }
            freed.into_iter().for_each(|index| fixed[index] = None);
        }
    }

    pub fn rolls(&self) -> bool {
        self.has(&|action| matches!(action, Action::Roll(..)))
    }

    fn has(&self, test: &impl Fn(&Action) -> bool) -> bool {
        self.around.iter().flatten().chain(self.moves.iter().flatten()).any(|script| find(script, test).is_some())
    }
}

struct Known<'a> {
    /// At least so many.
    moves_made: i64,
    fixed: &'a [Option<Expr>],
}

impl Known<'_> {
    fn script(&self, script: &[Statement]) -> Script {
        let mut left = Vec::new();
        for mut statement in script.iter().cloned() {
            statement.action.expressions_mut().into_iter().for_each(|expr| *expr = self.expr(expr));
            statement.action.scripts_mut().into_iter().for_each(|inner| *inner = self.script(inner));
            match statement.action {
                Action::If(condition, yes, _) if condition.as_truth() == Some(true) => left.extend(yes),
                Action::If(condition, _, no) if condition.as_truth() == Some(false) => left.extend(no),
                Action::Require(condition) if condition.as_truth() == Some(true) => {}
                _ => left.push(statement),
            }
        }
        left
    }

    fn expr(&self, expr: &Expr) -> Expr {
        if let Term::Variable(index) = expr.term() {
            return self.fixed[*index].as_ref().unwrap_or(expr).clone();
        }
        let expr = expr.map(&mut |part| self.expr(part));
        let Term::Binary(operator, a, b) = expr.term() else { return expr };
        match (operator, a.term(), b.term()) {
            (Operator::Less, Term::MovesMade, Term::Number(bound)) if *bound <= self.moves_made => Expr::truth(false),
            (Operator::Less, Term::Number(bound), Term::MovesMade) if *bound < self.moves_made => Expr::truth(true),
            (Operator::Equal, Term::MovesMade, Term::Number(past))
            | (Operator::Equal, Term::Number(past), Term::MovesMade)
                if *past < self.moves_made =>
            {
                Expr::truth(false)
            }
            _ => expr,
        }
    }
}
