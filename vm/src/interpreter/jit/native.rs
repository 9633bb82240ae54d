//! The ways between the interpreter and machine code.
//!
//! Compiled code calls on the native stack. A frame that it waits for is linked to a *pad*: an op that returns
//! to Rust, and whose address tells which instruction made the call.

#![allow(unsafe_code)]

use hidden_class_bytecode::Register;
use hidden_class_heap::{Value, layout};
use hidden_class_jit::{Pending, Status};

use super::profile::Note;
use super::version::Version;
use crate::function;
use crate::interpreter::code::Tap;
use crate::interpreter::dispatch::{self, Flow, Form, Handler, Pc, Step, dispatch};
use crate::interpreter::entry::native_stack_address;
use crate::interpreter::forms::FormId;
use crate::interpreter::frame::Frame;
use crate::interpreter::{Code, op};
use crate::vm::Vm;

/// Runs a function until it returns, and gives its result; or `EMPTY` if it throws.
///
/// # Safety
/// The frame has been opened for that function. Unless `enter` calls it, it is linked to a pad.
pub(super) type Native = unsafe extern "C" fn(Frame, &mut Vm) -> Value;

/// As many bytes as the function's ops, so that each op's pad is at the same offset.
pub(super) struct Pads(Box<[Handler]>);

impl Pads {
    pub(super) fn new(code: &Code) -> Self {
        let returned: Handler = |_, _, vm| vm.jit.returned = true;
        Self(vec![returned; code.bytes() / size_of::<Handler>()].into())
    }

    pub(super) fn of(&self, code: &Code, op: Pc) -> Pc {
        Pc::new(std::ptr::NonNull::from(&*self.0).cast()).offset(op.since(code.entry.get()) as isize)
    }
}

impl Code {
    /// The op that has made a call, if that returns to one of this function's pads.
    pub(in crate::interpreter) fn waiting_op(&self, back: Pc) -> Option<Pc> {
        let pads = &self.tiers.warm()?.pads.0;
        let offset = back.cast::<u8>().addr().wrapping_sub(pads.as_ptr().addr());
        (offset < size_of_val(&**pads)).then(|| self.entry.get().offset(offset as isize))
    }
}

impl Version {
    pub(super) fn native(&self) -> Native {
        // SAFETY: the code has this signature.
        unsafe {
            std::mem::transmute::<*const (), Native>(std::ptr::with_exposed_provenance(
                self.compiled().address(),
            ))
        }
    }
}

impl Vm {
    /// Tells compiled code about the pending exception.
    fn threw(&mut self) -> Value {
        self.jit.thrown = if self.stopped.is_some() { Value::EMPTY } else { self.exception.value() };
        Value::EMPTY
    }

    /// Interprets from `pc` in `frame` until `root` returns, as a [`Native`] does.
    ///
    /// # Safety
    /// `frame` has been opened for the function that `pc` is in. It is `root`, or the interpreter has been
    /// called from that, which is linked to a pad.
    unsafe fn finish_call(&mut self, pc: Pc, frame: Frame, root: Frame) -> Value {
        let back = root.back();
        // SAFETY: by the contract.
        unsafe { dispatch::run(pc, frame, self) };
        let result = std::mem::take(&mut self.jit.returned).then(|| back.frame.at(back.dst as usize));
        result.and_then(Value::present).unwrap_or_else(|| self.threw())
    }
}

/// The [`Native`] of a function without code.
pub(super) unsafe extern "C" fn interpret(frame: Frame, vm: &mut Vm) -> Value {
    // SAFETY: by the contract of the type.
    unsafe { vm.finish_call(frame.code().entry.get(), frame, frame) }
}

/// The handler that takes a sample, and then runs the op.
pub(in crate::interpreter) unsafe fn sampled(pc: Pc, frame: Frame, vm: &mut Vm) {
    vm.sample(pc, frame);
    // SAFETY: by the contract of a handler.
    unsafe { dispatch(pc, frame, vm) }
}

/// The handler of every op of a function that is observed.
pub(in crate::interpreter) unsafe fn observed(pc: Pc, frame: Frame, vm: &mut Vm) {
    // SAFETY: by the contract of a handler; the other is for the same op.
    unsafe { vm.observe(pc, frame)(pc, frame, vm) }
}

/// The handler of an op at which code is entered.
#[inline(never)]
pub(in crate::interpreter) unsafe fn enter(pc: Pc, frame: Frame, vm: &mut Vm) {
    // SAFETY: by the contract of a handler.
    unsafe {
        match run_code(pc, frame, vm) {
            Some((pc, frame)) => dispatch(pc, frame, vm),
            None => observed(pc, frame, vm),
        }
    }
}

/// Like [`dispatch::run`], and quicker if the op has code.
#[inline(always)]
pub(in crate::interpreter) unsafe fn run_from_rust(pc: Pc, frame: Frame, vm: &mut Vm) {
    // SAFETY: by the contract of `run`. An op starts with its handler.
    unsafe {
        let has_code = std::ptr::fn_addr_eq(pc.cast::<Handler>().read(), enter as Handler);
        let (pc, frame) = if has_code { run_code_inline(pc, frame, vm) } else { None }.unwrap_or((pc, frame));
        if pc != Pc::exit() {
            dispatch::run(pc, frame, vm);
        }
    }
}

