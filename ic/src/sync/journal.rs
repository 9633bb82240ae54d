//! The log through which one thread's invalidations reach the others.
//!
//! It has one change for each of the latest versions. A thread that is further behind drops all its
//! answers instead.

use alloc::collections::VecDeque;
use alloc::sync::Arc;

use super::version::Version;
use crate::Host;
use crate::caches::Caches;

/// Bounds the keys that the log keeps alive, and the time for which catching up holds the lock.
const CAPACITY: usize = 1024;

pub(super) enum Change<K> {
    /// A prototype gained, lost, moved or reconfigured this key.
    Key(K),
    /// A prototype was re-parented.
    Chains,
}

pub(super) struct Journal<K> {
    changes: VecDeque<Change<K>>,
    /// The value of `version`, which only the holder of the lock changes.
    latest: u64,
    version: Arc<Version>,
}

impl<K> Journal<K> {
    pub(super) fn new(version: Arc<Version>) -> Self {
        Self { changes: VecDeque::new(), latest: 0, version }
    }

    pub(super) fn latest(&self) -> u64 {
        self.latest
    }

    pub(super) fn record(&mut self, change: Change<K>) {
        if self.changes.len() == CAPACITY {
            self.changes.pop_front();
        }
        self.changes.push_back(change);
        self.advance();
    }

    /// Puts every other thread behind the log, so that none hashes a key that has since died.
    pub(super) fn restart(&mut self) {
        self.changes.clear();
        self.advance();
    }

    fn advance(&mut self) {
        self.latest += 1;
        self.version.advance(self.latest);
    }

    /// Withdraws from `caches` what has changed since the version `seen`. Repeating this is harmless.
    pub(super) fn replay<H: Host<Key = K>>(&self, seen: u64, caches: &mut Caches<H>) {
        let Some(first) = (self.changes.len() as u64).checked_sub(self.latest - seen) else {
            return flush(caches);
        };
        for change in self.changes.range(first as usize..) {
            match change {
                Change::Key(key) => caches.invalidate(key),
                Change::Chains => caches.invalidate_chains(),
            }
        }
    }
}

/// Withdraws every answer that could stop being true. Hashes no key.
pub(super) fn flush<H: Host>(caches: &mut Caches<H>) {
    caches.purge(|_| false, |_| false);
}

#[cfg(all(test, not(loom)))]
mod tests {
    use core::hash::{Hash, Hasher};
    use core::sync::atomic::AtomicBool;
    use core::sync::atomic::Ordering::SeqCst;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::thread;

    use hidden_class_shapes::{Record, Slot};

    use super::*;
    use crate::sync::SharedModel;
    use crate::{Load, LoadSite};

    /// A key that panics if it is hashed while its flag is set.
    #[derive(Clone)]
    struct Fragile(Arc<AtomicBool>);

    impl Hash for Fragile {
        fn hash<S: Hasher>(&self, _: &mut S) {
            assert!(!self.0.load(SeqCst), "the key cannot be hashed");
        }
    }

    impl PartialEq for Fragile {
        fn eq(&self, other: &Self) -> bool {
            Arc::ptr_eq(&self.0, &other.0)
        }
    }

    impl Eq for Fragile {}

    impl Host for Fragile {
        type Key = Self;
        type Attributes = ();
        type Class = ();
        type Object = ();
    }

    #[test]
    fn catching_up_survives_a_panic_and_hashes_no_swept_key() {
        let shared = SharedModel::<Fragile>::new();
        let mut here = shared.attach();
        let mut model = here.lock();
        let mut parent = Record::new(model.root(None, ()));
        let prototype = model.make_prototype(&mut parent, ()).unwrap();
        let child = model.root(Some(prototype), ());
        let _lease = model.lease(child).unwrap();
        drop(model);
        let key = Fragile(Arc::default());
        let mut site = LoadSite::new(key.clone());
        assert_eq!(here.lookup(&mut site, child), Ok(Load::Absent));

        let add = || shared.attach().lock().add(&mut parent, key.clone(), (), ()).unwrap();
        thread::scope(|scope| scope.spawn(add).join().unwrap());
        key.0.store(true, SeqCst);
        assert!(catch_unwind(AssertUnwindSafe(|| drop(here.lock()))).is_err());
        key.0.store(false, SeqCst);
        assert_eq!(here.lookup(&mut site, child), Ok(Load::Inherited((), Slot(0))));

        let collect = || {
            let mut other = shared.attach();
            other.lock().remove(&mut parent, &key).unwrap();
            key.0.store(true, SeqCst);
            other.lock().sweep(|_| false);
        };
        thread::scope(|scope| scope.spawn(collect).join().unwrap());
        drop((site, here.lock()));
        assert_eq!(Arc::strong_count(&key.0), 1);
    }
}
