//! Defining properties from descriptors.

use hidden_class_heap::{Attributes, Key, Kind, Object, Value};
use hidden_class_ic::Define;

use super::own::DEFINED_KEYS;
use super::{Descriptor, GETTER, Property, Proxy, SETTER};
use crate::exception::JsResult;
use crate::vm::Vm;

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
            _ if object.is_proxy() => {
                self.type_error(format_args!("Cannot define property {name}: a proxy refused"))
            }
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
        if let Some(proxy) = Proxy::for_key(object, key) {
            return proxy.define(self, key, descriptor);
        }
        self.wake(object);
        if let Descriptor { value: Some(value), writable: None, enumerable: None, configurable: None, .. } =
            *descriptor
            && self.overwrite(object, key, value)
        {
            return Ok(true);
        }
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
                let new = self.complete(&descriptor);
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
            self.admit(0)?;
            return self.finish_define(None, object, key, value);
        }
        self.wake(object);
        let answer = match self.quick_define(object, key).or_else(|| self.ask(object, key)) {
            Some(Define::Add(slot, _)) if slot.index() >= DEFINED_KEYS => {
                self.make_dictionary(object, "a key was defined on an object with 64 properties");
                Some(Define::Insert)
            }
            answer => answer,
        };
        self.finish_define(answer, object, key, value)
    }

    #[inline]
    pub(crate) fn finish_define(
        &mut self,
        answer: Option<Define>,
        object: Object,
        key: Key,
        value: Value,
    ) -> JsResult<()> {
        match answer {
            Some(Define::Own(slot)) => object.set_slot(&mut self.heap, slot, value),
            Some(Define::Add(slot, shape)) => {
                object.set_slot(&mut self.heap, slot, value);
                object.set_shape(&mut self.heap, shape);
            }
            Some(Define::Insert) => self.add_to_shape(object, key, value, Attributes::PLAIN),
            Some(Define::Conflict(_) | Define::NotExtensible) | None => {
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

    pub(super) fn allows(&mut self, current: Property, change: &Descriptor) -> bool {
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

    /// The property that a descriptor makes where there was none.
    pub(super) fn complete(&mut self, descriptor: &Descriptor) -> Property {
        self.merge(Property { value: Value::UNDEFINED, attributes: Attributes::NONE }, descriptor)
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
}
