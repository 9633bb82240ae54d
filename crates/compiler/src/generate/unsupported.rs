//! The syntax that parses but is outside the language. It throws a `SyntaxError` when it is reached.
//!
//! Each feature is named with its verb, ready for "… not supported".

use hidden_class_bytecode::{ErrorType, Register};
use oxc_ast::ast::*;

use super::Generator;

pub const ASYNC_ITERATION: &str = "async iteration is";
const MODULES: &str = "modules are";
const OTHER: &str = "this syntax is";

impl Generator<'_, '_> {
    /// Throws, and returns a register for the dead code that follows to use.
    pub(super) fn unsupported(&mut self, position: u32, feature: &str) -> Register {
        self.throw_error(position, ErrorType::Syntax, &format!("{feature} not supported"));
        self.temporary()
    }
}

/// The feature that an unsupported kind of expression belongs to.
pub fn expression_kind(expression: &Expression) -> &'static str {
    match expression {
        Expression::BigIntLiteral(_) => "BigInt is",
        Expression::ImportExpression(_) | Expression::ImportMeta(_) => MODULES,
        _ => OTHER,
    }
}

/// The feature that an unsupported kind of statement belongs to.
pub fn statement_kind(statement: &Statement) -> &'static str {
    if statement.is_module_declaration() { MODULES } else { OTHER }
}

pub fn in_declaration(declaration: &VariableDeclaration) -> Option<&'static str> {
    declaration.kind.is_using().then_some("using declarations are")
}

pub fn in_class(class: &Class) -> Option<&'static str> {
    let decorated = |element: &ClassElement| match element {
        ClassElement::MethodDefinition(it) => !it.decorators.is_empty(),
        ClassElement::PropertyDefinition(it) => !it.decorators.is_empty(),
        element => !element.is_static_block(),
    };
    (!class.decorators.is_empty() || class.body.body.iter().any(decorated)).then_some("decorators are")
}
