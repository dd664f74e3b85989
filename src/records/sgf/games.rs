//! The games of an SGF stream, one at a time.

use super::main_line;
use super::syntax::{Preamble, View};
use crate::limits::RECORD_BYTES;
use crate::records::Record;
use crate::records::record::unreadable;
use crate::{Error, Result};
use std::io::Read;

const FIRST_WINDOW: usize = 1 << 12;
/// How far the grammar may have to look past a bracket to know what it is.
const MARGIN: usize = 1 << 9;

pub(in crate::records) struct Games<R> {
    input: R,
    /// Bytes that are read and not yet parsed.
    buffer: Vec<u8>,
    failed: bool,
}

impl<R: Read> Games<R> {
    pub fn new(input: R) -> Games<R> {
        Games { input, buffer: Vec::new(), failed: false }
    }

    /// Tries `parse` on ever longer beginnings of the input, until one is enough, and passes the bytes that it took.
    fn advance<T>(&mut self, parse: impl Fn(&[u8]) -> (T, Option<usize>)) -> Result<T> {
        let mut size = FIRST_WINDOW;
        while size <= RECORD_BYTES {
            let missing = size.saturating_sub(self.buffer.len()) as u64;
            self.input.by_ref().take(missing).read_to_end(&mut self.buffer).map_err(|error| unreadable(&error))?;
            let window = size.min(self.buffer.len());
            let (found, length) = parse(&self.buffer[..window]);
            let length = length.unwrap_or(window);
            if window < size || length + MARGIN <= window {
                self.buffer.drain(..length);
                return Ok(found);
            }
            size *= 4;
        }
        Err(Error::new(format!(
            "no game ends within the limit of {RECORD_BYTES} bytes; the rest of the file is not read"
        )))
    }
}

fn preamble(bytes: &[u8]) -> (Preamble, Option<usize>) {
    let preamble = View::of(bytes).preamble();
    let length = preamble.length;
    (preamble, Some(length))
}

impl<R: Read> Iterator for Games<R> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        if self.failed {
            return None;
        }
        let game = match self.advance(preamble) {
            Ok(Preamble { lost_moves: lost @ 1.., .. }) => {
                let moves = if lost == 1 { "1 move stands".into() } else { format!("{lost} moves stand") };
                return Some(Err(Error::new(format!("{moves} outside any game: a bracket is missing or astray"))));
            }
            Ok(Preamble { has_move_list: true, .. }) => {
                return Some(Err(Error::new("a move list stands among SGF games; give it a file of its own")));
            }
            Ok(_) if self.buffer.is_empty() => return None,
            Ok(_) => self.advance(main_line::read),
            Err(error) => Err(error),
        };
        self.failed = game.is_err();
        Some(game)
    }
}
