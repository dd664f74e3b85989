//! What each kind of finding needs to know, and where it is kept.

use crate::engine::Game;
use crate::lab::metrics::outcomes::Results;
use crate::lab::{Estimate, Evaluation, Evidence, Finding, View};

/// What the figures do not say of a run.
pub(in crate::lab) struct Circumstances {
    /// Of the main games.
    pub results: Results,
    /// How many of them differ, up to `DISTINCT`.
    pub distinct: usize,
    /// Whether the strongest player played them.
    pub top_plays: bool,
    pub is_interrupted: bool,
}

/// The verdict has a sentence on each, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Run,
    Players,
    Fairness,
    Ending,
    Tricks,
    Choice,
    Depth,
    Openness,
    /// Of no place in the verdict.
    Detail,
}

/// Some players' games.
pub(super) struct Play {
    pub view: View,
    /// As in "with the expert".
    pub who: String,
    /// Whether it is the strongest player, and no challenger has held it.
    pub is_trusted: bool,
    /// Whether both seats had the same player.
    pub is_even: bool,
}

pub(super) struct Findings<'a> {
    pub game: &'a Game,
    pub evaluation: &'a Evaluation,
    /// The strongest player, as in "against the expert".
    pub top: String,
    /// Whether challengers have played it, and none has shown it to be weak.
    pub is_top_trusted: bool,
    pub found: Vec<(Topic, Finding)>,
    /// What the verdict says of a topic that has no finding.
    pub otherwise: Vec<(Topic, Finding)>,
}

pub(super) fn percent(share: Estimate) -> String {
    format!("{:.0}%", 100.0 * share.mean)
}

/// A share with its interval.
pub(super) fn spanned(share: Estimate) -> String {
    format!("{} ({:.0} to {:.0})", percent(share), 100.0 * share.low, 100.0 * share.high)
}

pub(super) fn above(figure: Option<Estimate>, threshold: f64) -> Option<Estimate> {
    figure.filter(|figure| figure.low > threshold)
}

pub(super) fn below(figure: Option<Estimate>, threshold: f64) -> Option<Estimate> {
    figure.filter(|figure| figure.high < threshold)
}

impl Findings<'_> {
    pub fn has(&self, kind: &str) -> bool {
        self.found.iter().any(|(_, finding)| finding.kind == kind)
    }

    /// Of two findings of a kind, the first stands.
    pub fn add(&mut self, topic: Topic, kind: &str, problem: bool, evidence: Evidence, text: String) {
        if !self.has(kind) {
            self.found.push((topic, Finding { kind: kind.into(), problem, text, evidence, game: None }));
        }
    }

    pub fn problem(&mut self, topic: Topic, kind: &str, text: String) {
        self.add(topic, kind, true, Evidence::Measured, text);
    }

    pub fn remark(&mut self, topic: Topic, kind: &str, text: String) {
        self.add(topic, kind, false, Evidence::Measured, text);
    }

    pub fn otherwise(&mut self, topic: Topic, kind: &str, evidence: Evidence, text: String) {
        self.otherwise.push((topic, Finding { kind: kind.into(), problem: false, text, evidence, game: None }));
    }
}
