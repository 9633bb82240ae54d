//! A function's code in one VM: its ops once it has been called, and the way back to its bytecode.

#![allow(unsafe_code)]

use std::cell::{Cell, OnceCell, RefCell};
use std::ptr::NonNull;
use std::sync::Arc;

use hidden_class_bytecode::{
    Body, Defect, Function, FunctionIndex, FunctionKind, Program, Register, VerifyError,
};
use hidden_class_heap::{Boxed, Heap, Kind, Object, Trace, Tracer, Value};
use hidden_class_ic::Caching;
use hidden_class_shapes::ShapeId;

use super::dispatch::{Handler, Pc};
use super::forms::FormId;
use super::op;
use super::operand::Linker;
use crate::report::{StackFrame, describe_frame};
use crate::unit::Unit;

/// A frame size that no stack has room for. One test then also sends a call to the slow path if the
/// code is not linked, or may not be entered that way.
const CLOSED: usize = 1 << 60;

pub(crate) struct Code {
    pub(super) entry: Cell<Pc>,
    /// The bytes of the frame for a plain call, and for `new` with a fresh `this`; or `CLOSED`.
    pub(super) call_bytes: Cell<usize>,
    pub(super) construct_bytes: Cell<usize>,
    pub(super) parameters: u32,
    pub(super) registers: u32,
    pub(super) strict: bool,
    pub(crate) unit: Boxed<Unit>,
    /// Shared with the unit, which may be dropped first.
    pub(super) program: Arc<Program>,
    pub(super) index: FunctionIndex,
    #[cfg(feature = "jit")]
    pub(super) tiers: super::jit::Tiers,
    ops: OnceCell<Ops>,
    /// What the ops keep alive, besides the unit's strings.
    kept: RefCell<Vec<Value>>,
    pub(super) shapes: RefCell<Vec<ShapeId>>,
}

struct Ops {
    memory: NonNull<[u64]>,
    /// By instruction.
    offsets: Box<[u32]>,
    forms: Box<[Cell<FormId>]>,
    /// Whether every use of a cache must go through the model.
    verifying: bool,
    /// Whether the model is to be told where each op is.
    explaining: bool,
    /// By instruction. It is empty in an engine that needs none.
    taps: Box<[Cell<Tap>]>,
    /// Whether the JIT is to see each op before it runs.
    #[cfg(feature = "jit")]
    observed: Cell<bool>,
}

/// What comes before an op.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tap {
    None,
    /// Where a function or a loop starts, or a function is resumed: a look for an interrupt, and a tick for the JIT.
    Poll,
    /// Compiled code, in place of that.
    #[cfg(feature = "jit")]
    Enter,
}

impl Ops {
    fn at(&self, index: usize) -> Pc {
        Pc::new(self.memory.cast()).offset(self.offsets[index] as isize)
    }

    fn index_of(&self, pc: Pc) -> usize {
        let offset = pc.cast::<u8>() as usize - self.memory.cast::<u8>().as_ptr() as usize;
        self.offsets.partition_point(|&start| start as usize <= offset) - 1
    }

    fn handler(&self, index: usize) -> Handler {
        let mut forms = self.forms[index..].iter().map(Cell::get);
        let form = forms.next().expect("the index is an instruction's");
        match self.taps.get(index).map_or(Tap::None, Cell::get) {
            tap if self.explaining && (tap != Tap::None || !form.is_inert()) => super::dispatch::explained,
            _ if self.explaining => form.single(),
            #[cfg(feature = "jit")]
            Tap::Enter => super::jit::enter,
            #[cfg(feature = "jit")]
            _ if self.observed.get() => super::jit::observed,
            Tap::Poll => form.polling_handler(),
            Tap::None if self.verifying => form.verifying_handler(),
            Tap::None => form.handler(forms.next()),
        }
    }

    /// Gives an op that has been written the handler that it should now have.
    fn refresh(&self, index: usize) {
        // SAFETY: an op starts with its handler, in a `Cell`; the new one is for the same ops.
        unsafe { self.at(index).cast::<Handler>().write(self.handler(index)) };
    }
}

impl Code {
    pub(crate) fn new(heap: &mut Heap, unit: Boxed<Unit>, index: FunctionIndex) -> Boxed<Self> {
        let function = &unit.script().functions[index.0 as usize];
        heap.boxed(Self {
            entry: Cell::new(Pc::exit()),
            call_bytes: Cell::new(CLOSED),
            construct_bytes: Cell::new(CLOSED),
            parameters: function.parameters.into(),
            registers: function.registers.into(),
            strict: function.strict,
            unit,
            program: unit.program.clone(),
            index,
            #[cfg(feature = "jit")]
            tiers: Default::default(),
            ops: OnceCell::new(),
            kept: RefCell::default(),
            shapes: RefCell::default(),
        })
    }

