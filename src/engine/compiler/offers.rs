//! A colour's candidate moves as words, and drawing one.

use super::builder::{Builder, ONES, Word, Words, ZERO};
use super::picks::Picks;
use super::{Compiler, Frame};
use crate::board::Colour;
use crate::engine::analysis::{Head, Leg, Opening, Slot, Yield};
use crate::engine::machine::{Back, Origins, Routine};
use crate::engine::state::{Move, Pick};
use crate::language::tree::Action;
use std::ops::Range;

/// What the bits of some words of candidates mean.
#[derive(Clone, Debug)]
pub(in crate::engine) struct Offer {
    /// An index into the colour's heads.
    pub head: usize,
    slots: Vec<Slot>,
    pub yields: Yield,
    /// The move with its fixed options. The picks at `source` and `target` are blank.
    pub model: Move,
    pub source: Option<usize>,
    pub target: Option<usize>,
    pub back: Vec<Back>,
    /// The option of each bit, unless the bits are cells.
    pub options: Option<Vec<usize>>,
    /// Its words among the candidates.
    pub words: Range<usize>,
    /// The stage at which a candidate that is not sure goes on.
    pub stage: usize,
}

#[derive(Clone, Default)]
pub(super) struct Candidates {
    pub offers: Vec<Offer>,
    pub words: Vec<Word>,
    /// The cells that `Back::starts` speaks of.
    pub starts: Vec<Word>,
    /// For each offer, a bound on the moves of one candidate. Where there is no bound, it is 1.
    weights: Vec<Word>,
}

/// One candidate in each lane.
pub(super) struct Drawn {
    /// The weight of all that there were to draw from, and of this one.
    pub total: Word,
    pub weight: Word,
    /// How many there were, if all weigh the same.
    pub count: Option<Word>,
    /// Whether there were none.
    pub is_none: Word,
    /// Its bit among the candidates.
    pub index: Word,
    /// For each head, the lanes that drew it, and the index of each of its picks.
    pub heads: Vec<(Word, Vec<Word>)>,
}

