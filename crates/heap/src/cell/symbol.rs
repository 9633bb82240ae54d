//! Symbols: a header that has the origin in place of a length, and then the description.

use super::{Cell, Header, Kind, Str, Value};
use crate::Heap;

/// A JavaScript symbol, or a private name. It is old from the start, as every key must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol(pub(super) Cell);

/// What made a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// `Symbol()`, or the language itself.
    Unique,
    /// `Symbol.for`.
    Registry,
    /// A class, for a name such as `#x`; or the engine. Scripts never get it as a value.
    Private,
}

const DESCRIPTION: usize = 1;

impl Symbol {
    /// The text that it was made with.
    pub fn description(self) -> Option<Str> {
        // SAFETY: every symbol has this word.
        unsafe { self.0.get(DESCRIPTION) }.as_string()
    }

    /// What made it.
    #[inline]
    pub fn origin(self) -> Origin {
        match self.0.header().len() {
            0 => Origin::Unique,
            1 => Origin::Registry,
            _ => Origin::Private,
        }
    }
}

impl Heap {
    /// A new symbol.
    pub fn symbol(&mut self, description: Option<Str>, origin: Origin) -> Symbol {
        let cell = self.space.allocate(DESCRIPTION + 1);
        cell.set_header(Header::sized(Kind::Symbol, origin as u32));
        // SAFETY: the cell is young, and has the word.
        unsafe { cell.put(DESCRIPTION, description.map_or(Value::UNDEFINED, Value::from)) };
        self.space.tenure(cell);
        Symbol(cell)
    }
}
