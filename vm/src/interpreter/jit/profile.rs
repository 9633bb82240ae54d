//! What a function's instructions have met while it was observed.

use hidden_class_bytecode::{Instruction, Register, Use, Window};
use hidden_class_heap::{Boxed, Heap, Kind, Object, Tracer, Value, Values, layout};
use hidden_class_jit::{Layout, Types};
use hidden_class_shapes::ShapeId;

use crate::function::{self, Native};
use crate::interpreter::Code;
use crate::interpreter::frame::Frame;
use crate::object::{is_map, is_record, name_of, quick_length};

/// The most layouts, and the most callees, that an instruction keeps.
const MAX_LAYOUTS: usize = 16;
const MAX_CALLEES: usize = 4;

/// A word that holds an object without keeping it alive. Whoever reads it keeps the list alive.
#[derive(Clone, Copy)]
pub(super) struct Weak(pub(super) Values);

impl Weak {
    pub(super) fn new(heap: &mut Heap, object: Object) -> Self {
        let pair = heap.weak_pairs(2);
        pair.set(heap, 0, object.into());
        heap.tenure(pair.into());
        Self(pair)
    }

    pub(super) fn get(self) -> Option<Object> {
        self.0.get(0)?.as_object()
    }

    pub(super) fn address(self) -> u64 {
        (Value::from(self.0).to_bits() >> layout::TAG_BITS) + layout::FIRST_VALUE as u64
    }
}

/// The closures of one function that a call has met.
pub(super) struct Target {
    pub(super) code: Boxed<Code>,
    /// The closure, while there has been only one.
    pub(super) closure: Option<Weak>,
    pub(super) count: u32,
}

/// The objects that an instruction has met.
#[derive(Default)]
pub(super) struct Objects {
    /// Each with its count.
    pub(super) layouts: Vec<(Layout, u32)>,
    pub(super) targets: Vec<Target>,
    /// Whether there have been more of either than it keeps.
    pub(super) many: bool,
    /// Whether any has had its slots in a list.
    pub(super) spilled: bool,
    /// Whether there has been any that neither list can describe.
    pub(super) odd: bool,
    /// Whether a store has made a new element, or a new property by a computed key.
    pub(super) grows: bool,
    /// The first native callee, `new.target` or class, and whether there has been another.
    pub(super) special: Option<(Weak, bool)>,
    /// The same for the native functions that `call` has been used on.
    pub(super) forwarded: Option<(Weak, bool)>,
    /// The [closure](super::stand_ins) that it calls instead of `special`.
    pub(super) stand_in: Option<Object>,
}

#[derive(Default)]
pub(super) struct Note {
    pub(super) count: u32,
    pub(super) operands: [Types; 2],
    /// Whether it has met a case that its usual code is not for.
    pub(super) overflowed: bool,
    /// The last instance of a value class that was a receiver, if it was a word. It is only bits.
    pub(super) instance: Option<Value>,
    pub(super) objects: Option<Box<Objects>>,
    /// The hash of feedback on which its guards kept failing.
    pub(super) failed_with: Option<u64>,
    /// Whether what it assumed was disturbed again and again.
    pub(super) unsettled: bool,
}

/// Keeps the first object, and whether there has been another.
fn meet(seen: &mut Option<(Weak, bool)>, heap: &mut Heap, object: Object) {
    let (first, varies) = seen.get_or_insert_with(|| (Weak::new(heap, object), false));
    *varies |= first.get() != Some(object);
}

impl Objects {
    fn layout(&mut self, object: Object) {
        let seen = Layout::exactly(object.header().to_bits());
        self.spilled |= seen.least == 0;
        if is_map(object) {
            self.odd = true;
        } else if let Some((layout, count)) = self.layouts.iter_mut().find(|known| known.0.bits == seen.bits)
        {
            (*layout, *count) = (layout.join(seen), count.saturating_add(1));
        } else if self.layouts.len() < MAX_LAYOUTS {
            self.layouts.push((seen, 1));
        } else {
            self.many = true;
        }
    }

    fn special(&mut self, heap: &mut Heap, object: Object) {
        meet(&mut self.special, heap, object);
    }

