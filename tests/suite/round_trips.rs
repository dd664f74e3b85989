//! Whatever gamelab saves, it opens: as a move list, as SGF, and over GTP.

use crate::entropy::Folder;
use crate::gtp::replies_in;
use crate::records::random_game;
use crate::support::game_from;
use gamelab::records::{Replay, Rulebook, read};
use gamelab::{Game, Node, Rng, Source};

const NAME: &str = r"a: 1-0 #x];B[aa]\ 井 PW[y";

/// Checks that a random game of a description comes back from each container that takes it, and names those.
pub fn assert_round_trips(description: &str, seed: u64) -> Vec<&'static str> {
    // Shown if the test fails.
    println!("{description}\n");
    let game = game_from(description);
    let played = random_game(&game, 30, seed).with("first", NAME);
    let mut containers = vec!["list"];
    assert_reads_back(&played, &played.to_move_list(), "first", description);
    if let Ok(sgf) = played.to_sgf() {
        let colour = ["black", "white"][played.end().colour(gamelab::Seat::First).index()];
        assert_reads_back(&played, &sgf, colour, description);
        containers.push("sgf");
    }
    // Two copies of our engine play over GTP, so each side's words are read by the other.
    let folder = Folder::with(&[("test.toml", description)]);
    if replies_in(folder.0.path(), "test.toml", "name").is_some() {
        let engine = format!("--engine \"'{}' gtp test.toml --player random\"", env!("CARGO_BIN_EXE_gamelab"));
        folder.json(&format!("match test.toml --players gtp --games 1 --max-moves 30 --seed {seed} {engine}"));
        containers.push("gtp");
    }
    containers
}

#[track_caller]
fn assert_reads_back(played: &Replay, text: &str, name_key: &str, description: &str) {
    let records: Vec<_> = read(text.repeat(2).as_bytes()).map(Result::unwrap).collect();
    assert_eq!(records.len(), 2, "{description}\n{text}");
    let rulebook = Rulebook::new(Source::from_text("test.toml", description).unwrap()).unwrap();
    let (again, faults) = rulebook.replay(&records[1]).unwrap_or_else(|error| panic!("{description}\n{text}{error}"));
    assert!(faults.is_empty() && again.steps() == played.steps(), "{description}\n{text}{faults:?}");
    let end = |replay: &Replay| replay.game().position_text(&replay.end());
    assert_eq!(end(&again), end(played), "{text}");
    assert_eq!(records[1].property(name_key), Some(NAME), "{text}");
}

