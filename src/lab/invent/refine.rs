//! Searches the edits of one game: each alone, and then combinations bred from the best.

use super::confirm::Test;
use super::family::stem;
use super::space::{Member, Space};
use super::stage::{Stage, flaws};
use super::survey::Survey;
use super::{Invention, Search};
use crate::checksum::fingerprint;
use crate::lab::Evaluation;
use crate::lab::distribute::{Experiment, Runner};
use crate::language::edit::{Edit, Editor, Topic};
use crate::{Error, Game, Result, Rng, Seat, Source};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The rounds of combining, which share what the single edits leave of the screen.
const ROUNDS: usize = 3;
/// The most edits in one variant.
const EDITS: usize = 3;
/// The best so many variants are parents, and the edits of so many are tried on them first.
const PARENTS: usize = 4;
const DONORS: usize = 8;
/// After each round so many get a stronger expert.
const PROMOTED: usize = 3;
/// Besides one for each winner that is wanted, so many finalists may be measured.
const SPARE_FINALISTS: usize = 2;
/// A round ends after so many draws for each variant that it wants.
const PATIENCE: usize = 50;

/// A game and its edits.
struct Edits<'a> {
    source: &'a Source,
    editor: Editor<'a>,
    all: Vec<Edit>,
    /// The flaws that the original shows in random games.
    excused: Vec<&'static str>,
}

impl Edits<'_> {
    fn of(&self, member: &Member) -> Vec<&Edit> {
        member.iter().map(|&index| &self.all[index]).collect()
    }

    fn entries(&self, member: &Member) -> String {
        self.editor.entries(&self.of(member))
    }

    fn words(&self, member: &Member) -> Vec<String> {
        self.of(member).iter().map(|edit| edit.words.clone()).collect()
    }

    /// A member with one more edit, which takes the place of any that it does not fit.
    fn with(&self, member: &Member, edit: usize) -> Member {
        let kept = member.iter().copied().filter(|&old| old != edit && self.all[old].fits(&self.all[edit]));
        kept.chain([edit]).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// A larger board with a larger number, such as a longer line to make. Either alone seldom helps.
    fn enlargements(&self) -> Vec<Member> {
        let rising = |topic: Topic, least: i64| {
            (0..self.all.len()).filter(move |&index| self.all[index].topic == topic && self.all[index].rise >= least)
        };
        rising(Topic::Value, 1)
            .flat_map(|value| rising(Topic::Size, 2).map(move |size| self.with(&vec![size], value)))
            .collect()
    }
}

impl Space for Edits<'_> {
    fn source(&self, member: &Member) -> Source {
        self.source.edited(&format!("{}.toml", self.label(member)), &self.entries(member))
    }

    fn describe(&self, member: &Member) -> String {
        self.words(member).join("; ")
    }

    fn label(&self, member: &Member) -> String {
        format!("{}_{}", stem(self.source), &fingerprint(&(self.source.fingerprint(), self.entries(member)))[..6])
    }

    fn excuses(&self, flaw: &str) -> bool {
        self.excused.contains(&flaw)
    }
}

/// Komis about a lead. They end in a half, so that they break ties too.
fn komis(lead: f64) -> Vec<f64> {
    let mut komis = [1.0, 0.5, 1.5].map(|share| (lead * share).trunc() + 0.5_f64.copysign(lead)).to_vec();
    komis.sort_by(f64::total_cmp);
    komis.dedup();
    komis
}

/// Whether an edit leaves out a rule that the parameters have turned off, or forbids no opening or all of them.
fn is_idle(game: &Game, editor: &Editor, edit: &Edit) -> bool {
    let edited = || Game::compile(&game.source().edited("", &editor.entries(&[edit])));
    let openings = |game: &Game| game.count_moves(&game.start(), Seat::First).ok();
    match edit.topic {
        Topic::LeftOut => edited().is_ok_and(|other| other.description().plays_as(game.description())),
        Topic::Opening => edited().map_or(true, |other| {
            // Where dice come first, there is no telling.
            openings(game) != Some(0) && [None, Some(0), openings(game)].contains(&openings(&other))
        }),
        _ => false,
    }
}

impl Search {
    fn original(&self, asked: &Experiment, stage: Stage, runner: &Runner) -> Result<Arc<Evaluation>> {
        let experiment = self.experiment(asked.source.clone(), asked, stage)?;
        runner.measure(std::slice::from_ref(&experiment))?.remove(0).map_err(|error| runner.error(&experiment, &error))
    }

