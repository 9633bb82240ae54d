//! Checking and converting the receiver and arguments of built-in functions.

use std::fmt::Display;

use hidden_class_heap::{Kind, Object, Value};

use crate::exception::{JsResult, Thrown};
pub(super) use crate::function::as_function;
use crate::function::{self, Args};
pub(super) use crate::message::is_not;
pub(super) use crate::object::MAX_SAFE_INTEGER;
use crate::vm::Vm;

/// The value, unless it is `undefined`.
#[inline]
pub(super) fn given(value: Value) -> Option<Value> {
    (!value.is_undefined()).then_some(value)
}

/// The whole part of a value as a number, which may be infinite; zero for `NaN`.
#[inline]
pub(super) fn integer(vm: &mut Vm, value: Value) -> JsResult<f64> {
    if let Some(int) = value.as_int() {
        return Ok(int.into());
    }
    let number = vm.to_number(value)?;
    // Adding zero turns a negative zero positive.
    Ok(if number.is_nan() { 0.0 } else { number.trunc() + 0.0 })
}

/// The same, as near as fits.
#[inline(always)]
fn position(vm: &mut Vm, value: Value) -> JsResult<i64> {
    value.as_int().map_or_else(|| Ok(integer(vm, value)? as i64), |int| Ok(int.into()))
}

/// A position from zero to `length`.
#[inline]
pub(super) fn clamped(vm: &mut Vm, value: Value, length: u64) -> JsResult<u64> {
    Ok((position(vm, value)?.max(0) as u64).min(length))
}

/// A position from zero to `length`, where a negative one counts from the end.
#[inline]
pub(super) fn relative(vm: &mut Vm, value: Value, length: u64) -> JsResult<u64> {
    let position = position(vm, value)?;
    Ok(if position < 0 { length.saturating_add_signed(position) } else { length.min(position as u64) })
}

/// The positions between a [`relative`] start and an optional end.
#[inline]
pub(super) fn span(vm: &mut Vm, start: Value, end: Value, length: u64) -> JsResult<std::ops::Range<u64>> {
    let start = relative(vm, start, length)?;
    let end = given(end).map_or(Ok(length), |end| relative(vm, end, length))?;
    Ok(start..end.max(start))
}

/// The index that `at` reads, if it is below `length`.
pub(super) fn index_for_at(vm: &mut Vm, value: Value, length: u64) -> JsResult<Option<u64>> {
    let index = position(vm, value)?;
    let index = if index < 0 { length.checked_add_signed(index) } else { Some(index as u64) };
    Ok(index.filter(|&index| index < length))
}

/// The brand check: the object, if it is of this built-in class or a subclass.
#[inline]
pub(super) fn as_kind(value: Value, kind: Kind) -> Option<Object> {
    value.as_object().filter(|object| object.kind().is_a(kind))
}

/// The value, which must be a function.
#[inline]
pub(super) fn callable(vm: &mut Vm, value: Value) -> JsResult {
    as_function(value).map(Value::from).ok_or_else(|| is_not(vm, value, "a function"))
}

/// The value, which must be an object.
pub(super) fn object(vm: &mut Vm, value: Value) -> JsResult<Object> {
    value.as_object().ok_or_else(|| is_not(vm, value, "an object"))
}

/// The primitive in a wrapper; any other value as it is.
#[inline]
pub(super) fn unwrapped(value: Value) -> Value {
    as_kind(value, Kind::Wrapper).map_or(value, |wrapper| wrapper.field(0))
}

/// The name that a native function was made with.
pub(super) fn native_name(vm: &mut Vm, native: Object) -> String {
    let name = native.field(function::NAME).as_string();
    name.map(|name| vm.heap.flatten(name).units().to_string()).unwrap_or_default()
}

#[cold]
pub(super) fn wrong_receiver(vm: &mut Vm, args: &Args<'_>, expected: impl Display) -> Thrown {
    let (name, shown) = (native_name(vm, args.callee), vm.show(args.this));
    vm.type_error(format_args!("{name} must be called on {expected}, not on {shown}"))
}

#[inline]
pub(super) fn this_object(vm: &mut Vm, args: &Args<'_>) -> JsResult<Object> {
    args.this.as_object().ok_or_else(|| wrong_receiver(vm, args, "an object"))
}

/// Refuses a call of a constructor without `new`.
#[inline]
pub(super) fn require_new(vm: &mut Vm, args: &Args<'_>) -> JsResult<()> {
    if args.new_target.is_some() {
        return Ok(());
    }
    let name = native_name(vm, args.callee);
    Err(vm.type_error(format_args!("{name} must be called with 'new'")))
}

/// The prototype of the object that a [constructor](super::define::constructor) is to make.
pub(super) fn new_prototype(vm: &mut Vm, args: &Args<'_>) -> JsResult<Object> {
    let own = args.data().as_object().expect("a constructor's data is its prototype");
    vm.prototype_for(args, own)
}

/// What `Boolean`, `Number` and `String` return: the primitive, in a wrapper if called with `new`.
pub(super) fn wrap_if_new(vm: &mut Vm, args: &Args<'_>, primitive: Value) -> JsResult {
    if args.new_target.is_none() {
        return Ok(primitive);
    }
    let prototype = new_prototype(vm, args)?;
    Ok(vm.new_wrapper(prototype, primitive).into())
}
