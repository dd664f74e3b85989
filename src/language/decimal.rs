//! Decimal numbers as text, with no detour through floating point.

/// A number such as `-2.5` or `1e3` in units of the last of so many places, to the nearest with halves rounded up.
/// `None` if it is no number, or too large.
pub(crate) fn read(text: &str, places: usize) -> Option<i128> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    let plain = if text.contains(['e', 'E']) { number.to_string() } else { text.to_owned() };
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let (kept, rest) = fraction.split_at(fraction.len().min(places));
    let units: i128 = format!("{whole}{kept:0<places$}").parse().ok()?;
    match rest.trim_end_matches('0') {
        rest if number < 0.0 => units.checked_sub(i128::from(rest > "5")),
        rest => units.checked_add(i128::from(rest >= "5")),
    }
}

/// A number that is given in units of the last of so many places.
pub(crate) fn write(units: i64, places: usize) -> String {
    let digits = format!("{:01$}", units.unsigned_abs(), places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let text = format!("{}{whole}.{}", if units < 0 { "-" } else { "" }, fraction.trim_end_matches('0'));
    text.trim_end_matches('.').to_owned()
}
