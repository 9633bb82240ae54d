//! The stack of JavaScript frames.
//!
//! A frame is its registers, with a [`Link`] just below. A callee's frame starts at the call window in
//! its caller's, so arguments are never copied. Registers are not cleared: verified code stays within
//! its frame and writes a register before reading it, and the collector takes them all as ambiguous.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System, handle_alloc_error};
use std::ptr::NonNull;

use hidden_class_bytecode::{Register, Window};
use hidden_class_heap::{Boxed, Object, Value, Values};

use super::code::Code;
use super::dispatch::Pc;

/// 8 MiB, of which the system commits only what is used. That is tens of thousands of calls.
const STACK_WORDS: usize = 1 << 20;
/// The words beyond the limit, for setting up a call to a getter or setter before checking for room.
const SLACK_WORDS: usize = 16;
const LINK_WORDS: usize = Window::HEADER as usize;
/// The words from a gate to its call's window.
const BELOW_WINDOW: usize = size_of::<Gate>() / 8 + LINK_WORDS;
/// On [`Link::arguments`].
const CONSTRUCTING: u32 = 1 << 31;

/// The address of a frame's first register.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(super) struct Frame(NonNull<Value>);

/// Where a call returns to.
#[derive(Clone, Copy)]
pub(super) struct Return {
    pub(super) pc: Pc,
    pub(super) frame: Frame,
    /// The register of `frame` that gets the result.
    pub(super) dst: u32,
}

impl Return {
    /// The op that has made the call, if compiled code is waiting for it. It is no call from Rust.
    pub(super) fn waiting_op(self) -> Option<Pc> {
        std::cfg_select! {
            feature = "jit" => self.frame.code().waiting_op(self.pc),
            _ => None,
        }
    }
}

#[repr(C)]
struct Link {
    /// Set only while constructing.
    new_target: Value,
    dst: u32,
    arguments: u32,
    caller: Frame,
    pc: Pc,
}

const _: () = assert!(size_of::<Link>() == LINK_WORDS * 8);
#[cfg(feature = "jit")]
const _: () = {
    use std::mem::offset_of;

    use hidden_class_jit::link;
    assert!(offset_of!(Link, pc) == (LINK_WORDS - link::PC) * 8 && CONSTRUCTING == link::CONSTRUCTING);
    assert!(offset_of!(Link, caller) == (LINK_WORDS - link::CALLER) * 8);
    assert!(offset_of!(Link, dst) == (LINK_WORDS - link::COUNTS) * 8);
    assert!(offset_of!(Link, new_target) == (LINK_WORDS - link::NEW_TARGET) * 8);
};

/// A call from Rust returns into one of these, which stands in for a caller's frame.
#[repr(C)]
pub(super) struct Gate {
    /// `EMPTY` if the call threw.
    pub(super) result: Value,
    /// What was running when Rust made the call.
    pub(super) outer: Option<(Pc, Frame)>,
}

/// Hides a number from the compiler. For a counter, that keeps it from unrolling a loop that seldom runs
/// twice, in every handler that has it.
#[inline(always)]
pub(super) fn opaque(mut number: usize) -> usize {
    // SAFETY: there is no instruction.
    unsafe { std::arch::asm!("/* {} */", inout(reg) number, options(nomem, nostack, preserves_flags)) };
    number
}

impl Frame {
    /// The frame that starts this many registers up.
    #[inline(always)]
    pub(super) fn up(self, registers: usize) -> Self {
        // SAFETY: callers stay within a frame that was checked for room, or within the slack above it.
        Self(unsafe { self.0.add(registers) })
    }

    #[inline(always)]
    pub(super) fn at(self, index: usize) -> Value {
        // SAFETY: the register is within the stack, and was written by this frame or its caller.
        unsafe { self.up(index).0.read() }
    }

    #[inline(always)]
    pub(super) fn put(self, index: usize, value: Value) {
        // SAFETY: the register is within the stack.
        unsafe { self.up(index).0.write(value) }
    }

    #[inline(always)]
    pub(super) fn get(self, register: Register) -> Value {
        self.at(register.0.into())
    }

    #[inline(always)]
    pub(super) fn set(self, register: Register, value: Value) {
        self.put(register.0.into(), value);
    }

    /// A register that holds plain bits, and that no instruction reads as a value.
    #[inline(always)]
    pub(super) fn bits(self, index: usize) -> u64 {
        // SAFETY: as in `at`.
        unsafe { self.up(index).0.cast().read() }
    }

    #[inline(always)]
    pub(super) fn put_bits(self, index: usize, bits: u64) {
        // SAFETY: as in `put`.
        unsafe { self.up(index).0.cast().write(bits) }
    }

