//! Loops. Each tests at its bottom, so that a turn costs one jump.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Label, Register};
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::control::Enclosing;
use super::frame::{Output, Role};
use super::iteration::spare;
use super::pattern::{Element, Target};
use super::{Generator, unsupported};

impl<'a> Generator<'_, 'a> {
    pub(super) fn while_loop(&mut self, statement: &'a WhileStatement<'a>, labels: &[&'a str]) {
        let end = self.asm.label();
        self.reset_completion();
        self.branch(&statement.test, false, end);
        self.repeat(labels, &statement.body, end, |this, top| this.branch(&statement.test, true, top));
    }

    pub(super) fn do_while_loop(&mut self, statement: &'a DoWhileStatement<'a>, labels: &[&'a str]) {
        let end = self.asm.label();
        self.reset_completion();
        self.repeat(labels, &statement.body, end, |this, top| this.branch(&statement.test, true, top));
    }

    pub(super) fn for_loop(&mut self, statement: &'a ForStatement<'a>, labels: &[&'a str]) {
        let (start, end) = (statement.span.start, self.asm.label());
        self.reset_completion();
        self.in_block(start, |this| {
            match &statement.init {
                Some(ForStatementInit::VariableDeclaration(it)) => this.variable_declaration(it),
                Some(init) => this.effect(init.to_expression()),
                None => {}
            }
            this.renew_scope(start);
            if let Some(test) = &statement.test {
                this.branch(test, false, end);
            }
            this.repeat(labels, &statement.body, end, |this, top| {
                this.renew_scope(start);
                if let Some(update) = &statement.update {
                    this.effect(update);
                }
                match &statement.test {
                    Some(test) => this.branch(test, true, top),
                    None => this.emit(Jump { target: top }),
                }
            });
        });
    }

    /// Generates `body`, then with `again` the jump back to its top, and binds `end` after that.
    fn repeat(
        &mut self,
        labels: &[&'a str],
        body: &'a Statement<'a>,
        end: Label,
        again: impl FnOnce(&mut Self, Label),
    ) {
        self.with_loop_constants(|this| {
            let (top, next) = (this.asm.here(), this.asm.label());
            this.loop_body(labels, body, next, end);
            again(this, top);
        });
        self.asm.bind(end);
    }

    fn loop_body(&mut self, labels: &[&'a str], body: &'a Statement<'a>, next: Label, end: Label) {
        self.enclosing.push(Enclosing::Loop { labels: labels.to_vec(), next, end });
        self.statement(body);
        self.enclosing.pop();
        self.asm.bind(next);
    }

    pub(super) fn for_in_loop(&mut self, statement: &'a ForInStatement<'a>, labels: &[&'a str]) {
        let (start, next, end) = (statement.span.start, self.asm.label(), self.asm.label());
        self.reset_completion();
        // Annex B allows `for (var key = value in object)`.
        if let ForStatementLeft::VariableDeclaration(declaration) = &statement.left
            && declaration.kind.is_var()
        {
            self.variable_declaration(declaration);
        }
        let (state, incoming) = (self.allocate_row(3, Role::Reserved), self.allocate(Role::Reserved));
        self.in_block(start, |this| {
            let src = this.operand(&statement.right);
            this.emit_at(statement.right.span().start, ForInStart { state, src });
        });
        self.with_loop_constants(|this| {
            let flow = this.asm.flow();
            this.emit(Jump { target: next });
            let top = this.asm.entry(flow);
            let dst = this.turn(start, &statement.left, incoming, |this| {
                this.loop_body(labels, &statement.body, next, end)
            });
            this.emit_at(statement.left.span().start, ForInNext { dst, state, target: top });
        });
        self.asm.bind(end);
    }

    pub(super) fn for_of_loop(&mut self, statement: &'a ForOfStatement<'a>, labels: &[&'a str]) {
        if statement.r#await {
            self.unsupported(statement.span.start, unsupported::ASYNC_ITERATION);
            return;
        }
        let (start, position) = (statement.span.start, statement.right.span().start);
        let [next, broken, end] = [(); 3].map(|()| self.asm.label());
        self.reset_completion();
        let state = self.allocate_iteration();
        self.in_block(start, |this| {
            let src = this.operand(&statement.right);
            this.emit_at(position, IterateStart { state, src, shortcuts: true });
        });
        self.with_loop_constants(|this| {
            let (flow, mut dst) = (this.asm.flow(), spare(state));
            this.emit(Jump { target: next });
            let top = this.asm.entry(flow);
            let guard = this.guard_iteration(state, |this| {
                dst = this.turn(start, &statement.left, dst, |this| {
                    this.loop_body(labels, &statement.body, next, broken)
                });
            });
            this.asm.position = position;
            this.step(state, dst, top, true);
            this.emit(Jump { target: end });
            this.close_on_exits(guard);
        });
        self.asm.bind(broken);
        self.emit(IterateClose { state });
        self.asm.bind(end);
    }

    /// Generates one turn of the loop that begins at `start`, with fresh bindings: assigns a value to
    /// `left`, and runs `body`. Returns where that expects the value: in a variable, or in `incoming`.
    fn turn(
        &mut self,
        start: u32,
        left: &'a ForStatementLeft<'a>,
        mut incoming: Register,
        body: impl FnOnce(&mut Self),
    ) -> Register {
        self.in_block(start, |this| {
            let element = match left {
                ForStatementLeft::VariableDeclaration(declaration) => {
                    if let Some(feature) = unsupported::in_declaration(declaration) {
                        this.unsupported(declaration.span.start, feature);
                    }
                    Element::declared(&declaration.declarations[0].id, declaration.kind.is_var())
                }
                _ => Element::assigned(left.to_assignment_target()),
            };
            // Opening the scope overwrites a variable that has a dead zone.
            let overwritten = matches!(element.target, Target::Declared(id)
                if this.declared(id).reference.is_some_and(|it| this.bindings[it.variable].checked));
            this.bind(&element, |_, output| {
                if let (Output::Into(variable), false) = (output, overwritten) {
                    incoming = variable;
                }
                incoming
            });
            body(this);
        });
        incoming
    }
}
