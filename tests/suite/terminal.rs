//! Colour, on a real terminal that util-linux's `script` provides.

use crate::support::run;
use std::process::{Command, Stdio};

/// All that a shell command of gamelab's shows on a terminal.
fn shown(arguments: &str, no_color: Option<&str>) -> String {
    let mut script = Command::new("script");
    script.args(["--quiet", "--command", &format!("\"$GAMELAB\" {arguments}"), "/dev/null"]).stdin(Stdio::null());
    script.env("GAMELAB", env!("CARGO_BIN_EXE_gamelab")).env("SHELL", "/bin/sh").env_remove("NO_COLOR");
    script.envs(no_color.map(|value| ("NO_COLOR", value)));
    String::from_utf8(script.output().unwrap().stdout).unwrap().replace("\r\n", "\n")
}

#[test]
fn boards_are_coloured_on_a_terminal_unless_no_color_is_set() {
    let plain = run(&["show", "tictactoe", "--moves", "b2"]).stdout;
    assert!(plain.contains('X') && !plain.contains('\x1b'));
    for unset in [None, Some("")] {
        assert!(shown("show tictactoe --moves b2", unset).contains("\x1b[1;31mX\x1b[0m"));
    }
    assert_eq!(shown("show tictactoe --moves b2", Some("1")), plain);
    assert_eq!(shown("show tictactoe --moves b2 | cat", None), plain);
}

#[test]
fn diagnostics_follow_standard_error() {
    let plain = run(&["show", "conect4"]).stderr;
    assert!(plain.contains("did you mean") && !plain.contains('\x1b'));
    assert!(shown("show conect4 | cat", None).contains('\x1b'));
    assert_eq!(shown("show conect4", Some("1")), plain);
    assert_eq!(shown("show conect4 2>&1 | cat", None), plain);
}
