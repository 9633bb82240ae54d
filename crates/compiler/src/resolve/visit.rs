//! The walk that tells the resolver where scopes open and how each identifier is used.

use hidden_class_bytecode::{Implicit, ScopeRole};
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_ecmascript::BoundNames;
use oxc_span::GetSpan;
use oxc_syntax::scope::ScopeFlags;

use super::function::Origin;
use super::hoist::{Lexical, declaration_lexicals, declared_function, loop_declaration};
use super::resolver::{Access, Resolver};
use super::{VariableKind, is_primitive};
use crate::syntax::is_direct_eval;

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
        match expression {
            Expression::StaticMemberExpression(_) | Expression::ComputedMemberExpression(_) => {
                self.descend(expression.span(), None, |resolver| walk::walk_expression(resolver, expression));
            }
            _ => self.visit_expression(expression),
        }
    }

    /// Visits a target that is given a value of which nothing is known but `primitive`.
    fn assign(&mut self, target: &SimpleAssignmentTarget<'a>, primitive: bool) {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(id) => {
                self.identifier(&id.name, id.span.start, Access::Write { primitive });
            }
            _ => walk::walk_simple_assignment_target(self, target),
        }
    }

    fn initialize(&mut self, pattern: &BindingPattern<'a>, primitive: bool) {
        match pattern {
            BindingPattern::BindingIdentifier(id) => {
                self.identifier(&id.name, id.span.start, Access::Initialize { primitive });
            }
            _ => self.visit_binding_pattern(pattern),
        }
    }

    /// Visits the head of a `for`-`in` or `for`-`of`.
    fn receive(&mut self, left: &ForStatementLeft<'a>, primitive: bool) {
        match (left, left.as_simple_assignment_target()) {
            (ForStatementLeft::VariableDeclaration(declaration), _) => {
                self.check_declaration(declaration);
                for declarator in &declaration.declarations {
                    self.initialize(&declarator.id, primitive && declarator.init.is_none());
                    declarator.init.iter().for_each(|init| self.visit_expression(init));
                }
            }
            (_, Some(target)) => self.assign(target, primitive),
            _ => self.visit_for_statement_left(left),
        }
    }

    fn require(&mut self, which: Implicit, position: u32, keyword: &str) {
        if !self.implicit(which, false) {
            self.refuse(position, format_args!("'{keyword}' is not allowed here"));
        }
    }

    fn statement(&mut self, statement: &Statement<'a>) {
        self.check_statement(statement);
        match statement {
            Statement::LabeledStatement(it) => self.labeled(it),
            Statement::BreakStatement(it) => self.check_jump(it.span.start, it.label.as_ref(), true),
            Statement::ContinueStatement(it) => self.check_jump(it.span.start, it.label.as_ref(), false),
            Statement::SwitchStatement(it) => self.in_switch(|resolver| resolver.visit_switch_statement(it)),
            _ if statement.is_iteration_statement() => {
                self.in_loop(statement, |resolver| resolver.iteration(statement));
            }
            _ if statement.is_module_declaration() => {}
            _ => walk::walk_statement(self, statement),
        }
    }

    fn iteration(&mut self, statement: &Statement<'a>) {
        let Some(declaration) = loop_declaration(statement) else {
            return walk::walk_statement(self, statement);
        };
        self.in_block(statement.span().start, |resolver| {
            declaration_lexicals(declaration, &mut |mut lexical| {
                match statement {
                    Statement::ForInStatement(it) => lexical.initialized_at = it.right.span().end,
                    Statement::ForOfStatement(it) => lexical.initialized_at = it.right.span().end,
                    _ => {}
                }
                resolver.declare_lexical(lexical, u32::MAX);
            });
            walk::walk_statement(resolver, statement);
        });
    }

    fn expression(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::StaticMemberExpression(it) if matches!(&*it.property.name, "length" | "callee") => {
                self.inspect(&it.object);
            }
            Expression::ComputedMemberExpression(it) => {
                self.inspect(&it.object);
                self.visit_expression(&it.expression);
            }
            Expression::UnaryExpression(it) if it.operator.is_delete() => {
                self.check_delete(&it.argument);
                self.expose(&it.argument);
            }
            Expression::UpdateExpression(it) => self.assign(&it.argument, true),
            Expression::TaggedTemplateExpression(it) => {
                self.expose(&it.tag);
                self.visit_template_literal(&it.quasi);
            }
            Expression::NewTarget(it) => self.require(Implicit::NewTarget, it.span.start, "new.target"),
            _ => walk::walk_expression(self, expression),
        }
    }
}

