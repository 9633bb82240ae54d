//! `yield`, `await`, and the start and end of the functions that have them.

use hidden_class_bytecode::{FunctionKind, Register};
use hidden_class_heap::Value;

use crate::exception::JsResult;
use crate::interpreter::coroutine::Coroutine;
use crate::interpreter::dispatch::{Flow, Pc, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::object::Known;
use crate::vm::Vm;

impl Frame {
    #[inline]
    fn coroutine(self, register: Register) -> Coroutine {
        Coroutine::of(self.get(register)).expect("compiled code keeps its coroutine in one register")
    }
}

impl Step for op::NewCoroutine {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let prototype = match frame.code().function().kind {
            FunctionKind::Generator => {
                let own = vm.get_known_of(frame.get(Register::CALLEE), Known::Prototype)?;
                Some(own.as_object().unwrap_or(vm.coroutines.prototype))
            }
            _ => None,
        };
        frame.finish(self.dst, Coroutine::start(vm, frame, prototype))
    }
}

impl Step for op::Scrub {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        (self.first.into()..frame.code().registers as usize)
            .for_each(|index| frame.put(index, Value::UNDEFINED));
        Flow::Next
    }
}

/// What a generator gives to whoever has resumed it.
#[inline]
fn result(vm: &mut Vm, generator: Coroutine, value: Value, done: bool) -> Value {
    if generator.is_bare() { value } else { vm.iterator_result(value, done).into() }
}

#[inline(never)]
fn suspend(generator: Coroutine, vm: &mut Vm, frame: Frame, op: &op::Yield) {
    generator.suspend(&mut vm.heap, frame, op.resumed, Pc::after(op));
}

impl Step for op::Yield {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let Some(generator) = Coroutine::of(frame.get(self.coroutine)).filter(|it| it.is_bare()) else {
            return Flow::Miss;
        };
        suspend(generator, vm, frame, self);
        frame.back().with(frame.get(self.src))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let generator = frame.coroutine(self.coroutine);
        generator.suspend(&mut vm.heap, frame, self.resumed, Pc::after(self));
        Ok(frame.back().with(result(vm, generator, frame.get(self.src), false)))
    }
}

impl Step for op::Pause {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let generator = frame.coroutine(self.coroutine);
        generator.suspend(&mut vm.heap, frame, self.resumed, Pc::after(self));
        generator.set_bare(&mut vm.heap, false);
        Ok(frame.back().with(frame.get(self.src)))
    }
}

impl Step for op::Await {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let coroutine = frame.coroutine(self.coroutine);
        coroutine.wait_for(vm, frame.get(self.src))?;
        coroutine.suspend(&mut vm.heap, frame, self.resumed, Pc::after(self));
        Ok(frame.back().with(coroutine.promise().map_or(Value::UNDEFINED, Value::from)))
    }
}

impl Step for op::Complete {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (coroutine, value) = (frame.coroutine(self.coroutine), frame.get(self.src));
        coroutine.finish(&mut vm.heap);
        let Some(promise) = coroutine.promise() else {
            return Ok(frame.back().with(result(vm, coroutine, value, true)));
        };
        vm.resolve_promise(promise, Ok(value));
        Ok(frame.back().with(promise.into()))
    }
}

impl Step for op::Fail {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (coroutine, exception) = (frame.coroutine(self.coroutine), frame.get(self.src));
        coroutine.finish(&mut vm.heap);
        let promise = coroutine.promise().ok_or_else(|| vm.rethrow(exception))?;
        vm.resolve_promise(promise, Err(exception));
        Ok(frame.back().with(promise.into()))
    }
}
