//! The figures of an evaluation against known values, and plans cut into shards.

use crate::support::{game, game_from};
use gamelab::lab::{self, Estimate, Evaluation, Options, Plan};
use gamelab::{Error, Game, Progress};
use serde_json::{Value, json};
use std::f64::consts::LN_2;

fn options(settings: Value) -> Options {
    serde_json::from_value(settings).unwrap()
}

pub fn evaluate(game: &Game, settings: Value) -> Evaluation {
    lab::evaluate(game, &options(settings)).unwrap()
}

fn mean(evaluation: &Evaluation, figure: &str) -> f64 {
    evaluation.figure(figure).unwrap().unwrap().mean
}

pub fn finds(evaluation: &Evaluation, kind: &str) -> bool {
    evaluation.findings.iter().any(|finding| finding.kind == kind)
}

/// Within about four standard errors.
fn near(estimate: Estimate, truth: f64) -> bool {
    (estimate.mean - truth).abs() <= estimate.high - estimate.low + 1e-9
}

fn plan(game: &Game, settings: Value) -> Plan {
    Plan::new(game, &game.start(), &options(settings), &Progress::default()).unwrap()
}

#[test]
fn exact_uncertainty_of_tictactoe_is_the_known_value() {
    let settings = json!({"players": "random", "games": 2, "rollouts": "exact", "metrics": "uncertainty"});
    let curve = evaluate(&game("tictactoe", ""), settings).uncertainty.curve.unwrap();
    let known: f64 = [737.0 / 1260.0, 121.0 / 420.0, 8.0 / 63.0].iter().map(|share: &f64| -share * share.ln()).sum();
    assert!((curve[0].mean - known).abs() < 1e-12 && (known - 0.93426).abs() < 1e-5);
    assert_eq!((curve.len(), curve[0].low, curve[4].high), (6, curve[0].high, 0.0));
}

/// The share of each figure's intervals that hold the exact value, over many seeds.
fn coverage(game: &Game, players: &str, games: u64, rollouts: u64, seeds: u64) -> Vec<f64> {
    let figures = |seed: u64, rollouts: Value| {
        let settings =
            json!({"players": players, "games": games, "rollouts": rollouts, "seed": seed, "metrics": "uncertainty"});
        let uncertainty = evaluate(game, settings).uncertainty;
        [&uncertainty.curve.unwrap()[..3], &[uncertainty.late_drop.unwrap()]].concat()
    };
    let truth = figures(0, json!("exact"));
    let runs: Vec<Vec<Estimate>> = (1..=seeds).map(|seed| figures(seed, json!(rollouts))).collect();
    let covered = |index: usize| runs.iter().filter(|run| run[index].contains(truth[index].mean)).count();
    (0..truth.len()).map(|index| covered(index) as f64 / seeds as f64).collect()
}

#[test]
fn intervals_of_uncertainty_cover_the_exact_values() {
    let shares = coverage(&game("tictactoe", ""), "random", 50, 64, 200);
    assert!(shares.iter().all(|share| (0.89..0.995).contains(share)), "{shares:?}");
}

#[test]
#[ignore = "needs a minute"]
fn intervals_cover_the_exact_values_in_many_runs() {
    for (name, settings, players) in [("tictactoe", "", "random"), ("synchex_lv1", "size=3 p=0.5", "attack")] {
        let shares = coverage(&game(name, settings), players, 100, 128, 1000);
        println!("{name}: U(0), U(1), U(2) and U(%) are covered in {shares:?}");
        // This start is so even that the bias is more than the margin. Its interval is stretched down to the mean, and
        // can miss on one side only.
        let expected = |index| if name == "synchex_lv1" && index == 0 { 0.96..0.99 } else { 0.92..0.98 };
        assert!(shares.iter().enumerate().all(|(index, share)| expected(index).contains(share)), "{name}: {shares:?}");
    }
}

/// A race with dice, in which the second player's extra move stays in the turn.
const RACE: &str = r#"
    name = "Race"
    players = ["a", "b"]
    board = "square(3, 2)"
    [variables]
    die = 0
    [turn]
    start = "die = roll(1..3)"
    [moves]
    step = "pick cell in empty; place cell; if die == 3 { again }"
    [outcome]
    end = "win if line(mine, 3); draw if full"
