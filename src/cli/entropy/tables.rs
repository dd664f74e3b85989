//! The tables of `gamelab entropy`.

use crate::Result;
use crate::cli::Console;
use crate::lab::Estimate;
use crate::lab::entropy::{Figures, GuessFigures, GuessReport, Report};
use crate::report::{Format, Table};

/// One figure of one row.
pub(in crate::cli) struct Column {
    /// Its key in JSON and CSV.
    key: &'static str,
    title: &'static str,
    value: Option<f64>,
    /// `None` for a figure that never has one.
    interval: Option<Option<Estimate>>,
    style: Style,
}

#[derive(Clone, Copy)]
enum Style {
    Decimals(usize),
    Percent,
}

impl Column {
    fn plain(key: &'static str, title: &'static str, value: f64, style: Style) -> Column {
        Column { key, title, value: Some(value), interval: None, style }
    }

    fn count(key: &'static str, count: u64) -> Column {
        Column::plain(key, key, count as f64, Style::Decimals(0))
    }

    fn estimate(
        key: &'static str,
        title: &'static str,
        value: Option<f64>,
        interval: Option<Estimate>,
        style: Style,
    ) -> Column {
        Column { key, title, value, interval: Some(interval), style }
    }

    fn text(&self) -> String {
        let (scale, decimals, unit) = match self.style {
            Style::Decimals(decimals) => (1.0, decimals, ""),
            Style::Percent => (100.0, 1, "%"),
        };
        let margin =
            self.interval.flatten().map(|interval| (interval.high - interval.mean).max(interval.mean - interval.low));
        let margin = margin.map_or(String::new(), |margin| format!(" ± {:.decimals$}", margin * scale));
        self.value.map_or("-".into(), |value| format!("{:.decimals$}{unit}{margin}", value * scale))
    }

    /// Its titles and values in CSV.
    fn fields(&self) -> Vec<(String, String)> {
        let field = |suffix: &str, value: Option<f64>| {
            (format!("{}{suffix}", self.key), value.map_or(String::new(), |value| value.to_string()))
        };
        let ends = self
            .interval
            .map(|interval| [field("_low", interval.map(|it| it.low)), field("_high", interval.map(|it| it.high))]);
        [field("", self.value)].into_iter().chain(ends.into_iter().flatten()).collect()
    }
}

/// The figures of the predictor, and those of the games whoever guesses.
pub(in crate::cli) fn columns(row: &Figures) -> [Vec<Column>; 2] {
    use Style::{Decimals, Percent};
    let of = &row.intervals;
    let predictor = vec![
        Column::estimate("entropy", "H", row.entropy, of.entropy, Decimals(3)),
        Column::estimate("entropy_top5", "H from top 5", row.entropy_top5, of.entropy_top5, Decimals(3)),
        Column::estimate("top1", "top 1", row.top1, of.top1, Percent),
        Column::estimate("top5", "top 5", row.top5, of.top5, Percent),
        Column::estimate("mean_rank", "mean rank", row.mean_rank, of.mean_rank, Decimals(1)),
        Column::estimate("mean_log_evidence", "log-evidence", row.mean_log_evidence, of.mean_log_evidence, Decimals(2)),
        Column::estimate("complexity", "n × H", row.complexity, of.complexity, Decimals(1)),
    ];
    let games = vec![
        Column::count("games", row.games),
        Column::count("moves", row.moves),
        Column::estimate("length", "length n", row.length, of.length, Decimals(1)),
        Column::estimate("legal_moves", "legal moves", row.legal_moves, of.legal_moves, Decimals(1)),
        Column::estimate("branching_factor", "s", row.branching_factor, of.branching_factor, Decimals(1)),
        Column::plain("log10_positions", "log10 positions ≤", row.log10_positions, Decimals(1)),
    ];
    [predictor, games]
}

/// Rows that each begin with labels, under `titles`. CSV has plain numbers, and a column for each end of an interval.
pub(in crate::cli) fn table(titles: &[&str], rows: Vec<(Vec<String>, Vec<Column>)>, format: Format) -> Table {
    let fields = |columns: &[Column]| -> Vec<(String, String)> {
        match format {
            Format::Csv => columns.iter().flat_map(Column::fields).collect(),
            _ => columns.iter().map(|column| (column.title.into(), column.text())).collect(),
        }
    };
    let first = rows.first().map_or(Vec::new(), |(_, columns)| fields(columns));
    let mut table =
        Table::new(titles.iter().map(|title| title.to_string()).chain(first.into_iter().map(|(title, _)| title)));
    for (labels, columns) in rows {
        table.row(labels.into_iter().chain(fields(&columns).into_iter().map(|(_, value)| value)));
    }
    table
}

fn group(name: &Option<String>) -> String {
    name.clone().unwrap_or("all".into())
}

pub(super) fn show_figures(report: &Report, group_by: Option<&str>, console: &Console) -> Result<()> {
    let titles: Vec<&str> = ["predictor"].into_iter().chain(group_by).collect();
    let labels = |row: &Figures| [row.predictor.clone(), group(&row.group)][..titles.len()].to_vec();
    if matches!(console.format, Format::Csv | Format::Json) {
        let whole = |row: &Figures| (labels(row), columns(row).into_iter().rev().flatten().collect());
        return console.emit(report, &table(&titles, report.rows.iter().map(whole).collect(), console.format));
    }
    let (mut of_predictors, mut of_games) = (Vec::new(), Vec::new());
    let groups = report.rows.iter().position(|row| row.group.is_none()).unwrap_or(0) + 1;
    for (index, row) in report.rows.iter().enumerate() {
        let [predictor, games] = columns(row);
        of_predictors.push((labels(row), predictor));
        of_games.extend((index < groups).then(|| (labels(row).split_off(1), games)));
    }
    let tables = [table(&titles[1..], of_games, console.format), table(&titles, of_predictors, console.format)];
    console.print(&tables.map(|table| table.render(console.format)).join("\n\n"));
    Ok(())
}

pub(super) fn show_guesses(report: &GuessReport, console: &Console) -> Result<()> {
    let row = |row: &GuessFigures| {
        let mut columns = vec![Column::count("people", row.people), Column::count("positions", row.positions)];
        let places = [("guess1", "1st"), ("guess2", "2nd"), ("guess3", "3rd"), ("guess4", "4th"), ("guess5", "5th")];
        columns.extend(
            places
                .into_iter()
                .zip(row.by_guess)
                .map(|((key, title), share)| Column::plain(key, title, share, Style::Percent)),
        );
        columns.extend([
            Column::plain("missed", "missed", row.missed, Style::Percent),
            Column::estimate(
                "entropy_top5",
                "H from top 5",
                Some(row.entropy_top5),
                row.intervals["entropy_top5"],
                Style::Decimals(2),
            ),
            Column::plain("distinct_moves", "distinct moves", row.distinct_moves, Style::Decimals(1)),
        ]);
        (vec![group(&row.group)], columns)
    };
    console.emit(report, &table(&["strength"], report.rows.iter().map(row).collect(), console.format))
}

pub(super) fn show_decoded(games: u64, console: &Console) -> Result<()> {
    let rows = vec![(Vec::new(), vec![Column::plain("games", "games decoded", games as f64, Style::Decimals(0))])];
    console.emit(&serde_json::json!({ "games": games }), &table(&[], rows, console.format))
}
