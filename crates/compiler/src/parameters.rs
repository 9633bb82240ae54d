//! The names of a function's parameters, for reflection. Bytecode keeps only their number.

use oxc_allocator::Allocator;
use oxc_ast::ast::{Expression, FormalParameters, ObjectPropertyKind};
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType};

use crate::parse::with_stack_for;

/// The parameters of the function, method or arrow whose source is `text`, as written but without their
/// defaults. `text` is part of a script that has been compiled, and so is known not to nest too deeply.
///
/// ```
/// let names = hidden_class_compiler::parameter_names("plus(other, times = 1, ...rest) {}");
/// assert_eq!(names, ["other", "times", "...rest"]);
/// ```
pub fn parameter_names(text: &str) -> Vec<String> {
    let names_in = |source: &str| {
        let allocator = Allocator::default();
        let expression = Parser::new(&allocator, source, SourceType::script()).parse_expression().ok()?;
        let parameters = parameters(&expression)?;
        let spans = parameters.items.iter().map(|parameter| parameter.pattern.span());
        let spans = spans.chain(parameters.rest.as_ref().map(|rest| rest.span));
        Some(spans.map(|span| span.source_text(source).to_owned()).collect())
    };
    let names = with_stack_for(text, || Ok(names_in(&format!("{{{text}}}")).or_else(|| names_in(text))));
    names.ok().flatten().unwrap_or_default()
}

fn parameters<'e, 'a>(expression: &'e Expression<'a>) -> Option<&'e FormalParameters<'a>> {
    match expression {
        Expression::FunctionExpression(function) => Some(&function.params),
        Expression::ArrowFunctionExpression(arrow) => Some(&arrow.params),
        Expression::ObjectExpression(object) => match object.properties.first()? {
            ObjectPropertyKind::ObjectProperty(method) => parameters(&method.value),
            ObjectPropertyKind::SpreadProperty(_) => None,
        },
        _ => None,
    }
}
