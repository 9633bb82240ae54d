//! `JSON`.

mod parse;
mod quote;
mod revive;
mod stringify;
mod transitions;

use hidden_class_heap::{Object, Str, Value};

pub(super) use self::stringify::stringify;
pub(crate) use self::transitions::Transitions;
use super::argument::as_function;
use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

pub(super) const CIRCULAR: &str = "Converting circular structure to JSON";
const FUNCTIONS: &[Method] = &[("parse", 2, parse), ("stringify", 3, stringify)];

pub(super) fn install(vm: &mut Vm) -> Object {
    define::namespace(vm, "JSON", FUNCTIONS)
}

/// The object that a reviver or replacer sees as `this` for the outermost value.
fn outermost_holder(vm: &mut Vm, value: Value) -> JsResult<Object> {
    let holder = vm.new_object(1);
    vm.create_property(holder, vm.names.empty, value)?;
    Ok(holder)
}

pub(crate) fn parse_json(vm: &mut Vm, text: Str) -> JsResult {
    let text = vm.heap.flatten(text);
    parse::parse(vm, text.units())
}

fn parse(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let text = vm.to_string(args.get(0))?;
    let value = parse_json(vm, text)?;
    let Some(reviver) = as_function(args.get(1)) else { return Ok(value) };
    let holder = outermost_holder(vm, value)?;
    revive::revive(vm, holder, vm.names.empty, reviver)
}
