//! The methods that use an iterator up.

use hidden_class_heap::Value;

use super::{count, receiver, receiver_and_function, whole};
use crate::builtins::argument::given;
use crate::builtins::buffer::Buffer;
use crate::builtins::define::Method;
use crate::exception::JsResult;
use crate::function::Args;
use crate::iteration::Iteration;
use crate::vm::Vm;

pub(super) const METHODS: &[Method] = &[
    ("every", 1, |vm, args| Ok(ask(vm, args, |answer| !answer)?.is_none().into())),
    ("find", 1, |vm, args| Ok(ask(vm, args, |answer| answer)?.unwrap_or(Value::UNDEFINED))),
    ("forEach", 1, |vm, args| ask(vm, args, |_| false).map(|_| Value::UNDEFINED)),
    ("includes", 1, includes),
    ("join", 1, join),
    ("reduce", 1, reduce),
    ("some", 1, |vm, args| Ok(ask(vm, args, |answer| answer)?.is_some().into())),
    ("toArray", 0, to_array),
];

/// The first value that `accepts`, which also gets its index, says yes to. The iterator is closed there.
fn find(
    vm: &mut Vm,
    source: Iteration,
    mut accepts: impl FnMut(&mut Vm, Value, f64) -> JsResult<bool>,
) -> JsResult<Option<Value>> {
    let mut index = 0.0;
    while let Some(value) = vm.iterator_step(source)? {
        if accepts(vm, value, index).map_err(|thrown| vm.abandon_iterator(source.iterator, thrown))? {
            return vm.close_iterator(source.iterator).map(|()| Some(value));
        }
        index += 1.0;
    }
    Ok(None)
}

/// The first value for which the function gives an answer that `stops` the search.
fn ask(vm: &mut Vm, args: &Args<'_>, stops: fn(bool) -> bool) -> JsResult<Option<Value>> {
    let (source, function) = receiver_and_function(vm, args)?;
    find(vm, source, |vm, value, index| {
        Ok(stops(vm.call(function, Value::UNDEFINED, &[value, Value::number(index)])?.is_truthy()))
    })
}

fn includes(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (source, skipped) = receiver(vm, args, |vm| {
        given(args.get(1))
            .map_or(Ok(0.0), |skipped| whole(vm, skipped))
            .and_then(|skipped| count(vm, skipped))
    })?;
    let found =
        find(vm, source, |vm, value, index| Ok(index >= skipped && vm.same_value_zero(value, args.get(0))))?;
    Ok(found.is_some().into())
}

fn join(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let separator = given(args.get(0)).unwrap_or_else(|| vm.character(b','.into()).into());
    let ((source, separator), mut buffer) =
        (receiver(vm, args, |vm| vm.to_flat(separator))?, Buffer::default());
    find(vm, source, |vm, value, index| {
        if index > 0.0 {
            buffer.push(separator.units());
        }
        if value.is_nullish() { buffer.check(vm) } else { buffer.push_value(vm, value) }.map(|()| false)
    })?;
    buffer.finish(vm)
}

fn reduce(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let ((source, function), mut total) = (receiver_and_function(vm, args)?, args.values.get(1).copied());
    find(vm, source, |vm, value, index| {
        let add = |total| vm.call(function, Value::UNDEFINED, &[total, value, Value::number(index)]);
        total = Some(total.map_or(Ok(value), add)?);
        Ok(false)
    })?;
    total.ok_or_else(|| vm.type_error("Reduce of empty iterator with no initial value"))
}

fn to_array(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let ((source, ()), array) = (receiver(vm, args, |_| Ok(()))?, vm.new_array(&[]));
    vm.drain(source, |vm, value| vm.checked_push(array, value))?;
    Ok(array.into())
}
