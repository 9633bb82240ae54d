//! A function that left compiled code, or was hot and never got any.

use crate::Location;

/// A function that left compiled code, or that the JIT would not take.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Departure {
    /// Its name; empty if it has none, and `(top level)` for a script.
    pub function: String,
    /// Where it starts.
    pub location: Location,
    /// How often it, or a loop in it, was compiled.
    pub compiled: u64,
    /// How often its code was given up.
    pub discarded: u64,
    /// Why it is not compiled, in words that can follow "because".
    pub refusal: Option<&'static str>,
    /// Where its code was left, the commonest first.
    pub exits: Vec<Exit>,
}

/// A guard that failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exit {
    /// The instruction, which may be in an inlined function.
    pub location: Location,
    /// A word for the reason: `shape`, `callee`, `element`, `type`, `unreached` or `prototype`.
    pub kind: &'static str,
    /// The reason, in words that can follow "because".
    pub reason: &'static str,
    /// How often.
    pub count: u64,
}