impl Compiler<'_> {
    /// The targets of each channel, and for each leg of its route the cells where a slide may start.
    pub(super) fn channels(&mut self, head: &Head, mut frame: Frame) -> Vec<(Words, Vec<Option<Words>>)> {
        (frame.alive, frame.pending) = (ONES, Words::new());
        self.run(&head.prelude, &mut frame, Picks::NONE);
        frame.span = self.plan.description.rules[head.rule].span;
        let channel = |channel: &crate::engine::analysis::Channel| {
            if frame.alive == ZERO {
                return (Words::new(), Vec::new());
            }
            let mut starts = |leg: &Leg| match leg {
                Leg::Slide { starts, .. } => Some(self.value(starts, &frame)),
                Leg::Step(_) => None,
            };
            let starts = channel.route.iter().map(&mut starts).collect();
            let targets = match &head.opening {
                Opening::Cells => self.value(&channel.targets, &frame),
                Opening::Options(pick) => self.offered(pick, &frame),
                Opening::Nothing => Words::from_elem(self.code.constant(1), 1),
            };
            (self.code.only(frame.alive, &targets), starts)
        };
        head.channels.iter().map(channel).collect()
    }

    pub(super) fn candidates(&mut self, colour: Colour, frame: &Frame) -> Candidates {
        let (plan, mut all, one) = (self.plan, Candidates::default(), self.code.constant(1));
        for (index, head) in plan.facts.heads[colour.index()].iter().enumerate() {
            let (channels, weight) = self.within(Some(plan.description.rules[head.rule].span), None, |compiler| {
                let channels = compiler.channels(head, Frame { moving: Some(colour), ..frame.clone() });
                (channels, head.weight.as_ref().map_or(one, |weight| compiler.word(weight, frame)))
            });
            for (channel, (words, starts)) in head.channels.iter().zip(channels) {
                if words.iter().all(|word| *word == ZERO) {
                    continue;
                }
                let back =
                    channel.route.iter().zip(starts).rev().map(|(Leg::Step(way) | Leg::Slide { way, .. }, starts)| {
                        let first = starts.as_ref().map(|_| all.starts.len());
                        all.starts.extend(starts.into_iter().flatten());
                        Back { way: way.reversed(), starts: first }
                    });
                let place = |wanted: Slot| channel.slots.iter().position(|slot| *slot == wanted);
                let with_option = |model: Move, (at, slot): (usize, &Slot)| match slot {
                    Slot::Option { option, .. } => model.with_at(at, Pick::Option(*option)),
                    _ => model,
                };
                all.offers.push(Offer {
                    head: index,
                    slots: channel.slots.clone(),
                    yields: channel.yields,
                    model: channel.slots.iter().enumerate().fold(Move::of(head.rule), with_option),
                    source: place(Slot::Source),
                    target: place(Slot::Target),
                    back: back.collect(),
                    options: match &head.opening {
                        Opening::Options(Action::PickOption(local, _)) => Some(plan.options[local].clone()),
                        _ => None,
                    },
                    words: all.words.len()..all.words.len() + words.len(),
                    stage: head.picks - plan.facts.fixed_picks(colour, head.rule).0,
                });
                all.weights.push(if channel.yields == Yield::Several { weight } else { one });
                all.words.extend(words);
            }
        }
        all
    }

    /// Whether `words`, which are some of the candidates, hold one of an offer that passes the test.
    pub(super) fn any_of(&mut self, candidates: &Candidates, words: &[Word], test: impl Fn(&Offer) -> bool) -> Word {
        let offers = candidates.offers.iter().filter(|offer| test(offer));
        self.code.any(&offers.flat_map(|offer| &words[offer.words.clone()]).copied().collect::<Vec<_>>())
    }

    /// Those of `words` that land in the first preferred set that holds any; failing that, all of them.
    pub(super) fn preferred(&mut self, candidates: &Candidates, words: &[Word], preferences: &[Words]) -> Vec<Word> {
        preferences.iter().rev().fold(words.to_vec(), |otherwise, cells| {
            let mut landing = vec![ZERO; words.len()];
            for offer in candidates.offers.iter().filter(|offer| offer.target.is_some() && offer.options.is_none()) {
                let within = self.code.each(&words[offer.words.clone()], cells, Builder::and);
                landing[offer.words.clone()].copy_from_slice(&within);
            }
            let some = self.code.any(&landing);
            self.code.select_each(some, &landing, &otherwise).into_vec()
        })
    }

    /// Draws a weight in proportion to its candidates' share. Gives the total, that weight, and its candidates.
    fn draw_weight(
        &mut self,
        mask: Word,
        classes: &[Word],
        candidates: &Candidates,
        words: &[Word],
    ) -> (Word, Word, Vec<Word>) {
        let offers = |class: Word| {
            let offers = candidates.offers.iter().zip(&candidates.weights);
            offers.filter(move |(_, weight)| **weight == class).flat_map(|(offer, _)| offer.words.clone())
        };
        let (mut total, mut ends) = (ZERO, Vec::new());
        for &class in classes {
            let count = self.count(&offers(class).map(|word| words[word]).collect::<Vec<_>>());
            let share = self.code.multiply(count, class);
            total = self.code.add(total, share);
            ends.push(total);
        }
        let bound = self.code.and(mask, total);
        let (drawn, code) = (self.code.call(Routine::Below, &[bound], 1)[0], &mut self.code);
        let (mut weight, mut earlier, mut kept) = (ZERO, ZERO, words.to_vec());
        for (&class, end) in classes.iter().zip(ends) {
            let by_now = code.less(drawn, end);
            let is_it = code.without(by_now, earlier);
            offers(class).for_each(|word| kept[word] = code.and(words[word], is_it));
            (weight, earlier) = (code.select(is_it, class, weight), by_now);
        }
        (total, weight, kept)
    }

    /// Draws among `words`, which are some of the candidates, each in proportion to its weight.
    pub(super) fn draw_candidate(
        &mut self,
        colour: Colour,
        mask: Word,
        candidates: &Candidates,
        words: &[Word],
    ) -> Drawn {
        let mut classes = candidates.weights.clone();
        classes.sort();
        classes.dedup();
        let weighed = (classes.len() > 1).then(|| self.draw_weight(mask, &classes, candidates, words));
        let (count, index) = self.draw(mask, weighed.as_ref().map_or(words, |(.., kept)| kept));
        let (total, weight) = weighed.map(|(total, weight, _)| (total, weight)).unwrap_or_else(|| {
            let weight = classes.first().copied().unwrap_or(ZERO);
            (self.code.multiply(count, weight), weight)
        });
        let (offers, heads) = (&candidates.offers, &self.plan.facts.heads[colour.index()]);
        let origins =
            offers.iter().flat_map(|offer| (0..offer.words.len()).map(|word| (64 * word, offer.back.clone())));
        let origins = Origins::new(origins.collect(), self.plan.description.board.slots());
        let located =
            self.code.call(Routine::Locate(origins.into()), &[&[mask, index], &candidates.starts[..]].concat(), 2);
        let word = self.code.shift(index, -6, u64::MAX);
        let head = |at: usize| {
            let own: Vec<&Offer> = offers.iter().filter(|offer| offer.head == at).collect();
            let Some((first, last)) = own.first().zip(own.last()) else { return (ZERO, Vec::new()) };
            let (start, end, code) = (first.words.start as u64, last.words.end as u64, &mut self.code);
            let before = if start == 0 { ZERO } else { code.is_below(index, 64 * start) };
            let within = if end as usize == words.len() { ONES } else { code.is_below(index, 64 * end) };
            let target = match first.words.len() {
                _ if own.len() == 1 => code.offset(index, (64 * start).wrapping_neg()),
                1 => code.mask(index, 63),
                _ => located[0],
            };
            let pick = |(at, slot): (usize, &Slot)| match slot {
                Slot::Source => located[1],
                Slot::Target => target,
                Slot::Option { .. } => {
                    let place = |offer: &&Offer| match offer.slots[at] {
                        Slot::Option { place, .. } => vec![place as u64; offer.words.len()],
                        _ => unreachable!("the channels of a head have picks of the same sorts"),
                    };
                    let word = code.offset(word, start.wrapping_neg());
                    code.entry(word, &own.iter().flat_map(place).collect::<Vec<_>>())
                }
            };
            let picks = first.slots.iter().enumerate().map(pick).collect();
            (self.code.without(within, before), picks)
        };
        let heads = (0..heads.len()).map(head).collect();
        Drawn {
            total,
            weight,
            count: (classes.len() == 1).then_some(count),
            is_none: self.code.is(count, 0),
            index,
            heads,
        }
    }
}
