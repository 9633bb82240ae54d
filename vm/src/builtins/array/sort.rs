//! `sort`, which is stable, and ends whatever the comparison function does.

use std::hint::black_box;

use hidden_class_heap::{Flat, Value};

use super::changed::tabulate;
use super::copy::room_for;
use super::list::List;
use super::seek::Direction;
use crate::builtins::argument::{callable, given};
use crate::exception::JsResult;
use crate::function::Args;
use crate::interpreter::Repeated;
use crate::vm::Vm;

/// Up to this many values, binary insertion needs fewer comparisons than merging.
const MAX_INSERTION: usize = 8;

fn parts<'a>(vm: &mut Vm, args: &Args<'a>) -> JsResult<(Option<Repeated<'a>>, List)> {
    let compare = given(args.get(0)).map(|function| callable(vm, function)).transpose()?;
    Ok((compare.map(|function| vm.repeated(args, function, Value::UNDEFINED)), List::of(vm, args.this)?))
}

pub(super) fn to_sorted(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (compare, list) = parts(vm, args)?;
    let copy = tabulate(vm, list.length, |vm, index| list.get(vm, index))?;
    let copy = List::of(vm, copy)?;
    sort_list(vm, copy, compare)
}

pub(super) fn sort(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (compare, list) = parts(vm, args)?;
    if list.length < 2 { Ok(list.into()) } else { sort_list(vm, list, compare) }
}

fn sort_list(vm: &mut Vm, list: List, compare: Option<Repeated<'_>>) -> JsResult {
    // The collector does not see into a `Vec`, so `roots` holds the same handles to the end.
    let (mut values, roots) = (Vec::with_capacity(room_for(list.object) as usize), vm.new_array(&[]));
    let (mut rest, mut count) = (0..list.length, 0);
    while let Some((_, value)) = list.next(vm, &mut rest, Direction::Up)? {
        count += 1;
        values.extend(given(value));
        if value.as_number().is_none() {
            vm.push(roots, value);
        }
    }
    match compare {
        Some(function) => merge_sort(&mut values, &mut Vec::new(), &mut |later, earlier| {
            let order = function.call(vm, [later, earlier])?;
            Ok(vm.to_number(order)? < 0.0)
        })?,
        None if values.len() < 2 => {}
        None => {
            let mut texts: Vec<(u64, Flat, Value)> = Vec::with_capacity(values.len());
            for &value in &values {
                let text = vm.to_flat(value)?;
                if Value::from(text) != value {
                    vm.push(roots, text.into());
                }
                texts.push((prefix(text), text, value));
            }
            texts.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| a.1.units().cmp(&b.1.units())));
            values = texts.into_iter().map(|(.., value)| value).collect();
        }
    }
    values.resize(count as usize, Value::UNDEFINED);
    values.into_iter().zip(0..).try_for_each(|(value, index)| list.set(vm, index, value))?;
    black_box(roots);
    list.delete_range(vm, count..list.length, Direction::Up)?;
    Ok(list.into())
}

/// The first units, as a number that orders texts as they do, unless it is equal. It ends at a unit that has
/// no byte of its own.
fn prefix(text: Flat) -> u64 {
    let mut bytes = [0; 8];
    for (byte, unit) in bytes.iter_mut().zip(text.units().iter()) {
        *byte = u8::try_from(unit).unwrap_or(u8::MAX);
        if *byte == u8::MAX {
            break;
        }
    }
    u64::from_be_bytes(bytes)
}

/// `precedes` is asked whether a later value belongs strictly before an earlier one. The standard
/// library's sorts cannot be stopped by an error, and may panic if the answers contradict each other.
fn merge_sort(
    values: &mut [Value],
    spare: &mut Vec<Value>,
    precedes: &mut impl FnMut(Value, Value) -> JsResult<bool>,
) -> JsResult<()> {
    if values.len() <= MAX_INSERTION {
        return insertion_sort(values, precedes);
    }
    let middle = values.len() / 2;
    merge_sort(&mut values[..middle], spare, precedes)?;
    merge_sort(&mut values[middle..], spare, precedes)?;
    if !precedes(values[middle], values[middle - 1])? {
        return Ok(());
    }
    spare.clear();
    spare.extend_from_slice(&values[..middle]);
    let mut right = middle;
    for (left, &earlier) in spare.iter().enumerate() {
        while right < values.len() && precedes(values[right], earlier)? {
            values[left + right - middle] = values[right];
            right += 1;
        }
        values[left + right - middle] = earlier;
    }
    Ok(())
}

fn insertion_sort(
    values: &mut [Value],
    precedes: &mut impl FnMut(Value, Value) -> JsResult<bool>,
) -> JsResult<()> {
    for next in 1..values.len() {
        let (value, mut low, mut high) = (values[next], 0, next);
        while low < high {
            let middle = low.midpoint(high);
            if precedes(value, values[middle])? { high = middle } else { low = middle + 1 }
        }
        values.copy_within(low..next, low + 1);
        values[low] = value;
    }
    Ok(())
}
