//! Holding the lock: the shared table is in this thread's model, whose caches are up to date.

use core::fmt;
use core::ops::{Deref, DerefMut};

use hidden_class_shapes::{Error, Reference, ShapeId};

use super::lease::{Lease, Recent};
use super::primitives::MutexGuard;
use super::shared::{SharedModel, State};
use super::version::Version;
use crate::{Caching, Host, Model, Tag};

/// What one thread keeps between its turns with the lock.
pub(super) struct Local<H: Host> {
    pub(super) model: Model<H>,
    pub(super) recent: Recent,
    /// The version that the caches are true of.
    pub(super) seen: u64,
    /// The version at which a hit may skip the lock: `seen`, unless every hit is to be verified.
    pub(super) trusted: u64,
}

/// The whole [`Model`], for as long as this thread holds the lock. From
/// [`ThreadModel::lock`](super::ThreadModel::lock).
///
/// An answer from it holds until it is dropped or the model is changed. [`Model::sweep`] through it also
/// keeps every shape that has a [`Lease`]. The model must not be replaced by another.
pub struct ModelGuard<'a, H: Host> {
    local: &'a mut Local<H>,
    state: MutexGuard<'a, State<H>>,
}

impl<'a, H: Host> ModelGuard<'a, H> {
    pub(super) fn new(shared: &'a SharedModel<H>, local: &'a mut Local<H>) -> Self {
        let mut state = shared.lock();
        Version::precede_writes();
        // If a key's `Hash` panics here, nothing has been exchanged and the thread is still behind.
        state.link.records().journal.replay(local.seen, &mut local.model.caches);
        state.exchange(&mut local.model);
        Self { local, state }
    }

    /// Takes a lease. A shape that has none may be swept as soon as the guard is dropped.
    ///
    /// # Errors
    /// [`Error::UnknownShape`].
    pub fn lease(&mut self, shape: ShapeId) -> Result<Lease, Error> {
        self.shapes.get(shape)?;
        let lease = self.link.records_mut().ledger.lease(shape);
        self.local.recent.remember(&lease);
        Ok(lease)
    }

    /// Whether the table has doubled since the last sweep. Sweeping whenever it has keeps memory in
    /// proportion to the live shapes, at a constant cost for each shape that is made.
    pub fn has_doubled(&self) -> bool {
        self.link.records().has_doubled(&self.shapes)
    }

    /// Like [`Model::mark`], for all leased shapes and their prototypes. A sweep does this by itself;
    /// a tracing host that also has leases calls it first, to be shown their keys and tags.
    pub fn mark_leased(&mut self, visit: impl FnMut(Reference<'_, H::Key, Tag<H>>)) {
        let model = &mut self.local.model;
        model.link.records_mut().mark_leased(&mut model.shapes, visit);
    }

    /// Has changes announced to the first prototype that a look-up from `shape` reads. The look-up does
    /// so for the later ones, but for this one only if its answer is cached.
    pub(super) fn watch(&self, mut shape: ShapeId) -> Result<(), Error> {
        if shape.is_volatile() {
            shape = self.shapes.get(shape)?.tag().prototype_id();
        }
        if shape.is_pinned() {
            self.walk(shape)?;
        }
        Ok(())
    }
}

impl<H: Host> Drop for ModelGuard<'_, H> {
    fn drop(&mut self) {
        let local = &mut *self.local;
        self.state.exchange(&mut local.model);
        local.seen = self.state.link.latest().unwrap_or(Version::NEVER);
        local.trusted = if local.model.caching == Caching::Verify { Version::NEVER } else { local.seen };
    }
}

impl<H: Host> Deref for ModelGuard<'_, H> {
    type Target = Model<H>;

    #[inline]
    fn deref(&self) -> &Model<H> {
        &self.local.model
    }
}

impl<H: Host> DerefMut for ModelGuard<'_, H> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Model<H> {
        &mut self.local.model
    }
}

impl<H: Host> fmt::Debug for ModelGuard<'_, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.local.model.fmt(f)
    }
}
