//! What `matchAll` calls, and the iterator that it returns.

use hidden_class_heap::{Kind, Value};

use super::exec::{invoke_exec, last_index, set_last_index, step_past};
use super::{derive, operands};
use crate::builtins::argument::{as_kind, is_not};
use crate::builtins::define;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

/// The fields. The first is `undefined` once it is done.
const REGEXP: usize = 0;
const TEXT: usize = 1;
/// Whether it steps by code point; `undefined` if it stops at the first match.
const STEP: usize = 2;

pub(super) fn install(vm: &mut Vm) {
    vm.install_next(vm.regexps.iterator_prototype, next);
    define::tag(vm, vm.regexps.iterator_prototype, "RegExp String Iterator");
}

pub(super) fn match_all(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (regexp, text) = operands(vm, args)?;
    let (copy, letters) = derive(vm, regexp, None)?;
    let start = last_index(vm, regexp)?;
    set_last_index(vm, copy, Value::number(start as f64))?;
    let step = if letters.has(b'g') { letters.by_code_point().into() } else { Value::UNDEFINED };
    Ok(vm
        .new_with_fields(
            vm.regexps.iterator_prototype,
            Kind::RegExpIterator,
            [copy.into(), text.into(), step],
        )
        .into())
}

fn next(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator =
        as_kind(this, Kind::RegExpIterator).ok_or_else(|| is_not(vm, this, "an iterator of matches"))?;
    let Some(regexp) = iterator.field(REGEXP).as_object() else { return Ok(None) };
    let text = vm.to_flat(iterator.field(TEXT))?;
    let result = invoke_exec(vm, regexp, text)?;
    match result.zip(iterator.field(STEP).as_boolean()) {
        Some((result, by_code_point)) => drop(step_past(vm, (regexp, by_code_point), text, result)?),
        None => iterator.set_field(&mut vm.heap, REGEXP, Value::UNDEFINED),
    }
    Ok(result.map(Value::from))
}
