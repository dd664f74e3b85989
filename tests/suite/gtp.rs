//! The Go Text Protocol, on both of its sides.

use crate::entropy::Folder;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

const GAMELAB: &str = env!("CARGO_BIN_EXE_gamelab");
pub const GNU_GO: &str = "/usr/games/gnugo --mode gtp --level 1 --seed 1";

/// The replies of a program to commands that are parted by `;`, unless it fails.
fn replies_of(command: &mut Command, commands: &str) -> Option<Vec<String>> {
    let mut typed = tempfile::tempfile().unwrap();
    typed.write_all((commands.replace(';', "\r\n") + "\n").as_bytes()).and_then(|()| typed.rewind()).unwrap();
    let output = command.stdin(typed).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    output.status.success().then(|| text.split_terminator("\n\n").map(|reply| reply.trim().into()).collect())
}

pub fn replies_in(folder: &Path, arguments: &str, commands: &str) -> Option<Vec<String>> {
    replies_of(Command::new(GAMELAB).arg("gtp").args(arguments.split(' ')).current_dir(folder), commands)
}

fn replies(arguments: &str, commands: &str) -> Vec<String> {
    replies_in(Path::new("."), arguments, commands).unwrap()
}

/// Each line is a command, and after `>` its reply unless that is an empty success.
#[track_caller]
fn assert_dialogue(arguments: &str, dialogue: &str) {
    let lines = dialogue.split(';').map(|line| line.split_once('>').unwrap_or((line, "=")));
    let (commands, expected): (Vec<&str>, Vec<&str>) =
        lines.map(|(command, reply)| (command.trim(), reply.trim())).unzip();
    let found = replies(arguments, &commands.join(";"));
    assert_eq!(
        Vec::from_iter(commands.iter().zip(found.iter().map(String::as_str))),
        Vec::from_iter(commands.iter().zip(expected))
    );
}

#[test]
fn handicap_stones_are_placed_and_never_taken_back() {
    assert_dialogue(
        "go --player random",
        "set_free_handicap c3 g7; undo > ? cannot undo; fixed_handicap 2 > ? board not empty; komi 0.5; play w c3 > ? illegal move;
         clear_board; set_free_handicap c3 pass > ? bad vertex list; set_free_handicap c3 C3 > ? bad vertex list;
         set_free_handicap c3 > ? bad vertex list; fixed_handicap 10 > ? invalid number of stones;
         fixed_handicap 5 > = C7 G7 E5 C3 G3; play w a1; undo; undo > ? cannot undo; final_status_list dead;
         boardsize 19; place_free_handicap 3 > = D16 Q16 D4; boardsize 5; fixed_handicap 2 > ? invalid number of stones",
    );
    let free = replies("go --player random", "place_free_handicap 12;final_status_list alive");
    assert_eq!(free.iter().map(|reply| reply.split(' ').count()).collect::<Vec<_>>(), [13, 13]);
}

#[test]
fn squares_have_no_column_i() {
    assert_dialogue(
        "gomoku --player alphabeta:depth=1",
        "play b p1; play w i1 > ? invalid color or coordinate; play w pass; boardsize 26 > ? unacceptable size; boardsize 9;
         play w d1; play b e1; play b f1; play b g1; play b h1; genmove b > = J1; genmove b > = pass; genmove w > = resign",
    );
    assert!(replies("gomoku", "boardsize 9;play b j9;showboard")[2].contains("G H J\n 9 . . . . . . . . X 9"));
    assert_dialogue("hex", "play b i1");
}

#[test]
fn the_swap_is_made_once_and_as_each_program_means_it() {
    assert_dialogue(
        "hex --set swap=true",
        "boardsize 3 3; play w swap-sides > ? illegal move; clear_board;
         play b a2; play w swap-pieces; play b b1 > ? illegal move; play b c1; play w swap-sides > ? illegal move; undo;
         play w a2 > ? illegal move; play w b1; undo; undo; play w swap-sides; play w swap-sides > ? illegal move;
         clear_board; play b a1; play b a2; play w swap-sides > ? illegal move",
    );
}

#[test]
fn the_clock_stops_a_search_that_would_never_end() {
    let found = replies(
        "go --player mcts:iterations=1000000000",
        "time_settings 0 600 1;time_left b 0 1;genmove b;time_left x 1 1",
    );
    assert!(found[..2] == ["=", "="] && found[2].starts_with("= ") && found[3] == "? invalid color", "{found:?}");
}

