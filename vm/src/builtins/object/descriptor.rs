//! Property descriptors, to and from the objects that scripts use for them.

use std::hint::black_box;

use hidden_class_heap::{Attributes, Key, Object, Value};

use super::for_each_entry;
use crate::builtins::argument::{self, callable, given};
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::{Descriptor, GETTER, Property, SETTER};
use crate::vm::Vm;

fn read(vm: &mut Vm, value: Value) -> JsResult<Descriptor> {
    let object = argument::object(vm, value)?;
    let field = |vm: &mut Vm, key| vm.has(object, key)?.then(|| vm.get(object, key)).transpose();
    let flag = |vm: &mut Vm, key| Ok(field(vm, key)?.map(Value::is_truthy));
    let function = |vm: &mut Vm, key| {
        let value = field(vm, key)?;
        value.and_then(given).map_or(Ok(value), |function| callable(vm, function).map(Some))
    };
    let descriptor = Descriptor {
        enumerable: flag(vm, vm.names.enumerable)?,
        configurable: flag(vm, vm.names.configurable)?,
        value: field(vm, vm.names.value)?,
        writable: flag(vm, vm.names.writable)?,
        get: function(vm, vm.names.get)?,
        set: function(vm, vm.names.set)?,
    };
    if descriptor.is_accessor() && descriptor.is_data() {
        return Err(vm.type_error("A property cannot have both accessors and a value or 'writable'"));
    }
    Ok(descriptor)
}

fn write(vm: &mut Vm, property: Property) -> JsResult {
    let (names, flag) = (&vm.names, |flag| Value::from(property.attributes.contains(flag)));
    let [first, second] = match property.accessor(GETTER).zip(property.accessor(SETTER)) {
        Some((getter, setter)) => [(names.get, getter), (names.set, setter)],
        None => [(names.value, property.value), (names.writable, flag(Attributes::WRITABLE))],
    };
    let fields = [
        first,
        second,
        (names.enumerable, flag(Attributes::ENUMERABLE)),
        (names.configurable, flag(Attributes::CONFIGURABLE)),
    ];
    let object = vm.new_object(fields.len());
    fields.into_iter().try_for_each(|(key, value)| vm.create_property(object, key, value))?;
    Ok(object.into())
}

fn describe(vm: &mut Vm, object: Object, key: Key) -> JsResult {
    vm.own_property(object, key).map_or(Ok(Value::UNDEFINED), |property| write(vm, property))
}

pub(super) fn describe_one(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (object, key) = (vm.to_object(args.get(0))?, vm.to_key(args.get(1))?);
    describe(vm, object, key)
}

pub(super) fn describe_all(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let object = vm.to_object(args.get(0))?;
    let keys = vm.own_keys(object, false);
    let descriptors = vm.new_object(keys.len());
    for key in keys.iter().map(Key::from_stored) {
        let descriptor = describe(vm, object, key)?;
        vm.create_property(descriptors, key, descriptor)?;
    }
    Ok(descriptors.into())
}

pub(super) fn define_property(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (object, key) = (argument::object(vm, args.get(0))?, vm.to_key(args.get(1))?);
    let descriptor = read(vm, args.get(2))?;
    vm.define_property(object, key, &descriptor)?;
    Ok(object.into())
}

pub(super) fn define_properties(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let object = argument::object(vm, args.get(0))?;
    define_all(vm, object, args.get(1))
}

/// Reads all the descriptors before it defines any.
pub(super) fn define_all(vm: &mut Vm, object: Object, descriptors: Value) -> JsResult {
    // The collector does not see into `pending`, so `roots` holds the same handles to the end.
    let (mut pending, roots) = (Vec::new(), vm.new_array(&[]));
    for_each_entry(vm, descriptors, |vm, key, value| {
        let descriptor = read(vm, value)?;
        let handles = [
            key.as_index().is_none().then_some(key.stored()),
            descriptor.value,
            descriptor.get,
            descriptor.set,
        ];
        handles.into_iter().flatten().for_each(|handle| vm.push(roots, handle));
        pending.push((key, descriptor));
        Ok(())
    })?;
    pending.iter().try_for_each(|(key, descriptor)| vm.define_property(object, *key, descriptor))?;
    black_box(roots);
    Ok(object.into())
}
