//! Quotients against arithmetic in 128 bits, and numbers that are too large.

use crate::support::game_from;
use gamelab::{Game, Node, Outcome, Rng, Seat, Source};

/// A fraction in its lowest terms, with a denominator above 0.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Exact(i128, i128);

fn exact(top: i128, bottom: i128) -> Exact {
    let (mut a, mut b) = (top, bottom);
    while b != 0 {
        (a, b) = (b, a % b);
    }
    let shared = a.abs() * bottom.signum();
    if bottom == 0 { Exact(0, 1) } else { Exact(top / shared, bottom / shared) }
}

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

/// A calculation on the names and its value. Sets `by_zero` if it divides by 0.
fn calculation(rng: &mut Rng, depth: usize, values: &[i128; 4], by_zero: &mut bool) -> (String, Exact) {
    if depth == 0 {
        let at = rng.below(7);
        let literals = [("0.1", exact(1, 10)), ("3", exact(3, 1)), ("0.0625", exact(1, 16))];
        let (text, value) = if at < 4 { (NAMES[at], exact(values[at], 1)) } else { literals[at - 4] };
        return (text.to_owned(), value);
    }
    let shallower = rng.below(depth);
    let (x, Exact(a, b)) = calculation(rng, depth - 1, values, by_zero);
    let (y, Exact(c, d)) = calculation(rng, shallower, values, by_zero);
    // A divisor that is plainly 0 is refused.
    let operator = rng.below(11).max(if c == 0 && !y.contains(['b', 'c', 'd']) { 4 } else { 0 });
    *by_zero |= operator < 4 && c == 0;
    match operator {
        0..3 => (format!("({x} / {y})"), exact(a * d, b * c)),
        3 => (format!("({x} % {y})"), exact((a * d).checked_rem_euclid(c * b).unwrap_or(0), b * d)),
        4 => (format!("({x} + {y})"), exact(a * d + c * b, b * d)),
        5 => (format!("({x} - {y})"), exact(a * d - c * b, b * d)),
        6 => (format!("({x} * {y})"), exact(a * c, b * d)),
        7 => (format!("min({x}, {y})"), exact((a * d).min(c * b), b * d)),
        8 => (format!("max({x}, {y})"), exact((a * d).max(c * b), b * d)),
        9 => (format!("(if a < b then {x} else {y})"), if values[0] < values[1] { Exact(a, b) } else { Exact(c, d) }),
        _ => (format!("(floor({x}) + {y})"), exact(a.div_euclid(b) * d + c, d)),
    }
}

fn file(names: &str, script: &str) -> String {
    format!(
        "board = 'square(1)'\n{names}\nmoves.go = '{script}'\nmoves.wait = 'require true'\noutcome.end = 'draw if moves_made > 1'"
    )
}

/// Whether a script meets its `require`s.
fn holds(names: &str, script: &str) -> bool {
    let game = game_from(&file(names, script));
    game.legal_moves(&game.start(), Seat::First).unwrap().len() == 2
}

fn refusal(text: &str) -> String {
    Game::compile(&Source::from_text("test.toml", text).unwrap()).unwrap_err().to_string()
}

#[test]
fn random_quotients_are_exact_before_play_and_in_play() {
    let mut rng = Rng::new(14);
    for _ in 0..150 {
        let (values, mut by_zero) = ([0; 4].map(|_| rng.below(25) as i128 - 12), false);
        let (text, Exact(top, bottom)) = calculation(&mut rng, 3, &values, &mut by_zero);
        let script = format!(
            "let q = {text}; require {text} == {top} / {bottom} and q == {top} / {bottom} and same(q, {top} / {bottom}); \
            require q < {top} / {bottom} + 1 / (10000000 * {bottom}) and q > ({top} * 10000000 - 1) / ({bottom} * 10000000); \
            require floor(q) == {} and q in [{top} / {bottom}, 99999] and q in floor(q)..floor(q) + 1",
            top.div_euclid(bottom)
        );
        let values: Vec<String> = NAMES.iter().zip(values).map(|(name, value)| format!("{name} = {value}")).collect();
        for table in ["variables", "params"].into_iter().take(if by_zero { 1 } else { 2 }) {
            let names = format!("{table} = {{ {} }}\ndefine.'same(x, y)' = 'x <= y and x >= y'", values.join(", "));
            assert!(holds(&names, &script), "{names}\n{script}");
        }
    }
}

