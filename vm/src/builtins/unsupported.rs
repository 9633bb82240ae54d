//! Functions that exist only to say that they are not supported.

use std::fmt::Display;

use hidden_class_heap::{Object, Value};

use super::argument::native_name;
use super::define;
use crate::exception::{ErrorKind, JsResult, Thrown};
use crate::function::Args;
use crate::vm::Vm;

pub(super) fn install(vm: &mut Vm) {
    methods(vm, vm.realm.global, "", &[("eval", 1)]);
}

pub(super) fn refuse(vm: &mut Vm, feature: impl Display) -> Thrown {
    vm.error(ErrorKind::Error, format_args!("{feature} is not supported"))
}

/// Installs functions by name and length. Their errors put `prefix` before the name.
pub(super) fn methods(vm: &mut Vm, holder: Object, prefix: &str, table: &[(&str, u8)]) {
    let (code, prefix) = (vm.register(refuse_call, false), Value::from(vm.text(prefix)));
    for &(name, length) in table {
        define::native(vm, holder, name, length, code, prefix);
    }
}

fn refuse_call(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let prefix = args.data().as_string().map(|prefix| vm.heap.flatten(prefix).units().to_string());
    let name = native_name(vm, args.callee);
    Err(refuse(vm, prefix.unwrap_or_default() + &name))
}
