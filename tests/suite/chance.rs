//! A roll happens when it is reached, and each time it is reached.

use crate::support::{game_from, run_in};
use gamelab::records::Replay;
use gamelab::{Game, Node, Policy, Rng, Seat, Source, Step, lab};
use std::collections::BTreeMap;

fn rolling(start: &str) -> Game {
    game_from(&format!(
        "board = 'square(3)'\nvariables.n = 0\nturn.start = '{start}'\nmoves.a = 'pick c in empty; place c'\n\
        outcome.score = 'n'\noutcome.end = 'draw if full'"
    ))
}

fn perft(game: &Game, depth: usize) -> Vec<u64> {
    lab::perft(game, &game.start(), depth, &Default::default()).unwrap()
}

/// The chance of each value of `n` after the first turn's dice.
fn totals(game: &Game) -> BTreeMap<i64, f64> {
    let (start, mut totals) = (game.start(), BTreeMap::new());
    let mut add =
        |position, chance| *totals.entry(game.score(&position, Seat::First).unwrap() as i64).or_default() += chance;
    for (index, chance) in game.chances(&start).iter().enumerate() {
        let mut next = start.clone();
        game.apply(&mut next, &Step::Chance(index)).unwrap();
        add(next, chance.probability);
    }
    if start.node() != Node::Chance {
        add(start, 1.0);
    }
    totals
}

