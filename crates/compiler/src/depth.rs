//! Keeps every stage within its native stack.
//!
//! The parser recurses without a limit, so it gets a stack that would hold it even if every token
//! that can nest did. That is address space: only the pages that it reaches cost memory. Its tree is
//! then refused if it is too deep, which bounds the recursion of the later stages.

use std::{panic, thread};

use oxc_ast::ast::{AssignmentTarget, BindingPattern, Expression, Program, Statement};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use crate::CompileError;

/// How many statements, expressions and patterns may enclose one another.
const MAX_NESTING: u64 = 2_000;
/// The same for the links of `a + b + c`, `a.b().c()` and `else if`, which read as flat.
const MAX_LINKS: u64 = 100_000;

/// Stack use below is in these units, with twofold room or more. Unoptimised frames are larger.
const UNIT: u64 = if cfg!(debug_assertions) { 2048 } else { 512 };
const BASE_UNITS: u64 = 128;
/// The parser descends through the whole expression grammar at a bracket or keyword.
const PARSE_OPENER_UNITS: u64 = 6;
const PARSE_OPERATOR_UNITS: u64 = 2;
const WALK_NESTING_UNITS: u64 = 8;
const WALK_LINK_UNITS: u64 = 3;
/// Bounds the memory that a source of nothing but brackets can make the parser touch.
const MAX_STACK: u64 = 8 << 30;

/// Runs `compile` on a stack that is large enough for `source`.
pub fn with_stack_for<T: Send>(
    source: &str,
    compile: impl FnOnce() -> Result<T, CompileError> + Send,
) -> Result<T, CompileError> {
    let too_large = || CompileError::new("the source is too large to compile", 0);
    let size = Some(stack_bound(source)).filter(|&size| size <= MAX_STACK);
    let size = size.and_then(|size| usize::try_from(size).ok()).ok_or_else(too_large)?;
    if stacker::remaining_stack().is_some_and(|remaining| remaining >= size) {
        return compile();
    }
    // Unlike a stack switch, a thread reports a stack that cannot be mapped.
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(size).spawn_scoped(scope, compile);
        thread.map_err(|_| too_large())?.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// Counts inside strings and comments too: only the parser can tell where those end.
fn stack_bound(source: &str) -> u64 {
    let (mut openers, mut operators, mut dots) = (0, 0, 0);
    for byte in source.bytes() {
        match byte {
            b'(' | b'[' | b'{' | b'@' => openers += 1,
            b'!' | b'~' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' => operators += 1,
            b'<' | b'>' | b'=' | b'?' | b':' | b'#' => operators += 1,
            b'.' | b'`' => dots += 1,
            // A keyword may hide behind an escape.
            b'\\' => openers += 1,
            _ => {}
        }
    }
    for word in source.as_bytes().split(|byte| !byte.is_ascii_lowercase()) {
        match word {
            b"new" | b"do" | b"class" | b"yield" | b"await" | b"export" => openers += 1,
            b"typeof" | b"void" | b"delete" | b"in" | b"instanceof" => operators += 1,
            _ => {}
        }
    }
    let parse = openers * PARSE_OPENER_UNITS + operators * PARSE_OPERATOR_UNITS;
    let nodes = openers + operators + dots;
    let walk = nodes.min(MAX_NESTING) * WALK_NESTING_UNITS + nodes.min(MAX_LINKS) * WALK_LINK_UNITS;
    (BASE_UNITS + parse.max(walk)) * UNIT
}

/// Refuses a tree that is deeper than the limits.
pub fn check(program: &Program) -> Result<(), CompileError> {
    let mut gauge = Gauge::default();
    gauge.visit_program(program);
    gauge.error.map_or(Ok(()), Err)
}

#[derive(Default)]
struct Gauge {
    nesting: u64,
    links: u64,
    /// Where the parent node and its `else` branch start. A child that starts there is a link.
    link_starts: [Option<u32>; 2],
    error: Option<CompileError>,
}

impl Gauge {
    fn descend(&mut self, span: Span, alternate: Option<Span>, walk: impl FnOnce(&mut Self)) {
        let outer = (self.nesting, self.links, self.link_starts);
        if self.link_starts.contains(&Some(span.start)) {
            self.links += 1;
        } else {
            self.nesting += 1;
        }
        if self.nesting > MAX_NESTING {
            self.error.get_or_insert_with(|| CompileError::new("the code is nested too deeply", span.start));
        } else if self.links > MAX_LINKS {
            self.error.get_or_insert_with(|| CompileError::new("the chain is too long", span.start));
        } else {
            self.link_starts = [Some(span.start), alternate.map(|span| span.start)];
            walk(self);
        }
        (self.nesting, self.links, self.link_starts) = outer;
    }
}

impl<'a> Visit<'a> for Gauge {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        let alternate = match statement {
            Statement::IfStatement(it) => match &it.alternate {
                Some(Statement::IfStatement(next)) => Some(next.span),
                _ => None,
            },
            _ => None,
        };
        self.descend(statement.span(), alternate, |gauge| walk::walk_statement(gauge, statement));
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        let alternate = match expression {
            Expression::ConditionalExpression(it) => match &it.alternate {
                Expression::ConditionalExpression(next) => Some(next.span),
                _ => None,
            },
            _ => None,
        };
        self.descend(expression.span(), alternate, |gauge| walk::walk_expression(gauge, expression));
    }

    fn visit_binding_pattern(&mut self, pattern: &BindingPattern<'a>) {
        self.descend(pattern.span(), None, |gauge| walk::walk_binding_pattern(gauge, pattern));
    }

    fn visit_assignment_target(&mut self, target: &AssignmentTarget<'a>) {
        self.descend(target.span(), None, |gauge| walk::walk_assignment_target(gauge, target));
    }
}