    /// Lends `read` the first `count` registers. Any JavaScript that it runs has its frames above them.
    #[inline]
    pub(super) fn with_registers<R>(self, count: usize, read: impl FnOnce(&[Value]) -> R) -> R {
        // SAFETY: the registers have been written, and nothing writes them while this frame waits.
        read(unsafe { std::slice::from_raw_parts(self.0.as_ptr(), count) })
    }

    /// The scope in a register, which compiled code has put there.
    #[inline(always)]
    pub(super) fn scope(self, register: Register) -> Scope {
        Scope(self.get(register))
    }

    /// The scope `depth` parents above the one that the running function closed over.
    #[inline(always)]
    pub(super) fn outer_scope(self, depth: u16) -> Scope {
        // SAFETY: the callee of a running frame is a closure, whose second field is its scope.
        let mut scope =
            Scope(unsafe { Object::from_value_unchecked(self.get(Register::CALLEE)).field_unchecked(1) });
        let mut remaining = usize::from(depth);
        while remaining > 0 {
            remaining = opaque(remaining - 1);
            // SAFETY: a scope's first value is its parent.
            scope = Scope(unsafe { scope.list().get_unchecked(0) });
        }
        scope
    }

    /// The code of a running frame.
    #[inline(always)]
    pub(super) fn code(self) -> Boxed<Code> {
        // SAFETY: the callee of a running frame is a closure, whose first field is its code.
        unsafe {
            Boxed::from_value_unchecked(
                Object::from_value_unchecked(self.get(Register::CALLEE)).field_unchecked(0),
            )
        }
    }

    #[inline(always)]
    fn link(self) -> *mut Link {
        self.0.as_ptr().cast::<Link>().wrapping_sub(1)
    }

    /// Makes a call window into a frame, with `undefined` for the parameters that got no argument.
    #[inline(always)]
    pub(super) fn open(self, back: Return, count: u32, parameters: u32, new_target: Option<Value>) {
        let link = self.link();
        // SAFETY: a window has room for a link below it, and the caller has checked for room above.
        unsafe {
            ((*link).pc, (*link).caller, (*link).dst) = (back.pc, back.frame, back.dst);
            (*link).arguments = count | if new_target.is_some() { CONSTRUCTING } else { 0 };
            if let Some(new_target) = new_target {
                (*link).new_target = new_target;
            }
        }
        let mut missing = count as usize;
        while missing < parameters as usize {
            std::hint::cold_path();
            self.put(2 + missing, Value::UNDEFINED);
            missing = opaque(missing + 1);
        }
    }

    #[inline(always)]
    pub(super) fn back(self) -> Return {
        let link = self.link();
        // SAFETY: a running frame has been opened.
        unsafe { Return { pc: (*link).pc, frame: (*link).caller, dst: (*link).dst } }
    }

    #[cfg(feature = "jit")]
    pub(super) fn return_to(self, pc: Pc) {
        // SAFETY: as in `back`.
        unsafe { (*self.link()).pc = pc }
    }

    #[cfg(feature = "jit")]
    pub(super) fn address(self) -> u64 {
        self.0.as_ptr().expose_provenance() as u64
    }

    #[inline(always)]
    pub(super) fn argument_count(self) -> u32 {
        // SAFETY: as in `back`.
        unsafe { (*self.link()).arguments & !CONSTRUCTING }
    }

    #[inline(always)]
    pub(super) fn new_target(self) -> Value {
        let link = self.link();
        // SAFETY: as in `back`; the flag says that the target is set.
        unsafe { if (*link).arguments & CONSTRUCTING != 0 { (*link).new_target } else { Value::UNDEFINED } }
    }

    /// A window for a call that the bytecode has none for, above the registers of a running frame.
    #[inline(always)]
    pub(super) fn spare_window(self) -> Self {
        self.up(self.code().registers as usize + LINK_WORDS)
    }

    /// The window of the call whose gate this is.
    #[inline(always)]
    pub(super) fn above_gate(self) -> Self {
        self.up(BELOW_WINDOW)
    }

    /// The running frame below this one, and an address within the instruction that it has got to.
    pub(super) fn caller(self) -> Option<(Pc, Frame)> {
        let back = self.back();
        if back.pc == Pc::exit() {
            // SAFETY: only a call from Rust returns to the exit, and its frame is a gate.
            unsafe { back.frame.0.cast::<Gate>().read().outer }
        } else {
            Some((back.waiting_op().unwrap_or_else(|| back.pc.within_previous()), back.frame))
        }
    }
}

/// A scope: a list of its parent and then its variables. `undefined` stands for none.
#[derive(Clone, Copy)]
pub(super) struct Scope(pub(super) Value);

