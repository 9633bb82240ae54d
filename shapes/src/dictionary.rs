//! The private shape of an object that is used as a map.
//!
//! A key's position in the map is its slot, so values stay in the host's storage. Removal moves the
//! last entry into the gap; sequence numbers keep the insertion order for enumeration.

use alloc::vec::Vec;
use core::hash::Hash;

use hashbrown::Equivalent;
use indexmap::IndexMap;
use indexmap::map::Entry as MapEntry;

use crate::table::KeyHasher;
use crate::{Property, Slot};

pub(crate) struct Entry<A> {
    pub(crate) attributes: A,
    sequence: u64,
}

pub(crate) struct Dictionary<K, A, T> {
    pub(crate) entries: IndexMap<K, Entry<A>, KeyHasher>,
    pub(crate) tag: T,
    pub(crate) extensible: bool,
    pub(crate) marked: bool,
    /// How often the wait before sharing again has doubled.
    pub(crate) backoff: u8,
    /// Reads since the last add or remove.
    pub(crate) quiet_reads: u32,
    next_sequence: u64,
}

impl<K, A, T> Dictionary<K, A, T> {
    /// An entry, its stored hash, its share of the index, and room to grow.
    pub(crate) const ENTRY_BYTES: usize = (size_of::<(K, Entry<A>)>() + 16) * 3 / 2;

    /// The slots in insertion order, or `None` if that is `0..len`.
    pub(crate) fn order(&self) -> Option<Vec<u32>> {
        let sequences = self.entries.values().map(|entry| entry.sequence);
        if sequences.clone().is_sorted() {
            return None;
        }
        let mut order: Vec<(u64, u32)> = sequences.zip(0..).collect();
        order.sort_unstable();
        Some(order.into_iter().map(|(_, slot)| slot).collect())
    }
}

impl<K: Eq + Hash + Clone, A: Copy, T> Dictionary<K, A, T> {
    pub(crate) fn new(properties: &[(K, A)], tag: T, extensible: bool, backoff: u8) -> Self {
        let entries = properties.iter().zip(0..).map(|((key, attributes), sequence)| {
            let attributes = *attributes;
            (key.clone(), Entry { attributes, sequence })
        });
        Self {
            entries: entries.collect(),
            tag,
            extensible,
            marked: false,
            backoff,
            quiet_reads: 0,
            next_sequence: properties.len() as u64,
        }
    }

    /// Fails with the property that has `key`, or with `None` if the dictionary is not extensible.
    #[inline]
    pub(crate) fn add(&mut self, key: K, attributes: A) -> Result<Slot, Option<Property<A>>> {
        let vacant = match self.entries.entry(key) {
            MapEntry::Vacant(vacant) => vacant,
            MapEntry::Occupied(found) => {
                let (slot, attributes) = (Slot::at(found.index()), found.get().attributes);
                return Err(Some(Property { slot, attributes }));
            }
        };
        if !self.extensible {
            return Err(None);
        }
        let slot = Slot::at(vacant.index());
        let sequence = self.next_sequence;
        vacant.insert(Entry { attributes, sequence });
        self.next_sequence += 1;
        self.quiet_reads = 0;
        Ok(slot)
    }

    /// Removes `key`. The entry that was last, at the new length, now has its slot.
    #[inline]
    pub(crate) fn remove<Q>(&mut self, key: &Q) -> Option<(Slot, K)>
    where
        Q: Hash + Equivalent<K> + ?Sized,
    {
        let (index, key, _) = self.entries.swap_remove_full(key)?;
        self.quiet_reads = 0;
        // Shrinking to twice the length, at an eighth, keeps add and remove amortised O(1).
        let len = self.entries.len();
        if self.entries.capacity() / 8 > len.max(8) {
            self.entries.shrink_to(len * 2);
        }
        Some((Slot::at(index), key))
    }
}
