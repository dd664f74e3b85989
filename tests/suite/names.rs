//! Every move that is listed reads back as that move.

use crate::support::{game_from, run_in};
use gamelab::{Game, Move, Node, Position, Rng, Seat, Step};
use std::collections::BTreeSet;

/// Each board with a few of its cells whose names are awkward.
const BOARDS: &[(&str, &str)] = &[
    ("board = 'pits(6)'", "ring & first(all) | shift(first(all), around) | shift(first(all), clockwise, times: 2)"),
    ("board = 'square(25, 12)'", "a1 | a11 | a12 | x1 | x2 | b2"),
    ("board = 'square(12, 2)'", "column([1, 2, 11, 12])"),
    (
        "board = { lines = ['q x xx qx', 'qxq swap Go'], points = { q = [0, 0], x = [1, 0], xx = [2, 0], qx = [3, 0], qxq = [0, 1], swap = [1, 1], Go = [2, 1] } }",
        "all",
    ),
    (
        "board = { lines = ['ΑΣ b1 b way1 none'], points = { 'ΑΣ' = [0, 0], b = [3, 0], way1 = [4, 0], none = [5, 0] } }",
        "all",
    ),
];
const RULES: &[&str] = &["go", "Go", "GO", "a1", "q", "Swap", "x", "b2", "way1", "qxq"];
const PICKS: &[&str] = &[
    "pick it in few",
    "pick it in few",
    "pick it in [1, 2, 11, 12]",
    "pick it in [-1, 1, -12]",
    "pick it in [queen, bishop]",
    "pick it in around & reverse(around); require any(shift(first(few), it))",
    "if turns % 2 == 0 { pick it in few } else { pick it in 1..2 }",
    "pick it in 1..2; if it == 1 { pick more in [2, 12] }",
];

fn description(rng: &mut Rng) -> String {
    let (board, few) = rng.choose(BOARDS);
    let mut text = format!("{board}\ndefine.few = '{few}'\npieces = {{ queen = 'Q', bishop = 'B' }}\n");
    text += "variables = { turns = 0, mark = 'all' }\noutcome.end = 'draw if moves_made > 8 or stuck'\n";
    let names: BTreeSet<&str> = (0..1 + rng.below(3)).map(|_| *rng.choose(RULES)).collect();
    for (number, name) in names.into_iter().enumerate() {
        let picks: String = (0..rng.below(3)).map(|_| format!("{}; ", rng.choose(PICKS))).collect();
        text += &format!("moves.{name} = '{picks}turns = (2 * turns + {number} + if black then 1 else 0) % 7'\n");
        let (join, cells) = (rng.choose(&["-", "x", "", ""]), rng.choose(&["name", "name", "column"]));
        text += &format!("notation.{name} = {{ join = '{join}', cells = '{cells}' }}\n");
    }
    let turns = ["", "turn.swap = true", "turn = { order = 'simultaneous', moves = 3 }"];
    text + turns[rng.below(turns.len())]
}

/// A seat's legal moves, once their names are seen to be distinct and to read back.
fn checked_moves(game: &Game, position: &Position, seat: Seat, text: &str) -> Vec<Move> {
    let (legal, mut names) = (game.legal_moves(position, seat).unwrap(), BTreeSet::new());
    for &chosen in &legal {
        let name = game.move_name(position, chosen);
        let read = game.parse_move(position, seat, &name).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(read, chosen, "{name}\n{text}");
        // Python lists the short name unless a rival is legal.
        let (short, rivals) = game.name_and_rivals(chosen);
        let is_contested = position.node() == Node::Joint || rivals.iter().any(|rival| legal.contains(rival));
        assert!(is_contested || short == name, "{name}\n{text}");
        assert!(names.insert(name.clone()), "{name} is listed twice\n{text}");
    }
    legal
}

