//! The letters after a pattern.

use std::fmt::{self, Write};

use crate::Error;

/// By bit.
const LETTERS: &[u8; 8] = b"dgimsuvy";

/// A set of flags. `Display` gives their letters in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u8);

impl Flags {
    /// `d`
    pub const INDICES: Self = Self(1);
    /// `g`
    pub const GLOBAL: Self = Self(1 << 1);
    /// `i`
    pub const IGNORE_CASE: Self = Self(1 << 2);
    /// `m`
    pub const MULTILINE: Self = Self(1 << 3);
    /// `s`
    pub const DOT_ALL: Self = Self(1 << 4);
    /// `u`
    pub const UNICODE: Self = Self(1 << 5);
    /// `v`
    pub const UNICODE_SETS: Self = Self(1 << 6);
    /// `y`
    pub const STICKY: Self = Self(1 << 7);

    /// The flags that these code units name.
    ///
    /// # Errors
    /// If one is unknown or repeated, or there are both `u` and `v`.
    pub fn parse(letters: impl IntoIterator<Item = u16>) -> Result<Self, Error> {
        let flags = letters.into_iter().try_fold(Self(0), |flags, unit| {
            let flag = Self(1 << LETTERS.iter().position(|&letter| unit == letter.into())?);
            (!flags.has(flag)).then_some(Self(flags.0 | flag.0))
        });
        flags.filter(|flags| !(flags.has(Self::UNICODE) && flags.has(Self::UNICODE_SETS))).ok_or(Error::Flags)
    }

    /// Whether this flag is set.
    #[inline]
    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    pub(crate) fn without(self, flag: Self) -> Self {
        Self(self.0 & !flag.0)
    }

    /// Those that decide what a class matches.
    pub(crate) fn for_characters(self) -> Self {
        Self(self.0 & (Self::IGNORE_CASE.0 | Self::DOT_ALL.0 | Self::UNICODE.0 | Self::UNICODE_SETS.0))
    }

    /// Whether a surrogate pair is one character.
    #[inline]
    pub fn by_code_point(self) -> bool {
        self.has(Self::UNICODE) || self.has(Self::UNICODE_SETS)
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..8).filter(|bit| self.0 >> bit & 1 != 0).try_for_each(|bit| f.write_char(LETTERS[bit].into()))
    }
}
