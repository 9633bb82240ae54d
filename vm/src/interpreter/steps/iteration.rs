//! Iteration, for `for`-`of`, array patterns and spread.
//!
//! Four registers hold the iterator, its `next`, the progress, and the result of a call. An array whose
//! iteration is untouched stands in for its iterator, with the next index as the progress. Neither it, nor
//! a built-in iterator, nor a generator makes result objects.

use hidden_class_bytecode::Register;
use hidden_class_heap::{Key, Kind, Object, Value};

use super::next_if;
use crate::exception::{JsResult, Thrown};
use crate::function::{self, Native};
use crate::interpreter::NEXT;
use crate::interpreter::coroutine::Coroutine;
use crate::interpreter::dispatch::{Flow, Pc, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::interpreter::operand::Offset;
use crate::iteration::{Iteration, Stepper};
use crate::object::{Known, MAX_DENSE};
use crate::vm::Vm;

const ITERATOR: usize = 0;
const METHOD: usize = 1;
const PROGRESS: usize = 2;
const RESULT: usize = 3;

/// The progress of an iterator. One whose `next` throws stays in one of the last two, and is not closed.
const OPEN: Value = Value::UNDEFINED;
const DONE: Value = Value::NULL;
const CALLED: Value = Value::FALSE;
const RESUMED: Value = Value::TRUE;
#[cfg(feature = "jit")]
const _: () = assert!(
    OPEN.to_bits() == hidden_class_jit::OPEN.to_bits() && DONE.to_bits() == hidden_class_jit::DONE.to_bits()
);

#[derive(Clone, Copy)]
struct State(Frame);

impl State {
    #[inline(always)]
    fn at(frame: Frame, first: Register) -> Self {
        Self(frame.up(first.0.into()))
    }

    /// The array and the next index, if there is no iterator.
    #[inline(always)]
    fn array(self) -> Option<(Object, u32)> {
        let index = self.0.at(PROGRESS).as_int()?;
        Some((self.0.at(ITERATOR).as_object()?, index.cast_unsigned()))
    }

    /// The iterator, if it is a generator with the usual `next`.
    #[inline(always)]
    fn generator(self) -> Option<Coroutine> {
        let resumes =
            |next: Object| Native::of(next) == Some(function::RESUME) && next.field(function::DATA) == NEXT;
        Coroutine::of(self.0.at(ITERATOR)).filter(|_| self.0.at(METHOD).as_object().is_some_and(resumes))
    }

    #[inline(always)]
    fn set(self, progress: Value) {
        self.0.put(PROGRESS, progress);
    }

    /// Ends a step that has found a value, or none.
    #[inline(always)]
    fn deliver(self, value: Option<Value>, frame: Frame, dst: Register, target: Offset) -> Flow {
        self.set(if value.is_some() { OPEN } else { DONE });
        value.map_or(Flow::Next, |value| {
            frame.set(dst, value);
            Flow::Jump(target)
        })
    }

    /// The iterator, if it is to be closed. An array gets one only now.
    fn unfinished(self, vm: &mut Vm) -> Option<Object> {
        match self.array() {
            Some((array, index)) => Some(vm.array_iterator_at(array, index)),
            None => self.0.at(ITERATOR).as_object().filter(|_| self.0.at(PROGRESS) == OPEN),
        }
    }
}

/// `object[known]`, or `EMPTY` if reading that would run something.
#[inline(never)]
fn peek(vm: &mut Vm, object: Object, known: Known) -> Value {
    vm.peek(object, known).unwrap_or(Value::EMPTY)
}

#[inline(never)]
fn is_untouched_array(vm: &mut Vm, value: Value) -> bool {
    vm.untouched_array(value).is_some()
}

impl Step for op::IterateStart {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let (state, src) = (State::at(frame, self.state), frame.get(self.src));
        if !(self.shortcuts && is_untouched_array(vm, src)) {
            return Flow::Miss;
        }
        state.0.put(ITERATOR, src);
        state.0.put(METHOD, Value::UNDEFINED);
        state.set(Value::int(0));
        Flow::Next
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (state, Iteration { iterator, next }) =
            (State::at(frame, self.state), vm.get_iterator(frame.get(self.src))?);
        state.0.put(ITERATOR, iterator.into());
        state.0.put(METHOD, next);
        state.set(OPEN);
        Ok(Flow::Next)
    }
}

#[inline(never)]
fn resume(op: &op::IterateNext, frame: Frame, vm: &mut Vm) -> Option<Pc> {
    let (state, back) = (State::at(frame, op.state), frame.resume(op, op.state.0 + RESULT as u16));
    let pc = state.generator()?.try_resume(vm, back, frame.spare_window(), [Value::UNDEFINED, NEXT], true)?;
    state.set(RESUMED);
    Some(pc)
}

impl op::IterateNext {
    /// The stepper of the iterator, if that is a built-in one which is not done.
    #[inline(always)]
    pub(in crate::interpreter) fn stepper(&self, frame: Frame, vm: &Vm) -> Option<Stepper> {
        let state = State::at(frame, self.state);
        vm.stepper_of(state.0.at(METHOD)).filter(|_| state.0.at(PROGRESS) != DONE)
    }

