//! The methods that copy a list into a new one.

use std::iter::{once, successors};
use std::ops::Range;

use hidden_class_heap::{Kind, Object, Value};

use super::list::{List, checked_length, number};
use crate::builtins::argument::{as_kind, given, is_not, span};
use crate::exception::JsResult;
use crate::function::{self, Args};
use crate::object::MAX_DENSE;
use crate::vm::Vm;

/// The subclass of `Array` that a list's methods should make their results with, if any.
fn subclass(vm: &mut Vm, object: Object) -> JsResult<Option<Object>> {
    if object.kind() != Kind::Array || object.shape() == vm.realm.array.shape() {
        return Ok(None);
    }
    let Some(value) = given(vm.get(object, vm.names.constructor)?) else { return Ok(None) };
    let constructor = value.as_object().ok_or_else(|| is_not(vm, value, "a constructor"))?;
    let is_array = |class: Object| {
        class.kind() == Kind::Native && class.field(function::DATA) == vm.realm.array_prototype.into()
    };
    let inherits = successors(vm.prototype_of(constructor), |&class| vm.prototype_of(class)).any(is_array);
    Ok(inherits.then_some(constructor))
}

/// A list of holes for a method of `model` to fill. It may have room for up to `room` values already.
#[inline]
pub(super) fn similar(vm: &mut Vm, model: Object, length: u64, room: u64) -> JsResult<List> {
    if let Some(constructor) = subclass(vm, model)? {
        return List::construct(vm, constructor, length);
    }
    let valid = u32::try_from(length).or_else(|_| vm.to_array_length(number(length)))?;
    let elements = vm.heap.values(room as u32, |_| Value::EMPTY);
    Ok(List { object: vm.new_array_on(elements, valid), length })
}

/// The most values that it is worth making room for in a copy: a sparse array stays sparse.
#[inline]
pub(super) fn room_for(object: Object) -> u64 {
    object.elements().map_or(0, |elements| elements.len().min(object.length() as usize) as u64)
}

/// A new list with part of another.
#[inline]
pub(super) fn extract(vm: &mut Vm, list: List, range: Range<u64>) -> JsResult {
    let count = range.end - range.start;
    let copy = similar(vm, list.object, count, count.min(room_for(list.object)))?;
    list.copy_range(vm, range, copy, 0)?;
    copy.set_length(vm, count)?;
    Ok(copy.into())
}

pub(super) fn slice(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    let range = span(vm, args.get(0), args.get(1), list.length)?;
    extract(vm, list, range)
}

pub(super) fn concat(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let first = vm.to_object(args.this)?;
    let parts = once(first.into()).chain(args.values.iter().copied());
    let room: u64 = parts.clone().map(|part| as_kind(part, Kind::Array).map_or(1, room_for)).sum();
    let whole = similar(vm, first, 0, if room <= MAX_DENSE as u64 { room } else { 0 })?;
    let mut length = 0;
    for part in parts {
        if as_kind(part, Kind::Array).is_some() {
            let part = List::of(vm, part)?;
            let end = checked_length(vm, length + part.length)?;
            part.copy_range(vm, 0..part.length, whole, length)?;
            length = end;
        } else {
            whole.create(vm, length, part)?;
            length += 1;
        }
    }
    whole.set_length(vm, length)?;
    Ok(whole.into())
}
