//! Printing objects, which may hold themselves, or nest deeper than the stack could follow.

use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt;

use crate::{Key, Object};

const DEBUG_DEPTH: usize = 16;

/// Notes, until it is dropped, that an object's values are being visited.
pub(crate) struct Nested<'a>(&'a RefCell<Vec<u32>>);

impl<V, K: Key> Object<V, K> {
    /// `None` if the object is being visited already, or `depth` others are.
    pub(crate) fn enter(&self, depth: usize) -> Option<Nested<'_>> {
        let mut nesting = self.0.realm.nesting.borrow_mut();
        (nesting.len() < depth && !nesting.contains(&self.0.number())).then(|| {
            nesting.push(self.0.number());
            Nested(&self.0.realm.nesting)
        })
    }
}

impl Drop for Nested<'_> {
    fn drop(&mut self) {
        self.0.borrow_mut().pop();
    }
}

/// The own properties, as a map. An object inside itself, or more than 16 deep, prints as `{..}`.
impl<V: fmt::Debug, K: Key + fmt::Debug> fmt::Debug for Object<V, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(_nested) = self.enter(DEBUG_DEPTH) else { return f.write_str("{..}") };
        let (mut map, mut cursor) = (f.debug_map(), self.cursor());
        while let Some((key, slot)) = cursor.advance() {
            self.0.slots.read(slot, |value| map.entry(&key, value));
        }
        map.finish()
    }
}
