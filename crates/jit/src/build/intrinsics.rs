//! The built-in functions that the code performs itself, in their common cases.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use hidden_class_heap::layout::{
    CLASS_SHIFT, INT_SHIFT, KIND, KIND_SHIFT, SLICE_START, SPECIAL, STRING_SLICE, STRING_TEXT, TAG_BITS,
};
use hidden_class_heap::{Kind, Value};

use super::Builder;
use super::edges::Cond;
use super::memory::TRUSTED;
use crate::state::{Repr, Val};
use crate::{Intrinsic, Types};

impl Builder<'_> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        mut this: Val,
        arguments: &[Val],
    ) -> Option<Val> {
        match (intrinsic, arguments) {
            (Intrinsic::Push, &[val]) => Some(self.fill(&mut this, None, val)),
            (Intrinsic::CharCodeAt, &[index]) if self.op().operands[0].within(Types::NUMBER) => {
                Some(self.code_unit(this, index))
            }
            (Intrinsic::HasOwnProperty, &[key]) => Some(self.has_own(this, key)),
            (Intrinsic::HasOwn, &[object, key]) => Some(self.has_own(object, key)),
            (Intrinsic::Quick(function), [] | [_] | [_, _]) => Some(self.quick(function, this, arguments)),
            (Intrinsic::Define, &[mut array, mut index, val]) => {
                self.be_careful();
                let index = self.int(&mut index, Types::INT);
                self.fill(&mut array, Some(index), val);
                Some(Val::constant(Value::UNDEFINED))
            }
            (Intrinsic::IsArray, &[val]) => Some(self.is_array(val)),
            (Intrinsic::Make(class), &[mut payload]) if self.op().operands[0] == Types::INT => {
                let (int, low) =
                    (self.int(&mut payload, Types::INT), u64::from(class) << CLASS_SHIFT | SPECIAL);
                Some(Val::word(self.cursor().ins().bor_imm_u(int, low as i64), Types::OTHER))
            }
            (
                Intrinsic::Abs | Intrinsic::Ceil | Intrinsic::Floor | Intrinsic::Round | Intrinsic::Sqrt,
                &[val],
            ) => self.unary(intrinsic, val),
            (Intrinsic::Imul | Intrinsic::Max | Intrinsic::Min, &[a, b]) => self.binary(intrinsic, [a, b]),
            _ => None,
        }
    }

    fn quick(&mut self, function: u64, this: Val, arguments: &[Val]) -> Val {
        self.be_careful();
        let argument = |at: usize| arguments.get(at).copied().unwrap_or(Val::constant(Value::UNDEFINED));
        let [this, a, b] = [this, argument(0), argument(1)].map(|val| self.word(val));
        let [vm, function] = [self.runtime.vm, function].map(|address| self.bits(address));
        let mut result = Val::word(self.call(function, &[vm, this, a, b]), Types::ANY);
        self.require(&mut result, !Types::EMPTY);
        result
    }

    fn has_own(&mut self, mut object: Val, mut key: Val) -> Val {
        self.be_careful();
        self.require(&mut object, Types::OBJECT);
        self.require(&mut key, Types::STRING);
        self.has_key(self.runtime.helpers.has_own, [object, key])
    }

    fn is_array(&mut self, val: Val) -> Val {
        let (is_object, miss) = (self.is(val, Types::OBJECT), self.miss());
        let by_kind = |this: &mut Self| {
            let mut object = this.unshared(val);
            for kind in [Kind::Proxy, Kind::CallableProxy] {
                let is_proxy = this.has_kind(&mut object, kind, 1);
                this.jump_if(is_proxy, miss);
            }
            let is_array = this.has_kind(&mut object, Kind::Array, 1);
            this.flag(is_array)
        };
        let flag = self.choose((is_object, false), by_kind, |this| this.flag(Cond::Known(false)));
        self.boolean(Cond::If(flag))
    }

    /// The address of a string's flat form, or of the string if it has none yet.
    fn flattened(&mut self, address: ir::Value) -> ir::Value {
        let header = self.load(address, 0);
        let kind = self.mask(header, KIND);
        let is_rope = self.compare_with(IntCC::Equal, kind, (Kind::Rope as u64) << KIND_SHIFT);
        let unwrap = |this: &mut Self| {
            let [left, right] = [STRING_TEXT, SLICE_START].map(|offset| this.load(address, offset));
            let (flat, pending) =
                (this.shift_right(left, TAG_BITS), this.is(Val::word(right, Types::ANY), Types::STRING));
            let pending = this.flag(pending);
            this.cursor().ins().select(pending, address, flat)
        };
        self.choose((is_rope, false), unwrap, |_| address)
    }

    fn code_unit(&mut self, mut string: Val, mut index: Val) -> Val {
        self.require(&mut string, Types::STRING);
        let (index, word) = (self.int(&mut index, self.op().operands[0]), self.word(string));
        let (address, at) = (self.address(&mut string), self.shift_right(index, INT_SHIFT));
        let (ask, end) = (self.new_block(true), self.new_block(false));
        let length = self.length(address);
        let beyond = self.compare(IntCC::UnsignedGreaterThanOrEqual, at, length);
        self.jump_if(beyond, ask);
        let address = self.flattened(address);
        let header = self.load(address, 0);
        let form = self.mask(header, KIND | STRING_SLICE);
        for (kind, is_slice) in
            [(Kind::Latin1, false), (Kind::Utf16, false), (Kind::Latin1, true), (Kind::Utf16, true)]
        {
            let next = self.new_block(false);
            let bits = (kind as u64) << KIND_SHIFT | if is_slice { STRING_SLICE } else { 0 };
            let other = self.compare_with(IntCC::NotEqual, form, bits);
            self.jump_if(other, next);
            let (text, offset) =
                if is_slice { (self.load(address, SLICE_START), 0) } else { (address, STRING_TEXT) };
            let place = self.indexed(text, at, (kind == Kind::Utf16).into());
            let unit = match kind {
                Kind::Latin1 => self.cursor().ins().uload8(I64, TRUSTED, place, offset),
                _ => self.cursor().ins().uload16(I64, TRUSTED, place, offset),
            };
            let int = self.shift_left(unit, INT_SHIFT);
            self.jump(end, &[int]);
            self.block = next;
        }
        self.jump(ask, &[]);
        self.block = ask;
        self.call_rarely(self.runtime.helpers.code_unit, word, index);
        let found = self.load_from(self.runtime.result);
        self.jump(end, &[found]);
        self.block = end;
        Val::word(self.function.dfg.append_block_param(end, I64), Types::NUMBER)
    }

    /// `string[index]`
    pub(super) fn character(&mut self, mut string: Val, mut index: Val) -> Val {
        self.require(&mut string, Types::STRING);
        let (index, word) = (self.int(&mut index, Types::INT), self.word(string));
        let (address, at) = (self.address(&mut string), self.shift_right(index, INT_SHIFT));
        let (miss, ask, end) = (self.miss(), self.new_block(false), self.new_block(false));
        let (length, header) = (self.length(address), self.load(address, 0));
        let beyond = self.compare(IntCC::UnsignedGreaterThanOrEqual, at, length);
        self.jump_if(beyond, miss);
        let form = self.mask(header, KIND | STRING_SLICE);
        let other = self.compare_with(IntCC::NotEqual, form, (Kind::Latin1 as u64) << KIND_SHIFT);
        self.jump_if(other, ask);
        let place = self.indexed(address, at, 0);
        let (unit, table) = (
            self.cursor().ins().uload8(I64, TRUSTED, place, STRING_TEXT),
            self.bits(self.runtime.characters),
        );
        let place = self.indexed(table, unit, 3);
        let known = self.load(place, 0);
        let is_new = self.is(Val::word(known, Types::ANY), Types::EMPTY);
        self.jump_if(is_new, ask);
        self.jump(end, &[known]);
        self.block = ask;
        let made = self.ask_or_miss(self.runtime.helpers.character, [word, index], miss);
        self.jump(end, &[made]);
        self.block = end;
        Val::word(self.function.dfg.append_block_param(end, I64), Types::STRING)
    }

    fn unary(&mut self, intrinsic: Intrinsic, mut val: Val) -> Option<Val> {
        let [seen, _] = self.numeric([val, Val::constant(0)])?;
        if Self::is_int(val, seen) && intrinsic != Intrinsic::Sqrt {
            let mut int = self.int(&mut val, seen);
            if intrinsic == Intrinsic::Abs {
                int = self.cursor().ins().iabs(int);
                let fits = self.compare_with(IntCC::SignedGreaterThanOrEqual, int, 0);
                self.guard(fits);
            }
            return Some(Val::word(int, Types::INT));
        }
        let double = self.double(&mut val, seen);
        let mut cursor = self.cursor();
        let (result, types) = match intrinsic {
            Intrinsic::Abs => (cursor.ins().fabs(double), Types::DOUBLE),
            Intrinsic::Ceil => (cursor.ins().ceil(double), Types::NUMBER),
            Intrinsic::Floor => (cursor.ins().floor(double), Types::NUMBER),
            Intrinsic::Round => {
                // The ceiling, less one unless it is within a half. That keeps the sign of a zero.
                let [half, one] = [0.5, 1.0].map(|number| cursor.ins().f64const(number));
                let ceiling = cursor.ins().ceil(double);
                let middle = cursor.ins().fsub(ceiling, half);
                let is_below = cursor.ins().fcmp(FloatCC::GreaterThan, middle, double);
                let lower = cursor.ins().fsub(ceiling, one);
                let [lower, ceiling] =
                    [lower, ceiling].map(|it| cursor.ins().bitcast(I64, MemFlagsData::new(), it));
                let bits = cursor.ins().select(is_below, lower, ceiling);
                (cursor.ins().bitcast(F64, MemFlagsData::new(), bits), Types::NUMBER)
            }
            _ => (cursor.ins().sqrt(double), Types::NUMBER),
        };
        Some(Val::new(Repr::Double(result), types))
    }

    fn binary(&mut self, intrinsic: Intrinsic, operands: [Val; 2]) -> Option<Val> {
        let (seen, max) = (self.numeric(operands)?, intrinsic == Intrinsic::Max);
        let int = if intrinsic == Intrinsic::Imul {
            let [a, b] = self.both(operands, seen, Self::truncated);
            let factor = self.shift_right(b, INT_SHIFT);
            self.cursor().ins().imul(a, factor)
        } else if Self::are_ints(operands, seen) {
            let [a, b] = self.both(operands, seen, Self::int);
            if max { self.cursor().ins().smax(a, b) } else { self.cursor().ins().smin(a, b) }
        } else {
            // These keep a NaN and order the zeros, as JavaScript's do.
            let [a, b] = self.both(operands, seen, Self::double);
            let result = if max { self.cursor().ins().fmax(a, b) } else { self.cursor().ins().fmin(a, b) };
            return Some(Val::new(Repr::Double(result), Types::NUMBER));
        };
        Some(Val::word(int, Types::INT))
    }
}
