//! The four operations, each named by the type of its answer.

use hidden_class_shapes::{Attributes, Error, ShapeId, Slot};

use crate::entry::{Entry, kind};
use crate::resolve::load_entry;
use crate::{Host, Model, SiteCache};

/// Where to read a property. It also answers `in`: anything but `Absent` is yes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Load<O> {
    /// In this slot of the object.
    Own(Slot),
    /// In this slot of this prototype.
    Inherited(O, Slot),
    /// Run the accessor in this slot of this prototype, or with `None`, of the object.
    Accessor(Option<O>, Slot),
    /// Neither the object nor its prototypes have the key.
    Absent,
}

/// How to assign a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Store<O> {
    /// Overwrite this slot of the object.
    Own(Slot),
    /// Append the value in this slot, and give the object this shape.
    Add(Slot, ShapeId),
    /// Add the property with [`Model::add`]: the object is a dictionary, or is about to become one.
    Insert,
    /// Run the accessor in this slot of this prototype, or with `None`, of the object.
    Accessor(Option<O>, Slot),
    /// The property, own or inherited, is not writable.
    ReadOnly,
    /// The property would be new, and the object takes no new ones.
    NotExtensible,
}

/// How to give an object a plain property of its own, whatever its prototypes have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Define {
    /// Overwrite this slot.
    Own(Slot),
    /// Append the value in this slot, and give the object this shape.
    Add(Slot, ShapeId),
    /// Add the property with [`Model::add`].
    Insert,
    /// This slot has the key, with attributes that are not plain.
    Conflict(Slot),
    /// The property would be new, and the object takes no new ones.
    NotExtensible,
}

/// How to delete an own property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delete {
    /// Call [`Storage::remove`](hidden_class_shapes::Storage::remove), and set the shape.
    Shift {
        /// The slot to take out.
        slot: Slot,
        /// The object's last slot.
        last: Slot,
        /// The object's next shape.
        shape: ShapeId,
    },
    /// Remove the property with [`Model::remove`]: the object is a dictionary, or is about to become one.
    Remove,
    /// The object does not have the key.
    Absent,
    /// The property is not configurable.
    Permanent,
}

/// [`Load`], [`Store`], [`Define`] or [`Delete`].
pub trait Operation<H: Host>: Sealed<H> {}

impl<H: Host, Op: Sealed<H>> Operation<H> for Op {}

pub(crate) const OPERATIONS: usize = 4;
/// The operations numbered below this look at prototypes.
pub(crate) const INHERITING_OPERATIONS: usize = 2;

/// What the model needs of an operation. Not exported.
pub trait Sealed<H: Host>: Sized {
    /// Which of a key's tables is this operation's.
    const TABLE: usize;

    /// The answer that a word stands for.
    fn own(slot: Slot) -> Option<Self>;

    /// Whether an own property with these attributes is answered by its slot alone.
    fn is_direct(attributes: H::Attributes) -> bool;

    /// The answer that an entry stands for, if `kind` is one.
    fn decode(kind: u64, entry: &Entry<H::Object>) -> Option<Self>;

    /// Works the answer out, without any cache.
    fn resolve(model: &mut Model<H>, shape: ShapeId, key: &H::Key) -> Result<Entry<H::Object>, Error>;

    /// The same, where answers that are cached may cut a long walk short.
    #[inline(always)]
    fn resolve_quickly(
        model: &mut Model<H>,
        shape: ShapeId,
        key: &H::Key,
    ) -> Result<Entry<H::Object>, Error> {
        Self::resolve(model, shape, key)
    }

    /// Answers for a dictionary that is not pinned: it changes without notice, so its id is never cached.
    #[inline]
    fn on_dictionary(
        model: &mut Model<H>,
        _: &mut SiteCache<H, Self>,
        key: &H::Key,
        shape: ShapeId,
    ) -> Result<Self, Error> {
        model.answer_anew(key, shape)
    }
}

impl<H: Host> Sealed<H> for Load<H::Object> {
    const TABLE: usize = 0;

    #[inline]
    fn is_direct(attributes: H::Attributes) -> bool {
        !attributes.is_accessor()
    }

    #[inline]
    fn own(slot: Slot) -> Option<Self> {
        Some(Self::Own(slot))
    }