"#;

#[test]
fn sampled_curves_agree_with_exact_ones_at_every_kind_of_node() {
    for (game, players) in [(game_from(RACE), "random"), (game("synchex_lv1", "size=3 p=0.5"), "attack,attack_defend")]
    {
        let curve = |rollouts: Value| {
            let settings = json!({"players": players, "games": 400, "rollouts": rollouts, "metrics": "uncertainty"});
            evaluate(&game, settings).uncertainty.curve.unwrap()
        };
        let (exact, sampled) = (curve(json!("exact")), curve(json!(256)));
        assert!(exact[1].mean > 0.1);
        assert!(
            sampled.iter().zip(&exact).take(3).all(|(&ours, truth)| near(ours, truth.mean)),
            "{sampled:?} {exact:?}"
        );
    }
}

#[test]
fn random_tictactoe_has_its_known_statistics() {
    let result = evaluate(&game("tictactoe", ""), json!({"players": "random", "games": 5000, "rollouts": 0}));
    let known =
        [("first", 737.0 / 1260.0), ("draw", 8.0 / 63.0), ("moves", 3203.0 / 420.0), ("coverage", 3203.0 / 3780.0)];
    for (name, truth) in known {
        assert!(near(result.figure(name).unwrap().unwrap(), truth), "{name}");
    }
    assert_eq!(result.length.histogram.unwrap().iter().map(|&(_, games)| games).sum::<u64>(), 5000);
}

#[test]
fn a_board_that_is_filled_has_the_figures_worked_by_hand() {
    let filled = |turn: &str| {
        let text = format!("extends = 'tictactoe'\nboard = 'square(5, 1)'\n[outcome]\nend = 'draw if full'\n{turn}");
        evaluate(
            &game_from(&text),
            json!({"players": "random", "games": 9, "rollouts": 4, "metrics": "paper,coverage"}),
        )
    };
    let result = filled("");
    let expected = [
        ("moves", 5.0),
        ("turns", 3.0),
        ("deviation", 0.0),
        ("per_move", 3.0),
        ("per_turn", 3.0),
        ("real_choice", 0.8),
        ("tree_complexity", 243_f64.log10()),
        ("turn_complexity", 27_f64.log10()),
        ("refinement", 3_f64.sqrt() / 5.0),
        ("coverage", 1.0),
        ("late", 0.0),
    ];
    for (name, value) in expected {
        assert!((mean(&result, name) - value).abs() < 1e-12, "{name}");
    }
    assert_eq!(result.uncertainty.late_drop, None);
    let together = filled("[turn]\norder = 'simultaneous'\nmoves = 5\nconflict = { both = 1 }");
    assert_eq!(["moves", "turns", "per_turn", "per_move"].map(|name| mean(&together, name)), [10.0, 1.0, 120.0, 3.0]);
}

#[test]
fn under_the_swap_rule_every_figure_is_by_seat() {
    // Whoever ends up with the first stone wins.
    let text = "extends = 'tictactoe'\n[turn]\nswap = true\n[outcome]\nend = 'win if x and count(occupied) == 3'";
    let result = evaluate(&game_from(text), json!({"games": 30, "rollouts": "exact", "iterations": 512}));
    assert_eq!(mean(&result, "second"), 1.0);
    assert!(finds(&result, "second_player_advantage"));
    assert_eq!(result.balance.as_ref().unwrap()[3].outcomes, result.outcomes);
    assert_eq!(result.sample.steps[1], "swap");
    assert_eq!(result.sample.chances.last().unwrap().shares, [0.0, 1.0, 0.0, 0.0]);
    // A random second player swaps once in nine times.
    assert!((mean(&result, "comeback") - 7.0 / 9.0).abs() < 1e-9);
    let mut openings = result.openings.moves.unwrap().into_iter();
    assert!(openings.all(|first| (first.wins.mean, first.without_swap.unwrap().mean) == (0.0, 1.0)));
}

