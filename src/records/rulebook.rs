//! Checks records against a game's rules, under each record's own settings.

use super::text::quote;
use super::{Entry, Fault, Notation, Record, Replay, sgf};
use crate::engine::{Game, Node, Position, Step};
use crate::language::{Source, bundled};
use crate::{Error, Result};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

pub(super) type Settings = Vec<(String, String)>;

/// How many compiled variants are kept. A collection seldom has more sizes and komis than this.
const KEPT_GAMES: usize = 32;

/// A game, compiled as needed for the board size and other settings of each record.
///
/// A setting that the source already has is kept, whatever a record says.
pub struct Rulebook {
    base: Game,
    variants: Mutex<BTreeMap<Settings, Game>>,
}

impl Rulebook {
    /// It is an error if the source does not compile as it stands.
    pub fn new(source: Source) -> Result<Rulebook> {
        Ok(Rulebook { base: Game::compile(&source)?, variants: Mutex::default() })
    }

    /// The game with no record's settings.
    pub fn game(&self) -> &Game {
        &self.base
    }

    /// The record's moves up to the first that cannot be played, and all that is wrong with it.
    /// It is an error if the record does not fit the game at all.
    pub fn replay(&self, record: &Record) -> Result<(Replay, Vec<Fault>)> {
        let mut faults = record.faults.clone();
        let mut replay = self.begin(record, &mut faults)?;
        let played = match record.notation {
            Notation::Sgf => sgf::play(record, &mut replay),
            Notation::Moves => play_list(record, &mut replay),
            Notation::Ranks => {
                return Err(Error::new("this holds ranks, not moves; `gamelab entropy --decode` reads it"));
            }
        };
        faults.extend(played.err());
        faults.sort_by_key(|fault| fault.move_number);
        Ok((replay, faults))
    }

    /// A game with the record's settings and properties, and no moves yet.
    pub(crate) fn begin(&self, record: &Record, faults: &mut Vec<Fault>) -> Result<Replay> {
        let game =
            if record.notation == Notation::Sgf { self.for_sgf(record, faults)? } else { self.for_list(record)? };
        let mut replay = Replay::empty(&game);
        replay.properties = record.properties.clone();
        replay.properties.retain(|(name, _)| {
            !["FF", "GM", "CA", "AP", "SET", "written_by", "size", "komi"].contains(&name.as_str())
        });
        Ok(replay)
    }

    fn has(&self, name: &str) -> bool {
        self.base.parameters().iter().any(|parameter| parameter.name == name)
    }

    fn for_list(&self, record: &Record) -> Result<Game> {
        let is_bundled = |game: &str| bundled().any(|(name, _)| name == game);
        let ours = self.base.source().name();
        if let Some(theirs) = record.game().filter(|&theirs| theirs != ours && is_bundled(theirs) && is_bundled(ours)) {
            return Err(Error::new(format!("this is a record of {theirs}, not of {ours}")));
        }
        let mut settings = record.settings.clone();
        for name in ["size", "komi"].into_iter().filter(|name| self.has(name)) {
            settings.extend(record.property(name).map(|value| (name.to_string(), value.to_string())));
        }
        let game = self.variant(&settings)?;
        let size =
            game.parameters().iter().find(|parameter| parameter.name == "size").map(|size| size.value.to_string());
        match (record.property("size"), size) {
            (Some(theirs), Some(ours)) if theirs.parse::<f64>() != ours.parse() => {
                Err(Error::new(format!("the record's size is {}, and the game's is set to {ours}", quote(theirs))))
            }
            _ => Ok(game),
        }
    }

