//! Refuses code that nests too deeply to recurse on.

use oxc_ast::ast::{AssignmentTarget, BindingPattern, Expression, Program, Statement};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use crate::CompileError;

/// How many statements, expressions and patterns may enclose one another.
pub const MAX_NESTING: u64 = 2_000;
/// The same for the links of `a + b + c`, `a.b().c()` and `else if`, which read as flat.
pub const MAX_LINKS: u64 = 100_000;

fn too_deep(position: u32) -> CompileError {
    CompileError::new("the code is nested too deeply", position)
}

/// Refuses, before parsing, parentheses that both nest too deeply and open like arrow parameters.
///
/// The parser reads each of those twice and keeps both trees, which takes quadratic time and memory.
/// Only it can recognise a regular expression, so this scan is an estimate.
pub fn check_parentheses(source: &str) -> Result<(), CompileError> {
    if source.bytes().filter(|&byte| byte == b'(').count() as u64 <= MAX_NESTING {
        return Ok(());
    }
    let (mut open, mut ambiguous) = (Vec::new(), 0);
    let mut rest = source;
    while let Some(at) =
        rest.bytes().position(|byte| matches!(byte, b'(' | b')' | b'"' | b'\'' | b'`' | b'/'))
    {
        let (token, after) = rest[at..].split_at(1);
        rest = match token {
            "(" => {
                let like_parameters = opens_like_parameters(after);
                open.push(like_parameters);
                ambiguous += u64::from(like_parameters);
                if ambiguous > MAX_NESTING {
                    return Err(too_deep((source.len() - after.len() - 1) as u32));
                }
                after
            }
            ")" => {
                ambiguous -= u64::from(open.pop() == Some(true));
                after
            }
            "/" if after.starts_with('/') => after.split_once('\n').map_or("", |(_, rest)| rest),
            "/" if after.starts_with('*') => after.split_once("*/").map_or("", |(_, rest)| rest),
            "/" => after,
            quote => past_string(after, quote.as_bytes()[0]),
        };
    }
    Ok(())
}

fn opens_like_parameters(inside: &str) -> bool {
    let after_name = inside
        .trim_start_matches(|it: char| it.is_alphanumeric() || it.is_whitespace() || it == '_' || it == '$');
    after_name.starts_with(['=', ',', '[', '{'])
}

/// What follows the string whose contents begin `text`. Only a template runs past a line's end.
fn past_string(text: &str, quote: u8) -> &str {
    let mut escaped = false;
    let end = text.bytes().position(|it| {
        let ends = !escaped && (it == quote || (it == b'\n' && quote != b'`'));
        escaped = !escaped && it == b'\\';
        ends
    });
    end.map_or("", |end| &text[end + 1..])
}

/// Refuses a tree that is deeper than the limits.
pub fn check(program: &Program) -> Result<(), CompileError> {
    // Each level starts at an offset of its own.
    if (program.source_text.len() as u64) < MAX_NESTING {
        return Ok(());
    }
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
            self.error.get_or_insert_with(|| too_deep(span.start));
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