    fn callee(&mut self, heap: &mut Heap, callee: Value) -> Option<Boxed<Code>> {
        let Some((closure, code)) = callee.as_object().and_then(|object| Some((object, Code::of(object)?)))
        else {
            self.odd = true;
            return None;
        };
        if let Some(target) = self.targets.iter_mut().find(|target| std::ptr::eq(&*target.code, &*code)) {
            target.closure = target.closure.filter(|only| only.get() == Some(closure));
            target.count = target.count.saturating_add(1);
        } else if self.targets.len() < MAX_CALLEES {
            self.targets.push(Target { code, closure: Some(Weak::new(heap, closure)), count: 1 });
        } else {
            self.many = true;
        }
        Some(code).filter(|_| !self.many)
    }
}

/// Whether an operator makes something else out of these integers, or takes a rare way to its result.
fn overflows(instruction: Instruction, a: i32, b: Option<i32>) -> bool {
    use Instruction::*;
    let product = |b: i32| a.checked_mul(b).is_none_or(|product| product == 0 && (a | b) < 0);
    match (instruction, b) {
        (AddInt { rhs: b, .. } | Increment { rhs: b, .. }, _) | (Add { .. }, Some(b)) => {
            a.checked_add(b).is_none()
        }
        (SubInt { rhs: b, .. }, _) | (Sub { .. }, Some(b)) => a.checked_sub(b).is_none(),
        (Mul { .. }, Some(b)) => product(b),
        (Negate { .. }, _) => product(-1),
        (Rem { .. }, Some(b)) => a < 0 || b <= 0,
        (UShr { .. }, Some(b)) => a < 0 && b & 31 == 0,
        _ => false,
    }
}

impl Note {
    pub(super) fn trace(&self, tracer: &mut Tracer<'_>) {
        let Some(objects) = &self.objects else { return };
        objects.targets.iter().for_each(|target| tracer.value(target.code));
        objects.stand_in.into_iter().for_each(|closure| tracer.value(closure));
        let singles = [objects.special, objects.forwarded].into_iter().flatten().map(|it| it.0);
        let weak = objects.targets.iter().filter_map(|target| target.closure).chain(singles);
        weak.for_each(|weak| tracer.value(weak.0));
    }

    fn objects(&mut self) -> &mut Objects {
        self.objects.get_or_insert_default()
    }

    fn receiver(&mut self, receiver: Value) {
        match receiver.as_object() {
            Some(object) => self.objects().layout(object),
            None if receiver.as_integer_instance().is_some() && receiver.as_instance().is_some() => {
                let class = |value: Value| value.as_integer_instance().map(|it| it.0);
                self.overflowed |=
                    self.instance.replace(receiver).is_some_and(|last| class(last) != class(receiver));
            }
            None => self.overflowed |= receiver.as_instance().is_some(),
        }
    }

    /// An element that is not there has `overflowed`, unless a store makes it.
    fn element(&mut self, heap: &Heap, object: Value, key: Value, stores: bool) {
        let Some(object) = object.as_object() else { return };
        let index = key
            .as_number()
            .map(Value::number)
            .and_then(Value::as_int)
            .and_then(|index| usize::try_from(index).ok());
        match (object.elements(), index) {
            (Some(elements), Some(index)) if elements.get(index).and_then(Value::present).is_some() => {}
            (Some(_), Some(_)) if stores && quick_length(object).is_some() => self.objects().grows = true,
            _ if key.as_string().is_some() || key.as_symbol().is_some() => {
                let has = |key| {
                    heap.model.shapes().get(object.shape()).is_ok_and(|shape| shape.find(&key).is_some())
                };
                self.objects().grows |= stores && !name_of(key).is_some_and(has);
                self.objects().odd |= is_map(object);
                self.objects().spilled |= object.header().capacity() == 0;
            }
            _ => self.overflowed = true,
        }
    }

