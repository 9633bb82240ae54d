//! `with` and direct `eval`: variables that are found by name at run time.

use hidden_class_heap::{Key, Object, Value};

use super::control::jump_if;
use crate::exception::JsResult;
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::vm::Vm;

impl Step for op::ToObject {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        frame.finish(self.dst, vm.to_object(frame.get(self.src))?)
    }
}

fn is_unscopable(vm: &mut Vm, object: Object, name: Key) -> JsResult<bool> {
    let list = vm.get(object, vm.symbols.unscopables)?.as_object();
    list.map_or(Ok(false), |list| Ok(vm.get(list, name)?.is_truthy()))
}

impl Step for op::JumpIfBinds {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let object = vm.to_object(frame.get(self.object))?;
        let binds =
            vm.has(object, self.name)? && !(self.unscopables && is_unscopable(vm, object, self.name)?);
        Ok(jump_if(binds, self.target))
    }
}

/// Whether a variable is still there. For strict code it must be.
fn still_binds(vm: &mut Vm, frame: Frame, object: Object, name: Key) -> JsResult<bool> {
    let binds = vm.has(object, name)?;
    if binds || !frame.code().strict { Ok(binds) } else { Err(vm.not_defined(name)) }
}

impl Step for op::GetBinding {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let object = vm.to_object(frame.get(self.object))?;
        let binds = still_binds(vm, frame, object, self.name)?;
        frame.finish(self.dst, if binds { vm.get(object, self.name)? } else { Value::UNDEFINED })
    }
}

impl Step for op::SetBinding {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let object = vm.to_object(frame.get(self.object))?;
        still_binds(vm, frame, object, self.name)?;
        vm.set(object, self.name, frame.get(self.src), frame.code().strict).map(|()| Flow::Next)
    }
}

impl Step for op::DeclareBinding {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let object = vm.to_object(frame.get(self.object))?;
        if !vm.has(object, self.name)? {
            vm.create_property(object, self.name, Value::UNDEFINED)?;
        }
        Ok(Flow::Next)
    }
}

impl Step for op::PrepareEval {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let source = frame.get(self.source).as_string().filter(|_| frame.get(self.callee) == vm.realm.eval);
        let Some(source) = source else { return Ok(Flow::Next) };
        let (text, unit) = (vm.source_text(source), frame.code().unit);
        frame.finish(self.callee, vm.compile_eval(&text, &unit, self.site, frame.get(self.scope))?)
    }
}
