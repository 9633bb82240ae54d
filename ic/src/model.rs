//! The model: a shape table and its caches, changed together.
//!
//! A cached answer rests on a shared shape, which never changes, and on the pinned shapes that the
//! look-up walked. So only a change to a walked, pinned shape withdraws anything.

use alloc::boxed::Box;
use core::fmt;
use core::hash::Hash;

use hidden_class_shapes::{
    Equivalent, Error, Limits, Place, Property, Reference, Removed, ShapeId, Shapes, Slot, Storage,
};

use crate::caches::Caches;
use crate::explain::{Change, Recorder, note_change};
use crate::{Host, Prototype, Tag};

type Removal<K, V> = Result<Option<Removed<K, V>>, Error>;

/// Withdraws the answers about a key that a prototype is about to change, here and in other threads. No method
/// could, since the key may be borrowed from the model's shapes.
macro_rules! withdraw {
    ($model:ident, $key:expr, $change:expr) => {
        #[cfg(feature = "sync")]
        $model.link.announce_key($key);
        $model.caches.invalidate($key);
        note_change(&mut $model.recorder, &$model.shapes, Some($key), $change);
    };
}

/// Whether a model uses its caches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Caching {
    /// It does.
    #[default]
    On,
    /// It fills none, so every look-up misses.
    Off,
    /// It checks each hit that goes through the model against a look-up without caches.
    Verify,
}

/// Reads `on`, `off` or `verify`. The error lists them.
impl core::str::FromStr for Caching {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "on" => Ok(Self::On),
            "off" => Ok(Self::Off),
            "verify" => Ok(Self::Verify),
            _ => Err("expected one of on, off, verify"),
        }
    }
}

/// The settings of a [`Model`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Whether caches are used.
    pub caching: Caching,
    /// When objects become dictionaries.
    pub limits: Limits,
    /// The most answers that the shared tables hold; past it they are evicted. One takes up to about
    /// 100 bytes. Default 524,288.
    pub cached_answers: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { caching: Caching::On, limits: Limits::default(), cached_answers: 1 << 19 }
    }
}

/// The shapes of one VM, with inheritance and caches.
///
/// The methods that change an object are those of [`Shapes`], and fail in the same ways; they also
/// withdraw the cached answers that the change affects.
pub struct Model<H: Host> {
    pub(crate) shapes: Shapes<H::Key, H::Attributes, Tag<H>>,
    pub(crate) caches: Caches<H>,
    pub(crate) caching: Caching,
    pub(crate) epoch: u64,
    /// Rises with each prototype that gets its first heir, and falls faster with each that gets many.
    pub(crate) barren: u16,
    pub(crate) recorder: Option<Box<Recorder<H>>>,
    #[cfg(feature = "sync")]
    pub(crate) link: crate::sync::Link<H>,
}

impl<H: Host> Model<H> {
    /// An empty model with the default options.
    pub fn new() -> Self {
        Self::with_options(Options::default())
    }

    /// An empty model.
    pub fn with_options(options: Options) -> Self {
        let (shapes, caches) = (Shapes::with_limits(options.limits), Caches::new(options.cached_answers));
        Self {
            shapes,
            caches,
            caching: options.caching,
            epoch: 0,
            barren: 0,
            recorder: None,
            #[cfg(feature = "sync")]
            link: crate::sync::Link::NONE,
        }
    }

    /// The shape table, to read.
    #[inline]
    pub fn shapes(&self) -> &Shapes<H::Key, H::Attributes, Tag<H>> {
        &self.shapes
    }

    /// Whether caches are used.
    #[inline]
    pub fn caching(&self) -> Caching {
        self.caching
    }

    /// A number that changes whenever any prototype's keys, attributes or prototype do. It guards a
    /// host's own caches of whole chains, such as lists of inherited keys.
    #[inline]
    pub fn prototype_epoch(&self) -> u64 {
        self.epoch
    }

    /// An estimate, in O(1), of the bytes that the shapes and the shared tables take.
    #[inline]
    pub fn memory_usage(&self) -> usize {
        self.shapes.memory_usage() + self.caches.weight() * 64
    }

    /// The shape of objects that have this prototype and class, and no properties.
    pub fn root(&mut self, prototype: Option<Prototype<H::Object>>, class: H::Class) -> ShapeId {
        self.shapes.root(Tag::new(prototype, class))
    }

    /// The shape that follows `shape` when these properties are added, for objects made complete.
    pub fn with_added<'a>(
        &mut self,
        shape: ShapeId,
        properties: impl IntoIterator<Item = (&'a H::Key, H::Attributes)>,
    ) -> Result<ShapeId, Error>
    where
        H::Key: 'a,
    {
        self.shapes.with_all_added(shape, properties)
    }

