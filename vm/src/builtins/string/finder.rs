//! Finding one text in another, in linear time, by searching their bytes.

use std::borrow::Cow;
use std::cell::OnceCell;

use hidden_class_heap::Units;
use memchr::memmem;

/// How often to look for the pattern's first unit, and compare there, before preparing a real search.
const QUICK_TRIES: usize = 8;

/// A text and a pattern. In wide text, a match at an odd byte is no match.
pub(super) struct Finder<'a> {
    text: Units<'a>,
    pattern: Units<'a>,
    searcher: OnceCell<Box<memmem::Finder<'static>>>,
}

impl<'a> Finder<'a> {
    /// Both are whole strings, and so no wider than they need be.
    #[inline]
    pub(super) fn new(text: Units<'a>, pattern: Units<'a>) -> Self {
        Self { text, pattern, searcher: OnceCell::new() }
    }

    /// The text's bytes, and how many of them make a unit.
    #[inline]
    fn haystack(&self) -> (&'a [u8], usize) {
        match self.text {
            Units::Latin1(text) => (text, 1),
            Units::Utf16(text) => (bytemuck::cast_slice(text), 2),
        }
    }

    /// The pattern's bytes in the width of the text, unless it has a unit that the text cannot have.
    fn needle(&self) -> Option<Cow<'a, [u8]>> {
        match (self.text, self.pattern) {
            (Units::Latin1(_), pattern) => pattern.to_latin1(),
            (Units::Utf16(_), pattern) => Some(pattern.iter().flat_map(u16::to_ne_bytes).collect()),
        }
    }

    #[inline]
    fn occurs_at(&self, start: usize) -> bool {
        let end = start + self.pattern.len();
        end <= self.text.len() && self.text.slice(start..end) == self.pattern
    }

    /// The first match that starts at or after `from`.
    #[inline]
    pub(super) fn first(&self, mut from: usize) -> Option<usize> {
        let Some(unit) = self.pattern.get(0) else { return (from <= self.text.len()).then_some(from) };
        let (bytes, width) = self.haystack();
        for _ in 0..if self.searcher.get().is_some() { 0 } else { QUICK_TRIES } {
            // The greater byte is the less likely to be in every unit of wide text.
            from += memchr::memchr((unit as u8).max((unit >> 8) as u8), bytes.get(from * width..)?)?
                >> (width - 1);
            if (width == 1 && unit < 256 && self.pattern.len() == 1) || self.occurs_at(from) {
                return Some(from);
            }
            from += 1;
        }
        self.search(from)
    }

    fn search(&self, from: usize) -> Option<usize> {
        if self.searcher.get().is_none() {
            let _ = self.searcher.set(memmem::Finder::new(&self.needle()?).into_owned().into());
        }
        let ((bytes, width), searcher) = (self.haystack(), self.searcher.get()?);
        let mut start = from * width;
        loop {
            start += searcher.find(bytes.get(start..)?)?;
            if start.is_multiple_of(width) {
                return Some(start / width);
            }
            start += 1;
        }
    }

    /// The last match that starts at or before `from`.
    pub(super) fn last(&self, from: usize) -> Option<usize> {
        let ((bytes, width), needle) = (self.haystack(), self.needle()?);
        let mut start = from * width;
        loop {
            let before = &bytes[..bytes.len().min(start + needle.len())];
            start = if let [byte] = *needle {
                memchr::memrchr(byte, before)
            } else {
                memmem::rfind(before, &needle)
            }?;
            if start.is_multiple_of(width) {
                return Some(start / width);
            }
            start -= 1;
        }
    }
}