#[test]
fn a_record_is_loaded_up_to_a_move() {
    let folder = Folder::with(&[("Game.sgf", "(;SZ[5]KM[0.5]AB[aa];W[bb];B[cc];W[dd])")]);
    let commands = "boardsize 7;loadsgf Game.sgf 3;final_status_list alive;undo;undo;undo;loadsgf Game.sgf;final_score";
    let found = replies_in(folder.0.path(), "go", commands).unwrap();
    assert_eq!(found.join("|"), "=|= white|= A5 C3 B4|=|=|? cannot undo|= black|= W+0.5");
}

#[test]
fn an_engine_learns_of_a_past_swap_and_of_a_ko() {
    let folder = Folder::with(&[]);
    for (game, moves) in [
        ("hex --set size=2 --set swap=true", "b1 a1"),
        ("hex --set size=2 --set swap=true", "b1 swap"),
        ("go --set size=3", "a2 b2 b1 c1 pass a1"),
    ] {
        let engine = format!("--engine \"'{GAMELAB}' gtp {game} --player random\"");
        folder.json(&format!("match {game} --moves '{moves}' --games 24 --max-moves 8 --players gtp {engine}"));
    }
}

#[test]
#[ignore = "needs GNU Go"]
fn our_engine_answers_as_gnu_go_does() {
    let mut commands = String::from(
        "boardsize x;boardsize 0;boardsize 9;komi x;play b foo;play x a1;play b;play b k1;play b i1;genmove x;time_settings 1 2;\
         time_settings 60 5 1;time_left b 1;time_left w 9 0;final_status_list;final_status_list x;known_command;7 fly;\
         set_free_handicap c3 g7;undo;fixed_handicap 2;place_free_handicap 2;play w c3;play w pass;play b pass;play b a1;undo;gg-undo 2;undo",
    );
    for (size, most) in [(7, 4), (8, 4), (9, 9), (13, 9), (18, 4), (19, 9)] {
        commands.extend((2..=most).map(|stones| format!(";boardsize {size};clear_board;fixed_handicap {stones}")));
    }
    commands += ";boardsize 4;clear_board";
    let mut rng = gamelab::Rng::new(1);
    commands.extend((0..1500).map(|turn| match rng.below(12) {
        0 => ";undo".into(),
        1 => format!(";play {} pass", ["b", "w"][turn % 2]),
        _ => format!(";play {} {}{}", ["b", "w"][turn % 2], ["a", "b", "c", "d"][rng.below(4)], 1 + rng.below(4)),
    }));
    let mut words = GNU_GO.split(' ');
    let theirs = replies_of(Command::new(words.next().unwrap()).args(words), &commands).unwrap();
    let ours = replies("go --player random", &commands);
    assert_eq!(ours.len(), theirs.len());
    for (index, ((command, ours), theirs)) in commands.split(';').zip(ours).zip(theirs).enumerate() {
        assert_eq!(ours, theirs, "command {index}: {command}");
    }
}

#[test]
fn our_engine_follows_the_protocol() {
    let commands = "7 protocol_version;# only a comment;;known_command\tgenmove;fly;boardsize 99;boardsize x;boardsize 3;\
                    play B b2;play w B2;komi 0.5;final_score;play b a1;undo;undo;undo;quit;name";
    let expected = "=7 2|= true|? unknown command|? unacceptable size|? boardsize not an integer|=|=|? illegal move|=|= B+8.5|=|=|=|? cannot undo|=";
    assert_eq!(replies("go --player random", commands).join("|"), expected);
    let ko = "boardsize 4;set_free_handicap a2 b1;play w b2;play w c1;play b d4;play w a1;play b b1;play b pass;play w pass;genmove b;play w d3";
    assert_eq!(replies("go --player random", ko).join("|"), "=|=|=|=|=|=|? illegal move|=|=|= pass|=");
}

#[test]
fn our_engine_plays_hex() {
    let commands =
        "boardsize 2 2;play b b1;play w swap-pieces;play b b1;undo;play b a1;genmove w;final_score;genmove b";
    let replies = replies("hex --set swap=true --player alphabeta:depth=1", commands);
    assert!(["= b1", "= b2"].contains(&replies[6].as_str()), "{replies:?}");
    assert_eq!([&replies[..6], &replies[7..]].concat().join("|"), "=|=|=|=|=|=|= W+|= resign");
}

