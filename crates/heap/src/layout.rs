//! Where things are in values and cells, for machine code that works on them without calling this crate.
//!
//! Offsets are in bytes from the start of a cell.

use crate::cell::{boxed, header, instance, object, string, value};
use crate::memory::block;

/// The low 16 bits of an object.
pub const OBJECT: u64 = value::OBJECT as u64;
/// The low 16 bits of a string.
pub const STRING: u64 = value::STRING as u64;
/// The low 16 bits of a list, or of another cell that scripts do not see.
pub const INTERNAL: u64 = value::INTERNAL as u64;
/// The low 16 bits of `undefined` and its kin. Those of every cell lie between zero and this.
pub const SPECIAL: u64 = value::SPECIAL as u64;
/// What is added to a double, once it has been rotated left by [`TAG_BITS`].
pub const DOUBLE: u64 = value::DOUBLE as u64;
/// The bits below the address of a cell.
pub const TAG_BITS: u64 = 16;
/// The bits below an integer, and below the length in the header of a list or a string.
pub const INT_SHIFT: u64 = 32;
/// The bits below the number of a value class, in an instance whose payload is an integer.
pub const CLASS_SHIFT: u64 = instance::NUMBER_SHIFT as u64;

/// The bits of a header that hold the kind.
pub const KIND: u64 = header::KIND;
/// The bits below those, which hold an object's capacity.
pub const KIND_SHIFT: u64 = 8;

/// An object's first slot, or the list of its slots if its capacity is zero; and a list's first value.
pub const FIRST_VALUE: i32 = 8;
/// An array's elements, or a closure's code.
pub const FIRST_FIELD: i32 = object::FIRST_FIELD as i32 * 8;
/// An array's length, or a closure's scope.
pub const SECOND_FIELD: i32 = FIRST_FIELD + 8;
/// The shape of the prototype of a closure's instances.
pub const INSTANCE_PROTOTYPE: i32 = object::INSTANCE_PROTOTYPE as i32 * 8;
/// The words of a closure.
pub const CLOSURE_WORDS: usize = object::INSTANCE_PROTOTYPE + 1;
/// The key that a string names, or zero.
pub const STRING_KEY: i32 = string::KEY as i32 * 8;
/// The units of a flat string; or the left half of a rope, which is its flat form once it has no right half.
pub const STRING_TEXT: i32 = string::TEXT as i32 * 8;
/// The bit of its header that makes it a slice, which has no units of its own.
pub const STRING_SLICE: u64 = header::SLICE;
/// The address of a slice's first unit, or the right half of a rope.
pub const SLICE_START: i32 = string::START as i32 * 8;
/// The Rust value of a boxed cell.
pub const PAYLOAD: i32 = boxed::PAYLOAD as i32 * 8;

/// A cell's state is the byte at `address - within + within / GRANULE`, with `within = address % BLOCK_BYTES`.
pub const BLOCK_BYTES: u64 = block::BLOCK_BYTES as u64;
/// See [`BLOCK_BYTES`].
pub const GRANULE: u64 = block::GRANULE as u64;
/// The bit of its state with which a cell needs [`Heap::remember`](crate::Heap::remember) when it is given
/// another, or a shape. An object does not have it afterwards, until the collector next runs.
pub const ARMED: u64 = block::ARMED as u64;
/// An array's elements may be the end of a longer list, whose cell is the one that has a state. That starts
/// as many words before them as these bits say, of the low 32 of their header rotated by 16.
pub const LIST_OFFSET: u64 = header::MAX_OFFSET as u64;
/// The most words of a cell that comes from one of the [runs](crate::Heap::runs).
pub const RUN_WORDS: usize = crate::memory::EXACT_WORDS;
