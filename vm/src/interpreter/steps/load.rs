//! Reading named properties.

use hidden_class_bytecode::Register;
use hidden_class_heap::{Js, Object, Value};
use hidden_class_ic::{Load, LoadSite, Tier};
use hidden_class_shapes::ShapeId;

use super::{ByEntry, ByList, ByProbe, ByTable, ByWord};
use crate::exception::JsResult;
use crate::interpreter::dispatch::{Flow, Form, Pc, Step};
use crate::interpreter::forms::FormId;
use crate::interpreter::frame::{Frame, Return};
use crate::interpreter::op;
use crate::interpreter::operand::Cache;
use crate::object::{GETTER, accessor, data, is_map, quick_length};
use crate::vm::Vm;

/// An instruction that reads `object.name`.
pub(in crate::interpreter) trait Reads: Step {
    /// Its forms: by word, entry, table, list and probe.
    const FORMS: [FormId; 5];
    /// Its form for instances of value classes.
    const BY_INSTANCE: FormId;
    /// Whether the register after the result gets the object.
    const PASSES_THIS: bool = false;

    /// The result's register, the object's, and the site.
    fn parts(&self) -> (Register, Register, &Cache<LoadSite<Js>>);
}

macro_rules! reads {
    ($name:ident, [$($form:ident),*], $by_instance:ident, $passes_this:expr) => {
        impl Reads for op::$name {
            const FORMS: [FormId; 5] = [$(FormId::$form),*];
            const BY_INSTANCE: FormId = FormId::$by_instance;
            const PASSES_THIS: bool = $passes_this;

            #[inline(always)]
            fn parts(&self) -> (Register, Register, &Cache<LoadSite<Js>>) {
                (self.dst, self.object, &self.site)
            }
        }
    };
}

reads!(
    GetField,
    [GetFieldWord, GetFieldEntry, GetFieldTable, GetFieldList, GetFieldProbe],
    GetFieldInstance,
    false
);
reads!(
    GetMethod,
    [GetMethodWord, GetMethodEntry, GetMethodProbe, GetMethodProbe, GetMethodProbe],
    GetMethodInstance,
    true
);
reads!(GetLength, [GetLength, GetLength, GetLength, GetLength, GetLength], GetLength, false);

#[inline(always)]
pub(super) fn deliver<Op: Reads>(frame: Frame, dst: Register, receiver: Value, value: Option<Value>) -> Flow {
    if Op::PASSES_THIS && value.is_some() {
        frame.put(usize::from(dst.0) + 1, receiver);
    }
    frame.give(dst, value)
}

/// Starts the call of the getter of a pair.
#[inline(always)]
pub(super) fn enter_getter(vm: &Vm, back: Return, pair: Option<Value>, receiver: Value) -> Option<Flow> {
    let window = back.frame.spare_window();
    window.set(Register::CALLEE, accessor(pair?, GETTER)?);
    window.set(Register::THIS, receiver);
    Some(vm.try_call(back, window, 0))
}

/// A fast path that reads an object through one tier of the site.
#[inline(always)]
fn narrow<Op: Reads>(
    op: &Op,
    frame: Frame,
    read: impl FnOnce(&LoadSite<Js>, Object) -> Option<Value>,
) -> Flow {
    let (dst, object, site) = op.parts();
    let receiver = frame.get(object);
    let Some(object) = receiver.as_object() else { return Flow::Miss };
    deliver::<Op>(
        frame,
        dst,
        receiver,
        site.with(
            #[inline(always)]
            |site| read(site, object),
        ),
    )
}

impl<Op: Reads> Form for ByWord<Op> {
    type Op = Op;

    #[inline(always)]
    fn run(op: &Op, frame: Frame, _: &mut Vm) -> Flow {
        narrow(op, frame, |site, object| {
            object.try_slot(site.word(object.shape(), object.header().capacity())?)
        })
    }
}

impl<Op: Reads> Form for ByEntry<Op> {
    type Op = Op;

    #[inline(always)]
    fn run(op: &Op, frame: Frame, _: &mut Vm) -> Flow {
        narrow(op, frame, |site, object| match site.entry(object.shape())? {
            Load::Inherited(holder, slot) => holder.try_slot(slot),
            Load::Own(slot) => object.try_slot(slot),
            Load::Absent if !Op::PASSES_THIS => Some(Value::UNDEFINED),
            _ => None,
        })
    }
}

/// Own or inherited data that the site has an answer for.
#[inline(always)]
pub(in crate::interpreter) fn present(site: &LoadSite<Js>, object: Object) -> Option<Value> {
    let probe = site.probe(object.shape());
    match probe.slot(u8::MAX) {
        Some(slot) => object.try_slot(slot),
        None => site.inherited(object.shape(), probe).and_then(|(holder, slot)| holder.try_slot(slot)),
    }
}

impl<Op: Reads> Form for ByTable<Op> {
    type Op = Op;

    #[inline(always)]
    fn run(op: &Op, frame: Frame, _: &mut Vm) -> Flow {
        narrow(
            op,
            frame,
            #[inline(always)]
            |site, object| object.try_slot(site.table_word(object.shape(), object.header().capacity())?),
        )
    }
}

impl<Op: Reads> Form for ByList<Op> {
    type Op = Op;

    #[inline(always)]
    fn run(op: &Op, frame: Frame, _: &mut Vm) -> Flow {
        narrow(op, frame, |site, object| object.try_slot(site.word(object.shape(), u8::MAX)?))
    }
}

