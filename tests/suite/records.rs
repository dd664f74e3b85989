//! SGF and move lists, in and out.

use crate::support::game;
use gamelab::records::{Replay, Rulebook, read};
use gamelab::{Colour, Game, Node, Rng, Seat, Source, Step};
use proptest::prelude::*;
use std::sync::LazyLock;

static GO: LazyLock<Rulebook> = LazyLock::new(|| rulebook("go"));

fn rulebook(name: &str) -> Rulebook {
    Rulebook::new(Source::open(name).unwrap()).unwrap()
}

/// Each game as its moves and then its faults, or the error.
fn summary(rulebook: &Rulebook, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let line = |(replay, faults): (Replay, Vec<_>)| {
        faults.iter().fold(replay.step_names().join(" "), |line, fault| format!("{line} ! {fault}"))
    };
    let replays = read(bytes.as_ref()).map(|record| rulebook.replay(&record?));
    replays.map(|replay| replay.map_or_else(|error| format!("error: {error}"), line)).collect()
}

fn go(bytes: impl AsRef<[u8]>) -> Vec<String> {
    summary(&GO, bytes)
}

fn first(name: &str, text: &str) -> Replay {
    Replay::from_bytes(text.as_bytes(), Some(&Source::open(name).unwrap())).unwrap()
}

fn stones(replay: &Replay, colour: Colour) -> String {
    let game = replay.game();
    game.pieces(&replay.end(), colour).iter().map(|cell| game.board().name(cell)).collect::<Vec<_>>().join(" ")
}

/// A game of up to so many random steps.
pub fn random_game(game: &Game, steps: usize, seed: u64) -> Replay {
    let (mut position, mut rng, mut taken) = (game.start(), Rng::new(seed), Vec::new());
    while taken.len() < steps {
        let mut announce = |seat| {
            let mut moves = game.legal_moves(&position, seat).unwrap();
            rng.shuffle(&mut moves);
            moves.truncate(game.moves_per_turn());
            moves
        };
        let step = match position.node() {
            Node::Choice(seat) => Step::Move(announce(seat)[0]),
            Node::Joint => Step::Joint(Seat::BOTH.map(announce)),
            Node::Chance => Step::Chance(rng.below(game.chances(&position).len())),
            Node::Over(_) => break,
        };
        game.apply(&mut position, &step).unwrap();
        taken.push(step);
    }
    Replay::new(game, &game.start(), taken).unwrap()
}

#[test]
fn escapes_and_brackets_in_comments() {
    assert_eq!(go(r"(;C[x\\];B[aa])"), ["a19"]);
    assert_eq!(go(r"(;C[x\];B[aa])"), [""]);
    assert_eq!(go("(;C[:)];B[aa])"), ["a19"]);
    assert_eq!(go("(;SZ[9];B[aa]C[ann [3k]: hi :)\nbob [2d]: (hello)];W[bb]];B[cc])"), ["a9 b8 c7"]);
}

#[test]
fn the_main_line_of_each_game_of_a_collection() {
    let text = "From: ann (home) ;-)\n(;SZ[9];B[aa](;W[bb];B[cc](;W[dd])(;W[ee]))(;W[ff]))\nnext:\n(;SZ[5];B[ee])";
    assert_eq!(go(text), ["a9 b8 c7 d6", "e1"]);
    assert_eq!(go("(;SZ[9];B[aa];W[bb])\n".repeat(1000)), ["a9 b8"; 1000]);
}

#[test]
fn variations_nest_to_any_depth() {
    let text = format!("(;SZ[9]{}(;B[aa](;W[bb]{}", "(;C[]".repeat(100_000), ")".repeat(100_003));
    assert_eq!(go(text), ["a9 b8"]);
}

#[test]
fn passes_sizes_and_old_names() {
    assert_eq!(go("(;B[aa];W[tt];B[bb];W[])"), ["a19 pass b18 pass"]);
    assert_eq!(go("(;SZ[21];B[tt])"), ["u2"]);
    assert_eq!(go("(\nGaMe[1]SiZe[9]PlayerBlack[x]Black[ff];White [gd]\n;b[AA])"), ["f4 g6 a9"]);
    assert_eq!(first("go", "(;SZ[9]KM[-1,5])").game().source().settings()[0], ("komi".into(), "-1.5".into()));
}

#[test]
fn stones_are_set_up() {
    let ranges = first("go", "(;SZ[5]W[ee]AB[aa:bb]\n[ca]AW[da:db];B[ae];AE[aa]AW[cc];B[be])");
    assert_eq!(ranges.step_names(), ["e1", "a1", "b1"]);
    assert_eq!(stones(&ranges, Colour::First), "b5 c5 a4 b4 a1 b1");
    assert_eq!(stones(&ranges, Colour::Second), "d5 d4 c3 e1");
    for text in [ranges.to_sgf().unwrap(), ranges.to_move_list()] {
        let again = first("go", &text);
        assert_eq!(again.step_names(), ranges.step_names(), "{text}");
        assert_eq!(stones(&again, Colour::First), stones(&ranges, Colour::First));
    }
    let handicap = first("go", "(;SZ[9]HA[2];B[cc];B[gg];W[ee])");
    assert_eq!((handicap.step_names(), stones(&handicap, Colour::First)), (vec!["e5".into()], "c7 g3".into()));
}

