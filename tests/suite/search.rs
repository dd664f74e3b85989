//! `gamelab search`, and the players `alphabeta` and `minimax`.

use crate::players::choice;
use crate::support::{error, game, json, misuse, run, run_in};
use serde_json::{Value, json};
use std::collections::BTreeMap;

fn search(words: &str, moves: &str) -> Value {
    json(&[&["search", "--moves", moves], &words.split(' ').collect::<Vec<_>>()[..]].concat())
}

#[test]
fn small_games_have_their_known_values() {
    let cases = [
        ("tictactoe --depth 9", "draw", 0.0),
        ("kalah --set pits=2 --set seeds=1 --depth 50", "first", 1_000_002.0),
        ("reversi --set size=4 --depth 30", "second", -1_000_008.0),
        ("hex --set size=3 --depth 9", "first", 1_000_000.0),
        ("hex --set size=3 --set swap=true --depth 10", "second", -1_000_000.0),
    ];
    for (words, proved, value) in cases {
        let found = search(words, "");
        assert_eq!((&found["proved"], &found["value"]), (&json!(proved), &json!(value)), "{words}");
    }
}

#[test]
fn a_value_at_the_horizon_is_not_called_proved() {
    assert_eq!(search("tictactoe --depth 4", "")["proved"], Value::Null);
}

#[test]
fn minimax_visits_every_line() {
    let found = search("tictactoe --algorithm minimax --depth 3", "");
    assert_eq!((&found["nodes"], &found["passes"][0]["leaves"]), (&json!(1 + 9 + 72 + 504), &json!(504)));
}

#[test]
fn with_equal_values_the_textbook_visits_the_square_root_best_case() {
    // Knuth and Moore: b^2 + b^2 - 1 leaves at depth 4.
    assert_eq!(search("connect4 --algorithm textbook --evaluation none --depth 4", "")["passes"][0]["leaves"], 97);
}

#[test]
fn chance_is_averaged() {
    // One piece enters as far as four two-sided dice say: 2 on average.
    assert_eq!(search("ur --depth 1", "")["value"], 2.0);
}

#[test]
fn a_budget_of_nodes_is_kept_and_repeats() {
    let found = search("connect4 --nodes 3000", "4");
    assert!(found["nodes"] == 3000 && found["depth"].as_u64() >= Some(4), "{found}");
    assert_eq!(found, search("connect4 --nodes 3000", "4"));
}

#[test]
fn the_sooner_win_and_the_later_loss_are_preferred() {
    for spec in ["minimax:depth=5", "alphabeta:depth=5"] {
        let tictactoe = game("tictactoe", "");
        // x could also win later by a fork. o loses anyway, but blocks.
        assert!((0..8).all(|seed| choice(&tictactoe, spec, "a1 b1 b2 c1", seed) == "c3"));
        assert!((0..8).all(|seed| choice(&tictactoe, spec, "a1 b1 b2", seed) == "c3"));
    }
}

#[test]
fn ties_are_broken_evenly() {
    let (tictactoe, mut counts) = (game("tictactoe", ""), BTreeMap::<String, u32>::new());
    (0..200).for_each(|seed| *counts.entry(choice(&tictactoe, "alphabeta:depth=8", "b2", seed)).or_default() += 1);
    assert!(
        counts.keys().eq(["a1", "a3", "c1", "c3"]) && counts.values().all(|count| (28..72).contains(count)),
        "{counts:?}"
    );
}

#[test]
fn the_evaluation_is_drawn_from_the_rules() {
    let cases = [
        ("chess", "estimate"),
        ("ayo", "score"),
        ("hex", "distance"),
        ("havannah", "distance"),
        ("connect4", "lines"),
        ("yavalath", "lines"),
        ("breakthrough", "material"),
        ("amazons --set size=6", "mobility"),
        ("clobber", "material + mobility"),
    ];
    for (game, evaluation) in cases {
        assert_eq!(search(&format!("{game} --depth 1"), "")["evaluation"], evaluation, "{game}");
    }
}

#[test]
fn lines_are_counted() {
    // The centre lies on four of the eight lines, and the foot of the middle column on seven of the 69.
    assert_eq!(search("tictactoe --depth 1", "")["value"], 4.0);
    assert_eq!(search("connect4 --depth 1", "")["value"], 7.0);
}

#[test]
fn an_evaluation_turns_round_where_the_goal_does() {
    let folder = tempfile::tempdir().unwrap();
    let value = |parent: &str, end: &str| {
        let path = folder.path().join("variant.toml");
        std::fs::write(&path, format!("extends = '{parent}'\n[outcome]\nend = '{end}'")).unwrap();
        let found = json(&["search", path.to_str().unwrap(), "--depth", "1"]);
        found["value"].as_f64().unwrap()
    };
    assert_eq!(value("reversi", "highest score if full"), 3.0);
    assert_eq!(value("reversi", "lowest score if full"), -3.0);
    assert_eq!(value("tictactoe", "lose if line(mine, 3)"), -2.0);
    assert_eq!(value("synchex_lv0", "win if connects(mine, near, far)"), 1.0);
    assert_eq!(value("synchex_lv0", "lose if connects(mine, near, far)"), -1.0);
}

#[test]
fn the_drawing_shows_cut_offs_and_keeps_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("odd.toml"), "extends = 'tictactoe'\nname = '<b>&'").unwrap();
    let draw = |algorithm| {
        let arguments =
            ["search", "odd.toml", "--moves", "b2 a1 a3 c1 b1", "--algorithm", algorithm, "--svg", "tree.svg"];
        assert_eq!(run_in(folder.path(), &arguments).status, 0);
        std::fs::read_to_string(folder.path().join("tree.svg")).unwrap()
    };
    let (pruned, whole) = (draw("alphabeta"), draw("minimax"));
    assert!(pruned.contains("&lt;b&gt;&amp;: alpha-beta to depth 4") && !pruned.contains("<b>"));
    assert!(pruned.contains("class=\"skipped\"") && !whole.contains("class=\"skipped\""));
    assert!(pruned.matches("class=\"step\"").count() < whole.matches("class=\"step\"").count());
}

#[test]
fn bad_requests_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, missing) = (folder.path().join("tree.svg"), folder.path().join("missing/tree.svg"));
    assert!(error(&["search", "hex", "--depth", "30", "--svg", path.to_str().unwrap()]).contains("too many to draw"));
    assert!(error(&["search", "hex", "--depth", "30", "--svg", missing.to_str().unwrap()]).contains("missing"));
    assert!(!path.exists());
    assert!(error(&["search", "tictactoe", "--moves", "a1 b1 a2 b2 a3"]).contains("the game is over"));
    assert!(error(&["search", "synchex_lv1", "--depth", "2"]).contains("`mcts` plays simultaneous games"));
    assert!(misuse(&["search", "hex", "--algorithm", "mcts", "--depth", "2"]).contains("--iterations"));
    assert_eq!(run(&["search", "hex", "--depth", "0"]).status, 2);
}
