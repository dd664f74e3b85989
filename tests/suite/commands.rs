//! The commands for the writer of rules, run as a user runs them.

use crate::support::{error, json, run, run_in};
use std::fs;
use std::process::{Command, Stdio};

fn check(text: &str) -> crate::support::Output {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.toml"), text).unwrap();
    run_in(folder.path(), &["check", "mine.toml"])
}

#[test]
fn mistyped_names_get_suggestions() {
    assert!(error(&["show", "conect4"]).contains("did you mean the bundled game `connect4`?"));
    assert!(error(&["show", "hex", "--set", "szie=5"]).contains("did you mean `size`?"));
    assert!(error(&["show", "hex", "--set", "size=50"]).contains("`size` is 50, outside its range of 1 to 32"));
    assert!(error(&["show", "go", "--set", "komi=6,5"]).contains("a decimal point, not a comma"));
    assert!(error(&["bench", "hex", "--players", "atack"]).contains("`attack`"));
    assert!(
        error(&["show", "hex", "--set", "size=2", "--position", "X./.. red"]).contains("it can be `black` or `white`")
    );
    assert_eq!(run(&["perft", "hex", "--depth", "many"]).status, 2);
}

#[test]
fn an_illegal_move_is_named_with_its_rule() {
    let expected = "error: in --moves: move 2: `b2` is not legal: b2 is not offered by `pick cell in empty` (tictactoe:8)\n  \
        help: o can play `a3`, `b3`, `c3`, `a2`, `c2`, `a1`, `b1` or `c1`\n";
    assert_eq!(error(&["show", "tictactoe", "--moves", "b2 b2"]), expected);
}

#[test]
fn why_tells_of_an_unfinished_jump_and_of_the_end() {
    let jump = run(&["why", "draughts", "a1xc3", "--position", "8/8/8/8/3O4/8/1O6/X7"]).stdout;
    assert!(jump.contains("it is unfinished: it must go on with `pick to in hop("), "{jump}");
    let mate = run(&["why", "chess", "d8h4", "--moves", "f2f3 e7e5 g2g4"]).stdout;
    assert!(
        mate.contains("h4: empty -> black queen") && mate.contains("the game ends by `lose if stuck and in_check`"),
        "{mate}"
    );
}

#[test]
fn check_finds_faults_by_playing() {
    let blocked = check("board = 'square(2, 1)'\nmoves.a = 'pick c in empty & a1; place c'");
    assert!(
        blocked.status == 1
            && blocked.stderr.contains("white has no legal move, and no end rule applies")
            && blocked.stderr.contains("--moves \"a1\""),
        "{}",
        blocked.stderr
    );
    let endless = check("board = 'square(2)'\nmoves.pass = ''");
    assert!(
        endless.status == 0 && endless.stderr.contains("a position repeats after --moves \"pass pass\""),
        "{}",
        endless.stderr
    );
    let unused = check(
        "extends = 'tictactoe'\nmoves.odd = 'require count(mine) > 9'\noutcome.end = 'win if line(mine, 4); draw if full'",
    );
    assert!(
        unused.stderr.contains("the move `odd` was never possible")
            && unused.stderr.contains("this end was never reached"),
        "{}",
        unused.stderr
    );
    let wrong = check("extends = 'tictactoe'\n[[examples]]\nmoves = 'a1'\nlegal = 'b2'\n[[examples]]\nresult = 'x'");
    assert!(
        wrong.status == 1 && wrong.stderr.contains("it leaves out") && wrong.stderr.contains("the game is not over"),
        "{}",
        wrong.stderr
    );
}

#[test]
fn explain_names_what_applies_and_what_blocks() {
    assert!(run(&["check", "hex", "--explain"]).stdout.contains("random games fill the board and bisect"));
    assert!(
        run(&["check", "amazons", "--explain"])
            .stdout
            .contains("pick by pick from `pick target in ray(to, around) & empty`")
    );
}

