//! Any game. A move is spelled an action at a time, and is chosen as soon as no other legal move begins so.

use super::choosing::{Choosing, Lanes};
use gamelab::{Alphabet, Move, Node, Planes, Result, Rng, Seat};

/// One lane's turn. Where both seats choose, the first announces all its moves and then the second.
#[derive(Clone, Default)]
struct Turn {
    is_open: bool,
    /// By seat: the legal moves that it has not announced, and those that it has.
    legal: [Vec<Move>; 2],
    announced: [Vec<Move>; 2],
    /// The actions of the move under way, and the legal moves that begin with them.
    begun: Vec<usize>,
    fitting: Vec<Move>,
}

impl Turn {
    fn candidates(&self, seat: Seat) -> &[Move] {
        if self.begun.is_empty() { &self.legal[seat.index()] } else { &self.fitting }
    }

    fn chooser(&self, due: usize) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|it| !self.legal[it.index()].is_empty() && self.announced[it.index()].len() < due)
    }

    fn take(&mut self, alphabet: &Alphabet, seat: Seat, action: usize, due: usize) {
        let (legal, announced) = (&mut self.legal[seat.index()], &mut self.announced[seat.index()]);
        let fits = |it: &Move| alphabet.action(*it, self.begun.len()) == action;
        if self.begun.is_empty() {
            self.fitting.clear();
            self.fitting.extend(legal.iter().copied().filter(fits));
        } else {
            self.fitting.retain(fits);
        }
        self.begun.push(action);
        if let [only] = self.fitting[..] {
            self.begun.clear();
            announced.push(only);
            if announced.len() < due {
                legal.retain(|&other| other != only);
            }
        }
    }

    fn close(&mut self) {
        self.is_open = false;
        self.begun.clear();
        self.announced.iter_mut().chain(&mut self.legal).for_each(Vec::clear);
    }
}

pub struct Spelled {
    alphabet: Alphabet,
    turns: Vec<Turn>,
    /// The moves that a seat chooses in a turn.
    due: usize,
}

impl Spelled {
    pub fn new(alphabet: Alphabet, games: usize, due: usize) -> Spelled {
        Spelled { alphabet, turns: vec![Turn::default(); games], due }
    }

    fn actions(&self, lanes: &Lanes, lane: usize) -> impl Iterator<Item = usize> {
        let turn = &self.turns[lane];
        turn.candidates(lanes.seats[lane]).iter().map(|&it| self.alphabet.action(it, turn.begun.len()))
    }
}

impl Choosing for Spelled {
    fn clear(&mut self) {
        self.turns.iter_mut().for_each(Turn::close);
    }

    fn open(&mut self, lanes: &mut Lanes) -> Result<()> {
        for seat in Seat::BOTH {
            let is_due =
                |(turn, node): (&Turn, &Node)| !turn.is_open && [Node::Joint, Node::Choice(seat)].contains(node);
            if self.turns.iter().zip(&lanes.nodes).any(is_due) {
                let lists = self.turns.iter_mut().zip(lanes.batch.legal_moves(seat)?);
                lists.filter(|(turn, _)| !turn.is_open).for_each(|(turn, it)| turn.legal[seat.index()].clone_from(it));
            }
        }
        for (turn, seat) in self.turns.iter_mut().zip(&mut lanes.seats) {
            if let Some(chooser) = turn.chooser(self.due) {
                (turn.is_open, *seat) = (true, chooser);
            }
        }
        Ok(())
    }

    fn fill_mask(&mut self, lanes: &mut Lanes, out: &mut [bool]) -> Result<()> {
        for (lane, row) in out.chunks_exact_mut(lanes.actions).enumerate() {
            self.actions(lanes, lane).for_each(|action| row[action] = true);
        }
        Ok(())
    }

    fn draw(&mut self, lanes: &mut Lanes, rng: &Rng) -> Result<Vec<i64>> {
        let draw = |(lane, turn): (usize, &Turn)| match turn.candidates(lanes.seats[lane]) {
            [] => 0,
            moves => self.alphabet.action(*rng.stream(lane as u64).choose(moves), turn.begun.len()) as i64,
        };
        Ok(self.turns.iter().enumerate().map(draw).collect())
    }

    fn act(&mut self, lanes: &mut Lanes, actions: &[i64]) -> Result<Option<usize>> {
        let is_legal = |lane: usize| self.actions(lanes, lane).any(|action| action as i64 == actions[lane]);
        if let Some(lane) = lanes.live().find(|&lane| !is_legal(lane)) {
            return Ok(Some(lane));
        }
        for (lane, turn) in self.turns.iter_mut().enumerate().filter(|(_, turn)| turn.is_open) {
            turn.take(&self.alphabet, lanes.seats[lane], actions[lane] as usize, self.due);
            if turn.chooser(self.due).is_none() {
                for seat in Seat::BOTH {
                    if [Node::Joint, Node::Choice(seat)].contains(&lanes.nodes[lane]) {
                        lanes.batch.choose_unchecked(lane, seat, &turn.announced[seat.index()]);
                    }
                }
                turn.close();
            }
        }
        Ok(None)
    }

    fn mark(&self, lanes: &Lanes, planes: &Planes, lane: usize, seat: Seat, out: &mut [f32]) {
        let turn = &self.turns[lane];
        let begun = if seat == lanes.seats[lane] { &turn.begun[..] } else { &[] };
        let announced: Vec<_> = turn.announced[seat.index()].iter().flat_map(|&it| self.alphabet.picks(it)).collect();
        planes.mark(begun, &announced, out);
    }
}
