//! The language's conversions between types.

use hidden_class_heap::{Attributes, Flat, Key, Kind, Object, Str, Value, Variant};

use crate::exception::JsResult;
use crate::function::as_function;
use crate::number;
use crate::object::Known;
use crate::vm::Vm;

/// Which primitive an object should preferably turn into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hint {
    Default,
    Number,
    String,
}

/// Whether conversions take the value as it is. An instance of a value class converts as an object does.
#[inline]
fn is_primitive(value: Value) -> bool {
    value.as_object().is_none() && value.as_instance().is_none()
}

// The receiver is the VM, not the thing converted.
#[allow(clippy::wrong_self_convention)]
impl Vm {
    #[inline]
    pub(crate) fn to_primitive(&mut self, value: Value, hint: Hint) -> JsResult {
        if is_primitive(value) { Ok(value) } else { self.object_to_primitive(value, hint) }
    }

    fn object_to_primitive(&mut self, object: Value, hint: Hint) -> JsResult {
        let method = self.get_known_of(object, Known::ToPrimitive)?;
        if method.is_nullish() {
            return self.ordinary_to_primitive(object, hint);
        }
        let hint = match hint {
            Hint::Default => self.names.default,
            Hint::Number => self.names.number,
            Hint::String => self.names.string,
        };
        let result = self.call(method, object, &[hint.stored()])?;
        if !is_primitive(result) {
            return Err(self.type_error("Cannot convert object to primitive value"));
        }
        Ok(result)
    }

    /// The conversion by `valueOf` and `toString`.
    pub(crate) fn ordinary_to_primitive(&mut self, object: Value, hint: Hint) -> JsResult {
        let mut methods = [Known::ValueOf, Known::ToString];
        if hint == Hint::String {
            methods.reverse();
        }
        for name in methods {
            let method = self.get_known_of(object, name)?;
            if as_function(method).is_some() {
                let result = self.call(method, object, &[])?;
                if is_primitive(result) {
                    return Ok(result);
                }
            }
        }
        Err(self.type_error("Cannot convert object to primitive value"))
    }

    #[inline]
    pub(crate) fn to_number(&mut self, value: Value) -> JsResult<f64> {
        value.as_number().map_or_else(|| self.other_to_number(value), Ok)
    }

    fn other_to_number(&mut self, value: Value) -> JsResult<f64> {
        Ok(match self.to_primitive(value, Hint::Number)?.variant() {
            Variant::Number(number) => number,
            Variant::Null => 0.0,
            Variant::Boolean(boolean) => u8::from(boolean).into(),
            Variant::String(string) => number::parse(self.heap.flatten(string).units()),
            Variant::Symbol(_) => return Err(self.type_error("Cannot convert a symbol to a number")),
            Variant::Undefined | Variant::Instance(_) | Variant::Object(_) => f64::NAN,
        })
    }

    #[inline]
    pub(crate) fn to_int32(&mut self, value: Value) -> JsResult<i32> {
        value.as_int().map_or_else(|| self.to_number(value).map(number::to_int32), Ok)
    }

    #[inline]
    pub(crate) fn to_string(&mut self, value: Value) -> JsResult<Str> {
        value.as_string().map_or_else(|| self.other_to_string(value), Ok)
    }

    fn other_to_string(&mut self, value: Value) -> JsResult<Str> {
        let name = match self.to_primitive(value, Hint::String)?.variant() {
            Variant::String(string) => return Ok(string),
            Variant::Number(number) => return Ok(self.number_to_string(number)),
            Variant::Boolean(true) => self.names.true_,
            Variant::Boolean(false) => self.names.false_,
            Variant::Symbol(_) => return Err(self.type_error("Cannot convert a symbol to a string")),
            Variant::Null => self.names.null,
            Variant::Undefined | Variant::Instance(_) | Variant::Object(_) => self.names.undefined,
        };
        Ok(self.key_to_string(name))
    }

    /// Like `to_string`, in one piece.
    #[inline]
    pub(crate) fn to_flat(&mut self, value: Value) -> JsResult<Flat> {
        let string = self.to_string(value)?;
        Ok(self.heap.flatten(string))
    }

    #[inline]
    pub(crate) fn to_key(&mut self, value: Value) -> JsResult<Key> {
        if let Some(number) = value.as_number() {
            let index = number as u32;
            if f64::from(index) == number && index <= Key::MAX_INDEX {
                return Ok(Key::index(index));
            }
        }
        value.as_string().map(|string| self.heap.intern(string)).map_or_else(|| self.other_to_key(value), Ok)
    }

    fn other_to_key(&mut self, value: Value) -> JsResult<Key> {
        let value = self.to_primitive(value, Hint::String)?;
        if let Some(symbol) = value.as_symbol() {
            return Ok(symbol.into());
        }
        let string = self.to_string(value)?;
        Ok(self.heap.intern(string))
    }

    #[inline(always)]
    pub(crate) fn to_object(&mut self, value: Value) -> JsResult<Object> {
        value.as_object().map_or_else(|| self.wrap(value), Ok)
    }

    #[inline(never)]
    fn wrap(&mut self, value: Value) -> JsResult<Object> {
        match self.prototype_of_primitive(value) {
            Some(prototype) => Ok(self.new_wrapper(prototype, value)),
            None => Err(self.type_error("Cannot convert undefined or null to object")),
        }
    }

    /// Where the properties of a primitive come from.
    #[inline]
    pub(crate) fn prototype_of_primitive(&self, value: Value) -> Option<Object> {
        match value.variant() {
            Variant::String(_) => Some(self.realm.string_prototype),
            Variant::Number(_) => Some(self.realm.number_prototype),
            Variant::Boolean(_) => Some(self.realm.boolean_prototype),
            Variant::Symbol(_) => Some(self.realm.symbol_prototype),
            Variant::Instance(instance) => Some(self.heap.value_class(instance.class()).prototype),
            Variant::Undefined | Variant::Null | Variant::Object(_) => None,
        }
    }

    /// A primitive as an object, whose field 0 it is.
    pub(crate) fn new_wrapper(&mut self, prototype: Object, primitive: Value) -> Object {
        let wrapper = self.new_with_fields(prototype, Kind::Wrapper, [primitive]);
        if let Some(string) = primitive.as_string() {
            self.add_property(wrapper, self.names.length, Value::int(string.len() as i32), Attributes::NONE);
            wrapper.set_irregular(true);
        }
        wrapper
    }

    /// A valid length of an array, or a `RangeError`.
    pub(crate) fn to_array_length(&mut self, value: Value) -> JsResult<u32> {
        let length = self.to_int32(value)?.cast_unsigned();
        if f64::from(length) == self.to_number(value)? {
            Ok(length)
        } else {
            Err(self.range_error("Invalid array length"))
        }
    }
}
