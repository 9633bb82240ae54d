//! One view of the several kinds of node that make a function.

use oxc_ast::ast::*;

/// A function, method or arrow function.
#[derive(Clone, Copy)]
pub struct Callable<'s, 'a> {
    pub start: u32,
    pub id: Option<&'s BindingIdentifier<'a>>,
    /// The name by which a function expression knows itself.
    pub own_name: Option<&'a str>,
    pub parameters: &'s FormalParameters<'a>,
    pub body: Body<'s, 'a>,
    pub arrow: bool,
    pub generator: bool,
    pub asynchronous: bool,
}

#[derive(Clone, Copy)]
pub enum Body<'s, 'a> {
    Block(&'s FunctionBody<'a>),
    Expression(&'s Expression<'a>),
}

impl<'s, 'a> From<&'s Function<'a>> for Callable<'s, 'a> {
    fn from(function: &'s Function<'a>) -> Self {
        Self {
            start: function.span.start,
            id: function.id.as_ref(),
            own_name: function.id.as_ref().filter(|_| function.is_expression()).map(|id| id.name.as_str()),
            parameters: &function.params,
            body: Body::Block(function.body.as_ref().expect("only TypeScript leaves a body out")),
            arrow: false,
            generator: function.generator,
            asynchronous: function.r#async,
        }
    }
}

impl<'s, 'a> From<&'s ArrowFunctionExpression<'a>> for Callable<'s, 'a> {
    fn from(arrow: &'s ArrowFunctionExpression<'a>) -> Self {
        Self {
            start: arrow.span.start,
            id: None,
            own_name: None,
            parameters: &arrow.params,
            body: match &arrow.body {
                ArrowFunctionBody::FunctionBody(body) => Body::Block(body),
                body => Body::Expression(body.to_expression()),
            },
            arrow: true,
            generator: false,
            asynchronous: arrow.r#async,
        }
    }
}

impl Callable<'_, '_> {
    /// Whether the parameters are plain names.
    pub fn has_simple_parameters(&self) -> bool {
        let plain = |it: &FormalParameter| it.initializer.is_none() && it.pattern.is_binding_identifier();
        self.parameters.rest.is_none() && self.parameters.items.iter().all(plain)
    }

    /// Whether the parameters have a default or a computed key, and so a scope apart from the body.
    pub fn has_parameter_expressions(&self) -> bool {
        self.parameters.items.iter().any(|it| it.initializer.is_some() || has_expression(&it.pattern))
            || self.parameters.rest.as_ref().is_some_and(|it| has_expression(&it.rest.argument))
    }
}

fn has_expression(pattern: &BindingPattern) -> bool {
    match pattern {
        BindingPattern::BindingIdentifier(_) => false,
        BindingPattern::AssignmentPattern(_) => true,
        BindingPattern::ObjectPattern(it) => {
            it.properties.iter().any(|it| it.computed || has_expression(&it.value))
        }
        BindingPattern::ArrayPattern(it) => it
            .elements
            .iter()
            .flatten()
            .chain(it.rest.as_ref().map(|rest| &rest.argument))
            .any(has_expression),
    }
}

/// The members of a class that one function initialises: those of an instance, or the static ones.
pub fn initialized<'s, 'a>(
    class: &'s Class<'a>,
    statics: bool,
) -> impl Iterator<Item = &'s ClassElement<'a>> {
    class.body.body.iter().filter(move |element| match element {
        ClassElement::MethodDefinition(it) => it.r#static == statics && it.key.is_private_identifier(),
        ClassElement::PropertyDefinition(it) => it.r#static == statics,
        ClassElement::StaticBlock(_) => statics,
        _ => false,
    })
}

/// The offset that identifies that function: one of the braces of the class.
pub fn initializer_start(class: &Class, statics: bool) -> u32 {
    if statics { class.body.span.end - 1 } else { class.body.span.start }
}

/// Whether `call` is a direct `eval`, provided that the name means the built-in function.
pub fn is_direct_eval(call: &CallExpression) -> bool {
    !call.optional && !call.arguments.is_empty() && call.callee.is_specific_id("eval")
}
