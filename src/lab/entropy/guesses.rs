//! People as predictors: the paper's Table 4.

use super::Answers;
use super::answers::Answer;
use super::sample::{Counts, Sample, count, top5_entropy, within};
use super::walk::{Asked, each_move};
use crate::engine::Move;
use crate::lab::Estimate;
use crate::lab::statistics::entropy;
use crate::records::{
    Archive, Found, Problem, Replay, Rulebook, Strength, Subject, Survey, cause_of, compare_values, quote,
};
use crate::{Error, Progress, Result};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// How to count people's answers.
#[derive(Clone, Debug)]
pub(crate) struct Questionnaire {
    /// The answers.
    pub answers: Answers,
    /// What problems call the answers' file.
    pub name: String,
    /// A person who gave fewer guesses than this, in all, is left out.
    pub min_guesses: usize,
    /// The weakest rank of each group but the weakest. With none, each strength is a group.
    pub bands: Vec<String>,
}

/// What the answers show.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct GuessReport {
    #[serde(flatten)]
    subject: Subject,
    /// Everyone together.
    #[serde(flatten)]
    pub overall: GuessFigures,
    /// Each group, from the strongest, and then everyone.
    pub rows: Vec<GuessFigures>,
    /// Those who gave too few guesses.
    pub left_out: Vec<String>,
    /// What was wrong in the records and the answers.
    pub problems: Vec<Problem>,
    /// What makes the figures mean less than they seem to.
    pub warnings: Vec<String>,
}

/// One group of people.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct GuessFigures {
    /// Always `guesses`.
    pub predictor: String,
    /// The group's strength; `None` for everyone.
    pub group: Option<String>,
    /// How many people.
    pub people: u64,
    /// How many games they were asked about.
    pub games: u64,
    /// How many positions they were asked about.
    pub positions: u64,
    /// How many answers were scored: one for each person at each position.
    pub moves: u64,
    /// The share of answers that were right at the first guess, the second, and so on to the fifth.
    pub by_guess: [f64; 5],
    /// How many of them no guess found.
    pub misses: u64,
    /// H, defined only if no answer missed.
    pub entropy: Option<f64>,
    /// The paper's estimate of H from five guesses.
    pub entropy_top5: f64,
    /// The share that the first guess found.
    pub top1: f64,
    /// The share that five guesses found.
    pub top5: f64,
    /// Defined only if no answer missed.
    pub mean_rank: Option<f64>,
    /// s, over every move of the records.
    pub branching_factor: f64,
    /// The mean number of different moves that the group proposed in a position.
    pub distinct_moves: f64,
    /// 95% intervals over people of `entropy_top5`, `top1` and `top5`.
    pub intervals: BTreeMap<&'static str, Option<Estimate>>,
}

/// One answer, checked against its position.
struct Marked<'a> {
    answer: &'a Answer,
    /// The record's index and the move's number.
    position: (usize, u64),
    rank: Option<usize>,
    proposed: Vec<Move>,
    faults: Vec<String>,
    is_scored: bool,
}

impl Questionnaire {
    /// Everyone counts, and each strength is a group.
    pub fn new(name: &str, answers: Answers) -> Questionnaire {
        Questionnaire { answers, name: name.into(), min_guesses: 0, bands: Vec::new() }
    }

