//! A position as the model sees it.

use super::ladder;
use super::layout::Layout;
use crate::board::{Cell, Colour, Tiling};
use crate::engine::{Move, Node, Pick, Position};
use crate::lab::entropy::Question;

/// How many of the last moves the model knows.
pub(super) const RECENT: usize = 4;
/// No slot, or no group.
pub(super) const NONE: u16 = u16::MAX;

/// What a cell holds, for the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Nobody,
    Mine,
    Theirs,
    Both,
}

/// A question, small enough to keep by the hundred thousand.
pub(super) struct Snapshot {
    position: Position,
    pub colour: Colour,
    /// Where the last moves landed, the latest first.
    pub recent: [u16; RECENT],
    pub candidates: Box<[Sketch]>,
}

/// A candidate, with what is too slow to work out at each pass over the records.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sketch {
    pub to: u16,
    pub from: u16,
    pub rule: u8,
    pub option: u8,
    /// The pieces that it takes, or the seeds that it stores.
    pub gain: u8,
    pub ladder: u8,
}

/// On larger boards each candidate is not played out; captures are then read from liberties alone.
const PLAYED_OUT_SLOTS: usize = 64;

impl Snapshot {
    pub fn new(question: &Question, layout: &Layout) -> Snapshot {
        let slot = |cell: Option<Cell>| cell.map_or(NONE, |cell| cell.index() as u16);
        let mut last = question.history.iter().rev();
        let recent = std::array::from_fn(|_| slot(last.next().and_then(|played| played.lands())));
        let (game, colour) = (question.game, question.position.colour(question.seat));
        let mut snapshot = Snapshot { position: question.position.clone(), colour, recent, candidates: Box::default() };
        let scene = Scene::new(&snapshot, layout);
        let wealth = |position: &Position| match game.board().store(colour) {
            Some(store) => i64::from(game.seeds(position, store)),
            None => -(game.pieces(position, colour.other()).len() as i64),
        };
        let plays_out = game.board().slots() <= PLAYED_OUT_SLOTS && question.position.node() != Node::Joint;
        let gain = |candidate: Move| {
            let mut after = question.position.clone();
            game.play_unchecked(&mut after, candidate);
            (wealth(&after) - wealth(question.position)).clamp(0, 255) as u8
        };
        let sketch = |&candidate: &Move| {
            let to = slot(candidate.lands());
            let option =
                candidate.picks().find_map(|pick| if let Pick::Option(option) = pick { Some(option) } else { None });
            Sketch {
                to,
                from: slot(candidate.cells().next().filter(|&first| Some(first) != candidate.lands())),
                rule: candidate.rule().unwrap_or(0) as u8,
                option: option.map_or(0, |option| (option + 1) as u8),
                gain: if plays_out { gain(candidate) } else { 0 },
                ladder: if scene.is_open(to) { ladder::read(&scene, to) } else { 0 },
            }
        };
        snapshot.candidates = question.candidates.iter().map(sketch).collect();
        snapshot
    }
}

/// Joined stones of one owner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub size: usize,
    pub liberties: usize,
    /// Its first liberties; `NONE` beyond their number.
    pub some_liberties: [u16; 6],
    /// Whether it holds or touches the last move.
    pub is_fresh: bool,
}

pub(super) struct Scene<'a> {
    pub layout: &'a Layout,
    pub colour: Colour,
    pub recent: [u16; RECENT],
    /// By slot.
    pub owners: Vec<Owner>,
    pub group_of: Vec<u16>,
    pub groups: Vec<Group>,
    /// By place: 0 for an empty cell, 1 off the board, and below `CODES` for what a cell holds.
    pub codes: Vec<u8>,
    /// By place: the mover's and the opponent's pieces above it and to its left, itself included.
    pub crowd: Vec<[u16; 2]>,
    /// The share of the cells that hold something, in sixteenths.
    pub fullness: usize,
}

pub(super) const CODES: usize = 16;

