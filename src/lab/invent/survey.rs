//! What is known of the variants that a search has tried. Shards store it.

use super::space::Member;
use super::stage::{Promise, Stage};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Why a variant went no further.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Exit {
    Flaw(String),
    Failure(String),
}

/// What a stage found of a variant: that it is sound, with its promise after the screen, or why it goes no further.
pub(super) type Judgement = Result<Option<Promise>, Exit>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Record {
    /// What each stage found, pooled with the stages before it.
    promises: BTreeMap<Stage, Promise>,
    exit: Option<(Stage, Exit)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<(Member, Record)>", into = "Vec<(Member, Record)>")]
pub(in crate::lab) struct Survey(BTreeMap<Member, Record>);

impl From<Vec<(Member, Record)>> for Survey {
    fn from(records: Vec<(Member, Record)>) -> Survey {
        Survey(records.into_iter().collect())
    }
}

impl From<Survey> for Vec<(Member, Record)> {
    fn from(survey: Survey) -> Self {
        survey.0.into_iter().collect()
    }
}

impl Survey {
    /// Says whether the member is new.
    pub(super) fn enter(&mut self, member: &Member) -> bool {
        !self.0.contains_key(member) && self.0.insert(member.clone(), Record::default()).is_none()
    }

    /// Says whether the member goes on.
    pub(super) fn record(&mut self, member: Member, stage: Stage, judgement: Judgement) -> bool {
        let is_sound = judgement.is_ok();
        match judgement {
            Ok(Some(promise)) => self.note(member, stage, promise),
            Ok(None) => _ = self.enter(&member),
            Err(exit) => self.drop_out(member, stage, exit),
        }
        is_sound
    }

    pub(super) fn has_reached(&self, member: &Member, stage: Stage) -> bool {
        self.0.get(member).is_some_and(|record| record.promises.contains_key(&stage))
    }

    pub(super) fn has_failed(&self, member: &Member) -> bool {
        self.0.get(member).is_some_and(|record| matches!(record.exit, Some((_, Exit::Failure(_)))))
    }

    fn note(&mut self, member: Member, stage: Stage, promise: Promise) {
        let promises = &mut self.0.entry(member).or_default().promises;
        let pooled = promises.values().next_back().map_or(promise, |earlier| promise.pooled(earlier));
        promises.insert(stage, pooled);
    }

    pub(super) fn drop_out(&mut self, member: Member, stage: Stage, exit: Exit) {
        self.0.entry(member).or_default().exit = Some((stage, exit));
    }

    /// Adds another search's findings. Their order does not matter, since a stage finds the same of a member in both.
    pub fn joined(mut self, other: Survey) -> Survey {
        for (member, Record { promises, exit }) in other.0 {
            let record = self.0.entry(member).or_default();
            record.promises.extend(promises);
            record.exit = record.exit.take().or(exit);
        }
        self
    }

    pub(super) fn members(&self) -> impl ExactSizeIterator<Item = &Member> {
        self.0.keys()
    }

    pub(super) fn exits(&self) -> impl Iterator<Item = (&Member, Stage, &Exit)> {
        self.0.iter().filter_map(|(member, record)| record.exit.as_ref().map(|(stage, exit)| (member, *stage, exit)))
    }

    /// How many variants a stage after the screen found sound.
    pub(super) fn survivors(&self, stage: Stage) -> usize {
        self.0.values().filter(|record| record.promises.contains_key(&stage)).count()
    }

    /// Whether any variant was measured in a stage without an error.
    pub(super) fn has_measured(&self, stage: Stage) -> bool {
        self.0.values().any(|record| match &record.exit {
            Some((at, exit)) if *at == stage => matches!(exit, Exit::Flaw(_)),
            _ => stage == Stage::Screen || record.promises.contains_key(&stage),
        })
    }

    /// The survivors of a stage that no later one has dropped, the best first.
    pub(super) fn ranked(&self, stage: Stage) -> impl Iterator<Item = &Member> {
        self.ranked_by(move |record| record.promises.get(&stage))
    }

    /// All that are still in, by all that is known of each.
    pub(super) fn best(&self) -> Vec<Member> {
        self.ranked_by(|record| record.promises.values().next_back()).cloned().collect()
    }

    fn ranked_by(&self, promise: impl Fn(&Record) -> Option<&Promise>) -> impl Iterator<Item = &Member> {
        let still_in = self.0.iter().filter(|(_, record)| record.exit.is_none());
        let mut all: Vec<_> = still_in.filter_map(|(member, record)| Some((member, promise(record)?))).collect();
        all.sort_by(|(_, a), (_, b)| a.order(b));
        all.into_iter().map(|(member, _)| member)
    }

    /// Those that were measured closely, by all that is known of each, and last those that showed a flaw there or later.
    pub(super) fn looked_at(&self) -> Vec<&Member> {
        let is_close = |stage: &Stage| *stage >= Stage::Close;
        let sound =
            self.ranked_by(|record| record.promises.last_key_value().filter(|it| is_close(it.0)).map(|it| it.1));
        sound.chain(self.exits().filter(|(_, stage, _)| is_close(stage)).map(|(member, ..)| member)).collect()
    }

    /// All that passed the rough stage, in its order.
    pub(super) fn roughly(&self) -> Vec<&Member> {
        let mut all: Vec<_> =
            self.0.iter().filter_map(|(member, it)| Some((member, it.promises.get(&Stage::Rough)?))).collect();
        all.sort_by(|(_, a), (_, b)| a.order(b));
        all.into_iter().map(|(member, _)| member).collect()
    }

    /// The variants that were measured closely: first by how far they came, and then by their promise.
    pub(super) fn finalists(&self) -> Vec<Member> {
        let mut seen = BTreeSet::new();
        let all = Stage::RANKING[1..].iter().rev().flat_map(|&stage| self.ranked(stage));
        all.filter(|member| seen.insert(*member)).cloned().collect()
    }
}
