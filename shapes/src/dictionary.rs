//! The private shape of an object that is used as a map.
//!
//! A key's position in the list is its slot, so values stay in the host's storage. Removal moves the
//! last entry into the gap; sequence numbers keep the insertion order for enumeration.
//!
//! It is an `IndexMap` in all but size: 32-bit positions and hashes nearly halve the memory touched.

use alloc::vec::Vec;
use core::hash::{BuildHasher, Hash};

use hashbrown::{Equivalent, HashTable};

use crate::table::KeyHasher;
use crate::{Property, Slot};

/// Up to here, and until a key is removed, a dictionary has no index and compares every key. Most prototypes are this small.
const SCAN_LIMIT: usize = 4;

pub(crate) struct Entry<K, A> {
    pub(crate) key: K,
    pub(crate) attributes: A,
    /// Kept so that moving an entry calls no host code.
    hash: u32,
    sequence: u32,
}

pub(crate) struct Dictionary<K, A, T> {
    /// By slot.
    pub(crate) entries: Vec<Entry<K, A>>,
    /// Has every slot, or else no room at all, and there are at most `SCAN_LIMIT`.
    index: HashTable<u32>,
    hasher: KeyHasher,
    pub(crate) tag: T,
    pub(crate) extensible: bool,
    pub(crate) marked: bool,
    /// How often the wait before sharing again has doubled.
    pub(crate) backoff: u8,
    /// Reads since the last add or remove.
    pub(crate) quiet_reads: u32,
    next_sequence: u32,
}

/// The index reads a hash's lowest and highest bits.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<K, A, T> Dictionary<K, A, T> {
    /// An entry, its share of the index, and room to grow.
    pub(crate) const ENTRY_BYTES: usize = (size_of::<Entry<K, A>>() + 6) * 3 / 2;

    #[inline(always)]
    fn is_indexed(&self) -> bool {
        self.index.capacity() > 0
    }

    /// Empties a small dictionary, and gives the room that its entries had.
    pub(crate) fn take_room(&mut self) -> Option<Vec<Entry<K, A>>> {
        (1..=SCAN_LIMIT).contains(&self.entries.capacity()).then(|| {
            self.entries.clear();
            core::mem::take(&mut self.entries)
        })
    }

    /// The slots in insertion order, or `None` if that is `0..len`.
    pub(crate) fn order(&self) -> Option<Vec<u32>> {
        let sequences = self.entries.iter().map(|entry| entry.sequence);
        if sequences.clone().is_sorted() {
            return None;
        }
        let mut order: Vec<(u32, u32)> = sequences.zip(0..).collect();
        order.sort_unstable();
        Some(order.into_iter().map(|(_, slot)| slot).collect())
    }

    /// Makes the index anew, with room for `capacity`. Unlike a rehash, this reads the entries in order.
    #[cold]
    fn reindex(&mut self, capacity: usize) {
        self.index = HashTable::new();
        self.index = HashTable::with_capacity(capacity);
        for (entry, slot) in self.entries.iter().zip(0..) {
            self.index
                .insert_unique(widen(entry.hash), slot, |&slot| widen(self.entries[slot as usize].hash));
        }
    }

    /// Closes the gaps in the sequence numbers, when those have run out.
    #[cold]
    fn renumber(&mut self) {
        self.next_sequence = Slot::at(self.entries.len() + 1).0 - 1;
        let order = self.order().unwrap_or_else(|| (0..self.next_sequence).collect());
        order
            .into_iter()
            .zip(0..)
            .for_each(|(slot, sequence)| self.entries[slot as usize].sequence = sequence);
    }
}

impl<K: Eq + Hash + Clone, A: Copy, T> Dictionary<K, A, T> {
    /// `entries` is empty, and may have room.
    #[inline(always)]
    pub(crate) fn new(
        mut entries: Vec<Entry<K, A>>,
        properties: &[(K, A)],
        hasher: KeyHasher,
        tag: T,
        extensible: bool,
        backoff: u8,
    ) -> Self {
        entries.extend(properties.iter().zip(0..).map(|((key, attributes), sequence)| Entry {
            key: key.clone(),
            attributes: *attributes,
            hash: hasher.hash_one(key) as u32,
            sequence,
        }));
        let mut dictionary = Self {
            entries,
            index: HashTable::new(),
            hasher,
            tag,
            extensible,
            marked: false,
            backoff,
            quiet_reads: 0,
            next_sequence: properties.len() as u32,
        };
        if properties.len() > SCAN_LIMIT {
            dictionary.reindex(properties.len());
        }
        dictionary
    }

