//! Making objects and arrays.

use hidden_class_bytecode::Member;
use hidden_class_heap::{Attributes, Key, Object, Str, Value};
use hidden_class_ic::Manner;
use hidden_class_shapes::{ShapeId, Slot};
use smallvec::SmallVec;

use super::next_if;
use crate::exception::JsResult;
use crate::interpreter::Code;
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::object::{DEFAULT_CAPACITY, Descriptor, SizedBy};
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
            let names = code.body().name_lists[site.keys.0 as usize].iter();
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

/// Whether the compiler has given a function the name that it is to have under a key.
fn is_named(function: Object, prefix: &str, key: Key) -> bool {
    let code = Code::of(function).filter(|_| function.is_lazy());
    code.zip(key.as_string().and_then(Str::as_flat)).is_some_and(|(code, key)| {
        code.unit.units(code.function().name).iter().eq(prefix.encode_utf16().chain(key.units().iter()))
    })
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
        if let Some((prefix, function)) = prefix.zip(value.as_object())
            && !is_named(function, prefix, key)
        {
            let (prefix, name) = (vm.text(prefix), vm.function_name(key)?);
            let name = Descriptor::data(vm.concat(prefix, name)?.into(), Attributes::CONFIGURABLE);
            vm.define_property(function, vm.names.name, &name)?;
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

impl Step for op::CopyProperties {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let objects = frame.get(self.object).as_object().zip(frame.get(self.src).as_object());
        next_if(objects.is_some_and(|(target, source)| vm.quick_copy(target, source, Manner::Define)))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let object = vm.to_object(frame.get(self.object))?;
        vm.copy_data_properties(object, frame.get(self.src), &[]).map(|()| Flow::Next)
    }
}

impl Step for op::NewRestObject {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (source, keys) = (frame.get(self.src), frame.up(self.first.0.into()));
        require_coercible(vm, source)?;
        // They are primitives, so nothing runs. Putting them back keeps them alive.
        let mut excluded = SmallVec::<[_; 8]>::new();
        for index in 0..self.count.into() {
            let key = vm.to_key(keys.at(index))?;
            keys.put(index, key.stored());
            excluded.push(key);
        }
        let rest = vm.new_object(DEFAULT_CAPACITY.into());
        vm.copy_data_properties(rest, source, &excluded)?;
        frame.finish(self.dst, rest)
    }
}

fn require_coercible(vm: &mut Vm, value: Value) -> JsResult<()> {
    if !value.is_nullish() {
        return Ok(());
    }
    let shown = vm.show(value);
    Err(vm.type_error(format_args!("Cannot destructure {shown}")))
}

impl Step for op::CheckCoercible {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        next_if(!frame.get(self.src).is_nullish())
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        require_coercible(vm, frame.get(self.src)).map(|()| Flow::Next)
    }
}
