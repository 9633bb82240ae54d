//! Why an operation was refused.

use core::fmt;

/// Why an operation was refused. The object is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The id is from another table, or its shape has been reclaimed.
    UnknownShape,
    /// The shape takes no new properties.
    NotExtensible,
    /// The shape already has the key.
    DuplicateKey,
    /// The shape has no such slot.
    NoSuchSlot,
    /// No shared shape stands for the result: the source is a dictionary, or the result would pass
    /// one of the [`Limits`](crate::Limits). Operations on objects make a dictionary instead.
    NeedsDictionary,
    /// The caller's own test has refused the property.
    Refused,
    /// The object would inherit from itself.
    Cycle,
    /// The look-up has reached an object whose properties only the host knows, such as a proxy.
    Intercepted,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnknownShape => "the shape is from another table, or has been reclaimed",
            Self::NotExtensible => "the object is not extensible",
            Self::DuplicateKey => "the object already has this key",
            Self::NoSuchSlot => "the shape has no such slot",
            Self::NeedsDictionary => "the result cannot be a shared shape",
            Self::Refused => "the property's attributes do not allow this",
            Self::Cycle => "the object would inherit from itself",
            Self::Intercepted => "the look-up has reached an object that only the host can ask",
        })
    }
}

impl core::error::Error for Error {}
