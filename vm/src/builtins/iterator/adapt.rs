//! The methods that make a helper from one iterator. Its memory starts with their argument and a count.

use hidden_class_heap::{Object, Value};

use super::helper::{Helper, Rule};
use super::{adopt_object, choice, count, receiver, receiver_and_function, whole};
use crate::builtins::argument::is_not;
use crate::builtins::define::Method;
use crate::exception::JsResult;
use crate::function::Args;
use crate::iteration::Iteration;
use crate::vm::Vm;

pub(super) const METHODS: &[Method] = &[
    ("chunks", 1, |vm, args| {
        let (source, size) = receiver(vm, args, |vm| size(vm, args.get(0)))?;
        Ok(create(vm, args, Rule::Chunks, source, [size, Value::UNDEFINED, Value::UNDEFINED]))
    }),
    ("drop", 1, |vm, args| counted(vm, args, Rule::Drop)),
    ("filter", 1, |vm, args| with_function(vm, args, Rule::Filter)),
    ("flatMap", 1, |vm, args| with_function(vm, args, Rule::FlatMap)),
    ("map", 1, |vm, args| with_function(vm, args, Rule::Map)),
    ("take", 1, |vm, args| counted(vm, args, Rule::Take)),
    ("windows", 1, |vm, args| {
        let (source, (size, undersized)) = receiver(vm, args, |vm| {
            Ok((size(vm, args.get(0))?, choice(vm, args.get(1), &["only-full", "allow-partial"])?))
        })?;
        Ok(create(vm, args, Rule::Windows, source, [size, (undersized == 1).into(), Value::UNDEFINED]))
    }),
];

/// The helper has room for a second source.
fn create(vm: &mut Vm, args: &Args<'_>, rule: Rule, source: Iteration, memory: [Value; 3]) -> Value {
    let sources = vm.heap.values_from(&[source.iterator.into(), source.next, Value::NULL, Value::NULL]);
    Helper::create(vm, args, rule, sources, memory)
}

fn with_function(vm: &mut Vm, args: &Args<'_>, rule: Rule) -> JsResult {
    let (source, function) = receiver_and_function(vm, args)?;
    Ok(create(vm, args, rule, source, [function, Value::int(0), Value::UNDEFINED]))
}

fn counted(vm: &mut Vm, args: &Args<'_>, rule: Rule) -> JsResult {
    let (source, limit) =
        receiver(vm, args, |vm| vm.to_number(args.get(0)).and_then(|limit| count(vm, limit)))?;
    Ok(create(vm, args, rule, source, [Value::UNDEFINED, Value::number(limit), Value::UNDEFINED]))
}

fn size(vm: &mut Vm, value: Value) -> JsResult {
    match whole(vm, value)? {
        size if size.is_infinite() => Err(is_not(vm, value, "a whole number")),
        size if (1.0..=u32::MAX.into()).contains(&size) => Ok(value),
        _ => Err(vm.range_error("The size must be from 1 to 2^32 - 1")),
    }
}

/// The source's next value, and what the function makes of it.
fn judge(vm: &mut Vm, helper: Helper) -> JsResult<Option<(Value, Value)>> {
    let Some(value) = helper.pull(vm, 0)? else { return Ok(None) };
    let index = Value::number(helper.tally(vm, 1.0));
    Ok(Some((value, vm.call(helper.memory()[0], Value::UNDEFINED, &[value, index])?)))
}

pub(super) fn next_mapped(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    Ok(judge(vm, helper)?.map(|(_, result)| result))
}

pub(super) fn next_accepted(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    while let Some((value, verdict)) = judge(vm, helper)? {
        if verdict.is_truthy() {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

pub(super) fn next_inner(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    loop {
        if let Some(value) = helper.pull(vm, 1)? {
            return Ok(Some(value));
        }
        let Some((_, iterable)) = judge(vm, helper)? else { return Ok(None) };
        let inner = adopt_object(vm, iterable)?;
        helper.open(vm, 1, inner);
    }
}

pub(super) fn next_taken(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    if helper.tally(vm, -1.0) > 0.0 { helper.pull(vm, 0) } else { Ok(None) }
}

pub(super) fn next_undropped(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    while helper.tally(vm, -1.0) > 0.0 && helper.skip(vm, 0)? {}
    helper.pull(vm, 0)
}

/// Fills an array from the source up to the helper's size, and returns whether it got that far.
fn fill(vm: &mut Vm, helper: Helper, array: Object) -> JsResult<bool> {
    while Some(array.length().into()) != helper.memory()[0].as_number() {
        let Some(value) = helper.pull(vm, 0)? else { return Ok(false) };
        vm.checked_push(array, value)?;
    }
    Ok(true)
}

pub(super) fn next_chunk(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    let chunk = vm.new_array(&[]);
    fill(vm, helper, chunk)?;
    Ok((chunk.length() > 0).then_some(chunk.into()))
}

/// The memory is the size, whether a short window will do, and the values of the last window.
pub(super) fn next_window(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    let [_, allows_partial, last] = helper.memory();
    let kept: Vec<_> = last.as_values().into_iter().flat_map(|last| last.iter().skip(1)).collect();
    let window = vm.new_array(&kept);
    let is_given = fill(vm, helper, window)?
        || (allows_partial.is_truthy() && last.is_undefined() && window.length() > 0);
    let values = vm.elements_of(window);
    helper.remember(vm, 2, values.into());
    Ok(is_given.then_some(window.into()))
}
