//! The global values, and the global functions on numbers.

use hidden_class_heap::{Attributes, Value};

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

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn after_digits(text: &str, radix: u32) -> &str {
    text.trim_start_matches(|digit: char| digit.is_digit(radix))
}

fn parse_int(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let string = vm.to_flat(args.get(0))?;
    let radix = vm.to_int32(args.get(1))?;
    if let (0 | 10, Some(index)) = (radix, string.units().to_index()) {
        return Ok(index.into());
    }
    let text =
        leading(trim(string.units(), true, false), |c| c.is_ascii_alphanumeric() || matches!(c, b'+' | b'-'));
    let rest = unsigned(&text);
    let (rest, radix) = match (radix, rest.as_bytes()) {
        (0 | 16, [b'0', b'x' | b'X', ..]) => (&rest[2..], 16),
        (0, _) => (rest, 10),
        (2..=36, _) => (rest, radix.cast_unsigned()),
        _ => return Ok(Value::NAN),
    };
    let digits = &rest[..rest.len() - after_digits(rest, radix).len()];
    let magnitude = parse_integer(digits, radix).unwrap_or(f64::NAN);
    Ok(Value::number(if text.starts_with('-') { -magnitude } else { magnitude }))
}

fn parse_float(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let string = vm.to_flat(args.get(0))?;
    let text = leading(trim(string.units(), true, false), |c| {
        c.is_ascii_alphanumeric() || matches!(c, b'+' | b'-' | b'.')
    });
    let rest = unsigned(&text).strip_prefix("Infinity").unwrap_or_else(|| {
        let rest = after_digits(unsigned(&text), 10);
        let rest = rest.strip_prefix('.').map_or(rest, |fraction| after_digits(fraction, 10));
        let exponent = rest.strip_prefix(['e', 'E']).map(unsigned);
        let exponent = exponent.filter(|exponent| exponent.starts_with(|digit: char| digit.is_ascii_digit()));
        exponent.map_or(rest, |exponent| after_digits(exponent, 10))
    });
    Ok(parse_decimal(&text[..text.len() - rest.len()]).map_or(Value::NAN, Value::number))
}
