//! The ways between Rust and JavaScript: calling in, unwinding out, and stopping to collect.

#![allow(unsafe_code)]

use std::hint::black_box;
use std::io::Write;
use std::marker::PhantomData;

use hidden_class_heap::{Boxed, Collection, Heap, Object, Value};

use super::Code;
use super::dispatch::{Flow, Pc, run};
use super::frame::{Frame, Return, Stack};
use crate::Options;
use crate::exception::{JsResult, Thrown};
use crate::function::Args;
use crate::vm::Vm;

/// The native stack kept for whatever runs between two checks, and for making the error.
const NATIVE_RESERVE: usize = 128 << 10;
/// What to take for granted if the system does not say how much is left.
const NATIVE_ASSUMED: usize = 512 << 10;
/// More than the frames between the host and a collection take.
const NATIVE_WIPED: usize = 32 << 10;

pub(crate) fn new_vm(options: Options, output: Box<dyn Write>) -> Box<Vm> {
    let model = hidden_class_ic::Options { caching: options.caching, ..Default::default() };
    // SAFETY: the crate's public API gives out only handles that are roots, and checks whose they are when
    // it takes them back. None is kept in a static.
    let heap = unsafe { Heap::new(model, options.gc_stress) };
    Box::new(Vm {
        // Compiled code neither does without caches nor checks them.
        #[cfg(feature = "jit")]
        jit: super::Compiler::new(if options.caching == crate::Caching::On {
            options.jit
        } else {
            crate::Jit::Off
        }),
        ..Vm::new(heap, output)
    })
}

/// A function that one call of a built-in calls many times. The top of the stack stays the same meanwhile.
#[derive(Clone, Copy)]
pub(crate) struct Repeated<'a> {
    top: Frame,
    callee: Value,
    /// Its code, unless it has none, or either stack is nearly used up.
    code: Option<Boxed<Code>>,
    this: Value,
    call: PhantomData<&'a Args<'a>>,
}

impl Repeated<'_> {
    /// Like [`Vm::call`].
    #[inline(always)]
    pub(crate) fn call<const N: usize>(&self, vm: &mut Vm, args: [Value; N]) -> JsResult {
        const { assert!(N <= Stack::FEW_ARGUMENTS) };
        let is_ready = |code: &Boxed<Code>| vm.stack.has_room(self.top.above_gate(), code.call_bytes.get());
        let Some(code) = self.code.filter(is_ready).filter(|_| !vm.heap.may_be_due() && !vm.is_interrupted())
        else {
            std::hint::cold_path();
            return vm.call(self.callee, self.this, &{ args });
        };
        let (current, floor) = (vm.stack.current, vm.stack.floor);
        let (back, window) = vm.stack.push_call(self.top, self.callee, self.this, &args);
        let result = vm.run_closure(&code, back, window, N as u32);
        (vm.stack.current, vm.stack.floor) = (current, floor);
        result.present().ok_or_else(Thrown::pending)
    }
}

#[inline(always)]
pub(super) fn native_stack_address() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(&marker).expose_provenance()
}

impl Vm {
    /// Runs `action`, which may run JavaScript. Only its own locals, and deeper ones, are roots.
    pub(crate) fn enter<R>(&mut self, action: impl FnOnce(&mut Self) -> R) -> R {
        #[inline(never)]
        fn deeper<R>(vm: &mut Vm, action: impl FnOnce(&mut Vm) -> R) -> R {
            action(vm)
        }
        if self.stopped.is_some() {
            self.recover();
        }
        let base = native_stack_address();
        let room = stacker::remaining_stack().unwrap_or(NATIVE_ASSUMED).saturating_sub(NATIVE_RESERVE);
        self.stack.native = base.saturating_sub(room)..base;
        self.stack.current = None;
        // Deeper than this, functions are interpreted, which takes no more of it.
        #[cfg(feature = "jit")]
        {
            self.jit.native_floor = base.saturating_sub(room / 2);
        }
        let result = deeper(self, action);
        self.stack.native = 0..0;
        result
    }

    /// Ends a stop. Both stacks are wiped, since a stale word in either could keep alive all that filled
    /// the heap, and so stop the next script too.
    #[cold]
    #[inline(never)]
    fn recover(&mut self) {
        (self.stack, self.stopped) = (Stack::new(), None);
        self.heap.set_urgent(false);
        black_box(&mut [0_u8; NATIVE_WIPED]);
    }

    /// Throws a `RangeError` if the native stack is nearly used up, and heeds an interrupt. Anything
    /// recursive calls this.
    #[inline]
    pub(crate) fn check_stack(&mut self) -> JsResult<()> {
        if native_stack_address() < self.stack.native.start {
            Err(self.stack_overflow())
        } else {
            self.poll()
        }
    }

    /// Whether a host function may call back from here: it has not used up the native stack, or moved to
    /// another, which the collector could not scan. During a stop nothing runs or is collected anyway.
    pub(crate) fn can_reenter(&self) -> bool {
        self.stopped.is_some() || self.stack.native.contains(&native_stack_address())
    }

    pub(super) fn stack_overflow(&mut self) -> Thrown {
        self.check_running().err().unwrap_or_else(|| self.range_error("Maximum call stack size exceeded"))
    }

    /// Collects garbage, if that is due. It throws only for a [stop](crate::limits).
    #[inline(always)]
    pub(crate) fn safepoint(&mut self) -> JsResult<()> {
        match self.heap.collection_due() {
            Some(collection) => self.collect(collection),
            None => Ok(()),
        }
    }

