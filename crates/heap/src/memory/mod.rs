//! Allocation and collection: generational, without moving anything.
//!
//! Each cell has a state byte outside it. A cell that survives a collection stays marked, which is
//! what *old* means; a minor collection therefore traces only young cells, from the roots and from the
//! old cells that the write barrier has remembered. A major one clears the marks first. Nothing is
//! swept cell by cell: the allocator bumps through the runs of unmarked cells.

#![allow(unsafe_code)]

pub(crate) mod block;
mod collect;
mod ephemerons;
mod native_stack;
mod pace;
mod space;
mod tracer;

pub use pace::Collection;
pub(crate) use pace::Pace;
pub(crate) use space::{EXACT_WORDS, Space};
pub use tracer::Tracer;
