//! What a given position leaves out fits its board.

use crate::support::{game, game_from};
use gamelab::{Game, Node, Rng, Seat, Source, Step};

/// What a position's text has after the board, once it is read.
fn read(game: &Game, text: &str) -> String {
    let written = game.position_text(&game.parse_position(text).unwrap());
    assert_eq!(game.position_text(&game.parse_position(&written).unwrap()), written);
    written.split_once(' ').unwrap().1.to_owned()
}

fn can(game: &Game, position: &str, name: &str) -> bool {
    game.after(&game.parse_position(position).unwrap(), name).is_ok()
}

#[test]
fn castling_needs_its_rook_and_king() {
    for chess in [game("chess", ""), game_from("extends = 'chess'\nplayers = ['red', 'blue']")] {
        for (board, rights) in [
            ("4k3/8/8/8/8/8/4P3/4K3", "castles=none"),
            ("r3k2r/8/8/8/8/8/8/R3K2R", "castles=a8,h8,a1,h1"),
            ("r2k3r/8/8/8/8/8/8/N3K2R", "castles=h1"),
            ("R3k2r/8/8/8/8/8/8/r3K3", "castles=h8"),
        ] {
            assert!(read(&chess, board).contains(&format!(" {rights} ")), "{board}");
        }
        assert!(can(&chess, "4k3/8/8/8/8/8/8/4K2R", "e1g1"));
        assert!(!can(&chess, "4k3/8/8/8/8/8/8/4K2R castles=none", "e1g1"));
        assert!(!can(&chess, "4k3/8/8/8/8/8/8/4K3 castles=a1,h1", "e1g1"));
        assert!(!can(&chess, "4k3/8/8/8/8/8/8/4K2N castles=h1", "e1g1"));
        assert!(!can(&chess, "4k3/8/8/8/8/8/8/3K3R castles=h1", "d1f1"));
    }
    let moved = game_from("extends = 'chess'\ndiagram = 'r2k3r/8/8/8/8/8/8/R2K3R'");
    assert!(can(&moved, "3k4/8/8/8/8/8/8/3K3R", "d1f1"));
}

#[test]
fn hands_captures_and_moves_fit_the_board() {
    let (morris, pente) = (game("morris", ""), game("pente", "size=7"));
    for (game, text, expected) in [
        (&morris, "XXO/OOX/XXO/OOXXXO/OOX/.../...", "white white.hand=0 black.hand=0 quiet=0"),
        (&morris, "XX./O../.../....../.../.../... black", "black white.hand=7 black.hand=8 quiet=0"),
        (&morris, "XXX/OO./O../....../.../.../... white.hand=0", "white white.hand=0 black.hand=0 quiet=0"),
        (&game("ur", ""), "O...../XX.O..../X.....", "white dice=0 white.waiting=4 black.waiting=5"),
        (&pente, "7/7/7/3X3/7/7/7 black", "black white.captured=0 black.captured=0 moves=1"),
        (&pente, "7/7/7/X2X3/7/X6/6O white", "white white.captured=2 black.captured=0 moves=6"),
        (&pente, "7/7/7/3X3/7/7/6O white moves=6", "white white.captured=2 black.captured=2 moves=6"),
        (&pente, "7/7/7/3X3/7/7/6O white moves=0", "white white.captured=0 black.captured=0 moves=0"),
        (&game("placing", "double=true"), "XO4/6/6/6/6/6 white", "white moves=2"),
    ] {
        assert_eq!(read(game, text), expected, "{text}");
    }
}

#[test]
fn a_board_from_play_gives_back_its_variables_until_something_is_taken() {
    for (name, settings, turns) in
        [("morris", "", 4), ("pente", "size=9", 3), ("placing", "", 6), ("inward", "", 3), ("chess", "", 0)]
    {
        let (game, mut rng) = (game(name, settings), Rng::new(7));
        for _ in 0..5 {
            let mut position = game.start();
            for _ in 0..=turns {
                let text = game.position_text(&position);
                let bare: Vec<&str> = text.split(' ').take(2).collect();
                let again = game.parse_position(&bare.join(" ")).unwrap();
                let kept = |position| game.variables(position).into_iter().filter(|(name, _)| name != "quiet");
                assert!(kept(&again).eq(kept(&position)), "{text}");
                assert!(name == "morris" || again.moves_made() == position.moves_made(), "{text}");
                let Node::Choice(seat) = position.node() else { break };
                let chosen = *rng.choose(&game.legal_moves(&position, seat).unwrap());
                game.apply(&mut position, &Step::Move(chosen)).unwrap();
            }
        }
    }
}

const FILE: &str = "board = 'square(2)'\nvariables = { a = 1, b = 1, moves = 0 }\n\
    moves.go = 'pick cell in empty; place cell'\noutcome.end = 'draw if full'\n";

#[test]
fn what_is_given_wins_and_is_seen() {
    let inferring = game_from(&format!("{FILE}infer = 'if to_move {{ a = count(mine); b = 10 * a + moves_made }}'"));
    assert_eq!(read(&inferring, "XX/O."), "black a=2 b=20 moves=0");
    assert_eq!(read(&inferring, "XX/O. white a=4 moves=9 moves=3"), "white a=4 b=43 moves=9 moves=3");
    assert_eq!(read(&inferring, "../.."), "black a=1 b=1 moves=0");
    let without = game_from(FILE);
    assert_eq!(read(&without, "XX/O."), "black a=1 b=1 moves=0");
    assert_eq!(without.legal_moves(&without.parse_position("XX/O.").unwrap(), Seat::First).unwrap().len(), 1);
}

#[test]
fn infer_changes_only_variables() {
    let error =
        Game::compile(&Source::from_text("test.toml", &format!("{FILE}infer = 'place a1'")).unwrap()).unwrap_err();
    assert!(error.to_string().contains("`place` cannot be used in `infer`"), "{error}");
    let error = game_from(&format!("{FILE}infer = 'moves_made = -1'")).parse_position("X./..").unwrap_err();
    assert!(error.to_string().contains("makes `moves_made` -1"), "{error}");
}