    /// Readies an object, whose handle is `handle`, to be inherited from. It gets a shape of its own
    /// for life, so that no cached transition can change it unseen. Calling this again is cheap.
    pub fn make_prototype(
        &mut self,
        object: &mut impl Storage,
        handle: H::Object,
    ) -> Result<Prototype<H::Object>, Error> {
        Ok(Prototype { id: self.shapes.pin(object)?, object: handle })
    }

    /// Gives the object another prototype.
    ///
    /// # Errors
    /// Also [`Error::Cycle`].
    pub fn set_prototype(
        &mut self,
        object: &mut impl Storage,
        prototype: Option<Prototype<H::Object>>,
    ) -> Result<(), Error> {
        let shape = object.shape();
        let old = self.shapes.get(shape)?.tag();
        let tag = Tag::new(prototype, old.class().clone());
        if tag == *old {
            return Ok(());
        }
        let mut ancestor = tag.prototype_id();
        // Only a pinned object can be in a chain; for the others, the first step checks the id.
        while ancestor != ShapeId::NONE {
            if ancestor == shape {
                return Err(Error::Cycle);
            }
            let next = self.shapes.get(ancestor)?.tag().prototype_id();
            ancestor = if shape.is_pinned() { next } else { ShapeId::NONE };
        }
        if self.changes_answers(shape) {
            #[cfg(feature = "sync")]
            self.link.announce_chains();
            self.caches.invalidate_chains();
            note_change(&mut self.recorder, &self.shapes, None, Change::Reparented);
        }
        self.shapes.set_tag(object, tag)
    }

    /// See [`Shapes::add`].
    #[inline]
    pub fn add<S: Storage>(
        &mut self,
        object: &mut S,
        key: H::Key,
        attributes: H::Attributes,
        value: S::Value,
    ) -> Result<Slot, Error> {
        if self.changes_answers(object.shape()) {
            withdraw!(self, &key, Change::Added);
        }
        self.shapes.add(object, key, attributes, value)
    }

    /// Like [`add`](Self::add), for an object that is not extensible and is to stay so. It suits the
    /// properties that a language hides from its programs.
    pub fn add_to_closed<S: Storage>(
        &mut self,
        object: &mut S,
        key: H::Key,
        attributes: H::Attributes,
        value: S::Value,
    ) -> Result<Slot, Error> {
        self.shapes.allow_extensions(object)?;
        let added = self.add(object, key, attributes, value);
        self.prevent_extensions(object).and(added)
    }

    /// See [`Shapes::find_or_add`].
    #[inline]
    pub fn find_or_add<S: Storage>(
        &mut self,
        object: &mut S,
        key: H::Key,
        attributes: H::Attributes,
        value: S::Value,
    ) -> Result<Place<H::Attributes, S::Value>, Error> {
        let shape = object.shape();
        if shape.is_pinned() && self.shapes.get(shape)?.find(&key).is_none() && self.changes_answers(shape) {
            withdraw!(self, &key, Change::Added);
        }
        self.shapes.find_or_add(object, key, attributes, value)
    }

    /// See [`Shapes::remove`].
    #[inline]
    pub fn remove<S, Q>(&mut self, object: &mut S, key: &Q) -> Removal<H::Key, S::Value>
    where
        S: Storage,
        Q: Hash + Equivalent<H::Key> + ?Sized,
    {
        self.remove_if(object, key, |_| true)
    }

    /// See [`Shapes::remove_if`].
    #[inline(always)]
    pub fn remove_if<S, Q>(
        &mut self,
        object: &mut S,
        key: &Q,
        allow: impl Fn(H::Attributes) -> bool,
    ) -> Removal<H::Key, S::Value>
    where
        S: Storage,
        Q: Hash + Equivalent<H::Key> + ?Sized,
    {
        if object.shape().is_pinned() {
            self.remove_from_pinned(object, key, allow)
        } else {
            self.shapes.remove_if(object, key, allow)
        }
    }

