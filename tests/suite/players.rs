//! Naming players, and what every player must do on every game.

use crate::support::{game, game_from};
use gamelab::players::{list, pair, player};
use gamelab::{Game, Node, Position, Rng, Seat, Step};

/// Plays up to so many random steps, and stops before one that ends the game.
pub fn wander(game: &Game, steps: usize, rng: &mut Rng) -> Position {
    let (random, mut position) = (player(game, "random").unwrap(), game.start());
    for _ in 0..steps {
        let step = match position.node() {
            Node::Choice(seat) => Step::Move(random.choose(game, &position, seat, rng).unwrap()[0]),
            Node::Joint => Step::Joint(Seat::BOTH.map(|seat| random.choose(game, &position, seat, rng).unwrap())),
            _ => Step::Chance(rng.below(game.chances(&position).len())),
        };
        let mut next = position.clone();
        game.apply(&mut next, &step).unwrap();
        if matches!(next.node(), Node::Over(_)) {
            break;
        }
        position = next;
    }
    position
}

/// The name of the move that a player makes after some moves.
pub fn choice(game: &Game, spec: &str, moves: &str, seed: u64) -> String {
    let position = game.after(&game.start(), moves).unwrap();
    let Node::Choice(seat) = position.node() else { panic!("nobody chooses alone") };
    let chosen = player(game, spec).unwrap().choose(game, &position, seat, &mut Rng::new(seed)).unwrap();
    game.move_name(&position, chosen[0])
}

fn refusal(game: &Game, specs: &str) -> String {
    pair(game, specs).err().expect("it was accepted").to_string()
}

#[test]
fn every_player_chooses_and_ranks_legal_moves_in_every_game() {
    for (name, _) in gamelab::bundled() {
        let game = game(name, "").with_move_cap(12);
        let rng = &mut Rng::new(1);
        let mut positions = (3..).map(|steps| wander(&game, steps, &mut Rng::new(2)));
        let position = positions.find(|position| position.node() != Node::Chance).unwrap();
        let searches = if game.is_simultaneous() { &[][..] } else { &["alphabeta:depth=1", "minimax:nodes=20"] };
        let strategies = game.strategies().iter().map(String::as_str);
        for spec in
            ["random", "mcts:iterations=1", "mcts:iterations=9"].iter().chain(searches).copied().chain(strategies)
        {
            let player = player(&game, spec).unwrap();
            let chosen = Seat::BOTH.map(|seat| player.choose(&game, &position, seat, rng).unwrap());
            let (seat, step) = match position.node() {
                Node::Choice(seat) => (seat, Step::Move(chosen[seat.index()][0])),
                _ => (Seat::Second, Step::Joint(chosen)),
            };
            game.apply(&mut position.clone(), &step).unwrap_or_else(|error| panic!("{name}, {spec}: {error}"));
            let mut ranked = player.rank(&game, &position, seat, rng).unwrap();
            let mut legal = game.legal_moves(&position, seat).unwrap();
            ranked.sort();
            legal.sort();
            assert_eq!(ranked, legal, "{name}, {spec}");
        }
    }
}

#[test]
fn mistakes_in_a_name_are_explained() {
    let hex = game("hex", "size=5");
    let cases = [
        ("mtcs", "there is no player `mtcs`", "did you mean `mcts`?"),
        ("random,atack", "there is no player `atack`", "did you mean `attack`?"),
        ("zzzzzz", "there is no player `zzzzzz`", "attack, attack_defend"),
        ("zzzzzz", "there is no player `zzzzzz`", "minimax, perfect, attack"),
        ("gtp", "`gtp` works only in `match` and `entropy`", ""),
        ("easy", "`easy` works only in `play`", ""),
        ("random,", "a player's name is missing", "the players of Hex are random, mcts"),
        ("mcts:iterations=5,batch=2", "there is no player `batch=2`", "options follow a player's name after `:`"),
        ("mcts:iteration=5", "player `mcts:iteration=5`: there is no option `iteration`", "did you mean `iterations`?"),
        ("alphabeta:4", "there is no option `4`", "write `alphabeta:depth=4`"),
        ("attack:depth=1", "there is no option `depth`", "`attack` takes no options"),
        ("alphabeta:depth", "`depth` has no value", "write `depth=VALUE`"),
        ("alphabeta:depth=1:depth=2", "`depth` is given twice", ""),
        ("alphabeta:depth=0", "`depth` is a whole number from 1 to 200, not `0`", ""),
        ("mcts:iterations=-3", "`iterations` is a whole number from 1 to 1000000000, not `-3`", ""),
        ("mcts:seconds=nan", "`seconds` is a number from 0.001 to 86400, not `nan`", ""),
        ("mcts:rollout=atack", "Hex has no strategy `atack`", "did you mean `attack`?"),
        ("mcts:rollout=(attack", "a `(` is never closed", ""),
        ("alphabeta:evaluation=score", "Hex has no `score` to evaluate by", "leave the evaluation out"),
        ("alphabeta:evaluation=distanse", "there is no evaluation `distanse`", "did you mean `distance`?"),
        ("random,random,random", "names 3 players, but a game has two seats", "`A,B`"),
    ];
    for (specs, message, help) in cases {
        let refusal = refusal(&hex, specs);
        assert!(refusal.contains(message) && refusal.contains(help), "{specs}: {refusal}");
    }
}

#[test]
fn a_player_that_cannot_play_names_one_that_can() {
    let refusal = refusal(&game("synchex_lv1", ""), "alphabeta");
    assert!(refusal.contains("`alphabeta` needs players who take turns, and in SyncHex LV1 both move at once"));
    assert!(refusal.contains("`mcts` plays simultaneous games"), "{refusal}");
}

#[test]
fn lists_allow_spaces_and_parentheses() {
    let hex = game("hex", "size=5");
    let names = |specs| list(&hex, specs).unwrap().iter().map(|player| player.name()).collect::<Vec<_>>();
    assert_eq!(
        names(" random , mcts:rollout=(attack):iterations=1_000"),
        ["random", "mcts:rollout=(attack):iterations=1_000"]
    );
    assert_eq!(names("attack"), ["attack", "attack"]);
}

#[test]
fn a_strategy_hides_a_built_in_player() {
    let game = game_from("extends = 'tictactoe'\n[strategies]\nmcts = 'prefer a3'");
    assert!((0..5).all(|seed| choice(&game, "mcts", "", seed) == "a3"));
}

#[test]
fn a_time_budget_ends_a_search_that_has_no_other() {
    let hex = game("hex", "");
    for spec in ["mcts:seconds=0.01", "alphabeta:seconds=0.01", "minimax:seconds=0.01"] {
        let timed = player(&hex, spec).unwrap();
        assert_eq!(timed.choose(&hex, &hex.start(), Seat::First, &mut Rng::new(1)).unwrap().len(), 1);
        assert!(!timed.is_repeatable() && timed.nodes_searched() > Some(0));
    }
}
