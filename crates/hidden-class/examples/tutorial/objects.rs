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
#[derive(Clone, Default)]
pub enum Value<O: Objects> {
    #[default]
    Nil,
    Boolean(bool),
    Integer(i64),
    Text(Rc<String>),
    Method(Method),
    Object(O::Object),
}

/// Where a method's code starts, and how many arguments it takes besides `self`.
#[derive(Clone, Copy, PartialEq)]
pub struct Method {
    pub entry: u32,
    pub arity: u32,
}

impl<O: Objects> PartialEq for Value<O> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nil, Self::Nil) => true,
            (Self::Boolean(a), Self::Boolean(b)) => a == b,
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
            Self::Boolean(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
            Self::Method(_) => f.write_str("<method>"),
            Self::Object(_) => f.write_str("<object>"),
        }
    }
}
