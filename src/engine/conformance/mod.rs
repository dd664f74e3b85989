//! Tests every fast path against the plain evaluator, on every file in `games/` and on random descriptions.
//!
//! An error of the fast paths fails a test unless the plain evaluator has it too. Checks that cannot be made are
//! counted, and too many of them fail it as well.

mod draws;
mod random_rules;
mod steps;
mod variants;

use super::{Game, Node, Policy, Position, Rng, Seat, Step};
use crate::Source;
use draws::{check_one_step, check_whole_games};
use rayon::prelude::*;
use steps::replay;

#[derive(Clone, Copy, Debug, Default)]
struct Checks {
    made: u64,
    skipped: u64,
}

impl Checks {
    const MADE: Checks = Checks { made: 1, skipped: 0 };
    const SKIPPED: Checks = Checks { made: 0, skipped: 1 };
}

impl std::ops::AddAssign for Checks {
    fn add_assign(&mut self, more: Checks) {
        (self.made, self.skipped) = (self.made + more.made, self.skipped + more.skipped);
    }
}

/// Of the legal moves, of one step's draw, and of whole games.
type Tally = [Checks; 3];

/// Fails unless, for each kind of check, at most this share could not be made.
fn assert_enough(tallies: Vec<Tally>, shares: [f64; 3]) {
    for (kind, share) in shares.into_iter().enumerate() {
        let mut all = Checks::default();
        tallies.iter().for_each(|tally| all += tally[kind]);
        assert!(all.made > 0 && all.skipped as f64 <= share * (all.made + all.skipped) as f64, "kind {kind}: {all:?}");
    }
}

/// Whether a game fails in a position, or in any step from it up to the next choice.
fn fails_too(game: &Game, position: &Position) -> bool {
    let steps = || -> crate::Result<Vec<Step>> {
        game.check(position)?;
        let announcements = |seat| game.announcements(position, seat);
        Ok(match position.node() {
            Node::Choice(seat) => game.legal_moves(position, seat)?.into_iter().map(Step::Move).collect(),
            Node::Joint => {
                let (first, second) = (announcements(Seat::First)?, announcements(Seat::Second)?);
                first.iter().flat_map(|a| second.iter().map(move |b| Step::Joint([a.clone(), b.clone()]))).collect()
            }
            _ => (0..game.chances(position).len()).map(Step::Chance).collect(),
        })
    };
    let strategies = || (0..game.strategies().len()).flat_map(|it| Seat::BOTH.map(|seat| (seat, Policy::Strategy(it))));
    let fails = |step: Step| {
        let mut next = position.clone();
        game.apply(&mut next, &step).is_err() || next.node() == Node::Chance && fails_too(game, &next)
    };
    strategies().any(|(seat, policy)| game.announce(position, seat, policy, &mut Rng::new(0)).is_err())
        || steps().map_or(true, |steps| steps.into_iter().any(fails))
}

fn policies(game: &Game) -> Vec<[Policy; 2]> {
    let strategies = (0..game.strategies().len()).map(|strategy| [Policy::Strategy(strategy), Policy::Strategy(0)]);
    [[Policy::Random; 2]]
        .into_iter()
        .chain(strategies)
        .chain(game.strategies().first().map(|_| [Policy::Random, Policy::Strategy(0)]))
        .collect()
}

fn check_game(label: &str, game: &Game) -> Tally {
    let (game, mut rng) = (&game.with_move_cap(120), Rng::new(1));
    let cost = 1 + game.count_moves(&game.start(), Seat::First).unwrap() * game.board().slots() / 2000;
    let (positions, moves) = replay(label, game, 120, cost, &mut rng);
    let mut tally = [moves, Checks::default(), Checks::default()];
    for policies in policies(game) {
        // A strategy's draws can be listed only on a small board.
        for part in (1..=3).filter(|_| policies == [Policy::Random; 2] || game.board().slots() <= 25) {
            let position = &positions[(positions.len() - 1) * part / 4];
            tally[1] += check_one_step(label, game, position, policies, &rng.stream(part as u64));
        }
        tally[2] += check_whole_games(label, game, &positions, policies, 1000, &rng);
    }
    tally
}

#[test]
fn every_game_agrees_with_the_plain_evaluator() {
    let tallies = variants::variants().par_iter().map(|(label, game)| check_game(label, game)).collect();
    assert_enough(tallies, [0.0, 0.15, 0.0]);
}

#[test]
fn paths_over_edges_and_links_agree_with_the_plain_evaluator() {
    let boards = ["with_edges(square(6))", "with_links(square(7), leap(1, 2))"];
    let sides = ["top, bottom", "left, first(empty & right)", "first(empty & top), first(empty & bottom)"];
    let check = |(board, sides)| {
        let text = format!(
            "board = '{board}'\nmoves.go = 'pick a in tiles & empty; place a | beside(a) & empty; \
             require connects(empty, {sides})'\noutcome.end = 'lose if stuck'"
        );
        check_game(&text, &Game::compile(&Source::from_text("paths", &text).unwrap()).unwrap())
    };
    let cases = boards.into_iter().flat_map(|board| sides.map(|sides| (board, sides)));
    assert_enough(cases.map(check).collect(), [0.0, 0.15, 0.0]);
}

#[test]
fn random_descriptions_agree_with_the_plain_evaluator() {
    let cases: u64 = std::env::var("GAMELAB_TEST_CASES").map_or(200, |cases| cases.parse().unwrap());
    let check = |seed: u64| {
        let mut rng = Rng::new(seed);
        let text = random_rules::description(&mut rng);
        let label = format!("case {seed}:\n{text}\n");
        let game = match Game::compile(&Source::from_text("random", &text).unwrap()) {
            // A few are too large, which must be all that is wrong with them.
            Err(error) if error.to_string().contains("the limit") => return [Checks::SKIPPED; 3],
            compiled => compiled.unwrap_or_else(|error| panic!("{label}{error}")),
        };
        let game = &game.with_move_cap(16);
        let (positions, moves) = replay(&label, game, 40, 1, &mut rng);
        let mut tally = [moves, Checks::default(), Checks::default()];
        for policies in policies(game) {
            for _ in 0..2 {
                tally[1] += check_one_step(&label, game, &positions[rng.below(positions.len())], policies, &rng);
            }
            tally[2] += check_whole_games(&label, game, &positions, policies, 300, &rng);
        }
        tally
    };
    assert_enough((0..cases).into_par_iter().map(check).collect(), [0.05, 0.15, 0.1]);
}
