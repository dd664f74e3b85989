//! What the workbench says of a game, and what it writes.

use crate::serve::{Server, draft};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::fs;

/// A request about a bundled game after some steps, from a position unless that is empty.
fn played(game: &str, start: &str, steps: &str) -> Value {
    let (start, steps) = (Some(start).filter(|it| !it.is_empty()), Vec::from_iter(steps.split_whitespace()));
    json!({ "draft": draft(&format!("extends = '{game}'")), "start": start, "steps": steps })
}

#[test]
fn a_move_is_told_with_all_that_it_did() {
    let server = Server::start();
    for (game, start, steps, expected) in [
        ("chess", "", "e2e4 f7f6 d1h5", "; black is in check"),
        ("chess", "", "e2e4 d7d5 e4d5", " and captures the pawn on d5"),
        ("draughts", "8/8/8/8/3O4/8/1O3O2/X5X1", "a1xc3xe5", " and captures 2 pieces"),
        ("reversi", "", "d3", "black plays d3 and turns 1 piece"),
        ("go", "", "d4 pass", "white passes"),
        ("ur", "", "?0 pass", "white has no move and passes"),
        ("ur", "", "?4 enter", "white plays enter and moves again"),
        ("amazons", "", "d1-d2-d1", "white plays d1-d2-d1"),
    ] {
        let view = server.call("view", played(game, start, steps));
        let story = &view["position"]["steps"][steps.split(' ').count() - 1]["story"];
        assert!(
            story.as_str().is_some_and(|story| story.ends_with(expected)),
            "{game}: {story} {}",
            view["position"]["refused"]
        );
    }
}

#[test]
fn a_wrong_click_gets_a_players_words_and_the_rule() {
    let server = Server::start();
    for (game, start, steps, (like, picks), cell, words, rule) in [
        ("chess", "", "", ("e2e4", 0), "e7", "That piece is black's; pick one of yours.", "pick from"),
        ("chess", "", "", ("e2e4", 0), "a1", "That piece cannot move now.", "pick to in reach"),
        ("chess", "", "", ("e2e4", 1), "e5", "The move cannot go on to e5.", "pick to in advance"),
        (
            "chess",
            "",
            "e2e4 f7f6 d1h5",
            ("g7g6", 0),
            "a7",
            "That would put or leave you in check.",
            "require not in_check",
        ),
        (
            "draughts",
            "8/8/8/8/8/8/1O6/X5X1",
            "",
            ("a1xc3", 0),
            "g1",
            "You must play a jump when you can.",
            "require not can",
        ),
        ("oware", "", "", ("1", 0), "7", "That pit is on the other side.", "pick pit"),
        ("oware", "", "1 7", ("2", 0), "1", "That pit is empty.", "pick pit"),
        ("connect4", "", "1 1 1 1 1 1", ("2", 0), "a1", "That column cannot be played now.", "pick"),
    ] {
        let mut request = played(game, start, steps);
        let seat = steps.split_whitespace().count() % 2;
        let more = json!({ "seat": seat, "like": like, "picks": picks, "cell": cell });
        request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let why = server.call("why", request);
        assert!(
            why["words"] == words && why["rule"]["text"].as_str().unwrap().starts_with(rule),
            "{game} {cell}: {why}"
        );
    }
}

#[test]
fn a_setting_is_written_however_the_file_has_its_parameters() {
    let server = Server::start();
    for (before, after) in [
        ("", "\n[params]\nsize = 5\n"),
        ("[params] # mine\n[turn]\n", "[params] # mine\nsize = 5\n[turn]\n"),
        ("[params]\nsize = 3 # small\n", "[params]\nsize = 5 # small\n"),
        ("[params.size]\ndefault = 3\n", "[params.size]\ndefault = 5\n"),
        ("params.swap = true\n", "params.swap = true\nparams.size = 5\n"),
        ("params = { swap = true }\n", "params = { size = 5, swap = true }\n"),
        ("params.size = { default = 3, range = [2, 9] }\n", "params.size = { default = 5, range = [2, 9] }\n"),
    ] {
        let draft = json!({ "name": "a.toml", "text": format!("extends = 'hex'\n{before}"), "set": { "size": "5" } });
        assert_eq!(server.call("amend", json!({ "draft": draft })), format!("extends = 'hex'\n{after}"));
    }
}

