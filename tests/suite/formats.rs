//! What version 1 stored still opens. The samples must never be made again.
//!
//! Records, ranks and models are tested with their subjects.

use crate::support::{game, run_in};
use gamelab::Progress;
use gamelab::lab::invent::Invention;
use gamelab::lab::study::{Checkpoint, Conclusion, Runner, Shard};
use gamelab::lab::{Comparison, Evaluation, perft};
use gamelab::report::evaluation_html;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::fs;

const CHECKPOINT: &str = include_str!("../fixtures/checkpoint_v1.jsonl");
const EVALUATION: &str = include_str!("../fixtures/evaluation-v1.json");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A sample as if another release had made it. Checksums do not cover a checkpoint's stamp.
fn stamped(sample: &str, version: &str) -> String {
    sample.replace(r#""gamelab":"0.1.0""#, &format!(r#""gamelab":"{version}""#))
}

/// Whether `new` has all of `old`, and perhaps more keys.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

fn opened_whole<T: Serialize + DeserializeOwned>(text: &str) -> T {
    let opened = serde_json::from_str(text).unwrap();
    assert!(holds(&serde_json::to_value(&opened).unwrap(), &serde_json::from_str(text).unwrap()));
    opened
}

#[test]
fn game_files_mean_the_same() {
    for (name, settings, counts) in [
        ("draughts", "", [7, 49, 302]),
        ("oware", "", [6, 36, 190]),
        ("ur", "", [5, 28, 192]),
        ("synchex_lv1", "size=2 p=0.5", [16, 156, 312]),
    ] {
        let game = game(&format!("tests/fixtures/games-v1/{name}.toml"), settings);
        assert_eq!(perft(&game, &game.start(), 3, &Progress::default()).unwrap(), counts, "{name}");
    }
}

#[test]
fn results_open_whole() {
    let evaluation: Evaluation = opened_whole(EVALUATION);
    assert_eq!(evaluation.figure("moves").unwrap().unwrap().mean, 7.0);
    assert!(evaluation.to_string().starts_with("Tic-tac-toe"));
    let invention: Invention = opened_whole(include_str!("../fixtures/invention-v1.json"));
    assert_eq!((invention.size, invention.winners.by.as_str()), (4, "length.moves"));
}

#[test]
fn results_keep_the_version_that_measured_them() {
    let [ours, theirs]: [Evaluation; 2] =
        ["0.1.0", "0.0.7"].map(|version| opened_whole(&EVALUATION.replace("0.1.0", version)));
    let game = game("tictactoe", "");
    assert!(evaluation_html(&game, &game.start(), &theirs, "").unwrap().contains("Measured by gamelab 0.0.7."));
    assert_eq!(
        Comparison::new(vec![("a".into(), ours), ("b".into(), theirs)], None).unwrap().warnings,
        ["the variants were measured by different versions of gamelab (0.1.0 for a; 0.0.7 for b); measure them again"]
    );
}

#[test]
fn a_checkpoint_serves_only_the_version_that_made_it() {
    let folder = tempfile::tempdir().unwrap();
    let kept = folder.path().join("kept");
    let counts = |text: String| {
        fs::write(&kept, text).unwrap();
        Checkpoint::open(&kept).map(|it| [it.results(), it.damaged(), it.of_other_versions()])
    };
    assert_eq!(counts(stamped(CHECKPOINT, VERSION)).unwrap(), [1, 0, 0]);
    assert_eq!(counts(stamped(CHECKPOINT, VERSION).replace("[[9,2]]", "[[8,2]]")).unwrap(), [0, 1, 0]);
    let later = counts(CHECKPOINT.replacen(r#""version":1"#, r#""version":2"#, 1)).unwrap_err();
    assert!(later.to_string().ends_with("it is a checkpoint of version 2, and this gamelab reads 1"), "{later}");

    let other = stamped(CHECKPOINT, "9.9.9").replace(r#"{"evaluation":"#, r#"{"unheard_of":"#);
    assert_eq!(counts(other.clone()).unwrap(), [0, 0, 1]);
    let command = "compare tictactoe --players random --games 2 --rollouts 0 --checkpoint kept";
    let output = run_in(folder.path(), &command.split(' ').collect::<Vec<_>>());
    assert!(output.status == 0 && output.stderr.contains("another version of gamelab"), "{}", output.stderr);
    let resumed = fs::read_to_string(&kept).unwrap();
    assert!(resumed.starts_with(&other));
    assert_eq!(counts(resumed).unwrap(), [1, 0, 1]);
}

#[test]
fn shards_merge() {
    let merged = |names: &[&str]| {
        let open = |name| Shard::from_bytes(&fs::read(format!("tests/fixtures/shards-v1/{name}.json")).unwrap());
        let shards = names.iter().map(|name| (name.to_string(), open(name).unwrap()));
        Shard::merge(shards.collect(), &Runner::default()).unwrap()
    };
    let Conclusion::Evaluation(found) = merged(&["eval-1", "eval-2"]) else { panic!() };
    assert_eq!((found.method.version.as_str(), found.method.games), ("0.1.0", 2));
    let figures = ["moves", "over_random", "copied"].map(|key| found.figure(key).unwrap().unwrap().mean);
    assert_eq!(figures, [7.0, 1.0, 5.0 / 13.0]);
    let Conclusion::Comparison(found) = merged(&["compare-2", "compare-1"]) else { panic!() };
    assert_eq!(found.labels, ["hex size=2", "hex size=3"]);
    assert!(found.variants.iter().all(|variant| variant.method.version == "0.1.0"));
    let Conclusion::Invention(found) = merged(&["invent-1"]) else { panic!() };
    assert_eq!((found.screened, found.dropped["too short"], found.winners.variants.len()), (4, 2, 2));
}
