//! Private names, which are keys in the shape.
//!
//! A site takes the key of the class that first runs it. Each evaluation of a class has keys of its own,
//! so later ones go through their key's shared table.

use hidden_class_heap::{Attributes, Key, Object, Origin, Value};
use hidden_class_ic::{Define, Site};
use hidden_class_shapes::Slot;

use super::load::searched;
use super::next_if;
use crate::exception::{JsResult, Thrown};
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::interpreter::operand::PrivateSite;
use crate::object::{OWN_SHAPE, answered};
use crate::vm::Vm;

impl PrivateSite {
    #[inline(always)]
    fn cached(&self, vm: &Vm, object: Value, key: Value) -> Option<(Object, Define)> {
        let object = object.as_object()?;
        let answer = match self.site.key().stored() == key {
            true => self.site.with(
                #[inline(always)]
                |site| site.get(object.shape()),
            ),
            false => vm.heap.model.cached(&key.as_symbol()?.into(), object.shape()),
        };
        Some((object, answer?))
    }

    #[inline(always)]
    fn cached_slot(&self, vm: &mut Vm, object: Value, key: Value) -> Option<(Object, Slot)> {
        let object = object.as_object()?;
        if self.site.key().stored() != key {
            std::hint::cold_path();
            return Some((object, vm.quick_private(object, key)?));
        }
        let slot = self.site.with(
            #[inline(always)]
            |site| match site.probe(object.shape()).slot(u8::MAX) {
                None if let Some(Define::Own(slot)) = site.entry(object.shape()) => Some(slot),
                slot => slot,
            },
        );
        Some((object, slot?))
    }

    fn lookup(&self, frame: Frame, vm: &mut Vm, object: Object, key: Value) -> JsResult<Define> {
        let key = key.as_symbol().map(Key::from).filter(|key| key.is_private());
        let key = key.ok_or_else(|| vm.invalid_bytecode("a private name is something else"))?;
        vm.wake(object);
        if self.site.key() == self.name {
            frame.code().keep(key.stored());
            self.site.with(|site| *site = Site::new(key));
        }
        let answer = match self.site.key() == key {
            true => self.site.lookup(vm, object.shape()),
            false => answered(vm.heap.model.lookup_key(&key, object.shape())),
        };
        // A proxy holds private members itself, and has no say in them.
        Ok(answer.unwrap_or(Define::Insert))
    }

    /// Where the member is, or a `TypeError`.
    fn find(&self, frame: Frame, vm: &mut Vm, object: Value, key: Value) -> JsResult<(Object, Slot)> {
        let answer = object.as_object().map(|object| self.lookup(frame, vm, object, key)).transpose()?;
        match object.as_object().zip(answer) {
            Some((object, Define::Own(slot))) => Ok((object, slot)),
            _ => Err(self.refuse(vm, object, "does not have")),
        }
    }

    #[cold]
    fn refuse(&self, vm: &mut Vm, object: Value, complaint: &str) -> Thrown {
        let (shown, name) = (vm.show(object), vm.show_key(self.name));
        vm.type_error(format_args!("{shown} {complaint} the private member {name}"))
    }
}

impl Step for op::NewPrivateName {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        frame.finish(self.dst, vm.heap.symbol(self.name.as_string(), Origin::Private))
    }
}

impl Step for op::GetPrivate {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let place = self.site.cached_slot(vm, frame.get(self.object), frame.get(self.key));
        frame.give(self.dst, place.and_then(|(object, slot)| object.try_slot(slot)))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (object, slot) = self.site.find(frame, vm, frame.get(self.object), frame.get(self.key))?;
        frame.finish(self.dst, object.slot(slot))
    }
}

impl Step for op::SetPrivate {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let place = self.site.cached_slot(vm, frame.get(self.object), frame.get(self.key));
        next_if(place.is_some_and(|(object, slot)| object.try_set_slot(slot, frame.get(self.src))))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (object, slot) = self.site.find(frame, vm, frame.get(self.object), frame.get(self.key))?;
        object.set_slot(&mut vm.heap, slot, frame.get(self.src));
        Ok(Flow::Next)
    }
}

impl Step for op::CheckPrivate {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        next_if(self.site.cached_slot(vm, frame.get(self.object), frame.get(self.key)).is_some())
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        self.site.find(frame, vm, frame.get(self.object), frame.get(self.key)).map(|_| Flow::Next)
    }
}

impl Step for op::HasPrivate {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let answer = self.site.cached(vm, frame.get(self.object), frame.get(self.key));
        frame.give(self.dst, answer.map(|(_, answer)| matches!(answer, Define::Own(_)).into()))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let object = searched(vm, frame.get(self.object))?;
        frame.finish(
            self.dst,
            matches!(self.site.lookup(frame, vm, object, frame.get(self.key))?, Define::Own(_)),
        )
    }
}

impl Step for op::DefinePrivate {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let answer = self.site.cached(vm, frame.get(self.object), frame.get(self.key));
        next_if(
            matches!(answer, Some((object, Define::Add(slot, shape))) if object.try_add(slot, frame.get(self.src), shape)),
        )
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (object, key) = (vm.to_object(frame.get(self.object))?, frame.get(self.key));
        match self.site.lookup(frame, vm, object, key)? {
            Define::Own(_) | Define::Conflict(_) => Err(self.site.refuse(vm, object.into(), "already has")),
            Define::NotExtensible => {
                let (name, value) = (Key::from_stored(key), frame.get(self.src));
                let added = vm
                    .heap
                    .edit(object, |model, slots| model.add_to_closed(slots, name, Attributes::PLAIN, value));
                added.expect(OWN_SHAPE);
                Ok(Flow::Next)
            }
            answer => vm
                .finish_define(Some(answer), object, Key::from_stored(key), frame.get(self.src))
                .map(|()| Flow::Next),
        }
    }
}
