//! Registers, and the forms and types of their values.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I16, I32, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use hidden_class_bytecode::Register;
use hidden_class_heap::Value;
use hidden_class_heap::layout::{DOUBLE, INT_SHIFT, OBJECT, STRING, TAG_BITS};

use super::Builder;
use super::edges::Cond;
use crate::Types;
use crate::state::{Repr, Slot, Val};

/// The bit in which `true` differs from `false`, and `null` from `undefined`.
const TRUE_BIT: u64 = Value::TRUE.to_bits() ^ Value::FALSE.to_bits();
const _: () = assert!(Value::UNDEFINED.to_bits() | TRUE_BIT == Value::NULL.to_bits());

impl Builder<'_> {
    pub(super) fn bits(&mut self, bits: u64) -> ir::Value {
        self.cursor().ins().iconst(I64, bits.cast_signed())
    }

    pub(super) fn compare(&mut self, how: IntCC, a: ir::Value, b: ir::Value) -> Cond {
        Cond::If(self.cursor().ins().icmp(how, a, b))
    }

    pub(super) fn compare_with(&mut self, how: IntCC, a: ir::Value, b: u64) -> Cond {
        Cond::If(self.cursor().ins().icmp_imm_u(how, a, b.cast_signed()))
    }

    /// Whether `value` is one of the `count` numbers from `first` on.
    pub(super) fn is_among(&mut self, value: ir::Value, first: u64, count: u64) -> Cond {
        if count == 1 {
            return self.compare_with(IntCC::Equal, value, first);
        }
        let offset = self.cursor().ins().iadd_imm_s(value, first.wrapping_neg().cast_signed());
        self.compare_with(IntCC::UnsignedLessThan, offset, count)
    }

    pub(super) fn shift_left(&mut self, value: ir::Value, bits: u64) -> ir::Value {
        self.cursor().ins().ishl_imm_u(value, bits.cast_signed())
    }

    pub(super) fn shift_right(&mut self, value: ir::Value, bits: u64) -> ir::Value {
        self.cursor().ins().ushr_imm_u(value, bits.cast_signed())
    }

    pub(super) fn mask(&mut self, value: ir::Value, mask: u64) -> ir::Value {
        self.cursor().ins().band_imm_u(value, mask.cast_signed())
    }

    pub(super) fn register_address(&mut self, register: usize) -> ir::Value {
        let frame = self.frame;
        if register == 0 { frame } else { self.cursor().ins().iadd_imm_s(frame, register as i64 * 8) }
    }

    pub(super) fn get_at(&mut self, register: usize) -> Val {
        if self.state.registers[register].val.repr == Repr::Frame {
            self.state.registers[register].val.repr = Repr::Word(self.load(self.frame, register as i32 * 8));
        }
        self.state.registers[register].val
    }

    pub(super) fn get(&mut self, register: Register) -> Val {
        self.get_at(self.at(register))
    }

    pub(super) fn set_at(&mut self, register: usize, val: Val) {
        self.state.registers[register] = Slot { val, stored: false };
    }

    /// Ends an instruction with its result.
    pub(super) fn give(&mut self, dst: Register, val: Val) -> Option<()> {
        self.set_at(self.at(dst), val);
        self.next()
    }

    /// Makes sure that the frame has a register's value.
    pub(super) fn flush(&mut self, register: usize) {
        if let Slot { val, stored: false } = self.state.registers[register] {
            let word = self.word(val);
            self.store(word, self.frame, register as i32 * 8);
            (self.state.registers[register].stored, self.state.checkpoint) = (true, None);
        }
    }

    pub(super) fn boolean(&mut self, cond: Cond) -> Val {
        match cond {
            Cond::Known(holds) => Val::constant(holds),
            _ => Val::new(Repr::Flag(self.flag(cond)), Types::BOOLEAN),
        }
    }

    /// The value as the interpreter has it.
    pub(super) fn word(&mut self, val: Val) -> ir::Value {
        match val.repr {
            Repr::Word(word) => word,
            Repr::Constant(value) => self.bits(value.to_bits()),
            Repr::Bits(bits) => self.bits(bits),
            Repr::Register(register) => self.register_address(register as usize),
            Repr::Flag(flag) => {
                let [yes, no] = [Value::TRUE, Value::FALSE].map(|value| self.bits(value.to_bits()));
                self.cursor().ins().select(flag, yes, no)
            }
            // The processor's own NaN has no payload, so its tag does not wrap round.
            Repr::Double(double) => {
                let bits = self.cursor().ins().bitcast(I64, MemFlagsData::new(), double);
                let turned = self.cursor().ins().rotl_imm_u(bits, TAG_BITS as i64);
                let boxed = self.cursor().ins().iadd_imm_s(turned, DOUBLE as i64);
                if !val.types.meets(Types::INT) {
                    return boxed;
                }
                let (int, exact) = self.nearest_int(double);
                self.cursor().ins().select(exact, int, boxed)
            }
            Repr::Frame => unreachable!("a value is loaded when its register is read"),
        }
    }

    /// An integer's word, and whether that is the same number as the double.
    fn nearest_int(&mut self, double: ir::Value) -> (ir::Value, ir::Value) {
        // The sum has no room for a fraction, and has the integer in its low bits.
        let shifter = self.cursor().ins().f64const(6_755_399_441_055_744.0);
        let sum = self.cursor().ins().fadd(double, shifter);
        let sum = self.cursor().ins().bitcast(I64, MemFlagsData::new(), sum);
        let int = self.shift_left(sum, INT_SHIFT);
        let back = self.int_to_double(int);
        let [a, b] = [double, back].map(|it| self.cursor().ins().bitcast(I64, MemFlagsData::new(), it));
        (int, self.cursor().ins().icmp(IntCC::Equal, a, b))
    }

    fn int_to_double(&mut self, word: ir::Value) -> ir::Value {
        let int = self.cursor().ins().sshr_imm_u(word, INT_SHIFT as i64);
        self.cursor().ins().fcvt_from_sint(F64, int)
    }

    pub(super) fn tag(&mut self, word: ir::Value) -> ir::Value {
        self.cursor().ins().ireduce(I16, word)
    }

    /// Whether the value has one of these types.
    pub(super) fn is(&mut self, val: Val, types: Types) -> Cond {
        if val.types.within(types) || !val.types.meets(types) {
            return Cond::Known(val.types.within(types));
        } else if (val.types & types).meets(Types::OTHER) {
            return !self.is(val, !types);
        }
        let (word, mut wanted, mut found) = (self.word(val), val.types & types, Cond::Known(false));
        let tag = self.tag(word);
        use Types as T;
        for part in [T::NUMBER, T::INT, T::DOUBLE, T::OBJECT, T::STRING, T::BOOLEAN, T::NULLISH, T::EMPTY] {
            if !part.within(wanted) {
                continue;
            }
            wanted = wanted & !part;
            let cond = match part {
                T::NUMBER => !self.is_among(tag, OBJECT, DOUBLE - OBJECT),
                T::INT => self.compare_with(IntCC::Equal, tag, 0),
                T::DOUBLE => self.compare_with(IntCC::UnsignedGreaterThanOrEqual, tag, DOUBLE),
                T::OBJECT => self.compare_with(IntCC::Equal, tag, OBJECT),
                T::STRING => self.compare_with(IntCC::Equal, tag, STRING),
                T::EMPTY => self.compare_with(IntCC::Equal, word, Value::EMPTY.to_bits()),
                _ => {
                    let both = self.cursor().ins().bor_imm_u(word, TRUE_BIT as i64);
                    let upper = if part == T::BOOLEAN { Value::TRUE } else { Value::NULL };
                    self.compare_with(IntCC::Equal, both, upper.to_bits())
                }
            };
            found = self.either(found, cond);
        }
        found
    }

    pub(super) fn narrow(&mut self, val: &mut Val, types: Types) {
        self.state.learn(val, |val| val.types = val.types & types);
    }

    pub(super) fn require(&mut self, val: &mut Val, types: Types) {
        if !val.types.within(types) {
            let holds = self.is(*val, types);
            self.guard(holds);
            self.narrow(val, types);
        }
    }

    fn twin(&self, val: Val, kind: ir::Type) -> Option<ir::Value> {
        val.twin.filter(|&twin| self.function.dfg.value_type(twin) == kind)
    }

    /// The address of a value that is a cell.
    pub(super) fn address(&mut self, val: &mut Val) -> ir::Value {
        if let Some(value) = val.as_constant() {
            return self.bits(value.to_bits() >> TAG_BITS);
        }
        self.twin(*val, I64).unwrap_or_else(|| {
            let word = self.word(*val);
            let address = self.shift_right(word, TAG_BITS);
            self.state.learn(val, |val| val.twin = Some(address));
            address
        })
    }

    /// A cell with its address, which the state does not learn: it is for use on one side of a choice.
    pub(super) fn unshared(&mut self, val: Val) -> Val {
        let word = self.word(val);
        Val { twin: Some(self.twin(val, I64).unwrap_or_else(|| self.shift_right(word, TAG_BITS))), ..val }
    }

    /// Whether a value that has been `seen` with these types is best taken for an integer's word.
    pub(super) fn is_int(val: Val, seen: Types) -> bool {
        let likely = seen.within(Types::INT) && val.types.meets(Types::INT);
        (likely || val.types == Types::INT) && !matches!(val.repr, Repr::Double(_))
    }

    /// Requires a number, and gives it as a double.
    pub(super) fn double(&mut self, val: &mut Val, seen: Types) -> ir::Value {
        match (val.repr, self.twin(*val, F64)) {
            (Repr::Double(double), _) | (_, Some(double)) => return double,
            (Repr::Constant(value), _) if let Some(number) = value.as_number() => {
                return self.cursor().ins().f64const(number);
            }
            _ => {}
        }
        if Self::is_int(*val, seen) {
            self.require(val, Types::INT);
        }
        let miss = (!val.types.within(Types::NUMBER)).then(|| self.miss());
        let (word, is_double) = (self.word(*val), self.is(*val, Types::DOUBLE));
        let rest = Val { types: val.types & !Types::DOUBLE, ..*val };
        let from_int = |this: &mut Self| {
            if let Some(miss) = miss {
                let is_int = this.is(rest, Types::INT);
                this.jump_if(!is_int, miss);
            }
            this.int_to_double(word)
        };
        let double = self.choose((!is_double, !seen.meets(Types::INT)), from_int, |this| {
            let turned = this.cursor().ins().iadd_imm_s(word, -(DOUBLE as i64));
            let bits = this.cursor().ins().rotr_imm_u(turned, TAG_BITS as i64);
            this.cursor().ins().bitcast(F64, MemFlagsData::new(), bits)
        });
        self.narrow(val, Types::NUMBER);
        self.state.learn(val, |val| val.twin = Some(double));
        double
    }

    /// Requires a number that is a 32-bit integer, and gives it as an integer's word.
    pub(super) fn int(&mut self, val: &mut Val, seen: Types) -> ir::Value {
        if Self::is_int(*val, seen) {
            self.require(val, Types::INT);
            return self.word(*val);
        }
        let double = self.double(val, seen);
        let (int, exact) = self.nearest_int(double);
        self.guard(Cond::If(exact));
        int
    }

    /// Requires a number that is not huge, and gives the low 32 bits of its whole part as an integer's word.
    pub(super) fn truncated(&mut self, val: &mut Val, seen: Types) -> ir::Value {
        if Self::is_int(*val, seen) {
            return self.int(val, seen);
        }
        let double = self.double(val, seen);
        let (size, limit) = (self.cursor().ins().fabs(double), self.cursor().ins().f64const(9e18));
        let fits = self.cursor().ins().fcmp(FloatCC::LessThan, size, limit);
        self.guard(Cond::If(fits));
        let whole = self.cursor().ins().fcvt_to_sint_sat(I64, double);
        self.shift_left(whole, INT_SHIFT)
    }

    /// The 32 bits of an integer's word.
    pub(super) fn unshifted(&mut self, word: ir::Value) -> ir::Value {
        let int = self.shift_right(word, INT_SHIFT);
        self.cursor().ins().ireduce(I32, int)
    }

    /// The inverse of `unshifted`.
    pub(super) fn shifted(&mut self, int: ir::Value) -> ir::Value {
        let int = self.cursor().ins().uextend(I64, int);
        self.shift_left(int, INT_SHIFT)
    }
}
