//! Interning: one string for each text that is used as a key.
//!
//! The table is weak. Atoms are old from the start, so only a major collection has to sweep it.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::{Flat, Heap, Key, Str, Units};

#[derive(Default)]
pub(crate) struct Atoms {
    table: HashTable<(u64, Flat)>,
    /// Seeded, since scripts and their input choose the text.
    pub(crate) hasher: RandomState,
}

impl Atoms {
    pub(crate) fn retain(&mut self, is_live: impl Fn(Flat) -> bool) {
        self.table.retain(|&mut (_, atom)| is_live(atom));
    }

    /// Equal texts have equal hashes, whatever their widths.
    pub(crate) fn hash(&self, units: Units<'_>) -> u64 {
        match units {
            Units::Latin1(units) => self.hasher.hash_one(units),
            Units::Utf16(wide) => match units.to_latin1() {
                Some(narrow) => self.hasher.hash_one(&*narrow),
                None => self.hasher.hash_one(wide),
            },
        }
    }

    fn find(&self, units: Units<'_>) -> (u64, Option<Key>) {
        let hash = self.hash(units);
        let atom = self.table.find(hash, |(other, atom)| *other == hash && atom.units() == units);
        (hash, atom.map(|&(_, atom)| Key(atom.into())))
    }
}

impl Heap {
    /// The key that a string names. The string remembers it.
    #[inline]
    pub fn intern(&mut self, string: Str) -> Key {
        string.key().unwrap_or_else(|| self.intern_anew(string))
    }

    /// The key with this text.
    pub fn key(&mut self, units: Units<'_>) -> Key {
        self.atoms.find(units).1.unwrap_or_else(|| {
            let string = self.string(units);
            self.intern(string)
        })
    }

    fn intern_anew(&mut self, string: Str) -> Key {
        let flat = self.flatten(string);
        let key = flat.units().to_index().map(Key::index).unwrap_or_else(|| {
            let (hash, known) = self.atoms.find(flat.units());
            known.unwrap_or_else(|| {
                self.atoms.table.insert_unique(hash, (hash, flat), |&(hash, _)| hash);
                Key(flat.into())
            })
        });
        // This also tells a major collection that is under way, which may be past the strings.
        self.tenure(key.stored());
        string.set_key(key);
        Str::from(flat).set_key(key);
        key
    }
}
