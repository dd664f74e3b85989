//! `mcts:grave=N`, and `search --player`.

use crate::support::{error, game, json, misuse};
use gamelab::lab::Match;
use gamelab::{Rng, Seat, players};
use serde_json::json;

#[test]
fn it_beats_plain_mcts_at_hex_with_as_many_playouts() {
    let hex = game("hex", "size=6");
    let players = players::list(&hex, "mcts:iterations=128:grave=50,mcts:iterations=128").unwrap();
    let report = Match::new(&hex, &players).games(12).play(&Default::default()).unwrap();
    assert!(report.wins[0] >= 9, "{:?}", report.wins);
}

#[test]
fn it_plays_dice_extra_moves_and_the_swap() {
    for (name, settings) in [("ur", "pieces=1"), ("kalah", "pits=3 seeds=2"), ("hex", "size=3 swap=true")] {
        let game = game(name, settings);
        let players = players::list(&game, "mcts:iterations=21:grave=4,random").unwrap();
        assert_eq!(Match::new(&game, &players).games(2).play(&Default::default()).unwrap().unfinished, 0, "{name}");
    }
}

#[test]
fn it_ranks_every_move_and_takes_a_win_in_one() {
    let game = game("tictactoe", "");
    let position = game.after(&game.start(), "a1 b1 a2 b2").unwrap();
    let player = players::player(&game, "mcts:iterations=1:grave=50").unwrap();
    let ranked = player.rank(&game, &position, Seat::First, &mut Rng::new(1)).unwrap();
    assert_eq!((game.move_name(&position, ranked[0]).as_str(), ranked.len()), ("a3", 5));
}

#[test]
fn search_asks_any_player() {
    let blocking = json(&["search", "tictactoe", "--moves", "a1 b2 a2", "--player", "mcts:iterations=500:grave=50"]);
    assert_eq!(blocking["best"], json!(["a3"]));
    let joint = json(&["search", "synchex_lv2", "--player", "random"]);
    assert_eq!((&joint["best"][0], joint["announcements"][1].is_string()), (&joint["announcements"][0], true));
    assert!(error(&["search", "ur", "--player", "random"]).contains("chance chooses here"));
    assert!(error(&["search", "synchex_lv1", "--player", "mcts:grave=50"]).contains("players who take turns"));
    assert!(error(&["search", "hex", "--player", "mcts:grave=50:batch=1"]).contains("does not go with `grave`"));
    misuse(&["search", "hex", "--player", "mcts", "--depth", "2"]);
}
