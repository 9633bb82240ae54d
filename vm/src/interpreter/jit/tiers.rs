//! When a function is observed, compiled, and compiled again.
//!
//! Samples and exits from its code both heat a function. Each time its code is given up, it takes twice the
//! heat to get more, so no program spends its time between the tiers.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use hidden_class_heap::{Boxed, Tracer};
use hidden_class_jit::{Error, Guard, Reason};

use super::native::{Native, Pads, interpret};
use super::profile::Note;
use super::version::Version;
use crate::Jit;
use crate::interpreter::Code;
use crate::interpreter::code::Tap;
use crate::interpreter::dispatch::{Handler, Pc};
use crate::interpreter::frame::Frame;
use crate::vm::Vm;

/// The most instructions and registers of a function that is compiled.
const MAX_INSTRUCTIONS: usize = 20_000;
const MAX_REGISTERS: u32 = 1_000;
/// With code at this many places, a function gets none after further suspensions: each has a copy of all that
/// it leads to.
const MAX_ENTRIES: usize = 16;
/// The most instructions of a callee that is observed along with its caller, in case it can be inlined.
const MAX_FOLLOWED: usize = 200;
/// The failures of a guard after which it is not trusted again, unless its instruction has learnt something.
const PERSISTENT: u32 = 4;
/// How often a function runs out of fuel before it is compiled again, if as many others are waiting.
const PATIENCE: usize = 8;

struct Pace {
    /// The ticks between two samples. They vary, so as to keep step with no loop.
    period: std::ops::Range<u32>,
    /// The samples at which a function is observed, and compiled.
    warm: u32,
    hot: u32,
    /// The samples that an exit counts as.
    exit: u32,
    /// The ticks for which a function is observed: at first, and after an exit.
    windows: [u32; 2],
    /// The ticks in code that is lean, after which a function is worth inlining more.
    fuel: i64,
}

const STEADY: Pace = Pace { period: 16..48, warm: 96, hot: 96, exit: 4, windows: [80, 12], fuel: 150_000 };
const HASTY: Pace = Pace { period: 1..3, warm: 1, hot: 4, exit: 1, windows: [3, 2], fuel: 8 };

/// The JIT's part of a function's code.
pub(in crate::interpreter) struct Tiers {
    /// Runs a frame that has been opened.
    pub(super) native: Cell<Native>,
    heat: Cell<u32>,
    /// From the time when it is warm, unless it cannot be compiled.
    pub(super) warm: OnceCell<Option<Box<Warm>>>,
}

pub(super) struct Warm {
    /// By instruction.
    pub(super) notes: RefCell<Box<[Note]>>,
    pub(super) pads: Pads,
    pub(super) versions: RefCell<Vec<Rc<Version>>>,
    /// Where the code of each version in use is entered.
    entries: RefCell<Vec<(Pc, Native)>>,
    /// The ticks for which it is still to be observed.
    window: Cell<u32>,
    /// How often its code has been given up.
    setbacks: Cell<u32>,
    /// Whether its code has used its fuel.
    proven: Cell<bool>,
    /// Whether the JIT has failed on it.
    refused: Cell<bool>,
}

