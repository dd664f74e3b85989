//! Alpha-beta against minimax, and the connection distance against a search of every way to fill a board.

use super::*;
use crate::players::{next_step, player};
use crate::{Colour, Rng, Source};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::sync::LazyLock;

fn game(name: &str, settings: &[(&str, &str)]) -> Game {
    Game::compile(&settings.iter().fold(Source::open(name).unwrap(), |source, (name, value)| source.set(name, value)))
        .unwrap()
}

/// Games with each thing that a search can get wrong, and a depth that minimax can afford.
static GAMES: LazyLock<Vec<(Game, u32)>> = LazyLock::new(|| {
    vec![
        (game("tictactoe", &[]), 5),
        (game("kalah", &[("pits", "3"), ("seeds", "2")]), 7),
        (game("hex", &[("size", "3"), ("swap", "true")]), 4),
        (game("reversi", &[("size", "4")]), 5),
        (game("go", &[("size", "2"), ("ko", "superko"), ("komi", "0")]), 7),
        (game("oware", &[("pits", "2"), ("seeds", "1")]), 14),
        (game("ur", &[("pieces", "2")]), 3),
        (game("clobber", &[("columns", "3"), ("rows", "3")]), 4),
        (game("connect4", &[("columns", "4"), ("rows", "4"), ("connect", "3")]), 5),
        (game("kalah", &[("pits", "3"), ("seeds", "3")]).with_move_cap(9), 7),
    ]
});

/// A position up to so many random steps in, before the end.
fn wander(game: &Game, steps: usize, rng: &mut Rng) -> Position {
    let (random, mut line) = (player(game, "random").unwrap(), vec![game.start()]);
    for _ in 0..steps {
        let mut next = line[line.len() - 1].clone();
        let step = next_step(game, &next, [&*random; 2], rng).unwrap();
        game.apply(&mut next, &step).unwrap();
        if matches!(next.node(), Node::Over(_)) {
            break;
        }
        line.push(next);
    }
    line.pop().unwrap()
}

fn search(game: &Game, algorithm: Algorithm, depth: u32) -> Search {
    Search::new(game, algorithm, Bounds { depth: Some(depth), ..Bounds::default() }, None).unwrap()
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn alphabeta_finds_the_value_and_the_move_of_minimax(
        which in 0..GAMES.len(), steps in 0..12_usize, less in 0..3_u32, seed: u64,
        table in prop::sample::select(vec![0, 7, 1 << 16]),
    ) {
        let (game, deepest) = &GAMES[which];
        let (position, depth) = (wander(game, steps, &mut Rng::new(seed)), deepest - less);
        let analyse = |algorithm| {
            Search { table, ..search(game, algorithm, depth) }.analyse(game, &position, &mut Rng::new(seed)).unwrap()
        };
        let minimax = analyse(Algorithm::Minimax);
        for found in [Algorithm::Textbook, Algorithm::AlphaBeta].map(analyse) {
            prop_assert_eq!(found.value, minimax.value);
            prop_assert_eq!(found.variation.first(), minimax.variation.first());
            prop_assert!(minimax.proved.is_none() || found.proved == minimax.proved);
        }
        prop_assert!(analyse(Algorithm::Textbook).nodes <= minimax.nodes);
    }

    #[test]
    fn alphabeta_ranks_moves_as_minimax_does(which in 0..GAMES.len(), steps in 0..12_usize, seed: u64) {
        let (game, deepest) = &GAMES[which];
        let position = wander(game, steps, &mut Rng::new(seed));
        let [fast, plain] = [Algorithm::AlphaBeta, Algorithm::Minimax].map(|algorithm| {
            let search = search(game, algorithm, deepest - 2);
            search.deepen(&mut *search.valuer(game), &position, true, &mut Rng::new(seed)).unwrap().pop().unwrap().moves
        });
        prop_assert_eq!(fast, plain);
    }

    #[test]
    fn the_main_variation_leads_to_the_value(which in 0..GAMES.len(), steps in 0..12_usize, seed: u64) {
        let (game, depth) = &GAMES[which];
        let mut position = wander(game, steps, &mut Rng::new(seed));
        let search = search(game, Algorithm::AlphaBeta, *depth);
        let found = search.analyse(game, &position, &mut Rng::new(seed)).unwrap();
        found.variation.iter().for_each(|step| game.apply(&mut position, step).unwrap());
        let leaf = match position.node() {
            Node::Over(outcome) => search.evaluation.of_end(game, &position, outcome, 0),
            _ => search.evaluation.of(game, &position).unwrap(),
        };
        prop_assert!(game.has_chance() || (leaf - found.passes.last().unwrap().value).abs() < 1e-4);
    }
}

#[test]
fn a_traced_trees_bounds_hold_for_the_true_values() {
    fn check(pruned: &Traced, whole: &Traced) {
        assert!(
            pruned.at_most && whole.value <= pruned.value
                || pruned.at_least && whole.value >= pruned.value
                || whole.value == pruned.value
        );
        let names = pruned.children.iter().map(|child| &child.step).chain(&pruned.cut);
        assert!(names.eq(whole.children.iter().map(|child| &child.step)));
        pruned.children.iter().zip(&whole.children).for_each(|(pruned, whole)| check(pruned, whole));
    }
    let game = game("kalah", &[("pits", "3"), ("seeds", "3")]);
    for seed in 0..20 {
        let position = wander(&game, 3, &mut Rng::new(seed));
        let trace = |algorithm| search(&game, algorithm, 5).trace(&game, &position, 5, &[]).unwrap();
        check(&trace(Algorithm::Textbook), &trace(Algorithm::Minimax));
    }
}

#[test]
fn the_distance_to_connect_is_the_fewest_stones_that_win() {
    for game in [game("y", &[("size", "4")]), game("hex", &[("size", "3")])] {
        let (goals, sign) = connection::Connection::all(&game).unwrap();
        assert_eq!((goals.len(), sign), (1, 1.0));
        for (seed, colour) in (0..12).zip(Colour::BOTH.into_iter().cycle()) {
            let position = wander(&game, 2 + seed as usize / 2, &mut Rng::new(seed));
            let taken = &game.pieces(&position, Colour::First) | &game.pieces(&position, Colour::Second);
            let empty: Vec<_> = (game.board().cells() - &taken).iter().collect();
            let stone =
                crate::language::Contents { colours: Colour::BOTH.map(|other| other == colour), ..<_>::default() };
            let wins = |chosen: &u32| {
                let stones: Vec<_> =
                    (0..empty.len()).filter(|at| chosen >> at & 1 == 1).map(|at| (empty[at], stone)).collect();
                game.edit(&position, &stones, None).node() == Node::Over(Outcome::Win(position.seat(colour)))
            };
            let fewest = (0..1 << empty.len()).filter(wins).map(u32::count_ones).min();
            assert_eq!(Some(goals[0].distances(&game, &position).unwrap()[colour.index()]), fewest.map(i64::from));
        }
    }
}
