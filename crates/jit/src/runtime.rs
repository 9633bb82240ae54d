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

/// The cursor of a `for`-`in` loop is a shape plus a position below this.
pub const POSITIONS: u64 = 0xffff;
/// The progress of an iteration that is done.
pub const DONE: Value = Value::NULL;
/// That of one whose iterator is still to be closed.
pub const OPEN: Value = Value::UNDEFINED;

/// How a step has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
#[allow(missing_docs)]
pub enum Status {
    Next,
    Jumped,
    Threw,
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
    /// `(vm, shape, rows)`: finds the row that a probe has missed.
    pub row: u64,
    /// `(vm, object, key) -> value`: like `load`, for a computed key. It fills [`Runtime::loads`].
    pub load_keyed: u64,
    /// `(vm, object, key) -> boolean`: `key in object`, or `EMPTY`.
    pub has_keyed: u64,
    /// `(vm, object, key) -> boolean`: the same for an own property.
    pub has_own: u64,
    /// `(vm, shape, prototype)`: finds whether it inherits, as one or zero; or two if that takes a proxy.
    pub inherits: u64,
    /// `(vm, object, _) -> list`: what `for`-`in` visits if the shape decides that, or `EMPTY`. It fills
    /// [`Runtime::key_lists`].
    pub keys: u64,
    /// `(vm, value, _) -> value`: the prototype that `super` looks in.
    pub parent: u64,
    /// `(vm, string, index) -> value`: the character, or `EMPTY`.
    pub character: u64,
    /// `(vm, new_target, _) -> value`: a new instance if one is at hand, or `EMPTY`.
    pub instance: u64,
    /// `(vm, a, b) -> boolean`: `a === b`.
    pub strict_equals: u64,
    /// `(vm, value, _) -> boolean`.
    pub is_truthy: u64,
    /// `(vm, a, b) -> value`: `a + b` for strings, or `EMPTY`.
    pub concat: u64,
    /// `(vm, a, b) -> value`: `a % b` for numbers, or `EMPTY`.
    pub remainder: u64,
    /// `(vm, string, index)`: finds the code unit, or NaN.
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
    /// What a step has returned from the function, or what a rare helper has found.
    pub result: u64,
    /// A byte that is not zero if the script is to stop.
    pub interrupt: Option<u64>,
    /// For tests: a word that guards count down, and fail at when it is zero.
    pub countdown: Option<u64>,
    /// The heap's [runs](hidden_class_heap::Heap::runs).
    pub runs: u64,
    /// A byte that is not zero if a hole in a plain array may inherit a value.
    pub indexed_arrays: u64,
    /// The model's [epoch](hidden_class_ic::Model::published_epoch).
    pub epoch: u64,
    /// The [layout](hidden_class_ic::PairsLayout) of the pairs for own data and absent keys.
    pub loads: u64,
    /// That of those for own data that may be written.
    pub stores: u64,
    /// The [layout](hidden_class_ic::PassingLayout) of the pairs for keys that may be added. An answer is the bits of
    /// the shape that flip, plus the slot.
    pub additions: u64,
    /// That of those for what `for`-`in` visits, whose key is the second byte of the object's header, in its place.
    pub key_lists: u64,
    /// The strings of one Latin-1 unit, each of which may still be `EMPTY`.
    pub characters: u64,
    /// The header of a plain array.
    pub array: u64,
    /// The header of a new closure.
    pub closure: u64,
    /// The header of a new `arguments` object.
    pub arguments: u64,
    /// What `typeof` gives for an object, a function, `undefined`, a boolean, a number and a string.
    pub type_names: [Value; 6],
    /// The elements of an empty array.
    pub no_elements: Value,
    /// See [`CodeLayout`].
    pub code: CodeLayout,
    /// See [`Helpers`].
    pub helpers: Helpers,
}