#[test]
fn the_centre_is_the_best_first_move_of_tictactoe() {
    let result = evaluate(&game("tictactoe", ""), json!({"players": "random", "metrics": "openings"}));
    let moves = result.openings.moves.unwrap();
    assert_eq!((moves.len(), &*moves[0].name, moves[0].cell.as_deref()), (9, "b2", Some("b2")));
    assert!(near(moves[0].wins, 97.0 / 140.0));
    assert!(near(result.openings.entropy.unwrap(), 9_f64.ln()));
}

#[test]
fn a_game_won_by_mirroring_is_found_out() {
    let spaced = |size: u32| {
        let rules =
            "[moves]\nmark = 'pick cell in empty - beside(occupied); place cell'\n[outcome]\nend = 'lose if stuck'";
        let game = game_from(&format!("extends = 'tictactoe'\nboard = 'square({size})'\n{rules}"));
        evaluate(&game, json!({"players": "random", "games": 60, "iterations": 32, "metrics": "mirror"}))
    };
    for (size, seat) in [(6, "second"), (5, "first")] {
        let result = spaced(size);
        assert_eq!((result.mirror.seat.as_deref(), mean(&result, "mirror.score")), (Some(seat), 1.0));
        assert!(finds(&result, "mirror_wins"));
    }
    assert!(!finds(
        &evaluate(&game("hex", "size=4"), json!({"games": 60, "iterations": 64, "metrics": "mirror"})),
        "mirror_wins"
    ));
}

#[test]
fn findings_need_the_support_of_the_intervals() {
    let random =
        |games: u64| evaluate(&game("tictactoe", ""), json!({"players": "random", "games": games, "rollouts": 0}));
    assert!(random(6).findings.is_empty());
    assert!(random(500).findings[0].text.ends_with("; try the swap rule."));
}

#[test]
fn games_that_are_all_alike_are_reported() {
    let text = "extends = 'tictactoe'\n[strategies]\nreader = 'prefer first(empty)'";
    let result = evaluate(&game_from(text), json!({"players": "reader", "games": 20, "rollouts": 0}));
    assert!(result.findings[0].text.starts_with("The 20 games are all the same game"));
}

#[test]
fn a_game_that_never_ends_is_unfinished_and_of_no_interest() {
    let game = game_from(
        "extends = 'tictactoe'\n[moves]\nmark = false\nwait = 'require true'\n[outcome]\nend = 'draw if full'",
    );
    let result = evaluate(&game, json!({"effort": 0.01}));
    assert_eq!(["unfinished", "draw", "moves"].map(|name| mean(&result, name)), [1.0, 0.0, 10_000.0]);
    assert!(finds(&result, "unfinished") && result.interest.unwrap().mean < 0.1);
}

#[test]
fn searching_rollout_players_see_a_forced_win() {
    let late = |players: &str| {
        let settings = json!({"players": "random", "rollout_players": players, "games": 4, "rollouts": 16, "metrics": "uncertainty"});
        mean(&evaluate(&game("hex", "size=2"), settings), "start")
    };
    assert!(late("random") > LN_2 / 2.0);
    assert_eq!(late("alphabeta:depth=4"), 0.0);
}

#[test]
fn a_run_can_be_cancelled() {
    let plan = plan(&game("tictactoe", ""), json!({"players": "random", "games": 50_000_000, "rollouts": 0}));
    let progress = Progress::default();
    std::thread::scope(|scope| {
        // A pool of its own, so that the other tests do not wait for this one.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let (plan, progress) = (&plan, &progress);
        let running = scope.spawn(move || pool.install(|| plan.run(progress)));
        while progress.done() == 0 {
            std::thread::yield_now();
        }
        progress.cancel();
        assert!(matches!(running.join().unwrap(), Err(Error::Cancelled)));
    });
}

#[test]
fn players_can_be_given_as_values() {
    let game = game("synchex_lv0", "");
    let settings = json!({"games": 20, "rollouts": 8, "metrics": "paper"});
    let players = gamelab::players::pair(&game, "attack,random").ok();
    let progress = Progress::default();
    let plan = Plan::with_players(&game, &game.start(), &options(settings.clone()), players, None, &progress).unwrap();
    let named = json!({"games": 20, "rollouts": 8, "metrics": "paper", "players": "attack,random"});
    assert_eq!(plan.run(&progress).unwrap(), evaluate(&game, named));
    assert_eq!(evaluate(&game, settings).method.players, ["attack", "attack"]);
}
