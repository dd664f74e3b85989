//! Moves and positions as each game's community writes them.

use crate::records::random_game;
use crate::support::{error, game, game_from, json, run};
use gamelab::{Game, Node, Position, Seat, Source};

fn at(game: &Game, position: &str) -> Position {
    if position.is_empty() { game.start() } else { game.parse_position(position).unwrap() }
}

fn text_after(game: &Game, position: &str, moves: &str) -> String {
    game.position_text(&game.after(&at(game, position), moves).unwrap_or_else(|error| panic!("{moves}: {error}")))
}

fn refusal(game: &Game, position: &str, moves: &str) -> String {
    game.after(&at(game, position), moves).unwrap_err().to_string()
}

/// Each text is the move of a name, and that move is written as the first of them.
#[track_caller]
fn assert_written(game: &Game, position: &str, name: &str, texts: &str) {
    let position = at(game, position);
    let step = game.parse_step(&position, name).unwrap();
    assert_eq!(Some(game.step_in_notation(&position, &step).as_str()), texts.split(' ').next());
    for text in texts.split(' ') {
        assert_eq!(game.parse_step(&position, text).map_err(|error| error.to_string()), Ok(step.clone()), "{text}");
    }
}

#[test]
fn algebraic_moves_say_just_enough() {
    let chess = game("chess", "");
    let (queens, castles) = ("8/7k/8/8/Q2Q4/8/8/Q3K3 w - - 0 1", "r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 0 1");
    let (passing, promoting) = ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2", "r3k3/1P6/8/8/8/8/8/4K3 w - - 0 1");
    let rivals = "4k3/8/8/8/8/2n5/1P1B4/7K w - - 0 1";
    for (position, name, texts) in [
        ("", "e2e4", "e4 E4 Pe4 e2-e4 e4!? e2–e4"),
        ("", "g1f3", "Nf3 nf3 NF3 Ng1-f3 Ngf3 N1f3 ♘f3 ♞f3 g1f3!"),
        (queens, "a4d1", "Qa4d1"),
        (queens, "a1d1", "Q1d1 Qa1d1"),
        (queens, "d4d1", "Qdd1"),
        (castles, "e8g8", "O-O 0-0 o-o O–O O-O+"),
        (castles, "e8c8", "O-O-O 0-0-0"),
        (castles, "a8a1", "Rxa1+ Ra1 R:a1"),
        (passing, "e5d6", "exd6 ed6 exd6e.p."),
        (promoting, "b7a8q", "bxa8=Q+ bxa8Q ba8=q bxa8/Q"),
        (promoting, "b7b8n", "b8=N b8N"),
        (rivals, "b2c3", "bxc3"),
        (rivals, "d2c3", "Bxc3 B2c3"),
        // The knight that is pinned is no rival.
        ("4k3/4r3/8/8/8/8/4N3/1N2K3 w - - 0 1", "b1c3", "Nc3"),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "a1a8", "Ra8# Ra8 Ra8++"),
    ] {
        assert_written(&chess, position, name, texts);
    }
    for (position, text, cause) in [
        (queens, "Qad1", "could be several moves: `Qa4d1` or `Q1d1`"),
        (rivals, "BXC3", "could be several moves: `bxc3` or `Bxc3`"),
        (promoting, "b8", "could be several moves"),
        (passing, "d6", "`d6` is not legal"),
        ("4k3/8/8/8/8/2n5/1P6/7K w - - 0 1", "Bxc3", "white has no such piece"),
        ("4k3/8/8/8/8/2n5/3B4/7K w - - 0 1", "bxc3", "is not legal"),
        ("", "Nf4", "f4 is not offered by `pick to in reach(from) - mine`"),
        ("", "O-O", "nothing that fits is offered by `pick to in hop("),
        ("4kr2/8/8/8/8/8/8/4K2R w K - 0 1", "O-O", "it fails `require not any("),
        ("", "e4 {open", "`{` is never closed"),
    ] {
        let said = refusal(&chess, position, text);
        assert!(said.contains(cause), "{text}: {said}");
    }
    assert!(run(&["why", "chess", "Nf4"]).stdout.starts_with("`Nf4` is not legal for white: as `piece`"));
}

