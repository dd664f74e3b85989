//! The solver, against known results and against plain searches that take no short cut.

use crate::solved;
use crate::support::{game, game_from, json, run};
use gamelab::players::solver::{Bounds, Budget, Scope, Share, Solution, Solver, Stop};
use gamelab::{Game, Move, Node, Position, Rng, Seat, Step};
use serde_json::json;
use std::collections::HashMap;

fn solve_within(game: &Game, position: &Position, scope: Scope, change: impl FnOnce(&mut Budget)) -> Solution {
    let mut budget = Budget::for_game(game);
    change(&mut budget);
    Solver::new(game, budget).solve(position, scope, &Default::default()).unwrap()
}

fn solve(game: &Game) -> Solution {
    solve_within(game, &game.start(), Scope::Best, |_| {})
}

fn after(game: &Game, position: &Position, step: &Step) -> Position {
    let mut next = position.clone();
    game.apply(&mut next, step).unwrap();
    next
}

fn children(game: &Game, position: &Position) -> Vec<Position> {
    let Node::Choice(seat) = position.node() else { return Vec::new() };
    game.legal_moves(position, seat).unwrap().into_iter().map(|one| after(game, position, &Step::Move(one))).collect()
}

/// The result and the margin, by minimax over every move. Without `seen`, over every line of play.
fn minimax(game: &Game, position: &Position, seen: &mut Option<HashMap<u64, (f64, f64)>>) -> (f64, f64) {
    if let Some(&found) = seen.as_ref().and_then(|seen| seen.get(&position.key())) {
        return found;
    }
    let score = |seat| game.score(position, seat).unwrap_or(0.0);
    let found = match position.node() {
        Node::Over(outcome) => (outcome.value(Seat::First), score(Seat::First) - score(Seat::Second)),
        node => {
            let each = children(game, position).into_iter().map(|next| minimax(game, &next, seen));
            each.reduce(|a, b| if (b > a) == (node == Node::Choice(Seat::First)) { b } else { a }).unwrap()
        }
    };
    seen.as_mut().map(|seen| seen.insert(position.key(), found));
    found
}

fn holds(bounds: Bounds, truth: f64) -> bool {
    bounds.low.is_none_or(|low| low <= truth) && bounds.high.is_none_or(|high| truth <= high)
}

#[test]
fn the_quick_known_results_are_found() {
    for known in solved::all().iter().filter(|known| !known.slow) {
        assert_eq!(known.check().stopped, None, "{}", known.game);
    }
}

#[test]
fn tic_tac_toe_has_its_known_positions_games_and_random_results() {
    /// The games, the chances of each outcome, and the mean length.
    fn walk(game: &Game, position: &Position, seen: &mut HashMap<u64, [f64; 5]>) -> [f64; 5] {
        if let Some(&found) = seen.get(&position.key()) {
            return found;
        }
        let (mut sum, next) = ([0.0; 5], children(game, position));
        for found in next.iter().map(|next| walk(game, next, seen)) {
            (0..5).for_each(|at| sum[at] += found[at] / if at == 0 { 1.0 } else { next.len() as f64 });
        }
        if let Node::Over(outcome) = position.node() {
            (sum[0], sum[1 + outcome.index()], sum[4]) = (1.0, 1.0, f64::from(position.moves_made()));
        }
        seen.insert(position.key(), sum);
        sum
    }
    let (game, mut seen) = (game("tictactoe", ""), HashMap::new());
    let found = walk(&game, &game.start(), &mut seen);
    assert_eq!(seen.len(), 5478);
    for (found, known) in found.into_iter().zip([255_168.0, 737.0 / 1260.0, 121.0 / 420.0, 8.0 / 63.0, 3203.0 / 420.0])
    {
        assert!((found - known).abs() < 1e-12);
    }
}

#[test]
fn on_an_uneven_hex_board_the_shorter_way_wins() {
    let hex = |board| solve(&game_from(&format!("extends = 'hex'\nboard = '{board}'")));
    let (wide, tall) = (hex("rhombus(3, 2)"), hex("rhombus(2, 3)"));
    assert_eq!((wide.value, wide.best.unwrap().len()), (Some(1.0), 6));
    assert_eq!(tall.value, Some(-1.0));
}

