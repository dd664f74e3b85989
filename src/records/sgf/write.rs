//! Games of Go and Hex as SGF.

use super::kind::{Kind, can_hold, unfit};
use super::{LETTERS, NAMES};
use crate::Result;
use crate::board::{Cell, Colour};
use crate::engine::{Game, Node, Outcome, Position, Step};
use crate::language::Contents;
use crate::records::Replay;
use crate::records::resumption::resumed;
use crate::records::text::one_line;

pub(super) const MOVES_A_LINE: usize = 12;

/// `name` is that by which the file knows the rules.
pub(in crate::records) fn write(replay: &Replay, name: &str) -> Result<String> {
    let (game, kind) = (&replay.game, Kind::written_for(&replay.game)?);
    let mut text: String = root(replay, name)?.iter().map(|(name, value)| property(name, value)).collect();
    let (mut shown, mut moves) = (game.start(), moves(replay, 0)?.into_iter());
    for (index, (position, step)) in replay.positions().enumerate() {
        // Play goes on after two passes without a word.
        let is_resumed = |colour| step.is_some() && resumed(game, &shown, colour).is_ok_and(|it| it == position);
        if position != shown && !(matches!(shown.node(), Node::Over(_)) && mover(&position).is_some_and(is_resumed)) {
            text += if index == 0 { "" } else { ";" };
            text += &set_up(game, kind, &shown, &position);
        }
        shown = position;
        let Some((step, played)) = step.zip(moves.next()) else { break };
        text.extend([if index % MOVES_A_LINE == 0 { "\n;" } else { ";" }, &played]);
        game.play_step(&mut shown, step);
    }
    Ok(format!("(;{text})\n"))
}

/// Each move after the first so many, as in `B[aa]`.
pub(super) fn moves(replay: &Replay, skipped: usize) -> Result<Vec<String>> {
    let (game, kind) = (&replay.game, Kind::written_for(&replay.game)?);
    let played = |(position, step): (Position, &Step)| match (step, mover(&position)) {
        (Step::Move(chosen), Some(colour)) if can_hold(game, &position, *chosen) => {
            let no_point = || if chosen.is_swap() { "swap-sides".into() } else { String::new() };
            Ok(property(letter(colour), &chosen.lands().map_or_else(no_point, |cell| point(game, kind, cell))))
        }
        _ => Err(unfit(game)),
    };
    replay.positions().skip(skipped).filter_map(|(position, step)| Some((position, step?))).map(played).collect()
}

fn mover(position: &Position) -> Option<Colour> {
    if let Node::Choice(seat) = position.node() { Some(position.colour(seat)) } else { None }
}

fn point(game: &Game, kind: Kind, cell: Cell) -> String {
    let (column, row) = game.board().column_and_row(cell);
    let letters = [LETTERS[column] as char, LETTERS[row] as char];
    if kind == Kind::Hex { game.board().name(cell).to_string() } else { String::from_iter(letters) }
}

fn letter(colour: Colour) -> &'static str {
    ["B", "W"][colour.index()]
}

pub(super) fn property(name: &str, value: &str) -> String {
    format!("{name}[{}]", one_line(value).replace('\\', "\\\\").replace(']', "\\]").replace('[', "\\["))
}

/// The names and values of the first node.
pub(super) fn root(replay: &Replay, name: &str) -> Result<Vec<(&'static str, String)>> {
    let (game, kind, end) = (&replay.game, Kind::written_for(&replay.game)?, replay.end());
    let (columns, rows) = game.board().size();
    let mut root = vec![
        ("FF", "4".into()),
        ("GM", (kind as u8).to_string()),
        ("CA", "UTF-8".into()),
        ("AP", format!("gamelab:{}", env!("CARGO_PKG_VERSION"))),
        ("SZ", if columns == rows { columns.to_string() } else { format!("{columns}:{rows}") }),
    ];
    let given = |name: &str| replay.property(name).map(str::to_owned);
    let player = |colour: Colour| given(["first", "second"][end.seat(colour).index()]);
    let komi = game.parameters().iter().find(|parameter| parameter.name == "komi");
    for (short, long) in NAMES {
        let value = match long {
            "size" => None,
            "komi" => komi.map(|komi| komi.value.to_string()),
            "black" => given(long).or_else(|| player(Colour::First)),
            "white" => given(long).or_else(|| player(Colour::Second)),
            "result" => given(long).filter(|result| !result.contains('-')).or_else(|| result(game, &end)),
            _ => given(long),
        };
        root.extend(value.map(|value| (short, value)));
    }
    // Private properties, so that the game is read back under the rules that it was played by.
    root.extend((name != kind.bundled_game()).then(|| ("GAME", name.into())));
    root.extend(Some(settings(game)).filter(|settings| !settings.is_empty()).map(|settings| ("SET", settings)));
    Ok(root)
}

/// The settings that `SZ` and `KM` do not give.
fn settings(game: &Game) -> String {
    let (columns, rows) = game.board().size();
    let noted = game.parameters().iter().filter(|parameter| match parameter.name.as_str() {
        "size" | "columns" => parameter.value.to_string() != columns.to_string(),
        "rows" => parameter.value.to_string() != rows.to_string(),
        name => name != "komi" && game.source().settings().iter().any(|(known, _)| known == name),
    });
    noted.map(|parameter| format!("{}={}", parameter.name, parameter.value)).collect::<Vec<_>>().join(" ")
}

fn result(game: &Game, end: &Position) -> Option<String> {
    match end.node() {
        Node::Over(Outcome::Win(seat)) => {
            let margin = game.score(end, seat).zip(game.score(end, seat.other())).map(|(won, lost)| won - lost);
            let margin = margin.map_or(String::new(), |margin| ((margin * 1e6).round() / 1e6).abs().to_string());
            Some(format!("{}+{margin}", letter(end.colour(seat))))
        }
        Node::Over(Outcome::Draw) => Some("0".into()),
        Node::Over(Outcome::Unfinished) => Some("Void".into()),
        _ => None,
    }
}

/// The properties that turn one position into another. `POSITION` is private, and has what stones cannot say.
fn set_up(game: &Game, kind: Kind, from: &Position, to: &Position) -> String {
    let (mut text, mut changes) = (String::new(), Vec::new());
    for (name, colours) in [("AB", [true, false]), ("AW", [false, true]), ("AE", [false, false])] {
        let becomes =
            |&cell: &Cell| game.contents(to, cell).colours == colours && game.contents(from, cell).colours != colours;
        let cells: Vec<Cell> = game.board().cells().iter().filter(becomes).collect();
        text += if cells.is_empty() { "" } else { name };
        text.extend(cells.iter().map(|&cell| format!("[{}]", point(game, kind, cell))));
        changes.extend(cells.into_iter().map(|cell| (cell, Contents { colours, ..Contents::default() })));
    }
    text.extend(mover(to).map(|colour| property("PL", letter(colour))));
    if game.position_text(&game.edit(from, &changes, mover(to))) != game.position_text(to) {
        text += &property("POSITION", &game.position_text(to));
    }
    text
}
