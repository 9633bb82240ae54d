//! Putting built-in functions and values in place, with the attributes that the language gives them.

use hidden_class_heap::{Attributes, Object, Value};

use crate::function::{Native, NativeFn};
use crate::vm::Vm;

/// A function's `name`, `length` and code.
pub(super) type Method = (&'static str, u8, NativeFn);

pub(super) fn property(vm: &mut Vm, holder: Object, name: &str, value: Value, attributes: Attributes) {
    let key = vm.key(name);
    vm.add_property(holder, key, value, attributes);
}

pub(super) fn constants(vm: &mut Vm, holder: Object, table: &[(&str, f64)]) {
    for &(name, value) in table {
        property(vm, holder, name, Value::number(value), Attributes::NONE);
    }
}

/// A function whose code is registered already.
pub(super) fn native(
    vm: &mut Vm,
    holder: Object,
    name: &str,
    length: u8,
    code: Native,
    data: Value,
) -> Object {
    let key = vm.key(name);
    let function = vm.new_native(code, key.stored(), length.into(), data);
    vm.add_property(holder, key, function.into(), Attributes::HIDDEN);
    function
}

pub(super) fn methods(vm: &mut Vm, holder: Object, table: &[Method]) {
    methods_with(vm, holder, table, Value::UNDEFINED);
}

/// Functions that share some [data](crate::function::Args::data).
pub(super) fn methods_with(vm: &mut Vm, holder: Object, table: &[Method], data: Value) {
    for &(name, length, code) in table {
        let code = vm.register(code, false);
        native(vm, holder, name, length, code, data);
    }
}

/// Gives `holder` the function that `source` has under the `original` name.
pub(super) fn alias(vm: &mut Vm, holder: Object, name: &str, source: Object, original: &str) {
    let key = vm.key(original);
    let function = vm.own_property(source, key).expect("the original is installed first").value;
    property(vm, holder, name, function, Attributes::HIDDEN);
}

/// A global constructor. Its data is its prototype.
pub(super) fn constructor(vm: &mut Vm, (name, length, code): Method, prototype: Object) -> Object {
    let code = vm.register(code, true);
    let function = native(vm, vm.realm.global, name, length, code, prototype.into());
    vm.wake(function);
    vm.link_constructor(function, prototype, Attributes::NONE);
    function
}

/// A global object that only holds functions and constants.
pub(super) fn namespace(vm: &mut Vm, name: &str, table: &[Method]) -> Object {
    let object = vm.new_object(table.len());
    methods(vm, object, table);
    property(vm, vm.realm.global, name, object.into(), Attributes::HIDDEN);
    object
}
