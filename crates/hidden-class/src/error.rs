//! Why a change to an object was refused.

use core::fmt;

/// Why a change to an object was refused. The object is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The property is not writable.
    ReadOnly,
    /// The property is not configurable, so it can be neither removed nor redefined.
    Permanent,
    /// The property is an accessor. [`Object::store_with`](crate::Object::store_with) can run it.
    Accessor,
    /// The object takes no new properties.
    NotExtensible,
    /// The object would inherit from itself.
    Cycle,
    /// The prototype belongs to another [`Realm`](crate::Realm).
    ForeignRealm,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ReadOnly => "the property is read-only",
            Self::Permanent => "the property cannot be removed or redefined",
            Self::Accessor => "the property is an accessor",
            Self::NotExtensible => "the object is not extensible",
            Self::Cycle => "the object would inherit from itself",
            Self::ForeignRealm => "the prototype belongs to another realm",
        })
    }
}

impl core::error::Error for Error {}

/// Unwraps an answer of the model about a live object of its own realm, which has no cause to fail.
#[inline]
#[track_caller]
pub(crate) fn known<T>(result: Result<T, crate::shapes::Error>) -> T {
    result.expect("a realm knows the shapes of its objects")
}
