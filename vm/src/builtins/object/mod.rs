//! `Object` and its functions.

mod descriptor;
mod prototype;

use hidden_class_heap::{Attributes, Key, Object, Value, Values};

pub(super) use self::prototype::class_text;
use super::argument::{self, given, is_not, new_prototype};
use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::Integrity;
use crate::vm::Vm;

const FUNCTIONS: &[Method] = &[
    ("assign", 2, assign),
    ("create", 2, create),
    ("defineProperties", 2, descriptor::define_properties),
    ("defineProperty", 3, descriptor::define_property),
    ("entries", 1, |vm, args| list_entries(vm, args, pair)),
    ("freeze", 1, |vm, args| lock(vm, args, Integrity::Frozen)),
    ("getOwnPropertyDescriptor", 2, descriptor::describe_one),
    ("getOwnPropertyDescriptors", 1, descriptor::describe_all),
    ("getOwnPropertyNames", 1, |vm, args| list_own(vm, args, false)),
    ("getOwnPropertySymbols", 1, |vm, args| list_own(vm, args, true)),
    ("getPrototypeOf", 1, |vm, args| get_prototype(vm, args.get(0))),
    ("hasOwn", 2, has_own),
    ("is", 2, |vm, args| Ok(vm.same_value(args.get(0), args.get(1)).into())),
    ("isExtensible", 1, |vm, args| Ok((!is_locked(vm, args, Integrity::NotExtensible)).into())),
    ("isFrozen", 1, |vm, args| Ok(is_locked(vm, args, Integrity::Frozen).into())),
    ("isSealed", 1, |vm, args| Ok(is_locked(vm, args, Integrity::Sealed).into())),
    ("keys", 1, |vm, args| list_keys(vm, args, own_enumerable_keys)),
    ("preventExtensions", 1, |vm, args| lock(vm, args, Integrity::NotExtensible)),
    ("seal", 1, |vm, args| lock(vm, args, Integrity::Sealed)),
    ("setPrototypeOf", 2, set_prototype_of),
    ("values", 1, |vm, args| list_entries(vm, args, |_, _, value| value)),
];

pub(super) fn install(vm: &mut Vm) {
    let object = define::constructor(vm, ("Object", 1, construct), vm.realm.object_prototype);
    define::methods(vm, object, FUNCTIONS);
    prototype::install(vm);
}

/// As [stored](Key::stored) keys, in a list that may be shared. For most shapes `for`-`in` has it cached.
pub(super) fn own_enumerable_keys(vm: &mut Vm, object: Object) -> Values {
    let is_record = !(object.shape().is_dictionary() || object.is_irregular() || object.length() > 0);
    let is_literal = is_record && vm.prototype_of(object).is_none_or(|p| p == vm.realm.object_prototype);
    let cached = is_literal.then(|| vm.enumerable_keys(object)).filter(|list| list.fixed_by_shape);
    cached.map_or_else(|| vm.own_keys(object, true), |list| list.keys)
}

fn is_enumerable(vm: &mut Vm, object: Object, key: Key) -> bool {
    vm.own_property(object, key).is_some_and(|property| property.attributes.contains(Attributes::ENUMERABLE))
}

/// Visits each own property that is enumerable when its turn comes.
fn for_each_entry(
    vm: &mut Vm,
    source: Value,
    mut visit: impl FnMut(&mut Vm, Key, Value) -> JsResult<()>,
) -> JsResult<()> {
    let object = vm.to_object(source)?;
    for key in vm.own_keys(object, false).iter().map(Key::from_stored) {
        let Some(property) = vm.own_property(object, key) else { continue };
        if property.attributes.contains(Attributes::ENUMERABLE) {
            let is_data = !property.attributes.contains(Attributes::ACCESSOR);
            let value = if is_data { property.value } else { vm.get(object, key)? };
            visit(vm, key, value)?;
        }
    }
    Ok(())
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if args.get(0).is_nullish() || args.new_target.is_some_and(|target| target != args.callee) {
        let prototype = new_prototype(vm, args)?;
        return Ok(vm.new_object_from(Some(prototype)).into());
    }
    vm.to_object(args.get(0)).map(Value::from)
}

