//! Findings on who wins.

use super::findings::{Findings, Play, Topic, above, percent, spanned};
use crate::lab::{Estimate, Evidence, Proof};

/// A seat's advantage counts from so much, and the seats are even within so much.
const UNEVEN: f64 = 0.05;
const EVEN: f64 = 0.2;
const ROUT: f64 = 0.5;

impl Findings<'_> {
    /// The kind of finding for a seat's advantage, and its remedy.
    fn advantage(&self, is_first: bool) -> (&'static str, &'static str) {
        match (is_first, self.game.is_simultaneous() || self.game.description().swap) {
            (true, false) => ("first_player_advantage", "try the swap rule"),
            (true, true) => ("first_player_advantage", "try giving the second player a head start"),
            (false, _) => ("second_player_advantage", "try giving the first player a head start"),
        }
    }

    pub(super) fn proof(&mut self, Proof { low, high, by, margin, best }: &Proof, play: Option<&Play>) {
        let how = if by == "solve" { "the solver" } else { by };
        let lead = margin.filter(|margin| *margin != 0.0).map(|it| format!(" by {}", it.abs())).unwrap_or_default();
        let is_sure = !self.game.has_chance();
        if *low > UNEVEN || *high < -UNEVEN {
            let (is_first, least) = (*low > 0.0, low.abs().min(high.abs()));
            let (seat, (kind, remedy)) = (if is_first { "first" } else { "second" }, self.advantage(is_first));
            let claim = match least == 1.0 {
                true => format!("The {seat} player wins{lead} with best play"),
                false => format!("The {seat} player scores at least {:.0}% with best play", 50.0 + 50.0 * least),
            };
            let opening = best.as_ref().filter(|best| is_first && is_sure && best.len() <= 4);
            let opening = opening.map(|best| format!(", opening with {}", best.join(" or "))).unwrap_or_default();
            let seen = play.filter(|play| play.is_even && by != "solve").and_then(|play| {
                Some(format!(", and with {} it wins {}", play.who, spanned(play.view.outcomes.first?)))
            });
            let text = format!("{claim}{opening}, as {how} shows{}; {remedy}.", seen.unwrap_or_default());
            self.add(Topic::Fairness, kind, true, Evidence::Proved, text);
        } else if low == high && is_sure {
            let text = "Best play ends in a draw, as the solver shows; try an easier goal or a tie-break.";
            self.add(Topic::Fairness, "drawish", true, Evidence::Proved, text.into());
        } else if low == high {
            let text =
                format!("The first player scores {:.0}% with best play, as the solver shows.", 50.0 + 50.0 * low);
            self.add(Topic::Fairness, "solved", false, Evidence::Proved, text);
        } else {
            let seat = if *low >= 0.0 { "second" } else { "first" };
            let text = format!("The {seat} player cannot be ahead with best play, as {how} shows.");
            self.add(Topic::Detail, "bounded", false, Evidence::Proved, text);
        }
    }

    pub(super) fn fairness(&mut self, Play { view, who, is_trusted, is_even }: &Play) {
        let outcomes = &view.outcomes;
        let (Some(first), Some(second), Some(advantage)) = (outcomes.first, outcomes.second, outcomes.advantage) else {
            return;
        };
        let lead = view.margin.map(|it| format!(", with a mean margin of {:+.1}", it.mean)).unwrap_or_default();
        let shares =
            format!("With {who}, the first player wins {} and the second {}{lead}", spanned(first), percent(second));
        let (is_uneven, proof) = (advantage.low > UNEVEN || advantage.high < -UNEVEN, self.evaluation.proof.as_ref());
        // Where one seat cannot be ahead, games that are mostly won cannot be fair to it.
        let is_disproved = proof.is_some_and(|it| it.low < it.high || it.low.abs() > UNEVEN || !self.game.has_chance());
        let is_contradicted =
            proof.is_some_and(|it| advantage.high < it.low.min(0.0) || advantage.low > it.high.max(0.0));
        let is_experts_word = is_uneven && proof.is_none() && *who == self.top;
        if !is_even {
            if is_uneven {
                self.remark(
                    Topic::Detail,
                    "unequal_players",
                    format!("{shares}, but the seats had different players."),
                );
            }
        } else if is_uneven && is_contradicted {
            let text = format!("{shares}; best play does otherwise, so these players are far from it.");
            self.remark(Topic::Detail, "imperfect_play", text);
        } else if is_experts_word && self.glancing().is_some() && advantage.size().low < ROUT {
            let text = format!("{shares}; but so small an effort may favour the wrong seat.");
            self.otherwise(Topic::Fairness, "balance_unsettled", Evidence::Unsettled, text);
        } else if is_experts_word && self.is_reversed_by_less_thought(advantage) {
            let text = format!("{shares}; but with less thought the other seat leads, so best play may favour either.");
            self.otherwise(Topic::Fairness, "balance_unsettled", Evidence::Unsettled, text);
        } else if is_uneven {
            let (kind, remedy) = self.advantage(advantage.mean > 0.0);
            self.problem(Topic::Fairness, kind, format!("{shares}; {remedy}."));
        } else if *is_trusted && !is_disproved && advantage.size().high < EVEN && above(outcomes.decided, 0.5).is_some()
        {
            self.remark(Topic::Fairness, "fair", format!("{shares}: neither seat scores over 60%."));
        } else {
            let doubt = match (is_disproved, is_trusted) {
                (true, _) => "best play may still favour one of them",
                (false, true) => "more --effort would tell whether they are even",
                (false, false) => "but even results from such players do not show that a game is fair",
            };
            let text = format!("{shares}. Neither seat is clearly ahead; {doubt}.");
            self.otherwise(Topic::Fairness, "balance_unsettled", Evidence::Unsettled, text);
        }
        if let Some(draws) = above(outcomes.draw, 1.0 / 3.0) {
            let text =
                format!("With {who}, {} of the games are drawn; try an easier goal or a tie-break.", spanned(draws));
            self.problem(Topic::Ending, "drawish", text);
        }
    }

    /// A lead that changes sides between a player's own budgets may be a habit of that player. A rout is not, nor a
    /// lead that its two largest budgets share.
    fn is_reversed_by_less_thought(&self, advantage: Estimate) -> bool {
        let thinking = self.evaluation.balance.iter().flatten().skip(1).filter_map(|it| it.outcomes.advantage);
        let leads: Vec<Estimate> = thinking.map(|it| it.map(|lead| lead * advantage.mean.signum())).collect();
        let is_shared = leads.iter().rev().take(2).all(|lead| lead.mean > UNEVEN);
        advantage.mean.abs() < ROUT && !is_shared && leads.iter().any(|lead| lead.high < 0.0)
    }

    pub(super) fn trends(&mut self) {
        let Some([weakest, .., strongest]) = self.evaluation.balance.as_deref() else { return };
        let (weak, strong) = (&weakest.outcomes, &strongest.outcomes);
        let trends = [
            ("advantage_shifts", "the first player's lead in wins", weak.advantage, strong.advantage),
            ("draws_shift", "the share of draws", weak.draw, strong.draw),
        ];
        for (kind, what, weak, strong) in trends {
            let Some((weak, strong)) = weak.zip(strong) else { continue };
            if strong.minus(weak).size().low > UNEVEN {
                let (weak, strong, player) = (percent(weak), percent(strong), &strongest.player);
                let text = format!("Skill moves {what}: from {weak} in random play to {strong} with {player}.");
                self.remark(Topic::Detail, kind, text);
            }
        }
    }

    pub(super) fn openings(&mut self) {
        let Some(moves @ [best, _, ..]) = self.evaluation.openings.moves.as_deref() else { return };
        if best.wins.low > 0.8 {
            let winning = moves.iter().filter(|it| it.wins.low > 0.8).count();
            let others = if winning > 1 { format!(", and {} more do as well", winning - 1) } else { String::new() };
            let text = format!("The first move {} wins {} of its rollouts{others}.", best.name, spanned(best.wins));
            self.problem(Topic::Detail, "winning_opening", text);
        }
        if let Some((name, share)) = moves.iter().find_map(|it| Some((&it.name, above(it.chosen, 0.8)?))) {
            self.remark(
                Topic::Detail,
                "one_opening",
                format!("The players open with {name} {} of the time.", percent(share)),
            );
        }
    }
}
