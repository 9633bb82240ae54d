//! Asking the model: try the cache, and on a miss resolve and fill.
//!
//! No host code runs between the two except `Hash`, `Eq` and `Clone`, while the model is borrowed
//! exclusively. So no invalidation can overtake a fill.

use alloc::rc::Rc;
use core::hash::Hash;

use hidden_class_shapes::{Attributes, Equivalent, Error, Property, ShapeId, Slot};

use crate::answer::INHERITING_OPERATIONS;
use crate::cache::probe;
use crate::entry::{Cached, Entry, WORD_SLOTS, kind};
use crate::resolve::load_entry;
use crate::{Caching, Host, Load, Model, Operation, Site, SiteCache};

/// Each of these fails with [`Error::UnknownShape`] for a shape of another model, or a reclaimed one;
/// and with [`Error::Intercepted`] as [`Host::intercepts`] says.
impl<H: Host> Model<H> {
    /// How to perform the site's operation on an object with this shape.
    ///
    /// The answer holds until the model is next changed or swept.
    ///
    /// # Panics
    /// With [`Caching::Verify`], if a cached answer is wrong.
    #[inline]
    pub fn lookup<Op: Operation<H>>(&mut self, site: &mut Site<H, Op>, shape: ShapeId) -> Result<Op, Error> {
        self.lookup_in(&mut site.cache, &site.key, shape)
    }

    /// Like [`lookup`](Self::lookup), for a site in two parts. A cache that is used with two keys gives
    /// the answers of either.
    #[inline]
    pub fn lookup_in<Op: Operation<H>>(
        &mut self,
        cache: &mut SiteCache<H, Op>,
        key: &H::Key,
        shape: ShapeId,
    ) -> Result<Op, Error> {
        let Some(answer) = cache.get(shape) else { return self.miss(cache, key, shape) };
        if self.caching == Caching::Verify {
            self.verify::<Op>(key, shape, cache.cached(shape))?;
        }
        Ok(answer)
    }

    /// Like [`lookup`](Self::lookup) for a computed key, through the table that the key's
    /// megamorphic sites share.
    #[inline]
    pub fn lookup_key<Op: Operation<H>>(&mut self, key: &H::Key, shape: ShapeId) -> Result<Op, Error> {
        if shape.is_volatile() {
            return self.answer_anew(key, shape);
        }
        let Some(answer) = self.cached(key, shape) else { return self.miss_key(key, shape) };
        if self.caching == Caching::Verify {
            let cached = self.caches.get(key, Op::TABLE).and_then(|table| table.get(shape));
            self.verify::<Op>(key, shape, cached)?;
        }
        Ok(answer)
    }

    /// The answer that [`lookup_key`](Self::lookup_key) has cached, if any.
    #[inline]
    pub fn cached<Op: Operation<H>>(&self, key: &H::Key, shape: ShapeId) -> Option<Op> {
        probe::<H, Op>(self.caches.get(key, Op::TABLE)?, shape)
    }

    /// Like [`lookup`](Self::lookup), and neither reads nor fills any cache.
    #[inline]
    pub fn lookup_uncached<Op: Operation<H>>(&mut self, key: &H::Key, shape: ShapeId) -> Result<Op, Error> {
        Ok(answer::<H, Op>(&Op::resolve(self, shape, key)?))
    }

    /// The answer, without a look at any that is cached for this shape.
    #[inline]
    pub(crate) fn answer_anew<Op: Operation<H>>(
        &mut self,
        key: &H::Key,
        shape: ShapeId,
    ) -> Result<Op, Error> {
        Ok(answer::<H, Op>(&self.resolve_checked::<Op>(key, shape)?))
    }

    #[inline(always)]
    fn resolve_checked<Op: Operation<H>>(
        &mut self,
        key: &H::Key,
        shape: ShapeId,
    ) -> Result<Entry<H::Object>, Error> {
        let fresh = Op::resolve_quickly(self, shape, key)?;
        if self.caching == Caching::Verify {
            self.verify_shortcuts::<Op>(key, shape)?;
        }
        Ok(fresh)
    }

    #[cold]
    fn verify_shortcuts<Op: Operation<H>>(&mut self, key: &H::Key, shape: ShapeId) -> Result<(), Error> {
        let quick = Op::resolve_quickly(self, shape, key)?;
        self.verify::<Op>(key, shape, Some(Cached::Entry(Rc::new(quick))))
    }

    /// Where to read `key`, which may be any borrowed form of a key. It neither reads nor fills any cache.
    #[inline]
    pub fn locate<Q>(&self, key: &Q, shape: ShapeId) -> Result<Load<H::Object>, Error>
    where
        Q: Hash + Equivalent<H::Key> + ?Sized,
    {
        Ok(answer::<H, _>(&load_entry::<H>(shape, self.find_exactly(key, shape)?)))
    }

    /// A short way through a site's first run, which for most code is the only one. If `key` is own data
    /// that was lately found in this shape, it gives the slot and a cache that has it.
    /// [`lookup`](Self::lookup) tries it too.
    #[inline(always)]
    pub fn recall<Op: Operation<H>>(&self, key: &H::Key, shape: ShapeId) -> Option<(Slot, SiteCache<H, Op>)> {
        started(shape, self.caches.recent.get(shape, key)?)
    }

