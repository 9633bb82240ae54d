//! Finding one text in another, in linear time, by searching their bytes.

use std::borrow::Cow;
use std::cell::OnceCell;

use hidden_class_heap::Units;
use memchr::memmem;

/// How often to look for the pattern's first unit, and compare there, before preparing a real search.
const QUICK_TRIES: usize = 8;
/// How many matches at odd bytes to pass over, each at the cost of the whole pattern, before going by units.
const MAX_ODD_MATCHES: usize = 8;

#[inline]
pub(super) fn occurs_at(text: Units<'_>, pattern: Units<'_>, start: usize) -> bool {
    let end = start + pattern.len();
    end <= text.len() && text.slice(start..end) == pattern
}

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

    /// The first match that starts at or after `from`.
    #[inline]
    pub(super) fn first(&self, mut from: usize) -> Option<usize> {
        let Some(unit) = self.pattern.get(0) else { return (from <= self.text.len()).then_some(from) };
        let (bytes, width) = self.haystack();
        for _ in 0..if self.searcher.get().is_some() { 0 } else { QUICK_TRIES } {
            // The greater byte is the less likely to be in every unit of wide text.
            from += memchr::memchr((unit as u8).max((unit >> 8) as u8), bytes.get(from * width..)?)?
                >> (width - 1);
            if (width == 1 && unit < 256 && self.pattern.len() == 1)
                || occurs_at(self.text, self.pattern, from)
            {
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
        for _ in 0..MAX_ODD_MATCHES {
            start += searcher.find(bytes.get(start..)?)?;
            if start.is_multiple_of(width) {
                return Some(start / width);
            }
            start += 1;
        }
        let (from, pattern) = (start / width, Vec::from_iter(self.pattern.iter()));
        Some(from + units_before(self.text.slice(from..self.text.len()).iter(), &pattern)?)
    }

    /// The last match that starts at or before `from`.
    pub(super) fn last(&self, from: usize) -> Option<usize> {
        let ((bytes, width), needle) = (self.haystack(), self.needle()?);
        let mut start = from * width;
        for _ in 0..MAX_ODD_MATCHES {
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
        let (last, pattern) = (start / width, Vec::from_iter(self.pattern.iter().rev()));
        Some(last - units_before(self.text.slice(0..last + pattern.len()).iter().rev(), &pattern)?)
    }
}

/// Where a pattern that is not empty first occurs, by the method of Knuth, Morris and Pratt.
#[cold]
fn units_before(mut text: impl Iterator<Item = u16>, pattern: &[u16]) -> Option<usize> {
    // For each start of the pattern, the length of its longest proper end that is a start too.
    let mut borders = vec![0];
    let extend = |borders: &[usize], mut matched: usize, unit| {
        while matched > 0 && pattern[matched] != unit {
            matched = borders[matched - 1];
        }
        matched + usize::from(pattern[matched] == unit)
    };
    for &unit in &pattern[1..] {
        borders.push(extend(&borders, borders[borders.len() - 1], unit));
    }
    let mut matched = 0;
    let last = text.position(|unit| {
        matched = extend(&borders, matched, unit);
        matched == pattern.len()
    })?;
    Some(last + 1 - pattern.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_at_odd_bytes_hide_no_true_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            // Each run of the first unit has, one byte on, a run of the second.
            let mut units =
                |len, odds| Vec::from_iter((0..len).map(|_| if random.u8(..16) < odds { 0x100 } else { 1 }));
            let (text, pattern) = (units(120, 12), units(4, 2));
            let (finder, from) =
                (Finder::new(Units::Utf16(&text), Units::Utf16(&pattern)), random.usize(..=120));
            let starts = (0..text.len()).filter(|&start| text[start..].starts_with(&pattern));
            assert_eq!(finder.first(from), starts.clone().find(|&start| start >= from));
            assert_eq!(finder.last(from), starts.rev().find(|&start| start <= from));
        }
    }

    #[test]
    fn a_million_matches_at_odd_bytes_are_not_each_compared() {
        let (text, pattern) = (vec![0x100; 2_000_000], vec![1; 1_000_000]);
        let finder = Finder::new(Units::Utf16(&text), Units::Utf16(&pattern));
        assert_eq!((finder.first(0), finder.last(text.len())), (None, None));
    }
}
