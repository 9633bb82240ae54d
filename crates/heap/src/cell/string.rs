//! Strings: a header with the length, the key that the text names once that is known, and then the
//! units; or, for a rope, the two halves; or, for a slice, the string that has its units and their
//! address. A string is wide only if some unit needs it, or if it was made from a slice of one that does.

use std::ops::Range;
use std::ptr::NonNull;
use std::slice;

use super::header::{EXTENSIBLE, SLICE, WIDE};
use super::{Cell, Header, Kind, Value};
use crate::{Heap, Key, Units};

/// A JavaScript string.
#[derive(Clone, Copy, Debug)]
pub struct Str(pub(super) Cell);

/// A string whose units lie in one piece. See [`Heap::flatten`].
#[derive(Clone, Copy, Debug)]
pub struct Flat(Cell);

pub(crate) const KEY: usize = 1;
pub(crate) const TEXT: usize = 2;
/// Once a rope has been flattened, this is the result and `RIGHT` is no string.
const LEFT: usize = 2;
const RIGHT: usize = 3;
/// Below this, a copy is no larger than a rope.
const MIN_ROPE_LEN: usize = 17;
/// A slice has the string that it is part of, which is no slice, and the address of its first unit.
const WHOLE: usize = 2;
pub(crate) const START: usize = 3;
const _: () = assert!(LEFT == TEXT && RIGHT == START);
/// Below this, a copy is about as quick as a slice.
const MIN_SLICE_LEN: usize = 64;
/// Below this, a part is copied rather than keep alive more than `MAX_RETAINED` times its own length.
const MAX_COPIED: usize = 2048;
const MAX_RETAINED: usize = 16;
/// A text that is read between appends gets room to grow once it is this long, if the appends since it was last
/// read are no more than these.
const MIN_EXTENSIBLE_LEN: usize = 128;
const MAX_APPENDS: usize = 256;

impl Str {
    /// The most units in a string.
    pub const MAX_LEN: usize = (1 << 30) - 1;

    /// The number of UTF-16 code units.
    #[inline]
    pub fn len(self) -> usize {
        self.0.header().len()
    }

    /// Whether it is the empty string.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The key that it names, if it has been [interned](Heap::intern).
    #[inline]
    pub fn key(self) -> Option<Key> {
        // SAFETY: every string has this word.
        let key = unsafe { self.0.get(KEY) };
        (key != Value::int(0)).then_some(Key(key))
    }

    pub(crate) fn set_key(self, key: Key) {
        // SAFETY: every string has this word, and the atom has been tenured.
        unsafe { self.0.put(KEY, key.0) }
    }

    /// Its units in one piece, unless it is a rope that has not been flattened.
    #[inline]
    pub fn as_flat(self) -> Option<Flat> {
        if self.0.header().kind() != Kind::Rope {
            return Some(Flat(self.0));
        }
        // SAFETY: a rope has both words, and the left is always a string.
        unsafe { self.0.get(RIGHT).as_string().is_none().then(|| Flat(self.0.get(LEFT).to_cell())) }
    }

    /// The halves of a rope that has not been flattened.
    #[inline]
    fn halves(self) -> Option<[Self; 2]> {
        // SAFETY: a rope that is not flat has two strings.
        self.as_flat()
            .is_none()
            .then(|| [LEFT, RIGHT].map(|half| Self(unsafe { self.0.get(half).to_cell() })))
    }

    fn is_wide(self) -> bool {
        self.0.header().kind() == Kind::Utf16 || self.0.header().0 & WIDE != 0
    }
}

