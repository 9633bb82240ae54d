//! The register bytecode of `hcjs`: plain data that knows neither the parser nor the heap.
//!
//! A [`Script`] is a list of [`Function`]s over one pool of strings. It holds no cache and no shape
//! id: a VM makes those when it first calls a function, so many VMs can share one script.

mod disassemble;
mod environment;
mod function;
mod instruction;
mod operand;
mod outline;
mod program;
mod uses;
mod verify;

pub use environment::{BindingKind, Environment, EvalContext, Implicit, ScopeRole};
pub use function::{
    Body, Declaration, DeclarationKind, Function, FunctionKind, Handler, Script, Span, TemplatePart, Text,
};
pub use instruction::Instruction;
pub use operand::*;
pub use outline::{Class, ClassMember, MemberKind, Outline};
pub use program::Program;
pub use uses::Use;
pub use verify::{Defect, VerifyError, array_index, innermost_handlers};
