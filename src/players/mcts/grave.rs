//! GRAVE (Cazenave, 2015): a move is first judged by all the playouts that made it at any time, "all moves as first".
//! A node with few visits borrows those figures from its nearest ancestor with enough. Values are for the first seat.

use super::traces::{Playouts, Trace};
use crate::Result;
use crate::engine::{self, Game, Move, Policy, Position, Rng, Seat};
use crate::limits;
use crate::players::budget::Budget;
use crate::players::play::draw_chance;
use std::ops::Range;

/// How soon a move's own results outweigh the borrowed ones.
const BIAS: f32 = 1e-3;
/// A leaf grows after so many visits, and one more for every 16 siblings.
const PATIENCE: u32 = 2;

#[derive(Clone, Copy)]
struct Edge {
    /// Descents, of which those whose playouts are still to come count as losses.
    visits: f32,
    /// The mover's wins, with a draw as a half.
    wins: f32,
    /// Its place in a table of figures.
    key: u32,
    child: u32,
    /// Whether it is proved to lose.
    is_lost: bool,
}

struct Node {
    position: Position,
    visits: u32,
    /// Empty until it grows.
    edges: Range<usize>,
    first_move: usize,
    /// For each key, the playouts below here that had it, and the wins of whoever made it.
    figures: Vec<[f32; 2]>,
    proof: Option<f32>,
}

pub(super) struct Grave<'a> {
    game: &'a Game,
    playouts: Playouts,
    /// The visits after which a node keeps figures of its own, and at twice as many uses them.
    reference: u32,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    moves: Vec<Move>,
    bytes: usize,
    pub simulations: u64,
}

/// The nodes of a descent, each with the edge that left it, and its leaf.
#[derive(Default)]
struct Descent {
    path: Vec<(usize, usize)>,
    leaf: usize,
}

/// The first seat's result as a seat's share of a win.
fn share(value: f32, seat: usize) -> f32 {
    0.5 + if seat == 0 { 0.5 * value } else { -0.5 * value }
}

