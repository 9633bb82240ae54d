//! The part of a snapshot that describes the use of a named property.

use hidden_class_bytecode::Instruction;
use hidden_class_heap::{Attributes, Js, Key, Kind, Object, Value};
use hidden_class_ic::{Column, Define, DefineSite, Load, LoadSite, Operation, Site, Store, StoreSite, Tier};
use hidden_class_jit::{Access, Answer, Case, Detail, Layout, Others, Probe, Types};
use hidden_class_shapes::{ShapeId, Slot};

use super::helpers::address;
use super::profile::Note;
use super::runs::Candidate;
use super::snapshot::{Camera, holder};
use super::version::{Assumed, Question};
use crate::interpreter::operand::Cache;
use crate::object::{GETTER, SETTER, accessor};

/// The most layouts to compare in turn: where a table has the answers too, and where it takes a call.
const SHORT_CHAIN: usize = 4;
const LONG_CHAIN: usize = 8;
/// With more, a table is as quick as the branches even if those are predicted.
const FEW_SLOTS: usize = 2;

/// Any capacity of the sort that has been seen. An object has room for the slots of its shape.
fn roomy(seen: Layout) -> Layout {
    Layout { least: seen.least.min(1), most: if seen.most > 0 { u8::MAX } else { 0 }, ..seen }
}

