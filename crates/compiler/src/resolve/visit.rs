//! The walk that tells the resolver where scopes open and how each identifier is used.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_ecmascript::BoundNames;
use oxc_span::GetSpan;
use oxc_syntax::scope::ScopeFlags;

use super::hoist::{Lexical, declaration_lexicals, declared_function, loop_declaration};
use super::resolver::{Access, Origin, Resolver};
use super::{HOME, STATIC_HOME, VariableKind, is_primitive};

impl<'a> Resolver<'a> {
    fn branch(&mut self, statement: &Statement<'a>) {
        if declared_function(statement).is_none() {
            return self.visit_statement(statement);
        }
        self.in_block(statement.span().start, |resolver| {
            resolver.declare_block(std::slice::from_ref(statement), VariableKind::Preset, u32::MAX);
            resolver.visit_statement(statement);
        });
    }

    /// Visits an expression whose value is only looked into.
    fn inspect(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::Identifier(id) => self.identifier(&id.name, id.span.start, Access::Inspect),
            _ => self.visit_expression(expression),
        }
    }

    /// Visits an expression whose object, if it is a property access, is handed on or changed.
    fn expose(&mut self, expression: &Expression<'a>) {
        walk::walk_expression(self, expression);
    }

    fn method(&mut self, function: &Function<'a>, home: &'a str) {
        let home = Some(self.declare(home, VariableKind::Preset));
        self.function(function, Origin { created_at: function.span.start, home });
    }
}

