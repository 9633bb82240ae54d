//! Defining properties from descriptors, and locking objects.

use hidden_class_heap::{Attributes, Key, Kind, Object, Value};
use hidden_class_ic::Define;

use super::own::COMPUTED_KEYS;
use super::{GETTER, OWN_SHAPE, Property, SETTER};
use crate::exception::JsResult;
use crate::vm::Vm;

/// What to change about a property. It has no `get` or `set` together with a `value` or `writable`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Descriptor {
    pub(crate) value: Option<Value>,
    pub(crate) get: Option<Value>,
    pub(crate) set: Option<Value>,
    pub(crate) writable: Option<bool>,
    pub(crate) enumerable: Option<bool>,
    pub(crate) configurable: Option<bool>,
}

impl Descriptor {
    /// The whole of a data property.
    pub(crate) fn data(value: Value, attributes: Attributes) -> Self {
        let [writable, enumerable, configurable] =
            [Attributes::WRITABLE, Attributes::ENUMERABLE, Attributes::CONFIGURABLE]
                .map(|flag| Some(attributes.contains(flag)));
        Self { value: Some(value), writable, enumerable, configurable, ..Self::default() }
    }

    pub(crate) fn is_accessor(&self) -> bool {
        self.get.or(self.set).is_some()
    }

    pub(crate) fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }
}

/// How far an object is locked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Integrity {
    NotExtensible,
    Sealed,
    Frozen,
}

impl Vm {
    /// Defines a property, or throws a `TypeError` that says why not.
    pub(crate) fn define_property(
        &mut self,
        object: Object,
        key: Key,
        descriptor: &Descriptor,
    ) -> JsResult<()> {
        if self.try_define_property(object, key, descriptor)? {
            return Ok(());
        }
        let name = self.show_key(key);
        Err(match self.own_property(object, key) {
            Some(_) => self.type_error(format_args!("Cannot redefine property: {name}")),
            None => self.type_error(format_args!("Cannot define property {name}, object is not extensible")),
        })
    }

    /// Defines a property if that is allowed, and returns whether it was.
    pub(crate) fn try_define_property(
        &mut self,
        object: Object,
        key: Key,
        descriptor: &Descriptor,
    ) -> JsResult<bool> {
        self.wake(object);
        let mut descriptor = *descriptor;
        let mut new_length = None;
        if let Some(value) =
            descriptor.value.filter(|_| object.kind() == Kind::Array && key == self.names.length)
        {
            new_length = Some(self.to_array_length(value)?);
            descriptor.value = new_length.map(Value::from);
        }
        let Some(current) = self.own_property(object, key) else {
            let allowed = self.is_extensible(object) && !self.is_past_fixed_length(object, key);
            if allowed {
                let new = self
                    .merge(Property { value: Value::UNDEFINED, attributes: Attributes::NONE }, &descriptor);
                self.add_property(object, key, new.value, new.attributes);
            }
            return Ok(allowed);
        };
        if !self.allows(current, &descriptor) {
            return Ok(false);
        }
        let complete = new_length.is_none_or(|length| self.resize_array(object, length));
        let new = self.merge(current, &descriptor);
        self.replace_property(object, key, new);
        Ok(complete)
    }

    /// Makes a plain property under a key that was computed, or throws a `TypeError`.
    pub(crate) fn create_property(&mut self, object: Object, key: Key, value: Value) -> JsResult<()> {
        if key.as_index().is_some() {
            return self.define_property(object, key, &Descriptor::data(value, Attributes::PLAIN));
        }
        self.wake(object);
        let answer = match self.heap.model.lookup_key(&key, object.shape()).expect(OWN_SHAPE) {
            Define::Add(slot, _) if slot.index() >= COMPUTED_KEYS * 2 => {
                self.make_dictionary(object);
                Define::Insert
            }
            answer => answer,
        };
        self.finish_define(answer, object, key, value)
    }

    #[inline]
    pub(crate) fn finish_define(
        &mut self,
        answer: Define,
        object: Object,
        key: Key,
        value: Value,
    ) -> JsResult<()> {
        match answer {
            Define::Own(slot) => object.set_slot(&mut self.heap, slot, value),
            Define::Add(slot, shape) => {
                object.set_slot(&mut self.heap, slot, value);
                object.set_shape(shape);
            }
            Define::Insert => self.add_to_shape(object, key, value, Attributes::PLAIN),
            Define::Conflict(_) | Define::NotExtensible => {
                return self.define_property(object, key, &Descriptor::data(value, Attributes::PLAIN));
            }
        }
        Ok(())
    }

