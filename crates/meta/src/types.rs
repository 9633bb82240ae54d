//! References to classes, from definitions and members.

use alloc::sync::Arc;
use core::fmt;

use crate::{Class, ClassId, Declared, WeakClass};

/// The type of a field, a parameter or a result, or a supertype in a definition.
///
/// It is made from a `&Class`, which it keeps alive, or from a name. A name means a type parameter of
/// the class being defined, that class itself, or another in the same call of
/// [`define_all`](crate::Registry::define_all). Such classes may refer to one another, so a member that
/// names one does not keep it alive.
#[derive(Clone)]
pub struct Type(pub(crate) Link);

#[derive(Clone)]
pub(crate) enum Link {
    Strong(Class),
    Weak(Arc<str>, ClassId, WeakClass),
    /// In a finished class, a type parameter.
    Name(Arc<str>),
}

impl Type {
    /// The type of a declared Rust type.
    pub fn of<T: Declared + ?Sized>() -> Self {
        T::class().into()
    }

    pub(crate) fn weak(class: &Class) -> Self {
        Self(Link::Weak(class.0.name.clone(), class.id(), class.downgrade()))
    }

    /// The name of the class or type parameter.
    pub fn name(&self) -> &str {
        match &self.0 {
            Link::Strong(class) => class.name(),
            Link::Weak(name, ..) | Link::Name(name) => name,
        }
    }

    /// The class. A type parameter has none, nor has a name whose class has been reclaimed.
    pub fn class(&self) -> Option<Class> {
        match &self.0 {
            Link::Strong(class) => Some(class.clone()),
            Link::Weak(.., class) => class.upgrade(),
            Link::Name(_) => None,
        }
    }

    /// Whether an instance of `class` is a value of this type. A type parameter accepts any.
    pub fn accepts(&self, class: &Class) -> bool {
        match &self.0 {
            Link::Strong(own) => class.is_subclass_of(own),
            Link::Weak(.., own) => own.upgrade().is_some_and(|own| class.is_subclass_of(&own)),
            Link::Name(_) => true,
        }
    }

    /// What tells it from other types.
    pub(crate) fn key(&self) -> Result<ClassId, &str> {
        match &self.0 {
            Link::Strong(class) => Ok(class.id()),
            Link::Weak(_, id, _) => Ok(*id),
            Link::Name(name) => Err(name),
        }
    }
}

impl From<&Class> for Type {
    fn from(class: &Class) -> Self {
        class.clone().into()
    }
}

impl From<Class> for Type {
    fn from(class: Class) -> Self {
        Self(Link::Strong(class))
    }
}

impl From<&str> for Type {
    fn from(name: &str) -> Self {
        Self(Link::Name(name.into()))
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Type {}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