fn names(start: &str) -> String {
    let game = rolling(start);
    game.chances(&game.start()).iter().map(|chance| chance.name.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_roll_that_is_not_reached_is_not_rolled() {
    assert_eq!(perft(&rolling("if moves_made == 0 { n = roll(1..6) }"), 3), [54, 432, 3024]);
    assert_eq!(perft(&rolling("if moves_made == 0 { n = roll(1..720) } else { n = roll(1..6) }"), 2), [6480, 311_040]);
    assert_eq!(names("n = if roll(0..1) == 1 then roll(5..6) else 9"), "0 1+5 1+6");
    assert_eq!(names("if roll(0..1) == 1 and roll(2..3) == 2 or roll(4..5) == 4 { n = 1 }"), "0+4 0+5 1+2 1+3+4 1+3+5");
    assert_eq!(names("if moves_made > 0 and roll(0..1) == 1 { n = 1 }"), "");
}

#[test]
fn a_roll_is_made_each_time_that_it_is_reached_and_no_more() {
    assert_eq!(names("repeat 2 { n = n + roll(1..2) }"), "1+1 1+2 2+1 2+2");
    assert_eq!(names("repeat 3 while roll(0..1) == 1 { n = n + 1 }"), "0 1+0 1+1+0 1+1+1");
    assert_eq!(names("if roll(1..3) in 1..2 { n = 1 }"), "1 2 3");
    let game = game_from(
        "extends = 'tictactoe'\nvariables.n = 0\ndefine.'twice(x)' = 'x + x'\ndefine.die = 'roll(1..2)'\nturn.start = 'n = twice(die) + die'",
    );
    assert_eq!(game.chances(&game.start()).len(), 4);
}

type Chances = Box<dyn Fn(i64) -> Vec<(i64, f64)>>;

/// A random script, and the chance of each `n` after it for each `n` before it. The chances owe nothing to the engine.
fn script(rng: &mut Rng, depth: usize) -> (String, Chances) {
    let then = |before: Vec<(i64, f64)>, next: &dyn Fn(i64) -> Vec<(i64, f64)>| -> Vec<(i64, f64)> {
        before.into_iter().flat_map(|(n, p)| next(n).into_iter().map(move |(m, q)| (m, p * q))).collect()
    };
    let shape = rng.below(if depth == 0 { 2 } else { 6 });
    if shape < 2 {
        return match shape {
            0 => ("n = n + roll([0, 1, 1])".into(), Box::new(|n| vec![(n, 1.0 / 3.0), (n + 1, 2.0 / 3.0)])),
            _ => (
                "n = if n % 2 == 0 then roll(1..2) else 0".into(),
                Box::new(|n| if n % 2 == 0 { vec![(1, 0.5), (2, 0.5)] } else { vec![(0, 1.0)] }),
            ),
        };
    }
    let ((a, first), (b, second)) = (script(rng, depth - 1), script(rng, depth - 1));
    match shape {
        2 => (format!("{a}; {b}"), Box::new(move |n| then(first(n), &second))),
        3 => {
            (format!("if n > 0 {{ {a} }} else {{ {b} }}"), Box::new(move |n| if n > 0 { first(n) } else { second(n) }))
        }
        4 => (format!("repeat 2 {{ {a} }}"), Box::new(move |n| then(first(n), &first))),
        _ => {
            let round = move |n, more: &dyn Fn(i64) -> Vec<(i64, f64)>| {
                then(vec![(0, 0.5), (1, 0.5)], &|heads| if heads == 1 { more(n) } else { vec![(n, 1.0)] })
            };
            let twice = move |n| round(n, &|n| then(first(n), &|n| round(n, &first)));
            (format!("repeat 2 while roll(0..1) == 1 {{ {a} }}"), Box::new(twice))
        }
    }
}

#[test]
fn random_scripts_of_rolls_have_the_chances_that_they_spell() {
    let mut rng = Rng::new(1);
    for _ in 0..60 {
        let (text, model) = script(&mut rng, 2);
        let mut expected = BTreeMap::<i64, f64>::new();
        model(0).into_iter().for_each(|(n, chance)| *expected.entry(n).or_default() += chance);
        let found = totals(&rolling(&text));
        assert!(found.keys().eq(expected.keys()), "{text}");
        assert!(found.iter().all(|(n, chance)| (chance - expected[n]).abs() < 1e-12), "{text}");
    }
}

#[test]
fn playouts_roll_two_dice_for_a_roll_that_is_reached_twice() {
    let game = game_from(
        "board = 'square(1)'\nvariables.total = 0\nturn.start = 'repeat 2 { total = total + roll(1..6) }'\n\
        moves.a = 'pick c in empty; place c'\noutcome.end = 'win if any(mine) and total == 7; lose if any(mine)'",
    );
    let wins = game.playouts(&game.start(), [Policy::Random; 2], 6000, &Rng::new(1)).unwrap().outcomes[0];
    assert!((880..1120).contains(&wins), "{wins}");
}

#[test]
fn each_player_keeps_their_own_roll_in_a_simultaneous_turn() {
    let game = game_from(
        "board = 'square(9, 1)'\nvariables = { die = 0, pot = 0 }\nturn.order = 'simultaneous'\n\
        turn.start = 'die = roll(1..3); pot = pot + die'\nmoves.a = 'pick c in shift(a1, east, times: die); place c'\n\
        outcome.end = 'draw if moves_made > 0'",
    );
    let position = game.after(&game.start(), "?1 ?3").unwrap();
    let only = |seat| game.move_name(&position, game.legal_moves(&position, seat).unwrap()[0]);
    assert_eq!(Seat::BOTH.map(only), ["b1", "d1"]);
    assert_eq!(game.position_text(&position), "......... both black.die=1 white.die=3 pot=4 rolled");
    let given = game.parse_position("9 both die=2 rolled").unwrap();
    assert_eq!(game.position_text(&given), "......... both black.die=2 white.die=2 pot=0 rolled");
}

#[test]
fn one_player_may_roll_for_both_but_no_roll_is_lost() {
    let game = |condition: &str| {
        game_from(&format!(
            "board = 'square(9, 1)'\nsetup = 'if white {{ place i1 }}'\nvariables.die = 0\nturn.order = 'simultaneous'\n\
            turn.start = 'if {condition} {{ die = roll(1..3) }}'\n\
            moves.a = 'pick c in shift(a1, east, times: die); place c'\noutcome.end = 'draw if moves_made > 0'"
        ))
    };
    for condition in ["any(mine)", "any(theirs)", "die == 0"] {
        let game = game(condition);
        let position = game.after(&game.start(), "?2").unwrap();
        assert_eq!(game.position_text(&position), "........O both die=2 rolled", "{condition}");
    }
    let both = game("count(mine) < 5");
    let error = both.after(&both.start(), "?1 ?3").unwrap_err().to_string();
    assert!(error.contains("the first roll would be lost"), "{error}");
}

#[test]
fn repeats_sees_each_turn_before_its_roll() {
    let ends_after = |table: &str, steps: &str| {
        let game = game_from(&format!(
            "board = 'square(1)'\n{table}.die = 0\nturn.start = 'die = roll(1..2)'\nmoves.wait = ''\n\
            outcome.end = 'draw if repeats(position) > 0'"
        ));
        matches!(game.after(&game.start(), steps).unwrap().node(), gamelab::Node::Over(_))
    };
    // White's second turn begins as the first did if black has rolled the same again.
    assert!(ends_after("variables", "?1 wait ?2 wait ?1 wait"));
    assert!(!ends_after("variables", "?1 wait ?2 wait ?2 wait"));
    assert!(ends_after("variables", "?1 wait ?2 wait ?2 wait ?1"));
    assert!(ends_after("counters", "?1 wait ?2 wait"));
}

#[test]
fn every_figure_counts_a_game_that_ends_on_its_first_roll() {
    let game = game_from(
        "board = 'square(1)'\nvariables.die = 0\nturn.start = 'die = roll(1..2)'\n\
        moves.a = 'require die == 2; pick c in empty; place c'\noutcome.end = 'win if any(mine); lose if stuck'",
    );
    for (rollouts, margin) in [("exact", 1e-9), ("400", 0.01)] {
        let mut options = lab::Options::default();
        (options.players, options.games) = (Some("random".into()), Some(50));
        (options.rollouts, options.metrics) = (Some(rollouts.parse().unwrap()), Some("paper".parse().unwrap()));
        let evaluation = lab::evaluate(&game, &options).unwrap();
        assert!((evaluation.uncertainty.start.unwrap().mean - 2_f64.ln()).abs() < margin, "{rollouts}");
        assert_eq!(evaluation.length.turns.unwrap().mean, 1.0);
    }
}

#[test]
fn a_record_that_gives_every_die_in_every_turn_opens() {
    let text = "extends = 'tictactoe'\nvariables.n = 0\nturn.start = 'if moves_made == 0 { n = roll(1..6) } else if moves_made == 2 { n = roll(7..9) }'";
    let record = b"gamelab moves 1\n?3+8 a1 ?5+7 b1 ?2+9 c1 ?1+7 *\n";
    let replay = Replay::from_bytes(record, Some(&Source::from_text("test", text).unwrap())).unwrap();
    assert_eq!(replay.step_names(), ["?3", "a1", "b1", "?9", "c1"]);
}

#[test]
fn dice_past_the_limit_are_an_error_before_play_or_in_it() {
    let folder = tempfile::tempdir().unwrap();
    for start in [
        "n = roll(1..100) + roll(1..100)",
        "repeat 2 { n = roll(1..100) }",
        "repeat 300 while roll(0..1) == 1 { n = 1 }",
    ] {
        let text = format!("extends = 'tictactoe'\nvariables.n = 0\nturn.start = '{start}'");
        std::fs::write(folder.path().join("dice.toml"), text).unwrap();
        let output = run_in(folder.path(), &["perft", "dice.toml", "--depth", "1"]);
        assert!(output.status == 1 && output.stderr.contains("4096 outcomes"), "{start}: {}", output.stderr);
    }
}
