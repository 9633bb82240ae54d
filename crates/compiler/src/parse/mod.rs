//! Turns source text into a tree. It may yet have early errors, or be too deep to recurse on.

mod parentheses;
mod stack;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Expression, Program, Statement};
use oxc_diagnostics::OxcDiagnostic;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{SourceType, Span};

use crate::{CompileError, Goal};
pub use stack::with_stack_for;

/// How many statements, expressions and patterns may enclose one another.
pub const MAX_NESTING: u32 = 2_000;
/// The same for the links of `a + b + c`, `a.b().c()` and `else if`, which read as flat.
pub const MAX_LINKS: u32 = 100_000;
pub const TOO_DEEP: &str = "the code is nested too deeply";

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
    parentheses::check(source)?;
    let options =
        ParseOptions { preserve_parens: false, parse_regular_expression: true, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, source, SourceType::script()).with_options(options).parse();
    // The parser cannot be told of the function around a direct `eval`, so that is left to the resolver.
    let applies = |error: &&OxcDiagnostic| {
        parsed.panicked
            || !(matches!(goal, Goal::DirectEval(..)) && error.message.starts_with("Unexpected new.target"))
    };
    if let Some(error) = parsed.diagnostics.errors().filter(applies).min_by_key(|error| position(error)) {
        return Err(CompileError::new(&*error.message, position(error)));
    }
    let program = allocator.alloc(parsed.program);
    match goal {
        Goal::DirectEval(script, site) if script.evals[site.0 as usize].strict => {
            make_strict(allocator, program)
        }
        Goal::Function { body } => check_function(program, body)?,
        _ => {}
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
