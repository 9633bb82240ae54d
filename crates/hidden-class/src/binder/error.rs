//! Why an operation could not be bound. It is text, so that a cached failure holds no class.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// What was asked for, why it failed, and the members that were considered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BindError {
    subject: Box<str>,
    reason: Mismatch,
    candidates: Box<[String]>,
}

/// The cause of a [`BindError`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mismatch {
    /// The class has no member of that name and kind.
    NoMember,
    /// No candidate accepts the arguments.
    NoOverload,
    /// Several do, and none is the most specific.
    Ambiguous,
    /// The field is not mutable.
    ReadOnly,
    /// A member of a class cannot be deleted.
    Permanent,
    /// No conversion leads to the type.
    NoConversion,
    /// The receiver of `new` stands for no class, or for one that is abstract.
    NotConstructible,
    /// The member that was chosen has no code.
    NoCode,
    /// An operand is no instance of the type that is declared for it.
    NotAsDeclared {
        /// Which one; the receiver is 0.
        operand: usize,
        /// The name of the declared type.
        declared: Box<str>,
    },
}

impl BindError {
    /// An error without candidates, such as a self-binding object makes.
    pub fn new(subject: impl Into<Box<str>>, reason: Mismatch) -> Self {
        Self { subject: subject.into(), reason, candidates: Box::default() }
    }

    pub(super) fn among(self, candidates: Vec<String>) -> Self {
        Self { candidates: candidates.into(), ..self }
    }

    /// What was asked for, as in `Count.plus(String)`.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The cause.
    pub fn reason(&self) -> &Mismatch {
        &self.reason
    }

    /// The declarations that were considered; for an ambiguity, those that tie.
    pub fn candidates(&self) -> &[String] {
        &self.candidates
    }
}

impl fmt::Display for BindError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ", self.subject)?;
        match &self.reason {
            Mismatch::NoMember => f.write_str("does not exist"),
            Mismatch::NoOverload => f.write_str("matches no overload"),
            Mismatch::Ambiguous => f.write_str("is ambiguous"),
            Mismatch::ReadOnly => f.write_str("assigns a field that is not mutable"),
            Mismatch::Permanent => f.write_str("cannot be deleted"),
            Mismatch::NoConversion => f.write_str("has no conversion"),
            Mismatch::NotConstructible => f.write_str("needs a class that is not abstract"),
            Mismatch::NoCode => f.write_str("binds to a member that has no code"),
            Mismatch::NotAsDeclared { operand: 0, declared } => {
                write!(f, "needs `{declared}` as its receiver")
            }
            Mismatch::NotAsDeclared { operand, declared } => {
                write!(f, "needs `{declared}` as argument {operand}")
            }
        }?;
        for (index, candidate) in self.candidates.iter().enumerate() {
            write!(f, "{} `{candidate}`", if index == 0 { "; candidates:" } else { "," })?;
        }
        Ok(())
    }
}

impl core::error::Error for BindError {}
