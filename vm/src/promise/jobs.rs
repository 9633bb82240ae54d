//! The queue of jobs that runs after each script, and the rejections that nothing has handled.

use std::collections::VecDeque;

use hidden_class_heap::{Kind, Object, Tracer, Value};

use super::{Capability, Outcome, RESULT, Resume, STATE, UNHANDLED};
use crate::exception::JsResult;
use crate::vm::Vm;

#[derive(Clone, Copy)]
pub(super) enum Job {
    /// Gives an outcome to a handler. If that is a function, its result settles the target, a stored
    /// [`Capability`]; if `undefined`, the outcome does. A number names a [`Resume`] for the target.
    React { handler: Value, target: Value, outcome: Outcome },
    /// Makes a promise follow another, or something like one.
    Follow { promise: Object, thenable: Object, then: Value },
}

impl Job {
    #[inline]
    pub(super) fn react([on_value, on_reason, target]: [Value; 3], outcome: Outcome) -> Self {
        Self::React { handler: if outcome.is_ok() { on_value } else { on_reason }, target, outcome }
    }

    fn values(self) -> [Value; 3] {
        match self {
            Self::React { handler, target, outcome: Ok(value) | Err(value) } => [handler, target, value],
            Self::Follow { promise, thenable, then } => [promise.into(), thenable.into(), then],
        }
    }
}

#[derive(Default)]
pub(crate) struct Jobs {
    queue: VecDeque<Job>,
    resumers: Vec<Resume>,
    /// The promises that were rejected without a reaction since the queue was last empty.
    rejected: Vec<Object>,
    pub(crate) ignore_rejections: bool,
}

impl Jobs {
    #[inline]
    pub(super) fn push(&mut self, job: Job) {
        self.queue.push_back(job);
    }

    #[inline]
    pub(super) fn push_reversed(&mut self, jobs: impl Iterator<Item = Job>) {
        let start = self.queue.len();
        self.queue.extend(jobs);
        let end = self.queue.len();
        (0..(end - start) / 2).for_each(|offset| self.queue.swap(start + offset, end - 1 - offset));
    }

    #[inline]
    pub(super) fn handler_for(&mut self, resume: Resume) -> Value {
        let known = self.resumers.iter().position(|&other| std::ptr::fn_addr_eq(other, resume));
        Value::int(known.unwrap_or_else(|| {
            self.resumers.push(resume);
            self.resumers.len() - 1
        }) as i32)
    }

    pub(super) fn note_unhandled(&mut self, promise: Object) {
        // Most are handled soon. Dropping those whenever the list is full keeps this amortised O(1).
        if self.rejected.len() == self.rejected.capacity() {
            self.rejected.retain(|promise| promise.field(STATE) == UNHANDLED);
            self.rejected.reserve(self.rejected.len());
        }
        if !self.ignore_rejections {
            self.rejected.push(promise);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.queue.clear();
        self.rejected.clear();
    }

    pub(crate) fn trace(&self, tracer: &mut Tracer<'_>) {
        self.queue.iter().flat_map(|job| job.values()).for_each(|value| tracer.value(value));
        self.rejected.iter().for_each(|&promise| tracer.value(promise));
    }
}

impl Vm {
    /// Runs jobs until there are none. It then throws the reason of the first unhandled rejection, if any.
    pub(crate) fn run_jobs(&mut self) -> JsResult<()> {
        while let Some(job) = self.jobs.queue.pop_front() {
            self.run_job(job)?;
            self.check_running()?;
        }
        let unhandled = self.jobs.rejected.drain(..).find(|promise| promise.field(STATE) == UNHANDLED);
        unhandled.map_or(Ok(()), |promise| Err(self.rethrow(promise.field(RESULT))))
    }

    #[inline]
    fn run_job(&mut self, job: Job) -> JsResult<()> {
        match job {
            Job::React { handler, target, mut outcome } => {
                if let Some(resumer) = handler.as_int() {
                    return self.jobs.resumers[resumer as usize](self, target, outcome);
                }
                if !handler.is_undefined() {
                    let result =
                        self.call(handler, Value::UNDEFINED, &[outcome.unwrap_or_else(|reason| reason)]);
                    outcome = self.caught(result);
                }
                Capability::from_stored(target).map_or(Ok(()), |target| self.conclude(target, outcome))
            }
            Job::Follow { promise, thenable, then } => {
                if then == self.promises.then
                    && thenable.kind() == Kind::Promise
                    && self.has_species(thenable, self.promises.constructor)
                {
                    self.react(thenable, [Value::UNDEFINED; 2], promise.into());
                    return Ok(());
                }
                self.run_resolver(promise, then, thenable.into())
            }
        }
    }
}
