//! Properties whose key is computed.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use hidden_class_bytecode::Register;
use hidden_class_heap::Value;
use hidden_class_heap::layout::{FIRST_VALUE, STRING_KEY};
use hidden_class_ic::{Pairs, PairsLayout, PassingLayout, ProbeLayout};

use super::Builder;
use super::edges::Cond;
use super::memory::SHAPE;
use crate::state::{Field, Val};
use crate::{Detail, Types};

impl Builder<'_> {
    /// Requires an object, and gives it with the value that names a key.
    fn named(&mut self, object: Register, key: Register) -> Option<[Val; 2]> {
        matches!(self.op().detail, Detail::Names { .. }).then_some(())?;
        if self.op().operands[1] & (Types::STRING | Types::OTHER) == Types::STRING {
            self.checked(key, Types::STRING);
        }
        Some([self.checked(object, Types::OBJECT), self.get(key)])
    }

    /// The word of the key that a value names. If it names none, that is no key's word.
    fn key_of(&mut self, mut name: Val) -> ir::Value {
        match self.state.recall(name.repr, Field::Key) {
            Some(key) => self.word(key),
            None if name.types == Types::STRING => {
                let string = self.address(&mut name);
                self.load(string, STRING_KEY)
            }
            None => self.word(name),
        }
    }

    /// The address of the one entry, of two to the power `size` bytes, that a table may have for a pair.
    fn pair_at(&mut self, layout: u64, size: u64, first: ir::Value, second: ir::Value) -> ir::Value {
        const {
            assert!(offset_of!(PairsLayout, start) == offset_of!(PassingLayout, start));
            assert!(offset_of!(PairsLayout, shift) == offset_of!(PassingLayout, shift));
        }
        let layout = self.bits(layout);
        let [a, b] = [(first, ProbeLayout::SCATTER), (second, Pairs::KEY_FACTOR)].map(|(word, factor)| {
            let factor = self.bits(factor);
            self.cursor().ins().imul(word, factor)
        });
        let [start, shift] = [offset_of!(PairsLayout, start), offset_of!(PairsLayout, shift)]
            .map(|offset| self.load(layout, offset as i32));
        let sum = self.cursor().ins().iadd(a, b);
        let place = self.cursor().ins().ushr(sum, shift);
        self.indexed(start, place, size)
    }

    /// Whether the passing pairs with this layout lack an answer for the epoch at hand, and otherwise that answer.
    pub(super) fn passing(&mut self, layout: u64, shape: ir::Value, key: ir::Value) -> (Cond, ir::Value) {
        let (entry, epoch) = (self.pair_at(layout, 5, key, shape), self.load_from(self.runtime.epoch));
        let [a, b, c] = [(shape, 0), (key, 8), (epoch, 16)].map(|(wanted, offset)| {
            let found = self.load(entry, offset);
            self.cursor().ins().bxor(wanted, found)
        });
        let difference = self.cursor().ins().bor(a, b);
        let (difference, answer) = (self.cursor().ins().bor(difference, c), self.load(entry, 24));
        (self.compare_with(IntCC::NotEqual, difference, 0), answer)
    }

    /// What the [`Pairs`] with this layout have: a slot, a mark, or something greater.
    fn pair(&mut self, layout: u64, object: &mut Val, name: Val) -> ir::Value {
        let (key, shape) = (self.key_of(name), self.shape(object));
        let pair = self.pair_at(layout, 4, shape, key);
        let [word, its_key] = [0, 8].map(|offset| self.load(pair, offset));
        // Two keys differ far above a mark, but a value that is no key may not.
        let (slot, difference) =
            (self.cursor().ins().bxor(word, shape), self.cursor().ins().bxor(key, its_key));
        let difference =
            if name.types == Types::STRING { difference } else { self.cursor().ins().bmask(I64, difference) };
        self.cursor().ins().bor(slot, difference)
    }

    /// Whether what a pair has is a slot that the instruction expects, and the cell that then has it.
    fn own_slot(&mut self, object: &mut Val, slot: ir::Value) -> (Cond, ir::Value) {
        let spilled = matches!(self.op().detail, Detail::Names { spilled: true, .. });
        let limit = if spilled { self.bits(ProbeLayout::SLOTS) } else { self.inline_slots(object) };
        (self.compare(IntCC::UnsignedLessThan, slot, limit), self.slots(object, u8::from(!spilled), u8::MAX))
    }

    /// `absent`, if the pair's mark says so, and otherwise what a helper finds.
    fn unless_absent(
        &mut self,
        (mark, absent): (ir::Value, Value),
        ask: impl FnOnce(&mut Self) -> ir::Value,
    ) -> ir::Value {
        let (layout, now) = (self.bits(self.runtime.loads), self.load_from(self.runtime.epoch));
        let [its_mark, epoch] = [offset_of!(PairsLayout, absent), offset_of!(PairsLayout, epoch)]
            .map(|offset| self.load(layout, offset as i32));
        let [a, b] = [(mark, its_mark), (epoch, now)].map(|(a, b)| self.cursor().ins().bxor(a, b));
        let difference = self.cursor().ins().bor(a, b);
        let other = self.compare_with(IntCC::NotEqual, difference, 0);
        self.choose((other, true), ask, |this| this.bits(absent.to_bits()))
    }

    pub(super) fn get_named(&mut self, dst: Register, object: Register, key: Register) -> Option<()> {
        let ([mut object, name], miss) = (self.named(object, key)?, self.miss());
        let operands = [object, name].map(|val| self.word(val));
        let ask = |this: &mut Self| this.ask_or_miss(this.runtime.helpers.load_keyed, operands, miss);
        let value = if matches!(self.op().detail, Detail::Names { maps: true, .. }) {
            ask(self)
        } else {
            let slot = self.pair(self.runtime.loads, &mut object, name);
            let (found, slots) = self.own_slot(&mut object, slot);
            let read = |this: &mut Self| {
                let place = this.indexed(slots, slot, 3);
                this.load(place, FIRST_VALUE)
            };
            self.choose((!found, true), |this| this.unless_absent((slot, Value::UNDEFINED), ask), read)
        };
        self.give(dst, Val::word(value, !Types::EMPTY))
    }

    /// Whether an object has a key. The helper decides for one that is neither own data nor absent.
    pub(super) fn has_key(&mut self, helper: u64, [mut object, name]: [Val; 2]) -> Val {
        let (miss, slot) = (self.miss(), self.pair(self.runtime.loads, &mut object, name));
        let operands = [object, name].map(|val| self.word(val));
        let other = self.compare_with(IntCC::UnsignedGreaterThanOrEqual, slot, ProbeLayout::SLOTS);
        let ask = |this: &mut Self| this.ask_or_miss(helper, operands, miss);
        let rest = |this: &mut Self| this.unless_absent((slot, Value::FALSE), ask);
        Val::word(self.choose((other, false), rest, |this| this.bits(Value::TRUE.to_bits())), Types::BOOLEAN)
    }

    pub(super) fn has_named(&mut self, dst: Register, object: Register, key: Register) -> Option<()> {
        let operands = self.named(object, key)?;
        let has = self.has_key(self.runtime.helpers.has_keyed, operands);
        self.give(dst, has)
    }

    /// Requires own data that may be written. Any other is left to the step, which fills the pairs.
    fn writable(&mut self, object: Register, key: Register) -> Option<(ir::Value, ir::Value)> {
        matches!(self.op().detail, Detail::Names { maps: false, .. }).then(|| self.be_careful())?;
        let [mut object, name] = self.named(object, key)?;
        let slot = self.pair(self.runtime.stores, &mut object, name);
        let (found, slots) = self.own_slot(&mut object, slot);
        self.guard(found);
        Some((slots, self.indexed(slots, slot, 3)))
    }

    /// Ends the instruction on the way on which it adds a property, as it has lately done.
    fn add_named(&mut self, object: Register, key: Register, src: Register) -> Option<()> {
        self.be_careful();
        let [mut receiver, name] = self.named(object, key)?;
        let (key, shape) = (self.key_of(name), self.shape(&mut receiver));
        let (unknown, answer) = self.passing(self.runtime.additions, shape, key);
        self.fork(!unknown, false, |this| {
            let (place, val) = ([SHAPE, !SHAPE].map(|part| this.mask(answer, part)), this.get(src));
            this.store_at(&mut receiver, place, val);
            this.forget_properties();
            this.next();
        });
        Some(())
    }

    pub(super) fn set_named(&mut self, object: Register, key: Register, src: Register) -> Option<()> {
        if matches!(self.op().detail, Detail::Names { maps: false, grows: true, .. }) {
            self.add_named(object, key, src)?;
        }
        let ((cell, place), val) = (self.writable(object, key)?, self.get(src));
        self.write(cell, place, FIRST_VALUE, val);
        self.forget_properties();
        self.next()
    }

    fn forget_properties(&mut self) {
        self.state.loads.retain(|load| !matches!(load.field, Field::Property(_)));
    }

    /// Reads or checks a private member whose name varies, as it does if its class is evaluated again.
    pub(super) fn get_member(
        &mut self,
        dst: Option<Register>,
        object: Register,
        key: Register,
    ) -> Option<()> {
        let (_, place) = self.writable(object, key)?;
        let Some(dst) = dst else { return self.next() };
        let value = self.load(place, FIRST_VALUE);
        self.give(dst, Val::word(value, Types::ANY))
    }
}
