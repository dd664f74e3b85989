//! Where the time of random games goes, by rule and by term.

use crate::engine::compiler::{COMPILING, Place};
use crate::engine::game::Game;
use crate::engine::state::{Policy, Position, Rng};
use crate::language::Span;
use crate::{Progress, Result};
use std::collections::BTreeMap;
use std::sync::PoisonError;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

const BETWEEN_SAMPLES: Duration = Duration::from_micros(100);

/// How often the profiler found the engine in one rule.
pub(crate) struct Samples {
    /// The rule with its file and line, or `None` for the engine's own work: drawing, listing and keeping turns.
    pub rule: Option<String>,
    pub count: u64,
    /// The term of the rule that it was found in most often, and how often.
    pub costliest: Option<(String, u64)>,
}

impl Game {
    /// Plays random games for some time, while another thread notes which rule is running. The costliest comes first.
    pub(crate) fn profile(&self, start: &Position, time: Duration, rng: &Rng) -> Result<Vec<Samples>> {
        let progress = Progress::default();
        let game = self.probed().cancelled_by(&progress);
        let probe = game.compiled.plan.probe.as_ref().expect("the game is probed");
        let (mut marks, is_running) = (BTreeMap::<usize, u64>::new(), AtomicBool::new(true));
        let played = std::thread::scope(|scope| {
            scope.spawn(|| {
                let mut began = None;
                while is_running.load(Relaxed) && began.is_none_or(|began: Instant| began.elapsed() < time) {
                    std::thread::sleep(BETWEEN_SAMPLES);
                    let mark = probe.mark.load(Relaxed);
                    if mark != COMPILING {
                        began.get_or_insert_with(Instant::now);
                        *marks.entry(mark).or_default() += 1;
                    }
                }
                progress.cancel();
            });
            let starts = (0..).map(|index| (start, rng.stream(index))).take_while(|_| progress.check().is_ok());
            let played = game.play_out(starts, [Policy::Random; 2], |_, _| ());
            is_running.store(false, Relaxed);
            played
        });
        if !matches!(played, Err(crate::Error::Cancelled)) {
            played?;
        }
        let places = probe.places.lock().unwrap_or_else(PoisonError::into_inner);
        let mut rules = BTreeMap::<Option<Span>, BTreeMap<Option<Span>, u64>>::new();
        for (mark, count) in marks {
            let Place { rule, term } = mark.checked_sub(1).map_or(Place::default(), |index| places[index]);
            *rules.entry(rule).or_default().entry(term.filter(|_| rule.is_some())).or_default() += count;
        }
        let samples = |(rule, terms): (Option<Span>, BTreeMap<Option<Span>, u64>)| Samples {
            rule: rule.map(|span| self.cite(span)),
            count: terms.values().sum(),
            costliest: terms
                .iter()
                .filter_map(|(term, count)| Some(((*term)?, *count)))
                .max_by_key(|(_, count)| *count)
                .map(|(term, count)| (self.cite(term), count)),
        };
        let mut all: Vec<Samples> = rules.into_iter().map(samples).collect();
        all.sort_by_key(|samples| std::cmp::Reverse(samples.count));
        Ok(all)
    }
}
