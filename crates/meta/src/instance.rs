//! Values of declared types, and checked casts between them.
//!
//! A value holds its parent's part as a field, so a cast follows fields and needs no unsafe code.

use alloc::boxed::Box;
use core::any::Any;
use core::fmt;
use core::marker::PhantomData;

use crate::declaration::Declaration;
use crate::{Class, Declared};

/// A value of a declared type. [`declare!`](crate::declare) implements it.
///
/// A `dyn Instance` knows its class, and can be [cast](#method.cast) to any of that class's supertypes.
/// As a declared type it is the root.
pub trait Instance: Any {
    #[doc(hidden)]
    fn __own_declaration(&self) -> &'static Declaration;
    #[doc(hidden)]
    fn __parent(&self) -> Option<&dyn Instance>;
    #[doc(hidden)]
    fn __parent_mut(&mut self) -> Option<&mut dyn Instance>;
    #[doc(hidden)]
    fn __any(&self) -> &dyn Any;
    #[doc(hidden)]
    fn __any_mut(&mut self) -> &mut dyn Any;
    #[doc(hidden)]
    fn __into_any(self: Box<Self>) -> Box<dyn Any>;
}

impl dyn Instance {
    /// The class of the value's type.
    #[inline]
    pub fn class(&self) -> &'static Class {
        self.__own_declaration().class()
    }

    /// Whether the value's class is that of `T`, or a subclass. It takes O(1).
    #[inline]
    pub fn is<T: Declared + ?Sized>(&self) -> bool {
        self.class().is_subclass_of(T::class())
    }

    /// The value as its own type, an ancestor or an interface. For an interface, the nearest class that
    /// names it gives the implementation.
    pub fn cast<T: Declared + ?Sized>(&self) -> Option<&T> {
        let mut part = self.is::<T>().then_some(self)?;
        loop {
            match part.own_cast::<T>() {
                Some(cast) => return (cast.shared)(part.__any()),
                None => part = part.__parent()?,
            }
        }
    }

    /// Like [`cast`](#method.cast), for a mutable reference.
    pub fn cast_mut<T: Declared + ?Sized>(&mut self) -> Option<&mut T> {
        let mut part = self.is::<T>().then_some(self)?;
        loop {
            match part.own_cast::<T>() {
                Some(cast) => return (cast.exclusive)(part.__any_mut()),
                None => part = part.__parent_mut()?,
            }
        }
    }

    /// The value, if its type is exactly `T`.
    ///
    /// # Errors
    /// The value, if its type is another.
    pub fn downcast<T: Instance>(self: Box<Self>) -> Result<Box<T>, Box<Self>> {
        if self.__any().is::<T>() {
            Ok(self.__into_any().downcast().expect("the type has been checked"))
        } else {
            Err(self)
        }
    }

    fn own_cast<T: ?Sized + 'static>(&self) -> Option<&'static Cast<T>> {
        self.__own_declaration().outline.casts.iter().find_map(|cast| cast.downcast_ref())
    }
}

impl fmt::Debug for dyn Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(self.class().name()).finish_non_exhaustive()
    }
}

/// Turns a value of one declared type into a `T`.
pub struct Cast<T: ?Sized> {
    /// For shared references.
    pub shared: fn(&dyn Any) -> Option<&T>,
    /// For mutable ones.
    pub exclusive: fn(&mut dyn Any) -> Option<&mut T>,
}

/// Finds out whether `T` has a default: a call of `make` on a `&Maker` prefers [`WithDefault`].
pub struct Maker<T>(pub PhantomData<T>);

/// See [`Maker`].
pub trait WithDefault {
    /// The default.
    fn make(&self) -> Option<Box<dyn Instance>>;
}

impl<T: Default + Instance> WithDefault for Maker<T> {
    fn make(&self) -> Option<Box<dyn Instance>> {
        Some(Box::<T>::default())
    }
}

/// See [`Maker`].
pub trait WithoutDefault {
    /// Nothing.
    fn make(&self) -> Option<Box<dyn Instance>> {
        None
    }
}

impl<T> WithoutDefault for &Maker<T> {}