    /// The code of a function of a script.
    #[inline(always)]
    pub(crate) fn of(function: Object) -> Option<Boxed<Self>> {
        // SAFETY: the VM makes every closure with its code in the first field.
        (function.kind() == Kind::Closure)
            .then(|| unsafe { Boxed::from_value_unchecked(function.field_unchecked(0)) })
    }

    pub(crate) fn function(&self) -> &Function {
        &self.program.script().functions[self.index.0 as usize]
    }

    pub(super) fn is_class(&self) -> bool {
        matches!(self.function().kind, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor)
    }

    pub(super) fn body(&self) -> &Body {
        self.program.body(self.index).expect("code is linked only once its body has been verified")
    }

    pub(crate) fn source_text(&self) -> &str {
        let span = self.function().span;
        self.unit.source.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    pub(super) fn child(&self, heap: &mut Heap, index: FunctionIndex) -> Boxed<Self> {
        let child = Self::new(heap, self.unit, index);
        self.keep(child);
        child
    }

    /// Keeps an old cell alive for one of the ops.
    pub(super) fn keep(&self, cell: impl Into<Value>) {
        self.kept.borrow_mut().push(cell.into());
    }

    /// Decodes and verifies the body, makes the ops and opens the entry, unless that has been done.
    pub(super) fn link(&self, heap: &mut Heap, polls: bool) -> Result<(), VerifyError> {
        if self.ops.get().is_some() {
            return Ok(());
        }
        let (body, mut bytes) = (self.program.body(self.index)?, 0);
        let place = |instruction| {
            let start = bytes;
            bytes += op::size(instruction);
            start
        };
        let offsets: Box<[u32]> = body.code.iter().map(place).map(|offset| offset as u32).collect();
        // Jumps reach 2 GiB.
        i32::try_from(bytes).or(Err(VerifyError::Function(self.index.0 as usize, Defect::TooComplex)))?;
        let ops = Ops {
            memory: NonNull::from(vec![0_u64; bytes / 8].leak()),
            offsets,
            forms: body.code.iter().map(|instruction| FormId::first(instruction).into()).collect(),
            verifying: heap.model.caching() == Caching::Verify,
            explaining: heap.model.is_explaining(),
            taps: (0..if polls { body.code.len() } else { 0 })
                .map(|at| if at == 0 || body.code[at - 1].suspends() { Tap::Poll } else { Tap::None }.into())
                .collect(),
            #[cfg(feature = "jit")]
            observed: Cell::new(false),
        };
        for (index, &instruction) in body.code.iter().enumerate() {
            let mut linker = Linker { heap, code: self, offsets: &ops.offsets, index, loops: &ops.taps };
            // SAFETY: the memory has been laid out by the sizes of the ops.
            unsafe { op::write(ops.at(index), instruction, ops.handler(index), &mut linker) };
        }
        // No compiler makes a loop of a throw and its handler, but a file may have one.
        let backward = body.handlers.iter().filter(|handler| handler.target < handler.end);
        backward
            .filter_map(|handler| ops.taps.get(handler.target.0 as usize))
            .for_each(|tap| tap.set(Tap::Poll));
        (0..ops.taps.len())
            .filter(|&index| ops.taps[index].get() == Tap::Poll)
            .for_each(|index| ops.refresh(index));
        self.entry.set(self.ops.get_or_init(|| ops).at(0));
        let frame_bytes = |kinds: &[FunctionKind]| {
            if kinds.contains(&self.function().kind) { self.registers as usize * 8 } else { CLOSED }
        };
        self.call_bytes.set(frame_bytes(&[
            FunctionKind::Script,
            FunctionKind::Ordinary,
            FunctionKind::Method,
            FunctionKind::Generator,
            FunctionKind::Async,
        ]));
        self.construct_bytes.set(frame_bytes(&[FunctionKind::Ordinary, FunctionKind::BaseConstructor]));
        Ok(())
    }

    fn ops(&self) -> &Ops {
        self.ops.get().expect("running code has been linked")
    }

    /// Makes the op at `pc` start with the form of the same instruction that `choose` picks, given its present one.
    pub(super) fn specialise(&self, pc: Pc, choose: impl FnOnce(FormId) -> FormId) {
        let ops = self.ops();
        let index = ops.index_of(pc);
        let (old, form) = (ops.forms[index].get(), choose(ops.forms[index].get()));
        assert!(old.general() == form.general());
        if old == form {
            return;
        }
        ops.forms[index].set(form);
        // The op before may be fused with this one.
        (index.saturating_sub(1)..=index).for_each(|index| ops.refresh(index));
    }

    pub(super) fn index_of(&self, pc: Pc) -> usize {
        self.ops().index_of(pc)
    }

    /// The handler that runs just this op in the interpreter.
    pub(super) fn plain_handler(&self, index: usize) -> Handler {
        let (form, tap) = (self.ops().forms[index].get(), self.ops().taps.get(index));
        if tap.is_none_or(|tap| tap.get() == Tap::None) { form.single() } else { form.polling_handler() }
    }

    /// The position in the source of the instruction that covers `pc`.
    pub(super) fn position(&self, pc: Pc) -> u32 {
        self.body().positions[self.ops().index_of(pc)]
    }

    /// Where an exception at `pc` goes in this function, and the register that gets it.
    pub(super) fn catch(&self, pc: Pc) -> Option<(Pc, Register)> {
        let handlers = Some(&self.body().handlers).filter(|handlers| !handlers.is_empty())?;
        let index = self.ops().index_of(pc) as u32;
        let handler = handlers.iter().find(|handler| (handler.start.0..handler.end.0).contains(&index))?;
        Some((self.ops().at(handler.target.0 as usize), handler.exception))
    }

    pub(crate) fn name(&self) -> String {
        self.unit.units(self.function().name).to_string()
    }

    pub(crate) fn stack_frame(&self, position: u32) -> StackFrame {
        StackFrame { function: self.name(), location: self.unit.source.location(position) }
    }

    /// Appends a line of an error's `stack`.
    pub(crate) fn describe(&self, out: &mut String, position: u32) {
        let (name, source) = (self.unit.units(self.function().name), &self.unit.source);
        let name = char::decode_utf16(name.iter()).map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER));
        describe_frame(out, name, &source.name, source.line_and_column(position));
    }
}

