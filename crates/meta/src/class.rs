//! Classes: counted handles to data that never changes.
//!
//! A class holds only classes that are older than it, and names others weakly. So counting is enough to
//! reclaim it. Declared types are never reclaimed, and are exempt.

use alloc::boxed::Box;
use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};

use crate::body::Body;
use crate::declaration::Declaration;
use crate::once::Once;
use crate::supertypes::Supertypes;
use crate::{ClassId, Declared, Error, Instance, Reason};

/// A counted handle to a class or an interface. It is one word, and compares by identity.
#[derive(Clone)]
pub struct Class(pub(crate) Arc<Data>);

/// A handle that does not keep its class alive.
#[derive(Clone, Debug, Default)]
pub struct WeakClass(Weak<Data>);

/// What may be done with a class.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It may have instances and subclasses.
    Open,
    /// It has no instances of its own.
    Abstract,
    /// It has no subclasses.
    Final,
    /// It is final, and stands for its one field.
    Value,
    /// It is abstract, and a class may have many.
    Interface,
}

/// The fields that checks read come first.
#[repr(C)]
pub(crate) struct Data {
    id: ClassId,
    pub(crate) kind: Kind,
    pub(crate) supertypes: Supertypes,
    pub(crate) name: Arc<str>,
    pub(crate) declaration: Option<&'static Declaration>,
    /// Filled later, because members may name the class itself.
    pub(crate) body: Once<Result<Body, Error>>,
}

impl Class {
    /// The most ancestors and interfaces that a class can have. Each class lists all of its own, so this
    /// bounds its size.
    pub const MAX_SUPERTYPES: usize = 4096;

    pub(crate) fn new(
        id: ClassId,
        name: Arc<str>,
        kind: Kind,
        supertypes: Supertypes,
        declaration: Option<&'static Declaration>,
    ) -> Self {
        Self(Arc::new(Data {
            id,
            kind,
            supertypes: supertypes.of(id, kind),
            name,
            declaration,
            body: Once::new(),
        }))
    }

    /// `Any`, the parent of every class that names none. All registries share it.
    #[inline]
    pub fn root() -> &'static Self {
        <dyn Instance as Declared>::class()
    }

    /// The id, for keys and guards that should not keep the class alive.
    #[inline]
    pub fn id(&self) -> ClassId {
        self.0.id
    }

    /// The name, as declared. It need not be unique.
    #[inline]
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Whether it has no instances of its own. Interfaces and the root are abstract.
    #[inline]
    pub fn is_abstract(&self) -> bool {
        matches!(self.0.kind, Kind::Abstract | Kind::Interface)
    }

    /// Whether it cannot be extended. Value classes are final.
    #[inline]
    pub fn is_final(&self) -> bool {
        matches!(self.0.kind, Kind::Final | Kind::Value)
    }

    /// Whether it is an interface.
    #[inline]
    pub fn is_interface(&self) -> bool {
        self.0.kind == Kind::Interface
    }

    /// Whether it is a value class. See [`Definition::value`](crate::Definition::value).
    #[inline]
    pub fn is_value(&self) -> bool {
        self.0.kind == Kind::Value
    }

    /// The `Default` of the Rust type that has this class.
    ///
    /// # Errors
    /// [`Reason::Abstract`] and [`Reason::NoDefault`].
    pub fn make(&self) -> Result<Box<dyn Instance>, Error> {
        if self.is_abstract() {
            return Err(Reason::Abstract.about(self.name()));
        }
        let made = self.0.declaration.and_then(|declaration| (declaration.outline.make)());
        made.ok_or_else(|| Reason::NoDefault.about(self.name()))
    }

    /// A handle that does not keep the class alive.
    pub fn downgrade(&self) -> WeakClass {
        WeakClass(Arc::downgrade(&self.0))
    }
}

impl WeakClass {
    /// The class, unless it has been reclaimed.
    pub fn upgrade(&self) -> Option<Class> {
        self.0.upgrade().map(Class)
    }
}

impl Data {
    fn release(&mut self, into: &mut Vec<Class>) {
        self.supertypes.release(into);
        if let Some(Ok(body)) = self.body.take() {
            body.release(into);
        }
    }
}

/// Frees in a loop the classes that only this one kept alive.
impl Drop for Data {
    fn drop(&mut self) {
        let mut held = Vec::new();
        self.release(&mut held);
        while let Some(class) = held.pop() {
            if let Some(mut data) = Arc::into_inner(class.0) {
                data.release(&mut held);
            }
        }
    }
}

impl PartialEq for Class {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Class {}

impl Hash for Class {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl AsRef<Self> for Class {
    #[inline]
    fn as_ref(&self) -> &Self {
        self
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
