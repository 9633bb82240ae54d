//! What a register can hold, as far as a VM relies on it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::{Checked, Defect, require};

/// More than the compiler's limits on nesting and on `eval` allow together.
const MAX_SCOPE_DEPTH: usize = 8192;

/// Each is above those that it is the [join](Self::join) of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    /// A value, and also the scope of code that has none.
    Undefined,
    /// A value: the coroutine of this function.
    Coroutine,
    Value,
    /// By its number in [`Scopes`].
    Scope(u16),
    /// The second and third registers of a `for`-`in` loop.
    Keys,
    Cursor,
    /// Any of those. It cannot be read, but can be saved with a suspended frame.
    Mixed,
    /// Any bits.
    Garbage,
}

impl Type {
    pub(super) fn is_value(self) -> bool {
        matches!(self, Self::Undefined | Self::Coroutine | Self::Value)
    }

    pub(super) fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Garbage, _) | (_, Self::Garbage) => Self::Garbage,
            _ if self.is_value() && other.is_value() => Self::Value,
            _ => Self::Mixed,
        }
    }
}

/// The number of variables in each of some nested scopes, from the outermost.
type Chain = Arc<[u16]>;

/// By function, the scopes that it closes over. Verifying a function finds those of the ones inside it.
#[derive(Debug)]
pub(crate) struct Outers(Box<[OnceLock<Chain>]>);

impl Outers {
    pub(crate) fn new(functions: usize, top_level: &[u16]) -> Self {
        let outer = |index| if index == 0 { Chain::from(top_level).into() } else { OnceLock::new() };
        Self((0..functions).map(outer).collect())
    }

    pub(super) fn get(&self, function: usize) -> Option<&Chain> {
        self.0[function].get()
    }

    /// Every closure of one function must be made in scopes of the same sizes.
    pub(super) fn claim(&self, function: usize, chain: &Chain) -> Checked {
        require(self.0[function].get_or_init(|| chain.clone()) == chain, Defect::Scope)
    }
}

/// The scopes that one function meets, each once.
pub(super) struct Scopes {
    chains: Vec<Chain>,
    /// By the type of the parent and the number of variables.
    children: HashMap<(Option<u16>, u16), u16>,
    /// The one that the function closes over.
    pub(super) outer: Type,
}

impl Scopes {
    pub(super) fn new(outer: &Chain) -> Self {
        let (chains, children) = (vec![outer.clone()], HashMap::new());
        Self { chains, children, outer: if outer.is_empty() { Type::Undefined } else { Type::Scope(0) } }
    }

    pub(super) fn chain(&self, scope: Type) -> Result<Chain, Defect> {
        match scope {
            Type::Undefined => Ok(Chain::default()),
            Type::Scope(number) => Ok(self.chains[usize::from(number)].clone()),
            _ => Err(Defect::Scope),
        }
    }

    pub(super) fn child(&mut self, parent: Type, len: u16) -> Result<Type, Defect> {
        let above = self.chain(parent)?;
        let key = (if let Type::Scope(number) = parent { Some(number) } else { None }, len);
        if let Some(&known) = self.children.get(&key) {
            return Ok(Type::Scope(known));
        }
        let number = u16::try_from(self.chains.len()).or(Err(Defect::TooComplex))?;
        require(above.len() < MAX_SCOPE_DEPTH, Defect::TooComplex)?;
        self.chains.push(above.iter().copied().chain([len]).collect());
        self.children.insert(key, number);
        Ok(Type::Scope(number))
    }

    /// Checks that the scope `depth` parents above this one has the variable.
    pub(super) fn variable(&self, scope: Type, depth: u16, variable: u16) -> Checked {
        let len = self.chain(scope)?.iter().rev().nth(depth.into()).copied();
        require(len.is_some_and(|len| variable < len), Defect::Scope)
    }
}
