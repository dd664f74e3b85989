//! Draws whole moves, each as likely as any other, without listing them.
//!
//! A candidate is drawn by its weight, and its later picks uniformly. The move stands if it is legal, with the chance
//! that evens out its share. A lane whose move does not stand draws again, and in the end has its moves listed.

use super::builder::{Builder, ONES, Repeats, Word, Words, ZERO};
use super::offers::Candidates;
use super::picks::{ALL, Picks, Source};
use super::{Care, Compiler, Frame, Queue, Register};
use crate::board::Colour;
use crate::engine::analysis::Yield;
use crate::engine::machine::{Code, Routine};
use crate::engine::state::Policy;
use crate::language::tree::{Term, mentions};

/// After so many failed draws, or twice the candidates' weight, listing the moves is cheaper.
const PATIENCE: u64 = 96;

/// Candidates are few if so many times their number is less than their weight.
const FEW: u64 = 3;

/// One draw in each lane. A lane that is in none of the masks draws again.
struct Try {
    made: Frame,
    index: Word,
    stands: Word,
    has_none: Word,
    needs_list: Word,
    /// The new value of `Register::Tries`, if a draw can fail.
    tries: Option<Word>,
}

impl Compiler<'_> {
    /// The candidates, the sets that a policy prefers, and the lanes in which it cannot choose without a list.
    fn prepare(&mut self, colour: Colour, policy: Policy, frame: &Frame) -> (Candidates, Vec<Words>, Word) {
        let (plan, candidates) = (self.plan, self.candidates(colour, frame));
        let strategy = if let Policy::Strategy(strategy) = policy { Some(strategy) } else { None };
        // Drawing again would also draw a path again, and so favour the paths that moves land on.
        let is_random = strategy.is_some_and(|strategy| {
            mentions(&plan.description.side(colour).strategies[strategy], &|term| matches!(term, Term::Path { .. }))
        });
        let needs_list = self.any_of(&candidates, &candidates.words, |offer| {
            let lands = plan.facts.heads[colour.index()][offer.head].lands;
            offer.yields != Yield::One && (is_random || plan.announced > 1 || strategy.is_some() && !lands)
        });
        let choosing = Frame { here: self.code.without(frame.here, needs_list), ..frame.clone() };
        let preferences = strategy.map(|strategy| self.strategy(colour, strategy, &choosing)).unwrap_or_default();
        (candidates, preferences, self.code.and(frame.here, needs_list))
    }

    fn try_move(&mut self, colour: Colour, frame: &Frame, candidates: &Candidates, words: &[Word], tries: Word) -> Try {
        let (heads, drawn) =
            (&self.plan.facts.heads[colour.index()], self.draw_candidate(colour, frame.here, candidates, words));
        // A candidate with no bound on its moves has no fair share of the draw, unless it is the only one.
        let is_unbounded = self
            .any_of(candidates, words, |offer| offer.yields == Yield::Several && heads[offer.head].weight.is_none());
        let code = &mut self.code;
        let is_only = code.is(drawn.total, 1);
        let mut is_unfair = code.without(is_unbounded, is_only);
        // Where one pick is left and most draws would fail, a few candidates are cheaper to list.
        if let Some(count) = drawn.count
            && heads.iter().all(|head| head.has_one_pick_left || head.channels.is_empty())
            && code.value(drawn.weight).is_none_or(|weight| weight > FEW * FEW)
        {
            let few = code.constant(FEW);
            let scaled = code.multiply(count, few);
            let is_few = code.less(scaled, drawn.weight);
            let is_few = code.without(is_few, drawn.is_none);
            is_unfair = code.or(is_unfair, is_few);
        }
        let undrawn = code.or(drawn.is_none, is_unfair);
        let trying =
            Frame { here: code.without(frame.here, undrawn), pending: Words::from_elem(ZERO, 1), ..frame.clone() };
        let rules = heads.iter().zip(&drawn.heads).map(|(head, (chosen, picks))| {
            let source = Source::Drawn { head: picks, are_forced: head.weight.is_none() };
            let held = if head.is_sure() { ALL } else { head.picks.min(1) };
            (head.rule, *chosen, Picks { source, held, ..Picks::NONE })
        });
        let made = self.make(colour, &trying, rules.collect());
        let code = &mut self.code;
        let mut stands = code.and(trying.here, made.alive);
        if made.ways != drawn.weight {
            let bound = code.and(stands, drawn.weight);
            let share = code.call(Routine::Below, &[bound], 1)[0];
            let is_kept = code.less(share, made.ways);
            stands = code.and(stands, is_kept);
        }
        let (stopped, is_unfair) = (code.and(trying.here, made.pending[0]), code.and(frame.here, is_unfair));
        let mut needs_list = code.or(stopped, is_unfair);
        let settled = code.or(stands, stopped);
        let tries = (code.without(trying.here, settled) != ZERO).then(|| {
            let (failed, tries, twice) =
                (code.without(trying.here, settled), code.offset(tries, 1), code.add(drawn.total, drawn.total));
            let (is_early, is_patient) =
                (code.less(tries, twice), code.with_constant(Code::LessConstant, tries, PATIENCE));
            let goes_on = code.and(is_early, is_patient);
            let (gives_up, again) = (code.without(failed, goes_on), code.and(failed, goes_on));
            needs_list = code.or(needs_list, gives_up);
            code.and(again, tries)
        });
        Try { made, index: drawn.index, stands, has_none: drawn.is_none, needs_list, tries }
    }

    /// Sends on the lanes in which no move stands.
    fn send_undrawn(&mut self, colour: Colour, lanes: Word, needs_list: Word, tries: Option<Word>) {
        self.send(Queue::List(colour), needs_list);
        if let Some(tries) = tries {
            let again = self.code.any(&[tries]);
            let again = self.code.and(lanes, again);
            self.send(Queue::Choose(colour), again);
            self.write(Register::Tries, lanes, tries);
        }
    }

    /// `Pass::Play`.
    pub(super) fn play(&mut self, colour: Colour, policy: Policy, frame: Frame) {
        let frame = self.choosing(colour, frame);
        let (candidates, preferences, needs_list) = self.prepare(colour, policy, &frame);
        let (words, tries) = (self.preferred(&candidates, &candidates.words, &preferences), self.read(Register::Tries));
        let frame = Frame { here: self.code.without(frame.here, needs_list), ..frame };
        let tried = self.try_move(colour, &frame, &candidates, &words, tries);
        let needs_list = self.code.or(needs_list, tried.needs_list);
        self.send_undrawn(colour, frame.here, needs_list, tried.tries);
        self.send(Queue::Stuck, tried.has_none);
        self.end_move(colour, Care::Playout, Frame { here: tried.stands, ..tried.made });
    }

    /// `Pass::Draw`. It uses each lane's stream just as `play` does, so either gives the same game.
    pub(super) fn choose(&mut self, colour: Colour, policy: Policy, frame: Frame) {
        let frame = self.choosing(colour, frame);
        let (candidates, preferences, needs_list) = self.prepare(colour, policy, &frame);
        let frame = Frame { here: self.code.without(frame.here, needs_list), ..frame };
        let (mut left, tries) = (candidates.words.clone(), self.read(Register::Tries));
        let may_fail = self.plan.announced == 1 && candidates.offers.iter().any(|offer| offer.yields != Yield::One);
        for step in 0..self.plan.announced {
            let words = self.preferred(&candidates, &left, &preferences);
            let mut results = [tries, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO];
            let once = |compiler: &mut Self, here: Word, results: &mut [Word]| {
                let tried =
                    compiler.try_move(colour, &Frame { here, ..frame.clone() }, &candidates, &words, results[0]);
                let (tries, [first, second]) = (tried.tries.unwrap_or(ZERO), tried.made.made);
                results.copy_from_slice(&[
                    tries,
                    tried.stands,
                    tried.has_none,
                    tried.needs_list,
                    first,
                    second,
                    tried.index,
                ]);
                compiler.code.any(&[tries])
            };
            match may_fail {
                true => self.repeat_while(Repeats::WhileCrowded, frame.here, &mut results, once),
                false => drop(once(self, frame.here, &mut results)),
            }
            let [tries, stands, has_none, gives_up, first, second, index] = results;
            for (word, made) in [first, second].into_iter().enumerate() {
                let made = self.code.and(stands, made);
                self.code.store(self.plan.chosen(colour, step) + word, frame.here, made);
            }
            let drawn: Words = (0..left.len() as u64).map(|word| self.code.bit(index, 64 * word)).collect();
            left = self.code.each(&left, &drawn, Builder::without).into_vec();
            if step == 0 {
                let needs_list = self.code.or(needs_list, gives_up);
                self.send_undrawn(colour, frame.here, needs_list, may_fail.then_some(tries));
                self.send(Queue::Chosen(colour), stands);
                // In a simultaneous turn, a player with no move announces none.
                let is_joint = self.plan.description.simultaneous.is_some();
                self.send(if is_joint { Queue::Chosen(colour) } else { Queue::Stuck }, has_none);
            }
        }
    }

    /// The frame of lanes in which a colour is about to choose.
    pub(super) fn choosing(&mut self, colour: Colour, frame: Frame) -> Frame {
        let mover = if self.plan.description.simultaneous.is_some() { 2 } else { colour.index() as u64 };
        Frame { mover: self.code.constant(mover), before_start: ZERO, alive: ONES, ..frame }
    }
}
