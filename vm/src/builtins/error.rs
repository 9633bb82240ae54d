//! `Error` and its six kinds.

use hidden_class_heap::{Attributes, Key, Object, Str, Value};

use super::argument::{given, new_prototype, wrong_receiver};
use super::define;
use crate::exception::{ErrorKind, JsResult};
use crate::function::Args;
use crate::vm::Vm;

pub(super) fn install(vm: &mut Vm) {
    let base = install_kind(vm, ErrorKind::Error);
    define::methods(vm, vm.realm.error_prototypes[ErrorKind::Error as usize], &[("toString", 0, to_string)]);
    for kind in ErrorKind::ALL.into_iter().filter(|&kind| kind != ErrorKind::Error) {
        let constructor = install_kind(vm, kind);
        vm.set_prototype(constructor, Some(base)).expect("a new function can take any prototype");
    }
}

fn install_kind(vm: &mut Vm, kind: ErrorKind) -> Object {
    let name = match kind {
        ErrorKind::Error => "Error",
        ErrorKind::Eval => "EvalError",
        ErrorKind::Range => "RangeError",
        ErrorKind::Reference => "ReferenceError",
        ErrorKind::Syntax => "SyntaxError",
        ErrorKind::Type => "TypeError",
        ErrorKind::Uri => "URIError",
    };
    let prototype = vm.realm.error_prototypes[kind as usize];
    let constructor = define::constructor(vm, (name, 1, construct), prototype);
    for (key, text) in [(vm.names.name, vm.key(name)), (vm.names.message, vm.names.empty)] {
        vm.add_property(prototype, key, text.stored(), Attributes::HIDDEN);
    }
    constructor
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let prototype = new_prototype(vm, args)?;
    let message = given(args.get(0)).map(|message| vm.to_string(message)).transpose()?;
    let error = vm.new_error(prototype, message);
    if let Some(options) = args.get(1).as_object()
        && vm.has(options, vm.names.cause)?
    {
        let cause = vm.get(options, vm.names.cause)?;
        vm.add_property(error, vm.names.cause, cause, Attributes::HIDDEN);
    }
    Ok(error.into())
}

fn to_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let error = args.this.as_object().ok_or_else(|| wrong_receiver(vm, args, "an object"))?;
    let name = text_of(vm, error, vm.names.name, "Error")?;
    let message = text_of(vm, error, vm.names.message, "")?;
    let separator = vm.text(if name.is_empty() || message.is_empty() { "" } else { ": " });
    let start = vm.concat(name, separator)?;
    vm.concat(start, message).map(Value::from)
}

fn text_of(vm: &mut Vm, error: Object, key: Key, default: &str) -> JsResult<Str> {
    match given(vm.get(error, key)?) {
        Some(value) => vm.to_string(value),
        None => Ok(vm.text(default)),
    }
}
