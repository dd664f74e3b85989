//! One move, to and from the game's notation.

use crate::board::{Colour, Tiling};
use crate::engine::game::Game;
use crate::engine::state::{Move, Phase, Position, Step};
use crate::engine::text::readings::Readings;
use crate::language::listed;
use crate::language::notation::{Mark, Style};
use crate::{Error, Result};
use std::borrow::Cow;
use std::cell::OnceCell;

/// A longer text is no move in any notation.
const LONGEST: usize = 1024;

/// What annotators say of a move or a position, in signs that no move has.
pub(super) const JUDGEMENTS: &str = "!?‼⁇⁉⁈±∓⩲⩱∞□'\"";

/// A colour's turn to choose.
pub(super) struct Choice<'a> {
    pub game: &'a Game,
    pub position: &'a Position,
    pub colour: Colour,
    legal: OnceCell<Vec<Move>>,
}

/// A text with plain dashes, and then with less and less of what annotators put after a move.
fn bare_texts(game: &Game, text: &str) -> Vec<String> {
    let text = text.replace(['‐', '‑', '–', '—', '−'], "-").replace('×', "x");
    let unjudged = text.trim_end_matches(|letter| JUDGEMENTS.contains(letter) || letter == '*');
    let is_count = |(_, count): &(&str, &str)| !count.is_empty() && count.bytes().all(|digit| digit.is_ascii_digit());
    // Elsewhere a `+` is part of the move, such as a promotion or a direction.
    let bare = if game.notation().style == Style::Algebraic || game.notation().check.is_some() {
        let unchecked = unjudged.trim_end_matches(|letter| JUDGEMENTS.contains(letter) || "+#†‡-=/".contains(letter));
        unchecked.strip_suffix("e.p.").or(unchecked.strip_suffix("ep")).unwrap_or(unchecked)
    } else if game.board().tiling() == Tiling::Pits {
        // `F+3` tells the catch.
        unjudged.rsplit_once('+').filter(is_count).map_or(unjudged, |(bare, _)| bare)
    } else {
        unjudged
    };
    let mut texts: Vec<String> = [text.as_str(), unjudged, bare].map(str::to_owned).into();
    texts.dedup();
    texts.retain(|text| !text.is_empty() && text.len() <= LONGEST);
    texts
}

impl<'a> Choice<'a> {
    pub fn new(game: &'a Game, position: &'a Position, colour: Colour) -> Choice<'a> {
        Choice { game, position, colour, legal: OnceCell::new() }
    }

    /// In order, and without the swap.
    pub fn legal(&self) -> &[Move] {
        self.legal.get_or_init(|| {
            let mut moves = self.game.legal_moves(self.position, self.position.seat(self.colour)).unwrap_or_default();
            moves.retain(|chosen| !chosen.is_swap());
            moves.sort();
            moves
        })
    }

    pub fn allows(&self, chosen: Move) -> bool {
        self.game.is_legal(self.position, self.colour, chosen)
    }

    /// The position after a legal move alone, before any end is tested.
    pub fn after(&self, chosen: Move) -> Option<Position> {
        let words = self.game.rules.attempt(self.position, self.colour, chosen).ok()??;
        Some(Position { words, ..self.position.clone() })
    }

    /// The legal moves that a text is in the notation.
    fn written_as(&self, text: &str, any_case: bool) -> Vec<Move> {
        let mut found = self.game.spelled(text, any_case);
        found.retain(|&chosen| self.allows(chosen));
        found.extend(self.worded(text, any_case));
        match self.game.notation().style {
            Style::Algebraic => found.extend(self.algebraic(text, any_case)),
            Style::Ends if found.is_empty() => found = self.routed(text),
            Style::Ends | Style::Picks => {}
        }
        found.sort();
        found.dedup();
        found
    }

    /// The legal moves that a text could be, by gamelab's names or in the notation: only those that fit it best.
    pub fn meanings(&self, text: &str) -> Vec<Move> {
        let named = |text: &str| {
            let Readings { moves: mut named, are_all } = self.game.readings(text);
            named.retain(|&chosen| are_all && self.allows(chosen));
            if !are_all {
                named = self.game.readings_among(text, self.legal().to_vec());
            }
            self.game.keep_closest(text, &mut named);
            named
        };
        let own = named(text);
        let is_exact = matches!(own[..], [only] if text.contains(':') || self.game.short_name(only) == text);
        if is_exact || !self.game.notation().is_declared {
            return own;
        }
        let texts = bare_texts(self.game, text);
        let first = |read: &dyn Fn(&str) -> Vec<Move>| texts.iter().map(|text| read(text)).find(|it| !it.is_empty());
        first(&|text| self.written_as(text, false))
            .or(Some(own).filter(|own| !own.is_empty()))
            .or_else(|| first(&|bare| if bare == text { Vec::new() } else { named(bare) }))
            .or_else(|| first(&|text| self.written_as(text, true)))
            .unwrap_or_default()
    }

    /// The first way to write a legal move that reads back as just that move.
    fn text(&self, chosen: Move) -> String {
        let (game, style) = (self.game, self.game.notation().style);
        let ways: [&dyn Fn() -> Option<String>; 3] = [
            &|| game.in_form(chosen).map(|text| text + self.check_sign(chosen)),
            &|| match style {
                _ if game.form(chosen).is_some() => None,
                Style::Algebraic => self.in_algebraic(chosen).map(|text| text + self.check_sign(chosen)),
                Style::Ends => self.by_ends(chosen),
                Style::Picks => None,
            },
            &|| game.by_picks(chosen),
        ];
        let text = ways.iter().filter_map(|way| way()).find(|text| self.meanings(text) == [chosen]);
        text.unwrap_or_else(|| game.move_name(self.position, chosen))
    }

    /// Why a text in the notation is no legal move, if it has the shape of one.
    fn refusal(&self, text: &str) -> Option<Error> {
        let (game, texts) = (self.game, bare_texts(self.game, text));
        let mut readings: Vec<Move> = texts.iter().flat_map(|text| game.spelled(text, true)).collect();
        let as_named = match readings.first() {
            Some(&reading) if game.form(reading).is_none() => {
                format!(" ({})", game.full_name(reading).split_once(':').map_or("", |(_, picks)| picks))
            }
            _ => String::new(),
        };
        let sketches: Vec<_> = texts.iter().flat_map(|text| game.sketches(text, false)).collect();
        readings.extend(sketches.iter().flat_map(|sketch| self.attempts(sketch)));
        let is_word = texts.iter().any(|text| game.is_word(text));
        if readings.is_empty() && sketches.is_empty() && !is_word {
            return None;
        }
        let who = game.colour_name(self.colour);
        let reason = match &game.objections(self.position, self.colour, &readings)[..] {
            [] if readings.is_empty() && !is_word => format!(": {who} has no such piece"),
            [] => {
                texts.iter().find_map(|text| self.objection_to_word(text)).map_or(String::new(), |it| format!(": {it}"))
            }
            [only] => format!(": {only}"),
            several => format!(":\n    {}", several.join("\n    ")),
        };
        let help = format!("{who} can play {}", listed(self.legal().iter().map(|&chosen| self.text(chosen))));
        Some(Error::new(format!("`{text}`{as_named} is not legal{reason}")).help(help))
    }
}

