//! `Object.prototype`.

use std::iter::successors;

use hidden_class_heap::{Attributes, Kind, Object, Value, Values, Variant};

use super::{as_prototype, get_prototype, is_enumerable, set_prototype};
use crate::builtins::argument::{callable, unwrapped};
use crate::builtins::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::{Descriptor, GETTER, SETTER};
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
    ("valueOf", 0, |vm, args| vm.to_object(args.this).map(Value::from)),
];

const PROTO: [Method; 2] =
    [("get __proto__", 0, |vm, args| get_prototype(vm, args.this)), ("set __proto__", 1, set_proto)];

pub(super) fn install(vm: &mut Vm, tagged: &[(&str, Object)]) {
    let prototype = vm.realm.object_prototype;
    define::methods(vm, prototype, METHODS);
    let tags =
        tagged.iter().flat_map(|&(tag, object)| [object.into(), tag_text(vm, tag)]).collect::<Vec<_>>();
    let tags = vm.heap.values_from(&tags);
    define::methods_with(vm, prototype, &[("toString", 0, to_string)], tags.into());
    let pair = PROTO.map(|(name, length, code)| {
        let (code, name) = (vm.register(code, false), vm.text(name));
        vm.new_native(code, name.into(), length.into(), Value::UNDEFINED).into()
    });
    let pair = vm.heap.values_from(&pair);
    define::property(
        vm,
        prototype,
        "__proto__",
        pair.into(),
        Attributes::ACCESSOR | Attributes::CONFIGURABLE,
    );
}

fn tag_text(vm: &mut Vm, tag: &str) -> Value {
    vm.text(&["[object ", tag, "]"].concat()).into()
}

/// `[object Array]` and the like.
pub(in crate::builtins) fn class_text(vm: &mut Vm, value: Value) -> Value {
    let tag = match unwrapped(value).variant() {
        Variant::Undefined => "Undefined",
        Variant::Null => "Null",
        Variant::Boolean(_) => "Boolean",
        Variant::Number(_) => "Number",
        Variant::String(_) => "String",
        Variant::Object(object) => match object.kind() {
            Kind::Array => "Array",
            Kind::Arguments => "Arguments",
            Kind::Date => "Date",
            Kind::Error => "Error",
            _ if object.is_callable() => "Function",
            _ => "Object",
        },
    };
    tag_text(vm, tag)
}

/// The data lists some objects, each followed by its text.
fn to_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let mut tags = args.data().as_values().into_iter().flat_map(Values::iter);
    let is_tagged = args.this.as_object().is_some() && tags.any(|tagged| tagged == args.this);
    Ok(tags.next().filter(|_| is_tagged).unwrap_or_else(|| class_text(vm, args.this)))
}

fn invoke_to_string(vm: &mut Vm, value: Value) -> JsResult {
    let method = vm.get_value(value, vm.names.to_string)?;
    vm.call(method, value, &[])
}

fn has_own_property(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (key, object) = (vm.to_key(args.get(0))?, vm.to_object(args.this)?);
    Ok(vm.own_property(object, key).is_some().into())
}

fn property_is_enumerable(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (key, object) = (vm.to_key(args.get(0))?, vm.to_object(args.this)?);
    Ok(is_enumerable(vm, object, key).into())
}

fn is_prototype_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let Some(heir) = args.get(0).as_object() else { return Ok(Value::FALSE) };
    let object = vm.to_object(args.this)?;
    Ok(successors(vm.prototype_of(heir), |&next| vm.prototype_of(next)).any(|next| next == object).into())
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
    Ok(vm
        .find_property(object, key)
        .and_then(|property| property.accessor(which))
        .unwrap_or(Value::UNDEFINED))
}
