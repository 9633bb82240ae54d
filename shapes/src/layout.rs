//! The key-to-slot table that a chain of shapes shares.
//!
//! A shape with `n` properties sees the first `n` entries. A child appends in place when its parent
//! sees them all, so a chain of `n` shapes costs O(n); only a second child copies.

use alloc::vec::Vec;
use core::hash::{BuildHasher, Hash};

use hashbrown::{Equivalent, HashTable};

use crate::table::KeyHasher;

/// Up to here, comparing every key is faster than hashing one.
const SCAN_LIMIT: usize = 8;

pub(crate) struct Layout<K, A> {
    entries: Vec<(K, A)>,
    /// Positions in `entries`: a prefix of them, and all once there are more than `SCAN_LIMIT`.
    index: HashTable<u16>,
    /// During a sweep, the most entries that a live shape sees.
    pub(crate) live: u16,
}

impl<K, A> Layout<K, A> {
    /// An entry, its share of the index, and room to grow.
    pub(crate) const ENTRY_BYTES: usize = size_of::<(K, A)>() * 3 / 2 + 4;

    pub(crate) fn entries(&self) -> &[(K, A)] {
        &self.entries
    }

    /// Drops the entries that no live shape sees. Hashes no key: they may be dead.
    pub(crate) fn truncate_to_live(&mut self) {
        let live = self.live;
        if usize::from(live) < self.entries.len() {
            self.index.retain(|&mut at| at < live);
            self.entries.truncate(live.into());
        }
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
            let hash = |&at: &u16| hasher.hash_one(&self.entries[usize::from(at)].0);
            for at in self.index.len() as u16..self.entries.len() as u16 {
                self.index.insert_unique(hash(&at), at, hash);
            }
        }
    }

    /// The position of `key` among the first `len` entries.
    #[inline]
    pub(crate) fn position<Q>(&self, hasher: &KeyHasher, len: usize, key: &Q) -> Option<usize>
    where
        Q: Hash + Equivalent<K> + ?Sized,
    {
        if len <= SCAN_LIMIT {
            return self.entries[..len].iter().position(|e| key.equivalent(&e.0));
        }
        let matches = |&at: &u16| key.equivalent(&self.entries[usize::from(at)].0);
        let at = usize::from(*self.index.find(hasher.hash_one(key), matches)?);
        (at < len).then_some(at)
    }
}
