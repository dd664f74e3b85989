//! Numbers that may have a fraction, as exact quotients of whole numbers.

use crate::board::gcd;
use crate::language::tree::{Expr, Operator, Term, UNIT};
use Operator::{Add, Divide, Equal, Less, Max, Min, Multiply, Remainder, Subtract};

/// The decimal places that a written number keeps.
pub(super) const PLACES: usize = 12;

/// Two products of at most this size can be added.
const ROOM: i64 = i64::MAX / 2;

/// Each operation repeats the terms of its operands, so a quotient of more terms than this is rounded.
const MOST_TERMS: usize = 5000;

#[derive(Clone, Debug)]
pub(in crate::language) struct Ratio {
    top: Expr,
    /// Above 0.
    bottom: Expr,
    /// Whether `top` and `bottom` fit 64 bits. They are evaluated only where it holds, as it nearly always plainly does.
    fits: Expr,
    /// The number in millionths, rounded at each step, for where they do not.
    rough: Expr,
    /// Whether it comes from a stored number, so that it is compared to six decimals.
    stored: bool,
}

fn number(number: i64) -> Expr {
    Expr::number(number)
}

fn is_one(expr: &Expr) -> bool {
    expr.as_number() == Some(1)
}

/// A product, with any constant on the right.
fn times(a: &Expr, b: &Expr) -> Expr {
    match (a.as_number(), b.as_number()) {
        (Some(_), None) => times(b, a),
        (_, Some(1)) => a.clone(),
        _ => a.binary(Multiply, b),
    }
}

fn magnitude(expr: &Expr) -> Expr {
    if expr.range().0 >= 0 { expr.clone() } else { expr.binary(Max, &number(0).binary(Subtract, expr)) }
}

/// The magnitude, with 1 in place of 0.
fn divisor(expr: &Expr) -> Expr {
    if expr.range().0 > 0 { expr.clone() } else { magnitude(expr).binary(Max, &number(1)) }
}

fn sign(expr: &Expr) -> Expr {
    match expr.range().0 {
        1.. => number(1),
        0 => expr.binary(Min, &number(1)),
        _ => expr.binary(Min, &number(1)).binary(Max, &number(-1)),
    }
}

/// Whether a product is within `ROOM`.
fn has_room(a: &Expr, b: &Expr) -> Expr {
    let most = |expr: &Expr| i128::from(expr.range().0).abs().max(expr.range().1.into());
    if most(a) * most(b) <= ROOM.into() {
        Expr::truth(true)
    } else if a.is_constant() && !b.is_constant() {
        has_room(b, a)
    } else {
        number(ROOM).binary(Divide, &divisor(b)).binary(Less, &magnitude(a)).not()
    }
}

/// Two numbers, one of them above 0, without the factor that they plainly share.
fn cancel(a: &Expr, b: &Expr) -> (Expr, Expr) {
    match a.as_number().zip(b.as_number()) {
        Some((a, b)) => {
            let shared = gcd(a.into(), b.into()) as i64;
            (number(a / shared), number(b / shared))
        }
        None if a == b => (number(1), number(1)),
        None => (a.clone(), b.clone()),
    }
}

/// A multiple of a sum, with the factor worked into the constants of its terms.
fn spread(sum: &Expr, factor: i64) -> Expr {
    let multiple = |expr: &Expr| match expr.term() {
        Term::Binary(Multiply, part, by) => Some((part.clone(), by.as_number()?.checked_mul(factor)?)),
        _ => Some((number(1), expr.as_number()?.checked_mul(factor)?)),
    };
    let has_constant =
        |expr: &Expr| multiple(expr).is_some() || matches!(expr.term(), Term::Binary(Add | Subtract, ..));
    match (sum.term(), multiple(sum)) {
        (_, Some((part, by))) => times(&part, &number(by)),
        (Term::Binary(operator @ (Add | Subtract), a, b), _) if has_constant(a) || has_constant(b) => {
            spread(a, factor).binary(*operator, &spread(b, factor))
        }
        _ => times(sum, &number(factor)),
    }
}

fn in_millionths(top: &Expr, bottom: &Expr) -> Expr {
    match bottom.as_number() {
        Some(1) => top.binary(Multiply, &number(UNIT)),
        Some(UNIT) => top.clone(),
        Some(bottom) if UNIT % bottom == 0 => spread(top, UNIT / bottom),
        _ => top.scaled(&number(UNIT), bottom),
    }
}

fn either(condition: &Expr, yes: &Expr, no: &Expr) -> Expr {
    if yes == no { yes.clone() } else { condition.choose(yes, no) }
}

impl Ratio {
    fn new(top: Expr, bottom: Expr) -> Ratio {
        Ratio { rough: in_millionths(&top, &bottom), top, bottom, fits: Expr::truth(true), stored: false }
    }