    #[cold]
    fn collect(&mut self, collection: Collection) -> JsResult<()> {
        // The values in the host's data were roots until that was dropped. If they counted as alive, the
        // heap would grow with each collection.
        let may_free_more = self.collect_once(collection)?;
        if collection == Collection::Full {
            while may_free_more && self.collect_once(collection)? && self.is_over_limit() {}
            return self.check_heap();
        } else if may_free_more {
            self.heap.repeat_major();
        }
        Ok(())
    }

    /// Returns whether another may free more: data of the host's was dropped, or a full collection only ended
    /// one that was under way.
    pub(crate) fn collect_once(&mut self, collection: Collection) -> JsResult<bool> {
        self.check_running()?;
        let (words, base) = (self.stack.words(), self.stack.native.end);
        // The built-ins are installed before any `enter`.
        if base == 0 {
            return Ok(false);
        }
        let is_inexact = collection == Collection::Full && self.heap.is_in_major();
        let (heap, roots) = self.trace(collection);
        // SAFETY: `base` is from the `enter` that is running. The registers are left alone meanwhile, and
        // the crate keeps handles only where the `vm` module says.
        let has_ended = unsafe { heap.collect(collection, base, words.as_ref(), roots) };
        Ok(self.finish_collection(collection, has_ended)? || is_inexact)
    }

    /// Calls a function. The arguments are copied before anything can be collected.
    pub(crate) fn call(&mut self, callee: Value, this: Value, args: &[Value]) -> JsResult {
        self.call_or_construct(callee, this, args, None)
    }

    /// Readies a function that the running built-in is to call many times.
    #[inline]
    pub(crate) fn repeated<'a>(&self, _: &Args<'a>, callee: Value, this: Value) -> Repeated<'a> {
        let top = self.stack.top();
        let has_room = self.stack.has_room_to_call(top, Stack::FEW_ARGUMENTS)
            && native_stack_address() >= self.stack.native.start;
        let code = callee.as_object().filter(|_| has_room).and_then(Code::of);
        Repeated { top, callee, code, this, call: PhantomData }
    }

    /// `new callee(…args)`, with this `new.target`.
    pub(crate) fn construct(&mut self, callee: Value, args: &[Value], new_target: Object) -> JsResult {
        self.call_or_construct(callee, Value::UNDEFINED, args, Some(new_target))
    }

    #[inline(always)]
    fn call_or_construct(
        &mut self,
        callee: Value,
        this: Value,
        args: &[Value],
        new_target: Option<Object>,
    ) -> JsResult {
        self.check_stack()?;
        let (current, floor, count) = (self.stack.current, self.stack.floor, args.len() as u32);
        let top = self.stack.top();
        if !self.stack.has_room_to_call(top, args.len()) {
            return Err(self.stack_overflow());
        }
        let (back, window) = self.stack.push_call(top, callee, this, args);
        let is_plain = new_target.is_none() && self.heap.collection_due().is_none();
        let result = match callee.as_object().and_then(Code::of) {
            Some(code) if is_plain && self.stack.has_room(window, code.call_bytes.get()) => {
                self.run_closure(&code, back, window, count)
            }
            _ => {
                self.call_any(back, window, count, new_target);
                back.frame.at(0)
            }
        };
        (self.stack.current, self.stack.floor) = (current, floor);
        let result = result.present().ok_or_else(Thrown::pending)?;
        Ok(if new_target.is_some() && result.as_object().is_none() { window.at(1) } else { result })
    }

    /// Runs a window's callee, which has this code and room for its frame. Gives `EMPTY` if it throws.
    #[inline(always)]
    fn run_closure(&mut self, code: &Code, back: Return, window: Frame, count: u32) -> Value {
        window.open(back, count, code.parameters, None);
        // SAFETY: the frame has been opened for that code.
        unsafe {
            std::cfg_select! {
                feature = "jit" => super::jit::call_from_rust(code, (back.frame, window), self),
                _ => { run(code.entry.get(), window, self); back.frame.at(0) }
            }
        }
    }

    /// Leaves the result in the gate, unless the call throws.
    #[inline(never)]
    fn call_any(&mut self, back: Return, window: Frame, count: u32, new_target: Option<Object>) {
        let flow = self.safepoint().and_then(|()| match new_target {
            Some(new_target) => self.start_construct(back, window, count, new_target.into()),
            None => self.start_call(back, window, count),
        });
        if let Ok(Flow::Go(pc, frame)) = flow {
            // SAFETY: the call has opened the frame, or has finished and goes to the exit.
            unsafe { run(pc, frame, self) };
        }
    }

    /// Finds where the pending exception goes: a handler, or out to the Rust or compiled code that has called.
    /// Without a `pc`, the search starts in the frame's caller.
    #[cold]
    pub(super) fn unwind(&mut self, mut frame: Frame, mut pc: Option<Pc>) -> (Pc, Frame) {
        loop {
            if let Some((target, register)) =
                pc.filter(|_| self.stopped.is_none()).and_then(|pc| frame.code().catch(pc))
            {
                frame.set(register, self.exception.value());
                return (target, frame);
            }
            let back = frame.back();
            if back.pc == Pc::exit() || back.waiting_op().is_some() {
                return (Pc::exit(), back.frame);
            }
            (frame, pc) = (back.frame, Some(back.pc.within_previous()));
        }
    }
}
