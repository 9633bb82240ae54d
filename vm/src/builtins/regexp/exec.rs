//! One search: `lastIndex`, `exec` and `test`, and the array that describes a match.

use std::ops::Range;

use hidden_class_heap::{Attributes, Flat, Object, Value};
use hidden_class_regexp::{Flags, Wanted};

use super::operands;
use crate::builtins::argument::{MAX_SAFE_INTEGER, as_function, clamped, is_not, wrong_receiver};
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::Known;
use crate::regexp::{LAST_INDEX, Pattern, as_text};
use crate::vm::Vm;

/// Whether a regular expression's `lastIndex` is an integer and is writable.
#[inline]
pub(super) fn has_ready_last_index(vm: &mut Vm, regexp: Object) -> bool {
    regexp.slot(LAST_INDEX).as_int().is_some()
        && (regexp.shape() == vm.regexps.header.shape()
            || vm
                .own_property(regexp, vm.names.last_index)
                .is_some_and(|own| own.attributes == Attributes::WRITABLE))
}

pub(super) fn last_index(vm: &mut Vm, regexp: Object) -> JsResult<u64> {
    let index = vm.get(regexp, vm.names.last_index)?;
    clamped(vm, index, MAX_SAFE_INTEGER)
}

#[inline]
pub(super) fn set_last_index(vm: &mut Vm, regexp: Object, index: Value) -> JsResult<()> {
    if regexp.shape() != vm.regexps.header.shape() {
        return vm.set(regexp, vm.names.last_index, index, true);
    }
    regexp.set_slot(&mut vm.heap, LAST_INDEX, index);
    Ok(())
}

/// Searches from `lastIndex` and moves it, as far as the flags say to.
#[inline]
pub(super) fn advance(
    vm: &mut Vm,
    (regexp, pattern): (Object, &Pattern),
    text: Flat,
    wanted: Wanted,
) -> JsResult<Option<Range<usize>>> {
    let start = match regexp.slot(LAST_INDEX).as_int() {
        Some(start) => start.max(0) as usize,
        None => last_index(vm, regexp)? as usize,
    };
    let flags = pattern.regex.flags();
    if !flags.has(Flags::GLOBAL) && !flags.has(Flags::STICKY) {
        return vm.find_match(pattern, text, (0, false), wanted);
    }
    let wanted = if wanted == Wanted::Presence { Wanted::Span } else { wanted };
    let found = vm.find_match(pattern, text, (start, flags.has(Flags::STICKY)), wanted)?;
    set_last_index(vm, regexp, Value::int(found.as_ref().map_or(0, |found| found.end as i32)))?;
    Ok(found)
}

pub(super) fn exec(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let pattern = Pattern::of(args.this).ok_or_else(|| wrong_receiver(vm, args, "a regular expression"))?;
    let (regexp, text) = operands(vm, args)?;
    Ok(original_exec(vm, (regexp, &pattern), text)?.map_or(Value::NULL, Value::from))
}

#[inline]
fn original_exec(vm: &mut Vm, (regexp, pattern): (Object, &Pattern), text: Flat) -> JsResult<Option<Object>> {
    Ok(advance(vm, (regexp, pattern), text, Wanted::Groups)?
        .map(|found| result(vm, pattern, text, found.start)))
}

pub(super) fn test(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (regexp, text) = operands(vm, args)?;
    match Pattern::of(args.this).filter(|_| vm.peek(regexp, Known::Exec) == Some(vm.regexps.exec)) {
        Some(pattern) => Ok(advance(vm, (regexp, &pattern), text, Wanted::Presence)?.is_some().into()),
        None => Ok(invoke_exec(vm, regexp, text)?.is_some().into()),
    }
}