/// Games that between them take each short cut and narrowly miss it, with the random moves to play first.
fn small_games() -> Vec<(Game, u32)> {
    let variant = |parent: &str, text: &str| game_from(&format!("extends = '{parent}'\n{text}"));
    let sowing = "pick pit in my_side & stocked; let last = sow(pit, along: ring | my_store)";
    let kalah = |text: &str| variant("kalah", &format!("[params]\npits = 3\nseeds = 2\n{text}"));
    vec![
        (game("tictactoe", ""), 1),
        (game("hex", "size=3 swap=true"), 0),
        (game("hex", "size=4"), 8),
        (game("y", "size=5"), 7),
        (game("gomoku", "size=4 connect=3"), 7),
        (game("gomoku", "size=4 connect=4"), 8),
        (game("connect4", "columns=4 rows=3 connect=3"), 2),
        (game("connect4", "columns=4 rows=4"), 5),
        (
            variant(
                "tictactoe",
                "[moves]\nmark = 'pick cell in empty; place (cell | shift(cell & top, south)) & empty'",
            ),
            0,
        ),
        (variant("tictactoe", "[moves]\nmark = 'pick cell in empty & (left | beside(all - empty)); place cell'"), 0),
        (game("yavalath", "size=3"), 11),
        (game("havannah", "size=3"), 11),
        (game("reversi", "size=4"), 4),
        (game("clobber", "columns=4 rows=3"), 2),
        (game("kalah", "pits=3 seeds=2"), 1),
        (game("kalah", "pits=3 seeds=2 empty_capture=true"), 1),
        (kalah("[turn]\nswap = true"), 0),
        (kalah(&format!("[moves]\nsowing = '{sowing}; if seeds(my_store) == 2 {{ again }}'")), 1),
        (kalah(&format!("[moves]\nsowing = '{sowing}; if last in holding(3) {{ again }}'")), 1),
        (
            kalah(
                "[outcome]\nend = 'win if count(my_side & holding(1)) == 2; highest score if not any(my_side & stocked)'",
            ),
            0,
        ),
        (variant("tictactoe", "[outcome]\nend = 'win if line(mine - a1, 3); draw if full'"), 0),
        (variant("tictactoe", "[outcome]\nend = 'draw if full; win if line(mine, 3)'"), 2),
        (variant("tictactoe", "[outcome]\nend = 'win if connects(mine, top, bottom); draw if full'"), 1),
        (
            variant(
                "tictactoe",
                "[outcome]\nend = 'win if connects(mine, top, left, right, bottom, at_least: 3); draw if full'",
            ),
            1,
        ),
        (
            variant(
                "tictactoe",
                "[moves]\nmark = 'pick cell in empty - first(empty) | first(empty) & centre; place cell'\n[outcome]\nend = 'win if line(mine, 3); draw if stuck'",
            ),
            0,
        ),
    ]
}

#[test]
fn every_move_has_its_minimax_value_and_no_budget_makes_a_bound_false() {
    let mut rng = Rng::new(5);
    for (index, (game, opening)) in small_games().into_iter().enumerate() {
        let (mut solver, mut seen) = (Solver::new(&game, Budget::for_game(&game)), Some(HashMap::new()));
        for more in 0..4 {
            let mut position = game.start();
            for _ in 0..opening + more {
                let open: Vec<_> = children(&game, &position)
                    .into_iter()
                    .filter(|next| matches!(next.node(), Node::Choice(_)))
                    .collect();
                position = if open.is_empty() { position } else { rng.choose(&open).clone() };
            }
            let place = format!("game {index}, {}", game.position_text(&position));
            let here = minimax(&game, &position, &mut seen);
            let truths: Vec<_> =
                children(&game, &position).iter().map(|next| minimax(&game, next, &mut seen)).collect();
            let every = solver.solve(&position, Scope::Every, &Default::default()).unwrap();
            let found = every
                .moves
                .iter()
                .map(|one| (one.value.unwrap(), one.margin_bounds.map_or(0.0, |margin| margin.exact().unwrap())));
            assert_eq!(found.collect::<Vec<_>>(), truths, "{place}");

            let keeping = |keeps: &dyn Fn((f64, f64)) -> bool| -> Vec<String> {
                every
                    .moves
                    .iter()
                    .zip(&truths)
                    .filter(|(_, truth)| keeps(**truth))
                    .map(|(one, _)| one.name.clone())
                    .collect()
            };
            for nodes in [1, 30, 300, 3000, 1 << 30] {
                let part = solve_within(&game, &position, Scope::Best, |budget| budget.nodes = nodes);
                assert!(
                    holds(part.value_bounds, here.0) && part.margin_bounds.is_none_or(|margin| holds(margin, here.1)),
                    "{place}"
                );
                for (one, truth) in part.moves.iter().zip(&truths) {
                    assert!(
                        holds(one.value_bounds, truth.0)
                            && one.margin_bounds.is_none_or(|margin| holds(margin, truth.1)),
                        "{place}"
                    );
                }
                if nodes > 3000 || part.stopped.is_none() {
                    assert_eq!(part.best, Some(keeping(&|truth| truth.0 == here.0)), "{place}");
                    assert_eq!(part.best_by_margin, every.margin.map(|_| keeping(&|truth| truth == here)), "{place}");
                }
            }
        }
    }
}