#[test]
fn pasted_moves_are_those_of_their_names() {
    for (name, settings, pasted, names) in [
        ("chess", "", "1.e4 {best} e5 (1... c5 (1... e6)) 2. Nf3 $1 2... Nc6 +- 1-0", "e2e4 e7e5 g1f3 b8c6"),
        ("chess", "", "e4 a6 e5 d5 exd6 e.p.", "e2e4 a7a6 e4e5 d7d5 e5d6"),
        ("draughts", "", "1. 11-15 22 - 18 2. 15x22 25:18 3. 08-11", "c3-d4 f6-e5 d4xf6 g7xe5 b2-c3"),
        ("reversi", "", "f5d6C3 D3c4", "f5 d6 c3 d3 c4"),
        ("reversi", "", "d3c3b3b2f5a3a1c1e3", "d3 c3 b3 b2 f5 a3 a1 c1 pass e3"),
        ("reversi", "", "d3c3b3b2f5a3a1c1PAe3", "d3 c3 b3 b2 f5 a3 a1 c1 pass e3"),
        ("connect4", "", "4453", "4 4 5 3"),
        ("connect4", "columns=12", "11 4510", "11 4 5 10"),
        ("oware", "", "1. F f 2. C a", "6 12 3 7"),
        ("oware", "", "FfCa", "6 12 3 7"),
        ("hex", "", "a1a10a11", "a1 a10 a11"),
        ("hex", "swap=true", "c2:Sf6e7", "c2 swap f6 e7"),
        ("hex", "swap=true", "c2:sf6e7 a3", "c2 swap f6 g5 c1"),
        ("hex", "swap=true", "https://hexworld.org/board/#11r9c1,c2:sf6,e7:rw", "c2 swap f6 g5"),
    ] {
        let game = game(name, settings);
        assert_eq!(text_after(&game, "", pasted), text_after(&game, "", names), "{pasted}");
    }
    for (name, settings, pasted, cause) in [
        ("connect4", "columns=12", "3 412", "move 2: `412` could be `4 1 2` or `4 12`"),
        ("connect4", "", "44444444", "move 7: `4` is not legal"),
        ("connect4", "", "4483", "move 3: `83` is not a move"),
        ("reversi", "", "f5d6a1d3", "move 3: `a1` is not legal"),
        ("hex", "", "a10b1a10", "move 3: `a10` is not legal"),
        ("hex", "", "#13c1,a1", "the link's size is 13, and the game's is 11"),
        ("oware", "", "f", "`f` (12) is not legal"),
        ("draughts", "", "11-18", "`11-18` (c3-e5) is not legal"),
    ] {
        let said = refusal(&game(name, settings), "", pasted);
        assert!(said.contains(cause), "{pasted}: {said}");
    }
}

#[test]
fn a_transcript_is_a_position_and_sets_what_it_implies() {
    assert_eq!(json(&["show", "connect4", "--position", "4453"]), json(&["show", "connect4", "--moves", "4 4 5 3"]));
    assert_eq!(json(&["show", "reversi", "--position", "1. F5 d6"]), json(&["show", "reversi", "--moves", "f5d6"]));
    assert!(error(&["show", "connect4", "--position", "48"]).contains("`48` is not a move"));
    assert!(!error(&["show", "oware", "--position", "4 3 2"]).contains("move"));
    assert!(
        crate::support::run(&["why", "hex", ":s", "--moves", "c2", "--set", "swap=true"]).stdout.contains("is legal")
    );
    let spelled = json(&["show", "hex", "--set", "size=5", "--set", "swap=true", "--moves", "c2 swap d1"]);
    assert_eq!(json(&["show", "hex", "--moves", "#5c1,c2:sa4"]), spelled);
    assert!(error(&["show", "hex", "--set", "swap=false", "--moves", "c2:s"]).contains("the swap rule is off"));
}

