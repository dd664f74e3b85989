//! Long moves, batches, and what `check --explain` says.

use crate::support::{game, game_from, run_in};
use gamelab::{Batch, Node, Outcome, Policy, Rng, Seat, lab};

fn walk(cells: usize) -> gamelab::Game {
    game_from(&format!(
        "board = 'square({cells}, 1)'\nsetup = 'if black {{ place a1 }}'\noutcome.end = 'win if any(mine & right)'\n\
        moves.walk = 'pick at in mine; chain {{ pick to in shift(at, east); move at -> to; at = to }}'"
    ))
}

#[test]
fn a_move_may_have_255_picks() {
    let game = walk(255);
    let [only] = game.legal_moves(&game.start(), Seat::First).unwrap()[..] else { panic!("there is one move") };
    assert_eq!(only.cells().count(), 255);
    let end = game.after(&game.start(), &game.move_name(&game.start(), only)).unwrap();
    assert_eq!(end.node(), Node::Over(Outcome::Win(Seat::First)));
    assert_eq!(game.playouts(&game.start(), [Policy::Random; 2], 70, &Rng::new(1)).unwrap().outcomes, [70, 0, 0, 0]);
    let error = walk(256).legal_moves(&walk(256).start(), Seat::First).unwrap_err().to_string();
    assert!(error.contains("past the limit of 255 picks"), "{error}");
}

#[test]
fn a_long_chain_that_may_stop_has_a_move_for_each_length() {
    let game = game_from(
        "board = 'square(30, 2)'\nsetup = 'if black { place a1 }'\noutcome.end = 'draw if moves_made > 0'\n\
        moves.walk = 'pick at in mine; chain optional { pick way in [east, north]; require any(shift(at, way)); at = shift(at, way) }'",
    );
    // Each other cell of the lower row is reached one way, and the nth cell of the upper row n ways.
    assert_eq!(lab::perft(&game, &game.start(), 1, &Default::default()).unwrap(), [29 + 30 * 31 / 2]);
}

#[test]
fn a_batch_plays_the_games_that_playouts_do() {
    for name in ["amazons", "ur", "sync_draughts"] {
        let (game, rng) = (game(name, "").with_move_cap(200), Rng::new(3));
        let mut batch = Batch::new(&game, 75, &rng);
        let expected = batch.play_out([Policy::Random; 2], &rng).unwrap();
        while (0..75).any(|lane| !matches!(batch.node(lane), Node::Over(_))) {
            batch.roll().unwrap();
            batch.draw([Policy::Random; 2]).unwrap();
            batch.apply().unwrap();
        }
        assert!((0..75).all(|lane| batch.node(lane) == Node::Over(expected[lane])), "{name}");
    }
}

#[test]
fn a_batch_refuses_an_illegal_move_and_a_seat_that_is_not_to_move() {
    let game = game("tictactoe", "");
    let mut batch = Batch::new(&game, 3, &Rng::new(1));
    let centre = game.parse_move(&game.start(), Seat::First, "b2").unwrap();
    assert_eq!(
        batch.choose(1, Seat::Second, &[centre]).unwrap_err().to_string(),
        "lane 1: that seat does not choose here"
    );
    batch.choose(1, Seat::First, &[centre]).unwrap();
    batch.apply().unwrap();
    assert_eq!([0, 1, 2].map(|lane| batch.moves_made(lane)), [0, 1, 0]);
    assert_eq!(
        batch.choose(1, Seat::Second, &[centre]).unwrap_err().to_string(),
        "lane 1: that move is not legal for o here"
    );
}

#[test]
fn an_overflow_stops_playouts_steps_and_searches_but_only_where_it_is_reached() {
    let rules = |guard: &str| {
        game_from(&format!(
            "board = 'square(8)'\nvariables.n = 1\noutcome.end = 'draw if full'\n\
            moves.a = 'pick c in empty; place c; if {guard} {{ n = n * 1000000 }}'"
        ))
    };
    let game = rules("moves_made < 3");
    assert_eq!(game.playouts(&game.start(), [Policy::Random; 2], 70, &Rng::new(1)).unwrap().outcomes[2], 70);
    let game = rules("moves_made < 4");
    let searcher = gamelab::players::player(&game, "alphabeta:depth=4").unwrap();
    let errors = [
        game.playouts(&game.start(), [Policy::Random; 2], 70, &Rng::new(1)).unwrap_err(),
        game.after(&game.start(), "a1 a2 a3 a4").unwrap_err(),
        searcher
            .choose(&game, &game.after(&game.start(), "a1 a2").unwrap(), Seat::First, &mut Rng::new(1))
            .unwrap_err(),
    ];
    errors.iter().for_each(|error| assert!(error.to_string().contains("past the limit of 64 bits"), "{error}"));
}

/// The rule is made hundreds of times costlier than all else, so that no load on the machine changes the answer.
#[test]
fn explain_names_the_costly_term_inside_a_definition() {
    let folder = tempfile::tempdir().unwrap();
    let text = "board = 'square(7)'\nvariables.n = 0\noutcome.end = 'draw if full'\n\
        define.'room(cell)' = 'flood(cell, within: all)'\nmoves.put = 'pick c in empty; place c; n = sum(d in all: count(room(d)))'";
    std::fs::write(folder.path().join("slow.toml"), text).unwrap();
    let output = run_in(folder.path(), &["check", "slow.toml", "--explain"]).stdout;
    let first = output.lines().skip_while(|line| !line.contains("the time of random games")).nth(1).unwrap();
    assert!(
        first.contains("% `put` (slow.toml:5); the costliest term is `flood(cell, within: all)` (slow.toml:4)"),
        "{output}"
    );
}
