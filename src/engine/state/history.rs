//! Earlier positions, kept as 64-bit keys for `repeats`.

use super::rng::mix;
use std::sync::Arc;

/// The keys of a board, and of the whole position.
pub(in crate::engine) type Keys = [u64; 2];

pub(in crate::engine) const ABSORBED: u64 = 0x2545_f491_4f6c_dd1d;

/// Adds a word to a key.
#[inline(always)]
pub(crate) fn absorb(key: u64, word: u64) -> u64 {
    mix(key ^ word).wrapping_add(ABSORBED)
}

/// A stack of keys, with the present position's on top. Clones share their entries.
#[derive(Clone, Debug, Default)]
pub(in crate::engine) struct History(Option<Arc<Entry>>);

#[derive(Debug)]
struct Entry {
    keys: Keys,
    /// How many keys there are, here and below.
    length: usize,
    /// A key of this entry and all below it.
    digest: u64,
    below: History,
}

impl History {
    pub fn push(&mut self, keys: Keys) {
        let digest = absorb(self.digest(), keys[1]);
        *self = History(Some(Arc::new(Entry { keys, length: self.len() + 1, digest, below: std::mem::take(self) })));
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |entry| entry.length)
    }

    pub fn digest(&self) -> u64 {
        self.0.as_ref().map_or(0, |entry| entry.digest)
    }

    /// From the top down.
    pub fn keys(&self) -> impl Iterator<Item = Keys> + '_ {
        std::iter::successors(self.0.as_deref(), |entry| entry.below.0.as_deref()).map(|entry| entry.keys)
    }

    /// How often a key is among `within` entries, after the top `skip`.
    pub fn count(&self, whole: bool, key: u64, skip: usize, within: usize) -> u64 {
        self.keys().skip(skip).take(within).filter(|keys| keys[usize::from(whole)] == key).count() as u64
    }
}

impl PartialEq for History {
    fn eq(&self, other: &History) -> bool {
        self.digest() == other.digest()
    }
}

impl Eq for History {}

/// In a loop, since a long game would overflow the stack.
impl Drop for Entry {
    fn drop(&mut self) {
        while let Some(mut entry) = self.below.0.take().and_then(Arc::into_inner) {
            self.below = std::mem::take(&mut entry.below);
        }
    }
}

/// How much of the past the rules can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recall {
    Nothing,
    /// So many positions, the present one included; or only their boards.
    Recent {
        positions: usize,
        whole: bool,
    },
    Everything,
}
