//! Value classes at run time: their constructors, and the equality of their instances.
//!
//! An instance behaves as a primitive does: it has no identity or properties of its own, and a look-up
//! starts at its class's prototype.

use hidden_class_heap::{ClassNumber, Instance, Kind, Object, Value};

use crate::function;
use crate::vm::Vm;

/// A constructor's field after those of a native function. Its data is its `init`, or `undefined`.
pub(crate) const NUMBER: usize = 4;

/// The class that `function` constructs, if it is a value class.
#[inline(always)]
pub(crate) fn class_number(function: Object) -> Option<ClassNumber> {
    let number = function.field_if(Kind::ValueClass, NUMBER)?.as_int()?;
    Some(ClassNumber(number.cast_unsigned()))
}

/// The class that `callee` constructs, if it does so without running a script.
#[inline(always)]
pub(crate) fn unchecked_class(callee: Value) -> Option<ClassNumber> {
    let function = callee.as_object()?;
    class_number(function)
        .filter(|_| function.field_if(Kind::ValueClass, function::DATA) == Some(Value::UNDEFINED))
}

impl Vm {
    /// Whether the two have the same class, and payloads that are the [same value](Self::same_value).
    pub(crate) fn same_instance(&mut self, mut a: Instance, mut b: Instance) -> bool {
        while a.class() == b.class() {
            match a.payload().as_instance().zip(b.payload().as_instance()) {
                Some(inner) => (a, b) = inner,
                None => return self.same_value(a.payload(), b.payload()),
            }
        }
        false
    }
}
