//! Own-property operations on objects, whichever form their shape has.
//!
//! Each takes the shared transition if there is one, and otherwise edits the object's dictionary,
//! making it first if need be. The table is updated before the storage, and no value is dropped here.

use core::hash::Hash;

use hashbrown::Equivalent;

use crate::dictionary::Dictionary;
use crate::{Attributes, Error, Property, ShapeId, Shapes, Slot, Storage};

/// What [`Shapes::remove`] took out.
#[derive(Debug, PartialEq, Eq)]
pub struct Removed<K, V> {
    /// The property's key.
    pub key: K,
    /// The property's value.
    pub value: V,
    /// The slot that it had. A dictionary moves its last property there; a shared shape moves all
    /// later ones down.
    pub slot: Slot,
}

/// What [`Shapes::find_or_add`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place<A, V> {
    /// It added the property in this slot.
    Added(Slot),
    /// Nothing: the object has this property with the key. Here is the value.
    Found(Property<A>, V),
    /// Nothing: the object takes no new properties. Here is the value.
    NotExtensible(V),
}

/// These do what they are told, whatever the attributes say: refusing to change a read-only property
/// is the caller's rule. Each fails with [`Error::UnknownShape`] for an object of another table.
impl<K: Eq + Hash + Clone, A: Attributes, T: Eq + Hash + Clone> Shapes<K, A, T> {
    /// Adds a property after the others, and returns its slot.
    ///
    /// # Errors
    /// Also [`Error::DuplicateKey`] and [`Error::NotExtensible`].
    #[inline]
    pub fn add<S: Storage>(
        &mut self,
        object: &mut S,
        key: K,
        attributes: A,
        value: S::Value,
    ) -> Result<Slot, Error> {
        let shape = object.shape();
        if !shape.is_dictionary() {
            match self.child(self.node_key(shape)?, &key, attributes) {
                Ok(child) => {
                    let child = &self.nodes[child];
                    let slot = Slot(u32::from(child.len) - 1);
                    object.push(slot, value);
                    object.set_shape(child.id);
                    return Ok(slot);
                }
                Err(Error::NeedsDictionary) => {}
                Err(error) => return Err(error),
            }
        }
        match self.add_to_dictionary(object, key, attributes, value)? {
            Place::Added(slot) => Ok(slot),
            Place::Found(..) => Err(Error::DuplicateKey),
            Place::NotExtensible(_) => Err(Error::NotExtensible),
        }
    }

    /// Adds a property if the object can take it, and otherwise hands the value back. A dictionary is
    /// probed once.
    #[inline]
    pub fn find_or_add<S: Storage>(
        &mut self,
        object: &mut S,
        key: K,
        attributes: A,
        value: S::Value,
    ) -> Result<Place<A, S::Value>, Error> {
        if object.shape().is_dictionary() {
            return self.add_to_dictionary(object, key, attributes, value);
        }
        let view = self.get(object.shape())?;
        match view.find(&key) {
            Some(property) => Ok(Place::Found(property, value)),
            None if !view.is_extensible() => Ok(Place::NotExtensible(value)),
            None => self.add(object, key, attributes, value).map(Place::Added),
        }
    }

    #[inline(always)]
    fn add_to_dictionary<S: Storage>(
        &mut self,
        object: &mut S,
        key: K,
        attributes: A,
        value: S::Value,
    ) -> Result<Place<A, S::Value>, Error> {
        let dictionary = self.dictionary_of(object)?;
        let late = dictionary.marked.then(|| key.clone());
        Ok(match dictionary.add(key, attributes) {
            Ok(slot) => {
                self.dictionary_entries += 1;
                object.push(slot, value);
                if let Some(key) = late {
                    self.late_keys.push(key);
                    object.set_shape(object.shape());
                }
                Place::Added(slot)
            }
            Err(Some(property)) => Place::Found(property, value),
            Err(None) => Place::NotExtensible(value),
        })
    }

    /// Removes a property, if the object has it.
    #[inline]
    pub fn remove<S, Q>(&mut self, object: &mut S, key: &Q) -> Result<Option<Removed<K, S::Value>>, Error>
    where
        S: Storage,
        Q: Hash + Equivalent<K> + ?Sized,
    {
        self.remove_if(object, key, |_| true)
    }

    /// Like [`remove`](Self::remove), if `allow` accepts the property's attributes. A dictionary is
    /// probed once.
    ///
    /// # Errors
    /// Also [`Error::Refused`].
    #[inline(always)]
    pub fn remove_if<S, Q>(
        &mut self,
        object: &mut S,
        key: &Q,
        allow: impl Fn(A) -> bool,
    ) -> Result<Option<Removed<K, S::Value>>, Error>
    where
        S: Storage,
        Q: Hash + Equivalent<K> + ?Sized,
    {
        if !object.shape().is_dictionary() {
            match self.remove_from_shared(object, key, &allow) {
                Err(Error::NeedsDictionary) => {}
                result => return result,
            }
        }
        let dictionary = self.dictionary_of(object)?;
        let (slot, key) = match dictionary.remove(key, allow) {
            Ok(removed) => removed,
            Err(present) => return if present { Err(Error::Refused) } else { Ok(None) },
        };
        let last = Slot(dictionary.entries.len() as u32);
        self.dictionary_entries -= 1;
        Ok(Some(Removed { key, value: object.swap_remove(slot, last), slot }))
    }

