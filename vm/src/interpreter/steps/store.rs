//! Assigning, defining and deleting named properties.

use hidden_class_bytecode::Register;
use hidden_class_heap::{Js, Object, Value};
use hidden_class_ic::{Define, Delete, Store, StoreSite, Tier};

use super::{ByEntry, ByTable, ByWord, next_if};
use crate::exception::JsResult;
use crate::interpreter::dispatch::{Flow, Form, Pc, Step};
use crate::interpreter::forms::FormId;
use crate::interpreter::frame::{Frame, Return};
use crate::interpreter::op;
use crate::object::{SETTER, accessor};
use crate::vm::Vm;

/// Acts on an answer, unless that takes a call.
#[inline(always)]
pub(super) fn try_store(answer: Store<Object>, object: Object, value: Value) -> bool {
    match answer {
        Store::Own(slot) => object.try_set_slot(slot, value),
        Store::Add(slot, shape) => object.try_add(slot, value, shape),
        _ => false,
    }
}

/// Like `try_store`.
#[inline(always)]
pub(super) fn try_delete(answer: Option<Delete>, object: Object) -> bool {
    match answer {
        Some(Delete::Shift { slot, last, shape }) => object.try_shift(slot, last, shape),
        answer => matches!(answer, Some(Delete::Absent)),
    }
}

impl op::SetField {
    /// A fast path that writes an object through one tier of the site.
    #[inline(always)]
    fn narrow(
        &self,
        frame: Frame,
        write: impl FnOnce(&StoreSite<Js>, Object, Value) -> Option<bool>,
    ) -> Flow {
        let object = frame.get(self.object).as_object();
        next_if(
            object.and_then(|object| self.site.with(|site| write(site, object, frame.get(self.src))))
                == Some(true),
        )
    }
}

impl Form for ByWord<op::SetField> {
    type Op = op::SetField;

    #[inline(always)]
    fn run(op: &op::SetField, frame: Frame, _: &mut Vm) -> Flow {
        op.narrow(frame, |site, object, value| {
            Some(object.try_set_slot(site.word(object.shape(), object.header().capacity())?, value))
        })
    }
}

impl Form for ByEntry<op::SetField> {
    type Op = op::SetField;

    #[inline(always)]
    fn run(op: &op::SetField, frame: Frame, _: &mut Vm) -> Flow {
        op.narrow(frame, |site, object, value| match site.entry(object.shape())? {
            Store::Add(slot, shape) if slot.0 < object.header().capacity().into() => {
                Some(object.try_add(slot, value, shape))
            }
            _ => None,
        })
    }
}

impl Form for ByTable<op::SetField> {
    type Op = op::SetField;

    #[inline(always)]
    fn run(op: &op::SetField, frame: Frame, _: &mut Vm) -> Flow {
        op.narrow(frame, |site, object, value| {
            Some(object.try_set_slot(site.table_word(object.shape(), object.header().capacity())?, value))
        })
    }
}

impl Step for op::SetField {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let (receiver, value) = (frame.get(self.object), frame.get(self.src));
        let Some(object) = receiver.as_object() else { return Flow::Miss };
        match self.site.with(|site| site.get(object.shape())) {
            Some(Store::Accessor(holder, slot)) => {
                let setter = holder.unwrap_or(object).try_slot(slot).and_then(|pair| accessor(pair, SETTER));
                let window = frame.spare_window();
                window.set(Register::CALLEE, setter.unwrap_or(Value::UNDEFINED));
                window.set(Register::THIS, receiver);
                window.set(Register::FIRST_PARAMETER, value);
                // The result goes just above the frame's registers, where nothing reads it.
                vm.try_call(Return { pc: Pc::after(self), frame, dst: frame.code().registers }, window, 1)
            }
            answer => next_if(answer.is_some_and(|answer| try_store(answer, object, value))),
        }
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (target, key, value) = (frame.get(self.object), self.site.key(), frame.get(self.src));
        let Some(object) = target.as_object().filter(|&object| !vm.skips_site(object)) else {
            return vm.set_value(target, key, value, frame.code().strict).map(|()| Flow::Next);
        };
        vm.wake(object);
        let (before, answer) = (self.site.tier(), self.site.lookup(vm, object.shape()));
        if self.site.tier() != before {
            frame.code().specialise(Pc::of(self), |_| match self.site.tier() {
                Tier::Word => FormId::SetFieldWord,
                Tier::Entry => FormId::SetFieldEntry,
                Tier::Table => FormId::SetFieldTable,
            });
        }
        vm.finish_store(answer, object, key, value, frame.code().strict).map(|()| Flow::Next)
    }
}

impl Step for op::DefineField {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        next_if(frame.get(self.object).as_object().is_some_and(|object| {
            let answer = self.site.with(|site| site.get(object.shape()));
            matches!(answer, Some(Define::Add(slot, shape)) if object.try_add(slot, frame.get(self.src), shape))
        }))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let object = vm.to_object(frame.get(self.object))?;
        vm.wake(object);
        let answer = self.site.lookup(vm, object.shape());
        vm.finish_define(answer, object, self.site.key(), frame.get(self.src)).map(|()| Flow::Next)
    }
}

impl Step for op::DeleteField {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        let Some(object) = frame.get(self.object).as_object() else { return Flow::Miss };
        let done = try_delete(self.site.with(|site| site.get(object.shape())), object);
        frame.give(self.dst, done.then_some(Value::TRUE))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let object = vm.to_object(frame.get(self.object))?;
        vm.wake(object);
        let answer = self.site.lookup(vm, object.shape());
        frame.finish(self.dst, vm.finish_delete(answer, object, self.site.key(), frame.code().strict)?)
    }
}
