//! Rows of text in each output format.

use crate::printable::steers;
use comfy_table::{CellAlignment, presets};

/// The forms that results can take on standard output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Table,
    Json,
    Csv,
    Markdown,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

/// Text that cannot move a terminal's cursor or break a row.
pub(super) fn one_line(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || steers(letter), " ")
}

/// Text that a spreadsheet will not take for a formula.
fn csv_cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err() && text != "-";
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// Text on one line that Markdown will not act on. `more` are the signs that matter outside a table.
pub(super) fn markdown(text: &str, more: &str) -> String {
    let mut escaped = String::new();
    for letter in one_line(text).chars() {
        if "\\`*[]<>|&~".contains(letter) || more.contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl ToString>) -> Table {
        Table { header: header.into_iter().map(|cell| cell.to_string()).collect(), rows: Vec::new() }
    }

    /// Adds a row, padded with empty cells to the header's width.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl ToString>) -> &mut Table {
        let mut row: Vec<String> = cells.into_iter().map(|cell| cell.to_string()).collect();
        row.resize(self.header.len().max(row.len()), String::new());
        self.rows.push(row);
        self
    }

    pub fn with_rows(mut self, rows: impl IntoIterator<Item = impl IntoIterator<Item = impl ToString>>) -> Table {
        rows.into_iter().for_each(|row| _ = self.row(row));
        self
    }

    /// The header, and then each row.
    pub(super) fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        std::iter::once(&self.header).chain(&self.rows)
    }

    fn holds_numbers(&self, column: usize) -> bool {
        let mut filled = self.rows.iter().map(|row| row[column].as_str()).filter(|cell| !cell.is_empty()).peekable();
        filled.peek().is_some() && filled.all(|cell| cell.trim_end_matches('%').parse::<f64>().is_ok())
    }

    /// The table, with no line break at its end. JSON has no tables, and gets the plain form.
    pub fn render(&self, format: Format) -> String {
        let text = match format {
            Format::Csv => {
                let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
                self.lines().for_each(|row| {
                    writer.write_record(row.iter().map(|cell| csv_cell(cell))).expect("memory can be written to")
                });
                String::from_utf8_lossy(&writer.into_inner().expect("memory can be written to")).into_owned()
            }
            Format::Markdown => {
                let line = |row: &Vec<String>| {
                    format!("| {} |\n", row.iter().map(|cell| markdown(cell, "")).collect::<Vec<_>>().join(" | "))
                };
                let rule: String = (0..self.header.len())
                    .map(|column| if self.holds_numbers(column) { "--:|" } else { "---|" })
                    .collect();
                format!("{}|{rule}\n{}", line(&self.header), self.rows.iter().map(line).collect::<String>())
            }
            Format::Table | Format::Json => {
                let mut table = comfy_table::Table::new();
                table
                    .load_style(presets::NOTHING)
                    .add_rows(self.lines().map(|row| row.iter().map(|cell| one_line(cell)).collect::<Vec<_>>()));
                for (index, column) in table.column_iter_mut().enumerate().take(self.header.len()) {
                    column.set_padding((0, 2));
                    column.set_cell_alignment(if self.holds_numbers(index) {
                        CellAlignment::Right
                    } else {
                        CellAlignment::Left
                    });
                }
                table.trim_fmt()
            }
        };
        text.trim_end_matches('\n').to_owned()
    }
}
