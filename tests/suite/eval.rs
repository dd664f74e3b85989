//! `gamelab eval` as a user runs it.

use crate::support::{error, json, misuse, run, run_in};
use serde_json::Value;

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

#[test]
fn output_is_the_same_for_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    for command in [
        "eval synchex_lv2 --set p=0.5 --games 40 --rollouts 70 --iterations 16",
        "eval connect4 --set columns=5 --set rows=4 --effort 0.02",
        "eval tictactoe --games 2 --rollouts 9000 --metrics paper --iterations 16",
        "compare tictactoe kalah --set pits=3 --set seeds=2 --effort 0.02",
    ] {
        let output = |options: &str| {
            let line = format!("{command} --format json --report page.html {options}");
            let output = run_in(folder.path(), &words(&line));
            assert_eq!(output.status, 0, "{}", output.stderr);
            (output.stdout, std::fs::read_to_string(folder.path().join("page.html")).unwrap())
        };
        let one = output("--threads 1");
        assert!(one == output("--threads 7"), "{command}");
        let figures = |text: &str| text.lines().filter(|line| line.contains("mean")).collect::<String>();
        assert_ne!(figures(&one.0), figures(&output("--seed 2").0), "{command}");
    }
}

#[test]
fn the_fixed_keys_hold_estimates() {
    let result = json(&words("eval synchex_lv1 --set p=0.5 --games 30 --rollouts 64 --iterations 16"));
    assert_eq!(result["name"], "SyncHex LV1");
    assert_eq!(result["params"], serde_json::json!({"p": 0.5, "size": 5, "swap": false}));
    let keys = "outcomes/first outcomes/second outcomes/draw outcomes/unfinished length/moves length/turns \
        branching/per_move branching/per_turn uncertainty/late_drop uncertainty/curve/0 interest";
    for key in words(keys) {
        let [low, mean, high] =
            ["low", "mean", "high"].map(|end| result.pointer(&format!("/{key}/{end}")).unwrap().as_f64().unwrap());
        assert!(low <= mean && mean <= high && low < high, "{key}");
    }
    assert_eq!(result["mirror"]["score"], Value::Null);
    assert_eq!(result["not_measured"]["mirror"], "in a simultaneous turn there is no move to copy");
}

#[test]
fn what_is_not_asked_for_is_null() {
    let plain = json(&words("eval tictactoe --players random --games 20 --rollouts 0"));
    assert!(plain["length"]["moves"].is_object() && plain["coverage"].is_object());
    for key in
        ["/uncertainty/curve", "/uncertainty/late_drop", "/skill/ladder", "/openings/moves", "/balance", "/interest"]
    {
        assert_eq!(plain.pointer(key), Some(&Value::Null), "{key}");
    }
    let drama = json(&words("eval tictactoe --players random --games 20 --rollouts 8 --metrics drama"));
    assert!(drama["drama"]["largest_swing"].is_object());
    assert!(drama["outcomes"]["first"].is_null() && drama["uncertainty"]["late"].is_null());
}

#[test]
fn a_single_game_gives_no_interval_for_a_mean() {
    let result = json(&words("eval tictactoe --games 1 --rollouts 1 --iterations 16"));
    assert!(result["outcomes"]["first"].is_object());
    assert!(result["length"]["moves"].is_null() && result["interest"].is_null());
}

#[test]
fn games_can_start_after_some_moves() {
    let arguments =
        [words("eval tictactoe --players random --games 9 --rollouts exact --moves"), vec!["a1 b1 a2 b2 c1 c2 b3"]];
    let result = json(&arguments.concat());
    // O takes a3 and X draws on c3, or O takes c3 and X wins on a3.
    assert_eq!(result["uncertainty"]["start"]["mean"], std::f64::consts::LN_2);
    assert_eq!(result["length"]["moves"]["mean"], 2.0);
    assert_eq!(result["branching"]["real_choice"]["mean"], 0.5);
}

#[test]
fn each_format_holds_the_same_figure() {
    let command = "eval tictactoe --players random --games 40 --rollouts 16 --metrics paper";
    let first = json(&words(command))["outcomes"]["first"]["mean"].as_f64().unwrap();
    let output = |format: &str| run(&words(&format!("{command} --format {format}"))).stdout;
    let percent = format!("{:.1}%", 100.0 * first);
    assert!(output("table").lines().any(|line| words(line).starts_with(&["First", "wins", &percent])));
    assert!(output("table").contains("turn  0 "));
    assert!(output("markdown").contains(&format!("| First wins | {percent} |")));
    let text = output("csv");
    let rows: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &*rows[0]["outcomes.first"], &*rows[0]["interest"]), (1, &*first.to_string(), ""));
}

#[test]
fn bad_options_are_explained() {
    for (options, message) in [
        ("--games 0", "games must be from 1 to 1000000000, not 0"),
        ("--iterations 3", "iterations must be from 16 to 1000000, not 3"),
        ("--effort 0", "effort must be above 0 and at most 10000, not 0"),
        ("--effort NaN", "effort must be above 0 and at most 10000, not NaN"),
        ("--metrics outcomes,lenght", "there is no group of figures called `lenght`\n  help: did you mean `length`?"),
        ("--weights skil=2", "there is no weight called `skil`\n  help: did you mean `skill`?"),
        ("--weights skill=-1", "the weight of skill must be from 0 to 1000, not -1"),
        ("--weights skill", "`skill` is not a weight\n  help: write weights as skill=3,fairness=0.5"),
    ] {
        assert_eq!(misuse(&words(&format!("eval tictactoe {options}"))), format!("error: {message}\n"));
    }
    assert_eq!(
        error(&words("eval tictactoe --report mine.toml")),
        "error: --report will not write to mine.toml, since .toml is the ending of a game file\n  \
         help: give the output a name with another ending\n"
    );
    assert!(
        error(&words("eval go --effort 1000 --rollouts exact --rollout-players mcts")).contains("exact rollouts need")
    );
    assert!(error(&words("eval hex --set size=1 --moves a1")).contains("already over"));
    assert_eq!(run(&words("eval tictactoe --rollouts many")).status, 2);
}

#[test]
fn an_unwritable_report_is_noticed_before_the_run() {
    assert!(
        error(&words("eval hex --games 1000000000 --report no/such/page.html"))
            .contains("cannot write no/such/page.html")
    );
    assert!(
        error(&words("eval hex --games 1000000000 --charts Cargo.toml")).contains("cannot make the folder Cargo.toml")
    );
}

#[test]
fn a_mistake_in_the_eval_table_is_pointed_at() {
    let folder = tempfile::tempdir().unwrap();
    for (entry, help) in [("players = \"atack\"", "`attack`"), ("metrics = \"papr\"", "`paper`")] {
        std::fs::write(folder.path().join("mine.toml"), format!("extends = \"hex\"\n[eval]\n{entry}\n")).unwrap();
        let output = run_in(folder.path(), &["eval", "mine.toml"]);
        assert!(
            output.status == 1 && output.stderr.contains("mine.toml:3:") && output.stderr.contains(help),
            "{}",
            output.stderr
        );
    }
}
