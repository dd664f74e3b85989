//! Histories, as the machine reads and extends them.

use crate::engine::machine::Past;
use crate::engine::state::{History, Keys};

/// One position's history, in every lane, and the entry that a program adds to it in each of `N`.
pub(super) struct Shared<'a, const N: usize> {
    pub history: &'a History,
    pub added: Option<[Keys; N]>,
}

impl<const N: usize> Past for Shared<'_, N> {
    fn count(&self, lane: usize, whole: bool, key: u64, skip: usize, within: usize) -> u64 {
        match &self.added {
            None => self.history.count(whole, key, skip, within),
            Some(_) if skip > 0 || within == 0 => self.history.count(whole, key, skip.saturating_sub(1), within),
            Some(added) => {
                u64::from(added[lane][usize::from(whole)] == key) + self.history.count(whole, key, 0, within - 1)
            }
        }
    }

    fn push(&mut self, lane: usize, keys: Keys) {
        self.added.get_or_insert([[0; 2]; N])[lane] = keys;
    }
}

/// The words of the filter that spares most searches of a history.
const FILTER: usize = 32;
/// So few entries are searched without the filter.
const RECENT: usize = 4;

/// One lane's earlier positions, oldest first.
#[derive(Clone)]
struct Trail {
    keys: Vec<Keys>,
    /// A bit for each key that is there, and for some that are not.
    filter: [u64; FILTER],
}

impl Trail {
    const BLANK: Trail = Trail { keys: Vec::new(), filter: [0; FILTER] };

    #[inline(always)]
    fn bit(key: u64) -> (usize, u64) {
        (key as usize / 64 % FILTER, 1 << (key % 64))
    }

    #[inline(always)]
    fn push(&mut self, keys: Keys) {
        // The latest entry joins the filter only now, since a search often skips it and would always find its bit.
        if let Some(&[board, position]) = self.keys.last() {
            for (word, bit) in [Trail::bit(board), Trail::bit(position)] {
                self.filter[word] |= bit;
            }
        }
        self.keys.push(keys);
    }
}

/// A history for each lane; none in a game whose rules never look back.
pub(super) struct Trails {
    lanes: Vec<Trail>,
    /// The latest that was loaded, and its digest: many games share a start.
    loaded: (u64, Trail),
}

impl Trails {
    pub fn new(lanes: usize) -> Trails {
        Trails { lanes: vec![Trail::BLANK; lanes], loaded: (0, Trail::BLANK) }
    }

    #[inline]
    pub fn load(&mut self, lane: usize, history: &History) {
        let Some(trail) = self.lanes.get_mut(lane) else { return };
        if self.loaded.0 != history.digest() {
            self.loaded = (history.digest(), Trail::BLANK);
            history.keys().collect::<Vec<_>>().into_iter().rev().for_each(|keys| self.loaded.1.push(keys));
        }
        trail.keys.clone_from(&self.loaded.1.keys);
        trail.filter = self.loaded.1.filter;
    }

    pub fn history(&self, lane: usize) -> History {
        let mut history = History::default();
        self.lanes.get(lane).iter().flat_map(|trail| &trail.keys).for_each(|&keys| history.push(keys));
        history
    }
}

impl Past for Trails {
    #[inline(always)]
    fn count(&self, lane: usize, whole: bool, key: u64, skip: usize, within: usize) -> u64 {
        let (Trail { keys, filter }, (word, bit)) = (&self.lanes[lane], Trail::bit(key));
        let end = keys.len().saturating_sub(skip);
        let unfiltered =
            if within > RECENT && filter[word] & bit == 0 { keys.len().saturating_sub(1).min(end) } else { 0 };
        let start = end.saturating_sub(within).max(unfiltered);
        keys[start..end].iter().filter(|keys| keys[usize::from(whole)] == key).count() as u64
    }

    #[inline(always)]
    fn push(&mut self, lane: usize, keys: Keys) {
        self.lanes[lane].push(keys);
    }
}
