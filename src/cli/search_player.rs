//! `gamelab search --player`

use super::Console;
use super::common::about;
use crate::engine::{Game, Node, Position, Rng, Seat};
use crate::players::{self, Forecast};
use crate::report::Table;
use crate::{Error, Result};
use serde::Serialize;

#[derive(Serialize)]
struct Report {
    seed: u64,
    player: String,
    /// The move chosen; in a simultaneous turn, the first seat's announcement.
    best: Vec<String>,
    /// Each seat's announcement, in a simultaneous turn.
    announcements: Option<[String; 2]>,
    nodes: Option<u64>,
    forecast: Option<Forecast>,
}

pub(super) fn run(game: &Game, position: &Position, spec: &str, console: &Console) -> Result<()> {
    let seats = match position.node() {
        Node::Choice(seat) => vec![seat],
        Node::Joint => Seat::BOTH.to_vec(),
        Node::Chance => {
            let help = "add its outcome to --moves; `gamelab show` lists them";
            return Err(Error::new("chance chooses here, so no player has a move").help(help));
        }
        Node::Over(_) => return Err(Error::new("the game is over, so there is no move to choose")),
    };
    let (player, rng) = (players::player(game, spec)?, Rng::new(console.seed));
    let choice = |seat: Seat| -> Result<String> {
        let moves = player.choose(game, position, seat, &mut rng.stream(seat.index() as u64))?;
        Ok(moves.iter().map(|&one| game.move_name(position, one)).collect::<Vec<_>>().join(","))
    };
    let chosen = seats.into_iter().map(choice).collect::<Result<Vec<_>>>()?;
    let report = Report {
        seed: console.seed,
        player: player.name(),
        best: chosen[..1].to_vec(),
        announcements: chosen.clone().try_into().ok(),
        nodes: player.nodes_searched(),
        forecast: player.forecast(game, position, &mut rng.stream(2))?,
    };
    let mut table = Table::new([game.name(), &report.player]);
    table.row([if chosen.len() > 1 { "announcements" } else { "best move" }.into(), chosen.join(" / ")]);
    if let Some(Forecast { first, draw, second }) = report.forecast {
        let [first, draw, second] = [first, draw, second].map(|chance| 100.0 * chance);
        table.row([
            "its own forecast".into(),
            format!("first seat {first:.0}%, draw {draw:.0}%, second seat {second:.0}%"),
        ]);
    }
    console.emit_row(&about(game, report), "name params seed player best nodes", &table)
}
