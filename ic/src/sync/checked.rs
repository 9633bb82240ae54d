//! The primitives under `cfg(loom)`: loom's, with a switch that breaks one of their guarantees.
//!
//! A model that still passes with a guarantee gone does not test it.

use core::cell::Cell;
use core::ops::{Deref, DerefMut};
use core::sync::atomic::Ordering;
use std::sync::{LockResult, PoisonError};

use loom::cell::UnsafeCell;
pub(super) use loom::thread::{ThreadId, current};

/// A guarantee to take away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weakness {
    /// The lock neither excludes nor orders.
    Lock,
    /// Release fences are dropped, and release operations are relaxed.
    Release,
    /// Acquire fences are dropped, and acquire operations are relaxed.
    Acquire,
    /// A compare-and-swap is a load and then a store.
    CompareAndSwap,
}

std::thread_local! {
    /// Loom runs all the threads of a model on its caller's, so models do not disturb each other.
    static WEAKNESS: Cell<Option<Weakness>> = const { Cell::new(None) };
}

/// Sets what is missing in the models that the calling thread runs.
pub fn weaken(weakness: Option<Weakness>) {
    WEAKNESS.set(weakness);
}

fn is_weak(weakness: Weakness) -> bool {
    WEAKNESS.get() == Some(weakness)
}

fn effective(order: Ordering) -> Ordering {
    match order {
        Ordering::Release if is_weak(Weakness::Release) => Ordering::Relaxed,
        Ordering::Acquire if is_weak(Weakness::Acquire) => Ordering::Relaxed,
        order => order,
    }
}

pub(super) fn fence(order: Ordering) {
    if effective(order) != Ordering::Relaxed {
        loom::sync::atomic::fence(order);
    }
}

pub(super) struct AtomicU64(loom::sync::atomic::AtomicU64);

impl AtomicU64 {
    pub(super) fn new(value: u64) -> Self {
        Self(value.into())
    }

    pub(super) fn load(&self, order: Ordering) -> u64 {
        self.0.load(effective(order))
    }

    pub(super) fn store(&self, value: u64, order: Ordering) {
        self.0.store(value, effective(order));
    }
}

pub(super) struct AtomicUsize(loom::sync::atomic::AtomicUsize);

impl AtomicUsize {
    pub(super) fn new(value: usize) -> Self {
        Self(value.into())
    }

    pub(super) fn load(&self, order: Ordering) -> usize {
        self.0.load(effective(order))
    }

    pub(super) fn fetch_add(&self, value: usize, order: Ordering) -> usize {
        self.0.fetch_add(value, effective(order))
    }

    pub(super) fn fetch_sub(&self, value: usize, order: Ordering) -> usize {
        self.0.fetch_sub(value, effective(order))
    }

    pub(super) fn compare_exchange(
        &self,
        old: usize,
        new: usize,
        success: Ordering,
        failure: Ordering,
    ) -> Result<usize, usize> {
        if !is_weak(Weakness::CompareAndSwap) {
            return self.0.compare_exchange(old, new, effective(success), effective(failure));
        }
        let found = self.load(success);
        if found != old {
            return Err(found);
        }
        self.0.store(new, Ordering::Relaxed);
        Ok(found)
    }
}

/// Only `gate` is a lock to loom. The other two stand in for `unsafe`, and are never waited for.
pub(super) struct Mutex<T> {
    gate: loom::sync::Mutex<()>,
    /// Written at each turn with the data, so that loom reports two turns that nothing orders.
    witness: std::sync::Mutex<UnsafeCell<()>>,
    data: std::sync::Mutex<T>,
}

pub(super) struct MutexGuard<'a, T> {
    data: std::sync::MutexGuard<'a, T>,
    _gate: Option<loom::sync::MutexGuard<'a, ()>>,
}

impl<T> Mutex<T> {
    pub(super) fn new(data: T) -> Self {
        Self { gate: loom::sync::Mutex::new(()), witness: UnsafeCell::new(()).into(), data: data.into() }
    }

    pub(super) fn lock(&self) -> LockResult<MutexGuard<'_, T>> {
        let gate =
            (!is_weak(Weakness::Lock)).then(|| self.gate.lock().unwrap_or_else(PoisonError::into_inner));
        self.witness.lock().unwrap_or_else(PoisonError::into_inner).with_mut(|_| ());
        let data = self.data.try_lock().expect("one thread at a time has the data");
        Ok(MutexGuard { data, _gate: gate })
    }
}

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.data
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.data
    }
}
