//! What call sites know of a language: its types, and a word for the type of each value.

use core::fmt;
use core::hash::Hash;

use hidden_class_shapes::ShapeId;

use super::SelfBinding;

/// The types of a VM that has call sites. Its functions run on every call, and must not use a site.
pub trait Language: Sized {
    /// A receiver or an argument.
    type Value;
    /// The name of a member or an operator.
    type Name: Eq + Hash + Clone;
    /// What a rule says to do: a function, a slot, an opcode. Sites only store it and hand it back.
    type Action;
    /// Why an operation cannot be bound.
    type Failure;

    /// What every rule checks of each operand. Values with the same key must bind alike, but for the
    /// [guards](super::Guard) that a binder adds.
    fn type_of(value: &Self::Value) -> TypeKey;

    /// The value, if it binds operations on itself. Its [type](Self::type_of) must decide whether it does.
    /// By default none do.
    #[inline]
    fn self_binding(value: &Self::Value) -> Option<&dyn SelfBinding<Self>> {
        let _ = value;
        None
    }
}

/// A word that stands for a type: a tag, a shape id or a class id.
///
/// Before a key comes to mean another type, [sweep](super::Rules::sweep) the rules that name it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct TypeKey(u64);

impl TypeKey {
    /// The key with these bits.
    #[inline]
    pub const fn new(bits: u64) -> Self {
        Self(bits)
    }

    /// The key as a word.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0
    }
}

/// A shape's key is at least 2^16, which leaves the smaller ones for tags.
impl From<ShapeId> for TypeKey {
    #[inline]
    fn from(shape: ShapeId) -> Self {
        Self(shape.to_bits())
    }
}

impl fmt::Debug for TypeKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}
