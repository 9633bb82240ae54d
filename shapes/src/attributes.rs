//! Per-property attributes: the trait that a host implements, and a ready-made set of bits.

use core::hash::Hash;
use core::ops::BitOr;

/// What a shape records about a property besides its key.
///
/// Shapes only compare attributes. The questions are for the layers above, which decide what an
/// assignment or a deletion does. `()` serves a language whose properties are all alike.
pub trait Attributes: Copy + Eq + Hash {
    /// The attributes of a property made by plain assignment.
    const PLAIN: Self;

    /// Whether an assignment may overwrite the slot.
    fn is_writable(self) -> bool {
        true
    }

    /// Whether the property may be deleted.
    fn is_configurable(self) -> bool {
        true
    }

    /// Whether the slot holds code to run, such as a getter and setter, in place of the value.
    fn is_accessor(self) -> bool {
        false
    }
}

impl Attributes for () {
    const PLAIN: Self = ();
}

/// The usual four attributes, and twelve bits for the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Flags(u16);

impl Flags {
    /// Read-only, hidden and permanent.
    pub const NONE: Self = Self(0);
    /// Assignment may overwrite the value.
    pub const WRITABLE: Self = Self(1);
    /// Listed when the object is enumerated.
    pub const ENUMERABLE: Self = Self(2);
    /// May be deleted or reconfigured.
    pub const CONFIGURABLE: Self = Self(4);
    /// The slot holds a getter and setter.
    pub const ACCESSOR: Self = Self(8);
    /// Writable, enumerable and configurable.
    pub const PLAIN: Self = Self(7);

    /// Bit `n` of those left to the host.
    ///
    /// # Panics
    /// If `n` is 12 or more.
    pub const fn host(n: u32) -> Self {
        assert!(n < 12, "there are 12 host bits");
        Self(16 << n)
    }

    /// Whether every bit of `other` is set.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// These flags with the bits of `other` set.
    #[inline]
    #[must_use]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// These flags with the bits of `other` cleared.
    #[inline]
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The flags of this property once its object is sealed.
    #[must_use]
    pub const fn sealed(self) -> Self {
        self.without(Self::CONFIGURABLE)
    }

    /// The flags of this property once its object is frozen.
    #[must_use]
    pub const fn frozen(self) -> Self {
        self.sealed().without(Self::WRITABLE)
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}

impl Attributes for Flags {
    const PLAIN: Self = Self::PLAIN;

    #[inline]
    fn is_writable(self) -> bool {
        self.contains(Self::WRITABLE)
    }

    #[inline]
    fn is_configurable(self) -> bool {
        self.contains(Self::CONFIGURABLE)
    }

    #[inline]
    fn is_accessor(self) -> bool {
        self.contains(Self::ACCESSOR)
    }
}