/// `regexp.exec(text)`, for any object.
pub(super) fn invoke_exec(vm: &mut Vm, regexp: Object, text: Flat) -> JsResult<Option<Object>> {
    let method = vm.get_known(regexp, Known::Exec)?;
    if let Some(pattern) = Pattern::of(regexp.into())
        && (method == vm.regexps.exec || as_function(method).is_none())
    {
        return original_exec(vm, (regexp, &pattern), text);
    }
    match vm.call(method, regexp.into(), &[text.into()])? {
        Value::NULL => Ok(None),
        result => result.as_object().map(Some).ok_or_else(|| is_not(vm, result, "a result of exec")),
    }
}

/// The text that a result of `exec` says was matched. If it is empty, `lastIndex` is moved on.
pub(super) fn step_past(
    vm: &mut Vm,
    (regexp, by_code_point): (Object, bool),
    text: Flat,
    result: Object,
) -> JsResult {
    let matched = vm.get(result, hidden_class_heap::Key::index(0))?;
    let matched = vm.to_string(matched)?;
    if matched.is_empty() {
        let next = as_text(text.units()).after(last_index(vm, regexp)? as usize, by_code_point);
        set_last_index(vm, regexp, Value::number(next as f64))?;
    }
    Ok(matched.into())
}

/// The position to search from after a match, in a search for all.
#[inline]
pub(super) fn next_start(pattern: &Pattern, text: Flat, found: &Range<usize>) -> usize {
    match found.is_empty() {
        true => as_text(text.units()).after(found.end, pattern.regex.flags().by_code_point()),
        false => found.end,
    }
}

/// What a group matched in the last search.
#[inline]
pub(super) fn group(vm: &mut Vm, text: Flat, group: usize) -> Value {
    vm.regexps.captures.get(group).map_or(Value::UNDEFINED, |range| vm.substring(text, range).into())
}

/// An object with a value for each named group of the last search, or `undefined` if there are none.
pub(super) fn named_groups(
    vm: &mut Vm,
    pattern: &Pattern,
    mut value: impl FnMut(&mut Vm, usize) -> Value,
) -> Value {
    if pattern.names.is_empty() {
        return Value::UNDEFINED;
    }
    let groups = vm.new_object_from(None);
    for &(key, group) in &pattern.names {
        // Groups in different alternatives may share a name.
        let value = value(vm, group);
        if !value.is_undefined() || vm.own_property(groups, key).is_none() {
            vm.set(groups, key, value, true).expect("a new object without a prototype takes any property");
        }
    }
    groups.into()
}

/// An array with a value for each group of the last search, and the object of the named ones.
#[inline]
fn by_group(vm: &mut Vm, pattern: &Pattern, value: impl Fn(&mut Vm, usize) -> Value) -> (Object, Value) {
    let elements = vm.heap.values(pattern.regex.groups() as u32, |_| Value::UNDEFINED);
    for group in 0..elements.len() {
        let value = value(vm, group);
        elements.set(&mut vm.heap, group, value);
    }
    let named = named_groups(vm, pattern, |_, group| elements.get(group).unwrap_or(Value::UNDEFINED));
    (vm.new_array_on(elements, elements.len() as u32), named)
}

fn result(vm: &mut Vm, pattern: &Pattern, text: Flat, index: usize) -> Object {
    let (array, groups) = by_group(vm, pattern, |vm, number| group(vm, text, number));
    array.set_slots(&mut vm.heap, &[Value::UNDEFINED, Value::int(index as i32), text.into(), groups]);
    array.set_shape(&mut vm.heap, vm.regexps.result);
    if pattern.regex.flags().has(Flags::INDICES) {
        let (indices, groups) = by_group(vm, pattern, |vm, group| match vm.regexps.captures.get(group) {
            Some(range) => vm.new_array(&[range.start, range.end].map(|at| Value::int(at as i32))).into(),
            None => Value::UNDEFINED,
        });
        vm.add_property(indices, vm.names.groups, groups, Attributes::PLAIN);
        vm.add_property(array, vm.names.indices, indices.into(), Attributes::PLAIN);
    }
    array
}
