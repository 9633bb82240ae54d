//! Unary and binary operators, for their values.

use hidden_class_bytecode::Instruction::{self, *};
use hidden_class_bytecode::{AncestorSite, Constant, Register, TypeName};
use oxc_ast::ast::{
    BinaryExpression, BinaryOperator as Operator, Expression, UnaryExpression, UnaryOperator,
};
use oxc_ecmascript::ToInt32;
use oxc_span::GetSpan;

use super::Generator;
use super::frame::Output;
use super::variable::Missing;

/// The right operand of a binary operator.
pub enum Right {
    Register(Register),
    /// An integer that fits in the instruction, with that instruction's constructor.
    Integer(fn(Register, Register, i32) -> Instruction, i32),
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn unary(&mut self, unary: &'a UnaryExpression<'a>, output: Output) -> Register {
        let mark = self.frame.mark();
        let instruction: fn(Register, Register) -> Instruction = match unary.operator {
            UnaryOperator::Delete => return self.delete(unary, output),
            UnaryOperator::Void => {
                self.effect(&unary.argument);
                return self.load_constant(Constant::Undefined, output);
            }
            UnaryOperator::LogicalNot if output == Output::Discard => {
                return self.expression(&unary.argument, output);
            }
            UnaryOperator::LogicalNot => |dst, src| Not { dst, src },
            UnaryOperator::UnaryPlus => |dst, src| ToNumber { dst, src },
            UnaryOperator::UnaryNegation => |dst, src| Negate { dst, src },
            UnaryOperator::BitwiseNot => |dst, src| BitNot { dst, src },
            UnaryOperator::Typeof => |dst, src| TypeOf { dst, src },
        };
        let src = match unary.operator {
            UnaryOperator::Typeof => self.typeof_operand(&unary.argument),
            _ => self.operand(&unary.argument),
        };
        let dst = self.destination_over(mark, output);
        self.emit_at(unary.span.start, instruction(dst, src));
        dst
    }

    /// Like `operand`, but a global that does not exist is `undefined`.
    pub(super) fn typeof_operand(&mut self, expression: &'a Expression<'a>) -> Register {
        match expression {
            Expression::Identifier(id) => {
                let binding = self.find_binding(self.referenced(id), None);
                self.load_binding(binding, Output::Anywhere, Missing::IsUndefined)
            }
            _ => self.operand(expression),
        }
    }

    pub(super) fn binary(&mut self, binary: &'a BinaryExpression<'a>, output: Output) -> Register {
        if binary.operator == Operator::In {
            return self.has_property(binary, output);
        }
        if let Some((operand, name)) = type_test(binary) {
            return self.has_type(operand, name, binary.operator, output);
        }
        let (mut left, mut right) = (&binary.left, &binary.right);
        if self.number(left).is_some() && commutes(binary.operator, right) {
            (left, right) = (right, left);
        }
        let mark = self.frame.mark();
        let lhs = self.operand_before(left, right.span());
        let rhs = self.right_operand(binary.operator, right);
        let dst = self.destination_over(mark, output);
        self.operate(self.token_after(binary.left.span().end), binary.operator, dst, lhs, rhs);
        dst
    }

    fn has_type(
        &mut self,
        operand: &'a Expression<'a>,
        name: TypeName,
        operator: Operator,
        output: Output,
    ) -> Register {
        let mark = self.frame.mark();
        let src = self.typeof_operand(operand);
        let dst = self.destination_over(mark, output);
        self.emit(HasType { dst, src, name });
        if is_negated(operator) {
            self.emit(Not { dst, src: dst });
        }
        dst
    }

    pub(super) fn right_operand(&mut self, operator: Operator, right: &'a Expression<'a>) -> Right {
        let integer = self.number(right).and_then(|number| integer_form(operator, number));
        integer.unwrap_or_else(|| Right::Register(self.operand(right)))
    }

    /// Emits `dst = lhs operator rhs`.
    pub(super) fn operate(
        &mut self,
        position: u32,
        operator: Operator,
        dst: Register,
        lhs: Register,
        rhs: Right,
    ) {
        let instruction = match rhs {
            Right::Register(rhs) => register_form(operator, dst, lhs, rhs),
            Right::Integer(instruction, rhs) => instruction(dst, lhs, rhs),
        };
        self.emit_at(position, instruction);
        if is_negated(operator) {
            self.emit(Not { dst, src: dst });
        }
    }
}

