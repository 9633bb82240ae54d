//! The forms that an instruction takes once it has met a value class. None of them allocates.

use std::marker::PhantomData;

use hidden_class_bytecode::{Register, Window};
use hidden_class_heap::{Instance, Value};
use hidden_class_ic::Load;

use super::ByInstance;
use super::load::{Reads, deliver, inherited};
use crate::interpreter::dispatch::{Flow, Form, Handler, Pc, Step, single};
use crate::interpreter::forms::FormId;
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::value_class::unchecked_class;
use crate::vm::Vm;

/// The field is permanent, so its name is guard enough. Anything else is looked up through the site, as it
/// would be on the class's prototype.
#[inline(always)]
fn read<Op: Reads>(op: &Op, frame: Frame, vm: &Vm) -> Option<Flow> {
    let (dst, object, site) = op.parts();
    let receiver = frame.get(object);
    let instance = receiver.as_instance()?;
    let class = vm.heap.try_value_class(instance.class())?;
    if site.key() == class.field {
        return Some(deliver::<Op>(frame, dst, receiver, Some(instance.payload())));
    }
    inherited(op, frame, vm, receiver, class.prototype, class.shape)
}

#[inline(always)]
fn make(window: Frame, count: u16) -> Option<Value> {
    let class = unchecked_class(window.get(Register::CALLEE)).filter(|_| count > 0)?;
    Instance::in_word(class, window.at(2)).map(Value::from)
}

/// What [`ByInstance`] falls back on. That takes only the commonest case, and so needs no stack.
struct ByAnyInstance<Op>(PhantomData<Op>);

#[inline(always)]
fn read_integer(op: &op::GetField, frame: Frame, vm: &Vm) -> Option<Value> {
    let (class, payload) = frame.get(op.object).as_integer_instance()?;
    (vm.heap.try_value_class(class)?.field == op.site.key()).then_some(payload)
}

#[inline(always)]
fn own_method(op: &op::GetMethod, receiver: Value, vm: &Vm) -> Option<Value> {
    let class = vm.heap.try_value_class(receiver.class_in_word()?)?;
    let Load::Own(slot) = op.site.with(|site| site.entry(class.shape))? else { return None };
    class.prototype.try_slot(slot)
}

#[inline(always)]
fn make_integer(window: Frame, count: u16) -> Option<Value> {
    (count > 0 && window.at(2).as_int().is_some()).then(|| make(window, count))?
}

macro_rules! forms {
    ($($name:ident: |$op:ident, $frame:ident, $vm:pat_param| $common:expr, $any:expr;)*) => {$(
        impl Form for ByInstance<op::$name> {
            type Op = op::$name;
            const FALLBACK: Handler = single::<ByAnyInstance<op::$name>>;

            #[inline(always)]
            fn run($op: &op::$name, $frame: Frame, $vm: &mut Vm) -> Flow {
                $common
            }

            #[cfg(feature = "jit")]
            #[inline(always)]
            fn widen(op: &op::$name, frame: Frame, vm: &mut Vm) -> Flow {
                match ByAnyInstance::<op::$name>::run(op, frame, vm) {
                    Flow::Miss => op.fast(frame, vm),
                    flow => flow,
                }
            }
        }

        impl Form for ByAnyInstance<op::$name> {
            type Op = op::$name;

            #[inline(always)]
            fn run($op: &op::$name, $frame: Frame, $vm: &mut Vm) -> Flow {
                $any
            }
        }
    )*};
}

forms! {
    GetField: |op, frame, vm|
        frame.give(op.dst, read_integer(op, frame, vm)),
        read(op, frame, vm).unwrap_or(Flow::Miss);
    GetMethod: |op, frame, vm|
        deliver::<op::GetMethod>(frame, op.dst, frame.get(op.object), own_method(op, frame.get(op.object), vm)),
        read(op, frame, vm).unwrap_or(Flow::Miss);
    Call: |op, frame, _|
        frame.give(op.dst, make_integer(frame.window(op.window), op.count)),
        frame.give(op.dst, make(frame.window(op.window), op.count));
    CallFunction: |op, frame, _|
        frame.give(op.dst, make_integer(frame.window(op.window), op.count)),
        frame.give(op.dst, make(frame.window(op.window), op.count));
}

/// Gives a call the `form` if it is about to make an instance that fits in the value word.
#[inline(always)]
pub(super) fn notice_call(op: &impl Step, form: FormId, frame: Frame, window: Window, count: u16) {
    if make(frame.window(window), count).is_some() {
        std::hint::cold_path();
        frame.code().specialise(Pc::of(op), |_| form);
    }
}
