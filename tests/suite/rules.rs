//! The meaning of the rules, on cases that other programs have got wrong. More are among the games' own examples.

use crate::support::{game, game_from, json, run, run_in};
use gamelab::lab::perft;
use gamelab::{Game, Node, Outcome, Policy, Position, Progress, Rng, Seat, Step};
use std::collections::HashSet;

fn after(game: &Game, position: &str, moves: &str) -> Position {
    game.after(&game.parse_position(position).unwrap(), moves).unwrap()
}

/// Visits every line of play, with its chance under uniformly random moves.
fn walk(game: &Game, position: &Position, chance: f64, visit: &mut impl FnMut(&Position, f64)) {
    visit(position, chance);
    let Node::Choice(seat) = position.node() else { return };
    let moves = game.legal_moves(position, seat).unwrap();
    for &chosen in &moves {
        let mut next = position.clone();
        game.apply(&mut next, &Step::Move(chosen)).unwrap();
        walk(game, &next, chance / moves.len() as f64, visit);
    }
}

#[test]
fn every_bundled_game_passes_its_check() {
    let output = run(&[&["check"], &gamelab::bundled().map(|(name, _)| name).collect::<Vec<_>>()[..]].concat());
    assert_eq!(output.status, 0, "{}", output.stderr);
}

#[test]
fn an_example_answers_the_warning_about_a_rare_move_or_end() {
    let folder = tempfile::tempdir().unwrap();
    let warnings = |text: &str| {
        std::fs::write(folder.path().join("rare.toml"), text).unwrap();
        let output = run_in(folder.path(), &["check", "rare.toml"]);
        assert_eq!(output.status, 0, "{}", output.stderr);
        output.stderr
    };
    let rules = "board = 'square(2, 1)'\nmoves = { a = 'place a1', b = 'require b1 in mine' }\n\
        outcome.end = 'win if mine == all; draw if a1 in mine'\n";
    let found = warnings(rules);
    assert!(found.contains("if it is only rare") && found.contains("a correct end can be too rare"), "{found}");
    let examples =
        "examples = [{ position = '.X', legal = 'a b' }, { position = '.X', moves = 'a', result = 'black' }]";
    assert_eq!(warnings(&format!("{rules}{examples}")), "");
}

#[test]
fn tic_tac_toe_has_its_known_totals() {
    let game = game("tictactoe", "");
    let (mut positions, mut games, mut shares, mut length) = (HashSet::new(), 0, [0.0; 4], 0.0);
    walk(&game, &game.start(), 1.0, &mut |position, chance| {
        positions.insert(position.key());
        if let Node::Over(outcome) = position.node() {
            games += 1;
            shares[outcome.index()] += chance;
            length += chance * f64::from(position.moves_made());
        }
    });
    assert_eq!((positions.len(), games), (5478, 255_168));
    for (found, exact) in
        [(shares[0], 737.0 / 1260.0), (shares[1], 121.0 / 420.0), (shares[2], 8.0 / 63.0), (length, 3203.0 / 420.0)]
    {
        assert!((found - exact).abs() < 1e-9, "{found} is not {exact}");
    }
}

#[test]
fn hex_sides_follow_the_board_when_it_is_not_square() {
    let game = game_from("extends = 'hex'\nboard = 'rhombus(3, 2)'");
    assert_eq!(game.after(&game.start(), "a1 b1 a2").unwrap().node(), Node::Over(Outcome::Win(Seat::First)));
    let game = game_from("extends = 'hex'\nboard = 'rhombus(2, 3)'");
    assert_eq!(game.after(&game.start(), "a1 a3 a2 b3").unwrap().node(), Node::Over(Outcome::Win(Seat::Second)));
}

#[test]
fn after_a_swap_results_are_by_seat() {
    let game = game("hex", "size=2 swap=true");
    assert_eq!(game.after(&game.start(), "b1 swap").unwrap().node(), Node::Choice(Seat::First));
    assert_eq!(game.after(&game.start(), "b1 swap a1 a2").unwrap().node(), Node::Over(Outcome::Win(Seat::Second)));
    assert!(game.after(&game.start(), "b1 a1 b2 swap").is_err() && game.after(&game.start(), "swap").is_err());
}

