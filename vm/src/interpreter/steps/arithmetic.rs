//! Arithmetic and the other operators that compute a value.
//!
//! Each is written once, on two numbers. Its slow path converts the operands and runs the same code.

use hidden_class_heap::Value;

use crate::exception::JsResult;
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::number::{power, to_int32};
use crate::operators::type_of;
use crate::vm::Vm;

/// A right operand: a register or a literal.
trait Right: Copy {
    fn value(self, frame: Frame) -> Value;
}

impl Right for hidden_class_bytecode::Register {
    #[inline(always)]
    fn value(self, frame: Frame) -> Value {
        frame.get(self)
    }
}

impl Right for i32 {
    #[inline(always)]
    fn value(self, _: Frame) -> Value {
        Value::int(self)
    }
}

#[inline(always)]
fn doubles(a: Value, b: Value, operator: impl FnOnce(f64, f64) -> f64) -> Option<Value> {
    Some(Value::double(operator(a.as_number()?, b.as_number()?)))
}

#[inline(always)]
fn bits<R: Into<Value>>(a: Value, b: Value, operator: impl FnOnce(i32, i32) -> R) -> Option<Value> {
    let (a, b) = match a.as_ints(b) {
        Some(ints) => ints,
        None => truncate(a, b)?,
    };
    Some(operator(a, b).into())
}

#[inline(always)]
fn truncate(a: Value, b: Value) -> Option<(i32, i32)> {
    std::hint::cold_path();
    let int = |value: Value| value.as_int().or_else(|| value.as_double().map(to_int32));
    Some((int(a)?, int(b)?))
}

#[inline(always)]
fn add(a: Value, b: Value) -> Option<Value> {
    a.add_ints(b).or_else(|| doubles(a, b, |a, b| a + b))
}

#[inline(always)]
fn sub(a: Value, b: Value) -> Option<Value> {
    a.sub_ints(b).or_else(|| doubles(a, b, |a, b| a - b))
}

#[inline(always)]
fn mul(a: Value, b: Value) -> Option<Value> {
    // A zero with a negative factor is minus zero.
    let int =
        a.as_ints(b).and_then(|(a, b)| a.checked_mul(b).filter(|&product| product != 0 || (a | b) >= 0));
    int.map(Value::int).or_else(|| doubles(a, b, |a, b| a * b))
}

#[inline(always)]
fn div(a: Value, b: Value) -> Option<Value> {
    let quotient = a.as_number()? / b.as_number()?;
    Some(if a.as_ints(b).is_some() { Value::number(quotient) } else { Value::double(quotient) })
}

#[inline(always)]
fn rem(a: Value, b: Value) -> Option<Value> {
    match a.as_ints(b) {
        Some((a @ 0.., b @ 1..)) => Some(Value::int((a as u32 % b as u32) as i32)),
        _ => remainder(a, b).present(),
    }
}

/// `EMPTY` unless both are numbers.
#[inline(never)]
pub(in crate::interpreter) fn remainder(a: Value, b: Value) -> Value {
    let (Some(a), Some(b)) = (a.as_number(), b.as_number()) else { return Value::EMPTY };
    // Whole numbers, as in hashes and random number generators, need no `fmod`.
    let (x, y) = (a as i64, b as i64);
    let whole = x > 0 && y > 0 && x.max(y) < i64::MAX && x as f64 == a && y as f64 == b;
    Value::number(if whole { (x % y) as f64 } else { a % b })
}

/// `EMPTY` unless both are numbers.
#[inline(never)]
fn pow(a: Value, b: Value) -> Value {
    a.as_number().zip(b.as_number()).map_or(Value::EMPTY, |(a, b)| Value::number(power(a, b)))
}

macro_rules! binary {
    ($($($name:ident)+ => $operator:expr;)*) => {$($(
        impl Step for op::$name {
            #[inline(always)]
            fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
                frame.give(self.dst, $operator(frame.get(self.lhs), self.rhs.value(frame)))
            }

            fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
                let (a, b) = (frame.get(self.lhs), self.rhs.value(frame));
                let (a, b) = (Value::number(vm.to_number(a)?), Value::number(vm.to_number(b)?));
                Ok(frame.give(self.dst, $operator(a, b)))
            }
        }
    )+)*};
}

binary! {
    Increment => add;
    Sub SubInt => sub;
    Mul => mul;
    Div => div;
    Rem => rem;
    Pow => |a, b| pow(a, b).present();
    BitAnd BitAndInt => |a, b| bits(a, b, |a, b| a & b);
    BitOr BitOrInt => |a, b| bits(a, b, |a, b| a | b);
    BitXor => |a, b| bits(a, b, |a, b| a ^ b);
    Shl ShlInt => |a, b| bits(a, b, |a, b| a.wrapping_shl(b as u32));
    Shr ShrInt => |a, b| bits(a, b, |a, b| a.wrapping_shr(b as u32));
    UShr => |a, b| bits(a, b, |a, b| (a as u32).wrapping_shr(b as u32));
}

macro_rules! addition {
    ($($name:ident)*) => {$(
        impl Step for op::$name {
            #[inline(always)]
            fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
                frame.give(self.dst, add(frame.get(self.lhs), self.rhs.value(frame)))
            }

            fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
                frame.finish(self.dst, vm.add(frame.get(self.lhs), self.rhs.value(frame))?)
            }
        }
    )*};
}

addition!(Add AddInt);

macro_rules! unary {
    ($($name:ident => $operator:expr;)*) => {$(
        impl Step for op::$name {
            #[inline(always)]
            fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
                frame.give(self.dst, $operator(frame.get(self.src)))
            }

            fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
                Ok(frame.give(self.dst, $operator(Value::number(vm.to_number(frame.get(self.src))?))))
            }
        }
    )*};
}

unary! {
    ToNumber => |a: Value| a.as_number().map(|_| a);
    Negate => |a| mul(a, Value::int(-1));
    BitNot => |a| bits(a, a, |a, _| !a);
}

impl Step for op::Not {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        frame.give(self.dst, Some((!frame.get(self.src).is_truthy()).into()))
    }
}

impl Step for op::TypeOf {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        frame.give(self.dst, Some(vm.type_name(frame.get(self.src))))
    }
}

impl Step for op::HasType {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        frame.give(self.dst, Some((type_of(frame.get(self.src)) == self.name).into()))
    }
}
