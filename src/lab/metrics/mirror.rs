//! Whether copying the opponent's moves works, as it does in many a broken game.

use super::outcomes::Results;
use crate::board::{Board, Cell};
use crate::engine::{Game, Move, Node, Position, Rng, Seat, Step};
use crate::lab::Estimate;
use crate::players::{Player, next_step, play_with};
use crate::{Progress, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Games against random play in which each symmetry and seat is tried.
const TRIAL_GAMES: u64 = 16;

/// How the most promising way of copying does against the players.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Mirror {
    /// The symmetry by which moves are copied.
    pub symmetry: Option<String>,
    /// Where the copier sits: `first` or `second`.
    pub seat: Option<String>,
    /// The copier's points a game: a win is 1 and a draw a half.
    pub score: Option<Estimate>,
    /// The share of the copier's moves that were copies. The others are random.
    pub copied: Option<Estimate>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::lab) struct Sums {
    results: Results,
    copies: crate::lab::statistics::Pairs,
}

impl Sums {
    pub fn figures(&self, copier: Mirror) -> Mirror {
        Mirror {
            score: self.results.score(),
            copied: self.copies.ratio().map(|share| share.within(0.0, 1.0)),
            ..copier
        }
    }

    pub fn merge(&mut self, other: Sums) {
        self.results += other.results;
        self.copies += other.copies;
    }
}

/// Answers each move with its image under a symmetry of the board.
#[derive(Clone)]
pub(in crate::lab) struct Copier {
    symmetry: String,
    images: BTreeMap<Cell, Cell>,
    pub seat: Seat,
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
    /// The symmetry and seat that do best against random play.
    pub fn best(
        game: &Game,
        start: &Position,
        random: &dyn Player,
        rng: &Rng,
        progress: &Progress,
    ) -> Result<Option<Copier>> {
        let mut best: Option<(f64, Copier)> = None;
        for (symmetry, images) in symmetries(game.board()) {
            for seat in [Seat::Second, Seat::First] {
                let (copier, mut sums) =
                    (Copier { symmetry: symmetry.clone(), images: images.clone(), seat }, Sums::default());
                for index in 0..TRIAL_GAMES {
                    copier.play((game, start), random, rng.stream(index), &mut sums, progress)?;
                }
                // A copier that seldom can copy is a random player, whatever its luck.
                let mean = |estimate: Option<Estimate>| estimate.map_or(0.0, |estimate| estimate.mean);
                let promise = (mean(sums.results.score()) + 0.1) * mean(sums.copies.ratio());
                if best.as_ref().is_none_or(|(most, _)| promise > *most) {
                    best = Some((promise, copier));
                }
            }
        }
        Ok(best.map(|(_, copier)| copier))
    }

    pub fn play(
        &self,
        (game, start): (&Game, &Position),
        opponent: &dyn Player,
        mut rng: Rng,
        sums: &mut Sums,
        progress: &Progress,
    ) -> Result<()> {
        let (mut last, mut copies, mut moves) = (None, 0.0, 0.0);
        let played = play_with(game, start, [opponent; 2], |position, _| {
            progress.check()?;
            Ok(match position.node() {
                Node::Choice(seat) if seat == self.seat => {
                    let legal = game.legal_moves(position, seat)?;
                    let copy = last.take().and_then(|last| self.copy(last, &legal));
                    (copies, moves) = (copies + f64::from(copy.is_some()), moves + 1.0);
                    // Taking the centre leaves a board on which every move has an answer.
                    let centre =
                        || legal.iter().copied().find(|&own| own.lands().is_some() && self.copy(own, &[own]).is_some());
                    Step::Move(copy.or_else(centre).unwrap_or_else(|| *rng.choose(&legal)))
                }
                _ => {
                    let step = next_step(game, position, [opponent; 2], &mut rng)?;
                    if let Step::Move(theirs) = step {
                        last = Some(theirs);
                    }
                    step
                }
            })
        })?;
        let results = Results::from(played.outcome);
        sums.results += if self.seat == Seat::First { results } else { results.reversed() };
        sums.copies.add(copies, moves);
        Ok(())
    }

    /// The legal move on the images of a move's cells: in the same order if there is one, or else in any.
    fn copy(&self, original: Move, legal: &[Move]) -> Option<Move> {
        let wanted: Vec<Cell> = original.cells().map(|cell| self.images[&cell]).collect();
        let alike = legal.iter().copied().filter(|other| {
            other.cells().count() == wanted.len() && wanted.iter().all(|&cell| other.cells().any(|own| own == cell))
        });
        alike.min_by_key(|other| (!other.cells().eq(wanted.iter().copied()), other.rule() != original.rule()))
    }

    /// Its symmetry and seat, for [`Sums::figures`] to complete.
    pub fn described(&self) -> Mirror {
        let seat = ["first", "second"][self.seat.index()];
        Mirror { symmetry: Some(self.symmetry.clone()), seat: Some(seat.into()), ..Mirror::default() }
    }
}
