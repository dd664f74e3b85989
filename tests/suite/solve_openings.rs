//! The solver's short cuts after a toss or the swap.

use crate::support::{game, game_from};
use gamelab::players::solver::{Budget, Scope, Solution, Solver};
use gamelab::{Game, Node, Position, Seat, Step};
use std::collections::HashMap;

/// A coin that comes up 1 one time in three says who starts. `first` tells the first choice from the others.
fn tossed(base: &str, params: &str, first: &str, stone: &str) -> Game {
    game_from(&format!(
        "extends = '{base}'\nparams = {{ {params} }}\nvariables = {{ coin = 0, tossed = 0 }}\n\
         turn.start = 'if {first} {{ let die = roll(1..3); coin = if die == 1 then 1 else 0; tossed = 1 }}'\n\
         moves.{}\nmoves.pass = 'require moves_made == 0 and coin == 1'",
        stone.replace("= '", "= 'require moves_made > 0 or coin == 0; ")
    ))
}

const STONE: &str = "stone = 'pick cell in empty; place cell'";
const DROP: &str =
    "drop = 'pick slot in top & empty; place flood(slot, within: empty, toward: south) - shift(empty, north)'";

fn solve(game: &Game, moves: &str) -> Solution {
    let (mut budget, position) = (Budget::for_game(game), game.after(&game.start(), moves).unwrap());
    budget.nodes = 200_000;
    Solver::new(game, budget).solve(&position, Scope::Best, &Default::default()).unwrap()
}

/// The value by every move and every outcome.
fn expectimax(game: &Game, position: &Position, seen: &mut HashMap<u64, f64>) -> f64 {
    if let Some(&value) = seen.get(&position.key()) {
        return value;
    }
    let mut after = |step: Step| {
        let mut next = position.clone();
        game.apply(&mut next, &step).unwrap();
        expectimax(game, &next, seen)
    };
    let value = match position.node() {
        Node::Over(outcome) => outcome.value(Seat::First),
        Node::Choice(seat) => {
            let values = game.legal_moves(position, seat).unwrap().into_iter().map(|one| after(Step::Move(one)));
            values.reduce(if seat == Seat::First { f64::max } else { f64::min }).unwrap()
        }
        _ => game.chances(position).iter().enumerate().map(|(at, it)| it.probability * after(Step::Chance(at))).sum(),
    };
    seen.insert(position.key(), value);
    value
}

#[test]
fn a_toss_or_the_swap_leaves_a_small_game_cheap() {
    for first in ["moves_made == 0", "tossed == 0"] {
        let solution = solve(&tossed("hex", "size = 4", first, STONE), "");
        assert_eq!((solution.value, solution.stopped), (Some(0.333333333), None), "{first}");
    }
    let swapping = game("hex", "size=4 swap=true");
    assert_eq!(solve(&swapping, "").value, Some(-1.0));
    assert_eq!(solve(&swapping, "d1").best, Some(vec!["swap".into()]));
}

#[test]
fn the_short_cuts_change_no_value() {
    let games = [
        tossed("hex", "size = 3", "moves_made == 0", STONE),
        tossed("hex", "size = 2, swap = true", "tossed == 0", STONE),
        tossed("connect4", "columns = 3, rows = 3, connect = 3", "moves_made == 0", DROP),
        // This toss is not past until the third move.
        tossed("hex", "size = 2", "moves_made < 3", STONE),
        game("hex", "size=3 swap=true"),
    ];
    for game in games {
        let (mut seen, start) = (HashMap::new(), game.start());
        let solution = solve(&game, "");
        assert!((solution.value.unwrap() - expectimax(&game, &start, &mut seen)).abs() < 1e-6);
        for one in solution.moves {
            let due = expectimax(&game, &game.after(&start, &one.name).unwrap(), &mut seen);
            for value in one.value.into_iter().chain([solve(&game, &one.name).value.unwrap()]) {
                assert!((value - due).abs() < 1e-6, "{}", one.name);
            }
        }
    }
}
