//! The interpreter's steps, as functions that compiled code calls.

#![allow(unsafe_code)]

use hidden_class_heap::Value;
use hidden_class_jit::Status;

use super::profile::Note;
use crate::function::Native;
use crate::interpreter::dispatch::{Flow, Form, Pc, Step};
use crate::interpreter::forms::FormId;
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::interpreter::steps::Calls;
use crate::vm::Vm;

/// Performs one instruction for compiled code, and runs to its end any function that it calls.
///
/// # Safety
/// As for a handler. Only the instructions of coroutines may return.
pub(in crate::interpreter) unsafe extern "C" fn step<A: Form>(pc: Pc, frame: Frame, vm: &mut Vm) -> Status {
    // SAFETY: by the contract.
    unsafe {
        let op = &*pc.cast();
        let flow = match A::run(op, frame, vm) {
            Flow::Miss => A::widen(op, frame, vm),
            flow => flow,
        };
        match flow {
            Flow::Miss => step_slowly::<A::Op>(op, frame, vm),
            flow => follow(flow, pc, frame, vm),
        }
    }
}

/// The step of a call that has met only built-in functions.
unsafe extern "C" fn call_native<S: Calls>(pc: Pc, frame: Frame, vm: &mut Vm) -> Status {
    // SAFETY: as in `step`.
    let op: &S = unsafe { &*pc.cast() };
    let (back, window, count) = op.prepare(frame);
    let Some((callee, native)) =
        Native::ordinary(window.at(0)).filter(|_| vm.heap.collection_due().is_none())
    else {
        // SAFETY: likewise.
        return unsafe { step::<S>(pc, frame, vm) };
    };
    vm.stack.current = Some((pc, frame));
    match vm.run_native(native, callee, window, count, None) {
        Ok(result) => {
            back.with(result);
            Status::Next
        }
        Err(_) => {
            vm.threw();
            Status::Threw
        }
    }
}

/// The step of a loop that has met a built-in iterator.
unsafe extern "C" fn iterate_natively(pc: Pc, frame: Frame, vm: &mut Vm) -> Status {
    // SAFETY: as in `step`.
    let op: &op::IterateNext = unsafe { &*pc.cast() };
    let Some(stepper) = op.stepper(frame, vm).filter(|_| !vm.heap.may_be_due()) else {
        // SAFETY: likewise.
        return unsafe { step::<op::IterateNext>(pc, frame, vm) };
    };
    vm.stack.current = Some((pc, frame));
    match op.step_with(stepper, frame, vm) {
        Ok(Flow::Jump(_)) => Status::Jumped,
        Ok(_) => Status::Next,
        Err(_) => {
            vm.threw();
            Status::Threw
        }
    }
}

pub(super) fn step_for(form: FormId, note: &Note) -> unsafe extern "C" fn(Pc, Frame, &mut Vm) -> Status {
    match (form, note.objects.as_ref().is_some_and(|it| it.special.is_some() && it.targets.is_empty())) {
        (FormId::Call, true) => call_native::<op::Call>,
        (FormId::CallFunction, true) => call_native::<op::CallFunction>,
        (FormId::IterateNext, _) if note.overflowed => iterate_natively,
        _ => form.step(),
    }
}

#[inline(never)]
unsafe fn step_slowly<S: Step>(op: &S, frame: Frame, vm: &mut Vm) -> Status {
    vm.stack.current = Some((Pc::of(op), frame));
    if vm.safepoint().is_ok()
        && let Ok(flow) = op.slow(frame, vm)
    {
        // SAFETY: as in `step`.
        return unsafe { follow(flow, Pc::of(op), frame, vm) };
    }
    vm.threw();
    Status::Threw
}

#[inline(always)]
unsafe fn follow(flow: Flow, op: Pc, frame: Frame, vm: &mut Vm) -> Status {
    match flow {
        Flow::Jump(_) => Status::Jumped,
        // SAFETY: the op has opened that frame.
        Flow::Go(pc, callee) if callee > frame => unsafe { await_call(op, pc, callee, vm) },
        Flow::Go(_, caller) if caller < frame => {
            vm.jit.result = caller.bits(frame.back().dst as usize);
            Status::Next
        }
        _ => Status::Next,
    }
}

#[inline(never)]
unsafe fn await_call(op: Pc, pc: Pc, callee: Frame, vm: &mut Vm) -> Status {
    let (back, code) = (callee.back(), callee.code());
    let caller = back.frame.code();
    callee.return_to(caller.tiers.hot().pads.of(&caller, op));
    // SAFETY: the frame has been opened, and is now linked to a pad.
    let result = unsafe {
        match if pc == code.entry.get() { Some(code.tiers.native.get()) } else { code.native_at(pc) } {
            Some(native) => native(callee, vm),
            None => vm.finish_call(pc, callee, callee),
        }
    };
    if result == Value::EMPTY {
        return Status::Threw;
    }
    back.frame.put(back.dst as usize, result);
    Status::Next
}