impl<'a> Visit<'a> for Resolver<'a> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        let Some(declaration) = loop_declaration(statement) else {
            return walk::walk_statement(self, statement);
        };
        self.in_block(statement.span().start, |resolver| {
            declaration_lexicals(declaration, &mut |mut lexical| {
                if let Statement::ForInStatement(it) = statement {
                    lexical.initialized_at = it.right.span().end;
                }
                resolver.declare_lexical(lexical, u32::MAX);
            });
            walk::walk_statement(resolver, statement);
        });
    }

    fn visit_block_statement(&mut self, block: &BlockStatement<'a>) {
        self.in_block(block.span.start, |resolver| {
            resolver.declare_block(&block.body, VariableKind::Preset, u32::MAX);
            resolver.visit_statements(&block.body);
        });
    }

    fn visit_if_statement(&mut self, statement: &IfStatement<'a>) {
        self.visit_expression(&statement.test);
        self.branch(&statement.consequent);
        if let Some(alternate) = &statement.alternate {
            self.branch(alternate);
        }
    }

    fn visit_switch_statement(&mut self, statement: &SwitchStatement<'a>) {
        self.visit_expression(&statement.discriminant);
        self.in_block(statement.span.start, |resolver| {
            for case in &statement.cases {
                resolver.declare_block(&case.consequent, VariableKind::Preset, case.span.end);
            }
            resolver.visit_switch_cases(&statement.cases);
        });
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause<'a>) {
        self.in_block(clause.span.start, |resolver| {
            if let Some(parameter) = &clause.param {
                parameter.pattern.bound_names(&mut |id| {
                    resolver.declare(id.name.as_str(), VariableKind::Preset);
                    resolver.identifier(&id.name, id.span.start, Access::Initialize { primitive: false });
                });
            }
            resolver.visit_block_statement(&clause.body);
        });
    }

    fn visit_for_statement_left(&mut self, left: &ForStatementLeft<'a>) {
        if let ForStatementLeft::VariableDeclaration(declaration) = left {
            let access = Access::Initialize { primitive: true };
            declaration.bound_names(&mut |id| self.identifier(&id.name, id.span.start, access));
        }
        walk::walk_for_statement_left(self, left);
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        for declarator in &declaration.declarations {
            if declarator.init.is_some() || !declaration.kind.is_var() {
                let access =
                    Access::Initialize { primitive: declarator.init.as_ref().is_none_or(is_primitive) };
                declarator.id.bound_names(&mut |id| self.identifier(&id.name, id.span.start, access));
            }
            if let Some(init) = &declarator.init {
                self.visit_expression(init);
            }
        }
    }

    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        let mut created_at = function.span.start;
        if let Some(id) = function.id.as_ref().filter(|_| function.is_declaration()) {
            self.identifier(&id.name, id.span.start, Access::Initialize { primitive: false });
            created_at = self.scope_start();
        }
        self.function(function, Origin { created_at, home: None });
    }

    // No code is generated for its body.
    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}

    fn visit_class(&mut self, class: &Class<'a>) {
        if let Some(id) = class.id.as_ref().filter(|_| class.is_declaration()) {
            self.identifier(&id.name, id.span.start, Access::Initialize { primitive: false });
        }
        let outer_strict = std::mem::replace(&mut self.strict, true);
        self.in_block(class.span.start, |resolver| {
            if let Some(id) = &class.id {
                let name = Lexical { declared: id.into(), constant: true, initialized_at: class.span.end };
                let variable = resolver.declare_lexical(name, u32::MAX);
                resolver.bindings[variable].may_hold_object = true;
            }
            if let Some(heritage) = &class.heritage {
                resolver.visit_expression(&heritage.expression);
            }
            for element in &class.body.body {
                if let ClassElement::MethodDefinition(method) = element {
                    resolver.visit_property_key(&method.key);
                    resolver.method(&method.value, if method.r#static { STATIC_HOME } else { HOME });
                }
            }
        });
        self.strict = outer_strict;
    }

    fn visit_object_expression(&mut self, object: &ObjectExpression<'a>) {
        self.in_block(object.span.start, |resolver| walk::walk_object_expression(resolver, object));
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        self.visit_property_key(&property.key);
        match &property.value {
            Expression::FunctionExpression(function) if property.method || property.kind.is_accessor() => {
                self.method(function, HOME);
            }
            value => self.visit_expression(value),
        }
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::StaticMemberExpression(it) if matches!(&*it.property.name, "length" | "callee") => {
                self.inspect(&it.object);
            }
            Expression::ComputedMemberExpression(it) => {
                self.inspect(&it.object);
                self.visit_expression(&it.expression);
            }
            Expression::UnaryExpression(it) if it.operator.is_delete() => self.expose(&it.argument),
            _ => walk::walk_expression(self, expression),
        }
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        match &call.callee {
            // `super(…)` needs no home object: it starts from the running function.
            Expression::Super(_) => {}
            callee => self.expose(callee),
        }
        let applies =
            matches!(&call.callee, Expression::StaticMemberExpression(it) if it.property.name == "apply");
        for (index, argument) in call.arguments.iter().enumerate() {
            match argument.as_expression() {
                Some(list) if applies && index == 1 => self.inspect(list),
                _ => self.visit_argument(argument),
            }
        }
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        if let AssignmentTarget::AssignmentTargetIdentifier(id) = &assignment.left {
            let computes = !(assignment.operator.is_assign() || assignment.operator.is_logical());
            let primitive = computes || is_primitive(&assignment.right);
            self.identifier(&id.name, id.span.start, Access::Write { primitive });
        } else {
            self.visit_assignment_target(&assignment.left);
        }
        self.visit_expression(&assignment.right);
    }

    /// Reached for `++`, `--` and the key of a `for`-`in`, which all assign primitives.
    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(id) => {
                self.identifier(&id.name, id.span.start, Access::Write { primitive: true });
            }
            _ => walk::walk_simple_assignment_target(self, target),
        }
    }

    fn visit_identifier_reference(&mut self, id: &IdentifierReference<'a>) {
        self.identifier(&id.name, id.span.start, Access::Read);
    }

    fn visit_this_expression(&mut self, _: &ThisExpression) {
        if let Some(function) = self.functions.last_mut() {
            function.uses_this = true;
        }
    }

    fn visit_super(&mut self, keyword: &Super) {
        let Some(function) = self.functions.last_mut() else { return };
        function.uses_this = true;
        if let Some(home) = function.origin.home {
            self.access(home, keyword.span.start, Access::Read);
        }
    }
}
