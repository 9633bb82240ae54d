//! Counted holds on shapes.
//!
//! A shape's count leaves zero either upwards, for a new lease, or for `RETIRED`, in a sweep. Both are
//! one compare-and-swap, so exactly one wins; and a retired count never changes again.

use alloc::sync::Arc;
use core::fmt;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use hashbrown::HashMap;
use hidden_class_shapes::ShapeId;
use rustc_hash::FxBuildHasher;

use super::primitives::AtomicUsize;

/// No count gets here: each lease also holds an `Arc`, which aborts at half of this.
const RETIRED: usize = usize::MAX;
/// The most shapes that a thread remembers having leased. They take about a megabyte.
const REMEMBERED: usize = 1 << 14;

struct Count {
    shape: ShapeId,
    leases: AtomicUsize,
}

type Counts = HashMap<ShapeId, Arc<Count>, FxBuildHasher>;

/// Keeps a shape, and the shapes of its prototypes, through every sweep. It is for hosts without a
/// tracing collector, which keep one in each object.
///
/// It is one word, and any thread may clone or drop it without the lock.
pub struct Lease(Arc<Count>);

impl Lease {
    /// The shape that is held.
    #[inline]
    pub fn shape(&self) -> ShapeId {
        self.0.shape
    }

    /// The caller has a lease or the lock, so no sweep can retire the count meanwhile.
    #[inline]
    fn on(count: &Arc<Count>) -> Self {
        let count = count.clone();
        count.leases.fetch_add(1, Relaxed);
        Self(count)
    }
}

impl Clone for Lease {
    #[inline]
    fn clone(&self) -> Self {
        Self::on(&self.0)
    }
}

impl Drop for Lease {
    #[inline]
    fn drop(&mut self) {
        self.0.leases.fetch_sub(1, Release);
    }
}

impl fmt::Debug for Lease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Lease").field(&self.shape()).finish()
    }
}

/// A table's counts that are not retired. It is under the lock.
#[derive(Default)]
pub(super) struct Ledger(Counts);

impl Ledger {
    pub(super) fn lease(&mut self, shape: ShapeId) -> Lease {
        let new = || Arc::new(Count { shape, leases: AtomicUsize::new(0) });
        Lease::on(self.0.entry(shape).or_insert_with(new))
    }

    /// Retires the counts that are zero, and returns the shapes of the others.
    pub(super) fn retire_unused(&mut self) -> impl Iterator<Item = ShapeId> {
        self.0.retain(|_, count| count.leases.compare_exchange(0, RETIRED, Acquire, Relaxed).is_err());
        self.0.keys().copied()
    }

    pub(super) fn memory_usage(&self) -> usize {
        self.0.len() * 64
    }
}

/// The counts that one thread has used, so that it can use them again without the lock.
#[derive(Default)]
pub(super) struct Recent(Counts);

impl Recent {
    #[inline]
    pub(super) fn lease(&self, shape: ShapeId) -> Option<Lease> {
        let count = self.0.get(&shape)?;
        let mut leases = count.leases.load(Relaxed);
        while leases != RETIRED {
            match count.leases.compare_exchange(leases, leases + 1, Relaxed, Relaxed) {
                Ok(_) => return Some(Lease(count.clone())),
                Err(now) => leases = now,
            }
        }
        None
    }

    /// Leaves dictionaries out: one can be freed without a sweep, and then its count would not say so.
    pub(super) fn remember(&mut self, lease: &Lease) {
        if lease.shape().is_dictionary() {
            return;
        }
        if self.0.len() >= REMEMBERED {
            self.0.retain(|_, count| count.leases.load(Relaxed) != RETIRED);
            if self.0.len() > REMEMBERED / 2 {
                self.0.clear();
            }
        }
        self.0.insert(lease.shape(), lease.0.clone());
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn a_thread_remembers_a_bounded_number_of_counts() {
        let (mut ledger, mut recent) = (Ledger::default(), Recent::default());
        let mut shapes = hidden_class_shapes::Shapes::<(), (), usize>::new();
        for tag in 0..4 * REMEMBERED {
            let shape = shapes.root(tag);
            recent.remember(&ledger.lease(shape));
            assert!(recent.0.len() <= REMEMBERED && recent.lease(shape).is_some());
            if tag < 2 * REMEMBERED {
                assert_eq!(ledger.retire_unused().count(), 0);
                assert!(recent.lease(shape).is_none());
            }
        }
    }
}
