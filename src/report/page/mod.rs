//! The HTML report: one page that needs no other file.

use super::board_svg::film;
use super::charts::{comparison_charts, evaluation_charts, sample_chances};
use super::comparison::{all_figures, notes, order, overview};
use super::markup::escape;
use super::numbers::{interval, method, settings, value};
use super::outline::{Rows, sections};
use crate::Result;
use crate::board::Cell;
use crate::engine::{Game, Node, Outcome, Position, Seat, Step};
use crate::lab::{Comparison, Evaluation, Figure};
use std::collections::BTreeSet;

/// A comparison's page holds the full report of so many variants.
const FULL_REPORTS: usize = 12;
/// A longer sample game is shown this far.
const SAMPLE_STEPS: usize = 600;
/// The figures at the top of the page, where they were measured.
const HEADLINES: [&str; 6] = ["interest", "first", "draw", "moves", "late_drop", "over_weak"];

/// The page for an evaluation of a game from a position. `command` is shown as the way to repeat it, unless it is empty.
pub fn evaluation_html(game: &Game, start: &Position, evaluation: &Evaluation, command: &str) -> Result<String> {
    let body = format!("<h1>{}</h1>\n{}", escape(&evaluation.name), report(game, start, evaluation)?);
    Ok(page(&evaluation.name, &body, command, std::slice::from_ref(evaluation)))
}

/// The page for a comparison. `open` gives the game and start of the variant with a label.
pub fn comparison_html(
    comparison: &Comparison,
    open: impl Fn(&str) -> Result<(Game, Position)>,
    command: &str,
) -> Result<String> {
    let title = format!("{} variants compared", comparison.variants.len());
    let mut body = format!("<h1>{title}</h1>\n");
    body.extend(
        super::comparison_warnings(comparison)
            .iter()
            .map(|warning| format!("<p class=\"problem\">Warning: {}.</p>\n", escape(warning))),
    );
    body += &table(&overview(comparison));
    body.extend(notes(comparison).iter().map(|note| paragraph(note)));
    body += &gallery(comparison_charts(comparison).iter().map(|chart| &chart.svg));
    let best: Vec<usize> = order(comparison, true).into_iter().take(FULL_REPORTS).collect();
    body += &format!("<h2>Every figure</h2>\n{}<h2>Each variant</h2>\n", table(&all_figures(comparison, &best)));
    for &index in &best {
        let (game, start) = open(&comparison.labels[index])?;
        let report = report(&game, &start, &comparison.variants[index])?;
        body += &format!("<details><summary>{}</summary>\n{report}</details>\n", escape(&comparison.labels[index]));
    }
    if best.len() < comparison.variants.len() {
        body += &paragraph(&format!("Only the best {FULL_REPORTS} are shown in full."));
    }
    Ok(page(&title, &body, command, &comparison.variants))
}

fn page(title: &str, body: &str, command: &str, evaluations: &[Evaluation]) -> String {
    let versions: BTreeSet<&str> = evaluations.iter().map(|it| it.method.version.as_str()).collect();
    let repeat = if command.is_empty() {
        String::new()
    } else {
        format!("<h2>To repeat this</h2>\n<pre>{}</pre>\n", escape(command))
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{} · gamelab</title>\n<style>\n{}</style>\n</head>\n<body>\n<main>\n{body}{repeat}\
         <footer>Measured by gamelab {}. The figures describe these computer players; people may play differently.</footer>\n\
         </main>\n<script>\n{}</script>\n</body>\n</html>\n",
        escape(title),
        include_str!("report.css"),
        escape(&Vec::from_iter(versions).join(" and ")),
        include_str!("stepper.js"),
    )
}

fn paragraph(text: &str) -> String {
    format!("<p class=\"note\">{}</p>\n", escape(text))
}

fn table(rows: &Rows) -> String {
    let line = |tag: &str, row: &[String]| {
        format!("<tr>{}</tr>\n", row.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect::<String>())
    };
    let body: String = rows[1..].iter().map(|row| line("td", row)).collect();
    format!("<div class=\"table\"><table>\n{}{body}</table></div>\n", line("th", &rows[0]))
}

fn gallery<'a>(pictures: impl Iterator<Item = &'a String>) -> String {
    format!("<div class=\"panels\">\n{}</div>\n", pictures.map(String::as_str).collect::<String>())
}