impl<'a> Visit<'a> for Resolver<'a> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        let alternate = match statement {
            Statement::IfStatement(it) if let Some(Statement::IfStatement(next)) = &it.alternate => {
                Some(next.span)
            }
            _ => None,
        };
        self.descend(statement.span(), alternate, |resolver| resolver.statement(statement));
    }

    fn visit_binding_pattern(&mut self, pattern: &BindingPattern<'a>) {
        self.descend(pattern.span(), None, |resolver| walk::walk_binding_pattern(resolver, pattern));
    }

    fn visit_assignment_target(&mut self, target: &AssignmentTarget<'a>) {
        self.descend(target.span(), None, |resolver| walk::walk_assignment_target(resolver, target));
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
        let pattern = clause.param.as_ref().map(|parameter| &parameter.pattern);
        let plain = pattern.is_none_or(BindingPattern::is_binding_identifier);
        self.in_scope(
            clause.span.start,
            if plain { ScopeRole::Catch } else { ScopeRole::Block },
            |resolver| {
                if let Some(pattern) = pattern {
                    pattern.bound_names(&mut |id| {
                        let lexical = Lexical {
                            declared: id.into(),
                            constant: false,
                            initialized_at: pattern.span().end,
                        };
                        match plain {
                            true => resolver.declare(id.name.as_str(), VariableKind::Preset),
                            false => resolver.declare_lexical(lexical, u32::MAX),
                        };
                    });
                    resolver.visit_binding_pattern(pattern);
                }
                resolver.in_block(clause.body.span.start, |resolver| {
                    resolver.declare_block(&clause.body.body, VariableKind::Preset, u32::MAX);
                    pattern.iter().for_each(|pattern| {
                        pattern.bound_names(&mut |id| {
                            resolver
                                .lookup_here(&id.name)
                                .into_iter()
                                .for_each(|it| resolver.clash(it, id.span.start));
                        })
                    });
                    resolver.visit_statements(&clause.body.body);
                });
            },
        );
    }

    fn visit_with_statement(&mut self, statement: &WithStatement<'a>) {
        self.visit_expression(&statement.object);
        self.in_scope(statement.span.start, ScopeRole::With, |resolver| {
            let scope = resolver.scope;
            resolver.bindings[scope].object = Some(resolver.declare_hidden(scope));
            resolver.visit_statement(&statement.body);
        });
    }

    fn visit_for_in_statement(&mut self, statement: &ForInStatement<'a>) {
        self.receive(&statement.left, true);
        self.visit_expression(&statement.right);
        self.visit_statement(&statement.body);
    }

    fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
        self.receive(&statement.left, false);
        self.visit_expression(&statement.right);
        self.visit_statement(&statement.body);
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        self.check_declaration(declaration);
        for declarator in &declaration.declarations {
            if declarator.init.is_some() || !declaration.kind.is_var() {
                self.initialize(&declarator.id, declarator.init.as_ref().is_none_or(is_primitive));
            }
            declarator.init.iter().for_each(|init| self.visit_expression(init));
        }
    }

    /// Reached inside patterns.
    fn visit_binding_identifier(&mut self, id: &BindingIdentifier<'a>) {
        self.identifier(&id.name, id.span.start, Access::Initialize { primitive: false });
    }

    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        let mut created_at = function.span.start;
        if let Some(id) = function.id.as_ref().filter(|_| function.is_declaration()) {
            self.identifier(&id.name, id.span.start, Access::Initialize { primitive: false });
            created_at = self.scope_start();
        }
        self.function(function.into(), Origin::at(created_at));
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        self.function(arrow.into(), Origin::at(arrow.span.start));
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        if let Some(id) = class.id.as_ref().filter(|_| class.is_declaration()) {
            self.visit_binding_identifier(id);
        }
        self.class(class);
    }

    fn visit_private_identifier(&mut self, id: &PrivateIdentifier<'a>) {
        self.private(id);
    }

    fn visit_object_expression(&mut self, object: &ObjectExpression<'a>) {
        self.check_object(object);
        self.in_block(object.span.start, |resolver| walk::walk_object_expression(resolver, object));
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        self.visit_property_key(&property.key);
        match &property.value {
            Expression::FunctionExpression(function) if property.method || property.kind.is_accessor() => {
                let origin = self.method_origin(function.span.start, false);
                self.descend(function.span, None, |resolver| resolver.function((&**function).into(), origin));
            }
            value => self.visit_expression(value),
        }
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        let alternate = match expression {
            Expression::ConditionalExpression(it)
                if let Expression::ConditionalExpression(next) = &it.alternate =>
            {
                Some(next.span)
            }
            _ => None,
        };
        self.descend(expression.span(), alternate, |resolver| resolver.expression(expression));
    }

    fn visit_numeric_literal(&mut self, literal: &NumericLiteral<'a>) {
        self.check_number(literal);
    }

    fn visit_string_literal(&mut self, literal: &StringLiteral<'a>) {
        self.check_string(literal);
    }

    fn visit_await_expression(&mut self, it: &AwaitExpression<'a>) {
        self.check_suspension(it.span.start, "await");
        self.visit_expression(&it.argument);
    }

    fn visit_yield_expression(&mut self, it: &YieldExpression<'a>) {
        self.check_suspension(it.span.start, "yield");
        it.argument.iter().for_each(|argument| self.visit_expression(argument));
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        self.outline_call(call);
        match &call.callee {
            Expression::Super(keyword) => {
                self.require(Implicit::Constructor, keyword.span.start, "super");
                self.implicit(Implicit::This, false);
                self.implicit(Implicit::NewTarget, false);
            }
            callee => self.expose(callee),
        }
        if is_direct_eval(call) {
            self.direct_eval();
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

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        self.assign(target, false);
    }

    fn visit_assignment_target_property_identifier(&mut self, it: &AssignmentTargetPropertyIdentifier<'a>) {
        self.identifier(&it.binding.name, it.binding.span.start, Access::Write { primitive: false });
        it.init.iter().for_each(|init| self.visit_expression(init));
    }

    fn visit_identifier_reference(&mut self, id: &IdentifierReference<'a>) {
        self.identifier(&id.name, id.span.start, Access::Read);
    }

    fn visit_this_expression(&mut self, _: &ThisExpression) {
        self.implicit(Implicit::This, false);
    }

    fn visit_super(&mut self, keyword: &Super) {
        self.implicit(Implicit::This, false);
        self.require(Implicit::Home, keyword.span.start, "super");
    }
}
