//! Cached answers.
//!
//! "Own data in slot *n* of a shared shape" is true for ever, and fits in a word: `id | n`. Any other
//! answer is an [`Entry`], of which there is one copy, listed under its key and shared by the sites.
//! Killing it there withdraws it from all of them.

use alloc::rc::Rc;
use core::cell::Cell;

use hidden_class_shapes::{ShapeId, Slot};

/// A word that matches no shape, not even [`ShapeId::NONE`].
pub(crate) const EMPTY: u64 = 0xffff;
/// A word's low 16 bits are a slot below this, and from here up lead to an entry.
pub(crate) const WORD_SLOTS: u64 = 0x8000;

/// What an entry says. Plain numbers, so that `word ^ shape == KIND` is guard and dispatch at once.
pub(crate) mod kind {
    pub(crate) const OWN: u64 = 0;
    pub(crate) const INHERITED: u64 = 1;
    pub(crate) const ABSENT: u64 = 2;
    pub(crate) const ACCESSOR: u64 = 3;
    /// The object moves to the shape `other`.
    pub(crate) const TRANSITION: u64 = 4;
    /// The property's attributes forbid the operation.
    pub(crate) const REFUSED: u64 = 5;
    pub(crate) const NOT_EXTENSIBLE: u64 = 6;
    /// Only the model can do it. Never cached.
    pub(crate) const EDIT: u64 = 7;
}

/// One answer for one shape. Not exported: it is public only because sealed traits name it.
pub struct Entry<O> {
    /// `id | kind`, or `EMPTY` once killed.
    word: Cell<u64>,
    pub(crate) slot: Cell<Slot>,
    /// The object's last slot, for a deletion.
    pub(crate) last: Slot,
    /// The target of a transition, or else the id of the object that has the property.
    pub(crate) other: ShapeId,
    holder: Cell<Option<O>>,
}

impl<O> Entry<O> {
    #[inline]
    pub(crate) fn new(shape: ShapeId, kind: u64, slot: Slot, other: ShapeId, holder: Option<O>) -> Self {
        let word = Cell::new(shape.to_bits() | kind);
        Self { word, slot: Cell::new(slot), last: Slot(0), other, holder: Cell::new(holder) }
    }

    /// An answer that names no place.
    #[inline]
    pub(crate) fn bare(shape: ShapeId, kind: u64) -> Self {
        Self::new(shape, kind, Slot(0), ShapeId::NONE, None)
    }

    /// The entry's kind if it is alive and for `shape`, and otherwise a number that is no kind.
    #[inline]
    pub(crate) fn kind_for(&self, shape: ShapeId) -> u64 {
        self.word.get() ^ shape.to_bits()
    }

    #[inline]
    pub(crate) fn kind(&self) -> u64 {
        self.word.get() & EMPTY
    }

    #[inline]
    pub(crate) fn shape(&self) -> ShapeId {
        ShapeId::from_bits(self.word.get())
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.word.get() != EMPTY
    }

    /// Also lets go of the holder, which a counting host may be waiting to free.
    pub(crate) fn kill(&self) {
        self.word.set(EMPTY);
        self.holder.set(None);
    }

    /// If `update` panics, the entry is left without a holder, and so misses.
    pub(crate) fn update_holder(&self, update: impl FnOnce(&mut O)) {
        let mut holder = self.holder.take();
        if let Some(holder) = &mut holder {
            update(holder);
        }
        self.holder.set(holder);
    }

    /// The slot, if the answer is one that fits in a word.
    #[inline]
    pub(crate) fn word_slot(&self) -> Option<Slot> {
        let slot = self.slot.get();
        let fits = self.kind() == kind::OWN && !self.shape().is_dictionary();
        (fits && u64::from(slot.0) < WORD_SLOTS).then_some(slot)
    }

    pub(crate) fn summary(&self) -> (u64, Slot, Slot, ShapeId) {
        (self.kind(), self.slot.get(), self.last, self.other)
    }
}

impl<O: Clone> Entry<O> {
    /// `None` also while the handle is being cloned, or after that has panicked: the look-up misses.
    #[inline]
    pub(crate) fn holder(&self) -> Option<O> {
        let holder = self.holder.take();
        let copy = holder.clone();
        self.holder.set(holder);
        copy
    }

    /// The holder of an accessor: `Some(None)` if it is the object itself.
    #[inline]
    pub(crate) fn accessor_holder(&self) -> Option<Option<O>> {
        if self.other == self.shape() { Some(None) } else { self.holder().map(Some) }
    }
}

/// An answer in either form.
pub(crate) enum Cached<O> {
    Word(Slot),
    Entry(Rc<Entry<O>>),
}

impl<O> Cached<O> {
    pub(crate) fn agrees_with(&self, fresh: &Entry<O>) -> bool {
        match self {
            Self::Word(slot) => fresh.word_slot() == Some(*slot),
            Self::Entry(entry) => entry.summary() == fresh.summary(),
        }
    }
}