/// What the JIT needs of the ops.
#[cfg(feature = "jit")]
impl Code {
    pub(super) fn is_linked(&self) -> bool {
        self.ops.get().is_some()
    }

    pub(super) fn bytes(&self) -> usize {
        self.ops().memory.len() * 8
    }

    pub(super) fn op_at(&self, index: usize) -> Pc {
        self.ops().at(index)
    }

    /// Like `index_of`, and quicker if it is `guess`.
    pub(super) fn index_near(&self, pc: Pc, guess: usize) -> usize {
        if guess < self.ops().offsets.len() && self.op_at(guess) == pc { guess } else { self.index_of(pc) }
    }

    pub(super) fn linked(&self, index: usize) -> op::Linked<'_> {
        // SAFETY: the op is that instruction's, and lives as long as the code.
        unsafe { op::read(self.op_at(index), &self.body().code[index]) }
    }

    pub(super) fn form(&self, index: usize) -> FormId {
        self.ops().forms[index].get()
    }

    pub(super) fn tap(&self, index: usize) -> Tap {
        self.ops().taps[index].get()
    }

    pub(super) fn set_tap(&self, index: usize, tap: Tap) {
        self.ops().taps[index].set(tap);
        self.ops().refresh(index);
    }

    pub(super) fn set_observed(&self, observed: bool) {
        let ops = self.ops();
        if ops.observed.replace(observed) != observed {
            (0..ops.forms.len()).for_each(|index| ops.refresh(index));
        }
    }
}

impl Trace for Code {
    #[cfg(feature = "jit")]
    fn outside_bytes(&self) -> usize {
        self.tiers.code_bytes()
    }

    fn trace(&self, tracer: &mut Tracer<'_>) {
        tracer.value(self.unit);
        #[cfg(feature = "jit")]
        self.tiers.trace(tracer);
        self.kept.borrow().iter().for_each(|&cell| tracer.value(cell));
        self.shapes.borrow().iter().for_each(|&shape| tracer.shape(shape));
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        let Some(ops) = self.ops.get() else { return };
        // SAFETY: every op was written, and none runs again. The memory was leaked from a full vector.
        unsafe {
            self.body()
                .code
                .iter()
                .enumerate()
                .for_each(|(index, instruction)| op::destroy(ops.at(index), instruction));
            drop(Box::from_raw(ops.memory.as_ptr()));
        }
    }
}
