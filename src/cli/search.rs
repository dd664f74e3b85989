//! `gamelab search`

use super::Console;
use super::common::{GameOptions, about};
use crate::engine::{Game, Node, Position, Rng, Seat, Step};
use crate::players::mcts::Mcts;
use crate::players::search::{Algorithm, Bounds, Search};
use crate::report::{self, Considered, Deepening, SearchReport};
use crate::{Error, Result, limits};
use clap::value_parser;
use std::path::PathBuf;
use std::time::Duration;

/// Search a position for its value, best move and main variation
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gamelab search connect4 --moves \"4 4 3\" --depth 8
  gamelab search tictactoe --moves \"b2 a1 a3 c1 b1\" --svg tree.svg
  gamelab search synchex_lv1 --iterations 20000
  gamelab search hex --player mcts:iterations=2000:grave=50")]
pub(super) struct Options {
    /// How to search [default: alphabeta; mcts with --iterations or in a simultaneous game]
    #[arg(long)]
    algorithm: Option<Method>,
    /// How many moves to look ahead [default: 4, within 200,000 nodes, if no other budget is given]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=limits::SEARCH_DEPTH.into()))]
    depth: Option<u32>,
    /// Search deeper until so many positions are visited
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=limits::SEARCH_NODES))]
    nodes: Option<u64>,
    /// Simulations of MCTS [default: 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=limits::MCTS_ITERATIONS))]
    #[arg(conflicts_with_all = ["depth", "nodes", "evaluation", "svg"])]
    iterations: Option<u64>,
    /// Stop after this long; the result then depends on the machine
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// What to value unfinished games by: estimate, score, distance, lines, material, mobility or none [default: from the rules]
    #[arg(long, value_name = "NAME")]
    evaluation: Option<String>,
    /// Draw the tree, with the cut-offs that the textbook's alpha-beta makes
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Ask this player for its choice, such as expert or mcts:grave=50
    #[arg(long, value_name = "SPEC")]
    #[arg(conflicts_with_all = ["algorithm", "depth", "nodes", "iterations", "seconds", "evaluation", "svg"])]
    player: Option<String>,
    #[command(flatten)]
    game: GameOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Method {
    /// Alpha-beta with iterative deepening, a transposition table and move ordering
    Alphabeta,
    /// Alpha-beta with none of those
    Textbook,
    /// Every line of play
    Minimax,
    /// Monte Carlo tree search
    Mcts,
}

