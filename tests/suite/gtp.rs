//! The Go Text Protocol, on both of its sides.

use crate::entropy::Folder;
use std::io::Write;
use std::process::{Command, Stdio};

const GAMELAB: &str = env!("CARGO_BIN_EXE_gamelab");
pub const GNU_GO: &str = "/usr/games/gnugo --mode gtp --level 1 --seed 1";

/// The replies of `gamelab gtp` to commands that are parted by `;`.
fn replies(arguments: &str, commands: &str) -> Vec<String> {
    let mut command = Command::new(GAMELAB);
    let mut engine =
        command.arg("gtp").args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    engine.stdin.take().unwrap().write_all(commands.replace(';', "\r\n").as_bytes()).unwrap();
    let output = engine.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap().split_terminator("\n\n").map(|reply| reply.trim().into()).collect()
}

#[test]
fn our_engine_follows_the_protocol() {
    let commands = "7 protocol_version;# only a comment;;known_command\tgenmove;fly;boardsize 99;boardsize x;boardsize 3;\
                    play B b2;play w B2;komi 0.5;final_score;play b a1;undo;undo;undo;quit;name";
    let expected = "=7 2|= true|? unknown command|? unacceptable size|? syntax error|=|=|? illegal move|=|= B+8.5|=|=|=|? cannot undo|=";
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
