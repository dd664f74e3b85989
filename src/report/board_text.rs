//! A position drawn for a terminal, in its board's real shape.

use crate::board::{Cell, Colour, Tiling};
use crate::language::diagram::sign;
use crate::printable::steers;
use crate::{Game, Node, Outcome, Position};

/// Characters at columns and rows, each with the terminal's code for its style.
#[derive(Default)]
struct Canvas(Vec<Vec<(char, &'static str)>>);

impl Canvas {
    fn write(&mut self, column: usize, row: usize, text: &str, style: &'static str) {
        self.0.resize(self.0.len().max(row + 1), Vec::new());
        let line = &mut self.0[row];
        for (at, letter) in (column..).zip(text.chars()) {
            line.resize(line.len().max(at + 1), (' ', ""));
            line[at] = (if letter.is_control() || steers(letter) { ' ' } else { letter }, style);
        }
    }

    fn text(&self, colour: bool) -> String {
        let indent =
            self.0.iter().filter_map(|line| line.iter().position(|(letter, _)| *letter != ' ')).min().unwrap_or(0);
        let styled = |&(letter, style): &(char, &str)| {
            if colour && !style.is_empty() { format!("\x1b[{style}m{letter}\x1b[0m") } else { letter.to_string() }
        };
        let line = |line: &Vec<(char, &str)>| {
            format!(" {}", line.iter().skip(indent).map(styled).collect::<String>()).trim_end().to_owned()
        };
        self.0.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

const FAINT: &str = "2";
const SIDES: [&str; 2] = ["1;31", "1;36"];
/// Room on the left for labels.
const MARGIN: usize = 6;

/// The board with its coordinates. The marked cells are in brackets.
pub fn board_text(game: &Game, position: &Position, marked: &[Cell], colour: bool) -> String {
    let (board, mut canvas) = (game.board(), Canvas::default());
    let long_labels = board.size().0 > 25;
    let place = |cell: Cell| {
        let (column, row) = board.column_and_row(cell);
        match board.tiling() {
            Tiling::Hexagons => (MARGIN + 4 * column + 2 * row, 1 + row),
            Tiling::Pits => (MARGIN + 5 * column, 1 + (2.0 * board.centre(cell).1) as usize),
            Tiling::Graph => (MARGIN + 4 * column, 1 + 2 * row),
            _ => (MARGIN + if long_labels { 3 } else { 2 } * column, 1 + row),
        }
    };
    if board.tiling() == Tiling::Graph {
        for cell in board.cells().iter() {
            board
                .neighbours(cell)
                .filter(|other| *other > cell)
                .for_each(|other| draw_line(&mut canvas, place(cell), place(other)));
        }
    }
    for cell in board.cells().iter() {
        let (x, y) = place(cell);
        label(game, cell, (x, y), &mut canvas);
    }
    for cell in board.cells().iter() {
        let ((x, y), contents) = (place(cell), game.contents(position, cell));
        let (text, style) = match contents.colours {
            _ if board.tiling() == Tiling::Pits => {
                (contents.seeds.to_string(), SIDES[2 * cell.index() / board.slots()])
            }
            [false, false] => (".".to_owned(), FAINT),
            [true, true] => ("*".to_owned(), "1;35"),
            [_, second] => (sign(contents, &game.description().kinds).to_string(), SIDES[usize::from(second)]),
        };
        canvas.write(x + 1 - text.len(), y, &text, style);
        if marked.contains(&cell) {
            canvas.write(x - text.len(), y, "(", "1");
            canvas.write(x + 1, y, ")", "1");
        }
    }
    canvas.text(colour)
}

fn draw_line(canvas: &mut Canvas, from: (usize, usize), to: (usize, usize)) {
    let (across, down) = (to.0 as f64 - from.0 as f64, to.1 as f64 - from.1 as f64);
    let (stroke, steps) = match (across == 0.0, down == 0.0) {
        (_, true) => ("-", across.abs()),
        (true, _) => ("|", down.abs()),
        _ => (if across * down > 0.0 { "\\" } else { "/" }, down.abs()),
    };
    for step in 1..steps as usize {
        let along = |start: usize, length: f64| (start as f64 + length * step as f64 / steps).round() as usize;
        canvas.write(along(from.0, across), along(from.1, down), stroke, FAINT);
    }
}

/// Writes whatever coordinates belong beside a cell.
fn label(game: &Game, cell: Cell, (x, y): (usize, usize), canvas: &mut Canvas) {
    let (board, name) = (game.board(), game.board().name(cell));
    let (column, row) = board.column_and_row(cell);
    let (letters, digits) = name.split_at(name.find(|letter: char| letter.is_ascii_digit()).unwrap_or(name.len()));
    match board.tiling() {
        Tiling::Pits => match Colour::BOTH.into_iter().find(|&colour| board.store(colour) == Some(cell)) {
            Some(Colour::First) => canvas.write(x + 3, y + 1, game.colour_name(Colour::First), FAINT),
            Some(colour) => canvas.write(
                (x + 1).saturating_sub(game.colour_name(colour).chars().count()),
                y - 1,
                &game.colour_name(colour).chars().take(x + 1).collect::<String>(),
                FAINT,
            ),
            None => canvas.write(x + 1 - name.len(), if row == 0 { 0 } else { 4 }, name, FAINT),
        },
        Tiling::Hexagons => {
            if (0..row).all(|above| board.cell_at(column, above).is_none()) {
                canvas.write(x - 2, y - 1, letters, FAINT);
            }
            if (0..column).all(|before| board.cell_at(before, row).is_none()) {
                // On a hexagon's upper rows, the letter of a column stands there.
                let room = if column > 0 && board.cell_at(column - 1, row + 1).is_some() { 6 } else { 2 };
                canvas.write(x - room - digits.len(), y, digits, FAINT);
            }
        }
        Tiling::Graph if letters.len() != 1 || digits.parse::<u8>().is_err() => canvas.write(x + 1, y - 1, name, FAINT),
        _ => {
            canvas.write(x, 0, letters, FAINT);
            canvas.write(MARGIN - 2 - digits.len().min(4), y, digits, FAINT);
        }
    }
}

/// Whose move it is, or how the game ended.
pub(crate) fn status_text(game: &Game, position: &Position) -> String {
    let name = |seat| game.colour_name(position.colour(seat));
    match position.node() {
        Node::Choice(seat) => format!("{} to move", name(seat)),
        Node::Joint => "both to move".to_owned(),
        Node::Chance if position.is_mid_turn() => "chance settles a conflict".to_owned(),
        Node::Chance => "dice to roll".to_owned(),
        Node::Over(Outcome::Win(seat)) => format!("{} wins", name(seat)),
        Node::Over(Outcome::Draw) => "drawn".to_owned(),
        Node::Over(Outcome::Unfinished) => format!("unfinished at the cap of {} moves", game.move_cap()),
    }
}
