//! The count of changes to a shared table, and the fences that make it a sequence lock.
//!
//! A reader that sees a value written under the lock also sees every version that came before that
//! write. The count needs no odd phase: a reader that finds it changed takes the lock, and so waits.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::primitives::{AtomicU64, fence};

/// Aligned to a pair of cache lines, which processors fetch together, so that taking the lock or
/// counting a reference does not slow other threads' hits.
#[repr(align(128))]
pub(super) struct Version(AtomicU64);

impl Version {
    /// A number that the count does not reach.
    pub(super) const NEVER: u64 = u64::MAX;

    pub(super) fn new() -> Self {
        Self(AtomicU64::new(0))
    }

    #[inline]
    pub(super) fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    /// Whether all that the caller has read was written before the version after `seen`.
    #[inline]
    pub(super) fn is_still(&self, seen: u64) -> bool {
        fence(Acquire);
        self.get() == seen
    }

    /// Announces a change that the caller, who holds the lock, is about to make.
    pub(super) fn advance(&self, to: u64) {
        self.0.store(to, Relaxed);
        Self::precede_writes();
    }

    /// Orders the versions that this thread knows of before its coming writes. Each new holder of the
    /// lock needs this too: it may overwrite a slot that the last holder gave to another key.
    #[inline]
    pub(super) fn precede_writes() {
        fence(Release);
    }
}
