//! The tables of `gamelab entropy`.

use crate::Result;
use crate::cli::Console;
use crate::cli::common::joined;
use crate::lab::Estimate;
use crate::lab::entropy::{Figures, GuessFigures, GuessReport, Report};
use crate::records::Subject;
use crate::report::{Document, Format, Table, keyed};

/// The figures of a row in CSV.
pub(in crate::cli) const FIGURES: &str = "games moves misses mean_moves± legal_moves± branching_factor± log10_positions \
    entropy± entropy_top5± top1± top5± mean_rank± mean_log_evidence± complexity±";
const GUESS_FIGURES: &str = "people games positions moves misses by_guess.0 by_guess.1 by_guess.2 by_guess.3 by_guess.4 \
    entropy entropy_top5± top1± top5± mean_rank branching_factor distinct_moves";

/// One figure of one row.
pub(in crate::cli) struct Column {
    title: &'static str,
    value: Option<f64>,
    interval: Option<Estimate>,
    style: Style,
}

#[derive(Clone, Copy)]
enum Style {
    Decimals(usize),
    Percent,
}

impl Column {
    fn plain(title: &'static str, value: f64, style: Style) -> Column {
        Column::estimate(title, Some(value), None, style)
    }

    fn count(title: &'static str, count: u64) -> Column {
        Column::plain(title, count as f64, Style::Decimals(0))
    }

    fn estimate(title: &'static str, value: Option<f64>, interval: Option<Estimate>, style: Style) -> Column {
        Column { title, value, interval, style }
    }

    fn text(&self) -> String {
        let (scale, decimals, unit) = match self.style {
            Style::Decimals(decimals) => (1.0, decimals, ""),
            Style::Percent => (100.0, 1, "%"),
        };
        let margin = self.interval.map(|interval| (interval.high - interval.mean).max(interval.mean - interval.low));
        let margin = margin.map_or(String::new(), |margin| format!(" ± {:.decimals$}", margin * scale));
        self.value.map_or("-".into(), |value| format!("{:.decimals$}{unit}{margin}", value * scale))
    }
}

/// The figures of the predictor, and those of the games whoever guesses.
pub(in crate::cli) fn columns(row: &Figures) -> [Vec<Column>; 2] {
    use Style::{Decimals, Percent};
    let of = &row.intervals;
    let predictor = vec![
        Column::estimate("H", row.entropy, of.entropy, Decimals(3)),
        Column::estimate("H from top 5", row.entropy_top5, of.entropy_top5, Decimals(3)),
        Column::estimate("top 1", row.top1, of.top1, Percent),
        Column::estimate("top 5", row.top5, of.top5, Percent),
        Column::estimate("mean rank", row.mean_rank, of.mean_rank, Decimals(1)),
        Column::estimate("log-evidence", row.mean_log_evidence, of.mean_log_evidence, Decimals(2)),
        Column::estimate("n × H", row.complexity, of.complexity, Decimals(1)),
    ];
    let games = vec![
        Column::count("games", row.games),
        Column::count("moves", row.moves),
        Column::estimate("length n", row.mean_moves, of.mean_moves, Decimals(1)),
        Column::estimate("legal moves", row.legal_moves, of.legal_moves, Decimals(1)),
        Column::estimate("s", row.branching_factor, of.branching_factor, Decimals(1)),
        Column::plain("log10 positions ≤", row.log10_positions, Decimals(1)),
    ];
    [predictor, games]
}

/// Rows that each begin with labels, under `titles`.
pub(in crate::cli) fn table(titles: &[&str], rows: Vec<(Vec<String>, Vec<Column>)>) -> Table {
    let first = rows.iter().take(1).flat_map(|(_, columns)| columns);
    let mut table = Table::new(titles.iter().copied().chain(first.map(|column| column.title)));
    for (labels, columns) in rows {
        table.row(labels.into_iter().chain(columns.iter().map(Column::text)));
    }
    table
}

fn group(name: &Option<String>) -> String {
    name.clone().unwrap_or("all".into())
}

pub(super) fn show_figures(report: &Report, group_by: Option<&str>, console: &Console) -> Result<()> {
    let titles: Vec<&str> = ["predictor"].into_iter().chain(group_by).collect();
    let labels = |row: &Figures| [row.predictor.clone(), group(&row.group)][..titles.len()].to_vec();
    let (mut of_predictors, mut of_games) = (Vec::new(), Vec::new());
    let groups = report.rows.iter().position(|row| row.group.is_none()).unwrap_or(0) + 1;
    let has_misses = report.rows.iter().any(|row| row.misses > 0);
    for (index, row) in report.rows.iter().enumerate() {
        let [mut predictor, games] = columns(row);
        predictor.extend(has_misses.then(|| Column::count("misses", row.misses)));
        of_predictors.push((labels(row), predictor));
        of_games.extend((index < groups).then(|| (labels(row).split_off(1), games)));
    }
    let tables = [table(&titles[1..], of_games), table(&titles, of_predictors)];
    let rows = keyed(&format!("predictor group {FIGURES}"), &report.rows);
    console.emit_document(report, &rows, &Document::of_tables(tables))
}

pub(super) fn show_guesses(report: &GuessReport, console: &Console) -> Result<()> {
    if console.format == Format::Csv {
        return console.emit(report, &keyed(&format!("predictor group {GUESS_FIGURES}"), &report.rows));
    }
    let row = |row: &GuessFigures| {
        let mut columns = vec![Column::count("people", row.people), Column::count("positions", row.positions)];
        let places = ["1st", "2nd", "3rd", "4th", "5th"].into_iter().zip(row.by_guess);
        columns.extend(places.map(|(title, share)| Column::plain(title, share, Style::Percent)));
        columns.extend([
            Column::plain("missed", 1.0 - row.top5, Style::Percent),
            Column::estimate("H from top 5", Some(row.entropy_top5), row.intervals["entropy_top5"], Style::Decimals(2)),
            Column::plain("distinct moves", row.distinct_moves, Style::Decimals(1)),
        ]);
        (vec![group(&row.group)], columns)
    };
    console.emit(report, &table(&["strength"], report.rows.iter().map(row).collect()))
}

pub(super) fn show_decoded(subject: &Subject, games: u64, console: &Console) -> Result<()> {
    let rows = vec![(Vec::new(), vec![Column::count("games decoded", games)])];
    console.emit_row(&joined(subject, serde_json::json!({ "games": games })), "name params games", &table(&[], rows))
}
