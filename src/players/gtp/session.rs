//! One running engine, and what is on its board.

use super::process::Process;
use super::reply::excerpt;
use super::{Reply, cell_of, is_swap, move_of, move_word, vertex};
use crate::board::{Cell, Colour};
use crate::engine::{Game, Move, Node, Position, Rng, Seat};
use crate::language::Contents;
use crate::{Error, Result};
use std::collections::BTreeSet;

/// The game that the engine has been shown.
struct Shown {
    game: Game,
    start: Position,
    moves: Vec<Move>,
    position: Position,
}

/// Each error's message goes on from "the engine".
pub(super) struct Session {
    process: Process,
    known: BTreeSet<String>,
    shown: Option<Shown>,
}

/// GTP's word for a colour, whatever the game calls it.
fn word(colour: Colour) -> &'static str {
    ["black", "white"][colour.index()]
}

fn mover(position: &Position) -> Result<(Seat, Colour)> {
    match position.node() {
        Node::Choice(seat) => Ok((seat, position.colour(seat))),
        _ => Err(Error::new("was asked for a move where no one player is to move")),
    }
}

impl Session {
    pub fn open(process: Process) -> Result<Session> {
        let mut session = Session { process, known: BTreeSet::new(), shown: None };
        let version = session.tell("protocol_version")?;
        if !["1", "2"].contains(&version.as_str()) {
            return Err(Error::new(format!("gave `{}` as its version of GTP", excerpt(&version))));
        }
        if let Reply::Done(commands) = session.process.ask("list_commands")? {
            session.known = commands.split_whitespace().map(str::to_string).collect();
        }
        Ok(session)
    }

    fn tell(&mut self, command: &str) -> Result<String> {
        match self.process.ask(command)? {
            Reply::Done(text) => Ok(text),
            Reply::Refused(cause) => Err(Error::new(format!("refused `{command}`: {}", excerpt(&cause)))),
        }
    }

    /// Brings the engine to the position after `moves`, by going on from its own if that lies on the way.
    pub fn show(&mut self, game: &Game, start: &Position, moves: &[Move], rng: &mut Rng) -> Result<()> {
        let on_the_way =
            |shown: &Shown| is_same(&shown.game, game) && shown.start == *start && moves.starts_with(&shown.moves);
        let mut shown = match self.shown.take().filter(|shown| !moves.is_empty() && on_the_way(shown)) {
            Some(shown) => shown,
            None => self.set_up(game, start, rng)?,
        };
        for &played in &moves[shown.moves.len()..] {
            let colour = word(mover(&shown.position)?.1);
            if played.is_swap() {
                // An engine may refuse this and still be right: the board and the colour to move stay as they are.
                self.process.ask(&format!("play {colour} swap-sides"))?;
            } else {
                self.tell(&format!("play {colour} {}", move_word(game, &shown.position, played)))?;
            }
            game.play_unchecked(&mut shown.position, played);
            shown.moves.push(played);
        }
        self.shown = Some(shown);
        Ok(())
    }

