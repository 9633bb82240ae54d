//! Turning notes, sites and the heap into the plain data that the JIT compiles.

use std::hash::BuildHasher;

use hidden_class_bytecode::Instruction;
use hidden_class_heap::{Attributes, Boxed, Header, Key, Object, Value};
use hidden_class_ic::{Load, Store};
use hidden_class_jit::{Call, Detail, Heirs, Holder, Layout, Op, Places, Plan, Probe, Snapshot, Types};
use hidden_class_shapes::{ShapeId, Slot};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::helpers::address;
use super::profile::Note;
use super::runs::Candidate;
use super::steps::step_for;
use super::version::{Assumed, Grounds, Question, Version};
use crate::Jit;
use crate::interpreter::Code;
use crate::interpreter::op::Linked;
use crate::vm::Vm;

/// The most layouts that `instanceof` compares with.
const MAX_INHERITING: usize = 3;

/// A snapshot that is being taken.
pub(super) struct Camera<'a> {
    pub(super) vm: &'a mut Vm,
    pub(super) grounds: Grounds,
    /// By plan, how many calls lead to it.
    pub(super) depths: Vec<usize>,
    /// The instructions of the plans so far.
    pub(super) size: usize,
    /// The plan at hand, and how often its function has been entered.
    pub(super) plan: usize,
    pub(super) entries: u32,
    /// Whether the instruction at hand has met something that its detail does not cover.
    pub(super) careful: bool,
    /// Whether the code is to be quick to make, and whether that has kept anything out.
    pub(super) lean: bool,
    pub(super) declined: bool,
    /// The index of the instruction at hand.
    pub(super) index: usize,
    /// The accesses so far in the plan that rows could answer.
    pub(super) candidates: Vec<Candidate>,
    /// The places of the methods that wait for their calls, by register.
    pub(super) methods: Vec<(u16, Places)>,
    /// The shapes that the code expects objects to have.
    pub(super) expected: FxHashSet<ShapeId>,
}

pub(super) fn holder(object: Object, slot: Slot) -> Holder {
    Holder { object: object.into(), spilled: object.header().capacity() == 0, slot: slot.0 }
}

impl Vm {
    pub(super) fn snapshot(&mut self, code: Boxed<Code>, version: &Version) -> Snapshot {
        let grounds = Grounds { plans: vec![(code, Vec::new())], ..Grounds::default() };
        let mut camera = Camera {
            vm: self,
            grounds,
            depths: vec![0],
            size: 0,
            plan: 0,
            entries: 0,
            careful: false,
            lean: !code.tiers.is_proven(),
            declined: false,
            index: 0,
            candidates: Vec::new(),
            methods: Vec::new(),
            expected: FxHashSet::default(),
        };
        let mut plans = Vec::new();
        while plans.len() < camera.grounds.plans.len() {
            plans.push(camera.plan(plans.len()));
        }
        camera.keep_expected();
        let fuel = camera.declined.then(|| address(&version.fuel));
        version.grounds.get_or_init(|| camera.grounds);
        version.checked.set(self.heap.model.assumptions_version().get());
        let (owner, checked_version) = (address(version), address(&version.checked));
        Snapshot { plans, entry: version.entry, runtime: self.runtime(), owner, checked_version, fuel }
    }
}

