//! One of our players behind the Go Text Protocol, version 2. Errors have the specification's words, or else GNU Go's.

use super::clock::{Clock, hurried};
use super::handicap;
use super::table::Table;
use crate::board::{Cell, Colour, Tiling};
use crate::engine::{Game, Node, Rng, Step};
use crate::language::Source;
use crate::players::gtp::{self, cell_of, move_word, vertex};
use crate::players::{self, Player};
use crate::records::{Replay, cause_of};
use crate::{Error, Result, files, limits};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Instant;

const COMMANDS: [&str; 28] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "fixed_handicap",
    "place_free_handicap",
    "set_free_handicap",
    "play",
    "genmove",
    "reg_genmove",
    "undo",
    "gg-undo",
    "time_settings",
    "time_left",
    "loadsgf",
    "showboard",
    "final_score",
    "final_status_list",
    "top_moves_black",
    "top_moves_white",
    "set_random_seed",
    "gogui-analyze_commands",
    "hexgui-analyze_commands",
];

/// How many moves `top_moves` lists, as in GNU Go.
const TOP_MOVES: usize = 10;
/// GTP's letters name no more columns of squares than this.
const WIDEST: usize = 25;

pub(super) struct Server {
    table: Table,
    spec: String,
    player: Arc<dyn Player>,
    rng: Rng,
    clocks: [Clock; 2],
    pub has_quit: bool,
}

fn colour(word: Option<&&str>) -> Result<Colour> {
    match word.map(|word| word.to_lowercase()).as_deref() {
        Some("b" | "black") => Ok(Colour::First),
        Some("w" | "white") => Ok(Colour::Second),
        _ => Err(Error::new("invalid color")),
    }
}

fn number<T: FromStr>(word: Option<&&str>, error: &str) -> Result<T> {
    word.and_then(|word| word.parse().ok()).ok_or_else(|| Error::new(error))
}

fn decimal(word: Option<&&str>, error: &str) -> Result<f64> {
    Some(number::<f64>(word, error)?).filter(|number| number.is_finite()).ok_or_else(|| Error::new(error))
}

impl Server {
    pub fn new(source: Source, spec: &str, seed: u64) -> Result<Server> {
        let game = Game::compile(&source)?;
        gtp::check_fit(&game)?;
        let (table, player) = (Table::new(&game), players::player(&game, spec)?);
        Ok(Server {
            table,
            spec: spec.into(),
            player,
            rng: Rng::new(seed),
            clocks: Default::default(),
            has_quit: false,
        })
    }

    /// The whole reply to a line, which is empty if the line holds no command.
    pub fn respond(&mut self, line: &str) -> String {
        let line = line.split('#').next().unwrap_or("").trim_start_matches('\u{feff}');
        let line = line.replace(|letter: char| letter.is_control() && letter != '\t', "");
        let words: Vec<&str> = line.split_whitespace().collect();
        let (id, words) = match words.as_slice() {
            [] => return String::new(),
            [id, rest @ ..] if id.bytes().all(|byte| byte.is_ascii_digit()) => (*id, rest),
            all => ("", all),
        };
        let (command, arguments) = words.split_first().unwrap_or((&"", &[]));
        match self.obey(&command.to_lowercase(), arguments) {
            Ok(text) => format!("={id} {text}\n\n"),
            Err(error) => format!("?{id} {}\n\n", cause_of(&error)),
        }
    }

