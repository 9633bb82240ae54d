//! Named properties.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use hidden_class_bytecode::{Instruction, Register};
use hidden_class_heap::Value;
use hidden_class_heap::layout::{CLASS_SHIFT, FIRST_VALUE, INT_SHIFT, SECOND_FIELD, SPECIAL};

use super::Builder;
use super::edges::{Cond, Edge};
use super::memory::{SHAPE, value_offset};
use crate::state::{Field, Val};
use crate::{Access, Answer, Case, Detail, Holder, Layout, Others, Types};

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

    /// The `this` of a getter that has been found from this object.
    fn receiver(&mut self, object: Val) -> Val {
        if matches!(self.code(), Instruction::GetSuperField { .. }) {
            self.get(Register::THIS)
        } else {
            object
        }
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
                    let receiver = this.receiver(object);
                    return this.call_accessor(getter, callee, receiver, Ok(dst));
                }
                Answer::Getter(slot) => {
                    let (pair, receiver) =
                        (this.read_slot(&mut object, layout, access.key, slot), this.receiver(object));
                    return this.call_getter(pair, receiver, dst, None);
                }
                Answer::Known(value) => Val::constant(value),
                Answer::Absent | Answer::Add(..) => Val::constant(Value::UNDEFINED),
            };
            deliver(this, object, val)
        };
        self.dispatch(&mut object, access, &act).or_else(|| {
            let val = match access.others {
                Others::Site(site, places) => {
                    if let Some(places) = places.filter(|places| places.getters) {
                        let receiver = self.receiver(object);
                        self.get_through(&mut object, places, receiver, dst);
                    }
                    self.load_through(&mut object, site, places)
                }
                others => self.load_found(&mut object, access.key, others)?,
            };
            deliver(self, object, val)
        })
    }

    fn load_found(&mut self, object: &mut Val, key: Value, others: Others) -> Option<Val> {
        let found = self.find(object, others)?;
        if let (Cond::Known(_), Some(val)) =
            (found.present, self.state.recall(object.repr, Field::Property(key)))
        {
            return Some(val);
        }
        let ((_, place), miss) = (self.place_of(object, &found), self.miss());
        let absent = |this: &mut Self| {
            this.require_absent(&found, miss);
            this.bits(Value::UNDEFINED.to_bits())
        };
        let word = self.choose((!found.present, false), absent, |this| this.load(place, FIRST_VALUE));
        self.state.loads.retain(|load| (load.cell, load.field) != (object.repr, Field::Property(key)));
        Some(self.state.remember(object.repr, Field::Property(key), Val::word(word, Types::ANY)))
    }

    pub(super) fn get_prototype(&mut self, dst: Register, src: Register) -> Option<()> {
        self.get_field(dst, src, false).or_else(|| {
            let places = if let Detail::Parents(places) = self.op().detail { Some(places) } else { None };
            let object = self.get(src);
            let parent = self.parent(object, places);
            self.give(dst, parent)
        })
    }

    pub(super) fn has_field(&mut self, dst: Register, object: Register) -> Option<()> {
        let (access, mut object) = (self.access()?, self.get(object));
        let act =
            |this: &mut Self, _, _, answer: &Answer| this.give(dst, Val::constant(*answer != Answer::Absent));
        self.dispatch(&mut object, access, &act).or_else(|| {
            let found = self.find(&mut object, access.others)?;
            let miss = self.miss();
            self.fork(!found.present, false, |this| {
                this.require_absent(&found, miss);
                this.give_boolean(dst, Cond::Known(false));
            });
            self.give_boolean(dst, Cond::Known(true))
        })
    }

    fn add(&mut self, mut object: Val, layout: Layout, key: Value, (slot, shape): (u32, u64), val: Val) {
        if layout.least == 0 {
            let list = self.slots(&mut object, layout.least, layout.most);
            let len = self.length(list);
            let has_room = self.compare_with(IntCC::UnsignedGreaterThan, len, slot.into());
            self.guard(has_room);
        }
        let (address, after) =
            (self.address(&mut object), Layout { bits: shape | layout.bits & !SHAPE, ..layout });
        self.announce(address);
        self.write_slot(&mut object, layout, key, slot, val);
        let header = if layout.least == layout.most {
            self.bits(after.bits | u64::from(after.least))
        } else {
            let header = self.load(address, 0);
            self.cursor().ins().iadd_imm_s(header, after.bits.wrapping_sub(layout.bits).cast_signed())
        };
        self.store(header, address, 0);
        self.state.forget(Field::Shape);
        self.state.forget_layouts(|bits| bits == layout.bits);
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
            let mut val = val;
            if let Others::Places(places) = access.others {
                self.store_through(&mut object, places, val);
                // It may be the object itself.
                val.layout = None;
            } else {
                let found = self.find(&mut object, access.others)?;
                let (slots, slot) = self.place_of(&mut object, &found);
                self.write(slots, slot, FIRST_VALUE, val);
            }
            self.state.forget(Field::Property(access.key));
            self.state.remember(object.repr, Field::Property(access.key), val);
            self.next()
        })
    }

    pub(super) fn check_field(&mut self, object: Register) -> Option<()> {
        let (access, mut object) = (self.access()?, self.get(object));
        self.dispatch(&mut object, access, &|this, _, _, _| this.next())
    }
}
