//! `Reflect`.

use hidden_class_heap::{Key, Object, Value};

use super::argument::{self, callable, is_not};
use super::define::{self, Method};
use super::object::{key_array, prototype_argument};
use crate::exception::JsResult;
use crate::function::{Args, as_constructor};
use crate::vm::Vm;

const FUNCTIONS: &[Method] = &[
    ("apply", 3, apply),
    ("construct", 2, construct),
    ("defineProperty", 3, |vm, args| {
        let ((target, key), descriptor) = (place(vm, args)?, vm.read_descriptor(args.get(2))?);
        vm.try_define_property(target, key, &descriptor).map(Value::from)
    }),
    ("deleteProperty", 2, |vm, args| {
        place(vm, args).and_then(|(target, key)| vm.delete(target, key, false)).map(Value::from)
    }),
    ("get", 2, |vm, args| {
        place(vm, args).and_then(|(target, key)| vm.get_for(target, key, receiver(args, 2)))
    }),
    ("getOwnPropertyDescriptor", 2, |vm, args| {
        place(vm, args).and_then(|(target, key)| vm.describe(target, key))
    }),
    ("getPrototypeOf", 1, |vm, args| {
        let target = target(vm, args)?;
        Ok(vm.get_prototype(target)?.map_or(Value::NULL, Value::from))
    }),
    ("has", 2, |vm, args| place(vm, args).and_then(|(target, key)| vm.has(target, key)).map(Value::from)),
    ("isExtensible", 1, |vm, args| {
        target(vm, args).and_then(|target| vm.can_extend(target)).map(Value::from)
    }),
    ("ownKeys", 1, |vm, args| {
        let keys = target(vm, args).and_then(|target| vm.all_keys(target))?;
        Ok(key_array(vm, keys))
    }),
    ("preventExtensions", 1, |vm, args| {
        target(vm, args).and_then(|target| vm.prevent_extensions(target)).map(Value::from)
    }),
    ("set", 3, |vm, args| {
        let (target, key) = place(vm, args)?;
        Ok(vm.try_set(target, key, args.get(2), receiver(args, 3))?.is_ok().into())
    }),
    ("setPrototypeOf", 2, |vm, args| {
        let (target, prototype) = (target(vm, args)?, prototype_argument(vm, args.get(1))?);
        Ok(vm.try_set_prototype(target, prototype)?.is_ok().into())
    }),
];

pub(super) fn install(vm: &mut Vm) {
    let reflect = define::namespace(vm, "Reflect", FUNCTIONS);
    define::tag(vm, reflect, "Reflect");
}

fn target(vm: &mut Vm, args: &Args<'_>) -> JsResult<Object> {
    argument::object(vm, args.get(0))
}

fn place(vm: &mut Vm, args: &Args<'_>) -> JsResult<(Object, Key)> {
    Ok((target(vm, args)?, vm.to_key(args.get(1))?))
}

/// An argument that, if it is left out, is the target.
fn receiver(args: &Args<'_>, index: usize) -> Value {
    args.values.get(index).copied().unwrap_or(args.get(0))
}

/// Nothing may run between this and the call that takes them.
fn arguments(vm: &mut Vm, list: Value) -> JsResult<Vec<Value>> {
    argument::object(vm, list)?;
    let (values, count) = vm.argument_list(list)?;
    Ok(values.iter().take(count).collect())
}

fn apply(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (function, arguments) = (callable(vm, args.get(0))?, arguments(vm, args.get(2))?);
    vm.call(function, args.get(1), &arguments)
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let mut constructor = |value| as_constructor(value).ok_or_else(|| is_not(vm, value, "a constructor"));
    let (function, new_target) = (constructor(args.get(0))?, constructor(receiver(args, 2))?);
    let arguments = arguments(vm, args.get(1))?;
    vm.construct(function.into(), &arguments, new_target)
}
