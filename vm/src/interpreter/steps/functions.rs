//! Making closures, `arguments` and rest parameters.

use hidden_class_bytecode::{FunctionKind, Register};
use hidden_class_heap::{Kind, Value};

use crate::exception::JsResult;
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::{Frame, Scope};
use crate::interpreter::op;
use crate::vm::Vm;

impl Step for op::NewClosure {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let fields = [self.function.into(), frame.get(self.scope)];
        frame.give(self.dst, vm.heap.try_object(vm.realm.closure, Value::UNDEFINED, fields).map(Value::from))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let fields = [self.function.into(), frame.get(self.scope)];
        frame.finish(self.dst, vm.heap.object(vm.realm.closure, Value::UNDEFINED, fields))
    }
}

impl Step for op::NewResumable {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let header =
            vm.coroutines.closures[usize::from(self.function.function().kind == FunctionKind::Async)];
        frame.finish(
            self.dst,
            vm.heap.object(header, Value::UNDEFINED, [self.function.into(), frame.get(self.scope)]),
        )
    }
}

impl op::NewArguments {
    /// What a lazy `arguments` object keeps in its slot.
    #[inline(always)]
    fn exposed_callee(&self, frame: Frame) -> Value {
        if self.callee { frame.get(Register::CALLEE) } else { Value::UNDEFINED }
    }
}

impl Step for op::NewArguments {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let count = frame.argument_count();
        let fields = vm
            .heap
            .try_values(count, |index| frame.at(2 + index))
            .map(|list| [list.into(), Value::int(count as i32)]);
        let arguments = fields
            .and_then(|fields| vm.heap.try_object(vm.realm.arguments, self.exposed_callee(frame), fields));
        frame.give(self.dst, arguments.map(Value::from))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let count = frame.argument_count();
        let fields = [vm.heap.values(count, |index| frame.at(2 + index)).into(), count.into()];
        frame.finish(self.dst, vm.heap.object(vm.realm.arguments, self.exposed_callee(frame), fields))
    }
}

impl Step for op::MapArgument {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let arguments = vm.to_object(frame.get(self.arguments))?;
        if arguments.kind() != Kind::Arguments || !vm.is_extensible(arguments) {
            return Err(
                vm.invalid_bytecode("a parameter is mapped to something that is no new arguments object")
            );
        }
        vm.map_argument(arguments, self.index.into(), frame.get(self.scope), Scope::position(self.variable));
        Ok(Flow::Next)
    }
}

impl Step for op::NewRest {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let named = frame.code().parameters;
        let count = frame.argument_count().saturating_sub(named);
        let list = vm.heap.try_values(count, |index| frame.at(2 + named as usize + index));
        let array = list.and_then(|list| {
            vm.heap.try_object(vm.realm.array, Value::UNDEFINED, [list.into(), count.into()])
        });
        frame.give(self.dst, array.map(Value::from))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let named = frame.code().parameters;
        let count = frame.argument_count().saturating_sub(named);
        frame.finish(
            self.dst,
            frame.up(2 + named as usize).with_registers(count as usize, |values| vm.new_array(values)),
        )
    }
}

impl Step for op::CopyRest {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let all = vm.to_object(frame.get(self.arguments))?.elements().unwrap_or(vm.realm.no_elements);
        let rest: Vec<_> = all.iter().skip(frame.code().parameters as usize).collect();
        frame.finish(self.dst, vm.new_array(&rest))
    }
}