impl Camera<'_> {
    /// The case for a layout, if the site has an answer that `answer` can describe.
    fn cases<Op: Operation<Js>>(
        &mut self,
        site: &Cache<Site<Js, Op>>,
        note: &Note,
        mut answer: impl FnMut(&mut Self, Layout, Option<Op>) -> Option<(Answer, bool)>,
    ) -> Vec<Case> {
        let mut layouts = note.objects.as_ref().map(|objects| objects.layouts.clone()).unwrap_or_default();
        layouts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        self.careful |= note.objects.as_ref().is_some_and(|objects| objects.odd);
        let mut cases = Vec::new();
        for (seen, _) in layouts {
            // Only the site knows whether a lazy object's shape tells the truth about this key.
            let cached = site.with(|site| site.get(ShapeId::from_bits(seen.bits)));
            let was_cached = cached.is_some();
            self.expected.insert(ShapeId::from_bits(seen.bits));
            match answer(self, seen, cached) {
                Some((answer, assumed)) => {
                    cases.extend(self.room_for(seen, &answer).map(|layout| Case { layout, answer, assumed }))
                }
                None => self.careful |= was_cached,
            }
        }
        cases
    }

    fn room_for(&mut self, seen: Layout, answer: &Answer) -> Option<Layout> {
        let &Answer::Add(slot, shape) = answer else { return Some(roomy(seen)) };
        self.grounds.shapes.push(ShapeId::from_bits(shape));
        self.careful |= u32::from(seen.least) <= slot;
        if u32::from(seen.most) > slot {
            Some(Layout { least: seen.least.max(slot as u8 + 1), most: u8::MAX, ..seen })
        } else {
            (seen.least == 0).then_some(Layout { most: 0, ..seen })
        }
    }

    /// A site's answer and whether it rests on an assumption, if it may be relied on at all.
    fn rely(
        &mut self,
        answer: Answer,
        ask: impl FnOnce(ShapeId) -> Question,
        shape: ShapeId,
        note: &Note,
    ) -> Option<(Answer, bool)> {
        if matches!(answer, Answer::Own(_) | Answer::Getter(_)) && !shape.is_dictionary() {
            return Some((answer, false));
        }
        (!note.unsettled).then(|| self.assume(ask(shape)).map(|_| (answer, true)))?
    }

    /// Whether the slot of an own property has a getter and a setter. The caches take a computed one for the same.
    pub(super) fn has_accessor(&self, shape: ShapeId, key: Key) -> bool {
        let own = self.vm.heap.model.shapes().get(shape).ok().and_then(|shape| shape.find(&key));
        own.is_some_and(|own| own.attributes.contains(Attributes::ACCESSOR))
    }

    fn accessor(
        &mut self,
        object: Option<Object>,
        key: Key,
        slot: Slot,
        which: usize,
        note: &Note,
    ) -> Option<Answer> {
        let object = object?;
        let property =
            self.vm.own_property(object, key).filter(|property| property.has(Attributes::ACCESSOR))?;
        let callee = self.closure(accessor(property.value, which)?.as_object()?, note)?;
        Some(Answer::Accessor(holder(object, slot), callee))
    }

    fn table<Op: Operation<Js>>(&mut self, site: &Cache<Site<Js, Op>>, note: &Note) -> Others {
        let table = site.with(|site| self.vm.heap.model.publish(site));
        let (layout, spilled) =
            (table.layout().get(), note.objects.as_ref().is_some_and(|objects| objects.spilled));
        let probe =
            if self.careful || note.failed_with.is_some() { Probe::General } else { Probe::suiting(layout) };
        let others = Others::Table { address: address(table.layout()), probe, spilled };
        self.grounds.tables.push(table);
        others
    }

    /// Notes an access of many shapes, if a row could answer all that it has met.
    fn nominate<Op: Operation<Js>>(
        &mut self,
        site: &Cache<Site<Js, Op>>,
        note: &Note,
        cases: &[Case],
        stores: bool,
    ) {
        let Some(objects) = note.objects.as_deref() else { return };
        let absent = cases.iter().any(|case| case.answer == Answer::Absent);
        let suits = |case: &Case| {
            matches!(case.answer, Answer::Own(_) | Answer::Absent)
                && case.layout.is(Kind::Plain)
                && !ShapeId::from_bits(case.layout.bits).is_dictionary()
        };
        if !self.careful
            && note.failed_with.is_none()
            && note.operands[0] == Types::OBJECT
            && cases.len() > SHORT_CHAIN
            && cases.iter().all(suits)
        {
            let column = match (stores, absent) {
                (true, _) => Column::Store,
                (_, true) => Column::LoadOrAbsent,
                _ => Column::Load,
            }(site.key());
            let shapes = site.shapes();
            self.candidates.push(Candidate { index: self.index, column, spilled: objects.spilled, shapes });
        }
    }

    /// How to tell the cases apart. `rest` is the way for many of which some are not own data.
    fn others<Op: Operation<Js>>(
        &mut self,
        site: &Cache<Site<Js, Op>>,
        note: &Note,
        cases: &[Case],
        rest: Others,
    ) -> Others {
        let many = note.objects.as_ref().is_some_and(|objects| objects.many);
        let all_own = cases.iter().all(|case| matches!(case.answer, Answer::Own(_)) && !case.assumed);
        let slots =
            (0..cases.len()).filter(|&at| cases[..at].iter().all(|case| case.answer != cases[at].answer));
        if !many
            && cases.len() <= LONG_CHAIN
            && (!all_own || (cases.len() <= SHORT_CHAIN && slots.count() <= FEW_SLOTS))
        {
            Others::Chain
        } else if all_own && site.tier() == Tier::Table {
            self.table(site, note)
        } else {
            self.careful = true;
            rest
        }
    }

    fn access(
        &mut self,
        key: Key,
        cases: Vec<Case>,
        string: Option<Answer>,
        others: Others,
        note: &Note,
    ) -> Option<Detail> {
        let covered = if string.is_some() && others == Others::Chain {
            Types::OBJECT | Types::STRING
        } else {
            Types::OBJECT
        };
        self.careful |= !note.operands[0].within(covered);
        // With no case, the code is left here, and the instruction learns the shapes that have come instead.
        let has_died =
            |(seen, _): &(Layout, u32)| !self.vm.heap.model.shapes().contains(ShapeId::from_bits(seen.bits));
        let is_outdated = note.objects.as_ref().is_some_and(|objects| objects.layouts.iter().any(has_died));
        (!cases.is_empty() || string.is_some() || (is_outdated && others == Others::Chain))
            .then(|| Detail::Access(Access { key: key.stored(), cases, string, others }))
    }

    pub(super) fn load(
        &mut self,
        site: &Cache<LoadSite<Js>>,
        note: &Note,
        instruction: Instruction,
    ) -> Option<Detail> {
        let (key, is_length) = (site.key(), matches!(instruction, Instruction::GetLength { .. }));
        let calls_getters =
            !matches!(instruction, Instruction::GetMethod { .. } | Instruction::HasField { .. });
        let lazy_arguments = Layout::exactly(self.vm.realm.arguments.to_bits()).bits;
        let cases = self.cases(site, note, |this, seen, cached| {
            if is_length && (seen.is(Kind::Array) || seen.bits == lazy_arguments) {
                return Some((Answer::Length, false));
            }
            let shape = ShapeId::from_bits(seen.bits);
            let answer = match cached? {
                Load::Own(slot) => Answer::Own(slot.0),
                Load::Inherited(object, slot) => Answer::Inherited(holder(object, slot)),
                Load::Absent => Answer::Absent,
                Load::Accessor(..) if !calls_getters => return None,
                Load::Accessor(None, slot) => {
                    this.has_accessor(shape, key).then_some(Answer::Getter(slot.0))?
                }
                Load::Accessor(object, slot) => this.accessor(object, key, slot, GETTER, note)?,
            };
            this.rely(answer, |shape| Question::Load(key, shape), shape, note)
        });
        self.nominate(site, note, &cases, false);
        let on_strings =
            note.operands[0].meets(Types::STRING) && !matches!(instruction, Instruction::HasField { .. });
        let string = on_strings.then(|| self.on_string(key, is_length, note)).flatten();
        let mut others = self.others(site, note, &cases, Others::Site(address(site), None));
        let is_nominated = self.candidates.last().is_some_and(|it| it.index == self.index);
        if let Others::Site(_, places) = &mut others
            && !matches!(instruction, Instruction::HasField { .. })
            && (!is_nominated || matches!(instruction, Instruction::GetMethod { .. }))
        {
            *places = self.load_places(site, note, calls_getters);
            if let Instruction::GetMethod { dst, .. } = instruction {
                self.methods.extend(places.map(|places| (dst.0, places)));
            }
        }
        // The helper would be asked in vain.
        if matches!(others, Others::Site(_, None))
            && cases.iter().all(|case| matches!(case.answer, Answer::Accessor(..) | Answer::Getter(_)))
        {
            others = Others::Step;
        }
        self.access(key, cases, string, others, note)
    }

    fn on_string(&mut self, key: Key, is_length: bool, note: &Note) -> Option<Answer> {
        if key == self.vm.names.length || note.unsettled {
            return is_length.then_some(Answer::Length).filter(|_| key == self.vm.names.length);
        }
        let prototype =
            Some(self.vm.realm.string_prototype).filter(|prototype| prototype.shape().is_pinned())?;
        match self.assume(Question::Load(key, prototype.shape()))? {
            Assumed::Load(Load::Own(slot), _) => Some(Answer::Inherited(holder(prototype, slot))),
            Assumed::Load(Load::Inherited(object, slot), _) => Some(Answer::Inherited(holder(object, slot))),
            Assumed::Load(Load::Absent, _) => Some(Answer::Absent),
            _ => None,
        }
    }

    pub(super) fn store(&mut self, site: &Cache<StoreSite<Js>>, note: &Note) -> Option<Detail> {
        let key = site.key();
        let cases = self.cases(site, note, |this, seen, cached| {
            let answer = match cached? {
                Store::Own(slot) => Answer::Own(slot.0),
                Store::Add(slot, shape) => Answer::Add(slot.0, shape.to_bits()),
                Store::Accessor(object, slot) => this.accessor(object, key, slot, SETTER, note)?,
                _ => return None,
            };
            this.rely(answer, |shape| Question::Store(key, shape), ShapeId::from_bits(seen.bits), note)
        });
        self.nominate(site, note, &cases, true);
        let others = match self.others(site, note, &cases, Others::Step) {
            Others::Step => self.store_places(site, note).map_or(Others::Step, Others::Places),
            others => others,
        };
        self.access(key, cases, None, others, note)
    }

    /// For `super`.
    pub(super) fn prototypes(&mut self, note: &Note) -> Option<Detail> {
        let objects = note.objects.as_deref().filter(|it| !it.odd && it.layouts.len() <= FEW_SLOTS)?;
        (!note.unsettled && note.failed_with.is_none() && note.operands[0] == Types::OBJECT).then_some(())?;
        let case = |&(seen, _): &(Layout, u32)| {
            let Assumed::Prototype(parent) =
                self.assume(Question::Prototype(ShapeId::from_bits(seen.bits)))?
            else {
                return None;
            };
            let answer = Answer::Known(self.keep(parent.map_or(Value::NULL, Value::from)));
            Some(Case { layout: roomy(seen), answer, assumed: true })
        };
        let cases = objects.layouts.iter().map(case).collect::<Option<_>>()?;
        Some(Detail::Access(Access { key: Value::UNDEFINED, cases, string: None, others: Others::Chain }))
    }

    /// A site has answers for only one private name, and its class may have been evaluated again.
    pub(super) fn private(&mut self, site: &Cache<DefineSite<Js>>, note: &Note) -> Option<Detail> {
        let own = note.failed_with.is_none().then(|| self.define(site, note, [true, false])).flatten();
        own.or(Some(Detail::Names {
            maps: false,
            grows: false,
            spilled: note.objects.as_ref().is_some_and(|it| it.spilled),
        }))
    }

    /// For an instruction that may use an own property, and may add one. Neither looks at a prototype.
    pub(super) fn define(
        &mut self,
        site: &Cache<DefineSite<Js>>,
        note: &Note,
        [uses, adds]: [bool; 2],
    ) -> Option<Detail> {
        let cases = self.cases(site, note, |_, _, cached| match cached? {
            Define::Own(slot) if uses => Some((Answer::Own(slot.0), false)),
            Define::Add(slot, shape) if adds => Some((Answer::Add(slot.0, shape.to_bits()), false)),
            _ => None,
        });
        let others = match self.others(site, note, &cases, Others::Step) {
            Others::Step if adds => self.define_places(site, note, uses).map_or(Others::Step, Others::Places),
            others => others,
        };
        self.access(site.key(), cases, None, others, note)
    }
}
