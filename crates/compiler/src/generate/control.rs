//! The ways of leaving a statement early.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, FunctionKind, Label, Register};
use oxc_ast::ast::*;

use super::Generator;
use super::exception::Finally;
use super::frame::Output;
use super::this::this_is_bound;

pub enum Enclosing<'a> {
    Loop {
        labels: Vec<&'a str>,
        next: Label,
        end: Label,
    },
    Switch {
        end: Label,
    },
    Labeled {
        labels: Vec<&'a str>,
        end: Label,
    },
    Finally(Finally),
    /// An open iterator. Each way out has a label, where it is closed. `value` holds what to return.
    Iteration {
        value: Register,
        exits: Vec<(Exit, Label)>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// A jump to a label of the statement at this index of `enclosing`.
    Jump(usize, Label),
    Return,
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

    /// Takes `exit`, by way of the innermost `finally` or iterator that it crosses. `value` is what to return.
    pub(super) fn exit(&mut self, exit: Exit, value: Option<Register>) {
        let outermost = if let Exit::Jump(index, _) = exit { index } else { 0 };
        let crossed = self.enclosing[outermost..].iter_mut().rev().find_map(|enclosing| match enclosing {
            Enclosing::Finally(finally) => Some((finally.entry, finally.value, Some(finally.note(exit)))),
            Enclosing::Iteration { value, exits } => {
                let label =
                    exits.iter().find(|known| known.0 == exit).map(|known| known.1).unwrap_or_else(|| {
                        exits.push((exit, self.asm.label()));
                        exits[exits.len() - 1].1
                    });
                Some((label, *value, None))
            }
            _ => None,
        });
        let Some((target, dst, code)) = crossed else {
            return match exit {
                Exit::Jump(_, target) => self.emit(Jump { target }),
                Exit::Return => self.leave(value),
            };
        };
        match (exit, value) {
            (Exit::Return, Some(src)) => self.copy(dst, src),
            (Exit::Return, None) => self.emit(LoadConstant { dst, value: Constant::Undefined }),
            (Exit::Jump(..), _) => {}
        }
        code.into_iter().for_each(|code| self.emit(code));
        self.emit(Jump { target });
    }

    /// Returns `value`, or `undefined`, from the function.
    pub(super) fn leave(&mut self, value: Option<Register>) {
        if let Some(coroutine) = self.coroutine {
            let src = value.unwrap_or_else(|| self.load_constant(Constant::Undefined, Output::Anywhere));
            return self.emit(Complete { coroutine, src });
        }
        if self.kind != FunctionKind::DerivedConstructor {
            return self.emit(value.map_or(ReturnUndefined {}, |src| Return { src }));
        }
        let src = match value {
            Some(value) => value,
            None if self.asm.knows(this_is_bound()) => Register::THIS,
            None => self.load_constant(Constant::Undefined, Output::Anywhere),
        };
        self.refresh_this();
        self.emit(ReturnDerived { src });
    }
}
