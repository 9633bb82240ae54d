//! Elements, and the loops over elements and keys.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use hidden_class_bytecode::{Instruction, Label, Register};
use hidden_class_heap::layout::{FIRST_FIELD, FIRST_VALUE, INT_SHIFT, KIND_SHIFT, SECOND_FIELD, TAG_BITS};
use hidden_class_heap::{Kind, Value};

use super::Builder;
use crate::state::{Field, Val};
use crate::{DONE, Detail, Layout, OPEN, POSITIONS, Types};

const _: () = assert!(Kind::Arguments as u8 == Kind::Array as u8 + 1);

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

    /// Requires an element, and gives its list, its place and its value.
    fn present(&mut self, object: Register, key: Register) -> (ir::Value, ir::Value, Val) {
        let (index, mut object) = (self.index_in(key), self.get(object));
        let list = self.elements(&mut object);
        let place = self.place(list, index);
        (list, place, self.element(place))
    }

    pub(super) fn has_keyed(&mut self, dst: Register, object: Register, key: Register) -> Option<()> {
        let Detail::Elements(_) = self.op().detail else { return self.has_named(dst, object, key) };
        self.present(object, key);
        self.give(dst, Val::constant(true))
    }

    pub(super) fn get_keyed(&mut self, dst: Register, object: Register, key: Register) -> Option<()> {
        match self.op().detail {
            Detail::Elements(_) => {
                let (_, _, val) = self.present(object, key);
                self.give(dst, val)
            }
            _ if self.op().operands == [Types::STRING, Types::INT] => {
                let [string, index] = [object, key].map(|register| self.get(register));
                let character = self.character(string, index);
                self.give(dst, character)
            }
            _ => self.get_named(dst, object, key),
        }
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
        self.write_element(list, place, val);
        self.store(length, address, SECOND_FIELD);
        self.state.forget(Field::Length);
        Val::word(length, Types::INT)
    }

    pub(super) fn set_keyed(&mut self, object: Register, key: Register, src: Register) -> Option<()> {
        let Detail::Elements(grows) = self.op().detail else { return self.set_named(object, key, src) };
        if grows {
            let (index, mut object, val) = (self.index_in(key), self.get(object), self.get(src));
            self.fill(&mut object, Some(index), val);
        } else {
            let ((list, place, _), val) = (self.present(object, key), self.get(src));
            self.write_element(list, place, val);
        }
        self.next()
    }

    pub(super) fn for_in_start(&mut self, state: Register, src: Register) -> Option<()> {
        (self.op().operands[0].meets(Types::OBJECT) && !self.op().overflowed).then(|| self.be_careful())?;
        let (state, mut object) = (self.at(state), self.checked(src, Types::OBJECT));
        let (word, header, shape, miss) =
            (self.word(object), self.header(&mut object), self.shape(&mut object), self.miss());
        let kind = self.mask(header, 0xff << KIND_SHIFT);
        let (unknown, known) = self.passing(self.runtime.key_lists, shape, kind);
        let ask = |this: &mut Self| this.ask_or_miss(this.runtime.helpers.keys, [word; 2], miss);
        let keys = Val::word(self.choose((unknown, true), ask, |_| known), Types::OTHER);
        let cursor = Val::word(shape, Types::ANY);
        (state..).zip([object, keys, cursor]).for_each(|(register, val)| self.set_at(register, val));
        self.next()
    }

    /// Requires that plain arrays need no iterator.
    fn require_plain_arrays(&mut self) -> Option<()> {
        let Detail::PlainArrays(slots) = self.op().detail else { return None };
        self.validate();
        for (holder, key, expected) in slots {
            let found = self.read_holder(holder, key);
            let same = self.is_same([found, Val::constant(expected)]);
            self.guard(same);
        }
        Some(())
    }

    pub(super) fn iterate_start(&mut self, state: Register, src: Register) -> Option<()> {
        self.require_plain_arrays()?;
        let (state, mut array) = (self.at(state), self.get(src));
        self.require_layout(&mut array, Layout::exactly(self.runtime.array));
        let values = [array, Val::constant(Value::UNDEFINED), Val::constant(0)];
        (state..).zip(values).for_each(|(register, val)| self.set_at(register, val));
        self.next()
    }

    pub(super) fn iterate_close(&mut self, state: Register) -> Option<()> {
        self.skip_if_done(state).or_else(|| {
            let progress = self.state.registers[self.at(state) + 2].val;
            let is_array =
                progress.types.within(Types::INT | Types::NULLISH) && progress.types.meets(Types::INT);
            (is_array && matches!(self.op().detail, Detail::PlainArrays(_))).then_some(())?;
            self.validate();
            let progress = self.get_at(self.at(state) + 2);
            let is_open = self.is_same([progress, Val::constant(OPEN)]);
            self.guard(!is_open);
            self.next()
        })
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
            let key = Val::word(this.load(place, FIRST_VALUE), Types::STRING);
            this.state.remember(key.repr, Field::Key, key);
            this.set_at(state + 2, Val::word(next, Types::ANY));
            this.set_at(this.at(dst), key);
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
        let (progress, code) = (self.at(state) + 2, &self.instance().plan.body().code);
        if self.state.registers[progress].val.as_constant() == Some(DONE) {
            return self.next();
        }
        // A spread has mostly been done in one step.
        let mut before = code[..self.index()].iter().rev().take(4);
        if before.any(|it| matches!(it, Instruction::AppendRemaining { .. })) {
            let operands = [self.get_at(progress), Val::constant(DONE)];
            let is_done = self.is_same(operands);
            self.fork(is_done, false, |this| {
                this.next();
            });
        }
        None
    }
}
