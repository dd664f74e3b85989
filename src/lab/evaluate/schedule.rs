//! How many games of each series a plan plays.

use super::Plan;
use super::brief::{Brief, Named};
use super::budget::Budget;
use super::chunk::{Series, cut};
use super::top::Top;
use crate::engine::{Node, Position};
use crate::lab::metrics::forecast::Forecaster;
use crate::lab::metrics::openings::without_images;
use crate::lab::metrics::skill::{CLIMB, balance_contests, figure_of, skill_contests};
use crate::lab::metrics::{Group, Rollouts, policies};
use crate::players::Erratic;
use crate::players::expert::Costs;
use crate::players::learned::Sample;
use crate::{Result, Seat};
use std::sync::Arc;

const TOO_COSTLY: &str = "playing this game out costs more than the budget allows; raise --effort, or give --rollouts";
const TOO_MANY_OPENINGS: &str = "trying each first move does not fit the budget; raise --effort";
/// The novices' games at effort 1, and the ticks that they may take.
const NOVICE_GAMES: f64 = 600.0;
const NOVICE_TICKS: f64 = 2e9;
/// A challenger that holds needs so many games from a seat to show it.
const BOUT: u64 = 24;
/// The rollouts wanted after each first move, and the share of random moves that keeps them apart.
const OPENING_ROUNDS: f64 = 48.0;
const OPENING_BLUNDERS: f64 = 0.02;

impl Plan {
    /// `times` multiplies the expert's matches that `interest` depends on most.
    pub(super) fn schedule(
        &mut self,
        brief: &Brief,
        budget: Option<&Budget>,
        rollouts: Rollouts,
        times: u64,
    ) -> Result<()> {
        let (top, has) = (self.top.take(), |group| brief.metrics.has(group));
        let own_cost = match &top {
            _ if policies(&self.players).is_some() => budget.map_or(0.0, |budget| budget.cost.search),
            Some(top) => top.cost([top.budget; 2]),
            None => budget.map_or(0.0, |budget| budget.cost.search * budget.iterations.unwrap_or(1) as f64),
        };
        let rolling = budget.map_or(0.0, |it| it.cost.rollouts * self.method.rollouts.count().unwrap_or(0) as f64);
        self.chunks.extend(cut(Series::Games, self.method.games, own_cost + rolling));
        if self.method.rollouts == Rollouts::Count(0) && !self.method.calibrated && self.method.games > 0 {
            self.give_up(&[Group::Uncertainty, Group::Drama], TOO_COSTLY);
        }
        if self.game.is_simultaneous() {
            self.give_up(&[Group::Mirror], "in a simultaneous turn there is no move to copy");
        }
        match top.as_ref().filter(|_| brief.tests_players()) {
            Some(top) => self.schedule_matches(top, times),
            None if has(Group::Balance) => self.chunks.extend(cut(Series::Level(0), 400, 0.0)),
            None => {}
        }
        if has(Group::Openings) && self.method.games > 0 {
            let judges = self.top_plays && matches!(brief.rollout_players, Named::Nobody);
            match (top.as_ref().filter(|top| judges && top.expert.is_some()), budget) {
                (Some(top), _) => self.schedule_expert_openings(top)?,
                (None, Some(budget)) => self.schedule_openings(budget, own_cost, rollouts),
                (None, None) => self.give_up(&[Group::Openings], TOO_MANY_OPENINGS),
            }
        }
        if has(Group::Appeal) {
            let (sample, scale) = (Sample::of(&self.game, &self.start)?, brief.options.effort.sqrt());
            let cost =
                sample.length.min(400.0) * (3.0 * sample.width.min(128.0) + 10.0) * Costs::of_a_move(&self.game) as f64;
            let games = (NOVICE_TICKS * brief.options.effort / cost).min(NOVICE_GAMES * scale).max(10.0);
            self.chunks.extend(cut(Series::Novices, games as u64, cost));
        }
        self.top = top;
        // All series advance together, so that an interruption finds some of each.
        self.chunks.sort_by(|a, b| a.place.total_cmp(&b.place));
        Ok(())
    }

    /// Says why those of the groups that were asked for will not be measured.
    fn give_up(&mut self, groups: &[Group], reason: &str) {
        let asked = groups.iter().filter(|&&group| self.method.metrics.has(group));
        self.not_measured.extend(asked.map(|&group| (group, reason.into())));
    }

