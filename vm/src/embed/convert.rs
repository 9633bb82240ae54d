//! Conversions between Rust's values and those of scripts. None coerces: `"1"` is no number.

use hidden_class_heap::{Key, Kind, Str};
use hidden_class_meta::{Class, Declared};

use super::{Context, Exception, Raw, Result, Value};
use crate::function::MAX_ARGUMENTS;
use crate::object::MAX_SAFE_INTEGER;

/// A Rust value that a script's can be turned into.
pub trait FromJs: Sized {
    /// Whether an argument of this type may be left out, at the end of a call.
    const OPTIONAL: bool = false;

    /// The class by which overloads choose a parameter of this type. By default it takes any value.
    fn class() -> &'static Class {
        Class::root()
    }

    /// Converts the value, or says why not.
    fn from_js(value: &Value, cx: &mut Context<'_>) -> Result<Self>;
}

/// A Rust value that can be turned into a script's.
pub trait IntoJs {
    /// Converts the value, or says why not.
    fn into_js(self, cx: &mut Context<'_>) -> Result<Value>;
}

/// The arguments of a call: a tuple of up to six values that are [`IntoJs`], or a slice of [`Value`]s.
pub trait Arguments {
    /// Converts each.
    fn into_values(self, cx: &mut Context<'_>) -> Result<Vec<Value>>;
}

impl Context<'_> {
    /// The `TypeError` for a value that is not what is `expected`, as in "a point".
    #[cold]
    pub fn mismatch(&mut self, value: &Value, expected: &str) -> Exception {
        self.vm.raw(value).map_or_else(|unusable| unusable, |raw| self.vm.mismatch(raw, expected))
    }
}

impl FromJs for Value {
    #[inline]
    fn from_js(value: &Value, _: &mut Context<'_>) -> Result<Self> {
        Ok(value.clone())
    }
}

/// Ignores the value.
impl FromJs for () {
    #[inline]
    fn from_js(_: &Value, _: &mut Context<'_>) -> Result<Self> {
        Ok(())
    }
}

macro_rules! from_js {
    ($($type:ty as $class:ty: |$value:ident, $cx:ident| $body:expr;)*) => {$(
        impl FromJs for $type {
            fn class() -> &'static Class {
                <$class as Declared>::class()
            }

            #[inline]
            fn from_js($value: &Value, $cx: &mut Context<'_>) -> Result<Self> {
                $body
            }
        }
    )*};
}

from_js! {
    bool as bool: |value, cx| value.as_boolean().ok_or_else(|| cx.mismatch(value, "a boolean"));
    f64 as f64: |value, cx| value.as_number().ok_or_else(|| cx.mismatch(value, "a number"));
    f32 as f64: |value, cx| f64::from_js(value, cx).map(|number| number as f32);
    String as String: |value, cx| {
        let string = cx.vm.raw(value)?.as_string().ok_or_else(|| cx.mismatch(value, "a string"))?;
        Ok(cx.vm.heap.flatten(string).units().to_string())
    };
}

/// A number that is whole, and within the range of `T` and of a script's exact integers.
#[inline]
fn integer<T: TryFrom<i64>>(value: &Value, cx: &mut Context<'_>) -> Result<T> {
    match value.plain().and_then(Raw::as_int).and_then(|int| T::try_from(int.into()).ok()) {
        Some(int) => Ok(int),
        None => wide_integer(value, cx),
    }
}

#[inline(never)]
fn wide_integer<T: TryFrom<i64>>(value: &Value, cx: &mut Context<'_>) -> Result<T> {
    let number = f64::from_js(value, cx)?;
    let is_exact = number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER as f64;
    T::try_from(number as i64).ok().filter(|_| is_exact).ok_or_else(|| {
        let shown = cx.vm.show(Raw::number(number));
        Exception::range_error(format_args!("{shown} is not an exact {}", std::any::type_name::<T>()))
    })
}

macro_rules! integers {
    ($($type:ty as $class:ty),*) => {$(
        from_js!($type as $class: |value, cx| integer(value, cx););

        impl IntoJs for $type {
            #[inline]
            fn into_js(self, _: &mut Context<'_>) -> Result<Value> {
                match i32::try_from(self) {
                    Ok(int) => Ok(int.into()),
                    Err(_) if (self as i128).unsigned_abs() <= MAX_SAFE_INTEGER.into() => Ok((self as f64).into()),
                    Err(_) => Err(Exception::range_error(format_args!("{self} is too large for a script's number"))),
                }
            }
        }
    )*};
}