#[test]
fn pasted_tags_and_positions_set_the_size_and_the_komi() {
    let status = |tags: &str| {
        let moves = format!("[Size \"3\"] {tags} 1. a2 a1 2. c1 b1 3. b2 c2 4. a3 b3 5. c3");
        let shown = crate::support::run(&["show", "tak", "--moves", &moves]);
        shown.stdout + &shown.stderr
    };
    assert!(status("").contains("white wins") && status("[Komi \"2\"]").contains("black wins"));
    assert!(status("[Opening \"no-swap\"]").contains("its tag Opening is `no-swap`"));
    assert!(refusal(&game("tak", ""), "", "[Size \"6\"] a1").contains("the size of these moves is 6"));
    assert!(refusal(&game("chess", ""), "", "[Komi \"2\"] e4").contains("has no parameter `komi`"));
    assert_eq!(json(&["show", "tak", "--position", "x4/x4/x4/x4 1 1"])["params"]["size"], 4);
}

#[test]
fn judgements_may_touch_their_moves() {
    let chess = game("chess", "");
    let judged = text_after(&chess, "", "1. e4± e5‼ 2. Nf3+- N Nc6□ 3. Bb5+/= a6!?⩱");
    assert_eq!(judged, text_after(&chess, "", "e4 e5 Nf3 Nc6 Bb5 a6"));
}

#[test]
fn a_chain_is_written_by_its_ends_where_they_tell_it() {
    let (draughts, fork) = (game("draughts", ""), "B:W6,7,14,15:B2");
    assert_written(&draughts, "B:W6,14:B2", "e1xg3xe5", "2x18 2x9x18 2-18");
    assert_written(&draughts, fork, "e1xg3xe5", "2x9x18");
    let said = refusal(&draughts, fork, "2x18");
    assert!(
        said.contains("could be several moves") && said.contains("`2x9x18`") && said.contains("`2x11x18`"),
        "{said}"
    );
    // Round the same four men either way.
    let circle = "B:W6,7,14,15:BK2";
    assert_eq!(text_after(&draughts, circle, "2x2"), text_after(&draughts, circle, "2x9x18x11x2"));
}

#[test]
fn foreign_positions_are_those_that_play_reaches() {
    for (name, moves, written, others) in [
        (
            "chess",
            "e4",
            "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
            &["[FEN \"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b HAha e3 0 1\"]"][..],
        ),
        ("chess", "h4 a6 Rh3 Ra7 h5 g5", "1nbqkbnr/rppppp1p/p7/6pP/8/7R/PPPPPPP1/RNBQKBN1 w Qk g6 0 4", &[]),
        (
            "chess",
            "Nf3 Nf6 Rg1",
            "rnbqkb1r/pppppppp/5n2/8/8/5N2/PPPPPPPP/RNBQKBR1 b Qkq - 3 2",
            &["position fen rnbqkb1r/pppppppp/5n2/8/8/5N2/PPPPPPPP/RNBQKBR1 b KQkq - 3 2"],
        ),
        (
            "draughts",
            "",
            "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12",
            &["B:B1-12:W21-32.", "B:W21-32:B1-12:H0:F1"],
        ),
        ("reversi", "", "---------------------------OX------XO--------------------------- X", &[]),
    ] {
        let game = game(name, "");
        let reached = game.after(&game.start(), moves).unwrap();
        assert_eq!(game.position_in_notation(&reached).as_deref(), Some(written));
        for text in others.iter().chain([&written]) {
            assert_eq!(text_after(&game, text, ""), game.position_text(&reached), "{text}");
        }
    }
    for (name, text, cause) in [
        ("chess", "4k3/8/8/8/8/8/8/4K3 x - - 0 1", "as FEN: the player to move is `w` or `b`, not `x`"),
        ("chess", "4k3/8/8/8/8/8/8/4Z3 w - - 0 1", "as FEN: `Z` is not a piece"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 w Kz - 0 1", "`Kz` is not a list of rights"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 w - e9 0 1", "no cell `e9`"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 w - - 0 1 e4", "`e4` comes after the last of its 6 fields"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 black clocks=1", "there is no variable `clocks`"),
        ("draughts", "W:W33:B1", "no cell `33`"),
        ("draughts", "W:W5:B1-5", "`5` is listed twice"),
    ] {
        let said = game(name, "").parse_position(text).unwrap_err().to_string();
        assert!(said.contains(cause), "{text}: {said}");
    }
}

