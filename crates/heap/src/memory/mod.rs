//! Allocation and collection: generational and incremental, without moving anything.
//!
//! Each cell has a state byte outside it. A cell that survives a collection stays marked, which is
//! what *old* means; a minor collection therefore traces only young cells, from the roots and from the
//! old cells that the write barrier has remembered. A major one first changes the colour of a mark, so
//! that no cell has it. Nothing is swept cell by cell: the allocator bumps through the runs of free cells.
//!
//! Marking of either kind may stop, and go on after the script has run. The invariant is the same
//! throughout: whatever a marked cell holds, its shape included, is marked or waits to be, unless the
//! cell is remembered. So marking is complete once nothing waits, just after the roots have been traced.

#![allow(unsafe_code)]

pub(crate) mod block;
mod check;
mod collect;
mod ephemerons;
mod native_stack;
mod pace;
mod space;
mod system;
mod tracer;

pub use pace::Collection;
pub(crate) use pace::Pace;
pub(crate) use space::{EXACT_WORDS, Space};
pub(crate) use tracer::Marking;
pub use tracer::Tracer;