#[test]
fn rules_about_repetition_give_the_value_of_a_search_of_every_line() {
    let slide = "name = 'Slide'\nboard = 'square(2, 3)'\nsetup = 'place home(1) & left'\n[moves]
        step = 'pick at in mine; pick to in beside(at) & empty; move at -> to; require repeats(board) == 0'
        [outcome]\nend = 'lose if stuck'";
    for game in [game("oware", "pits=2 seeds=1"), game_from(slide)] {
        let truths = children(&game, &game.start()).into_iter().map(|next| minimax(&game, &next, &mut None));
        for (one, truth) in solve_within(&game, &game.start(), Scope::Every, |_| {}).moves.iter().zip(truths) {
            assert_eq!(
                (one.value, one.margin_bounds.map_or(Some(0.0), |margin| margin.exact())),
                (Some(truth.0), Some(truth.1))
            );
        }
    }
}

#[test]
fn where_the_lowest_score_wins_the_margin_favours_the_winner() {
    let game = game_from("extends = 'tictactoe'\n[outcome]\nscore = 'count(mine)'\nend = 'lowest score if full'");
    let found = solve(&game);
    assert_eq!((found.value, found.margin), (Some(-1.0), Some(-1.0)));
}

const CHASE: &str = "name = 'Chase'\nboard = 'cylinder(6, 1)'\nsetup = 'place if black then a1 else d1'\n[moves]
    step = 'pick at in mine; pick to in beside(at); move at -> to'\nwait = 'require any(mine)'\n[outcome]\nend = 'lose if not any(mine)'";

#[test]
fn endless_play_is_not_called_a_draw() {
    let game = game_from(CHASE);
    let found = solve(&game);
    assert_eq!((found.value, found.best, found.stopped), (None, None, Some(Stop::Endless)));
    let close = game.after(&game.start(), "a1-b1 d1-c1").unwrap();
    let found = solve_within(&game, &close, Scope::Best, |_| {});
    assert_eq!((found.value, found.best.unwrap()), (Some(1.0), vec!["b1-c1".to_owned()]));
    let drawn = game_from(
        &CHASE
            .replace("any(mine)'\n[outcome]\nend = '", "any(mine)'\n[outcome]\nend = 'draw if repeats(position) > 0; "),
    );
    assert_eq!(solve(&drawn).value, Some(0.0));
}

#[test]
fn a_game_cut_off_by_the_move_cap_has_no_value() {
    let found = solve(&game("tictactoe", "").with_move_cap(6));
    assert_eq!((found.value, found.stopped), (None, Some(Stop::Length)));
}

#[test]
fn a_full_board_with_no_end_rule_is_an_error_and_no_draw() {
    let game = game_from("extends = 'tictactoe'\n[outcome]\nend = 'win if line(mine, 3)'");
    let error =
        Solver::new(&game, Budget::for_game(&game)).solve(&game.start(), Scope::Best, &Default::default()).unwrap_err();
    assert!(error.to_string().contains("no legal move, and no end rule applies"), "{error}");
}

