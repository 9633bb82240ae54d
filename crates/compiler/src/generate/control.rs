//! The ways of leaving a statement early, and the `try` statements that intercept them.
//!
//! A `finally` block is generated once. Each way into it leaves a code in a register, and a chain of
//! tests after the block resumes that way out.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, FunctionKind, Handler, Label, Register};
use oxc_ast::ast::*;

use super::frame::{Output, Role};
use super::variable::this_is_bound;
use super::{Generator, unsupported};

pub enum Enclosing<'a> {
    Loop { labels: Vec<&'a str>, next: Label, end: Label },
    Switch { end: Label },
    Labeled { labels: Vec<&'a str>, end: Label },
    Finally(Finally),
}

pub struct Finally {
    entry: Label,
    /// Holds the code of the way out.
    code: Register,
    /// Holds the exception or the value to return.
    value: Register,
    /// The ways out other than finishing and throwing. An index here gives the code.
    exits: Vec<Exit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    /// A jump to a label of the statement at this index of `enclosing`.
    Jump(usize, Label),
    Return,
}

const FINISHED: Constant = Constant::Undefined;
const THREW: Constant = Constant::Null;

/// The first codes are those that one instruction can test for.
fn exit_code(index: usize) -> Constant {
    if index < 2 { Constant::Boolean(index == 0) } else { Constant::Number(index as f64) }
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn labeled(&mut self, statement: &'a LabeledStatement<'a>) {
        let (mut labels, mut body) = (vec![statement.label.name.as_str()], &statement.body);
        while let Statement::LabeledStatement(inner) = body {
            labels.push(inner.label.name.as_str());
            body = &inner.body;
        }
        let end = self.asm.label();
        self.enclosing.push(Enclosing::Labeled { labels: labels.clone(), end });
        self.labeled_statement(body, &labels);
        self.enclosing.pop();
        self.asm.bind(end);
    }

    pub(super) fn break_statement(&mut self, statement: &BreakStatement<'a>) {
        self.jump_to_first(|enclosing| match (enclosing, &statement.label) {
            (Enclosing::Loop { end, .. } | Enclosing::Switch { end }, None) => Some(*end),
            (Enclosing::Labeled { labels, end }, Some(label)) if labels.contains(&label.name.as_str()) => {
                Some(*end)
            }
            _ => None,
        });
    }

    pub(super) fn continue_statement(&mut self, statement: &ContinueStatement<'a>) {
        self.jump_to_first(|enclosing| match enclosing {
            Enclosing::Loop { labels, next, .. } => statement
                .label
                .as_ref()
                .is_none_or(|label| labels.contains(&label.name.as_str()))
                .then_some(*next),
            _ => None,
        });
    }

    fn jump_to_first(&mut self, target: impl Fn(&Enclosing) -> Option<Label>) {
        let found =
            self.enclosing.iter().enumerate().rev().find_map(|(index, it)| Some((index, target(it)?)));
        match found {
            Some((index, label)) => self.exit(Exit::Jump(index, label), None),
            None => self.refuse(self.asm.position, "the jump has no target"),
        }
    }

    pub(super) fn return_statement(&mut self, value: Option<&'a Expression<'a>>) {
        let mark = self.frame.mark();
        match value {
            Some(Expression::ConditionalExpression(it)) => {
                self.choose(it, |this, branch| this.return_statement(Some(branch)));
            }
            Some(value) if self.constant(value) != Some(Constant::Undefined) => {
                let src = self.operand(value);
                self.exit(Exit::Return, Some(src));
            }
            _ => self.exit(Exit::Return, None),
        }
        self.frame.release(mark);
    }

    /// Takes `exit`, by way of the innermost `finally` that it crosses. `value` is what to return.
    fn exit(&mut self, exit: Exit, value: Option<Register>) {
        let outermost = if let Exit::Jump(index, _) = exit { index } else { 0 };
        let crossed = self.enclosing[outermost..].iter_mut().rev().find_map(|enclosing| match enclosing {
            Enclosing::Finally(finally) => Some(finally),
            _ => None,
        });
        let Some(finally) = crossed else {
            return match exit {
                Exit::Jump(_, target) => self.emit(Jump { target }),
                Exit::Return => self.leave(value),
            };
        };
        let index = finally.exits.iter().position(|&known| known == exit).unwrap_or_else(|| {
            finally.exits.push(exit);
            finally.exits.len() - 1
        });
        let Finally { entry, code, value: dst, .. } = *finally;
        match (exit, value) {
            (Exit::Return, Some(src)) => self.copy(dst, src),
            (Exit::Return, None) => self.emit(LoadConstant { dst, value: Constant::Undefined }),
            (Exit::Jump(..), _) => {}
        }
        self.emit(LoadConstant { dst: code, value: exit_code(index) });
        self.emit(Jump { target: entry });
    }

    /// Returns `value`, or `undefined`, from the function.
    pub(super) fn leave(&mut self, value: Option<Register>) {
        if self.kind != FunctionKind::DerivedConstructor {
            return self.emit(value.map_or(ReturnUndefined {}, |src| Return { src }));
        }
        let src = match value {
            Some(value) => value,
            None if self.asm.knows(this_is_bound()) => Register::THIS,
            None => self.load_constant(Constant::Undefined, Output::Anywhere),
        };
        self.emit(ReturnDerived { src });
    }

    pub(super) fn try_statement(&mut self, statement: &'a TryStatement<'a>) {
        self.reset_completion();
        let Some(finalizer) = &statement.finalizer else { return self.try_catch(statement) };
        let (entry, code, value) =
            (self.asm.label(), self.allocate(Role::Reserved), self.allocate(Role::Reserved));
        let (flow, start) = (self.asm.flow(), self.asm.here());
        self.enclosing.push(Enclosing::Finally(Finally { entry, code, value, exits: Vec::new() }));
        self.try_catch(statement);
        let Some(Enclosing::Finally(Finally { exits, .. })) = self.enclosing.pop() else {
            unreachable!("statements pop what they push");
        };
        let (end, finishes) = (self.asm.here(), self.asm.is_reachable());
        self.emit(LoadConstant { dst: code, value: FINISHED });
        self.emit(Jump { target: entry });
        let target = self.asm.entry(flow);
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
        let (target, mark) = (self.asm.entry(flow), self.frame.mark());
        // Opening the clause's scope must not overwrite the exception.
        let spare = self.temporary();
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
    fn receive_exception(&mut self, clause: &CatchClause<'a>, spare: Register) -> Register {
        match clause.param.as_ref().map(|parameter| &parameter.pattern) {
            Some(BindingPattern::BindingIdentifier(id)) => {
                let target = self.declared(id);
                let exception =
                    if let Output::Into(own) = self.initialization_output(target) { own } else { spare };
                self.initialize_identifier(target, exception);
                exception
            }
            Some(_) => self.unsupported(clause.span.start, unsupported::DESTRUCTURING),
            None => spare,
        }
    }
}
