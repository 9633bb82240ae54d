//! `Boolean`.

use hidden_class_heap::Value;

use super::argument::{unwrapped, wrap_if_new, wrong_receiver};
use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

const METHODS: &[Method] = &[("toString", 0, to_string), ("valueOf", 0, value_of)];

pub(super) fn install(vm: &mut Vm) {
    let prototype = vm.realm.boolean_prototype;
    define::constructor(vm, ("Boolean", 1, construct), prototype);
    define::methods(vm, prototype, METHODS);
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    wrap_if_new(vm, args, args.get(0).is_truthy().into())
}

fn value_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    unwrapped(args.this).as_boolean().map(Value::from).ok_or_else(|| wrong_receiver(vm, args, "a boolean"))
}

fn to_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let boolean = value_of(vm, args)?;
    vm.to_string(boolean).map(Value::from)
}
