//! An object as a map: its own properties, by key.

use core::hash::Hash;

use crate::error::known;
use crate::shapes::{self, Attributes, Place, Property};
use crate::{Equivalent, Error, Flags, Key, Object};

/// These ignore the prototypes, and treat the value of an accessor as any other.
impl<V, K: Key> Object<V, K> {
    /// The number of own properties.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.slots.len()
    }

    /// Whether there are no own properties.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the object itself has `key`.
    #[inline]
    pub fn contains_key<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> bool {
        self.find(key).is_some()
    }

    /// A clone of the value of an own property. `key` may be any borrowed form of a key.
    ///
    /// ```
    /// # use hidden_class::{Object, Realm};
    /// let point = Object::from_entries(&Realm::new(), [(String::from("x"), 1.5)]);
    /// assert_eq!(point.get("x"), Some(1.5));
    /// ```
    #[inline]
    pub fn get<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> Option<V>
    where
        V: Clone,
    {
        self.with(key, V::clone)
    }

    /// Lends the value of an own property to `read`, which must not change this object's values.
    #[inline]
    pub fn with<Q, R>(&self, key: &Q, read: impl FnOnce(&V) -> R) -> Option<R>
    where
        Q: Hash + Equivalent<K> + ?Sized,
    {
        Some(self.0.slots.read(self.find(key)?.slot, read))
    }

    /// Sets an own property, and returns its old value. One that exists keeps its flags and its place.
    ///
    /// # Errors
    /// [`Error::ReadOnly`], [`Error::Accessor`] and [`Error::NotExtensible`].
    #[inline]
    pub fn insert(&self, key: K, value: V) -> Result<Option<V>, Error> {
        self.0.slots.assert_unborrowed();
        let place = self.model_to_edit().find_or_add(&mut self.storage(), key, Flags::PLAIN, value);
        match known(place) {
            Place::Added(_) => Ok(None),
            Place::NotExtensible(_) => Err(Error::NotExtensible),
            Place::Found(found, _) if found.attributes.is_accessor() => Err(Error::Accessor),
            Place::Found(found, _) if !found.attributes.is_writable() => Err(Error::ReadOnly),
            Place::Found(found, value) => Ok(Some(self.0.slots.replace(found.slot, value))),
        }
    }

    /// Removes an own property, and returns its value. The others keep their order.
    ///
    /// # Errors
    /// [`Error::Permanent`].
    #[inline]
    pub fn remove<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> Result<Option<V>, Error> {
        self.0.slots.assert_unborrowed();
        let removed = self.model_to_edit().remove_if(&mut self.storage(), key, Flags::is_configurable);
        match removed {
            Err(shapes::Error::Refused) => Err(Error::Permanent),
            removed => Ok(known(removed).map(|removed| removed.value)),
        }
    }

    /// Removes every own property that is configurable. This is a way to break a cycle.
    pub fn clear(&self) {
        // From the back, so that no value has to move.
        self.keys().rev().for_each(|key| drop(self.remove(&key)));
    }

    /// A new object with the same prototype, and clones of the own properties with their flags. It is
    /// extensible even if this one is not.
    pub fn duplicate(&self) -> Self
    where
        V: Clone,
    {
        let copy = match self.prototype() {
            Some(prototype) => prototype.child(self.len()),
            None => Self::with_capacity(&self.realm(), self.len()),
        };
        for key in self.keys() {
            if let Some(Property { slot, attributes }) = self.find(&key) {
                let value = self.0.slots.read(slot, V::clone);
                known(copy.model_to_edit().add(&mut copy.storage(), key, attributes, value));
            }
        }
        copy
    }

    #[inline]
    pub(crate) fn find<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> Option<Property<Flags>> {
        known(self.0.realm.model().shapes().get(self.shape())).find(key)
    }
}

/// Inserts each property, and panics if [`Object::insert`] refuses one.
impl<V, K: Key> Extend<(K, V)> for Object<V, K> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value).unwrap_or_else(|error| panic!("cannot extend an object: {error}"));
        }
    }
}
