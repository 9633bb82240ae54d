//! The flags of properties, and freezing.

use core::hash::Hash;

use crate::error::known;
use crate::shapes::{Attributes, Place};
use crate::{Equivalent, Error, Flags, Key, Object};

impl<V, K: Key> Object<V, K> {
    /// The flags of an own property.
    pub fn flags<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> Option<Flags> {
        self.find(key).map(|found| found.attributes)
    }

    /// Changes the flags of an own property, and returns the old ones, or `None` if there is none.
    ///
    /// # Errors
    /// [`Error::Permanent`].
    pub fn set_flags<Q>(&self, key: &Q, flags: Flags) -> Result<Option<Flags>, Error>
    where
        Q: Hash + Equivalent<K> + ?Sized,
    {
        let mut model = self.model_to_edit();
        let Some(found) = known(model.shapes().get(self.shape())).find(key) else { return Ok(None) };
        if !found.attributes.is_configurable() {
            return Err(Error::Permanent);
        }
        known(model.set_attributes(&mut self.storage(), found.slot, flags));
        Ok(Some(found.attributes))
    }

    /// Sets the value and flags of an own property, writable or not, and returns its old value.
    ///
    /// # Errors
    /// [`Error::Permanent`] and [`Error::NotExtensible`].
    pub fn insert_with_flags(&self, key: K, value: V, flags: Flags) -> Result<Option<V>, Error> {
        self.0.slots.assert_unborrowed();
        let place = self.model_to_edit().find_or_add(&mut self.storage(), key, flags, value);
        match known(place) {
            Place::Added(_) => Ok(None),
            Place::NotExtensible(_) => Err(Error::NotExtensible),
            Place::Found(found, _) if !found.attributes.is_configurable() => Err(Error::Permanent),
            Place::Found(found, value) => {
                if found.attributes != flags {
                    known(self.0.realm.model_mut().set_attributes(&mut self.storage(), found.slot, flags));
                }
                Ok(Some(self.0.slots.replace(found.slot, value)))
            }
        }
    }

    /// Whether properties may be added.
    pub fn is_extensible(&self) -> bool {
        known(self.0.realm.model().shapes().get(self.shape())).is_extensible()
    }

    /// Makes the object refuse new properties, and a new prototype.
    pub fn prevent_extensions(&self) {
        known(self.model_to_edit().prevent_extensions(&mut self.storage()));
    }

    /// Prevents extensions, and makes every property permanent.
    pub fn seal(&self) {
        self.restrict(Flags::sealed);
    }

    /// Seals the object, and makes every property read-only.
    ///
    /// ```
    /// # use hidden_class::{Error, Object, Realm};
    /// let point = Object::from_entries(&Realm::new(), [("x", 1)]);
    /// point.freeze();
    /// assert_eq!(point.insert("x", 2), Err(Error::ReadOnly));
    /// assert_eq!(point.insert("y", 2), Err(Error::NotExtensible));
    /// assert_eq!(point.remove("x"), Err(Error::Permanent));
    /// ```
    pub fn freeze(&self) {
        self.restrict(Flags::frozen);
    }

    /// Whether [`seal`](Self::seal) would change nothing.
    pub fn is_sealed(&self) -> bool {
        self.is_restricted(Flags::sealed)
    }

    /// Whether [`freeze`](Self::freeze) would change nothing.
    pub fn is_frozen(&self) -> bool {
        self.is_restricted(Flags::frozen)
    }

    fn restrict(&self, change: fn(Flags) -> Flags) {
        known(self.model_to_edit().map_attributes(&mut self.storage(), |_, flags| change(flags)));
        self.prevent_extensions();
    }

    fn is_restricted(&self, change: fn(Flags) -> Flags) -> bool {
        let model = self.0.realm.model();
        let view = known(model.shapes().get(self.shape()));
        !view.is_extensible() && view.iter().all(|(_, found)| change(found.attributes) == found.attributes)
    }
}
