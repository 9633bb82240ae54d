//! The functions that put a string together.

use hidden_class_heap::{Str, Value};

use super::{End, receiver, this_text};
use crate::builtins::argument::{given, integer};
use crate::builtins::array::key_at;
use crate::builtins::buffer::Buffer;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

pub(super) fn from_char_code(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if let [code] = *args.values {
        let unit = vm.to_int32(code)? as u16;
        return Ok(vm.character(unit).into());
    }
    let mut buffer = Buffer::with_capacity(vm, args.values.len())?;
    for &code in args.values {
        buffer.push_unit(vm.to_int32(code)? as u16);
    }
    buffer.finish(vm)
}

pub(super) fn from_code_point(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let mut buffer = Buffer::with_capacity(vm, args.values.len())?;
    for &value in args.values {
        let number = vm.to_number(value)?;
        let code = number as u32;
        if f64::from(code) != number || code > char::MAX.into() {
            let shown = vm.show(Value::number(number));
            return Err(vm.range_error(format_args!("Invalid code point {shown}")));
        }
        match char::from_u32(code) {
            Some(character) => buffer.push_char(character),
            None => buffer.push_unit(code as u16),
        }
    }
    buffer.finish(vm)
}

pub(super) fn raw(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let template = vm.to_object(args.get(0))?;
    let raw = vm.get(template, vm.names.raw)?;
    let raw = vm.to_object(raw)?;
    let (length, mut buffer) = (vm.length_of(raw)?, Buffer::default());
    for index in 0..length {
        if let Some(&value) = args.values.get(index as usize).filter(|_| index > 0) {
            buffer.push_value(vm, value)?;
        }
        let key = key_at(vm, index);
        let part = vm.get(raw, key)?;
        buffer.push_value(vm, part)?;
    }
    buffer.finish(vm)
}

/// Makes a rope, as `+` does, so that appending in a loop stays linear.
pub(super) fn concat(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let this = receiver(vm, args)?;
    let append = |vm: &mut Vm, whole: Str, value| vm.to_string(value).and_then(|part| vm.concat(whole, part));
    let first = vm.to_string(this)?;
    args.values.iter().try_fold(first, |whole, &value| append(vm, whole, value)).map(Value::from)
}

pub(super) fn repeat(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (text, count) = (this_text(vm, args)?, integer(vm, args.get(0))?);
    if !(0.0..f64::INFINITY).contains(&count) {
        return Err(vm.range_error("The count must be finite and not negative"));
    }
    let len = text.units().len().saturating_mul(count as usize);
    let mut buffer = Buffer::with_capacity(vm, len)?;
    buffer.fill(text.units(), len);
    buffer.finish(vm)
}

pub(super) fn pad(vm: &mut Vm, args: &Args<'_>, end: End) -> JsResult {
    let (text, len) = (this_text(vm, args)?, integer(vm, args.get(0))? as usize);
    let missing = len.saturating_sub(text.units().len());
    if missing == 0 {
        return Ok(text.into());
    }
    let filler = given(args.get(1)).unwrap_or_else(|| vm.character(b' '.into()).into());
    let filler = vm.to_flat(filler)?;
    if filler.units().is_empty() {
        return Ok(text.into());
    }
    let (before, after) = if end == End::Front { (missing, 0) } else { (0, missing) };
    let mut buffer = Buffer::with_capacity(vm, len)?;
    buffer.fill(filler.units(), before);
    buffer.push(text.units());
    buffer.fill(filler.units(), after);
    buffer.finish(vm)
}
