//! Handlers: the functions that ops point to.
//!
//! Each ends by calling the next op's. With `cfg(tail_calls)` the compiler turns that call into a jump,
//! which it can only if the handler has nothing on the native stack. So fast paths take no address of a
//! local, and slow paths run in a function of their own.

#![allow(unsafe_code)]

use std::ptr::NonNull;

use super::frame::Frame;
use super::operand::Offset;
use crate::exception::JsResult;
use crate::limits::Stop;
use crate::vm::Vm;

/// # Safety
/// The `Pc` is that of the op, or run of ops, that the handler was made for, and the frame is running it.
pub(super) type Handler = unsafe fn(Pc, Frame, &mut Vm);

/// The address of an op.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(super) struct Pc(NonNull<u8>);

/// An op that returns to Rust.
static EXIT: Handler = |_, _, _| {};

impl Pc {
    pub(super) fn new(address: NonNull<u8>) -> Self {
        Self(address)
    }

    /// The op at an address that compiled code has been given.
    #[cfg(feature = "jit")]
    pub(super) fn at(address: u64) -> Self {
        Self(NonNull::new(std::ptr::with_exposed_provenance_mut(address as usize)).expect("no op is at zero"))
    }

    #[inline(always)]
    pub(super) fn exit() -> Self {
        Self(NonNull::from(&EXIT).cast())
    }

    #[inline(always)]
    pub(super) fn of<S: Step>(op: &S) -> Self {
        // A reference covers one op only, and this address leads to others.
        Self(NonNull::with_exposed_provenance(NonNull::from(op).addr()))
    }

    #[inline(always)]
    pub(super) fn after<S: Step>(op: &S) -> Self {
        Self::of(op).offset(size_of::<S>() as isize)
    }

    /// The distance in bytes from an earlier op of the same function.
    #[inline(always)]
    pub(super) fn since(self, earlier: Self) -> i32 {
        (self.0.addr().get() - earlier.0.addr().get()) as i32
    }

    /// An address that is no op's, but lies in the one before.
    pub(super) fn within_previous(self) -> Self {
        self.offset(-1)
    }

    #[inline(always)]
    pub(super) fn offset(self, bytes: isize) -> Self {
        // SAFETY: the offsets in a function's ops stay within them.
        Self(unsafe { self.0.offset(bytes) })
    }

    #[inline(always)]
    pub(super) fn cast<T>(self) -> *mut T {
        self.0.as_ptr().cast()
    }
}

/// What comes after an instruction.
#[derive(Clone, Copy)]
pub(super) enum Flow {
    Next,
    Jump(Offset),
    /// A call, a return, or the catching of an exception.
    Go(Pc, Frame),
    /// The fast path has declined, and has changed nothing that a script can see.
    Miss,
}

/// The meaning of an instruction. At least one of the two methods is given.
pub(super) trait Step: Sized {
    /// The common cases. It does not run JavaScript, throw or collect.
    #[inline(always)]
    fn fast(&self, _: Frame, _: &mut Vm) -> Flow {
        Flow::Miss
    }

    /// Every case. It does not miss.
    #[inline(always)]
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        Ok(self.fast(frame, vm))
    }
}

/// A way to start running an instruction: its own fast path, or a narrower one that falls back on that.
pub(super) trait Form {
    type Op: Step;
    const FALLBACK: Handler = single::<Self::Op>;

    fn run(op: &Self::Op, frame: Frame, vm: &mut Vm) -> Flow;

    /// The fast paths that `FALLBACK` leads through.
    #[cfg(feature = "jit")]
    #[inline(always)]
    fn widen(op: &Self::Op, frame: Frame, vm: &mut Vm) -> Flow {
        op.fast(frame, vm)
    }
}

impl<S: Step> Form for S {
    type Op = S;
    const FALLBACK: Handler = slow::<S>;

    #[inline(always)]
    fn run(op: &S, frame: Frame, vm: &mut Vm) -> Flow {
        op.fast(frame, vm)
    }

    #[cfg(feature = "jit")]
    #[inline(always)]
    fn widen(_: &S, _: Frame, _: &mut Vm) -> Flow {
        Flow::Miss
    }
}

/// Runs from `pc` until a return to the exit.
///
/// # Safety
/// `frame` has been opened for the function that `pc` is in.
#[inline]
pub(super) unsafe fn run(pc: Pc, frame: Frame, vm: &mut Vm) {
    let mut next = Some((pc, frame));
    while let Some((pc, frame)) = next {
        // SAFETY: an op starts with its handler.
        unsafe { pc.cast::<Handler>().read()(pc, frame, vm) };
        next = vm.stack.next.take();
    }
}

