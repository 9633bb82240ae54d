//! The register bytecode of `hcjs`: plain data that knows neither the parser nor the heap.
//!
//! A [`Script`] is a list of [`Function`]s over one pool of strings. It holds no cache and no shape
//! id: a VM makes those when it first calls a function, so many VMs can share one script.

mod disassemble;
mod environment;
mod function;
mod instruction;
mod operand;
mod verify;

pub use environment::{BindingKind, Environment, EvalContext, Implicit, ScopeRole};
pub use function::{
    Declaration, DeclarationKind, Function, FunctionKind, Handler, Script, Span, TemplatePart, Text,
};
pub use instruction::Instruction;
pub use operand::*;
pub use verify::{Defect, VerifyError, array_index};
