//! Expressions whose only use is to choose a path: they become jumps, and make no boolean.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, Label, TypeName};
use oxc_ast::ast::{
    BinaryExpression, BinaryOperator as Operator, Expression, LogicalOperator, UnaryOperator,
};
use oxc_span::GetSpan;

use super::Generator;
use super::operator::{is_negated, type_test};

impl<'a> Generator<'_, 'a> {
    /// Jumps to `target` if the truth of `test` is `sense`.
    pub(super) fn branch(&mut self, test: &'a Expression<'a>, sense: bool, target: Label) {
        if let Some(value) = self.constant(test) {
            if self.is_truthy(value) == sense {
                self.emit(Jump { target });
            }
            return;
        }
        let mark = self.frame.mark();
        match test {
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::LogicalNot => {
                self.branch(&it.argument, !sense, target);
            }
            Expression::LogicalExpression(it) if it.operator != LogicalOperator::Coalesce => {
                let (decisive, end) = (it.operator == LogicalOperator::Or, self.asm.label());
                self.branch(&it.left, decisive, if decisive == sense { target } else { end });
                self.branch(&it.right, sense, target);
                self.asm.bind(end);
            }
            Expression::ConditionalExpression(it) => {
                self.choose(it, |this, test| this.branch(test, sense, target))
            }
            Expression::SequenceExpression(it) => {
                let last = self.all_but_last(&it.expressions);
                self.branch(last, sense, target);
            }
            Expression::BinaryExpression(it) if it.operator.is_equality() || it.operator.is_compare() => {
                self.compare(it, sense != is_negated(it.operator), target);
            }
            _ => {
                let src = self.operand(test);
                self.asm.branch(sense, JumpIfTrue { src, target });
            }
        }
        self.frame.release(mark);
    }

    /// Takes `!=` for `==`, and `!==` for `===`.
    fn compare(&mut self, binary: &'a BinaryExpression<'a>, sense: bool, target: Label) {
        if let Some((operand, name)) = type_test(binary) {
            return self.compare_type(operand, name, sense, target);
        }
        let (left, right) = (&binary.left, &binary.right);
        let strict = matches!(binary.operator, Operator::StrictEquality | Operator::StrictInequality);
        if binary.operator.is_equality() {
            for (operand, other) in [(left, right), (right, left)] {
                match self.constant(other) {
                    Some(value) if strict && is_singleton(value) => {
                        let src = self.operand(operand);
                        return self.asm.branch(sense, JumpIfSame { src, target, value });
                    }
                    Some(Constant::Undefined | Constant::Null) => {
                        let src = self.operand(operand);
                        return self.asm.branch(sense, JumpIfNullish { src, target });
                    }
                    _ => {}
                }
            }
        }
        let lhs = self.operand_before(left, right.span());
        let rhs = self.operand(right);
        let jump = match binary.operator {
            Operator::LessThan => JumpIfLess { lhs, rhs, target },
            Operator::LessEqualThan => JumpIfLessEqual { lhs, rhs, target },
            Operator::GreaterThan => JumpIfGreater { lhs, rhs, target },
            Operator::GreaterEqualThan => JumpIfGreaterEqual { lhs, rhs, target },
            _ if strict => JumpIfStrictEqual { lhs, rhs, target },
            _ => JumpIfEqual { lhs, rhs, target },
        };
        self.asm.position = self.token_after(left.span().end);
        self.asm.branch(sense, jump);
    }

    fn compare_type(&mut self, operand: &'a Expression<'a>, name: TypeName, sense: bool, target: Label) {
        let src = self.typeof_operand(operand);
        if name == TypeName::Undefined {
            return self.asm.branch(sense, JumpIfSame { src, target, value: Constant::Undefined });
        }
        let dst = self.temporary();
        self.emit(HasType { dst, src, name });
        self.asm.branch(sense, JumpIfTrue { src: dst, target });
    }
}

/// Whether `JumpIfSame` can compare with `value`.
pub fn is_singleton(value: Constant) -> bool {
    matches!(value, Constant::Undefined | Constant::Null | Constant::Boolean(_))
}
