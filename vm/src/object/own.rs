//! Own properties, wherever they are kept: among the elements, in a wrapped string, or in the shape.
//!
//! An index is an element if it is plain and the object has room for it there. Otherwise it is a key
//! like any other, and the object is *irregular*.

use hidden_class_heap::{Attributes, Header, Key, Kind, Object, Value, Values};
use hidden_class_shapes::{ShapeId, Slot};

use super::{OWN_SHAPE, Proxy};
use crate::exception::JsResult;
use crate::vm::Vm;

/// An object that gets a computed key when it has this many properties is taken for a map. The reason
/// that is given to `make_dictionary` spells the number out.
pub(super) const COMPUTED_KEYS: usize = 32;
/// The same where the keys are defined, as by JSON text, and so are more likely a record's.
pub(crate) const DEFINED_KEYS: usize = 64;
/// The same for an index, of which a record seldom has many.
const INDEX_KEYS: usize = 8;

/// Where a search through a chain has ended.
pub(super) enum Found {
    Property(Property),
    Proxy(Proxy),
    Nothing,
}

/// A property. The value of an accessor is a list of its getter and its setter, each maybe `undefined`.
#[derive(Clone, Copy)]
pub(crate) struct Property {
    pub(crate) value: Value,
    pub(crate) attributes: Attributes,
}

impl Property {
    #[inline]
    pub(crate) fn has(self, attributes: Attributes) -> bool {
        self.attributes.contains(attributes)
    }

    /// The [`GETTER`](super::GETTER) or [`SETTER`](super::SETTER), if it is an accessor.
    pub(crate) fn accessor(self, which: usize) -> Option<Value> {
        self.value.as_values()?.get(which)
    }
}

/// The value of a computed property, whose slot holds `stored`: an argument that is an alias for a
/// variable has its scope and position there; otherwise it is an array's length.
pub(super) fn computed(holder: Object, stored: Value) -> Value {
    let variable = |(scope, at): (Values, usize)| scope.get(at);
    alias(stored).and_then(variable).unwrap_or_else(|| holder.length().into())
}

fn alias(stored: Value) -> Option<(Values, usize)> {
    let alias = stored.as_values()?;
    Some((alias.get(0)?.as_values()?, alias.get(1)?.as_int()? as usize))
}

impl Vm {
    /// An object's own property, for which a proxy is asked.
    #[inline]
    pub(crate) fn get_own_property(&mut self, object: Object, key: Key) -> JsResult<Option<Property>> {
        match Proxy::for_key(object, key) {
            Some(proxy) => proxy.own_property(self, key),
            None => Ok(self.own_property(object, key)),
        }
    }

    /// Whether `get_own_property` finds anything.
    #[inline]
    pub(crate) fn has_own(&mut self, object: Object, key: Key) -> JsResult<bool> {
        Ok(self.get_own_property(object, key)?.is_some())
    }

    pub(crate) fn own_property(&mut self, object: Object, key: Key) -> Option<Property> {
        if let Some(index) = key.as_index() {
            if let Some(value) = super::elements::element(object, index) {
                return Some(Property { value, attributes: Attributes::PLAIN });
            }
            if !object.is_irregular() {
                return None;
            }
            if let Some(value) = self.wrapped_character(object, index) {
                return Some(Property { value, attributes: Attributes::ENUMERABLE });
            }
        }
        self.wake_for(object, key);
        let found = self.shape_of(object).find(&key)?;
        let stored = object.slot(found.slot);
        let value =
            if found.attributes.contains(Attributes::COMPUTED) { computed(object, stored) } else { stored };
        Some(Property { value, attributes: found.attributes })
    }

    /// The property of an object or else of its prototypes.
    pub(crate) fn find_property(&mut self, object: Object, key: Key) -> Option<Property> {
        match self.search(object, key) {
            Found::Property(property) => Some(property),
            Found::Proxy(_) | Found::Nothing => None,
        }
    }

    /// Walks a chain, without caches, as far as it can be without running a script.
    #[inline]
    pub(super) fn search(&mut self, mut object: Object, key: Key) -> Found {
        loop {
            if let Some(proxy) = Proxy::for_key(object, key) {
                return Found::Proxy(proxy);
            }
            if let Some(property) = self.own_property(object, key) {
                return Found::Property(property);
            }
            let goes_on = key.as_index().is_none() || self.indexed_prototypes;
            let Some(prototype) = goes_on.then(|| self.prototype_of(object)).flatten() else {
                return Found::Nothing;
            };
            object = prototype;
        }
    }

    /// Whether an object has or inherits a property, or else a proxy would be asked.
    #[inline]
    pub(crate) fn may_have(&mut self, object: Object, key: Key) -> bool {
        !matches!(self.search(object, key), Found::Nothing)
    }

