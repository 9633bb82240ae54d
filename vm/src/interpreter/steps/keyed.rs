//! Elements, and properties with computed keys.

use hidden_class_heap::{Key, Object, Value};

use super::load::searched;
use super::store::{try_delete, try_store};
use super::{ByIndex, next_if};
use crate::convert::Hint;
use crate::exception::JsResult;
use crate::interpreter::dispatch::{Flow, Form, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::object::is_map;
use crate::vm::Vm;

/// A negative integer gives an index beyond any list.
#[inline(always)]
fn index(key: Value) -> Option<usize> {
    key.as_int().map(|index| index.cast_unsigned() as usize)
}

#[inline(always)]
fn element(object: Value, key: Value) -> Option<Value> {
    object.as_object()?.elements()?.get(index(key)?)?.present()
}

impl Form for ByIndex<op::GetKeyed> {
    type Op = op::GetKeyed;

    #[inline(always)]
    fn run(op: &op::GetKeyed, frame: Frame, _: &mut Vm) -> Flow {
        frame.give(op.dst, element(frame.get(op.object), frame.get(op.key)))
    }
}

/// Its narrow form has dealt with the elements that are present.
impl Step for op::GetKeyed {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let (Some(object), key) = (frame.get(self.object).as_object(), frame.get(self.key)) else {
            return Flow::Miss;
        };
        frame.give(
            self.dst,
            match key.as_int() {
                Some(0..) => vm
                    .regular_elements(object)
                    .map(|_| element(object.into(), key).unwrap_or(Value::UNDEFINED)),
                // The last element of an empty list.
                Some(-1) => vm.quick_load(object, vm.names.minus_one.stored()).present(),
                _ if key.is_undefined() => vm.quick_load(object, vm.names.undefined.stored()).present(),
                _ => vm.quick_load(object, key).present(),
            },
        )
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let object = frame.get(self.object);
        let key = key_for(vm, object, frame.get(self.key), "read")?;
        frame.finish(self.dst, vm.get_value(object, key)?)
    }
}

/// Converts a key, but runs no script for it if there is no object to use it on.
#[inline(always)]
fn key_for(vm: &mut Vm, object: Value, key: Value, verb: &str) -> JsResult<Key> {
    if object.is_nullish() && key.as_object().is_some() {
        let object = vm.show(object);
        return Err(vm.type_error(format_args!("Cannot {verb} properties of {object}")));
    }
    vm.to_key(key)
}

#[inline(never)]
fn store_named(vm: &mut Vm, object: Object, key: Value, value: Value) -> bool {
    vm.quick_store(object, key).is_some_and(|answer| try_store(answer, object, value))
}

impl Step for op::SetKeyed {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let (key, value) = (frame.get(self.key), frame.get(self.src));
        let Some(object) = frame.get(self.object).as_object() else { return Flow::Miss };
        let (Some(elements), Some(index)) = (object.elements(), index(key)) else {
            return next_if(store_named(vm, object, key, value));
        };
        if elements.get(index) != Some(Value::EMPTY) {
            return next_if(elements.try_set(index, value));
        }
        let filled = vm.regular_elements(object).is_some() && elements.try_set(index, value);
        if filled {
            object.set_length(object.length().max(index as u32 + 1));
        }
        next_if(filled)
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (object, value) = (frame.get(self.object), frame.get(self.src));
        let key = key_for(vm, object, frame.get(self.key), "set")?;
        vm.set_value(object, key, value, frame.code().strict).map(|()| Flow::Next)
    }
}

#[inline(never)]
fn delete_named(vm: &mut Vm, object: Object, key: Value) -> bool {
    try_delete(vm.quick_delete(object, key), object)
}

impl Step for op::DeleteKeyed {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let Some(object) = frame.get(self.object).as_object().filter(|&it| !is_map(it)) else {
            return Flow::Miss;
        };
        frame.give(self.dst, delete_named(vm, object, frame.get(self.key)).then_some(Value::TRUE))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (object, key) = (vm.to_object(frame.get(self.object))?, vm.to_key(frame.get(self.key))?);
        frame.finish(self.dst, vm.delete(object, key, frame.code().strict)?)
    }
}

impl Step for op::HasKeyed {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let (object, key) = (frame.get(self.object), frame.get(self.key));
        let named = || vm.quick_has(object.as_object()?, key).present();
        frame.give(self.dst, element(object, key).map(|_| Value::TRUE).or_else(named))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (object, key) = (searched(vm, frame.get(self.object))?, vm.to_key(frame.get(self.key))?);
        frame.finish(self.dst, vm.has(object, key)?)
    }
}

impl Step for op::ToKey {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        let key = frame.get(self.key);
        frame.give(
            self.dst,
            (!frame.get(self.object).is_nullish() && key.as_object().is_none()).then_some(key),
        )
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (object, key) = (frame.get(self.object), frame.get(self.key));
        if object.is_nullish() {
            let key = key_for(vm, object, key, "read")?;
            vm.holder_for(object, key, "read")?;
        }
        frame.finish(self.dst, vm.to_primitive(key, Hint::String)?)
    }
}