/// Gives where to go on afterwards, unless the code may not run now.
#[inline(never)]
unsafe fn run_code(pc: Pc, frame: Frame, vm: &mut Vm) -> Option<(Pc, Frame)> {
    // SAFETY: by the contract of a handler.
    unsafe { run_code_inline(pc, frame, vm) }
}

#[inline(always)]
unsafe fn run_code_inline(pc: Pc, frame: Frame, vm: &mut Vm) -> Option<(Pc, Frame)> {
    if std::mem::take(&mut vm.jit.bypass)
        || native_stack_address() < vm.jit.native_floor
        || vm.is_interrupted()
    {
        return None;
    }
    let code = frame.code();
    let native = if pc == code.entry.get() { code.tiers.native.get() } else { code.native_at(pc)? };
    let outer = vm.jit.entered.replace(frame);
    // SAFETY: the frame is running the op that the code starts at, and keeps the code alive.
    let result = unsafe { native(frame, vm) };
    vm.jit.entered = outer;
    if result == Value::EMPTY {
        return Some(vm.jit.resume.take().unwrap_or_else(|| vm.unwind(frame, None)));
    }
    let back = frame.back();
    back.frame.put(back.dst as usize, result);
    Some((back.pc, back.frame))
}

/// Finishes a function whose code has been left at a guard.
///
/// # Safety
/// Only that code calls it.
pub(super) unsafe extern "C" fn leave(vm: &mut Vm, root: Frame, version: &Version, guard: usize) -> Value {
    let compiled = version.compiled();
    let exit = &compiled.exits[compiled.guards[guard].exit as usize];
    for &(register, pending) in &exit.pending {
        let held = root.bits(register as usize);
        let bits = match pending {
            Pending::Bits(bits) => bits,
            Pending::Register(other) => root.up(other as usize).address(),
            Pending::Double => Value::double(f64::from_bits(held)).to_bits(),
            Pending::Number => Value::number(f64::from_bits(held)).to_bits(),
            Pending::Object => held << layout::TAG_BITS | layout::OBJECT,
        };
        root.put_bits(register as usize, bits);
    }
    let (mut pc, mut frame) = (Pc::at(exit.op), root.up(exit.frame as usize));
    vm.stack.current = Some((pc, frame));
    if vm.poll().and_then(|()| vm.check_running()).is_err() {
        (pc, frame) = vm.unwind(frame, None);
    } else {
        vm.note_exit(version, guard, root, frame);
        vm.jit.bypass = frame.code().tap(frame.code().index_of(pc)) == Tap::Enter;
    }
    if vm.jit.entered == Some(root) {
        vm.jit.resume = Some((pc, frame));
        return Value::EMPTY;
    }
    // SAFETY: the frames are as the interpreter would have made them, and compiled code has called the root.
    unsafe { vm.finish_call(pc, frame, root) }
}

/// Performs one instruction for compiled code, and runs to its end any function that it calls.
///
/// # Safety
/// As for a [`Handler`]. Only the instructions of coroutines may return.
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
unsafe extern "C" fn call_native<S: Step + NativeCall>(pc: Pc, frame: Frame, vm: &mut Vm) -> Status {
    // SAFETY: as in `step`.
    let op: &S = unsafe { &*pc.cast() };
    let (window, count, dst) = op.prepare(frame);
    let found = window.at(0).as_object().and_then(|callee| Some((callee, function::Native::of(callee)?)));
    let Some((callee, native)) =
        found.filter(|found| found.1.is_ordinary() && vm.heap.collection_due().is_none())
    else {
        // SAFETY: likewise.
        return unsafe { step::<S>(pc, frame, vm) };
    };
    vm.stack.current = Some((pc, frame));
    match vm.run_native(native, callee, window, count.into(), None) {
        Ok(result) => {
            frame.set(dst, result);
            Status::Next
        }
        Err(_) => {
            vm.threw();
            Status::Threw
        }
    }
}

trait NativeCall {
    /// Completes the window, and gives it with the number of arguments and the register for the result.
    fn prepare(&self, frame: Frame) -> (Frame, u16, Register);
}

impl NativeCall for op::Call {
    fn prepare(&self, frame: Frame) -> (Frame, u16, Register) {
        (frame.up(self.window.0.into()), self.count, self.dst)
    }
}

impl NativeCall for op::CallFunction {
    fn prepare(&self, frame: Frame) -> (Frame, u16, Register) {
        let window = frame.up(self.window.0.into());
        window.set(Register::THIS, Value::UNDEFINED);
        (window, self.count, self.dst)
    }
}

pub(super) fn step_for(form: FormId, note: &Note) -> unsafe extern "C" fn(Pc, Frame, &mut Vm) -> Status {
    match (form, note.objects.as_ref().is_some_and(|it| it.special.is_some() && it.targets.is_empty())) {
        (FormId::Call, true) => call_native::<op::Call>,
        (FormId::CallFunction, true) => call_native::<op::CallFunction>,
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
    callee.return_to(caller.tiers.warm().expect("compiled code is warm").pads.of(&caller, op));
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
