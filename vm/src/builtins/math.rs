//! `Math`.

use std::f64::consts;

use hidden_class_heap::{Object, Value};

use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

const CONSTANTS: &[(&str, f64)] = &[
    ("E", consts::E),
    ("LN10", consts::LN_10),
    ("LN2", consts::LN_2),
    ("LOG10E", consts::LOG10_E),
    ("LOG2E", consts::LOG2_E),
    ("PI", consts::PI),
    ("SQRT1_2", consts::FRAC_1_SQRT_2),
    ("SQRT2", consts::SQRT_2),
];

const FUNCTIONS: &[Method] = &[
    ("abs", 1, |vm, args| unary(vm, args, f64::abs)),
    ("acos", 1, |vm, args| unary(vm, args, f64::acos)),
    ("acosh", 1, |vm, args| unary(vm, args, libm::acosh)),
    ("asin", 1, |vm, args| unary(vm, args, f64::asin)),
    ("asinh", 1, |vm, args| unary(vm, args, libm::asinh)),
    ("atan", 1, |vm, args| unary(vm, args, f64::atan)),
    ("atan2", 2, |vm, args| binary(vm, args, f64::atan2)),
    ("atanh", 1, |vm, args| unary(vm, args, libm::atanh)),
    ("cbrt", 1, |vm, args| unary(vm, args, f64::cbrt)),
    ("ceil", 1, |vm, args| whole(vm, args, |x| -floor(-x))),
    ("clz32", 1, |vm, args| Ok(vm.to_int32(args.get(0))?.leading_zeros().into())),
    ("cos", 1, |vm, args| unary(vm, args, f64::cos)),
    ("cosh", 1, |vm, args| unary(vm, args, f64::cosh)),
    ("exp", 1, |vm, args| unary(vm, args, f64::exp)),
    ("expm1", 1, |vm, args| unary(vm, args, f64::exp_m1)),
    ("floor", 1, |vm, args| whole(vm, args, floor)),
    ("fround", 1, |vm, args| unary(vm, args, |x| f64::from(x as f32))),
    ("hypot", 2, |vm, args| fold(vm, args, 0.0, f64::hypot)),
    ("imul", 2, |vm, args| Ok(Value::int(vm.to_int32(args.get(0))?.wrapping_mul(vm.to_int32(args.get(1))?)))),
    ("log", 1, |vm, args| unary(vm, args, f64::ln)),
    ("log10", 1, |vm, args| unary(vm, args, f64::log10)),
    ("log1p", 1, |vm, args| unary(vm, args, f64::ln_1p)),
    ("log2", 1, |vm, args| unary(vm, args, f64::log2)),
    ("max", 2, |vm, args| extreme(vm, args, f64::NEG_INFINITY, i32::max, |a, b| -min(-a, -b))),
    ("min", 2, |vm, args| extreme(vm, args, f64::INFINITY, i32::min, min)),
    ("pow", 2, |vm, args| binary(vm, args, crate::number::power)),
    ("random", 0, |_, _| Ok(Value::double(fastrand::f64()))),
    ("round", 1, |vm, args| whole(vm, args, round)),
    ("sign", 1, |vm, args| unary(vm, args, |x| if x == 0.0 { x } else { x.signum() })),
    ("sin", 1, |vm, args| unary(vm, args, f64::sin)),
    ("sinh", 1, |vm, args| unary(vm, args, f64::sinh)),
    ("sqrt", 1, |vm, args| unary(vm, args, f64::sqrt)),
    ("tan", 1, |vm, args| unary(vm, args, f64::tan)),
    ("tanh", 1, |vm, args| unary(vm, args, f64::tanh)),
    ("trunc", 1, |vm, args| whole(vm, args, f64::trunc)),
];

pub(super) fn install(vm: &mut Vm) -> Object {
    let math = define::namespace(vm, "Math", FUNCTIONS);
    define::constants(vm, math, CONSTANTS);
    math
}

#[inline]
fn unary(vm: &mut Vm, args: &Args<'_>, function: impl Fn(f64) -> f64) -> JsResult {
    Ok(Value::number(function(vm.to_number(args.get(0))?)))
}

#[inline]
fn binary(vm: &mut Vm, args: &Args<'_>, function: impl Fn(f64, f64) -> f64) -> JsResult {
    Ok(Value::number(function(vm.to_number(args.get(0))?, vm.to_number(args.get(1))?)))
}

/// A function that leaves integers as they are.
#[inline]
fn whole(vm: &mut Vm, args: &Args<'_>, function: impl Fn(f64) -> f64) -> JsResult {
    if args.get(0).as_int().is_some() { Ok(args.get(0)) } else { unary(vm, args, function) }
}

#[inline]
fn fold(vm: &mut Vm, args: &Args<'_>, start: f64, step: impl Fn(f64, f64) -> f64) -> JsResult {
    args.values
        .iter()
        .try_fold(start, |so_far, &value| Ok(step(so_far, vm.to_number(value)?)))
        .map(Value::number)
}

#[inline]
fn extreme(
    vm: &mut Vm,
    args: &Args<'_>,
    start: f64,
    of_ints: impl Fn(i32, i32) -> i32,
    of_doubles: impl Fn(f64, f64) -> f64,
) -> JsResult {
    if let &[a, b] = args.values
        && let Some((a, b)) = a.as_ints(b)
    {
        return Ok(Value::int(of_ints(a, b)));
    }
    fold(vm, args, start, of_doubles)
}

/// Unlike Rust's, it keeps `NaN` and puts negative zero below zero.
#[inline]
fn min(a: f64, b: f64) -> f64 {
    if a < b || a.is_nan() || (a == b && a.is_sign_negative()) { a } else { b }
}

/// On baseline x86-64, `f64::floor` is a call into the C library.
#[inline]
fn floor(x: f64) -> f64 {
    if x.abs() < 4e18 {
        let truncated = x as i64 as f64;
        if truncated > x { truncated - 1.0 } else { truncated.copysign(x) }
    } else {
        x
    }
}

/// Halves go up. Adding a half first would round twice.
#[inline]
fn round(x: f64) -> f64 {
    let below = floor(x);
    if x - below >= 0.5 { (below + 1.0).copysign(x) } else { below }
}
