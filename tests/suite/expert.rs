//! The player `expert`, and `train expert`.

use crate::support::{error, game, json, run};
use gamelab::lab::Match;
use gamelab::players::solver::{Budget, Scope, Solver};
use gamelab::{Node, Rng, Seat, Step, players};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Command;

const SMALL: [&str; 3] = ["tests/fixtures/games-v1/hex.toml", "--set", "size=2"];
const SAMPLE: &str = "tests/fixtures/expert-v1.json";

fn train(game: &[&str], output: &Path, more: &[&str]) -> Value {
    json(&[&["train", "expert"], game, &["--effort", "0.003", "--output", output.to_str().unwrap()], more].concat())
}

#[test]
fn it_plays_every_kind_of_game_and_has_a_forecast_everywhere() {
    let kinds = [
        ("ur", "pieces=1"),
        ("kalah", "pits=4 seeds=3"),
        ("hex", "size=5 swap=true"),
        ("synchex_lv2", "size=4"),
        ("sync_breakthrough", "columns=3 rows=5"),
    ];
    for (name, settings) in kinds {
        let game = game(name, settings);
        let players = players::list(&game, "expert:effort=0.0001").unwrap();
        let checked = Match::new(&game, &players).games(2).play_with(&Default::default(), |one| {
            let mut position = game.start();
            for step in &one.played.steps {
                game.apply(&mut position, step)?;
                let it = players[0].forecast(&game, &position, &mut Rng::new(1))?.unwrap();
                let chances = [it.first, it.draw, it.second];
                assert!(
                    chances.iter().all(|&chance| chance >= 0.0) && (chances.iter().sum::<f64>() - 1.0).abs() < 1e-9
                );
                if let Node::Over(outcome) = position.node() {
                    assert_eq!(chances[[0, 2, 1, 1][outcome.index()]], 1.0);
                }
            }
            Ok(())
        });
        assert_eq!(checked.unwrap().unfinished, 0, "{name}");
    }
}

#[test]
fn in_a_solved_game_it_always_keeps_the_value() {
    let hex = game("hex", "size=4");
    let (expert, mut solver) = (
        players::player(&hex, "expert:effort=0.003:thought=0.001").unwrap(),
        Solver::new(&hex, Budget::for_game(&hex)),
    );
    for seed in 0..4 {
        let (mut position, rng) = (hex.start(), &mut Rng::new(seed));
        while let Node::Choice(seat) = position.node() {
            assert_eq!(solver.solve(&position, Scope::Best, &Default::default()).unwrap().value, Some(1.0));
            let chosen = match seat {
                Seat::First => expert.choose(&hex, &position, seat, rng).unwrap()[0],
                Seat::Second => *rng.choose(&hex.legal_moves(&position, seat).unwrap()),
            };
            hex.apply(&mut position, &Step::Move(chosen)).unwrap();
        }
    }
}

#[test]
fn threads_and_processors_change_no_byte_of_a_model() {
    let folder = tempfile::tempdir().unwrap();
    let [one, other] = [("1", "portable"), ("7", "")].map(|(threads, processor)| {
        let (path, mut command) = (folder.path().join(threads), Command::new(env!("CARGO_BIN_EXE_gamelab")));
        command.args(["train", "expert", "hex", "--set", "size=5", "--effort", "0.003", "--threads", threads]);
        command.envs(Some(("GAMELAB_PROCESSOR", processor)).filter(|_| !processor.is_empty()));
        let output = command.arg("--output").arg(&path).output().unwrap();
        assert!(output.status.success());
        (output.stdout, fs::read(path).unwrap())
    });
    assert!(one == other);
}

#[test]
fn a_saved_expert_plays_as_a_fresh_one_and_can_learn_more() {
    let folder = tempfile::tempdir().unwrap();
    let (path, rules) = (folder.path().join("model.json"), ["hex", "--set", "size=5"]);
    let first = train(&rules, &path, &[]);
    let [saved, fresh] = [format!("expert:model={}", path.display()), "expert:effort=0.003".into()].map(|spec| {
        let found = json(&[&["search"], &rules[..], &["--moves", "a1", "--player", &spec]].concat());
        (found["best"].clone(), found["forecast"].clone())
    });
    assert!(saved == fresh && saved.1.is_object());
    let second = train(&rules, &path, &["--resume", path.to_str().unwrap()]);
    assert!(second["curve"][0]["games"].as_u64() > first["games"].as_u64());
}

#[test]
fn the_stored_sample_opens_and_a_wrong_file_is_refused() {
    let ask = |game: &[&str], model: &str| {
        run(&[&["search"], game, &["--player", &format!("expert:model={model}"), "--format", "json"]].concat())
    };
    let found: Value = serde_json::from_str(&ask(&SMALL, SAMPLE).stdout).unwrap();
    assert!(["b1", "a2"].contains(&found["best"][0].as_str().unwrap()));

    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    };
    let (rules, model) = (fs::read_to_string(SMALL[0]).unwrap(), fs::read_to_string(SAMPLE).unwrap());
    let resaved = write("resaved.toml", &format!("\u{feff}# Mine.\n{rules}").replace('\n', "\r\n"));
    assert_eq!(ask(&[&resaved, "--set", "size=2"], &write("marked.json", &format!("\u{feff}{model}"))).status, 0);
    let misere = write("misere.toml", &rules.replace("win if", "lose if"));
    for (output, due) in [
        (ask(&[&misere, "--set", "size=2"], SAMPLE), "when its rules were different"),
        (ask(&["tictactoe"], SAMPLE), "was made for Hex (size=2 swap=false), not for Tic-tac-toe"),
        (ask(&SMALL, &write("cut.json", &model[..model.len() / 2])), "cut short"),
        (ask(&SMALL, &write("changed.json", &model.replace("\"solved_in\":", "\"solved_in\":1"))), "checksum"),
        (ask(&SMALL, &write("later.json", &model.replace("\"version\":1", "\"version\":2"))), "of version 2"),
        (ask(&SMALL, "tests/fixtures/lvq-1.json"), "model for `expert`"),
    ] {
        assert!(output.status == 1 && output.stderr.contains(due), "{due}: {}", output.stderr);
    }
    error(&["train", "expert", "tictactoe", "--effort", "0.0001", "--output", &misere]);
    assert!(fs::read_to_string(misere).unwrap().contains("lose if"));
}

#[test]
fn the_effort_of_an_evaluation_is_its_experts() {
    let options = ["--players", "expert", "--effort", "0.0001", "--games", "2", "--rollouts", "0"];
    assert!(json(&[&["eval", "tictactoe"], &options[..]].concat())["method"]["expert"]["effort"] == 0.0001);
}
