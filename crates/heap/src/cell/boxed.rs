//! Rust values that the collector owns: a header, a pointer that knows the type, and then the value.

use std::any::Any;
use std::ops::Deref;
use std::ptr::NonNull;

use super::{Cell, Header, Kind, Value};
use crate::{Heap, Tracer};

/// A Rust value that can live in the heap.
pub trait Trace: Any {
    /// Shows the tracer every cell and shape that this keeps alive. Only major collections ask, so
    /// those cells must be [old](Heap::tenure). `Drop` must not touch them.
    fn trace(&self, tracer: &mut Tracer<'_>);

    /// An estimate of the memory that it owns outside the heap, which counts as the heap's.
    fn outside_bytes(&self) -> usize {
        0
    }
}

/// A handle to a Rust value in the heap, which is dropped when the collector finds it dead.
#[repr(transparent)]
pub struct Boxed<T>(NonNull<T>);

const POINTER: usize = 1;
pub(crate) const PAYLOAD: usize = 3;

impl<T: Trace> Boxed<T> {
    /// The handle in `value`, if it is one to a `T`.
    pub fn from_value(value: Value) -> Option<Self> {
        let payload: &dyn Any = value.as_internal(Kind::Boxed)?.payload()?;
        // SAFETY: the type has been checked.
        payload.is::<T>().then(|| unsafe { Self::from_value_unchecked(value) })
    }

    /// # Safety
    /// The value is a `Boxed<T>`.
    #[inline]
    pub unsafe fn from_value_unchecked(value: Value) -> Self {
        // SAFETY: by the contract.
        Self(unsafe { value.to_cell().0.add(PAYLOAD).cast() })
    }
}

impl<T> From<Boxed<T>> for Value {
    #[inline]
    fn from(boxed: Boxed<T>) -> Self {
        // SAFETY: the payload lies at this distance into its cell.
        Self::internal(Cell(unsafe { boxed.0.cast::<u64>().sub(PAYLOAD) }))
    }
}

impl<T> Deref for Boxed<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the cell is live, and its payload is never borrowed mutably.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Clone for Boxed<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Boxed<T> {}

impl Cell {
    /// The Rust value of a boxed cell, until the cell is freed.
    pub(crate) fn payload<'a>(self) -> Option<&'a dyn Trace> {
        // SAFETY: a boxed cell has a pointer to its payload.
        (self.header().kind() == Kind::Boxed).then(|| unsafe { self.pointer().as_ref() })
    }

    /// # Safety
    /// The cell is boxed.
    unsafe fn pointer(self) -> NonNull<dyn Trace> {
        // SAFETY: by the contract.
        unsafe { self.0.add(POINTER).cast().read() }
    }

    /// # Safety
    /// The cell is boxed, and is not used again.
    pub(crate) unsafe fn drop_payload(self) {
        // SAFETY: by the contract.
        unsafe { self.pointer().drop_in_place() }
    }
}

impl Heap {
    /// Moves a Rust value into the heap. Its cell is old from the start.
    pub fn boxed<T: Trace>(&mut self, value: T) -> Boxed<T> {
        const { assert!(align_of::<T>() <= 8) };
        self.note_outside(value.outside_bytes());
        let cell = self.space.allocate(PAYLOAD + size_of::<T>().div_ceil(8));
        // SAFETY: the cell has room for the pointer and the payload, both aligned.
        let payload = unsafe {
            let payload = cell.0.add(PAYLOAD).cast::<T>();
            payload.write(value);
            cell.0.add(POINTER).cast::<NonNull<dyn Trace>>().write(payload);
            payload
        };
        cell.set_header(Header::sized(Kind::Boxed, 0));
        self.space.tenure(cell);
        self.space.boxed.push(cell);
        Boxed(payload)
    }
}
