//! Operators on numbers. Whole numbers stay as they are, and any other is a `Ratio`.

use super::ratio::{PLACES, Ratio};
use super::{Checker, Typed, Value};
use crate::language::diagnostics::{Checked, Logged};
use crate::language::tree::{Expr, Operator, UNIT};
use crate::language::{Span, decimal};

/// Whether some part overflows whatever happens in play, so that its range has shrunk to one end.
fn is_too_large(expr: &Expr) -> bool {
    expr.may_overflow()
        && (expr.overflows() && expr.range().0 == expr.range().1 || expr.term().parts().into_iter().any(is_too_large))
}

impl Checker<'_> {
    fn overflow(&mut self, span: Span) -> Logged {
        self.log.advise(span, "this number is too large", format!("numbers go from {} to {}", i64::MIN, i64::MAX))
    }

    /// A literal or a parameter that is written with a point.
    pub(super) fn decimal(&mut self, number: f64, span: Span) -> Checked<Value> {
        let units = decimal::read(&number.to_string(), PLACES);
        let ratio = units.and_then(|units| Ratio::constant(units, 10_i128.pow(PLACES as u32)));
        ratio.map(Value::Fraction).ok_or_else(|| self.overflow(span))
    }

    /// A whole number, unless it is sure to overflow.
    pub(super) fn fitting(&mut self, whole: Expr, span: Span) -> Checked<Value> {
        if is_too_large(&whole) { Err(self.overflow(span)) } else { Ok(Value::Whole(whole)) }
    }

    pub(super) fn ratio(&mut self, typed: &Typed) -> Checked<Ratio> {
        match &typed.value {
            Value::Whole(whole) => Ok(Ratio::whole(whole.clone())),
            Value::Fraction(ratio) => Ok(ratio.clone()),
            _ => Err(self.mismatch(typed, "a number")),
        }
    }

    /// Any number, to the nearest millionth.
    pub fn millionths(&mut self, typed: &Typed) -> Checked<Expr> {
        let millionths = self.ratio(typed)?.millionths();
        if is_too_large(&millionths) {
            let help = format!("scores and stored fractions go from -{0} to {0}", i64::MAX / UNIT);
            return Err(self.log.advise(typed.span, "this number is too large", help));
        }
        Ok(millionths)
    }

    /// `operator` is `Equal` or `Less`.
    pub(super) fn compare(&mut self, operator: Operator, left: &Typed, right: &Typed) -> Checked<Expr> {
        if let (Value::Whole(a), Value::Whole(b)) = (&left.value, &right.value) {
            return Ok(a.binary(operator, b));
        }
        let (a, b) = (self.ratio(left), self.ratio(right));
        Ok(a?.compare(operator, &b?))
    }

    pub(super) fn arithmetic(&mut self, operator: Operator, left: &Typed, right: &Typed) -> Checked<Value> {
        let (a, b) = (self.ratio(left), self.ratio(right));
        let (a, b, span) = (a?, b?, left.span.to(right.span));
        if matches!(operator, Operator::Divide | Operator::Remainder) && matches!(b.as_constant(), Some((0, _))) {
            return Err(self.log.error(right.span, "this divides by zero"));
        }
        match (&left.value, &right.value) {
            (Value::Whole(a), Value::Whole(b)) if operator != Operator::Divide => {
                self.fitting(a.binary(operator, b), span)
            }
            _ => a.join(operator, &b).map(Value::Fraction).ok_or_else(|| self.overflow(span)),
        }
    }
}
