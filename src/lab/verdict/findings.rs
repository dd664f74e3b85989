//! What the figures say, in plain words. A finding is made only if the whole interval supports it.

use crate::engine::Game;
use crate::lab::Estimate;
use crate::lab::metrics::outcomes::Results;
use crate::lab::metrics::{DISTINCT, Evaluation, Finding};
use std::f64::consts::LN_2;

struct Findings<'a> {
    game: &'a Game,
    evaluation: &'a Evaluation,
    found: Vec<Finding>,
}

fn percent(share: Estimate) -> String {
    format!("{:.0}%", 100.0 * share.mean)
}

fn above(figure: Option<Estimate>, threshold: f64) -> Option<Estimate> {
    figure.filter(|figure| figure.low > threshold)
}

fn below(figure: Option<Estimate>, threshold: f64) -> Option<Estimate> {
    figure.filter(|figure| figure.high < threshold)
}

/// The findings, problems first. `distinct` counts the different games, up to [`DISTINCT`].
pub(in crate::lab) fn of(game: &Game, evaluation: &Evaluation, results: Results, distinct: usize) -> Vec<Finding> {
    let mut findings = Findings { game, evaluation, found: Vec::new() };
    let games = results.games();
    if distinct < DISTINCT && 2 * distinct as u64 <= games {
        let what =
            if distinct == 1 { "are all the same game".into() } else { format!("hold only {distinct} different ones") };
        let text = format!("The {games} games {what}, so the figures describe these players more than the game.");
        findings.problem("repeated_games", text);
    }
    if results.0[3] > 0 {
        let (count, cap) = (results.0[3], game.move_cap());
        let remedy = "add a rule that ends such games, or raise --max-moves";
        findings.problem("unfinished", format!("{count} of {games} games had not ended after {cap} moves; {remedy}."));
    }
    findings.fairness();
    findings.tension();
    findings.skill();
    findings.openings();
    findings.found.sort_by_key(|finding| !finding.problem);
    findings.found
}

impl Findings<'_> {
    fn problem(&mut self, kind: &str, text: String) {
        self.found.push(Finding { kind: kind.into(), problem: true, text });
    }

    fn remark(&mut self, kind: &str, text: String) {
        self.found.push(Finding { kind: kind.into(), problem: false, text });
    }

    fn fairness(&mut self) {
        let (outcomes, players) = (&self.evaluation.outcomes, &self.evaluation.method.players);
        let (Some(first), Some(second), Some(advantage)) = (outcomes.first, outcomes.second, outcomes.advantage) else {
            return;
        };
        let shares = format!("The first player wins {} and the second {}", percent(first), percent(second));
        let uneven = advantage.low > 0.05 || advantage.high < -0.05;
        if players[0] != players[1] {
            if uneven {
                self.remark("unequal_players", format!("{shares}, but the seats had different players."));
            }
        } else if uneven {
            let (kind, remedy) = match (advantage.mean > 0.0, self.game.is_simultaneous(), self.game.description().swap)
            {
                (true, false, false) => ("first_player_advantage", "try the swap rule"),
                (true, ..) => ("first_player_advantage", "try giving the second player a head start"),
                (false, ..) => ("second_player_advantage", "try giving the first player a head start"),
            };
            self.problem(kind, format!("{shares}; {remedy}."));
        } else if advantage.low > -0.1 && advantage.high < 0.1 && above(outcomes.decided, 0.5).is_some() {
            self.remark("fair", format!("{shares}: the seats are within 10 points of each other."));
        }
        if let Some(draws) = above(outcomes.draw, 1.0 / 3.0) {
            self.problem(
                "drawish",
                format!("{} of the games are drawn; try an easier goal or a tie-break.", percent(draws)),
            );
        }
        let Some([weakest, .., strongest]) = self.evaluation.balance.as_deref() else { return };
        let trends = [
            (
                "advantage_shifts",
                "the first player's lead in wins",
                weakest.outcomes.advantage,
                strongest.outcomes.advantage,
            ),
            ("draws_shift", "the share of draws", weakest.outcomes.draw, strongest.outcomes.draw),
        ];
        for (kind, what, weak, strong) in trends {
            let Some((weak, strong)) = weak.zip(strong) else { continue };
            if strong.minus(weak).low > 0.05 || strong.minus(weak).high < -0.05 {
                let (weak, strong, player) = (percent(weak), percent(strong), &strongest.player);
                self.remark(kind, format!("Skill moves {what}: from {weak} in random play to {strong} with {player}."));
            }
        }
    }

    fn tension(&mut self) {
        let it = self.evaluation;
        if let Some(choice) = below(it.branching.real_choice, 0.5) {
            self.problem(
                "few_choices",
                format!("Only {} of the moves offer a choice; the rest are forced.", percent(choice)),
            );
        }
        if let Some(used) = below(it.coverage, 0.25) {
            self.remark(
                "unused_board",
                format!("A game uses only {} of the board; a smaller one may do.", percent(used)),
            );
        }
        if below(it.uncertainty.by_share.as_ref().and_then(|curve| curve.get(10).copied()), 0.1).is_some() {
            let text = "The result is all but certain by the middle of the game; end it sooner, or allow a way back.";
            self.problem("decided_early", text.into());
        } else if above(it.uncertainty.late, LN_2 / 2.0).is_some() {
            let rollouts = &it.method.rollout_players;
            let judge = if rollouts[0] == rollouts[1] { rollouts[0].clone() } else { rollouts.join(",") };
            self.remark(
                "stays_open",
                format!("The result stays open into the last third, as judged by {judge} rollouts."),
            );
        }
        if let Some(changes) = above(it.drama.lead_changes, 1.0) {
            self.remark("lead_changes", format!("The lead changes hands {:.1} times a game.", changes.mean));
        }
    }

    fn skill(&mut self) {
        let skill = &self.evaluation.skill;
        if let Some(score) = below(skill.over_random, 0.75) {
            let cause = if self.game.has_chance() { "; chance may count for too much" } else { "" };
            self.problem("little_skill", format!("Search scores only {} against random play{cause}.", percent(score)));
        } else if let Some(score) = above(skill.per_doubling, 0.5) {
            self.remark("skill_pays", format!("Skill pays: twice the search scores {}.", percent(score)));
        } else if let Some(score) = below(skill.over_weak, 0.65) {
            let text = format!("Eight times the search scores only {}; there may be little to learn.", percent(score));
            self.problem("shallow", text);
        }
    }

    fn openings(&mut self) {
        let (it, mirror) = (self.evaluation, &self.evaluation.mirror);
        if let Some(moves @ [best, _, ..]) = it.openings.moves.as_deref() {
            if best.wins.low > 0.9 {
                let (name, wins) = (&best.name, percent(best.wins));
                self.problem("winning_opening", format!("The first move {name} wins {wins} of its rollouts."));
            }
            let favourite = moves.iter().find_map(|it| Some((&it.name, above(it.chosen, 0.8)?)));
            if let Some((name, share)) = favourite {
                self.remark("one_opening", format!("The players open with {name} {} of the time.", percent(share)));
            }
        }
        let (Some(symmetry), Some(seat), Some(_)) = (&mirror.symmetry, &mirror.seat, above(mirror.copied, 0.5)) else {
            return;
        };
        if let Some(score) = above(mirror.score, 0.5) {
            let text =
                format!("The {seat} player scores {} against search by copying each move ({symmetry})", percent(score));
            self.problem("mirror_wins", format!("{text}; break the symmetry."));
        }
    }
}
