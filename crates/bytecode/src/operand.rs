//! The operand types of instructions. A type says what a verifier checks and what a VM links it to.

use serde::{Deserialize, Serialize};

/// A slot of the current frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Register(pub u16);

impl Register {
    /// The running function. Never written.
    pub const CALLEE: Self = Self(0);
    /// The receiver. Written only by `CoerceThis`, in derived constructors and in arrow functions.
    pub const THIS: Self = Self(1);
    /// The first parameter.
    pub const FIRST_PARAMETER: Self = Self(2);
}

/// The registers of a call: the callee at this index, then the receiver, then the arguments.
///
/// They become the start of the callee's frame. The call destroys every register from
/// [`Window::HEADER`] below this index upwards, so nothing live may be there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window(pub u16);

impl Window {
    /// The registers below the callee in which a VM keeps its way back to the caller.
    pub const HEADER: u16 = 4;
}

/// The index of an instruction in its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Label(pub u32);

/// An index into [`Script::strings`](crate::Script::strings).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Name(pub u32);

/// An index into [`Body::name_lists`](crate::Body::name_lists).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NameList(pub u32);

/// An index into [`Script::functions`](crate::Script::functions).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FunctionIndex(pub u32);

/// A cached read of a property. The name is never an array index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadSite(pub Name);

/// A cached assignment to a property. The name is never an array index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoreSite(pub Name);

/// A cached assignment to a global variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GlobalStoreSite(pub Name);

/// A cached definition of an own property. The name is never an array index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DefineSite(pub Name);

/// A cached deletion of a property. The name is never an array index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeleteSite(pub Name);

/// A cached use of a private name. The key is in a register; this name is for messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PrivateSite(pub Name);

/// A regular expression literal, which is compiled once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RegExpSite {
    /// The text between the slashes.
    pub pattern: Name,
    /// The letters after them.
    pub flags: Name,
}

/// An index into [`Script::templates`](crate::Script::templates).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TemplateIndex(pub u32);

/// An index into [`Script::evals`](crate::Script::evals).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EvalSite(pub u32);

/// A cached `instanceof`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AncestorSite;

/// A call that remembers where it went last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallSite;

/// An object literal's first keys: distinct, none an array index, at most [`LiteralSite::MAX_KEYS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LiteralSite(pub NameList);

impl LiteralSite {
    /// Further properties are added one by one, which bounds the registers that a literal needs.
    pub const MAX_KEYS: usize = 64;
}

/// A value known at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    /// `undefined`.
    Undefined,
    /// `null`.
    Null,
    /// `true` or `false`.
    Boolean(bool),
    /// Any number.
    Number(f64),
    /// A string.
    String(Name),
    /// No value: a binding before its declaration, or a hole in an array literal.
    /// Only moves, scope accesses, `CheckInitialized`, `NewArray` and `AppendElements` may see it.
    Empty,
}

/// A result of `typeof`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum TypeName {
    Undefined,
    Object,
    Boolean,
    Number,
    String,
    Symbol,
    Function,
}

/// The type of an error that compiled code throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum ErrorType {
    Reference,
    Syntax,
    Type,
}

/// What [`Instruction::DefineMember`](crate::Instruction::DefineMember) defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Member {
    /// A data property.
    Value,
    /// A data property holding an anonymous function, which takes the key as its name.
    Method,
    /// The getter of an accessor, named after the key.
    Getter,
    /// The setter of an accessor, named after the key.
    Setter,
}