#[test]
fn a_fault_is_named_and_what_came_before_is_kept() {
    assert_eq!(go("(;SZ[9];B[aa];B[bb];W[cc])"), ["a9 ! move 2: black moves out of turn"]);
    assert_eq!(go("(;SZ[9];B[aa];W[kk])"), ["a9 ! move 2: `kk` is not a point of the board"]);
    assert_eq!(go("(;SZ[9];B[aa];W[bb];B[c"), ["a9 b8 ! move 3: the record is cut off"]);
    assert_eq!(go("(;SZ[9];B[];W[];B[aa])"), ["pass pass ! move 3: black moves after the game is over"]);
    assert_eq!(go("(;SZ[9];B[aa];Wbb])"), ["a9 ! move 2: stray text at `Wbb` is skipped"]);
    assert!(go("(;SZ[9];B[aa];W[aa])")[0].starts_with("a9 ! move 2: "));
    assert_eq!(go("(;GM[11];B[a1])"), ["error: this is a record of Hex, which does not fit the board of Go"]);
    assert_eq!(go("(;SZ[9:7];B[aa])"), ["error: the record's board is 9x7, and the game's is 9x9"]);
    let fixed = Rulebook::new(Source::open("go").unwrap().set("size", "9")).unwrap();
    assert_eq!(summary(&fixed, "(;B[aa])"), ["error: the record's board is 19x19, and the game's is 9x9"]);
}

#[test]
fn no_move_is_lost_in_silence() {
    let astray = "error: 2 moves stand outside any game: a bracket is missing or astray";
    assert_eq!(go("(;SZ[9];B[aa]);W[bb];B[cc])(;SZ[9];B[dd])"), ["a9", astray, "d6"]);
    for cut in ["(;SZ[9];B[aa]\n", "(;SZ[9];B[aa];W[b"] {
        assert_eq!(go(format!("{cut}(;SZ[5];B[aa])")), ["a9 ! move 2: the record is cut off", "a5"]);
    }
    assert!(go("(;SZ[9];B[aa](;W[bb]);B[cc])")[0].contains("move 3: moves follow a variation"));
    let whole = "(;SZ[9]C[x];B[aa](;W[bb];B[cc])(;W[dd]))";
    for length in 2..whole.len() {
        assert!(go(&whole[..length])[0].contains("cut off"), "{}", &whole[..length]);
    }
}

#[test]
fn every_encoding_gives_the_same_moves_and_names() {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};
    // The second byte of 十, 表 and ソ is a backslash in Shift-JIS, and that of ゾ a bracket; so are 乗's and 乚's in GBK.
    let names = [
        (SHIFT_JIS, "山田ゾ十表ソ"),
        (GBK, "聂卫平乚九段乗"),
        (EUC_KR, "이세돌"),
        (BIG5, "周俊勳許"),
        (WINDOWS_1252, "José"),
        (UTF_8, "井山"),
    ];
    let mut collection = Vec::new();
    for (encoding, name) in names {
        for label in ["", encoding.name(), "UTF-8"] {
            let text = format!("(;PB[{name}]CA[{label}]SZ[9]C[{name}];B[aa]C[{name}];W[bb])\r\n");
            let bytes = encoding.encode(&text).0;
            assert_eq!(go(&bytes), ["a9 b8"], "{text}");
            if label == encoding.name() {
                assert_eq!(read(&*bytes).next().unwrap().unwrap().property("PB"), Some(name));
            }
            collection.extend_from_slice(&bytes);
        }
    }
    assert_eq!(go(collection), ["a9 b8"; 18]);
    for text in ["(;PB[井山]SZ[9];B[aa];W[bb])", "black: 井山\r\na9 b8\r\n"] {
        for text in [text.to_string(), format!("\u{feff}{text}")] {
            let wide = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
            for bytes in [wide(u16::to_le_bytes), wide(u16::to_be_bytes), text.clone().into_bytes()] {
                assert_eq!(go(&bytes), ["a9 b8"]);
                assert_eq!(read(&*bytes).next().unwrap().unwrap().property("black"), Some("井山"));
            }
        }
    }
}

#[test]
fn a_long_game_is_not_misread_where_a_window_cuts_a_character() {
    for padding in ["", " ", "  "] {
        let text = format!("(;SZ[9]{padding}PB[井\\])]C[{}];B[aa])", "井".repeat(3000));
        assert_eq!(go(text), ["a9"]);
    }
}

