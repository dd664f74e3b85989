//! Findings on whether skill pays.

use super::findings::{Findings, Topic, above, spanned};
use crate::lab::Evidence;

impl Findings<'_> {
    pub(super) fn depth(&mut self) {
        let (skill, top) = (&self.evaluation.skill, self.top.clone());
        if let Some(score) = skill.over_random.filter(|score| score.high < 0.8 || score.mean < 0.7 && score.high < 0.9)
        {
            let cause = if self.game.has_chance() { "; chance may count for too much" } else { "" };
            let text = format!("Skill gains little: {top} scores only {} against random play{cause}.", spanned(score));
            return self.problem(Topic::Depth, "little_skill", text);
        }
        let Some(score) = skill.over_weak else { return };
        let range = skill
            .elo_range
            .map(|elo| format!(", and is about {:.0} Elo above random play", (elo.mean / 50.0).round() * 50.0 + 0.0));
        let facts =
            format!("{top} scores {} against an eighth of its thought{}", spanned(score), range.unwrap_or_default());
        if self.evaluation.method.expert.as_ref().is_some_and(|expert| expert.solved) {
            let text = format!(
                "The game is small enough to solve in seconds, so there is an end to what can be learnt: {facts}."
            );
            self.add(Topic::Depth, "shallow", true, Evidence::Proved, text);
        } else if above(Some(score), 0.5).is_some() && self.is_top_trusted {
            self.remark(Topic::Depth, "skill_pays", format!("Skill pays: {facts}."));
        } else if score.high < 0.65 {
            let advantage = self.evaluation.skilled_view().outcomes.advantage;
            let cause =
                if advantage.is_some_and(|it| it.mean.abs() > 0.7) { ", as the seat decides the result" } else { "" };
            self.problem(Topic::Depth, "shallow", format!("More thought gains little at the top{cause}: {facts}."));
        } else {
            let text = format!("Whether more thought still pays at the top is not settled: {facts}.");
            self.otherwise(Topic::Depth, "depth_unsettled", Evidence::Unsettled, text);
        }
    }
}
