//! What an SGF record's properties, stones and moves mean in a game.

use super::{Kind, LETTERS, dialect};
use crate::board::{Board, Cell, Colour, Tiling};
use crate::engine::{Game, Node, Position, Step};
use crate::language::Contents;
use crate::records::rulebook::{Settings, cause_of};
use crate::records::text::quote;
use crate::records::{Entry, Fault, Record, Replay};
use crate::{Error, Result};
use std::collections::BTreeMap;

pub(super) fn is_swap(text: &str) -> bool {
    ["swap", "swap-pieces", "swap-sides"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn gives_up(text: &str) -> bool {
    ["resign", "forfeit"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// The record's columns and rows, and the settings that it needs of a game like `base`.
pub(in crate::records) fn settings(record: &Record, base: &Game) -> Result<((usize, usize), Settings)> {
    let kind = Kind::shared(record, base)?;
    let usual_size = match kind {
        Kind::Go => 19,
        Kind::Hex => 11,
        Kind::Othello | Kind::Gomoku => base.board().size().0,
    };
    let (columns, rows) = match record.property("size") {
        None => (usual_size, usual_size),
        Some(size) => {
            let (columns, rows) = size.split_once([':', 'x']).unwrap_or((size, size));
            let sides = columns.trim().parse().ok().zip(rows.trim().parse().ok());
            sides.ok_or_else(|| Error::new(format!("the board size {} is not a number", quote(size))))?
        }
    };
    let mut settings =
        vec![("columns", columns.to_string()), ("rows", rows.to_string()), ("size", columns.to_string())];
    if record.entries.iter().any(|entry| matches!(entry, Entry::Move(_, text) if is_swap(text))) {
        settings.push(("swap", "true".into()));
    }
    if kind == Kind::Go {
        settings.extend(dialect::rules(record));
    }
    settings.retain(|(name, _)| base.parameters().iter().any(|parameter| parameter.name == *name));
    Ok(((columns, rows), settings.into_iter().map(|(name, value)| (name.into(), value)).collect()))
}

/// Adds the record's main line to `replay`, up to the first fault.
pub(in crate::records) fn play(record: &Record, replay: &mut Replay) -> std::result::Result<(), Fault> {
    let game = replay.game.clone();
    let moves = record.entries.iter().filter_map(|entry| match entry {
        Entry::Move(colour, text) => Some((*colour, text.as_str())),
        _ => None,
    });
    let moves: Vec<(Colour, &str)> = moves.collect();
    let mut table = Table::new(&game);
    // Little Golem calls Hex's first player white, and writes points as Go does.
    let opens_in_letters =
        |&(colour, text): &(Colour, &str)| colour == Colour::Second && !text.contains(char::is_numeric);
    table.colours_exchanged = game.board().tiling() == Tiling::Hexagons
        && record.property("GM").is_none()
        && moves.first().is_some_and(opens_in_letters);
    let handicap = dialect::handicap_moves(record);
    let mut number = 0;
    for entry in &record.entries {
        let outcome = match entry {
            Entry::Stones(colour, points) => table.set_up(*colour, points),
            Entry::Mover(colour) => {
                table.mover = Some(table.colour(*colour));
                Ok(())
            }
            Entry::Move(colour, text) if number < handicap => table.set_up(Some(*colour), text),
            Entry::Move(_, text) if gives_up(text) => match moves[number + 1..].iter().any(|(_, text)| !gives_up(text))
            {
                true => Err("a player resigns, and the moves after that are not used".into()),
                false => break,
            },
            // Passes may follow the end, as white's does under the American rules.
            Entry::Move(..)
                if replay.ends_in_passes(&table.position)
                    && moves[number..].iter().all(|(_, text)| table.is_pass(text) || gives_up(text)) =>
            {
                Ok(())
            }
            Entry::Move(colour, text) => table.play(*colour, text, replay).map(|()| {
                // Where the first player moves again after a swap, the stone was mirrored and the seats were kept.
                if is_swap(text) && moves.get(number + 1).is_some_and(|(next, _)| next != colour) {
                    (table.mirrored, table.colours_exchanged) = (true, !table.colours_exchanged);
                }
            }),
            Entry::Position(text) => table.complete(text, replay),
            Entry::Step(_) => Ok(()),
        };
        outcome.map_err(|cause| Fault::at(number + 1, cause))?;
        number += usize::from(matches!(entry, Entry::Move(..)));
    }
    table.settle(table.mover, replay);
    Ok(())
}

/// The board on which a record is played out.
struct Table<'a> {
    game: &'a Game,
    position: Position,
    /// Stones that are set up and not yet on the board.
    stones: BTreeMap<Cell, Contents>,
    /// Whom `PL` has given the next move.
    mover: Option<Colour>,
    mirrored: bool,
    colours_exchanged: bool,
}

impl<'a> Table<'a> {
    fn new(game: &'a Game) -> Table<'a> {
        Table {
            game,
            position: game.start(),
            stones: BTreeMap::new(),
            mover: None,
            mirrored: false,
            colours_exchanged: false,
        }
    }

    fn colour(&self, written: Colour) -> Colour {
        if self.colours_exchanged { written.other() } else { written }
    }

    fn to_move(&self) -> Option<Colour> {
        match self.position.node() {
            Node::Choice(seat) => Some(self.position.colour(seat)),
            _ => None,
        }
    }

    fn cell(&self, text: &str) -> std::result::Result<Cell, String> {
        let board = self.game.board();
        let place = point(board, text).map(|(column, row)| if self.mirrored { (row, column) } else { (column, row) });
        place
            .and_then(|(column, row)| board.cell_at(column, row))
            .ok_or_else(|| format!("{} is not a point of the board", quote(text)))
    }

    fn set_up(&mut self, colour: Option<Colour>, points: &str) -> std::result::Result<(), String> {
        if points.is_empty() {
            return Ok(());
        }
        let board = self.game.board();
        let (from, to) = points.split_once(':').unwrap_or((points, points));
        let corner = |text| {
            self.cell(text).map(|cell| board.column_and_row(cell)).map_err(|cause| format!("the set-up stone {cause}"))
        };
        let (from, to) = (corner(from)?, corner(to)?);
        let colour = colour.map(|colour| self.colour(colour));
        let contents = Contents { colours: Colour::BOTH.map(|owner| colour == Some(owner)), ..Contents::default() };
        for column in from.0.min(to.0)..=from.0.max(to.0) {
            let cells = (from.1.min(to.1)..=from.1.max(to.1)).filter_map(|row| board.cell_at(column, row));
            self.stones.extend(cells.map(|cell| (cell, contents)));
        }
        Ok(())
    }

    /// Puts the waiting stones on the board, and gives the move to `mover`.
    fn settle(&mut self, mover: Option<Colour>, replay: &mut Replay) {
        let changes: Vec<(Cell, Contents)> = std::mem::take(&mut self.stones).into_iter().collect();
        if !changes.is_empty() || (mover.is_some() && self.to_move().is_some() && mover != self.to_move()) {
            self.position = self.game.edit(&self.position, &changes, mover);
            replay.restart(self.position.clone());
        }
    }

    /// Takes the whole of a position whose stones are set up.
    fn complete(&mut self, text: &str, replay: &mut Replay) -> std::result::Result<(), String> {
        self.settle(self.mover, replay);
        let position = self.game.parse_position(text).map_err(|error| cause_of(&error))?;
        let stones = |position| Colour::BOTH.map(|colour| self.game.pieces(position, colour));
        if stones(&position) != stones(&self.position) {
            return Err("`POSITION` has other stones than those that are set up".into());
        }
        replay.restart(position.clone());
        self.position = position;
        Ok(())
    }

    fn is_pass(&self, text: &str) -> bool {
        let (columns, rows) = self.game.board().size();
        text.is_empty() || text.eq_ignore_ascii_case("pass") || (text == "tt" && columns <= 19 && rows <= 19)
    }

    fn play(&mut self, written: Colour, text: &str, replay: &mut Replay) -> std::result::Result<(), String> {
        let colour = self.colour(written);
        // Either colour may begin, and either may move after stones are set up.
        if self.mover.take() == Some(colour) || !self.stones.is_empty() || replay.steps.is_empty() {
            self.settle(Some(colour), replay);
        }
        if replay.ends_in_passes(&self.position) {
            self.position = replay.resume(&self.position, colour).map_err(|error| cause_of(&error))?;
        }
        let name = self.game.colour_name(colour);
        match self.to_move() {
            None if matches!(self.position.node(), Node::Over(_)) => {
                return Err(format!("{name} moves after the game is over"));
            }
            Some(mover) if mover != colour => return Err(format!("{name} moves out of turn")),
            _ => {}
        }
        let word = match text {
            _ if self.is_pass(text) => "pass",
            _ if is_swap(text) => "swap",
            _ => self.game.board().name(self.cell(text)?),
        };
        let step = self.game.parse_step(&self.position, word).map_err(|error| cause_of(&error))?;
        match step {
            Step::Move(chosen) => self.game.play_unchecked(&mut self.position, chosen),
            _ => return Err(format!("SGF cannot hold the moves of {}", self.game.name())),
        }
        replay.steps.push(step);
        Ok(())
    }
}

/// The column and row of a point that is written as two letters, or by its name.
fn point(board: &Board, text: &str) -> Option<(usize, usize)> {
    if let Some(cell) = board.cell(text) {
        return Some(board.column_and_row(cell));
    }
    let (columns, rows) = board.size();
    let index = |letter: u8| {
        let letter = if columns.max(rows) <= 26 { letter.to_ascii_lowercase() } else { letter };
        LETTERS.iter().position(|&known| known == letter)
    };
    match *text.as_bytes() {
        [column, row] => index(column).zip(index(row)),
        _ => None,
    }
}