    /// `hash` is the key's, and is asked for only if there is an index.
    #[inline(always)]
    fn find_hashed<Q>(&self, hash: impl FnOnce() -> u32, key: &Q) -> Option<Property<A>>
    where
        Q: Equivalent<K> + ?Sized,
    {
        let slot = if !self.is_indexed() {
            self.entries.iter().position(|entry| key.equivalent(&entry.key))? as u32
        } else {
            *self.index.find(widen(hash()), |&slot| key.equivalent(&self.entries[slot as usize].key))?
        };
        Some(Property { slot: Slot(slot), attributes: self.entries[slot as usize].attributes })
    }

    #[inline(always)]
    pub(crate) fn find<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> Option<Property<A>> {
        self.find_hashed(|| self.hasher.hash_one(key) as u32, key)
    }

    /// Fails with the property that has `key`, or with `None` if the dictionary is not extensible.
    #[inline(always)]
    pub(crate) fn add(&mut self, key: K, attributes: A) -> Result<Slot, Option<Property<A>>> {
        let hash = self.hasher.hash_one(&key) as u32;
        let found = self.find_hashed(|| hash, &key);
        if found.is_some() || !self.extensible {
            return Err(found);
        }
        let is_indexed = self.is_indexed() || self.entries.len() >= SCAN_LIMIT;
        if is_indexed && self.index.len() == self.index.capacity() {
            self.reindex(self.entries.len() * 2);
        }
        if self.next_sequence == u32::MAX {
            self.renumber();
        }
        // There are no more entries than sequence numbers.
        let slot = self.entries.len() as u32;
        self.entries.push(Entry { key, attributes, hash, sequence: self.next_sequence });
        if is_indexed {
            self.index.insert_unique(widen(hash), slot, |&slot| widen(self.entries[slot as usize].hash));
        }
        self.next_sequence += 1;
        self.quiet_reads = 0;
        Ok(Slot(slot))
    }

    /// Removes `key` if `allow` agrees, and otherwise fails with whether it is there. The entry that was
    /// last, at the new length, now has its slot.
    #[inline(always)]
    pub(crate) fn remove<Q>(&mut self, key: &Q, allow: impl FnOnce(A) -> bool) -> Result<(Slot, K), bool>
    where
        Q: Hash + Equivalent<K> + ?Sized,
    {
        if !self.is_indexed() {
            self.reindex(SCAN_LIMIT);
        }
        let (hash, entries) = (widen(self.hasher.hash_one(key) as u32), &mut self.entries);
        let found = self
            .index
            .find_entry(hash, |&slot| key.equivalent(&entries[slot as usize].key))
            .map_err(|_| false)?;
        if !allow(entries[*found.get() as usize].attributes) {
            return Err(true);
        }
        let (slot, len) = (found.remove().0, entries.len() - 1);
        if let Some(moved) = self.index.find_mut(widen(entries[len].hash), |&slot| slot as usize == len) {
            *moved = slot;
        }
        let key = entries.swap_remove(slot as usize).key;
        self.quiet_reads = 0;
        // Shrinking to twice the length, at an eighth, keeps add and remove amortised O(1).
        if entries.capacity() / 8 > len.max(8) {
            entries.shrink_to(len * 2);
            self.reindex(len * 2);
        }
        Ok((Slot(slot), key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_survives_the_end_of_the_sequence_numbers() {
        let mut dictionary =
            Dictionary::new(Vec::new(), &[(0, ()), (1, ()), (2, ())], KeyHasher::default(), (), true, 0);
        dictionary.next_sequence = u32::MAX - 1;
        assert_eq!(dictionary.remove(&0, |()| true), Ok((Slot(0), 0)));
        (3..6).for_each(|key| assert!(dictionary.add(key, ()).is_ok()));
        let keys = dictionary.order().unwrap().into_iter().map(|slot| dictionary.entries[slot as usize].key);
        assert!(keys.eq(1..6));
    }
}
