//! `gamelab gtp`.

mod clock;
mod handicap;
mod server;
mod table;

use super::Console;
use super::records::Settings;
use crate::limits::GTP_REPLY_BYTES;
use crate::report::Format;
use crate::{Error, Result};
use server::Server;
use std::io::{self, BufRead, Read, Write};

/// Be an engine for Go and Hex programs, speaking GTP on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example, to give to a Go or Hex program as its engine:
  gamelab gtp go --player mcts:iterations=5000")]
pub(super) struct Options {
    /// A game file, or the name of a bundled game
    game: String,
    #[command(flatten)]
    settings: Settings,
    /// Who chooses the moves
    #[arg(long, visible_alias = "players", value_name = "PLAYER", default_value = "mcts")]
    player: String,
}

pub(super) fn run(options: Options, console: &Console) -> Result<()> {
    console.only_format(Format::Table, "`gtp`")?;
    let source = options.settings.source(&options.game)?;
    super::common::uses_source(&source, console)?;
    let mut server = Server::new(source, &options.player, console.seed)?;
    let (mut input, mut output) = (io::stdin().lock(), io::stdout());
    while !server.has_quit {
        let mut line = Vec::new();
        let read = input.by_ref().take(GTP_REPLY_BYTES as u64).read_until(b'\n', &mut line);
        match read.map_err(|cause| Error::new(format!("cannot read a command: {cause}")))? {
            0 => break,
            GTP_REPLY_BYTES => {
                return Err(Error::new(format!("a command is longer than the limit of {GTP_REPLY_BYTES} bytes")));
            }
            _ => {}
        }
        let reply = server.respond(&String::from_utf8_lossy(&line));
        // The controller has gone, which ends the session as `quit` does.
        if output.write_all(crate::printable::printable(&reply).as_bytes()).and_then(|()| output.flush()).is_err() {
            break;
        }
    }
    Ok(())
}
