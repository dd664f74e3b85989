//! Solves a position of a game without chance or simultaneous turns by asking, move by move, whether it gets enough.
//!
//! No one method suits every game, and nobody knows beforehand which question is the easy one. So the methods and
//! the questions take turns, in rounds of growing allowances, and the table carries their work from round to round.

use super::findings::Known;
use super::graph::Rules;
use super::meter::{Halt, Meter, finished};
use super::must_play::MustPlay;
use super::payoff::{Range, Scale};
use super::placing::Placing;
use super::search::Search;
use super::survey::Survey;
use super::{Scope, Stop};
use crate::engine::{Position, Seat};
use crate::{Result, limits};
use rustc_hash::FxHashMap;

/// Each question's allowance in the first round.
const FIRST_ALLOWANCE: u64 = 1 << 10;

/// Where lines can be followed to their ends, the search for short proofs gets one part in so many.
const SHORT_SHARE: u64 = 32;

/// A move at the root, with the range of the mover's payoff.
struct Branch {
    position: Position,
    key: u64,
    range: Range<i64>,
}

/// A branch, and the payoff that it may or may not reach.
type Question = (usize, i64);

/// A search that works on a race's winning sets, without running the rules at each move.
enum Racer {
    Open(Box<MustPlay>),
    Restricted(Box<Placing>),
}

pub(super) struct Inquiry<'a> {
    rules: Rules<'a>,
    root: &'a Position,
    seat: Seat,
    /// With none, only the value is asked for, and one move that keeps it.
    scope: Option<Scope>,
    search: &'a mut Search,
    survey: &'a mut Option<Survey>,
    racer: Option<Racer>,
    branches: Vec<Branch>,
    /// The depth that each question's search for a short proof has come to.
    depths: FxHashMap<Question, u16>,
    /// Whether lines are too long to follow to their ends, as far as is known.
    is_long: bool,
}

