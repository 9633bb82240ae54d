//! The ways between the interpreter and machine code.
//!
//! Compiled code calls on the native stack. A frame that it waits for is linked to a *pad*: an op that returns
//! to Rust, and whose address tells which instruction made the call.

#![allow(unsafe_code)]

use hidden_class_heap::{Value, layout};
use hidden_class_jit::Pending;

use super::version::Version;
use crate::interpreter::Code;
use crate::interpreter::code::Tap;
use crate::interpreter::dispatch::{self, Handler, Pc, dispatch};
use crate::interpreter::entry::native_stack_address;
use crate::interpreter::frame::Frame;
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
    pub(super) fn threw(&mut self) -> Value {
        self.jit.thrown = if self.stopped.is_some() { Value::EMPTY } else { self.exception.value() };
        Value::EMPTY
    }

    /// Where the interpreter goes on after code that it has entered in this frame has been left, or has thrown.
    fn place_after(&mut self, frame: Frame) -> (Pc, Frame) {
        self.jit.resume.take().unwrap_or_else(|| self.unwind(frame, None))
    }

    /// Interprets from `pc` in `frame` until `root` returns, as a [`Native`] does.
    ///
    /// # Safety
    /// `frame` has been opened for the function that `pc` is in. It is `root`, or the interpreter has been
    /// called from that, which is linked to a pad.
    pub(super) unsafe fn finish_call(&mut self, pc: Pc, frame: Frame, root: Frame) -> Value {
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

/// Like [`dispatch::run`] from the entry of `code`, for a frame that returns to a gate. Gives the gate's result.
#[inline(always)]
pub(in crate::interpreter) unsafe fn call_from_rust(
    code: &Code,
    (gate, frame): (Frame, Frame),
    vm: &mut Vm,
) -> Value {
    let native = code.tiers.native.get();
    // SAFETY: by the contract of `run`.
    unsafe {
        if std::ptr::fn_addr_eq(native, interpret as Native) || native_stack_address() < vm.jit.native_floor {
            dispatch::run(code.entry.get(), frame, vm);
        } else if let Some(result) = run_native(native, frame, vm).present() {
            return result;
        } else {
            run_after(frame, vm);
        }
    }
    gate.at(0)
}

#[cold]
unsafe fn run_after(frame: Frame, vm: &mut Vm) {
    let (pc, frame) = vm.place_after(frame);
    // SAFETY: the interpreter is to go on there.
    unsafe { dispatch::run(pc, frame, vm) }
}

/// # Safety
/// The frame is running the op that the code starts at, and keeps the code alive.
#[inline(always)]
unsafe fn run_native(native: Native, frame: Frame, vm: &mut Vm) -> Value {
    let outer = vm.jit.entered.replace(frame);
    // SAFETY: by the contract.
    let result = unsafe { native(frame, vm) };
    vm.jit.entered = outer;
    result
}

/// Gives where to go on afterwards, unless the code may not run now.
#[inline(never)]
unsafe fn run_code(pc: Pc, frame: Frame, vm: &mut Vm) -> Option<(Pc, Frame)> {
    if std::mem::take(&mut vm.jit.bypass)
        || native_stack_address() < vm.jit.native_floor
        || vm.is_interrupted()
    {
        return None;
    }
    let code = frame.code();
    let native = if pc == code.entry.get() { code.tiers.native.get() } else { code.native_at(pc)? };
    // SAFETY: by the contract of a handler.
    let result = unsafe { run_native(native, frame, vm) };
    if result == Value::EMPTY {
        return Some(vm.place_after(frame));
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
