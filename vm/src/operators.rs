//! The operators whose meaning depends on the types of their operands.

use std::cmp::Ordering;

use hidden_class_bytecode::TypeName;
use hidden_class_heap::{Object, Str, Value, Variant};

use crate::convert::Hint;
use crate::exception::JsResult;
use crate::function::bound_target;
use crate::object::Known;
use crate::vm::Vm;

#[inline]
pub(crate) fn type_of(value: Value) -> TypeName {
    match value.variant() {
        Variant::Undefined => TypeName::Undefined,
        Variant::Boolean(_) => TypeName::Boolean,
        Variant::Number(_) => TypeName::Number,
        Variant::String(_) => TypeName::String,
        Variant::Symbol(_) => TypeName::Symbol,
        Variant::Object(object) if object.is_callable() => TypeName::Function,
        Variant::Object(_) | Variant::Instance(_) | Variant::Null => TypeName::Object,
    }
}

/// `a === b`, unless that takes comparing the units of two strings, or what two cells hold.
#[inline(always)]
pub(crate) fn quick_strict_equals(a: Value, b: Value) -> Option<bool> {
    if a.as_ints(b).is_some() || a.has_identity() || b.has_identity() {
        return Some(a == b);
    }
    match (a.as_string(), b.as_string()) {
        (Some(x), Some(y)) if a == b || x.len() != y.len() => Some(a == b),
        (Some(x), Some(y)) => Some(x.key()? == y.key()?),
        _ => match (a.as_number(), b.as_number()) {
            (None, None) => None,
            (a, b) => Some(a == b),
        },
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

    /// A `switch` tries many strings of one length, and the first unit spares most of them a call.
    #[inline]
    fn same_text(&mut self, a: Str, b: Str) -> bool {
        let (a, b) = (self.heap.flatten(a), self.heap.flatten(b));
        a.units().get(0) == b.units().get(0) && a.units() == b.units()
    }

    /// `a === b`
    #[inline]
    pub(crate) fn strict_equals(&mut self, a: Value, b: Value) -> bool {
        quick_strict_equals(a, b).unwrap_or_else(|| {
            a.as_string().zip(b.as_string()).is_some_and(|(a, b)| self.same_text(a, b))
                || a.as_instance().zip(b.as_instance()).is_some_and(|(a, b)| self.same_instance(a, b))
        })
    }

    /// Like `===`, except that `NaN` equals itself and the two zeros differ.
    pub(crate) fn same_value(&mut self, a: Value, b: Value) -> bool {
        match (a.as_number(), b.as_number()) {
            (Some(a), Some(b)) => Value::double(a) == Value::double(b),
            _ => self.strict_equals(a, b),
        }
    }

    /// Like `===`, except that `NaN` equals itself. `Heap::hash` agrees with it.
    #[inline]
    pub(crate) fn same_value_zero(&mut self, a: Value, b: Value) -> bool {
        // Compiled code leaves the sign of a NaN as it comes.
        let is_nan = |value: Value| value.as_double().is_some_and(f64::is_nan);
        a == b || self.strict_equals(a, b) || (is_nan(a) && is_nan(b))
    }

    /// `a == b`
    pub(crate) fn loose_equals(&mut self, a: Value, b: Value) -> JsResult<bool> {
        if a.is_nullish() || b.is_nullish() {
            return Ok(a.is_nullish() && b.is_nullish());
        }
        match (a.variant(), b.variant()) {
            (Variant::Object(_), Variant::Object(_))
            | (Variant::String(_), Variant::String(_))
            | (Variant::Instance(_), _)
            | (_, Variant::Instance(_)) => Ok(self.strict_equals(a, b)),
            (Variant::Object(_), _) | (_, Variant::Object(_)) => {
                let (a, b) = (self.to_primitive(a, Hint::Default)?, self.to_primitive(b, Hint::Default)?);
                self.loose_equals(a, b)
            }
            (Variant::Symbol(_), _) | (_, Variant::Symbol(_)) => Ok(a == b),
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
            TypeName::Symbol => self.names.symbol,
            TypeName::Function => self.names.function,
        };
        name.stored()
    }

    /// `value instanceof class`
    pub(crate) fn instance_of(&mut self, value: Value, class: Value) -> JsResult<bool> {
        let Some(object) = class.as_object() else {
            return Err(self.type_error("Right-hand side of 'instanceof' is not an object"));
        };
        let method = self.get_known(object, Known::HasInstance)?;
        if !method.is_nullish() {
            return Ok(self.call(method, class, &[value])?.is_truthy());
        }
        if !object.is_callable() {
            return Err(self.type_error("Right-hand side of 'instanceof' is not callable"));
        }
        self.has_instance(object, value)
    }

    /// What `instanceof` does for a function unless `Symbol.hasInstance` says otherwise.
    pub(crate) fn has_instance(&mut self, function: Object, value: Value) -> JsResult<bool> {
        if let Some(target) = bound_target(function) {
            self.check_stack()?;
            return self.instance_of(value, target.into());
        }
        let Some(object) = value.as_object() else { return Ok(false) };
        let prototype = self.prototype_to_find(function)?;
        self.inherits(object, prototype)
    }

    /// The prototype that the instances of a function have in their chain.
    pub(crate) fn prototype_to_find(&mut self, function: Object) -> JsResult<Object> {
        let prototype = self.instance_prototype(function)?;
        prototype.ok_or_else(|| self.type_error("Function has no prototype object for 'instanceof'"))
    }

    /// Whether `prototype` is in an object's chain.
    pub(crate) fn inherits(&mut self, object: Object, prototype: Object) -> JsResult<bool> {
        let Some(first) = self.get_prototype(object)? else { return Ok(false) };
        Ok(self.find_in_chain(first, |_, next| Ok((next == prototype).then_some(())))?.is_some())
    }
}
