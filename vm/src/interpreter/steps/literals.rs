//! Making objects, arrays, closures and `arguments`.

use hidden_class_bytecode::{Member, Register};
use hidden_class_heap::{Attributes, Key, Value};
use hidden_class_shapes::{ShapeId, Slot};

use crate::exception::JsResult;
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::{Frame, Scope};
use crate::interpreter::op;
use crate::object::{Descriptor, SizedBy};
use crate::vm::Vm;

impl Step for op::NewObject {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let values = frame.up(self.first.0.into());
        let object =
            vm.heap.try_plain(self.site.header.get(), self.site.count as usize, |slot| values.at(slot));
        frame.give(self.dst, object.map(Value::from))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (site, code, values) = (&self.site, frame.code(), frame.up(self.first.0.into()));
        if site.shape.get() == ShapeId::NONE {
            let names = code.function().name_lists[site.keys.0 as usize].iter();
            let keys: Vec<Key> = names.map(|&name| code.unit.key(&mut vm.heap, name)).collect();
            let properties = keys.iter().map(|key| (key, Attributes::PLAIN));
            let Ok(shape) = vm.heap.model.with_added(vm.realm.empty_object, properties) else {
                // The shape table is at its budget.
                let object = vm.new_object(keys.len());
                keys.iter()
                    .enumerate()
                    .for_each(|(at, &key)| vm.add_property(object, key, values.at(at), Attributes::PLAIN));
                return frame.finish(self.dst, object);
            };
            site.shape.set(shape);
            code.shapes.borrow_mut().push(shape);
        }
        let (mut header, address) = (site.header.get(), std::ptr::from_ref(self).addr());
        let object =
            vm.new_sized(SizedBy::Literal(address), &mut header, site.shape.get(), site.count as usize);
        site.header.set(header);
        (0..site.count).for_each(|slot| object.set_slot(&mut vm.heap, Slot(slot), values.at(slot as usize)));
        frame.finish(self.dst, object)
    }
}

impl Step for op::DefineMember {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (object, key) = (vm.to_object(frame.get(self.object))?, vm.to_key(frame.get(self.key))?);
        let value = frame.get(self.src);
        let accessor = Descriptor {
            enumerable: Some(self.enumerable),
            configurable: Some(true),
            ..Descriptor::default()
        };
        let data = Descriptor { value: Some(value), writable: Some(true), ..accessor };
        let (descriptor, prefix) = match self.member {
            Member::Value if self.enumerable => {
                return vm.create_property(object, key, value).map(|()| Flow::Next);
            }
            Member::Value => (data, None),
            Member::Method => (data, Some("")),
            Member::Getter => (Descriptor { get: Some(value), ..accessor }, Some("get ")),
            Member::Setter => (Descriptor { set: Some(value), ..accessor }, Some("set ")),
        };
        if let (Some(prefix), Some(function)) = (prefix, value.as_object()) {
            // A class may have given itself a static member of that name.
            let current = vm.own_property(function, vm.names.name).map(|property| property.value);
            if current.is_some_and(|name| name.as_string().is_some()) {
                let (prefix, name) = (vm.text(prefix), vm.function_name(key)?);
                let name = Descriptor::data(vm.concat(prefix, name)?.into(), Attributes::CONFIGURABLE);
                vm.define_property(function, vm.names.name, &name)?;
            }
        }
        vm.define_property(object, key, &descriptor).map(|()| Flow::Next)
    }
}

impl Step for op::InitPrototype {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (object, prototype) = (vm.to_object(frame.get(self.object))?, frame.get(self.src));
        if prototype == Value::NULL || prototype.as_object().is_some() {
            vm.set_prototype(object, prototype.as_object())?;
        }
        Ok(Flow::Next)
    }
}

impl Step for op::NewArray {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let values = frame.up(self.first.0.into());
        let elements = match self.count {
            0 => Some(vm.realm.no_elements),
            count => vm.heap.try_values(count.into(), |index| values.at(index)),
        };
        let fields = elements.map(|elements| [elements.into(), Value::int(self.count.into())]);
        let array = fields.and_then(|fields| vm.heap.try_object(vm.realm.array, Value::UNDEFINED, fields));
        frame.give(self.dst, array.map(Value::from))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        frame.finish(
            self.dst,
            frame.up(self.first.0.into()).with_registers(self.count.into(), |values| vm.new_array(values)),
        )
    }
}

impl Step for op::AppendElements {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (array, values) = (vm.to_object(frame.get(self.array))?, frame.up(self.first.0.into()));
        (0..self.count.into()).for_each(|index| vm.push(array, values.at(index)));
        Ok(Flow::Next)
    }
}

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

/// What a lazy `arguments` object keeps in its slot.
#[inline(always)]
fn exposed_callee(frame: Frame) -> Value {
    if frame.code().strict { Value::UNDEFINED } else { frame.get(Register::CALLEE) }
}

impl Step for op::NewArguments {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let count = frame.argument_count();
        let fields = vm
            .heap
            .try_values(count, |index| frame.at(2 + index))
            .map(|list| [list.into(), Value::int(count as i32)]);
        let arguments =
            fields.and_then(|fields| vm.heap.try_object(vm.realm.arguments, exposed_callee(frame), fields));
        frame.give(self.dst, arguments.map(Value::from))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let count = frame.argument_count();
        let fields = [vm.heap.values(count, |index| frame.at(2 + index)).into(), count.into()];
        frame.finish(self.dst, vm.heap.object(vm.realm.arguments, exposed_callee(frame), fields))
    }
}

impl Step for op::MapArgument {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let arguments = vm.to_object(frame.get(self.arguments))?;
        vm.map_argument(arguments, self.index.into(), frame.get(self.scope), Scope::position(self.variable));
        Ok(Flow::Next)
    }
}
