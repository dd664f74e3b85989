//! The keys of JSON and the columns of CSV, which scripts rely on.

use crate::entropy::Folder;
use crate::support::{game_from, json, run};
use serde_json::{Value, json};

fn folder() -> Folder {
    Folder::with(&[
        ("a.sgf", "(;SZ[3]KM[1];B[bb];W[aa])(;SZ[3]KM[2];B[bb];W[ca])"),
        ("a.csv", "person,record,move,guesses\nA,a,1,b2\nB,a,1,a1 b2"),
    ])
}

const LVQ: &str = "train lvq ayo --players random --positions 100 --epochs 1 --odu 6 -o m.json";
const PATTERNS: &str = "train patterns go a.sgf --epochs 1 --holdout 0.5 -o p.json";

#[test]
fn every_result_says_what_was_run() {
    let folder = folder();
    let hex = ("Hex", json!({"size": 2, "swap": false}));
    let go = ("Go", json!({"size": 3, "komi": null, "ko": "simple", "suicide": false}));
    for (command, (name, params), is_random) in [
        ("show hex --set size=2", &hex, false),
        ("why hex a1 --set size=2", &hex, false),
        ("perft hex --set size=2", &hex, false),
        ("solve hex --set size=2", &hex, false),
        ("search hex --set size=2", &hex, true),
        ("bench hex --set size=2 --seconds 0.01", &hex, true),
        ("match hex --set size=2 --players random --games 2", &hex, true),
        ("entropy go a.sgf --ranks ranks", &go, true),
        ("entropy go a.sgf -p guesses:file=a.csv", &go, false),
        (PATTERNS, &go, true),
        (LVQ, &("Ayò", json!({"pits": 6, "seeds": 4})), true),
    ] {
        let found = folder.json(&format!("{command} --seed 7"));
        let seed = if is_random { json!(7) } else { Value::Null };
        assert_eq!([&found["name"], &found["params"], &found["seed"]], [&json!(name), params, &seed], "{command}");
    }
    assert_eq!(folder.json("entropy go ranks --decode b.sgf"), json!({"name": go.0, "params": go.1, "games": 2}));
    let checked = folder.json("check tictactoe");
    assert_eq!([&checked["seed"], &checked["results"][0]["name"]], [&json!(1), &json!("Tic-tac-toe")]);
}

#[test]
fn csv_columns_are_keys_of_the_json() {
    let folder = folder();
    // Each has a column, and the place in the JSON that its last row repeats.
    for (command, column, place) in [
        ("search tictactoe --depth 1", "value", "/value"),
        ("search tictactoe --depth 1", "best", "/best/0"),
        ("bench hex --set size=1 --seconds 0.01", "mean_moves", "/mean_moves"),
        ("perft tictactoe --depth 2", "counts", "/counts/1"),
        ("show tictactoe", "position", "/position"),
        ("why tictactoe a1", "seat", "/answers/0/seat"),
        ("check tictactoe", "ok", "/results/0/ok"),
        ("solve hex --set size=2 --every", "value_bounds.low", "/moves/3/value_bounds/low"),
        ("match tictactoe --players random --games 8", "length.moves.high", "/length/moves/high"),
        ("match tictactoe --players random --games 8", "win_share.low", "/win_share/low"),
        ("entropy go a.sgf", "mean_moves", "/mean_moves"),
        ("entropy go a.sgf", "mean_rank.high", "/intervals/mean_rank/high"),
        ("entropy go a.sgf -p guesses:file=a.csv", "by_guess.1", "/by_guess/1"),
        (PATTERNS, "held_out.mean_rank", "/held_out/mean_rank"),
        (LVQ, "accuracy", "/accuracy/mean"),
        (LVQ, "accuracy.low", "/accuracy/low"),
    ] {
        let text = folder.run(&format!("{command} --format csv"), 0).stdout;
        let row: std::collections::HashMap<String, String> =
            csv::Reader::from_reader(text.as_bytes()).deserialize().last().unwrap().unwrap();
        assert!(row.keys().all(|key| !key.contains(' ') && !key.ends_with("_low")), "{text}");
        let expected = match folder.json(command).pointer(place).unwrap() {
            Value::String(text) => text.clone(),
            Value::Bool(flag) => flag.to_string(),
            number => number.as_f64().unwrap().to_string(),
        };
        assert_eq!(row[column], expected, "{command}");
    }
}

#[test]
fn a_key_means_the_same_in_each_command() {
    let [solved, searched] = [["solve", "--every"], ["search", "--iterations=200"]]
        .map(|[command, option]| json(&[command, "tictactoe", "--moves", "a1 b1 a2 b2 c1", option]));
    for found in [solved.clone(), searched] {
        assert_eq!([&found["best"], &found["value"]], [&json!(["b3"]), &json!(-1.0)]);
        let best = found["moves"].as_array().unwrap().iter().find(|one| one["move"] == "b3").unwrap();
        assert!(best["seat"] == "second" && best["value"].is_f64() && best.get("proved").is_none(), "{best}");
    }
    assert_eq!(solved["moves"][0]["value_bounds"]["low"], solved["moves"][0]["value"]);
    let answer = &json(&["why", "tictactoe", "a2", "--moves", "a1"])["answers"][0];
    assert_eq!([&answer["seat"], &answer["colour"]], ["second", "o"]);
    let played = json(&["match", "tictactoe", "--players", "random,alphabeta:depth=1", "--games", "2"]);
    assert_eq!(
        [&played["pairings"][0]["players"], &played["pairings"][0]["indices"]],
        [&played["players"], &json!([0, 1])]
    );
}

#[test]
fn a_length_stays_within_those_that_occurred() {
    let found = json(&["match", "tictactoe", "--players", "random", "--games", "2"]);
    assert_eq!(found["length"]["moves"], json!({"mean": 8.0, "low": 7.0, "high": 9.0}));
}

#[test]
fn an_unproved_value_says_so() {
    let table = |moves: &str| run(&["search", "tictactoe", "--moves", moves]).stdout;
    assert!(table("").contains("+1 (not proved: points of `lines`, where a win is 1,000,000)"));
    assert!(!table("a1 b1 a2 b2").contains("not proved"));
}

#[test]
fn columns_are_numbered_unless_a_move_names_a_cell() {
    for (moves, is_numbered) in
        [("", true), ("moves.pass = ''", true), ("moves.take = 'pick c in theirs; remove c'", false)]
    {
        let game = game_from(&format!("extends = 'connect4'\n{moves}"));
        let svg = gamelab::report::board_svg(&game, &game.start(), &[]);
        assert_eq!([svg.contains(">7<"), svg.contains(">g<")], [is_numbered, !is_numbered], "{moves}");
    }
}
