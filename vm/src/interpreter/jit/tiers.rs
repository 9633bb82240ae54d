//! What the JIT keeps for each function: its heat, its notes, and the versions of its code.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use hidden_class_heap::Tracer;
use hidden_class_jit::{Guard, Reason};

use super::native::{Native, Pads, interpret};
use super::profile::Note;
use super::version::Version;
use crate::interpreter::Code;
use crate::interpreter::code::Tap;
use crate::interpreter::dispatch::Pc;

/// The most instructions and registers of a function that is compiled.
const MAX_INSTRUCTIONS: usize = 20_000;
const MAX_REGISTERS: u32 = 1_000;
/// The failures of a guard after which it is not trusted again, unless its instruction has learnt something.
const PERSISTENT: u32 = 4;

/// The JIT's part of a function's code.
pub(in crate::interpreter) struct Tiers {
    /// Runs a frame that has been opened.
    pub(super) native: Cell<Native>,
    pub(super) heat: Cell<u32>,
    /// From the time when it is warm, unless it cannot be compiled.
    pub(super) warm: OnceCell<Option<Box<Warm>>>,
}

pub(super) struct Warm {
    /// By instruction.
    pub(super) notes: RefCell<Box<[Note]>>,
    pub(super) pads: Pads,
    pub(super) versions: RefCell<Vec<Rc<Version>>>,
    /// Where the code of each version in use is entered.
    pub(super) entries: RefCell<Vec<(Pc, Native)>>,
    /// The ticks for which it is still to be observed.
    pub(super) window: Cell<u32>,
    /// How often its code has been given up.
    pub(super) setbacks: Cell<u32>,
    /// Whether its code has used its fuel.
    pub(super) proven: Cell<bool>,
    /// Whether the JIT has failed on it.
    pub(super) refused: Cell<bool>,
}

impl Warm {
    pub(super) fn may_compile(&self) -> bool {
        !self.refused.get()
            && self.versions.borrow().last().is_none_or(|version| version.job.borrow().is_none())
    }
}

impl Default for Tiers {
    fn default() -> Self {
        Self { native: Cell::new(interpret), heat: Cell::new(0), warm: OnceCell::new() }
    }
}

impl Tiers {
    #[inline]
    pub(super) fn warm(&self) -> Option<&Warm> {
        self.warm.get()?.as_deref()
    }

    /// The same, for a function that has been compiled or is about to be.
    pub(super) fn hot(&self) -> &Warm {
        self.warm().expect("it is warm before it is hot")
    }

    pub(super) fn is_proven(&self) -> bool {
        self.warm().is_some_and(|warm| warm.proven.get())
    }

    /// The bytes of its machine code.
    pub(in crate::interpreter) fn code_bytes(&self) -> usize {
        let Some(warm) = self.warm() else { return 0 };
        warm.versions.borrow().iter().filter_map(|version| Some(version.compiled.get()?.size())).sum()
    }

    pub(in crate::interpreter) fn trace(&self, tracer: &mut Tracer<'_>) {
        let Some(warm) = self.warm() else { return };
        warm.notes.borrow().iter().for_each(|note| note.trace(tracer));
        warm.versions.borrow().iter().for_each(|version| version.trace(tracer));
    }
}

impl Code {
    /// `None` if it cannot be compiled. It has been linked.
    pub(super) fn warm_up(&self) -> Option<&Warm> {
        let make = || {
            let code = &self.body().code;
            (code.len() <= MAX_INSTRUCTIONS && self.registers <= MAX_REGISTERS).then(|| {
                let (notes, pads) = (code.iter().map(|_| Note::default()).collect(), Pads::new(self));
                Box::new(Warm {
                    notes: RefCell::new(notes),
                    pads,
                    versions: RefCell::default(),
                    entries: RefCell::default(),
                    window: 0.into(),
                    setbacks: 0.into(),
                    proven: false.into(),
                    refused: false.into(),
                })
            })
        };
        self.tiers.warm.get_or_init(make).as_deref()
    }

    pub(super) fn observe_for(&self, ticks: u32) {
        if let Some(warm) = self.warm_up() {
            warm.window.set(warm.window.get().max(ticks));
            self.set_observed(true);
        }
    }

    /// The code that is entered at this op.
    #[inline]
    pub(super) fn native_at(&self, pc: Pc) -> Option<Native> {
        self.tiers.warm()?.entries.borrow().iter().find(|entry| entry.0 == pc).map(|entry| entry.1)
    }

    pub(super) fn retire(&self, version: &Version) {
        version.retired.set(true);
        self.set_tap(version.entry, Tap::Poll);
        let entries = &self.tiers.hot().entries;
        entries.borrow_mut().retain(|entry| entry.0 != self.op_at(version.entry));
        if version.entry == 0 {
            self.tiers.native.set(interpret);
        }
        version.learn();
    }
}

impl Version {
    /// Tells the instructions whose guards keep failing.
    pub(super) fn learn(&self) {
        for (&guard, _) in self.exits.borrow().iter().filter(|(_, count)| **count >= PERSISTENT) {
            let Guard { plan, instruction, reason, .. } = self.compiled().guards[guard];
            let ((code, hashes), index) = (&self.grounds().plans[plan as usize], instruction as usize);
            let (note, hash) = (&mut code.tiers.hot().notes.borrow_mut()[index], hashes[index]);
            note.unsettled |= reason == Reason::Invalidated;
            note.failed_with = if reason == Reason::Unexpected { Some(hash) } else { note.failed_with };
        }
    }
}
