//! Why a class, an instance or a call was refused.

use alloc::boxed::Box;
use core::fmt;

use crate::Class;

/// What was refused, and why. The registry is as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    subject: Box<str>,
    reason: Reason,
}

/// The cause of an [`Error`]. A name in it is that of the other class, member or parameter concerned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The class would be its own supertype, or a value class would contain itself.
    Cycle,
    /// The parent is final.
    FinalParent(Box<str>),
    /// The class belongs to another registry.
    ForeignClass,
    /// No class that is being defined has this name.
    UnknownName(Box<str>),
    /// Several classes that are being defined have this name.
    AmbiguousName(Box<str>),
    /// An interface was given as the parent of a class.
    NotAClass(Box<str>),
    /// A class was given where an interface is needed.
    NotAnInterface(Box<str>),
    /// A class was given two parents.
    SeveralParents,
    /// A Rust type's declaration leaves out an interface that one of its interfaces extends.
    MissingInterface(Box<str>),
    /// The class is both abstract and final.
    AbstractAndFinal,
    /// The class would pass [`Class::MAX_SUPERTYPES`].
    TooManySupertypes,
    /// Two members have this name, and do not differ in the types of their parameters.
    DuplicateMember(Box<str>),
    /// A value class has this many fields, and not one.
    ValueFieldCount(usize),
    /// A value class's field is mutable.
    ValueFieldMutable(Box<str>),
    /// A value class has a parent.
    ValueParent(Box<str>),
    /// The class has no type parameters.
    NotGeneric,
    /// The class is abstract, or an interface.
    Abstract,
    /// The class is not that of a Rust type with a `Default`.
    NoDefault,
    /// The member was not made from a Rust function.
    NotCallable,
    /// The number of arguments is wrong. A receiver counts as one.
    ArgumentCount {
        /// How many are needed.
        expected: usize,
        /// How many were given.
        found: usize,
    },
    /// An argument has the wrong class.
    ArgumentType {
        /// The parameter's name, or `self`.
        parameter: Box<str>,
        /// The parameter's class.
        expected: Class,
        /// The argument's class.
        found: Class,
    },
}

impl Reason {
    pub(crate) fn about(self, subject: &str) -> Error {
        Error { subject: subject.into(), reason: self }
    }
}

impl Error {
    /// The name of the class or member that was refused.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The cause.
    pub fn reason(&self) -> &Reason {
        &self.reason
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ", self.subject)?;
        match &self.reason {
            Reason::Cycle => f.write_str("would inherit from itself, or contain itself"),
            Reason::FinalParent(name) => write!(f, "cannot extend `{name}`, which is final"),
            Reason::ForeignClass => f.write_str("belongs to another registry"),
            Reason::UnknownName(name) => write!(f, "names `{name}`, which is not being defined with it"),
            Reason::AmbiguousName(name) => write!(f, "names `{name}`, which is being defined twice"),
            Reason::NotAClass(name) => write!(f, "cannot extend `{name}`, which is an interface"),
            Reason::NotAnInterface(name) => write!(f, "needs an interface, and `{name}` is a class"),
            Reason::SeveralParents => f.write_str("has more than one parent"),
            Reason::MissingInterface(name) => write!(f, "must also list the interface `{name}`"),
            Reason::AbstractAndFinal => f.write_str("cannot be both abstract and final"),
            Reason::TooManySupertypes => write!(f, "has more than {} supertypes", Class::MAX_SUPERTYPES),
            Reason::DuplicateMember(name) => write!(f, "declares `{name}` twice"),
            Reason::ValueFieldCount(count) => {
                write!(f, "is a value class, so it needs exactly one field, and has {count}")
            }
            Reason::ValueFieldMutable(name) => write!(f, "is a value class, so `{name}` cannot be mutable"),
            Reason::ValueParent(name) => write!(f, "is a value class, so it cannot extend `{name}`"),
            Reason::NotGeneric => f.write_str("has no type parameters"),
            Reason::Abstract => f.write_str("is abstract"),
            Reason::NoDefault => f.write_str("has no default instance"),
            Reason::NotCallable => f.write_str("has no Rust function to call"),
            Reason::ArgumentCount { expected, found } => {
                write!(f, "was given {found} argument(s), and takes {expected}")
            }
            Reason::ArgumentType { parameter, expected, found } => {
                write!(f, "needs `{expected}` for `{parameter}`, and was given `{found}`")
            }
        }
    }
}

impl core::error::Error for Error {}