    /// Performs the instruction with its [`stepper`](Self::stepper).
    #[inline(always)]
    pub(in crate::interpreter) fn step_with(
        &self,
        stepper: Stepper,
        frame: Frame,
        vm: &mut Vm,
    ) -> JsResult<Flow> {
        let state = State::at(frame, self.state);
        state.set(CALLED);
        Ok(state.deliver(stepper(vm, state.0.at(ITERATOR))?, frame, self.dst, self.target))
    }
}

impl Step for op::IterateNext {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let state = State::at(frame, self.state);
        if let Some((array, index)) = state.array() {
            if let Some(value) = array.elements().and_then(|all| all.get(index as usize)?.present()) {
                state.set(Value::int(index.cast_signed() + 1));
                frame.set(self.dst, value);
                return Flow::Jump(self.target);
            }
            return if index < array.length() {
                Flow::Miss
            } else {
                state.deliver(None, frame, self.dst, self.target)
            };
        }
        if state.0.at(PROGRESS) == DONE {
            return Flow::Next;
        }
        let window = frame.spare_window();
        if state.generator().is_some() {
            return resume(self, frame, vm).map_or(Flow::Miss, |pc| Flow::Go(pc, window));
        }
        window.set(Register::CALLEE, state.0.at(METHOD));
        window.set(Register::THIS, state.0.at(ITERATOR));
        state.set(CALLED);
        vm.try_call(frame.resume(self, self.state.0 + RESULT as u16), window, 0)
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let state = State::at(frame, self.state);
        if let Some((array, index)) = state.array() {
            state.set(DONE);
            let value = vm.get(array, Key::index(index))?;
            state.set(Value::int((index + 1).cast_signed()));
            frame.set(self.dst, value);
            return Ok(Flow::Jump(self.target));
        }
        if let Some(stepper) = self.stepper(frame, vm) {
            return self.step_with(stepper, frame, vm);
        }
        match state.generator() {
            Some(generator) if generator.is_done() => Ok(state.deliver(None, frame, self.dst, self.target)),
            Some(generator) => {
                state.set(RESUMED);
                let back = frame.resume(self, self.state.0 + RESULT as u16);
                generator.resume(vm, back, frame.spare_window(), [Value::UNDEFINED, NEXT], true)
            }
            None => {
                state.0.put(RESULT, vm.call(state.0.at(METHOD), state.0.at(ITERATOR), &[])?);
                Ok(Flow::Next)
            }
        }
    }
}

impl Step for op::IterateResult {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let state = State::at(frame, self.state);
        let (progress, result) = (state.0.at(PROGRESS), state.0.at(RESULT));
        if progress == DONE {
            return Flow::Next;
        }
        if progress == RESUMED
            && let Some(generator) = Coroutine::of(state.0.at(ITERATOR))
            && generator.is_bare()
        {
            return state.deliver((!generator.is_done()).then_some(result), frame, self.dst, self.target);
        }
        let Some(result) = result.as_object() else { return Flow::Miss };
        let value = match peek(vm, result, Known::Done) {
            Value::TRUE => None,
            Value::FALSE => Some(peek(vm, result, Known::Value)),
            _ => return Flow::Miss,
        };
        if value == Some(Value::EMPTY) {
            Flow::Miss
        } else {
            state.deliver(value, frame, self.dst, self.target)
        }
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let state = State::at(frame, self.state);
        let result = state.0.at(RESULT);
        let value = match result.as_object().filter(|_| !self.wanted) {
            Some(result) => (!vm.get_known(result, Known::Done)?.is_truthy()).then_some(Value::UNDEFINED),
            None => vm.read_iterator_result(result)?,
        };
        Ok(state.deliver(value, frame, self.dst, self.target))
    }
}

impl Step for op::AppendRemaining {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (state, array) = (State::at(frame, self.state), vm.to_object(frame.get(self.array))?);
        if let Some((source, 0)) = state.array()
            && vm.append_elements(array, source)
        {
            state.set(DONE);
        }
        Ok(Flow::Next)
    }
}

impl Step for op::AppendElements {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (array, values) = (vm.to_object(frame.get(self.array))?, frame.up(self.first.0.into()));
        if array.length() as usize + usize::from(self.count) > MAX_DENSE {
            return Err(vm.range_error(format_args!("Too many elements: the limit is {MAX_DENSE}")));
        }
        if array.kind() != Kind::Array || !vm.is_extensible(array) {
            return Err(vm.invalid_bytecode("elements are appended to something that is no new array"));
        }
        (0..self.count.into()).for_each(|index| vm.push(array, values.at(index)));
        Ok(Flow::Next)
    }
}

impl Step for op::IterateClose {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let (state, prototype) = (State::at(frame, self.state), vm.realm.array_iterator_prototype);
        next_if(
            state.0.at(PROGRESS) == DONE
                || (state.array().is_some() && peek(vm, prototype, Known::Return).is_undefined()),
        )
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let iterator = State::at(frame, self.state).unfinished(vm);
        iterator.map_or(Ok(()), |iterator| vm.close_iterator(iterator)).map(|()| Flow::Next)
    }
}

impl Step for op::IterateAbort {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        if let Some(iterator) = State::at(frame, self.state).unfinished(vm) {
            vm.abandon_iterator(iterator, Thrown::pending());
        }
        Ok(Flow::Next)
    }
}

impl Step for op::CheckResult {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        next_if(frame.get(self.src).as_object().is_some())
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        vm.protocol_object(frame.get(self.src), "method").map(|_| Flow::Next)
    }
}
