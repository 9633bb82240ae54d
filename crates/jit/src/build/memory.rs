//! Reading and writing cells.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use hidden_class_heap::Kind;
use hidden_class_heap::layout::{self, BLOCK_BYTES, FIRST_VALUE, GRANULE, KIND, KIND_SHIFT, TAG_BITS};

use super::Builder;
use super::edges::Cond;
use crate::state::{Field, Val};
use crate::{Layout, Types};

pub(super) const TRUSTED: MemFlagsData = MemFlagsData::trusted();
/// The bits of a header that are the shape.
pub(super) const SHAPE: u64 = !0xffff;

/// The offset of a slot, or of a value in a list.
pub(super) fn value_offset(index: usize) -> i32 {
    FIRST_VALUE + index as i32 * 8
}

impl Builder<'_> {
    pub(super) fn load(&mut self, address: ir::Value, offset: i32) -> ir::Value {
        self.cursor().ins().load(I64, TRUSTED, address, offset)
    }

    pub(super) fn load_from(&mut self, address: u64) -> ir::Value {
        let address = self.bits(address);
        self.load(address, 0)
    }

    /// Whether the byte at an address is not zero.
    pub(super) fn is_set(&mut self, address: u64) -> Cond {
        let address = self.bits(address);
        let byte = self.cursor().ins().uload8(I32, TRUSTED, address, 0);
        self.compare_with(IntCC::NotEqual, byte, 0)
    }

    pub(super) fn store(&mut self, value: ir::Value, address: ir::Value, offset: i32) {
        self.cursor().ins().store(TRUSTED, value, address, offset);
    }

    /// The address of an element of an array whose elements take two to the power `shift` bytes.
    pub(super) fn indexed(&mut self, start: ir::Value, index: ir::Value, shift: u64) -> ir::Value {
        let offset = self.shift_left(index, shift);
        self.cursor().ins().iadd(start, offset)
    }

    pub(super) fn header(&mut self, cell: &mut Val) -> ir::Value {
        let address = self.address(cell);
        self.load(address, 0)
    }

    /// The length of a list or a string.
    pub(super) fn length(&mut self, address: ir::Value) -> ir::Value {
        self.cursor().ins().uload32(TRUSTED, address, 4)
    }

    pub(super) fn capacity(&mut self, address: ir::Value) -> ir::Value {
        self.cursor().ins().uload8(I64, TRUSTED, address, 0)
    }

    /// Whether an object's kind is one of the `count` from `first` on.
    pub(super) fn has_kind(&mut self, object: &mut Val, first: Kind, count: u64) -> Cond {
        if let Some(layout) = object.layout {
            return Cond::Known(((layout.bits & KIND) >> KIND_SHIFT).wrapping_sub(first as u64) < count);
        }
        let address = self.address(object);
        let byte = self.cursor().ins().uload8(I64, TRUSTED, address, 1);
        let kind = self.mask(byte, KIND >> KIND_SHIFT);
        self.is_among(kind, first as u64, count)
    }

    pub(super) fn require_kind(&mut self, object: &mut Val, first: Kind, count: u64) {
        self.require(object, Types::OBJECT);
        let holds = self.has_kind(object, first, count);
        self.guard(holds);
    }

    pub(super) fn has_layout(&mut self, header: ir::Value, layout: Layout) -> Cond {
        self.is_among(
            header,
            layout.bits | u64::from(layout.least),
            u64::from(layout.most - layout.least) + 1,
        )
    }

    pub(super) fn require_layout(&mut self, object: &mut Val, layout: Layout) {
        self.require(object, Types::OBJECT);
        if !object.layout.is_some_and(|known| known.within(layout)) {
            let header = self.header(object);
            let holds = self.has_layout(header, layout);
            self.guard(holds);
            self.state.learn(object, |val| val.layout = Some(layout));
        }
    }

    /// A field of a cell, which `load` gets unless it is known.
    pub(super) fn cached(
        &mut self,
        cell: &mut Val,
        field: Field,
        load: impl FnOnce(&mut Self, &mut Val) -> Val,
    ) -> Val {
        self.state.recall(cell.repr, field).unwrap_or_else(|| {
            let val = load(self, cell);
            self.state.remember(cell.repr, field, val)
        })
    }

    pub(super) fn field(&mut self, cell: &mut Val, field: Field, offset: i32, types: Types) -> Val {
        self.cached(cell, field, |this, cell| {
            let address = this.address(cell);
            Val::word(this.load(address, offset), types)
        })
    }

    /// The address of the cell that has an object's slots, given the range of its capacity.
    pub(super) fn slots(&mut self, object: &mut Val, least: u8, most: u8) -> ir::Value {
        if least > 0 {
            return self.address(object);
        }
        let slots = self.cached(object, Field::Slots, |this, object| {
            let address = this.address(object);
            Val::word(this.slots_at(address, most > 0), Types::ANY)
        });
        self.word(slots)
    }

    /// The same for the object at an address, whose slots are in a list unless they `may_be_inline`.
    pub(super) fn slots_at(&mut self, address: ir::Value, may_be_inline: bool) -> ir::Value {
        let list = self.load(address, FIRST_VALUE);
        let list = self.shift_right(list, TAG_BITS);
        let capacity = may_be_inline.then(|| self.capacity(address));
        capacity.map_or(list, |capacity| self.cursor().ins().select(capacity, address, list))
    }

    /// Writes a value at `offset` from `address`, which lies in `cell`, and runs the write barrier.
    pub(super) fn write(&mut self, cell: ir::Value, address: ir::Value, offset: i32, val: Val) {
        self.write_in(cell, address, offset, val, |_| cell);
    }

    /// The same for an array's elements, whose list may be the end of a longer one.
    pub(super) fn write_element(&mut self, list: ir::Value, place: ir::Value, val: Val) {
        self.write_in(list, place, FIRST_VALUE, val, |this| {
            let low = this.cursor().ins().load(I32, TRUSTED, list, 0);
            let rotated = this.cursor().ins().rotl_imm_u(low, 16);
            let offset = this.cursor().ins().uextend(I64, rotated);
            let offset = this.mask(offset, layout::LIST_OFFSET);
            let bytes = this.shift_left(offset, 3);
            this.cursor().ins().isub(list, bytes)
        });
    }

    fn write_in(
        &mut self,
        holder: ir::Value,
        address: ir::Value,
        offset: i32,
        val: Val,
        cell: impl FnOnce(&mut Self) -> ir::Value,
    ) {
        let word = self.word(val);
        self.store(word, address, offset);
        self.state.checkpoint = None;
        if !val.types.meets(Types::CELLS) || self.state.fresh == Some(holder) {
            return;
        }
        let done = self.new_block(false);
        if !val.types.within(Types::CELLS) {
            let tag = self.tag(word);
            let is_cell = self.is_among(tag, layout::OBJECT, layout::SPECIAL - layout::OBJECT);
            self.jump_if(!is_cell, done);
        }
        let cell = cell(self);
        self.barrier(cell, address, offset, done);
    }

    /// Runs the write barrier for the object at an address, which is to get another shape. It then needs
    /// none until the collector can run.
    pub(super) fn announce(&mut self, object: ir::Value) {
        if self.state.fresh != Some(object) {
            let done = self.new_block(false);
            self.barrier(object, object, 0, done);
            self.state.fresh = Some(object);
        }
    }

    fn barrier(&mut self, cell: ir::Value, address: ir::Value, offset: i32, done: ir::Block) {
        let remember = self.new_block(true);
        let (block, within) = (self.mask(cell, !(BLOCK_BYTES - 1)), self.mask(cell, BLOCK_BYTES - 1));
        let granule = self.shift_right(within, GRANULE.ilog2().into());
        let state = self.cursor().ins().iadd(block, granule);
        let state = self.cursor().ins().uload8(I64, TRUSTED, state, 0);
        let armed = self.mask(state, layout::ARMED);
        let is_armed = self.compare_with(IntCC::NotEqual, armed, 0);
        self.jump_if(is_armed, remember);
        self.jump(done, &[]);
        self.block = remember;
        let address = self.cursor().ins().iadd_imm_s(address, i64::from(offset));
        self.call_rarely(self.runtime.helpers.remember, cell, address);
        self.jump(done, &[]);
        self.block = done;
    }
}