impl Scope {
    /// A variable's position in the list.
    #[inline(always)]
    pub(super) fn position(variable: u16) -> usize {
        1 + usize::from(variable)
    }

    #[inline(always)]
    pub(super) fn list(self) -> Values {
        // SAFETY: compiled code uses variables only of scopes that exist.
        unsafe { Values::from_value_unchecked(self.0) }
    }

    #[inline(always)]
    pub(super) fn get(self, variable: u16) -> Value {
        // SAFETY: compiled code uses only the variables that the scope was made with.
        unsafe { self.list().get_unchecked(Self::position(variable)) }
    }
}

pub(crate) struct Stack {
    /// The address that frames must end below.
    pub(super) limit: usize,
    /// The instruction whose slow path is running, and its frame.
    pub(super) current: Option<(Pc, Frame)>,
    /// The end of the arguments of the innermost call from Rust.
    pub(super) floor: Frame,
    /// Where a handler that cannot jump to the next one leaves its place.
    pub(super) next: Option<(Pc, Frame)>,
    /// The addresses that the native stack may use; the end is where the host called in.
    pub(super) native: std::ops::Range<usize>,
    memory: NonNull<u64>,
}

impl Stack {
    const LAYOUT: Layout = Layout::new::<[u64; STACK_WORDS + SLACK_WORDS]>();

    /// The most arguments that a built-in function gives to a callback.
    pub(super) const FEW_ARGUMENTS: usize = 4;

    pub(crate) fn new() -> Self {
        // The host's allocator might clear a huge page for it, where most scripts need one small page.
        // SAFETY: the size is not zero.
        let memory = NonNull::new(unsafe { System.alloc_zeroed(Self::LAYOUT) });
        let memory = memory.unwrap_or_else(|| handle_alloc_error(Self::LAYOUT)).cast();
        let floor = Frame(memory.cast());
        Self {
            limit: floor.0.as_ptr() as usize + STACK_WORDS * 8,
            current: None,
            floor,
            next: None,
            native: 0..0,
            memory,
        }
    }

    /// Makes every check of the native stack fail, until the host next calls in.
    pub(crate) fn refuse_calls(&mut self) {
        self.native.start = usize::MAX;
    }

    /// Whether a frame of this many bytes fits at `start`.
    #[inline(always)]
    pub(super) fn has_room(&self, start: Frame, bytes: usize) -> bool {
        start.0.as_ptr() as usize + bytes <= self.limit
    }

    /// The end of the registers in use.
    #[inline]
    pub(super) fn top(&self) -> Frame {
        let end = |frame: Frame| frame.up(frame.code().registers.max(2 + frame.argument_count()) as usize);
        self.current.map_or(self.floor, |(_, frame)| end(frame).max(self.floor))
    }

    /// Whether a gate and a window with this many arguments fit at `gate`.
    #[inline(always)]
    pub(super) fn has_room_to_call(&self, gate: Frame, count: usize) -> bool {
        self.has_room(gate, (BELOW_WINDOW + 2 + count) * 8)
    }

    /// Writes a gate and a call window at the [top](Self::top), which has room, and raises the floor above them.
    #[inline(always)]
    pub(super) fn push_call(
        &mut self,
        gate: Frame,
        callee: Value,
        this: Value,
        args: &[Value],
    ) -> (Return, Frame) {
        debug_assert!(gate == self.top() && self.has_room_to_call(gate, args.len()));
        // SAFETY: there is room.
        unsafe { gate.0.cast().write(Gate { result: Value::EMPTY, outer: self.current }) };
        let window = gate.above_gate();
        window.set(Register::CALLEE, callee);
        window.set(Register::THIS, this);
        args.iter().enumerate().for_each(|(index, &value)| window.put(opaque(2 + index), value));
        self.floor = window.up(2 + args.len());
        (Return { pc: Pc::exit(), frame: gate, dst: 0 }, window)
    }

    /// The registers in use, until JavaScript next runs.
    pub(super) fn words(&self) -> NonNull<[u64]> {
        let len = (self.top().0.as_ptr() as usize - self.memory.as_ptr() as usize) / 8;
        NonNull::slice_from_raw_parts(self.memory.cast(), len)
    }

    /// The running functions from the innermost, each with its position in the source.
    pub(crate) fn positions(&self) -> impl Iterator<Item = (Boxed<Code>, u32)> {
        let frames = std::iter::successors(self.current, |&(_, frame)| frame.caller());
        frames
            .filter(|(_, frame)| !frame.code().unit.hidden)
            .map(|(pc, frame)| (frame.code(), frame.code().position(pc)))
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: the memory came from that allocator, with that layout.
        unsafe { System.dealloc(self.memory.as_ptr().cast(), Self::LAYOUT) };
    }
}
