//! The tree, and how it grows. Values are for the first seat, from -1 to 1.

use super::descent::Note;
use super::edge::Edge;
use super::joint::Joint;
use crate::engine::{self, Game, Move, Outcome, Position, Seat};
use crate::{Result, limits};

/// The root's index. It is nobody's child, so as a child it stands for none.
pub(super) const ROOT: usize = 0;

/// In place of the edge that leads to a node, where none does.
pub(super) const NO_EDGE: u32 = u32::MAX;

pub(super) struct Node {
    pub parent: u32,
    pub edge: u32,
    /// Descents that came here.
    pub visits: u32,
    /// The exact value, once it is known.
    pub proof: Option<f32>,
    pub branches: Branches,
}

#[derive(Clone, Copy)]
pub(super) enum Branches {
    /// None yet. It grows after so many visits.
    Leaf(u32),
    Choice(Choice),
    /// The first of its edges, one for each outcome.
    Chance(u32),
    /// An index into [`Tree::joints`].
    Joint(u32),
}

/// `count` edges from `edges`, for as many moves from `moves`. The first `tried` have children.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub edges: u32,
    pub moves: u32,
    pub count: u32,
    pub tried: u32,
    /// How many of the children are proved, and the best of their values for the mover.
    pub proved: u32,
    pub floor: f32,
    /// Turns a value for the first seat into the mover's, and back.
    pub sign: f32,
}

pub(crate) struct Tree<'a> {
    pub(super) game: &'a Game,
    pub(super) exploration: f32,
    pub simulations: u64,
    /// The sum of the simulations' results.
    pub(super) total: f64,
    pub(super) nodes: Vec<Node>,
    pub(super) positions: Vec<Position>,
    pub(super) edges: Vec<Edge>,
    pub(super) moves: Vec<Move>,
    pub(super) joints: Vec<Joint>,
    /// Of the descents in this batch, each with its node.
    pub(super) notes: Vec<(usize, Note)>,
    /// Roughly the memory that the tree may still take. With none left it stops growing, and the search goes on.
    pub(super) room: Room,
    listed: Vec<Move>,
}

pub(super) struct Room(pub usize);

impl Room {
    pub fn take<T>(&mut self, count: usize) {
        self.0 = self.0.saturating_sub(count * size_of::<T>());
    }

    pub fn is_full(&self) -> bool {
        self.0 == 0
    }
}

impl<'a> Tree<'a> {
    /// A grown root, with room set aside for so many simulations.
    pub(super) fn new(game: &'a Game, position: &Position, simulations: u64) -> Result<Tree<'a>> {
        let nodes = simulations.min(1 << 17) as usize + 1;
        let mut tree = Tree {
            game,
            exploration: 1.0,
            simulations: 0,
            total: 0.0,
            nodes: Vec::with_capacity(nodes),
            positions: Vec::with_capacity(nodes),
            edges: Vec::with_capacity(4 * nodes),
            moves: Vec::with_capacity(4 * nodes),
            joints: Vec::new(),
            notes: Vec::new(),
            room: Room(limits::MCTS_TREE_BYTES),
            listed: Vec::new(),
        };
        tree.add(ROOT, NO_EDGE, position.clone(), 0);
        tree.grow(ROOT)?;
        tree.take_wins_in_one();
        Ok(tree)
    }

    pub fn is_proved(&self) -> bool {
        self.nodes[ROOT].proof.is_some()
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn root_width(&self) -> u64 {
        match self.nodes[ROOT].branches {
            Branches::Choice(choice) => choice.count.into(),
            Branches::Joint(joint) => self.joints[joint as usize].width() as u64,
            _ => 1,
        }
    }

    /// Gives a child to the untried move at this index of `moves`, and returns its edge.
    pub(super) fn try_move(&mut self, at: usize, index: usize) -> usize {
        let Branches::Choice(choice) = &mut self.nodes[at].branches else { unreachable!("only a choice has moves") };
        let (edge, slot, count) = (choice.edges + choice.tried, (choice.moves + choice.tried) as usize, choice.count);
        choice.tried += 1;
        self.moves.swap(slot, index);
        let mut next = self.positions[at].clone();
        self.game.play_unchecked(&mut next, self.moves[slot]);
        self.add(at, edge, next, count as usize);
        edge as usize
    }

    /// Adds a leaf. Among many siblings it waits longer to grow, which bounds the memory for each simulation.
    pub(super) fn add(&mut self, parent: usize, edge: u32, position: Position, siblings: usize) -> usize {
        let (index, node) = (self.nodes.len(), position.node());
        let branches = Branches::Leaf(1 + siblings as u32 / 16);
        self.nodes.push(Node { parent: parent as u32, edge, visits: 0, proof: None, branches });
        self.room.take::<u8>(position.heap_bytes());
        self.positions.push(position);
        self.room.take::<(Node, Position)>(1);
        if let Some(edge) = self.edges.get_mut(edge as usize) {
            edge.child = index as u32;
        }
        if let engine::Node::Over(outcome) = node {
            self.prove(index, outcome.value(Seat::First) as f32);
        }
        index
    }

    /// Gives a leaf its branches.
    pub(super) fn grow(&mut self, at: usize) -> Result<()> {
        let (position, edges) = (&self.positions[at], self.edges.len() as u32);
        let (branches, count, sign) = match position.node() {
            engine::Node::Choice(seat) => {
                self.game.list_moves(position, seat, &mut self.listed)?;
                let (moves, count) = (self.moves.len() as u32, self.listed.len());
                self.moves.extend_from_slice(&self.listed);
                self.room.take::<Move>(count);
                let sign = if seat == Seat::First { 1.0 } else { -1.0 };
                let choice = Choice { edges, moves, count: count as u32, tried: 0, proved: 0, floor: -1.0, sign };
                (Branches::Choice(choice), count, sign)
            }
            engine::Node::Chance => (Branches::Chance(edges), self.game.chances(position).len(), 1.0),
            engine::Node::Joint => {
                self.joints.push(Joint::new(self.game, position, &mut self.room)?);
                (Branches::Joint(self.joints.len() as u32 - 1), 0, 0.0)
            }
            engine::Node::Over(_) => return Ok(()),
        };
        self.edges.resize(edges as usize + count, Edge::new(sign));
        self.room.take::<Edge>(count);
        self.nodes[at].branches = branches;
        Ok(())
    }

    /// Even a budget too small to try every move does not miss a win in one.
    fn take_wins_in_one(&mut self) {
        let engine::Node::Choice(seat) = self.positions[ROOT].node() else { return };
        for index in 0..self.moves.len() {
            let mut next = self.positions[ROOT].clone();
            self.game.play_unchecked(&mut next, self.moves[index]);
            if next.node() == engine::Node::Over(Outcome::Win(seat)) {
                self.try_move(ROOT, index);
            }
        }
    }
}