    fn wrapped_character(&mut self, object: Object, index: u32) -> Option<Value> {
        self.character_at((object.kind() == Kind::Wrapper).then(|| object.field(0))?, index)
    }

    /// `string[index]`, if it is a string that is long enough.
    pub(super) fn character_at(&mut self, string: Value, index: u32) -> Option<Value> {
        let unit = self.heap.flatten(string.as_string()?).units().get(index as usize)?;
        Some(self.character(unit).into())
    }

    /// Adds a property that the object lacks, and has been found able to take.
    pub(crate) fn add_property(&mut self, object: Object, key: Key, value: Value, attributes: Attributes) {
        self.wake(object);
        let Some(index) = key.as_index() else { return self.add_to_shape(object, key, value, attributes) };
        if object.shape().is_pinned() {
            self.indexed_prototypes = true;
            self.indexed_array_prototypes |=
                [self.realm.array_prototype, self.realm.object_prototype].contains(&object);
        }
        if attributes != Attributes::PLAIN || !self.add_element(object, index, value) {
            object.set_length(object.length().max(index + 1));
            if !object.shape().is_dictionary() && self.shape_of(object).len() >= INDEX_KEYS {
                self.make_dictionary(object, "the object got many sparse or unusual indices");
            }
            object.set_irregular(true);
            self.add_to_shape(object, key, value, attributes);
            self.densify_if_full(object);
        } else if index >= object.length() {
            object.set_length(index + 1);
        }
    }

    #[inline]
    pub(super) fn add_to_shape(&mut self, object: Object, key: Key, value: Value, attributes: Attributes) {
        self.heap.edit(object, |model, slots| model.add(slots, key, attributes, value)).expect(OWN_SHAPE);
    }

    /// `reason` is for [`explain`](crate::explain), where it follows "because".
    pub(crate) fn make_dictionary(&mut self, object: Object, reason: &'static str) {
        self.heap.edit(object, |model, slots| model.make_dictionary_because(slots, reason)).expect(OWN_SHAPE);
    }

    /// Changes a property that the object has, in a way that has been found to be allowed.
    pub(super) fn replace_property(&mut self, object: Object, key: Key, new: Property) {
        let Some(old) = self.shape_of(object).find(&key) else {
            // It is an element, or a character, which cannot change.
            if key.as_index().is_some_and(|index| self.take_element(object, index).is_some()) {
                self.add_property(object, key, new.value, new.attributes);
            }
            return;
        };
        let attributes = self.write_slot(object, old.slot, old.attributes, new);
        if attributes != old.attributes {
            self.heap
                .edit(object, |model, slots| model.set_attributes(slots, old.slot, attributes))
                .expect(OWN_SHAPE);
        }
    }

    /// Returns the attributes that the property should have afterwards.
    fn write_slot(&mut self, object: Object, slot: Slot, old: Attributes, new: Property) -> Attributes {
        let attributes = new.attributes.set(Attributes::WATCHED, old.contains(Attributes::WATCHED));
        if old.contains(Attributes::WATCHED) {
            object.set_instances(&mut self.heap, Header::NONE, ShapeId::NONE);
        }
        if old.contains(Attributes::COMPUTED) {
            let Some((scope, at)) = alias(object.slot(slot)) else {
                // An array's length has been set already. If that is now fixed, appending must check.
                object.set_irregular(object.is_irregular() || !attributes.contains(Attributes::WRITABLE));
                return attributes | Attributes::COMPUTED;
            };
            if !attributes.contains(Attributes::ACCESSOR) {
                scope.set(&mut self.heap, at, new.value);
            }
            if attributes.contains(Attributes::WRITABLE) {
                return attributes | Attributes::COMPUTED;
            }
        }
        object.set_slot(&mut self.heap, slot, new.value);
        attributes.set(Attributes::COMPUTED, false)
    }

    /// Removes a property, if the object has it, whatever its attributes.
    pub(super) fn remove_property(&mut self, object: Object, key: Key) {
        if key.as_index().is_none_or(|index| self.take_element(object, index).is_none()) {
            self.heap.edit(object, |model, slots| model.remove(slots, &key)).expect(OWN_SHAPE);
        }
    }

    /// Makes an argument, if it was passed, an alias for the value at `at` in a scope.
    pub(crate) fn map_argument(&mut self, arguments: Object, index: u32, scope: Value, at: usize) {
        if self.take_element(arguments, index).is_some() {
            // The third value tells it from the pair of an accessor.
            let alias = self.heap.values_from(&[scope, Value::int(at as i32), Value::UNDEFINED]);
            self.add_property(
                arguments,
                Key::index(index),
                alias.into(),
                Attributes::PLAIN | Attributes::COMPUTED,
            );
        }
    }
}
