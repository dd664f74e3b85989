//! What `extends` and a game's name mean, where a user could mean something else.

use crate::entropy::Folder;

#[test]
fn a_near_miss_of_an_inherited_name_is_an_error() {
    for (entry, noun, wrong, right) in [
        ("params.sise = 5", "parameter", "sise", "size"),
        ("params.Size = 5", "parameter", "Size", "size"),
        ("params = { size = 4, swop = true }", "parameter", "swop", "swap"),
        ("params.sise = { default = 5, range = [3, 7] }", "parameter", "sise", "size"),
        ("params.sise = 5\nsetup = '# sise changes the board'", "parameter", "sise", "size"),
        ("define.naer = 'top'", "definition", "naer", "near"),
    ] {
        let folder =
            Folder::with(&[("a.toml", &format!("extends = 'hex'\n{entry}")), ("b.toml", "extends = 'a.toml'")]);
        for file in ["a.toml", "b.toml"] {
            let error = folder.error(&format!("perft {file} --depth 1"));
            assert!(
                error.contains(&format!("this file inherits no {noun} `{wrong}`, and no rule reads it")),
                "{error}"
            );
            assert!(error.contains("[a.toml:2:") && error.contains(&format!("did you mean `{right}`?")), "{error}");
        }
    }
    let read = Folder::with(&[("a.toml", "extends = 'hex'\nparams.sise = 2\nsetup = 'place row(sise)'")]);
    assert_eq!(read.run("perft a.toml --depth 1", 0).stderr, "");
}

#[test]
fn a_bare_name_says_when_it_passes_over_a_file() {
    let own = "extends = 'hex'\nparams.size = 2";
    let files = [("hex.toml", own), ("in/hex.toml", own), ("in/a.toml", "extends = 'hex'"), ("a.moves", "a1 *")];
    let folder = Folder::with(&files);
    let said = |command: &str| folder.run(command, 0).stderr;
    for command in [
        "perft Hex --depth 1",
        "games hex",
        "new b.toml --from hex",
        "play hex --players human",
        "gtp hex",
        "entropy hex a.moves",
        "compare hex --players random --games 2 --rollouts 0",
    ] {
        assert_eq!(
            said(command).matches("`hex` means the bundled game, not the file hex.toml").count(),
            1,
            "{command}"
        );
    }
    let extended = said("perft in/a.toml --depth 1");
    assert!(extended.contains("not the file in/hex.toml") && extended.contains("[in/a.toml:1:11]"), "{extended}");
    assert_eq!(folder.json("perft hex --depth 1")["counts"][0], 121);
    assert_eq!(said("perft hex.toml --depth 1"), "");
    folder.write("hex.toml", gamelab::bundled().find(|(name, _)| *name == "hex").unwrap().1);
    assert_eq!(said("perft hex --depth 1"), "");
}
