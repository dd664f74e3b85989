//! Players with one thought, who look one move ahead.

use crate::Result;
use crate::board::Tiling;
use crate::engine::{Game, Move, Node, Position, Rng, Seat};
use crate::language::description::Verdict;
use crate::players::Player;

/// The most moves that they look at in one position.
const LOOKED_AT: usize = 512;

/// Each takes a win, and avoids a loss, that is one move away.
pub(super) enum Simple {
    /// Takes the widest lead in score, or else in pieces.
    Greed,
    /// Keeps its pieces, or the seeds, as near as it can to this position, where the game began.
    Still(Position),
}

impl Simple {
    fn merit(&self, game: &Game, before: &Position, position: &Position, seat: Seat) -> (f64, f64) {
        let result = if let Node::Over(outcome) = position.node() { outcome.value(seat) } else { 0.0 };
        let merit = match self {
            Simple::Greed => {
                let is_lowest = game.description().ends.iter().any(|end| end.verdict == Verdict::LowestScore);
                let score = |seat| game.score(position, seat).map(|score| if is_lowest { -score } else { score });
                let has =
                    |seat| score(seat).unwrap_or_else(|| game.pieces(position, position.colour(seat)).len() as f64);
                has(seat) - has(seat.other())
            }
            Simple::Still(start) if game.board().tiling() != Tiling::Pits => {
                let [now, first, last] = [position, start, before].map(|it| game.pieces(it, position.colour(seat)));
                // Where it is as near either way, it does not move.
                -((&now - &first).len() as f64) - if now == last { 0.0 } else { 0.5 }
            }
            Simple::Still(start) => {
                let words = position.packed().iter().zip(start.packed()).take(game.packing().board);
                -f64::from(words.map(|(now, then)| (now ^ then).count_ones()).sum::<u32>())
            }
        };
        (result, merit)
    }
}

impl Player for Simple {
    fn name(&self) -> String {
        if matches!(self, Simple::Greed) { "greed" } else { "standing still" }.into()
    }

    /// In a simultaneous turn, it judges each move as if the other seat did nothing.
    fn choose(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        let mut moves = game.legal_moves(position, seat)?;
        rng.shuffle(&mut moves);
        let judged = |chosen: Move| {
            let (mut next, own) = (position.clone(), [chosen]);
            match position.node() {
                Node::Joint => game.play_joint(&mut next, Seat::BOTH.map(|it| if it == seat { &own[..] } else { &[] })),
                _ => game.play_unchecked(&mut next, chosen),
            }
            (self.merit(game, position, &next, seat), chosen)
        };
        let mut judged: Vec<_> = moves.into_iter().take(LOOKED_AT).map(judged).collect();
        judged.sort_by(|(a, _), (b, _)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
        Ok(judged.into_iter().take(game.moves_per_turn()).map(|(_, chosen)| chosen).collect())
    }
}
