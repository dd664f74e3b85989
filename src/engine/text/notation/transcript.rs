//! Moves that follow each other with nothing between, as in `f5d6c3`, `4453` or `c2:sf6e7`.

use super::moves::{Choice, JUDGEMENTS};
use crate::board::{Colour, Tiling};
use crate::engine::game::Game;
use crate::engine::state::{Move, Node, Position};
use crate::engine::text::readings::digits_meet;
use crate::language::notation::{Mark, Style};
use crate::language::tree::{Action, Statement};
use crate::{Error, Result};
use std::borrow::Cow;

/// No move of a transcript has more bytes.
const LONGEST_MOVE: usize = 24;
/// How many positions may be tried for each byte of a transcript.
const TRIES: usize = 32;
/// An error gives so many moves of each reading, round the first in which they differ.
const MOVES_QUOTED: usize = 12;

/// The most picks that a script can make.
fn most_picks(script: &[Statement]) -> usize {
    let of = |statement: &Statement| match &statement.action {
        Action::Chain { .. } => LONGEST_MOVE,
        action => action.scripts().into_iter().map(|it| most_picks(it)).max().unwrap_or(action.is_pick().into()),
    };
    script.iter().map(of).sum()
}

/// The size that a link's head gives, as in `https://host/#11c1,`, and its moves.
fn split_link(word: &str) -> Option<(&str, &str)> {
    let (is_address, link) = word.split_once('#').map_or((false, word), |(_, link)| (true, link));
    let (head, moves) = link.split_once(',').or(is_address.then_some((link, "")))?;
    let (size, options) = head.split_at(head.find(|it: char| !it.is_ascii_digit() && it != 'x').unwrap_or(head.len()));
    let is_head = size.starts_with(|it: char| it.is_ascii_digit()) && options.chars().all(char::is_alphanumeric);
    (is_head && (is_address || !options.is_empty())).then_some((size, moves))
}

impl Game {
    /// The most picks of any move by a rule.
    fn most_picks(&self, rule: usize) -> usize {
        self.description().sides.iter().map(|side| most_picks(&side.moves[rule])).max().unwrap_or(0)
    }

    /// Whether a text has the shape of one move, whatever the position.
    pub(super) fn is_one_move(&self, text: &str) -> bool {
        let fits = |reading: Move| {
            !self.is_misshapen(reading) && reading.rule().is_none_or(|rule| reading.len() <= self.most_picks(rule))
        };
        self.readings(text).moves.into_iter().any(fits) || self.fits_notation(text)
    }

    fn mark_opening(&self, text: &str) -> Option<(usize, Mark)> {
        let marks = self.notation().marks.iter().filter(|(word, _)| text.starts_with(word));
        marks.map(|(word, mark)| (word.len(), *mark)).max_by_key(|(length, _)| *length)
    }

    /// No move's name is longer.
    fn longest_move(&self) -> usize {
        let description = self.description();
        let pick = description.options.iter().map(String::len).fold(self.longest_cell_name(), usize::max);
        let by_rule = |(index, form): (usize, &Option<_>)| match (form, self.most_picks(index)) {
            (Some(_), 1..) => LONGEST_MOVE,
            (_, 0) => description.rules[index].name.len().max("swap".len()),
            (None, picks) => picks * (pick + 1) - 1,
        };
        let words = self.notation().forms.iter().flatten().flat_map(|form| &form.words).map(|(word, _)| word.len());
        let others = words.chain(description.swap.then_some("swap".len()));
        let longest = self.notation().forms.iter().enumerate().map(by_rule).chain(others).max().unwrap_or(0);
        if self.notation().style == Style::Algebraic { LONGEST_MOVE } else { longest.min(LONGEST_MOVE) }
    }

    /// The moves that a text might begin with, the shortest first. `a1` is not the start of `a10`.
    fn openings(text: &str, longest: usize) -> impl DoubleEndedIterator<Item = &str> {
        let cuts = (1..=text.len().min(longest)).filter_map(|end| text.split_at_checked(end));
        let is_whole =
            |(head, rest): &(&str, &str)| !digits_meet(head, rest) || head.bytes().all(|it| it.is_ascii_digit());
        cuts.filter(is_whole).map(|(head, _)| head)
    }

    /// Whether a word is no single move, but begins as a transcript or a link does.
    pub(crate) fn runs_together(&self, word: &str) -> bool {
        let notation = self.notation();
        if !notation.run_together || self.is_one_move(word) {
            return false;
        }
        let moves = |text| Game::openings(text, self.longest_move()).filter(|head| self.is_one_move(head));
        notation.link.is_some() && split_link(word).is_some()
            || notation.marks.iter().any(|(mark, _)| word.contains(mark))
            || moves(word).any(|head| moves(&word[head.len()..]).next().is_some())
    }