#[test]
fn hex_swaps_and_resigns() {
    let hex = rulebook("hex");
    for swap in ["SWAP", "swap-pieces", "swap-sides"] {
        assert_eq!(summary(&hex, format!("(;GM[11]SZ[5];B[b1];W[{swap}];W[c3];B[d2];W[resign])")), ["b1 swap c3 d2"]);
    }
    // Here the stone became white's a2, so the same game is written mirrored.
    assert_eq!(summary(&hex, "(;GM[11]SZ[5];B[b1];W[swap-pieces];B[c3];W[b4])"), ["b1 swap c3 d2"]);
    assert_eq!(summary(&hex, "(;SZ[5];W[ba];B[swap];W[cc];B[bd];W[resign])"), ["b1 swap c3 d2"]);
    assert!(summary(&hex, "(;GM[11];B[a1];W[resign];B[a2])")[0].contains("move 2: a player resigns"));
}

#[test]
fn move_lists_as_people_write_them() {
    assert_eq!(go("e5 c3\nd4, F6; g7 # a comment\n"), ["e5 c3", "d4 f6 g7"]);
    assert_eq!(go("e5\rc3\rd4\r\rf6\ng7"), ["e5 c3 d4", "f6 g7"]);
    assert_eq!(go("1. e5 c3\n2.d4 f6 1-0\n1. e5,c3"), ["e5 c3 d4 f6", "e5 c3"]);
    assert_eq!(go("set: size=13\nblack: A\nn13\n\nblack: B\nm12 n13"), ["n13", "m12 n13"]);
    assert!(go("e5 zz c3")[0].starts_with("e5 ! move 2: "));
    assert_eq!(go("game: hex\na1"), ["error: this is a record of hex, not of go"]);
    assert!(go("gamelab moves 2\ne5 *")[0].starts_with("error: this move list has version `2`"));
    assert!(go("gamelab moves 1\ne5\nc3 d4")[0].starts_with("e5 c3 d4 ! move 4: the record is cut off"));
}

#[test]
fn a_forced_pass_may_be_left_out() {
    let reversi = game("reversi", "size=4");
    let mut games = (0..).map(|seed| random_game(&reversi, 99, seed).step_names());
    let names = games.find(|names| names.contains(&"pass".into())).unwrap().join(" ");
    assert_eq!(summary(&rulebook("reversi"), format!("set: size=4\n{}", names.replace("pass", ""))), [names]);
}

#[test]
fn version_1_still_reads() {
    let bytes = include_bytes!("../fixtures/games-v1.moves");
    assert_eq!(summary(&rulebook("hex"), bytes), ["b2 swap a1 b1 a2 a3", "b2 c1"]);
    assert_eq!(summary(&rulebook("hex"), include_bytes!("../fixtures/games-v1.sgf")), ["b2 swap a1 b1 a2 a3"]);
    let replay = Replay::from_bytes(bytes, None).unwrap();
    let expected = "(;FF[4]GM[11]CA[UTF-8]AP[gamelab:VERSION]SZ[3]PB[Zoë]PW[mcts:iterations=100]RE[B+]SET[swap=true]\n\
                    ;B[b2];W[swap-sides];W[a1];B[b1];W[a2];B[a3])\n";
    assert_eq!(replay.to_sgf().unwrap(), expected.replace("VERSION", env!("CARGO_PKG_VERSION")));
}

#[test]
fn every_bundled_game_comes_back_from_its_move_list() {
    for (name, _) in gamelab::bundled() {
        for steps in [0, 12] {
            let played = random_game(&game(name, ""), steps, 1).with("black", "a: b\n1-0 # c");
            let text = played.to_move_list();
            let again = Replay::from_bytes(text.as_bytes(), None).unwrap_or_else(|error| panic!("{text}{error}"));
            assert!(again.steps() == played.steps(), "{text}");
        }
    }
}

#[test]
fn sgf_keeps_the_rules_and_the_names() {
    let name = r"x];B[aa]\";
    let played = random_game(&game("go", "size=4 komi=0.5 suicide=true ko=superko"), 200, 2).with("first", name);
    let text = played.to_sgf().unwrap();
    assert_eq!(first("go", &text).step_names(), played.step_names());
    assert_eq!(read(text.as_bytes()).next().unwrap().unwrap().property("black"), Some(name));
    assert!(random_game(&game("connect4", ""), 2, 1).to_sgf().is_err());
}

#[rustfmt::skip]
const PIECES: &[&[u8]] = &[
    b"(", b")", b";", b"(;", b"[", b"]", b"\\", b"B[aa]", b"W[", b"AB[aa:cc]", b"SZ[3]", b"C[", b"\x83", b"\xff\xfe", b"\n", b"\0",
    b"gamelab moves 1\n", b"position: ", b"set: ", b"a1 ", b"*", b"PL[W]", b"HA[2]", b"swap]", b"CA[gbk]",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 1000, ..Default::default() })]

    #[test]
    fn any_mixture_of_pieces_ends_with_no_more_games_than_pieces(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..30)) {
        prop_assert!(go(pieces.concat()).len() <= pieces.len() + 1);
    }
}
