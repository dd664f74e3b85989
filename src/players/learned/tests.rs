use super::search::{Search, Thought};
use super::view::View;
use super::{Network, Sample, School};
use crate::{Game, Node, Rng, Seat, Source};

fn game(text: &str) -> Game {
    Game::compile(&Source::from_text("test", text).unwrap()).unwrap()
}

fn trained(game: &Game, rounds: usize) -> Network {
    let mut school = School::new(game, &Sample::of(game, &game.start()).unwrap(), &Rng::new(1));
    (0..rounds).for_each(|_| school.round(&game.start(), 300).unwrap());
    school.network()
}

#[test]
fn a_value_is_the_same_by_whatever_way_it_is_reached() {
    for text in ["extends = 'draughts'\nparams.size = 6", "extends = 'kalah'\nparams.pits = 3"] {
        let game = game(text);
        let (network, sample) = (trained(&game, 2), Sample::of(&game, &game.start()).unwrap());
        let (mut moving, mut values) = (View::new(&network), Vec::new());
        for position in sample.positions.iter().filter(|it| !matches!(it.node(), Node::Over(_))).take(60) {
            let from_nearby = moving.value(position);
            moving.move_to(position);
            assert_eq!([from_nearby, moving.value(position)], [View::new(&network).value(position); 2], "{text}");
            values.push(from_nearby.to_bits());
        }
        values.dedup();
        assert!(values.len() > 30, "{text}");
    }
}

#[test]
fn it_learns_a_game_that_lies_in_a_variable() {
    let game = game(
        "board = 'square(1)'\nvariables.heap = 14\noutcome.end = 'lose if stuck'\n\
         moves.one = 'require heap >= 1; heap = heap - 1'\nmoves.two = 'require heap >= 2; heap = heap - 2'",
    );
    let (network, rng) = (trained(&game, 20), &mut Rng::new(1));
    // The winner leaves a multiple of three.
    for (moves, due) in [("", "two"), ("one", "one"), ("two two", "one"), ("two one", "two")] {
        let (position, mut search) = (game.after(&game.start(), moves).unwrap(), Search::new(&game, &network));
        let Node::Choice(seat) = position.node() else { panic!("{moves}") };
        search.run(&position, Thought::of(0), rng).unwrap();
        assert_eq!(game.move_name(&position, search.best(seat, rng)[0]), due, "after {moves}");
    }
}

#[test]
fn it_mixes_in_a_simultaneous_turn() {
    let game = Game::load("tests/fixtures/biased_rps.toml").unwrap();
    let (network, position) = (trained(&game, 0), game.after(&game.start(), "?1 ?1").unwrap());
    let (mut search, rng, moves) =
        (Search::new(&game, &network), &mut Rng::new(1), game.legal_moves(&position, Seat::First).unwrap());
    search.run(&position, Thought::of(20_000), rng).unwrap();
    let draws: Vec<_> = (0..400).map(|_| search.best(Seat::First, rng)[0]).collect();
    let mut shares: Vec<f64> =
        moves.iter().map(|one| draws.iter().filter(|it| *it == one).count() as f64 / 400.0).collect();
    shares.sort_by(f64::total_cmp);
    assert!(shares.iter().zip([0.0625, 0.3125, 0.625]).all(|(share, due)| (share - due).abs() < 0.08), "{shares:?}");
}
