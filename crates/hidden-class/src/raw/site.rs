//! A site's cache behind `&self`, with no borrow flag for a hit to test.
//!
//! Code of the user's never runs while there is a reference into the cell: a fill takes the cache out,
//! and a site that is re-entered meanwhile is simply empty.

use core::cell::UnsafeCell;

use crate::Key;
use crate::ic::{Load, Operation, Probe, SiteCache, State, Store};
use crate::shapes::{ShapeId, Slot};
use crate::site::Types;

type Cache<K, Op> = SiteCache<Types<K>, Op>;

pub(crate) struct SiteCell<K: Key, Op>(UnsafeCell<Cache<K, Op>>);

impl<K: Key, Op> SiteCell<K, Op> {
    pub(crate) const fn new() -> Self {
        Self(UnsafeCell::new(SiteCache::new()))
    }

    #[inline(always)]
    fn with<R>(&self, action: impl FnOnce(&mut Cache<K, Op>) -> R) -> R {
        // SAFETY: the type is not `Sync`. Every action is code of this module and of the cache, which
        // holds no key or value, and none lets the reference escape. So this is the only reference.
        action(unsafe { &mut *self.0.get() })
    }

    pub(crate) fn state(&self) -> State {
        self.with(|cache| cache.state())
    }

    #[inline(always)]
    pub(crate) fn probe(&self, shape: ShapeId) -> Probe {
        self.with(
            #[inline(always)]
            |cache| cache.probe(shape),
        )
    }

    /// Makes `first` the cache, unless that has been filled before. Returns whether it did.
    #[inline(always)]
    pub(crate) fn start(&self, first: Cache<K, Op>) -> bool {
        self.with(|cache| cache.is_new().then(|| *cache = first).is_some())
    }

    /// Lends `fill` the cache. If it panics, the site is left empty.
    #[inline(always)]
    pub(crate) fn fill<R>(&self, fill: impl FnOnce(&mut Cache<K, Op>) -> R) -> R {
        let mut taken = self.with(core::mem::take);
        let result = fill(&mut taken);
        self.with(|cache| *cache = taken);
        result
    }
}

impl<K: Key, Op: Operation<Types<K>>> SiteCell<K, Op> {
    #[inline(always)]
    pub(crate) fn get(&self, shape: ShapeId) -> Option<Op> {
        self.with(|cache| cache.get(shape))
    }
}

impl<K: Key> SiteCell<K, Load<u32>> {
    #[inline(always)]
    pub(crate) fn inherited(&self, shape: ShapeId, probe: Probe) -> Option<(u32, Slot)> {
        self.with(
            #[inline(always)]
            |cache| cache.inherited(shape, probe),
        )
    }
}

impl<K: Key> SiteCell<K, Store<u32>> {
    #[inline(always)]
    pub(crate) fn added(&self, shape: ShapeId, probe: Probe) -> Option<(Slot, ShapeId)> {
        self.with(
            #[inline(always)]
            |cache| cache.added(shape, probe),
        )
    }
}