    /// Brings the engine to a position whose moves are not known. One that is a move away keeps its history, and so its ko.
    pub fn reach(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<()> {
        let fresh = Shown { game: game.clone(), start: game.start(), moves: Vec::new(), position: game.start() };
        let current = self.shown.as_ref().filter(|shown| is_same(&shown.game, game));
        let way = current.into_iter().chain([&fresh]).find_map(|shown| {
            let leads_there = |&candidate: &Move| {
                let mut next = shown.position.clone();
                game.play_unchecked(&mut next, candidate);
                next == *position
            };
            let link = game
                .legal_moves(&shown.position, mover(&shown.position).ok()?.0)
                .ok()?
                .into_iter()
                .find(leads_there)?;
            Some((shown.start.clone(), [shown.moves.as_slice(), &[link]].concat()))
        });
        let (start, moves) = way.unwrap_or_else(|| (position.clone(), Vec::new()));
        self.show(game, &start, &moves, rng)
    }

    fn set_up(&mut self, game: &Game, start: &Position, rng: &mut Rng) -> Result<Shown> {
        let (columns, rows) = game.board().size();
        self.tell(&if columns == rows {
            format!("boardsize {columns}")
        } else {
            format!("boardsize {columns} {rows}")
        })?;
        self.tell("clear_board")?;
        if let Some(komi) = game.parameters().iter().find(|parameter| parameter.name == "komi") {
            self.tell(&format!("komi {}", komi.value))?;
        }
        // With these, a game does not depend on which games this process has played before.
        if self.known.contains("clear_cache") {
            self.tell("clear_cache")?;
        }
        if self.known.contains("set_random_seed") {
            self.tell(&format!("set_random_seed {}", 1 + rng.below(1 << 30)))?;
        }
        for colour in Colour::BOTH {
            for cell in (&game.pieces(start, colour) - &game.pieces(&game.start(), colour)).iter() {
                self.tell(&format!("play {} {}", word(colour), vertex(game.board(), cell)))?;
            }
        }
        Ok(Shown { game: game.clone(), start: start.clone(), moves: Vec::new(), position: start.clone() })
    }

    /// The engine's move in `position`, which it has been shown; `None` if it resigns.
    pub fn choose(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Option<Move>> {
        let (seat, colour) = mover(position)?;
        let command = format!("genmove {}", word(colour));
        let mut answer = self.tell(&command)?;
        // Stones that are set up do not show that the swap is past, or that a ko has just been taken.
        if move_of(game, position, seat, &answer).is_none() {
            if is_swap(&answer) {
                // Its swap changes no stone, since the same colour moves next.
                answer = self.tell(&command)?;
            } else if let Some((before, capture)) = ko_taken(game, position, colour, &answer) {
                self.shown = None;
                self.show(game, &before, &[capture], rng)?;
                answer = self.tell(&command)?;
            }
            self.shown = None;
        }
        let chosen = legal(game, position, &answer)?;
        // Engines differ on what a swap does to their board, so it is set up afresh after one.
        match (chosen.filter(|chosen| !chosen.is_swap()), &mut self.shown) {
            (Some(chosen), Some(shown)) => {
                game.play_unchecked(&mut shown.position, chosen);
                shown.moves.push(chosen);
            }
            _ => self.shown = None,
        }
        Ok(chosen)
    }

    /// The moves that the engine likes in the position that it has been shown, best first.
    pub fn top_moves(&mut self, game: &Game) -> Result<Vec<Move>> {
        let position = self.shown.as_ref().map_or_else(|| game.start(), |shown| shown.position.clone());
        let colour = word(mover(&position)?.1);
        let listing = format!("top_moves_{colour}");
        let answer = match (self.known.contains(&listing), self.known.contains("reg_genmove")) {
            (true, _) => self.tell(&listing)?,
            (false, true) => self.tell(&format!("reg_genmove {colour}"))?,
            (false, false) => {
                self.shown = None;
                self.tell(&format!("genmove {colour}"))?
            }
        };
        let mut moves = Vec::new();
        // Each move is followed by its value.
        for name in answer.split_whitespace().filter(|name| name.parse::<f64>().is_err()) {
            let is_empty = |cell| Colour::BOTH.iter().all(|&colour| !game.pieces(&position, colour).contains(cell));
            match legal(game, &position, name) {
                Ok(liked) => moves.extend(liked),
                // Its rules on ko, suicide and swapping may differ from the game's. Such a move is no candidate.
                Err(_) if cell_of(game.board(), name).is_some_and(is_empty) || is_swap(name) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(moves)
    }
}

fn is_same(one: &Game, other: &Game) -> bool {
    std::ptr::eq(one.board(), other.board())
}

/// If `colour` has just lost a single stone on this vertex: the position before that, and the move that took it.
fn ko_taken(game: &Game, position: &Position, colour: Colour, vertex: &str) -> Option<(Position, Move)> {
    let lost = cell_of(game.board(), vertex)?;
    let stone = Contents { colours: Colour::BOTH.map(|owner| owner == colour), ..Contents::default() };
    let stones = |position: &Position| Colour::BOTH.map(|colour| game.pieces(position, colour));
    let taken_from = |cell: Cell| {
        let before = game.edit(position, &[(lost, stone), (cell, Contents::default())], Some(colour.other()));
        let capture = game.parse_move(&before, mover(&before).ok()?.0, game.board().name(cell)).ok()?;
        let mut after = before.clone();
        game.play_unchecked(&mut after, capture);
        (stones(&after) == stones(position)).then_some((before, capture))
    };
    let (board, own) = (game.board(), game.pieces(position, colour));
    let is_surrounded = |&cell: &Cell| board.neighbours(cell).all(|beside| beside == lost || own.contains(beside));
    board.neighbours(lost).filter(is_surrounded).find_map(taken_from)
}

/// The move of a name; `None` for a resignation.
fn legal(game: &Game, position: &Position, name: &str) -> Result<Option<Move>> {
    match move_of(game, position, mover(position)?.0, name) {
        None if !name.eq_ignore_ascii_case("resign") => {
            Err(Error::new(format!("gave `{}`, which is not a legal move", excerpt(name))))
        }
        chosen => Ok(chosen),
    }
}
