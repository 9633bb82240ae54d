//! Sends each statement to the code for its kind, and generates blocks, declarations and `if`.

use hidden_class_bytecode::Constant;
use hidden_class_bytecode::Instruction::*;
use oxc_ast::ast::{BindingPattern, BlockStatement, Class, IfStatement, Statement, VariableDeclaration};
use oxc_span::GetSpan;

use super::frame::Output;
use super::pattern::Element;
use super::{Generator, unsupported};
use crate::resolve::declared_function;

impl<'a> Generator<'_, 'a> {
    pub(super) fn statements(&mut self, statements: &'a [Statement<'a>]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, statement: &'a Statement<'a>) {
        self.labeled_statement(statement, &[]);
    }

    /// Generates a statement that a `continue` may name by any of `labels`.
    pub(super) fn labeled_statement(&mut self, statement: &'a Statement<'a>, labels: &[&'a str]) {
        if !self.asm.is_reachable() {
            return;
        }
        let mark = self.frame.mark();
        self.asm.position = statement.span().start;
        match statement {
            Statement::EmptyStatement(_) | Statement::DebuggerStatement(_) => {}
            Statement::ExpressionStatement(it) => {
                self.expression(&it.expression, self.completion.map_or(Output::Discard, Output::Into));
            }
            Statement::BlockStatement(it) => self.block(it),
            Statement::VariableDeclaration(it) => self.variable_declaration(it),
            Statement::FunctionDeclaration(it) => self.function_declaration(it),
            Statement::ClassDeclaration(it) => self.class_declaration(it),
            Statement::IfStatement(it) => self.if_statement(it),
            Statement::SwitchStatement(it) => self.switch(it),
            Statement::WhileStatement(it) => self.while_loop(it, labels),
            Statement::DoWhileStatement(it) => self.do_while_loop(it, labels),
            Statement::ForStatement(it) => self.for_loop(it, labels),
            Statement::ForInStatement(it) => self.for_in_loop(it, labels),
            Statement::ForOfStatement(it) => self.for_of_loop(it, labels),
            Statement::WithStatement(it) => self.with_statement(it),
            Statement::LabeledStatement(it) => self.labeled(it),
            Statement::BreakStatement(it) => self.break_statement(it),
            Statement::ContinueStatement(it) => self.continue_statement(it),
            Statement::ReturnStatement(it) => self.return_statement(it.argument.as_ref()),
            Statement::TryStatement(it) => self.try_statement(it),
            Statement::ThrowStatement(it) => {
                let src = self.operand(&it.argument);
                self.emit_at(it.span.start, Throw { src });
            }
            _ => _ = self.unsupported(statement.span().start, unsupported::statement_kind(statement)),
        }
        self.frame.release(mark);
    }

    /// Starts a statement whose value is `undefined` unless a statement inside it has one.
    pub(super) fn reset_completion(&mut self) {
        if let Some(dst) = self.completion {
            self.emit(LoadConstant { dst, value: Constant::Undefined });
        }
    }

    pub(super) fn block(&mut self, block: &'a BlockStatement<'a>) {
        self.scoped_statements(block.span.start, &block.body);
    }

    pub(super) fn scoped_statements(&mut self, start: u32, statements: &'a [Statement<'a>]) {
        self.in_block(start, |this| {
            this.hoist_functions(statements);
            this.statements(statements);
        });
    }

    pub(super) fn variable_declaration(&mut self, declaration: &'a VariableDeclaration<'a>) {
        if let Some(feature) = unsupported::in_declaration(declaration) {
            self.unsupported(declaration.span.start, feature);
            return;
        }
        let is_var = declaration.kind.is_var();
        for declarator in declaration.declarations.iter().filter(|it| it.init.is_some() || !is_var) {
            self.bind(&Element::declared(&declarator.id, is_var), |this, output| {
                let Some(init) = &declarator.init else {
                    return this.load_constant(Constant::Undefined, output);
                };
                let name = match &declarator.id {
                    BindingPattern::BindingIdentifier(id) => this.inferred_name(this.declared(id), init),
                    _ => None,
                };
                this.named_expression(init, name, output)
            });
        }
    }

    fn class_declaration(&mut self, class: &'a Class<'a>) {
        let value = self.class(class, None, Output::Anywhere);
        if let Some(id) = &class.id {
            self.initialize_identifier(self.declared(id), value);
        }
    }

    fn if_statement(&mut self, statement: &'a IfStatement<'a>) {
        let (otherwise, end) = (self.asm.label(), self.asm.label());
        self.reset_completion();
        self.branch(&statement.test, false, otherwise);
        self.conditionally(|this| {
            this.if_branch(&statement.consequent);
            if statement.alternate.is_some() {
                this.emit(Jump { target: end });
            }
            this.asm.bind(otherwise);
            if let Some(alternate) = &statement.alternate {
                this.if_branch(alternate);
            }
        });
        self.asm.bind(end);
    }

    /// A function as a branch is alone in a block of its own.
    fn if_branch(&mut self, statement: &'a Statement<'a>) {
        match declared_function(statement) {
            Some(_) => self.scoped_statements(statement.span().start, std::slice::from_ref(statement)),
            None => self.statement(statement),
        }
    }
}
