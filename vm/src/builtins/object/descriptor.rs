//! The functions of `Object` that take or give property descriptors.

use std::hint::black_box;

use hidden_class_heap::{Key, Object, Value};

use crate::builtins::argument::{self, given};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

pub(super) fn describe_one(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (object, key) = (vm.to_object(args.get(0))?, vm.to_key(args.get(1))?);
    vm.describe(object, key)
}

pub(super) fn describe_all(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let object = vm.to_object(args.get(0))?;
    let keys = vm.all_keys(object)?;
    let descriptors = vm.new_object(keys.len());
    for key in keys.iter().map(Key::from_stored) {
        if let Some(descriptor) = given(vm.describe(object, key)?) {
            vm.create_property(descriptors, key, descriptor)?;
        }
    }
    Ok(descriptors.into())
}

pub(super) fn define_property(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (object, key) = (argument::object(vm, args.get(0))?, vm.to_key(args.get(1))?);
    let descriptor = vm.read_descriptor(args.get(2))?;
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
    let (descriptors, mut pending, roots) = (vm.to_object(descriptors)?, Vec::new(), vm.new_array(&[]));
    vm.for_each_entry(
        descriptors,
        |_| true,
        |vm, key, value| {
            let descriptor = vm.read_descriptor(value)?;
            let handles = [Some(key.stored()), descriptor.value, descriptor.get, descriptor.set];
            handles.into_iter().flatten().for_each(|handle| vm.push(roots, handle));
            pending.push((key, descriptor));
            Ok(())
        },
    )?;
    pending.iter().try_for_each(|(key, descriptor)| vm.define_property(object, *key, descriptor))?;
    black_box(roots);
    Ok(object.into())
}
