//! The order of play: moves, simultaneous turns, dice and the end.

use super::position::{Phase, Words};
use super::rules::{Reached, Since};
use super::{Game, Move, Node, Outcome, Position, Seat, Step};
use crate::board::Colour;
use crate::language::description::{Settlement, Verdict};
use crate::{Error, Result, limits};
use std::cmp::Ordering;
use std::sync::Arc;

impl Game {
    /// Takes a step, if it is legal here.
    pub fn apply(&self, position: &mut Position, step: &Step) -> Result<()> {
        self.check_cancelled()?;
        match (step, position.node()) {
            (_, Node::Over(_)) => return Err(Error::new("the game is over")),
            (Step::Move(chosen), Node::Choice(seat)) => {
                self.check_legal(position, seat, *chosen)?;
                self.play(position, *chosen);
            }
            (Step::Joint(announced), Node::Joint) => {
                Seat::BOTH
                    .into_iter()
                    .try_for_each(|seat| self.check_announcement(position, seat, &announced[seat.index()]))?;
                self.play_joint(position, [&announced[0], &announced[1]]);
            }
            (Step::Chance(index), Node::Chance) if *index < self.chances(position).len() => {
                self.play_chance(position, *index)
            }
            (_, Node::Choice(_)) => return Err(Error::new("one player moves here")),
            (_, Node::Joint) => return Err(Error::new("both players announce their moves here")),
            (_, Node::Chance) => {
                return Err(Error::new(format!("chance chooses among {} outcomes here", self.chances(position).len())));
            }
        }
        Ok(())
    }

    pub(super) fn is_legal(&self, position: &Position, colour: Colour, chosen: Move) -> bool {
        position.chooses(colour)
            && match chosen.rule() {
                None => position.may_swap && colour == Colour::Second,
                Some(rule) => {
                    rule < self.description().rules.len() && self.rules.attempt(position, colour, &chosen).is_some()
                }
            }
    }

    fn check_legal(&self, position: &Position, seat: Seat, chosen: Move) -> Result<()> {
        let colour = position.colour(seat);
        if self.is_legal(position, colour, chosen) {
            Ok(())
        } else {
            Err(Error::new(format!("that move is not legal for {} here", self.colour_name(colour))))
        }
    }

    pub(super) fn check_announcement(&self, position: &Position, seat: Seat, announced: &[Move]) -> Result<()> {
        let (due, who) =
            (self.count_moves(position, seat)?.min(self.moves_per_turn()), self.colour_name(position.colour(seat)));
        if announced.len() != due {
            return Err(Error::new(format!(
                "{who} announces {due} move{} here, not {}",
                if due == 1 { "" } else { "s" },
                announced.len()
            )));
        }
        for (at, &chosen) in announced.iter().enumerate() {
            self.check_legal(position, seat, chosen)?;
            if announced[..at].contains(&chosen) {
                return Err(Error::new(format!("{who} announces `{}` twice", self.move_name(position, chosen))));
            }
        }
        Ok(())
    }

    /// Every ordered announcement of a seat; one empty one if it has no move.
    pub(crate) fn announcements(&self, position: &Position, seat: Seat) -> Result<Vec<Vec<Move>>> {
        let moves = self.legal_moves(position, seat)?;
        let mut announcements = vec![Vec::new()];
        for made in 0..self.moves_per_turn().min(moves.len()) {
            if announcements.len() * (moves.len() - made) > limits::MOVES_IN_POSITION {
                return Err(Error::new(format!(
                    "a player has more than the limit of {} announcements",
                    limits::MOVES_IN_POSITION
                )));
            }
            let longer = |before: &Vec<Move>| {
                moves
                    .iter()
                    .filter(|next| !before.contains(next))
                    .map(|next| [before, &[*next][..]].concat())
                    .collect::<Vec<_>>()
            };
            announcements = announcements.iter().flat_map(longer).collect();
        }
        Ok(announcements)
    }

    /// Takes a step that is known to be legal.
    #[inline]
    pub(crate) fn play_step(&self, position: &mut Position, step: &Step) {
        match step {
            Step::Move(chosen) => self.play(position, *chosen),
            Step::Joint([first, second]) => self.play_joint(position, [first, second]),
            Step::Chance(index) => self.play_chance(position, *index),
        }
    }

    /// Makes a legal move at a choice node.
    pub(crate) fn play(&self, position: &mut Position, chosen: Move) {
        let Some(colour) = position.mover else { return };
        position.may_swap &= colour == Colour::First;
        if chosen.is_swap() {
            (position.swapped, position.moves) = (true, position.moves + 1);
            return self.test_ends(position, Since::Anything);
        }
        if !self.rules.carry_out(position, colour, &chosen) {
            position.mover = Some(colour.other());
        }
        position.moves += 1;
        self.open_turn(position, Since::MoveBy(colour));
    }

    /// Records a position that is between turns, tests the ends, and runs `start` up to the first roll.
    pub(super) fn open_turn(&self, position: &mut Position, since: Since) {
        if self.fixed.keeps_history {
            position.history.push(self.fixed.layout.keys(&position.words, position.mover));
        }
        position.phase =
            if self.fixed.has_start { Phase::Roll(position.mover.unwrap_or(Colour::First)) } else { Phase::Choose };
        self.test_ends(position, since);
        while matches!(position.phase, Phase::Roll(_)) && self.description().dice.is_empty() {
            self.play_chance(position, 0);
        }
    }