    fn remove_from_shared<S, Q>(
        &mut self,
        object: &mut S,
        key: &Q,
        allow: impl Fn(A) -> bool,
    ) -> Result<Option<Removed<K, S::Value>>, Error>
    where
        S: Storage,
        Q: Hash + Equivalent<K> + ?Sized,
    {
        let view = self.get(object.shape())?;
        let Some(Property { slot, attributes }) = view.find(key) else { return Ok(None) };
        if !allow(attributes) {
            return Err(Error::Refused);
        }
        let (last, key) = (Slot::at(view.len() - 1), view.at(slot).ok_or(Error::NoSuchSlot)?.0.clone());
        let target = self.with_removed(object.shape(), slot)?;
        let value = object.remove(slot, last);
        object.set_shape(target);
        Ok(Some(Removed { key, value, slot }))
    }

    /// Changes the attributes of the property in `slot`. It keeps its slot and its place in the order.
    ///
    /// # Errors
    /// Also [`Error::NoSuchSlot`].
    pub fn set_attributes(
        &mut self,
        object: &mut impl Storage,
        slot: Slot,
        attributes: A,
    ) -> Result<(), Error> {
        let shared = self.with_attributes(object.shape(), slot, attributes);
        if let Some(dictionary) = self.move_or_open(object, shared)? {
            let entry = dictionary.entries.get_mut(slot.index());
            entry.ok_or(Error::NoSuchSlot)?.attributes = attributes;
        }
        Ok(())
    }

    /// Changes the attributes of every property. `change` may be asked twice about each.
    pub fn map_attributes(
        &mut self,
        object: &mut impl Storage,
        change: impl Fn(&K, A) -> A,
    ) -> Result<(), Error> {
        let tag = self.get(object.shape())?.tag().clone();
        let shared = self.rebuilt(object.shape(), tag, &change);
        if let Some(dictionary) = self.move_or_open(object, shared)? {
            for entry in &mut dictionary.entries {
                entry.attributes = change(&entry.key, entry.attributes);
            }
        }
        Ok(())
    }

    /// Makes the object refuse new properties. To seal or freeze it, also map its attributes:
    ///
    /// ```
    /// # use hidden_class_shapes::{Error, Flags, Record, Shapes};
    /// # let mut shapes = Shapes::<&str>::new();
    /// # let mut object = Record::new(shapes.root(()));
    /// shapes.map_attributes(&mut object, |_, flags| flags.frozen())?;
    /// shapes.prevent_extensions(&mut object)?;
    /// assert_eq!(shapes.add(&mut object, "x", Flags::PLAIN, 1), Err(Error::NotExtensible));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn prevent_extensions(&mut self, object: &mut impl Storage) -> Result<(), Error> {
        let shared = self.with_extensions_prevented(object.shape());
        if let Some(dictionary) = self.move_or_open(object, shared)? {
            dictionary.extensible = false;
        }
        Ok(())
    }

    /// Undoes [`prevent_extensions`](Self::prevent_extensions).
    pub fn allow_extensions(&mut self, object: &mut impl Storage) -> Result<(), Error> {
        let shared = self.node_key(object.shape()).map(|node| match self.nodes[node] {
            closed if !closed.extensible => self.nodes[closed.parent].id,
            open => open.id,
        });
        if let Some(dictionary) = self.move_or_open(object, shared)? {
            dictionary.extensible = true;
        }
        Ok(())
    }

    /// Gives the object another tag. Its properties keep their slots.
    pub fn set_tag(&mut self, object: &mut impl Storage, tag: T) -> Result<(), Error> {
        let shared = self.rebuilt(object.shape(), tag.clone(), |_, attributes| attributes);
        if let Some(dictionary) = self.move_or_open(object, shared)? {
            dictionary.tag = tag;
            if core::mem::take(&mut dictionary.marked) {
                object.set_shape(object.shape());
            }
        }
        Ok(())
    }

    /// Moves the object to the shared shape if there is one, or else returns its dictionary to edit.
    fn move_or_open(
        &mut self,
        object: &mut impl Storage,
        shared: Result<ShapeId, Error>,
    ) -> Result<Option<&mut Dictionary<K, A, T>>, Error> {
        match shared {
            Ok(shape) => {
                object.set_shape(shape);
                Ok(None)
            }
            Err(Error::NeedsDictionary) => self.dictionary_of(object).map(Some),
            Err(error) => Err(error),
        }
    }
}
