//! The methods that pick out part of a string.

use hidden_class_heap::{Flat, Str, Value};

use super::{End, length, part_of, this_text};
use crate::builtins::argument::{clamped, given, index_for_at, integer, relative, span};
use crate::builtins::quick::{Quick, quick};
use crate::exception::JsResult;
use crate::function::Args;
use crate::number;
use crate::vm::Vm;

pub(super) const QUICK: &[(&str, Quick)] = &[
    ("at", quick!(at, has_positions)),
    ("charAt", quick!(char_at, has_positions)),
    ("codePointAt", quick!(code_point_at, has_positions)),
    ("slice", quick!(slice, has_positions)),
    ("substr", quick!(substr, has_positions)),
    ("substring", quick!(substring, has_positions)),
];

#[inline(always)]
fn has_positions(_: &Vm, [this, first, second]: [Value; 3]) -> bool {
    this.as_string().and_then(Str::as_flat).is_some()
        && first.as_int().is_some()
        && (second.as_int().is_some() || second.is_undefined())
}

/// The receiver, and the first argument as an index, which is out of bounds if that is negative.
#[inline]
fn text_and_index(vm: &mut Vm, args: &Args<'_>) -> JsResult<(Flat, usize)> {
    let text = this_text(vm, args)?;
    let index = match args.get(0).as_int() {
        Some(index) => index,
        None => integer(vm, args.get(0))? as i32,
    };
    Ok((text, index.cast_unsigned() as usize))
}

#[inline(always)]
pub(super) fn char_at(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (text, index) = text_and_index(vm, args)?;
    Ok(text.units().get(index).map_or(vm.names.empty.stored(), |unit| vm.character(unit).into()))
}

pub(super) fn char_code_at(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (text, index) = text_and_index(vm, args)?;
    Ok(text.units().get(index).map_or(Value::NAN, |unit| Value::int(unit.into())))
}

#[inline(always)]
pub(super) fn code_point_at(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (text, index) = text_and_index(vm, args)?;
    let decoded = char::decode_utf16((index..).map_while(|index| text.units().get(index))).next();
    let code = decoded.map(|decoded| decoded.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from));
    Ok(code.map_or(Value::UNDEFINED, Value::from))
}

#[inline(always)]
pub(super) fn at(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let text = this_text(vm, args)?;
    let index = index_for_at(vm, args.get(0), length(text))?;
    index.map_or(Ok(Value::UNDEFINED), |index| part_of(vm, text, index..index + 1))
}

#[inline(always)]
pub(super) fn slice(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let text = this_text(vm, args)?;
    let range = span(vm, args.get(0), args.get(1), length(text))?;
    part_of(vm, text, range)
}

#[inline(always)]
pub(super) fn substring(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let text = this_text(vm, args)?;
    let start = clamped(vm, args.get(0), length(text))?;
    let end = given(args.get(1)).map_or(Ok(length(text)), |end| clamped(vm, end, length(text)))?;
    part_of(vm, text, start.min(end)..start.max(end))
}

#[inline(always)]
pub(super) fn substr(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let text = this_text(vm, args)?;
    let start = relative(vm, args.get(0), length(text))?;
    let rest = length(text) - start;
    let count = given(args.get(1)).map_or(Ok(rest), |count| clamped(vm, count, rest))?;
    part_of(vm, text, start..start + count)
}

pub(super) fn trim(vm: &mut Vm, args: &Args<'_>, ends: &[End]) -> JsResult {
    let text = this_text(vm, args)?;
    let rest = number::trim(text.units(), ends.contains(&End::Front), false);
    let start = length(text) - rest.len() as u64;
    part_of(vm, text, start..start + number::trim(rest, false, ends.contains(&End::Back)).len() as u64)
}
