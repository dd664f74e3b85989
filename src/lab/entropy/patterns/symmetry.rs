//! The turns and reflections that leave a game as it is. Each multiplies the records that there are to learn from.

use crate::Result;
use crate::board::{Board, Cell, Tiling};
use crate::engine::{Game, Move, Node, Pick, Policy, Position, Rng, Seat, Step};

/// Where a step of so many columns and rows goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Symmetry {
    hexagonal: bool,
    turns: usize,
    reflected: bool,
}

const TRIAL_GAMES: u64 = 6;
const TRIAL_STEPS: usize = 300;

impl Symmetry {
    /// Every symmetry of the tiling, the identity first.
    pub fn all(tiling: Tiling) -> Vec<Symmetry> {
        let hexagonal = tiling == Tiling::Hexagons;
        let of = |turns| [false, true].map(|reflected| Symmetry { hexagonal, turns, reflected });
        (0..if hexagonal { 6 } else { 4 }).flat_map(of).collect()
    }

    pub fn apply(self, (column, row): (i32, i32)) -> (i32, i32) {
        let turn = |(column, row): (i32, i32), _| if self.hexagonal { (-row, column + row) } else { (-row, column) };
        (0..self.turns).fold(if self.reflected { (row, column) } else { (column, row) }, turn)
    }

    /// Each slot's image, if the board goes onto itself.
    fn on_board(self, board: &Board) -> Option<Vec<Cell>> {
        let place = |cell| (board.column_and_row(cell).0 as i32, board.column_and_row(cell).1 as i32);
        let corner =
            |of: &dyn Fn(Cell) -> (i32, i32)| board.cells().iter().map(of).reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)));
        let (from, to) = (corner(&|cell| self.apply(place(cell)))?, corner(&place)?);
        let mut images = vec![Cell::at(0); board.slots()];
        for cell in board.cells().iter() {
            let (column, row) = self.apply(place(cell));
            images[cell.index()] = board.cell_at((column - from.0 + to.0) as usize, (row - from.1 + to.1) as usize)?;
        }
        Some(images)
    }
}

/// The indices in [`Symmetry::all`] under which a few random games stay legal and end as they did.
///
/// That is evidence and no proof. A false symmetry costs some accuracy, and spoils no figure.
pub(super) fn of_game(game: &Game) -> Result<Vec<usize>> {
    let trials = (0..TRIAL_GAMES).map(|seed| random_game(game, Rng::new(seed))).collect::<Result<Vec<_>>>()?;
    let holds = |symmetry: Symmetry| {
        symmetry
            .on_board(game.board())
            .is_some_and(|images| trials.iter().all(|(steps, end)| mirrors(game, steps, *end, &images)))
    };
    let all = Symmetry::all(game.board().tiling());
    Ok((0..all.len()).filter(|&index| index == 0 || holds(all[index])).collect())
}

fn random_game(game: &Game, mut rng: Rng) -> Result<(Vec<Step>, Node)> {
    let (mut position, mut steps) = (game.start(), Vec::new());
    while steps.len() < TRIAL_STEPS {
        let mut announce = |position: &Position, seat| game.announce(position, seat, Policy::Random, &mut rng);
        let step = match position.node() {
            Node::Choice(seat) => Step::Move(announce(&position, seat)?[0]),
            Node::Joint => Step::Joint([announce(&position, Seat::First)?, announce(&position, Seat::Second)?]),
            Node::Chance => Step::Chance(rng.below(game.chances(&position).len())),
            Node::Over(_) => break,
        };
        game.play_step(&mut position, &step);
        steps.push(step);
    }
    Ok((steps, position.node()))
}

fn mirrors(game: &Game, steps: &[Step], end: Node, images: &[Cell]) -> bool {
    let pick = |pick| match pick {
        Pick::Cell(cell) => Pick::Cell(images[Cell::index(cell)]),
        option => option,
    };
    let image = |played: &Move| played.rule().map_or(*played, |rule| Move::new(rule, played.picks().map(pick)));
    let mut position = game.start();
    let is_legal = |step: &Step| {
        let step = match step {
            Step::Move(played) => Step::Move(image(played)),
            Step::Joint(announced) => Step::Joint(announced.each_ref().map(|moves| moves.iter().map(image).collect())),
            Step::Chance(_) => step.clone(),
        };
        game.apply(&mut position, &step).is_ok()
    };
    steps.iter().all(is_legal) && position.node() == end
}