#[test]
fn an_engine_predicts_and_its_ranks_decode() {
    let folder = Folder::with(&[(
        "a.sgf",
        "(;GM[11]SZ[3];B[a2];W[swap];W[a1];B[b1];W[c1];B[a3])(;GM[11]SZ[2]AB[b1];W[a1];B[b2])",
    )]);
    let engine = format!("--engine \"'{GAMELAB}' gtp hex --player alphabeta:depth=1\"");
    let report = folder.json(&format!("entropy hex a.sgf -p gtp {engine} --ranks ranks"));
    assert_eq!((report["moves"].as_u64(), report["misses"].as_u64()), (Some(7), Some(0)));
    assert!(folder.read("ranks").contains(" 1 0-1"), "the winning move is its first guess");
    assert!(folder.error("entropy hex ranks --decode b.sgf").contains("takes its command from --engine"));
    folder.json(&format!("entropy hex ranks --decode b.sgf {engine}"));
    assert_eq!(folder.games("hex", "b.sgf"), folder.games("hex", "a.sgf"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_faulty_engine_gets_a_clear_error_and_is_not_left_running() {
    let faults = [
        (
            "echo 'out of memory' >&2; exit 3",
            "stopped before it answered `genmove black`; its last words were `out of memory`",
        ),
        ("sleep 60", "did not answer `genmove black` in 1.5 s"),
        ("echo hello", "said `hello`, which is not GTP"),
        ("printf '= z99\\n\\n'", "gave `z99`, which is not a legal move"),
        ("printf '? tired\\n\\n'", "refused `genmove black`: tired"),
        ("yes =", "without ending its reply"),
    ];
    for (fault, message) in faults {
        let script = format!(
            "sleep 60 >/dev/null 2>&1 & echo $$ $! > pids
             while read -r command rest; do case $command in genmove) {fault};; *) printf '= 2\\n\\n';; esac; done"
        );
        let folder = Folder::with(&[("a.txt", "e5"), ("engine.sh", &script)]);
        let error = folder.error("entropy go a.txt -p gtp --engine 'sh engine.sh' --engine-timeout 1.5");
        assert!(error.contains("a.txt: move 1: the engine `sh engine.sh`") && error.contains(message), "{error}");
        let is_running =
            |pid: &str| std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z"));
        let ends = |pid: &str| {
            (0..200).any(|_| !is_running(pid) || (std::thread::sleep(std::time::Duration::from_millis(25)), false).1)
        };
        assert!(folder.read("pids").split_whitespace().all(ends), "{fault}");
    }
    let folder = Folder::with(&[("a.txt", "e5")]);
    assert!(
        folder.error("entropy go a.txt -p gtp --engine ./missing").contains("the engine `./missing` cannot be started")
    );
    assert!(folder.error("entropy oware a.txt -p gtp --engine ./missing").contains("Oware is not one"));
}

#[test]
fn an_engine_plays_a_match_and_a_game_file_cannot_name_one() {
    let folder = Folder::with(&[("named.toml", "extends = 'hex'\n[eval]\nplayers = 'gtp'")]);
    let engine = format!("--engine \"'{GAMELAB}' gtp hex --set swap=true --player alphabeta:depth=9\"");
    let report = folder
        .json(&format!("match hex --set size=3 --set swap=true --players random,gtp --games 12 {engine} --save a.sgf"));
    assert_eq!(report["pairings"][0]["wins_as_first"][0], 0, "with the swap, the second seat has a forced win");
    assert_eq!(folder.games("hex", "a.sgf").len(), 12);
    assert!(folder.error("match hex --players gtp,random").contains("takes its command from --engine"));
    assert!(folder.error("eval named.toml").contains("no player `gtp`"));
}

#[test]
#[ignore = "needs GNU Go"]
fn gnu_go_beats_random_play_whatever_the_threads() {
    let folder = Folder::with(&[]);
    let engine = format!("--engine '{GNU_GO} --chinese-rules --capture-all-dead --never-resign'");
    for threads in [1, 2] {
        let options = format!("--games 4 --threads {threads} --save {threads}.sgf {engine}");
        let report = folder.json(&format!("match go --set size=7 --players gtp,random {options}"));
        assert_eq!(report["wins"], serde_json::json!([4, 0]));
    }
    assert_eq!(folder.read("1.sgf"), folder.read("2.sgf"));
}
