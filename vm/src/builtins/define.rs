//! Putting built-in functions and values in place, with the attributes that the language gives them.

use hidden_class_heap::{Attributes, Key, Object, Value};

use crate::function::{Native, NativeFn, SPECIES};
use crate::object::{Descriptor, GETTER, SETTER};
use crate::vm::Vm;

/// A function's `name`, `length` and code. The name also says where it goes: `[Symbol.split]` is under that
/// symbol, and `get size` and then `set size` are the halves of an accessor.
pub(super) type Method = (&'static str, u8, NativeFn);

pub(super) fn property(vm: &mut Vm, holder: Object, name: &str, value: Value, attributes: Attributes) {
    let key = key(vm, name);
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
    let half = [("get ", GETTER), ("set ", SETTER)].into_iter().find(|(prefix, _)| name.starts_with(prefix));
    let key = key(vm, &name[half.map_or(0, |(prefix, _)| prefix.len())..]);
    let name = key.as_string().filter(|_| half.is_none()).unwrap_or_else(|| vm.text(name));
    let function = vm.new_native(code, name.into(), length.into(), data);
    if let Some((_, half)) = half {
        let [get, set] = [GETTER, SETTER].map(|which| (which == half).then_some(function.into()));
        let accessor = Descriptor { get, set, configurable: Some(true), ..Descriptor::default() };
        vm.define_property(holder, key, &accessor).expect("a new object takes any property");
    } else {
        // The language makes these two read-only, and the second permanent too.
        let attributes = match key {
            _ if key == vm.symbols.to_primitive => Attributes::CONFIGURABLE,
            _ if key == vm.symbols.has_instance => Attributes::NONE,
            _ => Attributes::HIDDEN,
        };
        vm.add_property(holder, key, function.into(), attributes);
    }
    function
}

/// The well-known symbol for a name like `[Symbol.split]`, and otherwise the name itself.
fn key(vm: &mut Vm, name: &str) -> Key {
    let wanted = name.strip_prefix("[Symbol.").and_then(|rest| rest.strip_suffix(']'));
    let symbol = wanted.and_then(|wanted| vm.symbols.all().find(|&(known, _)| known == wanted));
    symbol.map_or_else(|| vm.key(name), |(_, key)| key)
}

/// Sets `Symbol.toStringTag`.
pub(super) fn tag(vm: &mut Vm, holder: Object, text: &str) {
    let text = vm.text(text);
    vm.add_property(holder, vm.symbols.to_string_tag, text.into(), Attributes::CONFIGURABLE);
}

/// Gives a constructor the usual getter of `Symbol.species`.
pub(super) fn species(vm: &mut Vm, constructor: Object) {
    native(vm, constructor, "get [Symbol.species]", 0, SPECIES, Value::UNDEFINED);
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
    let key = key(vm, original);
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

/// A new object with these properties.
pub(super) fn record(vm: &mut Vm, properties: &[(Key, Value)]) -> Object {
    let object = vm.new_object(properties.len());
    properties.iter().for_each(|&(key, value)| vm.add_property(object, key, value, Attributes::PLAIN));
    object
}
