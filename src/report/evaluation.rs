//! The report of an evaluation.

use super::document::{Block, Card, Document};
use super::numbers::{interval, method, settings, value};
use super::sections::sections;
use super::{Chart, Format, Table};
use crate::lab::{Estimate, Evaluation, FIGURES, Figure};
use std::fmt;

/// The figures at the top of the page, where they were measured.
const HEADLINES: [&str; 6] = ["interest", "first", "draw", "moves", "late_drop", "over_weak"];

/// What `gamelab eval` prints.
pub(crate) fn evaluation_text(evaluation: &Evaluation, format: Format) -> String {
    match format {
        Format::Json => json(evaluation),
        Format::Csv => spreadsheet([evaluation]).render(format),
        Format::Table | Format::Markdown => {
            let settings =
                if evaluation.params.is_empty() { String::new() } else { format!(" ({})", settings(evaluation)) };
            let mut blocks = vec![Block::Title(evaluation.name.clone() + &settings)];
            blocks.extend(report(evaluation, None));
            Document(blocks).render(format)
        }
    }
}

/// The report that `gamelab eval` prints.
impl fmt::Display for Evaluation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&evaluation_text(self, Format::Table))
    }
}

/// It goes through a `Value`, so that each type's serialiser is compiled once.
pub(crate) fn json(data: &impl serde::Serialize) -> String {
    format!("{:#}", serde_json::json!(data))
}

/// A row for each evaluation, with three columns for each figure.
pub(super) fn spreadsheet<'a>(evaluations: impl IntoIterator<Item = &'a Evaluation>) -> Table {
    let facts = ["name", "params", "players", "rollout_players", "games", "rollouts", "seed"].map(String::from);
    let figures = FIGURES.iter().flat_map(|figure| ["", ".low", ".high"].map(|end| format!("{}{end}", figure.key)));
    let row = |evaluation: &Evaluation| {
        let method = &evaluation.method;
        let texts =
            [evaluation.name.clone(), settings(evaluation), method.players.join(","), method.rollout_players.join(",")];
        let sizes = [method.games.to_string(), method.rollouts.to_string(), method.seed.to_string()];
        let cells = |it: Estimate| [it.mean, it.low, it.high].map(|value| value.to_string());
        let figures = FIGURES.iter().flat_map(|figure| (figure.read)(evaluation).map(cells).unwrap_or_default());
        texts.into_iter().chain(sizes).chain(figures).collect::<Vec<_>>()
    };
    Table::new(facts.into_iter().chain(figures)).with_rows(evaluations.into_iter().map(row))
}

/// All that follows the title. A page, which has charts, has the findings at its top. A terminal has them at its end,
/// where its reader looks first.
pub(super) fn report(evaluation: &Evaluation, charts: Option<&[Chart]>) -> Vec<Block> {
    let card = |name: &&str| {
        let &Figure { label, meaning, unit, read, .. } = Figure::named(name).ok()?;
        read(evaluation).map(|it| Card { label, meaning, value: value(it, unit), interval: interval(it, unit) })
    };
    let mut blocks = vec![
        Block::Note(method(&evaluation.method)),
        Block::Note("Each figure is followed by its 95% interval.".into()),
        Block::Cards(HEADLINES.iter().filter_map(card).collect()),
    ];
    let findings =
        evaluation.findings.iter().map(|it| Block::Finding { is_problem: it.problem, text: it.text.clone() });
    let none = evaluation.findings.is_empty().then(|| Block::Note("None that these figures support.".into()));
    let mut sections = sections(evaluation, charts.unwrap_or_default());
    let place = if charts.is_some() { 0 } else { sections.len() };
    sections.insert(place, Block::Section("Findings".into(), findings.chain(none).collect()));
    blocks.extend(sections);
    blocks
}
