//! The interpreter.
//!
//! On its first call a function is *linked*: each instruction becomes an [`op`] struct that starts with
//! the address of its handler and holds its caches inline. A handler runs the instruction's fast path
//! and jumps to the next handler; whatever the fast path declines, the slow path does in full.
//!
//! `frame`, `code`, `op`, `operand`, `dispatch` and `entry` hold the unsafe code. Their methods trust the
//! `steps` to use an op's operands only with the frame that the op was dispatched with.

mod call;
mod code;
mod coroutine;
mod dispatch;
mod entry;
mod explain;
mod forms;
mod frame;
#[cfg(feature = "jit")]
mod jit;
mod op;
mod operand;
mod steps;

pub(crate) use code::Code;
pub(crate) use coroutine::{Coroutines, NEXT, RETURN, THROW};
pub(crate) use entry::{Repeated, new_vm};
pub(crate) use frame::Stack;
#[cfg(feature = "jit")]
pub(crate) use jit::Compiler;
