//! A game whose every step is legal.

use super::{Entry, Notation, Record, Rulebook, move_list, read, sgf};
use crate::checksum::checksum;
use crate::engine::{Game, Node, Outcome, Position, Seat, Step};
use crate::language::Source;
use crate::{Error, Result};

/// A game as it was played: its rules, its start, its steps, and properties such as the players' names.
#[derive(Clone)]
pub struct Replay {
    pub(crate) game: Game,
    pub(crate) start: Position,
    pub(crate) steps: Vec<Step>,
    /// Positions that are set up in the course of the game, each with the number of steps before it.
    restarts: Vec<(usize, Position)>,
    pub(crate) properties: Vec<(String, String)>,
}

impl Replay {
    /// A game from `start`. It is an error if a step is not legal.
    pub fn new(game: &Game, start: &Position, steps: Vec<Step>) -> Result<Replay> {
        let mut position = start.clone();
        steps.iter().try_for_each(|step| game.apply(&mut position, step))?;
        Ok(Replay { start: start.clone(), steps, ..Replay::empty(game) })
    }

    pub(crate) fn empty(game: &Game) -> Replay {
        Replay {
            game: game.clone(),
            start: game.start(),
            steps: Vec::new(),
            restarts: Vec::new(),
            properties: Vec::new(),
        }
    }

    /// The first game of a file, under the rules of `source` or else of the game that the record names.
    /// Any fault in it is an error.
    pub fn from_bytes(bytes: &[u8], source: Option<&Source>) -> Result<Replay> {
        let record = read(bytes).next().unwrap_or_else(|| Err(Error::new("there is no game in it")))?;
        let source = match (source, record.game()) {
            (Some(source), _) => source.clone(),
            (None, Some(game)) => Source::open(game)?,
            (None, None) => return Err(Error::new("the record does not name its game")),
        };
        let (replay, faults) = Rulebook::new(source)?.replay(&record)?;
        faults.first().map_or(Ok(replay), |fault| Err(Error::new(fault.to_string())))
    }

    /// Sets a property. `first` and `second` name the players by seat.
    pub fn with(mut self, name: &str, value: &str) -> Replay {
        self.properties.retain(|(known, _)| known != name);
        self.properties.push((name.into(), value.into()));
        self
    }

    /// The rules, with the record's settings.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The position before the first step.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// Every move, joint turn and chance outcome.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Each position with the step that is taken from it, and then the last position with none.
    pub fn positions(&self) -> impl Iterator<Item = (Position, Option<&Step>)> {
        let mut position = self.start.clone();
        (0..=self.steps.len()).map(move |index| {
            if let Some(restart) = self.restart_at(index) {
                position = restart.clone();
            }
            let (before, step) = (position.clone(), self.steps.get(index));
            step.into_iter().for_each(|step| self.game.play_step(&mut position, step));
            (before, step)
        })
    }

    /// The position after the last step.
    pub fn end(&self) -> Position {
        self.positions().last().map_or_else(|| self.start.clone(), |(position, _)| position)
    }

    /// The steps as `--moves` writes them.
    pub fn step_names(&self) -> Vec<String> {
        self.positions().filter_map(|(position, step)| Some(self.game.step_name(&position, step?))).collect()
    }

    /// A hash of the steps' names, the same in every version.
    pub fn fingerprint(&self) -> u64 {
        checksum(self.step_names().join(" ").bytes())
    }

    /// The game as a move list, which names the game, its settings and its start.
    pub fn to_move_list(&self) -> String {
        self.to_move_list_of(self.game.source().name())
    }

    /// The same, with another name for the game.
    pub(super) fn to_move_list_of(&self, game: &str) -> String {
        self.list(Notation::Moves, game, self.step_names().into_iter().map(|name| vec![name]))
    }

    /// The game as SGF. It is an error unless the game is played as Go or Hex is.
    pub fn to_sgf(&self) -> Result<String> {
        sgf::write(self)
    }

    /// The game as a move list with the given words for each step.
    pub(crate) fn list(&self, notation: Notation, game: &str, words: impl IntoIterator<Item = Vec<String>>) -> String {
        let position = |position: &Position| Entry::Position(self.game.position_text(position));
        let mut entries = Vec::from_iter((self.start != self.game.start()).then(|| position(&self.start)));
        for (index, words) in words.into_iter().enumerate() {
            entries.extend(self.restart_at(index).map(position));
            entries.extend(words.into_iter().map(Entry::Step));
        }
        let record = Record {
            notation,
            game: Some(game.into()),
            settings: self.game.source().settings().to_vec(),
            properties: self.properties.clone(),
            entries,
            faults: Vec::new(),
        };
        let result = match self.end().node() {
            Node::Over(Outcome::Win(Seat::First)) => "1-0",
            Node::Over(Outcome::Win(Seat::Second)) => "0-1",
            Node::Over(Outcome::Draw) => "1/2-1/2",
            _ => "*",
        };
        move_list::write(&record, result)
    }

    /// Lets play go on from a position that is set up.
    pub(crate) fn restart(&mut self, position: Position) {
        self.restarts.pop_if(|(steps, _)| *steps == self.steps.len());
        match self.steps.len() {
            0 => self.start = position,
            steps => self.restarts.push((steps, position)),
        }
    }

    /// The position that is set up after so many steps, if one is.
    pub(crate) fn restart_at(&self, steps: usize) -> Option<&Position> {
        self.restarts.binary_search_by_key(&steps, |(at, _)| *at).ok().map(|index| &self.restarts[index].1)
    }
}
