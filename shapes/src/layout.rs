//! The key-to-slot table that a chain of shapes shares.
//!
//! A shape with `n` properties sees the first `n` entries. A child appends in place when its parent
//! sees them all, so a chain of `n` shapes costs O(n); only a second child copies.

use alloc::vec::{Drain, Vec};
use core::hash::{BuildHasher, Hash};
use core::mem::needs_drop;

use hashbrown::{Equivalent, HashTable};

use crate::table::KeyHasher;

/// Up to here, comparing every key is faster than hashing one.
const SCAN_LIMIT: usize = 8;

/// A position in a layout. It keeps part of its key's hash, so that growing calls no host code.
#[derive(Clone, Copy)]
struct Position {
    at: u16,
    hash: u16,
}

/// The index reads a hash's lowest and highest bits.
#[inline]
fn widen(hash: u16) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub(crate) struct Layout<K, A> {
    entries: Vec<(K, A)>,
    /// Positions in `entries`: a prefix of them, and all once there are more than `SCAN_LIMIT`.
    index: HashTable<Position>,
    /// During a sweep, the most entries that a live shape sees.
    pub(crate) live: u16,
}

impl<K, A> Layout<K, A> {
    /// An entry, its share of the index, and room to grow.
    pub(crate) const ENTRY_BYTES: usize = size_of::<(K, A)>() * 3 / 2 + 8;

    pub(crate) fn entries(&self) -> &[(K, A)] {
        &self.entries
    }

    pub(crate) fn keys_mut(&mut self) -> impl Iterator<Item = &mut K> {
        self.entries.iter_mut().map(|(key, _)| key)
    }

    /// Takes out the entries that no live shape sees. Hashes no key: they may be dead.
    pub(crate) fn drain_dead(&mut self) -> Drain<'_, (K, A)> {
        let live = self.live;
        if usize::from(live) < self.index.len() {
            self.index.retain(|position| position.at < live);
        }
        self.entries.drain(usize::from(live)..)
    }
}

impl<K: Eq + Hash + Clone, A: Copy> Layout<K, A> {
    pub(crate) fn new(prefix: &[(K, A)]) -> Self {
        let mut entries = Vec::with_capacity(prefix.len() + 2);
        entries.extend_from_slice(prefix);
        Self { entries, index: HashTable::new(), live: 0 }
    }

    pub(crate) fn push(&mut self, hasher: &KeyHasher, key: K, attributes: A) {
        self.entries.push((key, attributes));
        if self.entries.len() > SCAN_LIMIT {
            for (at, (key, _)) in self.entries.iter().enumerate().skip(self.index.len()) {
                let position = Position { at: at as u16, hash: hasher.hash_one(key) as u16 };
                self.index.insert_unique(widen(position.hash), position, |position| widen(position.hash));
            }
        }
    }

    /// The position of `key` among the first `len` entries.
    #[inline(always)]
    pub(crate) fn position<Q>(&self, hasher: &KeyHasher, len: usize, key: &Q) -> Option<usize>
    where
        Q: Hash + Equivalent<K> + ?Sized,
    {
        if len <= SCAN_LIMIT {
            let mut matches = self.entries[..len].iter().map(|entry| key.equivalent(&entry.0));
            // Comparing all of a few small keys costs less than a mispredicted exit from the loop.
            if size_of::<K>() <= size_of::<u64>() && !needs_drop::<K>() {
                let mut found = 0_u32;
                for matches in matches {
                    found = found * 2 + u32::from(matches);
                }
                return (found != 0).then(|| len - 1 - found.trailing_zeros() as usize);
            }
            return matches.position(|matches| matches);
        }
        self.search(hasher, key).filter(|&at| at < len)
    }

    fn search<Q>(&self, hasher: &KeyHasher, key: &Q) -> Option<usize>
    where
        Q: Hash + Equivalent<K> + ?Sized,
    {
        let matches = |position: &Position| key.equivalent(&self.entries[usize::from(position.at)].0);
        Some(self.index.find(widen(hasher.hash_one(key) as u16), matches)?.at.into())
    }
}
