//! What a file needs and declares. No VM relies on it.

use serde::{Deserialize, Serialize};

/// The outline of a source file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// The literal argument of each call of `require`.
    pub requires: Vec<String>,
    /// Its classes, in order.
    pub classes: Vec<Class>,
}

/// A class declaration or expression.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    /// Empty if it has none of its own.
    pub name: String,
    /// Byte offset in the source.
    pub position: u32,
    /// In order.
    pub members: Vec<ClassMember>,
}

/// A member of a class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassMember {
    /// As it is written.
    pub name: String,
    /// What it is.
    pub kind: MemberKind,
    /// Whether it belongs to the class itself.
    pub is_static: bool,
}

/// The kinds of [`ClassMember`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum MemberKind {
    Constructor,
    Method,
    Getter,
    Setter,
    Field,
}
