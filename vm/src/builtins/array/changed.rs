//! The methods that make a changed copy of a list, and those that flatten one.

use hidden_class_heap::Value;

use super::copy::similar;
use super::iterate::Callback;
use super::list::{List, checked_length};
use super::mutate::splice_range;
use super::seek::Direction;
use crate::builtins::argument::{given, index_for_at, integer};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

/// A new array without holes, from a function of the index.
#[inline]
pub(super) fn tabulate(vm: &mut Vm, length: u64, value: impl Fn(&mut Vm, u64) -> JsResult) -> JsResult {
    let copy = List::array(vm, length)?;
    for index in 0..length {
        let value = value(vm, index)?;
        copy.create(vm, index, value)?;
    }
    Ok(copy.into())
}

pub(super) fn to_reversed(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    tabulate(vm, list.length, |vm, index| list.get(vm, list.length - 1 - index))
}

pub(super) fn with(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    let changed =
        index_for_at(vm, args.get(0), list.length)?.ok_or_else(|| vm.range_error("Invalid index"))?;
    tabulate(
        vm,
        list.length,
        |vm, index| if index == changed { Ok(args.get(1)) } else { list.get(vm, index) },
    )
}

pub(super) fn to_spliced(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (list, items) = (List::of(vm, args.this)?, args.from(2));
    let (start, removed) = splice_range(vm, list, args)?;
    let length = checked_length(vm, list.length - removed + items.len() as u64)?;
    tabulate(vm, length, |vm, index| {
        match index.checked_sub(start).map(|offset| items.get(offset as usize)) {
            None => list.get(vm, index),
            Some(Some(&item)) => Ok(item),
            Some(None) => list.get(vm, index - items.len() as u64 + removed),
        }
    })
}

pub(super) fn flat(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    let depth = given(args.get(0)).map_or(Ok(1.0), |depth| integer(vm, depth))?;
    let mut whole = similar(vm, list.object, 0, 0)?;
    append_each(vm, &mut whole, list, depth as u64)?;
    Ok(whole.into())
}

pub(super) fn flat_map(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let callback = Callback::new(vm, args)?;
    let mut whole = similar(vm, callback.list.object, 0, 0)?;
    callback.until(vm, |vm, _, _, result| append(vm, &mut whole, result, 1).map(|()| false))?;
    Ok(whole.into())
}

fn append_each(vm: &mut Vm, whole: &mut List, part: List, depth: u64) -> JsResult<()> {
    vm.check_stack()?;
    let mut rest = 0..part.length;
    while let Some((_, value)) = part.next(vm, &mut rest, Direction::Up)? {
        append(vm, whole, value, depth)?;
    }
    Ok(())
}

/// Appends a value or, down to `depth` levels, the values of an array.
#[inline]
fn append(vm: &mut Vm, whole: &mut List, value: Value, depth: u64) -> JsResult<()> {
    if depth > 0 && vm.is_array(value)? {
        let part = List::of(vm, value)?;
        return append_each(vm, whole, part, depth - 1);
    }
    whole.create(vm, whole.length, value)?;
    whole.length += 1;
    Ok(())
}
