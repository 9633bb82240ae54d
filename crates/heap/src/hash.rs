//! Hashing any value, for tables whose keys compare by SameValueZero.

use std::hash::{BuildHasher, Hash, Hasher};

use crate::{Heap, Value};

impl Heap {
    /// A hash that is the same for values that are equal by SameValueZero: numbers by value, strings by
    /// text, instances by class and payload, and the rest by identity. It is seeded for each heap, and
    /// holds for as long as the value lives.
    #[inline]
    pub fn hash(&mut self, value: Value) -> u64 {
        if value.has_identity() || value.as_int().is_some() {
            self.atoms.hasher.hash_one(value)
        } else {
            self.hash_contents(value)
        }
    }

    fn hash_contents(&mut self, mut value: Value) -> u64 {
        let mut hasher = self.atoms.hasher.build_hasher();
        while let Some(instance) = value.as_instance() {
            instance.class().0.hash(&mut hasher);
            value = instance.payload();
        }
        if let Some(string) = value.as_string() {
            let text = self.flatten(string);
            self.atoms.hash(text.units()).hash(&mut hasher);
        } else {
            // Adding zero turns a negative zero positive.
            value.as_number().map_or(value, |number| Value::number(number + 0.0)).hash(&mut hasher);
        }
        hasher.finish()
    }
}