#[test]
fn listed_moves_read_back_in_random_games_with_awkward_names() {
    let (mut rng, mut moves, mut conflicts) = (Rng::new(14), 0, 0);
    for _ in 0..120 {
        let text = description(&mut rng);
        let (game, mut written) = (game_from(&text), Vec::new());
        let mut position = game.start();
        for _ in 0..4 {
            let mut some = |seat: Seat| {
                let mut legal = checked_moves(&game, &position, seat, &text);
                moves += legal.len();
                (0..game.moves_per_turn().min(legal.len()))
                    .map(|_| legal.swap_remove(rng.below(legal.len())))
                    .collect::<Vec<_>>()
            };
            let step = match position.node() {
                Node::Choice(seat) => Step::Move(some(seat)[0]),
                Node::Joint => Step::Joint(Seat::BOTH.map(some)),
                Node::Chance => Step::Chance(rng.below(2)),
                _ => break,
            };
            written.push(game.step_name(&position, &step));
            game.apply(&mut position, &step).unwrap();
            let shown = game.position_text(&position);
            let read = game.parse_position(&shown).unwrap_or_else(|error| panic!("{shown}: {error}\n{text}"));
            assert_eq!((read.key(), game.position_text(&read)), (position.key(), shown.clone()), "{text}");
            conflicts += usize::from(shown.contains("conflict="));
        }
        assert_eq!(game.after(&game.start(), &written.join(" ")).unwrap().key(), position.key(), "{written:?}\n{text}");
    }
    assert!(moves > 5000 && conflicts > 20, "{moves} moves, {conflicts} conflicts");
}

#[test]
fn a_waiting_move_that_is_no_longer_legal_is_not_taken_for_another() {
    let game = game_from(
        "board = 'pits(2)'\nvariables = { own = { each = 0 }, shared = 0 }\noutcome.end = 'draw if stuck'\n\
        turn = { order = 'simultaneous', moves = 3 }\n[moves]\nfirst = 'own = 1'\nclash = 'shared = if black then 1 else 2'\n\
        last = 'if own == 0 { pick it in 1..4 } else { pick it in ring }'",
    );
    let position = game.after(&game.start(), "first,clash,1/first,clash,3").unwrap();
    let text = game.position_text(&position);
    assert!(text.ends_with("conflict=clash,last::=1/clash,last::=3"), "{text}");
    assert_eq!(game.parse_position(&text).unwrap().key(), position.key());
}

fn numbers(script: &str, join: &str) -> String {
    format!(
        "board = 'pits(6)'\nmoves.s = '{script}'\nnotation.s.join = '{join}'\noutcome.end = 'draw if moves_made > 1'"
    )
}

fn names(game: &Game) -> Vec<String> {
    let start = game.start();
    let mut names: Vec<_> =
        checked_moves(game, &start, Seat::First, "").iter().map(|&one| game.move_name(&start, one)).collect();
    names.sort();
    names
}

#[test]
fn numbers_are_written_in_full_only_where_they_clash() {
    assert_eq!(
        names(&game_from(&numbers("pick a in [1, 11]; pick b in [2, 12]", ""))),
        ["1112", "12", "s:1-12", "s:11-2"]
    );
    assert_eq!(names(&game_from(&numbers("pick a in [-2]; pick b in [-1, 1]", "-"))), ["-2--1", "-2-1"]);
}

#[test]
fn a_join_is_no_minus_sign_and_a_whole_number_is_one_pick() {
    let game = game_from(&numbers("pick a in [2]; pick b in [-1, 1]; require b < 0", "-"));
    assert!(game.after(&game.start(), "2-1").is_err());
    let game = game_from(&numbers("pick a in [1, 12]; if a == 1 { pick b in [2] }", ""));
    let read = |name: &str| game.parse_move(&game.start(), Seat::First, name).unwrap();
    assert_eq!(read("12"), read("s:12"));
    assert_ne!(read("12"), read("s:1-2"));
}

#[test]
fn a_long_move_whose_picks_may_each_be_a_pit_or_a_number_reads_back() {
    for join in ["", "-"] {
        let game = game_from(&numbers(
            &("pick a in [1, 11];".to_owned() + &"pick a in [1]; pick b in first(all);".repeat(11)),
            join,
        ));
        assert_eq!(names(&game).len(), 2);
        assert!(game.after(&game.start(), &["1"; 23].join(join)).is_ok());
        assert!(game.after(&game.start(), &"1".repeat(5000)).is_err());
    }
}

#[test]
fn a_move_on_the_command_line_may_begin_with_a_minus() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("n.toml"), numbers("pick a in [-2]; pick b in [-1, 1]", "-")).unwrap();
    for arguments in [&["show", "n.toml", "--moves", "-2-1 -2--1"][..], &["why", "n.toml", "-2-1", "--moves=-2--1"]] {
        let output = run_in(folder.path(), arguments);
        assert_eq!(output.status, 0, "{}", output.stderr);
    }
}