/// A game whose moves look like results, numbers, headings, or the words of SGF and GTP.
fn awkward_description(rng: &mut Rng, joins: &[&'static str], more_names: &[&'static str]) -> String {
    let mut choose = |options: &[&'static str]| options[rng.below(options.len())];
    let (board, cells) = match choose(&["pits(3)", "square(3)", "square(10, 2)", "rhombus(3)", "go"]) {
        "pits(3)" => ("board = 'pits(3)'".to_owned(), "ring"),
        "go" => ("board = 'square(3)'\nlabels = 'go'".to_owned(), "all"),
        board => (format!("board = '{board}'"), "all"),
    };
    let mut names = vec!["pass", "resign", "forfeit", "gamelab", "game", "position", "set", "tt", "result"];
    names.extend(more_names);
    let mut lines = vec![board, "outcome.end = 'draw if moves_made >= 12'".to_owned()];
    for _ in 0..choose(&["1", "1", "2", "3"]).parse().unwrap() {
        let name = choose(&names);
        names.retain(|other| *other != name);
        let script = choose(&[
            "pick c in CELLS",
            "pick c in CELLS",
            "pick a in 0..1; pick b in 0..1",
            "pick a in 1..2; pick b in 1..12",
            "pick a in [-2, 1]; pick b in [-1, 0]",
            "pick c in CELLS; pick n in 0..1",
            "pick n in 1..12",
            "require true",
        ]);
        lines.push(format!("moves.{name} = '{}'", script.replace("CELLS", cells)));
        let notation = choose(joins);
        lines.push(format!(
            "notation.{name} = {{ {} }}",
            if cells == "ring" && notation.contains("column") { "" } else { notation }
        ));
    }
    lines.push(
        choose(&[
            "",
            "",
            "",
            "turn.swap = true",
            "turn.order = 'simultaneous'",
            "variables.die = 0\nturn.start = 'die = roll(1..2)'",
        ])
        .into(),
    );
    lines.join("\n")
}

fn assert_awkward_games_round_trip(joins: &[&'static str], more_names: &[&'static str]) {
    let mut rng = Rng::new(1);
    let containers: Vec<_> =
        (0..120).flat_map(|seed| assert_round_trips(&awkward_description(&mut rng, joins, more_names), seed)).collect();
    assert!(["list", "sgf", "gtp"].iter().all(|container| containers.contains(container)));
}

#[test]
fn awkward_names_come_back_from_every_container() {
    assert_awkward_games_round_trip(&["", "", "join = 'x'", "cells = 'column'"], &[]);
}

#[test]
fn names_that_run_together_come_back_from_every_container() {
    assert_awkward_games_round_trip(&["", "join = ''"], &["a1", "j1"]);
}

#[test]
fn stones_come_back_from_every_container() {
    for description in [
        "extends = 'go'\nparams.size = 4",
        "extends = 'hex'\nparams.size = 3\nparams.swap = true",
        "extends = 'hex'\nboard = 'rhombus(size + 1)'\nparams.size = 2",
    ] {
        assert_eq!(assert_round_trips(description, 1), ["list", "sgf", "gtp"]);
    }
    for description in ["extends = 'gomoku'\nparams.size = 10", "extends = 'reversi'\nparams.size = 4"] {
        assert_eq!(assert_round_trips(description, 1), ["list", "gtp"]);
    }
    let two_picks = "extends = 'hex'\nmoves.stone = 'pick cell in empty; pick n in 1..2; place cell'";
    assert_eq!(assert_round_trips(two_picks, 1), ["list"]);
}

#[test]
fn a_given_start_comes_back_whole() {
    for (name, position) in [
        (
            "go",
            "X......../........./........./........./........./........./........./........./......... white passes=1",
        ),
        ("hex", "X../.../... white moves=3"),
    ] {
        let source = Source::open(name).unwrap();
        let game = Game::compile(&if name == "hex" {
            source.clone().set("size", "3").set("swap", "true")
        } else {
            source.clone()
        })
        .unwrap();
        let played = Replay::new(&game, &game.parse_position(position).unwrap(), Vec::new()).unwrap();
        for text in [played.to_move_list(), played.to_sgf().unwrap()] {
            let again = Replay::from_bytes(text.as_bytes(), Some(&source)).unwrap();
            assert_eq!(again.game().position_text(again.start()), position, "{text}");
        }
    }
}

#[test]
fn a_move_named_like_a_result_is_a_move() {
    let description =
        "board = 'square(1)'\nmoves.m = 'pick a in 0..2; pick b in 0..1'\noutcome.end = 'win if moves_made > 9'";
    let source = Source::from_text("test.toml", description).unwrap();
    let names = |text: &str| Replay::from_bytes(text.as_bytes(), Some(&source)).map(|it| it.step_names().join(" "));
    for text in [
        "2-1 1-0 0-1 1-1 1-0",
        "gamelab moves 1\n2-1 1-0 0-1 1-1 1-0 *",
        "gamelab moves 1\n2-1 2.1-0\n3.0-1 1-1 5.1-0\n*",
        "gamelab moves 1\nwritten_by: gamelab\n2-1 1-0\n0-1 1-1 1-0\n*",
    ] {
        assert_eq!(names(text).unwrap(), "2-1 1-0 0-1 1-1 1-0", "{text}");
    }
    assert!(names("gamelab moves 1\n2-1 1-0").unwrap_err().to_string().contains("both a move and a result"));
}

#[test]
fn a_game_past_the_usual_cap_opens_and_goes_on() {
    let long = "board = 'square(1)'\nmoves.a = 'pick c in all'\noutcome.end = 'draw if moves_made >= 10050'";
    let folder = Folder::with(&[("long.toml", long)]);
    folder.json("match long.toml --players random --games 1 --max-moves 10020 --save l.moves");
    folder.run("play --resume l.moves", 0);
    let source = Source::from_text("long.toml", long).unwrap();
    let replay = Replay::from_bytes(folder.read("l.moves").as_bytes(), Some(&source)).unwrap();
    assert_eq!((replay.steps().len(), replay.end().node()), (10050, Node::Over(gamelab::Outcome::Draw)));
}
