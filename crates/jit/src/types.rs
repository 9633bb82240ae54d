//! Sets of the types of values.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use hidden_class_heap::Value;

/// The types that a value has been seen to have, or may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Types(u16);

#[allow(missing_docs)]
impl Types {
    pub const NONE: Self = Self(0);
    /// A number in the form of an integer.
    pub(crate) const INT: Self = Self(1);
    /// A number in the form of a double, whether or not it is whole.
    pub(crate) const DOUBLE: Self = Self(1 << 1);
    pub const OBJECT: Self = Self(1 << 2);
    pub const STRING: Self = Self(1 << 3);
    pub(crate) const BOOLEAN: Self = Self(1 << 4);
    pub(crate) const NULLISH: Self = Self(1 << 5);
    pub(crate) const EMPTY: Self = Self(1 << 6);
    /// A symbol, an instance of a value class, or an internal cell.
    pub const OTHER: Self = Self(1 << 7);
    pub const NUMBER: Self = Self(Self::INT.0 | Self::DOUBLE.0);
    pub(crate) const ANY: Self = Self(0xff);
    /// Those that may be cells.
    pub(crate) const CELLS: Self = Self(Self::OBJECT.0 | Self::STRING.0 | Self::OTHER.0);

    /// The type of a value.
    pub fn of(value: Value) -> Self {
        match value {
            _ if value.as_int().is_some() => Self::INT,
            _ if value.as_object().is_some() => Self::OBJECT,
            _ if value.as_double().is_some() => Self::DOUBLE,
            _ if value.as_string().is_some() => Self::STRING,
            Value::TRUE | Value::FALSE => Self::BOOLEAN,
            Value::UNDEFINED | Value::NULL => Self::NULLISH,
            Value::EMPTY => Self::EMPTY,
            _ => Self::OTHER,
        }
    }

    /// Whether `other` has all of these.
    pub fn within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Whether `other` has any of these.
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Types {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Types {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0 & Self::ANY.0)
    }
}
