//! Whether there is any way through a script.

use super::builder::{Builder, ONES, Word, Words, ZERO};
use super::picks::Picks;
use super::{Compiler, Frame};
use crate::board::Colour;
use crate::engine::analysis::holds_pick;
use crate::language::tree::{Action, Statement, find};

impl Compiler<'_> {
    pub(super) fn can(&mut self, colour: Colour, rule: usize, frame: &Frame) -> Word {
        let (plan, here) = (self.plan, self.code.and(frame.here, frame.alive));
        let frame = Frame { moving: Some(colour), here, is_stuck: false, ..frame.clone() };
        let heads = || plan.facts.heads[colour.index()].iter().filter(|head| head.rule == rule);
        self.within(Some(plan.description.rules[rule].span), None, |compiler| {
            if heads().any(|head| head.doubt.is_some()) {
                let script = [&plan.facts.moves[colour.index()][rule][..], &plan.description.side(colour).after];
                return compiler.possible(&script.concat(), frame);
            }
            let words: Vec<Word> =
                heads().flat_map(|head| compiler.channels(head, frame.clone())).flat_map(|it| it.0).collect();
            compiler.code.any(&words)
        })
    }

    /// Tries the picks one by one, up to the first way through.
    pub(super) fn possible(&mut self, script: &[Statement], mut frame: Frame) -> Word {
        (frame.here, frame.alive, frame.pending) = (self.code.and(frame.here, frame.alive), ONES, Words::new());
        let Some(last) =
            script.iter().rposition(|statement| find(std::slice::from_ref(statement), &Action::can_fail).is_some())
        else {
            return ONES;
        };
        let (script, at) = (&script[..=last], script.iter().position(holds_pick).unwrap_or(last + 1));
        self.run(&script[..at], &mut frame, Picks::NONE);
        let Some((Statement { action, span }, rest)) = script[at..].split_first().filter(|_| frame.alive != ZERO)
        else {
            return frame.alive;
        };
        frame.span = *span;
        let found = self.only_if(frame.alive, &frame, |compiler, frame| match action {
            // The checker has seen to it that nothing after a chain can fail.
            Action::Chain { body, .. } => compiler.possible(body, frame),
            Action::If(condition, yes, no) => {
                let holds = compiler.word(condition, &frame);
                let branches = [(holds, yes), (compiler.code.not(holds), no)];
                let [yes, no] = branches.map(|(taken, branch)| {
                    compiler
                        .only_if(taken, &frame, |compiler, frame| compiler.possible(&[branch, rest].concat(), frame))
                });
                compiler.code.select(holds, yes, no)
            }
            _ => compiler.within(None, Some(*span), |compiler| compiler.try_each(action, rest, &frame)),
        });
        self.code.and(frame.alive, found)
    }

    fn try_each(&mut self, pick: &Action, rest: &[Statement], frame: &Frame) -> Word {
        let offered = self.offered(pick, frame);
        let some = self.code.any(&offered);
        if rest.is_empty() {
            return some;
        }
        let (going, mut carried) = (self.code.and(frame.here, some), [&[ZERO], &offered[..]].concat());
        self.repeat(going, &mut carried, |compiler, going, carried| {
            let (found, left) = carried.split_at_mut(1);
            let first = compiler.first(left);
            left.copy_from_slice(&compiler.code.each(left, &first, Builder::without));
            let mut inner = Frame { here: going, ..frame.clone() };
            let index = compiler.index(&first);
            compiler.bind(pick, index, Some(first), &mut inner);
            found[0] = compiler.possible(rest, inner);
            let more = compiler.code.any(left);
            compiler.code.without(more, found[0])
        });
        carried[0]
    }
}
