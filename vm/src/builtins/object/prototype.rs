//! `Object.prototype`.

use hidden_class_heap::{Kind, Units, Value, Variant};

use super::{as_prototype, get_prototype, set_prototype};
use crate::builtins::argument::{callable, unwrapped};
use crate::builtins::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::{Descriptor, GETTER, Known, SETTER};
use crate::vm::Vm;

const METHODS: &[Method] = &[
    ("__defineGetter__", 2, |vm, args| define_accessor(vm, args, GETTER)),
    ("__defineSetter__", 2, |vm, args| define_accessor(vm, args, SETTER)),
    ("__lookupGetter__", 1, |vm, args| look_up_accessor(vm, args, GETTER)),
    ("__lookupSetter__", 1, |vm, args| look_up_accessor(vm, args, SETTER)),
    ("hasOwnProperty", 1, has_own_property),
    ("isPrototypeOf", 1, is_prototype_of),
    ("propertyIsEnumerable", 1, property_is_enumerable),
    ("toLocaleString", 0, |vm, args| invoke_to_string(vm, args.this)),
    ("toString", 0, |vm, args| class_text(vm, args.this)),
    ("valueOf", 0, |vm, args| vm.to_object(args.this).map(Value::from)),
    ("get __proto__", 0, |vm, args| get_prototype(vm, args.this)),
    ("set __proto__", 1, set_proto),
];

pub(super) fn install(vm: &mut Vm) {
    define::methods(vm, vm.realm.object_prototype, METHODS);
}

/// `[object Array]` and the like.
pub(in crate::builtins) fn class_text(vm: &mut Vm, value: Value) -> JsResult {
    let class = match unwrapped(value).variant() {
        Variant::Undefined => "[object Undefined]",
        Variant::Null => "[object Null]",
        Variant::Boolean(_) => "[object Boolean]",
        Variant::Number(_) => "[object Number]",
        Variant::String(_) => "[object String]",
        Variant::Object(object) if object.is_callable() => "[object Function]",
        Variant::Object(object) => match object.kind() {
            _ if vm.is_array(value)? => "[object Array]",
            Kind::Arguments => "[object Arguments]",
            Kind::Date => "[object Date]",
            Kind::RegExp => "[object RegExp]",
            Kind::Error => "[object Error]",
            _ => "[object Object]",
        },
        Variant::Symbol(_) | Variant::Instance(_) => "[object Object]",
    };
    if !value.is_nullish() {
        let object = vm.to_object(value)?;
        if let Some(tag) = vm.get_known(object, Known::ToStringTag)?.as_string() {
            return vm.enclose("[object ", Some(tag), "]").map(Value::from);
        }
    }
    // As an atom it compares with a literal in one step.
    Ok(vm.heap.key(Units::Latin1(class.as_bytes())).stored())
}

fn invoke_to_string(vm: &mut Vm, value: Value) -> JsResult {
    let method = vm.get_value(value, vm.names.to_string)?;
    vm.call(method, value, &[])
}

fn has_own_property(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if let Some(has) = args.this.as_object().and_then(|object| vm.quick_has_own(object, args.get(0))) {
        return Ok(has.into());
    }
    let (key, object) = (vm.to_key(args.get(0))?, vm.to_object(args.this)?);
    vm.has_own(object, key).map(Value::from)
}

fn property_is_enumerable(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (key, object) = (vm.to_key(args.get(0))?, vm.to_object(args.this)?);
    vm.is_enumerable(object, key).map(Value::from)
}

fn is_prototype_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let Some(heir) = args.get(0).as_object() else { return Ok(Value::FALSE) };
    let object = vm.to_object(args.this)?;
    vm.inherits(heir, object).map(Value::from)
}

fn set_proto(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    vm.to_object(args.this)?;
    if let Some(prototype) = as_prototype(args.get(0)) {
        set_prototype(vm, args.this, prototype)?;
    }
    Ok(Value::UNDEFINED)
}

fn define_accessor(vm: &mut Vm, args: &Args<'_>, which: usize) -> JsResult {
    let (object, function) = (vm.to_object(args.this)?, callable(vm, args.get(1))?);
    let key = vm.to_key(args.get(0))?;
    let [get, set] = [GETTER, SETTER].map(|half| (half == which).then_some(function));
    let descriptor =
        Descriptor { get, set, enumerable: Some(true), configurable: Some(true), ..Descriptor::default() };
    vm.define_property(object, key, &descriptor)?;
    Ok(Value::UNDEFINED)
}

fn look_up_accessor(vm: &mut Vm, args: &Args<'_>, which: usize) -> JsResult {
    let (object, key) = (vm.to_object(args.this)?, vm.to_key(args.get(0))?);
    let property = vm.find_in_chain(object, |vm, holder| vm.get_own_property(holder, key))?;
    Ok(property.and_then(|property| property.accessor(which)).unwrap_or(Value::UNDEFINED))
}
