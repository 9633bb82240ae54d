//! `Object` and its functions.

mod descriptor;
mod entries;
mod prototype;

use hidden_class_heap::{Object, Value};

pub(super) use self::entries::{group, key_array, read_entry};
pub(super) use self::prototype::class_text;
use super::argument::{self, given, is_not, new_prototype};
use super::define::{self, Method};
use super::quick::{self, quick};
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::{Integrity, is_record};
use crate::vm::Vm;

const FUNCTIONS: &[Method] = &[
    ("assign", 2, assign),
    ("create", 2, create),
    ("defineProperties", 2, descriptor::define_properties),
    ("defineProperty", 3, descriptor::define_property),
    ("entries", 1, entries::entries),
    ("freeze", 1, |vm, args| lock(vm, args, Integrity::Frozen)),
    ("fromEntries", 1, entries::from_entries),
    ("getOwnPropertyDescriptor", 2, descriptor::describe_one),
    ("getOwnPropertyDescriptors", 1, descriptor::describe_all),
    ("getOwnPropertyNames", 1, |vm, args| entries::own(vm, args, false)),
    ("getOwnPropertySymbols", 1, |vm, args| entries::own(vm, args, true)),
    ("getPrototypeOf", 1, |vm, args| get_prototype(vm, args.get(0))),
    ("groupBy", 2, entries::group_by),
    ("hasOwn", 2, has_own),
    ("is", 2, |vm, args| Ok(vm.same_value(args.get(0), args.get(1)).into())),
    ("isExtensible", 1, |vm, args| Ok((!is_locked(vm, args, Integrity::NotExtensible)?).into())),
    ("isFrozen", 1, |vm, args| Ok(is_locked(vm, args, Integrity::Frozen)?.into())),
    ("isSealed", 1, |vm, args| Ok(is_locked(vm, args, Integrity::Sealed)?.into())),
    ("keys", 1, entries::keys),
    ("preventExtensions", 1, |vm, args| lock(vm, args, Integrity::NotExtensible)),
    ("seal", 1, |vm, args| lock(vm, args, Integrity::Sealed)),
    ("setPrototypeOf", 2, set_prototype_of),
    ("values", 1, entries::values),
];

pub(super) fn install(vm: &mut Vm) {
    let object = define::constructor(vm, ("Object", 1, construct), vm.realm.object_prototype);
    define::methods(vm, object, FUNCTIONS);
    quick::install(vm, object, &[("create", quick_create), ("keys", quick!(entries::keys, has_plan))]);
    prototype::install(vm);
}

/// Whether the first argument's shape says everything about its keys.
#[inline(always)]
fn has_plan(_: &Vm, [_, first, _]: [Value; 3]) -> bool {
    first.as_object().is_some_and(|object| !object.is_lazy() && is_record(object))
}

extern "C" fn quick_create(vm: &mut Vm, _: Value, prototype: Value, descriptors: Value) -> Value {
    descriptors.is_undefined().then(|| vm.quick_heir(prototype)).flatten().map_or(Value::EMPTY, Value::from)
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
    args.from(1).iter().try_for_each(|&source| vm.assign(target, source))?;
    Ok(target.into())
}

/// The prototype that a value stands for, if it is an object or `null`.
fn as_prototype(value: Value) -> Option<Option<Object>> {
    (value == Value::NULL || value.as_object().is_some()).then(|| value.as_object())
}

pub(super) fn prototype_argument(vm: &mut Vm, value: Value) -> JsResult<Option<Object>> {
    as_prototype(value).ok_or_else(|| is_not(vm, value, "an object or null"))
}

fn create(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let prototype = prototype_argument(vm, args.get(0))?;
    let object = vm.new_heir(prototype);
    given(args.get(1))
        .map_or(Ok(object.into()), |descriptors| descriptor::define_all(vm, object, descriptors))
}

fn get_prototype(vm: &mut Vm, value: Value) -> JsResult {
    let object = vm.to_object(value)?;
    Ok(vm.get_prototype(object)?.map_or(Value::NULL, Value::from))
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
    vm.has_own(object, key).map(Value::from)
}

fn lock(vm: &mut Vm, args: &Args<'_>, level: Integrity) -> JsResult {
    if let Some(object) = args.get(0).as_object() {
        vm.set_integrity(object, level)?;
    }
    Ok(args.get(0))
}

fn is_locked(vm: &mut Vm, args: &Args<'_>, level: Integrity) -> JsResult<bool> {
    args.get(0).as_object().map_or(Ok(true), |object| vm.has_integrity(object, level))
}
