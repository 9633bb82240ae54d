//! What a direct `eval` can see. The compiler records it, and reads it back to compile the eval's code.

use serde::{Deserialize, Serialize};

use crate::Name;

/// A scope that encloses a direct `eval`. At run time it exists only if it has variables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Environment {
    /// The index of the enclosing one in [`Script::environments`](crate::Script::environments): a lower one.
    pub parent: Option<u32>,
    /// What made it.
    pub role: ScopeRole,
    /// Its variables, in the order of their slots.
    pub variables: Box<[(Name, BindingKind)]>,
    /// The slot of the object of a `with`, or of the one that holds the variables that `eval` declares.
    pub object: Option<u16>,
}

/// What a scope does with a `var` that a sloppy `eval` inside it declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeRole {
    /// The top level, where it becomes a global.
    Global,
    /// A function's variables, which it joins.
    Variables,
    /// Parameters with expressions. It stays just outside them, and must differ from them all.
    Parameters,
    /// A block, whose names it must differ from.
    Block,
    /// A `catch` with a plain parameter, which it passes.
    Catch,
    /// A `with`, which it passes.
    With,
}

/// How a variable may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BindingKind {
    /// Always initialised, and assignable.
    Var,
    /// Perhaps uninitialised.
    Let,
    /// Perhaps uninitialised, and never assignable.
    Const,
    /// The name of a function expression.
    Callee,
}

/// What an arrow function or a direct `eval` takes from the function around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Implicit {
    /// `this`.
    This,
    /// `new.target`.
    NewTarget,
    /// The derived constructor, whose parent `super(…)` calls.
    Constructor,
    /// The object whose prototype `super.name` means.
    Home,
    /// The function that gives an instance its fields.
    Fields,
}

impl Implicit {
    /// Each, in the order of its number.
    pub const ALL: [Self; 5] = [Self::This, Self::NewTarget, Self::Constructor, Self::Home, Self::Fields];
}

/// The surroundings of one direct `eval`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EvalContext {
    /// The index of the innermost environment.
    pub environment: u32,
    /// Whether the call is in strict-mode code.
    pub strict: bool,
    /// Whether it is in the value of a class field or a static block, which may not name `arguments`.
    pub in_initializer: bool,
    /// By [`Implicit`]: the environment and the slot, for those that exist here.
    pub implicit: [Option<(u32, u16)>; Implicit::ALL.len()],
}
