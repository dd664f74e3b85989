//! Scripts, run one way through: each pick has a value that comes from outside.

use super::builder::{Builder, ONES, Word, Words, ZERO};
use super::sets::EVERY_BYTE;
use super::{Compiler, Frame, Slot};
use crate::board::Colour;
use crate::engine::Pick;
use crate::engine::machine::{Code, NO_PICK, Routine};
use crate::language::tree::{Action, Expr, Local, Script, Statement, find};
use crate::limits;
use std::collections::BTreeMap;

/// Where a script's picks come from, and how much of the move is known to be legal.
#[derive(Clone, Copy)]
pub(super) struct Picks<'a> {
    /// The values of the first picks, if they were drawn. Any further pick must be forced, or the move is
    /// left `pending`. Otherwise the lane's move gives them all, and a missing pick leaves in `pending`:
    /// its local plus 1, whether any value of it would complete the move, and the values on offer.
    pub drawn: Option<&'a [Words]>,
    /// So many picks are known to be on offer, and what comes before the first is known to hold.
    pub trusted: usize,
    /// Whether the whole move is known to be legal.
    pub legal: bool,
    /// Whether anything after this script can fail.
    pub fails_later: bool,
}

impl Picks<'_> {
    /// For a script that has no picks.
    pub const NONE: Picks<'static> = Picks { drawn: None, trusted: 0, legal: false, fails_later: true };
}

pub(super) fn list_options(script: &Script, into: &mut BTreeMap<Local, Vec<usize>>) {
    for Statement { action, .. } in script {
        if let Action::PickOption(local, options) = action {
            into.insert(*local, options.iter().map(|(_, option, _)| *option).collect());
        }
        action.scripts().into_iter().for_each(|inner| list_options(inner, into));
    }
}