    /// Marks the answers against the moves that the records show.
    pub fn run(&self, rulebook: &Rulebook, archive: &Archive, progress: &Progress) -> Result<GuessReport> {
        let bands = self.bands()?;
        let mut marked: BTreeMap<usize, Marked> = BTreeMap::new();
        let mut all_moves = Counts::default();
        let mut met = BTreeSet::new();
        let Survey { subject, mut problems, warnings } = archive.each(
            rulebook,
            progress,
            |found, replay| self.mark_game(found, replay),
            |found, (counts, answers)| {
                met.extend(self.answers.rows.iter().map(|answer| &answer.record).filter(|name| names(name, found)));
                all_moves.add(&counts);
                let twice = answers.into_iter().find_map(|one| marked.insert(one.answer.line, one));
                twice.map_or(Ok(()), |Marked { answer, .. }| {
                    let message = format!(
                        "{}: line {}: several records are called {}",
                        self.name,
                        answer.line,
                        quote(&answer.record)
                    );
                    Err(Error::new(message).help("add the folder, or `#2` for a file's second game"))
                })
            },
        )?;
        for answer in &self.answers.rows {
            let missing = || match met.contains(&answer.record) {
                true => vec![format!("the record {} has no move {}", quote(&answer.record), answer.move_number)],
                false => vec![format!("there is no record {} among those used", quote(&answer.record))],
            };
            let faults = marked.get(&answer.line).map_or_else(missing, |one| one.faults.clone());
            problems.extend(
                faults
                    .iter()
                    .map(|fault| Problem::in_file(Path::new(&self.name), format!("line {}: {fault}", answer.line))),
            );
        }
        let mut by_person: BTreeMap<&str, Vec<&Marked>> = BTreeMap::new();
        marked
            .values()
            .filter(|one| one.is_scored)
            .for_each(|one| by_person.entry(&one.answer.person).or_default().push(one));
        if let (true, Some(problem)) = (by_person.is_empty(), problems.last()) {
            return Err(Error::new(format!("no answer could be marked; {problem}")));
        }
        let given = |answers: &[&Marked]| {
            answers.iter().flat_map(|one| &one.answer.guesses).filter(|guess| !guess.is_empty()).count()
        };
        let (kept, left_out): (Vec<_>, Vec<_>) =
            by_person.into_iter().partition(|(_, answers)| given(answers) >= self.min_guesses);
        if kept.is_empty() {
            return Err(Error::new(format!("nobody gave as many as {} guesses", self.min_guesses)));
        }
        let mut people: Vec<(&str, &[&Marked])> = kept
            .iter()
            .map(|(person, answers)| (self.answers.strengths[*person].as_str(), answers.as_slice()))
            .collect();
        people.sort_by(|a, b| {
            let is_rank = |strength| Strength::parse(strength).is_some();
            is_rank(b.0).cmp(&is_rank(a.0)).then(compare_values(b.0, a.0))
        });
        let random = all_moves.random_entropy();
        let groups = people.chunk_by(|a, b| label(a.0, &bands).eq_ignore_ascii_case(&label(b.0, &bands)));
        let mut rows: Vec<GuessFigures> =
            groups.map(|group| figures(Some(label(group[0].0, &bands)), group, random)).collect();
        let overall = figures(None, &people, random);
        rows.push(overall.clone());
        Ok(GuessReport {
            subject,
            overall,
            rows,
            left_out: left_out.into_iter().map(|(person, _)| person.into()).collect(),
            problems,
            warnings,
        })
    }

    /// From the strongest.
    fn bands(&self) -> Result<Vec<Strength>> {
        let parse = |band: &String| {
            Strength::parse(band)
                .ok_or_else(|| Error::new(format!("the band {} is not a rank, such as 3d or 5k", quote(band))))
        };
        Ok(self.bands.iter().map(parse).collect::<Result<BTreeSet<_>>>()?.into_iter().rev().collect())
    }

    fn mark_game(&self, found: &Found, replay: &Replay) -> Result<(Counts, Vec<Marked<'_>>)> {
        let answers: Vec<&Answer> = self.answers.rows.iter().filter(|answer| names(&answer.record, found)).collect();
        let (mut counts, mut marked) = (Counts::default(), Vec::new());
        each_move(replay, |asked| {
            if asked.answer.is_some() {
                count(&mut counts.choices, asked.question.candidates.len());
            }
            let here = answers.iter().filter(|answer| answer.move_number == asked.number);
            marked.extend(here.map(|answer| mark(answer, &asked, found.index)));
            Ok(())
        })?;
        Ok((counts, marked))
    }
}

