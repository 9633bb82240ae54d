//! The first word of a cell.
//!
//! | Bits | Object | Other cells |
//! |---|---|---|
//! | 0–7 | inline capacity; 0 once the values have spilled | |
//! | 8–15 | kind and flags | kind |
//! | 16–63 | shape id | length, from bit 32 |

use hidden_class_shapes::ShapeId;

/// What a cell is. The kinds from `Plain` on are objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum Kind {
    /// Zeroed memory that has not been handed out.
    Free,
    /// A fixed number of values.
    Values,
    /// A string of one-byte units.
    Latin1,
    /// A string with some unit above 255.
    Utf16,
    /// Two strings joined.
    Rope,
    /// A symbol, or a private name.
    Symbol,
    /// A Rust value.
    Boxed,
    /// An ordinary object.
    Plain,
    /// An error object.
    Error,
    /// A boolean, number, string or symbol as an object. Field: the primitive.
    Wrapper,
    /// A date. Field: the time.
    Date,
    /// An iterator over an array. Fields: the array, the next index, and what it gives.
    ArrayIterator,
    /// An iterator over a string. Fields: the string, and the next position.
    StringIterator,
    /// A regular expression. Field: its compiled pattern.
    RegExp,
    /// An iterator over matches. Fields: the regular expression, the string, and how it steps.
    RegExpIterator,
    /// A promise. Fields: its state, and its result or reactions.
    Promise,
    /// An array. Fields: the elements, and the length.
    Array,
    /// An `arguments` object, with the fields of an array.
    Arguments,
    /// A proxy for an object that is no function, with the fields of a `CallableProxy`.
    Proxy,
    /// A function of a script. Fields: its code and scope. It also remembers what it constructs.
    Closure,
    /// A function written in Rust. Four fields, for the VM to use.
    Native,
    /// A proxy for a function. It is called as a `Native` is, and has as many fields.
    CallableProxy,
}

impl Kind {
    #[inline]
    pub(crate) const fn is_proxy(self) -> bool {
        matches!(self, Self::Proxy | Self::CallableProxy)
    }

    /// The values that an object of this kind has after its one inline slot, besides its properties.
    #[inline]
    pub(crate) const fn fields(self) -> usize {
        match self {
            Self::Wrapper | Self::Date => 1,
            Self::Array | Self::Arguments | Self::Closure => 2,
            Self::ArrayIterator => 3,
            Self::RegExp => 1,
            Self::StringIterator | Self::Promise => 2,
            Self::RegExpIterator => 3,
            Self::Native | Self::Proxy | Self::CallableProxy => 4,
            _ => 0,
        }
    }
}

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

const KIND: u64 = 0x1f00;
pub(super) const LAZY: u64 = 0x2000;
pub(super) const IRREGULAR: u64 = 0x4000;
/// On a flat string: its units lie in another.
pub(super) const SLICE: u64 = 0x2000;
/// On a rope: some unit is above 255.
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
