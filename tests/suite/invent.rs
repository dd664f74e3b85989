//! `gamelab invent`.

use crate::support::{Output, error, misuse, run_in};
use gamelab::lab::invent::Search;
use gamelab::lab::study::{Aim, Conclusion, Runner, Study};
use gamelab::{Domain, Game, Policy, Rng, Source};
use serde_json::Value;
use std::fs;
use std::path::Path;

/// Each flaw that the screen knows can be switched on, and `size = 0` does not compile.
const FLAWED: &str = r#"
name = "Flawed"
board = "square(size)"
[params]
size = { default = 4, choices = [0, 4] }
flaw = { default = "none", choices = ["none", "short", "drawn", "rigged", "forced", "endless", "blocked"] }
[moves]
stone = """
pick cell in if flaw == "forced" then first(empty) else empty
if flaw != "endless" { place cell }
"""
[outcome]
end = """
win if flaw == "short" and any(mine)
win if flaw == "rigged" and black and count(mine) == 4
win if flaw == "none" and line(mine, 3, toward: orthogonal)
draw if full and flaw != "blocked"
"""
"#;

/// Random games last `length` moves. The search is to find the one setting that is longest.
const HILL: &str = r#"
name = "Hill"
board = "square(7)"
[params]
a = { default = 0, range = [0, 9] }
b = { default = 0, range = [0, 9] }
c = { default = 0, range = [0, 9] }
d = { default = 0, range = [0, 9] }
[moves]
stone = "pick cell in empty; place cell"
[outcome]
score = "count(mine & dark_cells) * 2 - count(mine) + count(mine & top) / 3"
end = "highest score if moves_made >= 8 + a + b + (9 - c) + (9 - d)"
"#;

const QUICK: &str = "--players random --games 60 --metrics length --by moves --format json";

fn invent(folder: &Path, arguments: &str) -> (Output, Value) {
    let output = run_in(folder, &format!("invent {arguments} {QUICK}").split(' ').collect::<Vec<_>>());
    let found = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr));
    (output, found)
}

fn folder_with(name: &str, text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    folder
}

#[test]
fn each_flaw_is_screened_out_and_failures_stop_nothing() {
    let folder = folder_with("flawed.toml", FLAWED);
    let (output, found) = invent(folder.path(), "flawed.toml --max-moves 40");
    assert_eq!(output.status, 0);
    assert_eq!((&found["size"], &found["screened"]), (&14.into(), &14.into()));
    let dropped = serde_json::json!({"drawn": 1, "endless": 1, "one-sided": 1, "too short": 1, "without choices": 1});
    assert_eq!(found["dropped"], dropped);
    assert_eq!(found["failures"].as_array().unwrap().len(), 8);
    assert!(output.stderr.contains("flaw=blocked size=4 failed: flawed.toml:"), "{}", output.stderr);
    assert_eq!(found["variants"].as_array().unwrap().len(), 1);
    assert_eq!(found["variants"][0]["params"], serde_json::json!({"flaw": "none", "size": 4}));
}

#[test]
fn the_search_climbs_higher_than_its_draws_could_be_expected_to() {
    // 15 of the 10,000 variants last 42 moves or more, so 200 draws hold three of them once in 280 times.
    let mut search = Search::default();
    (search.screen, search.by) = (200, "moves".into());
    let mut study = Study::new(Aim::Invent(Source::from_text("hill.toml", HILL).unwrap(), search));
    (study.options.players, study.options.games) = (Some("random".into()), Some(8));
    study.options.metrics = Some("length".parse().unwrap());
    let Conclusion::Invention(found) = study.run(&Runner::default()).unwrap() else { panic!() };
    let lengths: Vec<f64> = found.winners.variants.iter().map(|it| it.length.moves.unwrap().mean).collect();
    assert!(lengths.len() == 3 && lengths[2] >= 42.0, "{lengths:?}");
    assert_eq!((found.size, found.screened), (10_000, 200));
}

