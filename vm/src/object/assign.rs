//! Assigning and deleting properties, in the same two steps as [reading](super::access) them.

use hidden_class_heap::{Attributes, Key, Kind, Object, Value};
use hidden_class_ic::{Delete, Store};
use hidden_class_shapes::{Place, Storage};

use super::own::{COMPUTED_KEYS, Found};
use super::proxy::REFUSED;
use super::{Descriptor, OWN_SHAPE, Proxy, SETTER, accessor, is_map};
use crate::exception::{JsResult, Thrown};
use crate::vm::Vm;

/// Whether a change was made, and if not, why.
pub(crate) type Verdict = Result<(), &'static str>;

impl Vm {
    /// `object[key] = value`. If that is refused, strict code gets a `TypeError`.
    pub(crate) fn set(&mut self, object: Object, key: Key, value: Value, strict: bool) -> JsResult<()> {
        if let Some(index) = key.as_index() {
            if self.regular_elements(object).is_none() {
                if object.is_irregular() && self.overwrite(object, key, value) {
                    return Ok(());
                }
                return self.set_for(object, key, value, object.into(), strict);
            }
            self.add_property(object, Key::index(index), value, Attributes::PLAIN);
            return self.admit(0);
        }
        if object.is_proxy() {
            return self.set_for(object, key, value, object.into(), strict);
        }
        self.wake(object);
        if is_map(object) && self.set_in_map(object, key, value) {
            return Ok(());
        }
        let answer = match self.ask(object, key) {
            Some(Store::Add(slot, _)) if slot.index() >= COMPUTED_KEYS => {
                self.make_dictionary(object, "a computed key was added to an object with 32 properties");
                Some(Store::Insert)
            }
            answer => answer,
        };
        self.finish_store(answer, object, key, value, strict)
    }

    /// Assigns to a key that the shape has as plain data. Returns whether it did.
    #[inline]
    pub(super) fn overwrite(&mut self, object: Object, key: Key, value: Value) -> bool {
        let found = self.shape_of(object).find(&key).filter(|found| found.attributes == Attributes::PLAIN);
        found.map(|found| object.set_slot(&mut self.heap, found.slot, value)).is_some()
    }

    /// Assigns with one probe of a dictionary, unless anything is unusual. Returns whether it did.
    #[inline]
    pub(super) fn set_in_map(&mut self, object: Object, key: Key, value: Value) -> bool {
        let place =
            self.heap.edit(object, |model, slots| model.find_or_add(slots, key, Attributes::PLAIN, value));
        match place.expect(OWN_SHAPE) {
            Place::Found(property, _) if property.attributes == Attributes::PLAIN => {
                object.set_slot(&mut self.heap, property.slot, value);
                true
            }
            Place::Found(..) | Place::NotExtensible(_) => false,
            Place::Added(_) => {
                // A prototype seldom has a say, so it is cheaper to ask afterwards and take the key back.
                let inherited =
                    self.prototype_of(object).map(|prototype| self.heap.model.find(&key, prototype.shape()));
                let is_free = matches!(inherited, None | Some(Ok(None)));
                if !is_free {
                    self.remove_property(object, key);
                }
                is_free
            }
        }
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
        answer: Option<Store<Object>>,
        object: Object,
        key: Key,
        value: Value,
        strict: bool,
    ) -> JsResult<()> {
        let Some(answer) = answer else { return self.set_for(object, key, value, object.into(), strict) };
        match answer {
            Store::Own(slot) => object.set_slot(&mut self.heap, slot, value),
            Store::Add(slot, shape) => {
                object.set_slot(&mut self.heap, slot, value);
                object.set_shape(&mut self.heap, shape);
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
        match self.try_set(object, key, value, receiver)? {
            Err(reason) if strict => Err(self.refuse("assign to", key, reason)),
            _ => Ok(()),
        }
    }

    /// `Reflect.set(object, key, value, receiver)`
    pub(crate) fn try_set(
        &mut self,
        object: Object,
        key: Key,
        value: Value,
        receiver: Value,
    ) -> JsResult<Verdict> {
        match self.search(object, key) {
            Found::Proxy(proxy) => return proxy.set(self, key, value, receiver),
            Found::Property(property) => match property.accessor(SETTER) {
                Some(setter) if setter.is_undefined() => return Ok(Err("it has only a getter")),
                Some(setter) => return self.call(setter, receiver, &[value]).map(|_| Ok(())),
                None if !property.has(Attributes::WRITABLE) => return Ok(Err("it is read-only")),
                None => {}
            },
            Found::Nothing => {}
        }
        let Some(receiver) = receiver.as_object() else { return Ok(Err("the target is not an object")) };
        let (descriptor, reason) = match self.get_own_property(receiver, key)? {
            None => (Descriptor::data(value, Attributes::PLAIN), "the object is not extensible"),
            Some(own) if !own.has(Attributes::WRITABLE) => return Ok(Err("it is read-only")),
            Some(_) => {
                (Descriptor { value: Some(value), ..Descriptor::default() }, "an element cannot be deleted")
            }
        };
        let reason = if receiver.is_proxy() { REFUSED } else { reason };
        Ok(self.try_define_property(receiver, key, &descriptor)?.then_some(()).ok_or(reason))
    }

    /// `delete object[key]`. If that is refused, strict code gets a `TypeError`.
    pub(crate) fn delete(&mut self, object: Object, key: Key, strict: bool) -> JsResult<bool> {
        self.wake(object);
        let answer = match key.as_index() {
            _ if object.is_proxy() => None,
            Some(index) if self.delete_index(object, index) => Some(Delete::Absent),
            Some(_) => Some(Delete::Permanent),
            None if is_map(object) => {
                let allow = |attributes: Attributes| attributes.contains(Attributes::CONFIGURABLE);
                match self.heap.edit(object, |model, slots| model.remove_if(slots, &key, allow)) {
                    Ok(_) => return Ok(true),
                    Err(_) => Some(Delete::Permanent),
                }
            }
            None => self.ask(object, key),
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
        answer: Option<Delete>,
        object: Object,
        key: Key,
        strict: bool,
    ) -> JsResult<bool> {
        let Some(answer) = answer else {
            let done = Proxy::for_key(object, key).map_or(Ok(true), |proxy| proxy.delete(self, key))?;
            return if strict && !done { Err(self.refuse("delete", key, REFUSED)) } else { Ok(done) };
        };
        match answer {
            Delete::Shift { slot, last, shape } => {
                self.heap.edit(object, |_, slots| slots.remove(slot, last));
                object.set_shape(&mut self.heap, shape);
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
