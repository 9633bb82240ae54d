//! The VM as compiled code knows it: the functions that it calls, and the fields that it reads.

#![allow(unsafe_code)]

use std::mem::offset_of;
use std::ptr::from_mut;

use hidden_class_heap::{Js, Key, Value};
use hidden_class_ic::{Load, LoadSite, Rows};
use hidden_class_jit::{CodeLayout, Helpers, KEYED_ENTRIES, Runtime, keyed_place};
use hidden_class_shapes::ShapeId;

use super::KeyedPair;
use super::native::leave;
use super::runs::find_row;
use crate::Jit;
use crate::interpreter::frame::Frame;
use crate::interpreter::operand::Cache;
use crate::interpreter::{Code, steps};
use crate::vm::Vm;

extern "C" fn refill(vm: &mut Vm, top: Frame, words: usize) {
    let floor = vm.stack.floor;
    (vm.stack.current, vm.stack.floor) = (None, floor.max(top));
    if vm.safepoint().is_ok() {
        vm.heap.refill(words);
    }
    vm.stack.floor = floor;
}

/// # Safety
/// As for `Heap::remember`.
unsafe extern "C" fn remember(vm: &mut Vm, cell: usize, address: usize) {
    // SAFETY: by the contract.
    unsafe { vm.heap.remember(cell, address) }
}

extern "C" fn pad(_: &mut Vm, window: Frame, count: usize) -> Value {
    (count..window.code().parameters as usize).for_each(|missing| window.put(2 + missing, Value::UNDEFINED));
    Value::UNDEFINED
}

extern "C" fn load(_: &mut Vm, site: &Cache<LoadSite<Js>>, receiver: Value) -> Value {
    let Some(object) = receiver.as_object() else { return Value::EMPTY };
    let found = site.with(
        #[inline(always)]
        |site| steps::present(site, object).or_else(|| steps::data(site.get(object.shape())?, object)),
    );
    found.unwrap_or(Value::EMPTY)
}

extern "C" fn row(vm: &mut Vm, rows: &Rows<Js>, shape: u64) {
    vm.jit.result = find_row(&mut vm.heap.model, rows, ShapeId::from_bits(shape));
}

extern "C" fn load_keyed(vm: &mut Vm, object: Value, name: Value) -> Value {
    let mut data = |object: hidden_class_heap::Object, key: Key| {
        let (shape, answer) = (object.shape(), vm.heap.model.cached(&key, object.shape())?);
        // That is true for ever, and the shape keeps the key alive.
        if let (Load::Own(slot), false) = (answer, shape.is_dictionary()) {
            let pair = KeyedPair(shape.to_bits() | u64::from(u16::try_from(slot.0).ok()?), key.stored());
            vm.jit.keyed[keyed_place(shape.to_bits(), key.stored())] = pair;
        }
        steps::data(answer, object)
    };
    let found = object.as_object().zip(name.as_string().and_then(|name| name.key()));
    found.and_then(|(object, key)| data(object, key)).unwrap_or(Value::EMPTY)
}

extern "C" fn instance(vm: &mut Vm, new_target: Value, _: Value) -> Value {
    let made = new_target
        .as_object()
        .and_then(|target| vm.heap.try_plain(target.instances().0, 0, |_| Value::UNDEFINED));
    made.map_or(Value::EMPTY, Value::from)
}

extern "C" fn strict_equals(vm: &mut Vm, a: Value, b: Value) -> Value {
    crate::operators::quick_strict_equals(a, b).unwrap_or_else(|| vm.strict_equals(a, b)).into()
}

extern "C" fn is_truthy(_: &mut Vm, value: Value, _: Value) -> Value {
    value.is_truthy().into()
}

extern "C" fn remainder(_: &mut Vm, a: Value, b: Value) -> Value {
    steps::remainder(a, b)
}

extern "C" fn code_unit(vm: &mut Vm, string: Value, index: Value) -> Value {
    let (Some(string), Some(index)) = (string.as_string(), index.as_int()) else { return Value::EMPTY };
    let text = string.as_flat().unwrap_or_else(|| vm.heap.flatten(string));
    text.units().get(index.cast_unsigned() as usize).map_or(Value::NAN, |unit| Value::int(unit.into()))
}

pub(super) fn address<T>(pointer: *const T) -> u64 {
    pointer.expose_provenance() as u64
}

impl Vm {
    /// The VM is in a box, so these addresses last as long as it does.
    pub(super) fn runtime(&mut self) -> Runtime {
        self.jit.keyed.resize(KEYED_ENTRIES, KeyedPair(0, Value::EMPTY));
        macro_rules! helpers {
            ($($name:ident)*) => { Helpers { $($name: address($name as *const ()),)* } };
        }
        Runtime {
            stack_limit: address(&raw const self.stack.limit),
            native_floor: address(&raw const self.jit.native_floor),
            version: address(self.heap.model.assumptions_version()),
            thrown: address(&raw const self.jit.thrown),
            result: address(&raw const self.jit.result),
            interrupt: self.limits.interrupt.is_some().then(|| address(self.limits.switch())),
            countdown: (self.jit.mode == Jit::Stress).then(|| address(&raw mut self.jit.guards_to_pass)),
            runs: address(self.heap.runs()),
            indexed_arrays: address(&raw const self.indexed_array_prototypes),
            keyed: address(self.jit.keyed.as_ptr()),
            array: self.realm.array.to_bits(),
            closure: self.realm.closure.to_bits(),
            no_elements: self.realm.no_elements.into(),
            code: CodeLayout {
                native: offset_of!(Code, tiers.native) as i32,
                call_bytes: offset_of!(Code, call_bytes) as i32,
                parameters: offset_of!(Code, parameters) as i32,
            },
            helpers: helpers!(leave refill remember pad load row load_keyed instance strict_equals is_truthy remainder code_unit),
            vm: address(from_mut(self)),
        }
    }
}
