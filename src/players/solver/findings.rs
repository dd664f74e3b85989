//! What is known of a position and of each way on from it.

use super::meter::Meter;
use super::payoff::{Range, Scale};
use super::sweep::{choose, expect, matrices};
use super::{Scope, Stop};
use crate::Result;
use crate::engine::{Game, Move, Node, Position, Seat};
use crate::language::tree::UNIT;

/// The first seat's result, and its payoff on the scale that counts the lead. In an unscored game they are the same.
#[derive(Clone, Copy, Debug)]
pub(super) struct Known {
    pub value: Range<f64>,
    pub payoff: Range<f64>,
}

impl Known {
    /// In a game without chance or mixed play, where the payoff implies the result.
    pub fn of(scale: Scale, payoff: Range<i64>) -> Known {
        Known {
            value: payoff.map(|payoff| (scale.result(payoff) * UNIT) as f64),
            payoff: payoff.map(|payoff| payoff as f64),
        }
    }

    pub fn is_settled(&self) -> bool {
        self.value.is_settled() && self.payoff.is_settled()
    }

    pub fn each(find: impl Fn(Part) -> Range<f64>) -> Known {
        Known { value: find(VALUE), payoff: find(PAYOFF) }
    }
}

pub(super) type Part = fn(&Known) -> Range<f64>;
const VALUE: Part = |known| known.value;
const PAYOFF: Part = |known| known.payoff;

/// A move, or a simultaneous announcement.
#[derive(Clone, Debug)]
pub(super) struct Choice {
    pub moves: Vec<Move>,
    /// Where it leads; for an announcement, against the other seat's mixture.
    pub known: Known,
    /// Whether it keeps the value, and the payoff; `None` where that is not settled.
    pub keeps: [Option<bool>; 2],
    /// An announcement's share of the mixture that secures the value.
    pub share: f64,
}

pub(super) struct Findings {
    pub known: Known,
    /// By seat.
    pub choices: [Vec<Choice>; 2],
    /// After each outcome of a chance node.
    pub outcomes: Vec<Known>,
    pub nodes: u64,
    pub stop: Option<Stop>,
}

impl Findings {
    /// `after` holds what is known one step on, or nothing.
    pub fn new(
        game: &Game,
        position: &Position,
        mut known: Known,
        after: &[Known],
        meter: &mut Meter,
    ) -> Result<Findings> {
        let (mut choices, mut outcomes) = ([Vec::new(), Vec::new()], Vec::new());
        match position.node() {
            _ if after.is_empty() => {}
            Node::Choice(seat) => {
                let here = known;
                known = Known::each(|part| {
                    choose(after.iter().map(part), seat).map_or(part(&here), |best| best.and(part(&here)))
                });
                let choice = |(one, next): (Move, &Known)| {
                    let keeps = [VALUE, PAYOFF].map(|part| keeps(part(&known).seen_by(seat), part(next).seen_by(seat)));
                    Choice { moves: vec![one], known: *next, keeps, share: 0.0 }
                };
                choices[seat.index()] = game.legal_moves(position, seat)?.into_iter().zip(after).map(choice).collect();
            }
            Node::Joint => choices = mixtures(game, position, known, after, meter)?,
            _ => outcomes = after.to_vec(),
        }
        Ok(Findings { known, choices, outcomes, nodes: 0, stop: None })
    }

    pub fn answers(&self, scope: Scope) -> bool {
        let mut choices = self.choices.iter().flatten();
        let every = choices.clone().map(|choice| &choice.known).chain(&self.outcomes).all(Known::is_settled);
        self.known.is_settled()
            && !choices.any(|choice| choice.keeps.contains(&None))
            && (scope == Scope::Best || every)
    }
}

/// Both ranges are the mover's.
fn keeps(here: Range<f64>, next: Range<f64>) -> Option<bool> {
    if next.high < here.low - Range::TOLERANCE {
        return Some(false);
    }
    (next.low >= here.high - Range::TOLERANCE).then_some(true)
}

/// An announcement keeps the value if some equilibrium plays it.
fn mixtures(
    game: &Game,
    position: &Position,
    known: Known,
    after: &[Known],
    meter: &mut Meter,
) -> Result<[Vec<Choice>; 2]> {
    let announcements = [game.announcements(position, Seat::First)?, game.announcements(position, Seat::Second)?];
    let columns = announcements[1].len();
    let solve = |part: Part| {
        // Rounding hides the order in which the graph was swept, which would else choose among equal mixtures.
        let rounded = after.iter().map(|next| part(next).map(|payoff| (payoff * 1e4).round() / 1e4));
        let matrices = matrices(rounded, columns);
        let secure = |seat: Seat| {
            let (matrix, need) = (&matrices[seat.index()], part(&known).seen_by(seat).high - 2.0 * Range::TOLERANCE);
            part(&known)
                .is_settled()
                .then(|| matrix.widest_mixture())
                .filter(|mixture| matrix.guarantee(mixture) >= need)
        };
        let both = secure(Seat::First).zip(secure(Seat::Second));
        both.map_or_else(|| matrices.each_ref().map(|matrix| vec![0.0; matrix.rows()]), <[_; 2]>::from)
    };
    meter.count(after.len())?;
    let by_value = solve(VALUE);
    let is_scored = after.iter().any(|next| next.value != next.payoff);
    let by_payoff = if is_scored { solve(PAYOFF) } else { by_value.clone() };
    let whole = [(VALUE, &by_value), (PAYOFF, &by_payoff)].map(|(part, mixtures)| {
        mixtures[0].iter().any(|&share| share > 0.0) && after.iter().all(|next| part(next).is_settled())
    });
    Ok([0, 1].map(|seat| {
        let choice = |(index, moves): (usize, &Vec<Move>)| {
            let at = |other| &after[if seat == 0 { index * columns + other } else { other * columns + index }];
            let against = |part: Part, mixture: &[f64]| {
                let played = || (0..mixture.len()).filter(|&other| mixture[other] > 0.0);
                let span = |a: Range<f64>, b: Range<f64>| Range { low: a.low.min(b.low), high: a.high.max(b.high) };
                match played().next() {
                    Some(_) => expect(played().map(|other| part(at(other))), played().map(|other| mixture[other])),
                    None => (0..mixture.len()).map(|other| part(at(other))).fold(part(at(0)), span),
                }
            };
            let known =
                Known { value: against(VALUE, &by_value[1 - seat]), payoff: against(PAYOFF, &by_payoff[1 - seat]) };
            let shares = [by_value[seat][index], by_payoff[seat][index]];
            let keeps = [0, 1].map(|part| (shares[part] > 0.0 || whole[part]).then_some(shares[part] > 0.0));
            Choice { moves: moves.clone(), known, keeps, share: shares[0] }
        };
        announcements[seat].iter().enumerate().map(choice).collect()
    }))
}
