//! What comes out: machine code, and the ways back from it to the interpreter.

use std::fmt;

use crate::backend::Executable;

/// A function's machine code, which is freed when this is dropped.
pub struct Compiled {
    pub(crate) code: Executable,
    /// By the number that the code passes to [`Helpers::leave`](crate::Helpers::leave).
    pub guards: Vec<Guard>,
    /// See [`Guard::exit`].
    pub exits: Vec<Exit>,
}

impl Compiled {
    /// The address of the code. See [`Runtime`](crate::Runtime).
    pub fn address(&self) -> usize {
        self.code.address()
    }

    /// The bytes of the code.
    pub fn size(&self) -> usize {
        self.code.size()
    }
}

/// Why the code is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// An instruction has met something that it had not met before.
    Unexpected,
    /// An instruction had never run.
    Unreached,
    /// The model's version has moved.
    Invalidated,
    /// The code has used its [fuel](crate::Snapshot::fuel).
    Spent,
    /// The script is to stop, or a stack is nearly full.
    Limit,
}

/// A place where the code may be left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    /// Where the interpreter goes on, among [`Compiled::exits`]. That may be some instructions earlier.
    pub exit: u32,
    /// The function that the guard is in, among the plans.
    pub plan: u32,
    /// The instruction that it is for.
    pub instruction: u32,
    /// What it looks for.
    pub reason: Reason,
}

/// What the VM has still to do to a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pending {
    /// Write these bits.
    Bits(u64),
    /// Write the address of this register.
    Register(u32),
    /// Make a value of the double that it holds.
    Double,
    /// The same, in the form of an integer if it is one.
    Number,
    /// Make a value of the address of an object that it holds.
    Object,
}

/// The state in which the interpreter goes on. Registers count from the frame of the compiled function.
#[derive(Clone, Debug)]
pub struct Exit {
    /// The address of the op.
    pub op: u64,
    /// The first register of the innermost frame. Those between are linked as the interpreter would have them.
    pub frame: u32,
    /// The code has written the other registers.
    pub pending: Box<[(u32, Pending)]>,
}

/// Why there is no code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// There is none for this processor, or the system gives no thread or no executable memory.
    Unavailable(String),
    /// The function is too large or too tangled.
    TooComplex,
    /// The compiler has a fault.
    Internal(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unavailable(cause) => write!(f, "the JIT is not available: {cause}"),
            Self::TooComplex => f.write_str("the function is too complex to compile"),
            Self::Internal(cause) => write!(f, "the JIT has failed: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