impl Compiler<'_> {
    pub(super) fn run(&mut self, script: &[Statement], frame: &mut Frame, picks: Picks<'_>) {
        let last_failing =
            script.iter().rposition(|statement| find(std::slice::from_ref(statement), &Action::can_fail).is_some());
        for (at, statement) in script.iter().enumerate() {
            self.statement(
                &statement.action,
                frame,
                Picks { fails_later: picks.fails_later || Some(at) < last_failing, ..picks },
            );
        }
    }

    /// Runs a script only in the lanes of a condition.
    pub(super) fn run_if(&mut self, condition: Word, script: &[Statement], frame: &Frame, picks: Picks<'_>) -> Frame {
        self.only_if(condition, frame, |compiler, mut frame| {
            if condition != ZERO {
                compiler.run(script, &mut frame, picks);
            }
            frame
        })
    }

    fn statement(&mut self, action: &Action, frame: &mut Frame, picks: Picks<'_>) {
        match action {
            Action::Let(local, value) => drop(frame.locals.insert(*local, self.value(value, frame))),
            Action::Assign(variable, value) => {
                let value = self.value(value, frame);
                frame.words[self.plan.layout.variables[*variable].clone()].copy_from_slice(&value);
            }
            Action::Require(_) if picks.legal || picks.trusted > 0 && frame.picks == ZERO => {}
            Action::Require(condition) => {
                let holds = self.value_if(frame.alive, condition, frame)[0];
                frame.alive = self.code.and(frame.alive, holds);
            }
            Action::PickCell(local, cells) => self.pick(*local, &[], Some(cells), frame, picks),
            Action::PickOption(local, options) => self.pick(*local, options, None, frame, picks),
            Action::If(condition, yes, no) => {
                let holds = self.word(condition, frame);
                let fails = self.code.not(holds);
                let (mut yes, mut no) = (self.run_if(holds, yes, frame, picks), self.run_if(fails, no, frame, picks));
                // What a branch prefers is empty in the lanes that did not take it.
                for (taken, branch) in [(holds, &mut yes), (fails, &mut no)] {
                    branch.preferred.iter_mut().for_each(|cells| *cells = self.code.only(taken, cells));
                }
                let earlier = frame.preferred.len();
                let preferred = [&frame.preferred[..], &yes.preferred[earlier..], &no.preferred[earlier..]].concat();
                no.leave(frame);
                self.merge(holds, yes, &mut no);
                *frame = Frame { preferred, ..no };
            }
            Action::Repeat { most, condition, body } => {
                let (holds, rounds) = (self.word(condition, frame), self.code.constant(*most as u64));
                self.carry(holds, frame, rounds, |compiler, frame, rounds| {
                    compiler.run(body, frame, picks);
                    *rounds = compiler.code.add(*rounds, ONES);
                    let (holds, left) = (compiler.word(condition, frame), compiler.code.any(&[*rounds]));
                    compiler.code.and(holds, left)
                });
            }
            Action::Chain { optional, body } => {
                let link = |compiler: &mut Self, frame: &mut Frame| {
                    compiler.run(body, frame, Picks { fails_later: true, ..picks });
                    compiler.goes_on(body, *optional, frame, picks)
                };
                // The first link stands apart, since its picks may be known.
                let going = link(self, frame);
                self.carry(going, frame, ZERO, |compiler, frame, _| link(compiler, frame));
            }
            Action::Refuse(..) => {}
            Action::Again => frame.again = ONES,
            Action::Prefer(cells) => frame.preferred.push(self.value(cells, frame)),
            effect => self.effect(effect, frame),
        }
    }

    /// A loop over the frame and one more word, in the lanes that are alive.
    fn carry(
        &mut self,
        going: Word,
        frame: &mut Frame,
        extra: Word,
        body: impl FnOnce(&mut Self, &mut Frame, &mut Word) -> Word,
    ) {
        let alive = self.code.and(frame.here, frame.alive);
        let going = self.code.and(alive, going);
        let unpack = |frame: &mut Frame, carried: &[Word]| {
            frame.changing().zip(&carried[1..]).for_each(|(word, carried)| *word = *carried)
        };
        let mut carried: Vec<Word> = std::iter::once(extra).chain(frame.changing().map(|word| *word)).collect();
        self.repeat(going, &mut carried, |compiler, going, carried| {
            let mut inner = Frame { here: going, ..frame.clone() };
            unpack(&mut inner, carried);
            let more = body(compiler, &mut inner, &mut carried[0]);
            inner.leave(frame);
            carried[1..].iter_mut().zip(inner.changing()).for_each(|(carried, word)| *carried = *word);
            compiler.code.and(more, inner.alive)
        });
        unpack(frame, &carried);
    }

    /// Whether a chain has another link.
    fn goes_on(&mut self, body: &[Statement], optional: bool, frame: &mut Frame, picks: Picks<'_>) -> Word {
        let can = self.only_if(frame.alive, frame, |compiler, frame| compiler.possible(body, frame));
        match picks.drawn {
            Some(_) => {
                // Stopping is a choice, and a chain that never ends is an error: the caller sees to both.
                let room = self.code.is_below(frame.picks, if optional { 0 } else { limits::PICKS as u64 });
                let unsure = self.code.without(can, room);
                self.leave_pending(unsure, &[ONES], frame);
                can
            }
            None if optional => {
                let next = self.code.call(Routine::Picked, &[frame.picks], 1)[0];
                let (done, greedy) = (self.code.is(next, NO_PICK), self.slot(Slot::Greedy));
                let stops = self.code.without(done, greedy);
                self.code.without(can, stops)
            }
            None => can,
        }
    }

    /// Stops the move in the lanes of a mask, and records why.
    fn leave_pending(&mut self, mask: Word, why: &[Word], frame: &mut Frame) {
        let stops = self.code.and(frame.alive, mask);
        for (pending, &why) in frame.pending.iter_mut().zip(why) {
            *pending = self.code.select(stops, why, *pending);
        }
        frame.alive = self.code.without(frame.alive, mask);
    }

    /// A bit for each option that is on offer.
    pub(super) fn offered(&mut self, options: &[(i64, usize, Expr)], frame: &Frame) -> Word {
        options.iter().enumerate().fold(ZERO, |offered, (bit, (_, _, condition))| {
            let holds = self.word(condition, frame);
            let bit = self.code.mask(holds, 1 << bit);
            self.code.or(offered, bit)
        })
    }

    /// The number of the option whose bit is set.
    pub(super) fn option_number(&mut self, options: &[(i64, usize, Expr)], bits: Word) -> Word {
        options.iter().enumerate().fold(ZERO, |number, (bit, (value, ..))| {
            let chosen = self.code.is(bits, 1 << bit);
            let value = self.code.mask(chosen, *value as u64);
            self.code.or(number, value)
        })
    }

    fn pick(
        &mut self,
        local: Local,
        options: &[(i64, usize, Expr)],
        cells: Option<&Expr>,
        frame: &mut Frame,
        picks: Picks<'_>,
    ) {
        let index = self.code.value(frame.picks).map(|index| index as usize);
        let offered = match cells {
            Some(cells) => self.value(cells, frame),
            None => Words::from_elem(self.offered(options, frame), 1),
        };
        let known = picks.drawn.zip(index).and_then(|(drawn, index)| drawn.get(index));
        let chosen = match (known, picks.drawn) {
            (Some(drawn), _) => drawn.clone(),
            (None, Some(_)) => {
                let count = self.count(&offered);
                let forced = self.code.is_below(count, 2);
                let free = self.code.not(forced);
                self.leave_pending(free, &[ONES], frame);
                offered.clone()
            }
            (None, None) => {
                let code = self.code.call(Routine::Picked, &[frame.picks], 1)[0];
                if !picks.legal && index.is_none_or(|index| index >= picks.trusted) {
                    let (missing, name) = (self.code.is(code, NO_PICK), self.code.constant(local.0 as u64 + 1));
                    let padding = vec![ZERO; self.width() - offered.len()];
                    self.leave_pending(
                        missing,
                        &[&[name, if picks.fails_later { ZERO } else { ONES }], &offered[..], &padding].concat(),
                        frame,
                    );
                }
                let bit_of = |bits: Word, (bit, (_, option, _)): (usize, &(i64, usize, Expr))| {
                    let chosen = self.code.is(code, u64::from(Pick::Option(*option).code()));
                    let bit = self.code.mask(chosen, 1 << bit);
                    self.code.or(bits, bit)
                };
                if cells.is_some() {
                    self.cell(code)
                } else {
                    Words::from_elem(options.iter().enumerate().fold(ZERO, bit_of), 1)
                }
            }
        };
        if !picks.legal && index.is_none_or(|index| index >= picks.trusted) {
            let on_offer = self.meets(&chosen, &offered);
            frame.alive = self.code.and(frame.alive, on_offer);
        }
        let value = if cells.is_some() { chosen } else { Words::from_elem(self.option_number(options, chosen[0]), 1) };
        frame.locals.insert(local, value);
        frame.picks = self.code.with_constant(Code::AddConstant, frame.picks, 1);
    }

    /// Empties some cells, and puts into each plane the cells that `put` gives for it.
    fn replace(
        &mut self,
        cleared: &[Word],
        frame: &mut Frame,
        mut put: impl FnMut(&mut Self, usize, &[Word]) -> Words,
    ) {
        let (board, width) = (self.plan.layout.board, self.width());
        for (plane, words) in frame.words[..board].chunks_mut(width).enumerate() {
            let added = put(self, plane, words);
            let kept = if *added == *cleared {
                Words::from_slice(words)
            } else {
                self.code.each(words, cleared, Builder::without)
            };
            words.copy_from_slice(&self.code.each(&kept, &added, Builder::or));
        }
    }

    fn change_seeds(
        &mut self,
        pits: &[Word],
        frame: &mut Frame,
        mut change: impl FnMut(&mut Builder, Word, Word) -> Word,
    ) {
        let bytes = self.bytes(pits);
        frame.words.iter_mut().zip(bytes).for_each(|(seeds, bytes)| *seeds = change(&mut self.code, *seeds, bytes));
    }

    /// Adds to each pit of a set the number that `seeds` holds in that pit's byte.
    fn add_seeds(&mut self, pits: &[Word], seeds: Word, frame: &mut Frame) {
        self.change_seeds(pits, frame, |code, held, bytes| {
            let more = code.and(bytes, seeds);
            code.add(held, more)
        });
    }

    fn effect(&mut self, action: &Action, frame: &mut Frame) {
        let parts: Vec<Words> = action.expressions().into_iter().map(|part| self.value(part, frame)).collect();
        match action {
            Action::Remove(_) if self.plan.layout.has_pits => self.change_seeds(&parts[0], frame, Builder::without),
            Action::Remove(_) => self.replace(&parts[0], frame, |compiler, _, _| compiler.no_cells()),
            Action::Place(_, colour, _) => self.replace(&parts[0], frame, |compiler, plane, _| {
                let gets = match Colour::BOTH.get(plane) {
                    Some(owner) => {
                        if owner == colour {
                            ONES
                        } else {
                            ZERO
                        }
                    }
                    None => compiler.code.is(parts[1][0], plane as u64 - 1),
                };
                compiler.code.only(gets, &parts[0])
            }),
            Action::Move(..) => {
                let cleared = self.code.each(&parts[0], &parts[1], Builder::or);
                self.replace(&cleared, frame, |compiler, _, words| {
                    let holds = compiler.meets(words, &parts[0]);
                    compiler.code.only(holds, &parts[1])
                });
            }
            Action::Sow { last, clockwise, .. } => {
                let has_route = self.code.any(&parts[1]);
                let pit = self.code.only(has_route, &parts[0]);
                let seeds = self.seeds(&pit, frame);
                let sown = self.code.call(Routine::Sow { clockwise: *clockwise }, &[pit[0], parts[1][0], seeds], 3);
                self.change_seeds(&pit, frame, Builder::without);
                let one = self.code.constant(EVERY_BYTE);
                self.add_seeds(&sown[..1], one, frame);
                self.add_seeds(&parts[1], sown[2], frame);
                frame.locals.insert(*last, sown[1..2].into());
            }
            Action::Collect(..) => {
                let has_target = self.code.any(&parts[1]);
                let pits = self.code.only(has_target, &parts[0]);
                let seeds = self.seeds(&pits, frame);
                let in_its_byte = match self.code.value(parts[1][0]) {
                    Some(target) => self.code.shift(seeds, 8 * (target.trailing_zeros() as i32 % 8), u64::MAX),
                    None => {
                        let every_byte = self.code.constant(EVERY_BYTE);
                        self.code.plain(Code::Multiply, &[seeds, every_byte])
                    }
                };
                self.change_seeds(&pits, frame, Builder::without);
                self.add_seeds(&parts[1], in_its_byte, frame);
            }
            _ => unreachable!("`statement` takes the rest, and `stock` is only for the set-up"),
        }
    }
}
