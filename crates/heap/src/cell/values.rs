//! A fixed number of values: elements, spilled slots, scopes and temporary lists.

use std::ops::Range;

use super::header::WEAK;
use super::{Cell, Header, Kind, Value};
use crate::Heap;
use crate::memory::Space;

/// A list of values that the collector traces. Unlike a `Vec`, it may be kept across a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Values(pub(super) Cell);

impl Values {
    /// The integer zero, `len` times.
    pub(super) fn zeroed(space: &mut Space, len: usize) -> Self {
        let header = Header::sized(Kind::Values, len.try_into().expect("a list has fewer than 2^32 values"));
        let cell = space.allocate(1 + len);
        cell.set_header(header);
        Self(cell)
    }

    /// # Safety
    /// The value is a list.
    #[inline]
    pub unsafe fn from_value_unchecked(value: Value) -> Self {
        // SAFETY: by the contract.
        Self(unsafe { value.to_cell() })
    }

    /// The cell, if it is a list of [weak pairs](Heap::weak_pairs).
    #[inline]
    pub(crate) fn weak(cell: Cell) -> Option<Self> {
        (cell.header().kind() == Kind::Values && cell.header().0 & WEAK != 0).then_some(Self(cell))
    }

    /// The number of values.
    #[inline]
    pub fn len(self) -> usize {
        self.0.header().len()
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The value at `index`.
    #[inline]
    pub fn get(self, index: usize) -> Option<Value> {
        // SAFETY: the index is in bounds.
        (index < self.len()).then(|| unsafe { self.get_unchecked(index) })
    }

    /// # Safety
    /// `index` is below the length.
    #[inline]
    pub unsafe fn get_unchecked(self, index: usize) -> Value {
        // SAFETY: by the contract.
        unsafe { self.0.get(1 + index) }
    }

    /// Each value in turn, as it is when reached.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone {
        // SAFETY: the length never changes.
        (0..self.len()).map(move |index| unsafe { self.get_unchecked(index) })
    }

    /// Writes a value if `index` is in bounds and the collector need not be told. Returns whether it did.
    #[inline]
    pub fn try_set(self, index: usize, value: Value) -> bool {
        let free = index < self.len() && !(value.is_cell() && self.whole().0.needs_barrier());
        if free {
            // SAFETY: by the tests above.
            unsafe { self.0.put(1 + index, value) };
        }
        free
    }

    /// Runs the write barrier for the values in a range.
    #[inline]
    fn announce(self, space: &mut Space, range: Range<usize>) {
        let (cell, first) = (self.whole().0, 1 + self.0.header().offset());
        if cell.needs_barrier() {
            space.remember(cell, first + range.start..first + range.end);
        }
    }

    /// # Panics
    /// If `index` is out of bounds.
    #[inline]
    pub(super) fn set_in(self, space: &mut Space, index: usize, value: Value) {
        assert!(index < self.len());
        if value.is_cell() {
            self.announce(space, index..index + 1);
        }
        // SAFETY: the index is in bounds, and the barrier has run.
        unsafe { self.0.put(1 + index, value) }
    }

    /// Writes a value.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline]
    pub fn set(self, heap: &mut Heap, index: usize, value: Value) {
        self.set_in(&mut heap.space, index, value);
    }

    /// Copies `range` of `source`, which may be this list, to the values from `to` on.
    ///
    /// # Panics
    /// If either is out of bounds.
    pub fn copy_from(self, heap: &mut Heap, to: usize, source: Self, range: Range<usize>) {
        assert!(range.start <= range.end && range.end <= source.len());
        assert!(to <= self.len() && range.len() <= self.len() - to);
        self.announce(&mut heap.space, to..to + range.len());
        // SAFETY: both ranges are in bounds, and the barrier has run.
        unsafe { source.0.0.add(1 + range.start).copy_to(self.0.0.add(1 + to), range.len()) }
    }

    /// Overwrites the first values.
    ///
    /// # Panics
    /// If there are fewer.
    #[inline]
    pub fn write(self, heap: &mut Heap, values: &[Value]) {
        assert!(values.len() <= self.len());
        self.announce(&mut heap.space, 0..values.len());
        // SAFETY: the indices are in bounds, and the barrier has run.
        values.iter().enumerate().for_each(|(index, &value)| unsafe { self.0.put(1 + index, value) });
    }

    /// Fills a new cell of `1 + len` words.
    #[inline]
    fn initialise(cell: Cell, len: u32, mut value: impl FnMut(usize) -> Value) -> Self {
        cell.set_header(Header::sized(Kind::Values, len));
        // SAFETY: the cell is young and long enough.
        (0..len as usize).for_each(|index| unsafe { cell.put(1 + index, value(index)) });
        Self(cell)
    }
}

impl Heap {
    /// A list of `len` values, from a function of the index.
    #[inline]
    pub fn values(&mut self, len: u32, value: impl FnMut(usize) -> Value) -> Values {
        Values::initialise(self.space.allocate(1 + len as usize), len, value)
    }

    /// Like [`values`](Self::values), if there is room at hand. It calls nothing.
    #[inline]
    pub fn try_values(&mut self, len: u32, value: impl FnMut(usize) -> Value) -> Option<Values> {
        Some(Values::initialise(self.space.try_allocate(1 + len as usize)?, len, value))
    }

    /// A list of `len` values: those of `source` in `range`, and then [`Value::EMPTY`].
    ///
    /// # Panics
    /// If the range is out of bounds, or longer than `len`.
    #[inline]
    pub fn values_within(&mut self, source: Values, range: Range<usize>, len: u32) -> Values {
        assert!(range.start <= range.end && range.end <= source.len() && range.len() <= len as usize);
        let cell = self.space.allocate(1 + len as usize);
        cell.set_header(Header::sized(Kind::Values, len));
        // SAFETY: the cell is young and long enough, and the range is in bounds.
        unsafe {
            source.0.0.add(1 + range.start).copy_to_nonoverlapping(cell.0.add(1), range.len());
            (range.len()..len as usize).for_each(|index| cell.put(1 + index, Value::EMPTY));
        }
        Values(cell)
    }

    /// A list of `len` times [`Value::EMPTY`], for keys at the even indices, each followed by its value.
    /// It keeps no key alive, and a value only while its key lives. A major collection empties both
    /// halves of a pair whose key is dead.
    pub fn weak_pairs(&mut self, len: u32) -> Values {
        let list = self.values(len, |_| Value::EMPTY);
        list.0.set_header(Header(list.0.header().0 | WEAK));
        list
    }

    /// A list with the values of a slice.
    pub fn values_from(&mut self, values: &[Value]) -> Values {
        self.values(values.len().try_into().expect("a list has fewer than 2^32 values"), |index| {
            values[index]
        })
    }
}
