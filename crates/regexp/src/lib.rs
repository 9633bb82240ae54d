//! JavaScript's regular expressions, over Latin-1 and UTF-16 text.
//!
//! regress decides what a pattern means, and can run any. But it takes only UTF-16, tries every position
//! in turn, and allocates for each search. So a pattern that is in use gets two things in front of it:
//! a filter on the first unit of a match and, if it needs no backtracking, an automaton for Latin-1.
//! Neither changes any result.

mod atom;
mod automaton;
mod backtracker;
mod captures;
mod flags;
mod outline;
mod regex;
mod start;
mod syntax;

pub use captures::Captures;
pub use flags::Flags;
pub use regex::{Regex, Search, Text, Wanted};
pub use syntax::validate;

/// Why a pattern or its flags are not valid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A flag is unknown, repeated, or excluded by another.
    #[error("Invalid regular expression flags")]
    Flags,
    /// The pattern is wrong, for this reason.
    #[error("Invalid regular expression: {0}")]
    Pattern(String),
}
