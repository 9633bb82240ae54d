//! Evaluates constant expressions, and loads constants.
//!
//! A constant operand that every turn of a loop needs is loaded once, ahead of the loop.

use hidden_class_bytecode::Instruction::LoadConstant;
use hidden_class_bytecode::{Constant, Register};
use oxc_ast::ast::{BinaryOperator, Expression, UnaryOperator};
use oxc_ecmascript::ToInt32;

use super::Generator;
use super::frame::{Output, Role};
use crate::assemble::Gap;

/// Folding is tried at every level of an expression, so a bound on its depth keeps the total linear.
const MAX_FOLD_DEPTH: u32 = 8;
/// The registers set aside for a loop's constants, before it is known how many it has.
const CONSTANTS_PER_LOOP: usize = 6;
/// Loops inside more than this many constants get none, which keeps the search among them short.
const MAX_LOADED: usize = 4 * CONSTANTS_PER_LOOP;

#[derive(Default)]
pub struct LoopConstants {
    /// The constants that the enclosing loops have loaded.
    loaded: Vec<(Constant, Register)>,
    /// The innermost loop's unused registers. Empty in code that a turn of it may skip.
    spare: Vec<(Register, Gap)>,
}

impl<'a> Generator<'_, 'a> {
    /// The value of `expression`, if it is known and computing it has no effect.
    pub(super) fn constant(&mut self, expression: &Expression<'a>) -> Option<Constant> {
        match expression {
            Expression::StringLiteral(literal) => Some(Constant::String(self.unit.strings.literal(literal))),
            _ => self.fold(expression, MAX_FOLD_DEPTH),
        }
    }

    pub(super) fn number(&self, expression: &Expression<'a>) -> Option<f64> {
        self.fold_number(expression, MAX_FOLD_DEPTH)
    }

    fn fold_number(&self, expression: &Expression<'a>, depth: u32) -> Option<f64> {
        if let Constant::Number(number) = self.fold(expression, depth)? { Some(number) } else { None }
    }

    fn fold(&self, expression: &Expression<'a>, depth: u32) -> Option<Constant> {
        let depth = depth.checked_sub(1)?;
        Some(match expression {
            Expression::NullLiteral(_) => Constant::Null,
            Expression::BooleanLiteral(literal) => Constant::Boolean(literal.value),
            Expression::NumericLiteral(literal) => Constant::Number(literal.value),
            Expression::Identifier(id) => {
                let value = match &*id.name {
                    "undefined" => Constant::Undefined,
                    "NaN" => Constant::Number(f64::NAN),
                    "Infinity" => Constant::Number(f64::INFINITY),
                    _ => return None,
                };
                return self.referenced(id).is_global().then_some(value);
            }
            Expression::UnaryExpression(unary) => {
                match (unary.operator, self.fold(&unary.argument, depth)?) {
                    (UnaryOperator::Void, _) => Constant::Undefined,
                    (UnaryOperator::LogicalNot, value) => Constant::Boolean(!self.is_truthy(value)),
                    (UnaryOperator::UnaryPlus, Constant::Number(it)) => Constant::Number(it),
                    (UnaryOperator::UnaryNegation, Constant::Number(it)) => number(-it),
                    (UnaryOperator::BitwiseNot, Constant::Number(it)) => {
                        Constant::Number((!it.to_int_32()).into())
                    }
                    _ => return None,
                }
            }
            Expression::BinaryExpression(binary) => {
                let rhs = self.fold_number(&binary.right, depth)?;
                number(arithmetic(binary.operator, self.fold_number(&binary.left, depth)?, rhs)?)
            }
            _ => return None,
        })
    }

    pub(super) fn is_truthy(&self, value: Constant) -> bool {
        match value {
            Constant::Undefined | Constant::Null | Constant::Empty => false,
            Constant::Boolean(value) => value,
            Constant::Number(number) => number != 0.0 && !number.is_nan(),
            Constant::String(name) => !self.unit.strings.get(name).is_empty(),
        }
    }

    pub(super) fn load_constant(&mut self, value: Constant, output: Output) -> Register {
        if output == Output::Anywhere
            && let Some(register) = self.loop_constant(value)
        {
            return register;
        }
        let dst = self.destination(output);
        if output != Output::Discard {
            self.emit(LoadConstant { dst, value });
        }
        dst
    }

    fn loop_constant(&mut self, value: Constant) -> Option<Register> {
        let constants = &mut self.constants;
        if let Some(&(_, register)) = constants.loaded.iter().find(|&&(loaded, _)| same(loaded, value)) {
            return Some(register);
        }
        let (dst, gap) = constants.spare.pop().filter(|_| self.asm.is_reachable())?;
        constants.loaded.push((value, dst));
        self.asm.fill(gap, LoadConstant { dst, value });
        Some(dst)
    }

    /// Generates a loop, with its constants loaded here.
    pub(super) fn with_loop_constants(&mut self, body: impl FnOnce(&mut Self)) {
        let (mark, loaded) = (self.frame.mark(), self.constants.loaded.len());
        // A resumable function would save and restore them at every turn.
        let count = if loaded < MAX_LOADED && !self.kind.is_resumable() { CONSTANTS_PER_LOOP } else { 0 };
        let mut spare: Vec<_> = (0..count).map(|_| (self.allocate(Role::Reserved), self.asm.gap())).collect();
        spare.reverse();
        let outer = std::mem::replace(&mut self.constants.spare, spare);
        body(self);
        self.constants.spare = outer;
        self.constants.loaded.truncate(loaded);
        self.frame.release(mark);
    }

    /// Generates code that a turn of the loop may skip, and so is not worth loading constants for.
    pub(super) fn conditionally(&mut self, body: impl FnOnce(&mut Self)) {
        let spare = std::mem::take(&mut self.constants.spare);
        body(self);
        self.constants.spare = spare;
    }
}

/// A computed number. Every NaN becomes the same one, whatever the processor made.
fn number(value: f64) -> Constant {
    Constant::Number(if value.is_nan() { f64::NAN } else { value })
}

fn same(one: Constant, other: Constant) -> bool {
    match (one, other) {
        (Constant::Number(one), Constant::Number(other)) => one.to_bits() == other.to_bits(),
        _ => one == other,
    }
}

fn arithmetic(operator: BinaryOperator, lhs: f64, rhs: f64) -> Option<f64> {
    let (left, right) = (lhs.to_int_32(), rhs.to_int_32());
    Some(match operator {
        BinaryOperator::Addition => lhs + rhs,
        BinaryOperator::Subtraction => lhs - rhs,
        BinaryOperator::Multiplication => lhs * rhs,
        BinaryOperator::Division => lhs / rhs,
        BinaryOperator::Remainder => lhs % rhs,
        BinaryOperator::BitwiseAnd => (left & right).into(),
        BinaryOperator::BitwiseOR => (left | right).into(),
        BinaryOperator::BitwiseXOR => (left ^ right).into(),
        BinaryOperator::ShiftLeft => left.wrapping_shl(right as u32).into(),
        BinaryOperator::ShiftRight => left.wrapping_shr(right as u32).into(),
        BinaryOperator::ShiftRightZeroFill => (left as u32).wrapping_shr(right as u32).into(),
        _ => return None,
    })
}
