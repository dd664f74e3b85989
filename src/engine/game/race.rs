//! Games in which each move claims one empty cell, and the first to own a winning set wins.

use super::Game;
use crate::board::{Cell, CellSet, Colour};
use crate::engine::analysis::winning_sets;
use crate::engine::state::{Holds, Position, Words, read_set, write_set};
use crate::language::Placing;
use crate::language::description::Verdict;
use crate::language::tree::{Expr, Term};

/// A race, from some position on.
pub(crate) struct Race {
    /// The empty cells; at most 64. Bit `i` of a set stands for `cells[i]`.
    pub cells: Vec<Cell>,
    /// Each colour's winning sets, less the cells that it already owns.
    pub sets: [Vec<u64>; 2],
    /// Whether any empty cell may be claimed. If not, `Game::claimable` says which.
    pub is_open: bool,
    /// Whether the rules call a full board a draw.
    pub has_draws: bool,
}

impl Game {
    /// Proves that from here on stones are only added, where that depends on the empty cells alone, and that the
    /// only ends are winning sets and then a full board.
    pub(crate) fn race(&self, position: &Position) -> Option<Race> {
        let description = self.description();
        let wins = description.ends.iter().take_while(|end| end.verdict == Verdict::Win).count();
        let all = self.board().cells();
        let placings =
            |colour: Colour| description.side(colour).moves.iter().map(move |it| Placing::of(it, colour, all));
        let only_claims = Colour::BOTH.into_iter().all(|colour| {
            let side = description.side(colour);
            placings(colour).all(|placing| placing.is_some_and(|placing| placing.claims_empty_cells))
                && [&side.start, &side.after, &side.finally].iter().all(|script| script.is_empty())
                && side.ends[wins..].iter().all(is_full_board)
        });
        let owned = Colour::BOTH.map(|colour| self.pieces(position, colour));
        let cells: Vec<Cell> = (self.board().cells() - &(&owned[0] | &owned[1])).iter().collect();
        let applies = only_claims
            && description.ends[wins..].iter().all(|end| end.verdict == Verdict::Draw)
            && !(self.has_chance() || position.may_swap)
            && cells.len() <= 64
            && position.moves_made() as usize + cells.len() <= self.move_cap() as usize;
        let sets = |colour: Colour| winning_sets(description, colour, &owned[colour.index()], &cells);
        let sets = if applies { [sets(Colour::First)?, sets(Colour::Second)?] } else { return None };
        let is_open = Colour::BOTH
            .into_iter()
            .flat_map(placings)
            .all(|it| it.and_then(|it| it.anywhere_in).as_ref() == Some(all));
        Some(Race { cells, sets, is_open, has_draws: wins < description.ends.len() })
    }

    /// The cells that a colour's moves claim in a race, once `taken` are. `None` if a move claims more or less than
    /// one cell, or if there is no move though the board has room.
    pub(crate) fn claimable(&self, colour: Colour, taken: &CellSet) -> Option<CellSet> {
        let fields = &self.fixed.fields;
        let mut words = Words::from_elem(0, fields.words);
        write_set(&mut words, fields.words_of(Holds::Pieces(colour.other())), taken);
        let (position, mut moves) = (self.bare(words, colour), Vec::new());
        self.rules.list(&position, colour, &mut moves).ok()?;
        let mut cells = CellSet::default();
        for one in &moves {
            let claimed =
                read_set(&self.rules.attempt(&position, colour, *one).ok()??, fields.words_of(Holds::Pieces(colour)));
            cells = (claimed.len() == 1).then(|| &cells | &claimed)?;
        }
        (!cells.is_empty() || taken == self.board().cells()).then_some(cells)
    }
}

fn is_full_board(condition: &Expr) -> bool {
    matches!(condition.term(), Term::Stuck(_))
        || matches!(condition.not().term(), Term::Any(set) if *set.term() == Term::Empty)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Source;

    #[test]
    fn races_are_told_from_other_games() {
        let is_open = |text: &str| {
            let game = Game::compile(&Source::from_text("test", text).unwrap()).unwrap();
            game.race(&game.start()).map(|race| race.is_open)
        };
        assert_eq!(is_open("extends = 'tictactoe'"), Some(true));
        assert_eq!(is_open("extends = 'connect4'"), Some(false));
        for other in ["yavalath", "reversi", "synchex_lv1"] {
            assert_eq!(is_open(&format!("extends = '{other}'")), None, "{other}");
        }
        for rule in ["pick cell in all; place cell", "pick cell in empty - beside(theirs); place cell"] {
            assert_eq!(is_open(&format!("extends = 'tictactoe'\n[moves]\nmark = '{rule}'")), None, "{rule}");
        }
    }
}
