//! Properties whose key is computed.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use hidden_class_bytecode::Register;
use hidden_class_heap::layout::{FIRST_VALUE, STRING_KEY};
use hidden_class_ic::{Pairs, ProbeLayout};

use super::Builder;
use super::edges::Cond;
use crate::state::{Field, Val};
use crate::{Detail, Types};

impl Builder<'_> {
    /// Requires an object, and gives it with the value that names a key.
    fn named(&mut self, object: Register, key: Register) -> Option<[Val; 2]> {
        matches!(self.op().detail, Detail::Names { .. }).then_some(())?;
        if self.op().operands[1] == Types::STRING {
            self.checked(key, Types::STRING);
        }
        Some([self.checked(object, Types::OBJECT), self.get(key)])
    }

    /// Whether some [`Pairs`] have a slot inside the object, and its address, less `FIRST_VALUE`.
    fn pair(&mut self, pairs: u64, object: &mut Val, mut name: Val) -> (Cond, ir::Value) {
        let key = if name.types == Types::STRING {
            let string = self.address(&mut name);
            self.load(string, STRING_KEY)
        } else {
            self.word(name)
        };
        let (shape, capacity) = (self.shape(object), self.inline_slots(object));
        let [a, b] = [(shape, ProbeLayout::SCATTER), (key, Pairs::KEY_FACTOR)].map(|(word, factor)| {
            let factor = self.bits(factor);
            self.cursor().ins().imul(word, factor)
        });
        let (sum, pairs) = (self.cursor().ins().iadd(a, b), self.bits(pairs));
        let place = self.shift_right(sum, (64 - Pairs::BITS).into());
        let pair = self.indexed(pairs, place, 4);
        let [word, its_key] = [0, 8].map(|offset| self.load(pair, offset));
        // Two keys differ far above a capacity, but a value that is no key may not.
        let (slot, difference) =
            (self.cursor().ins().bxor(word, shape), self.cursor().ins().bxor(key, its_key));
        let difference =
            if name.types == Types::STRING { difference } else { self.cursor().ins().bmask(I64, difference) };
        let slot = self.cursor().ins().bor(slot, difference);
        let address = self.address(object);
        (self.compare(IntCC::UnsignedLessThan, slot, capacity), self.indexed(address, slot, 3))
    }

    pub(super) fn get_named(&mut self, dst: Register, object: Register, key: Register) -> Option<()> {
        let ([mut object, name], miss) = (self.named(object, key)?, self.miss());
        let ask = |this: &mut Self, object: Val| {
            let [object, name] = [object, name].map(|val| this.word(val));
            let val = this.ask(this.runtime.helpers.load_keyed, object, name, Types::ANY);
            let none = this.is(val, Types::EMPTY);
            this.jump_if(none, miss);
            this.word(val)
        };
        let value = if self.op().detail == (Detail::Names { maps: true }) {
            ask(self, object)
        } else {
            let (found, place) = self.pair(self.runtime.loads, &mut object, name);
            self.choose((!found, true), |this| ask(this, object), |this| this.load(place, FIRST_VALUE))
        };
        self.give(dst, Val::word(value, !Types::EMPTY))
    }

    pub(super) fn has_named(&mut self, dst: Register, object: Register, key: Register) -> Option<()> {
        let [object, name] = self.named(object, key)?.map(|val| self.word(val));
        let has = self.demand(self.runtime.helpers.has_keyed, object, name, Types::BOOLEAN);
        self.give(dst, has)
    }

    /// Requires own data that may be written. Any other is left to the step, which fills the pairs.
    fn writable(&mut self, object: Register, key: Register) -> Option<(ir::Value, ir::Value)> {
        (self.op().detail == Detail::Names { maps: false }).then(|| self.be_careful())?;
        let [mut object, name] = self.named(object, key)?;
        let (found, place) = self.pair(self.runtime.stores, &mut object, name);
        self.guard(found);
        Some((self.address(&mut object), place))
    }

    pub(super) fn set_named(&mut self, object: Register, key: Register, src: Register) -> Option<()> {
        let ((cell, place), val) = (self.writable(object, key)?, self.get(src));
        self.write(cell, place, FIRST_VALUE, val);
        self.state.loads.retain(|load| !matches!(load.field, Field::Property(_)));
        self.next()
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