impl Camera<'_> {
    fn plan(&mut self, number: usize) -> Plan {
        let code = self.grounds.plans[number].0;
        let warm = code.tiers.hot();
        let (notes, eager) = (warm.notes.borrow(), self.vm.jit.mode == Jit::Eager);
        (self.plan, self.entries) = (number, notes[0].count);
        let mut describe = |(index, note): (usize, &Note)| {
            let (pc, reached) = (code.op_at(index), note.count > 0 || eager);
            (self.careful, self.index) = (note.count == 0, index);
            let detail = if reached { self.detail(&code, index, note) } else { None }.unwrap_or_default();
            let hash = FxBuildHasher.hash_one((&detail, note.operands, note.overflowed));
            self.grounds.plans[number].1.push(hash);
            Op {
                address: address(pc.cast::<u8>()),
                pad: address(warm.pads.of(&code, pc).cast::<u8>()),
                step: address(step_for(code.form(index), note) as *const ()),
                reached,
                careful: self.careful || note.failed_with == Some(hash),
                operands: note.operands,
                overflowed: note.overflowed,
                detail,
            }
        };
        let mut ops: Vec<_> = notes.iter().enumerate().map(&mut describe).collect();
        self.share_probes(&code.body().code, &mut ops);
        Plan { program: code.program.clone(), index: code.index, ops }
    }

    /// Keeps a value alive for as long as the code.
    pub(super) fn keep(&mut self, value: impl Into<Value>) -> Value {
        let value = value.into();
        self.vm.heap.tenure(value);
        self.grounds.values.push(value);
        value
    }

    /// Keeps each expected shape for as long as its prototype. Otherwise it would die whenever no object has it, as a
    /// parser's does between two texts, and come back with an id that the code does not know.
    fn keep_expected(&mut self) {
        let heap = &mut self.vm.heap;
        let pairs = heap.weak_pairs(2 * self.expected.len() as u32);
        for (at, &shape) in self.expected.iter().enumerate().filter(|(_, shape)| !shape.is_dictionary()) {
            let Ok(view) = heap.model.shapes().get(shape) else { continue };
            match view.tag().prototype().map(|prototype| *prototype.object()) {
                Some(prototype) => {
                    // Only the collector ever sees this object.
                    let bearer = heap.plain(shape, 1);
                    pairs.set(heap, 2 * at, prototype.into());
                    pairs.set(heap, 2 * at + 1, bearer.into());
                }
                None => self.grounds.shapes.push(shape),
            }
        }
        self.keep(pairs);
    }

    /// Whether the function is worth what takes long to describe or to compile.
    pub(super) fn can_afford(&mut self) -> bool {
        self.declined |= self.lean;
        !self.lean
    }

    pub(super) fn keep_header(&mut self, header: Header) -> Option<u64> {
        self.grounds.shapes.push(header.shape());
        (header != Header::NONE).then(|| header.to_bits())
    }

    pub(super) fn assume(&mut self, question: Question) -> Option<Assumed> {
        let assumed = question.ask(&mut self.vm.heap.model).ok()??;
        self.grounds.assumptions.insert(question, assumed);
        Some(assumed)
    }

    fn detail(&mut self, code: &Code, index: usize, note: &Note) -> Option<Detail> {
        let instruction = code.body().code[index];
        match code.linked(index) {
            Linked::LoadConstant(op) => Some(Detail::Constant(op.value)),
            Linked::JumpIfSame(op) => Some(Detail::Constant(op.value)),
            Linked::JumpUnlessSame(op) => Some(Detail::Constant(op.value)),
            Linked::NewClosure(op) => Some(Detail::Constant(op.function.into())),
            Linked::NewObject(op) => self.keep_header(op.site.header.get()).map(Detail::Literal),

            Linked::GetField(op) => {
                self.payload(op.site.key(), note).or_else(|| self.load(&op.site, note, instruction))
            }
            Linked::GetLength(op) => self.load(&op.site, note, instruction),
            Linked::HasField(op) => self.load(&op.site, note, instruction),
            Linked::GetMethod(op) => self.load(&op.site, note, instruction),
            Linked::GetSuperField(op) => self.load(&op.site, note, instruction),
            Linked::SetField(op) => self.store(&op.site, note),
            Linked::DefineField(op) => self.define(&op.site, note, [true, true]),
            Linked::GetPrivate(op) => self.private(&op.site.site, note),
            Linked::SetPrivate(op) => self.private(&op.site.site, note),
            Linked::CheckPrivate(op) => self.private(&op.site.site, note),
            Linked::DefinePrivate(op) => self.define(&op.site.site, note, [false, true]),
            Linked::GetKeyed(_) | Linked::SetKeyed(_) | Linked::HasKeyed(_) => self.keyed(note, instruction),
            Linked::GetPrototype(_) => {
                self.prototypes(note).or_else(|| self.parents(note).map(Detail::Parents))
            }
            Linked::IterateStart(_) | Linked::IterateClose(_) => self.plain_arrays(note),
            Linked::InstanceOf(_) if !note.unsettled => self.inherits(note),

            Linked::GetGlobal(op) => self.global(op.site.key(), note, false),
            Linked::GetGlobalOrUndefined(op) => self.global(op.site.key(), note, false),
            Linked::SetGlobal(op) => self.global(op.site.find.key(), note, true),
            Linked::Call(op) => {
                let places = self.methods.pop_if(|method| method.0 == op.window.0).map(|method| method.1);
                self.call(note).map(|call| {
                    Detail::Call(Call {
                        places: places.filter(|_| call.callees.is_empty() && call.intrinsic.is_none()),
                        ..call
                    })
                })
            }
            Linked::CallFunction(_) => self.call(note).map(Detail::Call),
            Linked::Construct(_) | Linked::ConstructSuper(_) => self.construction(note),
            _ => None,
        }
    }

    fn payload(&mut self, key: Key, note: &Note) -> Option<Detail> {
        let (number, _) =
            note.instance.filter(|_| note.operands[0] == Types::OTHER)?.as_integer_instance()?;
        let constructor =
            self.vm.heap.try_value_class(number).filter(|class| class.field == key)?.constructor;
        self.keep(constructor);
        self.careful |= note.overflowed;
        Some(Detail::ValueClass(number.0))
    }

    fn keyed(&mut self, note: &Note, instruction: Instruction) -> Option<Detail> {
        let ([object, key], objects) = (note.operands, note.objects.as_deref());
        if note.count > 0 && !object.meets(Types::OBJECT) {
            None
        } else if key.meets(Types::STRING | Types::OTHER) && !key.meets(Types::NUMBER) {
            self.careful |= object != Types::OBJECT || note.overflowed;
            Some(Detail::Names { maps: objects?.odd, spilled: objects?.spilled, grows: objects?.grows })
        } else if matches!(instruction, Instruction::HasKeyed { .. }) && note.overflowed {
            None
        } else {
            self.careful |= note.overflowed || object != Types::OBJECT || !key.within(Types::NUMBER);
            (note.count == 0 || key.meets(Types::NUMBER))
                .then(|| Detail::Elements(objects.is_some_and(|it| it.grows)))
        }
    }

    fn global(&mut self, key: Key, note: &Note, stores: bool) -> Option<Detail> {
        let (lexical, global) = (self.vm.realm.lexical, self.vm.realm.global);
        let question = Some(Question::Load(key, lexical.shape())).filter(|_| !note.unsettled)?;
        let (object, slot) = match question.ask(&mut self.vm.heap.model).ok()?? {
            Assumed::Load(Load::Own(slot), _) => (lexical, slot),
            Assumed::Load(Load::Inherited(object, slot), _) if object == global => (global, slot),
            _ => return None,
        };
        // A binding that has been initialised stays so, and nothing can hide a permanent one.
        let property = self.vm.own_property(object, key).filter(|property| property.value != Value::EMPTY)?;
        if !stores && !property.has(Attributes::WRITABLE) && !property.has(Attributes::CONFIGURABLE) {
            return Some(Detail::Constant(self.keep(property.value)));
        }
        self.assume(question);
        let is_writable = |assumed| matches!(assumed, Assumed::Store(Store::Own(_), _));
        (!stores || self.assume(Question::Store(key, object.shape())).is_some_and(is_writable))
            .then(|| Detail::Global(holder(object, slot), key.stored()))
    }

    fn plain_arrays(&mut self, note: &Note) -> Option<Detail> {
        (note.count > 0 && !note.unsettled && !note.overflowed).then_some(())?;
        let (realm, names) = (&self.vm.realm, &self.vm.names);
        let (iterators, [values, next]) = (realm.array_iterator_prototype, realm.array_iteration);
        iterators.shape().is_pinned().then_some(())?;
        let wanted =
            [(self.vm.symbols.iterator, realm.array.shape(), values), (names.next, iterators.shape(), next)];
        let Assumed::Load(Load::Absent, _) = self.assume(Question::Load(names.return_, iterators.shape()))?
        else {
            return None;
        };
        let [values, next] =
            wanted.map(|(key, shape, value)| match self.assume(Question::Load(key, shape))? {
                Assumed::Load(Load::Inherited(object, slot), _) => {
                    Some((holder(object, slot), key.stored(), value))
                }
                Assumed::Load(Load::Own(slot), _) if shape == iterators.shape() => {
                    Some((holder(iterators, slot), key.stored(), value))
                }
                _ => None,
            });
        Some(Detail::PlainArrays([values?, next?]))
    }

    fn inherits(&mut self, note: &Note) -> Option<Detail> {
        let objects = note.objects.as_deref()?;
        let class = objects.special.filter(|&(_, varies)| !varies)?.0.get()?;
        let prototype = Some(class.instances().1).filter(|&prototype| prototype != ShapeId::NONE)?;
        let Assumed::Load(method, _) =
            self.assume(Question::Load(self.vm.symbols.has_instance, class.shape()))?
        else {
            return None;
        };
        crate::interpreter::steps::is_ordinary(self.vm, Some(method)).then_some(())?;
        let any_capacity = |bits| Layout { bits, least: 0, most: u8::MAX };
        let class = any_capacity(Layout::exactly(class.header().to_bits()).bits);
        if objects.odd || objects.layouts.len() > MAX_INHERITING {
            let table = self.vm.heap.model.publish_ancestry(prototype);
            // Only the general form suits a table that may yet grow.
            let probe = Some(Probe::suiting(table.layout().get())).filter(|&probe| probe == Probe::Span);
            let heirs = Heirs::Table(address(table.layout()), probe.unwrap_or(Probe::General));
            self.grounds.tables.push(table);
            return Some(Detail::Inherits(class, prototype.to_bits(), heirs));
        }
        let mut cases = Vec::new();
        for &(Layout { bits, .. }, _) in &objects.layouts {
            match self.assume(Question::Inherits(ShapeId::from_bits(bits), prototype)) {
                Some(Assumed::Inherits(inherits)) => cases.push((any_capacity(bits), inherits)),
                _ => self.careful = true,
            }
        }
        Some(Detail::Inherits(class, prototype.to_bits(), Heirs::Cases(cases)))
    }
}
