//! Iterators over anything like an array.

use hidden_class_heap::{Attributes, Kind, Object, Value};

use super::list::{List, number};
use crate::builtins::argument::{as_kind, is_not};
use crate::builtins::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

/// The fields of an iterator: the list, or `undefined` once it is done; the next index; and what it gives.
const LIST: usize = 0;
const INDEX: usize = 1;
const GIVES: usize = 2;

const VALUES: Value = Value::int(0);
const KEYS: Value = Value::int(1);
const ENTRIES: Value = Value::int(2);

const METHODS: &[Method] =
    &[("entries", 0, |vm, args| start(vm, args, ENTRIES)), ("keys", 0, |vm, args| start(vm, args, KEYS))];

pub(super) fn install(vm: &mut Vm) {
    let (arrays, iterators) = (vm.realm.array_prototype, vm.realm.array_iterator_prototype);
    define::methods(vm, arrays, METHODS);
    let code = vm.register(|vm, args| start(vm, args, VALUES), false);
    let values = define::native(vm, arrays, "values", 0, code, Value::UNDEFINED).into();
    vm.add_property(arrays, vm.symbols.iterator, values, Attributes::HIDDEN);
    vm.realm.array_iteration = [values, vm.install_next(iterators, step).into()];
    vm.realm.array_iteration.into_iter().for_each(|function| vm.heap.tenure(function));
    define::tag(vm, iterators, "Array Iterator");
}

impl Vm {
    /// An iterator over the values of an array, that has got to `index`.
    pub(crate) fn array_iterator_at(&mut self, array: Object, index: u32) -> Object {
        self.heap.object(self.realm.array_iterator, Value::UNDEFINED, [array.into(), index.into(), VALUES])
    }
}

fn start(vm: &mut Vm, args: &Args<'_>, gives: Value) -> JsResult {
    let list = vm.to_object(args.this)?;
    Ok(vm.heap.object(vm.realm.array_iterator, Value::UNDEFINED, [list.into(), Value::int(0), gives]).into())
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator = as_kind(this, Kind::ArrayIterator).ok_or_else(|| is_not(vm, this, "an array iterator"))?;
    if iterator.field(LIST).is_undefined() {
        return Ok(None);
    }
    let index = iterator.field(INDEX).as_number().unwrap_or_default() as u64;
    let list = List::of(vm, iterator.field(LIST))?;
    if index >= list.length {
        iterator.set_field(&mut vm.heap, LIST, Value::UNDEFINED);
        return Ok(None);
    }
    iterator.set_field(&mut vm.heap, INDEX, number(index + 1));
    Ok(Some(match iterator.field(GIVES) {
        VALUES => list.get(vm, index)?,
        KEYS => vm.poll().map(|()| number(index))?,
        _ => {
            let value = list.get(vm, index)?;
            vm.new_array(&[number(index), value]).into()
        }
    }))
}
