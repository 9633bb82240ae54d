//! Property keys: an array index, an interned string or a symbol, so that equal keys are equal words.

use crate::{Origin, Str, Symbol, Value};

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

    /// The interned string, if the key is one.
    #[inline]
    pub fn as_string(self) -> Option<Str> {
        self.0.as_string()
    }

    /// The symbol or private name, if the key is one.
    #[inline]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.0.as_symbol()
    }

    /// Whether it is a private name, which reflection never lists.
    #[inline]
    pub fn is_private(self) -> bool {
        self.as_symbol().is_some_and(|symbol| symbol.origin() == Origin::Private)
    }

    /// The key as a word that a cell can hold. For an index, that is no value for scripts.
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

impl From<Symbol> for Key {
    #[inline]
    fn from(symbol: Symbol) -> Self {
        Self(symbol.into())
    }
}
