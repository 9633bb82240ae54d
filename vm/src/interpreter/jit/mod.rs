//! The VM's side of the JIT.
//!
//! Loop heads and function entries count down to a sample. A function that samples have found warm is
//! [observed](profile) for a while, and once it is hot, a [snapshot] of it is compiled on another thread.
//! [`heat`] decides all that, and [`native`], [`steps`] and [`helpers`] are the ways into and out of the machine code.

mod access;
mod callees;
mod heat;
mod helpers;
mod install;
mod native;
mod places;
mod profile;
mod runs;
mod snapshot;
mod stand_ins;
mod steps;
mod tiers;
mod version;

use std::collections::VecDeque;

use hidden_class_heap::{Boxed, Object, Tracer, Value};
use hidden_class_jit::Intrinsic;

pub(super) use self::native::{call_from_rust, enter, observed, sampled};
pub(super) use self::steps::step;
pub(super) use self::tiers::Tiers;
use super::Code;
use super::dispatch::Pc;
use super::frame::Frame;
use crate::builtins::loops;
use crate::function::{self, Native};
use crate::vm::Vm;
use crate::{Jit, JitStatistics};

/// The ticks before the first sample. A shorter script would not earn back the starting of the JIT.
const FIRST_SAMPLE: u32 = 500_000;

/// The JIT's part of a VM.
pub(crate) struct Compiler {
    mode: Jit,
    /// The loop heads and function entries until the next sample.
    countdown: u32,
    random: fastrand::Rng,
    /// The functions that wait for code, the earliest first.
    waiting: VecDeque<Boxed<Code>>,
    intrinsics: Vec<(Native, Intrinsic)>,
    stand_ins: stand_ins::StandIns,
    pub(crate) statistics: JitStatistics,
    /// The frame of the innermost compiled function that the interpreter has entered.
    entered: Option<Frame>,
    /// Where the interpreter is to go on, when that function has left its code.
    resume: Option<(Pc, Frame)>,
    /// Whether the next op is not to enter code, because it has just been left for that op.
    bypass: bool,
    /// The index of the last op to be observed.
    last_observed: usize,
    /// Whether a call that compiled code waits for has returned, and not thrown.
    returned: bool,
    /// The rest are described in [`hidden_class_jit::Runtime`].
    pub(super) native_floor: usize,
    thrown: Value,
    result: u64,
    guards_to_pass: i64,
}

impl Compiler {
    pub(crate) fn new(mode: Jit) -> Self {
        Self {
            mode,
            countdown: if mode == Jit::Auto { FIRST_SAMPLE } else { 1 },
            random: fastrand::Rng::with_seed(0),
            waiting: VecDeque::new(),
            intrinsics: vec![(function::CALL, Intrinsic::Call)],
            stand_ins: Default::default(),
            statistics: JitStatistics::default(),
            entered: None,
            resume: None,
            bypass: false,
            last_observed: 0,
            returned: false,
            native_floor: 0,
            thrown: Value::EMPTY,
            result: 0,
            guards_to_pass: 1,
        }
    }

    pub(super) fn is_on(&self) -> bool {
        self.mode != Jit::Off
    }

    /// Whether a sample is due.
    #[inline(always)]
    pub(super) fn tick(&mut self) -> bool {
        self.countdown = self.countdown.wrapping_sub(1);
        self.countdown == 0
    }

    pub(crate) fn trace(&self, tracer: &mut Tracer<'_>) {
        self.waiting.iter().for_each(|&code| tracer.value(code));
        self.stand_ins.trace(tracer);
    }
}

impl Vm {
    /// Notes which built-in functions compiled code performs itself. No script has run yet.
    pub(crate) fn find_intrinsics(&mut self, math: Object) {
        use Intrinsic::*;
        if !self.jit.is_on() {
            return;
        }
        let maths = [
            ("abs", Abs),
            ("ceil", Ceil),
            ("floor", Floor),
            ("imul", Imul),
            ("max", Max),
            ("min", Min),
            ("round", Round),
            ("sqrt", Sqrt),
        ];
        let [array, object] = [self.realm.array_prototype, self.realm.object_prototype].map(|prototype| {
            let constructor = self.own_property(prototype, self.names.constructor);
            constructor.and_then(|property| property.value.as_object()).expect("it has been installed")
        });
        let others = [
            (self.realm.array_prototype, ("push", Push)),
            (array, ("isArray", IsArray)),
            (object, ("hasOwn", HasOwn)),
            (self.realm.object_prototype, ("hasOwnProperty", HasOwnProperty)),
            (self.realm.string_prototype, ("charCodeAt", CharCodeAt)),
        ];
        for (holder, (name, intrinsic)) in maths.map(|it| (math, it)).into_iter().chain(others) {
            self.note_intrinsic(holder, name, intrinsic);
        }
        self.jit.stand_ins.originals =
            loops::NAMES.map(|name| self.native_in(self.realm.array_prototype, name)).into();
    }

    /// The same for one function.
    pub(crate) fn note_intrinsic(&mut self, holder: Object, name: &str, intrinsic: Intrinsic) {
        let native = self.native_in(holder, name);
        self.jit.intrinsics.push((native, intrinsic));
    }

    fn native_in(&mut self, holder: Object, name: &str) -> Native {
        let key = self.key(name);
        let native =
            self.own_property(holder, key).and_then(|property| Native::of(property.value.as_object()?));
        native.expect("the built-in function has been installed")
    }
}
