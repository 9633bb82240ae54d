//! When a function is observed, compiled, and compiled again.
//!
//! Samples and exits from its code both heat a function. Each time its code is given up, it takes twice the
//! heat to get more, so no program spends its time between the tiers.

use hidden_class_heap::Boxed;
use hidden_class_jit::Reason;

use super::version::Version;
use crate::Jit;
use crate::interpreter::Code;
use crate::interpreter::code::Tap;
use crate::interpreter::dispatch::{Handler, Pc};
use crate::interpreter::frame::Frame;
use crate::vm::Vm;

/// With code at this many places, a function gets none after further suspensions: each has a copy of all that
/// it leads to.
const MAX_ENTRIES: usize = 16;
/// The most instructions of a callee that is observed along with its caller, in case it can be inlined.
const MAX_FOLLOWED: usize = 200;
/// For each other that is waiting, a function runs out of fuel this often more before it is compiled again; but no
/// more often than the second number.
const PATIENCE: [usize; 2] = [12, 64];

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

const STEADY: Pace = Pace { period: 16..48, warm: 96, hot: 96, exit: 4, windows: [80, 12], fuel: 20_000 };
const HASTY: Pace = Pace { period: 1..3, warm: 1, hot: 4, exit: 1, windows: [3, 2], fuel: 8 };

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
            self.request_code(code, 0, self.pace().fuel);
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
            let (note, instruction) = (&mut warm.notes.borrow_mut()[index], code.body().code[index]);
            let callee = note
                .observe(&mut self.heap, frame, instruction)
                .or_else(|| self.stand_in(note, frame, instruction));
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
            Some((entry, _)) => self.request_code(code, entry, pace.fuel),
            None if code.tap(place) == Tap::Poll => code.observe_for(pace.windows[1]),
            None => {}
        }
    }

    fn replace(&mut self, code: Boxed<Code>, version: &Version) {
        version.learn();
        version.exits.take();
        self.request_code(code, version.entry, self.pace().fuel);
    }

    /// Follows the end of a version's fuel. Functions that have no code yet come first, for a while.
    fn refuel(&mut self, code: Boxed<Code>, version: &Version) {
        version.fuel.set(self.pace().fuel);
        self.install(false);
        let (warm, refills) = (code.tiers.hot(), &version.refills);
        refills.set(refills.get().saturating_add(1));
        if version.is_in_use()
            && warm.may_compile()
            && refills.get() as usize > (self.jit.waiting.len() * PATIENCE[0]).min(PATIENCE[1])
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
