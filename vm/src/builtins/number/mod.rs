//! `Number`.

mod format;

use std::ops::RangeInclusive;

use hidden_class_heap::{Units, Value};

use super::argument::{MAX_SAFE_INTEGER, given, integer, unwrapped, wrap_if_new, wrong_receiver};
use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

const MAX_SAFE: f64 = MAX_SAFE_INTEGER as f64;
/// The most digits that a script may ask for.
const MAX_DIGITS: u8 = 100;

const CONSTANTS: &[(&str, f64)] = &[
    ("EPSILON", f64::EPSILON),
    ("MAX_SAFE_INTEGER", MAX_SAFE),
    ("MAX_VALUE", f64::MAX),
    ("MIN_SAFE_INTEGER", -MAX_SAFE),
    ("MIN_VALUE", 0.0_f64.next_up()),
    ("NaN", f64::NAN),
    ("NEGATIVE_INFINITY", f64::NEG_INFINITY),
    ("POSITIVE_INFINITY", f64::INFINITY),
];

const FUNCTIONS: &[Method] = &[
    ("isFinite", 1, |_, args| is_number(args, f64::is_finite)),
    ("isInteger", 1, |_, args| is_number(args, |x| x.fract() == 0.0)),
    ("isNaN", 1, |_, args| is_number(args, f64::is_nan)),
    ("isSafeInteger", 1, |_, args| is_number(args, |x| x.fract() == 0.0 && x.abs() <= MAX_SAFE)),
];

const METHODS: &[Method] = &[
    ("toExponential", 1, to_exponential),
    ("toFixed", 1, to_fixed),
    ("toLocaleString", 0, |vm, args| this_number(vm, args).map(|number| vm.number_to_string(number).into())),
    ("toPrecision", 1, to_precision),
    ("toString", 1, to_string),
    ("valueOf", 0, |vm, args| this_number(vm, args).map(Value::number)),
];

pub(super) fn install(vm: &mut Vm) {
    let prototype = vm.realm.number_prototype;
    let number = define::constructor(vm, ("Number", 1, construct), prototype);
    define::constants(vm, number, CONSTANTS);
    define::methods(vm, number, FUNCTIONS);
    for name in ["parseFloat", "parseInt"] {
        define::alias(vm, number, name, vm.realm.global, name);
    }
    define::methods(vm, prototype, METHODS);
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let number = args.values.first().map_or(Ok(0.0), |&value| vm.to_number(value))?;
    wrap_if_new(vm, args, Value::number(number))
}

fn is_number(args: &Args<'_>, test: impl Fn(f64) -> bool) -> JsResult {
    Ok(args.get(0).as_number().is_some_and(test).into())
}

fn this_number(vm: &mut Vm, args: &Args<'_>) -> JsResult<f64> {
    unwrapped(args.this).as_number().ok_or_else(|| wrong_receiver(vm, args, "a number"))
}

/// The receiver, and the whole part of the argument if there is one.
fn operands(vm: &mut Vm, args: &Args<'_>) -> JsResult<(f64, Option<f64>)> {
    Ok((this_number(vm, args)?, given(args.get(0)).map(|value| integer(vm, value)).transpose()?))
}

fn within(vm: &mut Vm, value: f64, range: RangeInclusive<u8>, what: &str) -> JsResult<u8> {
    let (low, high) = range.into_inner();
    if (low.into()..=high.into()).contains(&value) {
        Ok(value as u8)
    } else {
        Err(vm.range_error(format_args!("The {what} must be between {low} and {high}")))
    }
}

/// Formats the magnitude of a number, after its sign. One that is not finite has only one form.
fn signed(vm: &mut Vm, number: f64, format: impl FnOnce(&mut Vm, f64) -> JsResult<String>) -> JsResult {
    if !number.is_finite() {
        return Ok(vm.number_to_string(number).into());
    }
    let mut text = format(vm, number.abs())?;
    if number < 0.0 {
        text.insert(0, '-');
    }
    Ok(vm.text(&text).into())
}

fn to_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (number, radix) = operands(vm, args)?;
    match within(vm, radix.unwrap_or(10.0), 2..=36, "radix")? {
        10 => Ok(vm.number_to_string(number).into()),
        radix if f64::from(number as u32) == number => {
            let mut digits = [0; 32];
            Ok(vm
                .new_string(Units::Latin1(format::small_in_radix(number as u32, radix.into(), &mut digits)))?
                .into())
        }
        radix => signed(vm, number, |_, magnitude| Ok(format::in_radix(magnitude, radix))),
    }
}

fn to_fixed(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (number, digits) = operands(vm, args)?;
    let digits = within(vm, digits.unwrap_or(0.0), 0..=MAX_DIGITS, "number of digits")?;
    signed(vm, number, |_, magnitude| Ok(ryu_js::Buffer::new().format_to_fixed(magnitude, digits).into()))
}

fn to_exponential(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (number, digits) = operands(vm, args)?;
    signed(vm, number, |vm, magnitude| {
        let digits =
            digits.map(|digits| within(vm, digits, 0..=MAX_DIGITS, "number of digits")).transpose()?;
        Ok(format::exponential(magnitude, digits.map(usize::from)))
    })
}

fn to_precision(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (number, precision) = operands(vm, args)?;
    let Some(precision) = precision else { return Ok(vm.number_to_string(number).into()) };
    signed(vm, number, |vm, magnitude| {
        Ok(format::with_precision(magnitude, within(vm, precision, 1..=MAX_DIGITS, "precision")?.into()))
    })
}
