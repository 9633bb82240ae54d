//! Compiles JavaScript source text to register bytecode.
//!
//! A script goes through four stages:
//!
//! 1. `parse` builds the tree with oxc.
//! 2. `resolve` binds each name, decides which variables need a heap scope or a dead-zone check, and
//!    reports the early errors that are no matter of grammar.
//! 3. `generate` walks the tree once, choosing registers and instructions.
//! 4. `assemble` resolves labels, threads jumps and drops dead code.
//!
//! The language is that of ES2022 scripts, without BigInt and async iteration. Such syntax compiles to
//! code that throws a `SyntaxError` when it is reached; `generate/unsupported.rs` lists it.

#![forbid(unsafe_code)]

mod arenas;
mod assemble;
mod generate;
mod module;
mod parameters;
mod parse;
mod resolve;
mod strings;
mod syntax;

use hidden_class_bytecode::{EvalSite, Script};
pub use module::compile_module;
pub use parameters::parameter_names;

/// Why a source text was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct CompileError {
    /// What is wrong.
    pub message: String,
    /// Byte offset in the source.
    pub position: u32,
}

impl CompileError {
    fn new(message: impl Into<String>, position: u32) -> Self {
        Self { message: message.into(), position }
    }
}

/// What a source text is meant to be.
#[derive(Clone, Copy, Debug)]
pub enum Goal<'a> {
    /// A script.
    Script,
    /// The code of an indirect `eval`.
    IndirectEval,
    /// The code of the direct `eval` at this site of this verified script.
    DirectEval(&'a Script, EvalSite),
    /// One function expression in parentheses, put together by the `Function` constructor. Neither
    /// its parameters nor its body may reach into the other, and it does not bind its own name.
    Function {
        /// The byte offset of the brace that opens its body.
        body: usize,
    },
}

/// Compiles a script.
///
/// The work moves to a short-lived thread if the caller's stack might be too small for the source.
///
/// ```
/// let script = hidden_class_compiler::compile("function twice(x) { return x + x }").unwrap();
/// assert_eq!(script.functions[1].body.code.len(), 2);
///
/// let error = hidden_class_compiler::compile("let a; let a;").unwrap_err();
/// assert_eq!(error.position, 11);
/// ```
///
/// # Errors
///
/// Fails on a syntax error, and on code that exceeds a limit: 2,000 levels of nesting, 100,000 links
/// in a chain such as `a + b + …`, or 65,535 registers, arguments or captured variables of one scope.
pub fn compile(source: &str) -> Result<Script, CompileError> {
    compile_as(source, Goal::Script)
}

/// Like [`compile`], for any kind of source.
///
/// # Errors
///
/// As for [`compile`].
pub fn compile_as(source: &str, goal: Goal<'_>) -> Result<Script, CompileError> {
    if u32::try_from(source.len()).is_err() {
        return Err(CompileError::new("the source is 4 GiB or longer", 0));
    }
    parse::with_stack_for(source, || {
        arenas::with_arenas(|tree, scratch| {
            let program = parse::parse(tree, source, goal)?;
            let mut bindings = resolve::resolve(scratch, program, goal)?;
            let outline = std::mem::take(&mut bindings.outline);
            generate::script(program, &bindings, outline)
        })
    })
}
