//! PGN, PDN and transcripts in files. The games are the tests' own.

use crate::entropy::Folder;
use crate::records::{random_game, rulebook, summary};
use crate::support::game;
use gamelab::records::{Replay, read};
use serde_json::json;
use std::io::{self, Read};

const TWO_GAMES: &str = r#"[Event "Club \"A\" night"]
[Date "2001.02.03"]
[White "Zoë"] [Black "O"Neil"]
[WhiteElo "2100"]
[BlackElo "1900"]
[Result "1-0"]

{Before; (the) moves} 1.e4 $1 e5!? 2. Nf3 {a comment
[%clk 0:01:00] 1-0 over two lines} 2... Nc6 (2... d6 {)} 3. d4 (3. Bc4 *) exd4)
% 3. h4
3. Bc4 ; 3. Bb5 {
3... Bc5 4. 0-0 1-0

[Event "Study"]
[Date "????.??.??"]
[White "Ann"]
[Black "Zoë"]
[SetUp "1"]
[FEN "4k3/8/8/8/8/8/p7/4K3 b - - 0 40"]

40... a1=Q+ 41. Ke2 *
"#;
const THEIR_MOVES: [&str; 2] = ["e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1", "a2a1q e1e2"];

#[test]
fn pgn_is_read_as_people_have_it() {
    let chess = rulebook("chess");
    let utf16: Vec<u8> = format!("\u{feff}{TWO_GAMES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<u8> = TWO_GAMES.chars().map(|letter| letter as u8).collect();
    let texts = [
        TWO_GAMES.to_owned(),
        TWO_GAMES.replace('\n', "\r\n"),
        TWO_GAMES.replace('\n', "\r"),
        TWO_GAMES.replace("\n\n", "\n"),
        TWO_GAMES.replace('\n', "\n\n"),
        TWO_GAMES.replace("[Event", "\u{feff}[Event") + "\u{1a}",
        format!("My best games\n\n{}", TWO_GAMES.trim_end()),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin]) {
        assert_eq!(summary(&chess, &bytes), THEIR_MOVES, "{}", String::from_utf8_lossy(&bytes));
    }
    let first = read(TWO_GAMES.as_bytes()).next().unwrap().unwrap();
    let tags = ["event", "white", "black"].map(|tag| first.property(tag).unwrap());
    assert_eq!(tags, ["Club \"A\" night", "Zoë", "O\"Neil"]);
}

#[test]
fn a_bad_game_is_named_and_the_next_is_read() {
    let chess = rulebook("chess");
    for (moves, read) in [
        ("1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 *", "g8f6 ! move 5: at `3.`, `Nd2` could be several moves: `Nfd2` or `Nbd2`"),
        ("1. e4 -- 2. d4 *", "e2e4 ! move 2: at `1...`, `--` is not a move of Chess"),
        ("1. e4 {never closed\n2. d4 *", "e2e4 ! move 2: a comment's `{` is never closed (line 5)"),
        ("1. e4 (1. d4 d5 *", "e2e4 ! move 2: a variation's `(` is never closed (line 4)"),
        ("1. e4 ) e5 *", "e2e4 ! move 2: a `)` closes no variation (line 2)"),
        ("[Variant \"Atomic\"] 1. e4 *", "error: its tag Variant is `Atomic`, and that of Chess is `Standard`"),
        ("[FEN \"8/8 w - - 0 1\"] *", "as FEN: the board has 8 rows, but this has 2"),
    ] {
        let games = summary(&chess, format!("[Event \"a\"]\n{moves}\n\n[Event \"b\"]\n1. c4 *"));
        assert!(games[0].ends_with(read) && games[1..] == ["c2c4"], "{games:?}");
    }
    let cut = summary(&chess, "[Event \"a\"]\n1. c4 *\n\n[Event \"b\"]\n1. e4 e5 2.");
    assert!(cut[1].starts_with("e2e4 e7e5 ! move 3: the record is cut off"), "{cut:?}");
    let stray = summary(&chess, "[Event \"a\"]\n1. c4 *\ne4 e5\n[Event \"b\"]\n1. d4 *\n1. e4 *");
    assert_eq!(stray, ["c2c4", "error: line 3 belongs to no game: `e4 e5`", "d2d4", "e2e4"]);
}

#[test]
fn play_goes_on_after_a_draw_that_nobody_claimed() {
    let shuffles = "Nf3 Nf6 Ng1 Ng8 ".repeat(30);
    let folder = Folder::with(&[("long.pgn", &format!("[Event \"a\"]\n{shuffles} f3 e5 g4 Qh4# 0-1"))]);
    let report = folder.json("entropy chess long.pgn --ranks ranks");
    assert_eq!((&report["moves"], &report["problems"]), (&json!(124), &json!([])));
    for name in ["again.pgn", "again.moves"] {
        folder.json(&format!("entropy chess ranks --decode {name}"));
        assert_eq!(folder.games("chess", name), folder.games("chess", "long.pgn"));
    }
    let stalemate = "[FEN \"7k/8/5Q2/8/8/8/8/K7 w - - 0 1\"]\n1. Qf7 Kg8 *";
    assert!(summary(&rulebook("chess"), stalemate)[0].ends_with("`Kg8` comes after the end of the game"));
}

#[test]
fn tags_choose_and_group_by_the_colour_that_moves() {
    let bad = "[White \"Ann\"]\n\n1. e4 e5 2. Ke3 *\n";
    let folder = Folder::with(&[("in/a.pgn", TWO_GAMES), ("in/b.PGN", &format!("1. d4 *\n\n{bad}"))]);
    let report = folder.json("entropy chess in --group-by player");
    let rows = report["rows"].as_array().unwrap().iter().map(|row| json!([row["group"], row["moves"]]));
    assert_eq!(
        json!(rows.collect::<Vec<_>>()),
        json!([["(none)", 2], ["Ann", 2], ["O\"Neil", 3], ["Zoë", 5], [null, 12]])
    );
    let problem = &report["problems"][0];
    assert_eq!((&problem["game_number"], &problem["move_number"]), (&json!(2), &json!(3)));
    for (condition, moves) in
        [("rating>2000", 4), ("BlackElo<2000", 7), ("year=2001", 7), ("result=1-0", 7), ("event~study", 2)]
    {
        assert_eq!(
            folder.json(&format!("entropy chess in/a.pgn --where '{condition}'"))["moves"],
            moves,
            "{condition}"
        );
    }
}

#[test]
fn rounds_and_partly_known_dates_compare_as_they_are_meant() {
    let games = "[Date \"2020.??.??\"][Round \"1.10\"]\n1. e4 *\n[Date \"2021.02.03\"][Round \"1.1\"]\n1. d4 d5 *\n";
    let folder = Folder::with(&[("a.pgn", games)]);
    for (condition, moves) in [("date<=2020.12.31", 1), ("date>=2020.06.01", 2), ("round=1.1", 2), ("round>1.9", 1)] {
        assert_eq!(folder.json(&format!("entropy chess a.pgn --where '{condition}'"))["moves"], moves, "{condition}");
    }
    assert_eq!(summary(&rulebook("chess"), "[Event \"a\"]\n1. e4 e5\n1. d4 d5"), ["e2e4 e7e5", "d2d4 d7d5"]);
}

#[test]
fn pdn_and_othello_have_their_own_results() {
    let pdn = "[GameType \"21,B,8,8,N1,0\"]\n01. 11-15! 22-18(?) 02. 15x22 25x18 03. 8- 11 2-0\n\
        [FEN \"W:W18,K5:B14.\"]\n1... 18x9 0-2\n[GameType \"20\"]\n1. 32-28 1-1";
    let games = summary(&rulebook("draughts"), pdn);
    assert_eq!(games[..2], ["c3-d4 f6-e5 d4xf6 g7xe5 b2-c3", "e5xg3"]);
    assert_eq!(games[2], "error: its tag GameType is `20`, and that of English draughts is `21`");
    let othello = "[Result \"13-0\"]\n1. E6 F4\n2. E3 F6\n3. G5 D6\n4. E7 F5\n5. C5 13-0\n\n[Result \"*\"]\n1. F5";
    assert_eq!(summary(&rulebook("reversi"), othello), ["e6 f4 e3 f6 g5 d6 e7 f5 c5", "f5"]);
}

#[test]
fn each_transcript_in_a_file_is_a_game() {
    for (name, text, games, moves) in [
        ("reversi", "f5d6c3\nf5f6\nd3c3\n", 3, 7),
        ("reversi", "f5\nd6\nc3\n", 1, 3),
        ("connect4", "4453\n44\n", 2, 6),
        ("connect4", "set: columns=12\n11\n12\n", 1, 2),
        ("hex", "c2:sf6e7\nhttps://hexworld.org/board/#13c1,m13a1:rb\n", 2, 5),
    ] {
        let report = Folder::with(&[("games.txt", text)]).json(&format!("entropy {name} games.txt"));
        assert_eq!(json!([report["games"], report["moves"], report["problems"]]), json!([games, moves, []]), "{text}");
    }
}

#[test]
fn games_are_read_before_their_file_ends() {
    struct Endless(usize);
    impl Read for Endless {
        fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
            let game = b"[Event \"a\"]\r1. e4 *\r";
            out.iter_mut().zip(self.0..).for_each(|(byte, at)| *byte = game[at % game.len()]);
            self.0 += out.len();
            Ok(out.len())
        }
    }
    let mut input = Endless(0);
    assert_eq!(read(&mut input).take(2000).filter(Result::is_ok).count(), 2000);
    assert!(input.0 < 100_000, "{}", input.0);
}