    fn schedule_matches(&mut self, top: &Top, times: u64) {
        let (is_expert, full) = (top.expert.is_some(), top.cost([top.budget; 2]));
        // Players that do not search get more games than the budget has for those that do.
        let is_own = self.top_plays || !is_expert && policies(&self.players).is_none();
        let games = if is_own { self.method.games / times } else { self.method.games.min(top.games) };
        let (duels, has) = ((games / 6).max(2) * 2, |group| self.method.metrics.has(group));
        let mut series = Vec::new();
        if is_expert && !self.top_plays {
            series.push((Series::ExpertGames, games, full));
        }
        if has(Group::Skill) {
            let (duels, rung_games) =
                if is_expert { ((games / 8).max(2) * 2, (games / 12).max(2) * 2) } else { (duels, duels) };
            let matches = skill_contests(top.budget, duels * times, rung_games);
            series.extend(matches.map(|(contest, games)| (Series::Contest(contest), games, top.cost(contest))));
            let steps = (1..CLIMB.len() - 1).filter(|_| is_expert);
            series.extend(
                steps.map(|step| (Series::Step(step), 2 * duels, top.cost([CLIMB[step - 1].0, CLIMB[step].0]))),
            );
        }
        if has(Group::Balance) {
            let is_played = |budget: u64| budget == top.budget && (self.top_plays || is_expert);
            for [budget, _] in balance_contests(top.budget).filter(|[budget, _]| !is_played(*budget)) {
                let games = match budget {
                    0 => 4 * games,
                    _ if is_expert => games.div_ceil(2),
                    _ => games,
                };
                series.push((Series::Level(budget), games, top.cost([budget; 2])));
            }
        }
        for (index, contender) in self.contenders.iter().enumerate() {
            let most = if games < BOUT / 2 { 2 * games } else { BOUT.max(games * 3 / 10) };
            series.extend(contender.seats.iter().map(|seat| (Series::Bout(index, seat.index()), most, full / 10.0)));
        }
        self.chunks.extend(series.into_iter().flat_map(|(series, games, cost)| cut(series, games, cost)));
    }

    /// The network plays on after each first move, as hastily as it must. In a solved game the solver does.
    fn schedule_expert_openings(&mut self, top: &Top) -> Result<()> {
        let (game, games) = (&self.game, self.method.games.min(top.games));
        let after = |&chosen: &crate::Move| {
            let mut child = self.start.clone();
            game.play_unchecked(&mut child, chosen);
            child
        };
        let kinds = match self.start.node() {
            Node::Choice(seat) => {
                let children: Vec<Position> = game.legal_moves(&self.start, seat)?.iter().map(after).collect();
                without_images(game, children, true).0.len() as f64
            }
            _ => top.pace.first_moves.max(game.count_moves(&self.start, Seat::First)? as f64),
        };
        let each = 0.3 * games as f64 * top.ticks / kinds;
        let is_solved = top.expert.as_ref().is_some_and(|expert| expert.model.is_solved());
        let ticks = if is_solved { top.ticks } else { (each / OPENING_ROUNDS).min(top.ticks / 4.0).max(top.least) };
        let rounds = (each / ticks).min(2.0 * OPENING_ROUNDS).max((3.0 * each / ticks).min(8.0)) as u64;
        self.chunks.extend(cut(Series::FirstChoices, 2 * games, top.ticks));
        if rounds < 2 {
            self.give_up(&[Group::Openings], TOO_MANY_OPENINGS);
            return Ok(());
        }
        let judge = if is_solved { top.player.clone() } else { Arc::new(Erratic(top.hasty(ticks)?, OPENING_BLUNDERS)) };
        self.opener = Some(Forecaster::new(game, [judge.clone(), judge], Rollouts::Count(0))?);
        self.chunks.extend(cut(Series::FirstMoves, rounds, kinds * ticks * top.pace.moves));
        Ok(())
    }

    fn schedule_openings(&mut self, budget: &Budget, own_cost: f64, rollouts: Rollouts) {
        let first_choices = budget.first_choices.min(5 * self.method.games);
        self.chunks.extend(cut(Series::FirstChoices, first_choices, 2.0 * own_cost / budget.pace.moves));
        let asked = rollouts.count().unwrap_or(u64::MAX);
        let most = if policies(self.forecaster.players()).is_some() { 20 * self.method.games } else { asked };
        let cost = budget.cost.playout * budget.pace.first_moves;
        match budget.rounds {
            Some(rounds) => self.chunks.extend(cut(Series::FirstMoves, rounds.min(most), cost)),
            None => self.give_up(&[Group::Openings], TOO_MANY_OPENINGS),
        }
    }

    /// Leaves out the matches for those figures of skill that are not named, and that `interest` does not need.
    pub(in crate::lab) fn skip_unneeded_skill(&mut self, needed: &[String]) {
        let weighed = self.weights.keys().filter(|_| self.method.metrics.has(Group::Interest));
        let keys: Vec<&str> = weighed.map(|key| -> &str { key }).chain(needed.iter().map(String::as_str)).collect();
        self.chunks.retain(|chunk| match chunk.series {
            Series::Contest(contest) => keys.contains(&figure_of(contest)),
            _ => true,
        });
    }
}