integers!(i8 as i32, u8 as i32, i16 as i32, u16 as i32, i32 as i32);
integers!(u32 as f64, i64 as f64, u64 as f64, isize as f64, usize as f64);

/// `None` is `undefined` or `null`.
impl<T: FromJs> FromJs for Option<T> {
    const OPTIONAL: bool = true;

    #[inline]
    fn from_js(value: &Value, cx: &mut Context<'_>) -> Result<Self> {
        (!value.is_nullish()).then(|| T::from_js(value, cx)).transpose()
    }
}

/// From an array. It may be long and all holes, so the number of those is limited.
impl<T: FromJs> FromJs for Vec<T> {
    fn class() -> &'static Class {
        Kind::Array.class()
    }

    fn from_js(value: &Value, cx: &mut Context<'_>) -> Result<Self> {
        let array = cx.vm.raw(value)?.as_object().filter(|object| object.kind() == Kind::Array);
        let array = array.ok_or_else(|| cx.mismatch(value, "an array"))?;
        let (length, room) = (array.length(), array.elements().map_or(0, |elements| elements.len()));
        if length as usize > room + MAX_ARGUMENTS as usize {
            return Err(Exception::range_error(format_args!("The array of length {length} is too sparse")));
        }
        let element = |index| {
            let element =
                cx.run(|vm| vm.open(value).and_then(|array| vm.get_value(array, Key::index(index))))?;
            T::from_js(&element, cx)
        };
        (0..length).map(element).collect()
    }
}

macro_rules! into_js {
    ($($type:ty: |$value:pat_param, $cx:pat_param| $body:expr;)*) => {$(
        impl IntoJs for $type {
            #[inline]
            fn into_js(self, $cx: &mut Context<'_>) -> Result<Value> {
                let $value = self;
                $body
            }
        }
    )*};
}

into_js! {
    (): |(), _| Ok(Value::UNDEFINED);
    bool: |boolean, _| Ok(boolean.into());
    f64: |number, _| Ok(number.into());
    f32: |number, _| Ok(f64::from(number).into());
    Value: |value, _| Ok(value);
    &Value: |value, _| Ok(value.clone());
    String: |text, cx| text.as_str().into_js(cx);
    &str: |text, cx| {
        if text.len() > Str::MAX_LEN && text.encode_utf16().count() > Str::MAX_LEN {
            return cx.run(|vm| Err(vm.string_too_long()));
        }
        let string = cx.vm.text(text);
        Ok(cx.vm.hold(string))
    };
}

/// `None` is `undefined`.
impl<T: IntoJs> IntoJs for Option<T> {
    #[inline]
    fn into_js(self, cx: &mut Context<'_>) -> Result<Value> {
        self.map_or(Ok(Value::UNDEFINED), |value| value.into_js(cx))
    }
}

/// An error is thrown.
impl<T: IntoJs> IntoJs for Result<T> {
    #[inline]
    fn into_js(self, cx: &mut Context<'_>) -> Result<Value> {
        self?.into_js(cx)
    }
}

/// A new array.
impl<T: IntoJs> IntoJs for Vec<T> {
    fn into_js(self, cx: &mut Context<'_>) -> Result<Value> {
        let values = self.into_iter().map(|value| value.into_js(cx)).collect::<Result<Vec<_>>>()?;
        cx.run(|vm| {
            let array = vm.new_array(&[]);
            values.iter().try_for_each(|value| vm.open(value).and_then(|raw| vm.checked_push(array, raw)))?;
            Ok(array.into())
        })
    }
}

impl Arguments for &[Value] {
    fn into_values(self, _: &mut Context<'_>) -> Result<Vec<Value>> {
        Ok(self.to_vec())
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: IntoJs),*> Arguments for ($($type,)*) {
            fn into_values(self, _cx: &mut Context<'_>) -> Result<Vec<Value>> {
                Ok(vec![$(self.$index.into_js(_cx)?),*])
            }
        }
    )*};
}

tuples! {
    () (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
