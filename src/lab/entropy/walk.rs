//! Going through a game, and asking at each move what it will be.

use super::{Prediction, Predictor, Question};
use crate::engine::{Game, Move, Node, Position, Rng, Seat, Step};
use crate::records::Replay;
use crate::{Error, Result};

/// A game under way. Scoring, decoding and training all ask their questions through this, so they ask the same ones.
pub(super) struct Walk<'a> {
    game: &'a Game,
    start: Position,
    pub position: Position,
    history: Vec<Move>,
    candidates: Vec<Move>,
    /// Whether each rule is the pass.
    passes: Vec<bool>,
    /// How many moves have been asked about, passes included.
    asked: u64,
}

/// One move of a record.
pub(super) struct Asked<'a> {
    pub question: Question<'a>,
    /// From 1. Passes count, and so does each move of a joint turn.
    pub number: u64,
    /// The index of its step.
    pub step: usize,
    pub actual: Move,
    /// Its index among the candidates; `None` for a pass or a swap, which is not scored.
    pub answer: Option<usize>,
}

impl<'a> Walk<'a> {
    pub fn new(game: &'a Game, start: &Position) -> Walk<'a> {
        let passes = game.description().rules.iter().map(|rule| rule.name == "pass").collect();
        Walk {
            game,
            start: start.clone(),
            position: start.clone(),
            history: Vec::new(),
            candidates: Vec::new(),
            passes,
            asked: 0,
        }
    }

    pub fn restart(&mut self, position: &Position) {
        (self.start, self.position) = (position.clone(), position.clone());
        self.history.clear();
    }

    /// The next move's number and question, where `seat` has already `announced` some moves in this turn.
    pub fn ask(&mut self, seat: Seat, announced: &[Move]) -> Result<(u64, Question<'_>)> {
        self.game.list_moves(&self.position, seat, &mut self.candidates)?;
        let is_scored = |candidate: &Move| candidate.rule().is_some_and(|rule| !self.passes[rule]);
        self.candidates.retain(|candidate| is_scored(candidate) && !announced.contains(candidate));
        self.candidates.sort_unstable();
        self.asked += 1;
        let Walk { game, position, candidates, start, history, asked, .. } = self;
        Ok((*asked, Question { game, position, seat, candidates, start, history }))
    }

    pub fn advance(&mut self, step: &Step) {
        self.game.play_step(&mut self.position, step);
        match step {
            Step::Move(chosen) => self.history.push(*chosen),
            Step::Joint(announced) => self.history.extend(announced.iter().flatten()),
            Step::Chance(_) => {}
        }
    }
}

/// Shows `visit` every move of a game, the first seat's before the second's in a joint turn.
pub(super) fn each_move(replay: &Replay, mut visit: impl FnMut(Asked) -> Result<()>) -> Result<()> {
    let mut walk = Walk::new(replay.game(), replay.start());
    for (index, step) in replay.steps().iter().enumerate() {
        if let Some(position) = replay.restart_at(index) {
            walk.restart(position);
        }
        for seat in Seat::BOTH {
            let moves = match step {
                Step::Move(chosen) if walk.position.node() == Node::Choice(seat) => std::slice::from_ref(chosen),
                Step::Joint(announced) => &announced[seat.index()],
                _ => &[],
            };
            for (before, &actual) in moves.iter().enumerate() {
                let (number, question) = walk.ask(seat, &moves[..before])?;
                let answer = question.candidates.binary_search(&actual).ok();
                visit(Asked { question, number, step: index, actual, answer })
                    .map_err(|error| error.at(format!("move {number}")))?;
            }
        }
        walk.advance(step);
    }
    Ok(())
}

/// The predictor's checked answer to a move's question. `rng` is the game's.
pub(super) fn predict(predictor: &dyn Predictor, question: &Question, number: u64, rng: &Rng) -> Result<Prediction> {
    let prediction = predictor.predict(question, &mut rng.stream(number))?;
    if !prediction.fits(question.candidates.len()) {
        let (name, count) = (predictor.name(), question.candidates.len());
        return Err(Error::new(format!("the guesses of `{name}` are not different ones of the {count} candidates")));
    }
    Ok(prediction)
}
