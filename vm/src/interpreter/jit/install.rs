//! Asking for code, and putting it to use once it has come.

use std::rc::Rc;

use hidden_class_heap::Boxed;
use hidden_class_jit::{Compiled, Error};

use super::version::Version;
use crate::Jit;
use crate::interpreter::Code;
use crate::interpreter::code::Tap;
use crate::vm::Vm;

impl Code {
    /// Has a version's code entered from now on, in place of any other at the same instruction.
    fn adopt(&self, version: &Version, compiled: Compiled) {
        let warm = self.tiers.hot();
        let versions = warm.versions.borrow();
        let replaced = versions.iter().filter(|old| old.is_in_use() && old.entry == version.entry);
        replaced.for_each(|old| self.retire(old));
        version.compiled.get_or_init(|| compiled);
        self.set_tap(version.entry, Tap::Enter);
        warm.entries.borrow_mut().push((self.op_at(version.entry), version.native()));
        if version.entry == 0 {
            self.tiers.native.set(version.native());
        }
    }
}

impl Vm {
    pub(super) fn request_code(&mut self, code: Boxed<Code>, entry: usize, fuel: i64) {
        let version = Rc::new(Version { entry, fuel: fuel.into(), ..Version::default() });
        let snapshot = self.snapshot(code, &version);
        *version.job.borrow_mut() = Some(hidden_class_jit::submit(snapshot));
        code.tiers.hot().versions.borrow_mut().push(version);
        self.jit.waiting.push_back(code);
        self.install(self.jit.mode != Jit::Auto || self.explainer.departures.is_some());
    }

    /// Puts to use whatever code is ready.
    pub(super) fn install(&mut self, wait: bool) {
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
                    self.heap.note_outside(compiled.size());
                    code.adopt(&version, compiled);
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
}
