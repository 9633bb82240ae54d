//! The operators on numbers.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData};
use hidden_class_heap::layout::INT_SHIFT;

use super::Builder;
use super::edges::Cond;
use crate::Types;
use crate::state::{Repr, Val};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bitwise {
    And,
    Or,
    Xor,
    Left,
    Right,
    Unsigned,
}

fn constant_int(val: Val) -> Option<i32> {
    val.as_constant()?.as_int()
}

impl Builder<'_> {
    /// The forms of number to expect, unless an operand has never been one. Anything else goes to the step.
    pub(super) fn numeric(&mut self, operands: [Val; 2]) -> Option<[Types; 2]> {
        let seen = self.op().operands.map(|seen| if seen == Types::NONE { Types::INT } else { seen });
        let seen = [0, 1].map(|at| match operands[at].types {
            known if known.within(Types::NUMBER) && !seen[at].within(Types::NUMBER) => known,
            _ => seen[at],
        });
        (0..2)
            .all(|at| seen[at].meets(Types::NUMBER) && operands[at].types.meets(Types::NUMBER))
            .then_some(())?;
        if !(seen[0] | seen[1]).within(Types::NUMBER) {
            self.be_careful();
        }
        Some(seen.map(|seen| seen & Types::NUMBER))
    }

    pub(super) fn are_ints(operands: [Val; 2], seen: [Types; 2]) -> bool {
        Self::is_int(operands[0], seen[0]) && Self::is_int(operands[1], seen[1])
    }

    /// Converts both operands. If they are the same value, the second has what the first has shown.
    pub(super) fn both<R: Copy>(
        &mut self,
        [mut a, mut b]: [Val; 2],
        seen: [Types; 2],
        convert: impl Fn(&mut Self, &mut Val, Types) -> R,
    ) -> [R; 2] {
        let first = convert(self, &mut a, seen[0]);
        [first, if a.repr == b.repr { first } else { convert(self, &mut b, seen[1]) }]
    }

    pub(super) fn arithmetic(&mut self, operator: Arithmetic, operands: [Val; 2]) -> Option<Val> {
        let seen = self.numeric(operands)?;
        if !Self::are_ints(operands, seen) || self.op().overflowed || operator == Arithmetic::Div {
            let [a, b] = self.both(operands, seen, Self::double);
            let mut cursor = self.cursor();
            let result = match operator {
                Arithmetic::Add => cursor.ins().fadd(a, b),
                Arithmetic::Sub => cursor.ins().fsub(a, b),
                Arithmetic::Mul => cursor.ins().fmul(a, b),
                Arithmetic::Div => cursor.ins().fdiv(a, b),
            };
            // Where the interpreter has had integers, whatever reads the result expects them.
            let types = if (seen[0] | seen[1]) == Types::INT { Types::NUMBER } else { Types::DOUBLE };
            return Some(Val::new(Repr::Double(result), types));
        }
        let [a, b] = self.both(operands, seen, Self::int);
        let (result, overflow) = match operator {
            Arithmetic::Add => self.cursor().ins().sadd_overflow(a, b),
            Arithmetic::Sub => self.cursor().ins().ssub_overflow(a, b),
            _ => {
                let factor = match constant_int(operands[1]) {
                    Some(factor) => self.bits(i64::from(factor).cast_unsigned()),
                    None => self.cursor().ins().sshr_imm_u(b, INT_SHIFT as i64),
                };
                self.cursor().ins().smul_overflow(a, factor)
            }
        };
        self.guard(Cond::Unless(overflow));
        if operator == Arithmetic::Mul && !operands.iter().any(|&val| constant_int(val) > Some(0)) {
            // A zero with a negative factor is minus zero.
            let (signs, zero) = (self.cursor().ins().bor(a, b), self.bits(0));
            let signs = self.cursor().ins().select(result, zero, signs);
            let plain = self.compare_with(IntCC::SignedGreaterThanOrEqual, signs, 0);
            self.guard(plain);
        }
        Some(Val::word(result, Types::INT))
    }

    pub(super) fn remainder(&mut self, operands: [Val; 2]) -> Option<Val> {
        let seen = self.numeric(operands)?;
        if !Self::are_ints(operands, seen) || self.op().overflowed {
            return Some(self.wide_remainder(operands, seen));
        }
        let [a, b] = self.both(operands, seen, Self::int);
        let natural = self.compare_with(IntCC::SignedGreaterThanOrEqual, a, 0);
        self.guard(natural);
        match constant_int(operands[1]) {
            Some(divisor @ 1..) if divisor.cast_unsigned().is_power_of_two() => {
                return Some(Val::word(self.mask(a, (divisor as u64 - 1) << INT_SHIFT), Types::INT));
            }
            Some(1..) => {}
            _ => {
                let positive = self.compare_with(IntCC::SignedGreaterThan, b, 0);
                self.guard(positive);
            }
        }
        let [a, b] = [a, b].map(|word| self.unshifted(word));
        let rest = self.cursor().ins().urem(a, b);
        Some(Val::word(self.shifted(rest), Types::INT))
    }

    /// Hashes and random numbers divide a whole number that is no 32-bit integer by one that is.
    fn wide_remainder(&mut self, operands: [Val; 2], seen: [Types; 2]) -> Val {
        let (doubles, mut other) = (self.both(operands, seen, Self::double), Cond::Known(false));
        let wholes = doubles.map(|double| self.cursor().ins().fcvt_to_sint_sat(I64, double));
        for (at, (least, count)) in [(0, 1 << 53), (1, 1 << 31)].into_iter().enumerate() {
            let back = self.cursor().ins().fcvt_from_sint(F64, wholes[at]);
            let [a, b] =
                [doubles[at], back].map(|it| self.cursor().ins().bitcast(I64, MemFlagsData::new(), it));
            let (inexact, fits) =
                (self.compare(IntCC::NotEqual, a, b), self.is_among(wholes[at], least, count));
            let unfit = self.either(inexact, !fits);
            other = self.either(other, unfit);
        }
        let by_helper = |this: &mut Self| {
            let [a, b] = operands.map(|val| this.word(val));
            let rest = this.ask(this.runtime.helpers.remainder, a, b, Types::NUMBER);
            this.word(rest)
        };
        let by_division = |this: &mut Self| {
            let rest = this.cursor().ins().urem(wholes[0], wholes[1]);
            this.shift_left(rest, INT_SHIFT)
        };
        Val::word(self.choose((other, true), by_helper, by_division), Types::NUMBER)
    }

    pub(super) fn bitwise(&mut self, operator: Bitwise, operands: [Val; 2]) -> Option<Val> {
        let seen = self.numeric(operands)?;
        let [a, b] = self.both(operands, seen, Self::truncated);
        let constant = constant_int(operands[1]);
        let count = match constant {
            Some(count) => self.cursor().ins().iconst(I32, i64::from(count & 31)),
            None => self.unshifted(b),
        };
        let int = self.unshifted(a);
        let result = match operator {
            Bitwise::Or if constant == Some(0) => a,
            Bitwise::And => self.cursor().ins().band(a, b),
            Bitwise::Or => self.cursor().ins().bor(a, b),
            Bitwise::Xor => self.cursor().ins().bxor(a, b),
            Bitwise::Left => {
                let count = if constant.is_some() { count } else { self.mask(count, 31) };
                self.cursor().ins().ishl(a, count)
            }
            Bitwise::Right => {
                let int = self.cursor().ins().sshr(int, count);
                self.shifted(int)
            }
            Bitwise::Unsigned => {
                let int = self.cursor().ins().ushr(int, count);
                let word = self.shifted(int);
                if self.op().overflowed {
                    let wide = self.shift_right(word, INT_SHIFT);
                    return Some(Val::new(
                        Repr::Double(self.cursor().ins().fcvt_from_sint(F64, wide)),
                        Types::NUMBER,
                    ));
                } else if constant.is_none_or(|count| count & 31 == 0) {
                    let fits = self.compare_with(IntCC::SignedGreaterThanOrEqual, word, 0);
                    self.guard(fits);
                }
                word
            }
        };
        Some(Val::word(result, Types::INT))
    }
}
