//! The player that copies its opponent.

use crate::board::{Board, Cell};
use crate::engine::{Game, Move, Node, Pick, Position, Rng, Seat, Step};
use crate::players::{Played, Player, next_step, play_with};
use crate::{Progress, Result};
use std::collections::BTreeMap;

/// Answers each move with its image under a symmetry of the board.
pub(super) struct Copier {
    pub symmetry: String,
    images: BTreeMap<Cell, Cell>,
}

/// Each rigid motion that undoes itself and maps the board's cells onto themselves.
fn symmetries(board: &Board) -> Vec<(String, BTreeMap<Cell, Cell>)> {
    let (cells, count) = (board.cells(), board.cells().len() as f64);
    let sum = cells.iter().map(|cell| board.centre(cell)).fold((0.0, 0.0), |sum, at| (sum.0 + at.0, sum.1 + at.1));
    let offset = |cell: Cell| (board.centre(cell).0 - sum.0 / count, board.centre(cell).1 - sum.1 / count);
    let mut motions = vec![("a half turn".to_string(), [-1.0, 0.0, -1.0])];
    for degrees in [90, 0, 30, 45, 60, 120, 135, 150] {
        let name = match degrees {
            0 => "a flip from top to bottom".into(),
            90 => "a flip from left to right".into(),
            _ => format!("a flip about the diagonal at {degrees} degrees"),
        };
        // The board's y grows downward.
        let (sine, cosine) = libm::sincos(-f64::from(2 * degrees).to_radians());
        motions.push((name, [cosine, sine, -cosine]));
    }
    motions.push(("the same move".into(), [1.0, 0.0, 1.0]));
    let images = |[xx, xy, yy]: [f64; 3]| {
        let image = |cell: Cell| {
            let (x, y) = offset(cell);
            let gap =
                |other: Cell| (offset(other).0 - xx * x - xy * y).abs() + (offset(other).1 - xy * x - yy * y).abs();
            Some((cell, cells.iter().find(|&other| gap(other) < 1e-6)?))
        };
        cells.iter().map(image).collect::<Option<_>>()
    };
    motions.into_iter().filter_map(|(name, motion)| Some((name, images(motion)?))).collect()
}

impl Copier {
    /// One for each symmetry of the board.
    pub fn all(board: &Board) -> impl Iterator<Item = Copier> {
        symmetries(board).into_iter().map(|(symmetry, images)| Copier { symmetry, images })
    }

    /// Plays a game from a seat. Also gives how many of its moves were copies, and how many it made.
    pub fn play(
        &self,
        (game, start): (&Game, &Position),
        (seat, opponent): (Seat, &dyn Player),
        mut rng: Rng,
        progress: &Progress,
    ) -> Result<(Played, [f64; 2])> {
        let (mut last, mut copies, mut moves) = (None, 0.0, 0.0);
        let played = play_with(game, start, [opponent; 2], |position, _| {
            progress.check()?;
            if position.node() != Node::Choice(seat) {
                let step = next_step(game, position, [opponent; 2], &mut rng)?;
                if let Step::Move(theirs) = step {
                    last = Some(theirs);
                }
                return Ok(step);
            }
            let legal = game.legal_moves(position, seat)?;
            let copy = last.take().and_then(|last| self.copy(last, &legal));
            (copies, moves) = (copies + f64::from(copy.is_some()), moves + 1.0);
            // Taking the centre leaves a board on which every move has an answer.
            let centre =
                || legal.iter().copied().find(|&own| own.lands().is_some() && self.copy(own, &[own]).is_some());
            Ok(Step::Move(copy.or_else(centre).unwrap_or_else(|| *rng.choose(&legal))))
        })?;
        Ok((played, [copies, moves]))
    }

    /// The legal move on the images of a move's cells: in the same order if there is one, or else in any.
    fn copy(&self, original: Move, legal: &[Move]) -> Option<Move> {
        let wanted: Vec<Cell> = original.cells().map(|cell| self.images[&cell]).collect();
        let options = |of: Move| of.picks().filter(|pick| matches!(pick, Pick::Option(_)));
        let alike = legal.iter().copied().filter(|other| {
            other.cells().count() == wanted.len() && wanted.iter().all(|&cell| other.cells().any(|own| own == cell))
        });
        alike.min_by_key(|other| {
            (
                !other.cells().eq(wanted.iter().copied()),
                other.rule() != original.rule(),
                !options(*other).eq(options(original)),
            )
        })
    }
}
