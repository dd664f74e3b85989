//! Best-first minimax over the network's values, with expectations at dice and mixtures in simultaneous turns.
//! Values are the first seat's.

use super::matrix::{Equilibrium, solve};
use super::network::Network;
use super::numbers::Seen;
use super::simultaneous::Candidates;
use super::terms::TermValues;
use super::view::View;
use crate::Result;
use crate::engine::{Game, Move, Node, Nursery, Outcome, Position, Rng, Seat};
use crate::language::description::Side;
use std::ops::Range;

/// A value shrinks by this with each step, so that a near win is better than a far one.
const DISCOUNT: f32 = 0.999;
/// The positions after so many moves or more are made side by side.
const SIDE_BY_SIDE: usize = 3;
/// In a simultaneous turn, the share of descents that ignore a seat's mixture.
const STRAYING: f64 = 0.25;

/// How much a move that is seldom looked at is favoured.
const EXPLORATION: f32 = 0.1;
/// So many steps of descents cost as much as one valuation.
const STEPS_A_VALUATION: u64 = 100;

/// How hard to think about one position.
#[derive(Clone, Copy)]
pub(crate) struct Thought {
    /// The search stops growing once it has valued so many positions.
    pub valuations: u64,
    /// The most moves, or pairs of announcements, that are valued at one node.
    pub breadth: usize,
    /// Each first move is favoured by a random amount up to this, so that games differ where little is at stake.
    pub whim: f32,
}

impl Thought {
    pub fn of(valuations: u64) -> Thought {
        Thought { valuations, breadth: (valuations as usize / 4).max(256), whim: 0.0 }
    }
}

#[derive(Clone, Copy)]
struct Edge {
    value: f32,
    /// One over the root of its visits plus 1.
    spread: f32,
    visits: u32,
    /// The node that it leads to; 0 until that is opened.
    node: u32,
    is_exact: bool,
}

impl Edge {
    #[inline]
    fn to((value, is_exact): (f32, bool)) -> Edge {
        Edge { value, spread: 1.0, visits: 0, node: 0, is_exact }
    }
}

enum Branching {
    /// The mover's sign, and the first of its moves.
    Choice(f32, usize),
    Chance,
    Joint(Box<(Candidates, Equilibrium)>),
}

struct Opened {
    position: Position,
    /// The edge that leads here.
    from: usize,
    edges: Range<usize>,
    branching: Branching,
    /// Whether no move was left out.
    is_whole: bool,
}

pub(crate) struct Search<'a> {
    pub(super) game: &'a Game,
    pub(super) view: View<'a>,
    /// Edge 0 leads to the root.
    edges: Vec<Edge>,
    nodes: Vec<Opened>,
    moves: Vec<Move>,
    listed: Vec<Move>,
    /// By seat.
    killers: [Option<Move>; 2],
    /// For each of the root's edges.
    whims: Vec<f32>,
    network: &'a Network,
    /// What listing 8 moves adds to `made`.
    listing: u64,
    nursery: Nursery,
    /// A child's fields, and every child's terms.
    words: Vec<u64>,
    terms: Vec<TermValues>,
    /// The engine's work, in moves made one at a time, over all searches.
    pub(super) made: u64,
    /// Positions valued, over all searches.
    pub valuations: u64,
    /// Steps of descents and of matrix games, over all searches.
    pub(super) steps: u64,
}

