//! One thread's caches, and the look-ups that need no lock when they hit.

use alloc::sync::Arc;
use core::fmt;

use hidden_class_shapes::{Error, ShapeId};

use super::guard::{Local, ModelGuard};
use super::journal::flush;
use super::lease::{Lease, Recent};
use super::shared::{Attachment, SharedModel};
use super::version::Version;
use crate::{AncestorSite, Host, Model, Operation, Site, Store, StoreSite};

/// One thread's view of a [`SharedModel`]. Like its sites, it stays on that thread.
///
/// A look-up takes the lock on a miss, for a dictionary that is not a prototype, and once after another
/// thread has changed a prototype or swept. Each fails with [`Error::UnknownShape`] as the model's does.
///
/// The methods of a site alone do not see other threads' changes. Only [`word`](crate::SiteCache::word),
/// [`table_word`](crate::SiteCache::table_word) and [`Probe::slot`](crate::Probe::slot), whose answers are true for ever, may be
/// used without this type.
pub struct ThreadModel<H: Host> {
    version: Arc<Version>,
    local: Local<H>,
    attachment: Attachment<H>,
}

impl<H: Host> ThreadModel<H> {
    pub(super) fn new(attachment: Attachment<H>, version: Arc<Version>, model: Model<H>) -> Self {
        let local = Local { model, recent: Recent::default(), seen: 0, trusted: Version::NEVER };
        Self { version, local, attachment }
    }

    /// The table that this thread is attached to.
    pub fn shared(&self) -> &SharedModel<H> {
        &self.attachment.shared
    }

    /// Waits for the lock, brings this thread's caches up to date, and lends the whole model.
    pub fn lock(&mut self) -> ModelGuard<'_, H> {
        ModelGuard::new(&self.attachment.shared, &mut self.local)
    }

    /// See [`Model::lookup`]. The answer was true at some moment during the call; to use a slot of a
    /// prototype that another thread may be changing, call [`read`](Self::read) or [`write`](Self::write).
    #[inline]
    pub fn lookup<Op: Operation<H>>(&mut self, site: &mut Site<H, Op>, shape: ShapeId) -> Result<Op, Error> {
        if let Some(answer) = self.hit(|_| site.get(shape)) {
            return Ok(answer);
        }
        self.locked(shape, |model| model.lookup(site, shape))
    }

    /// Like [`lookup`](Self::lookup), for a computed key.
    #[inline]
    pub fn lookup_key<Op: Operation<H>>(&mut self, key: &H::Key, shape: ShapeId) -> Result<Op, Error> {
        if let Some(answer) = self.hit(|model| model.cached(key, shape)) {
            return Ok(answer);
        }
        self.locked(shape, |model| model.lookup_key(key, shape))
    }

    /// Passes the answer to `fetch`, and returns what that read, once no prototype changed meanwhile.
    ///
    /// `fetch` runs without the lock, and again if a change overtook it. In a run that is discarded the
    /// slot may be gone or hold another key's value, so `fetch` should only copy the value out, and
    /// not panic. Run a getter afterwards.
    #[inline]
    pub fn read<Op: Operation<H>, R>(
        &mut self,
        site: &mut Site<H, Op>,
        shape: ShapeId,
        mut fetch: impl FnMut(Op) -> R,
    ) -> Result<R, Error> {
        loop {
            let value = fetch(self.lookup(site, shape)?);
            if self.version.is_still(self.local.seen) {
                return Ok(value);
            }
        }
    }

    /// Like [`read`](Self::read), for a computed key.
    #[inline]
    pub fn read_key<Op: Operation<H>, R>(
        &mut self,
        key: &H::Key,
        shape: ShapeId,
        mut fetch: impl FnMut(Op) -> R,
    ) -> Result<R, Error> {
        loop {
            let value = fetch(self.lookup_key(key, shape)?);
            if self.version.is_still(self.local.seen) {
                return Ok(value);
            }
        }
    }

    /// Passes `assign` an answer that it may act on, and returns its result.
    ///
    /// A write cannot be taken back, so if the object is itself a prototype, `assign` runs under the
    /// lock, where no slot moves. It runs once, except that it fetches an inherited setter as in
    /// [`read`](Self::read). Run the setter, or [`lock`](Self::lock) for [`Store::Insert`], afterwards.
    #[inline]
    pub fn write<R>(
        &mut self,
        site: &mut StoreSite<H>,
        shape: ShapeId,
        assign: impl FnMut(Store<H::Object>) -> R,
    ) -> Result<R, Error> {
        if shape.is_pinned() {
            return self.locked(shape, |model| model.lookup(site, shape).map(assign));
        }
        self.write_unpinned(|thread| thread.lookup(site, shape), assign)
    }

    /// Like [`write`](Self::write), for a computed key.
    #[inline]
    pub fn write_key<R>(
        &mut self,
        key: &H::Key,
        shape: ShapeId,
        assign: impl FnMut(Store<H::Object>) -> R,
    ) -> Result<R, Error> {
        if shape.is_pinned() {
            return self.locked(shape, |model| model.lookup_key(key, shape).map(assign));
        }
        self.write_unpinned(|thread| thread.lookup_key(key, shape), assign)
    }

    /// See [`Model::inherits`].
    #[inline]
    pub fn inherits(
        &mut self,
        site: &mut AncestorSite<H>,
        shape: ShapeId,
        prototype: ShapeId,
    ) -> Result<bool, Error> {
        if !prototype.is_pinned() {
            return Ok(false);
        }
        if let Some(answer) = self.hit(|_| site.get(shape, prototype)) {
            return Ok(answer);
        }
        self.locked(shape, |model| model.inherits(site, shape, prototype))
    }

    /// Takes a lease: without the lock, if this thread has lately leased the same shared shape.
    ///
    /// # Errors
    /// [`Error::UnknownShape`] if the shape has been swept. That can befall the target of a transition
    /// just after a look-up named it; look up again.
    #[inline]
    pub fn lease(&mut self, shape: ShapeId) -> Result<Lease, Error> {
        self.local.recent.lease(shape).map_or_else(|| self.lock().lease(shape), Ok)
    }

    /// Probes the caches only if they are up to date: those that are behind may hold dead keys.
    #[inline]
    fn hit<R>(&self, probe: impl FnOnce(&Model<H>) -> Option<R>) -> Option<R> {
        if self.version.get() == self.local.trusted { probe(&self.local.model) } else { None }
    }

    #[cold]
    #[inline(never)]
    fn locked<R>(
        &mut self,
        shape: ShapeId,
        action: impl FnOnce(&mut Model<H>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let mut model = self.lock();
        model.watch(shape)?;
        action(&mut model)
    }

    #[inline]
    fn write_unpinned<R>(
        &mut self,
        mut lookup: impl FnMut(&mut Self) -> Result<Store<H::Object>, Error>,
        mut assign: impl FnMut(Store<H::Object>) -> R,
    ) -> Result<R, Error> {
        loop {
            let answer = lookup(self)?;
            let reads_prototype = matches!(answer, Store::Accessor(Some(_), _));
            let result = assign(answer);
            if !reads_prototype || self.version.is_still(self.local.seen) {
                return Ok(result);
            }
        }
    }
}

impl<H: Host> Drop for ThreadModel<H> {
    /// Sites may outlive this and be used after the next `attach`, when nothing could reach their answers.
    fn drop(&mut self) {
        flush(&mut self.local.model.caches);
    }
}

impl<H: Host> fmt::Debug for ThreadModel<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ThreadModel").field("version", &self.local.seen).finish_non_exhaustive()
    }
}
