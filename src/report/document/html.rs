//! A document as the body of a page.

use super::{Block, Card, Document};
use crate::report::Table;
use crate::report::markup::escape;

impl Document {
    pub(in crate::report) fn html(&self) -> String {
        self.0.iter().map(block).collect()
    }
}

fn block(block: &Block) -> String {
    match block {
        Block::Title(title) => format!("<h1>{}</h1>\n", escape(title)),
        Block::Section(title, inner) => format!("<h2>{}</h2>\n{}", escape(title), inner.html()),
        Block::About(about, settings) => {
            format!("<p class=\"about\">{} <code>{}</code></p>\n", escape(about), escape(settings))
        }
        Block::Note(text) => paragraph("note", text),
        Block::Finding { is_problem, evidence, text } => {
            let class = if *is_problem { "problem" } else { "remark" };
            let evidence = evidence.map(|evidence| format!("<b>{evidence}.</b> ")).unwrap_or_default();
            format!("<p class=\"{class}\">{evidence}{}</p>\n", escape(text))
        }
        Block::Table(rows) | Block::Figures(rows) => table(rows),
        Block::Plot(..) => String::new(),
        Block::Cards(cards) => format!("<div class=\"cards\">\n{}</div>\n", cards.iter().map(card).collect::<String>()),
        Block::Markup(markup) => markup.clone(),
        Block::Panels(panels) => {
            let panels: String = panels.iter().map(|panel| format!("<div>\n{}</div>\n", panel.html())).collect();
            format!("<div class=\"panels\">\n{panels}</div>\n")
        }
        Block::Folded(title, inner) => {
            format!("<details><summary>{}</summary>\n{}</details>\n", escape(title), inner.html())
        }
    }
}

fn paragraph(class: &str, text: &str) -> String {
    format!("<p class=\"{class}\">{}</p>\n", escape(text))
}

fn card(Card { label, meaning, value, interval }: &Card) -> String {
    let [label, meaning, value, interval] = [*label, meaning, value, interval].map(escape);
    format!("<div title=\"{meaning}\">{label}<b>{value}</b><small>{interval}</small></div>\n")
}

fn table(table: &Table) -> String {
    let line = |(index, row): (usize, &Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        format!("<tr>{}</tr>\n", row.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect::<String>())
    };
    format!("<div class=\"table\"><table>\n{}</table></div>\n", table.lines().enumerate().map(line).collect::<String>())
}