#[test]
fn a_file_that_is_saved_elsewhere_keeps_its_parent() {
    let server = Server::start();
    fs::create_dir(server.path("sub")).unwrap();
    for name in ["base.toml", "sub/base.toml"] {
        fs::write(server.path(name), "extends = 'hex'").unwrap();
    }
    let save = |name: &str| json!({ "name": name, "from": "a.toml", "text": "extends = 'base.toml'\nbroken", "overwrite": true });
    assert_eq!(server.call("save", save("b.toml"))["text"], "extends = 'base.toml'\nbroken");
    assert_eq!(server.call("save", save("sub/b.toml"))["text"], "extends = \"../base.toml\"\nbroken");
    assert_eq!(server.refusal("save", save("base.toml")), "cannot save base.toml: this game extends that file");
}

#[test]
fn a_broken_game_is_still_known_after_a_restart() {
    let (server, later) = (Server::start(), Server::start());
    let saved = server.call("save", json!({ "name": "a.toml", "text": "extnds = 'hex'" }));
    let saved = server.call("save", json!({ "name": "a.toml", "text": "half", "version": saved["version"] }));
    fs::copy(server.path("a.toml"), later.path("a.toml")).unwrap();
    later.refusal("read", json!({ "name": "a.toml" }));
    later.call("save", json!({ "name": "a.toml", "text": "extends = 'hex'", "version": saved["version"] }));
}

#[test]
fn dice_differ_between_runs() {
    let rolls = |server: Server| {
        let first = |round| server.call("view", json!({ "draft": draft("extends = 'ur'"), "round": round }));
        (0..24).map(|round| first(round)["position"]["dice"].clone()).collect::<Vec<_>>()
    };
    assert_ne!(rolls(Server::start()), rolls(Server::start()));
}

#[test]
fn a_record_opens_under_its_own_game_and_never_from_outside_the_folder() {
    let server = Server::start();
    let mut game = played("ur", "", "?4 enter ?1");
    fs::write(server.path("draft.toml"), "extends = 'ur'").unwrap();
    (game["players"], game["draft"]["set"]) = (json!(["human", "level:hard"]), json!({ "pieces": "3" }));
    let record = server.call("write-record", game.clone()).as_str().unwrap().to_owned();
    let open =
        |text: &str| json!({ "draft": { "name": "hex", "bundled": true, "text": "" }, "bytes": text.as_bytes() });
    let expected = json!({ "name": "draft.toml", "set": { "pieces": "3" }, "start": null, "steps": game["steps"], "players": game["players"] });
    assert_eq!(server.call("read-record", open(&format!("\u{feff}{}", record.replace('\n', "\r\n")))), expected);
    fs::write(server.path("../outside.toml"), "extends = 'ur'").unwrap();
    let refusal = server.refusal("read-record", open(&record.replace("draft.toml", "../outside.toml")));
    assert!(refusal.starts_with("its game is ../outside.toml, which is not in the workbench's folder"), "{refusal}");
    assert!(server.refusal("read-record", open(&record.replace("enter", "h2"))).starts_with("move 1"));
}

#[test]
fn a_refined_winner_is_saved_without_replacing_a_file() {
    let server = Server::start();
    let form = json!({
        "draft": draft("extends = 'connect4'\nparams.connect = 3"),
        "screen": "24", "by": "moves", "players": "random", "metrics": "length", "effort": "0.02",
    });
    let job = server.finished(&server.call("refine", form));
    let mut request = job["result"].clone();
    request["label"] = request["winners"][0]["label"].clone();
    let label = request["label"].as_str().unwrap_or_else(|| panic!("{job}"));
    fs::write(server.path(&format!("{label}.toml")), "mine").unwrap();
    let name = server.call("save-winner", request.clone());
    assert_eq!(name, format!("{label}_2.toml"));
    assert_eq!(fs::read_to_string(server.path(&format!("{label}.toml"))).unwrap(), "mine");
    let saved = json!({ "name": name, "text": server.call("read", json!({ "name": name }))["text"] });
    assert_eq!(server.call("view", json!({ "draft": saved }))["game"]["name"], label);
    assert!(server.call("report", request)["id"].is_string());
}

#[test]
fn moves_that_share_a_name_are_offered_in_full() {
    let server = Server::start();
    let text = "extends = 'tictactoe'\nmoves.edge = 'pick cell in a1; place cell | a2'";
    let view = server.call("view", json!({ "draft": draft(text) }));
    let names = view["position"]["moves"][0].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
    let in_first_row: BTreeSet<&str> = names.filter(|name| name.contains('1')).collect();
    assert_eq!(in_first_row, BTreeSet::from(["b1", "c1", "edge:a1", "mark:a1"]));
}
