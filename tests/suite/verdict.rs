//! Proofs, challengers, calibrated chances, appeal, and the verdict that `eval` draws from them.

use crate::metrics::{evaluate, finds};
use crate::support::{game, game_from, json as printed, run};
use gamelab::Node;
use gamelab::lab::{Evaluation, Evidence};
use serde_json::json;

fn bounds(evaluation: Evaluation) -> Option<(f64, f64, String)> {
    evaluation.proof.map(|proof| (proof.low, proof.high, proof.by))
}

#[test]
fn a_small_game_is_proved_and_measured_under_perfect_play() {
    let drawn = evaluate(&game("tictactoe", ""), json!({"effort": 0.01}));
    assert_eq!((&*drawn.verdict[0].kind, drawn.verdict[0].evidence), ("drawish", Evidence::Proved));
    assert_eq!((drawn.outcomes.draw.unwrap().mean, drawn.uncertainty.overall.unwrap().mean), (1.0, 0.0));
    assert_eq!(bounds(drawn), Some((0.0, 0.0, "solve".into())));

    let won = evaluate(&game("hex", "size=3"), json!({"effort": 0.01}));
    assert_eq!(won.outcomes.first.unwrap().mean, 1.0);
    let moves = won.openings.moves.as_ref().unwrap();
    let mut winning: Vec<&str> = moves.iter().filter(|it| it.wins.mean == 1.0).map(|it| &*it.name).collect();
    winning.sort_unstable();
    assert_eq!(winning, ["a2", "a3", "b2", "c1", "c2"]);
    assert!(moves[5..].iter().all(|it| it.wins.mean == 0.0));
    assert!(finds(&won, "first_player_advantage") && !finds(&won, "fair") && !finds(&won, "skill_pays"));
    assert!(run(&["eval", "hex", "--set", "size=3", "--effort", "0.01"]).stdout.lines().any(|it| it == "Verdict"));
}

#[test]
fn a_glance_does_not_give_connect_four_to_the_second_seat() {
    let glance = evaluate(&game("connect4", ""), json!({"effort": 0.03}));
    assert!(glance.outcomes.advantage.unwrap().high < -0.05, "the test needs an expert that favours the wrong seat");
    assert!(!finds(&glance, "second_player_advantage"));
    assert!(glance.verdict.iter().any(|it| it.kind == "balance_unsettled" && it.evidence == Evidence::Unsettled));
}

#[test]
fn under_the_swap_rule_an_opening_is_worth_what_the_other_seat_leaves_it() {
    let result = evaluate(&game("hex", "size=3 swap=true"), json!({"effort": 0.01, "metrics": "openings,outcomes"}));
    let moves = result.openings.moves.unwrap();
    assert!(moves.len() == 9 && moves.iter().all(|it| it.wins.mean == 0.0));
    assert_eq!(moves.iter().filter(|it| it.without_swap.unwrap().mean == 1.0).count(), 5);
    assert_eq!(result.outcomes.second.unwrap().mean, 1.0);
}

#[test]
fn a_strategy_is_stolen_only_where_a_stone_never_hurts_and_the_goals_match() {
    let stolen = |text: &str| {
        let proof = bounds(evaluate(&game_from(text), json!({"effort": 0.0001, "metrics": "proof"})));
        proof.map(|(low, high, by)| (by == "strategy stealing").then_some((low, high)).unwrap())
    };
    assert_eq!([stolen("extends = 'hex'"), stolen("extends = 'y'")], [Some((1.0, 1.0)); 2]);
    let lines = |end: &str| format!("extends = 'tictactoe'\nboard = 'square(9)'\noutcome.end = '{end}; draw if full'");
    assert_eq!(stolen(&lines("win if line(mine, 5)")), Some((0.0, 1.0)));
    for text in [
        "extends = 'hex'\nparams.swap = true",
        "extends = 'connect4'",
        "extends = 'synchex_lv1'\nparams.size = 9",
        &lines("lose if line(mine, 5)"),
        &lines("win if line(mine, 6) or o and line(mine, 5)"),
        &lines("win if line(mine, 5) and not line(mine, 6)"),
    ] {
        assert_eq!(stolen(text), None, "{text}");
    }
}

