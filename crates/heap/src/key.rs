//! Property keys: an array index or an interned string, so that equal keys are equal words.

use crate::{Str, Value};

/// A property key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Key(pub(crate) Value);

impl Key {
    /// The largest array index.
    pub const MAX_INDEX: u32 = u32::MAX - 1;

    /// The key of an array index, which is at most [`Key::MAX_INDEX`].
    #[inline]
    pub fn index(index: u32) -> Self {
        debug_assert!(index <= Self::MAX_INDEX);
        Self(Value::index_key(index))
    }

    /// The index, if the key is one.
    #[inline]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_int().map(i32::cast_unsigned)
    }

    /// The interned string, if the key is not an index.
    #[inline]
    pub fn as_string(self) -> Option<Str> {
        self.0.as_string()
    }

    /// The key as a word that a cell can hold. It is no value for scripts.
    #[inline]
    pub fn stored(self) -> Value {
        self.0
    }

    /// The inverse of [`stored`](Self::stored).
    #[inline]
    pub fn from_stored(stored: Value) -> Self {
        Self(stored)
    }
}
