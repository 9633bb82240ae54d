//! Objects: making them, their identity and their prototypes.

use alloc::rc::Rc;
use core::cell::RefMut;
use core::hash::{Hash, Hasher};
use core::ptr;

use crate::error::known;
use crate::ic::{AncestorSite, Model, Prototype};
use crate::raw::{Body, Handle};
use crate::shapes::{self, ShapeId, Slot, Storage};
use crate::site::Types;
use crate::{Error, Key, Realm};

/// A counted handle to a map from `K` to `V`, in insertion order, with an optional prototype.
///
/// Like an `Rc<RefCell<_>>` it is one word, changes through `&self`, and is shared by `clone`. Objects
/// are equal if they are the same object. Each operation has a form that takes a key, and a faster one
/// that takes a [`Site`](crate::Site):
///
/// | | By key | By site |
/// |---|---|---|
/// | read, own or inherited | [`lookup`](Self::lookup) | [`load`](Self::load), [`has`](Self::has) |
/// | write, as the prototypes allow | [`assign`](Self::assign) | [`store`](Self::store) |
/// | read an own property | [`get`](Self::get), [`contains_key`](Self::contains_key) | |
/// | write an own property | [`insert`](Self::insert) | [`define`](Self::define) |
/// | remove an own property | [`remove`](Self::remove) | [`delete`](Self::delete) |
///
/// # Re-entry
/// Getters, setters and a value's `Drop` may do anything. Two things panic, as a `RefCell` would, and
/// leave everything usable: changing an object's values from the `Clone` of one of them, or inside
/// [`with`](Self::with); and using a realm from the `Hash`, `Eq`, `Clone` or `Drop` of one of its keys.
pub struct Object<V, K: Key = &'static str>(pub(crate) Handle<V, K>);

impl<V, K: Key> Object<V, K> {
    /// Room for four values, unless they are large.
    const DEFAULT_CAPACITY: usize = if size_of::<V>() <= 64 { 4 } else { 1 };

    /// An object without properties or a prototype.
    #[inline]
    pub fn new(realm: &Realm<V, K>) -> Self {
        Self::with_capacity(realm, Self::DEFAULT_CAPACITY)
    }

    /// An empty object with room for `capacity` values in its own allocation. It can still grow.
    #[inline]
    pub fn with_capacity(realm: &Realm<V, K>, capacity: usize) -> Self {
        Self(Handle::new(&realm.0, None, realm.0.empty, inline(capacity)))
    }

    /// An empty object that inherits from `prototype`, in the same realm.
    pub fn with_prototype(prototype: &Self) -> Self {
        prototype.child(Self::DEFAULT_CAPACITY)
    }

    /// An object with these properties. Unlike `collect`, it shares the shapes of a realm that exists.
    pub fn from_entries(realm: &Realm<V, K>, entries: impl IntoIterator<Item = (K, V)>) -> Self {
        let entries = entries.into_iter();
        let mut object = Self::with_capacity(realm, entries.size_hint().0.max(Self::DEFAULT_CAPACITY));
        object.extend(entries);
        object
    }

    /// The realm that the object belongs to.
    pub fn realm(&self) -> Realm<V, K> {
        Realm(self.0.realm.clone())
    }

    /// The object's shape. Objects that have the same one have the same keys, flags and prototype.
    #[inline]
    pub fn shape(&self) -> ShapeId {
        self.0.shape.get()
    }

    /// The bytes that hold the object and its values. The keys are counted in its realm.
    pub fn memory_usage(&self) -> usize {
        self.0.bytes()
    }

    /// What the object inherits from.
    #[inline]
    pub fn prototype(&self) -> Option<Self> {
        let prototype = self.0.prototype.take();
        let copy = prototype.clone();
        self.0.prototype.set(prototype);
        copy.map(Self)
    }

    /// Changes what the object inherits from.
    ///
    /// # Errors
    /// [`Error::Cycle`], [`Error::ForeignRealm`], and [`Error::NotExtensible`] so that a frozen object
    /// stays as it is.
    pub fn set_prototype(&self, prototype: Option<&Self>) -> Result<(), Error> {
        if prototype.is_some_and(|prototype| !Rc::ptr_eq(&prototype.0.realm, &self.0.realm)) {
            return Err(Error::ForeignRealm);
        }
        let handle = prototype.map(|prototype| prototype.0.clone());
        let mut model = self.model_to_edit();
        if !known(model.shapes().get(self.shape())).is_extensible() {
            return Err(Error::NotExtensible);
        }
        let prototype = prototype.map(|prototype| prototype.pin(&mut model));
        match model.set_prototype(&mut self.storage(), prototype) {
            Err(shapes::Error::Cycle) => return Err(Error::Cycle),
            result => known(result),
        }
        drop(model);
        self.0.prototype.set(handle);
        Ok(())
    }

    /// Whether `ancestor` is anywhere in the object's chain of prototypes. The answer is cached.
    pub fn inherits_from(&self, ancestor: &Self) -> bool {
        let mut model = self.model_to_edit();
        known(model.inherits(&mut AncestorSite::new(), self.shape(), ancestor.shape()))
    }

    pub(crate) fn child(&self, capacity: usize) -> Self {
        let mut model = self.0.realm.model_to_grow();
        let prototype = self.pin(&mut model);
        let root = model.root(Some(prototype), ());
        Self(Handle::new(&self.0.realm, Some(self.0.clone()), root, inline(capacity)))
    }

    pub(crate) fn pin(&self, model: &mut Model<Types<K>>) -> Prototype<u32> {
        known(model.make_prototype(&mut self.storage(), self.0.number()))
    }

    /// The model, for work on this object. Work on a dictionary makes no shared shapes.
    #[inline]
    pub(crate) fn model_to_edit(&self) -> RefMut<'_, Model<Types<K>>> {
        if self.shape().is_dictionary() { self.0.realm.model_mut() } else { self.0.realm.model_to_grow() }
    }

    #[inline]
    pub(crate) fn storage(&self) -> &Body<V, K> {
        &self.0
    }
}

/// Past this, values are not kept in the object's allocation, where their room could never be given back.
const MAX_INLINE: usize = 1024;

#[inline]
pub(crate) fn inline(capacity: usize) -> u16 {
    if capacity <= MAX_INLINE { capacity as u16 } else { 0 }
}

impl<V, K: Key> Storage for &Body<V, K> {
    type Value = V;

    #[inline]
    fn shape(&self) -> ShapeId {
        self.shape.get()
    }

    #[inline]
    fn set_shape(&mut self, shape: ShapeId) {
        self.shape.set(shape);
    }

    #[inline]
    fn push(&mut self, _: Slot, value: V) {
        self.slots.push(value);
    }

    #[inline]
    fn pop(&mut self, _: Slot) -> V {
        self.slots.pop()
    }

    #[inline]
    fn swap(&mut self, a: Slot, b: Slot) {
        self.slots.swap(a, b);
    }
}

/// The first object of a new realm, which [`Object::realm`] gives. Make the others with
/// [`Object::from_entries`], so that they share shapes and can inherit from one another.
impl<V, K: Key> FromIterator<(K, V)> for Object<V, K> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self::from_entries(&Realm::new(), entries)
    }
}

/// Another handle to the same object. [`Object::duplicate`] makes a copy.
impl<V, K: Key> Clone for Object<V, K> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<V, K: Key> PartialEq for Object<V, K> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.storage(), other.storage())
    }
}

impl<V, K: Key> Eq for Object<V, K> {}

impl<V, K: Key> Hash for Object<V, K> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self.storage(), state);
    }
}
