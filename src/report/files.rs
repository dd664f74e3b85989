//! Tells the pages and pictures that gamelab wrote from any others, by how they begin and end.

use crate::files::{Kind, read_at_most};
use crate::limits;
use std::path::Path;

const SVG: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\" ";

pub(crate) const PAGE_FILE: Kind = Kind {
    holds: "a report that gamelab wrote",
    is_records: false,
    is_own: |path| has(path, "<!doctype html>", &[" · gamelab</title>", "<footer>Measured by gamelab "], "</html>"),
};

pub(crate) const CHART_FILE: Kind = Kind {
    holds: "a chart that gamelab drew",
    is_records: false,
    is_own: |path| has(path, &format!("{SVG}viewBox="), &[super::markup::LETTERING], "</svg>"),
};

pub(crate) const TREE_FILE: Kind = Kind {
    holds: "a search tree that gamelab drew",
    is_records: false,
    is_own: |path| has(path, &format!("{SVG}width="), &[", with values for the first seat</title>"], "</svg>"),
};

fn has(path: &Path, start: &str, marks: &[&str], end: &str) -> bool {
    let Ok(Ok(text)) = read_at_most(path, limits::PICTURE_BYTES).map(String::from_utf8) else { return false };
    text.starts_with(start)
        && marks.iter().all(|mark| text.contains(mark))
        && text.split_once(end).is_some_and(|(_, after)| after.trim().is_empty())
}
