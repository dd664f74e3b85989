//! What every drawing of a board agrees on.

use crate::board::{Board, Cell, Colour};
use crate::engine::Game;

const DARK: &str = "#23272e";
const LIGHT: &str = "#fbfaf5";
const NAMED: [(&str, &str); 10] = [
    ("black", DARK),
    ("dark", DARK),
    ("white", LIGHT),
    ("light", LIGHT),
    ("red", "#c0392b"),
    ("blue", "#2a62b8"),
    ("green", "#2c7a4b"),
    ("yellow", "#f5cf3d"),
    ("orange", "#ee9338"),
    ("purple", "#7344a6"),
];

/// Each side's paint: that of `[look]`, or else the one that it is named after, or else one unlike the other side's.
pub(crate) fn paints(game: &Game) -> [&str; 2] {
    let named = |name: &str| NAMED.iter().find(|(known, _)| name.eq_ignore_ascii_case(known)).map(|known| known.1);
    let [first, second] = Colour::BOTH
        .map(|side| game.description().look.colours[side.index()].as_deref().or(named(game.colour_name(side))));
    let unlike = |other: &str| if is_light(other) { DARK } else { LIGHT };
    let first = first.unwrap_or(second.map_or(DARK, unlike));
    [first, second.unwrap_or(unlike(first))]
}

/// The pairs of points that a line joins. Neighbours across the edge of a torus have none.
pub(crate) fn lines(board: &Board) -> impl Iterator<Item = [Cell; 2]> {
    let near = |a: (f64, f64), b: (f64, f64)| board.grid().is_none() || libm::hypot(a.0 - b.0, a.1 - b.1) < 1.1;
    let pairs = board.cells().iter().flat_map(|cell| board.neighbours(cell).map(move |other| [cell, other]));
    pairs.filter(move |&[a, b]| a < b && near(board.centre(a), board.centre(b)))
}

/// Whether dark text can be read on a colour written as `#rgb` or `#rrggbb`.
pub(super) fn is_light(colour: &str) -> bool {
    let digits: Vec<u32> = colour.chars().filter_map(|digit| digit.to_digit(16)).collect();
    digits.iter().step_by((digits.len() / 3).max(1)).zip([3, 6, 1]).map(|(digit, weight)| digit * weight).sum::<u32>()
        > 75
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    #[test]
    fn sides_get_paints_that_differ() {
        for (more, expected) in [
            ("", [DARK, LIGHT]),
            ("players = ['x', 'Black']", [LIGHT, DARK]),
            ("players = ['yellow', 'o']", ["#f5cf3d", DARK]),
            ("players = ['red', 'blue']\nlook.colours = ['#123', '#eee']", ["#123", "#eee"]),
        ] {
            let text = format!(
                "board = 'square(2)'\nmoves.stone = 'pick cell in empty; place cell'\noutcome.end = 'draw if full'\n{more}"
            );
            assert_eq!(paints(&Game::compile(&Source::from_text("test", &text).unwrap()).unwrap()), expected);
        }
    }
}
