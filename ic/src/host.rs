//! What the model knows of a host: its types, and each shape's prototype and class.

use core::cell::Cell;
use core::hash::{Hash, Hasher};

use hidden_class_shapes::{Attributes, Error, ShapeId, Shapes};

/// The shapes of a host.
pub(crate) type ShapeTable<H> = Shapes<<H as Host>::Key, <H as Host>::Attributes, Tag<H>>;

/// The types of a VM. Values are not among them: caches never see one.
pub trait Host {
    /// A property key.
    type Key: Eq + Hash + Clone;
    /// What is recorded about each property; `()` if nothing.
    type Attributes: Attributes;
    /// What objects must agree on, besides their prototype, to share a shape; `()` if nothing.
    type Class: Eq + Hash + Clone;
    /// A handle to an object that others inherit from. The model only stores it and hands it back.
    type Object: Clone;

    /// Whether objects of this class have properties and ancestors that only the host knows: proxies,
    /// remote objects, or wrappers of foreign ones. By default none do.
    ///
    /// A look-up that reaches one, as the receiver or as a prototype, and does not find the key in its
    /// shape, fails with [`Error::Intercepted`]. That is never
    /// cached, and the host then asks the object itself. Keys that are found sooner are cached as usual.
    #[inline]
    fn intercepts(class: &Self::Class) -> bool {
        let _ = class;
        false
    }
}

/// An object that others may inherit from. See [`Model::make_prototype`](crate::Model::make_prototype).
#[derive(Clone, Copy, Debug)]
pub struct Prototype<O> {
    pub(crate) id: ShapeId,
    pub(crate) object: O,
}

impl<O> Prototype<O> {
    /// The shape id that this object alone has, for life.
    #[inline]
    pub fn id(&self) -> ShapeId {
        self.id
    }

    /// The host's handle.
    #[inline]
    pub fn object(&self) -> &O {
        &self.object
    }
}

/// The prototype and class that a shape's objects have.
///
/// A prototype is compared by id, and its id leads to its own tag, so the model walks a chain
/// without touching any object.
pub struct Tag<H: Host> {
    prototype: Option<Prototype<H::Object>>,
    class: H::Class,
    /// On a pinned shape: whether a cached answer may rest on it. Until then, changes are free.
    pub(crate) walked: Cell<bool>,
    /// On a pinned shape: how many objects [`Model::heir`](crate::Model::heir) has been asked about, up to two.
    pub(crate) heirs: Cell<u8>,
}

impl<H: Host> Tag<H> {
    pub(crate) fn new(prototype: Option<Prototype<H::Object>>, class: H::Class) -> Self {
        Self { prototype, class, walked: Cell::new(false), heirs: Cell::new(0) }
    }

    /// What the objects inherit from.
    #[inline]
    pub fn prototype(&self) -> Option<&Prototype<H::Object>> {
        self.prototype.as_ref()
    }

    /// The host's class.
    #[inline]
    pub fn class(&self) -> &H::Class {
        &self.class
    }

    /// Lets a look-up that has not found its key in an object with this tag go on.
    #[inline]
    pub(crate) fn pass(&self) -> Result<&Self, Error> {
        if H::intercepts(&self.class) { Err(Error::Intercepted) } else { Ok(self) }
    }

    pub(crate) fn parts_mut(&mut self) -> (Option<&mut H::Object>, &mut H::Class) {
        (self.prototype.as_mut().map(|prototype| &mut prototype.object), &mut self.class)
    }

    #[inline]
    pub(crate) fn prototype_id(&self) -> ShapeId {
        self.prototype.as_ref().map_or(ShapeId::NONE, Prototype::id)
    }
}

impl<H: Host> Clone for Tag<H> {
    fn clone(&self) -> Self {
        Self::new(self.prototype.clone(), self.class.clone())
    }
}

impl<H: Host> PartialEq for Tag<H> {
    fn eq(&self, other: &Self) -> bool {
        self.prototype_id() == other.prototype_id() && self.class == other.class
    }
}

impl<H: Host> Eq for Tag<H> {}

impl<H: Host> Hash for Tag<H> {
    fn hash<S: Hasher>(&self, state: &mut S) {
        (self.prototype_id(), &self.class).hash(state);
    }
}