impl Warm {
    fn may_compile(&self) -> bool {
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

    pub(in crate::interpreter) fn trace(&self, tracer: &mut Tracer<'_>) {
        let Some(warm) = self.warm() else { return };
        warm.notes.borrow().iter().for_each(|note| note.trace(tracer));
        warm.versions.borrow().iter().for_each(|version| version.trace(tracer));
    }
}

impl Code {
    /// `None` if it cannot be compiled. It has been linked.
    fn warm_up(&self) -> Option<&Warm> {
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

    fn observe_for(&self, ticks: u32) {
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

    fn retire(&self, version: &Version) {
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
    fn learn(&self) {
        for (&guard, _) in self.exits.borrow().iter().filter(|(_, count)| **count >= PERSISTENT) {
            let Guard { plan, instruction, reason, .. } = self.compiled().guards[guard];
            let ((code, hashes), index) = (&self.grounds().plans[plan as usize], instruction as usize);
            let (note, hash) = (&mut code.tiers.hot().notes.borrow_mut()[index], hashes[index]);
            note.unsettled |= reason == Reason::Invalidated;
            note.failed_with = if reason == Reason::Unexpected { Some(hash) } else { note.failed_with };
        }
    }
}

impl Vm {
    fn pace(&self) -> &'static Pace {
        if self.jit.mode == Jit::Stress { &HASTY } else { &STEADY }
    }

    pub(crate) fn stop_compiling(&mut self) {
        (self.jit.mode, self.jit.countdown) = (Jit::Off, u32::MAX);
    }

    /// Follows the linking of a function.
    #[inline]
    pub(in crate::interpreter) fn linked(&mut self, code: Boxed<Code>) {
        if self.jit.mode == Jit::Eager && code.tiers.warm.get().is_none() && code.warm_up().is_some() {
            self.request_code(code, 0);
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn sample(&mut self, pc: Pc, frame: Frame) {
        let period = self.pace().period.clone();
        // The op that has taken the sample ticks again.
        self.jit.countdown = if self.jit.is_on() { 1 + self.jit.random.u32(period) } else { u32::MAX };
        if self.jit.is_on() {
            self.heat(frame.code(), 1, || frame.code().index_of(pc));
        }
    }

    /// Notes what an op is about to do, and gives the handler that does it.
    #[inline(never)]
    pub(super) fn observe(&mut self, pc: Pc, frame: Frame) -> Handler {
        let code = frame.code();
        let index = code.index_near(pc, self.jit.last_observed + 1);
        self.jit.last_observed = index;
        if let Some(warm) = code.tiers.warm().filter(|warm| warm.window.get() > 0) {
            let callee =
                warm.notes.borrow_mut()[index].observe(&mut self.heap, frame, code.body().code[index]);
            let is_new = |callee: &Boxed<Code>| callee.is_linked() && callee.tiers.warm.get().is_none();
            if let Some(callee) =
                callee.filter(|callee| is_new(callee) && callee.body().code.len() <= MAX_FOLLOWED)
            {
                callee.observe_for(self.pace().windows[0] / 2);
            }
            if code.tap(index) == Tap::Poll && warm.window.replace(warm.window.get() - 1) == 1 {
                code.set_observed(false);
            }
        }
        code.plain_handler(index)
    }

    /// Heats a function, which is running its first instruction or the head of a loop.
    fn heat(&mut self, code: Boxed<Code>, samples: u32, place: impl FnOnce() -> usize) {
        self.install(false);
        let (pace, heat) = (self.pace(), code.tiers.heat.get().saturating_add(samples));
        code.tiers.heat.set(heat);
        let Some(warm) = code.tiers.warm() else {
            if heat >= pace.warm && code.tiers.warm.get().is_none() {
                code.tiers.heat.set(0);
                code.observe_for(pace.windows[0]);
            } else if heat == pace.hot
                && code.tiers.warm.get().is_some()
                && let Some(departure) = self.explainer.departure(&code)
            {
                departure.refusal = Some("it is too large");
            }
            return;
        };
        if u64::from(heat) < u64::from(pace.hot) << warm.setbacks.get().min(32) {
            return;
        }
        code.tiers.heat.set(0);
        let versions = warm.versions.borrow().clone();
        let (is_free, place) = (warm.may_compile(), place());
        let mut failing: Vec<_> = versions
            .iter()
            .filter(|version| version.is_in_use() && !version.exits.borrow().is_empty())
            .collect();
        if is_free && !failing.is_empty() {
            self.set_back(&code);
        }
        // Code that is still wanted stays in use until its successor is ready, unless it fails as often again.
        let wanted = failing.iter().position(|version| is_free && [0, place].contains(&version.entry));
        let wanted = wanted.map(|at| failing.remove(at));
        failing.into_iter().for_each(|version| code.retire(version));
        if let Some(version) = wanted {
            return self.replace(code, version);
        }
        let resumes = place > 0 && code.body().code[place - 1].suspends();
        if !is_free || (resumes && warm.entries.borrow().len() >= MAX_ENTRIES) {
            return;
        }
        // Code for the whole function serves its later calls, and code for a loop the one that is running.
        let is_due = |&(index, runs): &(usize, u32)| {
            warm.notes.borrow()[index].count >= runs && code.tap(index) == Tap::Poll
        };
        match [(0, 2), (place, 1)].into_iter().find(is_due) {
            Some((entry, _)) => self.request_code(code, entry),
            None if code.tap(place) == Tap::Poll => code.observe_for(pace.windows[1]),
            None => {}
        }
    }

    fn replace(&mut self, code: Boxed<Code>, version: &Version) {
        version.learn();
        version.exits.take();
        self.request_code(code, version.entry);
    }

    /// Follows the end of a version's fuel. Functions that have no code yet come first, for a while.
    fn refuel(&mut self, code: Boxed<Code>, version: &Version) {
        version.fuel.set(self.pace().fuel);
        self.install(false);
        let (warm, refills) = (code.tiers.hot(), &version.refills);
        refills.set(refills.get().saturating_add(1));
        if version.is_in_use()
            && warm.may_compile()
            && refills.get() as usize > self.jit.waiting.len().min(PATIENCE)
        {
            warm.proven.set(true);
            self.replace(code, version);
        }
    }

    fn set_back(&mut self, code: &Code) {
        let warm = code.tiers.hot();
        self.explainer.departure(code).into_iter().for_each(|departure| departure.discarded += 1);
        warm.setbacks.set(warm.setbacks.get() + 1);
        self.jit.statistics.discarded += 1;
    }

    fn request_code(&mut self, code: Boxed<Code>, entry: usize) {
        let version = Rc::new(Version { entry, fuel: self.pace().fuel.into(), ..Version::default() });
        let snapshot = self.snapshot(code, &version);
        *version.job.borrow_mut() = Some(hidden_class_jit::submit(snapshot));
        code.tiers.hot().versions.borrow_mut().push(version);
        self.jit.waiting.push_back(code);
        self.install(self.jit.mode != Jit::Auto || self.explainer.departures.is_some());
    }

    /// Puts to use whatever code is ready.
    fn install(&mut self, wait: bool) {
        while let Some(&code) = self.jit.waiting.front() {
            let warm = code.tiers.hot();
            let version = warm.versions.borrow().last().expect("it waits for its last version").clone();
            let Some(outcome) = version.job.borrow().as_ref().and_then(|job| job.finish(wait)) else {
                return;
            };
            self.jit.waiting.pop_front();
            version.job.take();
            code.tiers.heat.set(0);
            match outcome {
                Ok(compiled) => {
                    self.jit.statistics.compiled += 1;
                    self.explainer.departure(&code).into_iter().for_each(|departure| departure.compiled += 1);
                    self.jit.statistics.code_bytes += compiled.size() as u64;
                    let versions = warm.versions.borrow();
                    let replaced =
                        versions.iter().filter(|old| old.is_in_use() && old.entry == version.entry);
                    replaced.for_each(|old| code.retire(old));
                    version.compiled.get_or_init(|| compiled);
                    code.set_tap(version.entry, Tap::Enter);
                    warm.entries.borrow_mut().push((code.op_at(version.entry), version.native()));
                    if version.entry == 0 {
                        code.tiers.native.set(version.native());
                    }
                }
                Err(Error::Unavailable(_)) => self.jit.mode = Jit::Off,
                Err(error) => {
                    assert!(error == Error::TooComplex || self.jit.mode == Jit::Auto, "{error}");
                    warm.refused.set(true);
                    if let Some(departure) = self.explainer.departure(&code) {
                        departure.refusal = Some("the compiler found it too complex");
                    }
                }
            }
        }
    }

    /// Follows an exit from a version's code at a guard, to this frame.
    pub(super) fn note_exit(&mut self, version: &Version, number: usize, root: Frame, frame: Frame) {
        let (guard, code, pace) = (version.compiled().guards[number], root.code(), self.pace());
        self.jit.guards_to_pass = self.jit.random.i64(1..1000);
        match guard.reason {
            Reason::Limit => return,
            Reason::Spent => return self.refuel(code, version),
            _ => {}
        }
        self.jit.statistics.exits += 1;
        let holds = guard.reason != Reason::Invalidated || version.revalidate(&mut self.heap.model);
        let frames = std::iter::successors(Some(frame), |&frame| (frame != root).then(|| frame.back().frame));
        let guarded = version.grounds().plans[guard.plan as usize].0;
        if self.explainer.departures.is_some() {
            let (body, index) = (guarded.body(), guard.instruction as usize);
            self.explainer.exit(&code, &guarded, (&body.code[index], body.positions[index]), guard.reason);
        }
        frames.map(Frame::code).chain([guarded]).for_each(|code| code.observe_for(pace.windows[1]));
        if version.retired.get() {
            return;
        } else if !holds {
            code.retire(version);
            return self.set_back(&code);
        }
        let mut exits = version.exits.borrow_mut();
        exits.entry(number).and_modify(|count| *count = count.saturating_add(1)).or_insert(1);
        drop(exits);
        self.heat(code, pace.exit, || version.entry);
    }
}