impl<'a> Scene<'a> {
    pub fn new(snapshot: &Snapshot, layout: &'a Layout) -> Scene<'a> {
        let (game, position, colour) = (&layout.game, &snapshot.position, snapshot.colour);
        let slots = layout.places.len();
        let mut owners = vec![Owner::Nobody; slots];
        game.pieces(position, colour).iter().for_each(|cell| owners[cell.index()] = Owner::Mine);
        for cell in game.pieces(position, colour.other()).iter() {
            owners[cell.index()] = if owners[cell.index()] == Owner::Mine { Owner::Both } else { Owner::Theirs };
        }
        let (codes, crowd) = (vec![1; layout.area], vec![[0; 2]; layout.area]);
        let (recent, group_of) = (snapshot.recent, vec![NONE; slots]);
        let mut scene =
            Scene { layout, colour, recent, owners, group_of, groups: Vec::new(), codes, crowd, fullness: 0 };
        if layout.has_stones {
            scene.find_groups();
        }
        let mut filled = 0;
        for cell in game.board().cells().iter() {
            let (owner, place) = (scene.owners[cell.index()], layout.places[cell.index()]);
            let detail = || match scene.groups.get(usize::from(scene.group_of[cell.index()])) {
                Some(group) => group.liberties.clamp(1, 5) - 1,
                None => game.contents(position, cell).kind.map_or(0, |kind| 1 + kind.min(5)),
            };
            let code = match owner {
                Owner::Nobody if game.board().tiling() == Tiling::Pits => {
                    2 + usize::from(game.seeds(position, cell)).min(13)
                }
                Owner::Nobody => 0,
                Owner::Mine => 2 + detail(),
                Owner::Theirs => 9 + detail(),
                Owner::Both => CODES - 1,
            };
            scene.codes[place] = code as u8;
            scene.crowd[place] = [Owner::Mine, Owner::Theirs].map(|side| u16::from(owner == side));
            filled += usize::from(code > 0);
        }
        scene.fullness = (filled * 16 / game.board().cells().len()).min(15);
        scene.sum_crowd();
        scene
    }

    /// Whether a stone could be put on this slot.
    pub fn is_open(&self, slot: u16) -> bool {
        self.layout.has_stones && self.owners.get(usize::from(slot)) == Some(&Owner::Nobody)
    }

    fn find_groups(&mut self) {
        let mut counted_for = vec![NONE; self.owners.len()];
        let mut waiting = Vec::new();
        for first in 0..self.owners.len() {
            if self.owners[first] == Owner::Nobody || self.group_of[first] != NONE {
                continue;
            }
            let number = self.groups.len() as u16;
            let mut group = Group { size: 0, liberties: 0, some_liberties: [NONE; 6], is_fresh: false };
            self.group_of[first] = number;
            waiting.push(first as u16);
            while let Some(stone) = waiting.pop() {
                group.size += 1;
                group.is_fresh |= stone == self.recent[0];
                for &next in &self.layout.neighbours[usize::from(stone)] {
                    let at = usize::from(next);
                    group.is_fresh |= next == self.recent[0];
                    if self.owners[at] == Owner::Nobody && std::mem::replace(&mut counted_for[at], number) != number {
                        if let Some(liberty) = group.some_liberties.get_mut(group.liberties) {
                            *liberty = next;
                        }
                        group.liberties += 1;
                    } else if self.owners[at] == self.owners[first] && self.group_of[at] == NONE {
                        self.group_of[at] = number;
                        waiting.push(next);
                    }
                }
            }
            self.groups.push(group);
        }
    }

    fn sum_crowd(&mut self) {
        let width = self.layout.width;
        for row in (width..self.crowd.len()).step_by(width) {
            let mut in_row = [0; 2];
            for place in row..row + width {
                in_row = [0, 1].map(|side| in_row[side] + self.crowd[place][side]);
                self.crowd[place] = [0, 1].map(|side| in_row[side] + self.crowd[place - width][side]);
            }
        }
    }

    /// The mover's and the opponent's pieces within so many columns and rows of a slot.
    pub fn crowd_around(&self, slot: u16, reach: i32) -> [usize; 2] {
        let (width, (x, y)) = (self.layout.width, self.layout.coordinates[usize::from(slot)]);
        let height = self.layout.area / width;
        let at = |x: i32, y: i32| {
            self.crowd[(y.max(0) as usize).min(height - 1) * width + (x.max(0) as usize).min(width - 1)]
        };
        let (left, right, top, bottom) = (x - reach - 1, x + reach, y - reach - 1, y + reach);
        let corners = [at(right, bottom), at(left, top), at(left, bottom), at(right, top)];
        [0, 1].map(|side| usize::from(corners[0][side] + corners[1][side] - corners[2][side] - corners[3][side]))
    }
}
