//! Typed handles to cells, and the layout of each kind.
//!
//! A cell is a header word and then more words, zeroed at allocation; zero is a valid [`Value`]. Every
//! handle points to a live cell of its kind: constructors see to that, and the contract of
//! [`Heap::collect`](crate::Heap::collect) keeps it so.

#![allow(unsafe_code)]

pub(crate) mod boxed;
pub(crate) mod header;
pub(crate) mod instance;
mod kind;
pub(crate) mod object;
mod part;
pub(crate) mod string;
mod symbol;
pub(crate) mod value;
mod values;
mod words;

use std::ops::Range;
use std::ptr::NonNull;

pub use boxed::{Boxed, Trace};
pub use header::{Class, Header};
pub use instance::{ClassNumber, Instance};
pub use kind::Kind;
pub use object::{Object, Slots};
pub use string::{Flat, Str};
pub use symbol::{Origin, Symbol};
pub use value::{Value, Variant};
pub use values::Values;
pub use words::Words;

/// A live cell of any kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Cell(NonNull<u64>);

impl Cell {
    /// # Safety
    /// A live cell starts at `address`.
    #[inline]
    pub(crate) unsafe fn at(address: usize) -> Self {
        // SAFETY: no cell is at address zero.
        Self(unsafe { NonNull::new_unchecked(address as *mut u64) })
    }

    #[inline]
    pub(crate) fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline]
    pub(crate) fn header(self) -> Header {
        // SAFETY: every cell has a header.
        Header(unsafe { self.0.read() })
    }

    #[inline]
    fn set_header(self, header: Header) {
        // SAFETY: as above.
        unsafe { self.0.write(header.0) }
    }

    /// # Safety
    /// The cell has a word `index`, which holds a value.
    #[inline]
    pub(crate) unsafe fn get(self, index: usize) -> Value {
        // SAFETY: by the contract.
        unsafe { self.0.add(index).cast().read() }
    }

    /// # Safety
    /// The cell has a word `index`, for a value; and the cell does not need the barrier, or the
    /// value is no unmarked cell.
    #[inline]
    unsafe fn put(self, index: usize, value: Value) {
        // SAFETY: by the contract.
        unsafe { self.0.add(index).cast().write(value) }
    }

    /// Writes a word unless that needs the write barrier, and returns whether it did.
    ///
    /// # Safety
    /// The cell has a word `index`, for a value.
    #[inline]
    unsafe fn try_set(self, index: usize, value: Value) -> bool {
        let free = !value.is_cell() || !self.needs_barrier();
        if free {
            // SAFETY: by the contract, and the test above.
            unsafe { self.put(index, value) };
        }
        free
    }

    /// # Safety
    /// The cell has a word `index`, for a value.
    #[inline]
    unsafe fn set(self, index: usize, value: Value, space: &mut crate::memory::Space) {
        if value.is_cell() && self.needs_barrier() {
            space.remember(self, index..index + 1);
        }
        // SAFETY: by the contract; the barrier has run.
        unsafe { self.put(index, value) }
    }

    /// The words that hold values.
    #[inline]
    pub(crate) fn value_words(self) -> Range<usize> {
        let header = self.header();
        // The two common cases come first, ahead of a jump that would often be mispredicted.
        if header.kind() >= Kind::Plain {
            return 1..1 + usize::from(header.capacity().max(1)) + header.kind().fields();
        } else if header.kind() == Kind::Values {
            return 1..1 + header.len();
        }
        1..match header.kind() {
            Kind::Latin1 | Kind::Utf16 if header.0 & header::SLICE != 0 => 3,
            Kind::Latin1 | Kind::Utf16 | Kind::Symbol => 2,
            Kind::Instance => 3,
            Kind::Rope => 4,
            _ => 1,
        }
    }
}
