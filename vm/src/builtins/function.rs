//! `Function`.

use hidden_class_heap::{Attributes, Object, Str, Value};

use super::argument::{as_function, integer, native_name, wrong_receiver};
use super::define::{self, Method};
use super::eval::make_function;
use crate::exception::JsResult;
use crate::function::{APPLY, Args, CALL, bound_target};
use crate::interpreter::Code;
use crate::object::{Integrity, Known};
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

/// A function's own `length` if that is a number, and its `name` if that is a string.
fn length_and_name(vm: &mut Vm, function: Object) -> JsResult<(f64, Option<Str>)> {
    if let Some(code) = Code::of(function).filter(|_| function.is_lazy()) {
        return Ok((
            code.function().length.into(),
            Some(code.unit.string(&mut vm.heap, code.function().name)),
        ));
    }
    let own =
        vm.has_own(function, vm.names.length)?.then(|| vm.get_known(function, Known::Length)).transpose()?;
    let length = own.filter(|own| own.as_number().is_some()).map_or(Ok(0.0), |own| integer(vm, own))?;
    Ok((length, vm.get(function, vm.names.name)?.as_string()))
}

fn bind(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let target = this_function(vm, args)?;
    let prototype = vm.get_prototype(target)?;
    let ((length, name), prefix) = (length_and_name(vm, target)?, vm.key_to_string(vm.names.bound));
    let name = name.map_or(Ok(prefix), |name| vm.concat(prefix, name))?;
    let bound = vm.new_bound(target, args.values, name.into(), (length - args.from(1).len() as f64).max(0.0));
    if prototype != Some(vm.realm.function_prototype) {
        vm.set_prototype(bound, prototype)?;
    }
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