impl Flat {
    /// The text.
    #[inline]
    pub fn units(&self) -> Units<'_> {
        let header = self.0.header();
        // SAFETY: the cell has this many units of this width, which never change.
        unsafe {
            let text = self.text();
            if header.kind() == Kind::Latin1 {
                Units::Latin1(slice::from_raw_parts(text.cast().as_ptr(), header.len()))
            } else {
                Units::Utf16(slice::from_raw_parts(text.cast().as_ptr(), header.len()))
            }
        }
    }

    #[inline]
    fn is_slice(self) -> bool {
        self.0.header().0 & SLICE != 0
    }

    #[inline]
    fn text(self) -> NonNull<u8> {
        // SAFETY: a slice has the address, and any other flat string has the units.
        unsafe { if self.is_slice() { self.0.0.add(START).cast().read() } else { self.0.0.add(TEXT).cast() } }
    }

    /// The string that owns its units, which may be itself.
    #[inline]
    fn whole(self) -> Self {
        // SAFETY: a slice has a flat string in this word.
        if self.is_slice() { Self(unsafe { self.0.get(WHOLE).to_cell() }) } else { self }
    }

    fn is_extensible(self) -> bool {
        self.0.header().0 & EXTENSIBLE != 0
    }

    /// Writes units that no string has yet. Narrowing drops the high bytes.
    fn write(self, at: usize, source: Units<'_>) {
        let header = self.0.header();
        assert!(at + source.len() <= header.len());
        // SAFETY: the range is in bounds, and no other string has it yet.
        unsafe {
            let text = self.0.0.add(TEXT);
            let narrow = || slice::from_raw_parts_mut(text.cast::<u8>().as_ptr().add(at), source.len());
            let wide = || slice::from_raw_parts_mut(text.cast::<u16>().as_ptr().add(at), source.len());
            match (header.kind(), source) {
                (Kind::Latin1, Units::Latin1(units)) => narrow().copy_from_slice(units),
                (Kind::Latin1, Units::Utf16(units)) => {
                    narrow().iter_mut().zip(units).for_each(|(to, &u)| *to = u as u8)
                }
                (_, Units::Latin1(units)) => wide().iter_mut().zip(units).for_each(|(to, &u)| *to = u.into()),
                (_, Units::Utf16(units)) => wide().copy_from_slice(units),
            }
        }
    }
}

impl From<Flat> for Str {
    #[inline]
    fn from(flat: Flat) -> Self {
        Self(flat.0)
    }
}

impl Heap {
    fn blank_string(&mut self, len: usize, wide: bool) -> Flat {
        assert!(len <= Str::MAX_LEN, "callers check the length of a string");
        let cell = self.space.allocate(TEXT + (len << u8::from(wide)).div_ceil(8));
        cell.set_header(Header::sized(if wide { Kind::Utf16 } else { Kind::Latin1 }, len as u32));
        Flat(cell)
    }

    /// A new string.
    ///
    /// # Panics
    /// If it is longer than [`Str::MAX_LEN`].
    pub fn string(&mut self, units: Units<'_>) -> Str {
        let wide = matches!(units, Units::Utf16(units) if units.iter().any(|&unit| unit > 0xff));
        let flat = self.blank_string(units.len(), wide);
        flat.write(0, units);
        flat.into()
    }

    /// Part of a string. A large part is not copied.
    ///
    /// # Panics
    /// If the range is out of bounds.
    #[inline]
    pub fn substring(&mut self, string: Flat, range: Range<usize>) -> Str {
        let part = string.units().slice(range.clone());
        if part.len() < MIN_SLICE_LEN
            || part.len() < MAX_COPIED.min(Str::from(string.whole()).len() / MAX_RETAINED)
        {
            return self.string(part);
        }
        self.slice(string, range, 0).into()
    }

    /// The range is in bounds.
    #[inline]
    fn slice(&mut self, string: Flat, range: Range<usize>, flags: u64) -> Flat {
        let width = 1 + usize::from(Str::from(string).is_wide());
        let cell = self.space.allocate(START + 1);
        cell.set_header(Header(
            Header::sized(string.0.header().kind(), range.len() as u32).0 | SLICE | flags,
        ));
        // SAFETY: the cell is young and has these words. The range is in bounds, and cells never move.
        unsafe {
            cell.put(WHOLE, string.whole().into());
            cell.0.add(START).cast().write(string.text().add(range.start * width));
        }
        Flat(cell)
    }