#[test]
fn what_is_written_reads_back() {
    let chess = game("chess", "");
    let start = chess.parse_position("4k3/8/8/8/8/8/p7/4K3 b - - 0 40").unwrap();
    let step = chess.parse_step(&start, "a1=Q").unwrap();
    let replay = Replay::new(&chess, &start, vec![step]).unwrap().with("first", "a\"]\n[b \\").with("white_elo", "9");
    let expected = "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"a\\\"] [b \\\\\"]\n[Black \"?\"]\n\
        [Result \"*\"]\n[Variant \"Standard\"]\n[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/p7/4K3 b - - 0 40\"]\n\
        [WrittenBy \"gamelab\"]\n[GamelabGame \"chess\"]\n[WhiteElo \"9\"]\n\n40... a1=Q+ *\n";
    assert_eq!(replay.to_pgn().unwrap(), expected);
    assert_eq!(read(expected.as_bytes()).next().unwrap().unwrap().property("white"), Some("a\"] [b \\"));
    for (name, settings) in
        [("chess", ""), ("draughts", "size=6"), ("reversi", "size=4"), ("kalah", ""), ("hex", "size=2 swap=true")]
    {
        for seed in 0..4 {
            let replay = random_game(&game(name, settings), 150, seed);
            let again = Replay::from_bytes(replay.to_pgn().unwrap().as_bytes(), None).unwrap();
            assert_eq!(again.step_names(), replay.step_names(), "{name}");
        }
    }
}