    pub fn whole(whole: Expr) -> Ratio {
        Ratio::new(whole, number(1))
    }

    pub fn stored(millionths: Expr) -> Ratio {
        Ratio { stored: true, ..Ratio::new(millionths, number(UNIT)) }
    }

    /// A quotient in its lowest terms; or if they pass 64 bits, to as many places as fit. `None` if it is too large.
    pub fn constant(top: i128, bottom: i128) -> Option<Ratio> {
        let shared = gcd(top, bottom) * bottom.signum();
        let (top, bottom) = (top.checked_div(shared)?, bottom / shared);
        if let (Ok(top), Ok(bottom)) = (top.try_into(), bottom.try_into()) {
            return Some(Ratio::new(number(top), number(bottom)));
        }
        let excess = bottom.ilog2().saturating_sub(80);
        let (whole, rest, bottom) = (top.div_euclid(bottom), top.rem_euclid(bottom) >> excess, bottom >> excess);
        (0..=PLACES as u32).rev().map(|places| 10_i128.pow(places)).find_map(|scale| {
            let units = whole.checked_mul(scale)?.checked_add((rest * scale + bottom / 2) / bottom)?;
            Ratio::constant(i64::try_from(units).ok()?.into(), scale)
        })
    }

    fn is_sure(&self) -> bool {
        self.fits.as_truth() == Some(true)
    }

    /// The numerator and the denominator, if it is fixed before play.
    pub fn as_constant(&self) -> Option<(i128, i128)> {
        self.is_sure().then_some((self.top.as_number()?.into(), self.bottom.as_number()?.into()))
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        vec![&self.top, &self.bottom, &self.fits, &self.rough]
    }

