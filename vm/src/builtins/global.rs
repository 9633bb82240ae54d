//! The global values, and the global functions on numbers.

use hidden_class_heap::{Attributes, Units, Value};

use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::number::{leading, parse_decimal, parse_integer, trim};
use crate::vm::Vm;

const FUNCTIONS: &[Method] = &[
    ("isFinite", 1, |vm, args| Ok(vm.to_number(args.get(0))?.is_finite().into())),
    ("isNaN", 1, |vm, args| Ok(vm.to_number(args.get(0))?.is_nan().into())),
    ("parseFloat", 1, parse_float),
    ("parseInt", 2, parse_int),
];

pub(super) fn install(vm: &mut Vm) {
    let global = vm.realm.global;
    define::constants(vm, global, &[("Infinity", f64::INFINITY), ("NaN", f64::NAN)]);
    define::property(vm, global, "undefined", Value::UNDEFINED, Attributes::NONE);
    define::property(vm, global, "globalThis", global.into(), Attributes::HIDDEN);
    define::methods(vm, global, FUNCTIONS);
}

/// What follows the first unit, if that is one of `wanted`.
fn after<'a>(units: Units<'a>, wanted: &[u8]) -> Option<Units<'a>> {
    wanted.contains(&u8::try_from(units.get(0)?).ok()?).then(|| units.slice(1..units.len()))
}

fn unsigned(units: Units<'_>) -> Units<'_> {
    after(units, b"+-").unwrap_or(units)
}

fn after_digits(units: Units<'_>, radix: u32) -> Units<'_> {
    units.slice(leading(units, |c| char::from(c).is_digit(radix)).len()..units.len())
}

pub(super) fn parse_int(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let string = vm.to_flat(args.get(0))?;
    let radix = vm.to_int32(args.get(1))?;
    if let (0 | 10, Some(index)) = (radix, string.units().to_index()) {
        return Ok(index.into());
    }
    let text = trim(string.units(), true, false);
    let rest = unsigned(text);
    let (rest, radix) = match (radix, after(rest, b"0").and_then(|rest| after(rest, b"xX"))) {
        (0 | 16, Some(rest)) => (rest, 16),
        (0, _) => (rest, 10),
        (2..=36, _) => (rest, radix.cast_unsigned()),
        _ => return Ok(Value::NAN),
    };
    let magnitude =
        parse_integer(&leading(rest, |c| char::from(c).is_digit(radix)), radix).unwrap_or(f64::NAN);
    Ok(Value::number(if after(text, b"-").is_some() { -magnitude } else { magnitude }))
}

pub(super) fn parse_float(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let string = vm.to_flat(args.get(0))?;
    let text = trim(string.units(), true, false);
    let rest = b"Infinity".iter().try_fold(unsigned(text), |rest, &letter| after(rest, &[letter]));
    let rest = rest.unwrap_or_else(|| {
        let rest = after_digits(unsigned(text), 10);
        let rest = after(rest, b".").map_or(rest, |fraction| after_digits(fraction, 10));
        let exponent = after(rest, b"eE").map(unsigned).and_then(|digits| after(digits, b"0123456789"));
        exponent.map_or(rest, |exponent| after_digits(exponent, 10))
    });
    let number = leading(text.slice(0..text.len() - rest.len()), |_| true);
    Ok(parse_decimal(&number).map_or(Value::NAN, Value::number))
}
