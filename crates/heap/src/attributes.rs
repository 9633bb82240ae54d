//! Property attributes: the library's flags, and two of the engine's own.

use std::ops::BitOr;

use hidden_class_shapes::Flags;

/// The attributes of a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attributes(Flags);

impl Attributes {
    /// Read-only, hidden and permanent.
    pub const NONE: Self = Self(Flags::NONE);
    /// Assignment may change the value.
    pub const WRITABLE: Self = Self(Flags::WRITABLE);
    /// Listed by `for`-`in`.
    pub const ENUMERABLE: Self = Self(Flags::ENUMERABLE);
    /// May be deleted or redefined.
    pub const CONFIGURABLE: Self = Self(Flags::CONFIGURABLE);
    /// The slot holds a getter and a setter.
    pub const ACCESSOR: Self = Self(Flags::ACCESSOR);
    /// Data to scripts, but kept outside its slot, like an array's `length`. Caches see an accessor.
    pub const COMPUTED: Self = Self(Flags::host(0));
    /// The engine must see every write, as to a function's `prototype`. Caches see it as read-only.
    pub const WATCHED: Self = Self(Flags::host(1));
    /// Writable, enumerable and configurable.
    pub const PLAIN: Self = Self(Flags::PLAIN);
    /// Writable and configurable, like a built-in method.
    pub const HIDDEN: Self = Self(Flags::PLAIN.without(Flags::ENUMERABLE));

    /// Whether every bit of `other` is set.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0.contains(other.0)
    }

    /// These attributes with the bits of `other` set or cleared.
    #[must_use]
    pub const fn set(self, other: Self, on: bool) -> Self {
        Self(if on { self.0.with(other.0) } else { self.0.without(other.0) })
    }
}

impl BitOr for Attributes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.set(other, true)
    }
}

impl hidden_class_shapes::Attributes for Attributes {
    const PLAIN: Self = Self::PLAIN;

    #[inline]
    fn is_writable(self) -> bool {
        self.contains(Self::WRITABLE) && !self.contains(Self::WATCHED)
    }

    #[inline]
    fn is_configurable(self) -> bool {
        self.contains(Self::CONFIGURABLE)
    }

    #[inline]
    fn is_accessor(self) -> bool {
        self.contains(Self::ACCESSOR) || self.contains(Self::COMPUTED)
    }
}
