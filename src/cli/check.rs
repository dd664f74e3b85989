//! `gamelab check`.

use super::Console;
use super::common::{Setup, about, joined};
use crate::lab::inspect;
use crate::report::{Format, Table, keyed};
use crate::{Diagnostics, Error, Game, Position, Result, Rng};
use serde_json::{Value, json};
use std::time::Duration;

/// How long `--explain` plays.
const PROFILED: Duration = Duration::from_millis(500);

/// Find the mistakes in game files: compile them, run their examples and play random games
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamelab check my_game.toml\n  gamelab check hex --explain")]
pub(super) struct Options {
    /// Game files, or names of bundled games
    #[arg(required = true, value_name = "GAME")]
    games: Vec<String>,
    /// Say where the time of random games goes, which optimisations apply, and what blocks the others
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    setup: Setup,
}

fn problems(diagnostics: &Diagnostics) -> Vec<Value> {
    let problem = |problem: &crate::Problem| {
        let place = problem.place.as_ref();
        json!({
            "message": problem.message,
            "help": problem.help,
            "warning": problem.warning,
            "file": place.map(|place| &place.file),
            "line": place.map(|place| place.line),
            "column": place.map(|place| place.column),
        })
    };
    diagnostics.problems().iter().map(problem).collect()
}

/// A row for each problem of a game, or one if it has none.
fn rows(result: &Value) -> Vec<Value> {
    let problems = result["problems"].as_array().filter(|problems| !problems.is_empty());
    problems.map_or(vec![result.clone()], |problems| problems.iter().map(|problem| joined(result, problem)).collect())
}

/// The fast paths, and then each rule's measured share of the time. A game that fails in play has no shares.
fn explain(game: &Game, start: &Position, console: &Console) -> Vec<String> {
    let mut lines = game.optimisations();
    let rules = game.profile(start, PROFILED, &Rng::new(console.seed)).unwrap_or_default();
    let total: u64 = rules.iter().map(|rule| rule.count).sum();
    let share = |count: u64| 100.0 * count as f64 / total as f64;
    if total > 0 {
        let margin = 98.0 / (total as f64).sqrt();
        lines.push(format!("the time of random games, in {total} samples, each share to within {margin:.0} points:"));
    }
    for rule in rules.iter().filter(|rule| share(rule.count) >= 0.5) {
        let name = rule.rule.as_deref().unwrap_or("drawing and listing moves, and keeping turns");
        let term = rule
            .costliest
            .as_ref()
            .map(|(term, count)| format!("; the costliest term is {term}, {:.0}%", share(*count)));
        lines.push(format!("{:4.0}% {name}{}", share(rule.count), term.unwrap_or_default()));
    }
    lines
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    let (mut failed, mut results, mut table) = (0, Vec::new(), Table::new(["game", "errors", "warnings"]));
    for name in &options.games {
        let mut subject = json!({ "name": null, "params": null });
        let (diagnostics, summary, explanation) =
            match options.setup.source(name).and_then(|source| options.setup.open(&source)) {
                Ok((game, start)) => {
                    subject = about(&game, ());
                    let found = inspect(&game, &start, &Rng::new(console.seed));
                    let examples = format!("{} example{}", found.examples, if found.examples == 1 { "" } else { "s" });
                    (
                        found.diagnostics,
                        format!("{examples}, {} random games", found.games),
                        if options.explain { explain(&game, &start, console) } else { Vec::new() },
                    )
                }
                Err(Error::Description(diagnostics)) => (diagnostics, String::new(), Vec::new()),
                Err(other) => return Err(other.at(name)),
            };
        console.diagnose(&diagnostics);
        let warnings = diagnostics.problems().iter().filter(|problem| problem.warning).count();
        failed += usize::from(diagnostics.has_errors());
        if console.format == Format::Table && !diagnostics.has_errors() {
            let caveat = if warnings > 0 {
                format!(", {warnings} warning{}", if warnings == 1 { "" } else { "s" })
            } else {
                String::new()
            };
            console.print(&format!("{name}: ok ({summary}{caveat})"));
            explanation.iter().for_each(|line| console.print(&format!("  {line}")));
        }
        table.row([name.clone(), (diagnostics.problems().len() - warnings).to_string(), warnings.to_string()]);
        let explanation = options.explain.then_some(explanation);
        let verdict =
            json!({ "ok": !diagnostics.has_errors(), "problems": problems(&diagnostics), "explanation": explanation });
        results.push(joined(joined(json!({ "game": name }), subject), verdict));
    }
    if console.format == Format::Csv {
        table = keyed("game ok warning file line column message help", results.iter().flat_map(rows));
    }
    if console.format != Format::Table {
        console.emit(&json!({ "seed": console.seed, "results": results }), &table)?;
    }
    match (failed, options.games.as_slice()) {
        (0, _) => Ok(()),
        (_, [only]) => Err(Error::new(format!("{only} has errors"))),
        (_, all) => Err(Error::new(format!("{failed} of {} games have errors", all.len()))),
    }
}
