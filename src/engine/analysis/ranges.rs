//! Turns `pick n in 0..50; require n <= coins` into a pick that offers only the numbers in range.

use crate::language::tree::{Action, Expr, Local, Operator, Script, Statement, Term};

/// Whether a condition only compares a local with numbers that do not depend on it.
fn is_range(condition: &Expr, local: Local) -> bool {
    let is_apart = |expr: &Expr| !expr.mentions(&|term| *term == Term::Local(local));
    let is_it = |expr: &Expr| *expr.term() == Term::Local(local);
    match condition.term() {
        Term::Not(inner) => is_range(inner, local),
        Term::Binary(Operator::And | Operator::Or, a, b) => is_range(a, local) && is_range(b, local),
        Term::Binary(Operator::Less | Operator::Equal, a, b) if is_it(a) && is_apart(b) || is_apart(a) && is_it(b) => {
            true
        }
        _ => is_apart(condition),
    }
}

/// The same script, in which each option of such a pick has one and the same condition, which reads its local.
pub(super) fn narrowed(script: &[Statement]) -> Script {
    let mut done = Script::new();
    for Statement { action, span } in script {
        if let (Action::Require(condition), Some(Statement { action: Action::PickOption(local, options), .. })) =
            (action, done.last_mut())
            && options.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1 && pair[0].2 == pair[1].2)
            && is_range(condition, *local)
            && !condition.may_overflow()
        {
            options.iter_mut().for_each(|(_, _, offered)| *offered = offered.and(condition));
            continue;
        }
        let action = match action {
            Action::If(condition, yes, no) => Action::If(condition.clone(), narrowed(yes), narrowed(no)),
            Action::Chain { optional, body } => Action::Chain { optional: *optional, body: narrowed(body) },
            other => other.clone(),
        };
        done.push(Statement { action, span: *span });
    }
    done
}
