//! A document for a terminal, or as Markdown.

use super::{Block, Document};
use crate::report::table::{markdown, one_line};
use crate::report::{Format, Table};

/// Some lines, and what sets them apart from their neighbours.
struct Passage {
    kind: Kind,
    text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Heading,
    Note,
    Finding,
    Other,
}

impl Document {
    /// As Markdown if that is the format, and otherwise for a terminal. It has no line break at its end.
    pub fn render(&self, format: Format) -> String {
        let mut writer = Writer { is_markdown: format == Format::Markdown, passages: Vec::new() };
        writer.add(self, false);
        let mut text = String::new();
        for (at, passage) in writer.passages.iter().enumerate() {
            text += match (at.checked_sub(1).map(|before| writer.passages[before].kind), passage.kind) {
                (None, _) => "",
                (Some(Kind::Finding), Kind::Finding) => "\n",
                (Some(Kind::Heading), _) | (Some(Kind::Note), Kind::Note) if !writer.is_markdown => "\n",
                _ => "\n\n",
            };
            text += passage.text.trim_end();
        }
        text
    }
}

struct Writer {
    is_markdown: bool,
    passages: Vec<Passage>,
}

impl Writer {
    fn words(&self, text: &str) -> String {
        if self.is_markdown { markdown(text, "_#!") } else { one_line(text) }
    }

    fn heading(&self, marks: &str, text: &str) -> String {
        format!("{}{}", if self.is_markdown { marks } else { "" }, self.words(text))
    }

    /// A terminal indents what is in a section.
    fn add(&mut self, document: &Document, in_section: bool) {
        let indent = if in_section && !self.is_markdown { "  " } else { "" };
        for block in &document.0 {
            let (kind, text) = match block {
                Block::Title(title) => (Kind::Heading, self.heading("# ", title)),
                Block::Section(title, inner) | Block::Folded(title, inner) => {
                    self.passages.push(Passage { kind: Kind::Heading, text: self.heading("## ", title) });
                    self.add(inner, true);
                    continue;
                }
                Block::Panels(panels) => {
                    panels.iter().for_each(|panel| self.add(panel, in_section));
                    continue;
                }
                Block::Note(text) => (Kind::Note, format!("{indent}{}", self.words(text))),
                Block::Finding { is_problem, evidence, text } => {
                    let mark = if *is_problem && !self.is_markdown { '!' } else { '-' };
                    let evidence = evidence.map(|evidence| format!("{evidence}. ")).unwrap_or_default();
                    (Kind::Finding, format!("{indent}{mark} {evidence}{}", self.words(text)))
                }
                Block::Table(table) | Block::Figures(table) if self.is_markdown => {
                    (Kind::Other, table.render(Format::Markdown))
                }
                Block::Table(table) if !in_section => (Kind::Other, table.render(Format::Table)),
                Block::Table(table) => (Kind::Other, indented(table, 0)),
                Block::Figures(table) => (Kind::Other, indented(table, 1)),
                Block::Plot(title, plot) if self.is_markdown => (Kind::Other, format!("```text\n  {title}\n{plot}```")),
                Block::Plot(title, plot) => (Kind::Other, format!("  {title}\n{plot}")),
                Block::About(..) | Block::Cards(_) | Block::Markup(_) => continue,
            };
            self.passages.push(Passage { kind, text });
        }
    }
}

/// Columns that line up from one section to the next, without the first `skipped` rows.
fn indented(table: &Table, skipped: usize) -> String {
    let rows: Vec<Vec<String>> =
        table.lines().skip(skipped).map(|row| row.iter().map(|cell| one_line(cell)).collect()).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| match column {
            0 => format!("{cell:<0$}", width(0).max(15)),
            1 => format!("{cell:>0$}", width(1).max(7)),
            _ => format!("{cell:<0$}", width(column).max(if column == 2 { 16 } else { 0 })),
        });
        format!("  {}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