    /// The general edits come first, and the others in random order, since a game may have too many to try.
    fn edits<'a>(&self, game: &'a Game, asked: &Experiment, runner: &Runner) -> Result<Edits<'a>> {
        self.check()?;
        let editor = Editor::of(game.description());
        let excused = flaws(&*self.original(asked, Stage::Screen, runner)?, Stage::Screen).collect();
        let lead = editor.komi(0.0).map(|_| self.original(asked, Stage::Heat, runner)).transpose()?;
        let komis = lead.and_then(|it| it.skilled_view().margin).into_iter().flat_map(|lead| komis(lead.mean));
        let mut own = [editor.omissions(), editor.values()].concat();
        Rng::new(asked.options.seed).shuffle(&mut own);
        own.sort_by_key(|edit| edit.topic != Topic::Size);
        let mut all: Vec<Edit> =
            komis.filter_map(|komi| editor.komi(komi)).chain(editor.general()).chain(own).collect();
        let mut seen = BTreeSet::new();
        all.retain(|edit| seen.insert(editor.entries(&[edit])) && !is_idle(game, &editor, edit));
        Ok(Edits { source: game.source(), editor, all, excused })
    }

    /// Screens new variants, and gives a glance to those that are sound.
    fn enter(
        &self,
        edits: &Edits,
        survey: &mut Survey,
        mut new: Vec<Member>,
        asked: &Experiment,
        runner: &Runner,
    ) -> Result<()> {
        for stage in [Stage::Screen, Stage::Close] {
            let mut judgements = self.judge(edits, &new, stage, asked, runner)?.into_iter();
            new.retain(|member| {
                judgements.next().is_some_and(|judgement| survey.record(member.clone(), stage, judgement))
            });
        }
        Ok(())
    }

    fn promote(
        &self,
        edits: &Edits,
        survey: &mut Survey,
        count: usize,
        asked: &Experiment,
        runner: &Runner,
    ) -> Result<()> {
        let waiting = survey.ranked(Stage::Close).filter(|member| !survey.has_reached(member, Stage::Heat));
        let best: Vec<Member> = waiting.take(count).cloned().collect();
        for (member, judgement) in best.iter().zip(self.judge(edits, &best, Stage::Heat, asked, runner)?) {
            survey.record(member.clone(), Stage::Heat, judgement);
        }
        Ok(())
    }

    /// Tries each edit alone whose index is `chosen`. Single edits take at most half of the screen.
    pub(in crate::lab) fn try_edits(
        &self,
        asked: &Experiment,
        chosen: impl Fn(usize) -> bool,
        runner: &Runner,
    ) -> Result<Survey> {
        let (game, mut survey) = (asked.start.open(&asked.source)?.0, Survey::default());
        let edits = self.edits(&game, asked, runner)?;
        let singles = (0..edits.all.len().min(self.screen.div_ceil(2))).filter(|&index| chosen(index));
        self.enter(&edits, &mut survey, singles.map(|index| vec![index]).collect(), asked, runner)?;
        Ok(survey)
    }

    /// Combines the edits of a survey, and measures the best variants afresh beside the original.
    pub(in crate::lab) fn refine(&self, mut survey: Survey, asked: &Experiment, runner: &Runner) -> Result<Invention> {
        let game = asked.start.open(&asked.source)?.0;
        let (edits, mut rng) = (self.edits(&game, asked, runner)?, Rng::new(asked.options.seed).stream(u64::MAX));
        if survey.members().flatten().any(|&index| index >= edits.all.len()) {
            return Err(Error::new(format!("the shards hold edits that {} does not have", asked.source.name())));
        }
        let usable: Vec<usize> = (0..edits.all.len()).filter(|&index| !survey.has_failed(&vec![index])).collect();
        for round in 0..ROUNDS {
            self.promote(&edits, &mut survey, PROMOTED, asked, runner)?;
            let wanted = self.screen.saturating_sub(survey.members().len()) / (ROUNDS - round);
            let best = survey.best();
            let donors: Vec<usize> = best.iter().take(DONORS).flatten().copied().collect();
            let mut new: Vec<Member> =
                edits.enlargements().into_iter().take(if round == 0 { wanted / 3 } else { 0 }).collect();
            new.retain(|member| survey.enter(member));
            for _ in 0..if usable.is_empty() { 0 } else { PATIENCE * wanted } {
                let parent = match &best[..best.len().min(PARENTS)] {
                    parents if !parents.is_empty() && rng.below(5) > 0 => rng.choose(parents).clone(),
                    _ => vec![*rng.choose(&usable)],
                };
                let pool = if donors.is_empty() || rng.below(2) == 0 { &usable } else { &donors };
                let child = edits.with(&parent, *rng.choose(pool));
                if new.len() < wanted && child.len() <= EDITS && survey.enter(&child) {
                    new.push(child);
                }
            }
            self.enter(&edits, &mut survey, new, asked, runner)?;
        }
        self.promote(&edits, &mut survey, PROMOTED.max(self.keep), asked, runner)?;

        let finalists: Vec<Member> = survey.finalists().into_iter().take(self.keep + SPARE_FINALISTS).collect();
        let original = self.original(asked, Stage::Final, runner)?;
        let mut found = self.confirm((&edits, survey), (&finalists, Test::Beat(&original)), asked, runner)?;
        for (label, winner) in found.winners.labels.iter().zip(&mut found.winners.variants) {
            if let Some(member) = finalists.iter().find(|member| edits.label(member) == *label) {
                winner.edits = edits.words(member);
                found.entries.insert(label.clone(), edits.entries(member));
            }
        }
        // It has neither the rough stage nor the semifinal.
        found.survivors = found.survivors[1..3].to_vec();
        Ok(Invention { size: edits.all.len() as u64, original: Some(Arc::unwrap_or_clone(original)), ..found })
    }
}