    pub(super) fn test_ends(&self, position: &mut Position, since: Since) {
        if let Some(reached) = self.rules.reached(position, since) {
            self.rules.finish(position);
            (position.phase, position.end) = (Phase::Over(self.judge(position, reached)), Some(reached.end as u8));
        } else if position.moves >= self.cap {
            position.phase = Phase::Over(Outcome::Unfinished);
        }
    }

    fn judge(&self, position: &Position, Reached { end, holds }: Reached) -> Outcome {
        let by_score = || {
            let [first, second] = self.rules.scores(position);
            first.cmp(&second)
        };
        let first_is_ahead = match self.description().ends[end].verdict {
            Verdict::Win => holds[0].cmp(&holds[1]),
            Verdict::Lose => holds[1].cmp(&holds[0]),
            Verdict::Draw => Ordering::Equal,
            Verdict::HighestScore => by_score(),
            Verdict::LowestScore => by_score().reverse(),
        };
        match first_is_ahead {
            Ordering::Greater => Outcome::Win(position.seat(Colour::First)),
            Ordering::Less => Outcome::Win(position.seat(Colour::Second)),
            Ordering::Equal => Outcome::Draw,
        }
    }

    /// Plays both seats' legal announcements at a joint node, up to the first conflict.
    pub(crate) fn play_joint(&self, position: &mut Position, announced: [&[Move]; 2]) {
        position.announced = (announced[0].len() + announced[1].len()) as u8;
        self.carry_on(position, announced, &mut |_, _| {});
    }

    /// The announced moves that a legal step drops, since they are no longer legal when their turn comes.
    pub(crate) fn dropped(&self, position: &Position, step: &Step) -> Vec<(Colour, Move)> {
        let (mut position, mut dropped) = (position.clone(), Vec::new());
        let mut note = |colour, chosen| dropped.push((colour, chosen));
        match step {
            Step::Joint([first, second]) => self.carry_on(&mut position, [first, second], &mut note),
            Step::Chance(index) => self.settle(&mut position, *index, &mut note),
            Step::Move(_) => {}
        }
        dropped
    }

    /// Carries out what is left of a simultaneous turn, step by step.
    fn carry_on(&self, position: &mut Position, mut left: [&[Move]; 2], dropped: &mut impl FnMut(Colour, Move)) {
        while left.iter().any(|moves| !moves.is_empty()) {
            position.words =
                match Colour::BOTH.map(|colour| self.rules.attempt(position, colour, left[colour.index()].first()?)) {
                    [Some(first), Some(second)] => {
                        let one_way = self.attempt_after(position, first, Colour::Second, &left[1][0]);
                        match one_way.filter(|words| {
                            self.attempt_after(position, second, Colour::First, &left[0][0]).as_ref() == Some(words)
                        }) {
                            Some(words) => words,
                            None => {
                                (position.phase, position.pending) =
                                    (Phase::Conflict, Some(Arc::new(left.map(<[Move]>::to_vec))));
                                return;
                            }
                        }
                    }
                    [first, second] => {
                        for (colour, words) in Colour::BOTH.into_iter().zip([&first, &second]) {
                            if let (None, Some(&chosen)) = (words, left[colour.index()].first()) {
                                dropped(colour, chosen);
                            }
                        }
                        first.or(second).unwrap_or_else(|| position.words.clone())
                    }
                };
            left = left.map(|moves| moves.get(1..).unwrap_or_default());
        }
        position.moves += u32::from(std::mem::take(&mut position.announced));
        self.open_turn(position, Since::Anything);
    }

    fn attempt_after(&self, position: &Position, words: Words, colour: Colour, chosen: &Move) -> Option<Words> {
        self.rules.attempt(
            &Position { words, history: position.history.clone(), pending: None, ..*position },
            colour,
            chosen,
        )
    }

    /// Takes one of the outcomes of a chance node.
    pub(crate) fn play_chance(&self, position: &mut Position, index: usize) {
        if let Phase::Roll(colour) = position.phase {
            self.rules.start(position, colour, &self.fixed.rolls[index]);
            if position.mover.is_none() && colour == Colour::First {
                position.phase = Phase::Roll(Colour::Second);
            } else {
                position.phase = Phase::Choose;
                self.test_ends(position, Since::Anything);
            }
        } else {
            self.settle(position, index, &mut |_, _| {});
        }
    }

    /// Settles a conflict, if one waits, and carries on with the turn.
    fn settle(&self, position: &mut Position, index: usize, dropped: &mut impl FnMut(Colour, Move)) {
        if let (Some(pending), Some(turn)) = (position.pending.take(), &self.description().simultaneous) {
            let alone = |colour: Colour| self.rules.attempt(position, colour, &pending[colour.index()][0]);
            let words = match turn.conflict[index].0 {
                Settlement::Neither => None,
                Settlement::Only(colour) => alone(colour),
                Settlement::Before(colour) => alone(colour).map(|words| {
                    let later = pending[colour.other().index()][0];
                    self.attempt_after(position, words.clone(), colour.other(), &later).unwrap_or_else(|| {
                        dropped(colour.other(), later);
                        words
                    })
                }),
                Settlement::Both => alone(Colour::First)
                    .zip(alone(Colour::Second))
                    .map(|(a, b)| a.iter().zip(b).map(|(a, b)| a | b).collect()),
            };
            position.words = words.unwrap_or_else(|| position.words.clone());
            self.carry_on(position, [&pending[0][1..], &pending[1][1..]], dropped);
        }
    }
}