fn seconds(text: &str) -> std::result::Result<Duration, String> {
    let seconds =
        Some(super::usage::decimal(text)?).filter(|seconds| (0.001..=limits::THINKING_SECONDS).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or(format!("give a number from 0.001 to {}", limits::THINKING_SECONDS))
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    let (game, position) = options.game.load(console)?;
    if let Some(spec) = &options.player {
        return super::search_player::run(&game, &position, spec, console);
    }
    let by_depth =
        options.depth.is_some() || options.nodes.is_some() || options.evaluation.is_some() || options.svg.is_some();
    let sampled = options.iterations.is_some() || game.is_simultaneous() && !by_depth;
    let rng = &mut Rng::new(console.seed);
    let mut found = match options.algorithm.unwrap_or(if sampled { Method::Mcts } else { Method::Alphabeta }) {
        Method::Mcts if by_depth => {
            let message = "--depth, --nodes, --evaluation and --svg are not for mcts";
            return Err(console.misuse(Error::new(message).help("its budget is --iterations or --seconds")));
        }
        Method::Mcts => sample(&game, &position, &options, rng)?,
        _ if options.iterations.is_some() => {
            let error = Error::new("--iterations is only for mcts");
            return Err(console.misuse(error.help("the others take --depth, --nodes or --seconds")));
        }
        Method::Alphabeta => deepen(&game, &position, ("alphabeta", Algorithm::AlphaBeta), &options, rng, console)?,
        Method::Textbook => deepen(&game, &position, ("textbook", Algorithm::Textbook), &options, rng, console)?,
        Method::Minimax => deepen(&game, &position, ("minimax", Algorithm::Minimax), &options, rng, console)?,
    };
    found.seed = console.seed;
    let data = about(&game, &found);
    let keys = "name params seed algorithm evaluation depth value proved best variation nodes iterations";
    console.emit_document(&data, &report::keyed(keys, [&data]), &found.document())
}

fn deepen(
    game: &Game,
    position: &Position,
    (name, algorithm): (&'static str, Algorithm),
    options: &Options,
    rng: &mut Rng,
    console: &Console,
) -> Result<SearchReport> {
    let bounds = Bounds { depth: options.depth, nodes: options.nodes, time: options.seconds };
    let search = Search::new(game, algorithm, bounds, options.evaluation.as_deref())?;
    let output = options.svg.as_ref().map(|path| console.output("--svg", path, &report::TREE_FILE)).transpose()?;
    if output.is_some() {
        // Refuses a tree that is too large before a long search.
        options.depth.map(|depth| search.trace(game, position, depth, &[])).transpose()?;
    }
    let analysis = search.analyse(game, position, rng)?;
    let last = &analysis.passes[analysis.passes.len() - 1];
    if let Some(output) = output {
        let depth = options.depth.unwrap_or(last.depth);
        let kind = if algorithm == Algorithm::Minimax { "minimax" } else { "alpha-beta" };
        let title = format!("{}: {kind} to depth {depth}, with values for the first seat", game.name());
        let drawing = report::search_tree_svg(
            &search.trace(game, position, depth, &analysis.variation)?,
            &title,
            game.has_chance(),
        );
        output.write(drawing)?;
    }
    let passes = analysis.passes.iter().map(|pass| Deepening {
        depth: pass.depth,
        value: pass.value,
        best: pass.moves.iter().take(1).map(|&best| game.move_name(position, best)).collect(),
        nodes: pass.effort.nodes,
        leaves: pass.effort.leaves,
    });
    Ok(SearchReport {
        evaluation: Some(search.evaluation.name()),
        depth: Some(last.depth),
        value: analysis.value,
        proved: analysis.proved,
        best: last.moves.iter().take(1).map(|&best| game.move_name(position, best)).collect(),
        variation: names(game, position, &analysis.variation)?,
        nodes: analysis.nodes,
        passes: passes.collect(),
        ..SearchReport::new(game, name)
    })
}

fn sample(game: &Game, position: &Position, options: &Options, rng: &mut Rng) -> Result<SearchReport> {
    let tree = Mcts::new(options.iterations, options.seconds).search(game, position, rng)?;
    let candidates = Seat::BOTH.map(|seat| tree.candidates(seat, rng));
    let best = match position.node() {
        Node::Choice(seat) => Some(candidates[seat.index()][0].chosen),
        _ => None,
    };
    let moves = ["first", "second"].into_iter().zip(&candidates).flat_map(|(seat, candidates)| {
        candidates.iter().map(move |candidate| Considered {
            seat,
            name: game.move_name(position, candidate.chosen),
            iterations: candidate.simulations,
            value: candidate.value,
            exact: candidate.proved,
            probability: candidate.probability,
        })
    });
    Ok(SearchReport {
        value: tree.value(),
        proved: tree.proved_outcome(),
        best: best.iter().map(|&best| game.move_name(position, best)).collect(),
        variation: names(game, position, &tree.variation(best))?,
        nodes: tree.size() as u64,
        iterations: Some(tree.simulations),
        moves: moves.collect(),
        ..SearchReport::new(game, "mcts")
    })
}

fn names(game: &Game, start: &Position, steps: &[Step]) -> Result<Vec<String>> {
    let mut position = start.clone();
    let name = |step| {
        let name = game.step_name(&position, step);
        game.apply(&mut position, step).map(|()| name)
    };
    steps.iter().map(name).collect()
}