    #[inline(never)]
    fn miss<Op: Operation<H>>(
        &mut self,
        cache: &mut SiteCache<H, Op>,
        key: &H::Key,
        shape: ShapeId,
    ) -> Result<Op, Error> {
        if self.recorder.as_ref().is_some_and(|recorder| !recorder.paused) {
            return self.lookup_recorded(cache, key, shape);
        }
        if shape.is_volatile() {
            return Op::on_dictionary(self, cache, key, shape);
        }
        let first = cache.is_new().then(|| self.recall(key, shape).or_else(|| self.first_fill(key, shape)));
        match first.flatten().and_then(|(slot, filled)| Some((Op::own(slot)?, filled))) {
            Some((answer, filled)) => {
                *cache = filled;
                Ok(answer)
            }
            None => self.fill(cache, key, shape),
        }
    }

    #[inline]
    fn first_fill<Op: Operation<H>>(
        &mut self,
        key: &H::Key,
        shape: ShapeId,
    ) -> Option<(Slot, SiteCache<H, Op>)> {
        if shape.is_dictionary() || self.caching == Caching::Off {
            return None;
        }
        let own = self.shapes.get(shape).ok()?.find(key).filter(|own| u64::from(own.slot.0) < WORD_SLOTS)?;
        if self.caching == Caching::On && self.recorder.is_none() {
            self.caches.recent.note(shape, key, own);
        }
        started(shape, own)
    }

    #[inline(always)]
    fn fill<Op: Operation<H>>(
        &mut self,
        cache: &mut SiteCache<H, Op>,
        key: &H::Key,
        shape: ShapeId,
    ) -> Result<Op, Error> {
        let fresh = self.resolve_checked::<Op>(key, shape)?;
        let answer = answer::<H, Op>(&fresh);
        if !cache.is_crowded() || self.caches.draws_lot() {
            self.keep(cache, key, fresh)?;
        }
        Ok(answer)
    }

    #[inline(never)]
    fn keep<Op: Operation<H>>(
        &mut self,
        cache: &mut SiteCache<H, Op>,
        key: &H::Key,
        fresh: Entry<H::Object>,
    ) -> Result<(), Error> {
        let shape = fresh.shape();
        if self.admit::<Op>(&fresh)? {
            let is_live = |shape| self.shapes.contains(shape);
            if cache.is_full(is_live) {
                let (_, table) = self.caches.insert(key, Op::TABLE, fresh);
                cache.use_table(table.clone());
            } else {
                // A word needs no invalidation, so code that runs once allocates nothing for it.
                let word = fresh.word_slot().map(Cached::Word);
                let cached = word.unwrap_or_else(|| self.caches.insert(key, Op::TABLE, fresh).0);
                cache.record(shape, cached, is_live);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn miss_key<Op: Operation<H>>(&mut self, key: &H::Key, shape: ShapeId) -> Result<Op, Error> {
        let fresh = self.resolve_checked::<Op>(key, shape)?;
        let answer = answer::<H, Op>(&fresh);
        if self.admit::<Op>(&fresh)? && self.caches.seen_before(key) {
            self.caches.insert(key, Op::TABLE, fresh);
        }
        Ok(answer)
    }

    /// Whether an answer may be cached. A pinned receiver is watched from then on, as a prototype is;
    /// that protects only loads and stores.
    #[inline]
    pub(crate) fn admit<Op: Operation<H>>(&self, fresh: &Entry<H::Object>) -> Result<bool, Error> {
        if self.caching == Caching::Off || fresh.kind() == kind::EDIT {
            return Ok(false);
        }
        if !fresh.shape().is_pinned() {
            return Ok(true);
        }
        if Op::TABLE >= INHERITING_OPERATIONS {
            return Ok(false);
        }
        self.walk(fresh.shape()).map(|_| true)
    }

    #[cold]
    fn verify<Op: Operation<H>>(
        &mut self,
        key: &H::Key,
        shape: ShapeId,
        cached: Option<Cached<H::Object>>,
    ) -> Result<(), Error> {
        let fresh = Op::resolve(self, shape, key)?;
        let agrees = cached.is_some_and(|cached| cached.agrees_with(&fresh));
        assert!(agrees, "stale cache: for {shape:?} the answer is now {:?}", fresh.summary());
        Ok(())
    }

    /// A dictionary probes itself, and the rest of the look-up is cached under its prototype's id.
    #[inline]
    pub(crate) fn load_from_dictionary(
        &mut self,
        cache: &mut SiteCache<H, Load<H::Object>>,
        key: &H::Key,
        shape: ShapeId,
    ) -> Result<Load<H::Object>, Error> {
        let view = self.shapes.get(shape)?;
        if let Some(own) = view.find(key) {
            return Ok(if own.attributes.is_accessor() {
                Load::Accessor(None, own.slot)
            } else {
                Load::Own(own.slot)
            });
        }
        let Some(prototype) = view.tag().pass()?.prototype().cloned() else { return Ok(Load::Absent) };
        Ok(match self.lookup_in(cache, key, prototype.id)? {
            Load::Own(slot) => Load::Inherited(prototype.object, slot),
            Load::Accessor(None, slot) => Load::Accessor(Some(prototype.object), slot),
            inherited => inherited,
        })
    }
}

#[inline(always)]
fn started<H: Host, Op: Operation<H>>(
    shape: ShapeId,
    own: Property<H::Attributes>,
) -> Option<(Slot, SiteCache<H, Op>)> {
    Op::is_direct(own.attributes).then(|| (own.slot, SiteCache::of(shape, own.slot)))
}

#[inline]
pub(crate) fn answer<H: Host, Op: Operation<H>>(fresh: &Entry<H::Object>) -> Op {
    Op::decode(fresh.kind(), fresh).expect("an operation decodes what it resolves")
}