#[test]
fn a_loop_of_dice_converges() {
    // The first to throw a six wins: 6 times in 11 that is the first player.
    let game = game_from(
        "name = 'Six'\nboard = 'square(1)'\n[variables]\ndie = 0\n[turn]\nstart = 'die = roll(1..6)'
        [moves]\ntake = 'require die == 6; place all'\npass = 'die = 0'
        [outcome]\nscore = '11 * count(mine)'\nend = 'highest score if full'",
    );
    let found = solve(&game);
    assert!((found.value.unwrap() - 1.0 / 11.0).abs() < 1e-8 && (found.margin.unwrap() - 1.0).abs() < 1e-8);
    let six = solve_within(&game, &game.after(&game.start(), "?6").unwrap(), Scope::Best, |_| {});
    assert_eq!((six.value, six.best.unwrap()), (Some(1.0), vec!["take".to_owned()]));
}

/// The most that `seat` can get, over the whole game, when the other seat plays the moves of `mixture` with their chances.
fn best_response(
    game: &Game,
    mixture: &mut dyn FnMut(&Position) -> Vec<(Move, f64)>,
    position: &Position,
    seat: Seat,
    seen: &mut HashMap<u64, f64>,
) -> f64 {
    if let Some(&found) = seen.get(&position.key()) {
        return found;
    }
    let theirs = (position.node() == Node::Joint).then(|| mixture(position));
    let mut then = |step: Step| best_response(game, mixture, &after(game, position, &step), seat, seen);
    let found = match (position.node(), theirs) {
        (Node::Over(outcome), _) => outcome.value(seat),
        (_, None) => game
            .chances(position)
            .iter()
            .enumerate()
            .map(|(index, chance)| chance.probability * then(Step::Chance(index)))
            .sum(),
        (_, Some(theirs)) => {
            let gains = game.legal_moves(position, seat).unwrap().into_iter().map(|mine| {
                let against = |&(other, chance): &(Move, f64)| {
                    let mut joint = [vec![mine], vec![mine]];
                    joint[seat.other().index()] = vec![other];
                    chance * then(Step::Joint(joint))
                };
                theirs.iter().map(against).sum()
            });
            gains.fold(f64::NEG_INFINITY, f64::max)
        }
    };
    seen.insert(position.key(), found);
    found
}

fn check_synchronized_hex(p: &str) {
    let game = game("synchex_lv1", &format!("size=3 p={p}"));
    let mut solver = Solver::new(&game, Budget::for_game(&game));
    assert_eq!(solver.solve(&game.start(), Scope::Best, &Default::default()).unwrap().value, Some(0.0));
    for seat in Seat::BOTH {
        let mut mixture = |position: &Position| {
            let both = solver.solve(position, Scope::Best, &Default::default()).unwrap().mixture.unwrap();
            let theirs = if seat == Seat::First { both.second } else { both.first };
            let read = |it: &Share| (game.parse_move(position, seat.other(), &it.name).unwrap(), it.probability);
            theirs.iter().map(read).collect()
        };
        let gain = best_response(&game, &mut mixture, &game.start(), seat, &mut HashMap::new());
        assert!(gain.abs() < 1e-7, "p = {p}: {gain}");
    }
}

#[test]
fn a_best_response_gains_little_against_the_experts_draws_in_synchronized_hex() {
    const DRAWS: usize = 400;
    let game = game("synchex_lv1", "size=3");
    let (expert, rng) = (gamelab::players::player(&game, "expert:effort=0.3").unwrap(), &mut Rng::new(1));
    for seat in Seat::BOTH {
        let mut mixture = |position: &Position| {
            let drawn: Vec<Move> =
                (0..DRAWS).map(|_| expert.choose(&game, position, seat.other(), rng).unwrap()[0]).collect();
            let share = |one: Move| (one, drawn.iter().filter(|&&it| it == one).count() as f64 / DRAWS as f64);
            game.legal_moves(position, seat.other()).unwrap().into_iter().map(share).filter(|it| it.1 > 0.0).collect()
        };
        let gain = best_response(&game, &mut mixture, &game.start(), seat, &mut HashMap::new());
        assert!(gain < 0.05, "{seat:?} gains {gain}");
    }
}

#[test]
fn no_best_response_exploits_the_mixtures_of_synchronized_hex() {
    ["0", "0.5", "1"].into_iter().for_each(check_synchronized_hex);
}