    /// Whether a text that is no board was meant as the moves that lead to one.
    pub(super) fn is_transcript(&self, text: &str) -> bool {
        let words: Vec<&str> = text.split_whitespace().map(|word| Game::split_number(word).1).collect();
        let has_rows = text.contains('\n') || text.contains(['/', '|']) && !text.contains('#');
        let is_whole = || words.len() == 1 && (self.runs_together(text) || self.is_one_move(text));
        let are_seeds = self.board().tiling() == Tiling::Pits && text.starts_with(|it: char| it.is_ascii_digit());
        let opens = |word: &&str| Game::openings(word, self.longest_move()).any(|head| self.is_one_move(head));
        let opens_with_move = || !are_seeds && words.iter().find(|word| !word.is_empty()).is_some_and(opens);
        self.notation().run_together && !has_rows && (is_whole() || opens_with_move())
    }

    /// The parameters that some moves take for granted: the size of their link, and the swap rule if they have its mark.
    pub(crate) fn settings_implied<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> Vec<(String, String)> {
        let (notation, mut settings) = (self.notation(), Vec::new());
        let has_switch = self.parameters().iter().any(|parameter| parameter.name == "swap");
        for word in words.into_iter().filter(|_| notation.link.is_some() || !notation.marks.is_empty()) {
            let size = notation.link.clone().zip(split_link(word));
            settings.extend(size.map(|(name, (size, _))| (name, size.to_owned())));
            let swaps = notation.marks.iter().any(|(text, mark)| *mark != Mark::Ending && word.contains(text));
            settings.extend((swaps && has_switch && !self.is_one_move(word)).then(|| ("swap".into(), "true".into())));
        }
        settings
    }

    /// This game with the parameters that a position and moves imply, but for those that are set already.
    pub(crate) fn fitted_to(self, texts: [Option<&str>; 2]) -> Result<Game> {
        let mut implied = self.settings_implied(texts.into_iter().flatten().flat_map(str::split_whitespace));
        implied.extend(texts[0].and_then(|position| self.size_implied(position)));
        implied.extend(texts[1].map(|moves| self.settings_tagged(moves)).unwrap_or_default());
        implied.retain(|(name, _)| self.source().settings().iter().all(|(set, _)| set != name));
        if implied.is_empty() {
            return Ok(self);
        }
        Game::compile(&implied.iter().fold(self.source().clone(), |source, (name, value)| source.set(name, value)))
    }

    /// The moves of a link, or else the word as it is.
    pub(crate) fn without_link<'a>(&self, word: &'a str) -> Result<Cow<'a, str>> {
        let Some((name, (size, moves))) = self.notation().link.as_ref().zip(split_link(word)) else {
            return Ok(word.into());
        };
        let ours = self.parameters().iter().find(|it| it.name == *name).map(|it| it.value.to_string());
        match ours.filter(|ours| ours != size) {
            Some(ours) => Err(Error::new(format!("the link's {name} is {size}, and the game's is {ours}"))),
            // One comma marks the move on show, and what follows a second is no move.
            None => Ok(moves.split(',').take(2).collect::<String>().into()),
        }
    }

    /// The pass, if it is the only move. Transcripts leave it out.
    pub(crate) fn forced_pass(&self, position: &Position) -> Option<Move> {
        let Node::Choice(seat) = position.node() else { return None };
        let [only] = self.legal_moves(position, seat).ok()?[..] else { return None };
        (self.move_name(position, only) == "pass").then_some(only)
    }

    /// Whether a word only comments on the moves, as `e.p.` and `+-` do, or is a move's number without its dot.
    fn is_remark(&self, word: &str) -> bool {
        let is_sign =
            word != "--" && word.chars().all(|letter| JUDGEMENTS.contains(letter) || "+-=/#".contains(letter));
        let is_algebraic = self.notation().style == Style::Algebraic;
        let is_aside =
            || ["e.p.", "e.p", "ep", "N", "TN"].contains(&word) || word.bytes().all(|digit| digit.is_ascii_digit());
        self.notation().is_declared && (is_sign || is_algebraic && is_aside()) && !self.is_one_move(word)
    }
}

/// Cuts the words of one game into steps.
#[derive(Clone, Copy, Default)]
pub(crate) struct Transcript {
    /// Whether a swap has mirrored the board that the writer sees.
    is_mirrored: bool,
}

/// A way to read the beginning of a transcript.
#[derive(Clone)]
struct Reading {
    transcript: Transcript,
    position: Position,
    /// The bytes read.
    end: usize,
    /// Its last move, as an index into the list that all readings share.
    last: Option<usize>,
}

impl Transcript {
    fn turned(self, game: &Game, word: &str) -> String {
        let board = game.board();
        let place = board.cell(word).filter(|_| self.is_mirrored).map(|cell| board.column_and_row(cell));
        place.and_then(|(column, row)| board.cell_at(row, column)).map_or(word, |cell| board.name(cell)).to_owned()
    }

