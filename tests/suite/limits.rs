//! The command at its limits, with its memory capped. Of the Unixes, only Linux is sure to honour the cap.

use std::fs;
use std::process::Command;

const GIGABYTE: u32 = 1024;

/// The exit status and all that is printed, for a game with these rules. `0.toml` to `32.toml` extend one another.
fn run_capped(megabytes: u32, command: &str, text: &str) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(format!("{name}.toml")), text).unwrap();
    write("game", text);
    write("0", &stone(3, ""));
    (1..=32).for_each(|link| write(&link.to_string(), &format!("extends = '{}.toml'", link - 1)));
    write("large", &format!("extends = 'larger.toml'\n#{}", "x".repeat(1_000_000)));
    write("larger", &format!("extends = '0.toml'\n#{}", "x".repeat(1_000_000)));
    let script = format!("ulimit -v {} && exec \"$0\" {command} game.toml --threads 1", megabytes * 1024);
    let output =
        Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_gamelab")]).current_dir(&folder).output().unwrap();
    (output.status.code(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

fn expect(megabytes: u32, status: i32, cases: &[(&str, String, &str)]) {
    for (command, text, printed) in cases {
        let (found, output) = run_capped(megabytes, command, text);
        assert!(found == Some(status) && output.contains(printed), "{command} {text:.200}\n{found:?} {output:.600}");
    }
}

/// A game of placing stones, whose move goes on with `more`.
fn stone(size: usize, more: &str) -> String {
    format!("board = 'square({size})'\noutcome.end = 'draw if full'\nmoves.a = 'pick c in empty; place c; {more}'\n")
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

fn brackets(depth: usize) -> String {
    stone(3, &format!("require any({}all{})", "beside(".repeat(depth - 1), ")".repeat(depth - 1)))
}

fn definitions(count: usize, body: &str) -> String {
    let define = |at: usize| format!("define.d{} = '{}'", at + 1, body.replace('$', &format!("d{at}")));
    stone(3, &format!("require any(d{count})")) + "define.d0 = 'mine'\n" + &lines(count, define)
}

fn picks(count: usize, cells: &str) -> String {
    format!("board = 'square(2)'\nmoves.a = '{}'", format!("pick c in {cells}; ").repeat(count))
}

#[test]
fn past_each_limit_the_command_refuses() {
    let (small, padding) = (stone(3, ""), |bytes| format!("#{}", "x".repeat(bytes)));
    let cases = [
        ("check", padding(1 << 20), "limit of 1048576 bytes"),
        ("check", "extends = 'large.toml'\n".to_owned() + &padding(200_000), "limit of 2097152 bytes"),
        ("check", "extends = '31.toml'".to_owned(), "limit of 32 files"),
        ("check", stone(33, ""), "limit of 1024"),
        ("check", brackets(49), "limit of 48"),
        ("check", definitions(100, "beside($)"), "limit of 200"),
        ("check", definitions(40, "shift($, east) | beside($)"), "limit of 200000 terms"),
        ("check", small.clone() + &lines(1001, |at| format!("define.d{at} = 1")), "limit of 1000 entries"),
        ("check", small.clone() + &"[[examples]]\nmoves = 'a1'\n".repeat(201), "limit of 200 examples"),
        ("check", picks(10, "all"), "limit of 1000000 moves"),
        ("check", picks(256, "a1"), "limit of 255 picks"),
        ("check", stone(3, "chain { pick d in a1 }"), "limit of 255 picks"),
        ("check", stone(3, "repeat 10001 { place c }"), "limit is 10000 rounds"),
        ("perft --depth 1", stone(5, "") + "turn = { order = 'simultaneous', moves = 8 }", "limit of 1000000"),
    ];
    expect(GIGABYTE, 1, &cases);
    expect(GIGABYTE, 2, &[("eval --max-moves 1000001", small, "1000000")]);
}

#[test]
fn just_within_each_limit_the_command_works() {
    let endless = "board = 'square(2)'\nmoves.a = ''".to_owned();
    let costly = stone(32, "if full { repeat 10000 { place beside(beside(c) & theirs) } }");
    let cases = [
        ("show", "extends = 'large.toml'".to_owned(), "moves (9)"),
        ("show", "extends = '30.toml'".to_owned(), "moves (9)"),
        ("show", stone(32, ""), "moves (1024)"),
        ("show", brackets(48), "moves (9)"),
        ("show", definitions(97, "beside($)"), "moves (9)"),
        ("show", definitions(12, "shift($, east) | beside($)"), "moves (9)"),
        ("show", picks(255, "a1"), "moves (1)"),
        ("check", endless, "still going at the cap of 10000 moves"),
        ("check", costly, "so costly"),
    ];
    expect(GIGABYTE, 0, &cases);
}

#[test]
fn memory_is_kept_to_or_its_lack_is_reported() {
    // Each position takes 50 kB.
    let large = stone(32, "") + &lines(200, |at| format!("variables.v{at} = {{ each = 'none' }}"));
    let joint = large + "turn.order = 'simultaneous'";
    let few = joint.replace("c in empty", "c in empty & top");
    expect(256, 1, &[("solve", few.clone(), "out of memory")]);
    let cases = [
        ("solve --memory 64", few, "do not fit in the memory allowed"),
        ("show", picks(17, "a1 | a2"), "moves (131072)"),
    ];
    expect(256, 0, &cases);
    let wide = joint.replace("c in empty", "c in empty & row(1..4)");
    expect(512, 0, &[("perft --depth 2", wide, "16384")]);
}
