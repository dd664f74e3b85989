//! `gamelab balance`, and ranges in sweeps.

use crate::support::{error, json, misuse, run_in};
use serde_json::{Value, json};
use std::fs;

/// The first player takes 5 of the 9 cells and 12 points more, and luck is even. So a `komi` of 13 is fair.
const HEAD_START: &str = r#"
board = "square(3)"
[params]
komi = 0.0
bonus = { default = 12, range = [0, 12] }
holes = { default = 0, choices = [0, 1] }
[variables]
luck = { each = 0 }
[turn]
start = "if moves_made < 2 { luck = roll(0..5) }"
[moves]
stone = "pick cell in empty; place cell; require holes == 0"
[outcome]
score = "count(mine) + luck + if first_player then bonus else komi"
end = "highest score if full"
"#;

fn balance(options: &str) -> (i32, Value) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.toml"), HEAD_START).unwrap();
    let command = format!("balance game.toml {options} --players random --games 300 --format json");
    let output = run_in(folder.path(), &command.split(' ').collect::<Vec<_>>());
    (output.status, serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr)))
}

#[test]
fn the_fair_value_is_found_with_most_games_near_it() {
    let (status, found) = balance("--vary komi=-40..100");
    assert_eq!((status, &found["fairest"], &found["fair"]), (0, &json!({"komi": 13.0}), &json!(true)));
    let [low, high] = ["low", "high"].map(|end| found["even_at"][end].as_f64().unwrap());
    assert!(low <= 13.0 && 13.0 <= high && high - low < 2.0, "{low} to {high}");
    let trials = found["trials"].as_array().unwrap();
    let late = trials.iter().filter(|trial| trial["effort"] == 0.8);
    assert!(
        trials.len() < 20 && late.map(|it| it["params"]["komi"].as_f64().unwrap()).all(|it| (it - 13.0).abs() < 6.0)
    );
}

#[test]
fn several_parameters_are_balanced_and_a_failure_stops_nothing() {
    let (status, found) = balance("--vary komi=0..4 --vary bonus=2,12 --vary holes");
    assert_eq!((status, &found["fairest"]), (0, &json!({"bonus": 2, "holes": 0, "komi": 3.0})));
    assert_eq!(found["failures"].as_array().unwrap().len(), 10);
}

#[test]
fn a_range_without_a_fair_value_says_so() {
    let (status, found) = balance("--vary komi=0..10");
    assert_eq!((status, &found["fair"], &found["even_at"]), (0, &json!(false), &Value::Null));
    assert_eq!(found["fairest"]["komi"], 10.0);
    assert!(found["answer"][1].as_str().unwrap().starts_with("The first player leads in each"));
}

#[test]
fn a_crossing_between_two_values_may_lie_anywhere_between_them() {
    let (_, found) = balance("--vary komi=5,11,15,21");
    assert_eq!((&found["even_at"]["low"], &found["even_at"]["high"]), (&json!(11.0), &json!(15.0)));
}

#[test]
fn all_the_games_of_named_players_count() {
    let found =
        json(&Vec::from_iter("balance go --set size=3 --players random --games 40 --vary komi=3..9".split(' ')));
    let last = found["trials"].as_array().unwrap().iter().rfind(|it| it["params"] == found["fairest"]).unwrap();
    assert!(last["score"]["high"].as_f64().unwrap() > 0.4, "the test needs a last trial that might be fair");
    assert!(found["score"]["high"].as_f64().unwrap() < 0.4 && found["fair"] == false);
}

#[test]
fn constraints_bar_settings() {
    let (_, found) = balance("--vary komi=10..16:0.5 --require draw<=1%");
    assert!([12.5, 13.5].contains(&found["fairest"]["komi"].as_f64().unwrap()), "{}", found["fairest"]);
    let (status, found) = balance("--vary komi=12..14 --require moves>=10");
    assert_eq!((status, &found["fairest"]), (1, &Value::Null));
}

#[test]
fn openings_have_their_proved_values_whether_or_not_the_game_has_the_swap() {
    for swap in ["swap=false", "swap=true"] {
        let found = json(&["balance", "hex", "--set", "size=3", "--set", swap, "--openings", "--effort", "0.01"]);
        let openings = found["openings"].as_array().unwrap();
        let mut winning: Vec<_> =
            openings.iter().filter(|it| it["value"] == 1.0).map(|it| it["name"].as_str().unwrap()).collect();
        winning.sort();
        assert_eq!(winning, ["a2", "a3", "b2", "c1", "c2"]);
        assert!(
            openings.len() == 9 && openings.iter().all(|it| it["proved"] == true && it["with_swap"]["mean"] == 0.0)
        );
    }
    let found = json(&["balance", "hex", "--set", "size=4", "--openings", "--players", "random", "--games", "100"]);
    let leads: Vec<f64> =
        found["openings"].as_array().unwrap().iter().map(|it| it["value"].as_f64().unwrap().abs()).collect();
    assert!(leads.is_sorted() && leads[15] > 0.1, "{leads:?}");
}

#[test]
fn sweeps_take_ranges() {
    let labels = |game: &str, sweep: &str| {
        let options = ["--players", "random", "--games", "2", "--metrics", "outcomes", "--set", "size=2"];
        let found = json(&[&["compare", game, "--sweep", sweep][..], &options].concat());
        let value = |label: &Value| label.as_str().unwrap().rsplit('=').next().unwrap().to_owned();
        found["labels"].as_array().unwrap().iter().map(value).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(labels("go", "komi=-1..2,7.5"), "-1 0 1 2 7.5");
    assert_eq!(labels("go", "komi=-0.3..0.3:0.3"), "-0.3 0 0.3");
    assert_eq!(labels("synchex_lv1", "p=0..1"), "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1");
}

#[test]
fn mistakes_are_refused() {
    for (vary, cause) in [
        ("kmoi=0..9", "did you mean `komi`?"),
        ("komi=9..0", "`komi=9..0` is an empty range"),
        ("komi=0..", "is not a range"),
        ("komi=0...5", "is not a range"),
        ("komi=0..9:0", "has no step above 0"),
        ("komi=0..1e9", "more than the limit"),
        ("komi", "the file gives `komi` no range"),
        ("size=3.5..9", "is a whole number"),
        ("size=9..30", "outside its range of 2 to 25"),
        ("suicide=0..1", "is a switch"),
    ] {
        let refusal = error(&["balance", "go", "--vary", vary]);
        assert!(refusal.contains(cause), "{vary}: {refusal}");
    }
    assert!(error(&["balance", "go", "--vary", "komi=0..9", "--set", "komi=1"]).contains("is given twice"));
    assert!(misuse(&["balance", "go"]).contains("there is nothing to balance"));
}
