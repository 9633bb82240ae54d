//! Turns source text into a tree that has no early errors and is shallow enough to recurse on.

mod depth;
mod redeclaration;
mod stack;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Expression, Program, Statement};
use oxc_diagnostics::OxcDiagnostic;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::{SourceType, Span};

use crate::{CompileError, Goal};
pub use stack::with_stack_for;

/// The errors that depend on the code around a direct `eval`, by how their messages begin. oxc cannot
/// be told of that code, so the resolver looks for these itself.
const CONTEXTUAL: [&str; 5] = [
    "Unexpected new.target",
    "Super calls are not permitted",
    "'super' can only be referenced",
    "Private identifier '#",
    "Private field '#",
];

pub fn parse<'a>(
    allocator: &'a Allocator,
    source: &'a str,
    goal: Goal,
) -> Result<&'a Program<'a>, CompileError> {
    // oxc knows a hashbang only at offset 0. A comment of the same length keeps every position.
    let source = match source.strip_prefix("\u{feff}#!") {
        Some(rest) => allocator.alloc_concat_strs_array(["\u{feff}//", rest]),
        None => source,
    };
    depth::check_parentheses(source)?;
    let options =
        ParseOptions { preserve_parens: false, parse_regular_expression: true, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, source, SourceType::script()).with_options(options).parse();
    let applies = |error: &&OxcDiagnostic| {
        !matches!(goal, Goal::DirectEval(..))
            || error.message.ends_with("in property names")
            || !CONTEXTUAL.iter().any(|start| error.message.starts_with(start))
    };
    first_error(parsed.diagnostics.errors().filter(|error| parsed.panicked || applies(error)))?;
    let program = allocator.alloc(parsed.program);
    match goal {
        Goal::DirectEval(script, site) if script.evals[site.0 as usize].strict => {
            make_strict(allocator, program)
        }
        Goal::Function { body } => check_function(program, body)?,
        _ => {}
    }
    depth::check(program)?;
    let checked = SemanticBuilder::new().with_check_syntax_error(true).build(program);
    if checked.diagnostics.has_errors() {
        let allowed = redeclaration::allowed(program, checked.semantic.scoping());
        let spurious = |error: &OxcDiagnostic| {
            error.message.ends_with("has already been declared") && allowed.contains(&position(error))
        };
        first_error(checked.diagnostics.errors().filter(applies).filter(|error| !spurious(error)))?;
    }
    Ok(program)
}

/// Adds a directive that takes up no source.
fn make_strict<'a>(allocator: &'a Allocator, program: &mut Program<'a>) {
    let mut donor = Parser::new(allocator, "'use strict'", SourceType::script()).parse().program;
    for mut directive in donor.directives.drain(..) {
        (directive.span, directive.expression.span) = (Span::default(), Span::default());
        program.directives.insert(0, directive);
    }
}

/// Checks that the source is one function whose body starts at `body`, and takes its name away.
fn check_function(program: &mut Program, body: usize) -> Result<(), CompileError> {
    let whole = Span::new(body as u32, program.source_text.len() as u32 - 1);
    if let [Statement::ExpressionStatement(statement)] = &mut program.body[..]
        && let Expression::FunctionExpression(function) = &mut statement.expression
        && function.body.as_ref().is_some_and(|body| body.span == whole)
    {
        function.id = None;
        return Ok(());
    }
    Err(CompileError::new("the parameters and the body of a function must each be complete", whole.start))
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
