//! The early errors that the parser leaves open, and that concern neither scopes nor labels.

use foldhash::HashMap;
use hidden_class_bytecode::ScopeRole;
use oxc_ast::ast::*;
use oxc_ecmascript::{BoundNames, PropName};
use oxc_span::GetSpan;

use super::hoist::{Declared, declared_function};
use super::resolver::Resolver;

impl<'a> Resolver<'a> {
    /// Checks an identifier or a label.
    pub fn check_name(&mut self, name: &str, position: u32) {
        if self.strict
            && let "implements" | "interface" | "let" | "package" | "private" | "protected" | "public"
            | "static" | "yield" = name
        {
            self.refuse(position, format_args!("The keyword '{name}' is reserved"));
        }
    }

    /// Checks an identifier that is declared or assigned.
    pub fn check_target(&mut self, Declared { name, position }: Declared) {
        self.check_name(name, position);
        if self.strict && matches!(name, "eval" | "arguments") {
            self.refuse(position, format_args!("Cannot assign to '{name}' in strict mode"));
        }
    }

    /// Checks what a statement may have as its parts.
    pub fn check_statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::IfStatement(it) => {
                self.check_body(&it.consequent, true);
                it.alternate.iter().for_each(|alternate| self.check_body(alternate, true));
            }
            Statement::LabeledStatement(it) if matches!(it.body, Statement::FunctionDeclaration(_)) => {
                self.check_body(&it.body, true);
            }
            Statement::WhileStatement(it) => self.check_body(&it.body, false),
            Statement::DoWhileStatement(it) => self.check_body(&it.body, false),
            Statement::ForStatement(it) => self.check_body(&it.body, false),
            Statement::ForInStatement(it) => {
                self.check_head(&it.left, "for-in", !self.strict);
                self.check_body(&it.body, false);
            }
            Statement::ForOfStatement(it) => {
                if it.r#await {
                    self.check_suspension(it.span.start, "for await");
                }
                self.check_head(&it.left, "for-of", false);
                self.check_body(&it.body, false);
            }
            Statement::WithStatement(it) => {
                if self.strict {
                    self.refuse(it.span.start, "'with' statements are not allowed in strict mode");
                }
                self.check_body(&it.body, false);
            }
            _ if statement.is_module_declaration() => {
                let keyword =
                    if let Statement::ImportDeclaration(_) = statement { "import" } else { "export" };
                self.refuse(
                    statement.span().start,
                    format_args!("Cannot use {keyword} statement outside a module"),
                );
            }
            _ => {}
        }
    }

    /// Annex B lets sloppy code have a function as the body of an `if` or a label.
    fn check_body(&mut self, body: &Statement, by_annex_b: bool) {
        let is_allowed = by_annex_b && !self.strict && matches!(body, Statement::FunctionDeclaration(_));
        if let Some((function, _)) = declared_function(body).filter(|_| !is_allowed) {
            self.refuse(function.span.start, "Invalid function declaration");
        }
    }

    /// Annex B lets sloppy code have `for (var a = 0 in b)`.
    fn check_head(&mut self, left: &ForStatementLeft, kind: &str, by_annex_b: bool) {
        let ForStatementLeft::VariableDeclaration(declaration) = left else { return };
        let is_allowed = |it: &VariableDeclarator| {
            by_annex_b && declaration.kind.is_var() && it.id.is_binding_identifier()
        };
        if declaration.declarations.iter().any(|it| it.init.is_some() && !is_allowed(it)) {
            let complaint = format_args!("{kind} loop variable declaration may not have an initializer");
            self.refuse(declaration.span.start, complaint);
        }
    }

    pub fn check_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        let start = declaration.span.start;
        if declaration.kind.is_using() && self.bindings[self.scope].role == ScopeRole::Global {
            self.refuse(start, "'using' declarations are not allowed at the top level of a script");
        } else if declaration.kind.is_await() {
            self.check_suspension(start, "await using");
        }
        declaration.bound_names(&mut |id| {
            if declaration.kind.is_var() {
                self.check_target(id.into());
                self.check_var(id.into());
            } else if id.name == "let" {
                self.refuse(id.span.start, "'let' cannot be the name of a lexical variable");
            }
        });
    }

    /// Checks an `await` or a `yield`, which the parser has found to be a keyword here.
    pub fn check_suspension(&mut self, position: u32, keyword: &str) {
        if self.current().in_parameters {
            self.refuse(position, format_args!("'{keyword}' is not allowed in parameters"));
        } else if self.current().origin.in_initializer {
            self.refuse(
                position,
                format_args!("'{keyword}' is not allowed in a class field or static block"),
            );
        }
    }

    pub fn check_delete(&mut self, operand: &Expression) {
        let complaint = match operand {
            Expression::Identifier(_) if self.strict => "Delete of an unqualified identifier in strict mode",
            Expression::PrivateFieldExpression(_) => "Private fields cannot be deleted",
            Expression::ChainExpression(it)
                if matches!(it.expression, ChainElement::PrivateFieldExpression(_)) =>
            {
                "Private fields cannot be deleted"
            }
            _ => return,
        };
        self.refuse(operand.span().start, complaint);
    }

    pub fn check_number(&mut self, literal: &NumericLiteral) {
        if self.strict && matches!(literal.span.source_text(self.source).as_bytes(), [b'0', b'0'..=b'9', ..])
        {
            self.refuse(literal.span.start, "Numbers with a leading zero are not allowed in strict mode");
        }
    }

    pub fn check_string(&mut self, literal: &StringLiteral) {
        let mut rest = if self.strict { literal.span.source_text(self.source) } else { return }.as_bytes();
        while let Some(at) = rest.iter().position(|&byte| byte == b'\\') {
            if let [b'0', b'0'..=b'9', ..] | [b'1'..=b'9', ..] = rest[at + 1..] {
                let complaint = r"Octal escapes, \8 and \9 are not allowed in strict mode";
                return self.refuse(literal.span.start, complaint);
            }
            rest = &rest[at + 2..];
        }
    }

    pub fn check_directives(&mut self, directives: &[Directive], has_simple_parameters: bool) {
        for directive in directives {
            self.check_string(&directive.expression);
            if !has_simple_parameters && directive.is_use_strict() {
                let complaint = "Illegal 'use strict' directive in function with non-simple parameter list";
                self.refuse(directive.span.start, complaint);
            }
        }
    }

    pub fn check_object(&mut self, object: &ObjectExpression) {
        let mut prototypes =
            object.properties.iter().filter_map(ObjectPropertyKind::as_property).filter(|it| {
                !(it.computed || it.shorthand || it.method || it.kind.is_accessor())
                    && it.key.prop_name().is_some_and(|(name, _)| name == "__proto__")
            });
        if let Some(second) = prototypes.nth(1) {
            self.refuse(second.span.start, "An object literal may set `__proto__` only once");
        }
    }

    pub fn check_class(&mut self, class: &Class<'a>) {
        match &class.id {
            Some(id) => self.check_target(id.into()),
            None if class.is_declaration() => self.refuse(class.span.start, "A class name is required"),
            None => {}
        }
        // For each private name, the other half of its accessor, while that is free.
        let (mut privates, mut has_constructor) = (HashMap::default(), false);
        for element in &class.body.body {
            let kind = element.method_definition_kind();
            if is_typescript(element) {
                self.refuse(element.span().start, "Invalid class member");
            } else if kind.is_some_and(MethodDefinitionKind::is_constructor)
                && std::mem::replace(&mut has_constructor, true)
            {
                self.refuse(element.span().start, "A class may have only one constructor");
            }
            let Some(PropertyKey::PrivateIdentifier(id)) = element.property_key() else { continue };
            let half = kind.filter(|kind| kind.is_accessor()).map(|kind| (kind.is_set(), element.r#static()));
            let is_first = !privates.contains_key(id.name.as_str());
            let other = half.filter(|_| is_first).map(|(sets, statics)| (!sets, statics));
            if privates.insert(id.name.as_str(), other).is_some_and(|free| free.is_none() || free != half) {
                self.refuse_again(&format!("#{}", id.name), id.span.start);
            }
        }
    }
}

/// The parser takes some of TypeScript's modifiers in any source.
fn is_typescript(element: &ClassElement) -> bool {
    element.is_abstract()
        || element.accessibility().is_some()
        || match element {
            ClassElement::PropertyDefinition(it) => it.declare || it.readonly || it.r#override,
            ClassElement::MethodDefinition(it) => it.r#override,
            _ => element.is_typescript_syntax(),
        }
}
