//! Turns source text into a tree that has no early errors and is shallow enough to recurse on.

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_diagnostics::Diagnostics;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;

use crate::{CompileError, depth};

pub fn parse<'a>(allocator: &'a Allocator, source: &'a str) -> Result<&'a Program<'a>, CompileError> {
    // oxc knows a hashbang only at offset 0. A comment of the same length keeps every position.
    let source = match source.strip_prefix("\u{feff}#!") {
        Some(rest) => allocator.alloc_concat_strs_array(["\u{feff}//", rest]),
        None => source,
    };
    let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, source, SourceType::script()).with_options(options).parse();
    first_error(&parsed.diagnostics)?;
    let program = allocator.alloc(parsed.program);
    depth::check(program)?;
    first_error(&SemanticBuilder::new().with_check_syntax_error(true).build(program).diagnostics)?;
    Ok(program)
}

fn first_error(diagnostics: &Diagnostics) -> Result<(), CompileError> {
    let located = diagnostics.errors().map(|error| {
        // Of two labels, such as a declaration and its duplicate, the later is the offender.
        let label = error.labels.iter().max_by_key(|label| (label.primary(), label.offset()));
        (label.map_or(0, |label| label.offset()), error)
    });
    match located.min_by_key(|&(position, _)| position) {
        Some((position, error)) => Err(CompileError::new(&*error.message, position)),
        None => Ok(()),
    }
}