/// Whether `operator` is generated as the opposite of another.
pub fn is_negated(operator: Operator) -> bool {
    matches!(operator, Operator::Inequality | Operator::StrictInequality)
}

/// The operand and the type in a comparison such as `typeof x === "number"`.
pub fn type_test<'a>(binary: &'a BinaryExpression<'a>) -> Option<(&'a Expression<'a>, TypeName)> {
    let ((Expression::UnaryExpression(unary), Expression::StringLiteral(literal))
    | (Expression::StringLiteral(literal), Expression::UnaryExpression(unary))) =
        (&binary.left, &binary.right)
    else {
        return None;
    };
    let name = match literal.value.as_str() {
        "undefined" => TypeName::Undefined,
        "object" => TypeName::Object,
        "boolean" => TypeName::Boolean,
        "number" => TypeName::Number,
        "string" => TypeName::String,
        "symbol" => TypeName::Symbol,
        "function" => TypeName::Function,
        _ => return None,
    };
    (binary.operator.is_equality() && unary.operator == UnaryOperator::Typeof)
        .then_some((&unary.argument, name))
}

/// Whether a number on the left of `operator` can move to the right, where it may fit the instruction.
fn commutes(operator: Operator, right: &Expression) -> bool {
    match (operator, right) {
        (Operator::BitwiseAnd | Operator::BitwiseOR, _) => true,
        // Only when the other operand cannot be a string.
        (Operator::Addition, Expression::BinaryExpression(inner)) => inner.operator != Operator::Addition,
        _ => false,
    }
}

fn integer_form(operator: Operator, number: f64) -> Option<Right> {
    let integer = number.to_int_32();
    let exact = f64::from(integer).to_bits() == number.to_bits();
    Some(match operator {
        Operator::Addition if exact => Right::Integer(|dst, lhs, rhs| AddInt { dst, lhs, rhs }, integer),
        Operator::Subtraction if exact => Right::Integer(|dst, lhs, rhs| SubInt { dst, lhs, rhs }, integer),
        Operator::BitwiseAnd => Right::Integer(|dst, lhs, rhs| BitAndInt { dst, lhs, rhs }, integer),
        Operator::BitwiseOR => Right::Integer(|dst, lhs, rhs| BitOrInt { dst, lhs, rhs }, integer),
        Operator::ShiftLeft => Right::Integer(|dst, lhs, rhs| ShlInt { dst, lhs, rhs }, integer & 31),
        Operator::ShiftRight => Right::Integer(|dst, lhs, rhs| ShrInt { dst, lhs, rhs }, integer & 31),
        _ => return None,
    })
}

fn register_form(operator: Operator, dst: Register, lhs: Register, rhs: Register) -> Instruction {
    match operator {
        Operator::Addition => Add { dst, lhs, rhs },
        Operator::Subtraction => Sub { dst, lhs, rhs },
        Operator::Multiplication => Mul { dst, lhs, rhs },
        Operator::Division => Div { dst, lhs, rhs },
        Operator::Remainder => Rem { dst, lhs, rhs },
        Operator::BitwiseAnd => BitAnd { dst, lhs, rhs },
        Operator::BitwiseOR => BitOr { dst, lhs, rhs },
        Operator::BitwiseXOR => BitXor { dst, lhs, rhs },
        Operator::ShiftLeft => Shl { dst, lhs, rhs },
        Operator::ShiftRight => Shr { dst, lhs, rhs },
        Operator::ShiftRightZeroFill => UShr { dst, lhs, rhs },
        Operator::Equality | Operator::Inequality => Equal { dst, lhs, rhs },
        Operator::StrictEquality | Operator::StrictInequality => StrictEqual { dst, lhs, rhs },
        Operator::LessThan => Less { dst, lhs, rhs },
        Operator::LessEqualThan => LessEqual { dst, lhs, rhs },
        Operator::GreaterThan => Greater { dst, lhs, rhs },
        Operator::GreaterEqualThan => GreaterEqual { dst, lhs, rhs },
        Operator::Instanceof => InstanceOf { dst, lhs, rhs, site: AncestorSite },
        Operator::In => HasKeyed { dst, object: rhs, key: lhs },
        Operator::Exponential => Pow { dst, lhs, rhs },
    }
}