    /// `left + right` in O(1), or `None` if that is longer than [`Str::MAX_LEN`].
    pub fn concat(&mut self, left: Str, right: Str) -> Option<Str> {
        let (len, wide) = (left.len() + right.len(), left.is_wide() || right.is_wide());
        if left.is_empty() || right.is_empty() {
            return Some(if left.is_empty() { right } else { left });
        }
        if let (..MIN_ROPE_LEN, Some(first), Some(second)) = (len, left.as_flat(), right.as_flat()) {
            let flat = self.blank_string(len, wide);
            flat.write(0, first.units());
            flat.write(left.len(), second.units());
            return Some(flat.into());
        }
        (len <= Str::MAX_LEN).then(|| {
            let cell = self.space.allocate(RIGHT + 1);
            cell.set_header(Header(Header::sized(Kind::Rope, len as u32).0 | if wide { WIDE } else { 0 }));
            // SAFETY: the cell is young, and has both words.
            unsafe {
                cell.put(LEFT, left.into());
                cell.put(RIGHT, right.into());
            }
            Str(cell)
        })
    }

    /// The string's units in one piece. A rope is copied once, and keeps the copy.
    #[inline]
    pub fn flatten(&mut self, string: Str) -> Flat {
        string.as_flat().unwrap_or_else(|| self.flatten_rope(string))
    }

    /// Works from the end, so that the ropes that `+=` makes need no stack.
    fn flatten_rope(&mut self, rope: Str) -> Flat {
        let (flat, done) = self.room_for(rope);
        let (mut pending, mut part, mut end) = (Vec::new(), rope, rope.len());
        let mut write = |leaf: Flat| {
            end -= leaf.units().len();
            if end >= done {
                flat.whole().write(end, leaf.units());
            }
        };
        loop {
            while let Some([left, right]) = part.halves() {
                part = left;
                match right.as_flat() {
                    Some(leaf) => write(leaf),
                    None => pending.push(std::mem::replace(&mut part, right)),
                }
            }
            part.as_flat().into_iter().for_each(&mut write);
            let Some(next) = pending.pop() else { break };
            part = next;
        }
        // SAFETY: a rope has both words.
        unsafe {
            rope.0.set(LEFT, flat.into(), &mut self.space);
            rope.0.put(RIGHT, Value::UNDEFINED);
        }
        flat
    }

    /// A string for the units of a rope, and how many of the first it has already.
    ///
    /// A rope that adds a little to one that has been read will likely be added to in turn. It becomes a slice
    /// of a longer string, whose rest the next such rope takes. So reading between appends is not quadratic.
    fn room_for(&mut self, rope: Str) -> (Flat, usize) {
        let (len, wide) = (rope.len(), rope.is_wide());
        let heads = std::iter::successors(Some(rope), |part| Some(part.halves()?[0]));
        let head = heads
            .take(MAX_APPENDS)
            .take_while(|part| part.len() >= MIN_EXTENSIBLE_LEN.max(len / 2))
            .find_map(|part| part.as_flat().filter(|flat| flat.0 != part.0 || flat.is_extensible()));
        let Some(head) = head else { return (self.blank_string(len, wide), 0) };
        let whole = Str::from(head.whole());
        if head.is_extensible() && whole.len() >= len && whole.is_wide() == wide {
            head.0.set_header(Header(head.0.header().0 & !EXTENSIBLE));
            return (self.slice(head.whole(), 0..len, EXTENSIBLE), head.units().len());
        }
        let whole = self.blank_string((len + len / 4).min(Str::MAX_LEN), wide);
        (self.slice(whole, 0..len, EXTENSIBLE), 0)
    }
}
