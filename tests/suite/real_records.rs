//! Real records, from ../shared/records. The expected figures come from sgfmill and from an independent program.

use crate::entropy::{Folder, assert_near};
use crate::support::json;
use gamelab::Source;
use gamelab::records::{Rulebook, read};

const RECORDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/records");

#[test]
#[ignore = "needs ../shared"]
fn every_odd_file_reads_with_its_moves() {
    let whole = "spec-ff4_ex 13, spec-print1 101, spec-print2 268, pass-tt 154, pass-empty 296, handicap2 248, \
        ancient-setup 43, eternal-life 147, quadruple-ko 288, both-lost 104, longest 431, size21 145, size15 168, \
        sjis-nihon-kiin 8, gb-no-ca 7, utf16le 164, utf8bom 164, sjis-ca 2, euckr-ca 2, ff1-long-names 60, \
        move-in-root 224, point-ranges 3";
    let whole = whole
        .split(", ")
        .map(|case| case.split_once(' ').unwrap())
        .map(|(name, moves)| (name, moves.parse().unwrap(), None));
    let faulty = [("suicide", 104, Some(105)), ("illegal-ko", 212, Some(213)), ("two-moves", 188, Some(189))];
    let rulebook = Rulebook::new(Source::open("go").unwrap()).unwrap();
    let record =
        |name: &str| read(std::fs::File::open(format!("{RECORDS}/odd/{name}.sgf")).unwrap()).next().unwrap().unwrap();
    for (name, moves, fault) in whole.chain(faulty) {
        let (replay, faults) = rulebook.replay(&record(name)).unwrap();
        assert_eq!(replay.steps().len(), moves, "{name}: {faults:?}");
        assert_eq!(
            faults.iter().map(|fault| fault.move_number.unwrap()).collect::<Vec<_>>(),
            Vec::from_iter(fault),
            "{name}"
        );
    }
    assert_eq!(record("sjis-nihon-kiin").property("BR"), Some("九段"));
    assert_eq!(record("euckr-ca").property("PB"), Some("이세돌"));
}

#[test]
#[ignore = "needs ../shared"]
fn nearby_and_random_agree_with_the_independent_figures() {
    let keys = ["games", "moves", "legal_moves", "entropy", "entropy_top5", "top1", "top5", "mean_rank"];
    let roundings = [0.0, 0.0, 0.05, 5e-4, 5e-4, 5e-4, 5e-4, 0.05];
    let cases = [
        ("pro19", 5.702, [200.0, 43863.0, 249.3, 4.423, 4.941, 0.112, 0.335, 43.7]),
        ("pro9", 4.228, [499.0, 22889.0, 57.7, 3.491, 3.810, 0.135, 0.405, 13.5]),
    ];
    for (folder, random, nearby) in cases {
        let report = json(&["entropy", "go", &format!("{RECORDS}/{folder}"), "--predictor", "nearby,random"]);
        (0..keys.len()).for_each(|index| assert_near(&report[keys[index]], nearby[index], roundings[index]));
        assert_near(&report["rows"][1]["entropy"], random, 5e-4);
        assert_eq!(report["problems"], serde_json::json!([]));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_hex_games_read_and_decode() {
    let folder = Folder::with(&[]);
    let report = folder.json(&format!("entropy hex '{RECORDS}/hex' --ranks ranks"));
    assert_eq!((report["games"].as_u64(), report["moves"].as_u64()), (Some(43), Some(2036)));
    assert_eq!(report["problems"], serde_json::json!([]));
    folder.json("entropy hex ranks --decode back.sgf");
    assert_eq!(folder.games("hex", "back.sgf").iter().filter(|steps| steps[1] == "swap").count(), 19);
    assert_eq!(folder.json("entropy hex back.sgf"), report);
}

#[test]
#[ignore = "needs ../shared and two minutes"]
fn patterns_beats_its_targets_on_games_that_it_never_saw() {
    let report = Folder::with(&[]).json(&format!("train patterns go '{RECORDS}/pro19' --output model.json"));
    let unseen = &report["held_out"];
    assert_eq!(unseen["games"], 40);
    assert!(unseen["entropy"].as_f64().unwrap() < 3.7 && unseen["top1"].as_f64().unwrap() > 0.22, "{unseen}");
}

#[test]
#[ignore = "needs ../shared and GNU Go"]
fn gnu_go_predicts_as_in_the_paper() {
    let mut files: Vec<_> =
        std::fs::read_dir(format!("{RECORDS}/pro9")).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    let mut arguments = vec!["entropy", "go", "--predictor", "gtp", "--engine", crate::gtp::GNU_GO];
    arguments.extend(files.iter().step_by(17).map(|file| file.to_str().unwrap()));
    let report = json(&arguments);
    // The paper has 2.99, and the standard error over these 30 games is about 0.08.
    assert_near(&report["entropy_top5"], 2.99, 0.25);
    assert!(report["entropy"].is_null() && report["misses"].as_u64().unwrap() > 0);
}
