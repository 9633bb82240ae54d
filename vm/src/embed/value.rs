//! The host's handle to a script's value.

use std::fmt;
use std::rc::Rc;

use super::roots::Root;
use super::{Exception, Raw, Result};
use crate::vm::Vm;

/// Any value of a script, which it keeps alive. A clone is another handle to the same value.
///
/// Numbers, booleans, `null` and `undefined` suit any engine. Another value belongs to the engine that made
/// it, and gives any other an error. A handle may outlive its engine.
#[derive(Clone)]
pub struct Value(Repr);

#[derive(Clone)]
enum Repr {
    /// It refers to nothing in the heap.
    Plain(Raw),
    Held(Rc<Root>),
}

impl Value {
    /// `undefined`.
    pub const UNDEFINED: Self = Self(Repr::Plain(Raw::UNDEFINED));
    /// `null`.
    pub const NULL: Self = Self(Repr::Plain(Raw::NULL));

    #[inline]
    pub(super) fn plain(&self) -> Option<Raw> {
        if let Repr::Plain(raw) = self.0 { Some(raw) } else { None }
    }

    #[inline]
    pub(super) fn root(&self) -> Option<&Rc<Root>> {
        if let Repr::Held(root) = &self.0 { Some(root) } else { None }
    }

    /// Whether it is `undefined`.
    #[inline]
    pub fn is_undefined(&self) -> bool {
        self.plain() == Some(Raw::UNDEFINED)
    }

    /// Whether it is `undefined` or `null`.
    #[inline]
    pub fn is_nullish(&self) -> bool {
        self.plain().is_some_and(Raw::is_nullish)
    }

    /// The number, if it is one.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        self.plain()?.as_number()
    }

    /// The boolean, if it is one.
    #[inline]
    pub fn as_boolean(&self) -> Option<bool> {
        self.plain()?.as_boolean()
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::UNDEFINED
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(boolean: bool) -> Self {
        Self(Repr::Plain(boolean.into()))
    }
}

impl From<i32> for Value {
    #[inline]
    fn from(int: i32) -> Self {
        Self(Repr::Plain(int.into()))
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(number: f64) -> Self {
        Self(Repr::Plain(Raw::number(number)))
    }
}

/// Without its engine, only a plain value can be shown.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.plain().map_or(Ok(()), |raw| raw.fmt(f))?;
        self.root().map_or(Ok(()), |_| f.write_str("Value(..)"))
    }
}

impl Vm {
    /// A handle that keeps `raw` alive.
    #[inline]
    pub(super) fn hold(&mut self, raw: impl Into<Raw>) -> Value {
        let raw = raw.into();
        let is_plain = raw.as_number().is_some() || raw.is_nullish() || raw.as_boolean().is_some();
        Value(if is_plain { Repr::Plain(raw) } else { Repr::Held(self.embedding.roots.add(raw)) })
    }

    /// The value behind a handle, if this VM may use it.
    #[inline]
    pub(super) fn raw(&self, value: &Value) -> Result<Raw> {
        match &value.0 {
            Repr::Plain(raw) => Ok(*raw),
            Repr::Held(root) => self.embedding.roots.get(root).ok_or_else(|| self.unusable(root)),
        }
    }

    #[cold]
    fn unusable(&self, root: &Root) -> Exception {
        Exception::type_error(match self.embedding.roots.owns(root) {
            true => "The value was collected with the host object whose `trace` listed it",
            false => "The value belongs to another engine",
        })
    }
}
