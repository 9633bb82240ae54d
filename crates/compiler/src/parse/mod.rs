//! Turns source text into a tree that has no early errors and is shallow enough to recurse on.

mod depth;
mod redeclaration;
mod stack;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_diagnostics::OxcDiagnostic;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;

use crate::CompileError;
pub use stack::with_stack_for;

pub fn parse<'a>(allocator: &'a Allocator, source: &'a str) -> Result<&'a Program<'a>, CompileError> {
    // oxc knows a hashbang only at offset 0. A comment of the same length keeps every position.
    let source = match source.strip_prefix("\u{feff}#!") {
        Some(rest) => allocator.alloc_concat_strs_array(["\u{feff}//", rest]),
        None => source,
    };
    depth::check_parentheses(source)?;
    let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, source, SourceType::script()).with_options(options).parse();
    first_error(parsed.diagnostics.errors())?;
    let program = allocator.alloc(parsed.program);
    depth::check(program)?;
    let checked = SemanticBuilder::new().with_check_syntax_error(true).build(program);
    if checked.diagnostics.has_errors() {
        let allowed = redeclaration::allowed(program, checked.semantic.scoping());
        let spurious = |error: &OxcDiagnostic| {
            error.message.ends_with("has already been declared") && allowed.contains(&position(error))
        };
        first_error(checked.diagnostics.errors().filter(|error| !spurious(error)))?;
    }
    Ok(program)
}

fn position(error: &OxcDiagnostic) -> u32 {
    // Of two labels, such as a declaration and its duplicate, the later is the offender.
    let label = error.labels.iter().max_by_key(|label| (label.primary(), label.offset()));
    label.map_or(0, |label| label.offset())
}

fn first_error<'e>(errors: impl Iterator<Item = &'e OxcDiagnostic>) -> Result<(), CompileError> {
    match errors.min_by_key(|error| position(error)) {
        Some(error) => Err(CompileError::new(&*error.message, position(error))),
        None => Ok(()),
    }
}
