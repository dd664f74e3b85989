//! `interest` must rank real games above broken ones.

use crate::metrics::{evaluate, finds};
use crate::support::game;
use gamelab::lab::Evaluation;
use serde_json::{Value, json};

fn broken(name: &str, settings: &str, options: Value) -> Evaluation {
    evaluate(&game(&format!("{}/tests/fixtures/broken/{name}.toml", env!("CARGO_MANIFEST_DIR")), settings), options)
}

fn interest(evaluation: &Evaluation) -> f64 {
    evaluation.interest.unwrap().mean
}

#[test]
fn small_hex_ranks_above_its_broken_variants_and_each_fault_is_named() {
    let options = json!({"games": 96, "iterations": 64, "rollouts": 32, "metrics": "interest,openings"});
    let sound = interest(&evaluate(&game("hex", "size=5"), options.clone()));
    let faults = [
        ("hex_first_move", "winning_opening"),
        ("hex_drawn", "drawish"),
        ("hex_no_choice", "few_choices"),
        ("hex_coin", "little_skill"),
    ];
    for (name, fault) in faults {
        let evaluation = broken(name, "size=5", options.clone());
        assert!(interest(&evaluation) < sound, "{name}: {} and {sound}", interest(&evaluation));
        assert!(finds(&evaluation, fault), "{name}: {:?}", evaluation.findings);
    }
}

#[test]
fn weights_choose_the_ingredients() {
    let weights = json!({"fairness": 0, "choice": 0, "skill": 0, "depth": 0, "openness": 0, "resilience": 0});
    let result =
        evaluate(&game("tictactoe", ""), json!({"players": "random", "metrics": "interest", "weights": weights}));
    assert!((interest(&result) - result.outcomes.decided.unwrap().mean).abs() < 1e-12);
    assert_eq!((result.ingredients.unwrap().len(), result.skill.ladder), (1, None));
}

#[test]
#[ignore = "needs a quarter of an hour"]
fn sound_games_score_well_and_every_broken_one_is_found_out() {
    for (name, settings) in [("reversi", ""), ("breakthrough", ""), ("hex", "swap=true"), ("y", "swap=true")] {
        assert!(interest(&evaluate(&game(name, settings), json!({}))) >= 0.6, "{name}");
    }
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/broken")).unwrap() {
        let path = file.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let evaluation = broken(name, "", json!({}));
        assert!(interest(&evaluation) <= 0.35 && evaluation.verdict.iter().any(|it| it.problem), "{name}");
    }
}