#[test]
fn a_cheap_trick_is_shown_with_a_game_and_lowers_interest() {
    let hermits = game(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/broken/ring_copy.toml"), "");
    let result = evaluate(&hermits, json!({"effort": 0.02, "metrics": "interest"}));
    let finding = result.verdict.iter().find(|it| it.kind == "mirror_wins").unwrap();
    let end = hermits.after(&hermits.start(), &finding.game.as_ref().unwrap().join(" ")).unwrap();
    assert_eq!(end.node(), Node::Over(gamelab::Outcome::Win(gamelab::Seat::First)));
    assert!(finding.evidence == Evidence::Broken && result.interest.unwrap().mean < 0.35);
    assert!(["fair", "skill_pays", "stays_open"].iter().all(|praise| !finds(&result, praise)));
}

#[test]
fn a_game_is_not_called_broken_on_the_word_of_a_weak_expert() {
    let glance = evaluate(&game("tablut", ""), json!({"effort": 0.002, "metrics": "challengers"}));
    assert!(finds(&glance, "standing_still"), "the test needs an expert that a cheap strategy holds");
    assert!(glance.findings.iter().all(|it| it.evidence != Evidence::Broken));
}

#[test]
fn a_mined_strategy_is_rule_text_that_plays_as_it_was_found_to() {
    let rules = "board = 'square(9)'\nmoves.stone = 'pick cell in empty; place cell'\n\
        outcome.end = 'win if count(mine & (corners | centre)) >= 3; draw if full'";
    let options = json!({"iterations": 64, "games": 24, "rollouts": 8, "metrics": "challengers", "effort": 16});
    let challengers = evaluate(&game_from(rules), options).challengers.unwrap();
    let mined = challengers.iter().find(|it| it.kind == "mined" && it.holds).unwrap();
    let pasted = game_from(&format!("{rules}\nstrategies.found = '{}'", mined.player));
    let again = evaluate(&pasted, json!({"players": "found,random", "games": 100, "rollouts": 0}));
    assert!(again.outcomes.first.unwrap().low > 0.8, "{}", mined.player);
}

#[test]
fn calibrated_chances_are_those_of_the_players_own_rollouts() {
    for (name, settings, players) in [("hex", "size=4", "mcts:iterations=48"), ("tictactoe", "", "mcts:iterations=32")]
    {
        let measure = |mut options: serde_json::Value| {
            (options["players"], options["metrics"]) = (json!(players), json!("uncertainty"));
            evaluate(&game(name, settings), options)
        };
        let calibrated = measure(json!({"games": 400, "rollouts": 64}));
        let real = measure(json!({"games": 60, "rollouts": 48, "rollout_players": players}));
        assert!(calibrated.method.calibrated && !real.method.calibrated);
        for figure in ["start", "overall", "late"] {
            let [ours, truth] = [&calibrated, &real].map(|it| it.figure(figure).unwrap().unwrap().mean);
            assert!((ours - truth).abs() < 0.1, "{name} {figure}: {ours} and {truth}");
        }
    }
}

#[test]
fn the_experts_uncertainty_is_exact_where_a_coin_decides() {
    let text = "extends = 'hex'\nparams.size = 3\nvariables.coin = 0\n\
        turn.start = 'if moves_made == 0 { coin = roll(0..1) }'\n[moves]\n\
        stone = 'require moves_made > 0 or coin == 0; pick cell in empty; place cell'\n\
        pass = 'require moves_made == 0 and coin == 1'";
    let result = evaluate(&game_from(text), json!({"effort": 0.02, "games": 200}));
    let curve = result.uncertainty.curve.as_ref().unwrap();
    assert!((curve[0].mean - 2_f64.ln()).abs() < 0.05 && curve[1].mean == 0.0, "{curve:?}");
    assert!(finds(&result, "decided_by_chance") && result.interest.unwrap().mean < 0.35);
}

#[test]
fn appeal_needs_no_expert_and_prefers_a_game_with_a_contest() {
    let appeal = |size: u32, length: u32| {
        let text = format!("extends = 'gomoku'\nparams = {{ size = {size}, connect = {length} }}");
        let result = evaluate(&game_from(&text), json!({"metrics": "appeal", "effort": 0.1}));
        assert!(result.method.expert.is_none() && result.method.games == 0);
        result.appeal.unwrap()
    };
    let (contest, rushed, blocked) = (appeal(9, 4), appeal(9, 3), appeal(6, 6));
    assert!(contest.low > rushed.high && contest.low > blocked.high, "{contest:?} {rushed:?} {blocked:?}");
}

#[test]
fn a_comparison_spends_more_games_only_where_the_order_is_in_doubt() {
    let line = "compare hex --sweep size=1,3,4 --effort 0.01 --metrics outcomes,length --by";
    let games = |by: &str| {
        let compared = printed(&[&line.split(' ').collect::<Vec<_>>()[..], &[by]].concat());
        let variants = compared["variants"].as_array().unwrap().iter();
        variants.map(|it| it["method"]["games"].as_u64().unwrap()).sum::<u64>()
    };
    // The first seat wins them all, but their lengths differ.
    assert!(games("first") > games("moves"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_prints_what_it_knows() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    let mut command = Command::new(env!("CARGO_BIN_EXE_gamelab"));
    command.args(["eval", "hex", "--effort", "50", "--format", "json"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("looking for a proof")));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    let result: Evaluation = serde_json::from_slice(&output.stdout).unwrap();
    assert!(output.status.code() == Some(130) && finds(&result, "interrupted"));
    assert_eq!(bounds(result), Some((1.0, 1.0, "strategy stealing".into())));
}