#[test]
fn winners_meet_the_constraints_or_there_are_none() {
    let folder = folder_with("hill.toml", HILL);
    let (_, found) = invent(folder.path(), "hill.toml --set a=0 --set b=0 --set c=9 --require moves=10..12 --keep 2");
    let lengths: Vec<_> =
        found["variants"].as_array().unwrap().iter().map(|it| &it["length"]["moves"]["mean"]).collect();
    assert_eq!(lengths, [12.0, 11.0]);
    let (output, found) = invent(folder.path(), "hill.toml --screen 5 --require moves>=99 --out none");
    assert_eq!((output.status, &found["variants"]), (1, &serde_json::json!([])));
    assert!(found["unconfirmed"][0]["error"].as_str().unwrap().ends_with("against length.moves>=99"));
    assert!(!folder.path().join("none").exists());
}

#[test]
fn a_winners_file_stands_alone_gives_the_same_figures_and_is_never_written_over() {
    let folder = folder_with("base.toml", HILL);
    fs::write(folder.path().join("hill.toml"), "extends = './base.toml' # ünï\nname = 'Child'\n").unwrap();
    let (_, found) = invent(folder.path(), "hill.toml --screen 5 --keep 1 --set a=3");
    let label = found["labels"][0].as_str().unwrap();
    let (file, files) =
        (format!("invented/{label}.toml"), || fs::read_dir(folder.path().join("invented")).unwrap().count());
    invent(folder.path(), "hill.toml --screen 5 --keep 1 --set a=3");
    assert_eq!(files(), 4);

    fs::write(folder.path().join(&file), "# my notes").unwrap();
    invent(folder.path(), "hill.toml --screen 5 --keep 1 --set a=3");
    assert_eq!(fs::read_to_string(folder.path().join(&file)).unwrap(), "# my notes");

    ["base.toml", "hill.toml"].iter().for_each(|name| fs::remove_file(folder.path().join(name)).unwrap());
    let eval =
        format!("eval invented/{label}_2.toml --players random --games 60 --metrics length,outcomes --format json");
    let again: Value =
        serde_json::from_str(&run_in(folder.path(), &eval.split(' ').collect::<Vec<_>>()).stdout).unwrap();
    for key in ["params", "outcomes", "length"] {
        assert_eq!(again[key], found["variants"][0][key]);
    }
}

#[test]
fn mistakes_are_refused() {
    assert!(error(&["invent", "tictactoe"]).contains("has no parameter to vary"));
    assert!(misuse(&["invent", "placing", "--by", "intrest"]).contains("did you mean `interest`?"));
    assert!(misuse(&["invent", "placing", "--screen", "0"]).contains("screen must be from 1"));
    assert!(error(&["invent", "placing", "--screen", "9", "--players", "mtcs"]).contains("there is no player `mtcs`"));
    assert!(error(&["invent", "placing", "--out", "Cargo.toml/x"]).contains("cannot make the folder"));
}

#[test]
fn the_bundled_families_are_large_and_their_members_play() {
    let mut rng = Rng::new(1);
    for name in ["placing", "sowing"] {
        let family = Source::open(name).unwrap();
        let values = |domain: &Domain| match domain {
            &Domain::Range { low, high, .. } => (low as i64..=high as i64).map(|it| it.to_string()).collect(),
            Domain::Choices(choices) => choices.iter().map(ToString::to_string).collect(),
            _ => vec!["false".to_owned(), "true".to_owned()],
        };
        let axes: Vec<_> = family.parameters().unwrap().into_iter().map(|it| (values(&it.domain), it.name)).collect();
        assert!(axes.iter().map(|(values, _)| values.len()).product::<usize>() >= 10_000);
        for _ in 0..30 {
            let member = axes
                .iter()
                .fold(family.clone(), |source, (values, name)| source.set(name, rng.choose::<String>(values)));
            let game = Game::compile(&member).unwrap();
            let tally = game.playouts(&game.start(), [Policy::Random; 2], 2, &rng).unwrap();
            assert_eq!(tally.outcomes[3], 0, "{:?}", member.settings());
        }
    }
}
