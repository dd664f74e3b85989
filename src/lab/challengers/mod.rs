//! Those who try to hold the strongest player with less: the file's strategies, `simple` players, the `copier`,
//! strategies from `mining`, and searches of another kind.

mod copier;
mod mining;
mod simple;
mod trial;

pub(super) use trial::Trial;

use super::metrics::challenge::Bout;
use super::metrics::mirror;
use super::metrics::outcomes::Results;
use crate::engine::{Game, Position, Rng, Seat};
use crate::players::{Player, play_game, player};
use crate::{Error, Progress, Result};
use copier::Copier;
use mining::Mined;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use simple::Simple;
use std::sync::Arc;

/// The most of a file's strategies that play, and of the trial games of each way of copying.
const STRATEGIES: usize = 16;
const COPYING_GAMES: u64 = 8;

/// A challenger as plain data. A seat is its index.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Challenger {
    Strategy(String),
    Search(String),
    Greed,
    Still,
    Copier {
        symmetry: String,
        seat: usize,
    },
    /// With no seat, it was the best for both.
    Mined {
        rule: String,
        seat: Option<usize>,
    },
}

enum Hand {
    Player(Arc<dyn Player>),
    Copier(Copier),
}

/// A challenger that is ready to play.
pub(super) struct Contender {
    hand: Hand,
    name: String,
    kind: &'static str,
    pub seats: Vec<Seat>,
}

impl Challenger {
    /// All but the copier. Mining takes about so many ticks.
    pub fn gather(trial: &Trial, searches: Vec<String>, ticks: f64) -> Result<Vec<Challenger>> {
        let mut all: Vec<Challenger> = searches.into_iter().map(Challenger::Search).collect();
        all.extend(trial.game.strategies().iter().take(STRATEGIES).cloned().map(Challenger::Strategy));
        all.extend([Challenger::Greed, Challenger::Still]);
        match &mining::mine(trial, ticks)?[..] {
            [(_, first), (_, second)] if first == second => {
                all.push(Challenger::Mined { rule: first.clone(), seat: None })
            }
            mined => all.extend(
                mined.iter().map(|(seat, rule)| Challenger::Mined { rule: rule.clone(), seat: Some(seat.index()) }),
            ),
        }
        Ok(all)
    }

    /// The most promising symmetry and seat, found within about so many ticks.
    pub fn copier(trial: &Trial, ticks: f64) -> Result<Option<Challenger>> {
        let copiers: Vec<Copier> = Copier::all(trial.game.board()).collect();
        let entries: Vec<_> = copiers.iter().flat_map(|it| [(it, Seat::Second), (it, Seat::First)]).collect();
        let games = ((ticks / trial.ticks / entries.len() as f64) as u64).clamp(1, COPYING_GAMES);
        let promise = |&(copier, seat): &(&Copier, Seat)| {
            let (mut points, mut copies, mut moves) = (0.0, 0.0, 0.0);
            for number in 0..games {
                let (setting, rng) = ((&trial.game, trial.start), Rng::new(number));
                let (played, counts) = copier.play(setting, (seat, &*trial.partner), rng, trial.progress)?;
                (points, copies, moves) = (points + trial.worth(&played, seat), copies + counts[0], moves + counts[1]);
            }
            // A copier that seldom can copy is a random player, whatever its luck.
            Ok((points / games as f64 + 0.1) * copies / f64::max(moves, 1.0))
        };
        let promises = entries.par_iter().map(promise).collect::<Vec<Result<f64>>>().into_iter();
        let promises = promises.collect::<Result<Vec<f64>>>()?;
        let best = entries.into_iter().zip(promises).min_by(|a, b| b.1.total_cmp(&a.1));
        Ok(best.map(|((it, seat), _)| Challenger::Copier { symmetry: it.symmetry.clone(), seat: seat.index() }))
    }

    pub fn open(&self, game: &Game, start: &Position) -> Result<Contender> {
        let lost = || Error::new("a challenger does not fit this game");
        let (hand, kind, seat) = match self {
            Challenger::Strategy(name) => (Hand::Player(player(game, name)?), "strategy", None),
            Challenger::Search(spec) => (Hand::Player(player(game, spec)?), "search", None),
            Challenger::Greed => (Hand::Player(Arc::new(Simple::Greed)), "greed", None),
            Challenger::Still => (Hand::Player(Arc::new(Simple::Still(start.clone()))), "still", None),
            Challenger::Copier { symmetry, seat } => {
                let copier = Copier::all(game.board()).find(|copier| copier.symmetry == *symmetry);
                (Hand::Copier(copier.ok_or_else(lost)?), "copier", Some(*seat))
            }
            Challenger::Mined { rule, seat } => {
                let mined = Mined::all(game, std::slice::from_ref(rule))?.pop().ok_or_else(lost)?;
                (Hand::Player(Arc::new(mined)), "mined", *seat)
            }
        };
        let name = match &hand {
            Hand::Player(player) => player.name(),
            Hand::Copier(copier) => format!("copying by {}", copier.symmetry),
        };
        let seats = Seat::BOTH.into_iter().filter(|it| seat.is_none_or(|seat| seat == it.index())).collect();
        Ok(Contender { hand, name, kind, seats })
    }
}

impl Contender {
    /// Plays from a seat until the bout is decided, or each stream has had its game. A copier has figures of its own.
    pub fn challenge(
        &self,
        (game, start): (&Game, &Position),
        (seat, holder): (Seat, &dyn Player),
        streams: impl Iterator<Item = Rng>,
        progress: &Progress,
    ) -> Result<(Bout, Option<mirror::Sums>)> {
        let (player, kind, results) = (self.name.clone(), self.kind.into(), Results::default());
        let (mut bout, mut copies) = (Bout { player, kind, seat: seat.index(), results, game: None }, None);
        for rng in streams {
            let played = match &self.hand {
                Hand::Player(own) => {
                    let players = Seat::BOTH.map(|it| if it == seat { &**own } else { holder });
                    play_game(&game.cancelled_by(progress), start, players, &rng)?
                }
                Hand::Copier(copier) => {
                    let (played, [copied, moves]) = copier.play((game, start), (seat, holder), rng, progress)?;
                    copies.get_or_insert_with(mirror::Sums::default).copies.add(copied, moves);
                    played
                }
            };
            let (value, by_seat) = (played.outcome.value(seat), Results::from(played.outcome));
            if value > 0.0 && bout.results.0[0] == 0 || value == 0.0 && bout.game.is_none() {
                let mut position = start.clone();
                let name = |step| {
                    let name = game.step_name(&position, step);
                    game.play_step(&mut position, step);
                    name
                };
                bout.game = Some(played.steps.iter().map(name).collect());
            }
            bout.results += if seat == Seat::First { by_seat } else { by_seat.reversed() };
            if bout.is_decided() {
                break;
            }
        }
        let copies = copies.map(|sums| mirror::Sums { results: bout.results, ..sums });
        Ok((bout, copies))
    }
}
