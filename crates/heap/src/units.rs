//! Borrowed text, in either width.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::ops::Range;

/// A run of UTF-16 code units. `Display` shows a lone surrogate as U+FFFD.
#[derive(Clone, Copy, Debug)]
pub enum Units<'a> {
    /// One byte for each.
    Latin1(&'a [u8]),
    /// Two bytes for each.
    Utf16(&'a [u16]),
}

impl<'a> Units<'a> {
    /// The number of units.
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Latin1(units) => units.len(),
            Self::Utf16(units) => units.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The unit at `index`.
    #[inline]
    pub fn get(self, index: usize) -> Option<u16> {
        match self {
            Self::Latin1(units) => units.get(index).map(|&unit| unit.into()),
            Self::Utf16(units) => units.get(index).copied(),
        }
    }

    /// The units in `range`.
    ///
    /// # Panics
    /// If it is out of bounds.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        match self {
            Self::Latin1(units) => Self::Latin1(&units[range]),
            Self::Utf16(units) => Self::Utf16(&units[range]),
        }
    }

    /// Each unit in turn.
    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + Clone + use<'a> {
        let (narrow, wide): (&[u8], &[u16]) = match self {
            Self::Latin1(units) => (units, &[]),
            Self::Utf16(units) => (&[], units),
        };
        narrow.iter().map(|&unit| unit.into()).chain(wide.iter().copied())
    }

    /// The units as bytes, if none is above 255.
    #[inline]
    pub fn to_latin1(self) -> Option<Cow<'a, [u8]>> {
        match self {
            Self::Latin1(units) => Some(units.into()),
            Self::Utf16(units) => units.iter().map(|&unit| u8::try_from(unit).ok()).collect(),
        }
    }

    /// The array index that this is the canonical text of, if any.
    pub fn to_index(self) -> Option<u32> {
        if !(1..=10).contains(&self.len()) || (self.len() > 1 && self.get(0) == Some(b'0'.into())) {
            return None;
        }
        let digit = |unit: u16| char::from_u32(unit.into())?.to_digit(10);
        let index =
            self.iter().try_fold(0_u32, |sum, unit| sum.checked_mul(10)?.checked_add(digit(unit)?))?;
        (index <= crate::Key::MAX_INDEX).then_some(index)
    }
}

impl PartialEq for Units<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Latin1(a), Self::Latin1(b)) => a == b,
            (Self::Utf16(a), Self::Utf16(b)) => a == b,
            (a, b) => a.len() == b.len() && a.iter().eq(b.iter()),
        }
    }
}

impl Eq for Units<'_> {}

impl Ord for Units<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        match (*self, *other) {
            (Self::Latin1(a), Self::Latin1(b)) => a.cmp(b),
            (a, b) => a.iter().cmp(b.iter()),
        }
    }
}

impl PartialOrd for Units<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Units<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Latin1(bytes) = self
            && let Some(ascii) = str::from_utf8(bytes).ok().filter(|text| text.is_ascii())
        {
            return f.write_str(ascii);
        }
        char::decode_utf16(self.iter())
            .try_for_each(|c| f.write_char(c.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}
