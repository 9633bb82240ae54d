//! Loops. Each tests at its bottom, so that a turn costs one jump.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Label, Register};
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::control::Enclosing;
use super::frame::{Output, Role};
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
        self.in_block(start, |this| {
            // Annex B allows `for (var key = value in object)`.
            if let ForStatementLeft::VariableDeclaration(declaration) = &statement.left
                && declaration.kind.is_var()
            {
                this.variable_declaration(declaration);
            }
            let [state, ..] = [(); 3].map(|()| this.allocate(Role::Reserved));
            let mark = this.frame.mark();
            let src = this.operand(&statement.right);
            this.emit_at(statement.right.span().start, ForInStart { state, src });
            this.frame.release(mark);
            this.with_loop_constants(|this| {
                let flow = this.asm.flow();
                this.emit(Jump { target: next });
                let (top, mark) = (this.asm.entry(flow), this.frame.mark());
                this.renew_scope(start);
                let dst = this.receive_key(&statement.left);
                this.frame.release(mark);
                this.loop_body(labels, &statement.body, next, end);
                this.emit_at(statement.left.span().start, ForInNext { dst, state, target: top });
            });
        });
        self.asm.bind(end);
    }

    /// Assigns a key to `left`, and returns the register in which that expects it.
    fn receive_key(&mut self, left: &'a ForStatementLeft<'a>) -> Register {
        if let ForStatementLeft::VariableDeclaration(declaration) = left {
            let pattern = declaration.declarations.first().map(|declarator| &declarator.id);
            let Some(BindingPattern::BindingIdentifier(id)) = pattern else {
                return self.unsupported(left.span().start, unsupported::DESTRUCTURING);
            };
            let target = self.declared(id);
            let key = self.destination(self.initialization_output(target));
            if declaration.kind.is_var() {
                self.store_identifier(target, key);
            } else {
                self.initialize_identifier(target, key);
            }
            return key;
        }
        let Some(target) = left.as_simple_assignment_target() else {
            return self.unsupported(left.span().start, unsupported::DESTRUCTURING);
        };
        let key = self.destination(match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(id) => {
                self.assignment_output(self.referenced(id))
            }
            _ => Output::Anywhere,
        });
        let place = self.place(target, target.span().end);
        self.store(place, key);
        key
    }
}
