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

const SMALL: &str = "--players random --games 4 --rollouts 0";

#[test]
fn an_output_replaces_only_its_own_kind() {
    let folder = Folder::with(&[("a.txt", "a1 b2 *\n"), ("b.txt", "b2 a1 *\n")]);
    let commands = [
        format!("eval tictactoe {SMALL} --report"),
        "search tictactoe --depth 1 --svg".into(),
        "entropy hex b.txt --ranks".into(),
        "train lvq ayo --players random --positions 5 --epochs 1 --output".into(),
        "train patterns hex --set size=3 b.txt --epochs 1 --holdout 0 --output".into(),
        "match tictactoe --players random --games 2 --save".into(),
        format!("compare tictactoe {SMALL} --checkpoint"),
    ];
    for (index, command) in commands.iter().enumerate() {
        folder.run(&format!("{command} own{index}"), 0);
        folder.run(&format!("{command} own{index}"), 0);
    }
    folder.write("page.html", "<!doctype html>\n<title>Notes</title></html>\n");
    folder.write("added.html", folder.read("own0") + "My notes.");
    for (index, command) in commands.iter().enumerate() {
        let others = (0..commands.len()).filter(|&other| other != index).map(|other| format!("own{other}"));
        for name in others.chain(["a.txt", "page.html", "added.html"].map(String::from)) {
            let (before, error) = (folder.read(&name), folder.error(&format!("{command} {name}")));
            assert!(error.contains("exists already") || error.contains("not a gamelab checkpoint"), "{error}");
            assert_eq!(folder.read(&name), before, "{command} {name}");
        }
    }
}

#[test]
fn charts_replace_only_charts() {
    let drawing = "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 1 1\"></svg>";
    let folder = Folder::with(&[("mine/length.svg", drawing)]);
    let refused = folder.run(&format!("eval tictactoe {SMALL} --charts mine"), 1);
    assert!(refused.stdout.is_empty() && refused.stderr.contains("length.svg exists already"));
    assert_eq!(folder.read("mine/length.svg"), drawing);
    for _ in 0..2 {
        folder.run("eval tictactoe --games 4 --effort 0.001 --charts new", 0);
    }
}

#[test]
#[cfg(unix)]
fn no_spelling_of_an_input_or_of_another_output_is_written() {
    let model = include_str!("../fixtures/lvq-1.json");
    let folder = Folder::with(&[
        ("m.json", model),
        ("in/base", ""),
        (
            "in/a.toml",
            "extends = 'base'\nboard = 'square(2)'\n\
        moves.put = 'pick cell in empty; place cell'\noutcome.end = 'draw if full'",
        ),
    ]);
    let path = |name: &str| folder.0.path().join(name);
    std::os::unix::fs::symlink("m.json", path("soft")).unwrap();
    std::fs::hard_link(path("m.json"), path("hard")).unwrap();
    for name in ["m.json", "in/../m.json", "soft", "hard"] {
        let error = folder.error(&format!("train lvq ayo --players 'odu:search=(lvq:model=m.json),random' -o {name}"));
        assert!(error.contains("m.json is read by this command"), "{error}");
    }
    assert!(folder.error(&format!("eval in/a.toml {SMALL} --report in/base")).contains("in/base is read by"));

    std::os::unix::fs::symlink("out", path("ahead")).unwrap();
    for outputs in ["eval hex --report out --save ./out", "compare hex --report ahead --checkpoint out"] {
        assert!(folder.error(&format!("{outputs} {SMALL}")).contains("would both write"), "{outputs}");
    }
    folder.run(&format!("eval tictactoe {SMALL} --report ahead"), 0);
    assert!(path("ahead").is_symlink() && folder.read("out").contains("</html>"));
}
