//! JavaScript's regular expressions, over Latin-1 and UTF-16 text.
//!
//! oxc parses a pattern, and regress says which characters each of its classes has. A backtracker runs
//! it; but a long search of Latin-1 text goes to regex-automata if that gives the same result.
//!
//! regress does not run whole patterns: it takes no Latin-1, cannot try one position only, and loses the
//! count of a nested loop when it backtracks, which can make it use up all memory.

mod automaton;
mod backtracker;
mod captures;
mod case;
mod flags;
mod outline;
mod regex;
mod set;
mod start;
mod syntax;

pub use captures::Captures;
pub use flags::Flags;
pub use regex::{Regex, Search, Text, Wanted};

/// Why a pattern cannot be compiled or run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A flag is unknown, repeated, or excluded by another.
    #[error("Invalid regular expression flags")]
    Flags,
    /// The pattern is wrong, for this reason.
    #[error("Invalid regular expression: {0}")]
    Pattern(String),
    /// A search has too many choices open to remember them all.
    #[error("The regular expression is too complex for this text")]
    TooComplex,
    /// [`Search::stop`] was set.
    #[error("The search was stopped")]
    Stopped,
}
