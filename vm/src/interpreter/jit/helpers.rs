//! The VM as compiled code knows it: the functions that it calls, and the fields that it reads.

#![allow(unsafe_code)]

use std::mem::offset_of;
use std::ptr::from_mut;

use hidden_class_heap::{Js, Value};
use hidden_class_ic::{AncestorSite, LoadSite, Rows};
use hidden_class_jit::{CodeLayout, Helpers, Runtime};
use hidden_class_shapes::ShapeId;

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
        |site| {
            steps::present(site, object).or_else(|| crate::object::data(site.get(object.shape())?, object))
        },
    );
    found.unwrap_or(Value::EMPTY)
}

extern "C" fn row(vm: &mut Vm, shape: u64, rows: &Rows<Js>) {
    vm.jit.result = find_row(&mut vm.heap.model, rows, ShapeId::from_bits(shape));
}

extern "C" fn load_keyed(vm: &mut Vm, object: Value, key: Value) -> Value {
    let key = interned(vm, key);
    object.as_object().map_or(Value::EMPTY, |object| vm.quick_load(object, key))
}

extern "C" fn has_keyed(vm: &mut Vm, object: Value, key: Value) -> Value {
    let key = interned(vm, key);
    object.as_object().map_or(Value::EMPTY, |object| vm.quick_has(object, key))
}

extern "C" fn has_own(vm: &mut Vm, object: Value, key: Value) -> Value {
    let key = interned(vm, key);
    object.as_object().and_then(|object| vm.quick_has_own(object, key)).map_or(Value::EMPTY, Value::from)
}

/// Interning allocates, so it is left to the step once a collection is due.
#[inline]
fn interned(vm: &mut Vm, key: Value) -> Value {
    match key.as_string().filter(|name| name.key().is_none() && vm.heap.collection_due().is_none()) {
        Some(name) => vm.heap.intern(name).stored(),
        None => key,
    }
}

extern "C" fn inherits(vm: &mut Vm, shape: u64, prototype: u64) {
    let [shape, prototype] = [shape, prototype].map(ShapeId::from_bits);
    vm.jit.result = vm.heap.model.inherits(&mut AncestorSite::new(), shape, prototype).map_or(2, u64::from);
}

extern "C" fn keys(vm: &mut Vm, object: Value, _: Value) -> Value {
    object
        .as_object()
        .and_then(|object| vm.fixed_keys(object).inspect(|&keys| vm.publish_keys(object, keys)))
        .map_or(Value::EMPTY, Value::from)
}

extern "C" fn parent(vm: &mut Vm, value: Value, _: Value) -> Value {
    vm.parent_of(value)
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

/// It allocates, so it is left to the step once a collection is due, and if a limit refuses it.
extern "C" fn concat(vm: &mut Vm, a: Value, b: Value) -> Value {
    let strings = a.as_string().zip(b.as_string()).filter(|_| vm.heap.collection_due().is_none());
    let strings = strings.filter(|(a, b)| vm.limit_passed_by(a.len() + b.len()).is_none());
    strings.and_then(|(a, b)| vm.heap.concat(a, b)).map_or(Value::EMPTY, Value::from)
}

extern "C" fn remainder(_: &mut Vm, a: Value, b: Value) -> Value {
    steps::remainder(a, b)
}

fn unit_at(vm: &mut Vm, string: Value, index: Value) -> Option<u16> {
    vm.heap.flatten(string.as_string()?).units().get(index.as_int()?.cast_unsigned() as usize)
}

extern "C" fn code_unit(vm: &mut Vm, string: Value, index: Value) {
    vm.jit.result = unit_at(vm, string, index).map_or(Value::NAN, |unit| Value::int(unit.into())).to_bits();
}

/// A wide character is allocated, so it is left to the step once a collection is due.
extern "C" fn character(vm: &mut Vm, string: Value, index: Value) -> Value {
    let unit = unit_at(vm, string, index).filter(|&unit| unit < 256 || vm.heap.collection_due().is_none());
    unit.map_or(Value::EMPTY, |unit| vm.character(unit).into())
}

pub(super) fn address<T>(pointer: *const T) -> u64 {
    pointer.expose_provenance() as u64
}

impl Vm {
    /// The VM is in a box, so these addresses last as long as it does.
    pub(super) fn runtime(&mut self) -> Runtime {
        macro_rules! helpers {
            ($($name:ident)*) => { Helpers { $($name: address($name as *const ()),)* } };
        }
        let names = &self.names;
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
            epoch: address(self.heap.model.published_epoch()),
            loads: address(self.computed.loads.publish()),
            stores: address(self.computed.stores.publish()),
            additions: address(self.computed.additions.publish()),
            key_lists: address(self.plans.key_lists.publish()),
            characters: address(&raw const self.realm.characters),
            array: self.realm.array.to_bits(),
            closure: self.realm.closure.to_bits(),
            arguments: self.realm.arguments.to_bits(),
            type_names: [
                names.object,
                names.function,
                names.undefined,
                names.boolean,
                names.number,
                names.string,
            ]
            .map(|name| name.stored()),
            no_elements: self.realm.no_elements.into(),
            code: CodeLayout {
                native: offset_of!(Code, tiers.native) as i32,
                call_bytes: offset_of!(Code, call_bytes) as i32,
                parameters: offset_of!(Code, parameters) as i32,
            },
            helpers: helpers!(leave refill remember pad load row load_keyed has_keyed has_own inherits keys parent character instance strict_equals is_truthy concat remainder code_unit),
            vm: address(from_mut(self)),
        }
    }
}
