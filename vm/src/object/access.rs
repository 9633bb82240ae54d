//! Reading, assigning and deleting properties.
//!
//! Each operation asks the model, through a site or by key, and then a `finish_` method acts on the
//! answer. Indices take a path of their own, since elements are not in any shape.

use hidden_class_heap::{Attributes, Key, Kind, Object, Value};
use hidden_class_ic::{Delete, Load, Store};
use hidden_class_shapes::Storage;

use super::own::{COMPUTED_KEYS, computed};
use super::{Descriptor, OWN_SHAPE};
use crate::exception::{JsResult, Thrown};
use crate::vm::Vm;

/// The positions in the list that the slot of an accessor holds.
pub(crate) const GETTER: usize = 0;
pub(crate) const SETTER: usize = 1;

impl Vm {
    /// `object[key]`
    #[inline]
    pub(crate) fn get(&mut self, object: Object, key: Key) -> JsResult {
        match key.as_index().and_then(|index| super::elements::element(object, index)) {
            Some(value) => Ok(value),
            None => self.get_for(object, key, object.into()),
        }
    }

    /// `object[key]`, where a getter sees `receiver` as `this`.
    pub(crate) fn get_for(&mut self, object: Object, key: Key, receiver: Value) -> JsResult {
        if key.as_index().is_some() {
            let Some(property) = self.find_property(object, key) else { return Ok(Value::UNDEFINED) };
            return property
                .accessor(GETTER)
                .map_or(Ok(property.value), |getter| self.call_getter(getter, receiver));
        }
        self.wake_for(object, key);
        let answer = self.heap.model.lookup_key(&key, object.shape()).expect(OWN_SHAPE);
        self.finish_load(answer, object, receiver)
    }

    /// `value[key]`, for any value.
    #[inline]
    pub(crate) fn get_value(&mut self, value: Value, key: Key) -> JsResult {
        if let Some(object) = value.as_object() {
            return self.get(object, key);
        }
        match self.string_property(value, key) {
            Some(own) => Ok(own),
            None => {
                let holder = self.holder_for(value, key, "read")?;
                self.get_for(holder, key, value)
            }
        }
    }

    /// The length or a character of a primitive string.
    pub(crate) fn string_property(&mut self, value: Value, key: Key) -> Option<Value> {
        let length = Value::int(value.as_string()?.len() as i32);
        key.as_index()
            .map_or((key == self.names.length).then_some(length), |index| self.character_at(value, index))
    }

    /// The object in which a look-up on `value` starts. `verb` is for the error if there is none.
    #[inline]
    pub(crate) fn holder_for(&mut self, value: Value, key: Key, verb: &str) -> JsResult<Object> {
        value.as_object().or_else(|| self.prototype_of_primitive(value)).ok_or_else(|| {
            let (value, key) = (self.show(value), self.show_key(key));
            self.type_error(format_args!("Cannot {verb} property '{key}' of {value}"))
        })
    }

    #[inline]
    pub(crate) fn finish_load(&mut self, answer: Load<Object>, object: Object, receiver: Value) -> JsResult {
        match answer {
            Load::Own(slot) => Ok(object.slot(slot)),
            Load::Inherited(holder, slot) => Ok(holder.slot(slot)),
            Load::Absent => Ok(Value::UNDEFINED),
            Load::Accessor(holder, slot) => {
                let holder = holder.unwrap_or(object);
                match accessor(holder.slot(slot), GETTER) {
                    Some(getter) => self.call_getter(getter, receiver),
                    None => Ok(computed(holder, holder.slot(slot))),
                }
            }
        }
    }

    fn call_getter(&mut self, getter: Value, receiver: Value) -> JsResult {
        if getter.is_undefined() { Ok(getter) } else { self.call(getter, receiver, &[]) }
    }

    /// `key in object`
    pub(crate) fn has(&mut self, object: Object, key: Key) -> JsResult<bool> {
        if key.as_index().is_some() {
            return Ok(self.find_property(object, key).is_some());
        }
        self.wake_for(object, key);
        Ok(self.heap.model.lookup_key::<Load<_>>(&key, object.shape()).expect(OWN_SHAPE) != Load::Absent)
    }

    /// `object[key] = value`. If that is refused, strict code gets a `TypeError`.
    pub(crate) fn set(&mut self, object: Object, key: Key, value: Value, strict: bool) -> JsResult<()> {
        if let Some(index) = key.as_index() {
            if self.regular_elements(object).is_none() {
                return self.set_for(object, key, value, object.into(), strict);
            }
            self.add_property(object, Key::index(index), value, Attributes::PLAIN);
            return Ok(());
        }
        self.wake(object);
        let answer = match self.heap.model.lookup_key(&key, object.shape()).expect(OWN_SHAPE) {
            Store::Add(slot, _) if slot.index() >= COMPUTED_KEYS => {
                self.make_dictionary(object);
                Store::Insert
            }
            answer => answer,
        };
        self.finish_store(answer, object, key, value, strict)
    }

