//! Promises: their states, their reactions, and awaiting them.
//!
//! A promise that only the runtime can settle has no `resolve` and `reject` functions.

mod capability;
mod jobs;

use hidden_class_heap::{Header, Heap, Kind, Object, Tracer, Value, Values};

pub(crate) use capability::Capability;
use jobs::Job;
pub(crate) use jobs::Jobs;

use crate::exception::JsResult;
use crate::function::as_function;
use crate::object::{Known, root};
use crate::realm::Realm;
use crate::vm::Vm;

/// The fields of a promise. While it is pending, the result is its latest reaction, if any.
const STATE: usize = 0;
const RESULT: usize = 1;

const PENDING: Value = Value::int(0);
const FULFILLED: Value = Value::int(1);
const REJECTED: Value = Value::int(2);
/// Rejected, and nothing has reacted to that yet.
const UNHANDLED: Value = Value::int(3);

/// A reaction is a list of its two handlers, its target, and then the reaction before it.
const EARLIER: usize = 3;

/// A value, or the reason for a rejection.
pub(crate) type Outcome = Result<Value, Value>;

/// Goes on with something that has awaited a value.
pub(crate) type Resume = fn(&mut Vm, Value, Outcome) -> JsResult<()>;

pub(crate) struct Promises {
    pub(crate) prototype: Object,
    /// The original `Promise` and `then`.
    pub(crate) constructor: Value,
    pub(crate) then: Value,
    header: Header,
}

impl Promises {
    pub(crate) fn new(heap: &mut Heap, realm: &Realm) -> Self {
        let prototype = heap.plain(realm.empty_object, 1);
        let header = Header::object(root(heap, Some(prototype), Kind::Promise.into()), Kind::Promise.into());
        Self { prototype, constructor: Value::UNDEFINED, then: Value::UNDEFINED, header }
    }

    pub(crate) fn trace(&self, tracer: &mut Tracer<'_>) {
        [self.prototype.into(), self.constructor, self.then]
            .into_iter()
            .for_each(|value| tracer.value(value));
        tracer.shape(self.header.shape());
    }
}

#[inline]
pub(crate) fn as_promise(value: Value) -> Option<Object> {
    value.as_object().filter(|object| object.kind() == Kind::Promise)
}

/// How a promise has settled, if it has.
#[inline]
pub(crate) fn outcome_of(promise: Object) -> Option<Outcome> {
    match promise.field(STATE) {
        PENDING => None,
        FULFILLED => Some(Ok(promise.field(RESULT))),
        _ => Some(Err(promise.field(RESULT))),
    }
}

impl Vm {
    /// A pending promise. Resolve or reject it at most once.
    #[inline]
    pub(crate) fn new_promise(&mut self) -> Object {
        self.heap.object(self.promises.header, Value::UNDEFINED, [PENDING, Value::UNDEFINED])
    }

    pub(crate) fn new_promise_from(&mut self, prototype: Object) -> Object {
        if prototype == self.promises.prototype {
            return self.new_promise();
        }
        self.new_with_fields(prototype, Kind::Promise, [PENDING, Value::UNDEFINED])
    }

    /// A result as an outcome: an exception is taken as the reason.
    #[inline]
    pub(crate) fn caught(&self, result: JsResult) -> Outcome {
        result.map_err(|_| self.exception.value())
    }

    /// Rejects a promise, or resolves it, which makes it follow a value that has a `then`.
    pub(crate) fn resolve_promise(&mut self, promise: Object, outcome: Outcome) {
        let Some(thenable) = outcome.ok().and_then(Value::as_object) else {
            return self.settle(promise, outcome);
        };
        let then = match thenable == promise {
            true => Err(self.type_error("A promise cannot be resolved with itself")),
            false => self.get_known(thenable, Known::Then),
        };
        match self.caught(then) {
            Ok(then) if as_function(then).is_some() => {
                self.jobs.push(Job::Follow { promise, thenable, then });
            }
            then => self.settle(promise, then.and(outcome)),
        }
    }

    fn settle(&mut self, promise: Object, outcome: Outcome) {
        debug_assert!(promise.field(STATE) == PENDING);
        let latest = promise.field(RESULT).as_values();
        let (state, result) = match outcome {
            Ok(value) => (FULFILLED, value),
            Err(reason) if latest.is_some() => (REJECTED, reason),
            Err(reason) => (UNHANDLED, reason),
        };
        promise.set_field(&mut self.heap, STATE, state);
        promise.set_field(&mut self.heap, RESULT, result);
        if state == UNHANDLED {
            self.jobs.note_unhandled(promise);
        }
        let reactions = std::iter::successors(latest, |reaction| reaction.get(EARLIER)?.as_values());
        self.jobs.push_reversed(reactions.map(|reaction| Job::react(items(reaction), outcome)));
    }

    /// Has a handler settle `target` once the promise has settled. See [`Job::React`].
    pub(crate) fn react(&mut self, promise: Object, [on_value, on_reason]: [Value; 2], target: Value) {
        let Some(outcome) = outcome_of(promise) else {
            let reaction = self.heap.values_from(&[on_value, on_reason, target, promise.field(RESULT)]);
            return promise.set_field(&mut self.heap, RESULT, reaction.into());
        };
        if outcome.is_err() {
            promise.set_field(&mut self.heap, STATE, REJECTED);
        }
        self.jobs.push(Job::react([on_value, on_reason, target], outcome));
    }

    /// `Promise.resolve.call(constructor, value)`
    pub(crate) fn promise_for(&mut self, constructor: Value, value: Value) -> JsResult<Object> {
        if let Some(promise) = as_promise(value)
            && self.get_known(promise, Known::Constructor)? == constructor
        {
            return Ok(promise);
        }
        let capability = self.new_capability(constructor)?;
        self.conclude(capability, Ok(value))?;
        Ok(capability.promise)
    }

    /// `await value`: a job will call `resume` with `waiter` and the outcome. If this throws, none will.
    pub(crate) fn await_value(&mut self, value: Value, waiter: Value, resume: Resume) -> JsResult<()> {
        let handler = self.jobs.handler_for(resume);
        if value.as_object().is_none() {
            self.jobs.push(Job::React { handler, target: waiter, outcome: Ok(value) });
        } else {
            let promise = self.promise_for(self.promises.constructor, value)?;
            self.react(promise, [handler; 2], waiter);
        }
        Ok(())
    }
}

/// The first values of a list that the runtime has made.
#[inline]
pub(crate) fn items<const N: usize>(list: Values) -> [Value; N] {
    std::array::from_fn(|index| list.get(index).unwrap_or(Value::UNDEFINED))
}