    fn call(&mut self, heap: &mut Heap, window: Frame, has_receiver: bool) -> Option<Boxed<Code>> {
        let (objects, callee) = (self.objects(), window.at(0));
        let Some(function) = callee.as_object().filter(|&function| Native::of(function).is_some()) else {
            objects.special.iter_mut().for_each(|special| special.1 = true);
            return objects.callee(heap, callee);
        };
        if objects.special.is_none() && !objects.targets.is_empty() {
            objects.special = Some((Weak::new(heap, function), true));
        }
        objects.special(heap, function);
        (has_receiver && Native::of(function) == Some(function::CALL)).then_some(())?;
        if let Some(target) = window.at(1).as_object().filter(|&target| Native::of(target).is_some()) {
            meet(&mut objects.forwarded, heap, target);
        }
        objects.callee(heap, window.at(1))
    }

    /// Takes in what the instruction is about to do. Gives the function that it calls, if that is of interest.
    pub(super) fn observe(
        &mut self,
        heap: &mut Heap,
        frame: Frame,
        instruction: Instruction,
    ) -> Option<Boxed<Code>> {
        use Instruction::*;
        let (mut values, mut found) = ([Value::EMPTY; 2], 0);
        let mut read = |registers: std::ops::Range<usize>| {
            for register in registers.take(2 - found) {
                (values[found], found) = (frame.at(register), found + 1);
            }
        };
        let from = |first: u16, offset: usize, count: usize| {
            usize::from(first) + offset..usize::from(first) + offset + count
        };
        match instruction {
            Move { .. } | LoadConstant { .. } | GetScoped { .. } | GetOuter { .. } | Return { .. } => {}
            Call { window, count, .. } | CallFunction { window, count, .. } => {
                read(from(window.0, 2, count.into()))
            }
            IterateNext { state, .. } | ForInNext { state, .. } => read(from(state.0, 2, 1)),
            _ => instruction.uses(frame.code().function(), frame.code().body(), &mut |how, registers| {
                read(if how == Use::Read { registers } else { 0..0 })
            }),
        }
        self.count = self.count.saturating_add(1);
        (0..found).for_each(|at| self.operands[at] |= Types::of(values[at]));
        let ([a, b], window) = (values, |window: Window| frame.up(window.0.into()));
        match instruction {
            GetField { .. }
            | GetLength { .. }
            | GetMethod { .. }
            | GetSuperField { .. }
            | HasField { .. }
            | GetPrototype { .. }
            | SetField { .. } => self.receiver(a),
            DefineField { .. }
            | GetPrivate { .. }
            | SetPrivate { .. }
            | DefinePrivate { .. }
            | CheckPrivate { .. } => self.receiver(a),
            InstanceOf { .. } => {
                self.receiver(a);
                b.as_object().into_iter().for_each(|class| self.objects().special(heap, class));
            }
            GetKeyed { .. } | SetKeyed { .. } | HasKeyed { .. } => {
                self.element(heap, a, b, matches!(instruction, SetKeyed { .. }))
            }
            ForInStart { .. } => {
                self.overflowed |= frame.code().function().kind.is_resumable()
                    || a.as_object().is_some_and(|it| !is_record(it));
            }
            IterateStart { .. } => {
                self.overflowed |=
                    a.as_object().is_none_or(|it| it.kind() != Kind::Array || it.shape().is_dictionary())
            }
            IterateNext { state, .. } => {
                let next = frame.at(usize::from(state.0) + 1).as_object();
                self.overflowed |= next.and_then(Native::of) == Some(function::NEXT);
            }
            ForInNext { state, .. } => {
                let shape = frame.get(state).as_object().map(Object::shape);
                self.overflowed |=
                    a.to_bits() as u16 == u16::MAX || shape != Some(ShapeId::from_bits(a.to_bits()));
            }
            Call { window: at, .. } => return self.call(heap, window(at), true),
            CallFunction { window: at, .. } => return self.call(heap, window(at), false),
            Construct { window: at, .. } | ConstructSuper { window: at, .. } => {
                let callee = window(at).get(Register::CALLEE);
                let new_target =
                    if matches!(instruction, Construct { .. }) { callee } else { frame.new_target() };
                new_target.as_object().into_iter().for_each(|target| self.objects().special(heap, target));
                return self.objects().callee(heap, callee);
            }
            _ => {
                let int = |value: Value| match instruction {
                    UShr { .. } => value.as_number().map(crate::number::to_int32),
                    _ => value.as_int(),
                };
                self.overflowed |= int(a).is_some_and(|a| overflows(instruction, a, int(b)));
            }
        }
        None
    }
}
