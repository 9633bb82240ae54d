//! Why a module cannot be had.

use std::io;
use std::sync::Arc;

use hidden_class_bytecode::VerifyError;
use hidden_class_compiler::CompileError;

/// Why a module or an assembly cannot be found, read or written. Names are shown quoted and escaped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("cannot find the module {specifier:?}, which {from:?} requires")]
    NotFound { specifier: String, from: String },
    #[error("cannot read {}: {cause}", name.escape_debug())]
    Read { name: String, cause: io::Error },
    #[error("cannot write {}: {cause}", name.escape_debug())]
    Write { name: String, cause: io::Error },
    #[error("{} exists and is no assembly, so it is left alone", .0.escape_debug())]
    WouldOverwrite(String),
    #[error("{error}")]
    Syntax { name: String, text: Arc<str>, error: CompileError },
    #[error("the file is no assembly")]
    NoAssembly,
    #[error("the assembly has format {0}, which only a newer hcjs can read")]
    Newer(u32),
    #[error("the assembly is truncated")]
    Truncated,
    #[error("the assembly is damaged: {0}")]
    Damaged(String),
    #[error("the part {part:?} of the assembly, with {module:?}, cannot be read: {cause}")]
    MissingPart { part: String, module: String, cause: io::Error },
    #[error("the bytecode of {name:?} is invalid: {error}")]
    Invalid { name: String, error: VerifyError },
}
