//! The search: screen, measure roughly, let experts look at the likeliest and breed from the best, and at last race those.
//!
//! A large search is several independent ones, so that shards need not talk to each other.

use super::Search;
use super::family::Family;
use super::hunch::{Hunch, rank};
use super::space::Member;
use super::stage::Stage;
use super::survey::Survey;
use crate::lab::distribute::{Experiment, Runner};
use crate::{Result, Rng};
use std::collections::BTreeMap;

/// The variants that one independent search screens, at most.
const ISLAND: usize = 250;
/// The share of an island's variants that it has screened after each round, in eighths. The first round is random.
const ROUNDS: std::ops::RangeInclusive<usize> = 2..=8;
/// Of so many variants that are screened, one gets the close look, one the heat, and one the semifinal.
const PROMOTED: [usize; 3] = [4, 16, 64];
/// However small an island is, so many get the close look.
const FEWEST: usize = 8;
/// The best so many are parents.
const PARENTS: usize = 5;
/// After so many children that were seen before, a variant is drawn at random.
const PATIENCE: usize = 20;

/// One independent search. It reads nothing that another has found.
struct Island {
    rng: Rng,
    budget: usize,
    /// Its share of a family that is small enough to try whole.
    listed: Option<Vec<Member>>,
    survey: Survey,
}

impl Island {
    /// New variants, until so many eighths of its budget are screened.
    fn propose(&mut self, family: &Family, eighths: usize) -> Vec<Member> {
        let parents: Vec<Member> = self.survey.finalists().into_iter().take(PARENTS).collect();
        let (survey, rng) = (&mut self.survey, &mut self.rng);
        let (mut new, mut repeats) = (Vec::new(), 0);
        while survey.members().len() < (self.budget * eighths).div_ceil(8) {
            let member = match &self.listed {
                Some(listed) => listed[survey.members().len()].clone(),
                None if parents.is_empty() || repeats >= PATIENCE => family.draw(rng),
                None => family.breed([rng.choose(&parents), rng.choose(&parents)], rng),
            };
            repeats += 1;
            if survey.enter(&member) {
                new.push(member);
                repeats = 0;
            }
        }
        new
    }

    /// The variants that a stage is to measure now: the best of the stage before, until it has had its share of them.
    fn promote(&self, family: &Family, stage: Stage, least: usize) -> Vec<Member> {
        let (survey, at) = (&self.survey, Stage::RANKING.iter().position(|it| *it == stage).unwrap_or(1) - 1);
        let share = survey.members().len().div_ceil(PROMOTED[at]).max(least);
        let mut waiting: Vec<&Member> =
            survey.ranked(Stage::RANKING[at]).filter(|member| !survey.has_reached(member, stage)).collect();
        if stage == Stage::Close {
            let rough = survey.roughly();
            let ranks: BTreeMap<_, _> = rough.iter().enumerate().map(|(at, &it)| (it, rank(at, rough.len()))).collect();
            let measured: Vec<_> = survey.looked_at().into_iter().map(|member| (member, ranks[member])).collect();
            let hunch = Hunch::of(family, &measured);
            let guesses: BTreeMap<_, _> = waiting.iter().map(|&it| (it, hunch.guess((it, ranks[it])))).collect();
            waiting.sort_by(|one, other| guesses[other].total_cmp(&guesses[one]));
        }
        let done = survey.survivors(stage) + survey.exits().filter(|(_, at, _)| *at == stage).count();
        // Places that went to early variants must not shut out the best of all.
        let leaders = survey.ranked(Stage::RANKING[at]).take(least);
        let owed = leaders.filter(|member| !survey.has_reached(member, stage) && stage > Stage::Close).count();
        waiting.into_iter().take(share.saturating_sub(done).max(owed)).cloned().collect()
    }
}

impl Search {
    fn islands(&self, family: &Family, seed: u64) -> Vec<Island> {
        let total = family.size().min(self.screen as u64) as usize;
        let (count, rng) = (total.div_ceil(ISLAND), Rng::new(seed).stream(u64::MAX));
        let island = |index: usize| {
            let numbers = (index..total).step_by(count);
            let listed = (total as u64 == family.size()).then(|| {
                let mut all: Vec<Member> = numbers.clone().map(|number| family.member(number as u64)).collect();
                rng.stream(index as u64).shuffle(&mut all);
                all
            });
            Island { rng: rng.stream(index as u64), budget: numbers.len(), listed, survey: Survey::default() }
        };
        (0..count).map(island).collect()
    }

    /// Runs those of the independent searches whose index is `chosen`, in step, and pools what they find.
    pub(in crate::lab) fn survey(
        &self,
        asked: &Experiment,
        chosen: impl Fn(usize) -> bool,
        runner: &Runner,
    ) -> Result<Survey> {
        self.check()?;
        let family = &Family::of(&asked.source)?;
        let all = self.islands(family, asked.options.seed);
        let wanted = self.keep.div_ceil(all.len());
        let mut islands: Vec<Island> =
            all.into_iter().enumerate().filter_map(|(index, island)| chosen(index).then_some(island)).collect();
        // Each member goes with the index of its island. Those that are sound come back.
        let measure = |islands: &mut [Island], members: Vec<(usize, Member)>, stage: Stage| -> Result<Vec<_>> {
            let all: Vec<Member> = members.iter().map(|(_, member)| member.clone()).collect();
            let mut judgements = self.judge(family, &all, stage, asked, runner)?.into_iter();
            let is_sound = |(index, member): &(usize, Member)| {
                judgements
                    .next()
                    .is_some_and(|judgement| islands[*index].survey.record(member.clone(), stage, judgement))
            };
            Ok(members.into_iter().filter(is_sound).collect())
        };
        for eighths in ROUNDS {
            let new = from_each(&mut islands, |island| island.propose(family, eighths));
            let sound = measure(&mut islands, new, Stage::Screen)?;
            measure(&mut islands, sound, Stage::Rough)?;
            let is_last = eighths == *ROUNDS.end();
            for &stage in &Stage::RANKING[1..if is_last { 4 } else { 3 }] {
                let least = if stage == Stage::Close { FEWEST.max(2 * wanted) } else { wanted };
                let least = if is_last { least } else { 0 };
                let best = from_each(&mut islands, |island| island.promote(family, stage, least));
                measure(&mut islands, best, stage)?;
            }
        }
        Ok(islands.into_iter().map(|island| island.survey).fold(Survey::default(), Survey::joined))
    }
}

fn from_each(islands: &mut [Island], take: impl Fn(&mut Island) -> Vec<Member>) -> Vec<(usize, Member)> {
    let of = |(index, island)| take(island).into_iter().map(move |member| (index, member));
    islands.iter_mut().enumerate().flat_map(of).collect()
}