#[test]
fn a_counted_step_goes_round_a_wrapped_board_and_off_a_flat_one() {
    for (board, times, lands) in
        [("cylinder", 7, "c1"), ("cylinder", 5, "a1"), ("square", 3, "d1"), ("square", 5, ""), ("cylinder", -6, "a1")]
    {
        let game = game_from(&format!(
            "board = '{board}(5, 1)'\nvariables.n = {times}\nmoves.a = 'pick c in shift(a1, east, times: n)'\noutcome.end = 'draw if stuck'"
        ));
        let moves = game.legal_moves(&game.start(), Seat::First).unwrap();
        assert_eq!(moves.iter().map(|&only| game.move_name(&game.start(), only)).collect::<String>(), lands);
    }
}

#[test]
fn repeat_runs_as_often_as_it_says_from_zero_up() {
    for (rounds, count) in [("0", 0), ("1", 1), ("3", 3), ("0 while true", 0), ("10000 while n < 7", 7)] {
        let game = game_from(&format!(
            "board = 'square(1)'\nvariables.n = 0\nmoves.a = 'repeat {rounds} {{ repeat 1 {{ n = n + 1 }} }}'\noutcome.score = 'n'"
        ));
        assert_eq!(game.score(&game.after(&game.start(), "a").unwrap(), Seat::First), Some(f64::from(count)));
    }
}

#[test]
fn announced_moves_are_not_made_until_their_turn_ends() {
    let game = game_from(
        "extends = 'synchex_lv2'\nmoves.stone = 'require moves_made % 4 == 0; pick c in empty; place c; require moves_made < 4'\noutcome.end = 'draw if stuck'",
    );
    let end = game.after(&game.start(), "a1,b1/a1,b2 ?black").unwrap();
    assert_eq!(
        (game.position_text(&end).as_str(), end.node()),
        ("XX.../.O.../...../...../..... both moves=4", Node::Over(Outcome::Draw))
    );
}

#[test]
fn neutral_points_count_for_nobody() {
    let game = game("go", "size=3 komi=0");
    let end = game.after(&game.start(), "b1 a2 pass pass").unwrap();
    assert_eq!(
        (end.node(), Seat::BOTH.map(|seat| game.score(&end, seat))),
        (Node::Over(Outcome::Draw), [Some(1.0); 2])
    );
}

#[test]
fn the_shortest_reversi_ends_thirteen_to_nothing() {
    let shown = json(&["show", "reversi", "--moves", "E6 f4 e3 f6 g5 d6 e7 f5 c5"]);
    assert_eq!((&shown["status"], &shown["scores"]), (&"black wins".into(), &serde_json::json!([13.0, 0.0])));
}

#[test]
fn pieces_do_not_pass_through_each_other() {
    let game = game("sync_breakthrough", "columns=3 rows=4");
    let conflict = after(&game, "O../.O./X../..X", "a2-b3/b3-a2");
    assert_eq!(conflict.node(), Node::Chance);
    assert_eq!(game.position_text(&game.after(&conflict, "?white_first").unwrap()), "O../.X./.../..X both moves=2");
}

#[test]
fn a_player_with_no_move_announces_nothing() {
    let game = game_from(
        "board = 'square(2, 1)'\nmoves.a = 'require black; pick c in empty; place c'\nturn.order = 'simultaneous'\noutcome.end = 'draw if full'",
    );
    assert_eq!(perft(&game, &game.start(), 3, &Progress::default()).unwrap(), [2, 2, 0]);
    assert_eq!(game.after(&game.start(), "a1/ b1/").unwrap().node(), Node::Over(Outcome::Draw));
}

#[test]
fn a_game_that_never_ends_is_unfinished() {
    let game = game_from("board = 'square(2)'\nmoves.pass = ''").with_move_cap(50);
    let tally = game.playouts(&game.start(), [Policy::Random; 2], 100, &Rng::new(1)).unwrap();
    assert_eq!((tally.outcomes, tally.moves), ([0, 0, 0, 100], 5000));
}

#[test]
fn a_filled_board_gives_the_same_games_as_one_tested_after_each_move() {
    // The `require` changes no rule, but hides from the compiler that the board may be filled.
    let slow = game_from(
        "extends = 'gomoku'\nparams = { size = 7, connect = 4 }\nmoves.stone = 'pick p in empty; place p; require any(mine)'",
    );
    for cap in [20, 100] {
        let [fast, slow] = [game("gomoku", "size=7 connect=4"), slow.clone()].map(|game| {
            game.with_move_cap(cap).playouts(&game.start(), [Policy::Random; 2], 200_000, &Rng::new(1)).unwrap()
        });
        assert!(fast.outcomes.iter().zip(slow.outcomes).all(|(a, b)| a.abs_diff(b) < 1300), "{fast:?} {slow:?}");
        assert!(fast.moves.abs_diff(slow.moves) < 20_000, "{fast:?} {slow:?}");
    }
}
