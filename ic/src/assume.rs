//! Answers that a JIT folds into machine code.
//!
//! A cache entry can be evicted, and compiled code cannot. So an assumption rests on no entry, but on one
//! counter, which moves whenever a change could have made any assumption false.

use alloc::vec::Vec;
use core::cell::Cell;

use hidden_class_shapes::{Error, ShapeId};

use crate::lookup::answer;
use crate::{Host, Model, Operation};

const FILTER_WORDS: usize = 256;

#[derive(Default)]
pub(crate) struct Assumptions {
    version: Cell<u64>,
    /// One bit for the hash of each key that has been assumed. It is empty until the first.
    filter: Vec<u64>,
}

fn place(hash: u64) -> (usize, u64) {
    ((hash >> 6) as usize % FILTER_WORDS, 1 << (hash % 64))
}

impl Assumptions {
    pub(crate) fn add(&mut self, hash: u64) {
        self.filter.resize(FILTER_WORDS, 0);
        let (word, bit) = place(hash);
        self.filter[word] |= bit;
    }

    /// Notes a change to one key of a prototype.
    #[inline]
    pub(crate) fn disturb(&self, hash: impl FnOnce() -> u64) {
        let assumed = |(word, bit): (usize, u64)| self.filter[word] & bit != 0;
        if !self.filter.is_empty() && assumed(place(hash())) {
            self.disturb_all();
        }
    }

    pub(crate) fn disturb_all(&self) {
        self.version.set(self.version.get() + 1);
    }
}

impl<H: Host> Model<H> {
    /// An answer that holds for as long as the [version](Self::assumptions_version) stays the same, and the
    /// shapes that it names live. There is none if the answer could not be cached, as for a dictionary.
    ///
    /// # Errors
    /// As for [`lookup`](Self::lookup).
    pub fn assume<Op: Operation<H>>(&mut self, key: &H::Key, shape: ShapeId) -> Result<Option<Op>, Error> {
        let fresh = Op::resolve(self, shape, key)?;
        if shape.is_volatile() || !self.admit::<Op>(&fresh)? {
            return Ok(None);
        }
        self.caches.assume(key);
        Ok(Some(answer::<H, Op>(&fresh)))
    }

    /// Like [`assume`](Self::assume), for [`inherits`](Self::inherits).
    ///
    /// # Errors
    /// As for `inherits`.
    pub fn assume_inherits(&mut self, shape: ShapeId, prototype: ShapeId) -> Result<Option<bool>, Error> {
        let inherits = self.has_ancestor(shape, prototype)?;
        Ok((!shape.is_volatile()).then_some(inherits))
    }

    /// A counter that moves when a prototype is re-parented, or changes a key that has been assumed; and now
    /// and then for another key. Compiled code can compare it in place. Once it has moved, assume each answer
    /// again: if they are all the same, the code is still right.
    pub fn assumptions_version(&self) -> &Cell<u64> {
        &self.caches.assumptions.version
    }
}
