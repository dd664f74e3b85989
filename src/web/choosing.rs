//! A move that a person typed, or that a computer player chooses.

use super::Shared;
use super::draft::{DraftGame, seat};
use super::lanes::{self, Lane, Reply};
use crate::Error;
use crate::engine::Game;
use crate::players::{Opponent, opponents, player};
use crate::report::commentary;
use axum::Json;
use axum::extract::State;
use serde::Deserialize;

/// The only players that a request may seat. The usual one is first.
pub(super) fn offered(game: &Game) -> Vec<Opponent> {
    let plain = std::iter::once("random").chain(game.strategies().iter().map(String::as_str));
    let plain = plain.map(|name| Opponent { label: name.to_owned(), spec: name.to_owned() });
    opponents(game).into_iter().chain(plain).collect()
}

#[derive(Deserialize)]
pub(super) struct Typed {
    #[serde(flatten)]
    played: DraftGame,
    seat: usize,
    text: String,
}

/// The move's proper name, or why it is illegal.
pub(super) async fn typed(State(server): Shared, Json(request): Json<Typed>) -> Reply<String> {
    lanes::run(server, Lane::Rules, move |server, progress| {
        let (game, line) = request.played.open(server, progress)?;
        let chosen = game.parse_move(&line.position, seat(request.seat)?, &request.text)?;
        Ok(game.move_name(&line.position, chosen))
    })
    .await
}

#[derive(Deserialize)]
pub(super) struct Choose {
    #[serde(flatten)]
    played: DraftGame,
    seat: usize,
    /// None asks for a hint.
    player: Option<String>,
}

/// The request does not carry the other seat's announcement, so a player cannot see it.
pub(super) async fn choose(State(server): Shared, Json(request): Json<Choose>) -> Reply<Vec<String>> {
    lanes::run(server, Lane::Thought, move |server, progress| {
        let (game, line) = request.played.open(server, progress)?;
        let seat = seat(request.seat)?;
        if !commentary::movers(&line.position).contains(&seat) {
            return Err(Error::new("that seat is not to move").into());
        }
        let wanted = |opponent: &Opponent| request.player.as_ref().is_none_or(|spec| *spec == opponent.spec);
        let opponent = offered(&game).into_iter().find(wanted);
        let opponent = opponent.ok_or_else(|| Error::new("the workbench seats only the players on its menu"))?;
        let mut rng = request.played.rng(server, line.history.len()).stream(seat.index() as u64);
        let moves = player(&game, &opponent.spec)?.choose(&game, &line.position, seat, &mut rng)?;
        Ok(moves.into_iter().map(|chosen| game.move_name(&line.position, chosen)).collect())
    })
    .await
}
