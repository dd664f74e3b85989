//! The solver's answer, as plain data.

use super::Stop;
use super::findings::{Choice, Findings, Known};
use super::payoff::{ENDLESS, Range, Scale};
use crate::engine::{Game, Node, Position, Seat, Step};
use crate::language::Setting;
use crate::language::tree::UNIT;
use serde::Serialize;
use std::collections::BTreeMap;

/// What has been proved of a position. Values and margins are the first seat's, whoever is to move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    name: String,
    params: BTreeMap<String, Setting>,
    /// The expected result under best play, from -1 to 1, if it is proved.
    pub value: Option<f64>,
    /// The expected lead in score under best play, if the game has a score and the lead is proved.
    pub margin: Option<f64>,
    /// The moves proved to keep the value. At a simultaneous turn, the first seat's announcements that some
    /// equilibrium plays. `None` while the value is.
    pub best: Option<Vec<String>>,
    /// The same for the margin.
    pub best_by_margin: Option<Vec<String>>,
    /// The moves that may or may not belong in `best`.
    pub unsettled: Vec<String>,
    /// The moves that may or may not belong in `best_by_margin`.
    pub unsettled_by_margin: Vec<String>,
    /// The limits proved for the value.
    pub value_bounds: Bounds,
    /// The limits proved for the margin, in a scored game.
    pub margin_bounds: Option<Bounds>,
    /// An equilibrium, at a simultaneous turn whose value is proved.
    pub mixture: Option<Mixtures>,
    /// Each move, announcement or outcome of chance.
    pub moves: Vec<MoveValue>,
    /// The work that it took, as [`Budget::nodes`](super::Budget::nodes) counts it.
    pub nodes: u64,
    /// Why something that was asked for is not proved; `None` if all is.
    pub stopped: Option<Stop>,
}

/// Proved limits, which are equal once a figure is known. `None` is no limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bounds {
    /// The figure is at least this.
    pub low: Option<f64>,
    /// The figure is at most this.
    pub high: Option<f64>,
}

/// One way on from a position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MoveValue {
    /// `first`, `second` or `chance`.
    pub seat: &'static str,
    /// Its name.
    #[serde(rename = "move")]
    pub name: String,
    /// Its chance, or its share of the equilibrium.
    pub probability: Option<f64>,
    /// The value after it, if that is proved; for an announcement, against the other seat's mixture.
    pub value: Option<f64>,
    /// The margin after it, if the game has a score and the lead is proved.
    pub margin: Option<f64>,
    /// The limits proved for the value.
    pub value_bounds: Bounds,
    /// The limits proved for the margin, in a scored game.
    pub margin_bounds: Option<Bounds>,
}

/// Each seat's mixture of announcements.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mixtures {
    /// The first seat's.
    pub first: Vec<Share>,
    /// The second seat's.
    pub second: Vec<Share>,
    /// The most that the two seats' best replies to the mixtures can gain, added together.
    pub exploitability: f64,
}

/// An announcement, and how often it is played.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// Its name.
    #[serde(rename = "move")]
    pub name: String,
    /// Above 0.
    pub probability: f64,
}

/// To nine decimals, and never -0.
fn rounded(figure: f64) -> f64 {
    if figure.abs() < 1e6 { (figure * 1e9).round() / 1e9 + 0.0 } else { figure }
}

impl Bounds {
    fn of(range: Range<f64>) -> Bounds {
        let range = if range.is_settled() { Range::exactly((range.low + range.high) / 2.0) } else { range };
        let limit = |payoff: f64| (payoff.abs() < ENDLESS as f64 / 16.0).then(|| rounded(payoff / UNIT as f64));
        Bounds { low: limit(range.low), high: limit(range.high) }
    }

    /// The figure, if the limits meet.
    pub fn exact(&self) -> Option<f64> {
        self.low.filter(|_| self.low == self.high)
    }
}

impl Solution {
    pub(super) fn new(game: &Game, position: &Position, scale: Scale, findings: &Findings) -> Solution {
        let name = |choice: &Choice| {
            choice.moves.iter().map(|&one| game.move_name(position, one)).collect::<Vec<_>>().join(",")
        };
        let margin = |known: &Known| scale.is_scored().then(|| Bounds::of(scale.lead(known.payoff)));
        let (value_bounds, margin_bounds) = (Bounds::of(findings.known.value), margin(&findings.known));
        let (value, exact_margin) = (value_bounds.exact(), margin_bounds.and_then(|bounds| bounds.exact()));
        let is_mixed = findings.choices[0].iter().any(|choice| choice.share > 0.0);

        let mover = if let Node::Choice(seat) = position.node() { seat } else { Seat::First };
        let named = |part: usize, keeps: Option<bool>| -> Vec<String> {
            findings.choices[mover.index()].iter().filter(|choice| choice.keeps[part] == keeps).map(name).collect()
        };

        let mut moves = Vec::new();
        let mut add = |seat, name, probability: Option<f64>, known: &Known| {
            let (value_bounds, margin_bounds) = (Bounds::of(known.value), margin(known));
            let (value, margin) = (value_bounds.exact(), margin_bounds.and_then(|bounds| bounds.exact()));
            moves.push(MoveValue { seat, name, probability, value, margin, value_bounds, margin_bounds });
        };
        for (seat, choices) in ["first", "second"].into_iter().zip(&findings.choices) {
            choices
                .iter()
                .for_each(|choice| add(seat, name(choice), is_mixed.then(|| rounded(choice.share)), &choice.known));
        }
        for (index, known) in findings.outcomes.iter().enumerate() {
            add(
                "chance",
                game.step_name(position, &Step::Chance(index)),
                Some(game.chances(position)[index].probability),
                known,
            );
        }

        let mixture = is_mixed.then(|| {
            let [first, second] = findings.choices.each_ref().map(|choices| {
                let played = choices.iter().filter(|choice| choice.share > 0.0);
                played.map(|choice| Share { name: name(choice), probability: rounded(choice.share) }).collect()
            });
            let reply = |seat: Seat| {
                let gains = findings.choices[seat.index()].iter().map(|choice| choice.known.value.seen_by(seat).high);
                gains.fold(f64::NEG_INFINITY, f64::max)
            };
            Mixtures {
                first,
                second,
                exploitability: rounded((reply(Seat::First) + reply(Seat::Second)).max(0.0) / UNIT as f64),
            }
        });

        Solution {
            name: game.name().into(),
            params: game.parameters().iter().map(|it| (it.name.clone(), it.value.clone())).collect(),
            value,
            margin: exact_margin,
            best: value.map(|_| named(0, Some(true))),
            best_by_margin: exact_margin.map(|_| named(1, Some(true))),
            unsettled: named(0, None),
            unsettled_by_margin: if scale.is_scored() { named(1, None) } else { Vec::new() },
            value_bounds,
            margin_bounds,
            mixture,
            moves,
            nodes: findings.nodes,
            stopped: findings.stop,
        }
    }
}
