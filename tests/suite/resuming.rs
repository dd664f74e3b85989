//! `play --resume` keeps what was added to a saved game.

use crate::entropy::Folder;
use crate::play::play_in;

const ROOT: &str = concat!("(;FF[4]GM[11]AP[gamelab:", env!("CARGO_PKG_VERSION"), "]SZ[5]PB[human]PW[human]XY[z]");
const HEADER: &str = "gamelab moves 1\n# above\ngame: hex\nset: size=5 # small\nwritten_by: gamelab\n\
                      first: human\nsecond: human\nevent: Club #3\n";

/// A file after each sitting of two people.
fn resumed<const N: usize>(name: &str, text: impl AsRef<[u8]>, sittings: [&str; N]) -> [Vec<u8>; N] {
    let folder = Folder::with(&[]);
    folder.write(name, text);
    sittings.map(|input| {
        play_in(folder.0.path(), &format!("hex --resume {name} --players human"), input);
        std::fs::read(folder.0.path().join(name)).unwrap()
    })
}

#[track_caller]
fn assert_resumed<const N: usize>(name: &str, [before, game, after]: [&str; 3], sittings: [(&str, &str); N]) {
    let found = resumed(name, [before, game, after].concat(), sittings.map(|(input, _)| input));
    assert_eq!(
        found.map(|bytes| String::from_utf8(bytes).unwrap()),
        sittings.map(|(_, game)| [before, game, after].concat())
    );
}

#[test]
fn sgf_keeps_its_comments_variations_and_other_games() {
    let file =
        [&format!("From: me\n{ROOT}"), ";B[a1]C[mine](;W[d1])(;W[c3]C[better];B[e5])", ")\n(;GM[11];B[b2]C[other])\n"];
    let sittings = [
        ("b2\n", ";B[a1]C[mine](;W[d1];B[b2])(;W[c3]C[better];B[e5])"),
        ("undo\nundo\n", ";B[a1]C[mine](;)(;W[d1])(;W[c3]C[better];B[e5])"),
        ("c3\n", ";B[a1]C[mine](;W[c3]C[better](;)(;B[e5]))(;W[d1])"),
        ("undo\nundo\na2\n", "(;B[a2])(;B[a1]C[mine](;W[c3]C[better];B[e5])(;W[d1]))"),
    ];
    assert_resumed("a.sgf", file, sittings);
    assert_resumed("a.sgf", [ROOT, ";B[a1];W[a2]", ")"], [("undo\nb2\n", ";B[a1];W[b2]")]);
}

#[test]
fn a_move_list_keeps_its_comments_and_other_games() {
    let file = [HEADER, "a1 b1 # good\n# then\nc1 d1 * # last\n", "# below\n\ngamelab moves 1\ngame: hex\nb2 *\n"];
    let sittings = [
        ("e1\n", "a1 b1 # good\n# then\nc1 d1 # last\ne1 *\n"),
        ("undo\nundo\n", "a1 b1 # good\n# then\nc1\n# taken back: d1 # last\n*\n"),
        ("e2\ne3\n", "a1 b1 # good\n# then\nc1\n# taken back: d1 # last\ne2 e3 *\n"),
    ];
    assert_resumed("a.moves", file, sittings);
    assert_resumed(
        "a.moves",
        [&HEADER.replace('\n', "\r\n"), "a1 *", "\r\n"],
        [("b1\n", "a1 b1 *"), ("undo\nundo\n", "*")],
    );
}

#[test]
fn comments_keep_their_bytes_and_people_their_names() {
    let comment = b"C[\x95\x5c\x83\x5d\x83\x5c]";
    let root = ROOT.replace("PB[human]", "PB[Ann]").replace("PW[human]", "PW[Bo]");
    let [after] = resumed("a.sgf", [root.as_bytes(), b";B[a1]", comment, b")"].concat(), ["b2\n"]);
    assert!(after.ends_with(&[b";B[a1]", &comment[..], b";W[b2])"].concat()));
    assert!(String::from_utf8_lossy(&after).contains("PB[Ann]PW[Bo]PLAYED[human]"));
}

#[test]
fn a_copy_of_another_programs_record_has_its_notes_and_its_meaning() {
    let fox = "(;SZ[9]KM[375]HA[0]AP[GNU Go:3.8]AP[foxwq];B[cc];B[gg];W[ee]C[hm](;B[aa])(;B[bb]))";
    let folder = Folder::with(&[("fox.sgf", fox), ("typed.txt", "e5 c3 # first\nd4 f6\n")]);
    play_in(folder.0.path(), "go --resume fox.sgf --save mine.sgf --players human", "d4\n");
    play_in(folder.0.path(), "go --resume mine.sgf", "f4\n");
    let mine = folder.read("mine.sgf");
    assert!(mine.contains("KM[7.5]HA[2]") && mine.contains("C[hm](;B[aa];W[df];B[ff])(;B[bb])"), "{mine}");
    assert_eq!(folder.read("fox.sgf"), fox);
    play_in(folder.0.path(), "go --resume typed.txt --save mine.moves --players human", "d4\n");
    assert!(folder.read("mine.moves").ends_with("second: human\ne5 c3 # first\nd4 *\n"));
}

#[test]
fn annotated_games_are_not_replaced() {
    let folder = Folder::with(&[]);
    for (name, from, to) in [
        ("a.sgf", "])", "]C[look])"),
        ("a.moves", "second: random\n", "second: random\n# look\n"),
        ("b.moves", "-0\n", "-0\n# look\n"),
    ] {
        let command = format!("match hex --set size=1 --players random --games 1 --save {name}");
        folder.json(&command);
        folder.json(&command);
        folder.write(name, folder.read(name).replace(from, to));
        assert!(folder.error(&command).contains("holds comments or variations"));
    }
}
