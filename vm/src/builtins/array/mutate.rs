//! The methods that change a list in place.

use hidden_class_heap::Value;

use super::copy::extract;
use super::list::{List, checked_length, number};
use super::seek::{Direction, seek_pair};
use crate::builtins::argument::{clamped, relative, span};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

/// Puts `items` in place of the `removed` values from `start` on, and returns the new length.
#[inline]
fn replace(vm: &mut Vm, list: List, start: u64, removed: u64, items: &[Value]) -> JsResult {
    let length = checked_length(vm, list.length - removed + items.len() as u64)?;
    let is_at_front = start == 0 && u64::from(list.object.length()) == list.length;
    if length != list.length && !(is_at_front && vm.replace_front(list.object, removed as usize, items.len()))
    {
        let direction = if length < list.length { Direction::Up } else { Direction::Down };
        list.move_range(vm, start + removed..list.length, start + items.len() as u64, direction)?;
    }
    // Setting the length of a regular array does the same.
    if length < list.length && vm.regular_elements(list.object).is_none() {
        list.delete_range(vm, length..list.length, Direction::Down)?;
    }
    items.iter().zip(start..).try_for_each(|(&item, index)| list.set(vm, index, item))?;
    list.set_length(vm, length)?;
    Ok(number(length))
}

/// Removes the value at an index, if the list is not empty.
#[inline]
fn remove(vm: &mut Vm, list: List, index: u64) -> JsResult {
    if list.length == 0 {
        return list.set_length(vm, 0).map(|()| Value::UNDEFINED);
    }
    let value = list.get(vm, index)?;
    replace(vm, list, index, 1, &[])?;
    Ok(value)
}

pub(super) fn push(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if let (Some(array), &[value]) = (args.this.as_object(), args.values)
        && vm.regular_elements(array).is_some()
        && array.length() < u32::MAX
    {
        vm.push(array, value);
        return Ok(array.length().into());
    }
    let list = List::of(vm, args.this)?;
    replace(vm, list, list.length, 0, args.values)
}

pub(super) fn pop(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    remove(vm, list, list.length.saturating_sub(1))
}

pub(super) fn shift(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    remove(vm, list, 0)
}

pub(super) fn unshift(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    replace(vm, list, 0, 0, args.values)
}

/// Where the values that `splice` is to remove start, and their number.
pub(super) fn splice_range(vm: &mut Vm, list: List, args: &Args<'_>) -> JsResult<(u64, u64)> {
    let start = relative(vm, args.get(0), list.length)?;
    let count = match *args.values {
        [] => 0,
        [_] => list.length - start,
        [_, count, ..] => clamped(vm, count, list.length - start)?,
    };
    Ok((start, count))
}

pub(super) fn splice(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    let (start, count) = splice_range(vm, list, args)?;
    checked_length(vm, list.length - count + args.from(2).len() as u64)?;
    let removed = extract(vm, list, start..start + count)?;
    replace(vm, list, start, count, args.from(2))?;
    Ok(removed)
}

pub(super) fn copy_within(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    let to = relative(vm, args.get(0), list.length)?;
    let mut source = span(vm, args.get(1), args.get(2), list.length)?;
    source.end = source.end.min(source.start + list.length - to);
    let direction = if source.start < to && to < source.end { Direction::Down } else { Direction::Up };
    list.move_range(vm, source, to, direction)?;
    Ok(list.into())
}

pub(super) fn fill(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    span(vm, args.get(1), args.get(2), list.length)?
        .try_for_each(|index| list.set(vm, index, args.get(0)))?;
    Ok(list.into())
}

pub(super) fn reverse(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    let (mut rest, mirror) = (0..list.length / 2, |index: u64| list.length - 1 - index);
    if let Some(elements) = list.dense(vm, list.length) {
        let halves = elements.iter().zip(elements.iter().take(list.length as usize).rev());
        for (index, (low, high)) in rest.zip(halves) {
            elements.set(&mut vm.heap, index as usize, high);
            elements.set(&mut vm.heap, mirror(index) as usize, low);
        }
        return Ok(list.into());
    }
    while let Some(index) = seek_pair(vm, list, rest.clone(), Direction::Up, mirror, mirror) {
        let (low, high) = (list.present(vm, index)?, list.present(vm, mirror(index))?);
        if low.is_some() || high.is_some() {
            list.set_or_delete(vm, index, high)?;
            list.set_or_delete(vm, mirror(index), low)?;
        }
        rest.start = index + 1;
    }
    Ok(list.into())
}
