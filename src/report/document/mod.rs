//! What a report says, apart from whether it is written as text, Markdown or HTML.
//!
//! Every string is plain text, and may be a user's. Each format escapes it in its own way.

mod html;
mod text;

use super::Table;

/// A whole report, or some blocks of one.
#[derive(Default)]
pub(crate) struct Document(pub(super) Vec<Block>);

pub(super) enum Block {
    Title(String),
    Section(String, Document),
    /// What a game's file says of it, and its settings. Only a page shows it.
    About(String, String),
    Note(String),
    Finding {
        is_problem: bool,
        evidence: Option<&'static str>,
        text: String,
    },
    Table(Table),
    /// A table that needs no heading row in a terminal.
    Figures(Table),
    /// A title, and a chart drawn in characters. A page has pictures in its place.
    Plot(&'static str, String),
    /// The chief figures, in large type. Only a page shows them.
    Cards(Vec<Card>),
    /// SVG or HTML that is escaped already. Only a page shows it.
    Markup(String),
    /// Side by side on a page, and one after another elsewhere.
    Panels(Vec<Document>),
    /// A section that a page keeps folded.
    Folded(String, Document),
}

pub(super) struct Card {
    pub label: &'static str,
    pub meaning: &'static str,
    pub value: String,
    pub interval: String,
}

impl FromIterator<Block> for Document {
    fn from_iter<T: IntoIterator<Item = Block>>(blocks: T) -> Document {
        Document(blocks.into_iter().collect())
    }
}

impl Document {
    pub fn of_tables(tables: impl IntoIterator<Item = Table>) -> Document {
        tables.into_iter().map(Block::Table).collect()
    }
}
