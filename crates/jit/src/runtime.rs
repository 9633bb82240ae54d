//! What compiled code needs of its VM: the addresses of some fields and functions.
//!
//! The code is a C function `(frame, vm) -> value`. The frame has been opened, and has room for its registers.
//! The result is `EMPTY` if the function has thrown.

use hidden_class_heap::Value;

/// The words below a frame, counted down from its first register.
pub mod link {
    /// Where the call returns to.
    pub const PC: usize = 1;
    /// The caller's frame.
    pub const CALLER: usize = 2;
    /// The caller's register for the result, and in the top half the number of arguments and [`CONSTRUCTING`].
    pub const COUNTS: usize = 3;
    /// `new.target`, if constructing.
    pub const NEW_TARGET: usize = 4;
    /// On the number of arguments.
    pub const CONSTRUCTING: u32 = 1 << 31;
}

/// How a step has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
#[allow(missing_docs)]
pub enum Status {
    Next,
    Jumped,
    Threw,
}

/// The number of pairs in [`Runtime::keyed`].
pub const KEYED_ENTRIES: usize = 1 << KEYED_BITS;
pub(crate) const KEYED_BITS: u64 = 10;
pub(crate) const KEYED_FACTOR: u64 = hidden_class_ic::ProbeLayout::SCATTER;

/// Which pair of [`Runtime::keyed`] is for a shape and a key.
pub fn keyed_place(shape: u64, key: Value) -> usize {
    ((shape ^ key.to_bits()).wrapping_mul(KEYED_FACTOR) >> (64 - KEYED_BITS)) as usize
}

/// Offsets into the Rust value that is a closure's code.
#[derive(Clone, Copy, Debug)]
pub struct CodeLayout {
    /// The function that runs it: compiled code, or a way into the interpreter.
    pub native: i32,
    /// The bytes of the frame for a plain call, or more than any stack has if there can be none yet.
    pub call_bytes: i32,
    /// The number of its parameters, in 32 bits.
    pub parameters: i32,
}

/// C functions, all of whose arguments and results are words. Unless it says so, none runs a script,
/// collects, or changes an object.
#[derive(Clone, Copy, Debug)]
pub struct Helpers {
    /// `(vm, frame, owner, guard) -> value`: finishes the function in the interpreter.
    pub leave: u64,
    /// `(vm, top, words)`: may collect, with the registers below `top`, and refills a run unless stopped.
    pub refill: u64,
    /// `(vm, cell, address)`: the write barrier.
    pub remember: u64,
    /// `(vm, window, count)`: gives the parameters of a closure that have no argument `undefined`.
    pub pad: u64,
    /// `(vm, site, object) -> value`: data that the site has an answer for, or `EMPTY`.
    pub load: u64,
    /// `(vm, rows, shape)`: finds the row that a probe has missed.
    pub row: u64,
    /// `(vm, object, key) -> value`: like `load`, for a computed key. It fills [`Runtime::keyed`].
    pub load_keyed: u64,
    /// `(vm, new_target, _) -> value`: a new instance if one is at hand, or `EMPTY`.
    pub instance: u64,
    /// `(vm, a, b) -> boolean`: `a === b`.
    pub strict_equals: u64,
    /// `(vm, value, _) -> boolean`.
    pub is_truthy: u64,
    /// `(vm, a, b) -> value`: `a % b` for numbers, or `EMPTY`.
    pub remainder: u64,
    /// `(vm, string, index) -> value`: the code unit, or `EMPTY`.
    pub code_unit: u64,
}

/// One VM. All but the last few are addresses.
#[derive(Clone, Copy, Debug)]
pub struct Runtime {
    /// The VM itself.
    pub vm: u64,
    /// The address that frames must end below.
    pub stack_limit: u64,
    /// The address of the native stack below which compiled code calls nothing.
    pub native_floor: u64,
    /// The model's [version](hidden_class_ic::Model::assumptions_version).
    pub version: u64,
    /// After a throw, the exception; or `EMPTY` if nothing may catch it.
    pub thrown: u64,
    /// What a step has returned from the function, or the row that has been asked for.
    pub result: u64,
    /// A byte that is not zero if the script is to stop.
    pub interrupt: Option<u64>,
    /// For tests: a word that guards count down, and fail at when it is zero.
    pub countdown: Option<u64>,
    /// The heap's [runs](hidden_class_heap::Heap::runs).
    pub runs: u64,
    /// A byte that is not zero if a hole in a plain array may inherit a value.
    pub indexed_arrays: u64,
    /// Pairs of a shape plus an own data slot, and its key.
    pub keyed: u64,
    /// The header of a plain array.
    pub array: u64,
    /// The header of a new closure.
    pub closure: u64,
    /// The elements of an empty array.
    pub no_elements: Value,
    /// See [`CodeLayout`].
    pub code: CodeLayout,
    /// See [`Helpers`].
    pub helpers: Helpers,
}
