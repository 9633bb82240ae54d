//! The language's values, and all that the interpreter asks of an object model.

use std::fmt;
use std::rc::Rc;

/// An interned name.
pub type Symbol = u32;

/// A representation of objects and classes.
pub trait Objects: Clone + Default {
    /// A counted handle. Two are equal if they lead to the same object.
    type Object: Clone + PartialEq;
    /// Methods, a superclass, and the fields that an instance starts with.
    type Class;
    /// What an instruction keeps in order to read `object.name`.
    type Load: From<Symbol>;
    /// What an instruction keeps in order to write `object.name`.
    type Store: From<Symbol>;

    /// Says which line is being compiled or run, in case that is being [explained](crate::explain).
    fn at(&self, _line: u32) {}

    /// A class. `fields` includes those of the superclass.
    fn class(
        &self,
        superclass: Option<&Self::Class>,
        fields: &[Symbol],
        methods: Vec<(Symbol, Value<Self>)>,
    ) -> Self::Class;

    /// An instance, with one value for each of the class's fields.
    fn instance(class: &Self::Class, values: impl Iterator<Item = Value<Self>>) -> Self::Object;

    /// The object's field, or else the method of its nearest class that has one.
    fn load(object: &Self::Object, name: &Self::Load) -> Option<Value<Self>>;

    /// Sets the object's field, adding it if need be.
    fn store(object: &Self::Object, name: &Self::Store, value: Value<Self>);
}

/// What a variable or a field holds.
///
/// Each payload is one whole word, so a value travels in two registers. A `bool` or a pair of `u32`s
/// here would send every value through the stack.
#[derive(Default)]
pub enum Value<O: Objects> {
    #[default]
    Nil,
    False,
    True,
    Integer(i64),
    Text(Rc<String>),
    Method(Method),
    Object(O::Object),
}

/// Where a method's code starts, and how many arguments it takes besides `self`.
#[derive(Clone, Copy, PartialEq)]
pub struct Method(u64);

impl Method {
    pub fn new(entry: usize, arity: u8) -> Self {
        Self((entry as u64) << 8 | u64::from(arity))
    }

    pub fn entry(self) -> usize {
        (self.0 >> 8) as usize
    }

    pub fn arity(self) -> u8 {
        self.0 as u8
    }
}

/// Tests for the three common variants. A derived `Clone` would jump through a table at every load.
impl<O: Objects> Clone for Value<O> {
    #[inline(always)]
    fn clone(&self) -> Self {
        #[cold]
        #[inline(never)]
        fn rare<O: Objects>(value: &Value<O>) -> Value<O> {
            match value {
                Value::False => Value::False,
                Value::True => Value::True,
                Value::Text(text) => Value::Text(text.clone()),
                _ => Value::Nil,
            }
        }
        match self {
            Self::Integer(value) => Self::Integer(*value),
            Self::Method(method) => Self::Method(*method),
            Self::Object(object) => Self::Object(object.clone()),
            _ => rare(self),
        }
    }
}

impl<O: Objects> From<bool> for Value<O> {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

impl<O: Objects> PartialEq for Value<O> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nil, Self::Nil) | (Self::False, Self::False) | (Self::True, Self::True) => true,
            (Self::Integer(a), Self::Integer(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Method(a), Self::Method(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            _ => false,
        }
    }
}

impl<O: Objects> fmt::Display for Value<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::False => f.write_str("false"),
            Self::True => f.write_str("true"),
            Self::Integer(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
            Self::Method(_) => f.write_str("<method>"),
            Self::Object(_) => f.write_str("<object>"),
        }
    }
}
