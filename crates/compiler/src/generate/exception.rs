//! `try` statements.
//!
//! A `finally` block is generated once. Each way into it leaves a code in a register, and a chain of
//! tests after the block resumes that way out.

use hidden_class_bytecode::Instruction::{self, *};
use hidden_class_bytecode::{Constant, Handler, Label, Register};
use oxc_ast::ast::*;

use super::Generator;
use super::control::{Enclosing, Exit};
use super::frame::{Output, Role};
use super::pattern::Element;

pub struct Finally {
    pub entry: Label,
    /// Holds the code of the way out.
    code: Register,
    /// Holds the exception or the value to return.
    pub value: Register,
    /// The ways out other than finishing and throwing. An index here gives the code.
    exits: Vec<Exit>,
}

impl Finally {
    /// Adds a way out, and returns the instruction that leaves its code.
    pub fn note(&mut self, exit: Exit) -> Instruction {
        let index = self.exits.iter().position(|&known| known == exit).unwrap_or_else(|| {
            self.exits.push(exit);
            self.exits.len() - 1
        });
        LoadConstant { dst: self.code, value: exit_code(index) }
    }
}

const FINISHED: Constant = Constant::Undefined;
const THREW: Constant = Constant::Null;

/// The first codes are those that one instruction can test for.
fn exit_code(index: usize) -> Constant {
    if index < 2 { Constant::Boolean(index == 0) } else { Constant::Number(index as f64) }
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn try_statement(&mut self, statement: &'a TryStatement<'a>) {
        self.reset_completion();
        let Some(finalizer) = &statement.finalizer else { return self.try_catch(statement) };
        let (entry, code, value) =
            (self.asm.label(), self.allocate(Role::Reserved), self.allocate(Role::Reserved));
        // The verifier cannot tell that only the ways which set it go on to read it.
        self.emit(LoadConstant { dst: value, value: Constant::Undefined });
        let (flow, start) = (self.asm.flow(), self.asm.here());
        self.enclosing.push(Enclosing::Finally(Finally { entry, code, value, exits: Vec::new() }));
        self.try_catch(statement);
        let Some(Enclosing::Finally(Finally { exits, .. })) = self.enclosing.pop() else {
            unreachable!("statements pop what they push");
        };
        let (end, finishes) = (self.asm.here(), self.asm.is_reachable());
        self.emit(LoadConstant { dst: code, value: FINISHED });
        self.emit(Jump { target: entry });
        let target = self.landing(flow);
        self.asm.handler(Handler { start, end, target, exception: value });
        self.emit(LoadConstant { dst: code, value: THREW });

        self.asm.bind(entry);
        self.finalizer(finalizer);
        let after = self.asm.label();
        if finishes {
            self.jump_if_equal(code, FINISHED, after);
        }
        let resumes: Vec<_> = exits.into_iter().map(|exit| (exit, self.asm.label())).collect();
        for (index, &(_, label)) in resumes.iter().enumerate() {
            self.jump_if_equal(code, exit_code(index), label);
        }
        self.emit_at(finalizer.span.end - 1, Rethrow { src: value });
        for (exit, label) in resumes {
            self.asm.bind(label);
            self.exit(exit, Some(value));
        }
        self.asm.bind(after);
    }

    /// A `finally` block's own completion value counts only if it leaves by a jump.
    fn finalizer(&mut self, block: &'a BlockStatement<'a>) {
        let Some(completion) = self.completion else { return self.block(block) };
        let saved = self.allocate(Role::Reserved);
        self.copy(saved, completion);
        self.reset_completion();
        self.block(block);
        self.copy(completion, saved);
    }

    fn try_catch(&mut self, statement: &'a TryStatement<'a>) {
        let (flow, start) = (self.asm.flow(), self.asm.here());
        self.block(&statement.block);
        let Some(clause) = &statement.handler else { return };
        let (end, after) = (self.asm.here(), self.asm.label());
        self.emit(Jump { target: after });
        // Opening the clause's scope must not overwrite the exception.
        let (mark, spare) = (self.frame.mark(), self.temporary());
        let target = self.landing(flow);
        self.conditionally(|this| {
            this.in_block(clause.span.start, |this| {
                let exception = this.receive_exception(clause, spare);
                this.asm.handler(Handler { start, end, target, exception });
                this.reset_completion();
                this.block(&clause.body);
            });
        });
        self.frame.release(mark);
        self.asm.bind(after);
    }

    /// Binds the clause's parameter, and returns the register in which that expects the exception.
    fn receive_exception(&mut self, clause: &'a CatchClause<'a>, spare: Register) -> Register {
        match clause.param.as_ref().map(|parameter| &parameter.pattern) {
            Some(BindingPattern::BindingIdentifier(id)) if !self.kind.is_resumable() => {
                let target = self.declared(id);
                let exception =
                    if let Output::Into(own) = self.initialization_output(target) { own } else { spare };
                self.initialize_identifier(target, exception);
                exception
            }
            Some(pattern) => {
                self.bind(&Element::declared(pattern, false), |_, _| spare);
                spare
            }
            None => spare,
        }
    }
}
