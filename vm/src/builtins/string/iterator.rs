//! Iterating over the code points of a string.

use hidden_class_heap::{Kind, Str, Value};

use super::this_text;
use crate::builtins::argument::{as_kind, is_not};
use crate::builtins::define;
use crate::builtins::iterator::stepping_prototype;
use crate::exception::JsResult;
use crate::function::Args;
use crate::regexp::as_text;
use crate::vm::Vm;

/// The fields.
const TEXT: usize = 0;
const POSITION: usize = 1;

pub(super) fn install(vm: &mut Vm) {
    let prototype = stepping_prototype(vm, "String Iterator", next);
    define::methods_with(vm, vm.realm.string_prototype, &[("[Symbol.iterator]", 0, start)], prototype.into());
}

fn start(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (text, prototype) = (this_text(vm, args)?, vm.to_object(args.data())?);
    Ok(vm.new_with_fields(prototype, Kind::StringIterator, [text.into(), Value::int(0)]).into())
}

fn next(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator =
        as_kind(this, Kind::StringIterator).ok_or_else(|| is_not(vm, this, "a string's iterator"))?;
    let text =
        iterator.field(TEXT).as_string().and_then(Str::as_flat).expect("it was made with a flat string");
    let start = iterator.field(POSITION).as_int().unwrap_or_default() as usize;
    let end = match text.units().get(start) {
        None => return Ok(None),
        Some(..0xd800) => start + 1,
        Some(_) => as_text(text.units()).after(start, true),
    };
    iterator.set_field(&mut vm.heap, POSITION, Value::int(end as i32));
    Ok(Some(vm.substring(text, start..end).into()))
}
