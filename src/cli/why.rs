//! `gamelab why`.

use super::Console;
use super::common::{GameOptions, about};
use crate::report::{Format, Table, status_text};
use crate::{Error, Node, Result, Seat};
use serde_json::json;

/// Say which line of which rule forbids a move, or what a legal one changes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gamelab why chess e1g1 --moves \"e2e4 e7e5\"")]
pub(super) struct Options {
    #[command(flatten)]
    game: GameOptions,
    /// The move; in a simultaneous game it is tried for each player
    #[arg(value_name = "MOVE", allow_hyphen_values = true, help_heading = None::<&str>)]
    text: String,
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    let ((game, position), text) = (options.game.load(console)?, options.text.as_str());
    let seats = match position.node() {
        Node::Choice(seat) => vec![seat],
        Node::Joint => Seat::BOTH.to_vec(),
        Node::Chance => {
            return game.parse_step(&position, text).and(Err(Error::new("`why` explains moves, not chance")));
        }
        Node::Over(_) => {
            let end =
                position.end_reached().map(|end| format!(", by {}", game.cite(game.description().ends[end].span)));
            return Err(Error::new(format!(
                "the game is over: {}{}",
                status_text(&game, &position),
                end.unwrap_or_default()
            )));
        }
    };
    let (mut answers, mut table) = (Vec::new(), Table::new(["seat", "colour", "legal", "explanation"]));
    for seat in seats {
        let (colour, parsed) = (position.colour(seat), game.parse_move(&position, seat, text));
        let player = game.colour_name(colour);
        let (legal, lines) = match parsed {
            Ok(chosen) => {
                let rule = chosen
                    .rule()
                    .map(|rule| format!(", by the rule {}", game.cite(game.description().rules[rule].span)));
                let head = format!("`{text}` is legal for {player}{}", rule.unwrap_or_default());
                (true, [vec![head], game.effects(&position, colour, chosen)].concat())
            }
            Err(Error::Input { message, .. }) if game.could_name_a_move(text) => (
                false,
                message
                    .replacen("not legal", &format!("not legal for {player}"), 1)
                    .lines()
                    .map(|line| line.trim().to_owned())
                    .collect(),
            ),
            Err(other) => return Err(other),
        };
        if console.format == Format::Table {
            console.print(&lines.join("\n  "));
        }
        let seat = ["first", "second"][seat.index()];
        table.row([seat, player, &legal.to_string(), &lines.join("; ")]);
        answers.push(json!({ "seat": seat, "colour": player, "legal": legal, "explanation": lines }));
    }
    if console.format == Format::Table {
        Ok(())
    } else {
        console.emit(&about(&game, json!({ "answers": answers })), &table)
    }
}