    /// The same number with its numerator and denominator replaced, as by names for them.
    pub fn map(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Ratio {
        let top = change(&self.fits.choose(&self.top, &self.rough));
        Ratio { stored: self.stored, ..Ratio::new(top, change(&self.fits.choose(&self.bottom, &number(UNIT)))) }
    }

    /// To the nearest.
    pub fn millionths(&self) -> Expr {
        self.fits.choose(&in_millionths(&self.top, &self.bottom), &self.rough)
    }

    pub fn floor(&self) -> Expr {
        let exact = if is_one(&self.bottom) { self.top.clone() } else { self.top.binary(Divide, &self.bottom) };
        self.fits.choose(&exact, &self.rough.binary(Divide, &number(UNIT)))
    }

    /// Rounded, if it can never be exact or has grown too long.
    fn tidied(self) -> Ratio {
        let is_plain = self.is_sure() && self.bottom.is_constant();
        let is_long = !is_plain && self.top.size() + self.bottom.size() + self.fits.size() > MOST_TERMS;
        if is_long || self.fits.as_truth() == Some(false) { Ratio::stored(self.rough) } else { self }
    }

    /// What to multiply and divide by, to multiply by this number in a rough calculation.
    fn rough_factor(&self) -> (Expr, Expr) {
        match self.is_sure() && self.bottom.is_constant() {
            true => (self.top.clone(), self.bottom.clone()),
            false => (self.rough.clone(), number(UNIT)),
        }
    }

    /// The result of an arithmetical operator. `None` for a constant that is too large.
    pub fn join(&self, operator: Operator, other: &Ratio) -> Option<Ratio> {
        if let Some(((a, b), (c, d))) = self.as_constant().zip(other.as_constant()) {
            return match operator {
                Add => Ratio::constant(a * d + c * b, b * d),
                Subtract => Ratio::constant(a * d - c * b, b * d),
                Multiply => Ratio::constant(a * c, b * d),
                Divide => Ratio::constant(a * d, b * c),
                Remainder => Ratio::constant((a * d).checked_rem_euclid(c * b)?, b * d),
                Min => Ratio::constant((a * d).min(c * b), b * d),
                _ => Ratio::constant((a * d).max(c * b), b * d),
            };
        }
        let (a, b) = (self, other);
        let product =
            |a: &Expr, b: &Expr| (times(a, b), if is_one(a) || is_one(b) { Expr::truth(true) } else { has_room(a, b) });
        let ((top, top_fits), (bottom, bottom_fits), rough, stored) = match operator {
            Multiply if a.stored && b.stored => {
                return Some(Ratio::stored(a.millionths().scaled(&b.millionths(), &number(UNIT))));
            }
            Multiply if a.as_constant().is_some() || is_one(&a.bottom) && !b.bottom.is_constant() => {
                return b.join(operator, a);
            }
            Multiply => {
                let ((b_top, a_bottom), (by, over)) = (cancel(&b.top, &a.bottom), b.rough_factor());
                let stored = a.stored && is_one(&b.bottom) || b.stored && is_one(&a.bottom);
                (product(&a.top, &b_top), product(&a_bottom, &b.bottom), a.rough.scaled(&by, &over), stored)
            }
            Divide => {
                let ((a_bottom, b_bottom), (over, by)) = (cancel(&a.bottom, &b.bottom), b.rough_factor());
                let (top, fits) = product(&a.top, &b_bottom);
                let top = (times(&top, &sign(&b.top)), fits);
                (top, product(&a_bottom, &divisor(&b.top)), a.rough.scaled(&by, &over), false)
            }
            _ => {
                let (for_b, for_a) = cancel(&a.bottom, &b.bottom);
                let left = if a.top.as_number() == Some(0) { number(0) } else { times(&a.top, &for_a) };
                let top = left.binary(operator, &times(&b.top, &for_b));
                let fits = has_room(&a.top, &for_a).and(&has_room(&b.top, &for_b));
                ((top, fits), product(&a.bottom, &for_a), a.rough.binary(operator, &b.rough), a.stored || b.stored)
            }
        };
        // Over so small a denominator, the numerator fits wherever the millionths do.
        let own = if bottom.range().1 <= UNIT { Expr::truth(true) } else { top_fits.and(&bottom_fits) };
        Some(Ratio { top, bottom, fits: a.fits.and(&b.fits).and(&own), rough, stored }.tidied())
    }

    pub fn choose(condition: &Expr, yes: &Ratio, no: &Ratio) -> Ratio {
        let (for_no, for_yes) = cancel(&yes.bottom, &no.bottom);
        let (top, bottom) = match times(&yes.bottom, &for_yes) {
            shared if shared.as_number().is_some_and(|shared| shared <= UNIT) => {
                (condition.choose(&times(&yes.top, &for_yes), &times(&no.top, &for_no)), shared)
            }
            _ => (condition.choose(&yes.top, &no.top), either(condition, &yes.bottom, &no.bottom)),
        };
        let (fits, rough) = (either(condition, &yes.fits, &no.fits), condition.choose(&yes.rough, &no.rough));
        Ratio { top, bottom, fits, rough, stored: yes.stored || no.stored }.tidied()
    }

    /// Whether it is `Equal` to, or `Less` than, the other.
    pub fn compare(&self, operator: Operator, other: &Ratio) -> Expr {
        let to_six_places = |ratio: &Ratio| match ratio.bottom.as_number() {
            Some(bottom) if ratio.is_sure() && UNIT % bottom == 0 => ratio.clone(),
            _ => Ratio::stored(ratio.millionths()),
        };
        let rounded = to_six_places(self).compare_exactly(operator, &to_six_places(other));
        match self.stored || other.stored {
            true => rounded,
            false => self.fits.and(&other.fits).choose(&self.compare_exactly(operator, other), &rounded),
        }
    }

    fn compare_exactly(&self, operator: Operator, other: &Ratio) -> Expr {
        let (a, b) = (self, other);
        // Against a constant, a numerator needs no scaling: the constant is rounded down or up.
        let limit = |constant: &Ratio, ratio: &Ratio, up: bool| {
            let (top, bottom) = constant.as_constant()?;
            let top = top * i128::from(ratio.bottom.as_number()?);
            let is_inexact = top % bottom != 0;
            Some((top.div_euclid(bottom) + i128::from(up && is_inexact), is_inexact))
        };
        for (limit, is_right) in [(limit(b, a, true), true), (limit(a, b, false), false)] {
            let Some((limit, is_inexact)) = limit else { continue };
            return match i64::try_from(limit) {
                Ok(_) if operator == Equal && is_inexact => Expr::truth(false),
                Ok(limit) if is_right => a.top.binary(operator, &number(limit)),
                Ok(limit) => number(limit).binary(operator, &b.top),
                Err(_) => Expr::truth(operator == Less && (limit > 0) == is_right),
            };
        }
        let (for_b, for_a) = cancel(&a.bottom, &b.bottom);
        let is_small = times(&a.bottom, &for_a).range().1 <= UNIT;
        let is_safe = |top: &Expr, by: &Expr| {
            is_one(by) || is_small && !top.is_constant() || has_room(top, by).as_truth() == Some(true)
        };
        if is_safe(&a.top, &for_a) && is_safe(&b.top, &for_b) {
            return times(&a.top, &for_a).binary(operator, &times(&b.top, &for_b));
        }
        // The whole parts and then the fractions, in steps that part any two whose denominators' product fits.
        let [(a_whole, a_rest), (b_whole, b_rest)] = [a, b].map(|Ratio { top, bottom, .. }| {
            (top.binary(Divide, bottom), top.binary(Remainder, bottom).scaled(&number(i64::MAX), bottom))
        });
        let close = a_whole.binary(Equal, &b_whole).and(&a_rest.binary(operator, &b_rest));
        if operator == Less { a_whole.binary(Less, &b_whole).or(&close) } else { close }
    }
}
