//! Class hierarchies against a search of the graph, and call sites against binding afresh.

pub mod calls;
pub mod hierarchy;

use crate::Driver;

/// Checks the case of these bytes, as a hierarchy or as calls.
pub fn check(bytes: &[u8]) {
    match bytes.split_first() {
        Some((which, rest)) if which % 2 == 0 => hierarchy::Step::check(rest),
        Some((_, rest)) => calls::Step::check(rest),
        None => {}
    }
}
