//! An invention as text and as files, and the page of any study.

use super::comparison::{comparison_text, summary};
use super::document::{Block, Document};
use super::evaluation::json;
use super::numbers::count;
use super::{Format, Table, comparison_html, evaluation_html};
use crate::lab::invent::Invention;
use crate::lab::study::{Conclusion, Study};
use crate::{Error, Result, Source, files};
use std::fmt;
use std::path::{Path, PathBuf};

/// What became of the variants, in sentences.
fn funnel(invention: &Invention) -> Vec<String> {
    let Invention { family, size, screened, survivors, winners, .. } = invention;
    let screened = count(*screened as u64);
    let survivors = survivors.iter().map(|&number| count(number as u64)).collect::<Vec<_>>().join(", then ");
    let size = if *size == u64::MAX { "countless".into() } else { count(*size) };
    let dropped = invention.dropped.iter().map(|(flaw, &number)| (flaw.as_str(), number));
    let dropped = dropped.chain([("failed", winners.failures.len())]).filter(|&(_, number)| number > 0);
    let dropped: Vec<String> = dropped.map(|(flaw, number)| format!("{} {flaw}", count(number as u64))).collect();
    let required: Vec<String> = invention.require.iter().map(ToString::to_string).collect();
    let finalists = winners.variants.len() + invention.unconfirmed.len();
    let mut lines = vec![format!("Screened {screened} of the {size} variants of {family}.")];
    lines.extend((!required.is_empty()).then(|| format!("Required: {}.", required.join(", "))));
    lines.extend((!dropped.is_empty()).then(|| format!("Dropped: {}.", dropped.join(", "))));
    lines.push(format!("Measured ever more closely: {survivors}, and {finalists} in full on a fresh seed."));
    lines.extend(invention.unconfirmed.iter().map(|it| format!("Not confirmed ({}): {}.", it.label, it.error)));
    lines
}

/// What `gamelab invent` prints.
pub(crate) fn invention_text(invention: &Invention, format: Format) -> String {
    let winners = &invention.winners;
    match format {
        Format::Json => return json(invention),
        Format::Csv => return comparison_text(winners, format),
        Format::Table | Format::Markdown => {}
    }
    let mut document: Document = funnel(invention).into_iter().map(Block::Note).collect();
    if !winners.variants.is_empty() {
        let row = |name: &String| {
            let values =
                winners.variants.iter().map(|it| it.params.get(name).map(ToString::to_string).unwrap_or_default());
            [name.clone()].into_iter().chain(values).collect::<Vec<_>>()
        };
        let heading = ["Parameter"].into_iter().chain(winners.labels.iter().map(String::as_str));
        document.0.push(Block::Table(Table::new(heading).with_rows(invention.varied.iter().map(row))));
        document.0.extend(summary(winners));
    }
    document.render(format)
}

/// The report that `gamelab invent` prints.
impl fmt::Display for Invention {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&invention_text(self, Format::Table))
    }
}

/// Writes the winners as variant files, with the family that they extend and a ranked report, and gives the paths.
///
/// No file is written over. If one of that name holds something else, the new one gets a number after its name.
pub fn save_invention(invention: &Invention, family: &Source, folder: &Path) -> Result<Vec<PathBuf>> {
    let Some(best) = invention.winners.labels.first() else { return Ok(Vec::new()) };
    files::make_folder(folder)?;
    let differs = |name: &str, text: &str| {
        let path = folder.join(name);
        let holds_it = || files::read_at_most(&path, text.len() as u64).is_ok_and(|bytes| bytes == text.as_bytes());
        path.symlink_metadata().is_ok() && !(path.is_file() && holds_it())
    };
    let report = format!("# Invented variants\n\n{}\n", invention_text(invention, Format::Markdown));
    for number in 1..=u16::MAX {
        let suffix = if number == 1 { String::new() } else { format!("_{number}") };
        let mut texts = invention.files(family, &suffix)?;
        texts.insert(format!("{best}_report{suffix}.md"), report.clone());
        if texts.iter().all(|(name, text)| !differs(name, text)) {
            let write = |(name, text): (String, String)| {
                let path = folder.join(name);
                if path.exists() { Ok(path) } else { files::write_new(&path, &text).map(|()| path) }
            };
            return texts.into_iter().map(write).collect();
        }
    }
    Err(Error::new(format!("{} has no free name for {best}", folder.display())))
}

/// The page for what a study found. `command` is shown as the way to repeat it, unless it is empty.
pub fn conclusion_html(study: &Study, conclusion: &Conclusion, command: &str) -> Result<String> {
    let open = |label: &str| study.open(conclusion, label);
    match conclusion {
        Conclusion::Evaluation(evaluation) => {
            open("").and_then(|(game, start)| evaluation_html(&game, &start, evaluation, command))
        }
        Conclusion::Comparison(comparison) => comparison_html(comparison, open, command),
        Conclusion::Invention(invention) if invention.winners.variants.is_empty() => {
            Err(Error::new("no variant won, so there is no page"))
        }
        Conclusion::Invention(invention) => comparison_html(&invention.winners, open, command),
    }
}