impl<'a> Grave<'a> {
    /// Searches a position where one seat chooses.
    pub fn search(
        game: &'a Game,
        position: &Position,
        (reference, rollout): (u32, Policy),
        budget: Budget,
        rng: &mut Rng,
    ) -> Result<Grave<'a>> {
        let playouts = Playouts::new(game, rollout, budget.work_left(0), &Rng::new(rng.next_u64()));
        let (nodes, edges, moves) = Default::default();
        let mut tree =
            Grave { game, playouts, reference: reference / 2, nodes, edges, moves, bytes: 0, simulations: 0 };
        tree.add(position.clone())?;
        tree.grow(0, rng)?;
        for edge in tree.nodes[0].edges.clone() {
            tree.follow(0, edge)?;
            tree.prove(0, edge);
        }
        let (mut descents, mut traces) = (Vec::new(), Vec::new());
        while tree.nodes[0].proof.is_none() && budget.work_left(tree.simulations) > 0 {
            descents.resize_with(
                budget.work_left(tree.simulations).min(tree.playouts.lanes() as u64) as usize,
                Descent::default,
            );
            descents.iter_mut().try_for_each(|descent| tree.descend(descent, rng))?;
            let starts: Vec<&Position> = descents.iter().map(|descent| &tree.nodes[descent.leaf].position).collect();
            tree.playouts.play(&starts, &mut traces)?;
            descents.iter().zip(&mut traces).for_each(|(descent, trace)| tree.back_up(descent, trace));
            tree.simulations += descents.len() as u64;
            if budget.is_late() {
                break;
            }
        }
        Ok(tree)
    }

    /// The root's moves, best first.
    pub fn ranked(&self) -> Vec<Move> {
        let root = &self.nodes[0];
        let seat = if let engine::Node::Choice(seat) = root.position.node() { seat.index() } else { 0 };
        let merit = |edge: &Edge| match self.nodes[edge.child as usize].proof.map(|value| share(value, seat)) {
            Some(1.0) => f32::INFINITY,
            _ if edge.is_lost => -1.0 / (1.0 + edge.visits),
            _ => edge.wins + worth(edge, &root.figures),
        };
        let mut ranked: Vec<_> = self.edges[root.edges.clone()].iter().map(merit).zip(&self.moves).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, one)| *one).collect()
    }

    /// The first seat's mean result after the move that was tried most.
    pub fn value(&self) -> f64 {
        let root = &self.nodes[0];
        let seat = if let engine::Node::Choice(seat) = root.position.node() { seat.index() } else { 0 };
        let best = self.edges[root.edges.clone()].iter().max_by(|a, b| a.visits.total_cmp(&b.visits));
        let lead = best.map_or(0.0, |edge| (2.0 * edge.wins - edge.visits) / (edge.visits + 2.0));
        root.proof.unwrap_or(if seat == 0 { lead } else { -lead }).into()
    }

    fn add(&mut self, position: Position) -> Result<usize> {
        self.game.check(&position)?;
        let proof = match position.node() {
            engine::Node::Over(outcome) => Some(outcome.value(Seat::First) as f32),
            _ => None,
        };
        self.bytes += size_of::<Node>() + position.heap_bytes();
        self.nodes.push(Node { position, visits: 0, edges: 0..0, first_move: 0, figures: Vec::new(), proof });
        Ok(self.nodes.len() - 1)
    }

    fn grow(&mut self, at: usize, rng: &mut Rng) -> Result<()> {
        let (node, first) = (&mut self.nodes[at], self.edges.len());
        let blank = Edge { visits: 0.0, wins: 0.0, key: 0, child: 0, is_lost: false };
        if let engine::Node::Choice(seat) = node.position.node() {
            let mut moves = self.game.legal_moves(&node.position, seat)?;
            rng.shuffle(&mut moves);
            let colour = node.position.colour(seat);
            self.edges.extend(moves.iter().map(|&one| Edge { key: self.playouts.key(colour, one), ..blank }));
            node.first_move = self.moves.len();
            self.moves.append(&mut moves);
        } else {
            self.edges.resize(first + self.game.chances(&node.position).len(), blank);
        }
        node.edges = first..self.edges.len();
        self.bytes += node.edges.len() * size_of::<(Edge, Move)>();
        if at == 0 {
            node.figures = vec![[0.0; 2]; self.playouts.keys()];
        }
        Ok(())
    }

    /// The node that an edge leads to.
    fn follow(&mut self, at: usize, edge: usize) -> Result<usize> {
        if self.edges[edge].child == 0 {
            let node = &self.nodes[at];
            let (mut next, index) = (node.position.clone(), edge - node.edges.start);
            match next.node() {
                engine::Node::Chance => self.game.play_chance(&mut next, index),
                _ => self.game.play_unchecked(&mut next, self.moves[node.first_move + index]),
            }
            self.edges[edge].child = self.add(next)? as u32;
        }
        Ok(self.edges[edge].child as usize)
    }

    fn descend(&mut self, descent: &mut Descent, rng: &mut Rng) -> Result<()> {
        let (mut at, mut guide, mut siblings) = (0, 0, 0);
        descent.path.clear();
        loop {
            let (node, has_room) = (&mut self.nodes[at], self.bytes < limits::MCTS_TREE_BYTES);
            node.visits += 1;
            let is_leaf = node.edges.is_empty();
            if node.proof.is_some() || is_leaf && (node.visits <= PATIENCE + siblings / 16 || !has_room) {
                break;
            }
            if node.visits > self.reference && node.figures.is_empty() && has_room {
                node.figures = vec![[0.0; 2]; self.playouts.keys()];
                self.bytes += size_of_val(&node.figures[..]);
            }
            if node.visits > 2 * self.reference + self.playouts.lanes() as u32 && !node.figures.is_empty() {
                guide = at;
            }
            if is_leaf {
                self.grow(at, rng)?;
            }
            let node = &self.nodes[at];
            let edge = node.edges.start
                + match node.position.node() {
                    engine::Node::Chance => draw_chance(self.game, &node.position, rng),
                    _ => best(&self.edges[node.edges.clone()], &self.nodes[guide].figures),
                };
            if self.edges[edge].child == 0 && !has_room {
                break;
            }
            siblings = node.edges.len() as u32;
            self.edges[edge].visits += 1.0;
            descent.path.push((at, edge));
            at = self.follow(at, edge)?;
        }
        descent.leaf = at;
        Ok(())
    }

    fn back_up(&mut self, descent: &Descent, trace: &mut Trace) {
        let value = self.nodes[descent.leaf].proof.unwrap_or(trace.value);
        let shares = trace.seats.map(|seat| share(value, seat.index()));
        let half = self.playouts.keys() as u32 / 2;
        for &(at, edge) in descent.path.iter().rev() {
            if let engine::Node::Choice(seat) = self.nodes[at].position.node() {
                self.edges[edge].wins += share(value, seat.index());
                trace.keys.push(self.edges[edge].key);
                self.prove(at, edge);
            }
            let figures = &mut self.nodes[at].figures;
            if !figures.is_empty() {
                for &key in &trace.keys {
                    let [count, wins] = &mut figures[key as usize];
                    (*count, *wins) = (*count + 1.0, *wins + shares[usize::from(key >= half)]);
                }
            }
        }
    }

    /// A choice is won if one move wins, and lost if all lose.
    fn prove(&mut self, at: usize, edge: usize) {
        let Some(value) = self.nodes[self.edges[edge].child as usize].proof else { return };
        let engine::Node::Choice(seat) = self.nodes[at].position.node() else { return };
        self.edges[edge].is_lost = share(value, seat.index()) == 0.0;
        if share(value, seat.index()) == 1.0 || self.edges[self.nodes[at].edges.clone()].iter().all(|edge| edge.is_lost)
        {
            self.nodes[at].proof = Some(value);
        }
    }
}

/// A blend of a move's own mean and its borrowed one, which starts from one win in one playout.
#[inline]
fn worth(edge: &Edge, figures: &[[f32; 2]]) -> f32 {
    let [count, wins] = figures[edge.key as usize].map(|figure| figure + 1.0);
    let own = 1.0 + BIAS * count;
    (wins + own * edge.wins) / (count + own * edge.visits)
}

fn best(edges: &[Edge], figures: &[[f32; 2]]) -> usize {
    let mut best = (-1.0, 0);
    for (index, edge) in edges.iter().enumerate() {
        let worth = worth(edge, figures);
        if worth > best.0 && !edge.is_lost {
            best = (worth, index);
        }
    }
    best.1
}
