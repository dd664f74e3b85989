//! The files that commands write: when they are written, and what they may replace.

use crate::entropy::Folder;

#[test]
#[cfg(target_os = "linux")]
fn files_and_the_status_do_not_depend_on_standard_output() {
    use std::process::{Command, Stdio};
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let full = || Stdio::from(std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap());
    for (out, least) in [(&closed as &dyn Fn() -> Stdio, 0), (&full, 1)] {
        let folder = Folder::with(&[("bad.toml", "board = 3")]);
        let status = |command: &str| {
            let mut run = Command::new(env!("CARGO_BIN_EXE_gamelab"));
            run.args(command.split(' ')).current_dir(folder.0.path()).stdout(out()).output().unwrap().status.code()
        };
        let sizes = "--players random --games 4 --rollouts 0";
        assert_eq!(status(&format!("eval tictactoe {sizes} --report a.html")), Some(least));
        assert_eq!(status(&format!("compare hex --sweep size=2,3,40 {sizes} --report b.html")), Some(1));
        assert_eq!(status("check bad.toml --format json"), Some(1));
        assert_eq!(status("check tictactoe bad.toml"), Some(1));
        assert_eq!(status("play tictactoe --players random --save a.moves"), Some(least));
        assert!(folder.read("a.html").contains("</html>") && folder.read("b.html").contains("</html>"));
        assert!(folder.games("tictactoe", "a.moves")[0].len() >= 5);
    }
}

#[test]
fn saving_replaces_only_games_that_can_be_made_again() {
    let mine = [
        ("real.sgf", "(;SZ[3];B[bb])"),
        ("typed.moves", "gamelab moves 1\ngame: go\nb2 *\n"),
        ("answers.csv", "person,record,move,guesses\nA,g,1,C3\n"),
        ("notes.sgf", "no game"),
        ("played.moves", "gamelab moves 1\ngame: go\nwritten_by: gamelab\nfirst: human\nb2 *\n"),
        ("joined.sgf", "(;AP[gamelab:0.1.0]SZ[3];B[bb])(;SZ[3];B[aa])"),
    ];
    let folder = Folder::with(&mine);
    folder.write("empty", "");
    folder.json("entropy go real.sgf --ranks ranks");
    for command in [
        "match go --set size=3 --players random --games 2 --save",
        "eval go --set size=3 --players random --games 2 --rollouts 0 --save",
        "play go --set size=3 --players random --save",
        "entropy go ranks --decode",
    ] {
        for (name, text) in mine {
            assert!(folder.error(&format!("{command} {name}")).contains(&format!("{name} exists already, and holds")));
            assert_eq!(folder.read(name), text);
        }
        for name in ["out.sgf", "out.moves", "empty"] {
            folder.run(&format!("{command} {name}"), 0);
        }
    }
    assert_eq!(folder.games("go", "out.moves"), [["b2"]]);
}

#[test]
fn other_outputs_keep_off_games_and_records() {
    let folder = Folder::with(&[("a.sgf", "(;SZ[3];B[bb])")]);
    for (command, name) in [
        ("train patterns go a.sgf --output", "b.sgf"),
        ("train lvq ayo --output", "b.toml"),
        ("entropy go a.sgf --ranks", "b.moves"),
        ("search tictactoe --svg", "b.toml"),
        ("eval tictactoe --report", "b.csv"),
    ] {
        let option = command.rsplit(' ').next().unwrap();
        assert!(
            folder.error(&format!("{command} {name}")).contains(&format!("{option} will not write to {name}, since"))
        );
    }
}
