//! The first word of a cell.
//!
//! | Bits | Object | Other cells |
//! |---|---|---|
//! | 0–7 | inline capacity; 0 once the values have spilled | |
//! | 8–15 | kind and flags | kind |
//! | 16–63 | shape id | length, from bit 32 |
//!
//! A [part](super::part) of a list has its offset in bits 16–31 and then 0–7.

use hidden_class_shapes::ShapeId;

use super::kind::{Kind, MAX_KINDS};

/// What objects must agree on to share a shape, besides their prototype.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    /// Their kind.
    pub kind: Kind,
    /// Whether they have properties that the shape does not list yet.
    pub lazy: bool,
}

impl From<Kind> for Class {
    fn from(kind: Kind) -> Self {
        Self { kind, lazy: false }
    }
}

/// The first word of a cell. Allocation sites keep the one that their objects start with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Header(pub(super) u64);

/// It takes bits 8 to 13, and leaves 14 and 15 for flags.
pub(crate) const KIND: u64 = (MAX_KINDS as u64 - 1) << 8;
pub(super) const LAZY: u64 = 0x4000;
pub(super) const IRREGULAR: u64 = 0x8000;
/// On a flat string: its units lie in another.
pub(crate) const SLICE: u64 = 0x4000;
/// On a slice: it begins its whole, and no other string has the units that follow it there.
pub(super) const EXTENSIBLE: u64 = 0x1_0000;
/// On a list of values: they are weak pairs.
pub(super) const WEAK: u64 = 0x4000;
/// On a list of values: it is the end of another.
pub(super) const PART: u64 = 0x8000;
pub(crate) const MAX_OFFSET: usize = (1 << 24) - 1;
/// On a rope: its units take two bytes.
pub(super) const WIDE: u64 = 0x8000;

impl Header {
    /// The header of no cell.
    pub const NONE: Self = Self(0);

    /// The header of a plain object with room for `capacity` properties, and at least one.
    #[inline]
    pub fn plain(shape: ShapeId, capacity: u8) -> Self {
        Self(shape.to_bits() | (Kind::Plain as u64) << 8 | u64::from(capacity.max(1)))
    }

    /// The header of an object of any class, with room for one property.
    ///
    /// # Panics
    /// If the kind is no object's.
    #[inline]
    pub fn object(shape: ShapeId, class: Class) -> Self {
        assert!(class.kind >= Kind::Plain);
        Self(shape.to_bits() | (class.kind as u64) << 8 | if class.lazy { LAZY } else { 0 } | 1)
    }

    #[inline]
    pub(super) fn sized(kind: Kind, len: u32) -> Self {
        Self(u64::from(len) << 32 | (kind as u64) << 8)
    }

    /// The header of a list's values from `offset` on, which is from one to `MAX_OFFSET`.
    #[inline]
    pub(super) fn part(offset: usize, len: u32) -> Self {
        Self(Self::sized(Kind::Values, len).0 | PART | u64::from((offset as u32).rotate_left(16)))
    }

    /// For a list, how many words into its cell it starts.
    #[inline]
    pub(super) fn offset(self) -> usize {
        (self.0 as u32).rotate_right(16) as usize & MAX_OFFSET
    }

    /// The word. See [`layout`](crate::layout).
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The shape.
    #[inline]
    pub fn shape(self) -> ShapeId {
        ShapeId::from_bits(self.0)
    }

    /// How many properties fit inside the cell.
    #[inline]
    pub fn capacity(self) -> u8 {
        self.0 as u8
    }

    #[inline]
    pub(crate) fn kind(self) -> Kind {
        // SAFETY: headers are made only in this module's parent, always from a `Kind`.
        unsafe { std::mem::transmute::<u8, Kind>(((self.0 & KIND) >> 8) as u8) }
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        (self.0 >> 32) as usize
    }
}
