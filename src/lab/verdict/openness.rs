//! Findings on how a game goes: its choices, and how long its result stays open.

use super::findings::{Findings, Play, Topic, above, below, percent};
use crate::lab::{Estimate, Evidence};

/// In nats: a result this certain is settled, and one this uncertain is open.
const SETTLED: f64 = 0.1;
const OPEN: f64 = 0.2;

impl Findings<'_> {
    pub(super) fn openness(&mut self, Play { view, who, is_trusted, .. }: &Play) {
        if let Some(choice) = below(view.branching.real_choice, 0.5) {
            let text =
                format!("With {who}, only {} of the moves offer a choice; the rest are forced.", percent(choice));
            self.problem(Topic::Choice, "few_choices", text);
        }
        if let Some(changes) = above(view.drama.lead_changes, 1.0) {
            let text = format!("With {who}, the lead changes hands {:.1} times a game.", changes.mean);
            self.remark(Topic::Detail, "lead_changes", text);
        }
        let Some(curve @ [start, ..]) = view.uncertainty.by_share.as_deref() else { return };
        let at = |share: f64| curve.get((share * (curve.len() - 1) as f64).round() as usize).copied();
        let until = |nats: f64| {
            100 * curve.iter().rposition(|it: &Estimate| it.mean > nats).unwrap_or(0) / (curve.len() - 1).max(1)
        };
        // A result that nobody can steer is open, but that is no praise.
        let is_luck = self.evaluation.skill.over_random.is_some_and(|score| score.mean < 0.75);
        let is_drawn_by_lot = self.game.has_chance() && start.mean > 0.4 && below(at(0.3), SETTLED).is_some();
        if is_drawn_by_lot {
            let text = format!(
                "With {who}, chance settles the result in the first turns, and the rest only plays it out; let chance count for less, or later."
            );
            self.problem(Topic::Openness, "decided_by_chance", text);
        }
        if below(at(0.5), SETTLED).is_some() {
            let when = if start.mean < SETTLED {
                "from the start"
            } else {
                "by the middle of the game; end it sooner, or allow a way back"
            };
            let text = format!("With {who}, the result is all but certain {when}.");
            self.problem(Topic::Openness, "decided_early", text);
        } else if let Some(late) = above(view.uncertainty.late, OPEN).filter(|_| *is_trusted && !is_luck) {
            let text = format!(
                "With {who}, the result stays open into the last third, at {:.2} nats where a coin toss is 0.69.",
                late.mean
            );
            self.remark(Topic::Openness, "stays_open", text);
        } else {
            let text = format!("With {who}, the result is in doubt for the first {}% of a game.", until(OPEN));
            let evidence = if *is_trusted { Evidence::Measured } else { Evidence::Unsettled };
            self.otherwise(Topic::Openness, "openness", evidence, text);
        }
    }
}