#[test]
fn every_move_of_every_notation_reads_back_and_json_keeps_its_names() {
    for (name, _) in gamelab::bundled().filter(|(name, text)| {
        ["style = \"ends", "written =", "run_together"].iter().any(|it| text.contains(it))
            || name.contains("chess")
            || name.ends_with("draughts")
    }) {
        let replay = random_game(&game(name, ""), 120, 1);
        let game = replay.game();
        for (position, _) in replay.positions().step_by(11).filter(|(at, _)| !matches!(at.node(), Node::Over(_))) {
            for seat in Seat::BOTH {
                let mut moves = game.legal_moves(&position, seat).unwrap();
                moves.truncate(60);
                for (text, chosen) in game.moves_in_notation(&position, &moves).into_iter().zip(moves) {
                    assert_eq!(game.parse_move(&position, seat, &text).ok(), Some(chosen), "{name}: {text}");
                }
            }
            let written = game.position_in_notation(&position);
            assert_eq!(written.as_ref().and_then(|text| game.position_in_notation(&at(game, text))), written, "{name}");
        }
    }
    let shown = json(&["show", "chess", "--moves", "e4"]);
    assert!(shown["moves"]["second"].as_array().unwrap().contains(&"g8f6".into()));
    assert_eq!(shown["notation"]["moves"]["second"]["g8f6"], "Nf6");
}

#[test]
fn a_variant_inherits_what_fits_it() {
    let fairy = game_from(
        "extends = 'chess'\nboard = 'square(10, 8)'\ndiagram = '4k4r/10/10/10/10/10/10/C3K5'\npieces.camel = 'C'\n\
        moves.leap = 'pick from in mine & camel; pick to in shift(from, leap(1, 3)) - mine; go(from, to)'",
    );
    assert_written(&fairy, "", "a1-b4", "Cb4");
    assert_eq!(fairy.position_in_notation(&fairy.start()).unwrap(), "4k4r/10/10/10/10/10/10/C3K5 w k - 0 1");
    assert_written(&game("draughts", "size=10"), "", "b4-a5", "20-25");
    assert_written(&game("oware", "pits=27 seeds=1"), "", "27", "27");
    assert_written(&game_from("extends = 'chess'\nnotation.style = false"), "", "g1f3", "g1f3");
    let hexagons = game_from(
        "extends = 'draughts'\nboard = 'rhombus(size)'\nsetup = 'place home(1)'\ndefine.\"ways(piece)\" = 'around'",
    );
    assert_eq!(hexagons.cell_in_notation(hexagons.board().cell("a1").unwrap()), "a1");
    // A move may be called as a setting is.
    let named = game_from(
        "extends = 'chess'\nmoves.position = 'require moves_made == 0'\nmoves.cells = 'pick a in a3; pick b in b3'\n\
        notation.cells = { join = 'x' }",
    );
    assert_written(&named, "", "position", "position");
    assert_written(&named, "", "a3-b3", "a3xb3");
    assert_written(&named, "", "g1f3", "Nf3");
}

#[test]
fn templates_leave_out_what_goes_without_saying() {
    let rules = "board = 'square(3)'\noutcome.end = 'draw if full'\n\
        moves.throw = 'pick from in empty; pick many in 1..3; pick way in orthogonal; pick some in 1..3; \
        if some < many { pick more in 1..2 }; place from'\n";
    let with = |entry: &str| format!("{rules}[notation]\n{entry}");
    let game = game_from(&with(
        "throw = { picks = 'from count way drops...', written = '{count unless 1}{from}{way}{drops unless count}', \
        names = { north = '+', south = '-', east = '>', west = '<' } }",
    ));
    assert_written(&game, "", "b2-1-north-1", "b2+ 1b2+ b2+1 1B2+1 b2+'");
    assert_written(&game, "", "b2-3-south-3", "3b2- 3b2-3 3b2-*");
    assert_written(&game, "", "b2-3-east-1-2", "3b2>12");
    for (entry, cause) in [
        ("throw = { picks = 'from to', written = '{from}' }", "this must hold {to} once"),
        ("throw = { picks = 'from', written = '{form}' }", "did you mean `from`?"),
        ("stile = 'ends'", "did you mean `style`?"),
        ("cells = ['x', 'y']", "needs 9 different names"),
        ("unlettered = 'pawn'", "there is no kind of piece `pawn`"),
        ("position = { fields = ['mover'], movers = ['w', 'b'] }", "must give a board"),
        ("position = { fields = ['rows', { variable = 'v' }], movers = ['w', 'b'] }", "there is no variable `v`"),
    ] {
        let said = Game::compile(&Source::from_text("test.toml", &with(entry)).unwrap()).unwrap_err().to_string();
        assert!(said.contains(cause), "{entry}: {said}");
    }
}

