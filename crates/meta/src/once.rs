//! A cell that is filled once, by whichever thread comes first, without `std`.
//!
//! The value is written only by the thread that moves the state from empty to busy, and read only after
//! the state is seen to be full. `cargo loom` checks this very code.

#![allow(unsafe_code)]

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
#[cfg(not(loom))]
use core::{hint::spin_loop, sync::atomic::AtomicU8};

#[cfg(loom)]
use loom::{cell::UnsafeCell, hint::spin_loop, sync::atomic::AtomicU8};

const EMPTY: u8 = 0;
const BUSY: u8 = 1;
const FULL: u8 = 2;

pub(crate) struct Once<T> {
    state: AtomicU8,
    value: UnsafeCell<Option<T>>,
}

// SAFETY: one thread writes the value before any reads it; it may be dropped on another.
unsafe impl<T: Send + Sync> Sync for Once<T> {}

impl<T> core::panic::RefUnwindSafe for Once<T> {}

impl<T> Once<T> {
    #[cfg(not(loom))]
    pub(crate) const fn new() -> Self {
        Self { state: AtomicU8::new(EMPTY), value: UnsafeCell(core::cell::UnsafeCell::new(None)) }
    }

    #[cfg(loom)]
    pub(crate) fn new() -> Self {
        Self { state: AtomicU8::new(EMPTY), value: UnsafeCell::new(None) }
    }

    #[inline]
    pub(crate) fn get(&self) -> Option<&T> {
        // SAFETY: a full cell is not written while it is shared, and the load has acquired its value.
        (self.state.load(Acquire) == FULL).then(|| self.value.with(|value| unsafe { (*value).as_ref() }))?
    }

    /// Waits while another thread fills the cell. If `make` panics, the cell stays empty.
    pub(crate) fn get_or_init(&self, make: impl FnOnce() -> T) -> &T {
        loop {
            if let Some(value) = self.get() {
                return value;
            }
            if self.state.compare_exchange(EMPTY, BUSY, Acquire, Relaxed).is_ok() {
                break;
            }
            spin_loop();
        }
        let mut leave = Leave { state: &self.state, as_state: EMPTY };
        let made = make();
        // SAFETY: this thread has made the cell busy, so no other reads or writes it.
        self.value.with_mut(|value| unsafe { *value = Some(made) });
        leave.as_state = FULL;
        drop(leave);
        self.get().expect("the cell has just been filled")
    }

    /// Takes the value out, and leaves the cell empty.
    pub(crate) fn take(&mut self) -> Option<T> {
        core::mem::replace(self, Self::new()).value.into_inner()
    }
}

struct Leave<'a> {
    state: &'a AtomicU8,
    as_state: u8,
}

impl Drop for Leave<'_> {
    fn drop(&mut self) {
        self.state.store(self.as_state, Release);
    }
}

/// The interface of loom's cell.
#[cfg(not(loom))]
struct UnsafeCell<T>(core::cell::UnsafeCell<T>);

#[cfg(not(loom))]
impl<T> UnsafeCell<T> {
    #[inline]
    fn with<R>(&self, read: impl FnOnce(*const T) -> R) -> R {
        read(self.0.get())
    }

    fn with_mut<R>(&self, write: impl FnOnce(*mut T) -> R) -> R {
        write(self.0.get())
    }

    fn into_inner(self) -> T {
        self.0.into_inner()
    }
}
