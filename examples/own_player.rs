//! Writes a player, and matches it against a built-in one.

use gamelab::lab::Match;
use gamelab::players::{Player, player};
use gamelab::{Error, Game, Move, Node, Outcome, Position, Progress, Result, Rng, Seat, Step};
use std::sync::Arc;

/// Wins at once if it can, and otherwise moves at random.
struct Opportunist;

impl Player for Opportunist {
    fn name(&self) -> String {
        "opportunist".into()
    }

    fn choose(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        if position.node() != Node::Choice(seat) {
            return Err(Error::new("the opportunist needs players who take turns").help("`mcts` plays any game"));
        }
        let moves = game.legal_moves(position, seat)?;
        for &candidate in &moves {
            let mut next = position.clone();
            game.apply(&mut next, &Step::Move(candidate))?;
            if next.node() == Node::Over(Outcome::Win(seat)) {
                return Ok(vec![candidate]);
            }
        }
        Ok(vec![*rng.choose(&moves)])
    }
}

fn main() -> Result<()> {
    let game = Game::load("connect4")?;
    let players = [Arc::new(Opportunist), player(&game, "random")?];
    let report = Match::new(&game, &players).games(200).play(&Progress::default())?;
    println!("Of {} games the opportunist wins {}, and random play {}.", report.games, report.wins[0], report.wins[1]);
    Ok(())
}