#[test]
fn stacks_hands_and_shuffled_rows_have_their_standards() {
    let (tak, tall) = (game("tak", ""), "x5/x5/x2,2121C,x,2S/x5/1,x4 1 9");
    assert_written(&tak, tall, "flat:b2", "b2 Fb2");
    assert_written(&tak, tall, "wall:b2", "Sb2 sb2");
    assert_written(&tak, tall, "c3-3-east-2-1", "3c3>21 3c3>21*");
    assert_written(&tak, tall, "c3-2-south-2", "2c3- 2c3-2");
    assert_written(&tak, tall, "a1-1-north-1", "a1+ 1a1+1");
    assert!(refusal(&tak, tall, "b2+").contains("`b2+` is not legal"));
    assert!(refusal(&tak, tall, "3c3>12").contains("`3c3>12` is not legal: as `spread`"));
    let (shogi, hands) = (game("minishogi", ""), "k4/3S1/+p4/5/4K b 2Gp 7");
    assert_written(&shogi, hands, "step:2b-2a", "2b2a");
    assert_written(&shogi, hands, "promotion:2b-2a", "2b2a+");
    assert_written(&shogi, hands, "g-3c", "G*3c g*3c");
    assert!(refusal(&shogi, hands, "1e1d+").contains("is not legal"));
    let (shuffled, cornered) = (game("chess960", ""), "4k3/8/8/8/8/8/8/RR4KR w HB - 0 1");
    assert_written(&shuffled, cornered, "g1h1", "O-O");
    assert_written(&shuffled, cornered, "g1b1", "O-O-O");
    assert_written(&game("international_draughts", ""), "W:W46:B41,32", "46x37x28", "46x28");
    for (name, position, moves, reached) in [
        ("tak", tall, "3c3>21", "x5/x5/x2,2,12,21C/x5/1,x4 2 9"),
        ("tak", "", "1. a1 e5 2. Cc3 a1>", "x4,1/x5/x2,1C,x2/x5/x,2,x3 1 3"),
        ("minishogi", "", "1e1b", "rbsgk/4R/5/P4/KGSB1 w P 2"),
        ("minishogi", hands, "2b2a+", "k2+S1/5/+p4/5/4K w 2Gp 8"),
        ("minishogi", "sfen k4/5/5/5/4K b P2SR 1", "", "k4/5/5/5/4K b R2SP 1"),
        ("xiangqi", "", "1. H2-E2 h9g7", "rnbakab1r/9/1c4nc1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR w - - 2 2"),
        ("xiangqi", "3k5/9/9/9/9/9/9/9/9/1HE1K4 r", "", "3k5/9/9/9/9/9/9/9/9/1NB1K4 w - - 0 1"),
        ("chess960", cornered, "", "4k3/8/8/8/8/8/8/RR4KR w KB - 0 1"),
        ("chess960", "", "?c1 ?f1 ?d1 ?b1 ?g1", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"),
        ("international_draughts", "W:W31-33:BK1", "32-28 01-06", "W:W28,31,33:BK6"),
        ("turkish_draughts", "W:Wa2:Ba3,b4,Kh8", "a2xc4", "B:Wc4:BKh8"),
    ] {
        let game = game(name, "");
        let position = game.after(&at(&game, position), moves).unwrap();
        assert_eq!(game.position_in_notation(&position).as_deref(), Some(reached));
    }
}
