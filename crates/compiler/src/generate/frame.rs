//! Allocates registers, as a stack.

use hidden_class_bytecode::{Instruction, Register, Window};
use oxc_span::Span;

use super::Generator;
use crate::resolve::VariableId;

/// Room for this many registers saves most frames from growing.
const USUAL_SIZE: usize = 32;

/// Where the value of an expression is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// In any register, which is only to be read. Temporaries may be left allocated.
    Anywhere,
    Into(Register),
    Discard,
}

/// What a register is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It belongs to one expression, which may keep partial results in it.
    Temporary,
    Variable(VariableId),
    /// Something else that outlives an expression, such as `this` or a scope.
    Reserved,
}

/// The register `offset` above `first`. It saturates only in a function that has been refused.
pub fn above(first: Register, offset: u16) -> Register {
    Register(first.0.saturating_add(offset))
}

/// A height of the register stack, to return to.
#[derive(Clone, Copy)]
pub struct Mark(usize);

pub struct Frame {
    roles: Vec<Role>,
    size: u16,
}

impl Frame {
    pub fn new() -> Self {
        let size = Register::FIRST_PARAMETER.0;
        let mut roles = Vec::with_capacity(USUAL_SIZE);
        roles.resize(size.into(), Role::Reserved);
        Self { roles, size }
    }

    pub fn size(&self) -> u16 {
        self.size
    }

    /// The number of registers in use.
    pub fn height(&self) -> u16 {
        self.roles.len().try_into().unwrap_or(u16::MAX)
    }

    pub fn mark(&self) -> Mark {
        Mark(self.roles.len())
    }

    pub fn release(&mut self, mark: Mark) {
        self.roles.truncate(mark.0);
    }

    pub fn role(&self, register: Register) -> Role {
        self.roles.get(usize::from(register.0)).copied().unwrap_or(Role::Temporary)
    }

    pub fn set_role(&mut self, register: Register, role: Role) {
        self.roles[usize::from(register.0)] = role;
    }
}

impl Generator<'_, '_> {
    pub(super) fn allocate(&mut self, role: Role) -> Register {
        self.frame.roles.push(role);
        let len = u16::try_from(self.frame.roles.len()).unwrap_or_else(|_| {
            self.refuse(self.asm.position, "the function needs too many registers");
            u16::MAX
        });
        self.frame.size = self.frame.size.max(len);
        Register(len - 1)
    }

    pub(super) fn temporary(&mut self) -> Register {
        self.allocate(Role::Temporary)
    }

    /// Allocates `count` registers in a row, and returns the first.
    pub(super) fn allocate_row(&mut self, count: usize, role: Role) -> Register {
        let first = Register(self.frame.height());
        (0..count).for_each(|_| _ = self.allocate(role));
        first
    }

    /// Allocates a call's header, callee and receiver. Its arguments are the next temporaries.
    pub(super) fn open_window(&mut self) -> (Window, Register, Register) {
        for _ in 0..Window::HEADER {
            self.temporary();
        }
        let (callee, receiver) = (self.temporary(), self.temporary());
        (Window(callee.0), callee, receiver)
    }

    /// A register for the one instruction that gives an expression its value.
    pub(super) fn destination(&mut self, output: Output) -> Register {
        if let Output::Into(register) = output { register } else { self.temporary() }
    }

    /// Like `destination`, once the operands above `mark` are needed by that instruction alone.
    pub(super) fn destination_over(&mut self, mark: Mark, output: Output) -> Register {
        self.frame.release(mark);
        self.destination(output)
    }

    /// A register for a value that is built in steps, or that may yet be abandoned by a throw.
    pub(super) fn scratch(&mut self, output: Output) -> Register {
        match self.tentative(output) {
            Output::Into(register) => register,
            _ => self.temporary(),
        }
    }

    /// `output` as far as it suits a value that more code follows: never a variable, never nowhere.
    pub(super) fn tentative(&self, output: Output) -> Output {
        match output {
            Output::Into(register) if self.frame.role(register) == Role::Temporary => output,
            _ => Output::Anywhere,
        }
    }

    /// Copies `src` if it is a variable that the code in `later` assigns.
    pub(super) fn preserve(&mut self, src: Register, later: Span) -> Register {
        match self.frame.role(src) {
            Role::Variable(variable) if self.bindings[variable].is_assigned_in(later) => {
                let dst = self.temporary();
                self.copy(dst, src);
                dst
            }
            _ => src,
        }
    }

    pub(super) fn copy(&mut self, dst: Register, src: Register) {
        if dst != src {
            self.emit(Instruction::Move { dst, src });
        }
    }
}