fn report(game: &Game, start: &Position, evaluation: &Evaluation) -> Result<String> {
    let mut html =
        format!("<p class=\"about\">{} <code>{}</code></p>\n", escape(game.about()), escape(&settings(evaluation)));
    html += &paragraph(&method(&evaluation.method));
    html += "<div class=\"cards\">\n";
    for figure in HEADLINES.iter().filter_map(|name| Figure::named(name).ok()) {
        let Some(estimate) = (figure.read)(evaluation) else { continue };
        let (label, value, interval) = (figure.label, value(estimate, figure.unit), interval(estimate, figure.unit));
        html += &format!(
            "<div title=\"{}\">{label}<b>{value}</b><small>{interval}</small></div>\n",
            escape(figure.meaning)
        );
    }
    html += "</div>\n<h2>Findings</h2>\n";
    for finding in &evaluation.findings {
        html += &format!(
            "<p class=\"{}\">{}</p>\n",
            if finding.problem { "problem" } else { "remark" },
            escape(&finding.text)
        );
    }
    if evaluation.findings.is_empty() {
        html += &paragraph("None that these figures support.");
    }
    let charts = evaluation_charts(game, start, evaluation);
    for section in sections(evaluation) {
        let tables = [&section.figures].into_iter().chain(&section.details).filter(|rows| rows.len() > 1).map(table);
        let text: String = tables.chain(section.notes.iter().map(|note| paragraph(note))).collect();
        let pictures = charts.iter().filter(|chart| chart.question == section.question);
        let pictures: String = pictures.map(|chart| chart.svg.as_str()).collect();
        let panels = [text, pictures].map(|panel| format!("<div>\n{panel}</div>\n"));
        html += &format!("<h2>{}</h2>\n{}", section.title, gallery(panels.iter()));
    }
    Ok(html + &sample(game, start, evaluation)?)
}

fn sample(game: &Game, start: &Position, evaluation: &Evaluation) -> Result<String> {
    let names = &evaluation.sample.steps[..evaluation.sample.steps.len().min(SAMPLE_STEPS)];
    let (mut position, mut frames) = (start.clone(), vec![(start.clone(), Vec::new())]);
    let mut buttons = String::from("<button>start</button>\n");
    for name in names {
        let step = game.parse_step(&position, name)?;
        game.apply(&mut position, &step)?;
        let changed = |&cell: &Cell| game.contents(&position, cell) != game.contents(&frames[frames.len() - 1].0, cell);
        let marked = match step {
            // A column's top cell is not where the piece went.
            _ if game.description().rules.iter().any(|rule| rule.by_column) => {
                game.board().cells().iter().filter(changed).collect()
            }
            Step::Move(made) => made.cells().collect(),
            Step::Joint(announced) => announced.iter().flatten().flat_map(|made| made.cells()).collect(),
            Step::Chance(_) => frames[frames.len() - 1].1.clone(),
        };
        frames.push((position.clone(), marked));
        buttons += &format!("<button>{}</button>\n", escape(name));
    }
    let ending = match position.node() {
        Node::Over(Outcome::Win(seat)) => {
            let place = if seat == Seat::First { "first" } else { "second" };
            format!("The {place} player ({}) wins.", game.colour_name(position.colour(seat)))
        }
        Node::Over(Outcome::Draw) => "The game is drawn.".into(),
        Node::Over(Outcome::Unfinished) => "The game is stopped unfinished.".into(),
        _ => format!("Only the first {SAMPLE_STEPS} steps are shown."),
    };
    Ok(format!(
        "<h2>A sample game</h2>\n<div class=\"panels sample\">\n<div>{}<p class=\"controls\">\
         <button data-by=\"-1\" aria-label=\"Back\">&lsaquo;</button>\
         <input type=\"range\" aria-label=\"Step\" min=\"0\" max=\"{steps}\" value=\"{steps}\">\
         <button data-by=\"1\" aria-label=\"Forward\">&rsaquo;</button><output></output></p></div>\n\
         <div>{}<p class=\"steps\">\n{buttons}</p>\n{}</div>\n</div>\n",
        film(game, &frames),
        sample_chances(evaluation).unwrap_or_default(),
        paragraph(&ending),
        steps = names.len(),
    ))
}
