//! A match's results as tables.

use super::Table;
use super::document::{Block, Document};
use crate::lab::{Estimate, MatchReport, Standing};

/// For people: the standings, and then a summary of two players or the pairs of a round robin.
pub(crate) fn match_document(report: &MatchReport) -> Document {
    let details = if report.players.len() == 2 { summary(report) } else { pairs(report) };
    let title = format!("{}: {} games, seats alternating, with 95% intervals", report.name, report.games);
    Document(vec![Block::Note(title), Block::Table(standings(report)), Block::Table(details)])
}

/// For spreadsheets: a row of plain numbers for each pair.
pub(crate) fn match_rows(report: &MatchReport) -> Table {
    let counts = ["player", "opponent", "wins", "losses", "draws", "unfinished", "distinct_games"].map(String::from);
    let figures = ["win_share", "elo", "length.moves", "length.turns"]
        .map(|name| ["", ".low", ".high"].map(|end| format!("{name}{end}")));
    let mut table = Table::new(counts.into_iter().chain(figures.into_iter().flatten()));
    for pair in &report.pairings {
        let names = pair.indices.map(|player| label(report, player));
        let counts =
            [pair.wins[0], pair.wins[1], pair.draws, pair.unfinished, pair.distinct_games].map(|n| n.to_string());
        let figures = [pair.win_share, pair.elo, pair.length.moves, pair.length.turns].into_iter().flat_map(|figure| {
            let ends = figure.map_or([f64::NAN; 3], |figure| [figure.mean, figure.low, figure.high]);
            ends.map(|end| if end.is_finite() { end.to_string() } else { String::new() })
        });
        table.row(names.into_iter().chain(counts).chain(figures));
    }
    table
}

fn standings(report: &MatchReport) -> Table {
    let rated = report.players.len() > 2;
    let searched = report.standings.iter().any(|standing| standing.nodes_per_game.is_some());
    let headings = ["player", "wins", "losses", "draws", "wins without draws"].into_iter();
    let mut table = Table::new(headings.chain(rated.then_some("Elo")).chain(searched.then_some("nodes a game")));
    let mut order: Vec<(usize, &Standing)> = report.standings.iter().enumerate().collect();
    let rating = |standing: &Standing| standing.rating.map_or(f64::MIN, |rating| rating.mean);
    order.sort_by(|a, b| rating(b.1).total_cmp(&rating(a.1)));
    for (index, standing) in order {
        let counts = [standing.wins, standing.losses, standing.draws].map(|count| count.to_string());
        let nodes = standing.nodes_per_game.map_or(NONE.into(), |nodes| format!("{nodes:.0}"));
        let cells = [label(report, index)].into_iter().chain(counts).chain([share(standing.win_share)]);
        table.row(cells.chain(rated.then(|| elo(standing.rating))).chain(searched.then_some(nodes)));
    }
    table
}

fn summary(report: &MatchReport) -> Table {
    let pair = &report.pairings[0];
    let by_first: u64 = pair.wins_as_first.iter().sum();
    let by_second = pair.wins.iter().sum::<u64>() - by_first;
    let mut table = Table::new(["figure", "value"]);
    table.row([format!("Elo difference, for {}", label(report, 0)), elo(report.elo)]);
    table.row(["length in moves".into(), length(report.length.moves)]);
    table.row(["wins by seat".into(), format!("{by_first} first, {by_second} second")]);
    table.row(["unfinished".into(), report.unfinished.to_string()]);
    table
}

fn pairs(report: &MatchReport) -> Table {
    let mut table = Table::new(["player", "opponent", "won-lost-drawn", "Elo difference", "length in moves"]);
    for pair in &report.pairings {
        let [player, opponent] = pair.indices.map(|player| label(report, player));
        let results = format!("{}-{}-{}", pair.wins[0], pair.wins[1], pair.draws);
        table.row([player, opponent, results, elo(pair.elo), length(pair.length.moves)]);
    }
    table
}

/// A player's name, with its place in the list if another has the same.
fn label(report: &MatchReport, index: usize) -> String {
    let name = &report.players[index];
    let shared = report.players.iter().filter(|other| *other == name).count() > 1;
    if shared { format!("{name} #{}", index + 1) } else { name.clone() }
}

const NONE: &str = "-";

fn share(figure: Option<Estimate>) -> String {
    let percent = figure.map(|figure| figure.map(|share| 100.0 * share));
    percent.map_or(NONE.into(), |Estimate { mean, low, high }| format!("{mean:.1}% ({low:.1} to {high:.1})"))
}

fn length(figure: Option<Estimate>) -> String {
    figure.map_or(NONE.into(), |Estimate { mean, low, high }| format!("{mean:.1} ({low:.1} to {high:.1})"))
}

fn elo(figure: Option<Estimate>) -> String {
    let Some(Estimate { mean, low, high }) = figure.map(|figure| figure.map(|points| points.round() + 0.0)) else {
        return NONE.into();
    };
    match mean {
        f64::INFINITY => format!("above {low:+}"),
        f64::NEG_INFINITY => format!("below {high:+}"),
        _ if high.is_infinite() => format!("{mean:+} (above {low:+})"),
        _ if low.is_infinite() => format!("{mean:+} (below {high:+})"),
        _ => format!("{mean:+} ({low:+} to {high:+})"),
    }
}
