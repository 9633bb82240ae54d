//! `Function`.

use hidden_class_heap::{Attributes, Object, Value};

use super::argument::{as_function, integer, native_name, wrong_receiver};
use super::define::{self, Method};
use super::eval::make_function;
use crate::exception::JsResult;
use crate::function::{APPLY, Args, CALL, bound_target};
use crate::interpreter::Code;
use crate::object::Integrity;
use crate::vm::Vm;

const METHODS: &[Method] =
    &[("bind", 1, bind), ("toString", 0, to_string), ("[Symbol.hasInstance]", 1, has_instance)];

pub(super) fn install(vm: &mut Vm) {
    let (prototype, forbidden) = (vm.realm.function_prototype, vm.realm.forbidden);
    define::constructor(vm, ("Function", 1, |vm, args| make_function(vm, args, "function")), prototype);
    define::native(vm, prototype, "apply", 2, APPLY, Value::UNDEFINED);
    define::native(vm, prototype, "call", 1, CALL, Value::UNDEFINED);
    define::methods(vm, prototype, METHODS);
    for name in ["arguments", "caller"] {
        define::property(
            vm,
            prototype,
            name,
            forbidden.into(),
            Attributes::ACCESSOR | Attributes::CONFIGURABLE,
        );
    }
    if let Some(thrower) = forbidden.get(0).and_then(Value::as_object) {
        vm.lock(thrower, Integrity::Frozen);
    }
}

fn this_function(vm: &mut Vm, args: &Args<'_>) -> JsResult<Object> {
    as_function(args.this).ok_or_else(|| wrong_receiver(vm, args, "a function"))
}

fn has_instance(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    as_function(args.this)
        .map_or(Ok(false), |function| vm.has_instance(function, args.get(0)))
        .map(Value::from)
}

fn bind(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let target = this_function(vm, args)?;
    let prototype = vm.get_prototype(target)?;
    let mut length = 0.0;
    if vm.has_own(target, vm.names.length)? {
        let own = vm.get(target, vm.names.length)?;
        if own.as_number().is_some() {
            length = (integer(vm, own)? - args.from(1).len() as f64).max(0.0);
        }
    }
    let name = vm.get(target, vm.names.name)?.as_string();
    let prefix = vm.text("bound ");
    let name = name.map_or(Ok(prefix), |name| vm.concat(prefix, name))?;
    let bound = vm.new_bound(target, args.values, name.into(), length);
    vm.set_prototype(bound, prototype)?;
    Ok(bound.into())
}

fn to_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let function = this_function(vm, args)?;
    if let Some(code) = Code::of(function) {
        return Ok(vm.text(code.source_text()).into());
    }
    let name = if bound_target(function).is_some() { String::new() } else { native_name(vm, function) };
    Ok(vm.text(&format!("function {name}() {{ [native code] }}")).into())
}