    #[inline]
    fn decode(kind: u64, entry: &Entry<H::Object>) -> Option<Self> {
        Some(match kind {
            kind::OWN => Self::Own(entry.slot.get()),
            kind::INHERITED => Self::Inherited(entry.holder()?, entry.slot.get()),
            kind::ABSENT => Self::Absent,
            kind::ACCESSOR => Self::Accessor(entry.accessor_holder()?, entry.slot.get()),
            _ => return None,
        })
    }

    #[inline]
    fn resolve(model: &mut Model<H>, shape: ShapeId, key: &H::Key) -> Result<Entry<H::Object>, Error> {
        Ok(load_entry::<H>(shape, model.find_exactly(key, shape)?))
    }

    #[inline(always)]
    fn resolve_quickly(
        model: &mut Model<H>,
        shape: ShapeId,
        key: &H::Key,
    ) -> Result<Entry<H::Object>, Error> {
        Ok(load_entry::<H>(shape, model.find_quickly(key, shape)?))
    }

    fn on_dictionary(
        model: &mut Model<H>,
        cache: &mut SiteCache<H, Self>,
        key: &H::Key,
        shape: ShapeId,
    ) -> Result<Self, Error> {
        model.load_from_dictionary(cache, key, shape)
    }
}

impl<H: Host> Sealed<H> for Store<H::Object> {
    const TABLE: usize = 1;

    #[inline]
    fn is_direct(attributes: H::Attributes) -> bool {
        attributes.is_writable() && !attributes.is_accessor()
    }

    #[inline]
    fn own(slot: Slot) -> Option<Self> {
        Some(Self::Own(slot))
    }

    #[inline]
    fn decode(kind: u64, entry: &Entry<H::Object>) -> Option<Self> {
        Some(match kind {
            kind::OWN => Self::Own(entry.slot.get()),
            kind::TRANSITION => Self::Add(entry.slot.get(), entry.other),
            kind::EDIT => Self::Insert,
            kind::ACCESSOR => Self::Accessor(entry.accessor_holder()?, entry.slot.get()),
            kind::REFUSED => Self::ReadOnly,
            kind::NOT_EXTENSIBLE => Self::NotExtensible,
            _ => return None,
        })
    }

    #[inline]
    fn resolve(model: &mut Model<H>, shape: ShapeId, key: &H::Key) -> Result<Entry<H::Object>, Error> {
        model.store_entry(shape, key, model.find_exactly(key, shape)?)
    }

    #[inline(always)]
    fn resolve_quickly(
        model: &mut Model<H>,
        shape: ShapeId,
        key: &H::Key,
    ) -> Result<Entry<H::Object>, Error> {
        let found = model.find_quickly(key, shape)?;
        model.store_entry(shape, key, found)
    }
}

impl<H: Host> Sealed<H> for Define {
    const TABLE: usize = 2;

    #[inline]
    fn is_direct(attributes: H::Attributes) -> bool {
        attributes == H::Attributes::PLAIN
    }

    #[inline]
    fn own(slot: Slot) -> Option<Self> {
        Some(Self::Own(slot))
    }

    #[inline]
    fn decode(kind: u64, entry: &Entry<H::Object>) -> Option<Self> {
        Some(match kind {
            kind::OWN => Self::Own(entry.slot.get()),
            kind::TRANSITION => Self::Add(entry.slot.get(), entry.other),
            kind::EDIT => Self::Insert,
            kind::REFUSED => Self::Conflict(entry.slot.get()),
            kind::NOT_EXTENSIBLE => Self::NotExtensible,
            _ => return None,
        })
    }

    #[inline]
    fn resolve(model: &mut Model<H>, shape: ShapeId, key: &H::Key) -> Result<Entry<H::Object>, Error> {
        model.resolve_define(shape, key)
    }
}

impl<H: Host> Sealed<H> for Delete {
    const TABLE: usize = 3;

    #[inline]
    fn is_direct(_: H::Attributes) -> bool {
        false
    }

    #[inline]
    fn own(_: Slot) -> Option<Self> {
        None
    }

    #[inline]
    fn decode(kind: u64, entry: &Entry<H::Object>) -> Option<Self> {
        Some(match kind {
            kind::TRANSITION => Self::Shift { slot: entry.slot.get(), last: entry.last, shape: entry.other },
            kind::EDIT => Self::Remove,
            kind::ABSENT => Self::Absent,
            kind::REFUSED => Self::Permanent,
            _ => return None,
        })
    }

    #[inline]
    fn resolve(model: &mut Model<H>, shape: ShapeId, key: &H::Key) -> Result<Entry<H::Object>, Error> {
        model.resolve_delete(shape, key)
    }
}
