//! Elements, computed keys, and the loops over them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use hidden_class_bytecode::{Label, Register};
use hidden_class_heap::layout::{FIRST_FIELD, FIRST_VALUE, INT_SHIFT, SECOND_FIELD, STRING_KEY, TAG_BITS};
use hidden_class_heap::{Kind, Value};

use super::Builder;
use crate::runtime::{KEYED_BITS, KEYED_FACTOR};
use crate::state::{Field, Val};
use crate::{Detail, Layout, Types};

const _: () = assert!(Kind::Arguments as u8 == Kind::Array as u8 + 1);
/// A cursor of `for`-`in` is a shape plus a position below this.
const POSITIONS: u64 = 0xffff;
/// The progress of an iteration that is done.
const DONE: Value = Value::NULL;

impl Builder<'_> {
    /// Requires an object that has elements, and gives the address of their list.
    fn elements(&mut self, object: &mut Val) -> ir::Value {
        let list = self.cached(object, Field::Elements, |this, object| {
            this.require_kind(object, Kind::Array, 2);
            let address = this.address(object);
            let list = this.load(address, FIRST_FIELD);
            Val::word(this.shift_right(list, TAG_BITS), Types::ANY)
        });
        self.word(list)
    }

    /// Requires that the list has room for the index, which is an integer's word, and gives its address.
    fn place(&mut self, list: ir::Value, index: ir::Value) -> ir::Value {
        let (index, len) = (self.shift_right(index, INT_SHIFT), self.length(list));
        let within = self.compare(IntCC::UnsignedLessThan, index, len);
        self.guard(within);
        self.indexed(list, index, 3)
    }

    /// Requires that there is no hole at the place.
    fn element(&mut self, place: ir::Value) -> Val {
        let mut val = Val::word(self.load(place, FIRST_VALUE), Types::ANY);
        self.require(&mut val, !Types::EMPTY);
        val
    }

    fn index_in(&mut self, key: Register) -> ir::Value {
        let mut key = self.get(key);
        self.int(&mut key, self.op().operands[1] & Types::NUMBER)
    }

    pub(super) fn get_keyed(&mut self, dst: Register, object: Register, key: Register) -> Option<()> {
        match self.op().detail {
            Detail::Elements(_) => {
                let (index, mut object) = (self.index_in(key), self.get(object));
                let list = self.elements(&mut object);
                let place = self.place(list, index);
                let val = self.element(place);
                self.give(dst, val)
            }
            Detail::Names => self.get_named(dst, object, key),
            _ => None,
        }
    }

    fn get_named(&mut self, dst: Register, object: Register, key: Register) -> Option<()> {
        let mut name = self.get(key);
        self.require(&mut name, Types::STRING);
        let mut object = self.get(object);
        self.require(&mut object, Types::OBJECT);
        let (string, shape, capacity) =
            (self.address(&mut name), self.shape(&mut object), self.inline_slots(&mut object));
        let (key, factor, pairs) =
            (self.load(string, STRING_KEY), self.bits(KEYED_FACTOR), self.bits(self.runtime.keyed));
        let mixed = self.cursor().ins().bxor(shape, key);
        let product = self.cursor().ins().imul(mixed, factor);
        let place = self.shift_right(product, 64 - KEYED_BITS);
        let pair = self.indexed(pairs, place, 4);
        let [word, its_key] = [0, 8].map(|offset| self.load(pair, offset));
        // Any key's low bits are the same, so a difference is far above a capacity.
        let (slot, difference) =
            (self.cursor().ins().bxor(word, shape), self.cursor().ins().bxor(key, its_key));
        let slot = self.cursor().ins().bor(slot, difference);
        let found = self.compare(IntCC::UnsignedLessThan, slot, capacity);
        let (miss, address) = (self.miss(), self.address(&mut object));
        let ask = |this: &mut Self| {
            let [object, name] = [object, name].map(|val| this.word(val));
            let val = this.ask(this.runtime.helpers.load_keyed, object, name, Types::ANY);
            let none = this.is(val, Types::EMPTY);
            this.jump_if(none, miss);
            this.word(val)
        };
        let value = self.choose((!found, true), ask, |this| {
            let place = this.indexed(address, slot, 3);
            this.load(place, FIRST_VALUE)
        });
        self.give(dst, Val::word(value, Types::ANY))
    }

    /// Writes an element of a plain array, which need not have it yet, but has room. Gives its new length.
    pub(super) fn fill(&mut self, array: &mut Val, index: Option<ir::Value>, val: Val) -> Val {
        self.be_careful();
        self.require_layout(array, Layout::exactly(self.runtime.array));
        let inherits = self.is_set(self.runtime.indexed_arrays);
        self.guard(!inherits);
        let (list, address) = (self.elements(array), self.address(array));
        let old = self.load(address, SECOND_FIELD);
        let place = self.place(list, index.unwrap_or(old));
        let end = self.cursor().ins().iadd_imm_s(index.unwrap_or(old), 1 << INT_SHIFT);
        let length = if index.is_some() { self.cursor().ins().umax(old, end) } else { end };
        self.write(list, place, FIRST_VALUE, val);
        self.store(length, address, SECOND_FIELD);
        self.state.forget(Field::Length);
        Val::word(length, Types::INT)
    }

    pub(super) fn set_keyed(&mut self, object: Register, key: Register, src: Register) -> Option<()> {
        let Detail::Elements(grows) = self.op().detail else { return None };
        let (index, mut object, val) = (self.index_in(key), self.get(object), self.get(src));
        if grows {
            self.fill(&mut object, Some(index), val);
        } else {
            let list = self.elements(&mut object);
            let place = self.place(list, index);
            self.element(place);
            self.write(list, place, FIRST_VALUE, val);
        }
        self.next()
    }

    /// The state is the object, the list of its keys, and the cursor.
    pub(super) fn for_in_next(&mut self, dst: Register, state: Register, target: Label) -> Option<()> {
        (!self.op().overflowed).then_some(())?;
        let state = self.at(state);
        let [mut object, mut keys, cursor] = [0, 1, 2].map(|offset| self.get_at(state + offset));
        self.require(&mut object, Types::OBJECT);
        let (shape, cursor) = (self.shape(&mut object), self.word(cursor));
        let position = self.cursor().ins().bxor(cursor, shape);
        let unchanged = self.compare_with(IntCC::UnsignedLessThan, position, POSITIONS);
        self.guard(unchanged);
        let keys = self.address(&mut keys);
        let len = self.length(keys);
        let more = self.compare(IntCC::UnsignedLessThan, position, len);
        self.fork(more, false, |this| {
            let (place, next) = (this.indexed(keys, position, 3), this.cursor().ins().iadd_imm_s(cursor, 1));
            let key = this.load(place, FIRST_VALUE);
            this.set_at(state + 2, Val::word(next, Types::ANY));
            this.set_at(this.at(dst), Val::word(key, Types::ANY));
            this.go(target);
        });
        self.next()
    }

    /// For an array, the state is that, an unused register, and the next index.
    pub(super) fn iterate_next(&mut self, dst: Register, state: Register, target: Label) -> Option<()> {
        let (at, seen) = (self.at(state), self.op().operands[0]);
        if !seen.meets(Types::INT) || self.get_at(at + 2).as_constant() == Some(DONE) {
            return self.skip_if_done(state);
        } else if seen != Types::INT {
            self.be_careful();
        }
        let [mut array, mut progress] = [0, 2].map(|offset| self.get_at(at + offset));
        self.require(&mut progress, Types::INT);
        let (list, address, index) =
            (self.elements(&mut array), self.address(&mut array), self.word(progress));
        let length = self.load(address, SECOND_FIELD);
        let more = self.compare(IntCC::UnsignedLessThan, index, length);
        self.fork(more, false, |this| {
            let place = this.place(list, index);
            let (val, next) = (this.element(place), this.cursor().ins().iadd_imm_s(index, 1 << INT_SHIFT));
            this.set_at(at + 2, Val::word(next, Types::INT));
            this.set_at(this.at(dst), val);
            this.go(target);
        });
        self.set_at(at + 2, Val::constant(DONE));
        self.next()
    }

    pub(super) fn skip_if_done(&mut self, state: Register) -> Option<()> {
        (self.state.registers[self.at(state) + 2].val.as_constant() == Some(DONE)).then(|| self.next())?
    }
}
