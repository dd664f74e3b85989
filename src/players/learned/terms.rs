//! The numbers that the rules themselves work out, as inputs.

use crate::board::Colour;
use crate::engine::{Children, Game, Measure, Node, Position};
use crate::language::tree::{Action, Expr, Operator, Term, Type, find};
use crate::players::search::shortest_paths;

/// The most that are read. Each costs about as much as a move.
const TERMS: usize = 5;

/// By term, and then by colour.
pub(super) type TermValues = [[i64; 2]; TERMS];

enum Reading {
    Measure(Measure),
    /// The number of legal moves.
    Mobility,
}

/// `score`, `estimate`, the numbers that the ends compare, the distance to each connection, and the legal moves.
/// Models name them by their place here.
pub(super) struct Terms {
    all: Vec<Reading>,
    /// A bit for each that is read.
    pub used: u32,
}

impl Terms {
    pub fn of(game: &Game) -> Terms {
        let [first, second] = game.description().sides.each_ref().map(|side| {
            let mut found: Vec<Expr> = side.score.iter().chain(&side.estimate).cloned().collect();
            side.ends.iter().for_each(|end| compared(end, &mut found));
            found
        });
        let mut pairs: Vec<[Expr; 2]> = Vec::new();
        for (a, b) in first.into_iter().zip(second) {
            if !pairs.iter().any(|pair| pair.contains(&a) && pair.contains(&b)) {
                pairs.push([a, b]);
            }
        }
        let measures = pairs.into_iter().map(|pair| game.measure(pair)).chain(shortest_paths(game));
        let all: Vec<Reading> = measures.take(TERMS - 1).map(Reading::Measure).chain([Reading::Mobility]).collect();
        // Moves are counted only where whole sets of them are known to be legal, and the board alone does not tell.
        let weight = game.weight();
        let is_chain = |action: &Action| matches!(action, Action::Chain { .. });
        let has_chains = game.description().sides[0].moves.iter().any(|script| find(script, &is_chain).is_some());
        let counts = !weight.lists && weight.draws == 1.0 && !has_chains && !game.has_chance() && !game.only_places();
        Terms { used: (1 << (all.len() - usize::from(!counts))) - 1, all }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    fn in_use(&self) -> impl Iterator<Item = (usize, &Reading)> {
        self.all.iter().enumerate().filter(|(index, _)| self.used >> index & 1 == 1)
    }

    /// What it costs to read them in one position, where making a move costs so much.
    pub fn ticks(&self, move_ticks: u64) -> u64 {
        let ticks = |(_, reading): (usize, &Reading)| match reading {
            Reading::Measure(measure) => 20 + measure.size().0 as u64 + 60 * measure.size().1 as u64,
            Reading::Mobility => move_ticks,
        };
        self.in_use().map(ticks).sum()
    }

    /// A term that overflows counts as 0: play itself may never ask for it here.
    #[inline]
    pub fn read(&self, game: &Game, position: &Position) -> TermValues {
        let mut values = TermValues::default();
        for (index, reading) in self.in_use() {
            values[index] = match reading {
                Reading::Measure(measure) => measure.read(game, position).unwrap_or_default(),
                Reading::Mobility if position.node() == Node::Chance => [0; 2],
                Reading::Mobility => Colour::BOTH.map(|colour| game.mobility(position, colour) as i64),
            };
        }
        values
    }

    /// The same for each open child. `None` on a fault.
    #[inline]
    pub fn read_each(&self, children: &mut Children<'_>, values: &mut [TermValues]) -> Option<()> {
        for (index, reading) in self.in_use() {
            match reading {
                Reading::Measure(measure) => measure.read_each(children, |child, read| values[child][index] = read)?,
                Reading::Mobility => {
                    for colour in Colour::BOTH {
                        let counts = children.count_moves(colour)?;
                        let each = values.iter_mut().zip(&counts).take(children.count);
                        each.for_each(|(values, &count)| values[index][colour.index()] = count as i64);
                    }
                }
            }
        }
        Some(())
    }
}

/// Gathers the numbers that a condition compares, where no field holds them already.
fn compared(condition: &Expr, found: &mut Vec<Expr>) {
    let is_worked_out = |term: &Term| matches!(term, Term::Count(_) | Term::Each { .. } | Term::Distance { .. });
    let looks_around = |term: &Term| matches!(term, Term::Stuck(_) | Term::Can(..) | Term::Repeats { .. });
    match condition.term() {
        Term::Not(_) | Term::Binary(Operator::And | Operator::Or | Operator::Less | Operator::Equal, ..) => {
            condition.term().parts().into_iter().for_each(|part| compared(part, found));
        }
        _ if condition.type_of() == Type::Number
            && condition.mentions(&is_worked_out)
            && !condition.mentions(&looks_around) =>
        {
            found.push(condition.clone());
        }
        _ => {}
    }
}
