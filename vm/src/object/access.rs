//! Reading properties.
//!
//! Each operation asks the model, through a site or by key, and then a `finish_` method acts on the
//! answer. Indices take a path of their own, since elements are not in any shape. Where the model
//! has no answer, because the look-up has reached a proxy, the chain is walked without caches.

use hidden_class_heap::{Js, Key, Object, Value};
use hidden_class_ic::{Load, Operation};
use hidden_class_shapes::{Attributes, Error, Slot};

use super::OWN_SHAPE;
use super::own::{Found, computed};
use crate::exception::JsResult;
use crate::vm::Vm;

/// The positions in the list that the slot of an accessor holds.
pub(crate) const GETTER: usize = 0;
pub(crate) const SETTER: usize = 1;

/// The model's answer, unless the look-up has reached a proxy.
#[inline]
pub(crate) fn answered<T>(answer: Result<T, Error>) -> Option<T> {
    answer.inspect_err(|&error| assert!(error == Error::Intercepted, "{OWN_SHAPE}")).ok()
}

/// Whether the object is used as a map, and so has a shape about which nothing is cached.
#[inline(always)]
pub(crate) fn is_map(object: Object) -> bool {
    object.shape().is_volatile()
}

impl Vm {
    /// The [answer](answered) for a key that is no index.
    #[inline]
    pub(crate) fn ask<Op: Operation<Js>>(&mut self, object: Object, key: Key) -> Option<Op> {
        answered(self.heap.model.lookup_key(&key, object.shape()))
    }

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
        if key.as_index().is_some() || object.is_proxy() {
            return self.own_data(object, key).map_or_else(|| self.get_uncached(object, key, receiver), Ok);
        }
        self.wake_for(object, key);
        let answer = self.ask(object, key);
        self.finish_load(answer, object, key, receiver)
    }

    /// The value of an own data property of an irregular object, if its shape has the index.
    #[inline]
    pub(crate) fn own_data(&self, object: Object, key: Key) -> Option<Value> {
        let index = key.as_index().filter(|_| object.is_irregular())?;
        // An array that was frozen has its length, and then its indices in order.
        let (shape, likely) = (self.shape_of(object), Slot(index + 1));
        let (slot, attributes) = match shape.at(likely) {
            Some((&there, attributes)) if there == key => (likely, attributes),
            _ => shape.find(&key).map(|found| (found.slot, found.attributes))?,
        };
        (!attributes.is_accessor()).then(|| object.slot(slot))
    }

    fn get_uncached(&mut self, object: Object, key: Key, receiver: Value) -> JsResult {
        match self.search(object, key) {
            Found::Property(property) => property
                .accessor(GETTER)
                .map_or(Ok(property.value), |getter| self.call_getter(getter, receiver)),
            Found::Proxy(proxy) => proxy.get(self, key, receiver),
            Found::Nothing => Ok(Value::UNDEFINED),
        }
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
    pub(crate) fn finish_load(
        &mut self,
        answer: Option<Load<Object>>,
        object: Object,
        key: Key,
        receiver: Value,
    ) -> JsResult {
        let Some(answer) = answer else { return self.get_uncached(object, key, receiver) };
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
        self.wake_for(object, key);
        let answer = if key.as_index().is_some() || object.is_proxy() { None } else { self.ask(object, key) };
        self.finish_has(answer, object, key)
    }

    #[inline]
    pub(crate) fn finish_has(
        &mut self,
        answer: Option<Load<Object>>,
        object: Object,
        key: Key,
    ) -> JsResult<bool> {
        if let Some(answer) = answer {
            return Ok(answer != Load::Absent);
        }
        match self.search(object, key) {
            Found::Property(_) => Ok(true),
            Found::Proxy(proxy) => proxy.has(self, key),
            Found::Nothing => Ok(false),
        }
    }
}

/// The value that an answer leads to, unless that takes running something.
#[inline(always)]
pub(crate) fn data(answer: Load<Object>, object: Object) -> Option<Value> {
    match answer {
        Load::Inherited(holder, slot) => holder.try_slot(slot),
        Load::Own(slot) => object.try_slot(slot),
        Load::Absent => Some(Value::UNDEFINED),
        Load::Accessor(..) => None,
    }
}

/// The getter or setter in a slot that the caches take for an accessor's, unless it is computed.
#[inline]
pub(crate) fn accessor(stored: Value, which: usize) -> Option<Value> {
    stored.as_values().filter(|pair| pair.len() == 2)?.get(which)
}