    fn obey(&mut self, command: &str, arguments: &[&str]) -> Result<String> {
        let [first, second, third] = [0, 1, 2].map(|at| arguments.get(at));
        match command {
            "protocol_version" => return Ok("2".into()),
            "name" => return Ok("gamelab".into()),
            "version" => return Ok(format!("{} {}", env!("CARGO_PKG_VERSION"), self.player.name())),
            "known_command" => return Ok(first.is_some_and(|name| COMMANDS.contains(name)).to_string()),
            "list_commands" => return Ok(COMMANDS.join("\n")),
            "fixed_handicap" => return self.place_handicap(number(first, "handicap not an integer")?, false),
            "place_free_handicap" => return self.place_handicap(number(first, "handicap not an integer")?, true),
            "genmove" => return self.generate(colour(first)?, true),
            "reg_genmove" => return self.generate(colour(first)?, false),
            "top_moves_black" => return self.top_moves(Colour::First),
            "top_moves_white" => return self.top_moves(Colour::Second),
            "final_score" => return self.table.final_score(),
            "final_status_list" => return self.stones_that_are(first.ok_or_else(|| Error::new("missing status"))?),
            "showboard" => return Ok(self.table.picture()),
            "loadsgf" => return self.load(first.ok_or_else(|| Error::new("missing filename"))?, second),
            "gogui-analyze_commands" | "hexgui-analyze_commands" => {}
            "quit" => self.has_quit = true,
            "boardsize" => {
                self.resize([first, second.or(first)].map(|side| number(side, "boardsize not an integer")))?
            }
            "clear_board" => self.clear(Table::new(&self.table.game)),
            "komi" => self.set_komi(decimal(first, "komi not a float")?)?,
            "set_free_handicap" => self.set_handicap(arguments)?,
            "play" => match (colour(first), second) {
                (Ok(side), Some(word)) => self.table.play(side, &word.to_lowercase())?,
                _ => return Err(Error::new("invalid color or coordinate")),
            },
            "undo" => self.table.undo(1)?,
            "gg-undo" => self.table.undo(number(first.or(Some(&"1")), "cannot undo")?)?,
            "time_settings" => {
                let error = "not three integers";
                self.clocks = [Clock::new(decimal(first, error)?, decimal(second, error)?, number(third, error)?); 2];
            }
            "time_left" => {
                let (side, error) = (colour(first)?, "time and stones not two integers");
                self.clocks[side.index()].set(decimal(second, error)?, number(third, error)?);
            }
            "set_random_seed" => self.rng = Rng::new(number::<i128>(first, "invalid seed")? as u64),
            _ => return Err(Error::new("unknown command")),
        }
        Ok(String::new())
    }

    /// The game with those of the settings that it has parameters for.
    fn variant(&self, settings: &[(&str, String)]) -> Result<Game> {
        let game = &self.table.game;
        let known = settings.iter().filter(|(name, _)| game.parameters().iter().any(|known| known.name == *name));
        Game::compile(&known.fold(game.source().clone(), |source, (name, value)| source.set(name, value)))
    }

    fn clear(&mut self, table: Table) {
        self.table = table;
        self.clocks.iter_mut().for_each(Clock::restart);
    }

    fn resize(&mut self, [columns, rows]: [Result<i64>; 2]) -> Result<()> {
        let (columns, rows) = (columns?, rows?);
        let settings =
            [("size", columns), ("columns", columns), ("rows", rows)].map(|(name, it)| (name, it.to_string()));
        let fits = |game: &Game| {
            let (board, size) = (game.board(), game.board().size());
            (size.0 as i64, size.1 as i64) == (columns, rows) && (size.0 <= WIDEST || board.tiling() != Tiling::Squares)
        };
        let game = Some(self.table.game.clone()).filter(fits).or_else(|| self.variant(&settings).ok().filter(fits));
        let game = game.ok_or_else(|| Error::new("unacceptable size"))?;
        self.player = players::player(&game, &self.spec)?;
        self.clear(Table::new(&game));
        Ok(())
    }

    fn set_komi(&mut self, komi: f64) -> Result<()> {
        let table = self.table.under(&self.variant(&[("komi", komi.to_string())])?)?;
        (self.player, self.table) = (players::player(&table.game, &self.spec)?, table);
        Ok(())
    }

    /// Takes a record's game up to a move, and says who is to play.
    fn load(&mut self, name: &str, until: Option<&&str>) -> Result<String> {
        let until: usize = until.map_or(Ok(usize::MAX), |_| number(until, "move number not an integer"))?;
        // The record's size and komi replace the controller's.
        let ours = self.table.game.source();
        let kept =
            ours.settings().iter().filter(|(name, _)| !["size", "columns", "rows", "komi"].contains(&name.as_str()));
        let source = kept.fold(ours.without_settings(), |source, (name, value)| source.set(name, value));
        let read = files::read_limited(Path::new(name), limits::RECORD_BYTES as u64);
        let replay = read.and_then(|bytes| Replay::from_file(&bytes, Some(Path::new(name)), Some(&source)));
        let replay = replay.map_err(|error| Error::new(format!("cannot load file: {}", cause_of(&error))))?;
        let (game, mut table) = (replay.game(), Table::from(replay.game(), replay.start().clone()));
        for (index, (position, step)) in replay.positions().enumerate().take(until.max(1)) {
            if replay.restart_at(index).is_some() {
                table = Table::from(game, position.clone());
            }
            if let (Node::Choice(seat), Some(Step::Move(chosen)), true) = (position.node(), step, index + 1 < until) {
                table.play(position.colour(seat), &move_word(game, &position, *chosen).to_lowercase())?;
            }
        }
        self.player = players::player(game, &self.spec)?;
        self.clear(table);
        let position = self.table.position();
        let is_whites = matches!(position.node(), Node::Choice(seat) if position.colour(seat) == Colour::Second);
        Ok(if is_whites { "white" } else { "black" }.into())
    }