    fn is_past_fixed_length(&mut self, object: Object, key: Key) -> bool {
        object.kind() == Kind::Array
            && object.is_irregular()
            && key.as_index().is_some_and(|index| index >= object.length())
            && self
                .own_property(object, self.names.length)
                .is_some_and(|p| !p.attributes.contains(Attributes::WRITABLE))
    }

    fn allows(&mut self, current: Property, change: &Descriptor) -> bool {
        let has = |flag| current.attributes.contains(flag);
        if has(Attributes::CONFIGURABLE) {
            return true;
        }
        let keeps = |new: Option<Value>, which| new.is_none() || new == current.accessor(which);
        change.configurable != Some(true)
            && change.enumerable != Some(!has(Attributes::ENUMERABLE))
            && if has(Attributes::ACCESSOR) {
                !change.is_data() && keeps(change.get, GETTER) && keeps(change.set, SETTER)
            } else {
                !change.is_accessor()
                    && (has(Attributes::WRITABLE)
                        || (change.writable != Some(true)
                            && change.value.is_none_or(|value| self.same_value(value, current.value))))
            }
    }

    fn merge(&mut self, current: Property, change: &Descriptor) -> Property {
        let was_accessor = current.attributes.contains(Attributes::ACCESSOR);
        let accessor = change.is_accessor() || (was_accessor && !change.is_data());
        let value = if accessor {
            let half =
                |new: Option<Value>, which| new.or(current.accessor(which)).unwrap_or(Value::UNDEFINED);
            self.heap.values_from(&[half(change.get, GETTER), half(change.set, SETTER)]).into()
        } else {
            change.value.unwrap_or(if was_accessor { Value::UNDEFINED } else { current.value })
        };
        let flags = [
            (Attributes::ACCESSOR, Some(accessor)),
            (Attributes::WRITABLE, if accessor { Some(false) } else { change.writable }),
            (Attributes::ENUMERABLE, change.enumerable),
            (Attributes::CONFIGURABLE, change.configurable),
        ];
        let attributes = flags
            .into_iter()
            .fold(current.attributes, |all, (flag, on)| on.map_or(all, |on| all.set(flag, on)));
        Property { value, attributes }
    }

    /// `Object.preventExtensions`, `seal` or `freeze`.
    pub(crate) fn lock(&mut self, object: Object, level: Integrity) {
        self.wake(object);
        self.sparsify(object);
        if level == Integrity::Frozen && object.kind() == Kind::Arguments {
            // Arguments that are aliases keep the values that they have now.
            for key in self.own_keys(object, false).iter().map(Key::from_stored) {
                if let Some(Property { value, attributes }) = self.own_property(object, key) {
                    self.replace_property(
                        object,
                        key,
                        Property { value, attributes: attributes.set(Attributes::WRITABLE, false) },
                    );
                }
            }
        }
        let lost = match level {
            Integrity::NotExtensible => Attributes::NONE,
            Integrity::Sealed => Attributes::CONFIGURABLE,
            Integrity::Frozen => Attributes::CONFIGURABLE | Attributes::WRITABLE,
        };
        let locked = self.heap.edit(object, |model, slots| {
            model.map_attributes(slots, |key, attributes| {
                if key.is_private() { attributes } else { attributes.set(lost, false) }
            })?;
            model.prevent_extensions(slots)
        });
        locked.expect(OWN_SHAPE);
    }

    /// Whether an object is locked at least this far.
    pub(crate) fn is_locked(&self, object: Object, level: Integrity) -> bool {
        let holds = |attributes: Attributes| {
            !attributes.contains(Attributes::CONFIGURABLE)
                && (level == Integrity::Sealed || !attributes.contains(Attributes::WRITABLE))
        };
        // An object that is not extensible is awake, and has no elements.
        let shape = self.shape_of(object);
        !shape.is_extensible()
            && (level == Integrity::NotExtensible
                || shape.iter().all(|(key, p)| key.is_private() || holds(p.attributes)))
    }
}