impl<'a> Search<'a> {
    pub fn new(game: &'a Game, network: &'a Network) -> Search<'a> {
        let (edges, nodes, moves, listed, killers, whims) = Default::default();
        Search {
            game,
            view: View::new(network),
            edges,
            nodes,
            moves,
            listed,
            killers,
            whims,
            network,
            listing: network.wiring.listing,
            nursery: Nursery::default(),
            words: vec![0; game.packing().words],
            terms: vec![TermValues::default(); 64],
            made: 0,
            valuations: 0,
            steps: 0,
        }
    }

    /// Searches a game that is not over, and gives its value.
    pub fn run(&mut self, position: &Position, thought: Thought, rng: &mut Rng) -> Result<f32> {
        let (begun, mut path) = (self.work(), Vec::new());
        self.edges.clear();
        self.nodes.clear();
        self.moves.clear();
        self.add_edge((0.0, false));
        self.open(0, position.clone(), thought.breadth.max(thought.valuations as usize), rng)?;
        self.back_up(0);
        self.whims.clear();
        self.whims.extend(self.nodes[0].edges.clone().map(|_| thought.whim * rng.unit() as f32));
        while !self.is_exact() && self.work() - begun < thought.valuations * if self.is_hasty() { 3 } else { 1 } {
            path.clear();
            path.push(0);
            while let Some(&at) = path.last() {
                // A descent that finds nothing to open still uses up some of the budget.
                let Some(edge) = self.select(at, rng) else {
                    self.valuations += self.nodes[at].edges.len() as u64;
                    break;
                };
                if self.edges[edge].node == 0 {
                    self.open(edge, self.after(at, edge), thought.breadth, rng)?;
                    path.push(self.nodes.len() - 1);
                    break;
                }
                path.push(self.edges[edge].node as usize);
            }
            path.iter().rev().for_each(|&at| self.back_up(at));
        }
        Ok(self.edges[0].value)
    }

    fn work(&self) -> u64 {
        self.valuations + self.steps / STEPS_A_VALUATION
    }

    /// Whether the moves that were looked into have all lost, so that the choice would fall on one that was not.
    fn is_hasty(&self) -> bool {
        self.nodes.last().is_some_and(|last| self.edges[last.from].is_exact && self.nodes[0].edges.contains(&last.from))
    }

    /// The move that last won at once for this seat, if it does so here too. After most answers to a threat it does.
    fn kill(&mut self, position: &Position, seat: Seat) -> Result<Option<(Move, f32)>> {
        let Some(killer) = self.killers[seat.index()].filter(|_| !self.nodes.is_empty()) else { return Ok(None) };
        let mut after = position.clone();
        self.made += 1;
        if self.game.play_if_legal(&mut after, killer) && after.node() == Node::Over(Outcome::Win(seat)) {
            return Ok(Some((killer, self.value_of(&after)?.0)));
        }
        Ok(None)
    }

    /// Whether the last search proved its value.
    pub fn is_exact(&self) -> bool {
        self.edges[0].is_exact
    }

    /// The network's chance that a game is drawn from here.
    pub fn draw(&mut self, position: &Position) -> f32 {
        self.view.draw(position)
    }

    /// After a search, the moves that were valued, best first; or an announcement drawn from the seat's mixture.
    pub fn best(&self, seat: Seat, rng: &mut Rng) -> Vec<Move> {
        let (root, edges) = (&self.nodes[0], &self.edges[self.nodes[0].edges.clone()]);
        match &root.branching {
            Branching::Choice(sign, first) => {
                let merits = (0..edges.len()).map(|index| self.merit(index, *sign));
                let mut ranked: Vec<(f32, Move)> = merits.zip(self.moves[*first..].iter().copied()).collect();
                ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
                ranked.into_iter().map(|(_, one)| one).collect()
            }
            Branching::Joint(joint) => {
                let values: Vec<f32> = edges.iter().map(|edge| edge.value).collect();
                let closer = (root.edges.len() < self.edges.len() - 1).then(|| solve(&values, joint.0[1].len(), 256));
                let mixture = &closer.as_ref().unwrap_or(&joint.1).mixtures[seat.index()];
                joint.0[seat.index()][rng.weighted(mixture)].clone()
            }
            Branching::Chance => Vec::new(),
        }
    }

    /// The first of [`Search::best`]'s moves.
    pub fn choice(&self) -> Move {
        let Branching::Choice(sign, first) = self.nodes[0].branching else { unreachable!("one seat chooses") };
        let merits = (0..self.whims.len()).map(|index| self.merit(index, sign));
        let best = merits.enumerate().fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best });
        self.moves[first + best.0]
    }

    #[inline]
    fn merit(&self, index: usize, sign: f32) -> f32 {
        let (edge, whim) = (&self.edges[self.nodes[0].edges.start + index], self.whims[index]);
        match sign * edge.value {
            value if edge.is_exact && (self.is_exact() || value.abs() > 0.5) => 2.0 * value + 1e-3 * whim,
            value => value + 0.1 * (1.0 - edge.spread) + whim,
        }
    }

    /// A position's value without a search, and whether that is exact.
    #[inline]
    pub(super) fn value_of(&mut self, position: &Position) -> Result<(f32, bool)> {
        self.game.check(position)?;
        (self.valuations, self.made) = (self.valuations + 1, self.made + 1);
        match position.node() {
            Node::Over(outcome) => Ok((self.network.wiring.layout.worth(self.game, position, outcome), true)),
            // The board does not show moves that wait for a conflict to be settled.
            Node::Chance if position.contested().is_some() => {
                let (mut mean, mut is_exact) = (0.0, true);
                for (index, chance) in self.game.chances(position).iter().enumerate() {
                    let after = self.value_of_outcome(position, index)?;
                    (mean, is_exact) = (mean + chance.probability as f32 * after.0, is_exact && after.1);
                }
                Ok((mean, is_exact))
            }
            _ => Ok((self.view.value(position), false)),
        }
    }

    fn value_of_outcome(&mut self, position: &Position, index: usize) -> Result<(f32, bool)> {
        let mut next = position.clone();
        self.game.play_chance(&mut next, index);
        self.value_of(&next)
    }

    fn add_edge(&mut self, valued: (f32, bool)) {
        self.edges.push(Edge::to(valued));
    }

    fn open(&mut self, from: usize, position: Position, breadth: usize, rng: &mut Rng) -> Result<()> {
        let (game, first_edge) = (self.game, self.edges.len());
        self.view.move_to(&position);
        let killed = if let Node::Choice(seat) = position.node() { self.kill(&position, seat)? } else { None };
        let (branching, is_whole) = match (position.node(), killed) {
            (Node::Choice(seat), Some((killer, worth))) => {
                self.moves.push(killer);
                self.add_edge((worth, true));
                (Branching::Choice(if seat == Seat::First { 1.0 } else { -1.0 }, self.moves.len() - 1), true)
            }
            (Node::Choice(seat), None) => {
                game.list_moves(&position, seat, &mut self.listed)?;
                let (first, count) = (self.moves.len(), self.listed.len());
                (self.steps, self.made) =
                    (self.steps + 40 + count as u64, self.made + 2 + self.listing * count as u64 / 8);
                if count > breadth {
                    (0..breadth).for_each(|at| self.listed.swap(at, at + rng.below(count - at)));
                }
                self.moves.extend(self.listed.iter().take(breadth));
                self.value_moves(&position, first)?;
                (Branching::Choice(if seat == Seat::First { 1.0 } else { -1.0 }, first), count <= breadth)
            }
            (Node::Joint, _) => {
                let (candidates, is_whole) = self.candidates(&position, breadth, rng)?;
                for (first, second) in candidates[0].iter().flat_map(|a| candidates[1].iter().map(move |b| (a, b))) {
                    let valued = self.value_of_pair(&position, [first, second])?;
                    self.add_edge(valued);
                }
                (Branching::Joint(Box::new((candidates, Equilibrium::default()))), is_whole)
            }
            (Node::Chance | Node::Over(_), _) => {
                for index in 0..game.chances(&position).len() {
                    let valued = self.value_of_outcome(&position, index)?;
                    self.add_edge(valued);
                }
                (Branching::Chance, true)
            }
        };
        self.edges[from].node = self.nodes.len() as u32;
        self.nodes.push(Opened { position, from, edges: first_edge..self.edges.len(), branching, is_whole });
        Ok(())
    }

    /// Adds an edge for each move from `next` on.
    fn value_moves(&mut self, position: &Position, mut next: usize) -> Result<()> {
        while next < self.moves.len() {
            let (first, is_worth_a_block) = (self.edges.len(), self.moves.len() - next >= SIDE_BY_SIDE);
            let together = if is_worth_a_block { self.value_together(position, next) } else { None };
            let (count, open) = together.unwrap_or((1, 0));
            self.edges.resize(first + count, Edge::to((0.0, false)));
            for child in (0..count).filter(|child| open >> child & 1 == 0) {
                let mut after = position.clone();
                self.game.play_unchecked(&mut after, self.moves[next + child]);
                if let (Node::Over(Outcome::Win(winner)), Node::Choice(seat)) = (after.node(), position.node())
                    && winner == seat
                {
                    self.killers[seat.index()] = Some(self.moves[next + child]);
                }
                self.edges[first + child] = Edge::to(self.value_of(&after)?);
            }
            next += count;
        }
        Ok(())
    }

    /// Adds edges for as many moves as suit a block. Gives their number, and a bit for each that has its value: those
    /// that lead to a choice.
    fn value_together(&mut self, position: &Position, next: usize) -> Option<(usize, u64)> {
        (!self.game.description().sides.iter().any(Side::always_rolls)).then_some(())?;
        let mut children = self.game.children(position, &self.moves[next..], &mut self.nursery)?;
        self.network.wiring.terms.read_each(&mut children, &mut self.terms)?;
        for child in 0..children.count {
            let (head, mut value) = (2 * (children.second >> child & 1) as usize, 0.0);
            if children.open >> child & 1 == 1 {
                children.pack(child, &mut self.words);
                let seen = Seen { words: &self.words, terms: &self.terms[child], moves: position.moves_made() + 1 };
                value = self.view.sign(head, position) * self.view.output(seen, head);
            }
            self.edges.push(Edge::to((value, false)));
        }
        self.valuations += u64::from(children.open.count_ones());
        self.made += if children.count > 8 { 5 } else { 2 };
        Some((children.count, children.open))
    }

    fn after(&self, at: usize, edge: usize) -> Position {
        let node = &self.nodes[at];
        let (index, mut next) = (edge - node.edges.start, node.position.clone());
        match &node.branching {
            Branching::Choice(_, first) => self.game.play_unchecked(&mut next, self.moves[first + index]),
            Branching::Chance => self.game.play_chance(&mut next, index),
            Branching::Joint(joint) => {
                let [first, second] = &joint.0;
                self.game.play_joint(&mut next, [&first[index / second.len()], &second[index % second.len()]]);
            }
        }
        next
    }

    /// The edge to learn more of, if any is not exact.
    fn select(&self, at: usize, rng: &mut Rng) -> Option<usize> {
        let node = &self.nodes[at];
        let edges = &self.edges[node.edges.clone()];
        let chosen = match &node.branching {
            Branching::Choice(sign, _) => {
                let weight = EXPLORATION * ((self.edges[node.from].visits + 1).ilog2() as f32 * 0.7).sqrt();
                match at {
                    0 => most_urgent(edges, |index, it| sign * it.value + weight * it.spread + self.whims[index]),
                    _ => most_urgent(edges, |_, edge| sign * edge.value + weight * edge.spread),
                }
            }
            Branching::Chance => {
                let chances = self.game.chances(&node.position);
                most_urgent(edges, |index, edge| chances[index].probability as f32 / (edge.visits + 1) as f32)
            }
            Branching::Joint(joint) => {
                let [first, second] = &joint.1.mixtures;
                let share = |mixture: &[f64], index: usize| mixture[index] + STRAYING / mixture.len() as f64;
                most_urgent(edges, |index, edge| {
                    let played = share(first, index / second.len()) * share(second, index % second.len());
                    (played * (1.0 + rng.unit())) as f32 / (edge.visits + 1) as f32
                })
            }
        };
        chosen.map(|index| node.edges.start + index)
    }

    /// Works out a node's value from its edges.
    fn back_up(&mut self, at: usize) {
        let node = &mut self.nodes[at];
        let edges = &self.edges[node.edges.clone()];
        let mut is_exact = node.is_whole && edges.iter().all(|edge| edge.is_exact);
        self.steps += 10 + edges.len() as u64;
        let value = match &mut node.branching {
            Branching::Choice(sign, _) => {
                let best = |only_exact: bool| {
                    let counted = edges.iter().filter(|edge| edge.is_exact || !only_exact);
                    counted
                        .fold(-1.0, |best: f32, edge| if *sign * edge.value > best { *sign * edge.value } else { best })
                };
                // Without chance an exact value above 0 is a win, however far off.
                let sure = best(true);
                let wins = sure > if self.game.has_chance() { 0.98 } else { 0.0 };
                is_exact |= wins;
                *sign * if wins { sure } else { best(false) }
            }
            Branching::Chance => {
                let chances = self.game.chances(&node.position).iter();
                chances.zip(edges).map(|(chance, edge)| chance.probability as f32 * edge.value).sum()
            }
            Branching::Joint(joint) => {
                let values: Vec<f32> = edges.iter().map(|edge| edge.value).collect();
                joint.1 = solve(&values, joint.0[1].len(), if is_exact { 256 } else { 24 });
                self.steps += 8 * edges.len() as u64;
                joint.1.value
            }
        };
        let edge = &mut self.edges[node.from];
        edge.visits += 1;
        (edge.value, edge.is_exact, edge.spread) =
            (DISCOUNT * value, is_exact, 1.0 / ((edge.visits + 1) as f32).sqrt());
    }
}

#[inline]
fn most_urgent(edges: &[Edge], mut urgency: impl FnMut(usize, &Edge) -> f32) -> Option<usize> {
    let mut best = (f32::NEG_INFINITY, None);
    for (index, edge) in edges.iter().enumerate().filter(|(_, edge)| !edge.is_exact) {
        let urgency = urgency(index, edge);
        if urgency > best.0 {
            best = (urgency, Some(index));
        }
    }
    best.1
}