impl Game {
    /// Moves of one position in the game's notation, such as `Nf3` or `11-15`. [`Game::parse_move`] reads each back.
    ///
    /// A move that the notation cannot tell from the others, or that is not legal, has its [`Game::move_name`].
    pub fn moves_in_notation(&self, position: &Position, moves: &[Move]) -> Vec<String> {
        if !self.notation().rewrites_moves() {
            return moves.iter().map(|&chosen| self.move_name(position, chosen)).collect();
        }
        let choosing = match position.phase {
            Phase::Conflict => Cow::Owned(Position { phase: Phase::Choose, ..position.clone() }),
            _ => Cow::Borrowed(position),
        };
        let choices = Colour::BOTH.map(|colour| Choice::new(self, &choosing, colour));
        let text = |&chosen: &Move| match choices.iter().find(|choice| !chosen.is_swap() && choice.allows(chosen)) {
            Some(choice) => choice.text(chosen),
            None => self.move_name(position, chosen),
        };
        moves.iter().map(text).collect()
    }

    /// As [`Game::moves_in_notation`], for one move.
    pub fn move_in_notation(&self, position: &Position, chosen: Move) -> String {
        self.moves_in_notation(position, &[chosen]).concat()
    }

    /// As [`Game::step_name`], with its moves in the game's notation.
    pub fn step_in_notation(&self, position: &Position, step: &Step) -> String {
        match step {
            Step::Move(chosen) => self.move_in_notation(position, *chosen),
            Step::Joint(sides) => sides.each_ref().map(|it| self.moves_in_notation(position, it).join(",")).join("/"),
            Step::Chance(_) => self.step_name(position, step),
        }
    }

    /// What the notation makes of a text; `None` leaves it to gamelab's own names.
    pub(in crate::engine::text) fn read_in_notation(
        &self,
        position: &Position,
        colour: Colour,
        text: &str,
    ) -> Option<Result<Move>> {
        if !self.notation().is_declared || !position.chooses(colour) || position.fault.is_some() {
            return None;
        }
        if self.notation().marks.iter().any(|(word, mark)| word == text && word != "swap" && *mark != Mark::Ending) {
            return Some(self.parse_move(position, position.seat(colour), "swap"));
        }
        let choice = Choice::new(self, position, colour);
        match choice.meanings(text)[..] {
            [only] => Some(Ok(only)),
            [] => {
                let own = self.readings(text);
                let fits = |&reading: &Move| !self.is_misshapen(reading) && reading.len() > 1;
                let is_own = !own.are_all || own.moves.iter().any(fits);
                (!is_own).then(|| choice.refusal(text)).flatten().map(Err)
            }
            ref several if self.notation().rewrites_moves() => {
                let readings = listed(several.iter().map(|&chosen| choice.text(chosen)));
                Some(Err(Error::new(format!("`{text}` could be several moves: {readings}"))))
            }
            _ => None,
        }
    }

    /// Whether a text has the shape of a move in the notation, whatever the position.
    pub(in crate::engine::text) fn fits_notation(&self, text: &str) -> bool {
        let fits = |text: &String| {
            self.is_word(text) || !self.spelled(text, true).is_empty() || !self.sketches(text, false).is_empty()
        };
        self.notation().rewrites_moves() && bare_texts(self, text).iter().any(fits)
    }
}
