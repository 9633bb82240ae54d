//! The join of shapes and classes: a root shape's tag carries the class, so the shape alone tells it.

use crate::ic::{Host, Model};
use crate::meta::Class;
use crate::shapes::{Error, ShapeId};

/// Class checks on shapes, for a [`Model`] whose [`Host::Class`] is a [`Class`] or holds one.
///
/// An object gets its class from [`Model::root`], and keeps it whatever happens to its properties or
/// prototype. A shape keeps its class alive until the shape is swept.
pub trait ShapeClasses {
    /// The class of the objects that have this shape.
    ///
    /// # Errors
    /// [`Error::UnknownShape`].
    fn class_of(&self, shape: ShapeId) -> Result<&Class, Error>;

    /// Whether the objects that have this shape are instances of `class`. It takes O(1).
    ///
    /// # Errors
    /// [`Error::UnknownShape`].
    #[inline]
    fn is_instance(&self, shape: ShapeId, class: &Class) -> Result<bool, Error> {
        Ok(self.class_of(shape)?.is_subclass_of(class))
    }
}

impl<H: Host<Class: AsRef<Class>>> ShapeClasses for Model<H> {
    #[inline]
    fn class_of(&self, shape: ShapeId) -> Result<&Class, Error> {
        Ok(self.shapes().get(shape)?.tag().class().as_ref())
    }
}