    fn for_sgf(&self, record: &Record, faults: &mut Vec<Fault>) -> Result<Game> {
        let (size, mut settings) = sgf::settings(record, &self.base)?;
        let noted = record.property("SET").unwrap_or("").split(' ').filter_map(|setting| setting.split_once('='));
        settings.extend(noted.filter(|(name, _)| self.has(name)).map(|(name, value)| (name.into(), value.into())));
        let game = match record.property("komi").filter(|_| self.has("komi")) {
            None => self.variant(&settings)?,
            Some(komi) => {
                let with_komi = [settings.as_slice(), &[("komi".into(), komi.replace(',', "."))]].concat();
                self.variant(&with_komi).or_else(|_| {
                    faults.push(Fault::general(format!(
                        "the komi {} is not one that the game takes; --set komi=N gives another",
                        quote(komi)
                    )));
                    self.variant(&settings)
                })?
            }
        };
        let (columns, rows) = game.board().size();
        if (columns, rows) != size {
            let message = format!("the record's board is {}x{}, and the game's is {columns}x{rows}", size.0, size.1);
            return Err(Error::new(message));
        }
        Ok(game)
    }

    fn variant(&self, settings: &[(String, String)]) -> Result<Game> {
        let source = self.base.source();
        let is_open = |(name, _): &&(String, String)| source.settings().iter().all(|(fixed, _)| fixed != name);
        let settings: BTreeMap<String, String> = settings.iter().filter(is_open).cloned().collect();
        let settings: Settings = settings.into_iter().collect();
        if settings.is_empty() {
            return Ok(self.base.clone());
        }
        let mut variants = self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(game) = variants.get(&settings) {
            return Ok(game.clone());
        }
        let game =
            Game::compile(&settings.iter().fold(source.clone(), |source, (name, value)| source.set(name, value)))?;
        if variants.len() == KEPT_GAMES {
            variants.pop_first();
        }
        variants.insert(settings, game.clone());
        Ok(game)
    }
}

/// An error as one line.
pub(crate) fn cause_of(error: &Error) -> String {
    let text = match error {
        Error::Description(diagnostics) => {
            let problem = diagnostics.problems().iter().find(|problem| !problem.warning);
            problem.map_or(String::new(), |problem| problem.message.clone())
        }
        Error::Input { message, .. } => message.clone(),
        other => other.to_string(),
    };
    super::text::one_line(&text).chars().take(300).collect()
}

/// Adds a move list's steps to `replay`, up to the first fault.
fn play_list(record: &Record, replay: &mut Replay) -> std::result::Result<(), Fault> {
    let game = replay.game.clone();
    let mut position = game.start();
    let mut number = 1;
    for entry in &record.entries {
        match entry {
            Entry::Position(text) => {
                position = game.parse_position(text).map_err(|error| Fault::at(number, cause_of(&error)))?;
                replay.restart(position.clone());
            }
            Entry::Step(word) => {
                // Commas may part moves, where they are no part of a move's name.
                let is_list =
                    word.contains([',', ';']) && !game.is_simultaneous() && game.parse_step(&position, word).is_err();
                for word in word.split(|letter| is_list && matches!(letter, ',' | ';')).filter(|word| !word.is_empty())
                {
                    play_word(word, &mut position, replay).map_err(|error| Fault::at(number, cause_of(&error)))?;
                    number += usize::from(!word.starts_with('?'));
                }
            }
            Entry::Move(..) | Entry::Stones(..) | Entry::Mover(_) => {}
        }
    }
    Ok(())
}

fn play_word(word: &str, position: &mut Position, replay: &mut Replay) -> Result<()> {
    let game = &replay.game;
    let step = match game.parse_step(position, word) {
        Ok(step) => step,
        // Transcripts leave out a pass that is forced.
        Err(error) => {
            let Node::Choice(seat) = position.node() else { return Err(error) };
            let [forced] = game.legal_moves(position, seat)?[..] else { return Err(error) };
            if game.move_name(position, forced) != "pass" {
                return Err(error);
            }
            game.play(position, forced);
            replay.steps.push(Step::Move(forced));
            game.parse_step(position, word)?
        }
    };
    game.play_step(position, &step);
    replay.steps.push(step);
    Ok(())
}
