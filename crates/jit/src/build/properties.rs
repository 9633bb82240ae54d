//! Named properties.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use hidden_class_bytecode::Register;
use hidden_class_heap::Value;
use hidden_class_heap::layout::{CLASS_SHIFT, FIRST_VALUE, INT_SHIFT, SECOND_FIELD, SPECIAL};
use hidden_class_ic::ProbeLayout;

use super::Builder;
use super::edges::Edge;
use super::memory::{SHAPE, TRUSTED, value_offset};
use crate::state::{Field, Val};
use crate::{Access, Answer, Case, Detail, Holder, Inherited, Layout, Others, Places, Probe, Types};

/// The top half of a word.
const HIGH: u64 = !0 << INT_SHIFT;

/// What an instruction does with an answer, for an object whose capacity is as in the layout.
type Act<'f, B> = &'f dyn Fn(&mut B, Val, Layout, &Answer) -> Option<()>;

impl<'a> Builder<'a> {
    fn access(&self) -> Option<&'a Access> {
        if let Detail::Access(access) = &self.op().detail { Some(access) } else { None }
    }

    /// Requires that a register has the private name that the site has met.
    pub(super) fn private(&mut self, key: Register) -> Option<()> {
        let operands = [self.get(key), Val::constant(self.access()?.key)];
        let same = self.is_same(operands);
        self.guard(same);
        Some(())
    }

    /// Ends the instruction for each answer, unless the access is by other means than its cases.
    fn dispatch(&mut self, object: &mut Val, access: &Access, act: Act<'_, Self>) -> Option<()> {
        let known =
            access.cases.iter().find(|case| object.layout.is_some_and(|it| it.bits == case.layout.bits));
        let cases = known
            .map(std::slice::from_ref)
            .or((access.others == Others::Chain).then_some(&access.cases[..]))?;
        let string = access.string.as_ref().filter(|_| object.types.meets(Types::STRING));
        if cases.iter().any(|case| case.assumed) || string.is_some_and(|answer| *answer != Answer::Length) {
            self.validate();
        }
        if let Some(answer) = string {
            let act = |this: &mut Self, object: &mut Val| {
                this.narrow(object, Types::STRING);
                act(this, *object, Layout::exactly(0), answer)
            };
            if cases.is_empty() || object.types == Types::STRING {
                self.require(object, Types::STRING);
                return act(self, object);
            }
            let (is_string, mut copy) = (self.is(*object, Types::STRING), *object);
            self.fork(is_string, false, |this| {
                act(this, &mut copy);
            });
        }
        let [case] = cases else { return self.chain(object, cases, act) };
        let suffices = |layout: &Layout| match case.answer {
            Answer::Add(slot, _) => u32::from(layout.least) > slot,
            _ => true,
        };
        let layout =
            object.layout.filter(|layout| known.is_some() && suffices(layout)).unwrap_or(case.layout);
        self.require_layout(object, layout);
        act(self, *object, layout, &case.answer)
    }

    /// Compares the object's header with each case. Those with the same answer share their code.
    fn chain(&mut self, object: &mut Val, cases: &[Case], act: Act<'_, Self>) -> Option<()> {
        self.require(object, Types::OBJECT);
        let (miss, header) = (self.miss(), self.header(object));
        let mut groups: Vec<(Edge, Layout, &Answer, bool)> = Vec::new();
        for Case { layout, answer, .. } in cases {
            let at = groups.iter().position(|group| group.2 == answer).unwrap_or_else(|| {
                groups.push((
                    Edge { block: self.new_block(false), state: self.state.clone() },
                    *layout,
                    answer,
                    true,
                ));
                groups.len() - 1
            });
            let (edge, all, _, alone) = &mut groups[at];
            (*all, *alone) = (all.join(*layout), *alone && all == layout);
            let matches = self.has_layout(header, *layout);
            self.jump_if(matches, edge.block);
        }
        self.jump(miss, &[]);
        for (edge, layout, answer, alone) in groups {
            self.attach(edge);
            let mut object = *object;
            self.state.learn(&mut object, |val| val.layout = Some(layout).filter(|_| alone));
            act(self, object, layout, answer);
        }
        Some(())
    }

    fn read_slot(&mut self, object: &mut Val, layout: Layout, key: Value, slot: u32) -> Val {
        self.cached(object, Field::Property(key), |this, object| {
            let slots = this.slots(object, layout.least, layout.most);
            Val::word(this.load(slots, value_offset(slot as usize)), Types::ANY)
        })
    }

    fn write_slot(&mut self, object: &mut Val, layout: Layout, key: Value, slot: u32, val: Val) {
        let slots = self.slots(object, layout.least, layout.most);
        self.write(slots, slots, value_offset(slot as usize), val);
        self.state.forget(Field::Property(key));
        self.state.remember(object.repr, Field::Property(key), val);
    }

    fn holder(holder: Holder) -> (Val, Layout) {
        (
            Val::constant(holder.object),
            Layout { bits: 0, least: 0, most: if holder.spilled { 0 } else { u8::MAX } },
        )
    }

    pub(super) fn read_holder(&mut self, holder: Holder, key: Value) -> Val {
        let (mut object, layout) = Self::holder(holder);
        self.read_slot(&mut object, layout, key, holder.slot)
    }

    pub(super) fn write_holder(&mut self, holder: Holder, key: Value, val: Val) {
        let (mut object, layout) = Self::holder(holder);
        self.write_slot(&mut object, layout, key, holder.slot, val);
    }

    /// The getter, which is the first of its pair, or the setter.
    fn accessor(&mut self, holder: Holder, key: Value, which: u16) -> Val {
        let mut pair = self.read_holder(holder, key);
        self.field(&mut pair, Field::Accessor(which), value_offset(which.into()), Types::ANY)
    }

    /// Probes a table, and gives the cell with the object's slots and the address of the one found.
    fn probe(&mut self, object: &mut Val, table: u64, probe: Probe, spilled: bool) -> (ir::Value, ir::Value) {
        self.require(object, Types::OBJECT);
        let (id, table) = (self.shape(object), self.bits(table));
        let part = |this: &mut Self, offset: usize| this.load(table, offset as i32);
        let slot = if probe == Probe::Span {
            let base = part(self, offset_of!(ProbeLayout, span_base));
            let offset = self.cursor().ins().isub(id, base);
            let at = self.cursor().ins().rotr_imm_u(offset, i64::from(ProbeLayout::SPAN_SHIFT));
            let len = part(self, offset_of!(ProbeLayout, span_len));
            let within = self.compare(IntCC::UnsignedLessThan, at, len);
            self.guard(within);
            let span = part(self, offset_of!(ProbeLayout, span));
            let address = self.cursor().ins().iadd(span, at);
            self.cursor().ins().uload8(I64, TRUSTED, address, 0)
        } else {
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
            self.cursor().ins().isub(word, id)
        };
        let limit = match (spilled, probe) {
            (false, _) => self.inline_slots(object),
            (true, Probe::Span) => self.bits(u8::MAX.into()),
            (true, _) => self.bits(ProbeLayout::SLOTS),
        };
        let found = self.compare(IntCC::UnsignedLessThan, slot, limit);
        self.guard(found);
        let slots = self.slots(object, u8::from(!spilled), u8::MAX);
        (slots, self.indexed(slots, slot, 3))
    }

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

    fn load_through(&mut self, object: &mut Val, site: u64, places: Option<Places>) -> Val {
        self.require(object, Types::OBJECT);
        let (miss, word) = (self.miss(), self.word(*object));
        let ask = |this: &mut Self| {
            let site = this.bits(site);
            let val = this.ask(this.runtime.helpers.load, site, word, Types::ANY);
            let none = this.is(val, Types::EMPTY);
            this.jump_if(none, miss);
            this.word(val)
        };
        let Some(Places { address, bits, factor }) = places else {
            return Val::word(ask(self), !Types::EMPTY);
        };
        self.validate();
        let (shape, table, factor) = (self.shape(object), self.bits(address), self.bits(factor));
        let product = self.cursor().ins().imul(shape, factor);
        let place = self.shift_right(product, (64 - bits).into());
        let entry = self.indexed(table, place, size_of::<Inherited>().ilog2().into());
        let its_shape = self.load(entry, offset_of!(Inherited, shape) as i32);
        let other = self.compare(IntCC::NotEqual, shape, its_shape);
        let value = self.choose((other, true), ask, |this| {
            let [holder, slot] = [offset_of!(Inherited, holder), offset_of!(Inherited, slot)]
                .map(|at| this.load(entry, at as i32));
            let slots = this.slots_at(holder, true);
            let address = this.indexed(slots, slot, 3);
            this.load(address, FIRST_VALUE)
        });
        Val::word(value, Types::ANY)
    }

    /// Reads the field of an instance of a value class.
    fn get_payload(&mut self, dst: Register, instance: Val, class: u32) -> Option<()> {
        let word = self.word(instance);
        let low = self.mask(word, !HIGH);
        let same = self.compare_with(IntCC::Equal, low, u64::from(class) << CLASS_SHIFT | SPECIAL);
        self.guard(same);
        let payload = self.mask(word, HIGH);
        self.give(dst, Val::word(payload, Types::INT))
    }

    pub(super) fn get_field(&mut self, dst: Register, object: Register, passes_this: bool) -> Option<()> {
        let mut object = self.get(object);
        if let Detail::ValueClass(class) = self.op().detail {
            return self.get_payload(dst, object, class);
        }
        let access = self.access()?;
        let deliver = |this: &mut Self, object: Val, val: Val| {
            if passes_this {
                this.set_at(this.at(dst) + 1, object);
            }
            this.give(dst, val)
        };
        let act = |this: &mut Self, mut object: Val, layout: Layout, answer: &Answer| {
            let val = match *answer {
                Answer::Own(slot) => this.read_slot(&mut object, layout, access.key, slot),
                Answer::Inherited(holder) => this.read_holder(holder, access.key),
                Answer::Length if layout.bits == 0 => {
                    let header = this.header(&mut object);
                    Val::word(this.mask(header, HIGH), Types::INT)
                }
                Answer::Length => this.cached(&mut object, Field::Length, |this, array| {
                    let address = this.address(array);
                    let length = this.load(address, SECOND_FIELD);
                    let fits = this.compare_with(IntCC::SignedGreaterThanOrEqual, length, 0);
                    this.guard(fits);
                    Val::word(length, Types::INT)
                }),
                Answer::Accessor(holder, callee) => {
                    let getter = this.accessor(holder, access.key, 0);
                    return this.call_accessor(getter, callee, object, Ok(dst));
                }
                Answer::Absent | Answer::Add(..) => Val::constant(Value::UNDEFINED),
            };
            deliver(this, object, val)
        };
        self.dispatch(&mut object, access, &act).or_else(|| {
            let val = match access.others {
                Others::Table { address, probe, spilled } => {
                    let (_, slot) = self.probe(&mut object, address, probe, spilled);
                    Val::word(self.load(slot, FIRST_VALUE), Types::ANY)
                }
                Others::Site(site, places) => self.load_through(&mut object, site, places),
                Others::Chain | Others::Step => return None,
            };
            deliver(self, object, val)
        })
    }

    fn add(&mut self, mut object: Val, layout: Layout, key: Value, (slot, shape): (u32, u64), val: Val) {
        if layout.least == 0 {
            let list = self.slots(&mut object, layout.least, layout.most);
            let len = self.length(list);
            let has_room = self.compare_with(IntCC::UnsignedGreaterThan, len, slot.into());
            self.guard(has_room);
        }
        self.write_slot(&mut object, layout, key, slot, val);
        let (address, after) =
            (self.address(&mut object), Layout { bits: shape | layout.bits & !SHAPE, ..layout });
        let header = if layout.least == layout.most {
            self.bits(after.bits | u64::from(after.least))
        } else {
            let header = self.load(address, 0);
            self.cursor().ins().iadd_imm_s(header, after.bits.wrapping_sub(layout.bits).cast_signed())
        };
        self.store(header, address, 0);
        self.state.forget(Field::Shape);
        self.state.forget_layout(layout.bits);
        self.state.learn(&mut object, |val| val.layout = Some(after));
    }

    pub(super) fn set_field(&mut self, object: Register, src: Register) -> Option<()> {
        let (access, mut object, val) = (self.access()?, self.get(object), self.get(src));
        let act = |this: &mut Self, mut object: Val, layout: Layout, answer: &Answer| {
            match *answer {
                Answer::Own(slot) => this.write_slot(&mut object, layout, access.key, slot, val),
                Answer::Add(slot, shape) => this.add(object, layout, access.key, (slot, shape), val),
                Answer::Accessor(holder, callee) => {
                    let setter = this.accessor(holder, access.key, 1);
                    return this.call_accessor(setter, callee, object, Err(val));
                }
                _ => unreachable!("a store has the answers of one"),
            }
            this.next()
        };
        self.dispatch(&mut object, access, &act).or_else(|| {
            let Others::Table { address, probe, spilled } = access.others else { return None };
            let (slots, slot) = self.probe(&mut object, address, probe, spilled);
            self.write(slots, slot, FIRST_VALUE, val);
            self.state.forget(Field::Property(access.key));
            self.next()
        })
    }

    pub(super) fn check_field(&mut self, object: Register) -> Option<()> {
        let (access, mut object) = (self.access()?, self.get(object));
        self.dispatch(&mut object, access, &|this, _, _, _| this.next())
    }
}
