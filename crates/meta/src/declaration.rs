//! The classes of Rust types, made on first use.
//!
//! A class is made in two steps, each once and supertypes first. The first places it in the hierarchy,
//! and runs none of the user's code, so it cannot wait for itself. The second evaluates its members,
//! which may therefore ask for any class, their own included.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::ptr;

use crate::body::Body;
use crate::class::Kind;
use crate::id::Ids;
use crate::once::Once;
use crate::order::needs_first;
use crate::supertypes::Supertypes;
use crate::{Class, Definition, Error, Instance, Reason};

/// A Rust type or trait object that has a class. [`declare!`](crate::declare) implements it.
pub trait Declared: 'static {
    #[doc(hidden)]
    fn __declaration() -> &'static Declaration;

    /// The class. Any thread may ask at any time.
    ///
    /// # Panics
    /// If its supertypes break a rule, such as that a parent is not final.
    #[inline]
    fn class() -> &'static Class {
        Self::__declaration().class()
    }

    /// The class, after checking the whole declaration: supertypes and members.
    ///
    /// # Errors
    /// Those of [`Registry::define`](crate::Registry::define), and [`Reason::MissingInterface`].
    fn validate() -> Result<&'static Class, Error> {
        let class = Self::__declaration().try_class()?;
        class.lineage().try_for_each(|class| class.try_body().map(drop).map_err(Error::clone))?;
        Ok(class)
    }
}

type Reference = fn() -> &'static Declaration;

/// The constant part of a [`Declaration`].
pub struct Outline {
    /// The class's name.
    pub name: &'static str,
    /// The module, which orders classes of one name.
    pub module: &'static str,
    /// What may be done with the class.
    pub kind: Kind,
    /// The parent, unless it is the root.
    pub parent: &'static [Reference],
    /// The interfaces that it names.
    pub interfaces: &'static [Reference],
    /// A `Cast` to the type itself, and to each of those interfaces.
    pub casts: &'static [&'static (dyn Any + Send + Sync)],
    /// Makes the default instance.
    pub make: fn() -> Option<Box<dyn Instance>>,
    /// Adds the members and metadata.
    pub describe: fn(Definition) -> Definition,
}

/// The static that a declared type's class lives in.
pub struct Declaration {
    pub(crate) outline: Outline,
    class: Once<Result<Class, Error>>,
}

impl Declaration {
    /// A declaration whose class has not been made.
    #[cfg(not(loom))]
    pub const fn new(outline: Outline) -> Self {
        Self { outline, class: Once::new() }
    }

    /// A declaration whose class has not been made.
    #[cfg(loom)]
    pub fn new(outline: Outline) -> Self {
        Self { outline, class: Once::new() }
    }

    #[inline]
    pub(crate) fn class(&'static self) -> &'static Class {
        match self.class.get() {
            Some(Ok(class)) => class,
            _ => self.first_class(),
        }
    }

    #[cold]
    fn first_class(&'static self) -> &'static Class {
        self.try_class().unwrap_or_else(|error| panic!("{error}"))
    }

    fn try_class(&'static self) -> Result<&'static Class, Error> {
        let needs = |declaration: &'static Self| {
            let supertypes = declaration.outline.parent.iter().chain(declaration.outline.interfaces);
            supertypes.map(|supertype| supertype()).collect()
        };
        let order = needs_first([self], |declaration| ptr::from_ref(declaration).addr(), needs)
            .map_err(|declaration| Reason::Cycle.about(declaration.outline.name))?;
        order.into_iter().try_for_each(|declaration| declaration.placed().map(drop))?;
        self.placed()
    }

    /// The class, given that those of its supertypes have been made.
    fn placed(&'static self) -> Result<&'static Class, Error> {
        let class = self.class.get_or_init(|| {
            let Outline { name, kind, .. } = self.outline;
            let supertypes = self.supertypes().map_err(|reason| reason.about(name))?;
            Ok(Class::new(Ids::default().issue(), name.into(), kind, supertypes, Some(self)))
        });
        class.as_ref().map_err(Error::clone)
    }

    fn supertypes(&'static self) -> Result<Supertypes, Reason> {
        if ptr::eq(self, <dyn Instance as Declared>::__declaration()) {
            return Ok(Supertypes::of_root());
        }
        let Outline { kind, parent, interfaces, .. } = self.outline;
        let parent = parent.first().map(|parent| parent().class());
        let interfaces: Vec<_> = interfaces.iter().map(|interface| interface().class().clone()).collect();
        let supertypes = Supertypes::checked(kind, parent, interfaces)?;
        // Only a declaration that names an interface can cast to it.
        let is_named = |interface: &&Class| {
            supertypes.direct.contains(interface) || parent.is_some_and(|p| p.is_subclass_of(interface))
        };
        match supertypes.interfaces.iter().find(|interface| !is_named(interface)) {
            Some(missing) if kind != Kind::Interface => Err(Reason::MissingInterface(missing.name().into())),
            _ => Ok(supertypes),
        }
    }

    pub(crate) fn body(&self, class: &Class) -> Result<Body, Error> {
        let body = (self.outline.describe)(Definition::class(class.name())).body;
        let find =
            |name: &str| (name == class.name()).then_some(class).ok_or(Reason::UnknownName(name.into()));
        body.checked(class, find).map_err(|reason| reason.about(class.name()))
    }
}

/// A declaration that has registered itself.
#[cfg(feature = "inventory")]
pub struct Submitted(pub Reference);

#[cfg(feature = "inventory")]
inventory::collect!(Submitted);

/// The classes that have registered themselves, in an order that does not depend on the linker.
#[cfg(feature = "inventory")]
pub(crate) fn submitted() -> impl Iterator<Item = &'static Class> {
    let mut all: Vec<_> = inventory::iter::<Submitted>().map(|submitted| submitted.0()).collect();
    all.sort_by_key(|declaration| (declaration.outline.name, declaration.outline.module));
    all.into_iter().filter_map(|declaration| declaration.try_class().ok())
}