impl<'a> Inquiry<'a> {
    pub fn new(
        rules: Rules<'a>,
        root: &'a Position,
        seat: Seat,
        scope: Option<Scope>,
        search: &'a mut Search,
        survey: &'a mut Option<Survey>,
    ) -> Result<Inquiry<'a>> {
        let game = rules.game;
        let mut branches = Vec::new();
        for by in game.legal_moves(root, seat)? {
            let mut position = root.clone();
            game.play_unchecked(&mut position, by);
            let (key, range) = (rules.keys.whole(&position), search.recall(&position)?.seen_by(seat));
            branches.push(Branch { position, key, range });
        }
        let mover = root.colour(seat);
        let racer = game.race(root).filter(|_| !rules.scale.is_scored()).and_then(|race| match race.is_open {
            true => Some(Racer::Open(MustPlay::new(mover, race, rules.bytes).into())),
            false => {
                race.has_draws.then(|| Racer::Restricted(Placing::new(game, root, mover, race, rules.bytes).into()))
            }
        });
        let is_long = game.keeps_history();
        Ok(Inquiry { rules, root, seat, scope, search, survey, racer, branches, depths: FxHashMap::default(), is_long })
    }

    /// What is known after each move.
    pub fn after(&self) -> Vec<Known> {
        self.branches.iter().map(|branch| Known::of(self.rules.scale, branch.range.seen_by(self.seat))).collect()
    }

    /// Asks until nothing is open, or says why it cannot.
    pub fn run(&mut self, meter: &mut Meter) -> Result<Option<Stop>> {
        let mut allowance = FIRST_ALLOWANCE;
        self.read_survey()?;
        while !self.open(false).is_empty() {
            if let Some(stop) = meter.stop() {
                return Ok(Some(stop));
            }
            let before = meter.nodes();
            let short = if self.is_long { allowance } else { allowance / SHORT_SHARE };
            self.round(true, |inquiry, question| inquiry.probe(question, short, meter))?;
            self.round(false, |inquiry, question| inquiry.settle(question, allowance, meter))?;
            let mut stuck = Some(Stop::Length);
            if self.is_long && self.rules.keys.transposes() && !self.open(false).is_empty() {
                stuck = self.grow_survey((meter.nodes() - before).max(allowance), meter)?;
                if matches!(stuck, Some(Stop::Endless | Stop::Length)) {
                    return Ok(stuck);
                }
            }
            let too_deep = |question| self.depths.get(question).is_some_and(|&depth| depth > self.deepest());
            if self.is_long && stuck.is_some() && self.open(false).iter().all(too_deep) {
                return Ok(stuck);
            }
            allowance = allowance.saturating_mul(3);
        }
        Ok(None)
    }

    /// Puts each open question once, those that open on the way included.
    fn round(&mut self, with_lesser: bool, mut put: impl FnMut(&mut Self, Question) -> Result<bool>) -> Result<()> {
        let mut asked = rustc_hash::FxHashSet::default();
        'anew: loop {
            for question in self.open(with_lesser).into_iter().filter(|&question| asked.insert(question)) {
                if self.branches[question.0].range.straddles(question.1) && put(self, question)? {
                    continue 'anew;
                }
            }
            return Ok(());
        }
    }

    /// Takes in a range for a branch and its mirror images, and says whether it was news.
    fn note(&mut self, branch: usize, range: Range<i64>) -> bool {
        let Branch { key, range: old, .. } = self.branches[branch];
        if old.and(range) != old {
            self.branches.iter_mut().filter(|twin| twin.key == key).for_each(|twin| twin.range = twin.range.and(range));
        }
        old.and(range) != old
    }

    /// The greatest depth worth a search; at least 1.
    fn deepest(&self) -> u16 {
        let left = self.rules.game.move_cap().saturating_sub(self.root.moves_made());
        left.clamp(1, limits::SOLVER_DEPTH.into()) as u16
    }

    fn probe(&mut self, question @ (branch, need): Question, allowance: u64, meter: &mut Meter) -> Result<bool> {
        meter.allow(allowance);
        let mut depth = self.depths.get(&question).copied().unwrap_or(1);
        let mut news = false;
        while depth <= self.deepest() && self.branches[branch].range.straddles(need) {
            let found = self.search.probe(&self.branches[branch].position, self.seat, need, depth, meter);
            let Some(range) = finished(found)? else { break };
            news |= self.note(branch, range);
            depth = (depth + depth / 16).min(self.deepest() - 1).max(depth) + 1;
        }
        self.depths.insert(question, depth);
        Ok(news)
    }

    fn settle(&mut self, (index, need): Question, allowance: u64, meter: &mut Meter) -> Result<bool> {
        meter.allow(allowance);
        let branch = &self.branches[index];
        let [before, after] = [self.root, &branch.position].map(|at| self.rules.game.pieces(at, at.colour(self.seat)));
        let claimed = Some(&after - &before).filter(|cells| cells.len() == 1).and_then(|cells| cells.iter().next());
        let found = match (&mut self.racer, claimed) {
            (Some(Racer::Open(racer)), Some(cell)) => racer.ask(cell, need > 0, meter),
            (Some(Racer::Restricted(racer)), Some(cell)) => racer.ask(cell, need > 0, meter),
            _ if self.is_long => return Ok(false),
            _ => self.search.settle(&branch.position, self.seat, need, meter),
        };
        self.racer.take_if(|_| matches!(found, Err(Halt::Unfit)));
        self.is_long |= matches!(found, Err(Halt::TooLong));
        Ok(finished(found)?.is_some_and(|range| self.note(index, range)))
    }

    fn grow_survey(&mut self, allowance: u64, meter: &mut Meter) -> Result<Option<Stop>> {
        self.survey.take_if(|survey| !survey.serves(self.rules, self.root));
        let survey = match &mut *self.survey {
            Some(survey) => survey,
            none => none.insert(Survey::new(self.rules, self.root)?),
        };
        if survey.stop().is_none() {
            survey.advance(self.rules, allowance, meter)?;
        }
        let stop = survey.stop();
        self.read_survey()?;
        Ok(stop)
    }

    fn read_survey(&mut self) -> Result<()> {
        let Some(survey) = self.survey else { return Ok(()) };
        for branch in &mut self.branches {
            let found = survey.known(self.rules, &branch.position)?.payoff.map(|payoff| payoff as i64);
            branch.range = branch.range.and(found.seen_by(self.seat));
        }
        Ok(())
    }

    /// The questions that must be answered next. The lesser ones may not be needed, but make a better partial answer.
    fn open(&self, with_lesser: bool) -> Vec<Question> {
        let scale = self.rules.scale;
        let ranges = || self.branches.iter().map(|branch| branch.range).enumerate();
        let all =
            |need: i64| ranges().filter(move |(_, range)| range.straddles(need)).map(move |(index, _)| (index, need));
        let Some(best) = ranges().map(|(_, range)| range).reduce(Range::or) else { return Vec::new() };
        let mut open = Vec::new();
        match next_need(scale, best) {
            Some(need) => open.extend(all(need)),
            None if scale.is_scored() && self.scope.is_some() => open.extend(all(best.low)),
            None => {}
        }
        if self.scope.is_none() {
            return open;
        }
        if best.low >= scale.win() {
            open.extend(all(scale.win()));
        } else if with_lesser || best.high < scale.win() {
            open.extend(all(scale.draw()));
        }
        if self.scope == Some(Scope::Every) {
            open.extend(ranges().filter_map(|(index, range)| Some((index, next_need(scale, range)?))));
        }
        open
    }
}

/// The payoff to ask for next: first the result, and then outward from an even game, where proofs are dearest.
fn next_need(scale: Scale, range: Range<i64>) -> Option<i64> {
    let outward = if range.high < scale.draw() { range.high } else { range.low + 1 };
    [scale.win(), scale.draw(), outward].into_iter().find(|&need| range.straddles(need))
}