fn assign(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let target = vm.to_object(args.get(0))?;
    for &source in args.from(1).iter().filter(|source| !source.is_nullish()) {
        for_each_entry(vm, source, |vm, key, value| vm.set(target, key, value, true))?;
    }
    Ok(target.into())
}

/// The prototype that a value stands for, if it is an object or `null`.
fn as_prototype(value: Value) -> Option<Option<Object>> {
    (value == Value::NULL || value.as_object().is_some()).then(|| value.as_object())
}

fn prototype_argument(vm: &mut Vm, value: Value) -> JsResult<Option<Object>> {
    as_prototype(value).ok_or_else(|| is_not(vm, value, "an object or null"))
}

fn create(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let prototype = prototype_argument(vm, args.get(0))?;
    let object = vm.new_object_from(prototype);
    given(args.get(1))
        .map_or(Ok(object.into()), |descriptors| descriptor::define_all(vm, object, descriptors))
}

fn get_prototype(vm: &mut Vm, value: Value) -> JsResult {
    let object = vm.to_object(value)?;
    Ok(vm.prototype_of(object).map_or(Value::NULL, Value::from))
}

/// Changes the prototype of an object, and leaves a primitive alone.
fn set_prototype(vm: &mut Vm, target: Value, prototype: Option<Object>) -> JsResult<()> {
    target.as_object().map_or(Ok(()), |object| vm.set_prototype(object, prototype))
}

fn set_prototype_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if args.get(0).is_nullish() {
        argument::object(vm, args.get(0))?;
    }
    let prototype = prototype_argument(vm, args.get(1))?;
    set_prototype(vm, args.get(0), prototype)?;
    Ok(args.get(0))
}

fn has_own(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (object, key) = (vm.to_object(args.get(0))?, vm.to_key(args.get(1))?);
    Ok(vm.own_property(object, key).is_some().into())
}

fn list_keys(vm: &mut Vm, args: &Args<'_>, list: fn(&mut Vm, Object) -> Values) -> JsResult {
    let object = vm.to_object(args.get(0))?;
    let keys = list(vm, object);
    let names = vm.heap.values(keys.len() as u32, |_| Value::EMPTY);
    for (index, key) in keys.iter().map(Key::from_stored).enumerate() {
        let name = vm.key_to_string(key);
        names.set(&mut vm.heap, index, name.into());
    }
    Ok(vm.new_array_on(names, names.len() as u32).into())
}

fn list_own(vm: &mut Vm, args: &Args<'_>, symbols: bool) -> JsResult {
    let object = vm.to_object(args.get(0))?;
    let keys = vm.own_keys(object, false).iter().map(Key::from_stored);
    let keys: Vec<_> =
        keys.filter(|key| key.as_symbol().is_some() == symbols).map(|key| vm.key_to_value(key)).collect();
    Ok(vm.new_array(&keys).into())
}

fn pair(vm: &mut Vm, key: Key, value: Value) -> Value {
    let name = vm.key_to_string(key);
    vm.new_array(&[name.into(), value]).into()
}

fn list_entries(vm: &mut Vm, args: &Args<'_>, item: fn(&mut Vm, Key, Value) -> Value) -> JsResult {
    let array = vm.new_array(&[]);
    for_each_entry(vm, args.get(0), |vm, key, value| {
        if key.as_symbol().is_none() {
            let item = item(vm, key, value);
            vm.push(array, item);
        }
        Ok(())
    })?;
    Ok(array.into())
}

fn lock(vm: &mut Vm, args: &Args<'_>, level: Integrity) -> JsResult {
    if let Some(object) = args.get(0).as_object() {
        vm.lock(object, level);
    }
    Ok(args.get(0))
}

fn is_locked(vm: &Vm, args: &Args<'_>, level: Integrity) -> bool {
    args.get(0).as_object().is_none_or(|object| vm.is_locked(object, level))
}
