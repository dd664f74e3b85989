//! `gamelab compare`.

use crate::metrics::evaluate;
use crate::support::{error, game, json, misuse, run};
use gamelab::lab::Comparison;
use serde_json::json;

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

const PAPER: &str =
    "compare synchex_lv0 synchex_lv1 synchex_lv2 --sweep p=0,0.5,1 --metrics paper --games 200 --rollouts 32";

#[test]
fn one_command_gives_a_table_of_the_paper() {
    let output = run(&words(PAPER));
    let lines: Vec<Vec<&str>> = output.stdout.lines().map(words).collect();
    assert!(lines[0].starts_with(&words("Variant Choices, B Turns, D B^D U(%)")));
    let labels: Vec<String> = lines[2..8].iter().map(|line| line[..2].join(" ")).collect();
    let expected = ["1 p=0", "1 p=0.5", "1 p=1", "2 p=0", "2 p=0.5", "2 p=1"].map(|end| format!("synchex_lv{end}"));
    assert_eq!((lines[1][0], labels), ("synchex_lv0", expected.into()));
    assert!(output.stdout.contains("By uncertainty.late_drop, synchex_lv2 p=0 comes first."));
    assert_eq!(output.stderr, "");
}

#[test]
fn each_variant_is_its_own_evaluation() {
    let options = "--games 12 --rollouts 8 --iterations 16";
    let compared = json(&words(&format!("compare tictactoe hex --set size=3 --sweep swap=false,true {options}")));
    assert_eq!(compared["labels"], json!(["tictactoe", "hex swap=false", "hex swap=true"]));
    assert_eq!(compared["variants"][2], json(&words(&format!("eval hex --set size=3 --set swap=true {options}"))));
}

#[test]
fn variants_are_sorted_by_any_figure() {
    let labels = |by: &str| {
        json(&words(&format!("compare hex --sweep size=3,5,4 --players random --games 50 --rollouts 0 --by {by}")))["labels"].take()
    };
    assert_eq!(labels("length.moves"), json!(["hex size=5", "hex size=4", "hex size=3"]));
    assert_eq!(labels("per_move:low"), json!(["hex size=3", "hex size=4", "hex size=5"]));
}

#[test]
fn noise_is_seldom_called_real_and_a_real_gap_is() {
    let measure = |size: u64, seed: u64| {
        let settings = json!({"players": "random", "games": 40, "rollouts": 0, "seed": seed, "metrics": "length"});
        (seed.to_string(), evaluate(&game("hex", &format!("size={size}")), settings))
    };
    let any_real = |variants| {
        let comparison = Comparison::new(variants, Some("moves")).unwrap();
        comparison.differences.iter().any(|difference| difference.real && difference.figure == "length.moves")
    };
    let mistakes =
        (0..100).filter(|trial| any_real((0..6).map(|index| measure(3, trial * 6 + index)).collect())).count();
    assert!(mistakes <= 10, "{mistakes}");
    assert!(any_real(vec![measure(3, 1), measure(4, 2)]));
}

#[test]
fn different_players_bring_a_warning() {
    let command = "compare synchex_lv0 tictactoe --games 4 --rollouts 0 --iterations 16";
    let expected = "warning: the variants were measured by different players (attack for synchex_lv0; mcts:iterations=16 for tictactoe)";
    assert!(run(&words(command)).stderr.starts_with(expected));
    assert_eq!(run(&words(&format!("{command} --players random"))).stderr, "");
}

#[test]
fn bad_sweeps_and_figures_are_explained() {
    for (options, message) in [
        ("--sweep sise=3,4", "there is no parameter called `sise`\n  help: did you mean `size`?"),
        ("--set sise=3", "there is no parameter called `sise`"),
        ("--sweep size=5,5,6,5", "the sweep of `size` has the value 5 twice\n  help: commas part the values"),
        ("--sweep size=3,4,3.0", "has the value 3.0 twice"),
        ("--sweep size=3,4 --set size=5", "the parameter `size` is given twice"),
        (
            "--rollouts 0 --players random --games 2 --by intrest",
            "there is no figure called `intrest`\n  help: did you mean `interest`?",
        ),
        ("--rollouts 0 --players random --games 2 --by interest", "cannot rank by interest"),
    ] {
        let said = error(&words(&format!("compare tictactoe hex {options}")));
        assert!(said.contains(message), "{said}");
    }
    for sweep in ["size", "size=3,,4"] {
        assert!(misuse(&["compare", "hex", "--sweep", sweep]).contains(&format!("`{sweep}` is not a sweep")));
    }
}

#[test]
fn a_near_miss_of_a_parameter_is_refused_before_the_run() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("v.toml"), "extends = 'connect4'\nparams.colums = 5").unwrap();
    for command in ["eval v.toml", "compare connect4 v.toml"] {
        let command = format!("{command} --players random --games 2 --rollouts 0");
        let output = crate::support::run_in(folder.path(), &command.split(' ').collect::<Vec<_>>());
        assert!(output.status == 1 && output.stderr.contains("did you mean `columns`?"), "{}", output.stderr);
    }
}
