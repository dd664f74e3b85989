//! Monte Carlo tree search: proofs, chance, and mixed strategies.

use crate::players::{choice, wander};
use crate::support::{game, game_from, json};
use gamelab::players::player;
use gamelab::{Game, Rng, Seat};
use serde_json::{Value, json};

const PENNIES: &str = r#"
name = "Matching pennies"
board = "square(2)"
players = ["even", "odd"]
define.hand = { even = "top", odd = "bottom" }
define.matched = "count((mine | theirs) & left) != 1"
define.happy = { even = "matched", odd = "not matched" }
turn.order = "simultaneous"
moves.show = "pick cell in hand & empty; place cell"
outcome.end = "win if any(mine) and happy"
"#;

/// How often a seat announces a move in each column first, over many seeds.
fn frequencies(game: &Game, seat: Seat, iterations: u32, runs: u32) -> Vec<f64> {
    let mcts = player(game, &format!("mcts:iterations={iterations}")).unwrap();
    let mut shares = vec![0.0; game.board().size().0];
    for seed in 0..runs {
        let chosen = mcts.choose(game, &game.start(), seat, &mut Rng::new(seed.into())).unwrap();
        shares[game.board().column_and_row(chosen[0].lands().unwrap()).0] += 1.0 / f64::from(runs);
    }
    shares
}

#[test]
fn proves_wins_losses_and_draws_and_then_stops() {
    let cases =
        [("tictactoe", "b2 a1", "draw"), ("tictactoe", "b2 b1", "first"), ("connect4", "1 4 1 5 7 3", "second")];
    for (game, moves, proved) in cases {
        let found = json(&["search", game, "--moves", moves, "--iterations", "10000000"]);
        assert_eq!(found["proved"], proved, "{game} {moves}");
        assert!(found["iterations"].as_u64().unwrap() < 300_000, "{found}");
    }
}

#[test]
fn its_proofs_agree_with_alphabeta() {
    let games = [("kalah", "pits=3 seeds=2"), ("hex", "size=3 swap=true"), ("reversi", "size=4")];
    for (seed, (name, settings)) in (0..9).zip(games.into_iter().cycle()) {
        let game = game(name, settings);
        let text = game.position_text(&wander(&game, 5, &mut Rng::new(seed)));
        let mut arguments = vec!["search", name, "--position", &text];
        arguments.extend(settings.split(' ').flat_map(|setting| ["--set", setting]));
        let proved = |budget: [&str; 2]| json(&[&arguments[..], &budget].concat())["proved"].clone();
        let exact = proved(["--depth", "60"]);
        assert!(exact != Value::Null && proved(["--iterations", "1000000"]) == exact, "{name} {text}");
    }
}

#[test]
fn takes_a_win_in_one_on_any_budget_and_blocks_one_on_a_small_budget() {
    let connect4 = game("connect4", "");
    for seed in 0..10 {
        assert_eq!(choice(&connect4, "mcts:iterations=1", "2 3 2 3 2 3", seed), "2");
        assert_eq!(choice(&connect4, "mcts:iterations=200", "2 3 2 3 2", seed), "2");
    }
}

#[test]
fn weighs_chance() {
    // The second seat's die decides: a1 wins 2 times in 6, b1 5 times and c1 3 times.
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bet.toml");
    let text = r#"
        name = "Bet"
        board = "square(3, 1)"
        variables.die = 0
        turn.start = "if any(theirs) { die = roll(1..6) }"
        moves.bet = "require die == 0; pick cell in empty; place cell"
        moves.pass = "require die > 0"
        outcome.end = """
        win if moves_made == 2 and (a1 in mine and die <= 2 or b1 in mine and die <= 5 or c1 in mine and die <= 3)
        lose if moves_made == 2 and any(mine)
        """
    "#;
    std::fs::write(&path, text).unwrap();
    let found = json(&["search", path.to_str().unwrap(), "--moves", "?1", "--iterations", "100000"]);
    assert_eq!((&found["best"], &found["proved"]), (&json!(["b1"]), &Value::Null));
    assert!((found["value"].as_f64().unwrap() - 2.0 / 3.0).abs() < 1e-6, "{found}");
}

#[test]
fn cannot_be_exploited_in_matching_pennies() {
    let pennies = game_from(PENNIES);
    for seat in Seat::BOTH {
        let heads = frequencies(&pennies, seat, 300, 400)[0];
        assert!((heads - 0.5).abs() < 0.08, "{heads}");
    }
}

#[test]
fn cannot_be_exploited_in_biased_rock_paper_scissors() {
    // The player searches afresh for each move, so its strategy is the mean of many searches' mixtures.
    let mut mixture = [0.0; 3];
    for seed in (0..40).map(|seed| seed.to_string()) {
        let start = ["search", "tests/fixtures/biased_rps.toml", "--moves", "?1 ?1"];
        let found = json(&[&start[..], &["--iterations", "10000", "--seed", &seed]].concat());
        for throw in found["moves"].as_array().unwrap() {
            let column = throw["move"].as_str().unwrap().as_bytes()[0] - b'a';
            mixture[usize::from(column)] += throw["probability"].as_f64().unwrap() / 80.0;
        }
    }
    assert!((mixture.iter().sum::<f64>() - 1.0).abs() < 1e-9);
    // The best reply gains 0.083 against even throws, and at least 0.05 against any one throw.
    let payoff = [[0.0, -0.25, 0.5], [0.25, 0.0, -0.05], [-0.5, 0.05, 0.0]];
    let gains = payoff.map(|row| row.iter().zip(mixture).map(|(gain, share)| gain * share).sum::<f64>());
    assert!(gains.iter().all(|&gain| gain < 0.025), "{mixture:?} {gains:?}");
}

#[test]
fn proves_an_announcement_that_wins_whatever_the_other_does() {
    // Black needs a4 or b4, and a contested cell is shared.
    let start = ["search", "synchex_lv1", "--set", "size=4", "--set", "p=1", "--moves", "b1/d1 b2/d2 b3/d3"];
    let found = json(&[&start[..], &["--iterations", "100000"]].concat());
    assert_eq!((&found["proved"], &found["moves"][0]["probability"]), (&json!("first"), &json!(1.0)), "{found}");
}

#[test]
fn mixes_whole_announcements() {
    // Matching pennies, where a side of the coin is both western cells or both eastern ones. One of each loses.
    let game = game_from(
        r#"
        name = "Pairs"
        board = "square(4, 2)"
        players = ["even", "odd"]
        define.hand = { even = "top", odd = "bottom" }
        define.west = "column([1, 2])"
        define.sound = "count(mine & west) != 1"
        define.matched = "count((mine | theirs) & west) != 2"
        define.happy = { even = "matched", odd = "not matched" }
        turn = { order = "simultaneous", moves = 2 }
        moves.show = "pick cell in hand & empty; place cell"
        outcome.end = "lose if not sound; win if any(mine) and happy"
        "#,
    );
    let (mcts, mut by_western_cells) = (player(&game, "mcts:iterations=2000").unwrap(), [0; 3]);
    for seed in 0..100 {
        let chosen = mcts.choose(&game, &game.start(), Seat::First, &mut Rng::new(seed)).unwrap();
        let western = chosen.iter().filter(|chosen| game.board().column_and_row(chosen.lands().unwrap()).0 < 2);
        by_western_cells[western.count()] += 1;
    }
    assert!(by_western_cells[1] <= 2 && (33..67).contains(&by_western_cells[0]), "{by_western_cells:?}");
}