    /// `target[key] = value`, for any target.
    #[inline]
    pub(crate) fn set_value(&mut self, target: Value, key: Key, value: Value, strict: bool) -> JsResult<()> {
        if let Some(object) = target.as_object() {
            return self.set(object, key, value, strict);
        }
        self.holder_for(target, key, "set")?;
        let wrapper = self.to_object(target)?;
        self.set_for(wrapper, key, value, target, strict)
    }

    #[inline]
    pub(crate) fn finish_store(
        &mut self,
        answer: Store<Object>,
        object: Object,
        key: Key,
        value: Value,
        strict: bool,
    ) -> JsResult<()> {
        match answer {
            Store::Own(slot) => object.set_slot(&mut self.heap, slot, value),
            Store::Add(slot, shape) => {
                object.set_slot(&mut self.heap, slot, value);
                object.set_shape(shape);
            }
            Store::Insert => self.add_to_shape(object, key, value, Attributes::PLAIN),
            Store::Accessor(holder, slot) => match accessor(holder.unwrap_or(object).slot(slot), SETTER) {
                Some(setter) if !setter.is_undefined() => drop(self.call(setter, object.into(), &[value])?),
                None if holder.is_none()
                    && object.kind() == Kind::Array
                    && !object.is_irregular()
                    && value.as_int() >= Some(0) =>
                {
                    let length = self.to_array_length(value)?;
                    self.resize_array(object, length);
                }
                _ => return self.set_for(object, key, value, object.into(), strict),
            },
            Store::ReadOnly | Store::NotExtensible => {
                return self.set_for(object, key, value, object.into(), strict);
            }
        }
        Ok(())
    }

    /// Assignment in full and without caches: looks from `object` on, and changes `receiver`.
    pub(crate) fn set_for(
        &mut self,
        object: Object,
        key: Key,
        value: Value,
        receiver: Value,
        strict: bool,
    ) -> JsResult<()> {
        let found = self.find_property(object, key);
        let reason = match (found.and_then(|property| property.accessor(SETTER)), receiver.as_object()) {
            (Some(setter), _) if !setter.is_undefined() => {
                return self.call(setter, receiver, &[value]).map(drop);
            }
            (Some(_), _) => "it has only a getter",
            _ if found.is_some_and(|property| !property.attributes.contains(Attributes::WRITABLE)) => {
                "it is read-only"
            }
            (None, None) => "the target is not an object",
            (None, Some(receiver)) => {
                let (descriptor, reason) = match self.own_property(receiver, key) {
                    None => {
                        (Some(Descriptor::data(value, Attributes::PLAIN)), "the object is not extensible")
                    }
                    Some(own) if !own.attributes.contains(Attributes::WRITABLE) => (None, "it is read-only"),
                    Some(_) => (
                        Some(Descriptor { value: Some(value), ..Descriptor::default() }),
                        "an element cannot be deleted",
                    ),
                };
                match descriptor {
                    Some(descriptor) if self.try_define_property(receiver, key, &descriptor)? => {
                        return Ok(());
                    }
                    _ => reason,
                }
            }
        };
        if strict { Err(self.refuse("assign to", key, reason)) } else { Ok(()) }
    }

    /// `delete object[key]`. If that is refused, strict code gets a `TypeError`.
    pub(crate) fn delete(&mut self, object: Object, key: Key, strict: bool) -> JsResult<bool> {
        self.wake(object);
        let answer = match key.as_index() {
            Some(index) if self.delete_index(object, index) => Delete::Absent,
            Some(_) => Delete::Permanent,
            None => self.heap.model.lookup_key(&key, object.shape()).expect(OWN_SHAPE),
        };
        self.finish_delete(answer, object, key, strict)
    }

    pub(super) fn delete_index(&mut self, object: Object, index: u32) -> bool {
        let Some(property) = self.own_property(object, Key::index(index)) else { return true };
        let configurable = property.attributes.contains(Attributes::CONFIGURABLE);
        if configurable {
            self.remove_property(object, Key::index(index));
        }
        configurable
    }

    #[inline]
    pub(crate) fn finish_delete(
        &mut self,
        answer: Delete,
        object: Object,
        key: Key,
        strict: bool,
    ) -> JsResult<bool> {
        match answer {
            Delete::Shift { slot, last, shape } => {
                self.heap.edit(object, |_, slots| slots.remove(slot, last));
                object.set_shape(shape);
            }
            Delete::Remove => self.remove_property(object, key),
            Delete::Absent => {}
            Delete::Permanent if strict => return Err(self.refuse("delete", key, "it is not configurable")),
            Delete::Permanent => return Ok(false),
        }
        Ok(true)
    }

    fn refuse(&mut self, verb: &str, key: Key, reason: &str) -> Thrown {
        let name = self.show_key(key);
        self.type_error(format_args!("Cannot {verb} property '{name}': {reason}"))
    }
}

/// The getter or setter in a slot that the caches take for an accessor's, unless it is computed.
#[inline]
pub(crate) fn accessor(stored: Value, which: usize) -> Option<Value> {
    stored.as_values().filter(|pair| pair.len() == 2)?.get(which)
}