#[test]
fn quotients_of_large_numbers_compare_without_overflow() {
    let game = game_from(
        "board = 'square(1)'\nvariables = { a = 0, b = 0, c = 0, d = 0 }\noutcome.end = 'draw if moves_made > 1'\n\
        moves = { less = 'require a / b < c / d', equal = 'require a / b == c / d', more = 'require a / b > c / d' }",
    );
    let mut rng = Rng::new(3);
    for _ in 0..2000 {
        let [b, d] = [0; 2].map(|_| (rng.below(2_000_000_000) as i128 + 1) * [1, -1][rng.below(2)]);
        let whole = rng.below(2_000_000_000) as i128 - 1_000_000_000;
        let a = whole * b + rng.below(3) as i128 * rng.below(1_000_000_000) as i128;
        let c = a * d / b + rng.below(3) as i128 - 1;
        let position = game.parse_position(&format!(". a={a} b={b} c={c} d={d}")).unwrap();
        let expected = ["less", "equal", "more"][(1 + (a * d - c * b).signum() * (b * d).signum()) as usize];
        let legal = game.legal_moves(&position, Seat::First).unwrap();
        assert_eq!(legal, [game.parse_move(&position, Seat::First, expected).unwrap()], "{a}/{b} {c}/{d}");
    }
}

#[test]
fn two_thirds_of_the_board_are_two_thirds() {
    let game = game_from(
        "board = 'square(3)'\nmoves.a = 'pick c in empty; place c; again'\noutcome.end = 'win if count(mine) / count(all) >= 2 / 3'",
    );
    assert_eq!(game.after(&game.start(), "a1 a2 a3 b1 b2").unwrap().node(), Node::Choice(Seat::First));
    assert_eq!(game.after(&game.start(), "a1 a2 a3 b1 b2 b3").unwrap().node(), Node::Over(Outcome::Win(Seat::First)));
}

#[test]
fn stored_fractions_keep_six_decimals() {
    let names = "variables = { f = 0.0, g = 3100.0, two = 2, zero = 0 }";
    for script in [
        "f = 2 / 3; require f == 2 / 3 and f == two / 3 and f == 0.666667 and f + 1 == 5 / 3",
        "f = -two / 3; require f == -0.666667 and not f < -2 / 3",
        "let x = 1 / 3; x = x + 1 / 3; require x == 0.666666",
        "require g * g == 9610000 and g / g == 1 and g * g * g / g == g * g",
        "require two / zero == 0 and two % zero == 0 and g / zero == 0 and floor(7 / -two) == -4",
        "require 0.1 + 0.2 == 0.3 and 0.000000000001 * two > 0.000000000001",
    ] {
        assert!(holds(names, script), "{script}");
    }
    assert!(!holds(names, "require two / 3 == 0.666667"));
}

#[test]
fn what_fits_in_millionths_does_not_overflow() {
    let names = "variables = { big = 5000000000000, wide = 4000000007, f = 1234.5, g = 7.25 }";
    let long = (1..60).map(|at| format!("f / (g + {at})")).collect::<Vec<_>>().join(" + ");
    for script in [
        "require big + 0.123456789012 > big and big * 0.123456789012 < big",
        "require big / wide + big / (wide + 1) + big / (wide + 2) in 3749..3750",
        "require f / g + g / f + f / (g + 1) + g / (f + 1) in 319..320",
        "require big * 1000000 > 2.5 and big / 70 < 900000000000000000",
        &format!("require {long} in 2600..2700"),
    ] {
        assert!(holds(names, script), "{script}");
    }
}

#[test]
fn numbers_that_are_too_large_are_refused() {
    for script in [
        "require 9 * 999999999999999999 + 999999999999999999 > 0",
        "require 4000000000 * 4000000000 > 0",
        "require 4000000000.5 * 4000000000 > 0",
        "require 99999999999999999999.0 > 0",
        "require sum(n in 1..30: 400000000000000000) > 0",
        "require huge > 0",
        "f = 10000000000000",
    ] {
        let error = refusal(&file("variables.f = 0.0\nparams.huge = 1e300", script));
        assert!(error.contains("too large") && error.contains("test.toml:4"), "{error}");
    }
    let error = Game::compile(&Source::open("go").unwrap().set("komi", "1e15")).unwrap_err().to_string();
    assert!(error.contains("too large"), "{error}");
}

#[test]
fn a_position_holds_any_stored_number_and_no_other() {
    let game = game_from(&file("variables = { f = 0.0, n = 0 }", "f = 1"));
    let read = |values: &str| game.parse_position(&format!(". black {values}")).map(|at| game.position_text(&at));
    for values in ["f=9223372036854.775807 n=-9223372036854775808", "f=-0.000001 n=7", "f=120 n=0"] {
        assert_eq!(read(values).unwrap(), format!(". black {values}"));
    }
    assert_eq!(read("f=-1.25e-5").unwrap(), ". black f=-0.000012 n=0");
    for value in ["f=1e13", "f=-9223372036855", "f=inf", "n=9223372036854775808"] {
        assert!(read(value).unwrap_err().to_string().contains("number from -9223372036854"), "{value}");
    }
}

#[test]
fn an_overflow_in_play_is_an_error() {
    let game = game_from(&file("variables.n = 4000000000", "require n * n > 0"));
    assert!(game.legal_moves(&game.start(), Seat::First).is_err());
}
