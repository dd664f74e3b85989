//! Checks records against a game's rules, under each record's own settings.

use super::text::quote;
use super::{Entry, Fault, Notation, Record, Replay, identity, move_list, pgn, sgf};
use crate::board::Colour;
use crate::engine::Game;
use crate::language::Source;
use crate::limits::{HIGHEST_MOVE_CAP, MOVE_CAP};
use crate::{Error, Result};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

pub(super) type Settings = Vec<(String, String)>;

/// How many compiled variants are kept. A collection seldom has more sizes and komis than this.
const KEPT_GAMES: usize = 32;

/// A game, compiled as needed for the board size and other settings of each record.
///
/// A komi that the source already has is kept, whatever a record says. A record that differs from it in another setting
/// is refused.
pub struct Rulebook {
    base: Game,
    variants: Memo<Settings, Game>,
    /// The games that records name, where they can be found.
    named: Memo<(String, Settings), Option<Game>>,
}

/// Results that are costly to make again.
struct Memo<K, V>(Mutex<BTreeMap<K, Result<V>>>);

impl<K: Ord, V: Clone> Memo<K, V> {
    fn get(&self, key: K, make: impl FnOnce(&K) -> Result<V>) -> Result<V> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() == KEPT_GAMES && !known.contains_key(&key) {
            known.pop_first();
        }
        known.entry(key).or_insert_with_key(make).clone()
    }
}

fn compile(source: Source, settings: &[(String, String)]) -> Result<Game> {
    Game::compile(&settings.iter().fold(source, |source, (name, value)| source.set(name, value)))
}

impl Rulebook {
    /// It is an error if the source does not compile as it stands.
    pub fn new(source: Source) -> Result<Rulebook> {
        Ok(Rulebook::of(Game::compile(&source)?))
    }

    pub(super) fn of(base: Game) -> Rulebook {
        Rulebook { base, variants: Memo(Mutex::default()), named: Memo(Mutex::default()) }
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
            Notation::Pgn => pgn::play(record, &mut replay),
            Notation::Moves => {
                move_list::check_headings(record, &mut replay, &mut faults);
                move_list::play(record, &mut replay)
            }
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
        let named = identity::named_by(record).map(|name| self.recognise(name, record)).transpose()?.flatten();
        if record.notation == Notation::Pgn {
            pgn::check_tags(record, &self.base)?;
        }
        let game =
            if record.notation == Notation::Sgf { self.for_sgf(record, faults)? } else { self.for_list(record)? };
        if let Some((theirs, ours)) =
            named.map(|theirs| (first_board(&theirs), first_board(&game))).filter(|it| it.0 != it.1)
        {
            let (theirs, ours) = (quote(&theirs), quote(&ours));
            return Err(Error::new(format!("the record's game starts from {theirs}, and this one from {ours}")));
        }
        let mut replay = Replay::empty(&game.with_move_cap(if is_long(record) { HIGHEST_MOVE_CAP } else { MOVE_CAP }));
        replay.properties = record.properties.clone();
        replay.properties.retain(|(name, _)| {
            !sgf::ROOT_NAMES.contains(&name.as_str())
                && !["written_by", "size", "komi"].contains(&&*name.to_lowercase())
        });
        Ok(replay)
    }

    /// Refuses a record that names another game. A saved move list leaves out the settings that were at their defaults, so
    /// for one of those this gives the game as it was played.
    fn recognise(&self, name: String, record: &Record) -> Result<Option<Game>> {
        let is_complete = record.notation != Notation::Sgf && record.is_saved();
        let theirs = self.named.get((name, record.settings.clone()), |(name, settings)| {
            Ok(identity::recognise(name, &self.base)?.and_then(|source| compile(source, settings).ok()))
        })?;
        Ok(theirs.filter(|_| is_complete))
    }

    fn has(&self, name: &str) -> bool {
        self.base.parameters().iter().any(|parameter| parameter.name == name)
    }

    /// Refuses a setting of the record's that the user has set otherwise. The komi bears on no move, so it may differ.
    fn check_agreement(&self, stated: &[(String, String)]) -> Result<()> {
        for (name, ours) in self.base.source().settings().iter().filter(|(name, _)| name != "komi") {
            let agrees = |theirs: &str| {
                theirs.eq_ignore_ascii_case(ours) || theirs.parse().is_ok_and(|it: f64| ours.parse() == Ok(it))
            };
            if let Some((_, theirs)) = stated.iter().rfind(|(known, _)| known == name).filter(|it| !agrees(&it.1)) {
                let theirs = quote(theirs);
                return Err(Error::new(format!("the record's {name} is {theirs}, and the game's is set to {ours}")));
            }
        }
        Ok(())
    }

    fn for_list(&self, record: &Record) -> Result<Game> {
        let words =
            record.entries.iter().filter_map(|it| if let Entry::Step(word) = it { Some(&**word) } else { None });
        let mut settings = self.base.settings_implied(words);
        settings.extend(pgn::size_implied(record, &self.base).into_iter().chain(record.settings.clone()));
        for name in ["size", "komi"].into_iter().filter(|name| self.has(name)) {
            settings.extend(record.property(name).map(|value| (name.to_string(), value.to_string())));
        }
        self.check_agreement(&settings)?;
        self.variant(&settings)
    }

    fn for_sgf(&self, record: &Record, faults: &mut Vec<Fault>) -> Result<Game> {
        let (size, mut settings) = sgf::settings(record, &self.base)?;
        self.check_agreement(&record.settings)?;
        settings.extend_from_slice(&record.settings);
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
        if settings.is_empty() {
            return Ok(self.base.clone());
        }
        self.variants.get(settings.into_iter().collect(), |settings| compile(source.clone(), settings))
    }
}

/// The board with which a game starts, as its position's text has it.
fn first_board(game: &Game) -> String {
    let (text, mover) = (game.position_text(&game.start()), game.colour_name(Colour::First));
    text.split(' ').take_while(|word| ![mover, "both"].contains(word)).collect::<Vec<_>>().join(" ")
}

/// Whether a record may reach the usual move cap, even if it leaves out a pass for each move.
fn is_long(record: &Record) -> bool {
    let moves = |entry: &Entry| match entry {
        Entry::Step(word) => word.split([',', ';', '/']).count(),
        Entry::Position(text) => text.split(' ').find_map(|it| it.strip_prefix("moves=")?.parse().ok()).unwrap_or(0),
        _ => 1,
    };
    record.entries.iter().map(moves).fold(0, usize::saturating_add) >= MOVE_CAP as usize / 2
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