/// # Safety
/// As for a [`Handler`].
#[inline(always)]
pub(super) unsafe fn dispatch(pc: Pc, frame: Frame, vm: &mut Vm) {
    if cfg!(tail_calls) {
        // SAFETY: an op starts with its handler.
        unsafe { pc.cast::<Handler>().read()(pc, frame, vm) }
    } else {
        vm.stack.next = Some((pc, frame));
    }
}

/// Runs one form at `$pc`. Gives the next op's address if control falls through, and otherwise leaves
/// the handler.
macro_rules! advance {
    ($form:ty, $pc:expr, $frame:ident, $vm:ident) => {{
        let pc = $pc;
        match <$form>::run(&*pc.cast(), $frame, $vm) {
            Flow::Next => pc.offset(size_of::<<$form as Form>::Op>() as isize),
            Flow::Jump(offset) => {
                // Keeps this a branch. As a conditional move, it would make every later op wait for it.
                std::arch::asm!("", options(nomem, nostack, preserves_flags));
                return dispatch(pc.offset(offset.0 as isize), $frame, $vm);
            }
            Flow::Go(pc, frame) => return dispatch(pc, frame, $vm),
            Flow::Miss => {
                std::hint::cold_path();
                return <$form>::FALLBACK(pc, $frame, $vm);
            }
        }
    }};
}

/// The handler of one form.
#[inline(never)]
pub(super) unsafe fn single<A: Form>(pc: Pc, frame: Frame, vm: &mut Vm) {
    // SAFETY: by the contract of a handler. Verified code does not run off its end or jump out.
    unsafe { dispatch(advance!(A, pc, frame, vm), frame, vm) }
}

/// The handler of two forms in a row. The second op keeps a handler of its own, for jumps to it.
pub(super) unsafe fn pair<A: Form, B: Form>(pc: Pc, frame: Frame, vm: &mut Vm) {
    // SAFETY: as in `single`.
    unsafe { dispatch(advance!(B, advance!(A, pc, frame, vm), frame, vm), frame, vm) }
}

/// The handler of one form where a loop or a function starts, in an engine that can be interrupted or has a JIT.
pub(super) unsafe fn polled<A: Form>(pc: Pc, frame: Frame, vm: &mut Vm) {
    // SAFETY: by the contract of a handler.
    unsafe {
        if vm.is_interrupted() {
            let (pc, frame) = interrupt(pc, frame, vm);
            return dispatch(pc, frame, vm);
        }
        #[cfg(feature = "jit")]
        if vm.jit.tick() {
            return super::jit::sampled(pc, frame, vm);
        }
        single::<A>(pc, frame, vm);
    }
}

/// The handler of an op in an engine that explains its sites.
pub(super) unsafe fn explained(pc: Pc, frame: Frame, vm: &mut Vm) {
    // SAFETY: by the contract of a handler; the other is for the same op.
    unsafe { vm.explain_op(pc, frame)(pc, frame, vm) }
}

#[cold]
#[inline(never)]
fn interrupt(pc: Pc, frame: Frame, vm: &mut Vm) -> (Pc, Frame) {
    vm.stack.current = Some((pc, frame));
    vm.stop(Stop::Interrupted);
    vm.unwind(frame, None)
}

/// The handler of an instruction's slow path.
#[inline(never)]
pub(super) unsafe fn slow<S: Step>(pc: Pc, frame: Frame, vm: &mut Vm) {
    // SAFETY: by the contract of a handler.
    unsafe {
        let (pc, frame) = run_slowly::<S>(&*pc.cast(), frame, vm);
        dispatch(pc, frame, vm);
    }
}

#[inline(never)]
fn run_slowly<S: Step>(op: &S, frame: Frame, vm: &mut Vm) -> (Pc, Frame) {
    vm.stack.current = Some((Pc::of(op), frame));
    if vm.safepoint().is_err() {
        return vm.unwind(frame, None);
    }
    match op.slow(frame, vm) {
        Ok(Flow::Next) => (Pc::after(op), frame),
        Ok(Flow::Jump(offset)) => (Pc::of(op).offset(offset.0 as isize), frame),
        Ok(Flow::Go(pc, frame)) => (pc, frame),
        Ok(Flow::Miss) => unreachable!("a slow path does not miss"),
        Err(_) => vm.unwind(frame, Some(Pc::of(op))),
    }
}
