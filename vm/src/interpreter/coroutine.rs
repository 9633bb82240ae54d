//! Suspending and resuming the frames of generators and async functions.
//!
//! A suspended frame is a list of its registers. Resuming copies them into a call window and jumps, so it
//! takes no native stack. The list is traced precisely: the bytecode scrubs whatever is not a value.

use hidden_class_bytecode::Register;
use hidden_class_heap::{Class, Header, Heap, Kind, Object, Tracer, Value};

use super::dispatch::{Flow, Pc};
use super::frame::{Frame, Return, opaque};
use crate::exception::JsResult;
use crate::object::root;
use crate::promise::Outcome;
use crate::realm::Realm;
use crate::vm::Vm;

/// The fields of a coroutine: its registers, and how many of them are saved;
const REGISTERS: usize = 0;
const SAVED: usize = 1;
/// where it goes on, in bytes from its first op, unless it is `RUNNING` or `DONE`;
const PLACE: usize = 2;
/// and an async function's promise, or whether a generator may give its values without result objects.
const OUTLET: usize = 3;

const RUNNING: Value = Value::int(-1);
const DONE: Value = Value::int(-2);

/// The ways to resume, as the bytecode tests for them.
pub(crate) const NEXT: Value = Value::UNDEFINED;
pub(crate) const THROW: Value = Value::TRUE;
pub(crate) const RETURN: Value = Value::FALSE;

/// The part of the realm that coroutines need.
pub(crate) struct Coroutines {
    /// What generators inherit from.
    pub(crate) prototype: Object,
    /// What generator functions and async functions inherit from.
    pub(crate) function_prototypes: [Object; 2],
    /// The headers of those functions.
    pub(super) closures: [Header; 2],
    header: Header,
    /// The original `next` and `throw`, which resume async functions too.
    pub(crate) resumers: [Value; 2],
}

impl Coroutines {
    pub(crate) fn new(heap: &mut Heap, realm: &Realm) -> Self {
        let mut derive = |parent, class: Class| {
            let shape = root(heap, Some(parent), Kind::Plain.into());
            let object = heap.plain(shape, 1);
            (object, Header::object(root(heap, Some(object), class), class))
        };
        let (prototype, header) = derive(realm.iterator_prototype, Kind::Coroutine.into());
        let functions =
            [(); 2].map(|()| derive(realm.function_prototype, Class { kind: Kind::Closure, lazy: true }));
        Self {
            prototype,
            function_prototypes: functions.map(|it| it.0),
            closures: functions.map(|it| it.1),
            header,
            resumers: [Value::UNDEFINED; 2],
        }
    }

    /// The shapes keep the prototypes alive.
    pub(crate) fn trace(&self, tracer: &mut Tracer<'_>) {
        self.closures.into_iter().chain([self.header]).for_each(|header| tracer.shape(header.shape()));
        self.resumers.into_iter().for_each(|function| tracer.value(function));
    }
}

#[derive(Clone, Copy)]
pub(super) struct Coroutine(Object);

impl Coroutine {
    #[inline(always)]
    pub(super) fn of(value: Value) -> Option<Self> {
        value.as_object().filter(|object| object.kind() == Kind::Coroutine).map(Self)
    }