/// Whether a name, such as `round1`, `2007/round1.sgf` or `all.sgf#3`, is this record's.
fn names(name: &str, found: &Found) -> bool {
    let numbered = name.rsplit_once('#').and_then(|(file, number)| Some((file, number.parse().ok()?)));
    let (file, number) = numbered.unwrap_or((name, 1));
    let file = file.replace('\\', "/");
    number == found.number && (found.file.ends_with(&file) || found.file.with_extension("").ends_with(&file))
}

fn mark<'a>(answer: &'a Answer, asked: &Asked, record: usize) -> Marked<'a> {
    let question = &asked.question;
    let is_scored = asked.answer.is_some();
    let mut marked = Marked {
        answer,
        position: (record, asked.number),
        rank: None,
        proposed: Vec::new(),
        faults: Vec::new(),
        is_scored,
    };
    if !is_scored {
        marked.faults.push(format!("move {} is a pass or a swap, which is not scored", asked.number));
    }
    for (guess, rank) in answer.guesses.iter().zip(1..).filter(|(guess, _)| is_scored && !guess.is_empty()) {
        match question.game.parse_move(question.position, question.seat, guess) {
            Ok(guess) => {
                marked.proposed.push(guess);
                marked.rank = marked.rank.or((guess == asked.actual).then_some(rank));
            }
            Err(error) => marked.faults.push(format!("guess {rank} counts as wrong: {}", cause_of(&error))),
        }
    }
    marked
}

fn label(strength: &str, bands: &[Strength]) -> String {
    let Some(rank) = Strength::parse(strength) else {
        return if strength.is_empty() { "(none)".into() } else { strength.into() };
    };
    match (bands.iter().rfind(|&&band| rank < band), bands.iter().find(|&&band| rank >= band)) {
        (None, None) => rank.to_string(),
        (None, Some(weakest)) => format!("{weakest} and above"),
        (Some(above), Some(weakest)) => format!("{weakest} to below {above}"),
        (Some(above), None) => format!("below {above}"),
    }
}

fn figures(group: Option<String>, people: &[(&str, &[&Marked])], random_entropy: f64) -> GuessFigures {
    let mut sample = Sample::default();
    let mut proposed: BTreeMap<(usize, u64), BTreeSet<Move>> = BTreeMap::new();
    for (_, answers) in people {
        let mut counts = Counts::default();
        for one in *answers {
            proposed.entry(one.position).or_default().extend(&one.proposed);
            match one.rank {
                Some(rank) => count(&mut counts.ranks, rank),
                None => counts.misses += 1,
            }
        }
        sample.add(&counts);
    }
    let [entropy_top5, top1, top5] = sample.estimate(|counts| {
        let shares = counts.shares();
        let top = |guesses: usize| shares.iter().take(guesses).fold(0.0, |sum, share| sum + share).min(1.0);
        [top5_entropy(&shares, random_entropy), top(1), top(5)].map(Some)
    });
    let (shares, all_found) = (sample.total.shares(), sample.total.misses == 0);
    GuessFigures {
        predictor: "guesses".into(),
        group,
        people: people.len() as u64,
        games: proposed.keys().map(|(record, _)| record).collect::<BTreeSet<_>>().len() as u64,
        positions: proposed.len() as u64,
        moves: sample.total.moves(),
        by_guess: std::array::from_fn(|guess| shares.get(guess).copied().unwrap_or(0.0)),
        misses: sample.total.misses,
        entropy: all_found.then(|| entropy(shares.iter().copied())),
        entropy_top5: entropy_top5.0.unwrap_or(0.0),
        top1: top1.0.unwrap_or(0.0),
        top5: top5.0.unwrap_or(0.0),
        mean_rank: all_found.then(|| shares.iter().zip(1..).map(|(share, rank)| share * f64::from(rank)).sum()),
        branching_factor: libm::exp(random_entropy),
        distinct_moves: proposed.values().map(BTreeSet::len).sum::<usize>() as f64 / proposed.len() as f64,
        intervals: BTreeMap::from([
            ("entropy_top5", within(entropy_top5.1, 0.0, f64::MAX)),
            ("top1", within(top1.1, 0.0, 1.0)),
            ("top5", within(top5.1, 0.0, 1.0)),
        ]),
    }
}
