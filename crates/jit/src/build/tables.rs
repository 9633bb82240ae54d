//! Finding a property among many shapes: by its key's table, by a row, or by a site's places.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder};
use hidden_class_bytecode::Register;
use hidden_class_heap::layout::FIRST_VALUE;
use hidden_class_ic::{ProbeLayout, row};

use super::Builder;
use super::edges::Cond;
use super::memory::{SHAPE, TRUSTED};
use crate::state::{Field, Val};
use crate::{Others, Place, Places, Probe, RowTable, Types};

/// A slot that a table has given.
pub(super) struct Found {
    slot: ir::Value,
    spilled: bool,
    /// Whether the object has it. If not, the key is absent, once `require_absent` has passed.
    pub(super) present: Cond,
}

impl Builder<'_> {
    pub(super) fn shape(&mut self, object: &mut Val) -> ir::Value {
        let shape = self.cached(object, Field::Shape, |this, object| {
            let header = this.header(object);
            Val::word(this.mask(header, SHAPE), Types::ANY)
        });
        self.word(shape)
    }

    pub(super) fn inline_slots(&mut self, object: &mut Val) -> ir::Value {
        let capacity = self.cached(object, Field::Capacity, |this, object| {
            let address = this.address(object);
            Val::word(this.capacity(address), Types::ANY)
        });
        self.word(capacity)
    }

    /// What a table has for a shape, and the least number that is a miss. Some misses go to a block instead.
    fn probe(&mut self, id: ir::Value, (table, probe): (u64, Probe), miss: Block) -> (ir::Value, u64) {
        let table = self.bits(table);
        let part = |this: &mut Self, offset: usize| this.load(table, offset as i32);
        if probe == Probe::Span {
            let base = part(self, offset_of!(ProbeLayout, span_base));
            let offset = self.cursor().ins().isub(id, base);
            let at = self.cursor().ins().rotr_imm_u(offset, i64::from(ProbeLayout::SPAN_SHIFT));
            let len = part(self, offset_of!(ProbeLayout, span_len));
            let within = self.compare(IntCC::UnsignedLessThan, at, len);
            self.jump_if(!within, miss);
            let span = part(self, offset_of!(ProbeLayout, span));
            let address = self.cursor().ins().iadd(span, at);
            return (self.cursor().ins().uload8(I64, TRUSTED, address, 0), u8::MAX.into());
        }
        let mut factor = part(self, offset_of!(ProbeLayout, factor));
        if probe == Probe::General {
            let (mask, scatter) =
                (part(self, offset_of!(ProbeLayout, mask)), self.bits(ProbeLayout::SCATTER));
            let product = self.cursor().ins().imul(id, scatter);
            let [low, high] = [18, 49].map(|bits| self.shift_right(product, bits));
            let mixed = self.cursor().ins().bxor(low, high);
            let bucket = self.cursor().ins().band(mixed, mask);
            let multipliers = part(self, offset_of!(ProbeLayout, multipliers));
            let address = self.indexed(multipliers, bucket, 1);
            let multiplier = self.cursor().ins().uload16(I64, TRUSTED, address, 0);
            let product = self.cursor().ins().imul(multiplier, scatter);
            let (low, high) = (self.mask(product, u64::MAX >> 16), self.shift_left(mask, 48));
            let divided = self.cursor().ins().bor(low, high);
            factor = self.cursor().ins().select(factor, factor, divided);
        }
        let product = self.cursor().ins().imul(id, factor);
        let masked = self.cursor().ins().band(product, factor);
        let (words, place) = (part(self, offset_of!(ProbeLayout, words)), self.shift_right(masked, 48));
        let address = self.indexed(words, place, 3);
        let word = self.load(address, 0);
        (self.cursor().ins().isub(word, id), ProbeLayout::SLOTS)
    }

    /// What `decode` makes of a table's entry for the object, or else what a helper finds for its shape.
    fn probe_or_ask(
        &mut self,
        object: &mut Val,
        (table, probe): (u64, Probe),
        (helper, argument): (u64, u64),
        decode: impl Fn(&mut Self, ir::Value) -> ir::Value,
    ) -> ir::Value {
        let (id, end) = (self.shape(object), self.new_block(false));
        // A table that has outgrown the small form would miss it for ever.
        for probe in [probe].into_iter().chain((probe == Probe::Small).then_some(Probe::General)) {
            let miss = self.new_block(true);
            let (entry, limit) = self.probe(id, (table, probe), miss);
            let unknown = self.compare_with(IntCC::UnsignedGreaterThanOrEqual, entry, limit);
            self.jump_if(unknown, miss);
            let found = decode(self, entry);
            self.jump(end, &[found]);
            self.block = miss;
        }
        let argument = self.bits(argument);
        self.call_rarely(helper, id, argument);
        let found = self.load_from(self.runtime.result);
        self.jump(end, &[found]);
        self.block = end;
        self.function.dfg.append_block_param(end, I64)
    }

    fn row(&mut self, object: &mut Val, table: RowTable) -> ir::Value {
        let row = self.cached(object, Field::Row(table.owner), |this, object| {
            let decode = |this: &mut Self, number| {
                let start = this.load_from(table.start);
                let address = this.indexed(start, number, 3);
                this.load(address, 0)
            };
            let helper = (this.runtime.helpers.row, table.owner);
            Val::word(this.probe_or_ask(object, (table.layout, table.probe), helper, decode), Types::ANY)
        });
        self.word(row)
    }

    pub(super) fn inherits(&mut self, object: &mut Val, prototype: u64, table: (u64, Probe)) -> Cond {
        let answer =
            self.probe_or_ask(object, table, (self.runtime.helpers.inherits, prototype), |_, entry| entry);
        let known = self.compare_with(IntCC::UnsignedLessThan, answer, 2);
        self.guard(known);
        self.compare_with(IntCC::Equal, answer, 1)
    }

    /// Requires that the object has the key as own data, or lacks it where that is allowed.
    pub(super) fn find(&mut self, object: &mut Val, others: Others) -> Option<Found> {
        let (Others::Table { spilled, .. } | Others::Row { spilled, .. }) = others else { return None };
        let absent = matches!(others, Others::Row { absent: true, .. });
        if absent {
            self.validate();
        }
        self.require(object, Types::OBJECT);
        let (slot, limit) = match others {
            Others::Row { table, column, .. } => {
                let row = self.row(object, table);
                let shifted = if column > 0 { self.shift_right(row, u64::from(column) * 8) } else { row };
                let byte = self.cursor().ins().ireduce(I8, shifted);
                (self.cursor().ins().uextend(I64, byte), row::ABSENT.into())
            }
            Others::Table { address, probe, .. } => {
                let (id, miss) = (self.shape(object), self.miss());
                self.probe(id, (address, probe), miss)
            }
            _ => return None,
        };
        let limit = if spilled { self.bits(limit) } else { self.inline_slots(object) };
        let mut present = self.compare(IntCC::UnsignedLessThan, slot, limit);
        if !absent {
            self.guard(std::mem::replace(&mut present, Cond::Known(true)));
        }
        Some(Found { slot, spilled, present })
    }

    /// Follows a slot that is not present.
    pub(super) fn require_absent(&mut self, found: &Found, miss: Block) {
        let other = self.compare_with(IntCC::NotEqual, found.slot, row::ABSENT.into());
        self.jump_if(other, miss);
    }

    /// The cell with the object's slots, and the address of the one found, less `FIRST_VALUE`.
    pub(super) fn place_of(&mut self, object: &mut Val, found: &Found) -> (ir::Value, ir::Value) {
        let slots = self.slots(object, u8::from(!found.spilled), u8::MAX);
        (slots, self.indexed(slots, found.slot, 3))
    }

    /// The address of the one entry that may be the object's.
    fn entry(&mut self, object: &mut Val, Places { address, bits, factor, .. }: Places) -> ir::Value {
        let (shape, table, factor) = (self.shape(object), self.bits(address), self.bits(factor));
        let product = self.cursor().ins().imul(shape, factor);
        let place = self.shift_right(product, (64 - bits).into());
        self.indexed(table, place, size_of::<Place>().ilog2().into())
    }

    /// Whether the entry is another shape's, or lacks the flag; and what it has.
    fn place_in(&mut self, object: &mut Val, places: Places, flag: u64) -> (Cond, [ir::Value; 2]) {
        self.validate();
        let (shape, entry) = (self.shape(object), self.entry(object, places));
        let wanted = if flag == 0 { shape } else { self.cursor().ins().bor_imm_u(shape, flag as i64) };
        let offsets = [offset_of!(Place, shape), offset_of!(Place, with), offset_of!(Place, slot)];
        let [its_shape, with, slot] = offsets.map(|offset| self.load(entry, offset as i32));
        (self.compare(IntCC::NotEqual, wanted, its_shape), [with, slot])
    }

    /// The slot that a place gives, for the object at an address.
    fn read_place(&mut self, address: ir::Value, [holder, slot]: [ir::Value; 2]) -> ir::Value {
        let holder = self.cursor().ins().select(holder, holder, address);
        let slots = self.slots_at(holder, true);
        let address = self.indexed(slots, slot, 3);
        self.load(address, FIRST_VALUE)
    }

    /// Ends the instruction on the way on which the object's place has a getter.
    pub(super) fn get_through(&mut self, object: &mut Val, places: Places, receiver: Val, dst: Register) {
        self.require(object, Types::OBJECT);
        let ((other, place), address) = (self.place_in(object, places, Place::GETTER), self.address(object));
        self.fork(!other, false, |this| {
            let pair = Val::word(this.read_place(address, place), Types::OTHER);
            this.call_getter(pair, receiver, dst, Some((*object, places)));
        });
    }

    /// The prototype that `super` looks in.
    pub(super) fn parent(&mut self, mut object: Val, places: Option<Places>) -> Val {
        let (word, types) = (self.word(object), Types::OBJECT | Types::NULLISH);
        let ask = |this: &mut Self| {
            let parent = this.ask(this.runtime.helpers.parent, word, word, types);
            this.word(parent)
        };
        let Some(places) = places else { return Val::word(ask(self), types) };
        self.require(&mut object, Types::OBJECT);
        let (other, [parent, _]) = self.place_in(&mut object, places, 0);
        Val::word(self.choose((other, true), ask, |_| parent), types)
    }

    /// Writes or adds a property.
    pub(super) fn store_through(&mut self, object: &mut Val, places: Places, val: Val) {
        self.require(object, Types::OBJECT);
        let (other, place) = self.place_in(object, places, 0);
        self.guard(!other);
        self.store_at(object, place, val);
    }

    /// Requires that the object has room for a slot, writes that, and flips some bits of the shape.
    pub(super) fn store_at(&mut self, object: &mut Val, [flipped, slot]: [ir::Value; 2], val: Val) {
        let (address, capacity, slots) =
            (self.address(object), self.inline_slots(object), self.slots(object, 0, u8::MAX));
        let listed = self.length(slots);
        let room = self.cursor().ins().select(capacity, capacity, listed);
        let has_room = self.compare(IntCC::UnsignedLessThan, slot, room);
        self.guard(has_room);
        let place = self.indexed(slots, slot, 3);
        self.announce(address);
        self.write(slots, place, FIRST_VALUE, val);
        let header = self.load(address, 0);
        let header = self.cursor().ins().bxor(header, flipped);
        self.store(header, address, 0);
        self.state.forget(Field::Shape);
        self.state.forget_layouts(|_| true);
    }

    /// The same address as `target`. A mispredicted call waits for it, and this way to it has fewer loads.
    pub(super) fn guess_target(
        &mut self,
        receiver: &mut Val,
        places: Places,
        target: ir::Value,
    ) -> ir::Value {
        let (entry, offset) = (self.entry(receiver, places), offset_of!(Place, target) as i32);
        let guess = self.load(entry, offset);
        let wrong = self.compare(IntCC::NotEqual, guess, target);
        let learn = |this: &mut Self| {
            this.store(target, entry, offset);
            target
        };
        self.choose((wrong, true), learn, |_| guess)
    }

    pub(super) fn load_through(&mut self, object: &mut Val, site: u64, places: Option<Places>) -> Val {
        self.require(object, Types::OBJECT);
        let (miss, word) = (self.miss(), self.word(*object));
        let ask = |this: &mut Self| {
            let site = this.bits(site);
            this.ask_or_miss(this.runtime.helpers.load, [site, word], miss)
        };
        let Some(places) = places else {
            return Val::word(ask(self), !Types::EMPTY);
        };
        let ((other, place), address) = (self.place_in(object, places, 0), self.address(object));
        let value = self.choose((other, true), ask, |this| this.read_place(address, place));
        Val::word(value, Types::ANY)
    }
}
