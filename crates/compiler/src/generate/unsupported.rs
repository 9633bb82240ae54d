//! The syntax that parses but has no code yet. It throws a `SyntaxError` when it is reached.
//!
//! Each feature is named with its verb, ready for "… not supported".

use hidden_class_bytecode::{ErrorType, Register};
use oxc_ast::ast::*;

use super::Generator;

pub const DESTRUCTURING: &str = "destructuring is";
pub const PRIVATE_NAMES: &str = "private names are";
const SPREAD: &str = "spread syntax is";
const GENERATORS: &str = "generators are";
const ASYNC: &str = "async functions are";
const EXPONENTIATION: &str = "exponentiation is";
const MODULES: &str = "modules are";
const OTHER: &str = "this syntax is";

impl Generator<'_, '_> {
    /// Throws, and returns a register for the dead code that follows to use.
    pub(super) fn unsupported(&mut self, position: u32, feature: &str) -> Register {
        self.throw_error(position, ErrorType::Syntax, &format!("{feature} not supported"));
        self.temporary()
    }
}

/// What keeps a variety of a supported kind of expression from compiling.
pub fn in_expression(expression: &Expression) -> Option<&'static str> {
    let spreads = |arguments: &[Argument]| arguments.iter().any(Argument::is_spread).then_some(SPREAD);
    match expression {
        Expression::ArrayExpression(it) => it.elements.iter().any(|it| it.is_spread()).then_some(SPREAD),
        Expression::ObjectExpression(it) => it.properties.iter().any(|it| it.is_spread()).then_some(SPREAD),
        Expression::CallExpression(it) => spreads(&it.arguments),
        Expression::NewExpression(it) => spreads(&it.arguments),
        Expression::BinaryExpression(it) if it.operator == BinaryOperator::Exponential => {
            Some(EXPONENTIATION)
        }
        Expression::AssignmentExpression(it) if it.operator.is_logical() => Some("logical assignment is"),
        Expression::AssignmentExpression(it) if it.operator == AssignmentOperator::Exponential => {
            Some(EXPONENTIATION)
        }
        _ => None,
    }
}

/// The feature that an unsupported kind of expression belongs to.
pub fn expression_kind(expression: &Expression) -> &'static str {
    match expression {
        Expression::RegExpLiteral(_) => "regular expressions are",
        Expression::BigIntLiteral(_) => "BigInt is",
        Expression::TemplateLiteral(_) | Expression::TaggedTemplateExpression(_) => "template literals are",
        Expression::ArrowFunctionExpression(_) => "arrow functions are",
        Expression::AwaitExpression(_) => ASYNC,
        Expression::YieldExpression(_) => GENERATORS,
        Expression::ChainExpression(_) => "optional chaining is",
        Expression::ImportExpression(_) | Expression::ImportMeta(_) => MODULES,
        Expression::PrivateInExpression(_) => PRIVATE_NAMES,
        _ => OTHER,
    }
}

/// The feature that an unsupported kind of statement belongs to.
pub fn statement_kind(statement: &Statement) -> &'static str {
    match statement {
        Statement::WithStatement(_) => "with is",
        Statement::ForOfStatement(_) => "for-of is",
        _ if statement.is_module_declaration() => MODULES,
        _ => OTHER,
    }
}

pub fn in_declaration(declaration: &VariableDeclaration) -> Option<&'static str> {
    declaration.kind.is_using().then_some("using declarations are")
}

/// What keeps a function from being called. It can still be made.
pub fn in_function(function: &Function) -> Option<&'static str> {
    let parameters = &function.params;
    if function.r#async {
        Some(ASYNC)
    } else if function.generator {
        Some(GENERATORS)
    } else if parameters.items.iter().any(|item| !item.pattern.is_binding_identifier()) {
        Some(DESTRUCTURING)
    } else if parameters.items.iter().any(|item| item.initializer.is_some()) {
        Some("default parameters are")
    } else {
        parameters.rest.as_ref().map(|_| "rest parameters are")
    }
}

pub fn in_class(class: &Class) -> Option<&'static str> {
    const DECORATORS: &str = "decorators are";
    if !class.decorators.is_empty() {
        return Some(DECORATORS);
    }
    class.body.body.iter().find_map(|element| match element {
        ClassElement::MethodDefinition(it) if it.key.is_private_identifier() => Some(PRIVATE_NAMES),
        ClassElement::MethodDefinition(it) => (!it.decorators.is_empty()).then_some(DECORATORS),
        ClassElement::StaticBlock(_) => Some("static blocks are"),
        _ => Some("class fields are"),
    })
}
