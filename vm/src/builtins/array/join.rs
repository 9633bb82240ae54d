//! The methods that turn a list into text.

use hidden_class_heap::{Flat, Value, Values};

use super::list::List;
use crate::builtins::argument::{as_function, given};
use crate::builtins::buffer::Buffer;
use crate::builtins::define::{self, Method};
use crate::builtins::object::class_text;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

/// Their data is an array of the lists that are being joined, by which they know a cycle.
const METHODS: &[Method] = &[
    ("join", 1, |vm, args| join(vm, args, args.get(0), |_, value| Ok(value))),
    ("toLocaleString", 0, |vm, args| join(vm, args, Value::UNDEFINED, localise)),
];

pub(super) fn install(vm: &mut Vm) {
    let open = vm.new_array(&[]);
    define::methods_with(vm, vm.realm.array_prototype, METHODS, open.into());
}

pub(super) fn to_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let object = vm.to_object(args.this)?;
    match as_function(vm.get(object, vm.names.join)?) {
        Some(join) => vm.call(join.into(), object.into(), &[]),
        None => class_text(vm, object.into()),
    }
}

fn localise(vm: &mut Vm, value: Value) -> JsResult {
    let method = vm.get_value(value, vm.names.to_locale_string)?;
    vm.call(method, value, &[])
}

fn join(
    vm: &mut Vm,
    args: &Args<'_>,
    separator: Value,
    convert: impl Fn(&mut Vm, Value) -> JsResult,
) -> JsResult {
    vm.check_stack()?;
    let list = List::of(vm, args.this)?;
    let separator = given(separator).unwrap_or_else(|| vm.character(b','.into()).into());
    let separator = vm.to_flat(separator)?;
    let open = args.data().as_object().expect("the data of join is an array");
    let depth = open.length();
    if open
        .elements()
        .into_iter()
        .flat_map(Values::iter)
        .take(depth as usize)
        .any(|outer| outer == list.into())
    {
        return Ok(vm.names.empty.stored());
    }
    vm.push(open, list.into());
    let text = write(vm, list, separator, convert);
    vm.resize_array(open, depth);
    text
}

fn write(vm: &mut Vm, list: List, separator: Flat, convert: impl Fn(&mut Vm, Value) -> JsResult) -> JsResult {
    vm.admit(separator.units().len().saturating_mul(list.length as usize))?;
    let (mut buffer, mut rest, mut separators) = (Buffer::default(), 0..list.length, 0);
    let mut separate_up_to = |buffer: &mut Buffer, index: u64| {
        let (units, count) = (separator.units(), index - std::mem::replace(&mut separators, index));
        if count == 1 {
            buffer.push(units)
        } else {
            buffer.fill(units, units.len().saturating_mul(count as usize))
        }
    };
    while let Some((index, value)) = list.next_read(vm, &mut rest)? {
        if !value.is_nullish() {
            separate_up_to(&mut buffer, index);
            let value = convert(vm, value)?;
            buffer.push_value(vm, value)?;
        }
    }
    separate_up_to(&mut buffer, list.length.saturating_sub(1));
    buffer.finish(vm)
}
