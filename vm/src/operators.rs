//! The operators whose meaning depends on the types of their operands.

use std::cmp::Ordering;

use hidden_class_bytecode::TypeName;
use hidden_class_heap::{Str, Value, Variant};
use hidden_class_shapes::ShapeId;

use crate::convert::Hint;
use crate::exception::JsResult;
use crate::function::bound_target;
use crate::vm::Vm;

#[inline]
pub(crate) fn type_of(value: Value) -> TypeName {
    match value.variant() {
        Variant::Undefined => TypeName::Undefined,
        Variant::Boolean(_) => TypeName::Boolean,
        Variant::Number(_) => TypeName::Number,
        Variant::String(_) => TypeName::String,
        Variant::Object(object) if object.is_callable() => TypeName::Function,
        Variant::Object(_) | Variant::Null => TypeName::Object,
    }
}

/// `a === b`, unless that takes comparing the units of two strings.
#[inline(always)]
pub(crate) fn quick_strict_equals(a: Value, b: Value) -> Option<bool> {
    if a.as_ints(b).is_some() || a.has_identity() || b.has_identity() {
        return Some(a == b);
    }
    match (a.as_string(), b.as_string()) {
        (Some(x), Some(y)) if a == b || x.len() != y.len() => Some(a == b),
        (Some(x), Some(y)) => Some(x.key()? == y.key()?),
        _ => Some(a.as_number() == b.as_number()),
    }
}

impl Vm {
    /// `a + b`
    pub(crate) fn add(&mut self, a: Value, b: Value) -> JsResult {
        let (a, b) = (self.to_primitive(a, Hint::Default)?, self.to_primitive(b, Hint::Default)?);
        if a.as_string().is_none() && b.as_string().is_none() {
            return Ok(Value::number(self.to_number(a)? + self.to_number(b)?));
        }
        let (a, b) = (self.to_string(a)?, self.to_string(b)?);
        self.concat(a, b).map(Value::from)
    }

    /// The order that `<` and its kin test; `None` if either is not a number.
    pub(crate) fn compare(&mut self, a: Value, b: Value) -> JsResult<Option<Ordering>> {
        let (a, b) = (self.to_primitive(a, Hint::Number)?, self.to_primitive(b, Hint::Number)?);
        match (a.as_string(), b.as_string()) {
            (Some(a), Some(b)) => Ok(Some(self.compare_strings(a, b))),
            _ => Ok(self.to_number(a)?.partial_cmp(&self.to_number(b)?)),
        }
    }

    pub(crate) fn compare_strings(&mut self, a: Str, b: Str) -> Ordering {
        self.heap.flatten(a).units().cmp(&self.heap.flatten(b).units())
    }

    /// `a === b`
    #[inline]
    pub(crate) fn strict_equals(&mut self, a: Value, b: Value) -> bool {
        quick_strict_equals(a, b).unwrap_or_else(|| {
            a.as_string().zip(b.as_string()).is_some_and(|(a, b)| self.compare_strings(a, b).is_eq())
        })
    }

    /// Like `===`, except that `NaN` equals itself and the two zeros differ.
    pub(crate) fn same_value(&mut self, a: Value, b: Value) -> bool {
        match (a.as_number(), b.as_number()) {
            (Some(a), Some(b)) => Value::double(a) == Value::double(b),
            _ => self.strict_equals(a, b),
        }
    }

    /// `a == b`
    pub(crate) fn loose_equals(&mut self, a: Value, b: Value) -> JsResult<bool> {
        if a.is_nullish() || b.is_nullish() {
            return Ok(a.is_nullish() && b.is_nullish());
        }
        match (a.variant(), b.variant()) {
            (Variant::Object(_), Variant::Object(_)) | (Variant::String(_), Variant::String(_)) => {
                Ok(self.strict_equals(a, b))
            }
            (Variant::Object(_), _) | (_, Variant::Object(_)) => {
                let (a, b) = (self.to_primitive(a, Hint::Default)?, self.to_primitive(b, Hint::Default)?);
                self.loose_equals(a, b)
            }
            _ => Ok(self.to_number(a)? == self.to_number(b)?),
        }
    }

    #[inline]
    pub(crate) fn type_name(&self, value: Value) -> Value {
        let name = match type_of(value) {
            TypeName::Undefined => self.names.undefined,
            TypeName::Object => self.names.object,
            TypeName::Boolean => self.names.boolean,
            TypeName::Number => self.names.number,
            TypeName::String => self.names.string,
            TypeName::Function => self.names.function,
        };
        name.stored()
    }

    /// For `value instanceof class`: the shapes of the object and of the prototype to look for, or `None`
    /// if the value is a primitive.
    pub(crate) fn instance_question(
        &mut self,
        value: Value,
        class: Value,
    ) -> JsResult<Option<(ShapeId, ShapeId)>> {
        let Some(mut class) = class.as_object().filter(|class| class.is_callable()) else {
            return Err(self.type_error("Right-hand side of 'instanceof' is not callable"));
        };
        while let Some(target) = bound_target(class) {
            class = target;
        }
        let Some(object) = value.as_object() else { return Ok(None) };
        match self.instance_prototype(class)? {
            Some(prototype) => Ok(Some((object.shape(), prototype.shape()))),
            None => Err(self.type_error("Function has no prototype object for 'instanceof'")),
        }
    }
}
