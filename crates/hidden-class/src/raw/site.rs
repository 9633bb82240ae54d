//! A `RefCell` around a site, whose hits read the borrow flag and do not write it.

use core::cell::RefCell;

use crate::Key;
use crate::ic::{Operation, Probe, Site};
use crate::shapes::ShapeId;
use crate::site::Types;

pub(crate) struct SiteCell<K: Key, Op>(pub(crate) RefCell<Site<Types<K>, Op>>);

/// A site that is being filled has no answers.
impl<K: Key, Op: Operation<Types<K>>> SiteCell<K, Op> {
    #[inline(always)]
    pub(crate) fn probe(&self, shape: ShapeId) -> Option<Probe> {
        // SAFETY: the reference ends here, and a probe runs no code of the user's that could borrow the site.
        Some(unsafe { self.0.try_borrow_unguarded() }.ok()?.probe(shape))
    }

    #[inline(always)]
    pub(crate) fn answer(&self, shape: ShapeId, probe: Probe) -> Option<Op> {
        // SAFETY: as in `probe`. The only value that is cloned is a `u32`.
        unsafe { self.0.try_borrow_unguarded() }.ok()?.follow(shape, probe)
    }
}
