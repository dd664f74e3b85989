//! Nothing that a file holds can steer the terminal.

use crate::entropy::Folder;
use crate::support::run_in;

const HOSTILE: &str = r"a\u001b[31m\u009b\u0007\r\u007f\u202eb";
const RAW: &str = "a\x1b[31m\u{9b}\x07\x7f\u{202e}b";

#[test]
fn no_command_prints_a_control_character() {
    let game = format!("extends = 'tictactoe'\nname = \"{HOSTILE}\"\nabout = \"{HOSTILE}\"\n# \u{9b}\u{202e}\n");
    let folder = Folder::with(&[
        ("game.toml", &game),
        ("key.toml", &format!("{game}\"{HOSTILE}\" = 1")),
        ("raw.toml", &format!("extends = 'hex' # {RAW}\nboard = {RAW}")),
        ("parent.toml", &format!("extends = \"{HOSTILE}\"")),
        ("a.sgf", &format!("(;SZ[3]PB[{RAW}]RU[{RAW}];B[bb];W[{RAW}])")),
        ("a.moves", &format!("gamelab moves 1\ngame: {RAW}\nfirst: {RAW}\n{RAW} *")),
    ]);
    let small = "--players random --games 2 --rollouts 0";
    let mut commands =
        Vec::from(["games game.toml", "play game.toml --players random", "play --resume a.moves"].map(String::from));
    commands.extend([format!("eval game.toml {small} --shard 1/1"), format!("show hex {RAW}"), format!("show {RAW}")]);
    for command in [
        "show game.toml",
        "solve game.toml --moves=a1,b1,a2,b2",
        "search game.toml --depth 1",
        "match game.toml --players random --games 2",
        &format!("eval game.toml {small}"),
        &format!("compare game.toml key.toml {small}"),
        "check game.toml key.toml raw.toml parent.toml",
        "entropy go a.sgf a.moves --group-by player",
    ] {
        commands.extend(["table", "json", "csv", "markdown"].map(|format| format!("{command} --format {format}")));
    }
    for command in commands {
        let output = run_in(folder.0.path(), &command.split(' ').collect::<Vec<_>>());
        let shown = output.stdout + &output.stderr;
        let steers = |letter: char| letter.is_control() && letter != '\n' || letter == '\u{202e}';
        assert!(!shown.is_empty() && !shown.contains(steers), "{command:?}: {shown:?}");
    }
    assert_eq!(folder.json("show game.toml")["name"], "a\x1b[31m\u{9b}\x07\r\x7f\u{202e}b");
}
