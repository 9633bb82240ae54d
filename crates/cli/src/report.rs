//! The wording of failures. Any text of the user's is escaped.

use std::fmt::Display;
use std::io;
use std::path::Path;

use hidden_class_vm::explain::Printable;
use hidden_class_vm::modules::Error;

pub fn of(error: Error) -> String {
    match error {
        Error::Syntax { .. } => hidden_class_vm::Error::from(error).to_string(),
        _ => format!("hcjs: {error}"),
    }
}

/// Like `of`, and names the assembly.
pub fn of_assembly(path: &Path, error: Error) -> String {
    match error {
        Error::Syntax { .. } | Error::Read { .. } => of(error),
        _ => format!("hcjs: {}: {error}", Printable(&path.to_string_lossy())),
    }
}

pub fn of_output(error: io::Error) -> String {
    format!("hcjs: cannot write the output: {error}")
}

pub fn cannot_write(path: &Path, cause: &dyn Display) -> String {
    format!("hcjs: cannot write {}: {cause}", Printable(&path.to_string_lossy()))
}
