//! Classes and `super`.

use hidden_class_bytecode::{FunctionKind, Register};
use hidden_class_heap::{Attributes, Object, Value};
use hidden_class_ic::Load;

use super::calls::{construct_with, try_construct};
use super::load::enter_getter;
use crate::exception::{ErrorKind, JsResult};
use crate::function::is_constructor;
use crate::interpreter::Code;
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::object::data;
use crate::vm::Vm;

impl Step for op::InitClass {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let class = vm.to_object(frame.get(self.class))?;
        let derived =
            Code::of(class).is_some_and(|code| code.function().kind == FunctionKind::DerivedConstructor);
        let inherited = if derived {
            extend(vm, class, frame.get(self.parent))?
        } else {
            Some(vm.realm.object_prototype)
        };
        if Code::of(class).is_none() || !vm.is_extensible(class) || vm.has_own(class, vm.names.prototype)? {
            return Err(vm.invalid_bytecode("a class is no new constructor"));
        }
        let prototype = vm.new_object_from(inherited);
        vm.link_constructor(class, prototype, Attributes::NONE);
        frame.finish(self.dst, prototype)
    }
}

/// Makes `class` inherit from `parent`, and returns what its `prototype` should inherit from.
fn extend(vm: &mut Vm, class: Object, parent: Value) -> JsResult<Option<Object>> {
    if parent == Value::NULL {
        return Ok(None);
    }
    let Some(parent) = parent.as_object().filter(|&parent| is_constructor(parent)) else {
        let parent = vm.show(parent);
        return Err(vm.type_error(format_args!("Class extends {parent}, which is not a constructor or null")));
    };
    let inherited = vm.get(parent, vm.names.prototype)?;
    if inherited != Value::NULL && inherited.as_object().is_none() {
        return Err(vm.type_error("Class extends a constructor whose prototype is not an object or null"));
    }
    vm.set_prototype(class, Some(parent))?;
    Ok(inherited.as_object())
}

/// The prototype of a class or a home object, which is never a proxy.
impl Step for op::GetPrototype {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        frame.give(self.dst, Some(vm.parent_of(frame.get(self.src))))
    }
}

impl Step for op::GetSuperField {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let Some(object) = frame.get(self.object).as_object() else { return Flow::Miss };
        match self.site.with(|site| site.get(object.shape())) {
            Some(Load::Accessor(holder, slot)) => {
                let (back, pair) = (frame.resume(self, self.dst.0), holder.unwrap_or(object).try_slot(slot));
                enter_getter(vm, back, pair, frame.get(Register::THIS)).unwrap_or(Flow::Miss)
            }
            answer => frame.give(self.dst, answer.and_then(|answer| data(answer, object))),
        }
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let object = vm.holder_for(frame.get(self.object), self.site.key(), "read")?;
        vm.wake_for(object, self.site.key());
        let answer = self.site.lookup(vm, object.shape());
        frame.finish(self.dst, vm.finish_load(answer, object, self.site.key(), frame.get(Register::THIS))?)
    }
}

impl Step for op::GetSuper {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (object, key) = (vm.to_object(frame.get(self.object))?, vm.to_key(frame.get(self.key))?);
        frame.finish(self.dst, vm.get_for(object, key, frame.get(Register::THIS))?)
    }
}

impl Step for op::SetSuper {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (object, key) = (vm.to_object(frame.get(self.object))?, vm.to_key(frame.get(self.key))?);
        vm.set_for(object, key, frame.get(self.src), frame.get(Register::THIS), frame.code().strict)?;
        Ok(Flow::Next)
    }
}

impl Step for op::ConstructSuper {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let (back, window) = (frame.resume(self, self.window.0), frame.window(self.window));
        try_construct(vm, back, window, self.count.into(), frame.new_target())
            .map_or(Flow::Miss, |flow| self.site.confirm(flow))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (back, window) = (frame.resume(self, self.window.0), frame.window(self.window));
        vm.start_construct(back, window, self.count.into(), frame.new_target())
    }
}

impl Step for op::ConstructParent {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (back, window, count) =
            (frame.resume(self, self.window.0), frame.window(self.window), frame.argument_count());
        if !vm.stack.has_room(window, (2 + count as usize) * 8) {
            return Err(vm.stack_overflow());
        }
        // The window may overlap the arguments.
        (2..2 + count as usize).rev().for_each(|index| window.put(index, frame.at(index)));
        window.set(Register::CALLEE, vm.parent_of(frame.get(Register::CALLEE)));
        construct_with(vm, back, window, count, frame.new_target())
    }
}

impl Step for op::BindThis {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        frame.give(Register::THIS, (frame.get(Register::THIS) == Value::EMPTY).then(|| frame.get(self.src)))
    }

    fn slow(&self, _: Frame, vm: &mut Vm) -> JsResult<Flow> {
        Err(vm.error(ErrorKind::Reference, "Super constructor may only be called once"))
    }
}

impl Step for op::ReturnDerived {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        let result = frame.get(self.src);
        let result = if result.is_undefined() { frame.get(Register::THIS) } else { result };
        result.as_object().map_or(Flow::Miss, |_| frame.back().with(result))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        if matches!(frame.get(self.src), Value::UNDEFINED | Value::EMPTY) {
            vm.error(
                ErrorKind::Reference,
                "Must call super constructor before returning from derived constructor",
            );
        } else {
            vm.type_error("Derived constructors may only return an object or undefined");
        }
        let (pc, frame) = vm.unwind(frame, None);
        Ok(Flow::Go(pc, frame))
    }
}
