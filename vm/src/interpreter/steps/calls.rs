//! Calls, `new` and returns.

use hidden_class_bytecode::{Register, Window};
use hidden_class_heap::{Boxed, Value};

use super::instances::notice_call;
use super::{ByForwarding, next_if};
use crate::exception::JsResult;
use crate::function::{self, Native};
use crate::interpreter::Code;
use crate::interpreter::dispatch::{Flow, Form, Pc, Step};
use crate::interpreter::forms::FormId;
use crate::interpreter::frame::{Frame, Return};
use crate::interpreter::op;
use crate::vm::Vm;

impl Frame {
    #[inline(always)]
    pub(super) fn window(self, window: Window) -> Self {
        self.up(window.0.into())
    }

    /// The way back to the instruction after `op`, with the result in `dst`.
    #[inline(always)]
    pub(super) fn resume(self, op: &impl Step, dst: u16) -> Return {
        Return { pc: Pc::after(op), frame: self, dst: dst.into() }
    }
}

/// An instruction that calls a window whose arguments are in place.
pub(in crate::interpreter) trait Calls: Step {
    /// Completes the window, and gives it with the number of arguments and the way back.
    fn prepare(&self, frame: Frame) -> (Return, Frame, u32);
}

macro_rules! calls {
    ($($name:ident, $by_instance:ident, $forwarding:expr, $this:expr;)*) => {$(
        impl Calls for op::$name {
            #[inline(always)]
            fn prepare(&self, frame: Frame) -> (Return, Frame, u32) {
                let (window, this): (_, Option<Value>) = (frame.window(self.window), $this);
                if let Some(this) = this {
                    window.set(Register::THIS, this);
                }
                (frame.resume(self, self.dst.0), window, self.count.into())
            }
        }

        impl Step for op::$name {
            #[inline(always)]
            fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
                let (back, window, count) = self.prepare(frame);
                self.site.confirm(vm.try_call(back, window, count))
            }

            #[inline(always)]
            fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
                let (back, window, count) = self.prepare(frame);
                notice_call(self, FormId::$by_instance, frame, self.window, self.count);
                if let Some((callee, native)) = Native::ordinary(window.at(0)) {
                    return vm.run_native(native, callee, window, count, None).map(|result| back.with(result));
                }
                if let Some(form) = $forwarding.filter(|_| forwarded(window).is_some()) {
                    frame.code().specialise(Pc::of(self), |_| form);
                }
                vm.start_call(back, window, count)
            }
        }
    )*};
}

calls! {
    Call, CallValueClass, Some(FormId::CallForwarding), None;
    CallFunction, CallFunctionValueClass, None, Some(Value::UNDEFINED);
}

/// The native callee of a window whose receiver is a closure, and the code of that.
#[inline(always)]
fn forwarded(window: Frame) -> Option<(Native, Boxed<Code>)> {
    Native::of(window.at(0).as_object()?).zip(Code::of(window.at(1).as_object()?))
}

/// One register up, the receiver is the callee and the first argument is the receiver.
impl Form for ByForwarding<op::Call> {
    type Op = op::Call;

    #[inline(always)]
    fn run(op: &op::Call, frame: Frame, vm: &mut Vm) -> Flow {
        let (back, window, count) = op.prepare(frame);
        op.site.confirm(match forwarded(window) {
            Some((function::CALL, _)) if count > 0 => vm.try_call(back, window.up(1), count - 1),
            Some((function::APPLY, code)) if count == 2 => {
                vm.try_apply(back, window.up(1), code, window.at(3))
            }
            _ => Flow::Miss,
        })
    }
}

impl Step for op::CallWith {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let (back, window) = (frame.resume(self, self.dst.0), frame.window(self.window));
        match window.at(0).as_object().and_then(Code::of) {
            Some(code) => vm.try_apply(back, window, code, frame.get(self.list)),
            None => Flow::Miss,
        }
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (back, window) = (frame.resume(self, self.dst.0), frame.window(self.window));
        let count = vm.spread(window, frame.get(self.list))?;
        vm.beyond_frame(window, count, |vm| vm.start_call(back, window, count))
    }
}

/// Starts a construction whose number of arguments has been known only at run time.
pub(super) fn construct_with(
    vm: &mut Vm,
    back: Return,
    window: Frame,
    count: u32,
    new_target: Value,
) -> JsResult<Flow> {
    match try_construct(vm, back, window, count, new_target) {
        Some(flow) => Ok(flow),
        None => vm.beyond_frame(window, count, |vm| vm.start_construct(back, window, count, new_target)),
    }
}

impl Step for op::ConstructWith {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (back, window) = (frame.resume(self, self.window.0), frame.window(self.window));
        let count = vm.spread(window, frame.get(self.list))?;
        construct_with(vm, back, window, count, window.get(Register::THIS))
    }
}

/// Enters a base constructor with a fresh instance of `new_target`, if that needs no call.
#[inline(always)]
pub(super) fn try_construct(
    vm: &mut Vm,
    back: Return,
    window: Frame,
    count: u32,
    new_target: Value,
) -> Option<Flow> {
    let code = Code::of(window.get(Register::CALLEE).as_object()?)?;
    if !vm.stack.has_room(window, code.construct_bytes.get()) {
        return None;
    }
    let this = vm.heap.try_plain(new_target.as_object()?.instances().0, 0, |_| Value::UNDEFINED)?;
    window.set(Register::THIS, this.into());
    window.open(back, count, code.parameters, Some(new_target));
    Some(Flow::Go(code.entry.get(), window))
}

/// The constructor's result replaces it in the window.
impl Step for op::Construct {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let window = frame.window(self.window);
        try_construct(vm, frame.resume(self, self.window.0), window, self.count.into(), window.at(0))
            .map_or(Flow::Miss, |flow| self.site.confirm(flow))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let window = frame.window(self.window);
        vm.start_construct(frame.resume(self, self.window.0), window, self.count.into(), window.at(0))
    }
}

impl Step for op::FinishConstruct {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        let window = frame.window(self.window);
        let (result, this) = (window.at(0), window.get(Register::THIS));
        frame.give(self.dst, Some(if result.as_object().is_some() { result } else { this }))
    }
}

impl Step for op::Return {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        frame.back().with(frame.get(self.src))
    }
}

impl Step for op::ReturnUndefined {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        frame.back().with(Value::UNDEFINED)
    }
}

impl Step for op::CoerceThis {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        let this = frame.get(Register::THIS);
        next_if(this.as_object().is_some() || this.as_instance().is_some())
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let this = frame.get(Register::THIS);
        frame.finish(Register::THIS, if this.is_nullish() { vm.realm.global } else { vm.to_object(this)? })
    }
}

impl Step for op::LoadNewTarget {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        frame.give(self.dst, Some(frame.new_target()))
    }
}
