//! A fixed number of plain words.

use super::{Cell, Header, Kind, Value};
use crate::Heap;

/// A list of numbers that the collector frees but does not look into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words(Cell);

impl Words {
    /// The number of words.
    #[inline]
    pub fn len(self) -> usize {
        self.0.header().len()
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The word at `index`.
    ///
    /// # Panics
    /// If that is out of bounds.
    #[inline]
    pub fn get(self, index: usize) -> u64 {
        assert!(index < self.len());
        // SAFETY: the index is in bounds.
        unsafe { self.0.0.add(1 + index).read() }
    }

    /// Writes a word.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline]
    pub fn set(self, index: usize, word: u64) {
        assert!(index < self.len());
        // SAFETY: the index is in bounds, and nothing takes the word for a value.
        unsafe { self.0.0.add(1 + index).write(word) }
    }
}

impl From<Words> for Value {
    #[inline]
    fn from(words: Words) -> Self {
        Self::internal(words.0)
    }
}

impl Value {
    /// The list of words, if it is one.
    #[inline]
    pub fn as_words(self) -> Option<Words> {
        self.as_internal(Kind::Words).map(Words)
    }
}

impl Heap {
    /// A list of `len` zeros.
    pub fn words(&mut self, len: u32) -> Words {
        let cell = self.space.allocate(1 + len as usize);
        cell.set_header(Header::sized(Kind::Words, len));
        Words(cell)
    }
}
