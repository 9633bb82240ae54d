//! `Error` and its seven kinds.

use hidden_class_heap::{Attributes, Key, Object, Str, Value};

use super::argument::{given, new_prototype, object, this_object};
use super::define::{self, Method};
use crate::exception::{ErrorKind, JsResult};
use crate::function::Args;
use crate::object::Descriptor;
use crate::vm::Vm;

pub(super) fn install(vm: &mut Vm) {
    let base = install_kind(vm, ErrorKind::Error);
    define::methods(vm, vm.realm.error_prototypes[ErrorKind::Error as usize], &[("toString", 0, to_string)]);
    define::methods(vm, base, &[("captureStackTrace", 2, capture_stack_trace)]);
    for kind in ErrorKind::ALL.into_iter().filter(|&kind| kind != ErrorKind::Error) {
        let constructor = install_kind(vm, kind);
        vm.set_prototype(constructor, Some(base)).expect("a new function can take any prototype");
    }
}

fn install_kind(vm: &mut Vm, kind: ErrorKind) -> Object {
    let (name, prototype) = (kind.name(), vm.realm.error_prototypes[kind as usize]);
    let method: Method = match kind {
        ErrorKind::Aggregate => (name, 2, aggregate),
        _ => (name, 1, |vm, args| construct(vm, args, 0).map(Value::from)),
    };
    let constructor = define::constructor(vm, method, prototype);
    for (key, text) in [(vm.names.name, vm.key(name)), (vm.names.message, vm.names.empty)] {
        vm.add_property(prototype, key, text.stored(), Attributes::HIDDEN);
    }
    constructor
}

fn aggregate(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (error, errors) = (construct(vm, args, 1)?, vm.new_array(&[]));
    vm.append_all(errors, args.get(0))?;
    vm.add_property(error, vm.names.errors, errors.into(), Attributes::HIDDEN);
    Ok(error.into())
}

/// The message and the options are the arguments from `first` on.
fn construct(vm: &mut Vm, args: &Args<'_>, first: usize) -> JsResult<Object> {
    let prototype = new_prototype(vm, args)?;
    let message = given(args.get(first)).map(|message| vm.to_string(message)).transpose()?;
    let error = vm.new_error(prototype, message);
    if let Some(options) = args.get(first + 1).as_object()
        && vm.has(options, vm.names.cause)?
    {
        let cause = vm.get(options, vm.names.cause)?;
        vm.add_property(error, vm.names.cause, cause, Attributes::HIDDEN);
    }
    Ok(error)
}

/// Not in the standard, but many packages count on it. It leaves out no frames.
fn capture_stack_trace(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let error = object(vm, args.get(0))?;
    let message = vm.get(error, vm.names.message)?.as_string();
    let stack = Descriptor::data(vm.stack_text(error, message).into(), Attributes::HIDDEN);
    vm.define_property(error, vm.names.stack, &stack).map(|()| Value::UNDEFINED)
}

fn to_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let error = this_object(vm, args)?;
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