#[test]
fn saving_keeps_what_people_wrote() {
    let folder = Folder::with(&[("theirs.pgn", TWO_GAMES)]);
    let save = "match chess --players random --games 2 --max-moves 6 --save";
    for _ in 0..2 {
        folder.run(&format!("{save} ours.pgn"), 0);
    }
    assert_eq!(folder.games("chess", "ours.pgn").len(), 2);
    folder.write("ours.pgn", folder.read("ours.pgn").replacen("2. ", "{mine} 2. ", 1));
    assert!(folder.error(&format!("{save} ours.pgn")).contains("comments or variations"));
    folder.error(&format!("{save} theirs.pgn"));
    assert!(folder.error("match ur --players random --save ur.pgn").contains("dice"));

    folder.run("play chess --players random --moves '1. e4 c5' --max-moves 4 --save game.pgn", 0);
    folder.write("game.pgn", folder.read("game.pgn").replace("[Event \"?\"]", "[Event \"Home\"]"));
    folder.run("play --resume game.pgn --max-moves 6", 0);
    assert!(folder.games("chess", "game.pgn").iter().map(Vec::len).eq([6]) && folder.read("game.pgn").contains("Home"));
    folder.write("game.pgn", folder.read("game.pgn").replace("c5", "c5 {sharp}"));
    folder.run("play --resume game.pgn --max-moves 8", 0);
    assert!(
        folder.games("chess", "game.pgn").iter().map(Vec::len).eq([8, 6])
            && folder.read("game.pgn").contains("{sharp}")
    );
    assert_eq!(folder.read("theirs.pgn"), TWO_GAMES);
}

#[test]
fn ptn_and_a_shuffled_start_are_saved_as_their_programs_expect() {
    let ptn =
        "[Size \"3\"]\n[Komi \"2.5\"]\n[Player1 \"Ann\"]\n[TPS \"x3/1,1,x/2,x2 2 2\"]\n\n2. -- a1> {?}\n3. c2'' R-0\n";
    let folder = Folder::with(&[("a.ptn", ptn)]);
    assert_eq!(folder.json("entropy tak a.ptn --where player=Ann")["moves"], 1);
    folder.json("entropy tak a.ptn --ranks ranks");
    folder.json("entropy tak ranks --decode b.ptn");
    let saved = folder.read("b.ptn");
    assert!(
        ptn.lines().take(4).all(|tag| saved.contains(tag)) && saved.ends_with("\n\n2. -- a1>\n3. c2 R-0\n"),
        "{saved}"
    );
    folder.run("match chess960 --players random --games 2 --max-moves 4 --save c.pgn", 0);
    assert_eq!(folder.read("c.pgn").matches("[Variant \"Chess960\"]\n[SetUp \"1\"]\n[FEN ").count(), 2);
    assert!(folder.games("chess960", "c.pgn").iter().map(Vec::len).eq([4, 4]));
}

#[test]
fn the_stored_sample_opens() {
    let sample = std::fs::read_to_string("tests/fixtures/games-v1.pgn").unwrap();
    let replay = Replay::from_bytes(sample.as_bytes(), None).unwrap();
    let start = replay.game().position_text(replay.start());
    assert_eq!(start, "...k../....../....../....../.K..../...... black black.quiet=3 white.quiet=0");
    assert_eq!(replay.steps().len(), 2);
}
