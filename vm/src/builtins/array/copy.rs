//! The methods that copy a list into a new one.

use std::iter::once;
use std::ops::Range;

use hidden_class_heap::{Kind, Object, Value};

use super::list::{List, checked_length, number};
use crate::builtins::argument::{as_kind, given, is_not, span};
use crate::exception::JsResult;
use crate::function::{Args, is_constructor};
use crate::object::{Known, MAX_DENSE};
use crate::vm::Vm;

/// What a list's methods should make their results with, unless that is `Array`.
#[inline(always)]
fn species(vm: &mut Vm, object: Object) -> JsResult<Option<Object>> {
    if vm.is_known_as_plain(object) { Ok(None) } else { ask_species(vm, object) }
}

fn ask_species(vm: &mut Vm, object: Object) -> JsResult<Option<Object>> {
    if object.shape() == vm.realm.array.shape() {
        vm.learn_array_species();
    }
    if !vm.is_array(object.into())? {
        return Ok(None);
    }
    let mut value = vm.get_known(object, Known::Constructor)?;
    if let Some(constructor) = value.as_object() {
        value = vm.species_of(constructor)?;
        if value == Value::NULL {
            return Ok(None);
        }
    }
    match value.as_object() {
        Some(_) if value == vm.realm.array_constructor => Ok(None),
        Some(constructor) if is_constructor(constructor) => Ok(Some(constructor)),
        _ if value.is_undefined() => Ok(None),
        _ => Err(is_not(vm, value, "a constructor")),
    }
}

/// A list of holes for a method of `model` to fill. It may have room for up to `room` values already.
#[inline(always)]
pub(super) fn similar(vm: &mut Vm, model: Object, length: u64, room: u64) -> JsResult<List> {
    let species = species(vm, model)?;
    make(vm, species, length, room)
}

#[inline(always)]
fn make(vm: &mut Vm, species: Option<Object>, length: u64, room: u64) -> JsResult<List> {
    if let Some(constructor) = species {
        return List::construct(vm, constructor, length);
    }
    let valid = u32::try_from(length).or_else(|_| vm.to_array_length(number(length)))?;
    let elements =
        if room == 0 { vm.realm.no_elements } else { vm.heap.values(room as u32, |_| Value::EMPTY) };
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
    let (count, species) = (range.end - range.start, species(vm, list.object)?);
    if let Some(elements) = list.dense(vm, range.end).filter(|_| species.is_none()) {
        let part = vm.heap.values_within(elements, range.start as usize..range.end as usize, count as u32);
        return Ok(vm.new_array_on(part, count as u32).into());
    }
    let copy = make(vm, species, count, count.min(room_for(list.object)))?;
    list.copy_range(vm, range, copy, 0)?;
    copy.set_length(vm, count)?;
    Ok(copy.into())
}

pub(super) fn slice(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = List::of(vm, args.this)?;
    let range = span(vm, args.get(0), args.get(1), list.length)?;
    extract(vm, list, range)
}

#[inline]
fn is_spreadable(vm: &mut Vm, value: Value) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    let wish = given(vm.get_known(object, Known::IsConcatSpreadable)?);
    wish.map_or_else(|| vm.is_array(value), |wish| Ok(wish.is_truthy()))
}

pub(super) fn concat(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let first = vm.to_object(args.this)?;
    let parts = once(first.into()).chain(args.values.iter().copied());
    let room: u64 = parts.clone().map(|part| as_kind(part, Kind::Array).map_or(1, room_for)).sum();
    let whole = similar(vm, first, 0, if room <= MAX_DENSE as u64 { room } else { 0 })?;
    let mut length = 0;
    for part in parts {
        if is_spreadable(vm, part)? {
            let part = List::of(vm, part)?;
            let end = checked_length(vm, length + part.length)?;
            part.copy_range(vm, 0..part.length, whole, length)?;
            length = end;
        } else {
            let end = checked_length(vm, length + 1)?;
            whole.create(vm, std::mem::replace(&mut length, end), part)?;
        }
    }
    whole.set_length(vm, length)?;
    Ok(whole.into())
}
