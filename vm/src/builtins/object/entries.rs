//! The functions of `Object` that list keys and values, or make an object from a list.

use hidden_class_heap::{Key, Object, Value, Values};

use crate::builtins::argument::{self, callable};
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::Plan;
use crate::vm::Vm;

/// An array of [stored](Key::stored) keys as scripts see them.
#[inline]
pub(in crate::builtins) fn key_array(vm: &mut Vm, keys: Values) -> Value {
    let names = vm.heap.values_within(keys, 0..keys.len(), keys.len() as u32);
    for (index, key) in
        keys.iter().map(Key::from_stored).enumerate().filter(|(_, key)| key.as_index().is_some())
    {
        let name = vm.key_to_value(key);
        names.set(&mut vm.heap, index, name);
    }
    vm.new_array_on(names, names.len() as u32).into()
}

#[inline(always)]
pub(super) fn keys(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let object = vm.to_object(args.get(0))?;
    // A plan's keys are all strings.
    if let Some(Plan { keys, .. }) = vm.plan(object) {
        let names = vm.heap.values_within(keys, 0..keys.len(), keys.len() as u32);
        return Ok(vm.new_array_on(names, names.len() as u32).into());
    }
    let keys = vm.visible_keys(object)?;
    Ok(key_array(vm, keys))
}

/// The symbols among an object's own keys, or else the others.
pub(super) fn own(vm: &mut Vm, args: &Args<'_>, symbols: bool) -> JsResult {
    let object = vm.to_object(args.get(0))?;
    let keys = vm.all_keys(object)?.iter().map(Key::from_stored);
    let keys: Vec<_> =
        keys.filter(|key| key.as_symbol().is_some() == symbols).map(|key| vm.key_to_value(key)).collect();
    Ok(vm.new_array(&keys).into())
}

pub(super) fn values(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    list(vm, args, |_, _, value| value)
}

pub(super) fn entries(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    list(vm, args, |vm, key, value| {
        let name = vm.key_to_value(key);
        vm.new_array(&[name, value]).into()
    })
}

#[inline]
fn list(vm: &mut Vm, args: &Args<'_>, item: impl Fn(&mut Vm, Key, Value) -> Value) -> JsResult {
    let object = vm.to_object(args.get(0))?;
    if let Some(plan) = vm.plan(object).filter(|plan| plan.entries().all(|(_, slot)| slot.is_some())) {
        let items = vm.heap.values(plan.keys.len() as u32, |_| Value::EMPTY);
        for (index, (key, slot)) in plan.entries().enumerate() {
            let item = plan.read(object, slot).map_or(Value::UNDEFINED, |value| item(vm, key, value));
            items.set(&mut vm.heap, index, item);
        }
        return Ok(vm.new_array_on(items, items.len() as u32).into());
    }
    if let Some(entries) = vm.data_entries(object) {
        let named = entries.into_iter().filter(|(key, _)| key.as_symbol().is_none());
        let items: Vec<_> = named.map(|(key, value)| item(vm, key, value)).collect();
        return Ok(vm.new_array(&items).into());
    }
    let array = vm.new_array(&[]);
    vm.for_each_entry(
        object,
        |key| key.as_symbol().is_none(),
        |vm, key, value| {
            let item = item(vm, key, value);
            vm.push(array, item);
            Ok(())
        },
    )?;
    Ok(array.into())
}

/// The key and value in something like `[key, value]`.
#[inline]
pub(in crate::builtins) fn read_entry(vm: &mut Vm, entry: Value) -> JsResult<[Value; 2]> {
    let entry = argument::object(vm, entry)?;
    Ok([vm.get(entry, Key::index(0))?, vm.get(entry, Key::index(1))?])
}

pub(super) fn from_entries(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let expected = args.get(0).as_object().map_or(0, |list| list.length() as usize);
    let object = vm.new_object(expected);
    vm.iterate(args.get(0), |vm, entry| {
        let [key, value] = read_entry(vm, entry)?;
        let key = vm.to_key(key)?;
        vm.create_property(object, key, value)
    })?;
    Ok(object.into())
}

/// Adds each value of the first argument to the array that `group_for` gives for the second's answer.
#[inline]
pub(in crate::builtins) fn group(
    vm: &mut Vm,
    args: &Args<'_>,
    group_for: impl Fn(&mut Vm, Value) -> JsResult<Object>,
) -> JsResult<()> {
    let (classify, mut index) = (callable(vm, args.get(1))?, 0.0);
    vm.iterate(args.get(0), |vm, value| {
        let key = vm.call(classify, Value::UNDEFINED, &[value, Value::number(index)])?;
        index += 1.0;
        let group = group_for(vm, key)?;
        vm.checked_push(group, value)
    })
}

pub(super) fn group_by(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let groups = vm.new_object_from(None);
    group(vm, args, |vm, key| {
        let key = vm.to_key(key)?;
        if let Some(group) = vm.get(groups, key)?.as_object() {
            return Ok(group);
        }
        let group = vm.new_array(&[]);
        vm.create_property(groups, key, group.into()).map(|()| group)
    })?;
    Ok(groups.into())
}