    /// An error in one of the steps that [`Transcript::steps`] gave.
    pub fn explain(self, error: Error) -> Error {
        if self.is_mirrored { error.at("as mirrored by the swap") } else { error }
    }

    /// The text of each step in a word. Where a transcript goes wrong, the last is the text that is no legal move.
    pub fn steps(&mut self, game: &Game, position: &Position, word: &str) -> Result<Vec<String>> {
        if game.is_remark(word) {
            return Ok(Vec::new());
        }
        if game.is_simultaneous() || !game.runs_together(word) {
            return Ok(vec![self.turned(game, word)]);
        }
        let start = Reading { transcript: *self, position: position.clone(), end: 0, last: None };
        let (mut waiting, mut whole, mut furthest) = (vec![start.clone()], Vec::new(), start);
        let (mut moves, longest) = (Vec::new(), game.longest_move());
        for _ in 0..TRIES * word.len() {
            let Some(reading) = waiting.pop().filter(|_| whole.len() < 2) else { break };
            if reading.end == word.len() {
                whole.push(reading);
                continue;
            }
            waiting.extend(reading.longer(game, &word[reading.end..], longest, &mut moves));
            furthest = if reading.end > furthest.end { reading } else { furthest };
        }
        let texts = |reading: &Reading| {
            let chain = std::iter::successors(reading.last, |&at| moves[at].1).map(|at| moves[at].0.clone());
            chain.collect::<Vec<String>>().into_iter().rev().collect::<Vec<_>>()
        };
        let quoted = word.char_indices().nth(40).map_or(word.to_owned(), |(end, _)| format!("{}...", &word[..end]));
        let help = "put spaces between the moves";
        match &whole[..] {
            [one, other, ..] => {
                let readings = [other, one].map(texts);
                let agreed = readings[0].iter().zip(&readings[1]).take_while(|(a, b)| a == b).count();
                let skipped = agreed.saturating_sub(MOVES_QUOTED / 2);
                let [one, other] = readings.map(|texts| {
                    let shown = &texts[skipped..texts.len().min(skipped + MOVES_QUOTED)];
                    let cut = |is_cut: bool| if is_cut { "..." } else { "" };
                    [cut(skipped > 0), &shown.join(" "), cut(skipped + shown.len() < texts.len())].concat()
                });
                Err(Error::new(format!("`{quoted}` could be `{one}` or `{other}`")).help(help))
            }
            _ if !waiting.is_empty() => Err(Error::new(format!("`{quoted}` can be cut in too many ways")).help(help)),
            [only] => {
                *self = only.transcript;
                Ok(texts(only))
            }
            [] => {
                *self = furthest.transcript;
                let rest = &word[furthest.end..];
                let next = Game::openings(rest, longest).rfind(|head| game.is_one_move(head));
                let swap = game.mark_opening(rest).map(|_| "swap");
                let unread = || rest.char_indices().nth(longest).map_or(rest, |(end, _)| &rest[..end]);
                Ok([texts(&furthest), vec![self.turned(game, swap.or(next).unwrap_or_else(unread))]].concat())
            }
        }
    }
}

impl Reading {
    /// The readings that are one move longer. Each move is added to `moves`, with the index of the one before it.
    fn longer(
        &self,
        game: &Game,
        rest: &str,
        longest: usize,
        moves: &mut Vec<(String, Option<usize>)>,
    ) -> Vec<Reading> {
        let mut transcript = self.transcript;
        let texts: Vec<(usize, String)> = match game.mark_opening(rest) {
            Some((length, Mark::Ending)) => return vec![Reading { end: self.end + length, ..self.clone() }],
            Some((length, mark)) => {
                transcript.is_mirrored ^= mark == Mark::MirroredSwap;
                vec![(length, "swap".to_owned())]
            }
            None => Game::openings(rest, longest).map(|head| (head.len(), transcript.turned(game, head))).collect(),
        };
        let mut from = |position: &Position| -> Vec<Reading> {
            let choice = Choice::new(game, position, position.mover.unwrap_or(Colour::First));
            let reading = |(length, text): &(usize, String)| {
                let [chosen] = choice.meanings(text)[..] else { return None };
                let mut position = position.clone();
                game.play_unchecked(&mut position, chosen);
                moves.push((text.clone(), self.last));
                Some(Reading { transcript, position, end: self.end + length, last: Some(moves.len() - 1) })
            };
            texts.iter().filter_map(reading).collect()
        };
        let found = from(&self.position);
        let Some(pass) = found.is_empty().then(|| game.forced_pass(&self.position)).flatten() else { return found };
        let mut passed = self.position.clone();
        game.play_unchecked(&mut passed, pass);
        from(&passed)
    }
}