impl<Op: Reads> Form for ByProbe<Op> {
    type Op = Op;

    #[inline(always)]
    #[expect(clippy::redundant_closure, reason = "the call of a function item may stay out of line")]
    fn run(op: &Op, frame: Frame, _: &mut Vm) -> Flow {
        narrow(
            op,
            frame,
            #[inline(always)]
            |site, object| present(site, object),
        )
    }
}

/// Every case that the site has an answer for, getters and the methods of strings included.
#[inline(always)]
fn cached<Op: Reads>(op: &Op, frame: Frame, vm: &mut Vm) -> Option<Flow> {
    let (_, object, site) = op.parts();
    let receiver = frame.get(object);
    let object = match receiver.as_object() {
        Some(object) => object,
        None => receiver
            .as_string()
            .filter(|_| site.key() != vm.names.length)
            .map(|_| vm.realm.string_prototype)?,
    };
    inherited(op, frame, vm, receiver, object, object.shape())
}

/// Like [`cached`], for a look-up that starts at `object`, whose shape is given.
#[inline(always)]
pub(super) fn inherited<Op: Reads>(
    op: &Op,
    frame: Frame,
    vm: &Vm,
    receiver: Value,
    object: Object,
    shape: ShapeId,
) -> Option<Flow> {
    let (dst, _, site) = op.parts();
    match site.with(
        #[inline(always)]
        |site| site.get(shape),
    )? {
        Load::Accessor(holder, slot) if !Op::PASSES_THIS => {
            enter_getter(vm, frame.resume(op, dst.0), holder.unwrap_or(object).try_slot(slot), receiver)
        }
        answer => Some(deliver::<Op>(frame, dst, receiver, data(answer, object))),
    }
}

/// The form for a site that has just found a value, which may be elsewhere than in the object's own cell.
fn next_form<Op: Reads>(old: FormId, tier: Tier, is_elsewhere: bool) -> FormId {
    let [word, entry, table, list, probe] = Op::FORMS;
    match (tier, is_elsewhere || [entry, list, probe].contains(&old)) {
        (Tier::Word, false) => word,
        (Tier::Word, true) => list,
        (Tier::Entry, _) => entry,
        (Tier::Table, false) => table,
        (Tier::Table, true) => probe,
    }
}

#[inline(always)]
fn in_full<Op: Reads>(op: &Op, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
    let (dst, object, site) = op.parts();
    let (receiver, key) = (frame.get(object), site.key());
    if let Some(length) = vm.string_property(receiver, key) {
        return Ok(deliver::<Op>(frame, dst, receiver, Some(length)));
    }
    let object = vm.holder_for(receiver, key, "read")?;
    if vm.skips_site(object) {
        return Ok(deliver::<Op>(frame, dst, receiver, Some(vm.get_for(object, key, receiver)?)));
    }
    vm.wake_for(object, key);
    if is_map(object) {
        vm.heap.edit(object, |model, slots| model.share_if_settled(slots));
    }
    // A number's methods and a native getter come here each time, with nothing to learn.
    let is_new = !is_map(object) && site.with(|site| site.get(object.shape())).is_none();
    let (before, answer) = (site.tier(), site.lookup(vm, object.shape()));
    let is_elsewhere = match answer.filter(|_| is_new) {
        Some(Load::Own(_)) => object.header().capacity() == 0,
        answer => matches!(answer, Some(Load::Inherited(..))),
    };
    if receiver.as_instance().is_some() {
        frame.code().specialise(Pc::of(op), |_| Op::BY_INSTANCE);
    } else if is_elsewhere || site.tier() != before {
        frame.code().specialise(Pc::of(op), |old| next_form::<Op>(old, site.tier(), is_elsewhere));
    }
    Ok(deliver::<Op>(frame, dst, receiver, Some(vm.finish_load(answer, object, key, receiver)?)))
}

macro_rules! general {
    ($($name:ident)*) => {$(
        impl Step for op::$name {
            #[inline(always)]
            fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
                cached(self, frame, vm).unwrap_or(Flow::Miss)
            }

            fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
                in_full(self, frame, vm)
            }
        }
    )*};
}

general!(GetField GetMethod);

/// The length of an array or a string.
#[inline(always)]
fn length(value: Value) -> Option<Value> {
    let length = value.as_object().map_or_else(|| Some(value.as_string()?.len() as u32), quick_length)?;
    i32::try_from(length).ok().map(Value::int)
}

impl Step for op::GetLength {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        match length(frame.get(self.object)) {
            None => narrow(self, frame, |site, object| {
                object.try_slot(site.word(object.shape(), object.header().capacity())?)
            }),
            length => frame.give(self.dst, length),
        }
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        in_full(self, frame, vm)
    }
}

impl Step for op::HasField {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        let answer = frame
            .get(self.object)
            .as_object()
            .and_then(|object| self.site.with(|site| site.get(object.shape())));
        frame.give(self.dst, answer.map(|answer| (!matches!(answer, Load::Absent)).into()))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let object = searched(vm, frame.get(self.object))?;
        vm.wake_for(object, self.site.key());
        let answer = self.site.lookup(vm, object.shape());
        frame.finish(self.dst, vm.finish_has(answer, object, self.site.key())?)
    }
}

/// The right operand of `in`.
pub(super) fn searched(vm: &mut Vm, value: Value) -> JsResult<Object> {
    value.as_object().ok_or_else(|| {
        let value = vm.show(value);
        vm.type_error(format_args!("Cannot use 'in' operator to search in {value}"))
    })
}
