//! `gamelab solve`.

use super::common::GameOptions;
use super::console::Console;
use crate::engine::{Game, Node, Position, Seat};
use crate::players::solver::{Bounds, Budget, Scope, Solution, Solver, Stop};
use crate::report::{Document, Table, keyed};
use crate::{Result, limits};
use clap::value_parser;
use serde_json::json;

/// Find the exact value of a game or a position, and every optimal move
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gamelab solve hex --set size=4
  gamelab solve tictactoe --moves a1 --every
  gamelab solve synchex_lv1 --set size=3 --set p=0.5")]
pub(super) struct Options {
    /// Find the value of every move, not only which moves are optimal
    #[arg(long)]
    every: bool,
    /// Stop after so many positions [default: 200 million, or fewer for a large game]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=limits::SOLVER_NODES))]
    nodes: Option<u64>,
    /// Stop after so long. Without --nodes, this is the only limit on the work
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<f64>,
    /// Megabytes for the solver's tables
    #[arg(long, value_name = "MB", default_value_t = limits::SOLVER_MEGABYTES as u64,
        value_parser = value_parser!(u64).range(1..=limits::SOLVER_MOST_MEGABYTES))]
    memory: u64,
    #[command(flatten)]
    game: GameOptions,
}

fn seconds(text: &str) -> Result<f64, String> {
    Some(super::usage::decimal(text)?)
        .filter(|seconds: &f64| *seconds > 0.0 && seconds.is_finite())
        .ok_or("expected a number of seconds above 0".into())
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    let (game, position) = options.game.load(console)?;
    let budget = Budget::asked(&game, options.nodes, options.seconds, Some(options.memory as usize))?;
    let scope = if options.every { Scope::Every } else { Scope::Best };
    let solution =
        console.with_progress("solving", |progress| Solver::new(&game, budget).solve(&position, scope, progress))?;
    let moves = (!solution.moves.is_empty()).then(|| moves(&position, &solution));
    let document = Document::of_tables([summary(&game, &position, &solution)].into_iter().chain(moves));
    console.emit_document(&solution, &rows(&solution), &document)?;
    if let Some(stop) = solution.stopped {
        let what = if solution.value.is_some() { "only partly solved" } else { "not solved" };
        console.warn(&format!("{what}: {stop}; {}", remedy(stop)));
    }
    Ok(())
}

fn remedy(stop: Stop) -> &'static str {
    match stop {
        Stop::Nodes => "raise --nodes, or try a smaller board or a later position",
        Stop::Time => "raise --seconds, or try a smaller board or a later position",
        Stop::Memory => "raise --memory, or try a smaller board or a later position",
        Stop::Endless => "add a rule for repetition, such as `draw if repeats(position) >= 2`",
        Stop::Length => "raise --max-moves if it is low, or add a rule that ends long games",
    }
}

/// To six decimals at most. A limit is rounded outward, so that it stays true.
fn figure(number: f64, round: fn(f64) -> f64) -> f64 {
    round((number * 1e9).round() / 1e3) / 1e6 + 0.0
}

fn text(bounds: Bounds) -> String {
    match (
        bounds.exact(),
        bounds.low.map(|low| figure(low, f64::floor)),
        bounds.high.map(|high| figure(high, f64::ceil)),
    ) {
        (Some(exact), ..) => figure(exact, f64::round).to_string(),
        (_, Some(low), Some(high)) => format!("{low} to {high}"),
        (_, Some(low), None) => format!("at least {low}"),
        (_, None, Some(high)) => format!("at most {high}"),
        (_, None, None) => "unknown".into(),
    }
}

fn summary(game: &Game, position: &Position, solution: &Solution) -> Table {
    let who = |seat: Seat| {
        format!("the {} seat ({})", ["first", "second"][seat.index()], game.colour_name(position.colour(seat)))
    };
    let is_certain = !game.has_chance();
    let meaning = match solution.value {
        None => "not solved".into(),
        Some(1.0) => format!("{} wins", who(Seat::First)),
        Some(-1.0) => format!("{} wins", who(Seat::Second)),
        Some(_) if is_certain => "a draw".into(),
        Some(_) => format!("the expected result of {}", who(Seat::First)),
    };
    let mut table = Table::new(["game", game.name()]);
    let mut row = |name: &str, text: String| {
        table.row([name.to_owned(), text]);
    };
    row("value", format!("{}: {meaning}", text(solution.value_bounds)));
    if let Some(margin) = solution.margin_bounds {
        row("margin", text(margin));
    }
    if let Node::Choice(seat) = position.node() {
        row("to move", who(seat));
        let lists = [
            ("best", &solution.best, &solution.unsettled),
            ("best by margin", &solution.best_by_margin, &solution.unsettled_by_margin),
        ];
        for (name, best, unsettled) in lists {
            let doubt =
                if unsettled.is_empty() { String::new() } else { format!(", and perhaps {}", unsettled.join(" ")) };
            best.iter().for_each(|best| row(name, best.join(" ") + &doubt));
        }
    }
    if let Some(mixture) = &solution.mixture {
        row("exploitability", figure(mixture.exploitability, f64::round).to_string());
    }
    row("nodes", solution.nodes.to_string());
    table
}

/// Leaves out the moves of which nothing is known, and the announcements that the equilibrium does not play.
fn moves(position: &Position, solution: &Solution) -> Table {
    let has_chances = solution.moves.iter().any(|one| one.probability.is_some());
    let shown = [position.node() == Node::Joint, true, has_chances, true, solution.margin_bounds.is_some()];
    let kept = |cells: [String; 5]| {
        cells.into_iter().zip(shown).filter(|(_, shown)| *shown).map(|(cell, _)| cell).collect::<Vec<_>>()
    };
    let mut table = Table::new(kept(["seat", "move", "probability", "value", "margin"].map(String::from)));
    for one in solution.moves.iter().filter(|one| one.probability != Some(0.0)) {
        let probability = one.probability.map(|share| figure(share, f64::round).to_string()).unwrap_or_default();
        table.row(kept([
            one.seat.into(),
            one.name.clone(),
            probability,
            text(one.value_bounds),
            one.margin_bounds.map(text).unwrap_or_default(),
        ]));
    }
    table
}

/// The position's own row, which names no move, and then one for each move.
fn rows(solution: &Solution) -> Table {
    let keys =
        "seat move probability value value_bounds.low value_bounds.high margin margin_bounds.low margin_bounds.high";
    keyed(keys, [json!(solution)].into_iter().chain(solution.moves.iter().map(|one| json!(one))))
}