    fn remove_from_pinned<S, Q>(
        &mut self,
        object: &mut S,
        key: &Q,
        allow: impl Fn(H::Attributes) -> bool,
    ) -> Removal<H::Key, S::Value>
    where
        S: Storage,
        Q: Hash + Equivalent<H::Key> + ?Sized,
    {
        let shape = object.shape();
        let view = self.shapes.get(shape)?;
        let Some(Property { slot, attributes }) = view.find(key) else { return Ok(None) };
        if !allow(attributes) {
            return Err(Error::Refused);
        }
        self.epoch += 1;
        if !view.tag().walked.get() {
            return self.shapes.remove(object, key);
        }
        // Every key is hashed before anything moves, so a `Hash` that panics leaves no stale answer.
        let key_in = |slot| view.at(slot).map(|(key, _)| key).ok_or(Error::NoSuchSlot);
        let (removed_key, last_key) = (key_in(slot)?, key_in(Slot(view.len() as u32 - 1))?);
        #[cfg(feature = "sync")]
        self.link.announce_key(last_key);
        withdraw!(self, removed_key, Change::Removed);
        self.caches.disturb(last_key);
        let moved = self.caches.inheriting_tables(last_key);
        let removed = self.shapes.remove(object, key)?;
        moved.for_each(|table| table.relocate(shape, slot));
        Ok(removed)
    }

    /// See [`Shapes::set_attributes`].
    pub fn set_attributes(
        &mut self,
        object: &mut impl Storage,
        slot: Slot,
        attributes: H::Attributes,
    ) -> Result<(), Error> {
        if self.changes_answers(object.shape()) {
            let (key, _) = self.shapes.get(object.shape())?.at(slot).ok_or(Error::NoSuchSlot)?;
            withdraw!(self, key, Change::Reconfigured);
        }
        self.shapes.set_attributes(object, slot, attributes)
    }

    /// See [`Shapes::map_attributes`].
    pub fn map_attributes(
        &mut self,
        object: &mut impl Storage,
        change: impl Fn(&H::Key, H::Attributes) -> H::Attributes,
    ) -> Result<(), Error> {
        if self.changes_answers(object.shape()) {
            for (key, _) in self.shapes.get(object.shape())? {
                withdraw!(self, key, Change::Reconfigured);
            }
        }
        self.shapes.map_attributes(object, change)
    }

    /// See [`Shapes::prevent_extensions`].
    pub fn prevent_extensions(&mut self, object: &mut impl Storage) -> Result<(), Error> {
        self.shapes.prevent_extensions(object)
    }

    /// See [`Shapes::make_dictionary`].
    pub fn make_dictionary(&mut self, object: &mut impl Storage) -> Result<(), Error> {
        self.shapes.make_dictionary(object)
    }

    /// See [`Shapes::make_dictionary_because`].
    pub fn make_dictionary_because(
        &mut self,
        object: &mut impl Storage,
        reason: &'static str,
    ) -> Result<(), Error> {
        self.shapes.make_dictionary_because(object, reason)
    }

    /// See [`Shapes::share`].
    pub fn share(&mut self, object: &mut impl Storage) -> Result<(), Error> {
        self.shapes.share(object)
    }

    /// See [`Shapes::share_if_settled`].
    pub fn share_if_settled(&mut self, object: &mut impl Storage) -> bool {
        self.shapes.share_if_settled(object)
    }

    /// Notes a change to the object with this shape, and returns whether answers may rest on it.
    #[inline]
    fn changes_answers(&mut self, shape: ShapeId) -> bool {
        shape.is_pinned() && {
            self.epoch += 1;
            self.shapes.get(shape).is_ok_and(|view| view.tag().walked.get())
        }
    }

    /// See [`Shapes::mark`]. A tag keeps its prototype alive, whose shape must then be marked too.
    /// Caches keep nothing alive; a site's key is the host's to mark.
    pub fn mark(&mut self, shape: ShapeId, visit: impl FnMut(Reference<'_, H::Key, Tag<H>>)) {
        self.shapes.mark(shape, visit);
    }

    /// Frees the shapes that are not marked, and withdraws every answer that names one of them or a
    /// key which `key_is_live` rejects. Returns the number of shapes freed.
    pub fn sweep(&mut self, key_is_live: impl FnMut(&H::Key) -> bool) -> usize {
        #[cfg(feature = "sync")]
        self.link.before_sweep(&mut self.shapes);
        // Answers go first, so that none outlives its shape if dropping a key panics.
        self.caches.purge(key_is_live, |shape| self.shapes.is_marked(shape));
        if let Some(recorder) = &mut self.recorder {
            recorder.tree.before_sweep(&self.shapes);
        }
        let freed = self.shapes.sweep();
        #[cfg(feature = "sync")]
        self.link.after_sweep(&self.shapes);
        freed
    }

    /// See [`Shapes::release`]. Nothing may still inherit from the object.
    pub fn release(&mut self, shape: ShapeId) {
        self.shapes.release(shape);
    }
}

impl<H: Host> Default for Model<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Host> fmt::Debug for Model<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("shapes", &self.shapes)
            .field("caching", &self.caching)
            .finish_non_exhaustive()
    }
}