#[test]
fn an_uneven_simultaneous_game_has_its_known_value_and_mixtures() {
    // Black wins if both choose a1, draws if both choose b1, and else loses.
    let game = game_from(
        "name = 'Pennies'\nboard = 'square(2, 1)'\n[moves]\ncoin = 'pick cell in empty; place cell'
        [turn]\norder = 'simultaneous'\nconflict = { black = 1 }
        [outcome]\nend = 'win if white and full; win if black and a1 in mine; draw if any(mine)'",
    );
    let found = solve(&game);
    assert_eq!(found.value, Some(-0.333333333));
    let mixture = found.mixture.unwrap();
    for shares in [mixture.first, mixture.second] {
        assert_eq!(
            shares.iter().map(|share| (share.name.as_str(), share.probability)).collect::<Vec<_>>(),
            [("a1", 0.333333333), ("b1", 0.666666667)]
        );
    }
}

#[test]
fn a_large_game_stops_at_its_budget_but_a_short_win_in_it_is_found() {
    for (name, limit, stopped) in
        [("chess", "--nodes=2000", "nodes"), ("hex", "--seconds=0.01", "time"), ("synchex_lv2", "--memory=1", "memory")]
    {
        let found = json(&["solve", name, limit]);
        assert_eq!([&found["value"], &found["best"], &found["stopped"]], [&json!(null), &json!(null), &json!(stopped)]);
        assert_eq!(found["value_bounds"], json!({ "low": -1.0, "high": 1.0 }));
    }
    let mate = run(&["solve", "connect4", "--moves", "4 4 3 3", "--nodes", "20000"]);
    assert!(
        mate.stdout.contains("1: the first seat (red) wins") && mate.stdout.contains("2 5, and perhaps"),
        "{}",
        mate.stdout
    );
    assert!(mate.stderr.contains("only partly solved: the budget of nodes is spent; raise --nodes"), "{}", mate.stderr);
}

#[test]
fn the_command_reports_a_finished_game_and_refuses_a_senseless_budget() {
    let found = json(&["solve", "tictactoe", "--moves", "a1 b1 a2 b2 a3"]);
    assert_eq!([&found["value"], &found["margin"], &found["best"]], [&json!(1.0), &json!(null), &json!([])]);
    for budget in ["--nodes=0", "--memory=0", "--seconds=nan"] {
        assert_eq!(run(&["solve", "tictactoe", budget]).status, 2);
    }
}

#[test]
fn perfect_wins_what_can_be_won_and_ranks_by_value() {
    let found = json(&["match", "tictactoe", "--players", "perfect,random", "--games", "200"]);
    assert!(found["wins"][1] == 0 && found["wins"][0].as_u64() > Some(150), "{found}");
    assert_eq!(json(&["match", "tictactoe", "--players", "perfect", "--games", "20"])["draws"], 20);
    let dice = |threads| {
        json(&[
            "match",
            "synchex_lv1",
            "--set",
            "size=2",
            "--players",
            "perfect,random",
            "--games",
            "50",
            "--threads",
            threads,
        ])
    };
    assert_eq!(dice("1"), dice("3"));

    let game = game("kalah", "pits=3 seeds=3");
    let perfect = gamelab::players::player(&game, "perfect").unwrap();
    for position in children(&game, &game.start()).into_iter().filter(|next| next.node() == Node::Choice(Seat::Second))
    {
        let ranked = perfect.rank(&game, &position, Seat::Second, &mut Rng::new(1)).unwrap();
        let mut seen = Some(HashMap::new());
        let truths: Vec<_> = ranked
            .into_iter()
            .map(|one| minimax(&game, &after(&game, &position, &Step::Move(one)), &mut seen))
            .collect();
        assert!(truths.len() == 3 && truths.is_sorted(), "{truths:?}");
    }
}

#[test]
fn perfect_names_another_player_when_a_game_is_too_large() {
    let error = crate::support::error(&["match", "connect4", "--players", "perfect:nodes=1000,random", "--games", "4"]);
    assert!(
        error.contains("cannot solve Connect Four: the budget of nodes is spent") && error.contains("`mcts`"),
        "{error}"
    );
}
