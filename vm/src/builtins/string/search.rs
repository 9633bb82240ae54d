//! The methods that look for one string in another.

use hidden_class_heap::{Flat, Value};

use super::finder::{Finder, occurs_at};
use super::{length, this_text};
use crate::builtins::argument::{clamped, given};
use crate::builtins::regexp::is_regexp;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

fn index_or_minus_one(index: Option<usize>) -> Value {
    Value::int(index.map_or(-1, |index| index as i32))
}

#[inline]
fn text_and_pattern(vm: &mut Vm, args: &Args<'_>) -> JsResult<(Flat, Flat)> {
    Ok((this_text(vm, args)?, vm.to_flat(args.get(0))?))
}

/// For the methods that refuse a regular expression.
#[inline]
fn text_and_plain_pattern(vm: &mut Vm, args: &Args<'_>) -> JsResult<(Flat, Flat)> {
    let text = this_text(vm, args)?;
    if args.get(0).as_object().is_some() && is_regexp(vm, args.get(0))? {
        return Err(vm.type_error("The text to search for must not be a regular expression"));
    }
    Ok((text, vm.to_flat(args.get(0))?))
}

pub(super) fn index_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let operands = text_and_pattern(vm, args)?;
    first(vm, args, operands).map(index_or_minus_one)
}

pub(super) fn includes(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let operands = text_and_plain_pattern(vm, args)?;
    Ok(first(vm, args, operands)?.is_some().into())
}

#[inline]
fn first(vm: &mut Vm, args: &Args<'_>, (text, pattern): (Flat, Flat)) -> JsResult<Option<usize>> {
    let from = clamped(vm, args.get(1), length(text))?;
    Ok(Finder::new(text.units(), pattern.units()).first(from as usize))
}

pub(super) fn last_index_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (text, pattern) = text_and_pattern(vm, args)?;
    // `min` passes over `NaN`, which stands for the end.
    let from = vm.to_number(args.get(1))?.min(length(text) as f64);
    Ok(index_or_minus_one(Finder::new(text.units(), pattern.units()).last(from as usize)))
}

pub(super) fn starts_with(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (text, pattern) = text_and_plain_pattern(vm, args)?;
    let start = clamped(vm, args.get(1), length(text))?;
    Ok(occurs_at(text.units(), pattern.units(), start as usize).into())
}

pub(super) fn ends_with(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (text, pattern) = text_and_plain_pattern(vm, args)?;
    let end = given(args.get(1)).map_or(Ok(length(text)), |end| clamped(vm, end, length(text)))?;
    Ok(end
        .checked_sub(length(pattern))
        .is_some_and(|start| occurs_at(text.units(), pattern.units(), start as usize))
        .into())
}
