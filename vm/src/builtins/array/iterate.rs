//! The methods that call a function for each value of a list, and pass over holes.

use hidden_class_heap::Value;

use super::copy::{room_for, similar};
use super::list::{List, number};
use super::seek::Direction;
use crate::builtins::argument::callable;
use crate::exception::JsResult;
use crate::function::Args;
use crate::interpreter::Repeated;
use crate::vm::Vm;

/// The list, function and receiver that such a method was given.
pub(super) struct Callback<'a> {
    pub(super) list: List,
    function: Repeated<'a>,
}

impl<'a> Callback<'a> {
    #[inline(always)]
    pub(super) fn new(vm: &mut Vm, args: &Args<'a>) -> JsResult<Self> {
        let (list, function) = (List::of(vm, args.this)?, callable(vm, args.get(0))?);
        Ok(Self { list, function: vm.repeated(args, function, args.get(1)) })
    }

    #[inline(always)]
    pub(super) fn call(&self, vm: &mut Vm, index: u64, value: Value) -> JsResult {
        self.function.call(vm, [value, number(index), self.list.into()])
    }

    /// Shows `stop` each index and value with the function's result, and returns whether it ever said yes.
    #[inline]
    pub(super) fn until(
        &self,
        vm: &mut Vm,
        mut stop: impl FnMut(&mut Vm, u64, Value, Value) -> JsResult<bool>,
    ) -> JsResult<bool> {
        let mut rest = 0..self.list.length;
        while let Some((index, value)) = self.list.next(vm, &mut rest, Direction::Up)? {
            let result = self.call(vm, index, value)?;
            if stop(vm, index, value, result)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

pub(super) fn for_each(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    Callback::new(vm, args)?.until(vm, |_, _, _, _| Ok(false))?;
    Ok(Value::UNDEFINED)
}

/// Whether the function gives this answer for any value.
pub(super) fn any_gives(vm: &mut Vm, args: &Args<'_>, answer: bool) -> JsResult<bool> {
    Callback::new(vm, args)?.until(vm, |_, _, _, result| Ok(result.is_truthy() == answer))
}

/// The list for the results of `map`.
#[inline(always)]
pub(super) fn for_map(vm: &mut Vm, List { object, length }: List) -> JsResult<List> {
    similar(vm, object, length, room_for(object).min(length))
}

/// The list for what `filter` keeps. It has the room that a first value would make.
#[inline(always)]
pub(super) fn for_filter(vm: &mut Vm, List { object, length }: List) -> JsResult<List> {
    similar(vm, object, 0, length.min(4))
}

pub(super) fn map(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let callback = Callback::new(vm, args)?;
    let results = for_map(vm, callback.list)?;
    callback.until(vm, |vm, index, _, result| results.create(vm, index, result).map(|()| false))?;
    Ok(results.into())
}

pub(super) fn filter(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let callback = Callback::new(vm, args)?;
    let (kept, mut count) = (for_filter(vm, callback.list)?, 0);
    callback.until(vm, |vm, _, value, result| {
        if result.is_truthy() {
            kept.create(vm, count, value)?;
            count += 1;
        }
        Ok(false)
    })?;
    Ok(kept.into())
}

pub(super) fn reduce(vm: &mut Vm, args: &Args<'_>, direction: Direction) -> JsResult {
    let (list, function) = (List::of(vm, args.this)?, callable(vm, args.get(0))?);
    let function = vm.repeated(args, function, Value::UNDEFINED);
    let (mut rest, mut total) = (0..list.length, args.values.get(1).copied());
    while let Some((index, value)) = list.next(vm, &mut rest, direction)? {
        total = Some(match total {
            Some(total) => function.call(vm, [total, value, number(index), list.into()])?,
            None => value,
        });
    }
    total.ok_or_else(|| vm.type_error("Reduce of empty array with no initial value"))
}
