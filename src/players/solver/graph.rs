//! Lists the positions that can follow a root, nearest first, and the steps between them.
//!
//! This is the way to solve games with chance, simultaneous turns or loops.

use super::keys::Keys;
use super::meter::{Halt, Meter};
use super::payoff::{Ending, Scale};
use crate::Result;
use crate::engine::{Game, Node, Position, Seat};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// Memory for one vertex: itself, its key and its ranges, with the slack of growing collections.
const VERTEX_BYTES: usize = 160;

/// Listing a position takes about as long as so many nodes of a search.
const NODES_A_STEP: usize = 2;

#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    /// Not looked into yet, or stopped by the move cap.
    Unknown,
    /// An index into the endings.
    Over(u32),
    Choice(Seat),
    /// The steps run row by row, with a row for each of the first seat's announcements.
    Joint {
        columns: u32,
    },
    /// Where the steps' chances start in `Graph::chances`.
    Chance(u32),
}

#[derive(Clone, Copy)]
struct Vertex {
    shape: Shape,
    steps: (u32, u32),
}

#[derive(Default)]
pub(super) struct Graph {
    vertices: Vec<Vertex>,
    steps: Vec<u32>,
    pub chances: Vec<f64>,
    pub endings: Vec<Ending>,
    by_key: FxHashMap<u64, u32>,
    by_ending: FxHashMap<Ending, u32>,
    waiting: VecDeque<(u32, Position)>,
    /// Whether it has run out of memory.
    pub is_full: bool,
    /// Whether some line was stopped by the move cap.
    pub is_capped: bool,
}

/// What a graph is drawn from.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub game: &'a Game,
    pub keys: &'a Keys,
    pub scale: Scale,
    pub bytes: usize,
}

impl Graph {
    /// The root is vertex 0.
    pub fn new(rules: Rules, root: &Position) -> Result<Graph> {
        let mut graph = Graph::default();
        graph.add(rules, root.clone())?;
        Ok(graph)
    }

    pub fn len(&self) -> usize {
        self.vertices.len()
    }

    /// Whether every position that can follow the root is in it.
    pub fn is_whole(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn shape(&self, vertex: usize) -> Shape {
        self.vertices[vertex].shape
    }

    pub fn steps(&self, vertex: usize) -> &[u32] {
        let (start, end) = self.vertices[vertex].steps;
        &self.steps[start as usize..end as usize]
    }

    /// The vertex of an unfinished position.
    pub fn find(&self, keys: &Keys, position: &Position) -> Option<usize> {
        self.by_key.get(&keys.whole(position)).map(|&vertex| vertex as usize)
    }

    fn add(&mut self, rules: Rules, position: Position) -> Result<u32> {
        let next = self.vertices.len() as u32;
        let mut shape = Shape::Unknown;
        let vertex = match position.node() {
            Node::Over(outcome) => match rules.scale.ending(rules.game, &position, outcome)? {
                Some(ending) => *self.by_ending.entry(ending).or_insert_with(|| {
                    shape = Shape::Over(self.endings.len() as u32);
                    self.endings.push(ending);
                    next
                }),
                None => {
                    self.is_capped = true;
                    next
                }
            },
            _ => *self.by_key.entry(rules.keys.whole(&position)).or_insert_with(|| {
                self.waiting.push_back((next, position));
                next
            }),
        };
        if vertex == next {
            self.vertices.push(Vertex { shape, steps: (0, 0) });
        }
        Ok(vertex)
    }

    /// Looks into waiting positions until there are none, or the allowance or the memory is spent.
    pub fn grow(&mut self, rules: Rules, meter: &mut Meter) -> Result<(), Halt> {
        while let Some((vertex, position)) = self.waiting.front().cloned() {
            let width = width(rules.game, &position)?;
            let waiting = 2 * size_of::<Position>() + position.heap_bytes();
            let used = self.len() * VERTEX_BYTES
                + self.waiting.len() * waiting
                + (self.steps.len() + 2 * self.chances.len()) * 8;
            let needed = width.saturating_mul(VERTEX_BYTES + waiting).saturating_add(used);
            if needed > rules.bytes || self.steps.len().saturating_add(width) >= u32::MAX as usize {
                self.is_full = true;
                break;
            }
            meter.spend(width * NODES_A_STEP)?;
            self.waiting.pop_front();
            let start = self.steps.len() as u32;
            let shape = successors(rules.game, &position, |next| {
                let step = self.add(rules, next)?;
                self.steps.push(step);
                Ok(())
            })?;
            let shape = match shape {
                Shape::Chance(_) => {
                    let first = self.chances.len() as u32;
                    self.chances.extend(rules.game.chances(&position).iter().map(|chance| chance.probability));
                    Shape::Chance(first)
                }
                other => other,
            };
            self.vertices[vertex as usize] = Vertex { shape, steps: (start, self.steps.len() as u32) };
        }
        Ok(())
    }
}

/// The number of steps from a position, counted without listing them.
pub(super) fn width(game: &Game, position: &Position) -> Result<usize> {
    let announcements = |seat| -> Result<usize> {
        let moves = game.count_moves(position, seat)?;
        Ok((1..=moves).rev().take(game.moves_per_turn()).fold(1, usize::saturating_mul))
    };
    Ok(match position.node() {
        Node::Choice(seat) => game.count_moves(position, seat)?,
        Node::Joint => announcements(Seat::First)?.saturating_mul(announcements(Seat::Second)?),
        Node::Chance => game.chances(position).len(),
        Node::Over(_) => 0,
    })
}

/// Visits each position that is one step on, in the order of the moves, joint moves or chances.
pub(super) fn successors(
    game: &Game,
    position: &Position,
    mut visit: impl FnMut(Position) -> Result<()>,
) -> Result<Shape> {
    let mut step = |play: &dyn Fn(&mut Position)| {
        let mut next = position.clone();
        play(&mut next);
        visit(next)
    };
    match position.node() {
        Node::Choice(seat) => {
            game.legal_moves(position, seat)?
                .into_iter()
                .try_for_each(|one| step(&|next| game.play_unchecked(next, one)))?;
            Ok(Shape::Choice(seat))
        }
        Node::Joint => {
            let columns = game.announcements(position, Seat::Second)?;
            for row in game.announcements(position, Seat::First)? {
                columns.iter().try_for_each(|column| step(&|next| game.play_joint(next, [&row, column])))?;
            }
            Ok(Shape::Joint { columns: columns.len() as u32 })
        }
        Node::Chance => {
            (0..game.chances(position).len()).try_for_each(|index| step(&|next| game.play_chance(next, index)))?;
            Ok(Shape::Chance(0))
        }
        Node::Over(_) => Ok(Shape::Unknown),
    }
}
