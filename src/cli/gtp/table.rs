//! The game as a controller sees it: either colour may move at any time, and any move can be taken back.

use crate::board::{Cell, Colour, Outline, Tiling};
use crate::engine::{Game, Node, Outcome, Position, Seat};
use crate::language::Contents;
use crate::players::gtp::{cell_of, column_letters, is_swap, move_of};
use crate::records::{out_of_turn, resumed};
use crate::report::board_text;
use crate::{Error, Result, limits};

pub(super) struct Table {
    pub game: Game,
    /// Where `undo` stops: the start, with any handicap stones.
    base: Position,
    played: Vec<Played>,
}

struct Played {
    side: Colour,
    word: String,
    position: Position,
    /// After `swap-pieces`, the position if it meant only that the seats are exchanged, as in older Hex programs.
    unmirrored: Option<Position>,
}

fn stone(colour: Colour) -> Contents {
    Contents { colours: Colour::BOTH.map(|owner| owner == colour), ..Contents::default() }
}

fn illegal() -> Error {
    Error::new("illegal move")
}

impl Table {
    pub fn new(game: &Game) -> Table {
        Table::from(game, game.start())
    }

    pub fn from(game: &Game, base: Position) -> Table {
        Table { game: game.clone(), base, played: Vec::new() }
    }

    /// The same stones and moves, under rules that differ in nothing that bears on them.
    pub fn under(&self, game: &Game) -> Result<Table> {
        let is_plain = self.base == self.game.start();
        let base = if is_plain { game.start() } else { game.parse_position(&self.game.position_text(&self.base))? };
        let mut table = Table::from(game, base);
        self.played.iter().try_for_each(|played| table.play(played.side, &played.word))?;
        Ok(table)
    }

    pub fn position(&self) -> &Position {
        self.played.last().map_or(&self.base, |played| &played.position)
    }

    pub fn stones(&self) -> usize {
        Colour::BOTH.into_iter().map(|colour| self.game.pieces(self.position(), colour).len()).sum()
    }

    /// Starts afresh with black stones on these cells, and white to move.
    pub fn set_handicap(&mut self, cells: &[Cell]) -> Result<()> {
        let stones: Vec<(Cell, Contents)> = cells.iter().map(|&cell| (cell, stone(Colour::First))).collect();
        let base = self.game.edit(&self.game.start(), &stones, None);
        *self = Table::from(&self.game, out_of_turn(&self.game, &base, Colour::Second)?);
        Ok(())
    }

    pub fn undo(&mut self, moves: usize) -> Result<()> {
        self.played.truncate(self.played.len().checked_sub(moves).ok_or_else(|| Error::new("cannot undo"))?);
        Ok(())
    }

    /// The position with `side` to move, unless the game is over for good. Play may go on after two passes.
    pub fn turn_of(&self, side: Colour) -> Result<Option<(Position, Seat)>> {
        let unmirrored = self.played.last().filter(|last| last.side == side).and_then(|last| last.unmirrored.as_ref());
        let position = unmirrored.unwrap_or(self.position());
        let position = match position.node() {
            Node::Choice(seat) if position.colour(seat) == side => position.clone(),
            Node::Over(_) => resumed(&self.game, position, side)?,
            _ => out_of_turn(&self.game, position, side)?,
        };
        Ok(if let Node::Choice(seat) = position.node() { Some((position, seat)) } else { None })
    }

    pub fn play(&mut self, side: Colour, word: &str) -> Result<()> {
        // The controller ends a game, so the move cap always lies ahead.
        self.game = self.game.with_move_cap(self.position().moves_made().saturating_add(limits::MOVE_CAP));
        let turn = self.turn_of(side)?;
        let chosen = turn.as_ref().and_then(|(position, seat)| move_of(&self.game, position, *seat, word));
        let (position, unmirrored) = match (turn, chosen) {
            (Some((mut position, _)), Some(chosen)) => {
                self.game.play_unchecked(&mut position, chosen);
                if word == "swap-pieces" { (self.mirrored(&position)?, Some(position)) } else { (position, None) }
            }
            _ if ["resign", "forfeit"].contains(&word) => (self.position().clone(), None),
            // GTP always allows a pass, which is nothing in a game that has none.
            (turn, _) if word == "pass" && (turn.is_none() || !self.has_pass()) => (self.position().clone(), None),
            _ if word == "pass" || is_swap(word) || cell_of(self.game.board(), word).is_some() => return Err(illegal()),
            _ => return Err(Error::new("invalid color or coordinate")),
        };
        self.played.push(Played { side, word: word.into(), position, unmirrored });
        Ok(())
    }

    fn has_pass(&self) -> bool {
        self.game.description().rules.iter().any(|rule| rule.name == "pass")
    }

    /// Black's stones as white's, with black to move. Hex's sides are exchanged by a reflection.
    fn mirrored(&self, position: &Position) -> Result<Position> {
        let (board, stones) = (self.game.board(), self.game.pieces(position, Colour::First));
        let reflects = board.grid().is_some_and(|grid| grid.outline == Outline::Rhombus);
        let mut changes: Vec<(Cell, Contents)> = stones.iter().map(|cell| (cell, Contents::default())).collect();
        for cell in stones.iter() {
            let (column, row) = board.column_and_row(cell);
            let image = if reflects { board.cell_at(row, column).ok_or_else(illegal)? } else { cell };
            changes.push((image, stone(Colour::Second)));
        }
        Ok(self.game.edit(position, &changes, Some(Colour::First)))
    }

    /// What `side` says once the game is over: only the loser resigns, and nobody after two passes.
    pub fn last_word(&self, side: Colour) -> Result<Option<&'static str>> {
        let Node::Over(outcome) = self.position().node() else { return Ok(None) };
        let has_lost = outcome == Outcome::Win(self.position().seat(side.other())) && self.turn_of(side)?.is_none();
        Ok(Some(if has_lost { "resign" } else { "pass" }))
    }

    pub fn final_score(&self) -> Result<String> {
        let position = self.position();
        let score = |colour| self.game.score(position, position.seat(colour));
        match (score(Colour::First).zip(score(Colour::Second)), position.node()) {
            (Some((black, white)), _) if black != white => {
                Ok(format!("{}+{}", if black > white { "B" } else { "W" }, ((black - white).abs() * 1e6).round() / 1e6))
            }
            (Some(_), _) | (None, Node::Over(Outcome::Draw)) => Ok("0".into()),
            (None, Node::Over(Outcome::Win(seat))) => Ok(["B+", "W+"][position.colour(seat).index()].into()),
            (None, _) => Err(Error::new("cannot score")),
        }
    }

    /// With GTP's labels. It has no empty line, which would end the reply.
    pub fn picture(&self) -> String {
        let (board, position) = (self.game.board(), self.position());
        let Some(grid) = board.grid().filter(|grid| grid.tiling() == Tiling::Squares) else {
            let text = board_text(&self.game, position, &[], false);
            return text.lines().filter(|line| !line.trim().is_empty()).flat_map(|line| ["\n", line]).collect();
        };
        let sign = |cell| match self.game.contents(position, cell).colours {
            [true, _] => " X",
            [_, true] => " O",
            _ => " .",
        };
        let row = |row| {
            let signs = (0..grid.columns).map(|column| board.cell_at(column, row).map_or("  ", sign));
            format!("\n{0:2}{1} {0}", grid.row_label(row), signs.collect::<String>())
        };
        let letters: String = (0..grid.columns).map(|column| format!("{:>2}", column_letters(grid, column))).collect();
        format!("\n  {letters}{}\n  {letters}", (0..grid.rows).map(row).collect::<String>())
    }
}
