//! What a site does. Sites whose operations are equal share their rules.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use core::fmt;

use super::TypeKey;

/// The kind of an [`Operation`], with its name `N` if it has one. `r` is the receiver.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Verb<N> {
    /// `r.name`
    Get(N),
    /// `r.name = a`
    Set(N),
    /// `delete r.name`
    Delete(N),
    /// `r.name(a, …)`
    Invoke(N),
    /// `r(a, …)`
    Call,
    /// `new r(a, …)`
    Construct,
    /// `r[a, …]`
    GetIndex,
    /// `r[a, …] = z`, with the value as the last argument.
    SetIndex,
    /// `delete r[a, …]`
    DeleteIndex,
    /// `r as Type`
    Convert(StaticType),
    /// An operator on `r`, such as `-`.
    Unary(N),
    /// An operator on `r` and `a`, such as `+`.
    Binary(N),
}

impl<N> Verb<N> {
    /// The name of the member or operator.
    pub fn name(&self) -> Option<&N> {
        match self {
            Self::Get(name) | Self::Set(name) | Self::Delete(name) | Self::Invoke(name) => Some(name),
            Self::Unary(name) | Self::Binary(name) => Some(name),
            Self::Call | Self::Construct | Self::Convert(_) => None,
            Self::GetIndex | Self::SetIndex | Self::DeleteIndex => None,
        }
    }
}

/// A type that a program names. It keeps nothing alive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StaticType {
    /// Which type it is.
    pub key: TypeKey,
    /// What messages call it.
    pub name: Rc<str>,
}

/// A [`Verb`], and the types that the program declares for its operands.
///
/// Operands are numbered from the receiver, which is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Operation<N> {
    verb: Verb<N>,
    declared: BTreeMap<usize, StaticType>,
}

impl<N> Operation<N> {
    /// An operation whose operands all bind by their run-time types.
    pub const fn new(verb: Verb<N>) -> Self {
        Self { verb, declared: BTreeMap::new() }
    }

    /// Tells the binder to take an operand as `ty`, whatever subtype it has at run time.
    #[must_use]
    pub fn declare(mut self, operand: usize, ty: StaticType) -> Self {
        self.declared.insert(operand, ty);
        self
    }

    /// What is done.
    pub fn verb(&self) -> &Verb<N> {
        &self.verb
    }

    /// The type that is declared for an operand.
    pub fn declared(&self, operand: usize) -> Option<&StaticType> {
        self.declared.get(&operand)
    }
}

impl<N> From<Verb<N>> for Operation<N> {
    fn from(verb: Verb<N>) -> Self {
        Self::new(verb)
    }
}

impl<N: fmt::Display> fmt::Display for Verb<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Get(name) => write!(f, "get {name}"),
            Self::Set(name) => write!(f, "set {name}"),
            Self::Delete(name) => write!(f, "delete {name}"),
            Self::Invoke(name) => write!(f, "invoke {name}"),
            Self::Call => f.write_str("call"),
            Self::Construct => f.write_str("construct"),
            Self::GetIndex => f.write_str("get index"),
            Self::SetIndex => f.write_str("set index"),
            Self::DeleteIndex => f.write_str("delete index"),
            Self::Convert(ty) => write!(f, "convert to {}", ty.name),
            Self::Unary(name) => write!(f, "unary {name}"),
            Self::Binary(name) => write!(f, "binary {name}"),
        }
    }
}

/// As in `invoke plus, $1 as Count`.
impl<N: fmt::Display> fmt::Display for Operation<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.verb.fmt(f)?;
        self.declared.iter().try_for_each(|(operand, ty)| write!(f, ", ${operand} as {}", ty.name))
    }
}
