//! Finding one text in another, in linear time, by searching their bytes.

use std::borrow::Cow;

use hidden_class_heap::Units;
use memchr::memmem;

/// A text, and a pattern of the same width. In wide text, a match at an odd byte is no match.
pub(super) struct Finder<'a> {
    text: &'a [u8],
    /// `None` if it has a unit that the text cannot have.
    pattern: Option<Cow<'a, [u8]>>,
    /// The bytes in a unit.
    width: usize,
}

impl<'a> Finder<'a> {
    /// Both are whole strings, and so no wider than they need be.
    #[inline]
    pub(super) fn new(text: Units<'a>, pattern: Units<'a>) -> Self {
        match (text, pattern) {
            (Units::Latin1(text), Units::Latin1(pattern)) => {
                Self { text, pattern: Some(pattern.into()), width: 1 }
            }
            (Units::Latin1(text), Units::Utf16(_)) => Self { text, pattern: None, width: 1 },
            (Units::Utf16(text), _) => {
                let pattern = pattern.iter().flat_map(u16::to_ne_bytes).collect();
                Self { text: bytemuck::cast_slice(text), pattern: Some(pattern), width: 2 }
            }
        }
    }

    /// The first match that starts at or after `from`.
    #[inline]
    pub(super) fn first(&self, from: usize) -> Option<usize> {
        let (pattern, mut start) = (self.pattern.as_deref()?, from * self.width);
        loop {
            let rest = self.text.get(start..)?;
            start +=
                if let [byte] = *pattern { memchr::memchr(byte, rest) } else { memmem::find(rest, pattern) }?;
            if start.is_multiple_of(self.width) {
                return Some(start / self.width);
            }
            start += 1;
        }
    }

    /// The last match that starts at or before `from`.
    pub(super) fn last(&self, from: usize) -> Option<usize> {
        let (pattern, mut start) = (self.pattern.as_deref()?, from * self.width);
        loop {
            start = memmem::rfind(&self.text[..self.text.len().min(start + pattern.len())], pattern)?;
            if start.is_multiple_of(self.width) {
                return Some(start / self.width);
            }
            start -= 1;
        }
    }
}
