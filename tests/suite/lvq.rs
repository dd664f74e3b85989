//! Training a network, its file, and the players `lvq` and `odu`.

use crate::support::{error, game, run_in};
use gamelab::players::player;
use gamelab::{Game, Rng, Seat};
use serde_json::Value;
use std::fs;

/// Says to sow an odù in the last three pits.
const VERSION_1: &str = include_str!("../fixtures/lvq-1.json");

/// The move, and whether it took a search.
fn choice(game: &Game, spec: &str, position: &str) -> (String, bool) {
    let (player, position) = (player(game, spec).unwrap(), game.parse_position(position).unwrap());
    let chosen = player.choose(game, &position, Seat::First, &mut Rng::new(1)).unwrap();
    let searched = player.nodes_searched() != Some(0);
    assert_eq!(player.rank(game, &position, Seat::First, &mut Rng::new(1)).unwrap()[0], chosen[0]);
    (game.move_name(&position, chosen[0]), searched)
}

fn with_model(bytes: impl AsRef<[u8]>) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("odù 模型.json");
    fs::write(&path, bytes).unwrap();
    (folder, format!("lvq:model=({}):search=(alphabeta:depth=1)", path.display()))
}

#[test]
fn the_network_decides_on_the_odu_and_the_search_on_the_rest() {
    let ayo = game("ayo", "");
    let utf16: Vec<u8> = format!("\u{feff}{VERSION_1}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [VERSION_1.into(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")).into(), utf16] {
        let (_folder, lvq) = with_model(bytes);
        assert_eq!(choice(&ayo, &lvq, "0 0 0 12 0 1 | 1 4 4 4 4 4"), ("4".into(), false));
        assert_eq!(choice(&ayo, &lvq, "0 0 0 11 0 1 | 1 4 4 4 4 4"), ("6".into(), true));
        assert_eq!(choice(&ayo, &lvq, "12 0 0 0 0 1 | 1 4 4 4 4 4"), ("6".into(), true));
    }
}

#[test]
fn the_controls_follow_their_rules() {
    let (ayo, captures, misses) = (game("ayo", ""), "0 0 17 0 0 1 | 4 0 0 4 4 4", "0 0 12 0 0 1 | 1 4 4 4 4 4");
    let odu = |play: &str, position| choice(&ayo, &format!("odu:play={play}:search=(alphabeta:depth=1)"), position);
    assert_eq!(odu("captures", captures), ("3".into(), false));
    assert_eq!(odu("captures", misses), ("6".into(), true));
    assert_eq!(odu("always", misses), ("3".into(), false));
    assert_eq!(odu("never", captures), ("6".into(), true));
    // In Kalah a seed dropped in the store in passing is no capture.
    assert!(choice(&game("kalah", ""), "odu", "1 1 1 1 1 12 | 1 1 1 1 1 1").1);
    assert!(!choice(&game("kalah", ""), "odu", "1 1 1 1 0 12 | 1 1 1 1 1 1").1);
}

#[test]
fn training_repeats_on_any_threads_beats_the_commoner_label_and_gives_a_player() {
    let folder = tempfile::tempdir().unwrap();
    let gamelab = |words: &str| {
        let output = run_in(folder.path(), &words.split(' ').collect::<Vec<_>>());
        assert_eq!(output.status, 0, "{}", output.stderr);
        output.stdout
    };
    let train = |name: &str, more: &str| {
        gamelab(&format!("train lvq {name} --players random --epochs 50 --format json {more}"))
    };
    let report = train("ayo", "--output one.json --threads 1");
    assert_eq!(report, train("ayo", "--output three.json --threads 3"));
    assert_eq!(fs::read(folder.path().join("one.json")).unwrap(), fs::read(folder.path().join("three.json")).unwrap());
    let model: Value = serde_json::from_slice(&fs::read(folder.path().join("one.json")).unwrap()).unwrap();
    assert_eq!(model["params"], serde_json::json!({"pits": 6, "seeds": 4}));
    let report: Value = serde_json::from_str(&report).unwrap();
    assert!(report["accuracy"]["mean"].as_f64() > report["commoner_label"]["mean"].as_f64(), "{report}");
    for name in ["oware", "kalah", "ayoayo"] {
        train(name, "--output other.json --positions 30 --odu 8");
        gamelab(&format!("match {name} --players lvq:model=other.json:search=(mcts:iterations=8),random --games 2"));
    }
}

#[test]
fn a_missing_damaged_or_foreign_model_is_refused() {
    let refusal = |game: &Game, spec: &str| player(game, spec).err().unwrap().to_string();
    let ayo = game("ayo", "");
    assert!(refusal(&ayo, "lvq").contains("it needs a trained model\n  help: run `gamelab train lvq ayo"));
    assert!(refusal(&ayo, "lvq:model=nowhere.json").starts_with("cannot read nowhere.json"));
    assert!(refusal(&game("hex", ""), "lvq").contains("Hex sows no seeds in pits\n  help: `mcts` plays any game"));
    let mut hollow: Value = serde_json::from_str(VERSION_1).unwrap();
    hollow["prototypes"] = Value::Array(Vec::new());
    for (text, message) in [
        (String::new(), "it is empty or cut short"),
        (VERSION_1[..100].into(), "it is empty or cut short"),
        ("[]".into(), "it is not a gamelab model for `lvq`"),
        (VERSION_1.replace("\"version\": 1", "\"version\": 2"), "of version 2, and this gamelab reads 1"),
        (VERSION_1.replace("11.0", "1e300"), "far outside any board"),
        (VERSION_1.replace("captures", "capture"), "is damaged: unknown field `capture`"),
        (hollow.to_string(), "it must have from 1 to 1000 prototypes"),
    ] {
        let (_folder, lvq) = with_model(text);
        assert!(refusal(&ayo, &lvq).contains(message), "{}", refusal(&ayo, &lvq));
    }
    let (_folder, lvq) = with_model(VERSION_1);
    assert!(refusal(&game("oware", ""), &lvq).contains("was trained on Ayò (pits=6, seeds=4), and this game is Oware"));
    assert!(refusal(&game("ayo", "seeds=3"), &lvq).contains("and this game is Ayò (pits=6, seeds=3)"));
}

#[test]
fn a_model_outlives_a_new_parameter_of_its_game() {
    let mut older: Value = serde_json::from_str(VERSION_1).unwrap();
    older["params"].as_object_mut().unwrap().remove("seeds").unwrap();
    let (_folder, lvq) = with_model(older.to_string());
    assert_eq!(choice(&game("ayo", ""), &lvq, "0 0 0 12 0 1 | 1 4 4 4 4 4"), ("4".into(), false));
    let refusal = player(&game("ayo", "seeds=3"), &lvq).err().unwrap().to_string();
    assert!(refusal.contains("was trained on Ayò (pits=6), and this game is"), "{refusal}");
}

#[test]
fn training_that_cannot_work_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.json");
    let train = |more: &[&str]| {
        error(&[&["train", "lvq", "--players", "random", "--output", path.to_str().unwrap()], more].concat())
    };
    assert!(train(&["hex"]).contains("Hex sows no seeds"));
    assert!(
        train(&["ayo", "--set", "seeds=1", "--odu", "13"]).contains("only 0 positions with an odù of 13 seeds or more")
    );
    assert!(!path.exists());
    assert!(error(&["train", "lvq", "ayo", "--output", "no/such/folder.json"]).contains("cannot write"));
}
