//! A compiled program: instructions over numbered registers.
//!
//! A call has its own 256 registers: `self`, the arguments, the variables, and then temporaries. They
//! start at the caller's first free register, where it has put the arguments.

use std::fmt;

use crate::objects::{Objects, Symbol, Value};

pub type Register = u8;

pub struct Program<O: Objects> {
    pub code: Vec<Instruction<O>>,
    /// By the symbol of its name, each class and the number of its fields.
    pub classes: Vec<Option<(O::Class, usize)>>,
    /// By symbol.
    pub names: Vec<String>,
}

/// Works on the registers `a` and `b`, and puts any result in `to`.
pub struct Instruction<O: Objects> {
    pub op: Op<O>,
    pub to: Register,
    pub a: Register,
    pub b: Register,
    pub line: u32,
}

#[repr(u8)]
pub enum Op<O: Objects> {
    Constant(Value<O>),
    Copy,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    Jump(usize),
    /// Jumps if `a` is `false` or `nil`.
    JumpUnless(usize),
    /// `a.name`
    Load(Symbol, O::Load),
    /// `a.name = b`
    Store(Symbol, O::Store),
    /// `a.name(…)`. The method's registers start at `b`, and this many arguments follow that one.
    Call(u8, Symbol, O::Load),
    /// `Name(…)`, with this many arguments from `b` on.
    New(u8, Symbol),
    Return,
    /// Prints this many values from `b` on.
    Print(u8),
}

/// Why a program was refused, or stopped.
pub struct Error {
    pub line: u32,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

#[cold]
pub fn fail<T>(line: u32, message: impl fmt::Display) -> Result<T> {
    Err(Error { line, message: message.to_string() })
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}
