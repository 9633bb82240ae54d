//! The values, cells and garbage collector of `hcjs`.
//!
//! Handles ([`Value`], [`Object`], [`Str`], …) are plain copyable pointers to cells that never move.
//! Allocation never collects: only [`Heap::collect`] does, and its contract says where handles may be
//! kept. Objects plug into the library's [`Model`](hidden_class_ic::Model) like any other host's.

#[cfg(not(target_pointer_width = "64"))]
compile_error!("values pack a 48-bit address into a 64-bit word");

mod atoms;
mod attributes;
mod cell;
mod hash;
mod heap;
mod key;
pub mod layout;
mod memory;
mod units;
mod value_classes;

pub use attributes::Attributes;
pub use cell::{
    Boxed, Class, ClassNumber, Flat, Header, Instance, Kind, Object, Origin, Slots, Str, Symbol, Trace,
    Value, Values, Variant, Words,
};
pub use heap::{Heap, Js};
pub use key::Key;
pub use memory::{Collection, Tracer};
pub use units::Units;
pub use value_classes::ValueClass;