#[test]
fn new_writes_a_variant_and_never_overwrites() {
    let folder = tempfile::tempdir().unwrap();
    let gamelab = |arguments: &[&str]| run_in(folder.path(), arguments);
    fs::create_dir(folder.path().join("jeux é")).unwrap();
    assert_eq!(gamelab(&["new", "小.toml", "--from", "hex", "--set", "size=3"]).status, 0);
    assert_eq!(gamelab(&["new", "jeux é/child", "--from", "小.toml"]).status, 0);
    assert_eq!(
        gamelab(&["perft", "jeux é/child.toml", "--depth", "1", "--format", "csv"]).stdout,
        "depth,counts\n1,9\n"
    );
    assert!(gamelab(&["new", "小.toml"]).stderr.contains("already exists"));
    assert!(gamelab(&["new", "missing/a.toml"]).stderr.contains("cannot write missing/a.toml"));
}

#[test]
fn extends_may_not_go_in_a_circle_or_too_deep() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, parent: &str| {
        fs::write(folder.path().join(format!("{name}.toml")), format!("extends = '{parent}.toml'")).unwrap()
    };
    write("a", "b");
    write("b", "./a");
    assert!(
        run_in(folder.path(), &["check", "a.toml"])
            .stderr
            .contains("`extends` goes in a circle: a.toml extends b.toml extends")
    );
    (0..40).for_each(|level| write(&level.to_string(), &(level + 1).to_string()));
    assert!(run_in(folder.path(), &["check", "0.toml"]).stderr.contains("deeper than the limit of 32 files"));
}

#[test]
fn files_read_the_same_however_they_are_saved() {
    let (_, text) = gamelab::bundled().find(|(name, _)| *name == "chess").unwrap();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n").replace(" = ", "\t=\t"));
    let wide = |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let folder = tempfile::tempdir().unwrap();
    for bytes in [marked.clone().into_bytes(), wide(u16::to_le_bytes, &marked), wide(u16::to_be_bytes, &marked)] {
        fs::write(folder.path().join("échecs.toml"), bytes).unwrap();
        assert_eq!(run_in(folder.path(), &["show", "échecs.toml"]).stdout, run(&["show", "chess"]).stdout);
    }
    fs::write(folder.path().join("unmarked.toml"), wide(u16::to_le_bytes, text)).unwrap();
    assert!(run_in(folder.path(), &["show", "unmarked.toml"]).stderr.contains("line 1 is not UTF-8 text"));
}

#[test]
fn every_processor_gives_the_same_bytes() {
    for game in ["synchex_lv2", "chess", "oware", "hex", "ur"] {
        let [portable, best] = ["portable", "best"].map(|processor| {
            let arguments = [
                "eval",
                game,
                "--players",
                "random",
                "--games",
                "2",
                "--rollouts",
                "8",
                "--metrics",
                "paper",
                "--max-moves",
                "120",
                "--format",
                "json",
            ];
            Command::new(env!("CARGO_BIN_EXE_gamelab"))
                .args(arguments)
                .env("GAMELAB_PROCESSOR", processor)
                .output()
                .unwrap()
        });
        assert!(best.status.success() && portable.stdout == best.stdout, "{game}");
    }
}

#[test]
fn bench_plays_whole_games() {
    let speed = json(&["bench", "tictactoe", "--seconds", "0.05", "--perft"]);
    assert!(
        (5.0..=9.0).contains(&speed["mean_moves"].as_f64().unwrap()) && speed["perft_nodes_per_second"].is_f64(),
        "{speed}"
    );
}

#[test]
fn every_command_has_help_with_an_example() {
    let help = run(&["--help"]).stdout;
    let commands: Vec<&str> = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    let (completions, manual) = (run(&["completions", "bash"]).stdout, fs::read_to_string("docs/commands.md").unwrap());
    assert!(commands.len() > 10);
    for command in commands {
        assert!(
            run(&[command, "--help"]).stdout.contains("Example")
                && completions.contains(command)
                && manual.contains(&format!("`{command}")),
            "{command}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
    let games = |out: Stdio| Command::new(env!("CARGO_BIN_EXE_gamelab")).arg("games").stdout(out).output().unwrap();
    let (_, writer) = std::io::pipe().unwrap();
    let closed = games(writer.into());
    assert!(closed.status.success() && closed.stderr.is_empty());
    let full = games(fs::OpenOptions::new().write(true).open("/dev/full").unwrap().into());
    assert!(
        full.status.code() == Some(1) && String::from_utf8_lossy(&full.stderr).contains("cannot write the results")
    );
}
