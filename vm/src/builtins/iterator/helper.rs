//! The iterators that are made of other iterators.
//!
//! A helper has a list of sources, and a [`Rule`] for making its next value. A source leaves the list when
//! it ends or throws. However the helper itself ends, it closes those that are left, the last first.

use hidden_class_heap::{Kind, Object, Value, Values};

use super::{adapt, combine, stepping_prototype};
use crate::builtins::argument::{as_kind, is_not};
use crate::builtins::define;
use crate::exception::{JsResult, Thrown};
use crate::function::Args;
use crate::iteration::Iteration;
use crate::vm::Vm;

const STATE: usize = 0;
const RULE: usize = 1;
/// Each iterator and its `next`; `null` in place of one that has left.
const SOURCES: usize = 2;
/// The rule's own three values.
const MEMORY: usize = 3;

const FRESH: Value = Value::int(0);
const PAUSED: Value = Value::int(1);
const RUNNING: Value = Value::int(2);
const DONE: Value = Value::int(3);

macro_rules! rules {
    ($($rule:ident => $step:path,)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Rule {
            $($rule,)*
        }

        /// By [`Rule`].
        const STEPS: &[fn(&mut Vm, Helper) -> JsResult<Option<Value>>] = &[$($step,)*];
    };
}

rules! {
    Chunks => adapt::next_chunk,
    Concat => combine::next_in_turn,
    Drop => adapt::next_undropped,
    Filter => adapt::next_accepted,
    FlatMap => adapt::next_inner,
    Map => adapt::next_mapped,
    Take => adapt::next_taken,
    Windows => adapt::next_window,
    Zip => combine::next_row,
}

#[derive(Clone, Copy)]
pub(super) struct Helper(Object);

pub(super) fn prototype(vm: &mut Vm) -> Object {
    let prototype = stepping_prototype(vm, "Iterator Helper", step);
    define::methods(vm, prototype, &[("return", 0, stop)]);
    prototype
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    vm.check_stack()?;
    let helper = Helper::idle(vm, this)?;
    if helper.0.field(STATE) == DONE {
        return Ok(None);
    }
    helper.set_state(vm, RUNNING);
    let outcome = STEPS[helper.0.field(RULE).as_int().unwrap_or_default() as usize](vm, helper);
    if let Ok(Some(_)) = outcome {
        helper.set_state(vm, PAUSED);
        return outcome;
    }
    helper.finish(vm, outcome.err()).map(|()| None)
}

fn stop(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let helper = Helper::idle(vm, args.this)?;
    if helper.0.field(STATE) != DONE {
        helper.set_state(vm, if helper.0.field(STATE) == FRESH { DONE } else { RUNNING });
        helper.finish(vm, None)?;
    }
    Ok(vm.iterator_result(Value::UNDEFINED, true).into())
}

/// Closes the iterators in a list of sources, the last first. The first exception wins.
pub(super) fn close_all(vm: &mut Vm, sources: Values, mut thrown: Option<Thrown>) -> JsResult<()> {
    for iterator in sources.iter().step_by(2).rev().filter_map(Value::as_object) {
        thrown = match thrown {
            Some(thrown) => Some(vm.abandon_iterator(iterator, thrown)),
            None => vm.close_iterator(iterator).err(),
        };
    }
    thrown.map_or(Ok(()), Err)
}

impl Helper {
    /// For a function whose data is the prototype of helpers.
    pub(super) fn create(
        vm: &mut Vm,
        args: &Args<'_>,
        rule: Rule,
        sources: Values,
        memory: [Value; 3],
    ) -> Value {
        let prototype = args.data().as_object().expect("the data is the prototype of helpers");
        let [first, second, third] = memory;
        let fields = [FRESH, Value::int(rule as i32), sources.into(), first, second, third];
        vm.new_with_fields(prototype, Kind::IteratorHelper, fields).into()
    }

    fn idle(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let helper =
            as_kind(value, Kind::IteratorHelper).filter(|helper| helper.field(STATE).as_int().is_some());
        let helper = helper.ok_or_else(|| is_not(vm, value, "an iterator helper"))?;
        if helper.field(STATE) == RUNNING {
            Err(vm.type_error("The iterator is already running"))
        } else {
            Ok(Self(helper))
        }
    }

    fn set_state(self, vm: &mut Vm, state: Value) {
        self.0.set_field(&mut vm.heap, STATE, state);
    }

    fn finish(self, vm: &mut Vm, thrown: Option<Thrown>) -> JsResult<()> {
        let closed = close_all(vm, self.sources(), thrown);
        self.set_state(vm, DONE);
        closed
    }

    pub(super) fn memory(self) -> [Value; 3] {
        [0, 1, 2].map(|index| self.0.field(MEMORY + index))
    }

    pub(super) fn remember(self, vm: &mut Vm, index: usize, value: Value) {
        self.0.set_field(&mut vm.heap, MEMORY + index, value);
    }

    /// The number in the second place of the memory, to which `change` is then added.
    pub(super) fn tally(self, vm: &mut Vm, change: f64) -> f64 {
        let count = self.memory()[1].as_number().unwrap_or_default();
        self.remember(vm, 1, Value::number(count + change));
        count
    }

    fn sources(self) -> Values {
        self.0.field(SOURCES).as_values().expect("a helper has a list of sources")
    }

    pub(super) fn width(self) -> usize {
        self.sources().len() / 2
    }

    pub(super) fn source(self, index: usize) -> Option<Iteration> {
        let sources = self.sources();
        Some(Iteration { iterator: sources.get(2 * index)?.as_object()?, next: sources.get(2 * index + 1)? })
    }

    pub(super) fn open(self, vm: &mut Vm, index: usize, source: Iteration) {
        self.sources().set(&mut vm.heap, 2 * index, source.iterator.into());
        self.sources().set(&mut vm.heap, 2 * index + 1, source.next);
    }

    /// The next value of a source, unless it has left the list or does so now.
    pub(super) fn pull(self, vm: &mut Vm, index: usize) -> JsResult<Option<Value>> {
        self.advance(vm, index, Vm::iterator_step)
    }

    /// Like `pull`, but does not read the value. Returns whether there was one.
    pub(super) fn skip(self, vm: &mut Vm, index: usize) -> JsResult<bool> {
        Ok(self.advance(vm, index, Vm::iterator_skip)?.is_some())
    }

    fn advance<T>(
        self,
        vm: &mut Vm,
        index: usize,
        step: impl FnOnce(&mut Vm, Iteration) -> JsResult<Option<T>>,
    ) -> JsResult<Option<T>> {
        let outcome = self.source(index).map_or(Ok(None), |source| step(vm, source));
        if !matches!(outcome, Ok(Some(_))) {
            self.sources().set(&mut vm.heap, 2 * index, Value::NULL);
        }
        outcome
    }
}