    /// A coroutine that is running in `frame`: a generator with this prototype, or else an async function.
    pub(super) fn start(vm: &mut Vm, frame: Frame, prototype: Option<Object>) -> Object {
        let registers = vm.heap.values(frame.code().registers, |_| Value::UNDEFINED).into();
        let fields = |outlet| [registers, Value::int(0), RUNNING, outlet];
        match prototype {
            Some(prototype) => vm.new_with_fields(prototype, Kind::Coroutine, fields(Value::FALSE)),
            None => {
                let promise = vm.new_promise().into();
                vm.heap.object(vm.coroutines.header, Value::UNDEFINED, fields(promise))
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_done(self) -> bool {
        self.0.field(PLACE) == DONE
    }

    /// An async function's promise.
    #[inline]
    pub(super) fn promise(self) -> Option<Object> {
        self.0.field(OUTLET).as_object()
    }

    /// Whether a generator gives its values without result objects.
    #[inline(always)]
    pub(super) fn is_bare(self) -> bool {
        self.0.field(OUTLET) == Value::TRUE
    }

    #[inline]
    pub(super) fn set_bare(self, heap: &mut Heap, bare: bool) {
        if self.promise().is_none() {
            self.0.set_field(heap, OUTLET, bare.into());
        }
    }

    /// Saves the registers of `frame` below `resumed`, to go on at `pc`.
    #[inline]
    pub(super) fn suspend(self, heap: &mut Heap, frame: Frame, resumed: Register, pc: Pc) {
        if let Some(registers) = self.0.field(REGISTERS).as_values() {
            frame.with_registers(resumed.0.into(), |values| registers.write(heap, values));
        }
        self.0.set_field(heap, SAVED, Value::int(resumed.0.into()));
        self.0.set_field(heap, PLACE, Value::int(pc.since(frame.code().entry.get())));
    }

    pub(super) fn finish(self, heap: &mut Heap) {
        self.0.set_field(heap, REGISTERS, Value::UNDEFINED);
        self.0.set_field(heap, PLACE, DONE);
    }

    /// Has a job resume an async function once `value` has settled.
    pub(super) fn wait_for(self, vm: &mut Vm, value: Value) -> JsResult<()> {
        vm.await_value(value, self.0.into(), |vm, coroutine, outcome: Outcome| {
            let (Ok(sent) | Err(sent)) = outcome;
            vm.call(vm.coroutines.resumers[usize::from(outcome.is_err())], coroutine, &[sent]).map(drop)
        })
    }

    /// Goes on with a coroutine that is not done, in `window`.
    #[inline]
    pub(super) fn resume(
        self,
        vm: &mut Vm,
        back: Return,
        window: Frame,
        input: [Value; 2],
        bare: bool,
    ) -> JsResult<Flow> {
        match self.try_resume(vm, back, window, input, bare) {
            Some(pc) => Ok(Flow::Go(pc, window)),
            None if self.0.field(PLACE) == RUNNING => Err(vm.type_error("The generator is already running")),
            None => Err(vm.stack_overflow()),
        }
    }

    /// Opens its frame and gives the next op, if it is suspended and there is room.
    #[inline(always)]
    pub(super) fn try_resume(
        self,
        vm: &mut Vm,
        back: Return,
        window: Frame,
        [sent, how]: [Value; 2],
        bare: bool,
    ) -> Option<Pc> {
        let field = |index| self.0.field(index);
        let (registers, saved) = (field(REGISTERS).as_values()?, field(SAVED).as_int()? as usize);
        let place = field(PLACE)
            .as_int()
            .filter(|&place| place >= 0 && vm.stack.has_room(window, registers.len() * 8))?;
        registers.iter().take(saved).enumerate().for_each(|(index, value)| window.put(opaque(index), value));
        window.put(saved, sent);
        window.put(saved + 1, how);
        (saved + 2..registers.len()).for_each(|index| window.put(opaque(index), Value::UNDEFINED));
        window.open(back, 0, 0, None);
        self.0.set_field(&mut vm.heap, PLACE, RUNNING);
        self.set_bare(&mut vm.heap, bare);
        Some(window.code().entry.get().offset(place as isize))
    }
}

impl Vm {
    /// A call of a generator's `next`, `throw` or `return`.
    #[inline(never)]
    pub(super) fn resume_generator(
        &mut self,
        back: Return,
        window: Frame,
        sent: Value,
        how: Value,
    ) -> JsResult<Flow> {
        let this = window.get(Register::THIS);
        let Some(generator) = Coroutine::of(this) else {
            let shown = self.show(this);
            return Err(self.type_error(format_args!("{shown} is not a generator")));
        };
        match how {
            _ if !generator.is_done() => generator.resume(self, back, window, [sent, how], false),
            THROW => Err(self.throw(sent)),
            _ => Ok(back.with(
                self.iterator_result(if how == RETURN { sent } else { Value::UNDEFINED }, true).into(),
            )),
        }
    }
}