    fn check_empty(&self) -> Result<()> {
        if self.table.stones() == 0 { Ok(()) } else { Err(Error::new("board not empty")) }
    }

    /// Whether so many stones are a handicap, and leave a point empty.
    fn is_handicap(&self, stones: usize) -> bool {
        (2..self.table.game.board().cells().len()).contains(&stones)
    }

    fn set_handicap(&mut self, words: &[&str]) -> Result<()> {
        self.check_empty()?;
        let mut cells: Vec<Cell> = words.iter().filter_map(|word| cell_of(self.table.game.board(), word)).collect();
        cells.sort();
        cells.dedup();
        if cells.len() < words.len() || !self.is_handicap(cells.len()) {
            return Err(Error::new("bad vertex list"));
        }
        self.table.set_handicap(&cells)
    }

    /// A free handicap begins as the fixed one, and the player chooses the stones beyond that.
    fn place_handicap(&mut self, stones: i64, is_free: bool) -> Result<String> {
        self.check_empty()?;
        let (game, stones) = (self.table.game.clone(), usize::try_from(stones).unwrap_or(0));
        let fixed =
            handicap::fixed(game.board(), if is_free { stones.min(handicap::most(game.board())) } else { stones });
        if !self.is_handicap(stones) || fixed.is_none() && !is_free {
            return Err(Error::new("invalid number of stones"));
        }
        let mut cells = fixed.unwrap_or_default();
        self.table.set_handicap(&cells)?;
        while cells.len() < stones
            && let Some((position, seat)) = self.table.turn_of(Colour::First)?
            && let Some(cell) =
                self.player.rank(&game, &position, seat, &mut self.rng)?.iter().find_map(|it| it.lands())
        {
            cells.push(cell);
            self.table.set_handicap(&cells)?;
        }
        Ok(self.vertices(cells))
    }

    fn vertices(&self, cells: impl IntoIterator<Item = Cell>) -> String {
        cells.into_iter().map(|cell| vertex(self.table.game.board(), cell)).collect::<Vec<_>>().join(" ")
    }

    /// The game's score counts every stone on the board as alive.
    fn stones_that_are(&self, status: &str) -> Result<String> {
        let stones = Colour::BOTH.map(|colour| self.table.game.pieces(self.table.position(), colour));
        match status.to_lowercase().as_str() {
            "alive" => Ok(self.vertices(stones.iter().flat_map(|stones| stones.iter()))),
            "dead" | "seki" => Ok(String::new()),
            _ => Err(Error::new("invalid status")),
        }
    }

    /// The player, with no more time than the clock allows. One that takes no `seconds` stays as it is.
    fn timed_player(&self, side: Colour) -> Arc<dyn Player> {
        let empty = self.table.game.board().cells().len().saturating_sub(self.table.stones());
        let spec = self.clocks[side.index()].allowance(empty / 2).and_then(|allowance| hurried(&self.spec, allowance));
        spec.and_then(|spec| players::player(&self.table.game, &spec).ok()).unwrap_or_else(|| self.player.clone())
    }

    fn generate(&mut self, side: Colour, plays: bool) -> Result<String> {
        let (began, game) = (Instant::now(), &self.table.game);
        let word = match (self.table.last_word(side)?, self.table.turn_of(side)?) {
            (None, Some((position, seat))) => {
                move_word(game, &position, self.timed_player(side).choose(game, &position, seat, &mut self.rng)?[0])
            }
            (word, _) => word.unwrap_or("pass").into(),
        };
        // Nothing is played by resigning a finished game, so there is nothing to take back.
        if plays && (word != "resign" || !matches!(self.table.position().node(), Node::Over(_))) {
            self.table.play(side, &word.to_lowercase())?;
            self.clocks[side.index()].spend(began.elapsed().as_secs_f64());
        }
        Ok(word)
    }

    /// As in GNU Go a value follows each move; ours only counts down.
    fn top_moves(&mut self, side: Colour) -> Result<String> {
        let (game, Some((position, seat))) = (&self.table.game, self.table.turn_of(side)?) else {
            return Ok(String::new());
        };
        let ranked = self.player.rank(game, &position, seat, &mut self.rng)?;
        let listed = ranked.into_iter().filter(|liked| liked.lands().is_some()).zip((1..=TOP_MOVES).rev());
        let listed = listed.map(|(liked, value)| format!("{} {value}", move_word(game, &position, liked)));
        Ok(listed.collect::<Vec<_>>().join(" "))
    }
}
