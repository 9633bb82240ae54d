//! The methods that look for one value of a list.

use std::ops::Range;

use hidden_class_heap::Value;

use super::iterate::Callback;
use super::list::{List, number};
use super::seek::Direction;
use crate::builtins::argument::{index_for_at, integer, relative};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

fn index_or_minus_one(index: Option<u64>) -> Value {
    index.map_or(Value::int(-1), number)
}

pub(super) fn at(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    index_for_at(vm, args.get(0), list.length)?.map_or(Ok(Value::UNDEFINED), |index| list.get(vm, index))
}

/// The first index in `rest` whose value is strictly equal to `wanted`.
#[inline]
fn position(
    vm: &mut Vm,
    list: List,
    mut rest: Range<u64>,
    direction: Direction,
    wanted: Value,
) -> JsResult<Option<u64>> {
    if let Some(elements) = list.dense(vm, rest.end) {
        let element = |index: u64| elements.get(index as usize).unwrap_or(Value::EMPTY);
        return Ok(match wanted.as_number() {
            Some(wanted) => direction.find(rest, |index| element(index).as_number() == Some(wanted)),
            None if wanted.has_identity() => direction.find(rest, |index| element(index) == wanted),
            None => direction.find(rest, |index| vm.strict_equals(element(index), wanted)),
        });
    }
    while let Some((index, value)) = list.next(vm, &mut rest, direction)? {
        if vm.strict_equals(value, wanted) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// The list, and its indices from the second argument on. For an empty list that is not converted.
#[inline]
fn tail(vm: &mut Vm, args: &Args<'_>) -> JsResult<(List, Range<u64>)> {
    let list = List::of(vm, args.this)?;
    let is_whole = list.length == 0 || args.values.len() < 2;
    Ok((list, if is_whole { 0 } else { relative(vm, args.get(1), list.length)? }..list.length))
}

pub(super) fn index_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (list, range) = tail(vm, args)?;
    position(vm, list, range, Direction::Up, args.get(0)).map(index_or_minus_one)
}

pub(super) fn last_index_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    let last = if list.length == 0 || args.values.len() < 2 { -1.0 } else { integer(vm, args.get(1))? };
    let end = last + 1.0 + if last < 0.0 { list.length as f64 } else { 0.0 };
    position(vm, list, 0..list.length.min(end as u64), Direction::Down, args.get(0)).map(index_or_minus_one)
}

/// Unlike `indexOf`, this finds `NaN`, and takes a hole for `undefined`.
pub(super) fn includes(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let ((list, mut rest), wanted) = (tail(vm, args)?, args.get(0));
    if wanted.is_undefined() {
        for index in rest {
            if list.get(vm, index)?.is_undefined() {
                return Ok(Value::TRUE);
            }
        }
    } else if list.dense(vm, rest.end).is_some() && !wanted.as_number().is_some_and(f64::is_nan) {
        return Ok(position(vm, list, rest, Direction::Up, wanted)?.is_some().into());
    } else {
        while let Some((_, value)) = list.next_read(vm, &mut rest)? {
            if vm.same_value_zero(value, wanted) {
                return Ok(Value::TRUE);
            }
        }
    }
    Ok(Value::FALSE)
}

/// The first index and value that the function accepts. It is asked about holes too.
fn accepted(vm: &mut Vm, args: &Args<'_>, direction: Direction) -> JsResult<Option<(u64, Value)>> {
    let callback = Callback::new(vm, args)?;
    let mut rest = 0..callback.list.length;
    while let Some(index) = direction.take(&mut rest) {
        let value = callback.list.get(vm, index)?;
        if callback.call(vm, index, value)?.is_truthy() {
            return Ok(Some((index, value)));
        }
    }
    Ok(None)
}

pub(super) fn find(vm: &mut Vm, args: &Args<'_>, direction: Direction) -> JsResult {
    Ok(accepted(vm, args, direction)?.map_or(Value::UNDEFINED, |(_, value)| value))
}

pub(super) fn find_index(vm: &mut Vm, args: &Args<'_>, direction: Direction) -> JsResult {
    Ok(index_or_minus_one(accepted(vm, args, direction)?.map(|(index, _)| index)))
}
